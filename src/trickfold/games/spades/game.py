"""The Spades game class, and the functions that create a hand or a match."""

from collections.abc import Iterator
from typing import Self

from returns.result import Result, Success

from trickfold.advice.heuristics import measure_bid_deviation
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.engine import views
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Move
from trickfold.engine.trick_game import TrickGame
from trickfold.games.spades import heuristics
from trickfold.games.spades.rules import (
    NIL,
    SPADES,
    STANDARD,
    Rules,
    SpadesTerms,
    itemize_score,
)

type View = views.View[Spades]


class Spades(SpadesTerms[View]):
    """The Spades rules, combined with the heuristic strategy and the text shown to players."""

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view)

    def misfit_of_bids(self, sample: TrickGame[Self, View], seat: Seat) -> float:
        return measure_bid_deviation(sample, seat)

    def unwise_moves(self, view: View) -> tuple[Move, ...]:
        """Return `(NIL,)` if the seat is bidding and its partner bid nil, and otherwise `()`.

        With two nils neither partner can cover the other, and strong opponents defeat both.
        """
        return (NIL,) if view.legal_bids and self.bid_by.get(view.seat.partner) == NIL else ()

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        return Success(NIL) if text.strip().lower() == "nil" else super().read_bid(text, legal)

    def notes(self, view: View) -> Iterator[str]:
        yield self.bids_so_far
        if self.rules.must_break_spades and view.plays:
            is_broken = any(card in SPADES for _, card in view.plays)
            yield f"Spades are {'' if is_broken else 'not '}broken"
        yield from super().notes(view)
        if any(self.bags):
            yield f"Bags: {self.by_seat(self.bags)}"

    def rules_to_announce(self) -> Iterator[str]:
        yield "Spades are trumps. A side scores 10 a trick bid if it takes them all, or else -10."
        yield "A spare trick is a bag, worth 1, but ten bags cost 100. Nil (0) wins or loses 100."
        if self.rules.must_break_spades:
            yield "No spade may be led until spades are broken."

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        assert end.state
        count_tricks = end.state.winners.count
        for seat in SEATS[:2]:
            bids = self.bid_by[seat], self.bid_by[seat.partner]
            parts = itemize_score(
                bids, (count_tricks(seat), count_tricks(seat.partner)), self.bags[seat]
            )
            breakdown = ", ".join(f"{label} {points:+}" for label, points in parts if points)
            yield f"{seat}-{seat.partner}: {breakdown or 'nothing'}"


def new_game(
    seed: int, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> TrickGame[Spades, View]:
    """Return the hand dealt from `seed`, before its first bid.

    >>> new_game(1).legal_moves[:4]
    (0, 1, 2, 3)
    """
    return Spades(rules, dealer=dealer).new_game(seed)


def game_from(
    hands: Deal, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> Result[TrickGame[Spades, View], BadDeal]:
    """Return a hand with the given `hands`, or a `Failure` for an invalid deal."""
    return Spades(rules, dealer=dealer).game_from(hands)


def new_match(seed: int, rules: Rules = STANDARD, target: int = 500) -> MatchOf[Spades, View]:
    """Return a match that ends when a side's total reaches `target` or `-target`."""
    return MatchOf(new_game(seed, rules), target)
