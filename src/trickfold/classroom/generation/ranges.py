"""Inference of the range of ints that a precondition (`when`) allows, by probing it."""

from collections.abc import Callable, Sequence
from functools import partial

from trickfold.classroom.instrumentation.step_counter import StepLimitError
from trickfold.classroom.reference.budget import run_within_budget
from trickfold.classroom.reference.oracle import Oracle
from trickfold.classroom.types.constrained import build_range_type
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.primitives import INT, MAX_GENERATED_INT
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import as_node, replace_child

UNBOUNDED_THRESHOLD, MAX_GAP, MAX_SAMPLES = 2**62, 12, 5


def narrow_int_parameters(oracle: Oracle, valid_inputs: Sequence[Inputs]) -> list[TypeDescriptor]:
    """Return the parameter types, with each int restricted as if `Annotated` with its range.

    `valid_inputs` must satisfy the precondition. The search for each bound starts from them.
    """
    parameters = list(oracle.signature.parameters)
    if not (oracle.task.options.when and valid_inputs):
        return parameters
    samples = valid_inputs[:: 1 + len(valid_inputs) // MAX_SAMPLES]
    for position, descriptor in enumerate(oracle.signature.parameters, start=1):
        if descriptor == INT:
            searches = [
                (
                    partial(_is_int_allowed, oracle, sample, position),
                    _get_int_argument(sample, position),
                )
                for sample in samples
            ]
            low = min(_find_bound(is_allowed, start, -1) for is_allowed, start in searches)
            high = max(_find_bound(is_allowed, start, +1) for is_allowed, start in searches)
            parameters[position - 1] = build_range_type(range(low, high + 1))
    return parameters


def _get_int_argument(inputs: Inputs, position: int) -> int:
    number = as_node(inputs.arguments)[position]
    assert isinstance(number, int)
    return number


def _is_int_allowed(oracle: Oracle, inputs: Inputs, position: int, number: int) -> bool:
    modified = inputs._replace(arguments=replace_child(inputs.arguments, position, number))
    try:
        return run_within_budget(partial(oracle.is_valid_input, modified))
    except Exception:
        return False


def _find_bound(is_allowed: Callable[[int], bool], start: int, direction: int) -> int:
    """Return the last allowed int from `start` in `direction`, which is 1 or -1.

    This is an exponential search: the stride grows until it overshoots, and then halves. A gap
    shorter than `MAX_GAP` does not end the range.
    """

    def find_next_allowed(number: int) -> int | None:
        return next(
            filter(is_allowed, range(number, number + direction * MAX_GAP, direction)), None
        )

    bound, stride, is_growing = start, 1, True
    try:
        while stride:
            candidate = find_next_allowed(bound + direction * stride)
            bound = bound if candidate is None else candidate
            is_growing = is_growing and candidate is not None
            if abs(bound) > UNBOUNDED_THRESHOLD:
                return direction * max(MAX_GENERATED_INT, direction * start)
            if is_growing:
                stride *= 4
            elif candidate is None:
                stride //= 2
    except StepLimitError:
        pass
    return bound
