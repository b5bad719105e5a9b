"""`trickfold check`"""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from math import isnan
from pathlib import Path
from typing import Any

import click
from click import ClickException, UsageError

from trickfold.classroom import CannotCheck
from trickfold.classroom.execution.process import can_limit_memory
from trickfold.classroom.execution.worker import MAX_MEMORY_MB
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.pipeline import BatchGrader, is_one_python_file, list_instructor_warnings
from trickfold.classroom.reports.csv_gradebooks import GRADEBOOKS, Gradebook
from trickfold.classroom.reports.gradescope import (
    NOT_GRADED_MESSAGE,
    VISIBILITIES,
    format_gradescope_results,
)
from trickfold.classroom.reports.json_lines import format_json_row
from trickfold.classroom.reports.rows import ResultRow
from trickfold.classroom.reports.text import build_feedback_filenames, format_summary_line
from trickfold.classroom.submissions import discovery
from trickfold.classroom.submissions.selection import AMBIGUOUS_CHOICE_MESSAGE
from trickfold.classroom.submissions.submission import InvalidSubmissionPathError, Submission
from trickfold.cli.files import OUTPUT_FILE, check_free, check_writable, write_file
from trickfold.cli.gradescope import TellingGradescope, tell_gradescope
from trickfold.cli.options import EXERCISE_HELP, LANGUAGE, Named, force_option, json_option
from trickfold.cli.sandbox_policy import select_worker_user
from trickfold.cli.suites import choose_cases, suite_for
from trickfold.cli.terminal import give_up_on_output, progress, warn
from trickfold.cli.watching import watch
from trickfold.files.text import a_few, printable

COMPILER = Named({"smlnj": "smlnj", "polyml": "polyml"}, {"poly": "polyml"})
FOLDER = click.Path(file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Request:
    """The command's arguments and options."""

    exercise: str
    paths: Sequence[str]
    task: str | None
    hint: bool
    watch: bool
    by_student: bool
    lang: str | None
    functional: bool
    as_json: bool
    csv: Path | None
    csv_for: Gradebook | None
    feedback: Path | None
    gradescope: Path | None
    visibility: str | None
    force: bool
    unconfined: bool
    compiler: str | None
    timeout: float
    seed: int

    @property
    def files(self) -> list[Path]:
        return [file for file in (self.csv, self.gradescope) if file]

    @property
    def outputs(self) -> list[Path]:
        return [*self.files, self.feedback] if self.feedback else self.files


@click.command("check", cls=TellingGradescope, epilog=EXERCISE_HELP)
@click.argument("exercise")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--task", metavar="NAME", help="Check only this task.")
@click.option("--hint", is_flag=True, help="Show the hint for a task that you have not yet tried.")
@click.option("--watch", is_flag=True, help="Check again whenever the file is saved.")
@click.option("--by-student", is_flag=True, help="PATH is a whole class. Give each student a row.")
@click.option("--lang", type=LANGUAGE, help="Require this language.")
@click.option("--functional", is_flag=True, help="Count a loop or a mutation as wrong.")
@json_option
@click.option("--csv", type=OUTPUT_FILE, help="Write the marks to this CSV file.")
@click.option(
    "--csv-for",
    type=Named({name: GRADEBOOKS[name] for name in ("canvas", "moodle")}),
    help="Write the CSV file as this platform imports it.",
)
@click.option("--feedback", type=FOLDER, metavar="DIR", help="Write each report to a file here.")
@click.option(
    "--gradescope", type=OUTPUT_FILE, help="Mark one student, and write Gradescope's results here."
)
@click.option(
    "--visibility",
    type=Named({name: name for name in VISIBILITIES}),
    help="When Gradescope shows students the results of the tasks.  [default: visible]",
)
@force_option
@click.option(
    "--unconfined", is_flag=True, help="Mark a class even if this system cannot confine its code."
)
@click.option("--compiler", type=COMPILER, help="For SML.  [default: the first one installed]")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    default=3.0,
    show_default=True,
    help="Seconds for each function.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds the random cases.")
def command(**options: Any) -> int:
    """Check .py and .sml solutions, folders of them, or a whole class.

    The exit status is 0 only if every function passes. On Linux, a solution cannot read or change
    your files.
    """
    request = Request(**options)
    try:
        _refuse_wrong_usage(request)
    finally:
        if request.gradescope:  # until there are marks, and in case we are killed
            tell_gradescope(request.gradescope, request.force)
    try:
        if request.watch:
            watch([request.exercise, *request.paths], partial(_checked, request))
        return _checked(request)
    except CannotCheck as error:
        if request.gradescope and isinstance(error, InvalidSubmissionPathError):
            tell_gradescope(request.gradescope, True, f"{error}\n{NOT_GRADED_MESSAGE}")
        raise ClickException(str(error)) from error


def _refuse_wrong_usage(request: Request) -> None:
    if isnan(request.timeout):
        raise UsageError("--timeout takes a number of seconds")
    if request.by_student and request.gradescope:
        raise UsageError("--gradescope is for one student, so it cannot go with --by-student")
    if request.visibility and not request.gradescope:
        raise UsageError("--visibility is for --gradescope FILE")
    if request.csv_for and not (request.csv and request.by_student):
        raise UsageError("--csv-for needs both --csv FILE and --by-student")
    if request.watch and (request.outputs or request.by_student):
        raise UsageError("--watch is for your own work, and writes no files")
    for file in request.files:
        check_free(file, request.force, [request.exercise, *request.paths])
        check_writable(file)


