"""`TypeDescriptor`, and the operations that are derived from it for any type."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.values import EncodedValue, replace_child

type TypedEncodedValue = Any
"""An encoded value of one type. Its descriptor's functions declare the shape, such as `int`."""
type Layouts = Mapping[int, Sequence[TypeDescriptor]]
type DescriptorIdLookup = Callable[[TypeDescriptor], int]
"""Maps a descriptor to its ID. The generated SML uses `read3'` and `write3'` for ID 3."""

SML_HARNESS = "Trickfold'"
MAX_ENUMERATED_VALUES = 700
DEFAULT_ITEMS_READ = 20


class TypeMismatchError(Exception):
    """A value does not match its descriptor. `args[0]` is the mismatched part of the value."""


class UndeclaredConstructorError(Exception):
    """A file lacks a constructor or has changed it. `args` is `(type_name, constructor_name)`."""


class ArgumentMisuseError(BaseException):
    """A solution misused an argument. A solution's `except Exception` must not catch this."""


def _reject_call(function: EncodedValue, arguments: EncodedValue) -> EncodedValue:
    raise ArgumentMisuseError("it calls a function that cannot be called here")


@dataclass(frozen=True)
class Scope:
    """The context for encoding and decoding values: an exercise's module, or a submission's."""

    names: Mapping[str, Any] = field(default_factory=dict)
    call: Callable[[Any, EncodedValue], EncodedValue] = _reject_call
    """Applies a grader-side function (in a worker, its handle) to encoded arguments."""
    probes: Mapping[TypeDescriptor, Sequence[EncodedValue]] | None = None
    """The arguments on which to call each returned function, keyed by its argument type."""
    depth: int = 0
    """The number of returned functions that were called to reach the current value."""
    max_iterator_items: int = 10_000
    """The number of items an infinite iterator yields before its consumer counts as stuck."""
    items_read: int = DEFAULT_ITEMS_READ
    """The maximum number of items to read from a returned iterator."""
    proxies: dict[tuple[str, EncodedValue], Callable[..., Any]] = field(default_factory=dict)
    """One proxy per grader-side function, so that equal lists of functions compare `==`."""
    abstract_values: list[Any] = field(default_factory=list)
    """The abstract values that the test case has created so far, indexed by handle."""


