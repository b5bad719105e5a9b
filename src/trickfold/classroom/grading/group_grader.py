"""Grading the tasks of an abstract type, which can only be tested together.

A failure is attributed to the tasks in the smallest operation sequence that reproduces it. One of
those is then excluded, and the remaining tasks are tested again.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from trickfold.classroom.execution.session import Session
from trickfold.classroom.execution.worker import WorkerDiedError
from trickfold.classroom.generation.group_subsets import exclude_members, find_tested_members
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.case_executor import CaseExecutor
from trickfold.classroom.grading.load_errors import build_error_mark
from trickfold.classroom.grading.mark import Mark, Verdict, append_mark_clause
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.abstract_types import find_abstract_type_names

RETEST_CASE_TIMEOUT_SECONDS = 0.5
type MarksByName = Mapping[str, Mark]


@dataclass(frozen=True)
class GroupGrader:
    """Grades the members of one group, and localizes each failure by excluding members."""

    suite: TestSuite
    session: Session
    group: Task
    run_tests: Callable[[Task], Mark]
    """Returns one mark for a subset of the group, as if that were a single task."""

    def grade_members(self, uncallable_marks: MarksByName) -> MarksByName:
        """Return each member's mark, given the marks of the members that cannot be called."""
        marks = {**uncallable_marks, **self._find_type_conflicts(frozenset(uncallable_marks))}
        return self._grade_remaining_members(marks, frozenset(marks))

    def _find_type_conflicts(self, excluded: frozenset[str]) -> MarksByName:
        """Return the marks of the members whose representation type conflicts with the others'.

        In SML, members that each compile may still disagree on that type.
        """
        members, conflicts = exclude_members(self.group, excluded).active_members, dict[str, Mark]()
        if len(members) < 2 or not self.session.select_task(exclude_members(self.group, excluded)):
            return conflicts
        # Members that both take and return the type best show the intended one, so they go first.
        members_in_order = sorted(
            members, key=lambda task: not _takes_and_returns_abstract_type(task)
        )
        names = [task.name for task in members_in_order]
        for count, name in enumerate(names, start=1):
            subset = exclude_members(self.group, excluded.union(conflicts, names[count:]))
            if error_reply := self.session.select_task(subset):
                conflicts[name] = build_error_mark(error_reply)
        return conflicts

    def _grade_remaining_members(self, marks: MarksByName, excluded: frozenset[str]) -> MarksByName:
        """Return `marks` extended to the other members, testing the group without `excluded`."""
        testable = self._find_testable_members(excluded)
        if testable <= marks.keys():
            return {**self._build_blocked_marks(marks), **marks}
        mark = self.run_tests(exclude_members(self.group, excluded))
        if mark.verdict == Verdict.PASS:
            marks = {**dict.fromkeys(testable, mark), **marks}
            return self._grade_remaining_members(marks, excluded)
        suspects = mark.suspects or tuple(testable)
        suspect, others_pass = self._select_member_to_exclude(suspects, excluded, marks)
        if len(mark.suspects) > 1:
            clause = f"any of {self._format_names(suspects, 'and')} may be the cause"
            mark = append_mark_clause(mark, clause)
            if others_pass:
                clause = f"all goes well without {self._format_names([suspect], 'or')}"
                mark = append_mark_clause(mark, clause)
        marks = {**dict.fromkeys(suspects, mark), **marks}
        return self._grade_remaining_members(marks, excluded | {suspect})

    def _select_member_to_exclude(
        self, suspects: tuple[str, ...], excluded: frozenset[str], marks: MarksByName
    ) -> tuple[str, bool]:
        """Return one of `suspects`, and whether the other members pass without it.

        If no exclusion makes them pass, prefer one that leaves an ungraded member testable.
        """
        testable_without = {
            name: self._find_testable_members(excluded | {name}) for name in reversed(suspects)
        }
        for name, testable in testable_without.items():
            if testable and self._is_passing_without(excluded | {name}):
                return name, True
        preferred = [
            name for name, testable in testable_without.items() if testable - {*marks, *suspects}
        ]
        return (preferred or list(testable_without))[0], False

    def _is_passing_without(self, excluded: frozenset[str]) -> bool:
        """Return whether the group passes its ordinary cases when `excluded` are never called."""
        subset = exclude_members(self.group, excluded)
        executor = CaseExecutor(self.session, subset, acceptance_checker=None)
        ordinary_cases = [case for case in self.suite.cases(subset) if not case.is_large]
        try:
            return not executor.find_first_failure(
                ordinary_cases, self.session.seconds, case_timeout=RETEST_CASE_TIMEOUT_SECONDS
            )
        except WorkerDiedError:
            return False

    def _find_testable_members(self, excluded: frozenset[str]) -> set[str]:
        subset = exclude_members(self.group, excluded)
        return (
            find_tested_members(subset, self.suite.cases(subset))
            if len(subset.active_members) > 1
            else set()
        )

    def _build_blocked_marks(self, marks: MarksByName) -> MarksByName:
        """Return default marks for members that depend on a member that fails in `marks`."""
        names = [task.name for task in self.group.members]
        failed_names = tuple(
            name for name in names if name in marks and marks[name].verdict != Verdict.PASS
        )
        if not failed_names:
            return {}
        reason = f"it cannot be tried without {self._format_names(failed_names, 'or')}"
        verdict = marks[failed_names[0]].verdict
        return dict.fromkeys(names, Mark(verdict, reason, suspects=failed_names))

    def _format_names(self, names: Collection[str], conjunction: str) -> str:
        """Return `names` as an English list, in exercise order and the language's spelling."""
        get_name = self.session.language.get_task_name
        *others, last = [get_name(task) for task in self.group.members if task.name in names]
        return f"{', '.join(others)} {conjunction} {last}" if others else last


def _takes_and_returns_abstract_type(task: Task) -> bool:
    """Return whether `task` both takes and returns an abstract type."""
    return bool(
        find_abstract_type_names(task.declared_signature.argument_type)
        and find_abstract_type_names(task.declared_signature.return_type)
    )
