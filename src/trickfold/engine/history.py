"""What one observer knows of a hand: the event log, and the facts that accumulate from it."""

from typing import Any, NamedTuple

from trickfold.core.card import Card
from trickfold.core.seat import Seat
from trickfold.engine.events import (
    BidMade,
    CallMade,
    CardSelected,
    CardsTransferred,
    Event,
    Events,
)
from trickfold.engine.transfers import STOCK


class TransferSummary(NamedTuple):
    """The combined effect of the transfers so far."""

    completed_count: int = 0
    """How many of the game's transfers are complete."""
    drawn_cards: tuple[Any, ...] = ()
    """The cards that were drawn at random, in order."""
    stock_change: int = 0
    """The cards that have entered the stock, less those that have left it."""
    face_up: tuple[Card, ...] = ()
    """The cards that are face up in the stock, latest first."""


class History(NamedTuple):
    """`append_event` keeps every field up to date, so no step rescans `events`.

    In a seat's history, each card that the seat did not see is `FACE_DOWN`.
    """

    events: Events = ()
    bids: tuple[Any, ...] = ()
    """The moves before the first card, with the cards selected for transfers."""
    announcements: tuple[tuple[Seat, Any], ...] = ()
    """Each bid and call with its seat, without the selected cards."""
    calls: tuple[CallMade, ...] = ()
    selections: tuple[tuple[Seat, int], ...] = ()
    """For each card that is selected and not yet transferred, its seat and its index in `bids`."""
    transfers: TransferSummary = TransferSummary()


EMPTY_HISTORY = History()


def append_event(history: History, event: Event) -> History:
    """Return `history` after `event`.

    >>> append_event(EMPTY_HISTORY, BidMade(Seat.EAST, 3)).announcements
    ((Seat.EAST, 3),)
    """
    earlier_events, bids, announcements, calls, selections, transfers = history
    events = earlier_events + (event,)
    if type(event) is CardSelected:
        selected = selections + ((event.seat, len(bids)),)
        return History(events, bids + (event.bid,), announcements, calls, selected, transfers)
    if type(event) is BidMade:
        announced = announcements + ((event.seat, event.bid),)
        return History(events, bids + (event.bid,), announced, calls, selections, transfers)
    if type(event) is CallMade:
        announced = announcements + ((event.seat, event.call),)
        return History(events, bids, announced, calls + (event,), selections, transfers)
    if type(event) is CardsTransferred:
        summary = _add_transfer(transfers, event)
        if event.transfer.is_chosen:
            revealed, waiting = _reveal_selections(history, event), selections[len(event.cards) :]
            return History(events, revealed, announcements, calls, waiting, summary)
        return History(events, bids, announcements, calls, selections, summary)
    return history._replace(events=events)


def _add_transfer(summary: TransferSummary, event: CardsTransferred) -> TransferSummary:
    transfer, cards = event.transfer, event.cards
    cards_in = len(cards) if transfer.target == STOCK else 0
    cards_out = len(cards) if transfer.source == STOCK else 0
    return TransferSummary(
        summary.completed_count if event.is_remainder else summary.completed_count + 1,
        summary.drawn_cards + cards if transfer.is_drawn else summary.drawn_cards,
        summary.stock_change + cards_in - cards_out,
        update_face_up(summary.face_up, event) if cards_in or cards_out else summary.face_up,
    )


def _reveal_selections(history: History, event: CardsTransferred) -> tuple[Any, ...]:
    """Return `history.bids`, with the earliest selections replaced by the cards of `event`."""
    bids, pairs = history.bids, zip(history.selections, event.cards, strict=False)
    revealed = {index: card for (_seat, index), card in pairs if card is not bids[index]}
    return tuple(map(revealed.get, range(len(bids)), bids)) if revealed else bids


def update_face_up(face_up: tuple[Card, ...], event: CardsTransferred) -> tuple[Card, ...]:
    """Return the face-up cards of the stock after `event`, latest first."""
    remaining = tuple([card for card in face_up if card not in event.cards])
    is_turned_up = event.transfer.target == STOCK and event.transfer.is_public
    return event.face_up + remaining if is_turned_up else remaining
