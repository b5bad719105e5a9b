"""The rules of French Belote, without sequences. A bid is a suit, or a pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from returns.result import Result

from trickfold.core.card import DECK, Card, Face, Num, Suit
from trickfold.core.dealing import start
from trickfold.core.hand import ALL_CARDS, Hand, Hands
from trickfold.core.reasons import BadDeal, IllegalMove
from trickfold.core.rule import FOLLOW_SUIT, Rule
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.reasons import WrongKindOfMove
from trickfold.engine.transfers import Transfer
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView
from trickfold.games.belote import reasons

type State = TrickState[Any]
PLAIN_POINTS = {14: 11, 10: 10, 13: 4, 12: 3, 11: 2}
"""Points by `Card.value`, for the ace, ten, king, queen and jack."""
TRUMP_POINTS = {**PLAIN_POINTS, 11: 20, 9: 14}
LAST_TRICK_POINTS, CAPOT_LAST_TRICK_POINTS, BELOTE_POINTS = 10, 100, 20

KINGS_AND_QUEENS = Hand(card for card in DECK if card.rank in (Face.KING, Face.QUEEN))
TOP_TRUMPS = {suit: (Card(suit, Face.JACK), Card(suit, Num(9))) for suit in Suit}


class Word(Enum):
    PASS = "pass"
    BELOTE = "belote"

    def __str__(self) -> str:
        return self.value


PASS, BELOTE = Word


def get_card_points(card: Card, trump: Suit | None) -> int:
    return (TRUMP_POINTS if card.suit is trump else PLAIN_POINTS).get(card.value, 0)


def get_belote_cards(state: State) -> Hand:
    """Return the king and queen of trumps."""
    return state.trumps & KINGS_AND_QUEENS


def require_trump_if_losing(state: State) -> Hand:
    """Return the trumps if an opponent is winning the trick, and otherwise all cards."""
    return state.trumps if state.winner_so_far not in (None, state.turn.partner) else ALL_CARDS


def require_higher_trump(state: State) -> Hand:
    """Return the trumps that win the trick if the seat must overtrump, and otherwise all cards.

    A seat must beat a trump that was led, even by its partner.
    """
    must_overtrump = (
        state.suit_led is state.trump or require_trump_if_losing(state) is not ALL_CARDS
    )
    return state.trumps & state.winning_cards if must_overtrump else ALL_CARDS


def require_belote_if_called(state: State) -> Hand:
    """Return the king and queen of trumps if belote was just called, and otherwise all cards."""
    return get_belote_cards(state) if state.rules.just_called(state) else ALL_CARDS


@dataclass(frozen=True)
class BeloteTerms[V: AnyView = AnyView](UpcardTerms[V]):
    deck = tuple(card for card in DECK if card.value >= 7)
    rank_order = "A 10 K Q J 9 8 7"
    cards_each = 5
    partners = True
    in_order = (
        FOLLOW_SUIT,
        Rule("trump if void", require_trump_if_losing, reasons.MustTrump),
        Rule("overtrump", require_higher_trump, reasons.MustOvertrump),
        Rule("play the belote", require_belote_if_called, reasons.MustPlayTheBelote),
    )

    def trump_order(self, trump: Suit | None) -> Sequence[Card]:
        top_trumps = TOP_TRUMPS[trump] if trump else ()
        return [*top_trumps, *super().trump_order(trump)]

    # Bidding has two rounds. The taker gets the upcard, and each hand is dealt up to eight cards.

    @property
    def trump(self) -> Suit | None:
        return self.bids[-1] if self.bids and self.bids[-1] is not PASS else None

    @property
    def taker(self) -> Seat | None:
        return self.who_said(self.trump)

    @property
    def is_thrown_in(self) -> bool:
        return self.bids.count(PASS) == 8

    @property
    def bidder(self) -> Seat | None:
        return None if self.trump or self.is_thrown_in else self.seats[len(self.bids) % 4]

    def legal_bids(self, hand: Hand) -> list[Move]:
        is_first_round = len(self.bids) < 4
        return [PASS, *(suit for suit in Suit if (suit is self.turned_up.suit) == is_first_round)]

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        if isinstance(bid, Suit):
            return reasons.WrongRound(seat, bid, legal)
        return WrongKindOfMove(seat, bid, "pass or name a trump")

    @property
    def transfers(self) -> list[Transfer]:
        if not (taker := self.taker):
            return []
        remaining_deal = [Transfer.take(seat, 2 if seat is taker else 3) for seat in self.seats]
        return [Transfer.take(taker, self.turned_up), *remaining_deal]

    # Card play

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        return start(hands, self.trump, self.seats[0], self)

    def legal_calls(self, state: State) -> list[Move]:
        belote_cards = get_belote_cards(state)
        has_uncalled_belote = belote_cards <= state.hand(state.turn) and not self.who_said(BELOTE)
        return [BELOTE] if has_uncalled_belote and belote_cards & Hand(state.legal_plays) else []

    def objection_to_call(self, call: Move, state: State) -> IllegalMove:
        if call is BELOTE:
            return reasons.NoBelote(state.turn, call)
        return super().objection_to_call(call, state)

    def transfers_after_call(self, call: Move, state: State) -> list[Transfer]:
        return [Transfer.show(state.turn, card) for card in get_belote_cards(state)]

    # Scoring

    def count_trick_points(self, state: Any, seat: Seat) -> int:
        """Return the card points and last-trick bonus of the side of `seat`.

        The bonus is larger for a capot, which is winning all eight tricks.
        """
        side, piles = (seat, seat.partner), state.piles
        card_points = sum(
            get_card_points(card, self.trump) for member in side for card in piles[member]
        )
        is_won_by_side = [winner in side for winner in state.winners]
        if len(is_won_by_side) < 8 or not is_won_by_side[-1]:
            return card_points
        return card_points + (CAPOT_LAST_TRICK_POINTS if all(is_won_by_side) else LAST_TRICK_POINTS)

    def count_belote_points(self, seat: Seat) -> int:
        """Return `BELOTE_POINTS` if the side of `seat` called belote, and otherwise 0."""
        return BELOTE_POINTS if self.who_said(BELOTE) in (seat, seat.partner) else 0

    def is_contract_made(self, state: State) -> bool:
        """Return whether the takers have at least the defenders' points, including belote."""
        assert self.taker
        taker_points, defender_points = (
            self.count_trick_points(state, seat) + self.count_belote_points(seat)
            for seat in (self.taker, self.taker.next)
        )
        return taker_points >= defender_points

    def scores(self, state: State) -> Scores:
        """Return each seat's score. If the contract fails, the defenders get all trick points.

        The side that called belote always scores its points.
        """
        if not (state.is_over and self.taker):
            return NO_SCORES
        taker_points, defender_points = (
            self.count_trick_points(state, seat) for seat in (self.taker, self.taker.next)
        )
        taker_score, defender_score = (
            (taker_points, defender_points)
            if self.is_contract_made(state)
            else (0, taker_points + defender_points)
        )
        taking_side = (self.taker, self.taker.partner)
        return tuple(
            (taker_score if seat in taking_side else defender_score)
            + self.count_belote_points(seat)
            for seat in SEATS
        )
