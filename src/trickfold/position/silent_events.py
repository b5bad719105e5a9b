"""The events before the play that nobody types: cards that are drawn, passed or discarded.

They go straight into the seat's history, with each card that it did not see face down.
"""

from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from trickfold.core.card import Card
from trickfold.core.results import Refused
from trickfold.core.seat import SEATS
from trickfold.engine.events import CardSelected, CardsTransferred
from trickfold.engine.reducer import EventState, apply_event
from trickfold.engine.transfer_events import build_draw_events
from trickfold.engine.transfers import FACE_DOWN, STOCK, Transfer
from trickfold.position.known import KnownCards


class Progress(NamedTuple):
    state: EventState[Any]
    """Its locations have only the cards that the seat has seen."""
    unused: KnownCards
    """The passed, received and shown cards that no event has used yet."""


def apply_silent_events(progress: Progress) -> Progress:
    """Return `progress` when a seat must bid, or when the player must select an untyped card.

    Raise `Refused` if the player has seen a card that was not typed.
    """
    state, unused = progress
    transfer = state.terms.pending_transfer
    if transfer is None:
        batch = state.terms.due_transfers
        return apply_silent_events(reduce(_apply_transfer, batch, progress)) if batch else progress
    if transfer.source != unused.seat:
        selected = apply_event(state, CardSelected(SEATS[transfer.source], FACE_DOWN))
        return apply_silent_events(Progress(selected, unused))
    card = next((card for card in unused.passed if card in state.locations[unused.seat]), None)
    if card is None:
        return progress
    passed = tuple(other for other in unused.passed if other != card)
    selected = apply_event(state, CardSelected(unused.seat, card))
    return apply_silent_events(Progress(selected, replace(unused, passed=passed)))


def _apply_transfer(progress: Progress, transfer: Transfer) -> Progress:
    state, unused = progress
    terms, history = state.terms, state.terms.event_history
    cards: tuple[Any, ...]
    if transfer.named_card is FACE_DOWN:
        cards, unused = _take_shown_cards(unused, 1)
        events = [CardsTransferred(replace(transfer, named_card=cards[0]), cards)]
    elif transfer.named_card:
        events = [CardsTransferred(transfer, (transfer.named_card,))]
    elif transfer.is_chosen and transfer.source == unused.seat:
        cards = tuple(history.bids[index] for _seat, index in history.selections[: transfer.count])
        events = [CardsTransferred(transfer, cards)]
    else:
        face_up = history.transfers.face_up if transfer.source == STOCK else ()
        count = min(transfer.count, terms.stock_size - len(face_up)) if face_up else transfer.count
        cards, unused = _take_typed_cards(unused, transfer, count)
        events = build_draw_events(transfer, cards, face_up, cards_before=0)
    return Progress(reduce(apply_event, events, state), unused)


def _take_typed_cards(
    unused: KnownCards, transfer: Transfer, count: int
) -> tuple[tuple[Any, ...], KnownCards]:
    """Return the `count` cards of `transfer` as the seat saw them, and the cards left unused."""
    if transfer.target == unused.seat != transfer.source:
        cards = (*unused.received, *[FACE_DOWN] * count)[:count]
        return cards, replace(unused, received=unused.received[count:])
    if transfer.is_visible_to(unused.seat):
        return _take_shown_cards(unused, count)
    return (FACE_DOWN,) * count, unused


def _take_shown_cards(unused: KnownCards, count: int) -> tuple[tuple[Card, ...], KnownCards]:
    if len(unused.shown) < count:
        raise Refused(f"give each card that was shown to {unused.seat}, or turned up")
    return unused.shown[:count], replace(unused, shown=unused.shown[count:])
