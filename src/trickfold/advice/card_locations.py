"""What a seat can deduce from the transfers: where each card may be, and where it came from.

The sampler first puts every card where it might be as the play begins. `retrace_transfers` then
runs the transfers backwards, to find hands that could have been dealt.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import count

from toolz import accumulate, concat, groupby

from trickfold.core.card import Card, Num, Suit
from trickfold.core.hand import Hand
from trickfold.core.randomness import derive_seed, shuffled
from trickfold.core.results import Refused
from trickfold.core.seat import SEATS
from trickfold.engine.events import (
    CardsTransferred,
    Event,
    Events,
    get_events_before_play,
    list_transfer_events,
)
from trickfold.engine.history import EMPTY_HISTORY, append_event, update_face_up
from trickfold.engine.locations import Locations
from trickfold.engine.rule_hooks import RuleHooks, replace_history
from trickfold.engine.transfers import DISCARD, FACE_DOWN, Location, Transfer, get_next_batch
from trickfold.engine.views import AnyView

type LocationConstraints = dict[Card, tuple[Location, ...]]
"""The possible locations of each card that has been seen. Any other card may be anywhere."""

type Batch = Sequence[CardsTransferred]
"""Transfers that arrive together."""


def count_net_transfers(location: Location, events: Events) -> int:
    """Return how many cards `events` have moved to `location`, less those moved from it."""
    transfers = list_transfer_events(events)
    cards_in = [len(event.cards) for event in transfers if event.transfer.target == location]
    cards_out = [len(event.cards) for event in transfers if event.transfer.source == location]
    return sum(cards_in) - sum(cards_out)


def count_cards_dealt(view: AnyView) -> int:
    """Return the size of the hands dealt, which is below `cards_each` in an ending."""
    history, usual_size = view.terms.event_history, int(view.terms.cards_each)
    played = sum(seat is view.seat for seat, _card in view.plays)
    selected = sum(seat is view.seat for seat, _index in history.selections)
    size = len(view.hand) + played + selected - count_net_transfers(view.seat, history.events)
    return min(size, usual_size) or usual_size


def count_location_sizes(view: AnyView, events: Events) -> tuple[int, ...]:
    """Return how many cards each seat, the `STOCK` and the `DISCARD` have after `events`.

    A card that is played, or selected for a transfer, still counts as its seat's.
    """
    size, absent = count_cards_dealt(view), view.terms.sitting_out
    hands = [0 if seat in absent else size + count_net_transfers(seat, events) for seat in SEATS]
    discards = count_net_transfers(DISCARD, events)
    return (*hands, len(view.terms.deck) - sum(hands) - discards, discards)


def list_transfer_batches(terms: RuleHooks) -> list[Batch]:
    """Return the transfers before the play. A pending selection is a transfer to its own seat."""
    history = terms.event_history
    selections = groupby(lambda selection: selection[0], history.selections)
    pending = [
        CardsTransferred(
            Transfer.give(seat, seat, len(selected)),
            tuple(history.bids[index] for _seat, index in selected),
        )
        for seat, selected in selections.items()
    ]
    return _split_into_batches([*_reveal_named_cards(terms), *pending])


def _split_into_batches(transfers: Sequence[CardsTransferred]) -> list[Batch]:
    size = len(get_next_batch([event.transfer for event in transfers]))
    return [transfers[:size], *_split_into_batches(transfers[size:])] if transfers else []


def _reveal_named_cards(terms: RuleHooks) -> list[CardsTransferred]:
    """Return the transfers before the play, with each hidden card that a later one names face up.

    To learn which card a transfer names, the game's hook is run with a marker for each hidden card.
    """
    events = get_events_before_play(terms.event_history.events)
    transfers = list_transfer_events(events)
    named_cards = [event.transfer.named_card for event in transfers if not event.is_remainder]
    if not any(named_cards[len(terms.face_up_at_first) :]):
        return transfers
    markers = (Card(Suit.CLUBS, Num(-number)) for number in count())

    def mark_hidden_cards(event: Event) -> Event:
        if not isinstance(event, CardsTransferred):
            return event
        cards = [next(markers) if card is FACE_DOWN else card for card in event.cards]
        return event._replace(cards=tuple(cards))

    marked = tuple(map(mark_hidden_cards, events))
    try:
        declared = replace_history(terms, reduce(append_event, marked, EMPTY_HISTORY)).transfers
    except AttributeError, LookupError, TypeError, ValueError:  # the hook needs a hidden value
        return transfers
    pairs = zip(declared, named_cards[len(terms.face_up_at_first) :], strict=False)
    revealed = {transfer.named_card: card for transfer, card in pairs if card}
    return [
        event._replace(cards=tuple(map(revealed.get, marked_event.cards, event.cards)))
        for event, marked_event in zip(transfers, list_transfer_events(marked), strict=True)
    ]


def track_card_locations(batches: Sequence[Batch]) -> list[LocationConstraints]:
    """Return the constraints before each of `batches`, and after the last."""
    unconstrained: LocationConstraints = {}

    def apply_batch(constraints: LocationConstraints, index: int) -> LocationConstraints:
        face_up: tuple[Card, ...] = reduce(update_face_up, concat(batches[:index]), ())
        return _update_constraints(constraints, batches[index], face_up)

    return list(accumulate(apply_batch, range(len(batches)), unconstrained))


def _update_constraints(
    constraints: LocationConstraints, batch: Batch, face_up: Sequence[Card]
) -> LocationConstraints:
    """Return `constraints` after `batch`. A face-down transfer may have moved any source card."""
    hidden = [event.transfer for event in batch if FACE_DOWN in event.cards]

    def widen(locations: tuple[Location, ...]) -> tuple[Location, ...]:
        targets = {transfer.target for transfer in hidden if transfer.source in locations}
        return tuple(sorted({*locations, *targets}))

    widened = {card: at if card in face_up else widen(at) for card, at in constraints.items()}
    return widened | {card: (event.transfer.target,) for event in batch for card in event.face_up}


def retrace_transfers(
    batches: Sequence[Batch],
    constraints: Sequence[LocationConstraints],
    locations: Locations,
    seed: int,
) -> tuple[Locations, list[CardsTransferred]]:
    """Undo `batches` from `locations`, and guess each face-down card by `seed`.

    Return the locations as dealt, and the transfers with every card face up. `constraints` come
    from `track_card_locations`. Raise `Refused` if no cards fit.
    """
    if not batches:
        return locations, []
    *earlier, last = batches

    def guess_next(
        guessed: list[CardsTransferred], event: CardsTransferred
    ) -> list[CardsTransferred]:
        if FACE_DOWN not in event.cards:
            return [*guessed, event]
        taken = Hand(concat(other.face_up for other in (*last, *guessed)))
        candidates = locations[event.transfer.target] - taken
        event_seed = derive_seed(seed, f"retrace {len(earlier)}", len(guessed))
        return [*guessed, _guess_cards(event, candidates, constraints[len(earlier)], event_seed)]

    revealed: list[CardsTransferred] = reduce(guess_next, last, [])
    dealt, earlier_revealed = retrace_transfers(
        earlier, constraints, _undo_batch(locations, revealed), seed
    )
    return dealt, [*earlier_revealed, *revealed]


def _guess_cards(
    event: CardsTransferred, candidates: Hand, before: LocationConstraints, seed: int
) -> CardsTransferred:
    """Return `event` face up. A candidate that cannot have been at the target `before` is first."""
    source, target = event.transfer.source, event.transfer.target
    movable = [card for card in candidates if source in before.get(card, (source,))]
    if len(movable) < event.cards.count(FACE_DOWN):
        raise Refused("too few cards can have changed hands")
    order = sorted(shuffled(movable, seed), key=lambda card: target in before.get(card, (target,)))
    guesses = iter(order)
    cards = [next(guesses) if card is FACE_DOWN else card for card in event.cards]
    return event._replace(cards=tuple(cards))


def _undo_batch(locations: Locations, batch: Batch) -> Locations:
    """Return `locations` before `batch`, whose cards are all face up."""
    moves = [(event.transfer, Hand(event.face_up)) for event in batch]
    for transfer, cards in moves:
        if missing := cards - locations[transfer.target]:
            raise Refused(f"{missing} is not where it was seen to go")

    def undo(location: Location, cards: Hand) -> Hand:
        arrived = [moved for transfer, moved in moves if transfer.target == location]
        left = [moved for transfer, moved in moves if transfer.source == location]
        return reduce(Hand.__or__, left, reduce(Hand.__sub__, arrived, cards))

    return tuple(map(undo, count(), locations))
