"""Descriptors for lists and list-like types: variadic tuples, sets, dicts and iterators."""

import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, cycle, islice
from typing import Any

from toolz import iterate, unique

from trickfold.classroom.types.descriptor import (
    DEFAULT_ITEMS_READ,
    SML_HARNESS,
    ArgumentMisuseError,
    DescriptorIdLookup,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    collect_descriptors,
    combinator,
    is_plain_data,
)
from trickfold.classroom.types.primitives import STR, shrink_sequence
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.tuples_and_options import build_tuple_type
from trickfold.classroom.types.values import (
    EncodedNode,
    EncodedValue,
    get_children,
    get_tag,
    sort_encoded_values,
)

MAPPING_TYPES: dict[str, type] = {
    "Mapping": Mapping,
    **{name: vars(builtins)[name] for name in ("dict", "frozendict") if name in vars(builtins)},
}
"""`frozendict` is new in Python 3.15."""

EXHAUSTED_TAG, UNEXHAUSTED_TAG = 0, 1
MAX_ITERATOR_ITEM_LENGTH = 1000
"""Reading an iterator stops at an item of more characters, as the next may be its square."""


@combinator
def build_list_type(item_type: TypeDescriptor) -> TypeDescriptor:
    @cache
    def has_variable_length_items() -> bool:
        return any(
            component == STR or component.is_sequence
            for component in collect_descriptors([item_type])
        )

    @cache
    def has_sortable_items() -> bool:
        return is_plain_data(item_type)

    def generate(source: RandomSource, size: int) -> EncodedValue:
        """Return a random list. Some are sorted or consecutive, which is otherwise rare."""
        count, sample = source.generate_length(size), source.generate_float()
        previous = source.generated_values.get(item_type, [])[-count:]
        if count and previous and source.generate_float() < source.reuse_probability / 2:
            return (0, *source.permute(previous))
        item_size = size // 2 if has_variable_length_items() else size
        items = [source.generate_value(item_type, item_size) for _ in range(count)]
        if count > 2 and sample < 0.1:
            return (0, *islice(iterate(item_type.get_successor, items[0]), count))
        if count > 2 and sample < 0.2 and has_sortable_items():
            return (0, *sort_encoded_values(items))
        return (0, *items)

    def encode(value: Any, scope: Scope) -> EncodedValue:
        if not isinstance(value, list | tuple):
            raise TypeMismatchError(value)
        return (0, *[item_type.encode(item, scope) for item in value])

    def suggest_ints(source: RandomSource, encoded: EncodedNode) -> Iterator[int]:
        """Yield the list's length, the metrics of a random prefix, and some running totals."""
        yield len(encoded) - 1
        yield from source.constants.compute_metrics(
            build_list_type(item_type), encoded[: source.generate_int(1, len(encoded))]
        )
        item_metrics = [
            [
                *source.constants.compute_metrics(item_type, item),
                *item_type.suggest_ints(source, item),
            ]
            for item in encoded[1:]
        ]
        if item_metrics and all(item_metrics):
            totals = list(accumulate(metrics[0] for metrics in item_metrics))
            yield from (totals[-1], source.choose(totals))

    def build_codec(get_id: DescriptorIdLookup) -> tuple[str, str]:
        item_id = get_id(item_type)
        return (
            f"{SML_HARNESS}.readList read{item_id}' t'",
            f"{SML_HARNESS}.writeList write{item_id}' v'",
        )

    return TypeDescriptor(
        python=f"list[{item_type.python}]",
        sml=f"{item_type.sml_atom} list",
        generate=generate,
        decode=lambda encoded, scope: [item_type.decode(item, scope) for item in encoded[1:]],
        encode=encode,
        format_python=lambda encoded: f"[{', '.join(map(item_type.format_python, encoded[1:]))}]",
        format_sml=lambda encoded: f"[{', '.join(map(item_type.format_sml, encoded[1:]))}]",
        codec=build_codec,
        shrink=lambda encoded: (
            (get_tag(encoded), *candidate) for candidate in shrink_sequence(get_children(encoded))
        ),
        get_components=lambda: [item_type],
        get_layouts=lambda count: {0: [item_type] * count},
        suggest_ints=suggest_ints,
        item_type=item_type,
    )


