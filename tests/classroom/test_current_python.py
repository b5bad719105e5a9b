"""Exercises and answers that use the syntax and the library of Python 3.12 to 3.15."""

import json
import sys

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.languages.sml.validation import validate_for_sml
from trickfold.classroom.pipeline import BatchGrader
from trickfold.classroom.submissions.discovery import collect_single_student
from trickfold.site.packing import python_zip

from marked import collect_failures, grade_source, load_cached_suite

IS_3_15 = sys.version_info >= (3, 15)
NEWER_VERDICT = "pass" if IS_3_15 else "not-run"
IMPORTS = """\
from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol, TypeIs, TypeVar
from trickfold.classroom import Settings, abstract, provided, task
"""
COUNT = "def count(rows: list[list[int]]) -> int: return sum(map(len, rows))"


def grade(directory, exercise, answer, suffix=".py", **options):
    """Return the mark of the task `count`. For a notebook, `answer` is its one cell."""
    (directory / "week.py").write_text(IMPORTS + exercise)
    submission = directory / "ann" / f"week{suffix}"
    submission.parent.mkdir()
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": answer}]})
    submission.write_text(notebook if suffix == ".ipynb" else answer)
    return check(directory / "week.py", submission, **options).functions["count"]


PYTHON_3_14_ANSWERS = [
    "def count[T](rows: list[list[T]]) -> int: return sum(map(len, rows))",
    "type Rows[T = int] = list[list[T]]\ndef count(rows: Rows): return sum(map(len, rows))",
    'def count(rows): return len(f"{"".join("x" for row in rows for _ in row)}")',
    "def count(rows): return sum(len(part.value) for row in rows for part in t'{row}')",
    "def count(rows):\n try: return sum(map(len, rows))\n except TypeError, KeyError: return 0",
    "from functools import Placeholder, partial\ncount = partial(\n"
    "    lambda rows, start: sum(map(len, rows), start), Placeholder, 0)",
    "def count(rows: Later) -> Later: return sum(map(len, rows, strict=True))",
    "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass Total:\n"
    "    start: ClassVar[int] = 0\n    value: int\n"
    "def count(rows): return Total(sum(map(len, rows))).value",
    "from __future__ import annotations\nfrom dataclasses import dataclass\n"
    "from typing import ClassVar\n@dataclass\nclass Total:\n"
    "    start: ClassVar[int] = 0\n    value: int\n"
    "def count(rows): return Total(sum(map(len, rows))).value",
]
PYTHON_3_15_ANSWERS = [
    "def count(rows): return len([*row for row in rows])",
    "def count(rows): return len(list(*row for row in rows))",
    "def count(rows):\n    pairs = ({(i, j): 0 for j in range(len(r))} for i, r in enumerate(rows))\n"
    "    return len({**pair for pair in pairs})",
    "def count(rows): return sum(map(len, frozendict(enumerate(rows)).values()))",
    "END = sentinel('END')\ndef count(rows): return sum(len(r) for r in rows if r is not END)",
    "lazy import itertools\ndef count(rows): return len(list(itertools.chain(*rows)))",
    "lazy from itertools import chain\ndef count(rows): return len(list(chain(*rows)))",
    "from math.integer import isqrt\ndef count(rows): return isqrt(sum(map(len, rows)) ** 2)",
    "import math\ndef count(rows): return int(math.fmax(0, sum(map(len, rows))))",
    "def count(rows):\n match len(rows):\n  case +0: return 0\n return sum(map(len, rows))",
]
both_formats = pytest.mark.parametrize("suffix", [".py", ".ipynb"])


@pytest.mark.slow
@both_formats
@pytest.mark.parametrize("answer", PYTHON_3_14_ANSWERS)
def test_python_3_14_answer_passes(tmp_path, answer, suffix):
    exercise = f"@task(forbid=('list', 'sorted'))\n{COUNT}"
    assert grade(tmp_path, exercise, answer, suffix, functional=True).verdict == "pass"


@pytest.mark.slow
@both_formats
@pytest.mark.parametrize("answer", PYTHON_3_15_ANSWERS)
def test_python_3_15_answer_passes_or_names_version(tmp_path, answer, suffix):
    exercise = f"@task(forbid=('sorted', 'while'))\n{COUNT}"
    mark = grade(tmp_path, exercise, answer, suffix, functional=True)
    assert mark.verdict == NEWER_VERDICT
    assert ("Python 3.15" in mark.message) != IS_3_15


