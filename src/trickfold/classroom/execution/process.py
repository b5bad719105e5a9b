"""A worker that runs as a subprocess, with limits on its time, memory and output.

It reads commands from one pipe and writes one line per reply to another. The submission's output
goes to the file "printed", so it cannot be mistaken for a reply.
"""

import os
import select
import shutil
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from threading import Event
from typing import Protocol

from trickfold.classroom.execution.clock import POLL_SECONDS, WorkerClock
from trickfold.classroom.execution.protocol import (
    Reply,
    Wrong,
    parse_reply,
)
from trickfold.classroom.execution.sandbox import HOME_SUBDIRECTORY, AccessRules, apply_sandbox
from trickfold.classroom.execution.worker import (
    COMPILER_CRASHED,
    MALFORMED_REPLY,
    MAX_MEMORY_MB,
    MAX_OUTPUT_MB,
    OUTPUT_LIMIT_EXCEEDED,
    PROCESS_EXITED,
    STALE_FUNCTION_HANDLE,
    TIME_LIMIT_EXCEEDED,
    CallHandler,
    Worker,
    WorkerDiedError,
)
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.types.encoding import deserialize_value
from trickfold.classroom.types.values import get_children, get_tag

BASE_CPU_SECONDS, MIN_FREE_DISK_MB = 60, 1
_MEMORY_LIMIT_COMMAND = f"ulimit -d {MAX_MEMORY_MB * 1024}"
# The CPU time limit terminates a worker in an infinite loop even if its parent is killed first.
_EXEC_WITH_LIMITS_SCRIPT = (
    f"ulimit -c 0; {_MEMORY_LIMIT_COMMAND}; ulimit -f {MAX_OUTPUT_MB * 4096}; "
    'ulimit -t "$1"; shift; exec "$@"'
)


class ProcessHandle(Protocol):
    """The leader of a process group."""

    @property
    def pid(self) -> int: ...

    def terminate(self) -> int | None:
        """Kill the process group, and return the leader's exit status, or `None` if unknown.

        Only the leader's parent may send the signal, and only before it reaps the leader. After
        that, the pid could belong to another process.
        """


@dataclass(frozen=True)
class SpawnedProcess:
    """A direct subprocess of the grader, which only `terminate` reaps."""

    process: subprocess.Popen[bytes]

    @property
    def pid(self) -> int:
        return self.process.pid

    def terminate(self) -> int:
        with suppress(ProcessLookupError, PermissionError):  # macOS: only a zombie remains
            os.killpg(self.pid, signal.SIGKILL)
        return self.process.wait()


type ProcessLauncher = Callable[[Path, int, int, int], ProcessHandle]
"""Starts a worker, given its directory, command pipe, reply pipe and CPU time limit in seconds."""


@cache
def can_limit_memory() -> bool:
    return (
        subprocess.run(["/bin/sh", "-c", _MEMORY_LIMIT_COMMAND], capture_output=True).returncode
        == 0
    )


def spawn_process(
    command: Sequence[str],
    env: Mapping[str, str],
    directory: Path,
    pipes: Sequence[int],
    cpu_seconds: int,
    access_rules: AccessRules | None = None,
    user: int | None = None,
) -> subprocess.Popen[bytes]:
    """Start `command` in a new session with resource limits, and return the process.

    It runs in the home subdirectory of `directory`, inherits the file descriptors `pipes`, and
    writes stdout and stderr to the file "console". `access_rules` and `user` apply if given.
    """
    home = str(directory / HOME_SUBDIRECTORY)

    def start_process() -> subprocess.Popen[bytes]:
        if access_rules:
            apply_sandbox(access_rules, directory)
        return subprocess.Popen(
            ["/bin/sh", "-c", _EXEC_WITH_LIMITS_SCRIPT, "sh", str(cpu_seconds), *command],
            cwd=home,
            env={"PATH": os.defpath, "HOME": home, "TMPDIR": home, **env},
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
            pass_fds=pipes,
            start_new_session=True,
            user=user,
            group=user,
            extra_groups=[] if user else None,
        )

    # A process inherits the sandbox of the thread that starts it, so use a temporary thread.
    with (directory / "console").open("wb") as console, ThreadPoolExecutor(1) as executor:
        return executor.submit(start_process).result()


def require_disk_space() -> None:
    """Raise `CannotCheck` if the temporary directory has under `MIN_FREE_DISK_MB` free.

    A worker that cannot write its files would fail as if the submission were wrong.
    """
    if shutil.disk_usage(gettempdir()).free < MIN_FREE_DISK_MB << 20:
        raise CannotCheck(
            f"the temporary folder {gettempdir()} has under {MIN_FREE_DISK_MB} MB free; "
            "make room there, or set TMPDIR to another"
        )


