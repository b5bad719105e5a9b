"""Find where a Python submission uses a task's forbidden names.

`Declaration.uses` holds the global names that each statement reads, as `symtable` reports them.
Such a name refers to its last binding: an import, or the student's own definition.
"""

import ast
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from returns.maybe import Maybe
from returns.result import Result
from toolz import groupby

from trickfold.classroom.execution.program import Declaration, ForbiddenNameUse, Program
from trickfold.classroom.languages.python.declarations import parse_declaration_ast
from trickfold.classroom.languages.python.hints import COMMON_LIBRARIES, list_exported_names
from trickfold.classroom.languages.python.imports import convert_path_to_module_name
from trickfold.classroom.name_analysis import list_imports

_TOKENS_BY_NODE_TYPE: Mapping[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Invert: "~", ast.LShift: "<<", ast.RShift: ">>", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.And: "and", ast.Or: "or"},
    **{ast.Not: "not", ast.In: "in", ast.NotIn: "in", ast.Is: "is", ast.IsNot: "is"},
    **{ast.For: "for", ast.comprehension: "for", ast.While: "while", ast.Lambda: "lambda"},
    **{ast.If: "if", ast.IfExp: "if", ast.Match: "match", ast.match_case: "case", ast.Try: "try"},
    **{ast.Raise: "raise", ast.Yield: "yield", ast.YieldFrom: "yield", ast.Global: "global"},
    **{ast.Nonlocal: "nonlocal", ast.Delete: "del", ast.Break: "break", ast.With: "with"},
    **{ast.Continue: "continue", ast.Assert: "assert", ast.TryStar: "try"},
}
_STAR_IMPORT_MODULES = (
    *(*COMMON_LIBRARIES, "toolz.curried", "trickfold.hearts", "trickfold.bridge"),
    *("builtins", "re", "heapq", "bisect", "statistics", "string", "random", "fractions"),
)
"""The modules that the grader imports to resolve `import *`. Others' names stay unqualified."""
_COMMON_TYPES = (list, tuple, str, int, float, dict, set, Counter, deque, Maybe, Result)
_COMMON_METHODS = {name for cls in _COMMON_TYPES for name in dir(cls)}

type Bindings = dict[str, str | None]
"""For each bound name: its qualified name if imported, or `None` if the file defines it."""


@dataclass(frozen=True)
class _ClassMembers:
    """The names of the methods and fields of the classes that a file defines."""

    methods: set[str]
    fields: set[str]

    def is_external(self, name: str, is_called: bool) -> bool:
        """Return whether `value.name` probably refers to a member of a class from elsewhere.

        The type of `value` is unknown, so this depends only on `name` and `is_called`.
        """
        if name in self.methods:
            return False
        if name in self.fields:
            return is_called and name in _COMMON_METHODS
        return is_called or name in _COMMON_METHODS


def find_forbidden_uses(
    program: Program, forbidden_names: Collection[str]
) -> Iterator[ForbiddenNameUse]:
    """Yield each use of `forbidden_names` in `program`.

    Any component of a qualified name can match: `map` also forbids `toolz.map`, and `itertools`
    forbids everything in that module.
    """
    declarations_by_file = groupby(
        lambda declaration: declaration.file, [*program.imported, *program.declarations]
    )
    module_prefixes = tuple(f"{convert_path_to_module_name(path)}." for path in program.modules)
    for file_declarations in declarations_by_file.values():
        file_uses = _find_uses_in_file(file_declarations, forbidden_names)
        yield from (use for use in file_uses if not use.name.startswith(module_prefixes))


def _find_uses_in_file(
    declarations: Sequence[Declaration], forbidden_names: Collection[str]
) -> Iterator[ForbiddenNameUse]:
    trees = {
        declaration: parse_declaration_ast(declaration)
        for declaration in declarations
        if not declaration.failure
    }
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    members = _collect_class_members(nodes)
    bindings: Bindings = {}
    bindings_before = {}
    for declaration, tree in trees.items():
        bindings_before[declaration] = {name: bindings.get(name, name) for name in declaration.uses}
        bindings.update(dict.fromkeys(declaration.defines))
        bindings.update(list_imports(tree, is_global_only=True, list_exports=_list_star_exports))
    classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
    for declaration, tree in trees.items():
        if all(_is_union_alias(statement, classes) for statement in tree.body):
            continue
        visible_bindings = {name: bindings.get(name, name) for name in declaration.uses}
        if isinstance(tree.body[0], ast.Assign):  # `map = map` reads the earlier binding
            visible_bindings.update(
                {name: target for name, target in bindings_before[declaration].items() if target}
            )
        visible_bindings.update(
            list_imports(tree, is_global_only=False, list_exports=_list_star_exports)
        )
        for line, name in _list_external_names_and_tokens(tree, visible_bindings, members):
            for forbidden_name in forbidden_names:
                if f".{forbidden_name}." in f".{name}.":
                    yield ForbiddenNameUse(forbidden_name, declaration.definitions[0], line, name)


def _is_union_alias(node: ast.AST, classes: Collection[str]) -> bool:
    """Return whether `node` is like `Shape = Circle | Square`, where `|` is not an operator use."""
    match node:
        case ast.Assign([ast.Name()], ast.BinOp() as union):
            return _is_union_alias(union, classes)
        case ast.BinOp(left, ast.BitOr(), right):
            return _is_union_alias(left, classes) and _is_union_alias(right, classes)
        case ast.Name(name) | ast.Subscript(ast.Name(name), ast.Name()):
            return name in classes
    return isinstance(node, ast.Constant) and node.value is None


def _list_star_exports(module: str) -> Iterable[str]:
    return list_exported_names(module) if module in _STAR_IMPORT_MODULES else ()


def _collect_class_members(nodes: list[ast.AST]) -> _ClassMembers:
    class_statements = [
        statement for node in nodes if isinstance(node, ast.ClassDef) for statement in node.body
    ]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    annotated_fields = {
        ast.unparse(statement.target)
        for statement in class_statements
        if isinstance(statement, ast.AnnAssign)
    }
    return _ClassMembers(
        methods={
            statement.name
            for statement in class_statements
            if isinstance(statement, ast.FunctionDef)
        },
        fields=annotated_fields
        | {node.attr for node in attributes if isinstance(node.ctx, ast.Store)},
    )


def _list_external_names_and_tokens(
    tree: ast.Module, bindings: Bindings, members: _ClassMembers
) -> Iterator[tuple[int, str]]:
    """Yield `(line, name)` for each operator, keyword and externally defined name in `tree`."""
    callees = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}

    def resolve_name(node: ast.AST) -> str | None:
        match node:
            case ast.Name(name, ast.Load()):
                return bindings.get(name)
            case ast.Attribute(owner, name, ast.Load()) if owner_name := resolve_name(owner):
                return f"{owner_name}.{name}"
            case ast.Attribute(_, name, ast.Load()) if members.is_external(name, node in callees):
                return name
        return _TOKENS_BY_NODE_TYPE.get(type(node))

    queue: list[tuple[ast.AST, int]] = [(tree, 0)]
    for node, parent_line in queue:
        line = getattr(node, "lineno", parent_line)
        if name := resolve_name(node):
            yield line, name
        if isinstance(node, ast.TypeAlias | ast.type_param):
            continue
        annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
        queue += ((child, line) for child in ast.iter_child_nodes(node) if child not in annotations)
