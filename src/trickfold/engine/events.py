"""The events of a hand, and how each looks to a seat.

The `TrickState` stores the cards that are played, and a `History` stores the other events. Each
event has `cards_before`, the number of cards played before it, by which the two are merged.
"""

from collections.abc import Iterable
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from toolz import concat

from trickfold.core.card import Card, Suit
from trickfold.core.seat import Seat
from trickfold.core.trick import Trick
from trickfold.engine.protocol import Move
from trickfold.engine.transfers import FACE_DOWN, FaceDown, Transfer


class CardPlayed(NamedTuple):
    """A seat plays a card to a trick. It is public."""

    seat: Seat
    card: Card
    cards_before: int


class BidMade(NamedTuple):
    """A seat bids. It is public, unless the game's `seen_by` hides it."""

    seat: Seat
    bid: Move
    cards_before: int = 0


class CardSelected(NamedTuple):
    """A seat selects a card for the pending transfer. That counts as a bid, and is private."""

    seat: Seat
    bid: Card | FaceDown
    cards_before: int = 0


class CallMade(NamedTuple):
    """A seat makes a call on its turn to play a card. It is public."""

    seat: Seat
    call: Move
    cards_before: int


class TrumpChanged(NamedTuple):
    """The trump is named or changed during the play."""

    trump: Suit | None
    previous_trump: Suit | None
    cards_before: int


class CardsTransferred(NamedTuple):
    """Cards are shown, or change hands. `transfer` says which seats see them."""

    transfer: Transfer
    cards: tuple[Card | FaceDown, ...]
    cards_before: int = 0
    is_remainder: bool = False
    """Whether these face-up cards complete a draw that ran out of face-down cards."""

    @property
    def face_up(self) -> tuple[Card, ...]:
        """The cards that are known."""
        return tuple([card for card in self.cards if card is not FACE_DOWN])


type Event = CardPlayed | BidMade | CardSelected | CallMade | TrumpChanged | CardsTransferred
type Events = tuple[Event, ...]


def is_public(event: Event) -> bool:
    """Return whether every seat sees all the cards of `event`."""
    if type(event) is CardsTransferred:
        return event.transfer.is_public
    return type(event) is not CardSelected


def redact_event(event: Event, seat: Seat) -> Event:
    """Return `event`, with each card that `seat` does not see face down."""
    if type(event) is CardSelected and event.seat is not seat:
        return CardSelected(event.seat, FACE_DOWN)
    if type(event) is CardsTransferred and not event.transfer.is_visible_to(seat):
        return CardsTransferred(event.transfer, (FACE_DOWN,) * len(event.cards), event.cards_before)
    return event


def merge_plays(events: Events, tricks: Iterable[Trick]) -> Events:
    """Return `events` and a `CardPlayed` for each card of `tricks`, in order of occurrence."""
    plays = enumerate(concat(trick.plays for trick in tricks))
    played = [CardPlayed(seat, card, index) for index, (seat, card) in plays]
    return tuple(sorted([*events, *played], key=attrgetter("cards_before")))


def list_moves(events: Events) -> tuple[Move, ...]:
    """Return the bids, calls and cards that the seats chose in `events`."""
    choices = (event for event in events if not isinstance(event, CardsTransferred | TrumpChanged))
    return tuple([move for _seat, move, _cards_before in choices])


def get_events_before_play(events: Events) -> Events:
    """Return the prefix of `events` before the first card or call."""

    def is_before_play(event: Event) -> bool:
        return not (event.cards_before or isinstance(event, CallMade))

    return tuple(takewhile(is_before_play, events))


def get_events_during_play(events: Events) -> Events:
    """Return the suffix of `events` from the first card or call."""
    return events[len(get_events_before_play(events)) :]


def list_transfer_events(events: Events) -> list[CardsTransferred]:
    """Return each `CardsTransferred` in `events`."""
    return [event for event in events if type(event) is CardsTransferred]
