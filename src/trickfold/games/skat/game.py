"""The Skat game class, and the functions that create a hand or a match."""

from collections.abc import Iterator
from typing import Self

from returns.result import Failure, Result, Success

from trickfold.advice.heuristics import measure_bid_deviation
from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal, IllegalMove
from trickfold.core.seat import Seat
from trickfold.engine import views
from trickfold.engine.bid_notation import SUITS_BY_NAME, parse_bid
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Move
from trickfold.engine.reasons import UnreadableMove, WrongKindOfMove
from trickfold.engine.trick_game import TrickGame
from trickfold.games.skat import calls, heuristics
from trickfold.games.skat.calls import Declaration, Word
from trickfold.games.skat.rules import DECLARATIONS, SkatTerms, count_card_points

type View = views.View[Skat]
_MOVES_BY_TEXT: dict[str, Move] = {str(move): move for move in (*Word, *DECLARATIONS)} | {
    "p": Word.PASS,
    "y": Word.YES,
    "hold": Word.YES,
    "pick up": Word.PICKUP,
}


class Skat(SkatTerms[View]):
    """The Skat rules, combined with the heuristic strategy and the text shown to players."""

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view)

    def misfit_of_bids(self, sample: TrickGame[Self, View], seat: Seat) -> float:
        return measure_bid_deviation(sample, seat)

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        """Parse `text` as a bid. The declaration of a hand game may repeat the word `hand`."""
        first_word, *other_words = text.lower().replace("-", " ").split() or [""]
        game = SUITS_BY_NAME[first_word].lower() if first_word in SUITS_BY_NAME else first_word
        normalized_text = " ".join(
            [game, *(word for word in other_words if not (word == "hand" and self.is_hand))]
        )
        if normalized_text in _MOVES_BY_TEXT:
            return Success(_MOVES_BY_TEXT[normalized_text])
        example = "9S" if self.pending_transfer else " or ".join(map(str, legal[:2])) or "18"
        return parse_bid(text, ()).lash(lambda _: Failure(UnreadableMove(text, example)))

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        match legal[-1], bid:
            case Card(), _:
                return super().objection(seat, bid, legal)
            case int(), int():
                return calls.NoSuchBid(seat, bid, legal)
            case Declaration(), Declaration(game) if bid in DECLARATIONS:
                error_class = calls.NullIsOverbid if game == "null" else calls.NeedsAHandGame
                return error_class(seat, bid, legal)
            case int(), _:
                return WrongKindOfMove(seat, bid, "bid a number or pass")
            case Declaration(), _:
                return WrongKindOfMove(seat, bid, "declare a game")
        return WrongKindOfMove(seat, bid, f"say {' or '.join(map(str, legal))}")

    def rules_to_announce(self) -> Iterator[str]:
        yield "The highest bidder picks up the skat or plays from the hand, and declares a game."
        yield "The jacks are the top trumps, in the order ♣ ♠ ♥ ♦. A suit runs A 10 K Q 9 8 7."
        yield "The declarer needs 61 of the 120 points: ace 11, ten 10, king 4, queen 3, jack 2."
        yield "Your matadors are the top trumps that you hold, or lack, without a gap."
        yield "A game is worth matadors + 1, times ♦ 9, ♥ 10, ♠ 11, ♣ 12 or grand 24."
        yield "It must be worth the bid. Null, to take no trick, is 23. A loss costs double."

    def asking(self) -> str:
        if self.pending_transfer or not self.declarer:
            return f"{self.bidder}'s answer to {self.bid}" if self.must_answer else super().asking()
        has_chosen = self.is_hand or Word.PICKUP in self.bids
        return f"{self.bidder}'s game" if has_chosen else f"{self.bidder}: pickup or hand"

    def story(self, viewer: Seat | None) -> Iterator[str]:
        return (line.replace(" bids ", " says ") for line in super().story(viewer))

    def notes(self, view: View) -> Iterator[str]:
        if self.declared and self.declarer:
            hand_suffix = ", from the hand" if self.is_hand else ""
            yield f"{self.declarer} plays {self.declared}{hand_suffix}, after bidding {self.bid}"
            trick_points = tuple(map(count_card_points, view.piles))
            yield from () if self.is_null else [f"Points in tricks: {self.by_seat(trick_points)}"]
        elif self.declarer:
            yield f"{self.declarer} won the auction at {self.bid}"
        else:
            bidder_names = ", ".join(map(str, self.active_bidders))
            yield f"Bid: {self.bid or 'none yet'}. Still in: {bidder_names}"
        yield from super().notes(view)

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        if not end.state:
            yield "Everyone passed, so nobody scores"
            return
        is_won, value = self.compute_result(end.state)
        yield f"The skat was {self.get_skat(end.state)}"
        if not self.is_null:
            yield f"With it, {self.declarer} has {self.count_declarer_points(end.state)} points"
        outcome = "is won" if is_won else "is lost, which costs double"
        yield f"The bid was {self.bid}. The game is worth {value}, and {outcome}"

    def measures(self, end: TrickGame[Self, View]) -> dict[str, int | str]:
        if not (end.state and self.declared):
            return {**super().measures(end), "game": "thrown in"}
        points = self.count_declarer_points(end.state)
        return {**super().measures(end), "game": self.declared.game, "declarer's points": points}


def new_game(seed: int, dealer: Seat = Seat.NORTH) -> TrickGame[Skat, View]:
    """Return the hand dealt from `seed`, before its first bid. West's seat is empty.

    >>> new_game(1)
    <Skat after 0 moves, South to move>
    """
    return Skat(dealer=dealer).new_game(seed)


def game_from(hands: Deal, dealer: Seat = Seat.NORTH) -> Result[TrickGame[Skat, View], BadDeal]:
    """Return a hand with the given `hands`, or a `Failure` for an invalid deal.

    The two cards that are not in `hands` are the skat.
    """
    return Skat(dealer=dealer).game_from(hands)


def new_match(seed: int, hands: int = 12) -> MatchOf[Skat, View]:
    """Return a match of `hands` hands. A multiple of 3 makes every seat deal equally often."""
    return MatchOf(new_game(seed), target=hands)
