"""Grading of random exercises generated from the grammar of supported types.

Add each new type to `SIMPLE_TYPES` or `COMPOUND_TYPES`.
"""

import re
from random import Random

import pytest

from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES

from helpers import for_each_compiler
from marked import collect_failures, grade_source, load_cached_suite

PRELUDE = """
from __future__ import annotations
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Generic, NamedTuple, TypeVar
from returns.maybe import Maybe
from returns.result import Result
from trickfold import Card, Rank, Seat, Suit, Trick
from trickfold.classroom import Char, Order, task
A, B = TypeVar("A"), TypeVar("B")
class Color(Enum):
    RED = 1
    DARK_BLUE = 2
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node(Generic[A]):
    left: Tree[A]
    item: A
    right: Tree[A]
Tree = Leaf | Node[A]
@dataclass(frozen=True)
class Dot: ...
@dataclass(frozen=True)
class Line:
    ends: Point
    color: Color
@dataclass(frozen=True)
class Group:
    shapes: tuple[Shape, ...]
Shape = Dot | Line | Group
class Point(NamedTuple):
    x: int
    name: str
Pair = tuple[A, A]
"""
SIMPLE_TYPES = (
    *("int", "bool", "str", "float", "Char", "Order", "A", "B"),
    *("Card", "Rank", "Suit", "Seat", "Trick", "Color", "Shape", "Line", "Point"),
    *("Annotated[int, range(-5, 5000, 5)]", "Annotated[str, ('yes', 'no')]"),
)
COMPOUND_TYPES = (
    *("list[{}]", "tuple[{}, ...]", "tuple[{}, {}]", "{} | None", "Maybe[{}]", "Result[{}, {}]"),
    *("Tree[{}]", "Pair[{}]", "Callable[[{key}], {}]", "Callable[[{key}, {key}], {}]"),
    "Callable[[], {}]",
    "Sequence[{}]",
)
PYTHON_ONLY_TYPES = ("dict[{key}, {}]", "set[{key}]", "frozenset[{key}]", "Iterator[{}]")
KEY_TYPES = (*SIMPLE_TYPES, "tuple[int, str]", "tuple[Card, ...]", "Tree[A]")
TASK_TEMPLATES = [
    # (signature after the opening parenthesis, Python body, SML body)
    ("a: {0}, n: int, b: {1}) -> tuple[{1}, int, {0}]", "b, n, a", "(b, n, a)"),
    ("a: {0}, b: {0}) -> {0}", "b", "b"),
    ("f: Callable[[{key}], {0}], a: {key}) -> {0}", "f(a)", "f a"),
    ("a: {key}) -> Callable[[{0}], tuple[{0}, {key}]]", "lambda b: (b, a)", "fn b => (b, a)"),
]


def generate_annotation(random, compound_types, depth=2):
    if depth == 0 or random.random() < 0.25:
        return random.choice(SIMPLE_TYPES)
    type_arguments = [generate_annotation(random, compound_types, depth - 1) for _ in range(2)]
    return random.choice(compound_types).format(*type_arguments, key=random.choice(KEY_TYPES))


def generate_exercise(seed, compound_types):
    random, tasks = Random(seed), []
    for index, (signature, body, _) in enumerate(TASK_TEMPLATES):
        types = [generate_annotation(random, compound_types) for _ in range(2)]
        signature = signature.format(*types, key=random.choice(KEY_TYPES))
        curried = random.random() < 0.5
        tasks.append(f"@task(curried={curried})\ndef t{index}({signature}:\n    return {body}\n")
    return PRELUDE + "".join(tasks)


def fill_starter(starter, placeholder, bodies):
    """Return `starter` with each match of `placeholder` replaced by the next of `bodies`."""
    remaining_bodies = iter(bodies)
    return re.sub(placeholder, lambda _: next(remaining_bodies), starter)


def parametrize_seeds(quick_count, total_count):
    """Return a decorator for `total_count` seeds, marked slow after the first `quick_count`."""
    slow_seeds = (
        pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick_count, total_count)
    )
    return pytest.mark.parametrize("seed", [*range(quick_count), *slow_seeds])


@parametrize_seeds(1, 30)
@pytest.mark.slow
def test_random_exercise_passes_reference_and_completed_python_starter(seed):
    exercise = generate_exercise(seed, (*COMPOUND_TYPES, *PYTHON_ONLY_TYPES))
    starter = LANGUAGES["py"].format_starter(load_cached_suite(exercise))
    bodies = [f"return {body}" for _, body, _ in TASK_TEMPLATES]
    for source in (exercise, fill_starter(starter, "raise NotImplementedError", bodies)):
        results = grade_source(PYTHON, source, exercise)
        assert (collect_failures(results), results.notes) == ({}, ()), f"{source}\n{results}"
    mutant_results = grade_source(PYTHON, f"{exercise}def t1(a, b): return a", exercise)
    assert collect_failures(mutant_results) == {"t1": "wrong"}, exercise


@for_each_compiler
@parametrize_seeds(1, 30)
@pytest.mark.slow
def test_random_exercise_passes_completed_sml_starter(compiler, seed):
    exercise = generate_exercise(seed, COMPOUND_TYPES)
    bodies = [body for _, _, body in TASK_TEMPLATES]
    sml_source = fill_starter(
        LANGUAGES["sml"].format_starter(load_cached_suite(exercise)),
        'raise Fail "NotYetImplemented"',
        bodies,
    )
    results = grade_source(compiler, sml_source, exercise)
    assert (collect_failures(results), results.notes) == ({}, ()), f"{sml_source}\n{results}"
    mutant_results = grade_source(
        compiler, sml_source.replace("=\n    b\n", "=\n    a\n"), exercise
    )
    assert collect_failures(mutant_results) == {"t1": "wrong"}, sml_source
