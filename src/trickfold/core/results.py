"""Folding a step that can fail, and getting out of a `Result`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from returns.result import Failure, Result, Success
from toolz import last

type Step[State, Move, Reason] = Callable[[State, Move], Result[State, Reason]]


class Refused(ValueError):
    """What `expect` raises. `reason` is what the `Failure` held."""

    @property
    def reason(self) -> object:
        """What the `Failure` held."""
        return self.args[0]


def expect[State](result: Result[State, object]) -> State:
    """Return the value of `result`. Raise `Refused` with the reason if it is a `Failure`.

    >>> expect(Failure("no cards left"))
    Traceback (most recent call last):
    trickfold.core.results.Refused: no cards left
    """
    if type(result) is Failure:
        raise Refused(result.failure())
    return result.unwrap()


def and_then[State, Reason, Next, Other](
    result: Result[State, Reason], step: Callable[[State], Result[Next, Other]]
) -> Result[Next, Reason | Other]:
    """Return `result.bind(step)`, typed for a `step` that fails with another type of reason.

    >>> and_then(Success(3), lambda tricks: Failure(f"{tricks} is too few"))
    <Failure: 3 is too few>
    """
    either: Result[State, Reason | Other] = result
    return either.bind(step)


def scan[State, Move, Reason](
    step: Step[State, Move, Reason], first: State, moves: Iterable[Move]
) -> Iterator[Result[State, Reason]]:
    """Yield `first` and the state after each of `moves`, lazily. A `Failure` is the last item."""

    def attempt(previous: Result[State, Reason], move: Move) -> Result[State, Reason]:
        return step(previous.unwrap(), move)  # nothing is attempted after a failure

    start: Result[State, Reason] = Success(first)
    return take_until_failure(accumulate(moves, attempt, initial=start))


def fold[State, Move, Reason](
    step: Step[State, Move, Reason], first: State, moves: Iterable[Move]
) -> Result[State, Reason]:
    """Return the state after all of `moves`, or the first `Failure`.

    It is `reduce` with `bind` between the steps, except that it reads no move past a failure.

    >>> def spend(purse, price):
    ...     return Success(purse - price) if price <= purse else Failure(f"{price} is too dear")
    >>> fold(spend, 10, [3, 4]), fold(spend, 10, [3, 9, 1])
    (<Success: 3>, <Failure: 9 is too dear>)
    """
    return last(scan(step, first, moves))


@dataclass(frozen=True)
class Stopped[State, Reason]:
    """Where a fold stopped: `moves[position]` was refused, in this state, for this reason."""

    position: int
    state: State
    reason: Reason

    def __str__(self) -> str:
        return f"move {self.position + 1}: {self.reason}"


def track_position[State, Move, Reason](
    step: Step[State, Move, Reason],
) -> Step[State, tuple[int, Move], Stopped[State, Reason]]:
    """Return `step` for the items of `enumerate`, so that a failure has its position."""

    def step_with_position(
        state: State, item: tuple[int, Move]
    ) -> Result[State, Stopped[State, Reason]]:
        position, move = item
        return step(state, move).alt(lambda reason: Stopped(position, state, reason))

    return step_with_position


def take_until_failure[State, Reason](
    results: Iterable[Result[State, Reason]],
) -> Iterator[Result[State, Reason]]:
    """Yield `results` up to and including the first `Failure`. Nothing after it is computed."""
    for result in results:
        yield result
        if type(result) is Failure:
            return


def collect[State, Reason](
    results: Iterable[Result[State, Reason]],
) -> Result[tuple[State, ...], Reason]:
    """Return all the values, or the first reason. Unlike `Fold.collect`, it takes linear time."""
    prefix = tuple(take_until_failure(results))
    if prefix and isinstance(prefix[-1], Failure):
        return Failure(prefix[-1].failure())
    return Success(tuple(result.unwrap() for result in prefix))
