"""A failure of the machine, the compiler or the grader is never reported as a student's zero."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from trickfold.classroom import CannotCheck, pipeline
from trickfold.classroom.execution.session import Session
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.sml import compiler as compiling
from trickfold.classroom.languages.sml.language import POLYML, SMLNJ
from trickfold.cli import check_command

from downloads import CORRECT_SUBMISSION, DOUBLE_EXERCISE, write_files
from helpers import (
    for_each_compiler,
    for_each_compiler_unmarked,
    run_trickfold,
    start_process_group,
)
from marked import EXERCISE_IMPORTS, collect_failures, grade_source

pytestmark = pytest.mark.slow

TOTAL = "def total(ns: list[int]) -> int: return sum(ns)"
TREE_EXERCISE = f"""{EXERCISE_IMPORTS}
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node:
    left: "Tree"
    value: int
    right: "Tree"
Tree = Leaf | Node
def second(p: tuple[int, Tree]) -> Tree: return p[1]
"""


@for_each_compiler_unmarked
def test_generated_sml_harness_compiles_with_recursive_datatype(compiler):
    answer = "datatype tree = Leaf | Node of tree * int * tree\nfun second (_, t) = t"
    assert grade_source(compiler, answer, TREE_EXERCISE)


@for_each_compiler
@pytest.mark.parametrize(
    "answer",
    [
        "structure Week = let val z = 0 in struct fun total ns = foldl op+ z ns end end",
        "val {a = total} = {a = foldl op+ 0}",
    ],
)
def test_sml_definitions_are_detected_by_compiler(compiler, answer):
    assert grade_source(compiler, answer, TOTAL)


def test_rebound_function_name_is_reported():
    mark = grade_source(PYTHON, f"{TOTAL}\n\ntotal = total([1, 2])", TOTAL).functions["total"]
    assert "on line 3, total stops being the function of line 1" in mark.message


@pytest.mark.skipif(not POLYML.is_installed, reason="no Poly/ML")
def test_infinite_recursion_is_reported_on_polyml():
    mark = grade_source(POLYML, "fun total (ns : int list) = 1 + total ns", TOTAL).functions[
        "total"
    ]
    assert "recursed without end" in mark.message


@pytest.mark.skipif(not SMLNJ.is_installed, reason="no SML/NJ")
def test_error_columns_are_correct_on_first_line_on_smlnj():
    mark = grade_source(SMLNJ, "fun total ns = oops", TOTAL).functions["total"]
    assert "ann.sml:1.16-1.20" in mark.message


@for_each_compiler
@pytest.mark.parametrize("signal_number", [signal.SIGSEGV, signal.SIGKILL])
def test_compiler_crash_gives_not_run_verdict(compiler, signal_number, monkeypatch):
    def kill_compiler(worker, text, deadline):
        os.killpg(worker._process.pid, signal_number)
        return worker.receive_reply(deadline)

    monkeypatch.setattr(compiling, "run_source", kill_compiler)
    result = grade_source(compiler, "fun total ns = foldl op+ 0 ns", TOTAL)
    assert collect_failures(result) == {"total": "not-run"}
    assert result.notes[0].startswith("never run: the compiler crashed")


def test_call_is_retried_after_worker_exits_once(monkeypatch):
    original_method, workers = Session.execute_cases, []

    def exit_worker_on_first_call(session, *arguments):
        if not workers:
            workers.append(session._worker)
            session._worker.send('declare [1, "import os; os._exit(0)"]')
        return original_method(session, *arguments)

    monkeypatch.setattr(Session, "execute_cases", exit_worker_on_first_call)
    assert grade_source(PYTHON, TOTAL, TOTAL) and not workers[0].is_alive


def test_grading_aborts_when_temporary_directory_is_full(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(CannotCheck, match=r"temporary folder .* TMPDIR"):
        grade_source(PYTHON, TOTAL, TOTAL)


@contextmanager
def start_blocked_check(directory, answer, *options):
    """Start `trickfold check` on `answer`, and yield its process and the worker's pid.

    The submission blocks on load until the file `go` exists in `directory`.
    """
    blocking_code = (
        "import os, time\nopen('pid', 'w').write(str(os.getpid()))\n"
        f"while not os.path.exists({str(directory / 'go')!r}): time.sleep(0.01)\n"
    )
    write_files(directory, {"week.py": TOTAL, "ann.py": blocking_code + answer})
    command = [sys.executable, "-m", "trickfold", "check", "week.py", "ann.py", *options]
    env = {**os.environ, "TMPDIR": str(directory)}
    with start_process_group(
        command, cwd=directory, env=env, stdout=subprocess.PIPE, text=True
    ) as process:
        while not (pid := "".join(file.read_text() for file in directory.glob("*/home/pid"))):
            assert process.poll() is None
            time.sleep(0.01)
        yield process, int(pid)


def test_verdict_is_unchanged_when_grader_is_suspended(tmp_path):
    answer = "def total(ns):\n    sum(range(20_000))\n    return sum(ns)"
    with start_blocked_check(tmp_path, answer, "--timeout", "1") as (process, _):
        process.send_signal(signal.SIGSTOP)
        (tmp_path / "go").touch()
        time.sleep(2.2)
        process.send_signal(signal.SIGCONT)
        assert "1 of 1 pass" in process.communicate()[0]


def test_gradescope_results_exist_after_sigterm(tmp_path):
    with start_blocked_check(tmp_path, TOTAL, "--timeout", "60", "--gradescope", "r.json") as (
        process,
        _,
    ):
        process.terminate()
        process.wait()
    assert "not your mark" in json.loads((tmp_path / "r.json").read_text())["output"]


def test_worker_is_killed_after_repeated_signals(tmp_path):
    with start_blocked_check(tmp_path, TOTAL, "--timeout", "60") as (process, worker):
        while process.poll() is None:
            process.send_signal(signal.SIGTERM)
            process.send_signal(signal.SIGINT)
            time.sleep(0.001)
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(worker)], capture_output=True, text=True)
    assert state.stdout.strip()[:1] in ("", "Z")


def test_csv_path_is_validated_first_and_written_despite_broken_pipe(tmp_path):
    write_files(
        tmp_path,
        {
            "week.py": DOUBLE_EXERCISE,
            "all/ann.py": CORRECT_SUBMISSION,
            "all/bo.py": CORRECT_SUBMISSION,
        },
    )
    command = "check", "week.py", "all", "--by-student", "--csv"
    rejected_run = run_trickfold(*command, "/proc/m.csv", cwd=tmp_path)
    assert (rejected_run.returncode, rejected_run.stdout) == (
        2,
        "",
    ) and "/proc" in rejected_run.stderr
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    subprocess.run(
        [sys.executable, "-m", "trickfold", *command, "m.csv"], cwd=tmp_path, stdout=write_fd
    )
    os.close(write_fd)
    assert (tmp_path / "m.csv").read_text().count("pass,pass,2") == 2


@pytest.mark.parametrize("error", [CannotCheck("no room"), KeyError("no room")])
def test_gradescope_results_are_valid_when_grader_raises(error, tmp_path, monkeypatch):
    def raise_error(*arguments):
        raise error

    monkeypatch.setattr(Grader, "grade_program", raise_error)
    monkeypatch.chdir(
        write_files(tmp_path, {"week.py": DOUBLE_EXERCISE, "ann/week.py": CORRECT_SUBMISSION})
    )
    CliRunner().invoke(check_command.command, ["week.py", "ann", "--gradescope", "r.json"])
    results = json.loads((tmp_path / "r.json").read_text())
    assert results["score"] == 0
    assert "no room" not in results["output"] and "not your mark" in results["output"]


def test_sml_on_windows_error_suggests_wsl(monkeypatch):
    monkeypatch.setattr(pipeline, "PYTHON", SimpleNamespace(in_process=True))
    with pytest.raises(CannotCheck, match="WSL"):
        pipeline.validate_platform([SimpleNamespace(language="sml")])


def test_starter_command_works_without_unix_apis(tmp_path):
    windows_simulation = (
        "import os, signal, sys\n"
        "del signal.SIGVTALRM, signal.setitimer, signal.SIGKILL, os.fork, os.killpg\n"
        "sys.modules['resource'] = None\n"
        "from trickfold.cli import main; main()"
    )
    subprocess.run(
        [sys.executable, "-c", windows_simulation, "starter", "hearts", "--lang", "py", "."],
        cwd=tmp_path,
    )
    assert "def card_score" in (tmp_path / "hearts.py").read_text("utf-8")
