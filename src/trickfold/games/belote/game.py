"""The Belote game class, and the functions that create a hand or a match."""

from collections.abc import Iterator, Sequence
from typing import Self

from returns.result import Failure, Result, Success

from trickfold.advice.heuristics import measure_bid_deviation
from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.engine import views
from trickfold.engine.bid_notation import SUITS_BY_NAME
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Move
from trickfold.engine.reasons import UnreadableMove
from trickfold.engine.trick_game import TrickGame
from trickfold.games.belote import heuristics
from trickfold.games.belote.rules import BELOTE, PASS, BeloteTerms

type View = views.View[Belote]
_MOVES_BY_TEXT: dict[str, Move] = {
    "pass": PASS,
    "p": PASS,
    "belote": BELOTE,
    **SUITS_BY_NAME,
}


class Belote(BeloteTerms[View]):
    """The Belote rules, combined with the heuristic strategy and the text shown to players."""

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view)

    def misfit_of_bids(self, sample: TrickGame[Self, View], seat: Seat) -> float:
        return measure_bid_deviation(sample, seat)

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        """Parse `text` as a bid or call. "take" with no suit selects the upcard's suit."""
        normalized_text = text.strip().lower()
        move = (
            self.turned_up.suit
            if normalized_text == "take"
            else _MOVES_BY_TEXT.get(normalized_text)
        )
        example = " or ".join(map(str, legal[:2])).lower() or "pass"
        return Success(move) if move else Failure(UnreadableMove(text, example))

    def rules_to_announce(self) -> Iterator[str]:
        yield "From the top: ace 11 points, ten 10, king 4, queen 3, jack 2, then 9 8 7."
        yield "In trumps the jack (20) and the nine (14) are above the ace."
        yield "Follow suit. If you cannot, trump, unless partner is winning. Overtrump if you can."
        yield "With the king and queen of trumps, type belote before you play the first: 20 points."
        yield "The last trick is 10. The takers need as many points as the others, or score none."

    def story(self, viewer: Seat | None) -> Iterator[str]:
        for line in super().story(viewer):
            yield line.replace("bids pass", "passes").replace(" bids ", " takes ")

    def notes(self, view: View) -> Iterator[str]:
        if self.taker:
            yield f"{self.taker} took {self.trump}, and the upcard {self.turned_up.short}"
            points = tuple(
                self.count_trick_points(view, seat) + self.count_belote_points(seat)
                for seat in SEATS
            )
            yield f"Points: {self.by_seat(points)}"
        yield from super().notes(view)

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        if not (end.state and self.taker):
            yield "Everyone passed twice, so nobody scores"
            return
        trick_points = tuple(self.count_trick_points(end.state, seat) for seat in SEATS)
        yield f"In tricks: {self.by_seat(trick_points)}"
        if caller := self.who_said(BELOTE):
            yield f"{caller}'s belote is 20 more"
        outcome = (
            "made it"
            if self.is_contract_made(end.state)
            else "failed, so loses the points for tricks"
        )
        yield f"{self.taker}'s side took, and {outcome}"

    def measures(self, end: TrickGame[Self, View]) -> dict[str, int | str]:
        if not (end.state and self.taker):
            return {**super().measures(end), "contract": "thrown in"}
        outcome = "made" if self.is_contract_made(end.state) else "failed"
        points = self.count_trick_points(end.state, self.taker)
        return {**super().measures(end), "contract": outcome, "takers' points": points}


def new_game(seed: int, dealer: Seat = Seat.NORTH) -> TrickGame[Belote, View]:
    """Return the hand dealt from `seed`, before its first bid.

    >>> new_game(1)
    <Belote after 0 moves, East to move>
    """
    return Belote(dealer=dealer).new_game(seed)


def game_from(
    hands: Deal, upcard: Card, dealer: Seat = Seat.NORTH, stock: Sequence[Card] = ()
) -> Result[TrickGame[Belote, View], BadDeal]:
    """Return a hand with the five-card `hands` and `upcard`, or a `Failure` for an invalid deal.

    `stock` lists the remaining cards in the order in which they are dealt.
    """
    return Belote(dealer=dealer, upcard=upcard, drawn_cards=tuple(stock)).game_from(hands)


def new_match(seed: int, target: int = 1000) -> MatchOf[Belote, View]:
    """Return a match that ends when a side's total reaches `target`."""
    return MatchOf(new_game(seed), target)
