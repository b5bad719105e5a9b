"""A simulation is a map over seeds, followed by a fold of the tallies."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial

from returns.result import Result, Success
from toolz import accumulate, last

from trickfold.core.randomness import split
from trickfold.core.results import collect, take_until_failure
from trickfold.simulation.tally import Measures, Tally

type Trial = Callable[[int], Result[Measures, object]]

BATCH_SIZE = 250  # a hand's seed depends on this, so it must never change
MAX_PENDING_BATCHES = 256


@dataclass(frozen=True)
class FailedTrial:
    """A trial that failed with `reason`. Calling it with `seed` reproduces the failure."""

    seed: int
    reason: object

    def __str__(self) -> str:
        return f"the hand of seed {self.seed}: {self.reason}"


type Outcome = Result[Tally, FailedTrial]


def simulate(trial: Trial, hands: int, seed: int, executor: Executor | None = None) -> Outcome:
    """Return the tally of `hands` calls of `trial`, or a `Failure` with the first that fails.

    `executor` affects only the speed. Raise `ValueError` if `hands` is negative.

    >>> from trickfold.simulation import hearts_trial
    >>> tally = simulate(hearts_trial, 10, seed=1).unwrap()
    >>> sum(tally.histogram("moon").values())
    10
    """
    return last(accumulate_tallies(trial, hands, seed, executor))


def accumulate_tallies(
    trial: Trial,
    hand_count: int,
    seed: int,
    executor: Executor | None,
    batch_size: int = BATCH_SIZE,
) -> Iterator[Outcome]:
    """Return an iterator of the empty tally, and then the running total after each batch.

    `batch_size` must divide `BATCH_SIZE`. Raise `ValueError` if `hand_count` is negative.
    """
    if hand_count < 0:
        raise ValueError(f"`hands` must not be negative; got {hand_count}")
    run_batch = partial(_run_batch, trial, hand_count, seed, batch_size)
    starts = range(0, hand_count, batch_size)
    tallies = _map_bounded(executor, run_batch, starts) if executor else map(run_batch, starts)
    empty: Outcome = Success(Tally())
    return accumulate(_add_outcomes, take_until_failure(tallies), empty)


def _add_outcomes(total: Outcome, batch: Outcome) -> Outcome:
    return total.bind(lambda tally: batch.map(tally.__add__))


def _run_batch(trial: Trial, hand_count: int, seed: int, batch_size: int, start: int) -> Outcome:
    """Return the tally of up to `batch_size` trials from index `start`, or the first failure."""
    offset = start % BATCH_SIZE
    seeds = split(
        seed, f"hands from {start - offset}", offset + min(batch_size, hand_count - start)
    )[offset:]
    return collect(
        trial(trial_seed).alt(partial(FailedTrial, trial_seed)) for trial_seed in seeds
    ).map(Tally.of)


def _map_bounded[T](
    executor: Executor, function: Callable[[int], T], items: Iterable[int]
) -> Iterator[T]:
    """Yield `function(item)` for each of `items`, with at most `MAX_PENDING_BATCHES` pending.

    `Executor.map` would submit all the items at once, using memory proportional to their number.
    """
    pending: deque[Future[T]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) == MAX_PENDING_BATCHES:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
