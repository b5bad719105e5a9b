"""Distinguishing nontermination from slowness, in a task that exhausts its time or stack.

Naive Fibonacci slows gradually as its input grows, so the smallest case that exceeds a short
timeout finishes under higher limits. A nonterminating function returns immediately on one case,
and never finishes the next.
"""

from collections.abc import Callable, Iterable, Sequence

from trickfold.classroom.grading.case_executor import CaseExecutor
from trickfold.classroom.grading.counterexample import FailedCase
from trickfold.classroom.grading.shrinker import generate_candidate_cases, shrink_failure
from trickfold.classroom.reference.oracle import TestCase

SHORT_TIMEOUT_SECONDS = 0.05
RETRY_TIMEOUT_FACTOR = 60
"""The minimum timeout of a retry, as a multiple of `SHORT_TIMEOUT_SECONDS`."""


def find_nonterminating_case(executor: CaseExecutor, slow_case: FailedCase) -> FailedCase | None:
    """Shrink `slow_case`, and return the result if it exceeds even the higher limits.

    Return `None` if it finishes, or if the evidence is inconclusive.
    """

    def find_failure(
        cases: Iterable[TestCase], is_relevant: Callable[[FailedCase], bool]
    ) -> FailedCase | None:
        return executor.find_first_failure(
            cases, executor.session.seconds, is_relevant, case_timeout=SHORT_TIMEOUT_SECONDS
        )

    shrunk, is_minimal = shrink_failure(
        slow_case, executor.session, find_failure, needs_higher_limits
    )
    if not is_minimal or _has_mostly_invalid_candidates(shrunk):
        return None
    failure = retry_with_higher_limits(executor, shrunk.case)
    return failure if failure and needs_higher_limits(failure) else None


def find_first_slow_case(executor: CaseExecutor, cases: Sequence[TestCase]) -> FailedCase | None:
    """Return the first of `cases` to exceed the short timeout or another raisable limit, if any."""
    return executor.find_first_failure(
        cases, executor.session.seconds, needs_higher_limits, case_timeout=SHORT_TIMEOUT_SECONDS
    )


def needs_higher_limits(failure: FailedCase) -> bool:
    """Return whether `failure` exceeded a resource limit that could be raised."""
    return failure.is_resource_failure and not failure.has_hit_machine_limit


def retry_with_higher_limits(executor: CaseExecutor, case: TestCase) -> FailedCase | None:
    """Return the failure of `case` under a higher recursion limit and timeout, or `None`.

    The worker is closed afterwards, which restores the recursion limit.
    """
    session = executor.session
    session.raise_recursion_limit()
    timeout = max(session.seconds, RETRY_TIMEOUT_FACTOR * SHORT_TIMEOUT_SECONDS)
    failure = executor.find_first_failure([case], timeout)
    session.close()
    return failure


def _has_mostly_invalid_candidates(failure: FailedCase) -> bool:
    """Return whether the precondition rejects most shrink candidates of `failure`.

    The nearest valid case may then be far smaller, so a jump in running time proves nothing.
    """
    candidates = list(generate_candidate_cases(failure))
    return candidates.count(None) > len(candidates) / 2
