"""The cards at each location: the four hands, the stock and the discard pile."""

from collections.abc import Sequence

from trickfold.core.card import Card
from trickfold.core.hand import EMPTY_HAND, Hand, Hands, get_deck_hand, merge_hands
from trickfold.engine.events import CardSelected, CardsTransferred, Event
from trickfold.engine.transfers import Location

type Locations = tuple[Hand, ...]
"""Six sets of cards, indexed by `Location`. A card that is played stays at its seat."""


def build_locations(deck: Sequence[Card], hands: Hands) -> Locations:
    """Return the locations after `hands` are dealt. The rest of `deck` is the stock."""
    return (*hands, get_deck_hand(deck) - merge_hands(hands), EMPTY_HAND)


def move_cards(locations: Locations, event: Event) -> Locations:
    """Return `locations` after `event`. A selected card is at no location until it arrives."""
    if type(event) is CardSelected and isinstance(event.bid, Card):
        return _replace_cards(locations, event.seat, locations[event.seat].remove(event.bid))
    if type(event) is CardsTransferred:
        source, target, cards = event.transfer.source, event.transfer.target, Hand(event.face_up)
        removed = _replace_cards(locations, source, locations[source] - cards)
        return _replace_cards(removed, target, removed[target] | cards)
    return locations


def _replace_cards(locations: Locations, location: Location, cards: Hand) -> Locations:
    return locations[:location] + (cards,) + locations[location + 1 :]
