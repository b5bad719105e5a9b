"""The test cases of a task group, for a submission in which only some members work."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from toolz import unique

from trickfold.classroom.generation.trials import run_budgeted_trial
from trickfold.classroom.instrumentation.step_counter import StepLimitError
from trickfold.classroom.reference.answers import Returned
from trickfold.classroom.reference.oracle import TestCase, build_oracles
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.abstract_types import erase_abstract_handles
from trickfold.classroom.types.operations import decode_operation_sequence, get_call_results


@lru_cache(1024)
def exclude_members(group: Task, names: frozenset[str]) -> Task:
    """Return `group` with the members in `names` excluded.

    The result is cached, so submissions that lack the same tasks share one `Task` and its cases.
    """
    return replace(group, excluded_members=names) if names else group


def restrict_cases(exercise: Exercise, group: Task, cases: Iterable[TestCase]) -> list[TestCase]:
    """Return `cases` without their calls to the excluded members of `group`, deduplicated."""
    oracles, restricted = build_oracles(exercise, group), []
    for case in cases:
        with suppress(StepLimitError):
            if trial := run_budgeted_trial(oracles[case.instance], case.inputs):
                restricted.append(replace(trial.test_case, is_large=case.is_large))
    return list(unique(restricted, key=lambda case: (case.instance, case.inputs)))


def find_tested_members(group: Task, cases: Iterable[TestCase]) -> set[str]:
    """Return the names of the members of `group` that `cases` still test meaningfully.

    Without `push`, for example, every queue is empty. So if members are excluded, the result is
    empty unless some call has two outcomes that differ only because its abstract arguments do.
    """
    if not group.excluded_members:
        return {member.name for member in group.members}
    answers, called = dict[object, set[object]](), set[str]()
    for case in cases:
        signature, operations = (
            group.signatures[case.instance],
            decode_operation_sequence(case.arguments),
        )
        called |= {group.members[operation.tag].name for operation in operations}
        if isinstance(case.answer, Returned):
            outcomes = get_call_results(
                erase_abstract_handles(signature.return_type, case.answer.tree)
            )
            for operation, outcome in zip(operations, outcomes, strict=True):
                answers.setdefault((case.instance, operation.tag, operation.arguments), set()).add(
                    outcome
                )
    return called if any(len(distinct) > 1 for distinct in answers.values()) else set()
