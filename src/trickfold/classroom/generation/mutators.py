"""Mutations: small random changes to an encoded value, which derive a new case from an old one."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.primitives import ALPHABETS, build_float_type, build_int_type
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import (
    EncodedValue,
    as_node,
    get_children,
    get_tag,
    replace_child,
)

type Path = tuple[int, ...]
type Part = tuple[Path, TypeDescriptor, EncodedValue]


def list_parts(descriptor: TypeDescriptor, encoded: EncodedValue) -> list[Part]:
    """Return `encoded` and every value nested in it, breadth first, each with its path and type."""
    parts: list[Part] = [((), descriptor, encoded)]
    for path, parent_type, parent in parts:
        parts += [
            ((*path, index), *part)
            for index, part in enumerate(parent_type.get_typed_children(parent), start=1)
        ]
    return parts


def replace_part_at(encoded: EncodedValue, path: Path, part: EncodedValue) -> EncodedValue:
    if not path:
        return part
    return replace_child(
        encoded, path[0], replace_part_at(as_node(encoded)[path[0]], path[1:], part)
    )


def mutate_value(
    source: RandomSource,
    descriptor: TypeDescriptor,
    encoded: EncodedValue,
    donor_parts: Sequence[Part] = (),
) -> EncodedValue:
    """Return `encoded` with one random mutation.

    New parts are often copied from `encoded` itself or from `donor_parts`.
    """
    parts = list_parts(descriptor, encoded)
    for _, part_type, part in (*donor_parts, *parts):
        source.generated_values.setdefault(part_type, []).append(part)
    path, part_type, part = source.choose(parts)
    if (
        source.generate_float() < 0.5
    ):  # otherwise a list is chosen far less often than its many items
        path, part_type, part = source.choose(
            [candidate for candidate in parts if _is_sequence_or_string(*candidate[1:])] or parts
        )
    mutated = _mutate_by_type(source, part_type, part)
    return replace_part_at(
        encoded,
        path,
        mutated if part_type.is_valid(mutated) else source.generate_value(part_type, 4),
    )


def derive_values_from_constant(
    descriptor: TypeDescriptor, encoded: EncodedValue, constant: int | str
) -> Iterator[EncodedValue]:
    """Return the values of type `descriptor` derived from `constant`, a literal in source code.

    Only an int, a float or a string has any.
    """
    candidates: list[EncodedValue] = []
    if isinstance(constant, int) and descriptor.is_built_by(build_int_type):
        candidates = [sign * constant + offset for offset in (1, -1, 0) for sign in (1, -1)]
    elif isinstance(constant, int) and descriptor.is_built_by(build_float_type):
        candidates = [float(constant + 1), float(-constant - 1)]
    elif isinstance(constant, str) and isinstance(encoded, str):
        candidates = [constant, f"{encoded}{constant}{encoded}"]
    return filter(descriptor.is_valid, candidates)


def _is_sequence_or_string(descriptor: TypeDescriptor, encoded: EncodedValue) -> bool:
    return descriptor.is_sequence or isinstance(encoded, str)


def _mutate_by_type(
    source: RandomSource, descriptor: TypeDescriptor, encoded: EncodedValue
) -> EncodedValue:
    if descriptor.item_type:
        is_compound = bool(
            descriptor.item_type.get_components()
        )  # if so, reuse its parts but not the whole item
        new = (
            descriptor.item_type.generate(source, 4)
            if is_compound
            else source.generate_value(descriptor.item_type, 4),
        )
        return (
            get_tag(encoded),
            *_mutate_random_segment(
                source,
                get_children(encoded),
                new,
                source.choose(source.generated_values[descriptor])[1:],
            ),
        )
    if isinstance(encoded, str):
        return _mutate_string(source, encoded, source.choose(source.generated_values[descriptor]))
    if (
        isinstance(encoded, int)
        and descriptor.is_built_by(build_int_type)
        and source.generate_float() < 0.7
    ):
        return _mutate_int(source, encoded)
    parts = descriptor.get_typed_children(encoded)
    if len(parts) > 1 and source.generate_float() < 0.4:
        return _swap_same_type_children(source, encoded, parts)
    return source.generate_value(descriptor, source.choose((1, 2, 4)))


def _mutate_random_segment[Items: (str, tuple[Any, ...])](
    source: RandomSource, items: Items, new: Items, donor: Items
) -> Items:
    """Return `items` with a segment deleted, replaced, repeated, moved or inserted."""
    random_index = source.generate_int(0, len(items))
    start = source.choose((random_index, random_index, random_index, 0, max(len(items) - 1, 0)))
    end = start + source.choose((1, 1, 1, 2, 3))
    before, segment, after = items[:start], items[start:end], items[end:]
    rest, index = before + after, source.generate_int(0, len(items))
    borrowed = donor[source.generate_int(0, len(donor)) :][: source.generate_int(1, 4)]
    return source.choose(
        (
            rest,
            before + new + after,
            before + new + segment + after,
            items + new,
            donor + items[-(end - start) :],
            before + borrowed + segment + after,
            items[:index] + segment + items[index:],
            rest[:index] + segment + rest[index:],
        )
    )


def _mutate_string(source: RandomSource, text: str, donor: str) -> str:
    """Return `text` with one mutation. A number in it mutates as an int, and may keep its width."""
    substitutions = [
        pair
        for pair in _list_pairs_compared_by_reference(source)
        if isinstance(pair[0], str) and pair[0] in text
    ]
    if (
        substitutions and source.generate_float() < 0.15
    ):  # replace a substring with what it was compared to
        old, replacement = source.choose(substitutions)
        return str(replacement).join(text.rsplit(old, 1) if old else (text, ""))
    numbers = list(re.finditer(r"[0-9]{1,18}", text))
    if numbers and source.generate_float() < 0.4:
        number = source.choose(numbers)
        mutated = str(abs(_mutate_int(source, int(number[0])))).zfill(
            source.choose((0, len(number[0])))
        )
        return text[: number.start()] + mutated + text[number.end() :]
    literals = source.constants.strings
    pools = (literals, "".join(literals), "".join(literals), text, source.choose(ALPHABETS))
    new = source.choose(source.choose([pool for pool in pools if pool]))
    return _mutate_random_segment(source, text, new, donor)


def _list_pairs_compared_by_reference(source: RandomSource) -> list[tuple[Any, Any]]:
    """Return each pair of values that the reference solution compared, in both orders."""
    return [
        ordered_pair for pair in source.constants.compared for ordered_pair in (pair, pair[::-1])
    ]


def _mutate_int(source: RandomSource, number: int) -> int:
    """Return a mutation of `number`.

    It is offset by 1 or by a constant of the reference solution; or replaced by such a constant, a
    multiple of one, 0, or an int that it was compared with; or one of its digits becomes 9.
    """
    compared_values: list[int] = [
        right for left, right in _list_pairs_compared_by_reference(source) if left == number
    ]
    if compared_values and source.generate_float() < 0.4:
        return source.choose(compared_values) + source.choose((-1, 0, 0, 1))
    constant, sign = source.choose((*source.constants.ints, 2, 10)) or 1, source.choose((1, -1))
    multiple, unit = (
        number - number % constant,
        10 ** source.generate_int(0, len(str(abs(number))) - 1),
    )
    digit = number // unit % 10
    return source.choose(
        (
            number + sign,
            number + sign * constant,
            constant,
            constant + sign,
            multiple,
            multiple + constant,
            0,
            number + (9 - digit) * unit,
        )
    )


def _swap_same_type_children(
    source: RandomSource,
    encoded: EncodedValue,
    parts: Sequence[tuple[TypeDescriptor, EncodedValue]],
) -> EncodedValue:
    """Return `encoded` with two random `parts` of the same type exchanged."""
    first = source.generate_int(1, len(parts))
    same_type_indices = [
        index
        for index, (descriptor, _) in enumerate(parts, start=1)
        if descriptor == parts[first - 1][0]
    ]
    second = source.choose(
        [index for index in same_type_indices if index != first] or same_type_indices
    )
    return replace_child(
        replace_child(encoded, first, parts[second - 1][1]), second, parts[first - 1][1]
    )
