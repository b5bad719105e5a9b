"""The fork server's main program, and the command loop of each worker that it forks."""

import gc
import os
import pickle
import resource
import signal
import socket
import sys
import threading
from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path

from trickfold.classroom.execution.protocol import Ok, serialize_reply
from trickfold.classroom.execution.sandbox import (
    HOME_SUBDIRECTORY,
    apply_sandbox,
    is_sandbox_supported,
)
from trickfold.classroom.languages.python.worker.fork_server import REQUEST_BYTES, WorkerLimits
from trickfold.classroom.languages.python.worker.interpreter import CommandInterpreter, WorkerConfig
from trickfold.classroom.languages.python.worker.watchdog import RECURSION_LIMIT
from trickfold.classroom.types.encoding import deserialize_value, serialize_value
from trickfold.classroom.types.values import EncodedValue

THREAD_STACK_MB = 8
"""The default is the main thread's stack size, and a few of those would exceed the memory limit."""


@lru_cache(1)
def unpickle_config(data: bytes) -> tuple[WorkerConfig, WorkerLimits]:
    """Return the configuration and limits pickled in `data`.

    They are the same for every submission, so the server caches them and the forks inherit them.
    """
    config, limits = pickle.loads(data)
    return config, limits


def initialize_worker(directory: Path, limits: WorkerLimits) -> None:
    """Move into `directory`, redirect output, and apply `limits` before submitted code runs."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    resource.setrlimit(resource.RLIMIT_CPU, (limits.cpu_seconds, limits.cpu_seconds))
    threading.stack_size(THREAD_STACK_MB << 20)
    sys.argv[:] = ["submission.py"]
    os.chdir(directory / HOME_SUBDIRECTORY)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "PWD"), str(directory / HOME_SUBDIRECTORY)))
    with (directory / "printed").open("wb") as output_file:
        os.dup2(output_file.fileno(), 1)
        os.dup2(output_file.fileno(), 2)
    if limits.access_rules:
        apply_sandbox(limits.access_rules, directory)
    if limits.user:
        os.setgroups([])
        os.setgid(limits.user)
        os.setuid(limits.user)


def run_command_loop(config: WorkerConfig, command_fd: int, reply_fd: int) -> None:
    """Execute commands from `command_fd` and reply on `reply_fd`. Exit at end of file."""
    command_lines = os.fdopen(command_fd, encoding="utf-8")

    def send_line(line: str) -> None:
        data = line.encode(errors="replace") + b"\n"
        while data:
            data = data[os.write(reply_fd, data) :]

    def call_grader(handle: int, arguments: EncodedValue) -> EncodedValue:
        send_line(f"Call {serialize_value((handle, arguments))}")
        return deserialize_value(next(command_lines))

    interpreter = CommandInterpreter(config, call_grader)
    interpreter.block_reference_solutions(ExitStack())  # never closed, so permanent
    send_line(serialize_reply(Ok()))
    for line in command_lines:
        for reply in interpreter.execute_command(line):
            send_line(serialize_reply(reply))
    os._exit(0)  # do not wait for threads that the submission left running


def serve_requests(request_socket: socket.socket) -> None:
    """Fork and kill workers on request until `request_socket` closes, then kill the rest.

    A worker is reaped only after it is killed, so its pid cannot be reused before the signal.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # SIG_IGN would make the kernel reap forks
    is_sandbox_supported()  # loads the C library once, for all forks
    gc.freeze()  # otherwise each fork's garbage collector would trigger copy-on-write of all pages
    worker_pids = set[int]()
    while True:
        request, fds, _, _ = socket.recv_fds(request_socket, REQUEST_BYTES, 4)
        if not request:
            break
        if fds:
            worker_pids.add(fork_worker(request_socket, *fds))
        elif (pid := int.from_bytes(request)) in worker_pids:
            worker_pids.remove(pid)
            kill_worker(pid)
    for pid in worker_pids:
        kill_worker(pid)


def fork_worker(
    request_socket: socket.socket,
    directory_fd: int,
    liveness_fd: int,
    command_fd: int,
    reply_fd: int,
) -> int:
    """Fork a worker and return its pid. The worker also writes its pid to `liveness_fd`."""
    os.fchdir(directory_fd)
    config, limits = unpickle_config(Path("orders").read_bytes())
    pid = os.fork()
    if pid == 0:
        request_socket.close()
        os.setsid()
        os.write(liveness_fd, str(os.getpid()).encode())
        initialize_worker(Path.cwd(), limits)
        run_command_loop(config, command_fd, reply_fd)
    for fd in (directory_fd, liveness_fd, command_fd, reply_fd):
        os.close(fd)
    return pid


def kill_worker(pid: int) -> None:
    """Kill the process group of the worker `pid`, and reap the worker."""
    with suppress(ProcessLookupError, PermissionError):  # no process group yet, or already exited
        os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


if __name__ == "__main__":
    serve_requests(socket.socket(fileno=int(sys.argv[1])))
