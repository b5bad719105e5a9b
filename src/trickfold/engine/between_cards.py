"""What may happen between two cards: a call, a draw, a new trump, or an early end."""

from collections.abc import Sequence
from typing import Any

from trickfold.core.card import Suit, parse_optional_suit
from trickfold.core.dealing import amend_state, stop_play
from trickfold.core.state import TrickState
from trickfold.engine.events import CallMade, TrumpChanged
from trickfold.engine.protocol import Move
from trickfold.engine.reducer import EventState, apply_event
from trickfold.engine.rule_hooks import RuleHooks
from trickfold.engine.transfer_events import apply_transfers
from trickfold.engine.transfers import STOCK, Transfer

type States[T: RuleHooks] = tuple[EventState[T], TrickState[Any]]


def resolve_card[T: RuleHooks](event_state: EventState[T], state: TrickState[Any]) -> States[T]:
    """Return both states after the consequences of the last card in `state`."""
    terms = event_state.terms
    transfers = () if state.on_table else terms.transfers_after_trick(state)
    if not transfers or terms.ends_early(state):
        return _check_trump_and_end(event_state, state)
    return _check_trump_and_end(*_transfer_during_play(event_state, state, transfers))


def resolve_call[T: RuleHooks](
    event_state: EventState[T], state: TrickState[Any], call: Move
) -> States[T]:
    """Return both states after `call` and its consequences."""
    called = apply_event(event_state, CallMade(state.turn, call, state.cards_played))
    updated = _sync_trick_state(called, state, state.trump)
    if transfers := called.terms.transfers_after_call(call, updated):
        return _check_trump_and_end(*_transfer_during_play(called, updated, transfers))
    return _check_trump_and_end(called, updated)


def _check_trump_and_end[T: RuleHooks](
    event_state: EventState[T], state: TrickState[Any]
) -> States[T]:
    """Return both states after the hooks `trump_now` and `ends_early`."""
    terms = event_state.terms
    trump = terms.trump_now(state)
    if trump is not state.table.trump and (suit := parse_optional_suit(trump)) != state.trump:
        changed = apply_event(event_state, TrumpChanged(suit, state.trump, state.cards_played))
        updated = _sync_trick_state(changed, state, suit)
        return changed, stop_play(updated) if changed.terms.ends_early(updated) else updated
    return event_state, stop_play(state) if terms.ends_early(state) else state


def _transfer_during_play[T: RuleHooks](
    event_state: EventState[T], state: TrickState[Any], transfers: Sequence[Transfer]
) -> States[T]:
    _check_transfers_during_play(transfers)
    transferred = apply_transfers(event_state, transfers, state.played_cards)
    return transferred, _sync_trick_state(transferred, state, state.trump)


def _check_transfers_during_play(transfers: Sequence[Transfer]) -> None:
    """Raise `TypeError` unless `transfers` is a sequence that needs no choice and no secret."""
    if isinstance(transfers, Transfer):
        raise TypeError("transfers come in a list, so a single Transfer needs brackets")
    if any(transfer.is_chosen for transfer in transfers):
        raise TypeError(
            "during the play a seat chooses by a call, and Transfer.give names the card"
        )
    if any(transfer.source == transfer.target and not transfer.is_public for transfer in transfers):
        raise TypeError("during the play a card is shown to everyone, so leave out seen_by")


def _sync_trick_state[T: RuleHooks](
    event_state: EventState[T], state: TrickState[Any], trump: Suit | None
) -> TrickState[Any]:
    """Return `state` with `trump`, the hands of `event_state`, and its terms if `rules=self`."""
    rules = event_state.terms if isinstance(state.rules, RuleHooks) else state.rules
    return amend_state(state, event_state.locations[:STOCK], trump, rules)
