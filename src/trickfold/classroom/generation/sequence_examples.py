"""Conversion of docstring examples to operation sequences, for tasks with an abstract type.

Each call with an observable result ends one sequence.
"""

import doctest
import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple

from trickfold.classroom.reference.oracle import Oracle
from trickfold.classroom.specification.examples import run_examples
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import Arguments
from trickfold.classroom.specification.top_level import InvalidExerciseError
from trickfold.classroom.types.abstract_types import is_abstract, map_leaves
from trickfold.classroom.types.descriptor import Scope, TypeDescriptor, TypeMismatchError
from trickfold.classroom.types.operations import (
    OperationCall,
    encode_operation_sequence,
    slice_for_last_call,
)
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import EncodedValue


class RecordedCall(NamedTuple):
    tag: int
    arguments: Arguments
    results: list[object]
    """The return value as a single item, or empty if the call raised."""


def record_example_calls(exercise: Exercise, group: Task, member: Task) -> list[RecordedCall]:
    """Return the calls that the examples of `member` make to any member of `group`.

    Raise `InvalidExerciseError` if an example is invalid, such as one that exposes an abstract
    type.
    """
    calls = list[RecordedCall]()
    recorders = {
        task.name: _wrap_with_recorder(tag, task, calls) for tag, task in enumerate(group.members)
    }
    names = {**exercise.names, **recorders}
    docstring = run_examples(member.docstring, member.name, member.docstring_line, names)
    examples = doctest.DocTestParser().get_examples(docstring.runnable)
    for name in (named_type.name for named_type in exercise.types if named_type.is_abstract):
        if any(re.search(rf"\b{name}\b", example.source + example.want) for example in examples):
            reason = (
                f"an example of {member.name} shows your own {name}, which students do not have"
            )
            raise InvalidExerciseError(
                member.docstring_line, f"{reason}; make it with tasks, and look at it with one"
            )
    return calls


def _wrap_with_recorder(tag: int, task: Task, calls: list[RecordedCall]) -> Callable[..., object]:
    @wraps(task.solution)
    def record_call(*arguments: object, **keywords: object) -> object:
        bound = inspect.signature(task.solution).bind(*arguments, **keywords)
        bound.apply_defaults()
        call = RecordedCall(tag, bound.args, [])
        calls.append(call)
        call.results.append(task.solution(*arguments, **keywords))
        return call.results[0]

    return record_call


def build_operation_sequences(calls: Sequence[RecordedCall], oracle: Oracle) -> Iterator[Inputs]:
    """Yield an operation sequence for each of `calls` that raised or has an observable result.

    A call whose values do not match the types of `oracle` is skipped, as are its dependents.
    """
    result_scope, operations = Scope(oracle.exercise.names), list[OperationCall]()
    for tag, values, results in calls:
        definition = oracle.operations[tag]
        argument_scope, first_number = Scope(result_scope.names), len(result_scope.abstract_values)
        parameter_types, result_type = (
            definition.signature.argument_type,
            definition.signature.return_type,
        )
        try:
            arguments = map_leaves(
                parameter_types,
                parameter_types.encode(values, argument_scope),
                partial(_resolve_abstract_argument, argument_scope, result_scope),
            )
            for result in results:
                result_type.encode(result, result_scope)
        except TypeMismatchError:
            continue
        operations.append(OperationCall(tag, arguments, first_number))
        if definition.is_observer or not results:
            yield oracle.repair_sequence(
                Inputs(
                    encode_operation_sequence(slice_for_last_call(oracle.operations, operations))
                )
            )


def _resolve_abstract_argument(
    argument_scope: Scope, result_scope: Scope, descriptor: TypeDescriptor, leaf: Any
) -> EncodedValue:
    """Return the number of the earlier result that the abstract argument `leaf` refers to.

    Raise `TypeMismatchError` unless an earlier call returned that same object. A `leaf` that is not
    abstract is returned unchanged.
    """
    if not is_abstract(descriptor):
        return leaf  # type: ignore[no-any-return]
    numbers = [
        number
        for number, value in enumerate(result_scope.abstract_values)
        if value is argument_scope.abstract_values[leaf]
    ]
    if not numbers:
        raise TypeMismatchError(argument_scope.abstract_values[leaf])
    return numbers[-1]
