"""The Briscola game class, and the functions that create a hand or a match."""

from collections.abc import Iterator, Sequence

from returns.result import Result

from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.engine import views
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Move
from trickfold.engine.terms import check_rules
from trickfold.engine.trick_game import TrickGame
from trickfold.games.briscola import heuristics
from trickfold.games.briscola.rules import STANDARD, BriscolaTerms, Rules

type View = views.View[Briscola]


class Briscola(BriscolaTerms[View]):
    """The Briscola rules, combined with the heuristic strategy and the text shown to players."""

    def __post_init__(self) -> None:
        check_rules(self.rules, Rules, "briscola")
        super().__post_init__()

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_card(view)

    def rules_to_announce(self) -> Iterator[str]:
        yield "Play any card, and draw one after each trick. The upcard's suit is trump."
        yield "From the top: ace 11 points, three 10, king 4, queen 3, jack 2, then 7 6 5 4 2."
        yield "There are 120 points in all, so 61 win."

    def notes(self, view: View) -> Iterator[str]:
        seat_points = [heuristics.count_points(*pile) for pile in view.piles]
        side_points = [
            seat_points[seat] + seat_points[seat.partner] if self.partners else seat_points[seat]
            for seat in SEATS
        ]
        yield f"Points: {self.by_seat(tuple(side_points))}"
        yield from super().notes(view)


def new_game(
    seed: int, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> TrickGame[Briscola, View]:
    """Return the hand dealt from `seed`, before its first card.

    >>> new_game(1)
    <Briscola after 0 moves, East to move>
    """
    return Briscola(rules, dealer=dealer).new_game(seed)


def game_from(
    hands: Deal,
    upcard: Card,
    rules: Rules = STANDARD,
    dealer: Seat = Seat.NORTH,
    stock: Sequence[Card] = (),
) -> Result[TrickGame[Briscola, View], BadDeal]:
    """Return a hand with the given `hands` and `upcard`, or a `Failure` for an invalid deal.

    `stock` lists the first cards to be drawn, in order.
    """
    return Briscola(rules, dealer=dealer, upcard=upcard, drawn_cards=tuple(stock)).game_from(hands)


def new_match(seed: int, rules: Rules = STANDARD, target: int = 301) -> MatchOf[Briscola, View]:
    """Return a match that ends when a side's card points reach `target`.

    The default is more than half of the points in five hands.
    """
    return MatchOf(new_game(seed, rules), target)
