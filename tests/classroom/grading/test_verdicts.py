"""Verdicts in edge cases: `accept`, overflow, higher-order values and forbidden names."""

import pytest

from trickfold.classroom import CannotCheck
from trickfold.classroom.languages.python.language import PYTHON

from helpers import for_each_compiler
from marked import EXERCISE_IMPORTS, for_each_language, grade_source, load_cached_suite


def grade_answer(exercise, answer, language=PYTHON, seconds=20):
    """Return the mark that `answer` gets for the only task of `exercise`."""
    prelude = EXERCISE_IMPORTS if language is PYTHON else ""
    (mark,) = grade_source(
        language, prelude + answer, EXERCISE_IMPORTS + exercise, seconds
    ).functions.values()
    return mark


BITS = """
@task(accept=lambda k, n: 2**k >= n)
def bits(n: Annotated[int, range(1, 1_000_000)]) -> int: return n.bit_length()
"""


def test_answer_fails_when_accept_exceeds_limits():
    assert grade_answer(BITS, "def bits(n): return n.bit_length() + 1", seconds=1).verdict == "pass"
    mark = grade_answer(BITS, "def bits(n): return n * n * 10**9", seconds=0.5)
    assert mark.verdict == "wrong" and mark.call


CAPPED = """
class Overflow(Exception): ...
def capped(n: int) -> int:
    if n > {}: raise Overflow
    return n
"""
CAPPED_IN_SML = "fun capped n = if n > {} then raise Overflow else n"


@for_each_language
def test_overflow_is_compared_when_exercise_declares_it(language):
    answers = (
        [CAPPED] if language is PYTHON else [CAPPED_IN_SML, f"exception Overflow {CAPPED_IN_SML}"]
    )
    for answer in answers:
        assert (
            grade_answer(CAPPED.format(50_000), answer.format(50_000), language).verdict == "pass"
        )
        assert (
            grade_answer(CAPPED.format(50_000), answer.format(5_000), language).verdict == "wrong"
        )


@for_each_compiler
def test_sml_overflow_is_crash_when_student_declares_it(compiler):
    answer = f"exception Overflow {CAPPED_IN_SML.format(5_000)}"
    assert (
        grade_answer("def capped(n: int) -> int: return n", answer, compiler).verdict == "crashed"
    )


APPLY_ALL = "def f(fs: list[Callable[[int], int]], x: int) -> list[int]: return [g(x) for g in fs]"
SHUFFLE = """
@task(accept=lambda answer, xs: sorted(answer) == sorted(xs))
def f(xs: list[int]) -> Iterator[int]: return iter(xs)
"""
CURRY = """
def f(g: Callable[[int, int], int]) -> Callable[[int], Callable[[int], int]]:
    return lambda a: lambda b: g(a, b)
"""
COUNTER = """
from itertools import count
def f(start: int) -> Callable[[], int]: return count(start).__next__
"""
UNBOUND = "class Unbound(Exception): ...\ndef f(key: str) -> int:\n  if key: raise Unbound({})\n  return 0"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("exercise", "answer", "expected_text"),
    [
        (APPLY_ALL, "def f(fs, x): return [fs.pop(0)(x) for _ in fs[:]]", "changes its argument"),
        (APPLY_ALL, "def f(fs, x): return [g(x) for g in list(fs)]", ""),
        (SHUFFLE, "def f(xs): return reversed(xs)", ""),
        (SHUFFLE, "def f(xs): return iter(xs[:21])", "wrong answer"),
        (CURRY, "import toolz\ndef f(g): return toolz.curry(g)", ""),
        (CURRY, "def f(g): return lambda a: lambda b: g(a)", "to a function that takes (int, int)"),
        (COUNTER, "def f(start): return lambda: start", "wrong answer"),
        (COUNTER, COUNTER, ""),
        (UNBOUND.format("key"), UNBOUND.format("'x'"), ""),
    ],
)
def test_verdict_for_functions_iterators_and_exceptions(exercise, answer, expected_text):
    mark = grade_answer(exercise, answer)
    assert mark.verdict == ("wrong" if expected_text else "pass") and expected_text in mark.message


def build_exercise_forbidding(forbidden_name):
    return f"@task(forbid=({forbidden_name!r},))\ndef f(xs: list[int]) -> list[int]: return xs[:]"


