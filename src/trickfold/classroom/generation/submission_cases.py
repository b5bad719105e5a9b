"""Extra test cases built from a submission's constants, such as a sentinel of `-99999999`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from trickfold.classroom.generation.mutators import (
    Part,
    derive_values_from_constant,
    list_parts,
    replace_part_at,
)
from trickfold.classroom.generation.random_cases import find_max_int_magnitude
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.generation.trials import run_budgeted_trial
from trickfold.classroom.instrumentation.step_counter import StepLimitError
from trickfold.classroom.reference.oracle import MAX_PORTABLE_INT, Oracle, TestCase
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.primitives import SMALL_INTS
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import EncodedValue

MAX_CONSTANTS, MAX_LOCATIONS, MAX_SCANNED_CASES = 4, 4, 60


def build_cases_from_constants(
    suite: TestSuite, task: Task, constants: Iterable[int | str]
) -> list[TestCase]:
    """Return cases for `task` built from the unusual `constants`. All count as large.

    The range of ints is the same for every submission, whatever constants it contains.
    """
    int_limit = _find_int_limit(suite, task)
    unusual = {
        constant for constant in constants if _is_large_int_or_short_string(constant, int_limit)
    }
    selected = sorted(unusual, key=_get_constant_sort_key)[:MAX_CONSTANTS]
    candidates = (
        case for constant in selected for case in _build_cases_with_constant(suite, task, constant)
    )
    return [case for case in candidates if find_max_int_magnitude(case.arguments) <= int_limit]


@lru_cache(1024)
def _find_int_limit(suite: TestSuite, task: Task) -> int:
    long_int_cases = (case for case in suite.cases(task) if case.has_long_ints)
    return max(
        [MAX_PORTABLE_INT, *(find_max_int_magnitude(case.arguments) for case in long_int_cases)]
    )


def _is_large_int_or_short_string(constant: int | str, int_limit: int) -> bool:
    if isinstance(constant, str):
        return 0 < len(constant) <= 16 and constant.isascii() and constant.isprintable()
    return max(SMALL_INTS) < constant <= int_limit


def _get_constant_sort_key(constant: int | str) -> tuple[int, str]:
    """Return a sort key that puts the longest numbers and the shortest strings first."""
    return len(constant) - 6 if isinstance(constant, str) else -len(str(constant)), str(constant)


@lru_cache(1024)
def _build_cases_with_constant(suite: TestSuite, task: Task, constant: int | str) -> list[TestCase]:
    """Return cases that contain `constant`. Cached, since many submissions share constants."""
    cases = []
    for case, part in islice(_find_substitutable_parts(suite, task, constant), MAX_LOCATIONS):
        oracle, (_, descriptor, encoded) = Oracle(suite.exercise, task, case.instance), part
        with suppress(StepLimitError):
            for replacement in derive_values_from_constant(descriptor, encoded, constant):
                _check_cost_incrementally(oracle, case, part, replacement)
                if trial := run_budgeted_trial(
                    oracle, _build_inputs_with_replacement(case, part, replacement)
                ):
                    cases.append(replace(trial.test_case, is_large=True))
    return cases


def _find_substitutable_parts(
    suite: TestSuite, task: Task, constant: int | str
) -> Iterator[tuple[TestCase, Part]]:
    """Yield the locations in the smallest cases where `constant` fits, once for each path."""
    seen_paths = set()
    for case in suite.cases(task)[:MAX_SCANNED_CASES]:
        for path, descriptor, encoded in list_parts(
            task.signatures[case.instance].argument_type, case.arguments
        ):
            if path not in seen_paths and list(
                derive_values_from_constant(descriptor, encoded, constant)
            ):
                seen_paths.add(path)
                yield case, (path, descriptor, encoded)


def _check_cost_incrementally(
    oracle: Oracle, case: TestCase, part: Part, replacement: EncodedValue
) -> None:
    """Run the reference solution on ints that increase geometrically towards `replacement`.

    A huge int can make a single step effectively endless, so smaller ones are tried first. Raise
    `StepLimitError` if any of them takes too long.
    """
    if isinstance(replacement, int):
        stages = (
            replacement // 4**exponent
            for exponent in range(abs(replacement).bit_length() // 2, 0, -1)
        )
        for stage in stages:
            if abs(stage) > max(SMALL_INTS):
                run_budgeted_trial(oracle, _build_inputs_with_replacement(case, part, stage))


def _build_inputs_with_replacement(case: TestCase, part: Part, replacement: EncodedValue) -> Inputs:
    path, _, _ = part
    return case.inputs._replace(arguments=replace_part_at(case.arguments, path, replacement))
