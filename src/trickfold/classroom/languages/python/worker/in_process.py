"""A worker inside the grader's process, for checking one's own Python on Windows or in a browser.

It has no memory limit and shares the grader's interpreter, so it is unsafe for grading a class.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack

from trickfold.classroom.execution.protocol import Ok, Reply, parse_reply, serialize_reply
from trickfold.classroom.execution.worker import (
    MAX_OUTPUT_MB,
    OUTPUT_LIMIT_EXCEEDED,
    STALE_FUNCTION_HANDLE,
    TIME_LIMIT_EXCEEDED,
    CallHandler,
    Worker,
)
from trickfold.classroom.languages.python.worker.interpreter import CommandInterpreter, WorkerConfig
from trickfold.classroom.languages.python.worker.watchdog import (
    OutputLimitError,
    TimeLimitError,
    Watchdog,
)
from trickfold.classroom.reference.call_recorder import CallLimitError, FunctionArgumentError
from trickfold.classroom.types.encoding import deserialize_value, serialize_value
from trickfold.classroom.types.values import EncodedValue


class InProcessWorker(Worker):
    def __init__(self, config: WorkerConfig, time_scale: float) -> None:
        super().__init__()
        self._original_sys_path = sys.path[:]
        self._interpreter = CommandInterpreter(config, self._call_grader)
        self._watchdog = Watchdog(MAX_OUTPUT_MB << 20, time_scale)
        self._exceeded_output_limit = False
        self._replies: Iterator[Reply] = iter([Ok()])
        self._call_handler: CallHandler | None = None

    def send(self, line: str) -> None:
        self._replies = self._interpreter.execute_command(line)

    def receive_reply(self, deadline: float, call_handler: CallHandler | None = None) -> Reply:
        self._call_handler = call_handler
        try:
            with ExitStack() as exit_stack:
                self._interpreter.block_reference_solutions(exit_stack)
                with self._watchdog.monitor(deadline - self.get_elapsed_seconds()):
                    reply = next(self._replies)
        except TimeLimitError:
            raise self.abort(TIME_LIMIT_EXCEEDED) from None
        except OutputLimitError:
            self._exceeded_output_limit = True
            raise self.abort(OUTPUT_LIMIT_EXCEEDED) from None
        if getattr(reply, "name", "") == "KeyboardInterrupt":  # Ctrl-C is not a test failure
            raise KeyboardInterrupt
        return parse_reply(serialize_reply(reply))

    def _call_grader(self, handle: int, arguments: EncodedValue) -> EncodedValue:
        """Return the result of the grader's function `handle` on `arguments`.

        If the grader cannot answer, abort, so that the error reaches the grader even if the
        submission catches exceptions.
        """
        if self._call_handler is None:
            self._watchdog.abort(self.abort(STALE_FUNCTION_HANDLE))
        try:
            with self._watchdog.pause():
                return deserialize_value(
                    self._call_handler(handle, deserialize_value(serialize_value(arguments)))
                )
        except (CallLimitError, FunctionArgumentError) as error:
            self._watchdog.abort(error)

    def get_elapsed_seconds(self) -> float:
        return self._watchdog.seconds_used

    def read_new_output(self) -> str:
        return self._watchdog.read_new_output()

    @property
    def has_exceeded_output_limit(self) -> bool:
        return self._exceeded_output_limit

    def close(self) -> None:
        self._kill()
        for name in (
            *self._interpreter.list_imported_student_modules(),
            *self._interpreter.support_modules,
        ):
            sys.modules.pop(name, None)
        sys.path[:] = self._original_sys_path
        self._temporary_directory.cleanup()
