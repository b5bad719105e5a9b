"""Instructor-defined exercises, covering every type that Python and SML share."""

import os
import subprocess
import sys
from hashlib import sha256

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.generation import generator
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES

from helpers import for_each_compiler, run_sml
from marked import (
    collect_cases_by_task,
    collect_failures,
    for_each_language,
    grade_source,
    load_cached_suite,
    make_suite,
)

EXERCISE = '''\
"""Shapes (* and piles *)."""
from __future__ import annotations
from dataclasses import dataclass
from enum import Enum
from typing import Optional
from trickfold import Card, Face, Num, Rank, Seat, Suit, Trick
from trickfold.classroom import task

class EmptyPile(Exception): ...
class TooMany(Exception): ...

class Color(Enum):
    RED = "r"
    DARK_BLUE = "b"

@dataclass(frozen=True)
class Dot: ...

@dataclass(frozen=True)
class Line:
    length: int
    color: Color

@dataclass(frozen=True)
class Group:
    shapes: Shapes

    def _secret(self): return "SECRET"

Shape = Dot | Line | Group
Shapes = list[Shape]
Pair = tuple[str, bool]

def _secret(card): return min(card.value, 10)

def top(pile: list[Card]) -> Card:
    """The first card. Raise EmptyPile if there is none."""
    if not pile:
        raise EmptyPile("SECRET")
    return pile[0]

def without(pile: list[Card], card: Card, error: Exception) -> list[Card]:
    if card not in pile:
        raise error
    return pile[: pile.index(card)] + pile[pile.index(card) + 1 :]

def worth(pile: list[Card]) -> int:
    return sum(map(_secret, pile))

def is_bust(pile: list[Card], goal: int) -> bool:
    return worth(pile) > goal

@task(points=2.5, when=lambda items, n: n >= 0, cases=[([424242], 0)], any_order=True)
def first(items: list[int], n: int) -> list[int]:
    return items[:n]

def ink(shape: Shape) -> int:
    match shape:
        case Line(length, color):
            return length * (2 if color is Color.RED else 1)
        case Group(shapes):
            return sum(map(ink, shapes))
    return 1

def wrapped(shape: "Shape | None") -> Shape:
    return Group([shape, Dot()]) if shape else Dot()

def shout(pair: Pair) -> Optional[str]:
    return pair[0] + '"!' if pair[1] else None

def led(trick: Trick, rank: Rank) -> tuple[Seat, Suit, Rank]:
    return trick.leader, trick.cards[3].suit, rank

def answer() -> int:
    return -42
'''
SML_SOLUTION = """\
datatype suit = Spades | Hearts | Diamonds | Clubs
datatype rank = Num of int | Ace | King | Queen | Jack
datatype seat = West | South | East | North
datatype color = DarkBlue | Red
datatype shape = Group of shape list | Line of int * color | Dot
exception TooMany
exception EmptyPile
fun top [] = raise EmptyPile | top (card :: _) = card
fun without ([], _, e) = raise e
  | without (c :: rest, card : suit * rank, e) =
      if c = card then rest else c :: without (rest, card, e)
fun worth pile = foldl (fn ((_ : suit, Num n), sum) => sum + n | (_, sum) => sum + 10) 0 pile
fun is_bust (pile, goal) = worth pile > goal
fun first (items : int list, n) = rev (List.take (items, Int.min (n, length items)))
fun ink Dot = 1
  | ink (Line (n, color)) = if color = Red then 2 * n else n
  | ink (Group shapes) = foldl op+ 0 (map ink shapes)
fun wrapped NONE = Dot | wrapped (SOME shape) = Group [shape, Dot]
fun shout (text, loud) = if loud then SOME (text ^ "\\"!") else NONE
fun led ((leader, cards : (suit * rank) list), rank) = (leader, #1 (List.last cards), rank)
fun answer () = ~42
"""
CORRECT_SOURCES = {"py": EXERCISE, "sml": SML_SOLUTION}


