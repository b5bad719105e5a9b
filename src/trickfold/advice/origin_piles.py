"""The piles from which the cards of the play have come, and which of them each card may be in.

The piles are the four hands, the stock and the discards as the play began. Each draw that the seat
did not see is one more pile, taken out of the stock. A seat that fails to follow suit is void only
in the piles that it held then.
"""

from collections.abc import Sequence
from typing import NamedTuple

from trickfold.advice.allocation import PileIndices
from trickfold.advice.card_locations import (
    LocationConstraints,
    count_cards_dealt,
    count_location_sizes,
)
from trickfold.advice.inference import Exclusion, infer_exclusions
from trickfold.core.card import Card
from trickfold.core.seat import SEATS
from trickfold.engine.events import CardPlayed, CardsTransferred, Event, get_events_before_play
from trickfold.engine.transfers import DISCARD, STOCK, Location
from trickfold.engine.views import AnyView, list_play_events

AT_THE_START = -1
NEVER = 1000
"""Any other time is an index into the events of the play."""


class Pile(NamedTuple):
    location: Location
    size: int
    arrival_time: int = AT_THE_START

    @property
    def initial_location(self) -> Location:
        """Where its cards were as the play began."""
        return self.location if self.arrival_time == AT_THE_START else STOCK


def list_piles(view: AnyView) -> list[Pile]:
    """Return the piles by location, latest first, which is the quickest order to count in."""
    sizes = count_location_sizes(view, get_events_before_play(view.terms.event_history.events))
    draws = [
        Pile(event.transfer.target, len(event.cards), time)
        for time, event in enumerate(list_play_events(view))
        if isinstance(event, CardsTransferred) and not event.face_up
    ]
    hands = [Pile(seat, sizes[seat]) for seat in SEATS]
    stock = Pile(STOCK, sizes[STOCK] - sum(draw.size for draw in draws))
    piles = [*hands, stock, Pile(DISCARD, sizes[DISCARD]), *draws]
    return sorted(piles, key=lambda pile: (pile.location, -pile.arrival_time))


def find_possible_piles(
    view: AnyView, piles: Sequence[Pile], constraints: LocationConstraints
) -> dict[Card, PileIndices]:
    """Return the `piles` that each card may be in. `constraints` hold as the play begins."""
    history = view.terms.event_history
    exclusions = infer_exclusions(view, count_cards_dealt(view)) if view.plays else []
    visible = {view.seat: view.hand, **view.open_hands}
    hidden_locations = {*SEATS, STOCK, DISCARD} - visible.keys()
    sightings: dict[Card, tuple[Location, int]] = {
        **dict.fromkeys(history.transfers.face_up, (STOCK, NEVER)),
        **{history.bids[index]: (seat, NEVER) for seat, index in history.selections},
        **{card: (seat, NEVER) for seat, hand in visible.items() for card in hand},
        **_find_first_sightings(list_play_events(view)),
    }

    def list_indices(card: Card) -> PileIndices:
        location, time = sightings.get(card, (None, NEVER))
        locations = hidden_locations if location is None else {location}
        initial = constraints.get(card)
        relevant = [known for known in exclusions if known.time < time and card in known.cards]
        return tuple(
            [
                index
                for index, pile in enumerate(piles)
                if pile.location in locations and pile.arrival_time < time
                if initial is None or pile.initial_location in initial
                if not (relevant and any(_is_excluded(pile, known) for known in relevant))
            ]
        )

    return {card: list_indices(card) for card in view.terms.deck}


def _is_excluded(pile: Pile, exclusion: Exclusion) -> bool:
    return exclusion.seat == pile.location and pile.arrival_time < exclusion.time


def _find_first_sightings(events: Sequence[Event]) -> dict[Card, tuple[Location, int]]:
    """Return the location and the time at which each card was first played, shown or moved."""

    def list_sightings(event: Event) -> list[tuple[Card, Location]]:
        if isinstance(event, CardPlayed):
            return [(event.card, event.seat)]
        if isinstance(event, CardsTransferred):
            return [(card, event.transfer.source) for card in event.face_up]
        return []

    latest_first = reversed(list(enumerate(events)))
    return {card: (at, time) for time, event in latest_first for card, at in list_sightings(event)}
