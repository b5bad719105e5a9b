"""Practice mode on the command line, both in a worker process and in-process, as on Windows."""

import ast
import re
import subprocess
import sys
from functools import cache

import pytest

import trickfold as package
from trickfold.classroom.generation.suite import TestSuite as Suite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import Python
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.pipeline import BatchGrader
from trickfold.classroom.specification.loader import find_exercise
from trickfold.classroom.specification.model import BUILTIN_EXERCISES
from trickfold.classroom.submissions.discovery import load_submission
from trickfold.site.boxes import HEAD, boxes_by_task

from helpers import ROOT, SML_COMPILERS, run_trickfold, start_process_group
from learners import TUTORIAL_ANSWERS
from marked import EXERCISE_IMPORTS as IMPORTS
from marked import collect_failures, grade_source, grade_with
from solutions import SOLUTIONS

IN_PROCESS = Python(in_process=True)
EXERCISE = (
    IMPORTS
    + """
SETTINGS = Settings(practice=True)
@task(hint="Say no.")
def flip(flag: bool) -> bool: return not flag
@task(recursive=True)
def size(flags: list[bool]) -> int: return 1 + size(flags[1:]) if flags else 0
"""
)


@cache
def load_tutorial():
    return find_exercise("tutorial")


@cache
def get_starter_header():
    return boxes_by_task(generate_python_starter(Suite(load_tutorial())), ["is_red"])[HEAD]


@pytest.mark.slow
@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.parametrize(("task", "answer", "verdict", "expected_text"), TUTORIAL_ANSWERS)
def test_tutorial_answer_gets_expected_verdict_and_message(
    task, answer, verdict, expected_text, in_process
):
    grader = Grader(Suite(load_tutorial(), only=task), timeout_seconds=2)
    result = grade_with(grader, Python(in_process), f"{get_starter_header()}\n{answer}\n")
    assert result.functions[task].verdict == verdict, result
    assert expected_text in str(result) and "lacks" not in str(result)


@pytest.mark.slow
def test_in_process_grading_restores_interpreter_state():
    original_state = package.card_score, sys.getrecursionlimit(), sys.stdout, sys.path[:]
    assert grade_source(IN_PROCESS, SOLUTIONS["hearts.py"])
    delegating_answer = "import trickfold\ndef card_score(card): return trickfold.card_score(card)"
    assert collect_failures(grade_source(IN_PROCESS, delegating_answer))["card_score"] == "wrong"
    assert (package.card_score, sys.getrecursionlimit(), sys.stdout, sys.path) == original_state


def test_python_check_works_without_unix_apis(tmp_path):
    (tmp_path / "week.py").write_text(EXERCISE)
    (tmp_path / "own.py").write_text("def flip(flag): return not flag")
    windows_simulation = (
        "import os, signal, sys\n"
        "del signal.SIGVTALRM, signal.setitimer, signal.SIGKILL, os.fork, os.killpg\n"
        "from trickfold.classroom.languages.python import language\n"
        "language.PYTHON = language.Python(in_process=True)\n"
        "from trickfold.cli import main; main()"
    )
    command = [
        sys.executable,
        "-c",
        windows_simulation,
        "check",
        "week.py",
        "own.py",
        "--task",
        "flip",
    ]
    completed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (completed.returncode, completed.stderr) == (0, "") and "1 of 1 pass" in completed.stdout


@pytest.mark.slow
def test_hint_is_shown_after_attempt_or_with_flag(tmp_path):
    (tmp_path / "week.py").write_text(EXERCISE)
    (tmp_path / "own.py").write_text("def flip(flag): raise NotImplementedError")
    assert "Say no." not in str(
        grade_source(IN_PROCESS, (tmp_path / "own.py").read_text(), EXERCISE)
    )
    assert "Say no." in str(grade_source(IN_PROCESS, "def flip(flag): return flag", EXERCISE))
    assert "Say no." in run_trickfold("check", "week.py", "own.py", "--hint", cwd=tmp_path).stdout


