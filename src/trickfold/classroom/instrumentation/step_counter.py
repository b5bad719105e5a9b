"""Trace an exercise's code as it runs: its step count, call depth and branch coverage.

Instrumented code calls `STEP_COUNTER`. Limits are in steps instead of seconds, so that a seed
selects the same test cases on every machine and in every Python version.
"""

from collections import Counter
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from threading import local
from typing import Any

type CoverageEvent = tuple[int, object]
"""A probe ID, and the outcome that the probe recorded."""


class StepLimitError(BaseException):
    """A step or depth limit was exceeded. A solution's `except Exception` does not catch this."""


@dataclass
class ExecutionTrace:
    """The trace of one execution, and its limits."""

    max_steps: float = inf
    max_depth: float = inf
    relative_error: float = 0.0
    """The relative error added to each inexact float, to detect sensitivity to rounding."""
    steps: int = 0
    depth: int = 0
    events: Counter[CoverageEvent] = field(default_factory=Counter)
    has_rounded: bool = False
    last_operands: dict[int, object] = field(default_factory=dict)
    """The most recent operand of each comparison, by probe ID."""
    compared: dict[int, tuple[Any, Any]] = field(default_factory=dict)
    """The most recent pair of int or str operands of each comparison, by probe ID."""


class StepCounter(local):
    """The probes that instrumented code calls. Each thread has its own trace."""

    def __init__(self) -> None:
        self.trace = ExecutionTrace()

    @contextmanager
    def use_trace(self, trace: ExecutionTrace) -> Generator[ExecutionTrace]:
        """Record into `trace` within the `with` block, and then restore the previous trace."""
        previous_trace, self.trace = self.trace, trace
        try:
            yield trace
        finally:
            self.trace = previous_trace

    def record_step(self, probe_id: int, outcome: object = True) -> bool:
        """Count one step and return `True`.

        Raise `StepLimitError` if the step limit is exceeded.
        """
        trace = self.trace
        trace.events[probe_id, outcome] += 1
        trace.steps += 1
        if trace.steps > trace.max_steps:
            raise StepLimitError
        return True

    def record_condition[T](self, probe_id: int, condition: T) -> T:
        """Record the truth value of `condition` as a step, and return `condition`."""
        if type(condition) is not bool and hasattr(condition, "__array__"):
            return condition  # an array has one truth value per element
        self.record_step(probe_id, bool(condition))
        return condition

    def record_operand(self, probe_id: int, position: int, operand: Any) -> Any:
        """Record and return the `operand` at index `position` of a comparison.

        Bugs cluster at boundaries, so equal operands, and ints that differ by 1, are coverage
        events.
        """
        trace = self.trace
        previous, trace.last_operands[probe_id] = trace.last_operands.get(probe_id), operand
        if position and type(operand) in (int, str) and type(previous) is type(operand):
            trace.compared[probe_id] = previous, operand
        if position and type(operand) is int and type(previous) is int:
            if -1 <= operand - previous <= 1:
                trace.events[probe_id, (position, operand - previous)] += 1
        elif (
            position
            and type(operand) in (str, list, tuple)
            and _are_equal_short_primitive_sequences(operand, previous)
        ):
            trace.events[probe_id, (position, 0)] += 1
        return operand

    def adjust_depth(self, delta: int) -> None:
        """Add `delta` to the call depth.

        Raise `StepLimitError` if a call exceeds the depth limit.
        """
        trace = self.trace
        trace.depth += delta
        if trace.depth > trace.max_depth and delta > 0:
            raise StepLimitError

    def perturb_float(self, result: Any, will_be_rounded: bool = False) -> Any:
        """Return `result`, with the trace's relative error added if it is an inexact float.

        A float with few binary digits, such as 2.125, counts as exact unless `will_be_rounded`.
        """
        if type(result) is not float or (not will_be_rounded and (result * 2**16).is_integer()):
            return result
        self.trace.has_rounded = True
        return result * (1 + self.trace.relative_error)


def _are_equal_short_primitive_sequences(left: Any, right: Any) -> bool:
    """Return whether `left` and `right` are equal sequences of at most 20 ints or strings.

    Comparing other items could run the exercise's own code.
    """
    if type(left) is not type(right) or len(left) != len(right) or len(left) > 20:
        return False
    return all(type(item) in (int, str) for item in (*left, *right)) and bool(left == right)


STEP_COUNTER = StepCounter()
