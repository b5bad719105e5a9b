"""`trickfold cases`"""

import json
from collections.abc import Iterator

import click

from trickfold.classroom import CannotCheck
from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.sequence_formatter import build_case_formatter
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.pipeline import list_instructor_warnings
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import Oracle, TestCase
from trickfold.classroom.specification.model import Task
from trickfold.cli.options import EXERCISE_HELP, LANGUAGE, json_option
from trickfold.cli.suites import choose_cases, suite_for
from trickfold.cli.terminal import warn
from trickfold.files.text import printable

SAMPLE, WIDEST = 5, 160


@click.command("cases", epilog=EXERCISE_HELP)
@click.argument("exercise")
@click.argument("name", metavar="[TASK]", required=False)
@click.option(
    "--lang", default="py", show_default=True, type=LANGUAGE, help="Show them in this language."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds the random cases.")
@json_option
def command(exercise: str, name: str | None, lang: str, seed: int, as_json: bool) -> None:
    """Show the cases that an exercise asks, and their answers.

    With a TASK, it shows all the cases of that task. Without, it shows a few of each task's.
    """
    language = LANGUAGES[lang]
    try:
        suite = suite_for(exercise, seed, name)
        choose_cases(suite)
        language.validate_exercise(suite)
    except CannotCheck as error:
        raise click.ClickException(str(error)) from error
    for warning in list_instructor_warnings(suite, [lang]):
        warn(warning)
    for task in suite.graded_tasks:
        cases = list(filter(language.can_represent, suite.cases(task)))
        if as_json:
            lines = _as_json(suite, task, cases, language)
        else:
            lines = _as_text(suite, task, cases, language, shows_all=name is not None)
        for line in lines:
            print(line)


def _spelt(suite: TestSuite, task: Task, case: TestCase, language: Language) -> tuple[str, str]:
    oracle = Oracle(suite.exercise, task, case.instance)
    example = build_case_formatter(oracle, case, CallRecorder(0), language)
    return example.format_call(), example.format_answer(case.answer)


def _as_json(
    suite: TestSuite, task: Task, cases: list[TestCase], language: Language
) -> Iterator[str]:
    for case in cases:
        call, expected = _spelt(suite, task, case, language)
        facts = {"given": case.is_given, "large": case.is_large}
        yield json.dumps({"task": task.name, "call": call, "expected": expected, **facts})


def _as_text(
    suite: TestSuite, task: Task, cases: list[TestCase], language: Language, shows_all: bool
) -> Iterator[str]:
    counts = [f"{len(cases)} {'case' if len(cases) == 1 else 'cases'}"]
    if suite.load_task_cases(task).is_exhaustive:
        counts.append("which are all that there are")
    if given := sum(case.is_given for case in cases):
        counts.append(f"{given} of them given")
    if large := sum(case.is_large for case in cases):
        counts.append(f"{large} of them large")
    yield f"{task.name}: {', '.join(counts)}"
    for case in cases if shows_all else cases[:: len(cases) // SAMPLE + 1]:
        call, expected = _spelt(suite, task, case, language)
        yield printable(f"  {call}  ->  {expected}", None if shows_all else WIDEST)
