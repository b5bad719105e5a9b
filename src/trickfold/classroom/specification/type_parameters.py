"""Type parameters in source code: `TypeVar` calls, and the bracket syntax that replaces them."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

type TypeVars = Mapping[str, ast.TypeVar]
"""The module-level type variables of a file, by name."""

_DECLARING_BASES = ("Generic", "Protocol")


def find_type_vars(tree: ast.AST) -> TypeVars:
    """Return each `TypeVar(...)` call in `tree` as the equivalent bracket parameter.

    >>> ast.unparse(find_type_vars(ast.parse('N = TypeVar("N", int, float)'))["N"])
    'N: (int, float)'
    """
    type_vars = {}
    for node in ast.walk(tree):
        match node:
            case ast.Call(function, [ast.Constant(str(name)), *constraints], keywords):
                if _get_bare_name(function) == "TypeVar":
                    options = {keyword.arg: keyword.value for keyword in keywords}
                    bound = ast.Tuple(constraints) if constraints else options.get("bound")
                    type_vars[name] = ast.TypeVar(name, bound, options.get("default"))
    return type_vars


def format_type_parameters(parameters: Iterable[ast.type_param]) -> str:
    """Return `parameters` in brackets, or an empty string if there are none."""
    text = ", ".join(map(ast.unparse, parameters))
    return f"[{text}]" if text else ""


def convert_type_vars(source: str, type_vars: TypeVars) -> str:
    """Return `source`, with each use of `type_vars` declared in brackets by its definition.

    >>> type_vars = {"A": ast.TypeVar("A")}
    >>> convert_type_vars("class Box(Generic[A]): item: A", type_vars)
    'class Box[A]: item: A'
    >>> convert_type_vars("def head(items: list[A]) -> A: ...", type_vars)
    'def head[A](items: list[A]) -> A: ...'
    """
    lines = source.split("\n")
    definitions = _find_definitions_using_type_vars(ast.parse(source), type_vars.keys())
    for node, names in reversed(list(definitions)):
        brackets = format_type_parameters([*node.type_params, *(type_vars[name] for name in names)])
        if isinstance(node, ast.ClassDef):
            _replace_class_header(lines, node, brackets)
        else:
            header = re.compile(rf"(?<=def )\s*{node.name}(?:\[.*?\](?=\())?")
            index = node.lineno - 1
            lines[index] = header.sub(node.name + brackets, lines[index], count=1)
    return "\n".join(lines)


def _find_definitions_using_type_vars(
    node: ast.AST, undeclared: Collection[str]
) -> Iterator[tuple[ast.FunctionDef | ast.ClassDef, list[str]]]:
    """Yield each definition whose header uses `undeclared` names, with those names, in order."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        undeclared = set(undeclared) - {vars(parameter)["name"] for parameter in node.type_params}
        if isinstance(node, ast.ClassDef):  # `Generic[...]` decides the order
            header = sorted(node.bases, key=lambda base: not _declares_parameters(base))
        else:
            parameters = [child for child in ast.walk(node.args) if isinstance(child, ast.arg)]
            annotations = [*(parameter.annotation for parameter in parameters), node.returns]
            header = [annotation for annotation in annotations if annotation]
        words = re.findall(r"\w+", " ".join(map(ast.unparse, header)))
        if names := [word for word in dict.fromkeys(words) if word in undeclared]:
            yield node, names
            undeclared = undeclared - set(names)
    for child in ast.iter_child_nodes(node):
        yield from _find_definitions_using_type_vars(child, undeclared)


def _replace_class_header(lines: list[str], node: ast.ClassDef, brackets: str) -> None:
    """Rewrite the header of `node` in `lines`: `Generic[A]` goes, and `Protocol[A]` loses `[A]`."""
    bases = [
        ast.unparse(vars(base)["value"] if _declares_parameters(base) else base)
        for base in node.bases
    ]
    arguments = [base for base in bases if base.rpartition(".")[2] != "Generic"]
    arguments += map(ast.unparse, node.keywords)
    last_line = node.bases[-1].end_lineno or node.lineno
    while not re.search(r"\)\s*:", lines[last_line - 1]):
        last_line += 1
    tail = re.split(r"\)\s*:", lines[last_line - 1], maxsplit=1)[1]
    parentheses = f"({', '.join(arguments)})" if arguments else ""
    header = f"{' ' * node.col_offset}class {node.name}{brackets}{parentheses}:{tail}"
    lines[node.lineno - 1 : last_line] = [header]


def _declares_parameters(base: ast.expr) -> bool:
    return isinstance(base, ast.Subscript) and _get_bare_name(base.value) in _DECLARING_BASES


def _get_bare_name(node: ast.expr) -> str:
    """Return `TypeVar` for both `TypeVar` and `typing.TypeVar`."""
    return ast.unparse(node).rpartition(".")[2]
