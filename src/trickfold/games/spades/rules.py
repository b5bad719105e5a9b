"""The rules of Spades. Each seat bids once, and then the cards are played."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from returns.result import Result

from trickfold.core.card import Suit
from trickfold.core.dealing import start
from trickfold.core.hand import ALL_CARDS, CARDS_BY_SUIT, Hand, Hands
from trickfold.core.reasons import BadDeal, IllegalPlay
from trickfold.core.rule import FOLLOW_SUIT, Rule
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import NO_SCORES, Scores
from trickfold.engine.terms import Terms, check_rules
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView

NIL, SPADES = 0, CARDS_BY_SUIT[Suit.SPADES]
NOT_SPADES = ALL_CARDS - SPADES
MAX_BAGS = 1_000_000


class SpadesNotBroken(IllegalPlay):
    """A spade was led before spades were broken."""

    def __str__(self) -> str:
        return (
            f"{self.seat} may not lead a spade until they are broken, so must lead {self.choices}"
        )


def forbid_unbroken_spade_lead(state: TrickState[Rules]) -> Hand:
    return ALL_CARDS if state.on_table or state.has_played(SPADES) else NOT_SPADES


BREAK_SPADES = Rule(
    "no spade lead until broken", forbid_unbroken_spade_lead, SpadesNotBroken, by_suit=True
)


@dataclass(frozen=True)
class Rules:
    """Spades options. With `must_break_spades`, no spade is led until one has been played."""

    must_break_spades: bool = True

    @property
    def in_order(self) -> tuple[Rule[TrickState[Rules]], ...]:
        """The card-play rules, in the order in which they filter a hand."""
        return (FOLLOW_SUIT, BREAK_SPADES) if self.must_break_spades else (FOLLOW_SUIT,)


STANDARD = Rules()
RULE_SETS = {"standard": STANDARD, "no-breaking": Rules(must_break_spades=False)}


def side_score(bids: tuple[int, int], tricks: tuple[int, int], bags: int = 0) -> tuple[int, int]:
    """Return a partnership's score for `bids` and `tricks`, and its new bag count.

    `bags` is the count carried from earlier hands. The tricks of a failed nil count only as bags.

    >>> side_score(bids=(2, 2), tricks=(4, 3), bags=8)
    (-57, 1)
    """
    score = sum(points for _, points in itemize_score(bids, tricks, bags))
    return score, (bags + _count_new_bags(bids, tricks)) % 10


def itemize_score(
    bids: tuple[int, int], tricks: tuple[int, int], bags: int
) -> Iterator[tuple[str, int]]:
    """Yield a `(label, points)` pair for each component of a side's score."""
    contract, contract_tricks = sum(bids), _count_contract_tricks(bids, tricks)
    yield (
        f"bid {contract} and took {contract_tricks}",
        10 * contract if contract_tricks >= contract else -10 * contract,
    )
    for bid, trick_count in zip(bids, tricks, strict=True):
        if bid == NIL:
            yield ("nil failed", -100) if trick_count else ("nil made", 100)
    new_bags = _count_new_bags(bids, tricks)
    yield "bags", new_bags
    yield "ten bags", -100 * ((bags + new_bags) // 10)


def _count_contract_tricks(bids: tuple[int, int], tricks: tuple[int, int]) -> int:
    return sum(trick_count for bid, trick_count in zip(bids, tricks, strict=True) if bid != NIL)


def _count_new_bags(bids: tuple[int, int], tricks: tuple[int, int]) -> int:
    contract_tricks = _count_contract_tricks(bids, tricks)
    return max(0, contract_tricks - sum(bids)) + sum(tricks) - contract_tricks


@dataclass(frozen=True)
class SpadesTerms[V: AnyView = AnyView](Terms[V]):
    rules: Rules = STANDARD
    bags: tuple[int, int, int, int] = NO_SCORES

    trump: ClassVar[Suit] = Suit.SPADES
    partners = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rules(self.rules, Rules, "spades")
        if not 0 <= min(self.bags) <= max(self.bags) <= MAX_BAGS:
            raise ValueError(f"each count in `bags` must be from 0 to {MAX_BAGS:,}")

    @property
    def bidder(self) -> Seat | None:
        return self.next_once_round

    def legal_bids(self, hand: Hand) -> range:
        return range(len(hand) + 1)

    def start(self, hands: Hands) -> Result[TrickState[Rules], BadDeal]:
        return start(hands, self.trump, self.dealer.next, self.rules)

    def compute_side_result(self, state: TrickState[Rules], seat: Seat) -> tuple[int, int]:
        """Return the score of the side of `seat`, and the bags that it carries to the next hand."""
        bids, count_tricks = self.bid_by, state.winners.count
        side_bids = bids[seat], bids[seat.partner]
        return side_score(
            side_bids, (count_tricks(seat), count_tricks(seat.partner)), self.bags[seat]
        )

    def scores(self, state: TrickState[Rules]) -> Scores:
        if not state.is_over:
            return NO_SCORES
        north_south, east_west = (self.compute_side_result(state, seat)[0] for seat in SEATS[:2])
        return north_south, east_west, north_south, east_west

    def next_hand(self, end: TrickGame[Self, V]) -> Self:
        assert end.state
        north_south_bags, east_west_bags = (
            self.compute_side_result(end.state, seat)[1] for seat in SEATS[:2]
        )
        return replace(
            super().next_hand(end),
            bags=(north_south_bags, east_west_bags, north_south_bags, east_west_bags),
        )

    def ends_match(self, target: int) -> bool:
        """Return whether a total has reached `target` or `-target`, and the totals are not tied."""
        return max(map(abs, self.totals)) >= target and len(set(self.totals)) > 1