@pytest.mark.parametrize(
    ("answer", "module"),
    [
        ("lazy import util\ndef count(rows): return util.count(rows)", COUNT),
        ("lazy from util import count", COUNT),
        ("from util import count", "def count(rows): return len([*row for row in rows])"),
    ],
)
def test_python_3_15_answer_in_two_files(tmp_path, answer, module):
    (directory := tmp_path / "ann").mkdir()
    (directory / "week.py").write_text(answer)
    (directory / "util.py").write_text(module)
    test_suite = load_cached_suite(COUNT)
    submissions = collect_single_student([str(directory)], test_suite.exercise, None).submissions
    (row,) = BatchGrader(Grader(test_suite), submissions).generate_rows()
    assert row.marks.functions["count"].verdict == NEWER_VERDICT


@pytest.mark.parametrize(
    ("forbidden", "answer"),
    [
        ("chain", "lazy from itertools import chain as c\ndef count(r): return len([*c(*r)])"),
        (
            "len",
            "def count(rows): return sum({**{i: len(r)} for i, r in enumerate(rows)}.values())",
        ),
        ("for", "def count(rows): return len([*row for row in rows])"),
    ],
)
def test_forbid_sees_through_python_3_15_syntax(tmp_path, forbidden, answer):
    mark = grade(tmp_path, f"@task(forbid=({forbidden!r},))\n{COUNT}", answer)
    assert mark.verdict == ("wrong" if IS_3_15 else "not-run")


def test_undefined_variable_named_sentinel_is_a_crash(tmp_path):
    answer = "def count(rows): return len([sentinel])"
    assert grade(tmp_path, COUNT, answer).verdict == ("wrong" if IS_3_15 else "crashed")


def test_max_heap_functions_count_as_mutation(tmp_path):
    answer = "from heapq import *\ndef count(r): return heapify_max([]) or sum(map(len, r))"
    assert grade(tmp_path, COUNT, answer, functional=True).verdict == "wrong"


def test_equal_frozendict_passes_for_dict(tmp_path):
    exercise = "def count(words: list[str]) -> dict[str, int]: return {w: len(w) for w in words}"
    answer = "def count(words): return frozendict({w: len(w) for w in words})"
    assert grade(tmp_path, exercise, answer).verdict == NEWER_VERDICT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("depth", "answer"),
    [
        (2000, "def count(n): return sorted([n], key=lambda k: n and count(k - 1))[0]"),
        (
            10_000,
            "import functools, sys\nsys.setrecursionlimit(20_000)\n@functools.cache\ndef count(n): return n and count(n - 1) + 1",
        ),
    ],
)
def test_deep_recursion_through_builtin_passes(tmp_path, depth, answer):
    exercise = (
        f"@task(when=lambda n: 0 <= n < 9, cases=[({depth},)])\ndef count(n: int) -> int: return n"
    )
    assert grade(tmp_path, exercise, answer).verdict == "pass"