@pytest.mark.slow
@pytest.mark.parametrize("compiler", SML_COMPILERS)
@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("fun size [] = 0 | size (_ :: rest) = 1 + size rest", "pass"),
        ("fun size xs = let fun go [] = 0 | go (_ :: r) = 1 + go r in go xs end", "pass"),
        ("fun size [] = 0 | size xs = more xs and more xs = 1 + size (tl xs)", "pass"),
        ("fun size [] = 0 | size xs = length xs", "wrong"),
        ("fun size xs = let fun go ys = length ys in go xs end", "wrong"),
        ("fun size xs = let val size = length xs in size end", "wrong"),
        ("fun size xs = foldl (fn (_, size) => size + 1) 0 xs", "wrong"),
        ("fun size xs = case length xs of 0 => 0 | size => size", "wrong"),
        ("infix ++ fun a ++ b = a + length b fun size xs = 0 ++ xs", "wrong"),
        ("fun size xs = let fun a ys = length ys and b ys = a ys in b xs end", "wrong"),
        ("infix ++ fun n ++ [] = n | n ++ (_ :: r) = (n + 1) ++ r fun size xs = 0 ++ xs", "pass"),
        ("fun size [] = 0 | size (_ :: r) = let val size = size r in size + 1 end", "pass"),
        ("fun size xs = case xs of [] => 0 | _ :: r => 1 + size r", "pass"),
        ("fun size [] = 0 | size xs = 1 + (size o tl) xs", "pass"),
        ("val rec size : bool list -> int = fn [] => 0 | _ :: r => 1 + size r", "pass"),
        ("fun a [] = 0 | a r = b r and b r = 1 + a (tl r) fun size xs = a xs", "pass"),
        ("fun size xs = let fun a [] = 0 | a r = b r and b r = 1 + a (tl r) in a xs end", "pass"),
        (
            "fun go [] = 0 | go (_ :: r) = 1 + go r structure A = struct val go = go end fun size xs = A.go xs",
            "pass",
        ),
    ],
)
def test_recursion_requirement_in_sml(compiler, answer, verdict):
    assert grade_source(compiler, answer, EXERCISE).functions["size"].verdict == verdict


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("def size(xs):\n  size = 0\n  for x in xs: size += 1\n  return size", "wrong"),
        ("def size(xs): return (lambda size: size)(len(xs))", "wrong"),
        ("class A:\n  def len(self, xs): return len(xs)\ndef size(xs): return A().len(xs)", "wrong"),
        ("size = lambda xs: 1 + size(xs[1:]) if xs else 0", "pass"),
        ("def size(xs):\n  go = lambda n: go(n + 1) if xs[n:] else n\n  return go(0)", "pass"),
        ("def size(xs):\n  def a(r): return b(r) if r else 0\n  def b(r): return 1 + a(r[1:])\n  return a(xs)", "pass"),
        ("def a(r): return b(r) if r else 0\ndef b(r): return 1 + a(r[1:])\ndef size(xs): return a(xs)", "pass"),
        ("class A:\n  def go(self, r): return 1 + self.go(r[1:]) if r else 0\ndef size(xs): return A().go(xs)", "pass"),
        ("def size(xs):\n  n = 0\n  def go(r):\n    nonlocal n\n    if r: n += 1; go(r[1:])\n  go(xs)\n  return n", "pass"),
    ],
)  # fmt: skip
def test_recursion_requirement_in_python(answer, verdict):
    mark = grade_source(IN_PROCESS, answer, EXERCISE).functions["size"]
    assert mark.verdict == verdict and ("asks for recursion" in mark.message) == (
        verdict == "wrong"
    )


@pytest.mark.slow
def test_watch_regrades_after_save(tmp_path):
    (tmp_path / "week.py").write_text(EXERCISE)
    (tmp_path / "own.py").write_text("def flip(flag): return flag")
    command = [sys.executable, "-m", "trickfold", "check", "week.py", "own.py", "--watch"]
    popen_options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with start_process_group(command, cwd=tmp_path, **popen_options) as process:
        headings = (line for line in process.stdout if line.startswith("own.py"))
        assert "0 of 2" in next(headings)
        (tmp_path / "own.py").write_text("def flip(flag): return not flag")
        assert "1 of 2" in next(headings)


def test_tutorial_tasks_have_examples_and_chapters_link_to_solutions():
    assert all(
        f"{task.name}(" in task.docstring.partition(">>>")[2] for task in load_tutorial().tasks
    )
    source = ast.parse(BUILTIN_EXERCISES["tutorial"].read_text(encoding="utf-8"))
    tasks = [node for node in source.body if getattr(node, "decorator_list", None)]
    docstrings = {node.decorator_list[0].lineno: ast.get_docstring(node) for node in tasks}
    for page in (ROOT / "docs/tutorial").glob("*-*.md"):
        (line,) = re.findall(r"tutorial\.py#L(\d+)", page.read_text(encoding="utf-8"))
        assert docstrings[int(line)].startswith(f"Chapter {page.name.split('-')[0]}.")


def test_cached_pass_is_invalidated_when_earlier_binding_changes():
    grader = Grader(Suite(load_tutorial(), only="is_red"))
    answer = f"""{get_starter_header()}
suits = Suit.HEARTS, Suit.DIAMONDS
RED = frozenset(suits)
def is_red(card): return card.suit in RED
suits = tuple(Suit)"""
    assert grade_with(grader, Python(False), answer)
    assert not grade_with(grader, Python(False), answer.replace("Suit.DIAMONDS", "Suit.CLUBS"))


def test_cached_pass_is_invalidated_when_task_helper_or_import_changes(tmp_path):
    def grade_is_red(answer, helpers=""):
        (tmp_path / "own.py").write_text(answer)
        (tmp_path / "colours.py").write_text(helpers)
        exercise = load_tutorial()
        submission = load_submission(str(tmp_path / "own.py"), exercise, required_language=None)
        (row,) = BatchGrader(Grader(Suite(exercise, only="is_red")), [submission]).generate_rows()
        return row.marks.functions["is_red"].verdict

    helper = "def _red(card): return card.suit.letter in 'HD'\n"
    task = "def is_red(card): return _red(card)\n"
    assert grade_is_red(helper + task) == grade_is_red(helper + task) == "pass"
    assert grade_is_red(helper.replace("HD", "HS") + task) == "wrong"
    importing = "from colours import _red\n" + task
    assert grade_is_red(importing, helper) == "pass"
    assert grade_is_red(importing, helper.replace("HD", "HS")) == "wrong"
    assert grade_is_red(importing.replace("return", "return not"), helper) == "wrong"
