"""Four introductory exercises with no explicit cases: correct answers pass, and mutants fail."""

import re
from functools import cache
from pathlib import Path

import pytest

from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.specification.loader import read_exercise

from helpers import ROOT, for_each_compiler, run_sml
from marked import collect_failures, for_each_language, grade_with, make_suite
from mistakes import CORRECT_PYTHON, WRONG_PYTHON, WRONG_SML

EXERCISE_NAMES = list(WRONG_PYTHON)
SEEDS = range(3)
pytestmark = pytest.mark.slow


def read_reference_solution(exercise_name, suffix):
    if exercise_name != "higher":
        return (Path(__file__).parent / "weeks" / f"{exercise_name}.{suffix}").read_text()
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    return re.search(rf"(?s)```{'python' if suffix == 'py' else 'sml'}\n(.*?)```", page)[1]


@cache
def load_exercise_suite(exercise_name, seed):
    return make_suite(
        read_exercise(read_reference_solution(exercise_name, "py"), f"{exercise_name}.py"), seed
    )


def grade_answer(language, exercise_name, seed, answer):
    """Return the result of the single task that `answer` defines."""
    task_name = re.match(r"\w+ (\w+)", answer)[1]
    grader = Grader(
        make_suite(load_exercise_suite(exercise_name, seed).exercise, seed, only=task_name)
    )
    source = f"{read_reference_solution(exercise_name, language.suffix)}\n{answer}\n"
    return grade_with(grader, language, source).functions[task_name]


def find_undetected_mutants(language, mutants, exercise_name, seed):
    """Return the mutants that have no counterexample. A compile error is not a detection."""
    lines = mutants[exercise_name].strip().split("\n")
    return [line for line in lines if not grade_answer(language, exercise_name, seed, line).call]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("exercise_name", EXERCISE_NAMES)
def test_python_mutants_are_detected(exercise_name, seed):
    assert find_undetected_mutants(PYTHON, WRONG_PYTHON, exercise_name, seed) == []


@for_each_compiler
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("exercise_name", EXERCISE_NAMES)
def test_sml_mutants_are_detected(compiler, exercise_name, seed):
    assert find_undetected_mutants(compiler, WRONG_SML, exercise_name, seed) == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("exercise_name", EXERCISE_NAMES)
def test_alternative_correct_answers_pass(exercise_name, seed):
    lines = CORRECT_PYTHON[exercise_name].strip().split("\n")
    assert [
        line for line in lines if grade_answer(PYTHON, exercise_name, seed, line).verdict != "pass"
    ] == []
    assert list(generate_suite_warnings(load_exercise_suite(exercise_name, seed))) == []


@for_each_language
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("exercise_name", EXERCISE_NAMES)
def test_reference_passes_and_starter_is_unimplemented(language, exercise_name, seed):
    def grade_full_source(source):
        return grade_with(Grader(load_exercise_suite(exercise_name, seed)), language, source)

    forbidden_name_failures = (
        {"fold": "wrong"} if (exercise_name, language) == ("higher", PYTHON) else {}
    )
    assert (
        collect_failures(grade_full_source(read_reference_solution(exercise_name, language.suffix)))
        == forbidden_name_failures
    )
    starter_results = grade_full_source(
        LANGUAGES[language.suffix].format_starter(load_exercise_suite(exercise_name, seed))
    )
    assert (
        set(collect_failures(starter_results).values()),
        starter_results.passed,
        starter_results.notes,
    ) == ({"unimplemented"}, 0, ())


def find_wrong_value_results(language, mutants):
    """Yield (exercise name, mutant, result) for higher-order mutants that return a wrong value."""
    for exercise_name in ("higher", "closures"):
        for answer in mutants[exercise_name].strip().split("\n"):
            result = grade_answer(language, exercise_name, 0, answer)
            if result.actual and "Cons" not in result.actual:
                yield exercise_name, answer, result


def test_python_counterexample_is_short_and_reproduces_failure():
    counterexamples = list(find_wrong_value_results(PYTHON, WRONG_PYTHON))
    for exercise_name, answer, result in counterexamples:
        reference_namespace, mutant_namespace = (
            dict(load_exercise_suite(exercise_name, 0).exercise.names) for _ in range(2)
        )
        exec(answer, mutant_namespace)
        assert eval(result.call, reference_namespace) == eval(
            result.expected, reference_namespace
        ), result
        assert (
            eval(result.call, mutant_namespace)
            == eval(result.actual, reference_namespace)
            != eval(result.expected, reference_namespace)
        )
        assert len(result.call) < 200
    assert len(counterexamples) > 25


@for_each_compiler
def test_sml_counterexample_reproduces_failure(compiler, tmp_path):
    counterexamples = list(find_wrong_value_results(compiler, WRONG_SML))
    for exercise_name, answer, result in counterexamples:
        assertions = f"val true = {result.call} = {result.expected};\n{answer};\n"
        assertions += f"val true = {result.call} = {result.actual};\n"
        (tmp_path / "paste.sml").write_text(
            f"{read_reference_solution(exercise_name, 'sml')};\n{assertions}"
        )
        assert run_sml(compiler, tmp_path / "paste.sml").returncode == 0, result
    assert len(counterexamples) == 6
