"""Four abstract data type exercises: every correct representation passes, and mutants fail."""

import re
from statistics import median

import pytest

from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.languages.sml.language import POLYML

from helpers import for_each_compiler, run_sml
from marked import collect_failures, for_each_language
from modules import (
    EXERCISE_DIRECTORY,
    EXERCISES,
    Answer,
    grade_module_answer,
    load_correct_answers,
    load_module_suite,
    load_mutants,
)

pytestmark = pytest.mark.slow


def find_failed_result(results):
    """Return the first task result in `results` that has a counterexample, or `None`."""
    return next((result for result in results.functions.values() if result.call), None)


def count_calls(answer, result):
    """Return the number of calls to `answer`'s tasks in the counterexample of `result`."""
    name_pattern = "|".join(task.name for task in load_module_suite(answer.exercise).tasks)
    return len(re.findall(rf"\b(?:{name_pattern})\b", result.call))


@for_each_language
def test_every_correct_representation_passes(language):
    answers = load_correct_answers(language.suffix)
    assert {answer.exercise for answer in answers} == set(EXERCISES)
    for answer in answers:
        results = grade_module_answer(language, answer)
        assert results and not results.notes, results


@pytest.mark.parametrize("file_name", ["tuning.txt", "blind.txt"])
def test_seeded_bugs_are_detected_by_short_operation_sequences(file_name):
    outcomes = [
        (answer, find_failed_result(grade_module_answer(language, answer)))
        for language in (PYTHON, POLYML)
        for answer in load_mutants(file_name, language.suffix)
    ]
    detected = [(answer, result) for answer, result in outcomes if result]
    assert len(outcomes) == 18 and len(detected) >= 16
    assert median(count_calls(*outcome) for outcome in detected) <= 8


def test_python_counterexample_reproduces_failure():
    for answer in load_mutants("tuning.txt", "py"):
        if answer.exercise == "fifo":
            call = find_failed_result(grade_module_answer(PYTHON, answer)).call
            (correct_answer,) = (
                candidate for candidate in load_correct_answers("py") if candidate[:2] == answer[:2]
            )
            mutant_namespace, correct_namespace = {}, {}
            exec(answer.text, mutant_namespace)
            exec(correct_answer.text, correct_namespace)
            assert eval(call, mutant_namespace) != eval(call, correct_namespace)


@for_each_compiler
def test_sml_counterexample_reproduces_failure(compiler, tmp_path):
    answer = next(
        mutant for mutant in load_mutants("tuning.txt", "sml") if mutant.exercise == "fifo"
    )
    result = find_failed_result(grade_module_answer(compiler, answer))
    structure = re.search(r"structure (\w+)", answer.text)[1]
    assertion = f'print (if ({result.call}) = {result.actual} then "as " ^ "shown" else "")'
    script_path = tmp_path / "pasted.sml"
    script_path.write_text(f"{answer.text};\nopen {structure};\n{assertion};")
    assert "as shown" in run_sml(compiler, script_path).stdout


@for_each_language
@pytest.mark.parametrize("exercise", EXERCISES)
def test_starter_tasks_are_all_unimplemented(language, exercise):
    starter = LANGUAGES[language.suffix].format_starter(load_module_suite(exercise))
    results = grade_module_answer(
        language, Answer(exercise, f"{exercise}.{language.suffix}", starter)
    )
    assert set(collect_failures(results).values()) == {"unimplemented"} and results.passed == 0


@pytest.mark.parametrize("exercise", EXERCISES)
def test_exercises_have_no_doctests_or_warnings(exercise):
    assert ">>>" not in (EXERCISE_DIRECTORY / f"{exercise}.py").read_text()
    assert list(generate_suite_warnings(load_module_suite(exercise))) == []
