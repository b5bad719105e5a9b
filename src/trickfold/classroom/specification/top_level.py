"""A symbol table of an exercise's module-level classes, aliases and type variables."""

import ast
import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from trickfold.classroom.specification.type_parameters import find_type_vars
from trickfold.classroom.specification.versions import explain_newer_library


class InvalidExerciseError(Exception):
    """The exercise is invalid. `args` is the line number and the reason."""


def to_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def to_pascal_case(name: str) -> str:
    words = re.findall(r"[^\W_]+", name)
    return "".join(word.title() if word.isupper() else word[0].upper() + word[1:] for word in words)


def is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def get_type_name(node: ast.expr) -> str:
    """Return the annotation `node` without its type arguments: `"Node"` for `Node[A]`."""
    return ast.unparse(node.value if isinstance(node, ast.Subscript) else node)


def get_type_arguments(node: ast.expr) -> list[ast.expr]:
    """Return the type arguments of the annotation `node`: `A` and `B` for `Pair[A, B]`."""
    if not isinstance(node, ast.Subscript):
        return []
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


class TopLevel:
    """The module-level definitions of an exercise and its support modules, by name."""

    def __init__(
        self,
        tree: ast.Module,
        names: Mapping[str, Any],
        support: Mapping[str, ast.Module],
        sml_names: Mapping[str, str],
    ) -> None:
        """Index `tree` and the `support` modules. Definitions in `tree` take precedence."""
        self.names, self.modules, self.sml_names = dict(names), set(support), sml_names
        own_type_names = _find_type_names(tree)
        self.defining_modules = {
            name: module
            for module, module_tree in support.items()
            for name in _find_type_names(module_tree) - own_type_names
        }
        self.functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
        tree = ast.Module(
            [node for module_tree in (*support.values(), tree) for node in module_tree.body], []
        )
        self.classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self.aliases = dict(_find_assignments_and_aliases(tree))
        self.type_statements = {
            node.name.id for node in tree.body if isinstance(node, ast.TypeAlias)
        }
        """The aliases that are declared with the `type` keyword."""
        self.declared_type_parameters = {
            _get_definition_name(node): {
                vars(parameter)["name"]: parameter for parameter in node.type_params
            }
            for node in tree.body
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.TypeAlias) and node.type_params
        }
        """The type parameters of each `def f[A]`, `class C[A]` and `type T[A]`."""
        self.type_vars = find_type_vars(tree)

    def evaluate(self, node: ast.expr) -> Any:
        """Return the value of `node` in the exercise's namespace.

        Raise `InvalidExerciseError` on any error.
        """
        try:
            return eval(ast.unparse(node), self.names)
        except Exception as error:
            reason = explain_newer_library(error) or f"{ast.unparse(node)} is not defined"
            raise InvalidExerciseError(node.lineno, reason) from None

    def is_type_variable(self, name: str) -> bool:
        in_brackets = any(name in variables for variables in self.declared_type_parameters.values())
        return in_brackets or isinstance(self.names.get(name), typing.TypeVar)

    def find_type_parameter(self, owner: str, name: str) -> ast.type_param:
        """Return the declaration of the type variable `name`, as the definition `owner` sees it.

        A variable that `owner` does not declare comes from a generic class with no arguments.
        """
        classes = (self.declared_type_parameters.get(class_name, {}) for class_name in self.classes)
        scopes = (self.declared_type_parameters.get(owner, {}), self.type_vars, *classes)
        return next((scope[name] for scope in scopes if name in scope), ast.TypeVar(name))

    def list_type_parameters(self, owner: str, types: Iterable[str]) -> list[ast.type_param]:
        """Return the type parameters that `owner` declares, and then any others in `types`."""
        declared = (
            self.declared_type_parameters.get(owner, ())
            if owner in self.functions
            else self.list_type_variables(owner)
        )
        used = filter(self.is_type_variable, re.findall(r"\w+", " ".join(types)))
        return [self.find_type_parameter(owner, name) for name in dict.fromkeys([*declared, *used])]

    def is_recursive_alias(self, name: str) -> bool:
        """Return whether the alias `name` refers to itself with no class in between."""
        reachable = self._list_aliases_in(name)
        for alias in reachable:
            reachable += [other for other in self._list_aliases_in(alias) if other not in reachable]
        return name in reachable

    def _list_aliases_in(self, name: str) -> list[str]:
        identifiers = re.findall(r"(?<![\w.])\w+", ast.unparse(self.aliases[name]))
        return [
            alias
            for alias in identifiers
            if alias in self.aliases and not self.is_type_variable(alias)
        ]

    def is_abstract(self, name: str) -> bool:
        return name in self.classes and "is_abstract" in vars(self.names[name])

    def flatten_union(self, node: ast.expr) -> list[ast.expr]:
        """Return the members of the union `node`, in any syntax. Other types have one member."""
        match node:
            case ast.Constant(str(text)):
                quoted = ast.parse(text.strip(), mode="eval").body
                return self.flatten_union(ast.increment_lineno(quoted, node.lineno - 1))
            case ast.Attribute(_, name) if self._is_support_attribute(node):  # course.Coin is Coin
                return [ast.copy_location(ast.Name(name, ast.Load()), node)]
            case ast.Subscript(head, inner) if self._is_support_attribute(head):
                (unqualified,) = self.flatten_union(head)
                return [ast.copy_location(ast.Subscript(unqualified, inner, ast.Load()), node)]
            case ast.BinOp(left, ast.BitOr(), right):
                return self.flatten_union(left) + self.flatten_union(right)
            case ast.Subscript(head, inner) if self.evaluate(head) is typing.Optional:
                return [*self.flatten_union(inner), ast.Constant(None)]
            case ast.Subscript(head, ast.Tuple(items)) if self.evaluate(head) is typing.Union:
                return [member for item in items for member in self.flatten_union(item)]
        return [node]

    def _is_support_attribute(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Attribute) and ast.unparse(node.value) in self.modules

    def list_union_members(self, name: str) -> list[ast.expr]:
        """Return the members of the alias `name` if it unites user-defined classes, else `[]`."""
        try:
            members = self.flatten_union(self.aliases[name]) if name in self.aliases else []
        except InvalidExerciseError, SyntaxError:  # the assigned value is not necessarily a type
            return []
        is_union = len(members) > 1 and all(
            get_type_name(member) in self.classes for member in members
        )
        return members if is_union else []

    def list_type_variables(self, name: str) -> list[str]:
        """Return the type variables of the class or alias `name`, in order."""
        if name in self.declared_type_parameters:
            return list(self.declared_type_parameters[name])
        if name in self.classes:
            return [
                parameter.__name__ for parameter in getattr(self.names[name], "__parameters__", ())
            ]
        variables = []
        for member in self.flatten_union(self.aliases[name]):
            if isinstance(member, ast.Name) and member.id in self.classes:
                variables += self.list_type_variables(member.id)
            variables += filter(self.is_type_variable, re.findall(r"\w+", ast.unparse(member)))
        return list(dict.fromkeys(variables))

    def get_annotations(self, name: str) -> dict[str, ast.expr]:
        """Return the annotations in the body of the class `name`, excluding inherited ones."""
        statements = (
            statement
            for statement in self.classes[name].body
            if isinstance(statement, ast.AnnAssign)
        )
        return {ast.unparse(statement.target): statement.annotation for statement in statements}

    def get_sml_type_name(self, name: str) -> str:
        return self.sml_names.get(name, to_snake_case(name))

    def get_line_number(self, name: str) -> int:
        return self.classes[name].lineno if name in self.classes else self.aliases[name].lineno


def _find_type_names(tree: ast.Module) -> set[str]:
    """Return the names of the classes and possible aliases that `tree` defines."""
    classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
    return classes | dict(_find_assignments_and_aliases(tree)).keys()


def _get_definition_name(node: ast.stmt) -> str:
    name = vars(node)["name"]
    return str(name.id if isinstance(name, ast.Name) else name)


def _find_assignments_and_aliases(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                yield name, value
            case ast.TypeAlias(ast.Name(name), _, value):
                yield name, value
