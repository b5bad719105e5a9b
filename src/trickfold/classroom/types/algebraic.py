"""Descriptors of algebraic data types, such as tuples, options and datatypes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import inf, prod
from typing import Any

from trickfold.classroom.types.descriptor import (
    MAX_ENUMERATED_VALUES,
    SML_HARNESS,
    DescriptorIdLookup,
    Layouts,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    format_sml_application,
    format_sml_tuple,
    is_recursive,
)
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedNode, EncodedValue

type ConstructorFormatter = Callable[[Sequence[str]], str]


@dataclass(frozen=True, kw_only=True)
class Constructor:
    """One constructor of an algebraic data type."""

    fields: Sequence[TypeDescriptor] = ()
    build: Callable[[Scope, list[Any]], Any]
    destructure: Callable[[Any], Sequence[Any] | None]
    """Returns the fields of a value, or `None` if another constructor built it."""
    format_python: ConstructorFormatter
    format_sml: ConstructorFormatter
    """Formats both an SML expression and an SML pattern, which have the same syntax."""
    accepts: Callable[[EncodedValue], bool] = lambda encoded: True
    """Returns whether an encoded value is valid. A dataclass may reject some field values."""


def build_sml_formatter(name: str) -> ConstructorFormatter:
    return lambda fields: format_sml_application(name, format_sml_tuple(fields)) if fields else name


def build_python_formatter(name: str) -> ConstructorFormatter:
    return lambda fields: f"{name}({', '.join(fields)})"


def build_constant_constructor(value: object, python: str, sml: str) -> Constructor:
    """Return a nullary constructor for `value`, which is the same object in every module."""
    return Constructor(
        build=lambda scope, fields: value,
        destructure=lambda other: () if other is value else None,
        format_python=lambda fields: python,
        format_sml=lambda fields: sml,
    )


def build_algebraic_type(
    python: str, sml: str, find_constructors: Callable[[], Sequence[Constructor]]
) -> TypeDescriptor:
    """Return the descriptor of a type with the constructors from `find_constructors()`.

    That call is deferred, because a recursive type's constructors refer to this descriptor.
    """
    constructors = cache(find_constructors)

    def split_node(
        encoded: EncodedNode,
    ) -> tuple[Constructor, Iterator[tuple[TypeDescriptor, EncodedValue]]]:
        constructor = constructors()[encoded[0]]
        return constructor, zip(constructor.fields, encoded[1:], strict=True)

    def decode(encoded: EncodedNode, scope: Scope) -> Any:
        constructor, children = split_node(encoded)
        return constructor.build(
            scope, [descriptor.decode(child, scope) for descriptor, child in children]
        )

    def encode(value: Any, scope: Scope) -> EncodedValue:
        for tag, constructor in enumerate(constructors()):
            fields = constructor.destructure(value)
            if fields is not None and len(fields) == len(constructor.fields):
                pairs = zip(constructor.fields, fields, strict=True)
                return (tag, *[descriptor.encode(field, scope) for descriptor, field in pairs])
        raise TypeMismatchError(value)

    def format_python(encoded: EncodedNode) -> str:
        constructor, children = split_node(encoded)
        return constructor.format_python(
            [descriptor.format_python(child) for descriptor, child in children]
        )

    def format_sml(encoded: EncodedNode) -> str:
        constructor, children = split_node(encoded)
        return constructor.format_sml(
            [descriptor.format_sml(child) for descriptor, child in children]
        )

    @cache
    def get_layouts(child_count: int) -> Layouts:
        numbered = enumerate(constructors())
        return {
            tag: constructor.fields
            for tag, constructor in numbered
            if len(constructor.fields) == child_count
        }

    def enumerate_values(ancestors: tuple[TypeDescriptor, ...]) -> list[EncodedValue]:
        products = [
            enumerate_product(constructor.fields, ancestors) for constructor in constructors()
        ]
        encoded_values: list[EncodedValue] = [
            (tag, *fields) for tag, field_tuples in enumerate(products) for fields in field_tuples
        ]
        return encoded_values if all(products) else []

    def shrink(encoded: EncodedNode) -> list[EncodedValue]:
        """Return the nullary constructors if `encoded` has fields."""
        return [(tag,) for tag in get_layouts(0)] if len(encoded) > 1 else []

    return TypeDescriptor(
        python=python,
        sml=sml,
        generate=_build_value_generator(python, constructors),
        decode=decode,
        encode=encode,
        format_python=format_python,
        format_sml=format_sml,
        codec=lambda get_id: _build_sml_codec(constructors(), get_id),
        shrink=shrink,
        enumerate_values=enumerate_values,
        get_components=lambda: [
            descriptor for constructor in constructors() for descriptor in constructor.fields
        ],
        get_layouts=get_layouts,
    )


def enumerate_product(
    descriptors: Sequence[TypeDescriptor], ancestors: tuple[TypeDescriptor, ...] = ()
) -> list[tuple[EncodedValue, ...]]:
    """Return the Cartesian product of the values of `descriptors`.

    Return `[]` if a type cannot be enumerated or the product exceeds `MAX_ENUMERATED_VALUES`.
    """
    domains = [
        () if descriptor in ancestors else descriptor.enumerate_values((*ancestors, descriptor))
        for descriptor in descriptors
    ]
    return list(product(*domains)) if prod(map(len, domains)) <= MAX_ENUMERATED_VALUES else []


def compute_min_depth(
    descriptors: Sequence[TypeDescriptor], ancestors: tuple[TypeDescriptor, ...] = ()
) -> float:
    """Return the least depth at which every type in `descriptors` has a value.

    Return `inf` if a type is recursive with no base case.
    """

    def compute_depth(descriptor: TypeDescriptor) -> float:
        if descriptor in ancestors:
            return inf
        counts = range(len(descriptor.get_components()) + 1)
        layouts = [fields for count in counts for fields in descriptor.get_layouts(count).values()]
        if not layouts or not all(layouts):
            return 1
        return 1 + min(compute_min_depth(fields, (*ancestors, descriptor)) for fields in layouts)

    return max(map(compute_depth, descriptors), default=0)


def _build_value_generator(
    name: str, constructors: Callable[[], Sequence[Constructor]]
) -> Callable[[RandomSource, int], EncodedValue]:
    """Return a generator that makes up to 20 attempts at a value that its constructor accepts."""

    @cache
    def find_recursive_fields() -> list[list[bool]]:
        return [
            [is_recursive(descriptor) for descriptor in constructor.fields]
            for constructor in constructors()
        ]

    @cache
    def find_shallowest_tags() -> list[int]:
        depths = [compute_min_depth(constructor.fields) for constructor in constructors()]
        return [tag for tag, depth in enumerate(depths) if depth == min(depths)]

    def choose_tag(source: RandomSource, size: int) -> int:
        recursive_tags = [tag for tag, fields in enumerate(find_recursive_fields()) if any(fields)]
        if size == 0:
            return source.choose(find_shallowest_tags())
        if recursive_tags and source.generate_float() < 0.5:
            return source.choose(recursive_tags)
        return source.choose_preferred_tag(name, len(constructors()))

    def generate_candidate(source: RandomSource, size: int) -> EncodedNode:
        tag = choose_tag(source, size)
        fields = zip(constructors()[tag].fields, find_recursive_fields()[tag], strict=True)
        return (
            tag,
            *[
                source.generate_value(descriptor, 2 * size // 3 if is_recursive_field else size)
                for descriptor, is_recursive_field in fields
            ],
        )

    def generate(source: RandomSource, size: int) -> EncodedValue:
        for _ in range(20):
            encoded = generate_candidate(source, size)
            if constructors()[encoded[0]].accepts(encoded):
                break
        return encoded

    return generate


def _build_sml_codec(
    constructors: Sequence[Constructor], get_id: DescriptorIdLookup
) -> tuple[str, str]:
    """Return the SML expressions that decode and encode a type with `constructors`.

    Generated names end in a prime, so that a solution's constructors cannot capture them.
    """

    def format_decode_and_encode_arms(tag: int, constructor: Constructor) -> Iterator[str]:
        type_ids = {
            f"x{index}'": get_id(descriptor) for index, descriptor in enumerate(constructor.fields)
        }
        decoded = constructor.format_sml(
            [f"read{type_id}' {name}" for name, type_id in type_ids.items()]
        )
        encoded_fields = ", ".join(f"write{type_id}' {name}" for name, type_id in type_ids.items())
        yield f"({tag}, [{', '.join(type_ids)}]) => {decoded}"
        pattern = constructor.format_sml(list(type_ids))
        yield f"{pattern} => {SML_HARNESS}.node ({tag}, [{encoded_fields}])"

    readers, writers = zip(
        *(format_decode_and_encode_arms(*pair) for pair in enumerate(constructors)), strict=True
    )
    return (
        f"case {SML_HARNESS}.split t' of {' | '.join(readers)} | _ => {SML_HARNESS}.garbled ()",
        f"case v' of {' | '.join(writers)}",
    )