def _return_empty(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TypeDescriptor:
    """The functions that generate, shrink, encode and format the values of one type.

    A simple type needs only the first eight fields.
    """

    python: str
    sml: str
    """The type's name in each language."""
    generate: Callable[[RandomSource, int], EncodedValue]
    """Returns a random encoded value of about the given size."""
    decode: Callable[[TypedEncodedValue, Scope], Any]
    encode: Callable[[Any, Scope], EncodedValue]
    """Decode to a fresh Python value, and encode one. Encoding may raise `TypeMismatchError`."""
    format_python: Callable[[TypedEncodedValue], str]
    format_sml: Callable[[TypedEncodedValue], str]
    """Format an encoded value as a source code expression."""
    codec: Callable[[DescriptorIdLookup], tuple[str, str]]
    """Returns two SML expressions: one decodes `t'`, and the other encodes `v'`."""

    shrink: Callable[[TypedEncodedValue], Iterable[EncodedValue]] = _return_empty
    """Returns top-level shrink candidates, most aggressive first.

    `generate_shrink_candidates` adds those in which only a child is shrunk.
    """
    enumerate_values: Callable[[tuple[TypeDescriptor, ...]], Sequence[EncodedValue]] = _return_empty
    """Given the enclosing descriptors, returns all values, or none if there are too many."""
    get_components: Callable[[], Sequence[TypeDescriptor]] = _return_empty
    """Returns the descriptors of the direct component types."""
    get_layouts: Callable[[int], Layouts] = lambda child_count: {}
    """Given a child count, maps each valid tag to its children's descriptors.

    A node with no layout is atomic: its children are not shrunk or mutated separately.
    """
    suggest_ints: Callable[[RandomSource, TypedEncodedValue], Iterable[int]] = _return_empty
    """Returns ints that a value suggests for the other arguments, such as a list's length."""
    is_valid: Callable[[TypedEncodedValue], bool] = lambda encoded: True
    """Returns whether a mutated int or string is still a value of this type."""
    get_successor: Callable[[TypedEncodedValue], EncodedValue] = lambda encoded: encoded
    """Returns the next value in a consecutive run."""
    generate_result: Callable[[RandomSource, EncodedValue], EncodedValue] | None = None
    """Computes a generated function's result from its arguments. If `None`, results are random."""
    item_type: TypeDescriptor | None = None
    """The element type of a variable-length collection, such as a list or a set."""
    is_executable: bool = False
    """Whether values are code, such as functions, so that inspecting one executes it."""
    python_preamble: tuple[str, ...] = ()
    sml_preamble: tuple[str, ...] = ()
    """The imports and declarations that a starter file needs for this type."""
    sml_constructors: Callable[[], Sequence[str]] = _return_empty
    sml_unsupported_reason: str = ""
    """Why SML cannot express this type, or an empty string if it can."""

    identity: str = ""
    """The key for equality and hashing. The type's names in Python and SML are not compared."""
    origin: tuple[Callable[..., TypeDescriptor], tuple[object, ...]] | None = None
    """The combinator and arguments that built this descriptor, from which a worker rebuilds it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeDescriptor) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __repr__(self) -> str:
        return self.identity

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild_descriptor, (self.origin, self.python, self.identity)

    def is_built_by(self, combinator: Callable[..., TypeDescriptor]) -> bool:
        return self.origin is not None and self.origin[0] is combinator

    @property
    def is_sequence(self) -> bool:
        return self.item_type is not None

    @property
    def sml_atom(self) -> str:
        """The SML name, parenthesized if necessary so that it can precede `list` or adjoin `*`."""
        return f"({self.sml})" if has_unbracketed_character(self.sml, "*>") else self.sml

    def get_typed_children(
        self, encoded: EncodedValue
    ) -> list[tuple[TypeDescriptor, EncodedValue]]:
        """Return `(descriptor, child)` for each direct child of `encoded`."""
        if not isinstance(encoded, tuple):
            return []
        descriptors = self.get_layouts(len(encoded) - 1).get(encoded[0], ())
        return list(zip(descriptors, encoded[1:], strict=False))


def combinator[**P](build: Callable[P, TypeDescriptor]) -> Callable[P, TypeDescriptor]:
    """Decorate `build` so that each descriptor it returns records its identity and origin."""

    @wraps(build)
    def build_with_origin(*arguments: P.args, **keywords: P.kwargs) -> TypeDescriptor:
        identity = f"{build.__name__}{arguments!r}"
        descriptor = build(*arguments, **keywords)
        return replace(descriptor, identity=identity, origin=(build_with_origin, arguments))

    return build_with_origin


def _rebuild_descriptor(
    origin: tuple[Callable[..., TypeDescriptor], tuple[object, ...]], python: str, identity: str
) -> TypeDescriptor:
    build, arguments = origin
    return replace(build(*arguments), python=python, identity=identity)


def collect_descriptors(descriptors: Iterable[TypeDescriptor]) -> list[TypeDescriptor]:
    """Return `descriptors` and their transitive components, without duplicates."""
    visited, queue = dict[TypeDescriptor, None](), list(descriptors)
    for descriptor in queue:
        if descriptor not in visited:
            visited[descriptor] = None
            queue += descriptor.get_components()
    return list(visited)


def is_plain_data(descriptor: TypeDescriptor) -> bool:
    """Return whether `descriptor` is pure data, with no function or iterator at any depth."""
    return not any(component.is_executable for component in collect_descriptors([descriptor]))


def is_recursive(descriptor: TypeDescriptor) -> bool:
    """Return whether `descriptor` is one of its own transitive components, as a tree type is."""
    return descriptor in collect_descriptors(descriptor.get_components())


def generate_shrink_candidates(
    descriptor: TypeDescriptor, encoded: EncodedValue
) -> Iterator[EncodedValue]:
    """Yield the values that are one shrink step from `encoded`, most aggressive first.

    >>> from trickfold.classroom.types.primitives import INT
    >>> from trickfold.classroom.types.containers import build_list_type
    >>> ints = build_list_type(INT)
    >>> list(map(ints.format_python, generate_shrink_candidates(ints, (0, 0, 4))))
    ['[]', '[4]', '[0]', '[0, 0]', '[0, 2]', '[0, 3]']
    """
    yield from descriptor.shrink(encoded)
    yield from _find_descendants_of_type(descriptor, descriptor, encoded)
    for index, (child_type, child) in enumerate(descriptor.get_typed_children(encoded), start=1):
        for candidate in generate_shrink_candidates(child_type, child):
            yield replace_child(encoded, index, candidate)


def _find_descendants_of_type(
    target_type: TypeDescriptor, descriptor: TypeDescriptor, encoded: EncodedValue
) -> Iterator[EncodedValue]:
    """Yield the outermost proper descendants of `encoded` that have `target_type`."""
    for child_type, child in descriptor.get_typed_children(encoded):
        if child_type == target_type:
            yield child
        else:
            yield from _find_descendants_of_type(target_type, child_type, child)


def has_unbracketed_character(text: str, characters: str) -> bool:
    depth = 0
    for character in text:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        elif character in characters and depth == 0:
            return True
    return False


def format_sml_tuple(items: Sequence[str]) -> str:
    """Return `items` as an SML tuple. SML has no 1-tuple, so a single item is returned bare.

    >>> format_sml_tuple([]), format_sml_tuple(["1"]), format_sml_tuple(["1", "2"])
    ('()', '1', '(1, 2)')
    """
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def format_sml_application(function: str, argument: str) -> str:
    """Return the SML application of `function` to `argument`, parenthesized only if necessary.

    >>> format_sml_application("SOME", "[1, 2]"), format_sml_application("SOME", "SOME 1")
    ('SOME [1, 2]', 'SOME (SOME 1)')
    """
    is_bare = argument.startswith(("(", "[", "{", '"', '#"')) or " " not in argument
    return f"{function} {argument}" if is_bare else f"{function} ({argument})"
