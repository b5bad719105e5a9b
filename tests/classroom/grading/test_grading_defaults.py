"""Default grading of subtly wrong answers, and of correct answers that are easy to reject."""

from dataclasses import replace

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.languages.sml.language import POLYML
from trickfold.classroom.reports.rows import ResultRow
from trickfold.classroom.specification.loader import find_exercise, read_exercise

from helpers import SML_COMPILERS, for_each_compiler_unmarked
from marked import (
    EXERCISE_IMPORTS,
    collect_failures,
    grade_source,
    grade_with,
    load_cached_suite,
    make_suite,
)

pytestmark = pytest.mark.slow
for_each_python_mode = pytest.mark.parametrize("python", [PYTHON, replace(PYTHON, in_process=True)])

PRIMES = """
from itertools import count
def f() -> Iterator[int]:
    return (n for n in count(2) if all(n % d for d in range(2, int(n**0.5) + 1)))
"""
STREAM = """
@dataclass(frozen=True)
class Cons:
    head: int
    rest: Callable[[], "Cons"]
def f(n: int) -> Cons: return Cons(n, lambda: f(n + 1))
"""
COUNTER = """
def f() -> Callable[[], int]:
    pair = [0, 1]
    def step():
        last, pair[:] = pair[0], (pair[1], sum(pair))
        return last
    return step
"""
DIGITS = "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int: return len(str(n))"
FIB = """
@task(when=lambda n: n >= 0)
def f(n: int) -> int:
    a, b = 0, 1
    for _ in range(n): a, b = b, a + b
    return a
"""
PRIME = "def f(n: int) -> bool: return n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))"
SUM_TO = "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int: return n * (n + 1) // 2"
ZEROS = "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int: return n and n // 5 + f(n // 5)"
SMALLEST = "@task(when=lambda xs: xs)\ndef f(xs: list[int]) -> int: return min(xs)"
DISTANCE = """
def f(a: str, b: str) -> int:
    if not (a and b): return len(a + b)
    return min(f(a[1:], b) + 1, f(a, b[1:]) + 1, f(a[1:], b[1:]) + (a[0] != b[0]))
"""
MEMOIZED_DISTANCE = "from functools import cache\n@cache" + DISTANCE
SPLITS = "def f(k: Callable[[int], bool], s: str) -> bool: return any(map(k, range(len(s) + 1)))"


def build_min_with_sentinel(sentinel):
    return f"import sys\ndef f(xs): return min([{sentinel}, *xs])"


def grade_answer(exercise, answer, language=PYTHON):
    """Return the mark that `answer` gets for task `f` of `exercise`."""
    return grade_source(
        language,
        EXERCISE_IMPORTS + answer if language.suffix == "py" else answer,
        EXERCISE_IMPORTS + exercise,
        seconds=3,
    ).functions["f"]


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (
            "@task(cases=[(50,)])\ndef f(n: int) -> Iterator[int]: return iter(range(n))",
            "def f(n): return iter(range(min(n, 20)))",
        ),
        (
            "@task(cases=[(5000,)])\ndef f(n: int) -> Iterator[int]: return iter(range(n))",
            "def f(n): return iter(range(min(n, 4999)))",
        ),
        (PRIMES, PRIMES.replace("int(n**0.5) + 1", "min(n, 11)")),
        (PRIMES, PRIMES.replace("if all", "if n == 1500 or all")),
        (
            STREAM,
            STREAM.replace("def f(n: int)", "def f(n, at=0)").replace(
                "f(n + 1)", "f(n + 1 + (at == 30), at + 1)"
            ),
        ),
        (COUNTER, COUNTER.replace("sum(pair)", "1")),
        (
            "def f(a: float, b: float) -> bool: return abs(a - b) < 0.00001",
            "def f(a, b): return a == b",
        ),
        (
            "def f(a: float, b: float) -> bool: return abs(a - b) < 0.00001",
            "def f(a, b): return abs(a - b) < 0.01",
        ),
        (SMALLEST, build_min_with_sentinel("10**9")),
        (SMALLEST, build_min_with_sentinel("1 << 20")),
        (SMALLEST.replace("when", "cases=[([10**12],)], when"), build_min_with_sentinel("10**11")),
    ],
)
def test_subtly_wrong_answer_fails(exercise, answer):
    assert grade_answer(exercise, answer).verdict == "wrong"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        *((source, source) for source in (PRIMES, STREAM, COUNTER, DISTANCE)),
        *(
            (SMALLEST, build_min_with_sentinel(sentinel))
            for sentinel in ("sys.maxsize", 2**63 - 1, "1 << 30", "10**18")
        ),
        (DIGITS, "def f(n):\n    assert n < 10**15\n    return len(str(n))"),
        (DIGITS, "def f(n): return 0 if n > 10**30 else len(str(n))"),
        (DISTANCE, MEMOIZED_DISTANCE),
        (
            "def f(n: int) -> Iterator[int]:\n    while True: yield (n := n * n % 10**900)",
            "def f(n):\n    while True: yield (n := pow(n, 2, 10**900))",
        ),
        (
            "@task(forbid=('max',))\ndef f(n: int) -> int: return n",
            "def top(n):\n    max = n\n    return max\ndef f(n): return top(n)",
        ),
        (
            "@task(forbid=('max',))\ndef f(n: int) -> int: return n",
            "THREE = [max for max in range(3)]\ndef f(n): return n * THREE[1]",
        ),
        (DIGITS, "def f(n: Later): return len(str(n))\nclass Later: ..."),
    ],
)
def test_unusual_correct_answer_passes(exercise, answer):
    assert grade_answer(exercise, answer).verdict == "pass"


