"""A whole hand of Hearts as a `Game`: three cards passed by each seat in turn, then the play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from returns.result import Result

from trickfold.core import dealing
from trickfold.core.card import Card
from trickfold.core.hand import Hands
from trickfold.core.randomness import derive_seed
from trickfold.core.reasons import BadDeal, UnfitDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.match import MatchOf
from trickfold.engine.protocol import Scores
from trickfold.engine.terms import Terms
from trickfold.engine.transfers import Transfer
from trickfold.engine.trick_game import TrickGame
from trickfold.hearts import heuristics
from trickfold.hearts import messages as words
from trickfold.hearts.passing import TRANSFERS, Pass, check_direction
from trickfold.hearts.reasons import NoTwoOfClubs
from trickfold.hearts.rules import ASSIGNMENT, CLUB_TWO, Rules, State, start_checked_deal
from trickfold.hearts.scoring import hand_scores, moon_shooter
from trickfold.hearts.view import View

type HeartsGame = TrickGame[Hearts, View]
_PASS_SEED_LABELS = [f"pass {seat}" for seat in SEATS]


@dataclass(frozen=True)
class Hearts(Terms[View]):
    """The terms of a hand. Its bids are the cards passed: North's three, then East's, and so on."""

    rules: Rules = ASSIGNMENT
    passing: Pass = Pass.LEFT

    low_wins: ClassVar[bool] = True
    leader_holds: ClassVar[Card | None] = CLUB_TWO
    view_class = View

    def __post_init__(self) -> None:
        check_direction(self.passing)
        if not (isinstance(self.rules, Rules) or hasattr(self.rules, "in_order")):
            raise TypeError(f"`rules` must be a value such as hearts.Rules(); got {self.rules!r}")

    # The rules

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        if len(hands[0]) < self.passing.count:
            return UnfitDeal("these hands are too short for a pass; choose Pass.HOLD")
        return None if any(CLUB_TWO in hand for hand in hands) else NoTwoOfClubs()

    @property
    def transfers(self) -> Sequence[Transfer]:
        return TRANSFERS[self.passing]

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        return start_checked_deal(self.rules, hands)

    def scores(self, state: State) -> Scores:
        return hand_scores(state)

    def next_hand(self, end: TrickGame[Self, View]) -> Self:
        return replace(self, passing=self.passing.next)

    def seed_for_bid(self, seed: int) -> int:
        seat, passed_count = divmod(len(self.bids), 3)
        return derive_seed(seed, _PASS_SEED_LABELS[seat], passed_count)

    # The heuristic strategy and the messages

    def advised_score(self, scores: Scores, seat: Seat) -> float:
        """Return the score of `seat` alone, since every point it avoids goes to another seat."""
        return scores[seat]

    def rule_of_thumb(self, view: View, seed: int) -> Card:
        return heuristics.choose_card(view)

    def heading(self) -> Iterator[str]:
        return iter(())

    def story(self, viewer: Seat | None) -> Iterator[str]:
        yield f"Pass: {self.passing.name.title()}"
        if self.bids and not self.bidder:
            yield from words.describe_passes(self.passing, self.bids, viewer)

    def asking(self) -> str:
        count_text = ("Three cards", "Two more cards", "One more card")[len(self.bids) % 3]
        return f"{count_text} to pass {self.passing.name.lower()}"

    def notes(self, view: View) -> Iterator[str]:
        yield from words.describe_status(view, self.by_seat)
        yield from super().notes(view)

    def verdict(self, end: TrickGame[Self, View], viewer: Seat | None) -> Iterator[str]:
        if end.state:
            yield from words.describe_moon(end.state)
        yield from super().verdict(end, viewer)

    def rules_to_announce(self) -> Iterator[str]:
        return words.describe_rules(self.rules)

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        return words.describe_scores(end.state) if end.state else iter(())

    def measures(self, end: TrickGame[Self, View]) -> dict[str, int | str]:
        moon_label = "shot" if end.state and moon_shooter(end.state) else "not shot"
        return {**super().measures(end), "moon": moon_label}


@dataclass(frozen=True)
class Ending(Hearts):
    """The last tricks of a hand, with no pass. `leader` need not hold the 2 of clubs."""

    leader: Seat = Seat.NORTH

    leader_holds = None

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        return dealing.start(hands, None, self.leader, self.rules)


def new_game(seed: int, rules: Rules = ASSIGNMENT, passing: Pass = Pass.LEFT) -> HeartsGame:
    """Return a game with the hands of `deal(seed)`, before the pass.

    Under the default `rules`, the assignment's, J♦ scores -10 and there is no moon. For standard
    Hearts, pass `hearts.STANDARD`.

    >>> new_game(1)
    <Hearts after 0 moves, North to move>
    """
    return Hearts(rules, passing).new_game(seed)


def game_from(
    hands: dealing.Deal, rules: Rules = ASSIGNMENT, passing: Pass = Pass.LEFT
) -> Result[HeartsGame, BadDeal]:
    """Return a game like that of `new_game` with `hands`, or a `Failure` with `BadDeal`."""
    return Hearts(rules, passing).game_from(hands)


def new_match(seed: int, rules: Rules = ASSIGNMENT, target: int = 100) -> MatchOf[Hearts, View]:
    """Return a match that ends when a total reaches `target`.

    Successive hands pass left, right, across and not at all. The default `rules` are the
    assignment's. For standard Hearts, pass `hearts.STANDARD`.
    """
    return MatchOf(new_game(seed, rules), target)
