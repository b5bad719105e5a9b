"""The Python code that an exercise provides to students, with its imports and constants."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import is_protocol

from trickfold.classroom.name_analysis import (
    get_alias_name,
    list_free_references,
    map_definitions,
    walk_dependencies,
)
from trickfold.classroom.specification.examples import parse_examples
from trickfold.classroom.specification.top_level import InvalidExerciseError, TopLevel
from trickfold.classroom.specification.type_parameters import convert_type_vars


@dataclass(frozen=True)
class ProvidedCode:
    """The code that a starter file includes in full."""

    definitions: dict[str, str]
    """The source of each function, class and constant, by name, in file order."""
    originals: tuple[str, ...]
    """The same definitions before any `TypeVar` was converted to a type parameter."""
    imports: tuple[str, ...]
    types: tuple[ast.Name, ...]
    """The definitions' references to types that the exercise declares."""


def is_provided(name: str, top_level: TopLevel) -> bool:
    """Return whether the top-level definition `name` is decorated with `@provided`."""
    return bool(getattr(top_level.names.get(name), "__dict__", {}).get("is_provided"))


def extract_provided_code(
    source: str,
    tree: ast.Module,
    top_level: TopLevel,
    tasks: Mapping[str, ast.FunctionDef],
    exceptions: Collection[str],
) -> ProvidedCode:
    """Return the `@provided` definitions of the exercise `source`, with their dependencies.

    Definitions that the examples or default arguments of `tasks` refer to are included. Raise
    `InvalidExerciseError` if provided code uses a function that is not provided.
    """
    statements = map_definitions(tree)
    imports, types = dict[str, None](), list[ast.Name]()

    def list_definitions(references: Iterable[ast.Name], user: str = "") -> Iterator[str]:
        """Yield the definitions that `references` need, and record their imports and types.

        Raise `InvalidExerciseError` if the provided definition `user` needs a function that is not
        provided.
        """
        for reference in references:
            name, node = reference.id, statements.get(reference.id)
            is_in_starter = name in (*tasks, *exceptions, "provided", "Generic")
            if node is None or is_in_starter or top_level.is_type_variable(name):
                continue
            if isinstance(node, ast.Import | ast.ImportFrom):
                imports[_format_import(name, node)] = None
            elif is_provided(name, top_level) or _is_protocol_class(node, top_level):
                yield name
            elif _is_type(name, top_level):
                types.append(reference)
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                yield name
            elif user:
                reason = f"{user} is provided, but it uses {name}; put @provided on that too"
                raise InvalidExerciseError(reference.lineno, reason)

    roots = [
        *(name for name in statements if is_provided(name, top_level)),
        *list_definitions(_find_starter_references(tasks.values(), top_level)),
    ]
    required_names = walk_dependencies(
        roots, lambda name: list_definitions(list_free_references(statements[name]), name)
    )
    # One assignment may bind several names, and is written once.
    names_by_statement = {node: name for name, node in statements.items() if name in required_names}
    lines = source.split("\n")
    sources = {name: _format_definition(node, lines) for node, name in names_by_statement.items()}
    converted = {
        name: convert_type_vars(text, top_level.type_vars) for name, text in sources.items()
    }
    return ProvidedCode(converted, tuple(sources.values()), tuple(imports), tuple(types))


def _find_starter_references(
    tasks: Iterable[ast.FunctionDef], top_level: TopLevel
) -> Iterator[ast.Name]:
    """Yield the names in the examples, defaults and type parameters that a starter shows."""
    for task in tasks:
        for code in (*parse_examples(task), *task.args.defaults):
            for reference in list_free_references(code):
                if (
                    _uses_only_provided_functions(reference.id, top_level)
                    and reference.id not in top_level.classes
                ):
                    yield reference
    public_scopes = [
        scope
        for owner, scope in top_level.declared_type_parameters.items()
        if not owner.startswith("_")
    ]
    for scope in (top_level.type_vars, *public_scopes):
        for parameter in scope.values():
            yield from list_free_references(parameter)


def _is_protocol_class(node: ast.stmt, top_level: TopLevel) -> bool:
    return isinstance(node, ast.ClassDef) and is_protocol(top_level.names[node.name])


def format_starter_defaults(task: ast.FunctionDef, top_level: TopLevel) -> tuple[str, ...]:
    """Return the source of each default argument of `task`, for the starter file.

    Return `()` if any of them would reveal part of the reference solution.
    """
    names = [used.id for default in task.args.defaults for used in list_free_references(default)]
    if all(_uses_only_provided_functions(name, top_level) for name in names):
        return tuple(map(ast.unparse, task.args.defaults))
    return ()


def _uses_only_provided_functions(name: str, top_level: TopLevel) -> bool:
    """Return whether every function of the exercise that `name` depends on is provided."""

    def list_referenced_names(constant: str) -> list[str]:
        value = top_level.aliases.get(constant)
        return [reference.id for reference in list_free_references(value)] if value else []

    functions = top_level.functions.intersection(walk_dependencies([name], list_referenced_names))
    return all(is_provided(function, top_level) for function in functions)


def _is_type(name: str, top_level: TopLevel) -> bool:
    is_alias = type(top_level.names.get(name)).__module__ in ("types", "typing", "collections.abc")
    return name in top_level.classes or is_alias


def _format_import(name: str, node: ast.Import | ast.ImportFrom) -> str:
    """Return an import statement that binds only `name`, in the same way as `node`."""
    (alias, *_) = (alias for alias in node.names if get_alias_name(alias) == name)
    module = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
    return f"{module}import {ast.unparse(alias)}"


def _format_definition(node: ast.stmt, lines: list[str]) -> str:
    """Return the source of `node`, taken from `lines`, without its `@provided` decorator."""
    decorators = getattr(node, "decorator_list", [])
    kept_decorators = [
        decorator for decorator in decorators if not ast.unparse(decorator).endswith("provided")
    ]
    decorator_lines = [f"@{ast.unparse(decorator)}" for decorator in kept_decorators]
    return "\n".join([*decorator_lines, *lines[node.lineno - 1 : node.end_lineno]])