@combinator
def build_variadic_tuple_type(item_type: TypeDescriptor) -> TypeDescriptor:
    list_type = build_list_type(item_type)
    return replace(
        list_type,
        python=f"tuple[{item_type.python}, ...]",
        decode=lambda encoded, scope: tuple(list_type.decode(encoded, scope)),
        format_python=lambda encoded: build_tuple_type(
            *[item_type] * (len(encoded) - 1)
        ).format_python(encoded),
    )


class OneShotIterator:
    """An iterator argument. All instances are equal, so consuming one is not a mutation."""

    def __init__(self, items: list[Any]) -> None:
        self._items = iter(items)

    def __iter__(self) -> OneShotIterator:
        return self

    def __next__(self) -> Any:
        return next(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OneShotIterator)

    def __repr__(self) -> str:
        return "<iterator>"


def materialize_iterators(arguments: Iterable[object]) -> list[object]:
    """Return `arguments` with each `OneShotIterator` converted to a list.

    `when` and `accept` may need the length of an `Iterable`, or iterate over it twice.
    """
    return [
        list(argument) if isinstance(argument, OneShotIterator) else argument
        for argument in arguments
    ]


@combinator
def build_sequence_type(item_type: TypeDescriptor, may_be_an_iterator: bool) -> TypeDescriptor:
    """Return the descriptor of `Iterable[T]` if `may_be_an_iterator`, or else of `Sequence[T]`.

    The tag selects the concrete type: list, tuple or iterator.
    """
    list_type, name = build_list_type(item_type), "Iterable" if may_be_an_iterator else "Sequence"
    container_types: Sequence[Callable[[list[Any]], Any]] = (list, tuple, OneShotIterator)
    tags = range(3 if may_be_an_iterator else 2)

    def encode(value: Any, scope: Scope) -> EncodedValue:
        if may_be_an_iterator and isinstance(value, Iterator):
            return list_type.encode(list(islice(value, scope.max_iterator_items)), scope)
        is_sequence = isinstance(value, Sequence) and not isinstance(value, str)
        return list_type.encode(list(value) if is_sequence else value, scope)

    def format_python(encoded: EncodedNode) -> str:
        container_type, list_source = container_types[encoded[0]], list_type.format_python(encoded)
        if container_type is tuple:
            return build_variadic_tuple_type(item_type).format_python((0, *encoded[1:]))
        return list_source if container_type is list else f"iter({list_source})"

    return replace(
        list_type,
        python=f"{name}[{item_type.python}]",
        generate=lambda source, size: (
            source.choose(tags),
            *get_children(list_type.generate(source, size)),
        ),
        decode=lambda encoded, scope: container_types[encoded[0]](list_type.decode(encoded, scope)),
        encode=encode,
        format_python=format_python,
        get_layouts=lambda count: dict.fromkeys(tags, [item_type] * count),
        python_preamble=(f"from collections.abc import {name}",),
    )


def _build_sorted_unique_type(
    item_type: TypeDescriptor, key: Callable[[EncodedValue], EncodedValue], name: str
) -> TypeDescriptor:
    """Return a list descriptor that sorts and deduplicates by `key`, so encodings are canonical."""
    list_type = build_list_type(item_type)

    def normalize(encoded: EncodedValue) -> EncodedValue:
        return (0, *sort_encoded_values(unique(get_children(encoded), key=key), key))

    return replace(
        list_type,
        generate=lambda source, size: normalize(list_type.generate(source, size)),
        encode=lambda value, scope: normalize(list_type.encode(value, scope)),
        sml_unsupported_reason=f"SML has no {name}",
    )


@combinator
def build_set_type(item_type: TypeDescriptor, is_frozen: bool) -> TypeDescriptor:
    set_class = frozenset if is_frozen else set
    list_type = _build_sorted_unique_type(item_type, lambda encoded: encoded, set_class.__name__)

    def encode(value: Any, scope: Scope) -> EncodedValue:
        if not isinstance(value, set | frozenset):
            raise TypeMismatchError(value)
        return list_type.encode(list(value), scope)

    def format_python(encoded: EncodedNode) -> str:
        members = "{" + list_type.format_python(encoded)[1:-1] + "}" if encoded[1:] else ""
        return f"frozenset({members})" if is_frozen else members or "set()"

    return replace(
        list_type,
        python=f"{set_class.__name__}[{item_type.python}]",
        decode=lambda encoded, scope: set_class(list_type.decode(encoded, scope)),
        encode=encode,
        format_python=format_python,
    )


