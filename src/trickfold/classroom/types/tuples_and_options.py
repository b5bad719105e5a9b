"""Descriptors for the built-in algebraic types: bools, tuples, options, `Maybe` and `Result`."""

from dataclasses import replace
from typing import Any

from returns.maybe import Nothing, Some
from returns.result import Failure, Success

from trickfold.classroom.types.algebraic import (
    Constructor,
    build_algebraic_type,
    build_constant_constructor,
    build_python_formatter,
    build_sml_formatter,
)
from trickfold.classroom.types.descriptor import (
    TypeDescriptor,
    collect_descriptors,
    combinator,
    format_sml_tuple,
)
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedValue

FAILURE_TAG = 1
"""The tag of `Failure` in an encoded `Result`."""


@combinator
def build_bool_type() -> TypeDescriptor:
    constructors = (
        build_constant_constructor(False, "False", "false"),
        build_constant_constructor(True, "True", "true"),
    )
    descriptor = build_algebraic_type("bool", "bool", lambda: constructors)
    return replace(descriptor, generate=lambda source, size: (source.choose((0, 1)),))


BOOL = build_bool_type()


def build_type_guard(name: str, narrowed: TypeDescriptor) -> TypeDescriptor:
    """Return the descriptor of `TypeIs[narrowed]` or `TypeGuard[narrowed]`: a bool."""
    python = f"{name}[{narrowed.python}]"
    imports = [
        line
        for descriptor in collect_descriptors([narrowed])
        for line in descriptor.python_preamble
    ]
    return replace(
        BOOL,
        python=python,
        identity=python,
        python_preamble=(f"from typing import {name}", *imports),
    )


@combinator
def build_tuple_type(*item_types: TypeDescriptor) -> TypeDescriptor:
    constructor = Constructor(
        fields=item_types,
        build=lambda scope, fields: tuple(fields),
        destructure=lambda value: value if isinstance(value, tuple) else None,
        format_python=lambda fields: (
            f"({fields[0]},)" if len(item_types) == 1 else f"({', '.join(fields)})"
        ),
        format_sml=format_sml_tuple,
    )
    python = f"tuple[{', '.join(item_type.python for item_type in item_types) or '()'}]"
    sml = " * ".join(item_type.sml_atom for item_type in item_types) or "unit"
    return build_algebraic_type(python, sml, lambda: [constructor])


def _build_optional_type(
    python: str, item_type: TypeDescriptor, none: Constructor, some: Constructor
) -> TypeDescriptor:
    def generate(source: RandomSource, size: int) -> EncodedValue:
        return (
            (1, source.generate_value(item_type, size))
            if size and source.generate_float() < 0.75
            else (0,)
        )

    return replace(
        build_algebraic_type(python, f"{item_type.sml_atom} option", lambda: [none, some]),
        generate=generate,
    )


@combinator
def build_option_type(item_type: TypeDescriptor) -> TypeDescriptor:
    some = Constructor(
        fields=[item_type],
        build=lambda scope, fields: fields[0],
        destructure=lambda value: [value],
        format_python=lambda fields: fields[0],
        format_sml=build_sml_formatter("SOME"),
    )
    return _build_optional_type(
        f"{item_type.python} | None",
        item_type,
        build_constant_constructor(None, "None", "NONE"),
        some,
    )


def _build_container_constructor(
    container_class: type, item_type: TypeDescriptor, sml: str
) -> Constructor:
    """Return the constructor for `Some`, `Success` or `Failure` from the returns library."""

    def destructure(value: Any) -> list[Any] | None:
        if not isinstance(value, container_class):
            return None
        return [value.failure() if isinstance(value, Failure) else value.unwrap()]  # type: ignore[attr-defined]

    return Constructor(
        fields=[item_type],
        build=lambda scope, fields: container_class(fields[0]),
        destructure=destructure,
        format_python=build_python_formatter(container_class.__name__),
        format_sml=build_sml_formatter(sml),
    )


@combinator
def build_maybe_type(item_type: TypeDescriptor) -> TypeDescriptor:
    none, some = (
        build_constant_constructor(Nothing, "Nothing", "NONE"),
        _build_container_constructor(Some, item_type, "SOME"),
    )
    return replace(
        _build_optional_type(f"Maybe[{item_type.python}]", item_type, none, some),
        python_preamble=("from returns.maybe import Maybe, Nothing, Some",),
    )


@combinator
def build_result_type(item_type: TypeDescriptor, error_type: TypeDescriptor) -> TypeDescriptor:
    constructors = (
        _build_container_constructor(Success, item_type, "Success"),
        _build_container_constructor(Failure, error_type, "Failure"),
    )
    python, sml = (
        f"Result[{item_type.python}, {error_type.python}]",
        f"({item_type.sml}, {error_type.sml}) result",
    )
    return replace(
        build_algebraic_type(python, sml, lambda: constructors),
        python_preamble=("from returns.result import Failure, Result, Success",),
        sml_preamble=("datatype ('a, 'e) result = Success of 'a | Failure of 'e",),
        sml_constructors=lambda: ["Success", "Failure"],
    )