def _checked(request: Request) -> int:
    """All that can be refused is refused before anyone is marked."""
    is_class_run = bool(request.by_student or request.gradescope)
    user = select_worker_user(request.paths, is_class_run, request.unconfined)
    suite = suite_for(request.exercise, request.seed, request.task)
    collected = _collected(request, suite)
    everyone = collected.submissions
    if not is_one_python_file(everyone):
        choose_cases(suite)
    private = [*map(Path, request.paths), *request.outputs]
    marker = Grader(suite, request.timeout, request.functional, request.hint, private, user)
    checker = BatchGrader(marker, everyone, request.compiler)
    letters = _feedback_files(request.feedback, everyone)
    _refuse_to_overwrite(request, letters, everyone)
    _refuse_unknown_students(request.csv_for, everyone)
    for warning in (*collected.warnings, *list_instructor_warnings(suite, checker.languages)):
        warn(warning)
    if os.name == "posix" and not can_limit_memory():
        warn(
            f"warning: this system refuses the limit of {MAX_MEMORY_MB} MB, "
            "so memory is not limited"
        )

    with closing(checker.generate_rows()) as marking:
        rows = _told(request, marking, everyone)
    _write(request, suite, rows, letters)
    _sum_up(request, rows, everyone)
    if not collected.is_complete:
        return 2
    return 0 if all(row.marks for row in rows) else 1


def _collected(request: Request, suite: TestSuite) -> discovery.CollectionResult:
    exercise, paths = suite.exercise, request.paths
    if not (request.by_student or request.gradescope):
        return discovery.collect_by_file(paths, exercise, request.lang)
    is_portable = request.lang or all(
        language.can_express(suite) for language in LANGUAGES.values()
    )
    wanted = request.lang if is_portable else PYTHON.suffix
    if request.by_student:
        return discovery.collect_by_student(paths, exercise, wanted, request.outputs)
    return discovery.collect_single_student(paths, exercise, wanted)


def _feedback_files(folder: Path | None, everyone: Sequence[Submission]) -> list[Path]:
    owners = [str(each.student or each.file) for each in everyone]
    return [folder / name for name in build_feedback_filenames(owners)] if folder else []


def _refuse_to_overwrite(
    request: Request, letters: list[Path], everyone: Sequence[Submission]
) -> None:
    submissions = [each.file for each in everyone]
    for file in (*request.files, *letters):
        if os.path.lexists(file):
            check_free(file, request.force or file == request.gradescope, submissions)
    if letters:
        check_writable(letters[0])


def _refuse_unknown_students(gradebook: Gradebook | None, everyone: Sequence[Submission]) -> None:
    if not (gradebook and gradebook.platform):
        return
    platform = gradebook.platform.name
    unknown = [each.student for each in everyone if not gradebook.can_include(each.student)]
    if len(unknown) == len(everyone):
        raise ClickException(
            f"{platform} finds students by their ids, and these files have none of its own; "
            "leave out --csv-for to get the usual CSV"
        )
    for student in unknown:
        warn(f"warning: {student} has no {platform} id, so enter that mark by hand")


def _told(
    request: Request, marking: Iterable[ResultRow], everyone: Sequence[Submission]
) -> list[ResultRow]:
    """Print each row as it comes. If the reader leaves, the files are still wanted."""
    width = min(40, max(len(printable(str(each.student))) for each in everyone))
    rows = []
    with progress("Checking", len(everyone)) as advance:
        for row in marking:
            rows.append(row)
            advance(1)
            try:
                print(
                    format_json_row(row) if request.as_json else format_summary_line(row, width),
                    flush=True,
                )
            except BrokenPipeError:
                if not request.outputs:
                    raise
                give_up_on_output()
    return rows


def _write(request: Request, suite: TestSuite, rows: list[ResultRow], letters: list[Path]) -> None:
    if request.csv:
        sheet = (request.csv_for or GRADEBOOKS["full"]).serialize_rows(rows, suite.exercise.name)
        write_file(request.csv, [sheet], request.force)
    if request.gradescope:
        results = format_gradescope_results(rows[0].marks, request.visibility or "visible")
        write_file(request.gradescope, [results.encode()], force=True)
    for letter, row in zip(letters, rows, strict=False):
        letter.parent.mkdir(parents=True, exist_ok=True)
        write_file(letter, [f"{row}\n".encode()], request.force)


def _sum_up(request: Request, rows: list[ResultRow], everyone: Sequence[Submission]) -> None:
    if len(rows) > 1 and not request.as_json:
        who = "students" if request.by_student else "submissions"
        passing = sum(bool(row.marks) for row in rows)
        print(f"{passing} of {len(rows)} {who} pass everything", flush=True)
    if unclear := sum(each.is_ambiguous for each in everyone):
        warn(
            f"warning: {AMBIGUOUS_CHOICE_MESSAGE} in {unclear} of the rows; "
            "is each of them one student?"
        )
    if unrun := [row.student or row.marks.file for row in rows if row.marks.not_run_reason]:
        warn(f"warning: some work was never run, so mark it by hand: {a_few(unrun, 20)}")
        if request.csv_for:
            warn(f"warning: that work has no row in {request.csv}, so its marks are left alone")