@for_each_language
@pytest.mark.slow
def test_correct_solution_passes_and_starter_leaks_no_solution(language):
    results = grade_source(language, CORRECT_SOURCES[language.suffix], EXERCISE, functional=True)
    assert (collect_failures(results), results.score, results.max_score) == ({}, 11.5, 11.5)
    starter = LANGUAGES[language.suffix].format_starter(load_cached_suite(EXERCISE))
    assert "The first card. Raise EmptyPile" in starter and "Shapes (" in starter
    assert not any(word in starter.lower() for word in ("secret", "424242", "@task", "42"))
    starter_results = grade_source(language, starter, EXERCISE)
    assert (
        set(collect_failures(starter_results).values()),
        starter_results.passed,
        starter_results.notes,
    ) == ({"unimplemented"}, 0, ())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "expected_call"),
    [
        ('raise EmptyPile("SECRET")', "raise TooMany", "top([])"),
        ('raise EmptyPile("SECRET")', "return None", "top([])"),
        ("raise error", "raise EmptyPile", "without([], Card("),
        ("raise error", "raise Exception(*error.args)", "without([], Card("),
        (
            "pile[: pile.index(card)] + pile[pile.index(card) + 1 :]",
            "[c for c in pile if c != card]",
            "without([Card(",
        ),
        ("> goal", ">= goal", "is_bust([], 0)"),
        ("> goal", "> goal - (len(pile) > 2)", "is_bust([Card("),
        ("items[:n]", "list(set(items[:n]))", "first(["),
        ("items[:n]", "items[: n + 1]", "first([0], 0)"),
        ("sum(map(ink, shapes))", "sum(map(ink, shapes[:2]))", "ink(Group([Dot(), Dot(), Dot()]))"),
        ("pair[0] + ", "pair[0].strip() + ", "shout((' ', True))"),
    ],
)
def test_python_mutant_fails_with_reproducible_counterexample(old, new, expected_call):
    source, task_name = EXERCISE.replace(old, new), expected_call.partition("(")[0]
    results = grade_source(PYTHON, source, EXERCISE)
    result = results.functions[task_name]
    assert collect_failures(results) == {task_name: "wrong"} and result.call.count("Card(") <= 3
    assert result.call.startswith(expected_call) or (
        expected_call.startswith("ink") and result.call.count("(") <= 5
    )
    if "raise" not in old:
        script = f"{source}\nassert ({result.call}) == ({result.actual}) != ({result.expected})"
        assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.slow
@for_each_compiler
def test_sml_mutants_fail_with_reproducible_counterexamples(compiler, tmp_path):
    mutations = {
        "raise EmptyPile": "raise TooMany",
        "raise e": "raise Empty",
        "2 * n": "n",
        "text ^": '"x" ^',
    }
    source = SML_SOLUTION
    for old, new in mutations.items():
        source = source.replace(old, new, 1)
    results = grade_source(compiler, source, EXERCISE)
    assert collect_failures(results) == dict.fromkeys(("top", "without", "ink", "shout"), "wrong")
    top, ink, shout = (results.functions[name] for name in ("top", "ink", "shout"))
    assert (top.call, top.expected, top.actual) == ("top []", "raises EmptyPile", "raises TooMany")
    assertions = "".join(
        f"val true = {result.call} = {result.actual} andalso {result.call} <> {result.expected};\n"
        for result in (ink, shout)
    )
    (tmp_path / "paste.sml").write_text(f"{source};\n{assertions}")
    assert run_sml(compiler, tmp_path / "paste.sml").returncode == 0


@for_each_language
@pytest.mark.slow
def test_changed_datatype_fails_only_dependent_tasks(language):
    source = (
        CORRECT_SOURCES[language.suffix].replace("DARK_BLUE", "BLUE").replace("DarkBlue", "Blue")
    )
    assert set(collect_failures(grade_source(language, source, EXERCISE))) == {"ink", "wrapped"}


def test_printing_on_load_is_only_noted_in_custom_exercise():
    results = grade_source(PYTHON, EXERCISE + "print('hello')", EXERCISE)
    assert results and "prints as it loads: 'hello" in results.notes[0]