@combinator
def build_dict_type(
    key_type: TypeDescriptor, item_type: TypeDescriptor, type_name: str
) -> TypeDescriptor:
    """Return the descriptor of `type_name[key_type, item_type]`.

    Any equal mapping is accepted as a result.
    """
    pair_list_type = _build_sorted_unique_type(
        build_tuple_type(key_type, item_type), lambda pair: get_children(pair)[0], type_name
    )
    is_abstract = type_name == "Mapping"
    concrete_type = dict if is_abstract else MAPPING_TYPES[type_name]

    def encode(value: Any, scope: Scope) -> EncodedValue:
        if not isinstance(value, Mapping):
            raise TypeMismatchError(value)
        return pair_list_type.encode(list(value.items()), scope)

    def format_python(encoded: EncodedNode) -> str:
        encoded_pairs = map(get_children, get_children(encoded))
        entries = (
            f"{key_type.format_python(key)}: {item_type.format_python(item)}"
            for key, item in encoded_pairs
        )
        literal = "{" + ", ".join(entries) + "}"
        return literal if concrete_type is dict else f"{type_name}({literal})"

    return replace(
        pair_list_type,
        python=f"{type_name}[{key_type.python}, {item_type.python}]",
        decode=lambda encoded, scope: concrete_type(pair_list_type.decode(encoded, scope)),
        encode=encode,
        format_python=format_python,
        python_preamble=("from collections.abc import Mapping",) if is_abstract else (),
    )


@combinator
def build_iterator_type(item_type: TypeDescriptor) -> TypeDescriptor:
    """Return the descriptor of `Iterator[item_type]`.

    The tag is `EXHAUSTED_TAG` or `UNEXHAUSTED_TAG`. An unexhausted argument cycles over its items.
    """
    list_type = build_list_type(item_type)

    def generate(source: RandomSource, size: int) -> EncodedValue:
        encoded_items = get_children(list_type.generate(source, size))
        return (
            UNEXHAUSTED_TAG if encoded_items and source.generate_float() < 0.4 else EXHAUSTED_TAG,
            *encoded_items,
        )

    def cycle_items(encoded_values: Iterable[EncodedValue], scope: Scope) -> Iterator[Any]:
        yield from (
            item_type.decode(item, scope)
            for item in islice(cycle(encoded_values), scope.max_iterator_items)
        )
        raise ArgumentMisuseError("it reads on and on in an endless iterator, and never answers")

    def decode(encoded: EncodedNode, scope: Scope) -> Iterator[Any]:
        is_infinite = encoded[0] == UNEXHAUSTED_TAG and len(encoded) > 1
        return (
            cycle_items(encoded[1:], scope)
            if is_infinite
            else iter(list_type.decode(encoded, scope))
        )

    def encode(value: Any, scope: Scope) -> EncodedValue:
        if not isinstance(value, Iterator):
            raise TypeMismatchError(value)
        encoded_items = []
        for item in value:
            encoded_items.append(item_type.encode(item, scope))
            is_oversized = (
                len(encoded_items) >= DEFAULT_ITEMS_READ
                and len(str(encoded_items[-1])) > MAX_ITERATOR_ITEM_LENGTH
            )
            if len(encoded_items) == scope.items_read or is_oversized:
                return (UNEXHAUSTED_TAG, *encoded_items)
        return (EXHAUSTED_TAG, *encoded_items)

    def format_python(encoded: EncodedNode) -> str:
        if encoded[0] == EXHAUSTED_TAG:
            return f"iter({list_type.format_python(encoded)})"
        if len(encoded) > DEFAULT_ITEMS_READ:
            return f"iter({list_type.format_python(encoded)[:-1]}, ...])"
        return f"itertools.cycle({list_type.format_python(encoded)})"

    return replace(
        list_type,
        python=f"Iterator[{item_type.python}]",
        generate=generate,
        decode=decode,
        encode=encode,
        format_python=format_python,
        get_layouts=lambda count: dict.fromkeys(
            (EXHAUSTED_TAG, UNEXHAUSTED_TAG), [item_type] * count
        ),
        is_executable=True,
        python_preamble=("from collections.abc import Iterator",),
        sml_unsupported_reason=(
            "SML has no iterator; a datatype that holds a function can be a stream"
        ),
    )


def contains_iterator(descriptor: TypeDescriptor) -> bool:
    return any(
        component.is_built_by(build_iterator_type)
        for component in collect_descriptors([descriptor])
    )
