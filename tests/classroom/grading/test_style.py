"""Functional style warnings, and the content and practice mode of the tutorial."""

import re

import pytest

from trickfold import DECK, bridge, card_score, expect, trace
from trickfold.classroom.execution.program import resolve_dependencies
from trickfold.classroom.exercises import tutorial
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.languages.sml.language import POLYML
from trickfold.classroom.specification.loader import find_exercise
from trickfold.classroom.specification.model import BUILTIN_EXERCISES

from helpers import ROOT
from marked import collect_failures, for_each_language, grade_source, load_cached_suite

SUM_EXERCISE = (
    "def total(items: list[int]) -> int: return sum(items)\ndef same(n: int) -> int: return n"
)
IMPERATIVE_ANSWERS = {
    "py": "def _add(items):\n    n = 0\n    for item in items:\n        n += item\n    return n\n"
    "def total(items): return _add(items)\ndef same(n): return n",
    "sml": "fun add items =\n  let val n = ref 0\n  in\n"
    "  app (fn item => n := !n + item) items; !n end\n"
    "fun total items = add items\nfun same n = n",
}


def find_style_warnings(language, source):
    """Return the sorted (line, description) style warnings for `f` and its dependencies."""
    definitions = language.parse_program("", source, {}).definitions
    style_warnings = {
        warning
        for definition in resolve_dependencies(definitions, "f", language is POLYML)
        for warning in definition.style_warnings
    }
    return [(warning.line, warning.found) for warning in sorted(style_warnings)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("while a: pass", [(2, "a while loop")]),
        ("a = a + 1", [(2, "a is reassigned")]),
        ("b = 1\nif a:\n    b = 2", [(4, "b is reassigned")]),
        ("b = 0\nreturn [b := b + x for x in a]", [(3, "b is reassigned")]),
        ("global b", [(2, "global b")]),
        ("def g():\n    nonlocal a", [(3, "nonlocal a")]),
        ("a[0] = 1", [(2, "a is mutated")]),
        ("return a.pop()", [(2, ".pop() mutates")]),
        ("a.remove(1)", [(2, ".remove() mutates")]),
        ("b = set()\nreturn [x for x in a if not b.add(x)]", [(3, ".add() mutates")]),
        ("return list(map(a.append, [1]))", [(2, ".append() mutates")]),
        ("return a.update, a.sort", []),
        ("return [x for x in a], {x for x in a}, sum(x for x in a), sorted(a)", []),
        ("if a:\n    b = 1\nelse:\n    b = 2\nc, _, _ = b\nreturn c", []),
        ("if a:\n    b = 1\n    return b\nb = 2", []),
        ("match a:\n    case 1:\n        b = 1\n    case _:\n        b = 2", []),
        ("bigger = Hand(a).add(a[0])\nreturn bigger.remove(a[0])", []),
        ("# for x in a: a.append(x)\nreturn 'while global'", []),
    ],
)
def test_python_style_warnings_in_function_body(body, expected):
    assert find_style_warnings(PYTHON, "def f(a):\n" + re.sub("(?m)^", "    ", body)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("seen = set()\ndef f(a): return [x for x in a if seen.add(x)]", [(2, ".add() mutates")]),
        ("seen = set()\ndef f(seen): return seen.add(1)", []),
        ("def append(a): return a\ndef f(a): return a.append(1)", [(2, ".append() mutates")]),
        ("class A:\n  def pop(self): return A()\ndef f(a): return a.pop()", []),
        (
            "T = {}\nfor n in 1, 2: T[n] = n\ndef f(a): return T[a]",
            [(2, "T is mutated"), (2, "a for loop")],
        ),
        ("def g(a): a.pop()\ndef f(a):\n  def g(): return 1\n  return g()", []),
        ("def g(a): a.pop()\ndef f(a): return g(a), lambda g: g", [(1, ".pop() mutates")]),
        ("class E(Exception):\n  def __init__(self): self.a = 1\ndef f(a): raise E()", []),
        ("class A:\n  def append(self): ...\ndef f(a): a.append(1)", [(3, ".append() mutates")]),
        ("if True:\n  def f(a): a.pop()", [(2, ".pop() mutates")]),
        ("def f(a): ...\n@f.register\ndef _(a: list): a.pop()", [(3, ".pop() mutates")]),
        ("T = {}\nfor n in T: print(n)\ndef f(a): return T[a]", []),
    ],
)
def test_python_style_warnings_outside_function_body(source, expected):
    assert find_style_warnings(PYTHON, source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("val n = ref 0\nfun f () = n:= 1", [(1, "a ref"), (2, "an assignment, :=")]),
        ("fun f () = while true do ()", [(1, "a while loop")]),
        ("fun f n = Array.sub (Array.array (1, n), 0)", [(1, "an array")]),
        ('(* ref (* while *) := *) fun f prefer = "ref := \\" while" ^ str #"\\""', []),
        ("val n = ref 0\nfun f n = n", []),
        ("val n = ref 0\nfun f () = #n {n = 1}", []),
        ("infix >>\nfun a >> b = ref a\nfun f a = a >> a", [(2, "a ref")]),
        ("fun g () = ref 0 and f () = 1", []),
        ("local fun g () = ref 0 in fun f () = 1 fun h () = g () end", []),
        ("fun g () = ref 0\nfun g () = 0\nfun f () = g ()", []),
    ],
)
def test_sml_style_warnings(source, expected):
    assert find_style_warnings(POLYML, source) == expected


