"""Paired comparison of two strategies, which take every seat in turn on the same deals."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

from returns.result import Result

from trickfold.catalog import NewGame
from trickfold.core.reasons import IllegalMove
from trickfold.core.results import collect
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.card_play import rule_of_thumb
from trickfold.engine.driver import Strategy, play_game
from trickfold.simulation.runner import FailedTrial, simulate
from trickfold.simulation.tally import Estimate, Measures, Tally


@dataclass(frozen=True)
class Comparison:
    """Mean scores per hand. `difference` is `first` minus `second`.

    Its confidence interval is narrower than theirs suggest, because the variance between deals
    cancels.
    """

    first: Estimate
    second: Estimate
    difference: Estimate

    @staticmethod
    def of(tally: Tally) -> Comparison:
        """Return the comparison for `tally`, a tally of `run_paired_trial` results."""
        seat_count = tally.mean("seats").value
        means = map(tally.mean, ("first", "second", "difference"))
        return Comparison(
            *(
                Estimate(mean.value / seat_count, mean.low / seat_count, mean.high / seat_count)
                for mean in means
            )
        )


def run_paired_trial(
    seed: int,
    new_game: NewGame,
    first: Strategy[Any],
    second: Strategy[Any],
    others: Sequence[Strategy[Any]],
) -> Result[Measures, IllegalMove]:
    """Return the scores of `first` and `second` on the deal of `seed`, summed over the seats."""
    game = new_game(seed)
    seats = game.current.terms.seats

    def score_strategy(strategy: Strategy[Any], seat: Seat) -> Result[int, IllegalMove]:
        strategies = [
            strategy if table_seat is seat else others[table_seat] for table_seat in SEATS
        ]
        return play_game(game, strategies, seed).map(lambda final_game: final_game.scores[seat])

    def build_measures(scores: tuple[int, ...]) -> Measures:
        first_total, second_total = sum(scores[::2]), sum(scores[1::2])
        return {
            "first": first_total,
            "second": second_total,
            "difference": first_total - second_total,
            "seats": len(seats),
        }

    return collect(
        score_strategy(strategy, seat) for seat in seats for strategy in (first, second)
    ).map(build_measures)


def compare(
    new_game: NewGame,
    first: Strategy[Any],
    second: Strategy[Any],
    deals: int,
    seed: int,
    others: Strategy[Any] = rule_of_thumb,
    executor: Executor | None = None,
) -> Result[Comparison, FailedTrial]:
    """Return the `Comparison` of `first` and `second` in one seat, with `others` in the rest.

    It plays `deals` deals. The result is a `Failure` with the first trial that fails, if any does.
    """
    trial = partial(
        run_paired_trial, new_game=new_game, first=first, second=second, others=[others] * 4
    )
    return simulate(trial, deals, seed, executor).map(Comparison.of)
