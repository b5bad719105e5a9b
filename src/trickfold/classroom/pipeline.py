"""The grading pipeline. `check` and `trickfold check` both run it through `BatchGrader`."""

import os
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Event

from toolz import concat, groupby

from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.process import require_disk_space
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.grader import Grader, add_not_run_note, build_uniform_marks
from trickfold.classroom.grading.mark import Mark, Verdict
from trickfold.classroom.grading.results import Marks
from trickfold.classroom.grading.toolchain import select_language, validate_support_files
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.reports.rows import ResultRow
from trickfold.classroom.specification.loader import find_exercise
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.submissions.discovery import load_submission
from trickfold.classroom.submissions.parser import find_markdown_definition, parse_submission
from trickfold.classroom.submissions.submission import Submission
from trickfold.files.modules import described
from trickfold.files.text import a_few, printable

MAX_JOBS = 8


def check(
    exercise: str | os.PathLike[str],
    submission: str | os.PathLike[str],
    *,
    seed: int = 0,
    compiler: str | None = None,
    timeout: float = 3.0,
    functional: bool = False,
) -> Marks:
    """Grade the `.py` or `.sml` file `submission`. The result is true if every task passes.

    `exercise` is a path, or the name of a built-in exercise. `compiler` is `smlnj` or `polyml`.
    Raise `CannotCheck` for an error that the submission did not cause.
    """
    suite = TestSuite(find_exercise(os.fspath(exercise)), seed)
    if not suite.exercise.is_builtin:
        suite.load_all_cases()  # rejects an invalid exercise, whichever tasks are submitted
    loaded = load_submission(os.fspath(submission), suite.exercise, required_language=None)
    if not loaded.language:
        raise CannotCheck(f"{loaded.file}: {loaded.text}")
    grader = Grader(suite, timeout, functional, private_paths=[loaded.file])
    results = BatchGrader(grader, [loaded], compiler).grade_submission(loaded, Event())
    diagnostics = (*results.diagnostics, *LANGUAGES[loaded.language].list_warnings(suite))
    return replace(results, diagnostics=diagnostics)


class BatchGrader:
    """Grades a list of submissions.

    The constructor validates the platform, disk space, compilers and support files, so that it
    raises `CannotCheck` before any submission is graded.
    """

    def __init__(
        self, grader: Grader, submissions: Sequence[Submission], compiler: str | None = None
    ) -> None:
        validate_platform(submissions)
        if not PYTHON.in_process:
            require_disk_space()
        self.grader, self.submissions = grader, submissions
        suffixes = {submission.language for submission in submissions if submission.language}
        self.languages = {
            suffix: select_language(suffix, grader.suite, compiler) for suffix in suffixes
        }
        for language in self.languages.values():
            validate_support_files(language, grader)

    def generate_rows(self) -> Generator[ResultRow]:
        """Grade the submissions concurrently, and yield their rows in order.

        No worker is left running, whether the generator finishes, raises or is closed.
        """
        if len(self.submissions) == 1:  # its test cases can be generated lazily
            yield self._build_row(self.submissions[0], Event())
            return
        self.grader.suite.load_all_cases()
        cancelled, pool = Event(), ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_JOBS))
        try:
            yield from pool.map(partial(self._build_row_or_error_row, cancelled), self.submissions)
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)

    def grade_submission(self, submission: Submission, cancelled: Event) -> Marks:
        """Return the results of one of the submissions, with the notes on how it was selected."""
        file, text = submission.file, submission.text
        if language := self.languages.get(submission.language):
            results = self._grade_files(language, submission, cancelled)
        else:
            results = build_uniform_marks(self.grader.suite.tasks, file, submission.verdict, text)
        selection_notes = tuple(map(printable, submission.notes))
        if results.not_run_reason:  # the note that gives the reason stays first
            return replace(results, diagnostics=results.diagnostics + selection_notes)
        return replace(results, diagnostics=selection_notes + results.diagnostics)

    def _build_row(self, submission: Submission, cancelled: Event) -> ResultRow:
        results = self.grade_submission(submission, cancelled)
        return ResultRow(results, submission.student, submission.late)

    def _build_row_or_error_row(self, cancelled: Event, submission: Submission) -> ResultRow:
        """Return the row of `submission`. An exception gives `NOT_RUN`, so the batch continues."""
        try:
            return self._build_row(submission, cancelled)
        except Exception as error:
            cause = error if isinstance(error, CannotCheck) else described(error)
            reason = f"the checker failed on it: {cause}"
            not_run = replace(submission, language="", text=reason, verdict=Verdict.NOT_RUN)
            return self._build_row(not_run, cancelled)

    def _grade_files(self, language: Language, submission: Submission, cancelled: Event) -> Marks:
        """Return the merged results of the student's files, each of which runs in isolation."""
        results = self.grader.grade_program(language, parse_submission(submission), cancelled)
        other_files = submission.submissions_by_task
        task_names = [name for name in other_files if name in results.functions]
        for file, names in groupby(lambda name: other_files[name].file, task_names).items():
            file_results = self._grade_files(language, other_files[names[0]], cancelled)
            file_marks = {name: file_results.functions[name] for name in names}
            note = f"marked in {printable(file)}: {a_few(names, 10)}"
            results = replace(
                results,
                functions={**results.functions, **file_marks},
                diagnostics=(*results.diagnostics, note, *file_results.diagnostics),
            )
        return _flag_markdown_definitions(results, submission)


def _flag_markdown_definitions(results: Marks, submission: Submission) -> Marks:
    """Return `results` with `NOT_RUN`, for manual review, on tasks defined outside code cells."""

    def flag_mark(name: str, mark: Mark) -> Mark:
        is_unattempted = mark.verdict in (Verdict.MISSING, Verdict.UNIMPLEMENTED)
        if not (is_unattempted and (location := find_markdown_definition(submission, name))):
            return mark
        reason = f"{name} is in {location} of the notebook, and only code cells are run"
        return replace(mark, verdict=Verdict.NOT_RUN, diagnostic=reason)

    functions = {name: flag_mark(name, mark) for name, mark in results.functions.items()}
    if functions == results.functions:
        return results
    return add_not_run_note(replace(results, functions=functions))


def is_one_python_file(submissions: Sequence[Submission]) -> bool:
    """Return whether grading `submissions` needs only one worker, and no compiler."""
    language = LANGUAGES.get(submissions[0].language)
    return len(submissions) == 1 and not (language and language.needs_compiler)


def validate_platform(submissions: Sequence[Submission]) -> None:
    """Raise `CannotCheck` if `submissions` need worker processes and the platform has none."""
    if PYTHON.in_process and not is_one_python_file(submissions):
        raise CannotCheck(
            "on Windows, trickfold checks one Python file of your own at a time. For SML or a "
            "class, run `wsl --install`, and then install trickfold inside WSL and check there"
        )


def list_instructor_warnings(suite: TestSuite, suffixes: Iterable[str]) -> list[str]:
    """Return the instructor's warnings about `suite`, for the languages with `suffixes`."""
    if suite.exercise.is_builtin:
        return []
    by_language = (LANGUAGES[suffix].list_warnings(suite) for suffix in sorted(suffixes))
    return [*generate_suite_warnings(suite), *concat(by_language)]
