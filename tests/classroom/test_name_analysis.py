"""Each user of the name analysis follows Python's own rules for binding and scope."""

import pytest

from trickfold.classroom.generation.constants import extract_solution_constants
from trickfold.classroom.generation.suite import TestSuite as Suite
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.specification.loader import read_exercise

from marked import EXERCISE_IMPORTS, grade_source

ANSWER = """\
import operator
TABLE = [1, 2]
def first(n): return TABLE[0] + n
def unrelated(n): return n
"""


def compute_fingerprint(source):
    exercise = read_exercise("def first(n: int) -> int: return 1 + n", "week.py")
    program = PYTHON.parse_program("ann.py", source, {})
    return PYTHON.compute_fingerprint(program, exercise, exercise.tasks[0])


@pytest.mark.parametrize(
    "statement",
    [
        "print(operator.setitem(TABLE, 0, 5))",
        "assert operator.setitem(TABLE, 0, 5) is None",
        "print(setattr(operator, 'add', None))",
        "TABLE.reverse()",
    ],
)
def test_fingerprint_changes_when_statement_may_mutate_dependency(statement):
    assert compute_fingerprint(ANSWER + statement) != compute_fingerprint(ANSWER)


@pytest.mark.parametrize("statement", ["assert unrelated(1) == 1", "print(unrelated(2))", "n = 3"])
def test_fingerprint_ignores_unrelated_statement(statement):
    assert compute_fingerprint(ANSWER + statement) == compute_fingerprint(ANSWER)


def test_starter_includes_tuple_assignment_once():
    source = """
LOW, HIGH = 0, 10
@provided
def clamp(n: int) -> int: return max(LOW, min(n, HIGH))
def double(n: int) -> int: return 2 * clamp(n)
"""
    starter = PYTHON.format_starter(Suite(read_exercise(EXERCISE_IMPORTS + source, "week.py")))
    namespace = {}
    exec(starter, namespace)
    assert namespace["clamp"](99) == 10
    assert starter.count("LOW, HIGH = 0, 10") == 1


def test_case_constants_follow_global_names_but_not_shadowing_parameters():
    source = """
LOW, HIGH = 41, 43
STEP: int = 47
limit = 53
def shift(limit: int) -> int: return limit + LOW + STEP
"""
    exercise = read_exercise(source, "week.py")
    assert set(extract_solution_constants(exercise, exercise.tasks[0], is_large=False).ints) == {
        41,
        43,
        47,
    }


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("class A: ...\nclass B: ...\nEither = A | B\ndef f(n): return n + isinstance(n, Either)", "pass"),
        ("A, B = 0, 0\nZERO = A | B\ndef f(n): return n + ZERO", "wrong"),
        ("try:\n    def f(n): return n | 0\nexcept NameError:\n    pass", "wrong"),
    ],
)  # fmt: skip
def test_forbidden_operator_is_found_in_values_but_not_in_union_aliases(answer, verdict):
    exercise = EXERCISE_IMPORTS + '@task(forbid=("|",))\ndef f(n: int) -> int: return n'
    assert grade_source(PYTHON, answer, exercise).functions["f"].verdict == verdict


def test_imported_paths_exclude_text_in_strings_and_survive_syntax_errors():
    source = 'NOTE = """\nimport hidden\n"""\ndef broken(:\nimport util'
    assert list(PYTHON.list_imported_paths(source, "")) == ["util.py", "util/__init__.py"]
