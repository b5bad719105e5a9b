"""Grading one submission: a verdict for each task, and notes on errors outside the tasks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import gettempdir
from threading import Event

from trickfold.classroom.diagnostics import (
    Code,
    Message,
    build_diagnostic,
    format_message,
    remove_addresses,
)
from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.program import Declaration, Program
from trickfold.classroom.execution.sandbox import SandboxPolicy, resolve_paths
from trickfold.classroom.execution.session import Session
from trickfold.classroom.execution.worker import WorkerDiedError
from trickfold.classroom.generation.cache import (
    get_cache_directory,
    load_cached_pass,
    store_cached_pass,
)
from trickfold.classroom.generation.submission_cases import build_cases_from_constants
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading import hints
from trickfold.classroom.grading.acceptance import AcceptanceChecker
from trickfold.classroom.grading.case_executor import CaseExecutor
from trickfold.classroom.grading.group_grader import GroupGrader
from trickfold.classroom.grading.load_errors import LoadErrors, build_error_mark
from trickfold.classroom.grading.mark import Mark, Verdict, append_mark_clause
from trickfold.classroom.grading.restrictions import Restrictions
from trickfold.classroom.grading.results import Marks
from trickfold.classroom.grading.task_grader import TaskGrader
from trickfold.classroom.specification.model import Task
from trickfold.files.text import a_few

MAX_NOTES = 10


@dataclass(frozen=True)
class Grader:
    """Grades programs against one test suite."""

    suite: TestSuite
    timeout_seconds: float = 3.0
    """The timeout for all the ordinary test cases of one task."""
    requires_functional_style: bool = False
    always_shows_hints: bool = False
    """If false, a practice exercise shows a task's hint only after an attempt at the task."""
    private_paths: Sequence[str | Path] = ()
    """Paths that no submission may read, besides the exercise, the cache and other workers'."""
    worker_user_id: int | None = None
    """The user that each worker runs as, or `None` for the current user."""

    @cached_property
    def sandbox_policy(self) -> SandboxPolicy:
        grader_paths = self.suite.exercise.file, get_cache_directory(), gettempdir()
        paths = resolve_paths([*grader_paths, *self.private_paths])
        return SandboxPolicy(paths, self.worker_user_id)

    def grade_program(self, language: Language, program: Program, cancelled: Event) -> Marks:
        """Return the results of `program` on the suite's tasks. Setting `cancelled` aborts it.

        If the operating system or the compiler fails, every verdict is `NOT_RUN`.
        """
        exercise, tasks = self.suite.exercise, self.suite.tasks
        session = Session(
            exercise, language, program, self.timeout_seconds, cancelled, self.sandbox_policy
        )
        load_errors = LoadErrors(session)
        restrictions = Restrictions(session, load_errors.graded_declarations)
        grade_unit = partial(self._grade_test_unit, load_errors, restrictions)
        try:
            with closing(session):
                raw_marks = dict[str, Mark]()
                for task in self.suite.graded_tasks:
                    raw_marks |= grade_unit(task)
                for task in (task for task in tasks if raw_marks[task.name].call):
                    dependencies = restrictions.find_dependencies(task)
                    for callee in hints.find_called_tasks(session, task, dependencies):
                        if callee.name not in raw_marks:  # the suite has a subset of the tasks
                            raw_marks |= grade_unit(exercise.get_test_unit(callee))
                restrictions.record_restricted_name_uses(tasks)
        except WorkerDiedError as error:  # the compiler failed in the search for forbidden names
            return build_uniform_marks(tasks, program.file, Verdict.NOT_RUN, error.failure.message)
        except OSError as error:
            reason = f"this machine could not run it: {error.strerror or error}"
            return build_uniform_marks(tasks, program.file, Verdict.NOT_RUN, reason)
        marks = {
            task.name: self._apply_restrictions_and_hints(restrictions, task, raw_marks)
            for task in tasks
        }
        notes = [*load_errors.generate_notes(), *_generate_load_notes(session)]
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES} more"]
        is_practice = exercise.settings.practice
        return add_not_run_note(Marks(program.file, marks, tuple(notes), is_practice))

    def _grade_test_unit(
        self, load_errors: LoadErrors, restrictions: Restrictions, task: Task
    ) -> Mapping[str, Mark]:
        """Return, by name, the mark for the answers of `task`, or of each member of a group."""
        uncallable_marks = {
            member.name: mark
            for member in task.active_members
            if (mark := _diagnose_uncallable_task(load_errors, restrictions, member))
        }
        run_tests = partial(self._run_tests_with_cache, load_errors, restrictions)
        if task.members:
            group_grader = GroupGrader(self.suite, load_errors.session, task, run_tests)
            return group_grader.grade_members(uncallable_marks)
        return uncallable_marks or {task.name: run_tests(task)}

    def _run_tests_with_cache(
        self, load_errors: LoadErrors, restrictions: Restrictions, task: Task
    ) -> Mark:
        """Return the mark from the test cases of `task`, or from a cached pass."""
        session = load_errors.session
        checker = AcceptanceChecker(session, task) if task.options.accept else None
        try:
            cache_key = self._build_cache_key(session, task)
            cached_message = (
                load_cached_pass(session.exercise, task, cache_key) if cache_key else None
            )
            if cached_message is not None:
                return Mark(Verdict.PASS, cached_message)
            dependencies = [
                definition
                for member in task.active_members
                for definition in restrictions.find_dependencies(member)
            ]
            constants = _extract_constants(session, dependencies)
            extra_cases = build_cases_from_constants(self.suite, task, constants)
            cases = filter(session.language.can_represent, [*self.suite.cases(task), *extra_cases])
            mark = TaskGrader(CaseExecutor(session, task, checker), load_errors).grade_cases(
                list(cases)
            )
            if cache_key and mark.verdict == Verdict.PASS and not mark.printed:
                store_cached_pass(session.exercise, task, cache_key, mark.message)
            return mark
        except WorkerDiedError as error:
            return build_error_mark(session.build_error_reply(error))
        finally:
            if checker:
                checker.close()

    def _build_cache_key(self, session: Session, task: Task) -> object:
        """Return everything that a pass of `task` depends on, or `None` if it must always run.

        Only the tutorial is graded often enough to need the cache.
        """
        if not session.exercise.is_tutorial:
            return None
        fingerprint = session.language.compute_fingerprint(session.program, session.exercise, task)
        settings = (
            sorted(task.excluded_members),
            session.language,
            self.suite.seed,
            self.timeout_seconds,
        )
        return (fingerprint, *settings) if fingerprint else None

    def _apply_restrictions_and_hints(
        self, restrictions: Restrictions, task: Task, raw_marks: Mapping[str, Mark]
    ) -> Mark:
        """Return the mark of `task` with hints, after the output, name and style checks."""
        session, mark = restrictions.session, raw_marks[task.name]
        exercise, dependencies = session.exercise, restrictions.find_dependencies(task)
        if mark.verdict != Verdict.PASS:
            for cause in hints.generate_likely_causes(session, task, raw_marks, dependencies):
                mark = append_mark_clause(mark, cause)
        if exercise.settings.silent and (output := mark.printed or session.load_output[:200]):
            violation = "it prints" if mark.printed else "the code prints as it loads"
            mark = _add_violation_and_revoke_pass(replace(mark, printed=output), violation)
        if forbidden_use := restrictions.describe_forbidden_use(task):
            mark = _add_violation_and_revoke_pass(mark, forbidden_use)
        if mark.verdict == Verdict.PASS and (unmet := restrictions.find_unmet_requirement(task)):
            mark = _add_violation_and_revoke_pass(mark, f"this task asks for {unmet}")
        style_warnings = restrictions.collect_style_warnings(task)
        is_style_required = (
            self.requires_functional_style
            or exercise.settings.functional
            or task.options.functional
        )
        if style_warnings and is_style_required and mark.verdict == Verdict.PASS:
            mark = _add_violation_and_revoke_pass(mark, "functional style is required")
        return replace(
            mark,
            actual=format_message(mark.actual),
            printed=remove_addresses(mark.printed),
            hint=session.language.get_hint(task) if self._should_show_hint(mark) else "",
            style=style_warnings,
            points=task.options.points,
        )

    def _should_show_hint(self, mark: Mark) -> bool:
        is_unattempted = mark.verdict in (Verdict.UNIMPLEMENTED, Verdict.MISSING)
        is_practice = self.suite.exercise.settings.practice
        is_withheld = is_unattempted and is_practice and not self.always_shows_hints
        return not (mark.verdict == Verdict.PASS or is_withheld)


