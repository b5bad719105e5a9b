"""Grading the answers of one task: first its ordinary test cases, then its large ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from toolz import unique

from trickfold.classroom.execution.protocol import Died, Undefined, Unimplemented
from trickfold.classroom.execution.sequence_formatter import build_case_formatter
from trickfold.classroom.execution.session import CALLBACK_LIMIT_EXCEEDED
from trickfold.classroom.execution.worker import OUTPUT_LIMIT_EXCEEDED
from trickfold.classroom.grading.acceptance import AcceptLimitExceeded
from trickfold.classroom.grading.case_executor import CaseExecutor, CumulativeTimeout
from trickfold.classroom.grading.counterexample import FailedCase
from trickfold.classroom.grading.load_errors import LoadErrors, build_error_mark
from trickfold.classroom.grading.mark import Mark, Verdict, append_mark_clause
from trickfold.classroom.grading.shrinker import shrink_failure
from trickfold.classroom.grading.termination import (
    find_first_slow_case,
    find_nonterminating_case,
    needs_higher_limits,
    retry_with_higher_limits,
)
from trickfold.classroom.reference.oracle import TestCase

LARGE_CASE_TIMEOUT_FRACTION = 0.2
"""The additional time for the large cases, as a fraction of the timeout."""
MIN_COMPLETED_FRACTION = 0.25
"""The fraction of the ordinary cases that even a slow submission must complete."""
MAX_RESTARTS = 3
RECENT_CASE_COUNT = 20
"""The number of cases, counting back from a timeout, that are searched for a slow one."""
UNFINISHED_MESSAGE = "could not finish some very large cases, which is not held against it"
STATEFUL_MESSAGE = (
    "this call is right in a fresh interpreter, but not after others: "
    "the function keeps state between calls, or depends on chance"
)


@dataclass(frozen=True)
class TaskGrader:
    """Converts the outcome of one task's test cases to a mark."""

    executor: CaseExecutor
    load_errors: LoadErrors

    def grade_cases(self, cases: list[TestCase]) -> Mark:
        """Execute `cases`, and return the task's mark with a sample of its printed output."""
        executor, session = self.executor, self.executor.session
        ordinary_cases = [case for case in cases if not case.is_large]
        large_cases = [case for case in cases if case.is_large]
        failure = executor.find_first_failure(ordinary_cases, session.seconds)
        if failure and isinstance(failure.reply, Died):  # the system may have killed the worker
            failure = executor.find_first_failure(ordinary_cases, session.seconds)
        has_excess_output = session.has_exceeded_output_limit
        output = session.read_new_output()[:200]
        if has_excess_output:
            return replace(build_error_mark(OUTPUT_LIMIT_EXCEEDED), printed=output)
        if not failure:
            mark = self._grade_large_cases(large_cases, unfinished=[])
        elif failure.verdict == Verdict.TIMEOUT and not failure.case.is_given:
            mark = self._grade_after_timeout(failure, ordinary_cases, large_cases)
        else:
            mark = self._shrink_and_grade_failure(failure)
        later_output = session.read_new_output()[:200]
        return replace(mark, printed=mark.printed or output or later_output)

    def _grade_after_timeout(
        self, failure: FailedCase, ordinary_cases: list[TestCase], large_cases: list[TestCase]
    ) -> Mark:
        """Return the mark of a task that timed out on the generated case in `failure`.

        If the task is slow but terminates, the remaining generated cases are treated as large.
        """
        executor, index = self.executor, ordinary_cases.index(failure.case)
        has_completed_enough = index >= MIN_COMPLETED_FRACTION * len(ordinary_cases)
        # The timeout may have expired during a fast case that followed the slow one.
        recent_cases = ordinary_cases[index::-1][:RECENT_CASE_COUNT]
        if not (slow_case := has_completed_enough and find_first_slow_case(executor, recent_cases)):
            return self._shrink_and_grade_failure(failure)
        if nonterminating := find_nonterminating_case(executor, slow_case):
            return self._shrink_and_grade_failure(nonterminating)
        remaining_cases = ordinary_cases[index + 1 :]
        explicit_cases = [case for case in remaining_cases if case.is_given]
        if explicit_failure := executor.find_first_failure(
            explicit_cases, executor.session.seconds
        ):
            return self._shrink_and_grade_failure(explicit_failure)
        return self._grade_large_cases([*remaining_cases, *large_cases], unfinished=[failure])

    def _grade_large_cases(self, cases: list[TestCase], unfinished: list[FailedCase]) -> Mark:
        """Return the mark for `cases`, on which only wrong answers and nontermination fail.

        A correct naive recursion may be too slow or too deep. `unfinished` holds the cases that
        have exceeded a resource limit so far, and is extended in place.
        """
        is_known_to_be_slow = bool(unfinished)
        if failure := self._find_first_wrong_answer(cases, unfinished):
            mark = self._shrink_and_grade_failure(failure, may_need_higher_limits=True)
            if mark.verdict != Verdict.PASS:
                return mark
            unfinished.append(failure)
        if not unfinished:
            return Mark(Verdict.PASS)
        language = self.executor.session.language
        if any(map(needs_higher_limits, unfinished)) and not is_known_to_be_slow:
            slow_case = find_first_slow_case(self.executor, cases)
            if slow_case and (nonterminating := find_nonterminating_case(self.executor, slow_case)):
                mark = nonterminating.build_mark(language)
                return append_mark_clause(mark, "yet it answers smaller cases at once")
        first = unfinished[0]
        call = build_case_formatter(first.oracle, first.case, first.calls, language).format_call()
        return Mark(Verdict.PASS, f"it {UNFINISHED_MESSAGE}\nThe first was {call[:200]}")

    def _find_first_wrong_answer(
        self, cases: Sequence[TestCase], unfinished: list[FailedCase]
    ) -> FailedCase | None:
        """Return the first failure in `cases`, skipping resource failures, or `None`.

        The skipped failures are appended to `unfinished`.
        """

        def record_unless_wrong_answer(failure: FailedCase) -> bool:
            if failure.is_resource_failure:
                unfinished.append(failure)
            return not failure.is_resource_failure

        for _ in range(MAX_RESTARTS):
            if not cases:
                break
            timeout = LARGE_CASE_TIMEOUT_FRACTION * self.executor.session.seconds
            failure = self.executor.find_first_failure(cases, timeout, record_unless_wrong_answer)
            if failure and record_unless_wrong_answer(failure):
                return failure
            if not failure or failure.reply is not CALLBACK_LIMIT_EXCEEDED:
                break
            cases = cases[cases.index(failure.case) + 1 :]
        return None

    def _shrink_and_grade_failure(
        self, failure: FailedCase, may_need_higher_limits: bool = False
    ) -> Mark:
        """Return the mark for `failure`, after shrinking it and reproducing it in a fresh state.

        With `may_need_higher_limits`, a case that succeeds under higher limits gives a pass.
        """
        executor, session = self.executor, self.executor.session
        language = session.language
        match failure.reply:
            case Undefined() as undefined:
                name = language.get_task_name(executor.task)
                mark = self.load_errors.build_undefined_name_mark(undefined, name)
                return self._set_last_called_task_as_suspect(failure, mark)
            case Unimplemented() as error_reply:
                return self._set_last_called_task_as_suspect(failure, build_error_mark(error_reply))
            case CumulativeTimeout() as error_reply:
                return build_error_mark(error_reply)
        is_slow = failure.verdict == Verdict.TIMEOUT or isinstance(
            failure.reply, AcceptLimitExceeded
        )
        if is_slow or failure.verdict == Verdict.NOT_RUN:
            return failure.build_mark(language)
        shrunk, is_minimal = self._shrink_failure(failure)
        for candidate in unique((shrunk, failure), key=id):
            session.reset_state()
            session.read_new_output()
            if reproduced := executor.find_first_failure([candidate.case], session.seconds):
                mark = reproduced.build_mark(language)
                mark = replace(mark, printed=session.read_new_output()[:200])
                if may_need_higher_limits and not retry_with_higher_limits(
                    executor, candidate.case
                ):
                    return Mark(Verdict.PASS)  # the wrong answer came from a caught RecursionError
                if is_minimal and candidate is shrunk:
                    return mark
                return append_mark_clause(mark, "there may be a smaller case")
        return replace(failure.build_mark(language), diagnostic=STATEFUL_MESSAGE)

    def _set_last_called_task_as_suspect(self, failure: FailedCase, mark: Mark) -> Mark:
        """Return `mark`, with the last task in the shrunk operation sequence as its only suspect.

        This applies to errors that no argument can cause. Other test cases leave `mark` unchanged.
        """
        if not failure.called_task_names:
            return mark
        shrunk, _ = self._shrink_failure(failure)
        return replace(mark, suspects=shrunk.called_task_names[-1:])

    def _shrink_failure(self, failure: FailedCase) -> tuple[FailedCase, bool]:
        session = self.executor.session

        def find_failure(
            cases: Iterable[TestCase], is_relevant: Callable[[FailedCase], bool]
        ) -> FailedCase | None:
            return self.executor.find_first_failure(cases, session.seconds, is_relevant)

        return shrink_failure(
            failure, session, find_failure, lambda other: other.failure_mode == failure.failure_mode
        )
