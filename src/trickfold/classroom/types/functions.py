"""Descriptors for functions as arguments and results.

A function *argument* runs in the grader. The solution receives a proxy that forwards each call. The
calls are logged, and a counterexample shows the log as a `lambda`.

A *returned* function is called on generated arguments, its *probes*. It is encoded as a call table,
with a row `(0, arguments, result)` for each probe.
"""

import builtins
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from trickfold.classroom.types.containers import build_list_type
from trickfold.classroom.types.descriptor import (
    SML_HARNESS,
    ArgumentMisuseError,
    DescriptorIdLookup,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    combinator,
    format_sml_tuple,
)
from trickfold.classroom.types.primitives import build_float_type
from trickfold.classroom.types.random_source import MAX_CASE_SIZE, RandomSource
from trickfold.classroom.types.tuples_and_options import build_tuple_type
from trickfold.classroom.types.values import EncodedValue, Function, get_children

MAX_STREAM_DEPTH = 80
"""The maximum number of stream items compared. Each nests deeper and uses more of the stack."""
MAX_PROBES = 20
BUILTIN_TAG = 1
"""The tag of a builtin function, whose children are its name and its call table."""


class ArgumentCountError(ArgumentMisuseError, TypeError):
    """A call had the wrong number of arguments. `toolz.curry` catches this as a `TypeError`."""


@combinator
def build_function_type(
    parameters: tuple[TypeDescriptor, ...], return_type: TypeDescriptor
) -> TypeDescriptor:
    argument_type = build_tuple_type(*parameters)
    parameter_types = ", ".join(parameter.python for parameter in parameters)
    python = f"Callable[[{parameter_types}], {return_type.python}]"

    def build_function(size: int, seed: int) -> Function:
        return Function((size, seed, python), partial(_compute_result, return_type, size, seed))

    def shrink(function: Function) -> Iterator[Function]:
        if isinstance(function.label, tuple):
            small_labels = [(size, seed) for size in (1, 2) for seed in range(6)]
            yield from (
                build_function(*label) for label in small_labels if label < function.label[:2]
            )

    positional = partial(inspect.Parameter, kind=inspect.Parameter.POSITIONAL_ONLY)
    proxy_signature = inspect.Signature(
        list(map(positional, _build_parameter_names(len(parameters))))
    )

    def decode(function: EncodedValue, scope: Scope) -> Callable[..., Any]:
        def call_proxy(*arguments: object) -> Any:
            try:
                encoded_arguments = argument_type.encode(arguments, scope)
            except TypeMismatchError:
                actual = ", ".join(
                    "a function" if callable(argument) else repr(argument) for argument in arguments
                )[:200]
                expected = ", ".join(parameter.python for parameter in parameters)
                message = f"it passes ({actual}) to a function that takes ({expected})"
                error_type = (
                    ArgumentMisuseError if len(arguments) == len(parameters) else ArgumentCountError
                )
                raise error_type(message) from None
            return return_type.decode(scope.call(function, encoded_arguments), scope)

        vars(call_proxy)["__signature__"] = proxy_signature
        return scope.proxies.setdefault((python, function), call_proxy)

    def encode(function: Any, scope: Scope) -> EncodedValue:
        if not callable(function):
            raise TypeMismatchError(function)

        def apply_function(arguments: EncodedValue) -> EncodedValue:
            result = function(*argument_type.decode(arguments, scope))
            return return_type.encode(result, replace(scope, depth=scope.depth + 1))

        if scope.probes is None:
            return Function(function, apply_function)
        probes = select_probes(scope.probes[argument_type], scope.depth, scope.items_read)
        return (0, *[(0, arguments, apply_function(arguments)) for arguments in probes])

    def build_codec(get_id: DescriptorIdLookup) -> tuple[str, str]:
        argument_id, return_id = get_id(argument_type), get_id(return_type)
        return (
            f"{SML_HARNESS}.readFunction (write{argument_id}', read{return_id}') t'",
            f"{SML_HARNESS}.writeFunction "
            f"({argument_id}, read{argument_id}', write{return_id}') v'",
        )

    return TypeDescriptor(
        python=python,
        sml=f"{argument_type.sml} -> {return_type.sml}",
        generate=lambda source, size: build_function(
            min(max(size, 1), 4), source.generate_int(0, 1 << 30)
        ),
        decode=decode,
        encode=encode,
        format_python=lambda table: _format_python_lambda(parameters, return_type, table),
        format_sml=lambda table: _format_sml_fn(parameters, return_type, table),
        codec=build_codec,
        shrink=shrink,
        get_components=lambda: [argument_type, return_type],
        is_executable=True,
        python_preamble=("from collections.abc import Callable",),
    )


