"""Trials: functions that play the hand of one seed and return its measures."""

from collections.abc import Sequence
from typing import Any

from returns.result import Result

from trickfold import bridge, hearts
from trickfold.catalog import AnyHand, NewGame, deal_assignment_hand, deal_hearts_hand
from trickfold.core.reasons import IllegalMove, IllegalPlay
from trickfold.engine.card_play import RANDOM_STRATEGIES, CardStrategy, play_cards
from trickfold.engine.driver import Strategy, play_game, random_move
from trickfold.simulation.tally import Measures


def game_trial(
    seed: int, new_game: NewGame, strategies: Sequence[Strategy[Any]] = (random_move,) * 4
) -> Result[Measures, IllegalMove]:
    """Return the measures of `new_game(seed)` played by `strategies`, or the illegal move.

    The measures are `North score` and so on, plus any that the game's terms add.
    """
    return play_game(new_game(seed).current, strategies, seed).map(_compute_measures)


def bridge_trial(
    seed: int,
    strategies: Sequence[CardStrategy[bridge.View]] = RANDOM_STRATEGIES,
    rules: bridge.Rules = bridge.ASSIGNMENT,
) -> Result[Measures, IllegalPlay]:
    """Return the measures of the bridge hand of `seed`, or the illegal play.

    The trump and the leader are drawn from `seed`, as in `bridge.play_hand`.
    """
    return play_cards(deal_assignment_hand(seed, rules), strategies, seed).map(_compute_measures)


def hearts_trial(
    seed: int,
    strategies: Sequence[CardStrategy[hearts.View]] = RANDOM_STRATEGIES,
    rules: hearts.Rules = hearts.ASSIGNMENT,
) -> Result[Measures, IllegalPlay]:
    """Return the measures of the Hearts hand of `seed`, or the illegal play.

    `seed` also selects the pass direction, so each of the four occurs as often as in a match.
    """
    return play_cards(deal_hearts_hand(seed, rules), strategies, seed).map(_compute_measures)


def _compute_measures(final_game: AnyHand) -> Measures:
    measures: Measures = final_game.terms.measures(final_game)
    return measures
