"""The fork server: Python workers are forked from one process, but must share no state."""

import re
import subprocess
import sys
import time
from threading import Event

import pytest

from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.python.worker import fork_server

from marked import grade_source, load_cached_suite

EXERCISE = "def double(n: int) -> int: return 2 * n"
CORRECT_ANSWER = "def double(n): return n + n\n"


def test_worker_state_does_not_leak_between_submissions():
    state_mutation = "import math, pathlib\nmath.pi = 3\n(pathlib.Path.home() / 'left').touch()\n"
    state_dependent_answer = (
        "import math, os\ndef double(n): return 2 * n * (math.pi != 3) + ('left' in os.listdir())"
    )
    assert grade_source(PYTHON, state_mutation + CORRECT_ANSWER, EXERCISE)
    assert grade_source(PYTHON, state_dependent_answer, EXERCISE)


def test_fork_server_is_restarted_after_kill():
    assert grade_source(PYTHON, CORRECT_ANSWER, EXERCISE)
    ((server, _),) = fork_server._running_servers
    server.kill()  # safe: it is our subprocess, and Popen never signals a reaped pid
    assert grade_source(PYTHON, CORRECT_ANSWER, EXERCISE)


def read_process_state(pid):
    """Return the `ps` state letter of `pid`, or an empty string if there is no such process."""
    completed = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    )
    return completed.stdout.strip()[:1]


def test_exited_worker_remains_zombie_until_closed():
    worker = PYTHON.start_worker(load_cached_suite(EXERCISE).exercise, 1, Event(), None)
    worker.receive_reply(30)
    worker.send('declare [1, "import os; os._exit(0)"]')
    pid, deadline = worker._process.pid, time.monotonic() + 10
    while read_process_state(pid) != "Z":
        assert time.monotonic() < deadline
    worker.close()
    while read_process_state(pid):
        assert time.monotonic() < deadline


@pytest.mark.slow
def test_fork_server_exits_with_grader(tmp_path):
    (tmp_path / "week.py").write_text(EXERCISE)
    (tmp_path / "ann.py").write_text(f"import os\nprint(os.getppid())\n{CORRECT_ANSWER}")
    command = [sys.executable, "-m", "trickfold", "check", "week.py", "ann.py"]
    report = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
    pid = re.search(r"as it loads: '(\d+)", report.stdout)[1]
    deadline = time.monotonic() + 10
    while read_process_state(pid) not in ("", "Z"):
        assert time.monotonic() < deadline
