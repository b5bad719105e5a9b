"""Migration of stored work whose provided code declared its type variables with `TypeVar`."""

import ast
import re
from collections.abc import Collection, Iterable

from trickfold.classroom.languages.python.declarations import parse_python_declarations
from trickfold.classroom.name_analysis import find_free_names
from trickfold.classroom.specification.type_parameters import convert_type_vars

_FUTURE_IMPORT = "from __future__ import annotations"
_TYPING_NAMES = ("Generic", "TypeVar")


def list_type_variables(starter: str) -> list[str]:
    """Return the names of the type parameters in `starter`."""
    nodes = ast.walk(ast.parse(starter))
    return sorted({node.name for node in nodes if isinstance(node, ast.TypeVar)})


def normalize_statement(statement: str, variables: Collection[str]) -> str:
    """Return a form of `statement` that is the same in both syntaxes for type variables.

    It is empty for a statement that only the `TypeVar` syntax needs.

    >>> normalize_statement("class Box(Generic[A]): item: A", ["A"])
    'class Box[A]: item: A'
    """
    if statement in (_FUTURE_IMPORT, *map(_format_type_var, variables)):
        return ""
    if imported := re.fullmatch(r"from typing import ([\w, ]+)", statement):
        names = [name for name in imported[1].split(", ") if name not in _TYPING_NAMES]
        return f"from typing import {', '.join(names)}" if names else ""
    converted = convert_type_vars(statement, {name: ast.TypeVar(name) for name in variables})
    return re.sub(r"^type (\w+)(?:\[.*?\])? =", r"\1 =", converted)


def declare_type_vars(boxes: Iterable[str], variables: Collection[str]) -> str:
    """Return the declarations that `boxes` lack of `Generic`, `TypeVar` and `variables`.

    >>> print(declare_type_vars(["class Box(Generic[A]): item: B"], ["A", "B"]))
    from typing import Generic, TypeVar
    A = TypeVar("A")
    """
    statements = [
        piece for box in boxes for piece in parse_python_declarations(box, "") if not piece.failure
    ]
    # With this import, annotations do not count as uses. They are never evaluated.
    used = {
        name for piece in statements for name in find_free_names(f"{_FUTURE_IMPORT}\n{piece.text}")
    }
    missing = used - {name for piece in statements for name in piece.defines}
    if missing.isdisjoint([*_TYPING_NAMES, *variables]):
        return ""
    type_vars = [_format_type_var(name) for name in variables if name in missing]
    return "\n".join([f"from typing import {', '.join(_TYPING_NAMES)}", *type_vars])


def _format_type_var(name: str) -> str:
    return f'{name} = TypeVar("{name}")'
