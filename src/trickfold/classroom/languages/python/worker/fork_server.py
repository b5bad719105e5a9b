"""The client of the fork server. Python workers are its forks, so imports run only once.

The server never runs submitted code, and exits when the grader does. Only the workers' parent can
kill them safely, so the grader sends kill requests to the server.
"""

import atexit
import os
import select
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen, TimeoutExpired
from threading import Lock

from trickfold.classroom.execution.process import spawn_process
from trickfold.classroom.execution.sandbox import AccessRules
from trickfold.classroom.execution.worker import build_startup_error

REQUEST_BYTES = 8
"""A request is the pid of a worker to kill, or 0 with the file descriptors for a new worker."""
STACK_MB = 100
"""Recursion through a builtin uses the C stack, whose limit Python reads only as it starts."""

_LARGE_STACK_PREFIX = ("/bin/sh", "-c", f'ulimit -s {STACK_MB << 10} 2>/dev/null; exec "$@"', "sh")
_PACKAGE_DIRECTORY = Path(__file__).parent
_server_lock, _running_servers = Lock(), list[tuple[Popen[bytes], socket.socket]]()


@dataclass(frozen=True)
class WorkerLimits:
    """The restrictions that a forked worker applies to itself before it runs submitted code."""

    cpu_seconds: int
    access_rules: AccessRules | None = None
    user: int | None = None


@dataclass(frozen=True)
class ForkedProcess:
    pid: int
    liveness_read_fd: int
    """The read end of a pipe that the worker keeps open until it exits."""
    request_socket: socket.socket

    def terminate(self) -> None:
        """Request that the server kill this worker, and wait up to one second for it to exit.

        If the server has died, the worker exits when its command pipe closes or at its CPU limit.
        """
        with suppress(OSError):
            self.request_socket.sendall(self.pid.to_bytes(REQUEST_BYTES))
            select.select([self.liveness_read_fd], [], [], 1)
        os.close(self.liveness_read_fd)


def request_fork(
    directory: Path, command_fd: int, reply_fd: int, max_attempts: int = 2
) -> ForkedProcess:
    """Return a new worker process in `directory`, starting the fork server if necessary.

    Raise `CannotCheck` after `max_attempts` failures.
    """
    with _server_lock:
        if not _running_servers or _running_servers[0][0].poll() is not None:
            _running_servers[:] = [_start_server(directory)]
        server, request_socket = _running_servers[0]
    directory_fd = os.open(directory, os.O_RDONLY)
    liveness_read_fd, liveness_write_fd = os.pipe()
    with suppress(ConnectionError):
        fds = [directory_fd, liveness_write_fd, command_fd, reply_fd]
        socket.send_fds(request_socket, [bytes(REQUEST_BYTES)], fds)
    os.close(directory_fd)
    os.close(liveness_write_fd)
    if pid := os.read(liveness_read_fd, 32):
        return ForkedProcess(int(pid), liveness_read_fd, request_socket)
    os.close(liveness_read_fd)
    with suppress(TimeoutExpired):
        server.wait(5)  # the server may have been exiting when the request was sent
    if max_attempts == 1:
        raise build_startup_error(directory)
    return request_fork(directory, command_fd, reply_fd, max_attempts - 1)


@atexit.register
def _shut_down_server() -> None:
    """Close the request socket, which makes the server exit."""
    for server, request_socket in _running_servers:
        request_socket.close()
        with suppress(TimeoutExpired):
            server.wait(1)


def get_library_path() -> list[str]:
    """Return a worker's import path: the grader's, without the directory that it was run in."""
    return [str(_PACKAGE_DIRECTORY.parents[4]), *filter(os.path.isabs, sys.path[1:])]


def _start_server(directory: Path) -> tuple[Popen[bytes], socket.socket]:
    """Start the fork server, and return its process and the socket for requests."""
    environment = {"PYTHONPATH": os.pathsep.join(get_library_path()), "PYTHONHASHSEED": "0"}
    client_socket, server_socket = socket.socketpair()
    flags = ["-P", "-u", "-X", "utf8", "-W", "ignore"]
    python_command = [
        sys.executable,
        *flags,
        str(_PACKAGE_DIRECTORY / "harness.py"),
        str(server_socket.fileno()),
    ]
    command = [*_LARGE_STACK_PREFIX, *python_command]
    with server_socket:  # each worker sets its own CPU time limit
        server = spawn_process(
            command, environment, directory, [server_socket.fileno()], cpu_seconds=10**6
        )
        return server, client_socket
