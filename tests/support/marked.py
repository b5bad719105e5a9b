"""Helpers that run the grader in the test process, so that each test suite is generated once."""

from dataclasses import replace
from functools import cache
from threading import Event

import pytest

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.specification.loader import find_exercise, read_exercise
from trickfold.classroom.specification.model import BUILTIN_EXERCISES

from helpers import SML_COMPILERS

EXERCISE_IMPORTS = """\
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, TypeVar
from trickfold import Suit
from trickfold.classroom import Settings, provided, task
A, B = TypeVar("A"), TypeVar("B")
"""
for_each_language = pytest.mark.parametrize(
    "language", [pytest.param(PYTHON, id="python"), *SML_COMPILERS]
)


def make_suite(exercise, seed=0, only=None):
    """Return a test suite for the parsed `exercise`, with all its test cases generated."""
    return TestSuite(exercise, seed, only).load_all_cases()


def collect_cases_by_task(test_suite):
    return {task.name: test_suite.cases(task) for task in test_suite.tasks}


@cache
def load_cached_suite(exercise):
    """Return the cached test suite for `exercise`: a shipped exercise's name, or source text."""
    is_shipped = exercise in BUILTIN_EXERCISES
    return make_suite(
        find_exercise(exercise) if is_shipped else read_exercise(exercise, "week.py"), 0
    )


def grade_with(grader, language, source, file=None, is_notebook=False):
    """Return the marks that `grader` gives to `source`, submitted under the name `file`."""
    file = file or f"ann.{language.suffix}"
    program = replace(language.parse_program(file, source, {}), is_notebook=is_notebook)
    return grader.grade_program(language, program, Event())


def grade_source(language, source, exercise="hearts", seconds=20, functional=False):
    """Return the marks for `source` on `exercise`: a shipped exercise's name, or source text."""
    return grade_with(Grader(load_cached_suite(exercise), seconds, functional), language, source)


def collect_failures(result):
    """Return the verdict of each task in `result` that did not pass, by task name."""
    return {name: mark.verdict for name, mark in result.functions.items() if mark.verdict != "pass"}
