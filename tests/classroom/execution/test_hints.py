"""Hints for common beginner errors in Python and SML."""

import pytest

from trickfold.classroom.languages.python.language import PYTHON

from helpers import for_each_compiler
from marked import grade_source

EXERCISE = "def f(ns: list[int]) -> list[int]: return [n + 1 for n in ns]"


FOLD_DRAW = """
from collections.abc import Callable
Draw = Entrant | Contest
def fold_draw(one: Callable[[int], int], two: Callable[[int, int], int], draw: Draw) -> int:
    if isinstance(draw, Entrant): return one(draw.player)
    return two(fold_draw(one, two, draw.left), fold_draw(one, two, draw.right))
"""


def build_report(language, answer):
    return str(grade_source(language, answer, EXERCISE, seconds=1))


@pytest.mark.parametrize(
    ("answer", "expected_hint"),
    [
        ("def f(ns): return [1] + f(ns)", "needs a case that stops"),
        ("def f(ns): return map(lambda n: n + 1, ns)", "Put list(...) round it"),
        ("def f(ns): return (n + 1 for n in ns)", "Put list(...) round it"),
        (
            "def f(ns): return reduce(lambda a, n: a + [n + 1], ns, [])",
            "from functools import reduce",
        ),
        ("def f(ns): return list(concat([n + 1] for n in ns))", "from toolz import concat"),
        ("f = compose_left(list, list)", "from toolz import compose_left"),
        ("def f(ns): return itertools.chain(ns)", "import itertools"),
        ("def f(ns):\n match ns:\n  case Nil: return 1\n  case _: return 2", "as in Nil()"),
        ("def f(ns): return nss", "Did you mean ns?"),
        ("def f(ns): return [first]", "Is first misspelt"),
        ("def f(ns): return [first(ns)]", "from toolz import first"),
        ("def f(ns): return ns.cuont(1)", "Did you mean count?"),
        ("def f(ns): return sorted([ns], key=f)[0]", "needs a case that stops"),
        ("def f(ns):\n  more = [n + 1 for n in ns]\nreturn more", "Indent line 3"),
        ("def f(ns):\n  if ns:\n    x = 1\nif ns:\n  return 1", "Indent line 4"),
        ("def f(ns):\nreturn ns", "Indent that line"),
        ("def f(ns):", "Indent the lines below"),
        ("  def f(ns):\n    return ns", "Move the def to the margin"),
        ("def g():\n  return 1\n  def f(ns):\n    return ns", "def on line 3 is indented"),
        (">>> def f(ns):\n...     return ns", "Delete each >>>"),
        ("def f(ns): return [n – 1 for n in ns]", "Type - in its place"),
        ("def f(ns):\n  if not ns: return []\n  print(ns)", "line 3 prints its answer"),
        ("def f(ns):\n  if not ns: print([])\n  else: return ns", "line 2 prints its answer"),
    ],
)
def test_python_error_message_includes_hint(answer, expected_hint):
    assert expected_hint in str(
        grade_source(PYTHON, answer, EXERCISE, seconds=1).functions["f"].message
    )


@pytest.mark.slow
@for_each_compiler
@pytest.mark.parametrize(
    ("answer", "expected_hint"),
    [
        ("fun f (ns : int list) = 1 :: f ns", "needs a case that stops"),
        ("fun f ns = if ns == [] then [] else ns", "with =, not =="),
        ("fun f ns = if null ns and true then [] else ns", "andalso"),
        ("fun f ns = if null ns or false then [] else ns", "orelse"),
        ("fun f ns = map (fn n => n - (-1)) ns", "as in ~1"),
        ("fun f ns = if null ns then [-1] else ns", "as in ~1"),
        ("fun f ns = map (fn n => n – 1) ns", "Type - in its place"),
        ("fun f ns = if “a” = “a” then ns else []", "a curly quote"),
        ("fun f\u00a0ns = ns", "no-break space"),
        ("fun f ns = [foldl (op*) true ns]", "(op * )"),
        (
            'fun f ns = map (fn n => n + 1) ns\nfun f (ns : int list) : int list = raise Fail "NotYetImplemented"',
            "defined twice, on line 1 and line 2",
        ),
    ],
)
def test_sml_report_includes_hint(compiler, answer, expected_hint):
    assert expected_hint in build_report(compiler, answer)


@for_each_compiler
def test_sml_syntax_hint_is_omitted_for_valid_syntax(compiler):
    assert "SML writes" not in build_report(
        compiler, "fun f ns = g (ns - 1)\nand g (x : int list) = x"
    )


@pytest.mark.parametrize(
    "return_expression",
    ["at_contest(left, right)", "at_contest(at_entrant(left), at_entrant(right))", "None"],
)
def test_counterexample_shows_separate_lambda_per_function_argument(return_expression):
    answer = f"""
from dataclasses import dataclass
@dataclass(frozen=True)
class Entrant: player: object
@dataclass(frozen=True)
class Contest: left: object; right: object
def fold_draw(at_entrant, at_contest, draw):
    match draw:
        case Entrant(player): return at_entrant(player)
        case Contest(left, right): return {return_expression}
"""
    exercise = answer.partition("def fold_draw")[0].replace(
        "object; right: object", '"Draw"; right: "Draw"'
    )
    exercise = exercise.replace("player: object", "player: int") + FOLD_DRAW
    mark = grade_source(PYTHON, answer, exercise).functions["fold_draw"]
    assert mark.verdict == "wrong" and mark.call.count("lambda") == 2
