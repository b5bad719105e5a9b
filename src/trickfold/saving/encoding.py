"""Values as JSON's plain data, and back again by their types."""

import json
import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from numbers import Integral
from types import NoneType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeAliasType,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.notation import format_card_ascii, parse_card
from trickfold.core.results import expect
from trickfold.core.trick import Trick
from trickfold.engine.protocol import format_move
from trickfold.engine.terms import Terms
from trickfold.engine.transfers import FaceDown
from trickfold.files.text import printable

_MOVES = ("bids", "calls")


def encode_value(value: object) -> Any:
    """Return `value` as JSON data. Raise `TypeError` if its type has no encoding."""
    match value:
        case Card():
            return format_card_ascii(value)
        case FaceDown():
            return str(value)
        case Enum():
            return value.name.lower()
        case None | bool() | int() | float() | str():
            return value
        case Integral():  # such as numpy's
            return int(value)
        case Hand() | tuple() | list():
            return list(map(encode_value, value))
        case frozenset():
            return sorted(map(encode_value, value), key=str)
        case Trick():
            return {
                "leader": encode_value(value.leader),
                "cards": encode_value(value.cards),
                **_encode_seats(value),
            }
    if not is_dataclass(value):
        raise TypeError(f"{value!r} cannot go into JSON; use numbers, enums and frozen dataclasses")
    parts = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Terms):
        del parts["event_history"], parts["seat_histories"]
    return {
        name: list(map(format_move, part)) if name in _MOVES else encode_value(part)
        for name, part in parts.items()
    }


def _encode_seats(trick: Trick) -> dict[str, object]:
    return {"seats": encode_value(trick.seats[: len(trick.cards)])}


def decode_value(
    expected_type: Any, data: Any, key: str, field_types: Mapping[str, Any] | None = None
) -> Any:
    """Return the value of type `expected_type` that was encoded as `data`.

    Raise `ValueError`, naming `key`, if there is none.

    `field_types` overrides the annotations of the fields of a dataclass.
    """
    expected_type = _expand_alias(expected_type)
    origin, inner = get_origin(expected_type), get_args(expected_type)
    if origin is Union and NoneType in inner and len(inner) == 2:
        return None if data is None else decode_value(inner[inner[0] is NoneType], data, key)
    if expected_type is Hand:
        return Hand(decode_value(tuple[Card, ...], data, key))
    if origin in (tuple, frozenset) and isinstance(data, list):
        item_types = inner[:1] * len(data) if origin is frozenset or ... in inner else inner
        if len(item_types) == len(data):
            return origin(
                decode_value(item_type, item, key)
                for item_type, item in zip(item_types, data, strict=True)
            )
    elif origin is Literal:
        for value in inner:
            if encode_value(value) == data:
                return value
    elif expected_type is Card and isinstance(data, str):
        return expect(parse_card(data).alt(lambda reason: f"in {key}, {reason}"))
    elif isinstance(expected_type, type) and issubclass(expected_type, Enum):
        for member in expected_type:
            if encode_value(member) == data:
                return member
    elif is_dataclass(expected_type) and isinstance(expected_type, type) and isinstance(data, dict):
        hints = {**_get_field_types(expected_type), **(field_types or {})}
        if unknown := set(data) - {field.name for field in fields(expected_type)}:
            raise ValueError(f"{key} has no {printable(min(unknown), 40)!r}")
        for field in fields(expected_type):
            if field.default is field.default_factory is MISSING and field.name not in data:
                raise ValueError(f"{key} lacks {field.name!r}")
        return expected_type(
            **{name: decode_value(hints[name], part, name) for name, part in data.items()}
        )
    elif expected_type is float and type(data) in (int, float):
        if abs(data) <= sys.float_info.max:  # false for NaN too
            return data
    elif type(data) is expected_type:
        return data
    raise ValueError(f"{key} cannot be {printable(json.dumps(data), 40)}")


_get_field_types = cache(get_type_hints)


def _expand_alias(annotation: Any) -> Any:
    """Return `annotation` without any outer `type` alias or `Annotated`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        return _expand_alias(annotation.__value__)
    if isinstance(origin, TypeAliasType):
        bindings = dict(zip(origin.__type_params__, arguments, strict=False))
        used = getattr(origin.__value__, "__parameters__", ())
        value = origin.__value__[*map(bindings.get, used)] if used else origin.__value__
        return _expand_alias(bindings.get(value, value))
    return _expand_alias(arguments[0]) if origin is Annotated else annotation
