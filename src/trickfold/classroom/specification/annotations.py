"""Resolve type annotations to type descriptors.

Annotations are read from the AST, which preserves their names and line numbers.
"""

import ast
import inspect
import typing
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import filterfalse

from returns.maybe import Maybe
from returns.result import Result

from trickfold.classroom.specification.datatypes import (
    DEFAULT_INSTANTIATIONS,
    Bindings,
    DatatypeResolver,
)
from trickfold.classroom.specification.top_level import (
    InvalidExerciseError,
    TopLevel,
    get_type_arguments,
    get_type_name,
    is_none,
)
from trickfold.classroom.types import cards, containers, primitives
from trickfold.classroom.types.constrained import (
    build_literal_type,
    build_range_type,
    restrict_to_values,
)
from trickfold.classroom.types.datatypes import ORDER, Order
from trickfold.classroom.types.descriptor import (
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    collect_descriptors,
)
from trickfold.classroom.types.functions import build_function_type
from trickfold.classroom.types.tuples_and_options import (
    BOOL,
    build_maybe_type,
    build_option_type,
    build_result_type,
    build_tuple_type,
    build_type_guard,
)

SIMPLE_TYPES: Sequence[tuple[object, TypeDescriptor]] = [
    (int, primitives.INT),
    (float, primitives.FLOAT),
    (bool, BOOL),
    (str, primitives.STR),
    (primitives.Char, primitives.CHAR),
    (Order, ORDER),
    (Exception, primitives.EXCEPTION),
    *cards.ENGINE_TYPES,
]


def _build_mapping_type(
    type_name: str, key: TypeDescriptor, item: TypeDescriptor
) -> TypeDescriptor:
    return containers.build_dict_type(key, item, type_name)


GENERIC_TYPES: Mapping[object, tuple[str, Callable[..., TypeDescriptor]]] = {
    list: ("list[int]", containers.build_list_type),
    tuple: ("tuple[int, str] or tuple[int, ...]", build_tuple_type),
    set: ("set[int]", lambda item: containers.build_set_type(item, False)),
    frozenset: ("frozenset[int]", lambda item: containers.build_set_type(item, True)),
    **{
        mapping_type: (f"{name}[str, int]", partial(_build_mapping_type, name))
        for name, mapping_type in containers.MAPPING_TYPES.items()
    },
    abc.Sequence: ("Sequence[int]", lambda item: containers.build_sequence_type(item, False)),
    abc.Iterable: ("Iterable[int]", lambda item: containers.build_sequence_type(item, True)),
    abc.Iterator: ("Iterator[int]", containers.build_iterator_type),
    abc.Callable: ("Callable[[int, int], bool]", build_function_type),
    Maybe: ("Maybe[int]", build_maybe_type),
    Result: ("Result[int, str]", build_result_type),
}
"""For each generic type: an example annotation, and the combinator that builds its descriptor."""
SUGGESTED_REPLACEMENTS = {
    "Generator": "Iterator[T]",
    "Any": "a type parameter, as in def first[A](items: list[A]) -> A",
    "object": "a type parameter, as in def first[A](items: list[A]) -> A",
    "None": "a type that has values: a task is graded by its return value",
}
SUPPORTED_TYPES_TEXT = (
    "int, float, bool, str, Char, Order, list, tuple, set, dict, Mapping, Sequence, Iterable, "
    "Iterator, Callable, Literal, a type parameter, T | None, Maybe, Result, cards, "
    "or an enum, NamedTuple or dataclass of this file or of a support file"
)