def test_recursion_requirement_fails_when_local_shadows_function():
    exercise = EXERCISE_IMPORTS + "@task(recursive=True)\ndef top(n: int) -> int: return n"
    assert collect_failures(
        grade_source(PYTHON, "def top(n):\n    top = n\n    return top", exercise)
    )


@for_each_python_mode
@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (FIB, "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)"),
        (SUM_TO, "def f(n): return n and n + f(n - 1)"),
        (SUM_TO, "from functools import cache\n@cache\ndef f(n): return n and n + f(n - 1)"),
        (
            SUM_TO,
            "def g(n): return n and n + g(n - 1)\ndef f(n):\n try: return g(n)\n except RecursionError: raise ValueError",
        ),
        (PRIME, "def f(n, d=2): return n > 1 and (d == n or (n % d != 0 and f(n, d + 1)))"),
        (
            ZEROS,
            "from math import factorial\ndef f(n):\n    s = str(factorial(n))\n    return len(s) - len(s.rstrip('0'))",
        ),
        (MEMOIZED_DISTANCE, DISTANCE),
        (
            SPLITS,
            "def f(k, s, at=0): return any([k(at), *(f(k, s, to) for to in range(at + 1, len(s) + 1))])",
        ),
    ],
)
def test_slow_answer_passes_with_note_on_large_cases(exercise, answer, python):
    result = grade_source(python, answer, EXERCISE_IMPORTS + exercise, seconds=3)
    assert result, result
    assert ResultRow(result).instructor_notes == ["f could not finish some very large cases"]


@for_each_python_mode
@pytest.mark.parametrize(
    "answer",
    [
        "def f(n):\n    while n >= 1000: pass\n    return len(str(n))",
        "def f(n): return 1 + f(n) if n >= 1000 else len(str(n))",
    ],
)
def test_nonterminating_answer_fails_at_threshold(answer, python):
    mark = grade_answer(DIGITS, answer, python)
    assert mark.verdict in ("timeout", "crashed") and mark.call == "f(1000)"


@pytest.mark.parametrize("compiler", SML_COMPILERS)
def test_size_sweep_distinguishes_slow_from_nonterminating_sml(compiler):
    nonterminating_mark = grade_answer(
        DIGITS, "fun f n = if n >= 1000 then f n else size (Int.toString n)", compiler
    )
    assert (nonterminating_mark.verdict, nonterminating_mark.call) == ("timeout", "f 1000")
    assert (
        grade_answer(FIB, "fun f n = if n < 2 then n else f (n - 1) + f (n - 2)", compiler).verdict
        == "pass"
    )


