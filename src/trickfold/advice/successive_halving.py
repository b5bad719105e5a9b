"""Successive halving: moves that fall behind are eliminated, and use no more samples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import ceil, comb
from statistics import fmean

from trickfold.advice.paired_difference import (
    EXACT_PENALTY_FACTOR,
    ROLLOUT_PENALTY_FACTOR,
    compute_paired_difference,
)
from trickfold.engine.protocol import Move

MIN_SAMPLE_COUNT = 6
"""Minimum number of samples before a move can be eliminated."""

type MoveValues = Mapping[Move, Sequence[float]]
"""Each move's value on each sample so far. Higher is better, even where low scores win."""
type SampleEvaluator = Callable[[int, Sequence[Move]], Mapping[Move, float]]
"""Maps a sample index and some moves to the value of each move on that sample."""


@dataclass(frozen=True)
class HalvingState:
    """The state between rounds of evaluation. After each round, the weaker moves are eliminated."""

    values: MoveValues
    active_moves: Sequence[Move]
    baseline_move: Move | None
    """The heuristic strategy's move, or `None` if that strategy is random."""
    risky_moves: Sequence[Move]
    comparison_count: int
    is_exact: bool
    """Whether the judge is exact. If not, only the best move is needed, and no intervals."""

    @property
    def ranked_moves(self) -> list[Move]:
        """The active moves, best first, with `risky_moves` last.

        Another move outranks `baseline_move` only if its advantage exceeds the selection-bias
        penalty.
        """

        def get_ranking_key(move: Move) -> tuple[bool, float, bool]:
            return (
                move not in self.risky_moves,
                self._estimate_value(move),
                move == self.baseline_move,
            )

        return sorted(self.active_moves, key=get_ranking_key, reverse=True)

    def _estimate_value(self, move: Move) -> float:
        """Return the penalized advantage of `move` over `baseline_move`, or else its mean value."""
        if self.baseline_move is None:
            return fmean(self.values[move])
        advantage = compute_paired_difference(self.values[move], self.values[self.baseline_move])
        penalty_factor = EXACT_PENALTY_FACTOR if self.is_exact else ROLLOUT_PENALTY_FACTOR
        return advantage.compute_penalized_mean(
            penalty_factor, len(self.values), self.comparison_count
        )

    def eliminate_moves(self) -> HalvingState:
        """Return this state without the moves that are significantly worse than the best.

        Unless `is_exact`, keep only moves in the top third of the ranking, or the top two if that
        is more.
        """
        ranking = self.ranked_moves
        best_values = self.values[ranking[0]]
        candidates = ranking if self.is_exact else ranking[: max(2, ceil(len(ranking) / 3))]

        def is_significantly_worse(move: Move) -> bool:
            return compute_paired_difference(best_values, self.values[move]).is_significant(
                self.comparison_count
            )

        return replace(
            self,
            active_moves=[
                move
                for move in self.active_moves
                if move in candidates and not is_significantly_worse(move)
            ],
        )


def run_successive_halving(
    moves: Sequence[Move],
    baseline_move: Move | None,
    risky_moves: Sequence[Move],
    sample_count: int,
    evaluate_sample: SampleEvaluator,
    is_exact: bool,
) -> HalvingState:
    """Return the state when one of `moves` remains or `sample_count` samples have been used."""
    rounds = _split_into_rounds(sample_count)

    def run_round(previous: HalvingState, sample_indices: range) -> HalvingState:
        is_first_round = sample_indices.start == 0
        state = previous if is_first_round else previous.eliminate_moves()
        if len(state.active_moves) == 1 and not is_first_round:
            return state
        evaluations = [evaluate_sample(index, state.active_moves) for index in sample_indices]
        extended_values = {
            move: [*state.values[move], *(evaluation[move] for evaluation in evaluations)]
            for move in state.active_moves
        }
        return replace(state, values={**state.values, **extended_values})

    comparison_count = max(1, comb(len(moves), 2)) * len(rounds)  # any move may rank first
    initial_state = HalvingState(
        dict.fromkeys(moves, ()), moves, baseline_move, risky_moves, comparison_count, is_exact
    )
    return reduce(run_round, rounds, initial_state)


def _split_into_rounds(sample_count: int) -> list[range]:
    """Return each round's sample indices: a quarter, another quarter, and then the rest.

    >>> _split_into_rounds(64), _split_into_rounds(12)
    ([range(0, 16), range(16, 32), range(32, 64)], [range(0, 6), range(6, 12)])
    """
    ends = {
        min(sample_count, max(MIN_SAMPLE_COUNT, sample_count // divisor)) for divisor in (4, 2, 1)
    }
    return [range(start, end) for start, end in pairwise([0, *sorted(ends)])]
