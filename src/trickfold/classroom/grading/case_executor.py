"""Executing test cases against a submission, up to the first failure."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from toolz import take

from trickfold.classroom.execution.protocol import ErrorReply, Exhausted, Limit, classify_stub_reply
from trickfold.classroom.execution.session import Session
from trickfold.classroom.execution.worker import TIME_LIMIT_EXCEEDED, WorkerDiedError
from trickfold.classroom.grading.acceptance import AcceptanceChecker, AcceptLimitExceeded
from trickfold.classroom.grading.counterexample import FailedCase
from trickfold.classroom.reference.answers import Answer, Returned
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import (
    MAX_SUBMISSION_CALLS,
    Oracle,
    TestCase,
    build_oracles,
)
from trickfold.classroom.specification.model import Task

FIRST_BATCH_SIZE = 4
BATCH_SIZE = 100


class CumulativeTimeout(Exhausted):
    """The test cases together exceeded the timeout, but no single case took most of it."""


@dataclass(frozen=True)
class CaseExecutor:
    """Executes the test cases of one task in a session, and compares the replies."""

    session: Session
    task: Task
    acceptance_checker: AcceptanceChecker | None
    """`None` unless the task has an `accept` predicate."""

    @cached_property
    def oracles(self) -> list[Oracle]:
        return build_oracles(self.session.exercise, self.task)

    def find_first_failure(
        self,
        cases: Iterable[TestCase],
        total_timeout: float,
        is_relevant: Callable[[FailedCase], bool] = lambda failure: True,
        case_timeout: float = inf,
    ) -> FailedCase | None:
        """Return the first failure that satisfies `is_relevant` or ends a worker, or `None`.

        Both timeouts are in seconds. Raise `WorkerDiedError` if the task cannot be selected.
        """
        if error_reply := self.session.select_task(
            self.task
        ):  # it succeeded before the worker was replaced
            raise WorkerDiedError(error_reply)
        deadline = self.session.get_elapsed_seconds() + total_timeout
        for batch in _split_into_batches(cases):
            recorded_cases = [
                (case, CallRecorder(MAX_SUBMISSION_CALLS, case.functions)) for case in batch
            ]
            replies, fatal_error = self._execute_batch(
                recorded_cases, deadline, total_timeout, case_timeout
            )
            for (case, calls), reply in zip(recorded_cases, replies, strict=False):
                failure = self._check_reply(case, reply, calls)
                if failure and (
                    is_relevant(failure) or isinstance(failure.reply, AcceptLimitExceeded)
                ):
                    return failure
            if fatal_error:
                case, calls = recorded_cases[len(replies)]
                return FailedCase(self.oracles[case.instance], case, fatal_error, calls)
        return None

    def _check_reply(
        self, case: TestCase, reply: Answer | ErrorReply, calls: CallRecorder
    ) -> FailedCase | None:
        """Return `None` if `reply` is a correct answer to `case`, and otherwise the failure."""
        oracle = self.oracles[case.instance]
        if not isinstance(reply, ErrorReply) and oracle.is_expected_answer(case, reply):
            return None
        checker = self.acceptance_checker
        if checker and isinstance(reply, Returned) and isinstance(case.answer, Returned):
            try:
                if checker.is_accepted(case, reply):
                    return None
            except WorkerDiedError as error:
                reply = error.failure
        return FailedCase(oracle, case, classify_stub_reply(reply), calls)

    def _execute_batch(
        self,
        recorded_cases: list[tuple[TestCase, CallRecorder]],
        deadline: float,
        total_timeout: float,
        case_timeout: float,
    ) -> tuple[list[Answer | ErrorReply], ErrorReply | None]:
        """Return the replies received before `deadline`, and any error that ended the batch."""
        replies, last_reply_time = list[Answer | ErrorReply](), self.session.get_elapsed_seconds()
        requests = [(case.serialized_inputs, calls) for case, calls in recorded_cases]
        try:
            for reply in self.session.execute_cases(requests, deadline, case_timeout):
                assert isinstance(reply, Answer | ErrorReply)
                replies.append(reply)
                last_reply_time = self.session.get_elapsed_seconds()
        except WorkerDiedError as error:
            if error.failure is not TIME_LIMIT_EXCEEDED:
                return replies, error.failure
            if deadline - last_reply_time < total_timeout / 2:
                message = f"all its cases together took over {total_timeout:g} s"
                return replies, CumulativeTimeout(message, limit=Limit.TIME)
            message = f"no answer within {total_timeout:g} s"
            return replies, replace(TIME_LIMIT_EXCEEDED, message=message)
        return replies, None


def _split_into_batches(cases: Iterable[TestCase]) -> Iterator[list[TestCase]]:
    """Yield `cases` in batches.

    The first is short, because a batch always runs to its end and most bugs fail an early case.
    """
    remaining, size = iter(cases), FIRST_BATCH_SIZE
    while batch := list(take(size, remaining)):
        yield batch
        size = BATCH_SIZE