@pytest.mark.slow
def test_cases_are_sorted_by_size_and_deterministic_across_processes(tmp_path):
    cases = collect_cases_by_task(load_cached_suite(EXERCISE))
    sizes = [case.serialized_inputs.count(",") for case in cases["without"] if not case.is_large]
    assert sizes == sorted(sizes) and len(sizes) > 200
    assert (
        sum(card in pile[1:] for _, pile, card, _ in (case.arguments for case in cases["without"]))
        > 50
    )
    assert all(n >= 0 for _, _, n in (case.arguments for case in cases["first"]))
    script = (
        "import sys, hashlib; from trickfold.classroom.specification import loader as exercise;"
        "from trickfold.classroom.generation import suite as suite;"
        "set = suite.TestSuite(exercise.read_exercise(sys.argv[1], 'a.py'), 0);"
        "print(hashlib.sha256(repr([set.cases(t) for t in set.tasks]).encode()).hexdigest())"
    )
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    subprocess_digest = subprocess.check_output(
        [sys.executable, "-c", script, EXERCISE], text=True, env=environment
    )
    assert subprocess_digest.strip() == sha256(repr(list(cases.values())).encode()).hexdigest()
    assert (
        collect_cases_by_task(make_suite(load_cached_suite(EXERCISE).exercise, 1))["first"]
        != cases["first"]
    )


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("def f(n) -> int: return n", "no annotation for n"),
        ("def f(n: int): return n", "no annotation for its result"),
        ("def f(n: complex) -> int: return 1", "complex is not supported; use int, float"),
        ("def f(n: dict) -> int: return 1", r"needs type arguments, as in dict\[str, int\]"),
        ("def f(n: object) -> int: return 1", "use a type parameter"),
        ("def f(n: int) -> None: pass", "graded by its return value"),
        ("def f(n: Callable[..., int]) -> int: return 1", r"as in Callable\[\[int, int"),
        ("def f(n: Callable[[Callable[[], int]], int]) -> int: return 1", "cannot be generated"),
        ("def f(n: set[list[int]]) -> int: return 1", "use tuples"),
        ("def f(n: Annotated[int, 'age']) -> int: return 1", "a type and its values"),
        ("def f(n: Annotated[int, (1, 'a')]) -> int: return 1", "'a' does not fit the type int"),
        ("def list(n: list[int]) -> int: return 1", "the task list hides the type list"),
        ("def f(n: list[int]) -> list[int]: n.sort(); return n", "changes its argument n"),
        ("\n@task(forbid=(map,))\ndef f(n: int) -> int: return 1", "names in quotes"),
        ("\n@task(when=lambda: 1)\ndef f(n: int) -> int: return 1", "TypeError"),
        ("\n@task(accept=lambda a, n: a > n)\ndef f(n: int) -> int: return 1", "`accept` refuses"),
        (
            "def f(g: Annotated[Callable[[int], int], (lambda n: 1 // n,)]) -> int: return g(0)",
            "must answer every call",
        ),
        ("def f(n: int | str) -> int: return 1", "is not supported"),
        ("def f(n: 'Nothing') -> int: return 1", "not defined"),
        ("def f(*n: int) -> int: return 1", "plain parameters"),
        ("def f(n: list[Exception]) -> int: return 1", "whole type of a parameter"),
        ("def f(n: list[int]) -> int: return n[0]", r"f\(\[\]\) raised IndexError"),
        ("def f(n: int) -> int: return n / 1", "does not fit the annotations"),
        ("def f(n: int) -> int: return next(k for k in iter(int, 1) if k)", "took too long"),
        ("def f(n: int) -> int: return __import__('random').randrange(9)", "same answer"),
        ("def f(: int)", "SyntaxError"),
        ("1 / 0", "ZeroDivisionError"),
        (
            "\n@task(when=lambda n: n == 99)\ndef f(n: list[int]) -> int: return 1",
            "meet the `when`",
        ),
        ("\n@task(cases=[1])\ndef f(n: int) -> int: return 1", r"must be a tuple, \(n,\)"),
        ("\n@task(cases=[('1',)])\ndef f(n: int) -> int: return 1", "does not fit"),
        ("\n@task(points=-1)\ndef f(n: int) -> int: return 1", "points"),
        ("\n@task(any_order=True)\ndef f(n: int) -> int: return 1", "returns no list"),
        ("class A: ...\ndef f(n: A) -> int: return 1", "must be a dataclass"),
        ("\n@dataclass\nclass A: a: 'A'\ndef f(n: A) -> int: return 1", "has no base case"),
    ],
)
def test_invalid_exercise_is_rejected_with_line_number(source, expected_message, monkeypatch):
    monkeypatch.setattr(
        generator, "SOLUTION_TIMEOUT_SECONDS", 0.1 if "long" in expected_message else 20
    )
    imports = (
        "from trickfold.classroom import task; from trickfold import Suit; from enum import Enum"
    )
    line_number = 2 + source.count("\n") * source.startswith("\n")
    with pytest.raises(CannotCheck, match=f"^week.py:{line_number}: .*{expected_message}"):
        load_cached_suite(
            f"{imports}; from dataclasses import dataclass; from typing import *\n{source}\n"
        )


