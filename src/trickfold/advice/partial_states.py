"""States with parts left out, to learn whether the rules need those parts.

A rule is any function, so the only way to tell what it reads is to run it. A missing part raises
`HiddenDataError` when it is read, and the caller then falls back to a slower, general method.

>>> from trickfold import DECK, Seat, bridge
>>> state = build_partial_state(Hand(DECK), None, Trick(Seat.NORTH), bridge.LAWS)
>>> state.suit_led is None
True
>>> state.hand(Seat.NORTH)
Traceback (most recent call last):
trickfold.advice.partial_states.HiddenDataError
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NoReturn, cast

from toolz import accumulate

from trickfold.core.card import Suit
from trickfold.core.dealing import build_first_state
from trickfold.core.hand import Hand, Hands, get_deck_hand
from trickfold.core.play import apply_card
from trickfold.core.rule import RuleSet
from trickfold.core.state import TrickState
from trickfold.core.trick import Trick
from trickfold.engine.events import CardPlayed, Event, TrumpChanged, get_events_before_play
from trickfold.engine.history import EMPTY_HISTORY, append_event
from trickfold.engine.rule_hooks import RuleHooks, replace_history
from trickfold.engine.views import AnyView, get_opening_trick, list_play_events


class HiddenDataError(Exception):
    """A rule has read a hidden hand or a hidden trick."""


class _HiddenTrick:
    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise HiddenDataError


HIDDEN_TRICK = cast(Trick, _HiddenTrick())
"""A placeholder for a finished trick, which may be counted but not read."""


class _HiddenHands(Sequence[Hand]):
    """Four hands, none of which may be read."""

    def __len__(self) -> int:
        return 4

    def __getitem__(self, seat: int | slice) -> NoReturn:
        raise HiddenDataError


def build_partial_state[R: RuleSet](
    deck: Hand, trump: Suit | None, opening: Trick, rules: R
) -> TrickState[R]:
    """`apply_card` works on the result, and so does any rule that reads no hand."""
    first = build_first_state((deck,) * 4, trump, opening.leader, rules, opening.sitting_out)
    return assume_deal(first, cast(Hands, _HiddenHands()))


def list_partial_states(view: AnyView) -> list[TrickState[Any]]:
    """Return the state before each event of the play, and after the last, with hidden hands."""
    deck, opening = get_deck_hand(view.terms.deck), get_opening_trick(view)
    events, has_terms = list_play_events(view), isinstance(view.rules, RuleHooks)

    def apply(state: TrickState[Any], event: Event) -> TrickState[Any]:
        if isinstance(event, CardPlayed):
            return apply_card(state, event.card)
        trump = event.trump if isinstance(event, TrumpChanged) else state.trump
        rules = state.rules
        if has_terms:
            rules = replace_history(rules, append_event(rules.event_history, event))
        return replace(state, table=build_partial_state(deck, trump, opening, rules).table)

    changes = (event for event in events if isinstance(event, TrumpChanged))
    first_trump = next((event.previous_trump for event in changes), view.trump)
    first_rules = view.rules
    if has_terms:
        earlier = get_events_before_play(view.terms.event_history.events)
        first_rules = replace_history(view.rules, reduce(append_event, earlier, EMPTY_HISTORY))
    return list(
        accumulate(apply, events, build_partial_state(deck, first_trump, opening, first_rules))
    )


def assume_deal[R: RuleSet](state: TrickState[R], dealt: Hands) -> TrickState[R]:
    """Return `state`, had `dealt` been the hands."""
    return replace(state, table=replace(state.table, dealt=dealt))
