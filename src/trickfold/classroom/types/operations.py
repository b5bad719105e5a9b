"""*Operation sequences*: the test cases of an abstract type, as in stateful testing.

A sequence is a list of calls, each to one task. It is an ordinary list, so the fuzzer mutates it
and the shrinker shortens it like any other. Its result is the list of the calls' results.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

from trickfold.classroom.types.abstract_types import (
    find_abstract_handles,
    find_abstract_type_names,
    is_abstract,
    map_leaves,
)
from trickfold.classroom.types.containers import build_list_type
from trickfold.classroom.types.descriptor import TypeDescriptor, combinator
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.signature import Signature
from trickfold.classroom.types.tuples_and_options import build_tuple_type
from trickfold.classroom.types.values import (
    EncodedValue,
    as_node,
    build_node,
    get_children,
    get_tag,
)

LATEST_HANDLE, UNASSIGNED_HANDLE = -1, -1


@dataclass(frozen=True)
class Operation:
    """A task that takes or returns an abstract type."""

    name: str
    signature: Signature

    @cached_property
    def required_types(self) -> set[str]:
        return set(find_abstract_type_names(self.signature.argument_type))

    @cached_property
    def produced_types(self) -> set[str]:
        return set(find_abstract_type_names(self.signature.return_type))

    @cached_property
    def is_observer(self) -> bool:
        """Whether the result reveals anything about an abstract argument."""
        return bool(self.required_types) and _is_observable(self.signature.return_type)


def _is_observable(descriptor: TypeDescriptor) -> bool:
    if descriptor.is_built_by(build_tuple_type):
        return any(map(_is_observable, descriptor.get_components()))
    return not is_abstract(descriptor)


type Operations = tuple[Operation, ...]


class OperationCall(NamedTuple):
    tag: int
    """The index of the called operation."""
    arguments: EncodedValue
    first_handle: int = UNASSIGNED_HANDLE
    """The handle of the first abstract value that the call returns."""


def encode_operation_sequence(calls: Iterable[OperationCall]) -> EncodedValue:
    """Return `calls` encoded as a test case's argument tuple, whose only item is the sequence."""
    return 0, build_node(
        0, [build_node(call.tag, [call.arguments, call.first_handle]) for call in calls]
    )


def decode_operation_sequence(arguments: EncodedValue) -> list[OperationCall]:
    """Return the calls in `arguments`, the encoded argument tuple of an operation sequence."""
    (sequence,) = get_children(arguments)
    return [OperationCall(*as_node(encoded_call)) for encoded_call in get_children(sequence)]


def get_call_results(result: EncodedValue) -> list[tuple[int, EncodedValue]]:
    """Return `(tag, call_result)` for each call in a sequence's `result`."""
    return [(get_tag(outcome), get_children(outcome)[0]) for outcome in get_children(result)]


def build_sequence_signature(operations: Operations) -> Signature:
    return Signature(
        (_build_operation_sequence_type(operations),),
        build_list_type(_build_tagged_type(operations, False)),
    )


def get_signature_operations(signature: Signature) -> Operations:
    """Return the operations of a sequence's `signature`, or `()` for any other signature."""
    for descriptor in signature.parameters:
        if descriptor.origin and descriptor.is_built_by(_build_operation_sequence_type):
            _, (operations,) = descriptor.origin
            return cast(Operations, operations)
    return ()


def slice_for_last_call(
    operations: Operations, calls: Sequence[OperationCall]
) -> list[OperationCall]:
    """Return the last of `calls`, preceded by the calls that its arguments depend on."""
    dependencies, required_handles = list[OperationCall](), set[int]()
    for call in reversed(calls):
        if not dependencies or any(
            call.first_handle <= handle < dependencies[0].first_handle
            for handle in required_handles
        ):
            dependencies.insert(0, call)
            argument_type = operations[call.tag].signature.argument_type
            required_handles = {handle for handle in required_handles if handle < call.first_handle}
            required_handles |= {
                handle for _, handle in find_abstract_handles(argument_type, call.arguments)
            }
    return dependencies


@combinator
def _build_tagged_type(operations: Operations, is_call: bool) -> TypeDescriptor:
    """Return the descriptor of a call if `is_call`, or else of a call's result.

    The tagged node is never decoded, because only its child is used.
    """
    child_types = [
        operation.signature.argument_type if is_call else operation.signature.return_type
        for operation in operations
    ]
    layouts = {tag: [descriptor] for tag, descriptor in enumerate(child_types)}

    def generate(source: RandomSource, size: int) -> EncodedValue:
        return _generate_call(source, size, operations, source.generate_int(0, len(operations) - 1))

    return TypeDescriptor(
        python="step",
        sml="step",
        generate=generate,
        decode=lambda encoded, scope: encoded,
        encode=lambda encoded, scope: encoded,
        format_python=repr,
        format_sml=repr,
        codec=lambda get_id: ("t'", "v'"),
        get_components=lambda: child_types,
        get_layouts=lambda count: layouts,
        is_executable=True,
    )


