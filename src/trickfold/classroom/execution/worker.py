"""The interface of a worker, which runs a submission: it receives commands and sends replies.

A worker is usually a subprocess that the sandbox restricts to its own temporary directory.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from trickfold.classroom.execution.protocol import (
    Died,
    ErrorReply,
    Exhausted,
    Limit,
    NotRun,
    Reply,
    Wrong,
)
from trickfold.classroom.execution.sandbox import HOME_SUBDIRECTORY
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.types.values import EncodedValue

MAX_MEMORY_MB, MAX_OUTPUT_MB = 512, 2
PROCESS_EXITED = Died(f"it ended the process, or went over {MAX_MEMORY_MB} MB of memory")
OUTPUT_LIMIT_EXCEEDED = Exhausted(f"it printed over {MAX_OUTPUT_MB} MB", limit=Limit.OUTPUT)
TIME_LIMIT_EXCEEDED = Exhausted("it took too long", limit=Limit.TIME)
MALFORMED_REPLY = Died("it wrote to a pipe that is the checker's")
STALE_FUNCTION_HANDLE = Wrong("it keeps a function from an earlier call")
COMPILER_CRASHED = NotRun("the compiler crashed; try another with --compiler")

type CallHandler = Callable[[int, EncodedValue], str]
"""Takes the handle of a function in the grader and its arguments; returns the serialized result."""


class WorkerDiedError(Exception):
    """The worker exited or was killed. `failure` is the cause."""

    def __init__(self, fault: ErrorReply) -> None:
        self.failure = fault


def build_startup_error(directory: Path) -> CannotCheck:
    """Return the error for a worker that failed to start in `directory`, with its last output."""
    console_file = directory / "console"
    console_output = (
        console_file.read_bytes().decode(errors="replace") if console_file.is_file() else ""
    )
    return CannotCheck(f"the checker could not start: {console_output[-300:]}")


class Worker(ABC):
    """Loads a submission and executes commands. It owns a temporary directory."""

    def __init__(self) -> None:
        self._temporary_directory = TemporaryDirectory(
            prefix="trickfold-", ignore_cleanup_errors=True
        )
        self.directory, self.is_alive = Path(self._temporary_directory.name), True
        (self.directory / HOME_SUBDIRECTORY).mkdir()

    @abstractmethod
    def send(self, line: str) -> None:
        """Send the command `line` to the worker."""

    @abstractmethod
    def receive_reply(self, deadline: float, call_handler: CallHandler | None = None) -> Reply:
        """Return the next reply.

        Raise `WorkerDiedError` if none arrives before `get_elapsed_seconds` passes `deadline`.
        `call_handler` evaluates the submission's calls to functions that the grader passed to it.
        """

    @abstractmethod
    def get_elapsed_seconds(self) -> float:
        """Return the worker's running time in seconds."""

    @abstractmethod
    def read_new_output(self) -> str:
        """Return the submission's output since the previous call."""

    @property
    @abstractmethod
    def has_exceeded_output_limit(self) -> bool:
        """Whether the submission has printed more than `MAX_OUTPUT_MB` megabytes."""

    @abstractmethod
    def close(self) -> None:
        """Stop the worker and delete its temporary directory."""

    def abort(self, fault: ErrorReply) -> WorkerDiedError:
        """Kill the worker, and return an exception for `failure` that the caller raises."""
        self._kill()
        return WorkerDiedError(fault)

    def _kill(self) -> int | None:
        """Kill the worker, and return its exit status, or `None` if that is unknown."""
        self.is_alive = False
        return None

    def read_file(self, file_name: str) -> str:
        """Return the text of `file_name` in the worker's directory, or "" if it is missing."""
        file = self.directory / file_name
        return file.read_bytes().decode(errors="replace") if file.is_file() else ""
