"""Repair of a generated, mutated or shrunk operation sequence, so that it can run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from trickfold.classroom.reference.answers import Answer, Raised
from trickfold.classroom.types.abstract_types import find_abstract_handles, is_abstract, map_leaves
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.operations import UNASSIGNED_HANDLE, OperationCall, Operations
from trickfold.classroom.types.values import EncodedValue, Function


class _MissingValueError(Exception):
    """An operation needs a value of an abstract type, and none has been created."""


@dataclass
class _SequenceState:
    """The abstract values and function arguments of the operations repaired so far."""

    descriptors: list[TypeDescriptor] = field(default_factory=list)
    """The type of each abstract value, indexed by its number."""
    renumbered: dict[int, int] = field(default_factory=dict)
    """Maps each value's number in the original sequence to its number in the repaired one."""
    functions: dict[TypeDescriptor, EncodedValue] = field(default_factory=dict)

    def repair_leaf(self, descriptor: TypeDescriptor, leaf: EncodedValue) -> EncodedValue:
        """Return `leaf` with an abstract value renumbered, or a function replaced.

        A sequence uses only one function of each type, since two heaps with different orderings
        cannot be merged.
        """
        if isinstance(leaf, Function):
            return self.functions.setdefault(descriptor, leaf)
        if is_abstract(descriptor) and isinstance(leaf, int):
            return self._remap_handle(descriptor, leaf)
        return leaf

    def _remap_handle(self, descriptor: TypeDescriptor, old_number: int) -> int:
        """Return the new number of the value that had `old_number`.

        If its operation was removed, use the nearest earlier value of type `descriptor`. Raise
        `_MissingValueError` if there is no value of that type.
        """
        candidates = [
            number for number, value_type in enumerate(self.descriptors) if value_type == descriptor
        ]
        if not candidates:
            raise _MissingValueError
        if old_number < 0:
            return candidates[max(old_number, -len(candidates))]
        nearest = map(self.renumbered.get, range(old_number, -1, -1))
        return next((number for number in nearest if number in candidates), None) or candidates[0]


def repair_operations(
    definitions: Operations,
    operations: list[OperationCall],
    execute: Callable[[OperationCall], Answer | None],
) -> Iterator[OperationCall]:
    """Yield the `operations` that can run, with their abstract values renumbered.

    An operation is dropped if it needs a value that does not exist, or if `execute` returns `None`.
    Only the last operation may raise an exception.
    """
    state = _SequenceState()
    for position, (tag, arguments, first_number) in enumerate(operations, start=1):
        signature = definitions[tag].signature
        try:
            operation = OperationCall(
                tag,
                map_leaves(signature.argument_type, arguments, state.repair_leaf),
                len(state.descriptors),
            )
        except _MissingValueError:
            continue
        answer = execute(operation)
        if answer is None or (isinstance(answer, Raised) and position < len(operations)):
            continue
        yield operation
        if definitions[tag].produced_types and not isinstance(answer, Raised):
            for descriptor, number in find_abstract_handles(signature.return_type, answer.tree):
                state.descriptors.append(descriptor)
                if first_number != UNASSIGNED_HANDLE:
                    state.renumbered[first_number + number - operation.first_handle] = number
