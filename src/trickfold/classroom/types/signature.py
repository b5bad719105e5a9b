"""A task's parameter and return types: all that a worker is told about the exercise."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from trickfold.classroom.types.abstract_types import is_abstract
from trickfold.classroom.types.containers import (
    UNEXHAUSTED_TAG,
    build_iterator_type,
    contains_iterator,
)
from trickfold.classroom.types.descriptor import (
    DEFAULT_ITEMS_READ,
    Scope,
    TypeDescriptor,
    collect_descriptors,
    generate_shrink_candidates,
    is_recursive,
)
from trickfold.classroom.types.functions import (
    build_probe_list_type,
    find_probe_types,
    is_function,
    split_function_type,
)
from trickfold.classroom.types.tuples_and_options import build_tuple_type
from trickfold.classroom.types.values import EncodedValue, get_children, get_tag


class Inputs(NamedTuple):
    """The inputs of one test case."""

    arguments: EncodedValue
    probes: EncodedValue = (0,)
    """The arguments on which to call each returned function."""
    items_read: int = DEFAULT_ITEMS_READ
    """The maximum number of items to read from a returned iterator or stream."""

    @property
    def tree(self) -> EncodedValue:
        """The arguments and probes as one encoded value, of type `Signature.inputs`."""
        return 0, self.arguments, self.probes


@dataclass(frozen=True)
class Signature:
    parameters: tuple[TypeDescriptor, ...]
    return_type: TypeDescriptor

    def __reduce__(self) -> tuple[object, ...]:
        return Signature, (self.parameters, self.return_type)  # without the cached properties

    @cached_property
    def argument_type(self) -> TypeDescriptor:
        return build_tuple_type(*self.parameters)

    @cached_property
    def probe_types(self) -> list[TypeDescriptor]:
        """The argument types of the functions in the return type."""
        return find_probe_types(self.return_type)

    @cached_property
    def inputs(self) -> TypeDescriptor:
        """The descriptor of a test case's inputs: its arguments, and its probes."""
        return build_tuple_type(
            self.argument_type, build_tuple_type(*map(build_probe_list_type, self.probe_types))
        )

    @cached_property
    def all_descriptors(self) -> list[TypeDescriptor]:
        return collect_descriptors([self.argument_type, self.return_type])

    def generate_shrink_candidates(self, inputs: Inputs) -> Iterator[Inputs]:
        for arguments, probes in map(
            get_children, generate_shrink_candidates(self.inputs, inputs.tree)
        ):
            yield Inputs(arguments, probes, inputs.items_read)

    @cached_property
    def may_be_infinite(self) -> bool:
        """Whether the result may contain an iterator or a stream."""
        is_stream = any(
            is_function(descriptor) and is_recursive(descriptor)
            for descriptor in collect_descriptors([self.return_type])
        )
        return is_stream or contains_iterator(self.return_type)

    def group_probes_by_type(
        self, probes: EncodedValue
    ) -> dict[TypeDescriptor, tuple[EncodedValue, ...]]:
        """Return a test case's `probes`, keyed by the argument type of each returned function."""
        return dict(zip(self.probe_types, map(get_children, get_children(probes)), strict=True))

    def find_mutated_argument(
        self, values: tuple[Any, ...], encoded_values: EncodedValue, scope: Scope
    ) -> int | None:
        """Return the index of the first of `values` that differs from its encoding, or `None`."""
        for index, descriptor in self._comparable_parameters:
            if not _is_unchanged(
                descriptor, values[index], get_children(encoded_values)[index], scope
            ):
                return index
        return None

    @cached_property
    def _comparable_parameters(self) -> list[tuple[int, TypeDescriptor]]:
        """The index and descriptor of each parameter that can be checked for mutation.

        Reading an iterator consumes it, and only later calls can observe an abstract value.
        """
        indexed = enumerate(self.parameters)
        return [
            (index, descriptor)
            for index, descriptor in indexed
            if not (contains_iterator(descriptor) or is_abstract(descriptor))
        ]


def has_unexhausted_stream(descriptor: TypeDescriptor, encoded: EncodedValue) -> bool:
    """Return whether an iterator or a stream in the result `encoded` was not read to its end."""
    if is_function(descriptor):
        _, return_type = split_function_type(descriptor)
        results = [result for _, result in map(get_children, get_children(encoded))]
        return not results or any(has_unexhausted_stream(return_type, result) for result in results)
    if descriptor.is_built_by(build_iterator_type) and get_tag(encoded) == UNEXHAUSTED_TAG:
        return True
    return any(
        has_unexhausted_stream(child_type, child)
        for child_type, child in descriptor.get_typed_children(encoded)
    )


def _is_unchanged(
    descriptor: TypeDescriptor, value: object, encoded: EncodedValue, scope: Scope
) -> bool:
    """Return whether `value` still equals the value that `encoded` decodes to.

    An object without `__eq__` differs from its copy, so encodings are compared as a fallback.
    """
    with suppress(Exception):  # a value that can no longer be encoded counts as mutated
        original = descriptor.decode(encoded, scope)
        if value == original:
            return True
        scope_without_probes = replace(scope, probes=None)
        return bool(
            descriptor.encode(value, scope_without_probes)
            == descriptor.encode(original, scope_without_probes)
        )
    return False