@for_each_language
def test_style_warning_fails_task_only_when_functional_is_required(language):
    result = grade_source(language, IMPERATIVE_ANSWERS[language.suffix], SUM_EXERCISE)
    style = result.functions["total"].style
    assert result and result.functions["same"].style == ()
    assert style[-1].line == 4 and all(
        "chapter" not in warning.advice and "fold" in warning.advice for warning in style
    )
    assert collect_failures(
        grade_source(language, IMPERATIVE_ANSWERS[language.suffix], SUM_EXERCISE, functional=True)
    ) == {"total": "wrong"}


@pytest.mark.slow
def test_practice_report_shows_only_next_task():
    starter = LANGUAGES["py"].format_starter(load_cached_suite("tutorial"))
    first_task_solved = starter.replace(
        "raise NotImplementedError", "return card.suit in ('Hearts', 'Diamonds')", 1
    )
    with_loop = first_task_solved.replace(
        "raise NotImplementedError", "while True: return hand + [card]", 1
    )
    report = str(grade_source(PYTHON, first_task_solved, "tutorial")).splitlines()
    assert report[0].startswith("ann.py: 1 of ") and report[2] == "  Next: with_card"
    assert len(report) == 4  # no hint is shown before the first attempt
    loop_report = str(grade_source(PYTHON, with_loop, "tutorial"))
    assert "functional style is required" in loop_report and "(tutorial chapter" in loop_report
    assert "Every task is done" in str(
        grade_source(PYTHON, BUILTIN_EXERCISES["tutorial"].read_text(), "tutorial")
    )


def test_tutorial_chapter_lists_its_tasks_in_last_section():
    tasks = find_exercise("tutorial").tasks
    chapters = [int(re.match(r"Chapter (\d+)", task.docstring)[1]) for task in tasks]
    assert (
        len(tasks) >= 20
        and chapters == sorted(chapters)
        and all(task.options.hint for task in tasks)
    )
    for task, chapter in zip(tasks, chapters, strict=True):
        (page,) = (ROOT / "docs/tutorial").glob(f"{chapter}-*.md")
        assert f"`{task.name}`" in page.read_text(encoding="utf-8").rpartition("\n## ")[2]


def test_tutorial_covers_higher_order_functions_and_result_types():
    tasks = [task.declared_signature for task in find_exercise("tutorial").tasks]
    assert (
        sum(
            any("Callable" in descriptor.python for descriptor in task.parameters) for task in tasks
        )
        >= 6
    )
    assert sum(task.return_type.python.startswith("Callable") for task in tasks) >= 3
    assert sum(task.return_type.python.startswith(("Maybe", "Result")) for task in tasks) >= 2


@pytest.mark.slow
def test_tutorial_has_no_exercise_warnings():
    assert list(generate_suite_warnings(load_cached_suite("tutorial"))) == []


def test_tutorial_final_tasks_match_library_rules():
    for seed in range(20):
        setup = bridge.draw_setup(seed)
        final_state = bridge.play_setup(setup, seed)
        initial_state = expect(bridge.start(setup.hands, setup.trump, setup.leader))
        states = map(expect, trace(initial_state, final_state.played))
        seeds = [
            state.legal_plays.index(card)
            for card, state in zip(final_state.played, states, strict=False)
        ]
        hands = list(map(list, setup.hands))
        assert tutorial.play_deal(hands, setup.trump, setup.leader, seeds) == list(
            final_state.winners
        )
    assert list(map(tutorial.penalty, DECK)) == list(map(card_score, DECK))
