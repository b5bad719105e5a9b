"""An exact double-dummy solver for endings: all four hands are known, and play is perfect.

It is a null-window alpha-beta search, which tests whether North and South can take a target number
of the remaining tricks. They can if any of their cards reaches the target, or if all of their
opponents' cards do. `any` and `all` short-circuit, which prunes most of the tree. Two more
techniques prune most of the rest: a transposition table caches solved positions, and only one card
of each equivalence class is searched.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any

from toolz import accumulate

from trickfold.advice.move_ordering import build_move_ordering
from trickfold.advice.partial_states import HIDDEN_TRICK, HiddenDataError
from trickfold.core.bits import Bits
from trickfold.core.card import Card
from trickfold.core.play import apply_card
from trickfold.core.seat import NORTH_SOUTH, Seat
from trickfold.core.state import TrickState
from trickfold.core.trick import Trick
from trickfold.engine.rule_hooks import RuleHooks

MAX_HAND_SIZE = 8
MAX_HAND_SIZE_WITH_HISTORY = 5
"""The limit for rules that read earlier tricks, under which there are no transpositions."""

type State = TrickState[Any]
type TrickHistory = tuple[Trick, ...]


def solve(state: State) -> dict[Card, int]:
    """Map each legal card to the remaining tricks that its side wins, the current one included.

    North and South play against East and West, under the rules of `state`. Raise `TypeError` if
    `state` is not a `TrickState`. Raise `ValueError` if a hand has more than eight cards (five if a
    rule reads earlier tricks), if the seats are not two sides, or if the play has non-card events.

    Here South leads towards North's ace and queen, and so wins both tricks:

    >>> from trickfold import bridge, cards_of
    >>> hands = map(cards_of, ["AS QS", "3S 2S", "4S 2H", "KS 3H"])
    >>> tricks_by_card = solve(bridge.start(hands, None, Seat.SOUTH).unwrap())
    >>> {card.short: tricks for card, tricks in tricks_by_card.items()}
    {'2♥': 1, '4♠': 2}
    """
    if not isinstance(state, TrickState):
        type_name = type(state).__name__
        raise TypeError(
            f"solve takes a state, such as game.state or expect(start(...)); not a {type_name}"
        )

    _check_two_sides(state)

    def mask_history(tricks: TrickHistory) -> TrickHistory:
        return state.tricks + (HIDDEN_TRICK,) * (len(tricks) - len(state.tricks))

    try:
        return _search_all_cards(state, mask_history, MAX_HAND_SIZE)
    except HiddenDataError:
        return _search_all_cards(state, lambda tricks: tricks, MAX_HAND_SIZE_WITH_HISTORY)


def _check_two_sides(state: State) -> None:
    """Raise `ValueError` unless `state` has two sides and its play consists only of cards."""
    seats, rules = state.trick.seats, state.rules
    is_one_against_one = len(seats) == 2 and seats[0].partner not in seats
    if len(seats) < 4 and not (is_one_against_one or getattr(rules, "partners", False)):
        raise ValueError(
            "solve plays North and South against East and West, and these seats are not partners"
        )
    if isinstance(rules, RuleHooks) and _has_non_card_events(rules, state):
        raise ValueError("solve plays only the cards in the hands, and more happens in this game")


def _has_non_card_events(terms: RuleHooks, state: State) -> bool:
    """Return whether the play from `state` has calls, draws, a change of trump or an early end.

    Only one line of play is checked.
    """
    if state.is_over:
        return False
    next_state = apply_card(state, state.legal_plays[0])
    has_draws = not next_state.on_table and terms.transfers_after_trick(next_state)
    has_rule_change = terms.trump_now(next_state) != state.trump or terms.ends_early(next_state)
    return bool(terms.legal_calls(state) or has_draws or has_rule_change) or _has_non_card_events(
        terms, next_state
    )


def _search_all_cards(
    root: State, get_history_key: Callable[[TrickHistory], TrickHistory], max_hand_size: int
) -> dict[Card, int]:
    """Return the result of `solve` for `root`. Raise `ValueError` above `max_hand_size` cards.

    `get_history_key` maps the completed tricks to their part of the transposition table's key.
    """
    tricks_left = len(root.hand(root.turn))
    if tricks_left > max_hand_size:
        raise ValueError(
            f"solve takes up to {max_hand_size} cards a hand under these rules, not {tricks_left}; "
            "use advise for an estimate, or DDS for a whole hand of bridge"
        )
    ordering, total_tricks = build_move_ordering(root), len(root.tricks) + tricks_left

    def can_take_tricks(state: State, target: int) -> bool:
        """Return whether North and South can take `target` more tricks from `state`."""
        outcomes = (can_take_after(state, card, target) for card in ordering.order_moves(state))
        return any(outcomes) if state.turn in NORTH_SOUTH else all(outcomes)

    def can_take_after(previous_state: State, card: Card, target: int) -> bool:
        state = apply_card(previous_state, card)
        if state.on_table:
            return can_take_tricks(state, target)
        remaining_target = target - 1 if state.turn in NORTH_SOUTH else target
        if remaining_target <= 0 or remaining_target > total_tricks - len(state.tricks):
            return remaining_target <= 0
        return can_take_from_lead(
            state.unplayed_bits, state.turn, get_history_key(state.tricks), remaining_target
        )

    @cache  # the transposition table, which is local to this call
    def can_take_from_lead(
        unplayed: Bits, leader: Seat, history: TrickHistory, target: int
    ) -> bool:
        return can_take_tricks(TrickState(root.table, unplayed, history, (), leader), target)

    def find_max_tricks(guess: int, card: Card) -> int:
        """Return the tricks that North and South take after `card`, searching from `guess`.

        The previous card's result is usually close, so it is passed as `guess`.
        """
        if can_take_after(root, card, guess + 1):
            return find_max_tricks(guess + 1, card)
        return guess if can_take_after(root, card, guess) else find_max_tricks(guess - 1, card)

    representatives = ordering.find_representatives(root) if tricks_left else []
    _, *trick_counts = accumulate(find_max_tricks, representatives, tricks_left // 2)
    if root.turn not in NORTH_SOUTH:
        trick_counts = [tricks_left - tricks for tricks in trick_counts]
    return {
        card: trick_counts[bisect_right(representatives, card) - 1] for card in root.legal_plays
    }