class AnnotationResolver:
    """Resolves annotations. `datatypes` collects the user-defined types that they refer to."""

    def __init__(self, top_level: TopLevel, unions: Sequence[str] = ()) -> None:
        self.top_level = top_level
        self.datatypes = DatatypeResolver(top_level, self.resolve, unions)

    def resolve(self, node: ast.expr, bindings: Bindings) -> TypeDescriptor:
        """Return the descriptor of the annotation `node`, with type variables given by `bindings`.

        Raise `InvalidExerciseError` if the type is not supported.
        """
        members = self._merge_literals(self.top_level.flatten_union(node))
        non_none_members = [member for member in members if not is_none(member)]
        if not non_none_members:
            raise _build_unsupported_error(node)
        if len(non_none_members) > 1:
            inner = self._resolve_union(non_none_members, node, bindings)
        else:
            inner = self._resolve_single_type(non_none_members[0], bindings)
        none_count = len(members) - len(non_none_members)
        if none_count > 1 or (none_count and inner.is_built_by(build_option_type)):
            reason = f"in {ast.unparse(node)}, Python cannot tell one None from the other"
            raise InvalidExerciseError(node.lineno, f"{reason}; write Maybe[Maybe[T]], or one None")
        return build_option_type(inner) if none_count else inner

    def _resolve_single_type(self, node: ast.expr, bindings: Bindings) -> TypeDescriptor:
        """Return the descriptor of the annotation `node`, which is not a union."""
        top_level, name = self.top_level, get_type_name(node)
        if top_level.is_type_variable(name):
            constraints = getattr(top_level.names.get(name), "__constraints__", ())
            if constraints and name not in top_level.type_vars:
                raise InvalidExerciseError(
                    node.lineno, f"declare the constraints of {name} in this file"
                )
            return bindings(name)
        if name in top_level.classes or name in top_level.aliases:
            type_arguments = [
                self.resolve(argument, bindings) for argument in get_type_arguments(node)
            ]
            return self.datatypes.resolve(name, type_arguments, bindings, node.lineno)
        evaluated = top_level.evaluate(node.value if isinstance(node, ast.Subscript) else node)
        if evaluated is typing.Annotated and get_type_arguments(node):
            return self._resolve_annotated(get_type_arguments(node), bindings)
        if evaluated is typing.Literal and get_type_arguments(node):
            return self._resolve_literal(get_type_arguments(node), bindings)
        if evaluated in (typing.TypeIs, typing.TypeGuard) and len(get_type_arguments(node)) == 1:
            narrowed = self.resolve(get_type_arguments(node)[0], bindings)
            return build_type_guard(evaluated.__name__, narrowed)
        for simple_type, descriptor in SIMPLE_TYPES:
            if evaluated == simple_type and not get_type_arguments(node):
                return descriptor
        generic = typing.get_origin(evaluated) or evaluated
        if isinstance(generic, type) and generic in GENERIC_TYPES:
            return self._resolve_generic(generic, node, bindings)
        raise _build_unsupported_error(node)

    def _resolve_generic(self, generic: type, node: ast.expr, bindings: Bindings) -> TypeDescriptor:
        """Return the descriptor of `node`, which subscripts a key of `GENERIC_TYPES`."""
        example, build = GENERIC_TYPES[generic]
        resolve, expected_count = (
            partial(self.resolve, bindings=bindings),
            len(inspect.signature(build).parameters),
        )
        match get_type_arguments(node):
            case [ast.List(parameters), result] if build is build_function_type:
                return build_function_type(tuple(map(resolve, parameters)), resolve(result))
            case [item, ast.Constant(value)] if generic is tuple and value is ...:
                return containers.build_variadic_tuple_type(resolve(item))
            case items if generic is tuple and items:
                return build_tuple_type(*map(resolve, items))
            case items if build is not build_function_type and len(items) == expected_count:
                return build(*map(resolve, items))
        reason = f"the type {ast.unparse(node)} needs type arguments, as in {example}"
        raise InvalidExerciseError(node.lineno, reason)

    def _resolve_annotated(
        self, arguments: Sequence[ast.expr], bindings: Bindings
    ) -> TypeDescriptor:
        """Return the descriptor of `Annotated[T, values]`, which restricts `T` to `values`."""
        descriptor, line = self.resolve(arguments[0], bindings), arguments[0].lineno
        values = self.top_level.evaluate(arguments[-1])
        if len(arguments) != 2 or not isinstance(values, range | tuple | list) or not values:
            reason = "Annotated takes a type and its values, as in Annotated[int, range(1, 13)]"
            raise InvalidExerciseError(line, f"{reason} or Annotated[str, ('yes', 'no')]")
        if any(
            part.is_built_by(primitives.build_type_variable)
            for part in collect_descriptors([descriptor])
        ):
            return descriptor  # a descriptor with type variables is only used to format the type
        if isinstance(values, range) and descriptor == primitives.INT:
            return build_range_type(values)
        try:
            return restrict_to_values(
                descriptor,
                [descriptor.encode(value, Scope(self.top_level.names)) for value in values],
            )
        except TypeMismatchError as error:
            raise InvalidExerciseError(
                line, f"{error.args[0]!r} does not fit the type {descriptor.python}"
            ) from None

    def _merge_literals(self, members: list[ast.expr]) -> list[ast.expr]:
        """Return the union `members` with at most one `Literal`, and any `None` moved out of it."""
        literals = [member for member in members if get_type_name(member).endswith("Literal")]
        if not (literals and isinstance(first := literals[0], ast.Subscript)):
            return members
        values = [value for literal in literals for value in get_type_arguments(literal)]
        non_none_values = [value for value in values if not is_none(value)]
        merged = ast.copy_location(ast.Subscript(first.value, ast.Tuple(non_none_values)), first)
        non_literals = [member for member in members if member not in literals]
        return [*([merged] if non_none_values else []), *non_literals, *filter(is_none, values)]

    def _resolve_literal(self, nodes: Sequence[ast.expr], bindings: Bindings) -> TypeDescriptor:
        """Return the descriptor of `Literal[nodes]`, whose values must have one type."""
        line, values = nodes[0].lineno, list(map(self.top_level.evaluate, nodes))
        type_name, *other_names = {type(value).__name__ for value in values}
        if other_names:
            raise InvalidExerciseError(
                line, "the values of a Literal must have one type; use an enum for these"
            )
        base = self.resolve(ast.Name(type_name, lineno=line), bindings)
        encoded_values = [base.encode(value, Scope(self.top_level.names)) for value in values]
        return build_literal_type(base, encoded_values)

    def list_instantiations(self, parameter: ast.type_param) -> tuple[TypeDescriptor, ...]:
        """Return the types at which `parameter` is tested, given its bound or its constraints."""
        match parameter:
            case ast.TypeVar(bound=ast.Tuple(constraints)):
                return tuple(self.resolve(constraint, _bind_to_int) for constraint in constraints)
            case ast.TypeVar(bound=ast.expr() as upper_bound):
                members = filterfalse(is_none, self.top_level.flatten_union(upper_bound))
                return tuple(
                    descriptor
                    for member in members
                    for descriptor in self._list_instantiations_of_bound(member)
                )
        return tuple(DEFAULT_INSTANTIATIONS.values())

    def _list_instantiations_of_bound(self, node: ast.expr) -> list[TypeDescriptor]:
        """Return the descriptor of `node` or, if it is abstract, of its default implementations."""
        try:
            head = self.top_level.evaluate(node.value if isinstance(node, ast.Subscript) else node)
        except InvalidExerciseError:  # the name is imported only for type checkers
            head = object
        interface = typing.get_origin(head) or head
        defaults = DEFAULT_INSTANTIATIONS.items()
        if isinstance(interface, type) and typing.is_protocol(interface):
            methods = typing.get_protocol_members(interface)
            descriptors = [descriptor for cls, descriptor in defaults if methods <= set(dir(cls))]
        elif interface is object or (
            inspect.isabstract(interface) and not get_type_arguments(node)
        ):
            descriptors = [descriptor for cls, descriptor in defaults if issubclass(cls, interface)]
        else:
            return [self.resolve(node, _bind_to_int)]
        if not descriptors:
            reason = f"neither int nor str is a {ast.unparse(node)}"
            raise InvalidExerciseError(
                node.lineno, f"{reason}; list the types to test, as in [T: (int, float)]"
            )
        return descriptors

    def _resolve_union(
        self, members: list[ast.expr], node: ast.expr, bindings: Bindings
    ) -> TypeDescriptor:
        """Return the descriptor of a union of user-defined classes, or of `Face | Num`."""
        names = [get_type_name(member) for member in members]
        if all(name in self.top_level.classes for name in names):
            type_arguments = [
                self.resolve(argument, bindings)
                for member in members
                for argument in get_type_arguments(member)
            ]
            return self.datatypes.resolve_union_members(
                names, list(dict.fromkeys(type_arguments)), bindings, node.lineno
            )
        if all(isinstance(member, ast.Name | ast.Attribute) for member in members):
            concrete_members = [
                member
                for member in members
                if not self.top_level.is_type_variable(get_type_name(member))
            ]
            if set(map(self.top_level.evaluate, concrete_members)) == cards.RANK_CLASSES:
                return cards.RANK
        reason = f"the type {ast.unparse(node)} is not supported"
        raise InvalidExerciseError(
            node.lineno, f"{reason}; make each alternative a dataclass, and name their union"
        )


def _bind_to_int(name: str) -> TypeDescriptor:
    return primitives.INT


def _build_unsupported_error(node: ast.expr) -> InvalidExerciseError:
    suggestion = SUGGESTED_REPLACEMENTS.get(
        get_type_name(node).rpartition(".")[2], SUPPORTED_TYPES_TEXT
    )
    return InvalidExerciseError(
        node.lineno, f"the type {ast.unparse(node)} is not supported; use {suggestion}"
    )