def is_function(descriptor: TypeDescriptor) -> bool:
    return descriptor.is_built_by(build_function_type)


def split_function_type(function_type: TypeDescriptor) -> tuple[TypeDescriptor, TypeDescriptor]:
    """Return the descriptors of the argument tuple and the result of `function_type`."""
    argument_type, return_type = function_type.get_components()
    return argument_type, return_type


def find_probe_types(return_type: TypeDescriptor) -> list[TypeDescriptor]:
    """Return the distinct argument types of the functions contained in `return_type`."""
    queue, argument_types = [return_type], []
    for descriptor in queue:
        components = descriptor.get_components()
        if is_function(descriptor):
            argument_types.append(components[0])
            components = components[1:]
        queue += [component for component in components if component not in queue]
    return list(dict.fromkeys(argument_types))


def build_probe_list_type(argument_type: TypeDescriptor) -> TypeDescriptor:
    """Return the descriptor of a non-empty list of probes of `argument_type`.

    The list may be long, because a stateful function may fail only after many calls.
    """
    list_type = build_list_type(argument_type)

    def generate(source: RandomSource, size: int) -> EncodedValue:
        count = source.generate_int(1, MAX_PROBES if size == MAX_CASE_SIZE else 3)
        return (0, *[source.generate_value(argument_type, size) for _ in range(count)])

    return replace(
        list_type,
        identity=f"probes_of({argument_type!r})",
        generate=generate,
        shrink=lambda encoded: (
            candidate for candidate in list_type.shrink(encoded) if get_children(candidate)
        ),
        get_layouts=lambda count: list_type.get_layouts(count) if count else {},
        suggest_ints=lambda source, encoded: [],
        item_type=None,
    )