@pytest.mark.parametrize(
    ("forbidden_name", "answer", "verdict"),
    [
        (
            "sum",
            "class K:\n  def __init__(self): self.sum = 0\ndef f(xs): return xs[K().sum:]",
            "pass",
        ),
        ("count", "@dataclass\nclass K: count: int\ndef f(xs): return xs[K(0).count:]", "pass"),
        ("count", "@dataclass\nclass K: count: int\ndef f(xs): return xs[xs.count(''):]", "wrong"),
        (
            "reduce",
            "from functools import reduce\ndef f(xs):\n  def reduce(x): return x\n  return reduce(xs)",
            "pass",
        ),
        (
            "map",
            "def map(g, xs): ...\nfrom toolz import map\ndef f(xs): return list(map(int, xs))",
            "wrong",
        ),
        (
            "map",
            "from toolz import map\ndef map(g, xs): return xs\ndef f(xs): return map(int, xs)",
            "pass",
        ),
        (
            "take",
            "def take(n, xs): ...\nfrom toolz import *\ndef f(xs): return list(take(99, xs))",
            "wrong",
        ),
        (
            "map",
            "def f(xs): return map(int, xs)\ndef f(xs): return xs and [xs[0], *f(xs[1:])]",
            "pass",
        ),
        ("map", "def f(xs): return list(map(int, xs))\nf = [f][0]", "wrong"),
        ("%", "def f(xs): return xs[0 % 1:]", "wrong"),
        ("%", "def f(xs): return xs[len('%') - 1:]  # %", "pass"),
        ("*", "def f(xs): return [*xs]", "pass"),
        ("for", "def f(xs): return [x for x in xs]", "wrong"),
        ("while", "def _g(xs):\n  while True: return xs\ndef f(xs): return _g(xs)", "wrong"),
        ("while", "def _g(xs):\n  while True: return xs\ndef f(xs): return xs", "pass"),
    ],
)
def test_forbidden_name_in_python(forbidden_name, answer, verdict):
    assert grade_answer(build_exercise_forbidding(forbidden_name), answer).verdict == verdict


ID = "(fn x : int => x)"


@pytest.mark.slow
@for_each_compiler
@pytest.mark.parametrize(
    ("forbidden_name", "answer", "line"),
    [
        ("map", f"local fun map x = x in val a = map 1 end\nfun f xs = map {ID} xs", 2),
        ("map", f"fun f xs =\n(let fun map x = x in map 1 end;\nmap {ID} xs)", 3),
        ("map", "fun f (xs : int list) = let fun map x = x in map xs end", 0),
        ("map", f"fun g xs = map {ID} xs fun f (xs : int list) = xs", 0),
        ("map", f"fun g x = x +\nstructure A = struct\nfun f xs = List.map {ID} xs end", 3),
        ("List.filter", "open Int List\nfun f (xs : int list) = filter (fn _ => true) xs", 2),
        ("List.map", "fun f xs = valOf (Option.map (fn x => x) (SOME (xs : int list)))", 0),
        ("List", "fun f (xs : int list) = rev (rev xs)", 1),
        ("List.concat", "val n = 1\nval f = List.concat o map (fn x : int => [x])", 2),
        ("#1", "fun f (xs : int list) = #1 (xs, 0)", 1),
        ("#1", "fun f (xs : int list) = #2 (1, xs)", 0),
        ("while", "fun f (xs : int list) = (while false do (); xs)", 1),
        ("*", "fun g (p : int * int list) = #2 p\nfun f xs = g (1, xs)", 0),
        ("@", "fun f (xs : int list) = xs @ []", 1),
        ("o", "fun f (xs : int list) = (rev o rev) xs", 1),
    ],
)
def test_forbidden_name_in_sml(compiler, forbidden_name, answer, line):
    mark = grade_answer(build_exercise_forbidding(forbidden_name), answer, compiler)
    expected_message = (
        f"the answers are right, but line {line} uses {forbidden_name}, which this task forbids"
    )
    assert (mark.verdict, mark.message) == (("wrong", expected_message) if line else ("pass", ""))


@pytest.mark.parametrize("forbidden_name", ["recursion", "[::-1]", "for loops", "import"])
def test_forbidden_name_is_rejected_when_unenforceable(forbidden_name):
    with pytest.raises(CannotCheck, match=r"week.py:\d+: the ban on .* cannot be enforced"):
        load_cached_suite(EXERCISE_IMPORTS + build_exercise_forbidding(forbidden_name))


@for_each_compiler
@pytest.mark.parametrize(
    "answer",
    [
        "infix plus\nfun a plus b = !(ref a) @ b\nfun f (xs : int list) = xs plus []",
        "infix 5 ++\nfun [] ++ ys = !(ref ys) | xs ++ _ = xs\nfun f (xs : int list) = xs ++ []",
        "infix by\nfun (a by b) c = !(ref a)\nfun f (xs : int list) = (xs by 0) 0",
    ],
)
def test_style_check_includes_sml_infix_helper(compiler, answer):
    exercise = "@task(functional=True)\ndef f(xs: list[int]) -> list[int]: return xs[:]"
    assert "functional style is required" in grade_answer(exercise, answer, compiler).message


def test_exercise_is_rejected_when_reference_solution_exhausts_iterator():
    exercise_header = "from typing import Iterator\ndef f(a: Iterator[int]) -> Iterator[int]:\n"
    with pytest.raises(CannotCheck, match=r"^week.py:3: .*StopIteration"):
        load_cached_suite(f"{exercise_header}  while True: yield next(a) + next(a)")


def test_report_omits_memory_addresses():
    exercise = "def f(g: Callable[[list[int]], int]) -> int: return g([])"
    mark = grade_answer(exercise, "def f(g): return print(map(abs, [])) or g(map(abs, []))")
    assert "(<map object>)" in mark.message and mark.printed == "<map object>\n"
