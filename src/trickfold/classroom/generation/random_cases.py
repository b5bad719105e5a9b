"""Random generation of test inputs: ordinary ones, then size sweeps of increasingly large ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from random import Random

from trickfold.classroom.generation.mutators import mutate_value
from trickfold.classroom.types.algebraic import enumerate_product
from trickfold.classroom.types.descriptor import TypeDescriptor, collect_descriptors, is_recursive
from trickfold.classroom.types.functions import build_probe_list_type
from trickfold.classroom.types.primitives import SMALL_INTS, STR, build_int_type
from trickfold.classroom.types.random_source import MAX_CASE_SIZE, RandomSource, SolutionConstants
from trickfold.classroom.types.signature import Inputs, Signature
from trickfold.classroom.types.values import EncodedValue, get_children

INT_SWEEP_BOUNDS = [
    *(int(30 * 1.25**index) for index in range(48)),
    *(4**index for index in range(11, 32)),
    *[4**32] * 30,
]
"""The bound on ints for each case of the size sweep. An unbounded int stops at a million."""
MAX_LIST_LENGTH = 24


def enumerate_inputs(parameters: Sequence[TypeDescriptor], signature: Signature) -> list[Inputs]:
    """Return every possible input, or `[]` if there are too many to enumerate."""
    combinations = [] if signature.probe_types else enumerate_product(parameters)
    return [Inputs((0, *arguments)) for arguments in combinations]


def find_max_int_argument_magnitude(signature: Signature, inputs: Inputs) -> int:
    """Return the largest absolute value among the int arguments of `inputs`, or 0."""
    pairs = zip(signature.parameters, get_children(inputs.arguments), strict=True)
    ints = [
        encoded
        for descriptor, encoded in pairs
        if isinstance(encoded, int) and descriptor.is_built_by(build_int_type)
    ]
    return max(map(abs, ints), default=0)


def find_max_int_magnitude(encoded: EncodedValue) -> int:
    """Return the largest absolute value of any int in `encoded`, or 0."""
    if isinstance(encoded, tuple):
        return max(map(find_max_int_magnitude, encoded))
    return abs(encoded) if isinstance(encoded, int) else 0


def sort_by_magnitude(signature: Signature, all_inputs: Sequence[Inputs]) -> list[Inputs]:
    return sorted(all_inputs, key=lambda inputs: find_max_int_argument_magnitude(signature, inputs))


def has_small_int_arguments(signature: Signature, inputs: Inputs) -> bool:
    return find_max_int_argument_magnitude(signature, inputs) <= max(SMALL_INTS)


def generate_ordinary_inputs(
    signature: Signature, constants: SolutionConstants, random: Random
) -> Iterator[Inputs]:
    """Yield random inputs indefinitely, cycling through every size."""
    has_patterns = any(
        descriptor.is_sequence or descriptor == STR for descriptor in signature.parameters
    )
    while True:
        for size, reuse in product(range(MAX_CASE_SIZE + 1), (0.0, 0.3, 0.6)):
            yield _generate_inputs(
                RandomSource(random, constants, reuse), signature.parameters, signature, size
            )
            if reuse == 0 and size > 1 and has_patterns:
                source = RandomSource(random, constants, is_dense=True)
                yield _generate_inputs(source, signature.parameters, signature, size)


def sweep_int_sizes(
    signature: Signature,
    narrowed_parameters: Sequence[TypeDescriptor],
    constants: SolutionConstants,
    random: Random,
) -> Iterator[Inputs]:
    """Yield inputs with increasingly large ints, or nothing if `signature` takes no ints.

    `narrowed_parameters` restricts each int to the range that the precondition seems to allow.
    Every third case ignores those ranges, since the precondition may allow more than one.
    """
    if not any(
        descriptor.is_built_by(build_int_type)
        for descriptor in collect_descriptors([signature.inputs])
    ):
        return
    for index, bound in enumerate(INT_SWEEP_BOUNDS):
        bounded_constants = replace(
            constants, ints=tuple(n for n in constants.ints if n <= 4 * bound)
        )
        source = RandomSource(random, bounded_constants, reuse_probability=0.15, int_bound=bound)
        parameters = signature.parameters if index % 3 == 2 else narrowed_parameters
        yield _generate_inputs(source, parameters, signature, size=2 + index % 5)


def sweep_list_lengths(
    signature: Signature, constants: SolutionConstants, random: Random
) -> Iterator[Inputs]:
    """Yield inputs with increasingly long lists, or nothing if `signature` takes no lists.

    Lists of commands get the most cases. A bug may appear only after a particular few commands,
    which the fuzzer cannot detect from the reference solution's branches.
    """
    item_types = [
        descriptor.item_type for descriptor in signature.parameters if descriptor.item_type
    ]
    are_commands = any(item_type.sml_constructors() for item_type in item_types)
    repetitions = range(12 if are_commands else 1)
    for length, repetition in product(
        range(MAX_CASE_SIZE + 1, MAX_LIST_LENGTH + 1) if item_types else (), repetitions
    ):
        source = RandomSource(
            random,
            constants,
            reuse_probability=(0.0, 0.2, 0.5)[repetition % 3],
            forced_length=length,
        )
        yield _generate_inputs(
            source, signature.parameters, signature, size=3 + (length + repetition) % 5
        )


def _generate_inputs(
    source: RandomSource, parameters: Sequence[TypeDescriptor], signature: Signature, size: int
) -> Inputs:
    """Return random inputs. Ints are generated last, so they can depend on other arguments."""
    ordered = sorted(zip(parameters, count()), key=lambda pair: pair[0].is_built_by(build_int_type))
    generated: dict[int, EncodedValue] = {}
    for descriptor, index in ordered:
        earlier = [
            (parameters[earlier_index], encoded) for earlier_index, encoded in generated.items()
        ]
        generated[index] = _generate_argument(source, descriptor, earlier, size)
    arguments: EncodedValue = (0, *[generated[index] for index in sorted(generated)])
    return Inputs(arguments, generate_probes(source, signature, size))


def generate_probes(source: RandomSource, signature: Signature, size: int) -> EncodedValue:
    """Return random arguments on which to call the functions that the task returns."""
    return (
        0,
        *[
            source.generate_value(build_probe_list_type(parameter_types), size)
            for parameter_types in signature.probe_types
        ],
    )


def _generate_argument(
    source: RandomSource,
    descriptor: TypeDescriptor,
    earlier: Sequence[tuple[TypeDescriptor, EncodedValue]],
    size: int,
) -> EncodedValue:
    """Return a random argument.

    A tree, a list or a record is often a copy or a mutation of one of the `earlier` arguments.
    """
    if source.is_dense and earlier and (descriptor.is_sequence or descriptor == STR):
        size = source.choose((size, 2 * size, size // 2))
    templates = [template for template in earlier if _can_use_as_template(descriptor, *template)]
    if templates and source.generate_float() < (
        0.3 if descriptor.is_sequence and not source.is_dense else 0.7
    ):
        encoded = generate_similar_value(source, descriptor, source.choose(templates))
        return (
            mutate_value(source, descriptor, encoded) if source.generate_float() < 0.7 else encoded
        )
    return source.generate_value(descriptor, size)


def _can_use_as_template(
    descriptor: TypeDescriptor, template_type: TypeDescriptor, encoded: EncodedValue
) -> bool:
    if descriptor == template_type:
        return len(descriptor.get_typed_children(encoded)) > 1 or is_nested(descriptor)
    return (
        is_nested(descriptor)
        and is_nested(template_type)
        and descriptor.is_sequence == template_type.is_sequence
    )


def is_nested(descriptor: TypeDescriptor) -> bool:
    """Return whether values of the type can grow: it is a sequence or a recursive datatype."""
    return descriptor.is_sequence or is_recursive(descriptor)


def generate_similar_value(
    source: RandomSource, descriptor: TypeDescriptor, template: tuple[TypeDescriptor, EncodedValue]
) -> EncodedValue:
    """Return a value of type `descriptor` as close to `template` as the two types allow."""
    template_type, template_value = template
    parts = template_type.get_typed_children(template_value)
    if descriptor == template_type:
        return template_value
    layouts = descriptor.get_layouts(len(parts))
    if not layouts or not template_type.get_layouts(len(parts)):
        return source.generate_value(descriptor, 2)
    tag = max(source.permute(list(layouts)), key=lambda tag: _score_similarity(layouts[tag], parts))
    pairs = zip(layouts[tag], parts, strict=True)
    return (tag, *[generate_similar_value(source, field, part) for field, part in pairs])


def _score_similarity(
    fields: Sequence[TypeDescriptor], parts: Sequence[tuple[TypeDescriptor, EncodedValue]]
) -> int:
    def score_field(field: TypeDescriptor, other: TypeDescriptor) -> int:
        if field == other:
            return 3
        if field.is_sequence != other.is_sequence:
            return 0
        return 2 if is_nested(field) == is_nested(other) else 1

    return sum(score_field(field, other) for field, (other, _) in zip(fields, parts, strict=True))
