"""*Encoded values*: the language-independent representation of arguments and results.

An encoded value is a number, a string, a grader-side function, or a *node*: a tuple of a tag
followed by encoded children. The tag identifies the constructor, and is 0 if the type has only one.
The list `[5, 6]` is `(0, 5, 6)`, and `SOME 5` is `(1, 5)`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

type EncodedValue = int | float | str | Function | EncodedNode
type EncodedNode = tuple[int, *tuple[EncodedValue, ...]]


@dataclass(frozen=True)
class Function:
    """The encoded form of a function that runs in the grader.

    Its `repr` is part of some random seeds, so renaming the class or `label` changes test cases.
    """

    label: object
    """The equality key: `(size, seed, type_name)` if generated, or the instructor's function."""
    apply: Callable[[EncodedValue], EncodedValue] = field(compare=False, repr=False)


_LEAF_TYPES = (int, float, str, Function)


def build_node(tag: int, children: Iterable[EncodedValue]) -> EncodedNode:
    child_tuple = tuple(children)
    return (tag, *child_tuple)


def as_node(encoded: EncodedValue) -> EncodedNode:
    """Return `encoded`, asserting that it is not a leaf.

    A worker uses parsed JSON directly, so there a node may be a list.
    """
    assert not isinstance(encoded, _LEAF_TYPES), encoded
    return encoded


def get_tag(encoded: EncodedValue) -> int:
    return as_node(encoded)[0]


def get_children(encoded: EncodedValue) -> tuple[EncodedValue, ...]:
    """Return the children of the node `encoded`.

    >>> get_children((0, 5, 6))
    (5, 6)
    """
    return as_node(encoded)[1:]


def replace_child(encoded: EncodedValue, index: int, child: EncodedValue) -> EncodedNode:
    """Return a copy of `encoded` with `child` at `index`. The first child has index 1."""
    children = get_children(encoded)
    return build_node(get_tag(encoded), (*children[: index - 1], child, *children[index:]))


def sort_encoded_values(
    encoded_values: Iterable[EncodedValue],
    key: Callable[[EncodedValue], Any] = lambda encoded: encoded,
) -> list[EncodedValue]:
    """Return `encoded_values` sorted by `key`. They must have one type and contain no function."""
    return sorted(encoded_values, key=key)
