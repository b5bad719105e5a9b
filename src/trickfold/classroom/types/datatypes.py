"""Descriptors for user-defined types. Their classes are looked up by name in each module."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from random import Random
from typing import Any

from trickfold.classroom.types.algebraic import (
    Constructor,
    build_algebraic_type,
    build_python_formatter,
    build_sml_formatter,
)
from trickfold.classroom.types.descriptor import (
    Scope,
    TypeDescriptor,
    UndeclaredConstructorError,
    combinator,
)
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedValue, get_children


class Order(Enum):
    """The result of a comparison, equivalent to SML's `order`."""

    LESS = -1
    EQUAL = 0
    GREATER = 1


@dataclass(frozen=True)
class Variant:
    """One alternative of a datatype: a dataclass, or an enum member such as `Color.RED`."""

    python: str
    sml: str
    fields: tuple[TypeDescriptor, ...] = ()
    keywords: tuple[str, ...] = ()
    """For each field, its name if it is keyword-only, and otherwise an empty string."""


@dataclass(eq=False, repr=False)
class Variants:
    """A datatype's variants, added after its descriptor is built because they may refer to it."""

    all: list[Variant] = field(default_factory=list)
    accepts: Callable[[EncodedValue], bool] = lambda encoded: True

    def __repr__(self) -> str:
        return "..."

    def __reduce__(self) -> tuple[object, ...]:
        return Variants, (), {"all": self.all}  # only generation uses `accepts`, not workers


@combinator
def build_datatype(python: str, sml: str, variants: Variants) -> TypeDescriptor:
    def build_constructor(variant: Variant) -> Constructor:
        is_member = "." in variant.python

        def format_call(fields: Sequence[str]) -> str:
            positional, named = _split_arguments(fields, variant.keywords)
            arguments = [*positional, *(f"{name}={value}" for name, value in named.items())]
            return build_python_formatter(variant.python)(arguments)

        return Constructor(
            fields=variant.fields,
            build=lambda scope, fields: _instantiate(
                python, variant.python, fields, scope, variant.keywords
            ),
            destructure=lambda value: (
                _get_field_values(value) if _get_constructor_name(value) == variant.python else None
            ),
            format_python=(lambda _: variant.python) if is_member else format_call,
            format_sml=build_sml_formatter(variant.sml),
            accepts=lambda encoded: variants.accepts(encoded),
        )

    return replace(
        build_algebraic_type(python, sml, lambda: list(map(build_constructor, variants.all))),
        sml_constructors=lambda: [variant.sml for variant in variants.all],
    )


@combinator
def build_recursive_alias(python: str, definition: Variants) -> TypeDescriptor:
    """Return the descriptor of a recursive alias. Its only variant has the aliased type."""

    def build_constructor(variant: Variant) -> Constructor:
        return Constructor(
            fields=variant.fields,
            build=lambda scope, fields: fields[0],
            destructure=lambda value: [value],
            format_python=lambda fields: fields[0],
            format_sml=lambda fields: fields[0],
        )

    return replace(
        build_algebraic_type(python, python, lambda: list(map(build_constructor, definition.all))),
        sml_unsupported_reason=(
            "SML has no recursive type abbreviation; a dataclass can be recursive"
        ),
    )


@combinator
def build_record_type(
    python: str, sml: str, labels: tuple[str, ...], fields: tuple[TypeDescriptor, ...]
) -> TypeDescriptor:
    """Return the descriptor of a `NamedTuple`. A plain tuple is equal, so it is a valid result."""
    name = python.partition("[")[0]

    def format_sml(values: Sequence[str]) -> str:
        pairs = zip(labels, values, strict=True)
        return "{" + ", ".join(f"{label} = {value}" for label, value in pairs) + "}"

    constructor = Constructor(
        fields=fields,
        build=lambda scope, values: _instantiate(name, name, values, scope),
        destructure=lambda value: value if isinstance(value, tuple) else None,
        format_python=build_python_formatter(name),
        format_sml=format_sml,
    )
    return build_algebraic_type(python, sml, lambda: [constructor])


@combinator
def build_order_type() -> TypeDescriptor:
    less, equal, greater = (0,), (1,), (2,)  # encoded values

    def generate_result(source: RandomSource, arguments: EncodedValue) -> EncodedValue:
        """Compare `arguments` by pseudorandom rank: a consistent ordering with some ties."""
        salt, rank_count = source.generate_float(), source.choose((3, 10, 1000))
        ranks = [
            int(Random(f"{salt} {argument}").random() * rank_count)
            for argument in get_children(arguments)
        ]
        if len(ranks) != 2:
            return (sum(ranks) % 3,)
        if ranks[0] == ranks[1]:
            return equal
        return less if ranks[0] < ranks[1] else greater

    members = [Variant(f"Order.{member.name}", member.name) for member in Order]
    declaration = "\n".join(f"    {member.name} = {member.value}" for member in Order)
    return replace(
        build_datatype("Order", "order", Variants(members)),
        generate_result=generate_result,
        python_preamble=("from enum import Enum", f"class Order(Enum):\n{declaration}"),
    )


ORDER = build_order_type()


def _split_arguments[T](
    fields: Sequence[T], keywords: Sequence[str]
) -> tuple[Sequence[T], dict[str, T]]:
    """Return the positional and the keyword arguments that pass `fields` to a constructor."""
    if not any(keywords):
        return fields, {}
    pairs = list(zip(keywords, fields, strict=True))
    positional = [value for name, value in pairs if not name]
    return positional, {name: value for name, value in pairs if name}


def _instantiate(
    type_name: str,
    constructor_name: str,
    fields: list[Any],
    scope: Scope,
    keywords: Sequence[str] = (),
) -> Any:
    """Return the enum member `constructor_name` in `scope`, or that class called with `fields`.

    Raise `UndeclaredConstructorError` if it is missing or has different parameters.
    """
    positional, named = _split_arguments(fields, keywords)
    name, _, member = constructor_name.partition(".")
    try:
        cls = scope.names.get(name, Order) if name == "Order" else scope.names[name]
        return cls[member] if member else cls(*positional, **named)
    except (KeyError, TypeError) as error:
        raise UndeclaredConstructorError(type_name.partition("[")[0], constructor_name) from error


def _get_constructor_name(value: object) -> str:
    name = type(value).__name__
    return f"{name}.{value.name}" if isinstance(value, Enum) else name


def _get_field_values(value: Any) -> list[Any]:
    if isinstance(value, Enum):
        return []
    if dataclasses.is_dataclass(value):
        return [getattr(value, class_field.name) for class_field in dataclasses.fields(value)]
    # The fields of a plain class are the parameters of its `__init__`.
    init_code = getattr(type(value).__init__, "__code__", None)
    parameters = init_code.co_varnames[1 : init_code.co_argcount] if init_code else ()
    return [getattr(value, name) for name in getattr(value, "__match_args__", parameters)]
