"""Shortcuts that play Hearts with four strategies and return the final state or score."""

from collections.abc import Sequence

from returns.result import Result, Success

from trickfold.core.reasons import IllegalPlay
from trickfold.core.seat import Seat
from trickfold.engine.card_play import (
    RANDOM_STRATEGIES,
    CardStrategy,
    build_game_from_state,
    play_cards,
    play_to_final_state,
)
from trickfold.engine.protocol import NO_SCORES, Scores
from trickfold.engine.terms import AnyHand
from trickfold.hearts.game import Ending, Hearts, new_match
from trickfold.hearts.match import Match
from trickfold.hearts.passing import Pass
from trickfold.hearts.rules import ASSIGNMENT, Rules, State
from trickfold.hearts.view import View

type Strategies = Sequence[CardStrategy[View]]


def _build_game(state: State) -> AnyHand:
    """Return a game whose card play is at `state`, with no pass and no enclosing match."""
    if len(state.dealt[Seat.NORTH]) < 13:
        return build_game_from_state(Ending(state.rules, Pass.HOLD, state.opening_leader), state)
    return build_game_from_state(Hearts(state.rules, Pass.HOLD), state)


def view_of(state: State) -> View:
    """Return the view of the seat on turn in `state`."""
    view: View = _build_game(state).view(state.turn)
    return view


def play_out(state: State, strategies: Strategies, seed: int) -> Result[State, IllegalPlay]:
    """Return the final state after `strategies` play from `state`, or the first illegal play.

    `state` may be any state: a custom deal, an ending or a hypothetical position.
    """
    return play_to_final_state(_build_game(state), strategies, seed)


def play_hand(
    seed: int,
    strategies: Strategies = RANDOM_STRATEGIES,
    rules: Rules = ASSIGNMENT,
    passing: Pass = Pass.LEFT,
    totals: Scores = NO_SCORES,
) -> Result[State, IllegalPlay]:
    """Return the final state after `strategies` pass and play the hands of `deal(seed)`.

    Return a `Failure` with the first illegal play, if there is one.

    >>> from trickfold import hearts
    >>> play_hand(1).map(hearts.hand_scores).map(sum)
    <Success: 16>
    """
    return play_to_final_state(
        Hearts(rules, passing, totals=totals).new_game(seed), strategies, seed
    )


def play_match(
    seed: int,
    strategies: Strategies = RANDOM_STRATEGIES,
    rules: Rules = ASSIGNMENT,
    target: int = 100,
) -> Result[Match, IllegalPlay]:
    """Return the score sheet of a match played to `target`, or the first illegal play in it."""
    if Match(target).is_over:
        return Success(Match(target))
    result = play_cards(new_match(seed, rules, target), strategies, seed)
    return result.map(lambda end: Match(target, tuple(hand.scores for hand in end.hands)))