class SubprocessWorker(Worker):
    """A worker in a subprocess, connected to the grader by a command pipe and a reply pipe."""

    def __init__(
        self, launcher: ProcessLauncher, budget_seconds: float, cancelled: Event, user: int | None
    ) -> None:
        super().__init__()
        self._cancelled = cancelled
        self._write_buffer, self._read_buffer = b"", b""
        self._pending_lines, self._output_offset = list[bytes](), 0
        command_read_fd, self._command_write_fd = os.pipe()
        self._reply_read_fd, reply_write_fd = os.pipe()
        # A blocking write would hang the grader if the worker stopped reading.
        os.set_blocking(self._command_write_fd, False)
        output_files = [self.directory / "printed", self.directory / "messages"]
        for file in output_files:
            file.touch()
        if user:
            self.directory.chmod(0o755)
            worker_owned_files: list[int | Path] = [
                command_read_fd,
                reply_write_fd,
                self.directory / HOME_SUBDIRECTORY,
                *output_files,
            ]
            for owned_file in worker_owned_files:
                os.chown(owned_file, user, user)
        self._process = launcher(
            self.directory, command_read_fd, reply_write_fd, int(BASE_CPU_SECONDS + budget_seconds)
        )
        os.close(command_read_fd)
        os.close(reply_write_fd)
        self.clock = WorkerClock(self._process.pid)

    def get_elapsed_seconds(self) -> float:
        return self.clock.read_seconds()

    def send(self, line: str) -> None:
        self._write_buffer += line.encode(errors="replace") + b"\n"
        self._flush_write_buffer()

    def _flush_write_buffer(self) -> None:
        """Write as much of the buffer as the command pipe accepts without blocking."""
        try:
            bytes_written = os.write(self._command_write_fd, self._write_buffer)
            self._write_buffer = self._write_buffer[bytes_written:]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._write_buffer = b""

    def receive_reply(self, deadline: float, call_handler: CallHandler | None = None) -> Reply:
        """Return the next reply, first answering each `Call [HANDLE, ARGUMENTS]` before it."""
        line = self._read_line(deadline)
        while line.startswith("Call "):
            if call_handler is None:
                raise self.abort(STALE_FUNCTION_HANDLE)
            call = deserialize_value(line.removeprefix("Call "))
            self.send(call_handler(get_tag(call), *get_children(call)))
            line = self._read_line(deadline)
        try:
            return parse_reply(line)
        except KeyError, ValueError, TypeError:
            raise self.abort(MALFORMED_REPLY) from None

    def _read_line(self, deadline: float) -> str:
        while not self._pending_lines:
            if self._cancelled.is_set():
                raise KeyboardInterrupt
            if self.clock.read_seconds() > deadline:
                raise self.abort(TIME_LIMIT_EXCEEDED)
            write_fds = [self._command_write_fd] if self._write_buffer else []
            readable_fds, writable_fds, _ = select.select(
                [self._reply_read_fd], write_fds, [], POLL_SECONDS
            )
            if writable_fds:
                self._flush_write_buffer()
            elif readable_fds:
                self._buffer_reply_lines()
            else:
                self.clock.record_idle_poll()
        return self._pending_lines.pop().decode(errors="replace")

    def _buffer_reply_lines(self) -> None:
        if not (data := os.read(self._reply_read_fd, 1 << 16)):
            raise self._diagnose_exit()
        *lines, self._read_buffer = (self._read_buffer + data).split(b"\n")
        self._pending_lines = lines[::-1]
        if len(self._read_buffer) > MAX_OUTPUT_MB << 20:
            raise self.abort(Wrong(f"its answer is over {MAX_OUTPUT_MB} MB"))

    def _diagnose_exit(self) -> WorkerDiedError:
        """Return the error for a worker that closed its reply pipe.

        The exit status is known only for an SML compiler. No SML program can cause SIGSEGV, SIGBUS
        or SIGILL, so those signals indicate a compiler bug.
        """
        exit_status = self._kill()
        if self.has_exceeded_output_limit:
            return WorkerDiedError(OUTPUT_LIMIT_EXCEEDED)
        if exit_status in (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGILL):
            return WorkerDiedError(COMPILER_CRASHED)
        return WorkerDiedError(PROCESS_EXITED)

    @property
    def has_exceeded_output_limit(self) -> bool:
        file = self.directory / "printed"
        return file.is_file() and file.stat().st_size > MAX_OUTPUT_MB << 20

    def read_new_output(self) -> str:
        text = self.read_file("printed")
        new_output, self._output_offset = text[self._output_offset :], len(text)
        return new_output

    def _kill(self) -> int | None:
        if not self.is_alive:
            return None
        self.is_alive = False
        return self._process.terminate()

    def close(self) -> None:
        """Kill the worker's process group and delete its directory before returning."""
        self._kill()
        os.close(self._command_write_fd)
        os.close(self._reply_read_fd)
        with self._temporary_directory:
            require_disk_space()