def _diagnose_uncallable_task(
    load_errors: LoadErrors, restrictions: Restrictions, task: Task
) -> Mark | None:
    """Return the mark of `task` if it cannot be called or is still a stub, and otherwise `None`."""
    session, dependencies = load_errors.session, restrictions.find_dependencies(task)
    name = session.language.get_task_name(task)
    try:
        error_reply = session.select_task(task)
    except WorkerDiedError as error:
        return build_error_mark(session.build_error_reply(error))
    if (index := load_errors.find_failed_definition_index(name)) is not None:
        return load_errors.build_load_failure_mark(index, name)
    error_reply = error_reply or (dependencies[0].stub_reply if dependencies else None)
    return build_error_mark(error_reply) if error_reply else None


def build_uniform_marks(
    tasks: Sequence[Task], file: str, verdict: Verdict, reason: Message
) -> Marks:
    """Return results with `verdict` and `reason` for all `tasks`, when `file` cannot be run."""
    marks = {task.name: Mark(verdict, reason, points=task.options.points) for task in tasks}
    return add_not_run_note(Marks(file, marks))


def add_not_run_note(results: Marks) -> Marks:
    """Return `results`, with a first note that gives the reason if any verdict is `NOT_RUN`."""
    if not results.not_run_reason:
        return results
    names = [name for name, mark in results.functions.items() if mark.verdict == Verdict.NOT_RUN]
    task_list = "" if len(names) == len(results.functions) else f" ({a_few(names, 5)})"
    reason = " ".join(results.not_run_reason.split())
    return replace(results, diagnostics=(f"never run{task_list}: {reason}", *results.diagnostics))


def _extract_constants(session: Session, definitions: Sequence[Declaration]) -> Iterator[int | str]:
    """Yield the literals of the valid top-level declarations that contain `definitions`."""
    for declaration in session.program.find_enclosing_declarations(definitions):
        if not declaration.failure:
            yield from session.language.list_constants(declaration)


def _generate_load_notes(session: Session) -> Iterator[Message]:
    if session.whole_file_failure and not session.load_failures:
        yield f"its parts load, but not the whole file: {session.whole_file_failure.message}"
    if session.load_output and not session.exercise.settings.silent:
        message = f"the code prints as it loads: {session.load_output[:200]!r}"
        yield build_diagnostic(message, Code.PRINTS_ON_LOAD)


def _add_violation_and_revoke_pass(mark: Mark, violation: Message) -> Mark:
    """Return `mark` with `violation` in its diagnostic. A `PASS` becomes `WRONG`."""
    if mark.verdict == Verdict.PASS:
        diagnostic = build_diagnostic(t"the answers are right, but {violation}")
        return replace(mark, verdict=Verdict.WRONG, diagnostic=diagnostic)
    return append_mark_clause(mark, t"also, {violation}")
