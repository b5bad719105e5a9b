"""Descriptors that restrict another type to a subset of its values."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from trickfold.classroom.types.descriptor import (
    MAX_ENUMERATED_VALUES,
    TypeDescriptor,
    generate_shrink_candidates,
)
from trickfold.classroom.types.encoding import serialize_value
from trickfold.classroom.types.primitives import INT, SMALL_INTS, shrink_int
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedValue, get_tag


def restrict_to_values(
    descriptor: TypeDescriptor, encoded_values: Sequence[EncodedValue]
) -> TypeDescriptor:
    """Return the descriptor of `Annotated[T, (a, b, c)]`, restricted to `encoded_values`.

    A value shrinks towards those listed before it.
    """
    serialized_values = serialize_value((0, *encoded_values), _compute_stable_function_key)
    return replace(
        descriptor,
        identity=f"among({descriptor!r}, {serialized_values})",
        generate=lambda source, size: source.choose(encoded_values),
        shrink=lambda encoded: (
            encoded_values[: encoded_values.index(encoded)] if encoded in encoded_values else ()
        ),
        enumerate_values=lambda ancestors: encoded_values,
        get_layouts=lambda count: {},
        get_successor=lambda encoded: encoded_values[
            (encoded_values.index(encoded) + 1) % len(encoded_values)
        ],
        is_valid=lambda encoded: encoded in encoded_values,
        generate_result=None,
        item_type=None,
    )


def build_literal_type(
    descriptor: TypeDescriptor, encoded_values: Sequence[EncodedValue]
) -> TypeDescriptor:
    """Return the descriptor of a `Literal[...]` of `encoded_values`, of type `descriptor`."""
    restricted = restrict_to_values(descriptor, encoded_values)
    return replace(
        restricted,
        python=f"Literal[{', '.join(map(descriptor.format_python, encoded_values))}]",
        identity=f"literal({restricted!r})",
        python_preamble=("from typing import Literal", *descriptor.python_preamble),
    )


def _compute_stable_function_key(function: Any) -> str:
    """Return a key that identifies `function` among listed functions, stable across runs."""
    code = getattr(function.label, "__code__", None)
    return (
        str([*code.co_positions()])
        if code
        else getattr(function.label, "__name__", repr(function.label))
    )


def build_range_type(numbers: range) -> TypeDescriptor:
    """Return the descriptor of `Annotated[int, numbers]`."""
    ascending = numbers if numbers.step > 0 else numbers[::-1]
    count = (ascending[-1] - ascending[0]) // ascending.step + 1

    def find_nearest_index(number: int) -> int:
        return min(max((number - ascending[0]) // ascending.step, 0), count - 1)

    def generate(source: RandomSource, size: int) -> int:
        """Return an int in the range. A large-int case favours the bounds and their midpoint."""
        if source.int_bound:
            low, high = find_nearest_index(-source.int_bound), find_nearest_index(source.int_bound)
            indices = [
                low,
                high,
                (low + high) // 2,
                *(source.generate_int(low, high) for _ in range(4)),
            ]
            return ascending[source.choose(indices)]
        if isinstance(default := INT.generate(source, size), int) and default in ascending:
            return default
        origin_index, spread = find_nearest_index(0), max(SMALL_INTS)
        return ascending[
            source.generate_int(
                max(origin_index - spread, 0), min(origin_index + spread, count - 1)
            )
        ]

    def shrink(number: int) -> Iterator[int]:
        origin_index = find_nearest_index(0)
        for offset in shrink_int(find_nearest_index(number) - origin_index):
            yield ascending[origin_index + offset]

    return replace(
        INT,
        identity=f"in_range({ascending!r})",
        generate=generate,
        shrink=shrink,
        enumerate_values=lambda ancestors: ascending if count <= MAX_ENUMERATED_VALUES else (),
        is_valid=lambda number: number in ascending,
        get_successor=lambda number: ascending[find_nearest_index(number + ascending.step)],
    )


def restrict_to_tags(
    descriptor: TypeDescriptor, tags: Collection[int], python: str
) -> TypeDescriptor:
    """Return the union `descriptor` restricted to `tags`. In SML it is still the whole datatype."""

    def generate(source: RandomSource, size: int) -> EncodedValue:
        counts = range(len(descriptor.get_components()) + 1)
        layouts = {
            tag: fields for count in counts for tag, fields in descriptor.get_layouts(count).items()
        }
        tag = source.choose(sorted(tags))
        return (tag, *[source.generate_value(field, size // 2) for field in layouts[tag]])

    return replace(
        descriptor,
        python=python,
        identity=f"only({descriptor!r}, {sorted(tags)})",
        generate=generate,
        shrink=lambda encoded: (
            candidate
            for candidate in generate_shrink_candidates(descriptor, encoded)
            if get_tag(candidate) in tags
        ),
        enumerate_values=lambda ancestors: [
            encoded
            for encoded in descriptor.enumerate_values(ancestors)
            if get_tag(encoded) in tags
        ],
        get_components=lambda: [descriptor, *descriptor.get_components()],
        get_layouts=lambda count: {},
    )
