"""JSON serialization of encoded values for workers, and approximate equality of results."""

import json
from collections.abc import Callable
from math import isclose
from typing import Any

from trickfold.classroom.types.values import EncodedValue

FLOAT_TOLERANCE = 1e-6
"""The absolute and relative tolerance for comparing floats."""


def serialize_value(
    encoded: EncodedValue, get_handle: Callable[[Any], int | str] | None = None
) -> str:
    """Return `encoded` as one line of JSON. A grader-side function becomes `get_handle(function)`.

    >>> serialize_value((0, (1, "Zoë"), -2.5))
    '[0,[1,"Zoë"],-2.5]'
    """
    return json.dumps(encoded, separators=(",", ":"), ensure_ascii=False, default=get_handle)


def deserialize_value(text: str) -> EncodedValue:
    """Return the encoded value in the JSON `text`, with tuples for nodes."""
    encoded: EncodedValue = _convert_lists_to_tuples(json.loads(text, strict=False))
    return encoded


def _convert_lists_to_tuples(encoded: Any) -> Any:
    if type(encoded) is not list:
        return encoded
    return tuple(
        [_convert_lists_to_tuples(child) if type(child) is list else child for child in encoded]
    )


def are_values_close(first: EncodedValue, second: EncodedValue) -> bool:
    """Return whether `first` equals `second`, comparing floats within `FLOAT_TOLERANCE`.

    >>> are_values_close((0, 0.1 + 0.2), (0, 0.3)), are_values_close((0, 0.3001), (0, 0.3))
    (True, False)
    """
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(are_values_close, first, second))
    if isinstance(first, float) and isinstance(second, float):
        return isclose(first, second, rel_tol=FLOAT_TOLERANCE, abs_tol=FLOAT_TOLERANCE)
    return bool(first == second)
