"""The default English descriptions of events and of the stock."""

from collections.abc import Callable, Iterator

from trickfold.core.card import NO_TRUMP, format_cards
from trickfold.core.seat import SEATS
from trickfold.engine.events import (
    BidMade,
    CallMade,
    CardsTransferred,
    Events,
    TrumpChanged,
    get_events_during_play,
    list_transfer_events,
)
from trickfold.engine.history import History
from trickfold.engine.protocol import Scores
from trickfold.engine.transfers import STOCK


def describe_events(events: Events) -> Iterator[str]:
    """Yield a line for each of `events`, except for an upcard, which the `heading` shows."""
    for event in events:
        match event:
            case BidMade(seat, "pass"):
                yield f"{seat} passes"
            case BidMade(seat, bid):
                yield f"{seat} bids {'in secret' if bid is None else bid}"
            case CallMade(seat, call):
                yield f"{seat} calls {call}"
            case TrumpChanged(trump):
                yield f"Trump: {trump or NO_TRUMP}"
            case CardsTransferred(transfer) if not (
                transfer.named_card and transfer.source == transfer.target == STOCK
            ):
                yield _describe_transfer(event)


def describe_totals(totals: Scores, format_scores: Callable[[Scores], str]) -> Iterator[str]:
    """Yield a line with the match's `totals`, unless they are all 0."""
    if any(totals):
        yield f"Totals: {format_scores(totals)}"


def describe_stock(size: int, history: History) -> Iterator[str]:
    """Yield a line if the stock has a face-up card, or if seats draw from it during the play."""
    transfers = list_transfer_events(get_events_during_play(history.events))
    unit = "card" if size == 1 else "cards"
    if history.transfers.face_up:
        yield f"Stock: {size} {unit}, with {format_cards(history.transfers.face_up)} face up"
    elif any(event.transfer.source == STOCK for event in transfers):
        yield f"Stock: {size or 'no'} {unit}"


def _describe_transfer(event: CardsTransferred) -> str:
    source, target, count = event.transfer.source, event.transfer.target, len(event.cards)
    cards = format_cards(event.face_up) or ("a card" if count == 1 else f"{count} cards")
    if source == target:
        return f"Turned up: {cards}" if source >= STOCK else f"{SEATS[source]} shows {cards}"
    if source >= STOCK:
        return f"{SEATS[target]} picks up {cards}"
    if target == STOCK:
        return f"{SEATS[source]} puts {cards} in the stock"
    if target >= STOCK:
        return f"{SEATS[source]} discards {cards}"
    return f"{SEATS[source]} passes {cards} to {SEATS[target]}"
