"""The reducer: `apply_event` applies each event, once, to the stored state."""

from typing import NamedTuple

from trickfold.core.card import Card
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.events import BidMade, CardSelected, Event, is_public, redact_event
from trickfold.engine.history import EMPTY_HISTORY, History, append_event
from trickfold.engine.locations import Locations, build_locations, move_cards
from trickfold.engine.protocol import Move
from trickfold.engine.rule_hooks import RuleHooks, replace_history
from trickfold.engine.shuffle import Shuffle


class EventState[T: RuleHooks](NamedTuple):
    """All that a hand holds apart from its tricks. Playing a card does not change it."""

    terms: T
    """The game definition, with the complete history and each seat's history."""
    shuffle: Shuffle
    locations: Locations


def build_event_state[T: RuleHooks](terms: T, shuffle: Shuffle) -> EventState[T]:
    """Return the state after the deal of `shuffle`, before any event."""
    return EventState(clear_history(terms), shuffle, build_locations(terms.deck, shuffle.hands))


def clear_history[T: RuleHooks](terms: T) -> T:
    """Return `terms` with no events, bids or drawn cards."""
    is_clear = not (terms.event_history.events or terms.bids or terms.drawn_cards)
    return terms if is_clear else replace_history(terms, EMPTY_HISTORY)


def apply_event[T: RuleHooks](state: EventState[T], event: Event) -> EventState[T]:
    """Return `state` after `event`."""
    terms = state.terms
    history = append_event(terms.event_history, event)
    updated_terms = replace_history(terms, history, _append_to_seat_histories(terms, event))
    return EventState(updated_terms, state.shuffle, move_cards(state.locations, event))


def apply_bid[T: RuleHooks](state: EventState[T], seat: Seat, bid: Move) -> EventState[T]:
    """Return `state` after `bid`. A card is a selection for the pending transfer."""
    if isinstance(bid, Card) and state.terms.pending_transfer:
        return apply_event(state, CardSelected(seat, bid))
    return apply_event(state, BidMade(seat, bid))


def _append_to_seat_histories(terms: RuleHooks, event: Event) -> tuple[History, ...]:
    """Return each seat's history after `event`, or `()` while every event has been public."""
    if not terms.seat_histories and is_public(event):
        return ()
    histories = terms.seat_histories or (terms.event_history,) * 4
    return tuple([append_event(histories[seat], redact_event(event, seat)) for seat in SEATS])
