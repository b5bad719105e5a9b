"""Shrinking a failed test case to a minimal counterexample, which a student can trace by hand."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from toolz import unique

from trickfold.classroom.execution.session import Session
from trickfold.classroom.grading.counterexample import FailedCase
from trickfold.classroom.instrumentation.step_counter import StepLimitError
from trickfold.classroom.reference.budget import BUDGET_STEPS, run_with_step_limit
from trickfold.classroom.reference.call_recorder import FunctionArgumentError
from trickfold.classroom.reference.oracle import NONTERMINATION_ERRORS, TestCase
from trickfold.classroom.types.descriptor import DEFAULT_ITEMS_READ
from trickfold.classroom.types.primitives import build_int_type, shrink_int
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import replace_child

MAX_SHRINKS = 300
MAX_REFERENCE_STEPS = 100 * BUDGET_STEPS
INT_SCAN_LENGTH = 100
"""The number of consecutive integers tried, starting from half of a large integer argument."""

type FailurePredicate = Callable[[FailedCase], bool]
type FailureFinder = Callable[[Iterable[TestCase], FailurePredicate], FailedCase | None]
"""Executes test cases, and returns the first failure that satisfies the predicate or is fatal."""


def shrink_failure(
    failure: FailedCase,
    session: Session,
    find_failure: FailureFinder,
    is_same_failure: FailurePredicate,
) -> tuple[FailedCase, bool]:
    """Return the smallest failure reached from `failure`, and whether it is known to be minimal.

    Each iteration takes the first shrink candidate whose failure satisfies `is_same_failure`.
    Shrinking stops when there is none, after `MAX_SHRINKS`, or after five times the timeout.
    """
    elapsed_seconds = 0.0
    for _ in range(MAX_SHRINKS):
        if elapsed_seconds > 5 * session.seconds or session.select_task(failure.oracle.task):
            break
        start_time = session.get_elapsed_seconds()
        cases = filter(None, generate_candidate_cases(failure))
        smaller = find_failure(filter(session.language.can_represent, cases), is_same_failure)
        elapsed_seconds += session.get_elapsed_seconds() - start_time
        if smaller is None or not is_same_failure(smaller):
            return failure, smaller is None
        failure = smaller
    return failure, False


def generate_candidate_cases(failure: FailedCase) -> Iterator[TestCase | None]:
    """Yield a test case for each shrink candidate of `failure`.

    Yield `None` for a candidate that is invalid, or on which the reference solution fails.
    """
    for inputs in unique(_generate_candidate_inputs(failure)):
        build_case = partial(failure.oracle.build_valid_case, inputs)
        try:
            case = run_with_step_limit(build_case, MAX_REFERENCE_STEPS)
        except (Exception, StepLimitError, FunctionArgumentError, *NONTERMINATION_ERRORS):
            case = None
        # Repairing an operation sequence may restore the original inputs.
        if case is None or case.inputs != failure.case.inputs:
            yield case


def _generate_candidate_inputs(failure: FailedCase) -> Iterator[Inputs]:
    inputs, signature = failure.case.inputs, failure.oracle.signature
    if failure.oracle.is_truncated(failure.case):
        for extra_items in shrink_int(inputs.items_read - DEFAULT_ITEMS_READ):
            yield inputs._replace(items_read=DEFAULT_ITEMS_READ + extra_items)
    yield from signature.generate_shrink_candidates(inputs)
    arguments = signature.argument_type.get_typed_children(inputs.arguments)
    for index, (descriptor, value) in enumerate(arguments, start=1):
        if (
            isinstance(value, int)
            and descriptor.is_built_by(build_int_type)
            and abs(value) > 4 * INT_SCAN_LENGTH
        ):
            # The failing integers may be sparse, such as the primes, so scan a consecutive range.
            scan_range = range(value // 2, value // 2 + INT_SCAN_LENGTH)
            for smaller in filter(descriptor.is_valid, scan_range):
                yield inputs._replace(arguments=replace_child(inputs.arguments, index, smaller))
