"""Step, time and memory limits for the exercise's own code, which runs in the grader's process."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path

from trickfold.classroom.instrumentation.step_counter import (
    STEP_COUNTER,
    ExecutionTrace,
    StepLimitError,
)

BUDGET_STEPS, MAX_DEPTH, BUDGET_SECONDS = 20_000, 200, 0.05


class SolutionTimeoutError(BaseException):
    """The CPU time allowed by `limit_time` has run out."""


def run_with_step_limit[T](action: Callable[[], T], max_steps: int) -> T:
    """Return `action()`. Raise `StepLimitError` after `max_steps` steps or `MAX_DEPTH` frames.

    A `RecursionError` or `MemoryError` also becomes `StepLimitError`.
    """
    try:
        with STEP_COUNTER.use_trace(ExecutionTrace(max_steps, MAX_DEPTH)):
            return action()
    except RecursionError, MemoryError:
        raise StepLimitError from None


def run_within_budget[T](action: Callable[[], T]) -> T:
    """Return `action()`. Raise `StepLimitError` if it exceeds `BUDGET_STEPS` or `BUDGET_SECONDS`.

    Time is checked because a slow builtin counts as only one step. Wall-clock time may be high only
    because the machine is busy, so a slow run is repeated and measured in CPU time.
    """
    for clock in (time.perf_counter, getattr(time, "thread_time", time.perf_counter)):
        start_time = clock()
        result = run_with_step_limit(action, BUDGET_STEPS)
        if clock() - start_time < BUDGET_SECONDS:
            return result
    raise StepLimitError


@contextmanager
def limit_time(seconds: float) -> Generator[None]:
    """Raise `SolutionTimeoutError` in the block after `seconds` of CPU time.

    This has no effect except in the main thread on Unix.
    """

    def interrupt(signal_number: int, frame: object) -> None:
        raise SolutionTimeoutError

    if not (_is_main_thread() and hasattr(signal, "setitimer")):
        yield
        return
    previous_handler = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)


@contextmanager
def limit_memory(megabytes: int) -> Generator[None]:
    """Raise `MemoryError` in the block if it allocates more than `megabytes` of extra memory.

    This has no effect except in the main thread on Linux, which reports the current usage.
    """
    usage_file = Path("/proc/self/statm")
    if not (_is_main_thread() and usage_file.exists()):
        yield
        return
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
    new_limit = int(usage_file.read_text().split()[5]) * os.sysconf("SC_PAGE_SIZE") + (
        megabytes << 20
    )
    is_tighter = soft_limit == resource.RLIM_INFINITY or new_limit < soft_limit
    resource.setrlimit(resource.RLIMIT_DATA, (new_limit if is_tighter else soft_limit, hard_limit))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft_limit, hard_limit))


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
