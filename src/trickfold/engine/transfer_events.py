"""From a game's transfers to the events that carry them out."""

from collections.abc import Sequence
from functools import partial, reduce

from trickfold.core.card import Card
from trickfold.core.hand import EMPTY_HAND, Hand
from trickfold.core.seat import SEATS
from trickfold.engine.events import CardsTransferred
from trickfold.engine.reducer import EventState, apply_event
from trickfold.engine.rule_hooks import RuleHooks
from trickfold.engine.shuffle import draw_cards
from trickfold.engine.transfers import STOCK, Transfer


def complete_due_transfers[T: RuleHooks](state: EventState[T]) -> EventState[T]:
    """Return `state` when no transfer before the play is due, or a seat must select a card."""
    terms = state.terms
    if not terms.due_transfers or terms.pending_transfer:
        return state
    return complete_due_transfers(apply_transfers(state, terms.due_transfers))


def apply_transfers[T: RuleHooks](
    state: EventState[T], transfers: Sequence[Transfer], played: Hand = EMPTY_HAND
) -> EventState[T]:
    """Return `state` after `transfers`. `played` has the cards that have been played so far."""
    return reduce(partial(_apply_transfer, played), transfers, state)


def _apply_transfer[T: RuleHooks](
    played: Hand, state: EventState[T], transfer: Transfer
) -> EventState[T]:
    history = state.terms.event_history
    if transfer.is_chosen:
        selected = [history.bids[index] for _seat, index in history.selections[: transfer.count]]
        return apply_event(state, CardsTransferred(transfer, tuple(selected)))
    pile = state.locations[transfer.source] - played
    if card := transfer.named_card:
        if card not in pile:
            raise ValueError(f"this game transfers the {card} from a location that lacks it")
        return apply_event(state, CardsTransferred(transfer, (card,), len(played)))
    if transfer.count > len(pile):
        raise ValueError(f"this game draws {transfer.count} cards from a pile of {len(pile)}")
    is_spared = transfer.source == STOCK and state.shuffle.spares_face_up
    face_up = history.transfers.face_up if is_spared else ()
    first, count = len(history.transfers.drawn_cards), min(transfer.count, len(pile) - len(face_up))
    cards = draw_cards(state.shuffle, pile, Hand(face_up), range(first, first + count))
    return reduce(apply_event, build_draw_events(transfer, cards, face_up, len(played)), state)


def build_draw_events(
    transfer: Transfer, cards: tuple[Card, ...], face_up: Sequence[Card], cards_before: int
) -> list[CardsTransferred]:
    """Return the events of a draw of the face-down `cards`, made up to its count from `face_up`.

    A face-up card of the stock is drawn only when no other is left, and every seat sees it go.
    """
    drawn = CardsTransferred(transfer, cards, cards_before)
    if len(cards) == transfer.count:
        return [drawn]
    remainder = tuple(face_up[: transfer.count - len(cards)])
    public = Transfer(transfer.source, transfer.target, len(remainder), SEATS, remainder[0])
    taken = CardsTransferred(public, remainder, cards_before, is_remainder=bool(cards))
    return [drawn, taken] if cards else [taken]
