"""Measures a worker's running time, so that machine load or a suspension cannot cause a timeout.

On Linux, the running time is the worker's CPU time plus the time that it sleeps voluntarily, both
from /proc. Elsewhere it is the time that the grader spends polling the worker.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.01
_HAS_PROC = Path("/proc/self/stat").exists()


class WorkerClock:
    def __init__(self, pid: int) -> None:
        self._proc_directory = Path(f"/proc/{pid}")
        self._cpu_seconds = self._sleep_seconds = 0.0
        self._last_sample_time = time.monotonic()

    def read_seconds(self) -> float:
        """Return the worker's running time since it started."""
        if time.monotonic() - self._last_sample_time >= POLL_SECONDS:
            self._last_sample_time = time.monotonic()
            self._cpu_seconds = self._read_cpu_seconds()
        return self._cpu_seconds + self._sleep_seconds

    def record_idle_poll(self) -> None:
        """Record that the grader polled for `POLL_SECONDS` and received no data."""
        if not _HAS_PROC or self._is_sleeping():
            self._sleep_seconds += POLL_SECONDS

    def _read_cpu_seconds(self) -> float:
        with suppress(OSError):  # the process has exited, or this is not Linux
            user_ticks, system_ticks = _read_stat_fields(self._proc_directory)[11:13]
            return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")
        return self._cpu_seconds

    def _is_sleeping(self) -> bool:
        """Return whether no thread of the worker is running, runnable or waiting for disk I/O.

        A stopped thread counts as sleeping: Ctrl-Z never reaches a worker, so it stopped itself.
        """
        with suppress(OSError):
            threads = (self._proc_directory / "task").iterdir()
            return all(_read_stat_fields(thread)[0] in "SZT" for thread in threads)
        return True


def _read_stat_fields(proc_directory: Path) -> list[str]:
    """Return the fields of proc_pid_stat(5), starting at `state`."""
    return (proc_directory / "stat").read_bytes().rpartition(b")")[2].decode().split()