def test_check_accepts_exercise_and_submission_paths(tmp_path):
    (tmp_path / "week.py").write_text(EXERCISE)
    (tmp_path / "ann.py").write_text(EXERCISE.replace("-42", "42"))
    results = check(tmp_path / "week.py", tmp_path / "ann.py")
    assert not results and results.score == 10.5 and "expected: -42" in repr(results)
    with pytest.raises(CannotCheck, match="no such file"):
        check("hearts", tmp_path / "nobody.py")


def test_generated_strings_include_multiple_words():
    exercise = "def words(text: str) -> int: return len(text.split())"
    results = grade_source(PYTHON, "def words(text): return min(3, len(text.split()))", exercise)
    assert collect_failures(results) == {"words": "wrong"}


@pytest.mark.slow
def test_generated_lists_include_runs_and_sorted_lists():
    exercise = """
from trickfold import Card
def is_run(cards: list[Card]) -> bool:
    values = sorted(card.value for card in cards)
    return len(cards) >= 5 and values == list(range(values[0], values[0] + len(cards)))
def is_long_rise(ns: list[int]) -> bool: return ns[5:] != [] and ns == sorted(set(ns))
"""
    results = grade_source(PYTHON, "is_run = is_long_rise = lambda items: False", exercise)
    assert (results.passed, list(generate_suite_warnings(load_cached_suite(exercise)))) == (0, [])


def test_constant_result_warning_when_all_cases_agree():
    (warning,) = generate_suite_warnings(
        load_cached_suite("def rare(a: int, b: int) -> bool: return a * b == 10**9 + 7")
    )
    assert warning.startswith("week.py:1: warning: every case of rare has the same answer")


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("def f(n): print(n + 7)", "Is a return missing?\n      call:     f(0)"),
        ("def f(n): print(n + 7)", "printed:  '7\\n'"),
        ("import re\nfrom __future__ import annotations\nf = int", "note: ann.py:2: SyntaxError"),
        ("def f(n): return ValueError", "should raise it"),
        (
            "def g(n): return n\ndef f(n): return g(n)\ndef g(n): return 1",
            "g is defined twice, on line 1 and line 3",
        ),
        ("def f(n):\n    raise NotImplementedError\n    return n", "NotImplementedError (line 2)"),
    ],
)
def test_feedback_identifies_common_beginner_errors(source, expected_message):
    assert expected_message in str(grade_source(PYTHON, source, "def f(n: int) -> int: return n"))


@pytest.mark.parametrize(
    ("parameters", "correct_body", "incorrect_body"),
    [
        (
            "n: int",
            "n > 1 and all(n % k for k in range(2, n))",
            "n > 1 and all(n % k or n == k for k in (2, 3))",
        ),
        ("a: str, b: str", "sorted(a) == sorted(b)", "a in (b, b[::-1])"),
        ("a: str", "a.isdigit() and int(a) % 2 == 0", "a.isdigit() and int(a[0]) % 2 == 0"),
    ],
)
def test_generated_cases_detect_plausible_shortcuts(parameters, correct_body, incorrect_body):
    exercise, source = (
        f"def f({parameters}) -> bool: return {body}" for body in (correct_body, incorrect_body)
    )
    assert collect_failures(grade_source(PYTHON, source, exercise)) == {"f": "wrong"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('raise EmptyPile("SECRET")', 'raise type("Own", (EmptyPile,), {})'),
        ("def answer", "import argparse; argparse.ArgumentParser().parse_args()\ndef answer"),
    ],
)
def test_exception_subclass_and_argparse_call_pass(old, new):
    results = grade_source(PYTHON, EXERCISE.replace(old, new), EXERCISE, functional=True)
    assert (collect_failures(results), results.notes) == ({}, ())


def test_plain_class_is_accepted_for_dataclass():
    exercise = "from dataclasses import dataclass\n@dataclass\nclass Box: n: int\n"
    body = "def grown(box: Box) -> Box: return Box(box.n + 1)"
    assert grade_source(
        PYTHON, f"class Box:\n  def __init__(self, n): self.n = n\n{body}", exercise + body
    )
