"""The international rules of Skat. The two cards that are not dealt are the skat."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from math import ceil
from typing import Any, Self

from returns.result import Result
from toolz import concat, count, unique

from trickfold.core.card import DECK, Card, Suit
from trickfold.core.dealing import start
from trickfold.core.hand import Hand, Hands
from trickfold.core.notation import cards_of
from trickfold.core.ranking import ACE_HIGH, list_suit_cards
from trickfold.core.reasons import BadDeal, UnfitDeal
from trickfold.core.rule import FOLLOW_SUIT
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.terms import Terms
from trickfold.engine.transfers import DISCARD, Transfer
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView
from trickfold.games.skat.calls import Declaration, Word

type State = TrickState[Any]
SKAT_DECK = tuple(card for card in DECK if card.value >= 7)
JACKS, ACE_TEN_ORDER = cards_of("JC JS JH JD"), "A 10 K Q J 9 8 7"
POINTS_BY_VALUE = {14: 11, 10: 10, 13: 4, 12: 3, 11: 2}
"""Points by `Card.value`, for the ace, ten, king, queen and jack. The deck totals 120."""
BASE_VALUE = {"diamonds": 9, "hearts": 10, "spades": 11, "clubs": 12, "grand": 24}
NULL_VALUE = {("", False): 23, ("", True): 35, ("ouvert", False): 46, ("ouvert", True): 59}
"""The value of a null game, by announcement and by whether it is a hand game."""
ANNOUNCEMENTS = ("", "schneider", "schwarz", "ouvert")
"""Each announcement implies the previous ones. Schneider is 90 points, and schwarz every trick."""

_SUIT_VALUES = {base * multiplier for base in (9, 10, 11, 12) for multiplier in range(2, 19)}
BIDS = sorted({*_SUIT_VALUES, *range(2 * 24, 12 * 24, 24), *NULL_VALUE.values()})
DECLARATIONS = (
    *(Declaration(game, announced) for game in BASE_VALUE for announced in ANNOUNCEMENTS),
    *(Declaration("null", announced) for announced in ("", "ouvert")),
)


def get_trump_suit(game: str) -> Suit | None:
    return None if game in ("grand", "null") else Suit(game.title())


def list_trumps(trump: Suit | None) -> list[Card]:
    return [
        card for card in unique([*JACKS, *list_suit_cards(trump, ACE_TEN_ORDER)]) if card.value >= 7
    ]


def count_matadors(cards: Hand, trump: Suit | None) -> int:
    """Return the number of consecutive top trumps that `cards` holds, or that it lacks."""
    holdings = [card in cards for card in list_trumps(trump)]
    return count(takewhile(lambda is_held: is_held == holdings[0], holdings))


def count_card_points(cards: Iterable[Card]) -> int:
    return sum(POINTS_BY_VALUE.get(card.value, 0) for card in cards)


@dataclass(frozen=True)
class SkatTerms[V: AnyView = AnyView](Terms[V]):
    hands_before: int = 0
    """The number of completed hands in the match."""

    deck = SKAT_DECK
    sitting_out = (Seat.WEST,)
    cards_each = 10
    in_order = (FOLLOW_SUIT,)

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        is_full_hand = len(hands[Seat.NORTH]) == self.cards_each
        return (
            super().deal_fault(hands) if is_full_hand else UnfitDeal("each hand must have 10 cards")
        )

    # The auction, the skat and the declaration

    @cached_property
    def bid(self) -> int:
        return max([bid for bid in self.bids if isinstance(bid, int)], default=0)

    @cached_property
    def active_bidders(self) -> list[Seat]:
        return [seat for seat in self.seats if (seat, Word.PASS) not in self.said]

    @property
    def declarer(self) -> Seat | None:
        return self.active_bidders[0] if len(self.active_bidders) == 1 and self.bid else None

    @property
    def is_hand(self) -> bool:
        return Word.HAND in self.bids

    @property
    def declared(self) -> Declaration | None:
        return self.bids[-1] if self.bids and isinstance(self.bids[-1], Declaration) else None

    @property
    def is_thrown_in(self) -> bool:
        return not self.active_bidders

    @property
    def must_answer(self) -> bool:
        return bool(self.bids) and isinstance(self.bids[-1], int) and not self.declarer

    @property
    def bidder(self) -> Seat | None:
        """The seat to move. Of the first two active bidders, the later bids, the earlier holds."""
        if self.declared or self.is_thrown_in:
            return None
        earlier_seat, *later_seats = self.active_bidders
        return later_seats[0] if later_seats and not self.must_answer else earlier_seat

    def legal_bids(self, hand: Hand) -> Collection[Move]:
        if self.must_answer:
            return [Word.PASS, Word.YES]
        if not self.declarer:
            return [Word.PASS, *(bid for bid in BIDS if bid > self.bid)]
        if not (self.is_hand or Word.PICKUP in self.bids):
            return [Word.PICKUP, Word.HAND]
        return super().legal_bids(hand) or [
            declaration for declaration in DECLARATIONS if self.can_declare(declaration)
        ]

    def can_declare(self, declaration: Declaration) -> bool:
        if declaration.game == "null":
            return NULL_VALUE[declaration.announced, self.is_hand] >= self.bid
        return self.is_hand or not declaration.announced

    @property
    def transfers(self) -> Sequence[Transfer]:
        seat = self.who_said(Word.PICKUP)
        return [Transfer.take(seat, 2), Transfer.give(seat, DISCARD, 2)] if seat else []

    # Card play

    @property
    def is_null(self) -> bool:
        return self.declared is not None and self.declared.game == "null"

    @property
    def rank_order(self) -> str:
        return ACE_HIGH if self.is_null else ACE_TEN_ORDER

    def trump_order(self, trump: Suit | None) -> Sequence[Card]:
        return () if self.is_null else list_trumps(trump)

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        assert self.declared
        return start(
            hands, get_trump_suit(self.declared.game), self.seats[0], self, self.sitting_out
        )

    def open_hands(self, state: State) -> tuple[Seat, ...]:
        return (
            tuple(self.active_bidders)
            if self.declared and self.declared.announced == "ouvert"
            else ()
        )

    def ends_early(self, state: State) -> bool:
        return self.is_null and self.declarer in state.winners

    # Scoring

    def scores(self, state: State) -> Scores:
        if not state.is_over:
            return NO_SCORES
        is_won, value = self.compute_result(state)
        score = value if is_won else -2 * value
        return tuple(score if seat is self.declarer else 0 for seat in SEATS)

    def get_skat(self, state: State) -> Hand:
        return Hand(SKAT_DECK) - Hand(concat(state.dealt))

    def count_declarer_points(self, state: State) -> int:
        return count_card_points(state.piles[self.active_bidders[0]] | self.get_skat(state))

    def compute_result(self, state: State) -> tuple[bool, int]:
        """Return whether the declarer won, and the value of the game."""
        assert self.declared and self.declarer
        trick_count, points = state.winners.count(self.declarer), self.count_declarer_points(state)
        if self.is_null:
            return trick_count == 0, NULL_VALUE[self.declared.announced, self.is_hand]
        announcement_level = ANNOUNCEMENTS.index(self.declared.announced)
        is_schneider = points >= 90 or points <= 30 or announcement_level >= 1
        is_schwarz = trick_count in (0, 10) or announcement_level >= 2
        matador_count = count_matadors(
            state.dealt[self.declarer] | self.get_skat(state), state.trump
        )
        base = BASE_VALUE[self.declared.game]
        value = base * (
            matador_count + 1 + self.is_hand + is_schneider + is_schwarz + announcement_level
        )
        if (
            value < self.bid
        ):  # overbid: lost at the lowest multiple of the base that reaches the bid
            return False, base * ceil(self.bid / base)
        return (points >= 61, points >= 90, trick_count == 10, trick_count == 10)[
            announcement_level
        ], value

    def next_hand(self, end: TrickGame[Self, V]) -> Self:
        return replace(super().next_hand(end), hands_before=self.hands_before + 1)

    def ends_match(self, target: int) -> bool:
        """Return whether `target` hands have been played."""
        return self.hands_before >= target
