"""The rules of Oh Hell. Each seat bids once, and then the cards are played."""

from dataclasses import dataclass, replace
from typing import Self

from returns.result import Result

from trickfold.core.card import Suit
from trickfold.core.dealing import start
from trickfold.core.hand import Hand, Hands
from trickfold.core.reasons import BadDeal, IllegalMove
from trickfold.core.rule import FOLLOW_SUIT
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Move, Scores
from trickfold.engine.reasons import IllegalBid
from trickfold.engine.terms import check_rules
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView

EXACT_BONUS = 10


class DealerIsHooked(IllegalBid):
    """The dealer's bid would make the sum of the bids equal the number of tricks."""

    def __str__(self) -> str:
        return (
            f"{self.seat} deals, so may not make the bids add up to the tricks; bid {self.choices}"
        )


@dataclass(frozen=True)
class Rules:
    """Oh Hell options. With `players=3`, West's seat is empty.

    Raise `ValueError` unless `players` is 3 or 4.
    """

    players: int = 4
    hook: bool = True

    in_order = (FOLLOW_SUIT,)

    def __post_init__(self) -> None:
        if self.players not in (3, 4):
            raise ValueError(f"`players` must be 3 or 4 in Oh Hell; got {self.players!r}")


STANDARD = Rules()
RULE_SETS = {
    "standard": STANDARD,
    "no-hook": Rules(hook=False),
    "three": Rules(players=3),
    "three-no-hook": Rules(players=3, hook=False),
}


@dataclass(frozen=True)
class OhHellTerms[V: AnyView = AnyView](UpcardTerms[V]):
    rules: Rules = STANDARD
    cards: int = 10
    rising: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rules(self.rules, Rules, "oh_hell")

    @property
    def cards_each(self) -> int:
        return self.cards

    @property
    def sitting_out(self) -> tuple[Seat, ...]:
        return SEATS[self.rules.players :]

    @property
    def trump(self) -> Suit | None:
        return self.upcard.suit if self.upcard else None

    @property
    def bidder(self) -> Seat | None:
        return self.next_once_round

    def legal_bids(self, hand: Hand) -> list[int]:
        is_hooked = self.rules.hook and len(self.bids) == self.rules.players - 1
        return [
            bid
            for bid in range(self.cards + 1)
            if not is_hooked or sum(self.bids) + bid != self.cards
        ]

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        if type(bid) is int and 0 <= bid <= self.cards:
            return DealerIsHooked(seat, bid, legal)
        return super().objection(seat, bid, legal)

    def start(self, hands: Hands) -> Result[TrickState[Rules], BadDeal]:
        return start(hands, self.trump, self.seats[0], self.rules, self.sitting_out)

    def scores(self, state: TrickState[Rules]) -> Scores:
        trick_counts = super().scores(state)
        exact_bidders = [
            seat for seat, bid in self.bid_by.items() if state.is_over and trick_counts[seat] == bid
        ]
        return tuple(
            trick_counts[seat] + EXACT_BONUS if seat in exact_bidders else trick_counts[seat]
            for seat in SEATS
        )

    def next_hand(self, end: TrickGame[Self, V]) -> Self:
        is_rising = self.rising or self.cards == 1
        return replace(
            super().next_hand(end), cards=self.cards + (1 if is_rising else -1), rising=is_rising
        )

    def ends_match(self, target: int) -> bool:
        """Return whether the match is over. `target` is the number of cards in the last hand."""
        return self.rising and self.cards > min(target, len(self.deck) // len(self.seats))
