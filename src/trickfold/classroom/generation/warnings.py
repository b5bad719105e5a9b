"""Warnings about weak test cases, for an instructor to read before releasing the exercise."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import islice, starmap

from trickfold.classroom.generation.constants import list_reachable_code
from trickfold.classroom.generation.generator import MIN_CASES
from trickfold.classroom.generation.invariants import MIN_DEEP_SIZE, count_recursive_nodes
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.reference.oracle import Oracle, build_oracles
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.cards import WITHHOLDABLE_NAMES
from trickfold.classroom.types.descriptor import collect_descriptors, is_plain_data, is_recursive
from trickfold.classroom.types.operations import decode_operation_sequence

MIN_DIFFERING_ANSWERS = 4
"""Warn if fewer cases than this differ from the most common answer."""


def generate_suite_warnings(suite: TestSuite) -> Iterator[str]:
    """Yield each warning about `suite`, prefixed with its location in the exercise file."""
    file = suite.exercise.file
    for task in suite.graded_tasks:
        checks = (
            [_find_member_coverage_warning]
            if task.members
            else [_find_answer_variety_warning, _find_shallow_value_warning]
        )
        for reason in filter(None, (check(suite, task) for check in checks)):
            yield f"{file}:{task.line}: warning: {reason}"
    if len(suite.tasks) == len(suite.exercise.tasks):  # another task may take a helper's branch
        yield from (
            f"{file}:{line}: warning: {reason}"
            for line, reason in _find_branch_coverage_warnings(suite)
        )
    for name in suite.exercise.settings.withheld:
        if name not in WITHHOLDABLE_NAMES:
            yield (
                f"{file}: warning: `withheld` is only for trickfold's own functions, so it "
                f'does nothing for {name}; write @task(forbid=("{name}",))'
            )


def _find_answer_variety_warning(suite: TestSuite, task: Task) -> str | None:
    """Return a warning if `task` has too few cases or too little variety in its answers.

    Answers are compared with tolerance, since distinct floats may all be close to one value.
    """
    task_cases, oracles = suite.load_task_cases(task), build_oracles(suite.exercise, task)
    cases = task_cases.all
    ((modal_answer, _),) = Counter(case.answer for case in cases).most_common(1)
    differing = (
        case for case in cases if not oracles[case.instance].is_expected_answer(case, modal_answer)
    )
    differing_count = len(list(islice(differing, MIN_DIFFERING_ANSWERS)))
    advice = "put an example with another answer in its docstring, or in `cases`"
    if differing_count == 0 and len(cases) > 1:
        return f"every case of {task.name} has the same answer, so a constant would pass; {advice}"
    if task_cases.is_exhaustive:
        return None
    if len(cases) < MIN_CASES:
        advice = "give it more `cases`, or use Annotated for the values that its arguments may have"
        return f"{task.name} has only {len(cases)} cases; {advice}"
    if differing_count < MIN_DIFFERING_ANSWERS:
        quantity = f"all but {differing_count} of the {len(cases)} cases"
        return f"{quantity} of {task.name} have one answer; {advice}"
    return None


def _find_shallow_value_warning(suite: TestSuite, task: Task) -> str | None:
    """Return a warning if a precondition leaves only small values of a recursive parameter."""
    if (
        suite.load_task_cases(task).is_exhaustive
        or not Oracle(suite.exercise, task).has_precondition
    ):
        return None
    arguments = [
        task.signatures[case.instance].argument_type.get_typed_children(case.arguments)
        for case in suite.cases(task)
    ]
    for name, values in zip(task.parameters, zip(*arguments, strict=True), strict=True):
        max_nodes, (descriptor, _) = max(starmap(count_recursive_nodes, values)), values[0]
        if (
            max_nodes < MIN_DEEP_SIZE
            and is_plain_data(descriptor)
            and any(map(is_recursive, collect_descriptors([descriptor])))
        ):
            reason = f"no {name} has {max_nodes + 1} nodes or more, as few such values are allowed"
            advice = "build some deep ones with a helper, and give them in `cases`"
            return f"the cases of {task.name} are shallow: {reason}; {advice}"
    return None


def _find_member_coverage_warning(suite: TestSuite, group: Task) -> str | None:
    """Return a warning if the cases call a member of `group` fewer than `MIN_CASES` times."""
    calls = Counter(
        operation.tag
        for case in suite.cases(group)
        for operation in decode_operation_sequence(case.arguments)
    )
    for tag, member in enumerate(group.members):
        if calls[tag] < MIN_CASES:
            advice = "put an example in its docstring, or let its `when` allow more"
            return f"the cases call {member.name} only {calls[tag]} times; {advice}"
    return None


def _find_branch_coverage_warnings(suite: TestSuite) -> Iterator[tuple[int, str]]:
    """Yield the line and a warning for the first uncovered branch of each task.

    Only the first is reported, since the others may be nested in it.
    """
    exercise = suite.exercise
    covered = {event for task in suite.tasks for event in suite.load_task_cases(task).events}
    declared = [
        "",
        *(exception.__name__ for exception in exercise.exceptions),
    ]  # any other exception is a defensive check
    uncovered = [
        branch
        for branch in exercise.branches
        if branch.event not in covered and branch.raises in declared
    ]
    for task in (task for task in suite.tasks if not suite.load_task_cases(task).is_exhaustive):
        code = list_reachable_code(exercise, task, with_decorator=False) if uncovered else []
        statements = [part for part in code if isinstance(part, ast.stmt)]
        lines = {
            line for part in statements for line in range(part.lineno, (part.end_lineno or 0) + 1)
        }
        if task_branches := [branch for branch in uncovered if branch.line in lines]:
            first = min(task_branches, key=lambda branch: branch.line)
            advice = f"put an example that does in the docstring of {task.name}"
            advice += ", or in its `cases`" if exercise.get_test_unit(task) is task else ""
            yield first.line, f"no case takes this branch, as {first.uncovered_reason}; {advice}"
            uncovered = [branch for branch in uncovered if branch not in task_branches]
