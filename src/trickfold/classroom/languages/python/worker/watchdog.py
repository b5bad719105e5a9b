"""Runs code in the current process, with limits on its time and its output.

The time limit uses `sys.settrace`, so it cannot interrupt a C call that never returns, such as
`sum(itertools.count())`, or a loop whose bare `except:` catches `ExecutionAborted`.
"""

import io
import sys
import time
from collections.abc import Generator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NoReturn

EVENTS_PER_CLOCK_CHECK = 500
RECURSION_LIMIT = 400 if sys.platform == "emscripten" else 5000
"""Above Python's default, because recursion over a list is good style in these exercises. It is
lower in a browser, where overflowing the small stack would crash the interpreter."""


class ExecutionAborted(BaseException):
    """Unwinds the monitored code. It is a `BaseException`, so `except Exception` misses it."""


class TimeLimitError(Exception):
    """The monitored code exceeded its time limit."""


class OutputLimitError(Exception):
    """The monitored code exceeded its output limit."""


class Watchdog(io.StringIO):
    """Enforces time and output limits, and captures stdout and stderr."""

    def __init__(self, max_output_length: int, time_scale: float = 1) -> None:
        """`time_scale` is the real seconds per measured second, above 1 on a slow machine."""
        super().__init__()
        self.time_scale = time_scale
        self.max_output_length, self.seconds_used = max_output_length, 0.0
        self._abort_reason: BaseException | None = None
        self._event_count, self._deadline, self._output_offset = 0, 0.0, 0

    @contextmanager
    def monitor(self, timeout_seconds: float) -> Generator[None]:
        """Run the `with` block with captured output and empty stdin, for up to `timeout_seconds`.

        Raise `TimeLimitError`, `OutputLimitError` or another reason passed to `abort`, even if the
        block caught `ExecutionAborted`.
        """
        start_time, previous_tracer = self._read_clock(), sys.gettrace()
        previous_stdin, previous_recursion_limit = sys.stdin, sys.getrecursionlimit()
        self._deadline, sys.stdin = start_time + timeout_seconds, io.StringIO()
        sys.setrecursionlimit(RECURSION_LIMIT)
        try:
            with redirect_stdout(self), redirect_stderr(self):
                sys.settrace(self._trace)
                try:
                    yield
                finally:
                    sys.settrace(previous_tracer)
        finally:
            sys.stdin = previous_stdin
            sys.setrecursionlimit(previous_recursion_limit)
            self.seconds_used += self._read_clock() - start_time
            if reason := self._abort_reason:
                raise reason from None

    @contextmanager
    def pause(self) -> Generator[None]:
        """Exclude the `with` block, which is the grader's work, from tracing and timing."""
        start_time, previous_tracer = self._read_clock(), sys.gettrace()
        sys.settrace(None)
        try:
            yield
        finally:
            paused_seconds = self._read_clock() - start_time
            self._deadline += paused_seconds
            self.seconds_used -= paused_seconds
            sys.settrace(previous_tracer)

    def _read_clock(self) -> float:
        return time.perf_counter() / self.time_scale

    def abort(self, reason: BaseException) -> NoReturn:
        """Raise `ExecutionAborted`, and record `reason` unless an earlier one is recorded."""
        self._abort_reason = self._abort_reason or reason
        raise ExecutionAborted

    def read_new_output(self) -> str:
        """Return the output captured since the previous call."""
        new_output, self._output_offset = self.getvalue()[self._output_offset :], self.tell()
        return new_output

    def write(self, text: str) -> int:
        if self.tell() + len(text) > self.max_output_length:
            super().write(text[: max(0, self.max_output_length - self.tell())])
            self.abort(OutputLimitError())
        return super().write(text)

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        """Check the deadline. Trace submitted code per line, and trickfold only per call."""
        self._event_count += 1
        if self._event_count % EVENTS_PER_CLOCK_CHECK == 0 and self._read_clock() > self._deadline:
            self.abort(TimeLimitError())
        is_trickfold_frame = str(frame.f_globals.get("__name__")).startswith("trickfold.")
        return None if is_trickfold_frame else self._trace
