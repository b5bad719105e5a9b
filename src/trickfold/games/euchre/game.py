"""The Euchre game class, and the functions that create a hand or a match."""

from collections.abc import Iterator
from typing import Self

from returns.result import Failure, Result, Success

from trickfold.advice.heuristics import measure_bid_deviation
from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import Seat
from trickfold.engine import views
from trickfold.engine.match import MatchOf
from trickfold.engine.messages import describe_totals
from trickfold.engine.protocol import Move
from trickfold.engine.reasons import UnreadableMove
from trickfold.engine.trick_game import TrickGame
from trickfold.games.euchre import heuristics
from trickfold.games.euchre.calls import parse_call
from trickfold.games.euchre.rules import STANDARD, EuchreTerms, Rules, score_tricks


class View(views.View["Euchre"]):
    """A seat's view of a hand of Euchre."""

    @property
    def maker(self) -> Seat | None:
        """The seat that named the trump, or `None` if no seat has."""
        return self.terms.maker

    @property
    def alone(self) -> bool:
        """Whether the maker plays without a partner."""
        return self.terms.alone


class Euchre(EuchreTerms[View]):
    """The Euchre rules, combined with the heuristic strategy and the text shown to players."""

    view_class = View

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view, self.turned_up, self.maker)

    def misfit_of_bids(self, sample: TrickGame[Self, View], seat: Seat) -> float:
        return measure_bid_deviation(sample, seat)

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        call = parse_call(text, self.turned_up.suit)
        examples = legal[:3] or ("pass", "hearts", "hearts alone")
        example = "9S" if self.made else " or ".join(map(str, examples))
        return Success(call) if call else Failure(UnreadableMove(text, example))

    def rules_to_announce(self) -> Iterator[str]:
        yield "The top trumps are the jack, and then the other jack of its colour."
        yield "The makers score 1 for three tricks, and 2 for all five (4 alone)."
        yield "If they take fewer, the others score 2."
        if self.rules.stick_the_dealer:
            yield "If everyone else passes twice, the dealer must name a trump."

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        if end.state and (maker := self.maker):
            trick_count = sum(winner in (maker, maker.partner) for winner in end.state.winners)
            maker_points, defender_points = score_tricks(trick_count, self.alone)
            result = (
                f"{maker_points} to the makers"
                if maker_points
                else f"euchred, so {defender_points} to the others"
            )
            yield f"{maker} made {self.made}, and that side took {trick_count} of 5: {result}"
        else:
            yield "Everyone passed, so nobody scores"

    def story(self, viewer: Seat | None) -> Iterator[str]:
        calls = self.bids[: self.pass_count + 1]
        yield from (f"{self.seats[index % 4]} says {call}" for index, call in enumerate(calls))
        if self.dealer_picks_up and not self.bidder:
            card = self.seen_by(viewer or self.dealer).bids[-1]
            discard_text = f"the {card}" if isinstance(card, Card) else card
            yield f"{self.dealer} picks up the {self.turned_up}, and discards {discard_text}"

    def asking(self) -> str:
        return f"{self.bidder}'s {'discard' if self.made else 'call'}"

    def notes(self, view: View) -> Iterator[str]:
        direction = "up" if self.pass_count < 4 else "down"
        yield f"{self.dealer} turned {direction} {self.turned_up.short}"
        if self.made:
            yield f"{self.maker} made {self.made}"
        yield from describe_totals(self.totals, self.by_seat)


def new_game(
    seed: int, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> TrickGame[Euchre, View]:
    """Return the hand dealt from `seed`, before its first call.

    >>> new_game(1)
    <Euchre after 0 moves, East to move>
    """
    return Euchre(rules, dealer=dealer).new_game(seed)


def game_from(
    hands: Deal, upcard: Card, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> Result[TrickGame[Euchre, View], BadDeal]:
    """Return a hand with the given `hands` and `upcard`, or a `Failure` for an invalid deal."""
    return Euchre(rules, dealer=dealer, upcard=upcard).game_from(hands)


def new_match(seed: int, rules: Rules = STANDARD, target: int = 10) -> MatchOf[Euchre, View]:
    """Return a match that ends when a side's total reaches `target`."""
    return MatchOf(new_game(seed, rules), target)
