"""Detection of bugs that few inputs trigger. A task has at most one doctest and no other explicit case.

The fuzzer was tuned on `rare_tuning` and `rare_aside`; `rare_blind` is held out. Models wrote all three.
"""

import re
from pathlib import Path

import pytest

from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.specification.loader import read_exercise

from marked import collect_failures, grade_with, make_suite

pytestmark = pytest.mark.slow
EXERCISE_DIRECTORY = Path(__file__).parent / "weeks"


def run_mutants(exercise_name, seed):
    """Yield each mutant of `exercise_name`, and whether a test case for `seed` detects it."""
    source = (EXERCISE_DIRECTORY / f"{exercise_name}.py").read_text()
    exercise = read_exercise(source, f"{exercise_name}.py")
    for mutant in (EXERCISE_DIRECTORY / f"{exercise_name}.txt").read_text().strip().split("\n\n"):
        task_name = re.match(r"def (\w+)", mutant)[1]
        grader = Grader(make_suite(exercise, seed, only=task_name))
        yield (
            mutant,
            bool(grade_with(grader, PYTHON, f"{source}\n{mutant}\n").functions[task_name].call),
        )


def test_rare_bug_detection_rate_is_at_least_90_percent():
    exercise_names = "rare_tuning", "rare_aside", "rare_blind"
    outcomes = [
        outcome
        for exercise_name in exercise_names
        for seed in range(3)
        for outcome in run_mutants(exercise_name, seed)
    ]
    undetected = [mutant for mutant, is_detected in outcomes if not is_detected]
    assert len(undetected) <= len(outcomes) / 10, undetected


@pytest.mark.parametrize("exercise_name", ["rare_tuning", "rare_aside"])
def test_reference_solution_passes_without_warnings(exercise_name):
    source = (EXERCISE_DIRECTORY / f"{exercise_name}.py").read_text()
    test_suite = make_suite(read_exercise(source, f"{exercise_name}.py"))
    assert collect_failures(grade_with(Grader(test_suite), PYTHON, source)) == {}
    assert list(generate_suite_warnings(test_suite)) == []