def select_probes(
    probes: Sequence[EncodedValue], depth: int, items_read: int
) -> Sequence[EncodedValue]:
    """Return all `probes` at `depth` 0, then one per level, and none past the depth limit.

    Using all at every level would take exponential time. The SML harness uses the same rule.
    """
    if depth == 0:
        return probes
    return [probes[depth % len(probes)]] if depth < min(items_read // 2, MAX_STREAM_DEPTH) else []


def _compute_result(
    return_type: TypeDescriptor, size: int, seed: int, arguments: EncodedValue
) -> EncodedValue:
    """Return the result, for `arguments`, of the generated function with `size` and `seed`.

    Some seeds give a mostly constant function, such as a predicate that is usually true.
    """
    if return_type.generate_result:
        return return_type.generate_result(RandomSource(Random(seed)), arguments)
    source = RandomSource(Random(f"{seed} {_quantize_floats(arguments)}"))
    constant_probability = (0.0, 0.0, 0.0, 0.0, 0.5, 0.8)[seed % 6]
    if source.generate_float() < constant_probability:
        source = RandomSource(Random(seed))
    return return_type.generate(source, 2 * size)


def _quantize_floats(encoded: EncodedValue) -> EncodedValue:
    """Return `encoded` with floats quantized, so that rounding error does not change a result.

    The offset keeps bucket boundaries away from round numbers.
    """
    if isinstance(encoded, tuple):
        return (encoded[0], *map(_quantize_floats, encoded[1:]))
    return (encoded * 1000 + 0.3719) // 1 if isinstance(encoded, float) else encoded


def _split_rows_and_default_result(
    table: EncodedValue,
) -> tuple[list[tuple[EncodedValue, EncodedValue]], EncodedValue]:
    """Return the rows of `table` that differ from its most common result, and that result."""
    calls = {row[0]: row[1] for row in map(get_children, get_children(table))}
    default = max(reversed(calls.values()), key=list(calls.values()).count)
    rows = [(arguments, result) for arguments, result in calls.items() if result != default]
    return rows, default


def _build_parameter_names(count: int) -> list[str]:
    return list("xyz"[:count]) if count <= 3 else [f"x{index}" for index in range(count)]


def _format_python_lambda(
    parameters: Sequence[TypeDescriptor], return_type: TypeDescriptor, table: EncodedValue
) -> str:
    if not isinstance(table, tuple):  # a probe, which the formatted call already shows
        return "..."
    if table[0] == BUILTIN_TAG:
        return str(get_children(table)[0])
    names = _build_parameter_names(len(parameters))
    head = f"lambda {', '.join(names)}".strip()
    if len(table) == 1:
        return f"{head}: ..."
    rows, default = _split_rows_and_default_result(table)

    def format_condition(arguments: EncodedValue) -> str:
        values = [
            descriptor.format_python(argument)
            for descriptor, argument in zip(parameters, get_children(arguments), strict=True)
        ]
        return f"{format_sml_tuple(names)} == {format_sml_tuple(values)}"

    def format_result(encoded: EncodedValue) -> str:
        return (
            f"({return_type.format_python(encoded)})"
            if is_function(return_type)
            else return_type.format_python(encoded)
        )

    branches = [
        f"{format_result(row_result)} if {format_condition(arguments)} else "
        for arguments, row_result in rows
    ]
    return f"{head}: {''.join(branches)}{return_type.format_python(default)}"


def _format_sml_fn(
    parameters: Sequence[TypeDescriptor], return_type: TypeDescriptor, table: EncodedValue
) -> str:
    if isinstance(table, tuple) and table[0] == BUILTIN_TAG:
        return _format_sml_fn(parameters, return_type, get_children(table)[1])
    if not isinstance(table, tuple) or len(table) == 1:
        return "(fn _ => raise Match)"
    rows, default = _split_rows_and_default_result(table)
    if not (rows and any(descriptor.is_built_by(build_float_type) for descriptor in parameters)):
        patterns = [
            build_tuple_type(*parameters).format_sml(arguments) for arguments, _ in rows
        ] + ["_"]
        results = [return_type.format_sml(result) for _, result in rows] + [
            return_type.format_sml(default)
        ]
        arms = (f"{pattern} => {body}" for pattern, body in zip(patterns, results, strict=True))
        return f"(fn {' | '.join(arms)})"
    # SML does not allow a real literal in a pattern, so use conditions.
    names = _build_parameter_names(len(parameters))

    def format_condition(arguments: EncodedValue) -> Iterator[str]:
        for name, descriptor, encoded in zip(
            names, parameters, get_children(arguments), strict=True
        ):
            value = descriptor.format_sml(encoded)
            yield (
                f"Real.== ({name}, {value})"
                if descriptor.is_built_by(build_float_type)
                else f"{name} = {value}"
            )

    branches = [
        f"if {' andalso '.join(format_condition(arguments))} "
        f"then {return_type.format_sml(result)} else "
        for arguments, result in rows
    ]
    return f"(fn {format_sml_tuple(names)} => {''.join(branches)}{return_type.format_sml(default)})"


def attach_builtin_name(function: Function, table: EncodedValue) -> EncodedValue:
    """Return `table`, tagged with the name of `function` if it is a builtin such as `max`."""
    name = getattr(function.label, "__name__", "")
    return (BUILTIN_TAG, name, table) if getattr(builtins, name, None) is function.label else table