# Each has its declarations, one task whose header the starter must repeat, and a wrong body.
EXERCISES = {
    "constraints": (
        "",
        "def biggest[N: (int, float)](a: N, b: N) -> N:",
        "return a if a - b > 0 else b",
        "return int(max(a, b))",
    ),
    "bound": ("", "def biggest[N: int](a: N, b: N) -> N:", "return max(a + 0, b)", "return a"),
    "union bound": ("", "def half[N: int | float](a: N) -> float:", "return a / 2", "return a // 1 / 2"),
    "abstract bound": ("", "def size[K: Hashable](keys: list[K]) -> int:", "return len(set(keys))", "return len(keys)"),
    "protocol bound": (
        "class Ordered(Protocol):\n    def __lt__(self, other): ...",
        "def least[T: Ordered](a: T, b: T) -> T:",
        "return min(a, b)",
        "return min(a + 0, b)",
    ),
    "parameter order": (
        "@dataclass(frozen=True)\nclass Ok[T]:\n    value: T\n\n\n"
        "@dataclass(frozen=True)\nclass Err[X]:\n    error: X\n\n\n"
        "type Res[E, T] = Ok[T] | Err[E]",
        "def size(result: Res[str, int]) -> int:",
        "return result.value + 1 if isinstance(result, Ok) else len(result.error)",
        "return 0",
    ),
    "default": (
        "@dataclass(frozen=True)\nclass Box[T = int]:\n    item: T",
        "def unbox(box: Box[int]) -> int:",
        "return box.item + 1",
        "return box.item",
    ),
    "recursive alias": (
        "type Cons[A] = tuple[A, Cons[A]] | None",
        "def prepend[A](item: A, rest: Cons[A]) -> Cons[A]:",
        "return item, rest",
        "return item, rest and (rest[0], None)",
    ),
    "recursive list": (
        "type Nest = list[Nest]",
        "def depth(nest: Nest) -> int:",
        "return 1 + max(map(depth, nest), default=0)",
        "return 2 if nest else 1",
    ),
    "mapping": ("", "def total(counts: Mapping[str, int]) -> int:", "return sum(counts.values())", "return len(counts)"),
    "literal": (
        "",
        "def flip(side: Literal['left', 'right'] | None) -> Literal[1, 2]:",
        "return {'left': 1, 'right': 2, None: 1}[side]",
        "return 1",
    ),
    "type guard": ("", "def is_set(n: int | None) -> TypeIs[int]:", "return n is not None", "return bool(n)"),
    "keyword only": (
        "@dataclass(frozen=True, kw_only=True)\nclass Span:\n    start: int\n    end: int",
        "def flip(span: Span) -> Span:",
        "return Span(start=span.end, end=span.start)",
        "return span",
    ),
    "one keyword only": (
        "@dataclass(frozen=True)\nclass Span:\n    start: int = field(kw_only=True)\n    end: int",
        "def flip(span: Span) -> Span:",
        "return Span(span.start, start=span.end)",
        "return span",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_keeps_its_declarations_and_is_graded(name):
    declarations, header, correct_body, wrong_body = EXERCISES[name]
    exercise = f"{IMPORTS}{declarations}\n{header}\n    {correct_body}"
    text = generate_python_starter(load_cached_suite(exercise))
    assert declarations in text and header in text
    verdicts = [
        set(
            collect_failures(
                grade_source(PYTHON, text.replace("raise NotImplementedError", body), exercise)
            ).values()
        )
        for body in (correct_body, wrong_body)
    ]
    assert verdicts[0] == set() and verdicts[1] in ({"wrong"}, {"crashed"})


def test_type_var_exercise_has_starter_with_type_parameters():
    exercise = (
        IMPORTS
        + """
A, N = TypeVar("A"), TypeVar("N", int, float)
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node(Generic[A]):
    left: "Tree[A]"
    item: A
Tree = Leaf | Node[A]
@provided
@dataclass
class Box(Generic[A]):
    item: A
    def scale(self, factor: N) -> N: return factor
def total(tree: Tree[N]) -> list[N]:
    return [] if tree == Leaf() else [*total(tree.left), tree.item * 2 - tree.item]
"""
    )
    text = generate_python_starter(load_cached_suite(exercise))
    assert not any(name in text for name in ("TypeVar", "Generic", "__future__"))
    for declaration in (
        "class Node[A]:\n    left: Tree[A]\n    item: A",
        "type Tree[A] = Leaf | Node[A]",
        "class Box[A]:",
        "def scale[N: (int, float)](self, factor: N)",
        "def total[N: (int, float)](tree: Tree[N]) -> list[N]:",
    ):
        assert declaration in text
    assert collect_failures(grade_source(PYTHON, text, exercise)) == {"total": "unimplemented"}
    assert grade_source(PYTHON, exercise, exercise)


@pytest.mark.parametrize("name", ["constraints", "recursive alias", "mapping"])
def test_python_only_exercise_is_refused_for_sml(name):
    declarations, header, body, _ = EXERCISES[name]
    with pytest.raises(CannotCheck, match="still works for Python"):
        validate_for_sml(load_cached_suite(f"{IMPORTS}{declarations}\n{header}\n    {body}"))


@pytest.mark.parametrize(
    "exercise",
    [
        "def count(d: frozendict[str, int]) -> frozendict[str, int]: return d | {'a': 1}",
        "def count(rows: list[list[int]]) -> int: return len([*row for row in rows])",
        "def count(d: list[dict[str, int]]) -> dict[str, int]: return {**one for one in d}",
        "lazy from trickfold import Card\ndef count(card: Card) -> int: return card.value",
    ],
)
def test_python_3_15_exercise_works_or_names_version(exercise):
    if IS_3_15:
        assert grade_source(PYTHON, exercise, exercise)
        assert collect_failures(
            grade_source(PYTHON, generate_python_starter(load_cached_suite(exercise)), exercise)
        ) == {"count": "unimplemented"}
    with pytest.raises(CannotCheck, match=r"Python 3\.14, which lacks" if IS_3_15 else r"3\.15"):
        python_zip(load_cached_suite(exercise))
