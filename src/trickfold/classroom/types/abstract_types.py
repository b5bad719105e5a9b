"""Abstract data types, whose representation each student chooses.

An abstract value never leaves the process that created it. That process assigns consecutive integer
*handles* to the values that tasks return, and a value is encoded as its handle.
"""

from collections.abc import Callable, Iterator
from typing import Any

from trickfold.classroom.types.descriptor import (
    SML_HARNESS,
    ArgumentMisuseError,
    DescriptorIdLookup,
    Scope,
    TypeDescriptor,
    collect_descriptors,
    combinator,
)
from trickfold.classroom.types.values import EncodedValue, build_node, get_children, get_tag


@combinator
def build_abstract_type(name: str, arguments: tuple[TypeDescriptor, ...]) -> TypeDescriptor:
    """Return the descriptor of the abstract type `name` with type `arguments`.

    Generated handles are negative, like Python indices: -1 is the latest value of this type.
    """

    def decode(handle: int, scope: Scope) -> Any:
        if handle >= len(scope.abstract_values):
            raise ArgumentMisuseError("an earlier call should have given a value, and did not")
        return scope.abstract_values[handle]

    def encode(value: Any, scope: Scope) -> EncodedValue:
        scope.abstract_values.append(value)
        return len(scope.abstract_values) - 1

    def build_codec(get_id: DescriptorIdLookup) -> tuple[str, str]:
        store_name = f"held{get_id(build_abstract_type(name, arguments))}'"
        return f"{SML_HARNESS}.fetch {store_name} t'", f"{SML_HARNESS}.keep {store_name} v'"

    return TypeDescriptor(
        python=name,
        sml=name,
        generate=lambda source, size: -source.generate_int(1, 2 * size + 1),
        decode=decode,
        encode=encode,
        format_python=lambda encoded: encoded if isinstance(encoded, str) else "...",
        format_sml=lambda encoded: encoded if isinstance(encoded, str) else "_",
        codec=build_codec,
        shrink=range,
        get_components=lambda: arguments,
        is_executable=True,
    )


def is_abstract(descriptor: TypeDescriptor) -> bool:
    return descriptor.is_built_by(build_abstract_type)


def find_abstract_type_names(descriptor: TypeDescriptor) -> list[str]:
    """Return the names of the abstract types at any depth in `descriptor`."""
    return [
        component.python.partition("[")[0]
        for component in collect_descriptors([descriptor])
        if is_abstract(component)
    ]


def find_abstract_handles(
    descriptor: TypeDescriptor, encoded: EncodedValue
) -> Iterator[tuple[TypeDescriptor, int]]:
    """Yield `(descriptor, handle)` for each abstract value in `encoded`, from left to right."""
    if is_abstract(descriptor) and isinstance(encoded, int):
        yield descriptor, encoded
    for child_type, child in descriptor.get_typed_children(encoded):
        yield from find_abstract_handles(child_type, child)


def map_leaves(
    descriptor: TypeDescriptor,
    encoded: EncodedValue,
    transform: Callable[[TypeDescriptor, EncodedValue], EncodedValue],
) -> EncodedValue:
    """Return `encoded` with `transform(leaf_descriptor, leaf)` in place of each leaf."""
    if not isinstance(encoded, tuple):
        return transform(descriptor, encoded)
    children = [
        map_leaves(child_type, child, transform)
        for child_type, child in descriptor.get_typed_children(encoded)
    ]
    return build_node(get_tag(encoded), children or get_children(encoded))


def erase_abstract_handles(descriptor: TypeDescriptor, encoded: EncodedValue) -> EncodedValue:
    """Return the observable part of `encoded`, with each abstract value's handle replaced by 0."""
    return map_leaves(
        descriptor, encoded, lambda child_type, leaf: 0 if is_abstract(child_type) else leaf
    )
