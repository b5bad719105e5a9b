"""Equivalence classes of cards, such as K Q J in one hand: each gives the same outcome."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from returns.result import Success
from toolz import concat

from trickfold.advice.heuristics import MIN_HONOUR_VALUE
from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.randomness import choose, split
from trickfold.core.results import expect, fold
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.driver import play_to_end
from trickfold.engine.protocol import Move, make_move
from trickfold.engine.terms import AnyHand
from trickfold.engine.views import get_sorting_key, list_calls

SWAP_TRIAL_COUNT = 5
type State = TrickState[Any]


def choose_representatives(game: AnyHand, heuristic_move: Move, seed: int) -> dict[Move, Move]:
    """Map each legal move of `game` to the move of its class that a person would choose."""
    state = game.state
    if state is None:
        return {move: move for move in game.legal_moves}
    classes = _find_equivalence_classes(game, state, seed)
    representatives: dict[Move, Move] = {
        card: _choose_representative(equivalent_cards, state, heuristic_move)
        for equivalent_cards in classes
        for card in equivalent_cards
    }
    return {**representatives, **{call: call for call in list_calls(game.legal_moves)}}


def _choose_representative(
    equivalent_cards: Sequence[Card], state: State, heuristic_move: Move
) -> Move:
    """Return `heuristic_move` if it is in `equivalent_cards`, or else the conventional card.

    The convention is to lead the top of a sequence of honours, and otherwise to play the bottom.
    """
    if heuristic_move in equivalent_cards:
        return heuristic_move
    return (
        equivalent_cards[-1]
        if not state.on_table and equivalent_cards[-1].value >= MIN_HONOUR_VALUE
        else equivalent_cards[0]
    )


def _find_equivalence_classes(game: AnyHand, state: State, seed: int) -> list[tuple[Card, ...]]:
    """Return the legal cards of `state` in equivalence classes, each from low to high."""
    sorting_key = get_sorting_key(game.view(state.turn))

    def key(card: Card) -> tuple[str, int]:
        suit, height = sorting_key(card)
        return suit or "", height  # the jacks of a grand have no suit

    played_cards = Hand(concat(trick.cards for trick in state.tricks))
    live_cards = sorted(Hand(game.terms.deck) - played_cards, key=key)

    def are_equivalent(low: Card, high: Card) -> bool:
        are_adjacent = (
            key(low)[0] == key(high)[0] and live_cards.index(high) == live_cards.index(low) + 1
        )
        seeds = split(seed, "equals", SWAP_TRIAL_COUNT)
        return are_adjacent and all(
            _is_swap_invariant(game, low, high, trial_seed) for trial_seed in seeds
        )

    def add_card(classes: list[tuple[Card, ...]], card: Card) -> list[tuple[Card, ...]]:
        if classes and are_equivalent(classes[-1][-1], card):
            return [*classes[:-1], (*classes[-1], card)]
        return [*classes, (card,)]

    return reduce(add_card, sorted(state.legal_plays, key=key), [])


def _is_swap_invariant(game: AnyHand, card: Card, other_card: Card, seed: int) -> bool:
    """Return whether exchanging `card` and `other_card` preserves one random rollout's outcome.

    A game may score or rank adjacent cards differently, as Hearts does Q♠ and K♠. The rollout
    starts with `card`, and is then replayed with the two cards exchanged.
    """
    final_game = _play_random_rollout(game.apply_move(card), seed)
    swap: dict[Move, Move] = {card: other_card, other_card: card}
    swapped = fold(
        make_move, game, [swap.get(move, move) for move in final_game.moves[len(game.moves) :]]
    )
    return swapped.map(_get_outcome) == Success(_get_outcome(final_game))


def _get_outcome(final_game: AnyHand) -> tuple[object, ...]:
    return (
        final_game.is_over,
        final_game.scores,
        final_game.terms.measures(final_game) if final_game.is_over else None,
    )


def _play_random_rollout(game: AnyHand, seed: int) -> AnyHand:
    """Return `game` played to its end with random moves."""

    def choose_move(current_game: AnyHand, seat: Seat) -> Move:
        return choose(current_game.legal_moves, current_game.derive_move_seed(seed))

    return expect(play_to_end(game, choose_move))
