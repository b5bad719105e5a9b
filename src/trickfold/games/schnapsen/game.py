"""The Schnapsen game class, and the functions that create a hand or a match."""

from collections.abc import Iterator, Sequence
from typing import Self

from returns.result import Failure, Result, Success

from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.engine import views
from trickfold.engine.bid_notation import SUITS_BY_NAME
from trickfold.engine.match import MatchOf
from trickfold.engine.messages import describe_totals
from trickfold.engine.protocol import Move
from trickfold.engine.reasons import UnreadableMove
from trickfold.engine.trick_game import TrickGame
from trickfold.games.schnapsen import heuristics
from trickfold.games.schnapsen.rules import (
    CLOSE,
    WINNING_POINTS,
    Marry,
    SchnapsenTerms,
    Word,
    get_opponent,
)

type View = views.View[Schnapsen]
_CALLS_BY_TEXT: dict[str, Move] = {str(word): word for word in Word} | {
    f"{verb} {name}": Marry(suit)
    for name, suit in SUITS_BY_NAME.items()
    for verb in ("marry", "marriage")
}


class Schnapsen(SchnapsenTerms[View]):
    """The Schnapsen rules, combined with the heuristic strategy and the text shown to players."""

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view)

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        call = _CALLS_BY_TEXT.get(" ".join(text.lower().split()))
        return Success(call) if call else Failure(UnreadableMove(text, "marry hearts"))

    def rules_to_announce(self) -> Iterator[str]:
        yield "From the top: ace 11 points, ten 10, king 4, queen 3, jack 2. The first to 66 wins."
        yield "While you draw, play any card. After that, follow suit and win the trick if you can."
        yield "Before you lead, you may type one of these calls:"
        yield "  marry SUIT  shows its king and queen, for 20 points, or 40 in trumps"
        yield "  exchange    swaps your jack of trumps for the upcard"
        yield "  close       stops the drawing. You lose unless you are then first to 66"

    def notes(self, view: View) -> Iterator[str]:
        yield f"Points: {self.by_seat(tuple(self.count_points(view, seat) for seat in SEATS))}"
        if closer := self.who_said(CLOSE):
            yield f"{closer} has closed the stock"
            yield from describe_totals(self.totals, self.by_seat)
        else:
            yield from super().notes(view)

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        assert end.state
        (winner, game_points), closer = self.compute_result(end.state), self.who_said(CLOSE)
        winner_points, loser_points = (
            self.count_points(end.state, seat) for seat in (winner, get_opponent(winner))
        )
        if closer and closer is not winner:
            yield (
                f"{closer} closed the stock, and was not the first to {WINNING_POINTS}: "
                f"{game_points} to {winner}"
            )
        elif winner_points < WINNING_POINTS:
            yield (
                f"Nobody reached {WINNING_POINTS}, and {winner} took the last trick: {game_points}"
            )
        else:
            closing_note = ", counted at the close" if closer else ""
            loser_text = ("no trick", "under 33 points", "33 points or more")[3 - game_points]
            yield (
                f"{winner} won by {winner_points} to {loser_points}. "
                f"The loser had {loser_text}{closing_note}: {game_points}"
            )

    def measures(self, end: TrickGame[Self, View]) -> dict[str, int | str]:
        points = {f"{seat} points": self.count_points(end.state, seat) for seat in self.seats}
        return {**super().measures(end), **points}


def new_game(seed: int, dealer: Seat = Seat.NORTH) -> TrickGame[Schnapsen, View]:
    """Return the hand dealt from `seed` to North and East, before its first card.

    >>> new_game(1)
    <Schnapsen after 0 moves, East to move>
    """
    return Schnapsen(dealer=dealer).new_game(seed)


def game_from(
    hands: Deal, upcard: Card, dealer: Seat = Seat.NORTH, stock: Sequence[Card] = ()
) -> Result[TrickGame[Schnapsen, View], BadDeal]:
    """Return a hand with the given `hands` and `upcard`, or a `Failure` for an invalid deal.

    `stock` lists the first cards to be drawn, in order.
    """
    return Schnapsen(dealer=dealer, upcard=upcard, drawn_cards=tuple(stock)).game_from(hands)


def new_match(seed: int, target: int = 7) -> MatchOf[Schnapsen, View]:
    """Return a match that ends when a seat's game points reach `target`."""
    return MatchOf(new_game(seed), target)
