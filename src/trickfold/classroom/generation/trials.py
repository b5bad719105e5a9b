"""Trials: runs of the reference solution on one input, within a budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from trickfold.classroom.instrumentation.step_counter import (
    STEP_COUNTER,
    ExecutionTrace,
    StepLimitError,
)
from trickfold.classroom.reference.budget import (
    BUDGET_STEPS,
    run_with_step_limit,
    run_within_budget,
)
from trickfold.classroom.reference.call_recorder import CallRecorder, FunctionArgumentError
from trickfold.classroom.reference.oracle import (
    MAX_ITEMS_READ,
    MAX_SOLUTION_CALLS,
    MAX_SUBMISSION_CALLS,
    NONTERMINATION_ERRORS,
    Oracle,
    TestCase,
)
from trickfold.classroom.types.signature import Inputs

MAX_ANSWER_LENGTH = 2000
MAX_GIVEN_ITEMS_READ, MAX_READ_STEPS = 100_000, 20 * BUDGET_STEPS
LONG_READ_COUNT, MAX_CONSECUTIVE_INFINITE = 3, 12


@dataclass(frozen=True, eq=False)
class Trial:
    """A test case, with the reference solution's execution trace on it."""

    test_case: TestCase
    trace: ExecutionTrace


def mark_as_large(trial: Trial) -> Trial:
    return Trial(replace(trial.test_case, is_large=True), trial.trace)


def run_budgeted_trial(oracle: Oracle, inputs: Inputs) -> Trial | None:
    """Return the trial for `inputs`, or `None` if they are invalid or the solution fails.

    Raise `StepLimitError` if the run exceeds the budget or its answer exceeds `MAX_ANSWER_LENGTH`.
    """

    def run_trial() -> Trial | None:
        try:
            case = oracle.build_valid_case(inputs)
        except OverflowError, RecursionError, MemoryError:
            raise StepLimitError from None
        except (Exception, FunctionArgumentError, *NONTERMINATION_ERRORS):
            return None
        return Trial(case, STEP_COUNTER.trace) if case else None

    trial = run_within_budget(run_trial)
    if trial and len(str(trial.test_case.answer)) > MAX_ANSWER_LENGTH:
        raise StepLimitError
    return trial


def extend_lazy_answers(oracle: Oracle, trials: Sequence[Trial]) -> Iterator[Trial]:
    """Yield `trials`, with each finite lazy answer read to its end.

    An infinite answer keeps its short prefix. A few of those also yield longer prefixes, as large
    cases.
    """
    consecutive_infinite, long_read_count = 0, 0
    for trial in trials:
        should_extend = trial.test_case.is_given or consecutive_infinite < MAX_CONSECUTIVE_INFINITE
        extensions = list(_generate_longer_reads(oracle, trial)) if should_extend else []
        if extensions and not oracle.is_truncated(extensions[-1].test_case):
            consecutive_infinite = 0
            yield extensions[-1]
            continue
        yield trial
        consecutive_infinite += oracle.is_truncated(trial.test_case)
        is_sampled = (
            trial.test_case.is_given
            or consecutive_infinite % (MAX_CONSECUTIVE_INFINITE // LONG_READ_COUNT) == 1
        )
        if extensions and is_sampled and long_read_count < 2 * LONG_READ_COUNT:
            long_read_count += 1
            yield from (
                mark_as_large(extension)
                for extension in extensions
                if extension.test_case.inputs.items_read <= MAX_ITEMS_READ
            )


def _generate_longer_reads(oracle: Oracle, trial: Trial) -> Iterator[Trial]:
    """Yield trials that each read twice as many items, until the answer ends or hits a limit."""
    case = trial.test_case
    max_items = MAX_GIVEN_ITEMS_READ if case.is_given else MAX_ITEMS_READ
    max_calls = MAX_SUBMISSION_CALLS // 4 if case.is_given else MAX_SOLUTION_CALLS
    while oracle.is_truncated(case) and case.inputs.items_read < max_items:
        inputs = case.inputs._replace(items_read=2 * case.inputs.items_read)
        try:
            extended_case = run_with_step_limit(
                partial(oracle.build_case, inputs, CallRecorder(max_calls)), MAX_READ_STEPS
            )
        except (Exception, StepLimitError, FunctionArgumentError, *NONTERMINATION_ERRORS):
            return
        if extended_case.answer == case.answer:
            return
        case = replace(
            extended_case,
            is_given=case.is_given,
            example_of=case.example_of,
            is_large=case.is_large,
        )
        yield Trial(case, trial.trace)
