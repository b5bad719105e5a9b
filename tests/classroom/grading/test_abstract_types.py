"""Grading and error messages for abstract types, SML functors and SML structures."""

import pytest

from trickfold.classroom import CannotCheck
from trickfold.classroom.languages.python.language import PYTHON

from helpers import for_each_compiler
from marked import EXERCISE_IMPORTS, collect_failures, grade_source, load_cached_suite

TALLY = f"""{EXERCISE_IMPORTS}
from trickfold.classroom import abstract
@abstract
@dataclass(frozen=True)
class Tally:
    total: int
"""
START = "@task(sml_val=True)\ndef start() -> Tally: return Tally(0)\n"
ADD = "def add(tally: Tally, n: int) -> Tally: return Tally(tally.total + n)\n"
TOTAL = "def total(tally: Tally) -> int: return tally.total\n"
TWICE = "def twice(n: int) -> int: return 2 * n\n"
EXERCISE = TALLY + START + ADD + TOTAL + TWICE
LIST_IMPLEMENTATION = (
    "def start(): return []\ndef total(t): return sum(t)\ndef twice(n): return n + n\n"
)


@pytest.mark.parametrize(
    ("tasks", "expected_text"),
    [
        (ADD + TOTAL, "no task can make the first Tally"),
        (START + ADD, "no task can observe a Tally"),
        (START + "@task(cases=[()])\n" + TOTAL, "cannot have cases"),
        (START + TOTAL + "def both(t: Tally) -> dict[int, Tally]: return {}", "only in a tuple"),
        (
            START
            + TOTAL
            + ADD.replace(
                ": return", ':\n """\n >>> add(start(), 1)\n Tally(total=1)\n """\n return'
            ),
            "students do not have",
        ),
    ],
)
def test_abstract_type_exercise_is_rejected_when_invalid(tasks, expected_text):
    with pytest.raises(CannotCheck, match=expected_text):
        load_cached_suite(TALLY + tasks)


@pytest.mark.slow
def test_abstract_value_fails_when_mutated():
    assert grade_source(PYTHON, LIST_IMPLEMENTATION + "def add(t, n): return [*t, n]", EXERCISE)
    result = grade_source(
        PYTHON, LIST_IMPLEMENTATION + "def add(t, n): t.append(n); return t", EXERCISE
    )
    assert collect_failures(result) == dict.fromkeys(["start", "add", "total"], "wrong")
    assert ":=" in result.functions["add"].call
    assert "may be the cause" in str(result)


@pytest.mark.slow
def test_missing_operation_fails_only_dependent_tasks():
    extended_exercise = EXERCISE + ADD.replace("add", "add_too")
    assert collect_failures(
        grade_source(PYTHON, LIST_IMPLEMENTATION + "add = lambda t, n: [*t, n]", extended_exercise)
    ) == {"add_too": "missing"}
    without_observer = grade_source(
        PYTHON, "start = list\ndef add(t, n): return [*t, n]\ntwice = lambda n: n + n", EXERCISE
    )
    assert set(collect_failures(without_observer)) == {"start", "add", "total"}
    assert "total" in without_observer.functions["add"].message


@pytest.mark.slow
def test_docstring_example_is_always_executed():
    example = ':\n """\n >>> total(add(add(start(), 4321), 1111))\n 5432\n """\n return'
    exercise = TALLY + START + ADD + TOTAL.replace(": return", example)
    answer = "start = int\ntotal = int\ndef add(t, n): return t + n + (t * n == 4321 * 1111)"
    assert grade_source(PYTHON, answer, exercise).functions["add"].expected == "5432"


@for_each_compiler
def test_sml_operations_fail_when_representation_types_differ(compiler):
    answer = (
        "val start = 0\nfun add (t, n : int) = n :: t\nfun total t = t + 0\nfun twice n = 2 * n"
    )
    verdicts = collect_failures(grade_source(compiler, answer, EXERCISE))
    assert "no-compile" in verdicts.values() and "twice" not in verdicts


FUNCTOR = "functor Make (X : sig val by : int end) = struct fun twice n = X.by * n end\n"


@for_each_compiler
def test_functor_is_graded_when_sml_structure_applies_it(compiler):
    settings = 'SETTINGS = Settings(sml_structure="Make (struct val by = 2 end)")\n'
    assert grade_source(compiler, FUNCTOR, EXERCISE_IMPORTS + settings + TWICE)
    assert not grade_source(
        compiler, FUNCTOR.replace("*", "+"), EXERCISE_IMPORTS + settings + TWICE
    )
    assert "sml_structure" in str(grade_source(compiler, FUNCTOR, EXERCISE_IMPORTS + TWICE))


@for_each_compiler
def test_report_names_graded_structure_when_two_are_defined(compiler):
    two_structures = (
        "structure A = struct fun twice n = 2 * n end\nstructure B = struct fun twice n = n + 0 end"
    )
    assert (
        "A"
        in " ".join(grade_source(compiler, two_structures, EXERCISE_IMPORTS + TWICE).notes)
        .replace(".", " ")
        .split()
    )
    explicit_result = grade_source(
        compiler,
        two_structures,
        EXERCISE_IMPORTS + 'SETTINGS = Settings(sml_structure="B")\n' + TWICE,
    )
    assert collect_failures(explicit_result) == {"twice": "wrong"}


@for_each_compiler
def test_require_and_forbid_apply_to_lines_using_functor_parameter(compiler):
    settings = 'SETTINGS = Settings(sml_structure="Make (struct val by = 2 end)")\n'
    assert grade_source(
        compiler, FUNCTOR, EXERCISE_IMPORTS + settings + '@task(require="by")\n' + TWICE
    )
    forbidden_result = grade_source(
        compiler, FUNCTOR, EXERCISE_IMPORTS + settings + '@task(forbid="*")\n' + TWICE
    )
    assert "forbids" in forbidden_result.functions["twice"].message


@pytest.mark.slow
def test_operation_returning_abstract_type_fails_when_exception_is_not_raised():
    raising_task = """class Odd(Exception): ...
def halved(tally: Tally) -> Tally:
    if tally.total % 2:
        raise Odd
    return Tally(tally.total // 2)"""
    answer = (
        "start = total = int\ntwice = lambda n: n + n\nadd = int.__add__\nhalved = lambda t: t // 2"
    )
    result = grade_source(PYTHON, answer, EXERCISE + raising_task)
    assert result.functions["halved"].expected == "raises Odd"
    assert "all goes well without halved" in result.functions["halved"].message
