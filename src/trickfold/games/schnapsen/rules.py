"""The rules of Schnapsen. The leader may exchange, close and marry before playing a card."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from returns.result import Result

from trickfold.core.card import DECK, Card, Face, Suit
from trickfold.core.dealing import start
from trickfold.core.hand import ALL_CARDS, Hand, Hands
from trickfold.core.reasons import BadDeal, IllegalMove
from trickfold.core.rule import FOLLOW_SUIT, AnyRule, Rule
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.transfers import STOCK, Transfer
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView
from trickfold.games.schnapsen import reasons

type State = TrickState[Any]
POINTS_BY_VALUE = {14: 11, 10: 10, 13: 4, 12: 3, 11: 2}
"""Points by `Card.value`, for the ace, ten, king, queen and jack."""
WINNING_POINTS, SCHNEIDER_THRESHOLD = 66, 33

JACKS = {card.suit: card for card in DECK if card.rank is Face.JACK}


class Word(Enum):
    EXCHANGE = "exchange"
    CLOSE = "close"

    def __str__(self) -> str:
        return self.value


EXCHANGE, CLOSE = Word


@dataclass(frozen=True)
class Marry:
    """A call that shows the king and queen of `suit`. The caller must then lead one of them."""

    suit: Suit

    @cached_property
    def cards(self) -> Hand:
        """The king and the queen."""
        return Hand([Card(self.suit, Face.KING), Card(self.suit, Face.QUEEN)])

    def __str__(self) -> str:
        return f"marry {self.suit.lower()}"


MARRIAGES = tuple(map(Marry, Suit))


def require_marriage_card(state: State) -> Hand:
    """Return the cards of the marriage that was just called, or all cards if there is none."""
    marriages = [call for call in state.rules.just_called(state) if isinstance(call, Marry)]
    return marriages[0].cards if marriages else ALL_CARDS


def require_winning_card(state: State) -> Hand:
    return state.winning_cards


LEAD_THE_MARRIAGE = Rule("lead the marriage", require_marriage_card, reasons.MustLeadTheMarriage)
WIN_THE_TRICK = Rule("win the trick", require_winning_card, reasons.MustWinTheTrick)


@dataclass(frozen=True)
class SchnapsenTerms[V: AnyView = AnyView](UpcardTerms[V]):
    deck = tuple(card for card in DECK if card.value >= 10)
    rank_order = "A 10 K Q J"
    sitting_out = (Seat.SOUTH, Seat.WEST)
    cards_each = 5

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        return start(hands, self.turned_up.suit, self.seats[0], self, self.sitting_out)

    # The stock. While it is open, any card may be played.

    @property
    def is_stock_open(self) -> bool:
        return self.stock_size > 0 and not self.who_said(CLOSE)

    @property
    def in_order(self) -> tuple[AnyRule, ...]:
        return (LEAD_THE_MARRIAGE, *(() if self.is_stock_open else (FOLLOW_SUIT, WIN_THE_TRICK)))

    def transfers_after_trick(self, state: State) -> list[Transfer]:
        return [Transfer.take(seat, 1) for seat in state.trick.seats] if self.is_stock_open else []

    # Calls

    @property
    def trump_jack(self) -> Card:
        return JACKS[self.turned_up.suit]

    def legal_calls(self, state: State) -> list[Move]:
        if state.on_table or require_marriage_card(state) != ALL_CARDS:
            return []
        hand = state.hand(state.turn)
        stock_calls = [EXCHANGE, CLOSE] if self.trump_jack in hand else [CLOSE]
        marriages = [marriage for marriage in MARRIAGES if marriage.cards <= hand]
        return [*marriages, *(stock_calls if self.is_stock_open else [])]

    def objection_to_call(self, call: Move, state: State) -> IllegalMove:
        if not isinstance(call, Marry | Word):
            return super().objection_to_call(call, state)
        if state.on_table or require_marriage_card(state) != ALL_CARDS:
            return reasons.NotOnLead(state.turn, call)
        if isinstance(call, Marry):
            return reasons.NoMarriage(state.turn, call)
        return (reasons.NoJackOfTrumps if self.is_stock_open else reasons.StockIsClosed)(
            state.turn, call
        )

    def transfers_after_call(self, call: Move, state: State) -> list[Transfer]:
        seat = state.turn
        if call is EXCHANGE:
            return [
                Transfer.take(seat, self.turned_up),
                Transfer.give(seat, STOCK, self.trump_jack),
            ]
        return [Transfer.show(seat, card) for card in call.cards] if isinstance(call, Marry) else []

    # Scoring

    def count_points(self, state: Any, seat: Seat, cards_played: int = 20) -> int:
        """Return the points of `seat` after the first `cards_played` cards.

        A marriage counts only if `seat` has won a trick.
        """
        tricks = zip(state.winners[: cards_played // 2], state.tricks, strict=False)
        won_cards = [card for winner, trick in tricks if winner is seat for card in trick.cards]
        call_events = [event for event in self.call_events if event.cards_before <= cards_played]
        marriage_suits = [
            event.call.suit
            for event in call_events
            if event.seat is seat and isinstance(event.call, Marry)
        ]
        marriage_points = sum(40 if suit is state.trump else 20 for suit in marriage_suits)
        card_points = sum(POINTS_BY_VALUE[card.value] for card in won_cards)
        return card_points + marriage_points if won_cards else 0

    def ends_early(self, state: State) -> bool:
        return not state.on_table and self.count_points(state, state.turn) >= WINNING_POINTS

    def scores(self, state: State) -> Scores:
        if not state.is_over:
            return NO_SCORES
        winner, game_points = self.compute_result(state)
        return tuple(game_points if seat is winner else 0 for seat in SEATS)

    def compute_result(self, state: State) -> tuple[Seat, int]:
        """Return the winner of the hand and the number of game points won.

        In a final `state`, `state.turn` is the seat that scored last.
        """
        last_scorer, closer = state.turn, self.who_said(CLOSE)
        has_winning_points = self.count_points(state, last_scorer) >= WINNING_POINTS
        if closer is None and not has_winning_points:
            return last_scorer, 1
        if closer is None:
            loser_points = self.count_points(state, get_opponent(last_scorer))
            return last_scorer, count_game_points(loser_points)
        (cards_before_close,) = [
            event.cards_before for event in self.call_events if event.call is CLOSE
        ]
        opponent_points_at_close = self.count_points(
            state, get_opponent(closer), cards_before_close
        )
        if has_winning_points and last_scorer is closer:
            return closer, count_game_points(opponent_points_at_close)
        return get_opponent(closer), 2 if opponent_points_at_close else 3


def get_opponent(seat: Seat) -> Seat:
    return Seat.EAST if seat is Seat.NORTH else Seat.NORTH


def count_game_points(loser_points: int) -> int:
    """Return 3 if `loser_points` is 0 (no trick), 2 if it is under 33, and otherwise 1."""
    if loser_points == 0:
        return 3
    return 2 if loser_points < SCHNEIDER_THRESHOLD else 1
