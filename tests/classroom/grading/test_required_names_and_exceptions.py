"""Required names, exception fields, custom stubs, multi-file submissions and Gradescope visibility."""

import json

import pytest

from trickfold.classroom.languages.python.language import PYTHON

from helpers import for_each_compiler, run_trickfold
from marked import EXERCISE_IMPORTS, collect_failures, grade_source

FOLD_EXERCISE = (
    EXERCISE_IMPORTS
    + '@task(require=("foldl", "reduce"))\ndef total(ns: list[int]) -> int: return sum(ns)'
)
AGE_EXERCISE = f"""{EXERCISE_IMPORTS}
@dataclass
class BadAge(Exception):
    age: int
class Refused(Exception): ...
def next_age(n: int) -> int:
    if n < 0:
        raise BadAge(n)
    if n > 5:
        raise Refused("too old")
    return n + 1
"""
TWO_TASK_EXERCISE = "def inc(n: int) -> int: return n + 1\ndef dec(n: int) -> int: return n - 1\n"


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("from functools import reduce as r\ntotal = lambda ns: r(int.__add__, ns, 0)", True),
        (
            "import functools\ndef go(ns): return functools.reduce(int.__add__, ns, 0)\ntotal = go",
            True,
        ),
        ("from functools import reduce\ndef total(ns): return sum(ns)  # reduce", False),
        ("def reduce(ns): return sum(ns)\ndef total(ns): return reduce(ns)", False),
    ],
)
def test_required_name_in_python(answer, passes):
    result = grade_source(PYTHON, answer, FOLD_EXERCISE)
    assert bool(result) == passes and (passes or "reduce" in result.functions["total"].message)


@for_each_compiler
def test_required_name_in_sml(compiler):
    assert grade_source(compiler, "fun total ns = List.foldl op+ 0 ns", FOLD_EXERCISE)
    assert not grade_source(compiler, "fun total ns = foldr op+ 0 ns (* foldl *)", FOLD_EXERCISE)


@pytest.mark.parametrize(("field_value", "passes"), [("n", True), ("0", False)])
def test_python_exception_is_compared_by_typed_fields_not_message(field_value, passes):
    answer = f"""
class BadAge(Exception): ...
class Refused(Exception): ...
def next_age(n):
    if n < 0: raise BadAge({field_value})
    if n > 5: raise Refused("no")
    return n + 1"""
    result = grade_source(PYTHON, answer, AGE_EXERCISE)
    assert bool(result) == passes
    assert passes or "BadAge(0)" in result.functions["next_age"].actual


@for_each_compiler
def test_sml_exception_is_compared_by_typed_fields(compiler):
    answer = """exception BadAge of int exception Refused of string
fun next_age n = if n < 0 then raise BadAge n else if n > 5 then raise Refused "no" else n + 1"""
    assert grade_source(compiler, answer, AGE_EXERCISE)
    assert collect_failures(
        grade_source(compiler, answer.replace("BadAge n", "BadAge 0"), AGE_EXERCISE)
    ) == {"next_age": "wrong"}


@for_each_compiler
def test_custom_sml_stub_is_unimplemented(compiler):
    answer = (
        "exception Unimplemented\nfun inc n = n + 1\nfun dec (n : int) : int = raise Unimplemented"
    )
    assert collect_failures(grade_source(compiler, answer, TWO_TASK_EXERCISE)) == {
        "dec": "unimplemented"
    }


@pytest.fixture
def course_directory(tmp_path):
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "week.py").write_text(TWO_TASK_EXERCISE)
    (tmp_path / "class/ann/up.py").write_text("def inc(n): return n + 1")
    (tmp_path / "class/ann/down.py").write_text("def dec(n): return n - 1")
    return tmp_path


@pytest.mark.slow
def test_submission_is_graded_across_two_files(course_directory):
    completed = run_trickfold(
        "check", "week.py", "class", "--by-student", "--unconfined", cwd=course_directory
    )
    assert "2/2" in completed.stdout and completed.returncode == 0


@pytest.mark.slow
def test_gradescope_results_include_visibility(course_directory):
    arguments = "check", "week.py", "class/ann", "--unconfined", "--visibility", "after_due_date"
    assert run_trickfold(*arguments, cwd=course_directory).returncode == 2
    run_trickfold(*arguments, "--gradescope", "results.json", cwd=course_directory)
    tests = json.loads((course_directory / "results.json").read_text())["tests"]
    assert [(test["score"], test["visibility"]) for test in tests] == [(1, "after_due_date")] * 2