def test_reference_solution_is_rejected_when_nonterminating(monkeypatch):
    monkeypatch.setattr("trickfold.classroom.generation.generator.SOLUTION_TIMEOUT_SECONDS", 1)
    with pytest.raises(CannotCheck, match=r"f\(-1\) took too long"):
        load_cached_suite("def f(n: int) -> int:\n    while n: n -= 1\n    return n")


@for_each_compiler_unmarked
@pytest.mark.parametrize("name", ["Subscript", "Fail"])
def test_sml_starter_does_not_redeclare_basis_exception(compiler, name):
    exercise = f"""
class {name}(Exception): ...
def f(xs: list[int]) -> int:
    '''
    >>> f([])
    {name}
    '''
    if not xs: raise {name}
    return xs[0]
"""
    starter = LANGUAGES["sml"].format_starter(load_cached_suite(exercise))
    body = "List.nth (xs, 0) handle Subscript => raise " + {"Fail": 'Fail "no"'}.get(name, name)
    result = grade_source(
        compiler, starter.replace('raise Fail "NotYetImplemented"', body), exercise
    )
    assert "exception" not in starter and result and not result.notes


@pytest.mark.skipif(not POLYML.is_installed, reason="no Poly/ML")
@pytest.mark.parametrize(("separator", "verdict"), [("", "pass"), (";", "no-compile")])
def test_sml_overloading_is_resolved_by_later_line_despite_load_error(separator, verdict):
    answer = (
        f"fun plus (a, b) = a + b{separator}\nfun f (a : real, b) = plus (a, b)\nval test = 1 div 0"
    )
    assert (
        grade_answer("def f(a: float, b: float) -> float: return a + b", answer, POLYML).verdict
        == verdict
    )


def test_case_cache_does_not_store_expected_values(tmp_path, monkeypatch):
    (tmp_path / "week.py").write_text("""
import os
from functools import cache
@cache
def _rate(): return int(os.environ["RATE"])
def f(n: int) -> int: return n * _rate()
def g(n: int) -> int: return n + _rate()
""")
    (tmp_path / "ann.py").write_text("def f(n): return n * 3\ndef g(n): return n + 3")
    for rate, passed in (("2", 0), ("3", 2), ("3", 2), ("2", 0)):
        monkeypatch.setenv("RATE", rate)
        assert check(tmp_path / "week.py", tmp_path / "ann.py").passed == passed


def test_cached_pass_is_invalidated_when_load_time_function_changes():
    grader = Grader(make_suite(find_exercise("tutorial"), only="is_red"))
    answer = """
RED = []
def fill(): RED.extend(["Hearts", "Diamonds"])
fill()
def is_red(card): return card.suit in RED
"""
    assert grade_with(grader, PYTHON, answer)
    assert not grade_with(grader, PYTHON, answer.replace("Hearts", "Clubs"))


def test_single_task_report_names_failing_callee():
    exercise = read_exercise(
        "def g(n: int) -> int: return 2 * n\ndef f(n: int) -> int: return 4 * n", "week.py"
    )
    answer = "def g(n): return n\ndef f(n): return g(g(n))"
    assert "it calls g, which fails" in str(
        grade_with(Grader(make_suite(exercise, only="f")), PYTHON, answer)
    )


@pytest.mark.parametrize(
    ("exercise", "advice"),
    [
        (
            "def f(n: int) -> int:\n    '''\n    >>> f(1)\n    hello\n    1\n    '''\n    print('hello')\n    return n",
            "only the return value is graded",
        ),
        (
            "@dataclass\nclass P:\n    x: int\n    def size(self): return 1\ndef f(p: P) -> int: return p.x",
            "Put @provided on P",
        ),
        (
            "from typing import NamedTuple\nclass P(NamedTuple):\n    x: int\n@dataclass\nclass Q: ...\nR = P | Q\ndef f(r: R) -> int: return 1",
            "make it a @dataclass",
        ),
        ("def f(n: (A | None) | None) -> bool: return n is None", "write Maybe"),
    ],
)
def test_invalid_exercise_error_suggests_fix(exercise, advice):
    with pytest.raises(CannotCheck, match=advice):
        LANGUAGES["py"].format_starter(load_cached_suite(EXERCISE_IMPORTS + exercise))
