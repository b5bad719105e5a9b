"""A hand of cards is a fold: one pure step, `play_card`, over the cards in order of play."""

from collections.abc import Iterable, Iterator

from returns.result import Failure, Result, Success

from trickfold.core.card import Card
from trickfold.core.reasons import HandIsOver, IllegalPlay, NotInHand
from trickfold.core.results import Stopped, fold, scan, track_position
from trickfold.core.rule import RuleSet
from trickfold.core.state import TrickState, compute_legal_bits
from trickfold.core.trick import Trick


def play_card[R: RuleSet](state: TrickState[R], card: Card) -> Result[TrickState[R], IllegalPlay]:
    """Return `state` after `card`, or the reason why the card may not be played.

    >>> from trickfold import Seat, bridge, cards_of
    >>> hands = map(cards_of, ["AC 3H", "7C 2C", "9H 8H", "KS 4D"])
    >>> state = bridge.start(hands, None, Seat.NORTH).unwrap()
    >>> play_card(state, *cards_of("KS"))
    <Failure: North does not hold the King of Spades>
    >>> play_card(state, *cards_of("AC")).unwrap().turn
    Seat.EAST
    """
    if type(state) is not TrickState:
        raise TypeError(f"{state!r} is not a state; expect() takes one out of a Result")
    if not isinstance(card, Card):
        raise TypeError(f"{card!r} is not a Card; cards_of() gives a tuple of them from text")
    if card.bit & compute_legal_bits(state):
        return Success(apply_card(state, card))
    return Failure(_explain_illegal_play(state, card))


def find_play_error[R: RuleSet](state: TrickState[R], card: Card) -> IllegalPlay | None:
    """Return the reason why `card` may not be played in `state`, or `None` if it may."""
    return None if card.bit & compute_legal_bits(state) else _explain_illegal_play(state, card)


def _explain_illegal_play[R: RuleSet](state: TrickState[R], card: Card) -> IllegalPlay:
    """Return the reason of the first rule that removed `card`."""
    facts = state.turn, card, state.legal_plays
    if state.is_over:
        return HandIsOver(*facts)
    if card not in state.hand(state.turn):
        return NotInHand(*facts)
    return next(rule.reason(*facts) for rule, kept in state.narrowings if card not in kept)


def apply_card[R: RuleSet](state: TrickState[R], card: Card) -> TrickState[R]:
    """Return `state` after `card`, with no check. The referee uses it to follow a revoke."""
    table, unplayed, cards = state.table, state.unplayed_bits ^ card.bit, state.on_table + (card,)
    seats = table.clockwise_from[state.turn]
    next_seat = seats[1]
    if len(cards) < len(seats):
        return TrickState(table, unplayed, state.tricks, cards, next_seat)
    trick = Trick(next_seat, cards, table.sitting_out)  # after the last card, the next seat led
    winner = table.winner(trick, table.trump)
    return TrickState(table, unplayed, state.tricks + (trick,), (), winner)


type Replayed[R: RuleSet] = Result[TrickState[R], Stopped[TrickState[R], IllegalPlay]]


def replay[R: RuleSet](state: TrickState[R], cards: Iterable[Card]) -> Replayed[R]:
    """Fold `play_card` over `cards`. Return the last state, or where and why it stopped.

    >>> from trickfold import Seat, bridge, cards_of
    >>> hands = map(cards_of, ["AC 3H 4H", "7C 2C 5S", "9H 8H 7H", "KS 4D 5D"])
    >>> replay(bridge.start(hands, None, Seat.NORTH).unwrap(), cards_of("AC 5S"))
    <Failure: move 2: East must follow suit with one of 7♣ 2♣>
    """
    return fold(track_position(play_card), state, enumerate(cards))


def trace[R: RuleSet](state: TrickState[R], cards: Iterable[Card]) -> Iterator[Replayed[R]]:
    """Yield `state`, then the state after each of `cards`, lazily. A `Failure` ends it."""
    return scan(track_position(play_card), state, enumerate(cards))