@combinator
def _build_operation_sequence_type(operations: Operations) -> TypeDescriptor:
    list_type = build_list_type(_build_tagged_type(operations, True))

    def shrink(encoded: EncodedValue) -> Iterator[EncodedValue]:
        yield from list_type.shrink(encoded)
        for remaining in _generate_sequences_bypassing_one_call(
            operations, decode_operation_sequence((0, encoded))
        ):
            yield from get_children(encode_operation_sequence(remaining))

    return replace(
        list_type,
        generate=lambda source, size: (0, *_generate_calls(source, size, operations)),
        shrink=shrink,
        suggest_ints=lambda source, encoded: (),
    )


def _generate_sequences_bypassing_one_call(
    operations: Operations, calls: Sequence[OperationCall]
) -> Iterator[list[OperationCall]]:
    """Yield `calls` with one call removed, and its result replaced by one of its arguments."""

    def redirect_call(call: OperationCall, old_handle: int, new_handle: int) -> OperationCall:
        def replace_handle(descriptor: TypeDescriptor, leaf: EncodedValue) -> EncodedValue:
            return new_handle if is_abstract(descriptor) and leaf == old_handle else leaf

        argument_type = operations[call.tag].signature.argument_type
        return call._replace(arguments=map_leaves(argument_type, call.arguments, replace_handle))

    for index, removed in enumerate(calls):
        operation = operations[removed.tag]
        input_handles = (
            find_abstract_handles(operation.signature.argument_type, removed.arguments)
            if operation.produced_types
            else ()
        )
        for _, input_handle in input_handles:
            later_calls = [
                redirect_call(call, removed.first_handle, input_handle)
                for call in calls[index + 1 :]
            ]
            yield [*calls[:index], *later_calls]


def _generate_calls(
    source: RandomSource, size: int, operations: Operations
) -> Iterator[EncodedValue]:
    """Yield calls that build a value, apply runs of operations to it, and call every observer."""
    tags = range(len(operations))
    creators = [tag for tag in tags if not operations[tag].required_types]
    producers = [
        tag for tag in tags if operations[tag].required_types and operations[tag].produced_types
    ]
    observers = [tag for tag in tags if operations[tag].is_observer]
    inserters = [
        tag for tag in producers if _has_any_non_abstract_parameter(operations[tag])
    ] or producers
    inserters += inserters[:1] * len(inserters)  # the first usually grows the value

    def generate_repeated_calls(
        pattern: Sequence[int], repeat_count: int, reuse_probability: float
    ) -> list[EncodedValue]:
        pattern_source = replace(source, reuse_probability=reuse_probability)
        return [
            _generate_call(pattern_source, size, operations, tag)
            for _ in range(repeat_count)
            for tag in pattern
        ]

    def generate_construction_calls(length: int) -> list[EncodedValue]:
        insertions = (
            generate_repeated_calls([source.choose(inserters)], length, source.choose((0, 0, 0.3)))
            if inserters
            else []
        )
        return [*generate_repeated_calls([source.choose(creators)], 1, 0), *insertions]

    yield from generate_construction_calls(
        source.generate_length(size) + source.generate_int(0, size)
    )
    for _ in range(source.generate_int(0, 1 + size // 3) if producers else 0):
        producer, repeat_count = source.choose(producers), source.choose((1, 1, 2, size))
        observations = [source.choose(observers)] if source.generate_float() < 0.5 else []
        if sum(map(is_abstract, operations[producer].signature.parameters)) > 1:
            yield from generate_construction_calls(source.generate_int(0, size))
        elif observations and not _has_any_non_abstract_parameter(operations[producer]):
            repeat_count = 2 * size  # enough for an operation like `pop` to expose every item
        yield from generate_repeated_calls(
            [producer, *observations], repeat_count, source.choose((0, 0.9, 0.9))
        )
    for tag in source.permute(observers):
        repeat_count = 1 + size // 3 if _has_any_non_abstract_parameter(operations[tag]) else 1
        yield from generate_repeated_calls([tag], repeat_count, 0.8)
    if source.generate_float() < 0.2:
        yield from generate_construction_calls(0)
    yield from generate_repeated_calls(
        [source.choose(tags)], 1, 0.2
    )  # only the last call may raise


def _has_any_non_abstract_parameter(operation: Operation) -> bool:
    return not all(map(find_abstract_type_names, operation.signature.parameters))


def _generate_call(
    source: RandomSource, size: int, operations: Operations, tag: int
) -> EncodedValue:
    """Return an encoded call to `operations[tag]`.

    One abstract argument is usually the latest value. An older value detects in-place mutation.
    """
    parameters = operations[tag].signature.parameters
    abstract_indices = [
        index for index, descriptor in enumerate(parameters) if is_abstract(descriptor)
    ]
    latest_index = (
        source.choose(abstract_indices)
        if abstract_indices and source.generate_float() < 0.92
        else None
    )
    arguments = [
        LATEST_HANDLE if index == latest_index else source.generate_value(descriptor, size)
        for index, descriptor in enumerate(parameters)
    ]
    return build_node(tag, [build_node(0, arguments), UNASSIGNED_HANDLE])
