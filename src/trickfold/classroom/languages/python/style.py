"""Detects loops, reassignment and mutation in Python source, for style warnings."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from trickfold.classroom.execution.style_warnings import StyleWarning, build_style_warning

_HEAP_FUNCTIONS = [
    f"heap{operation}{suffix}"
    for operation in ("push", "pop", "ify", "replace", "pushpop")
    for suffix in ("", "_max")
]
_MUTATING_FUNCTIONS = (*_HEAP_FUNCTIONS, "insort", "setattr", "shuffle")
_MUTATORS = {
    *("append", "appendleft", "extend", "extendleft", "insert", "pop", "popleft", "popitem"),
    *("clear", "sort", "reverse", "update", "discard", "setdefault", "subtract"),
    *_MUTATING_FUNCTIONS,
    *("take_bytes", "__setitem__", "__setattr__"),
    *("difference_update", "intersection_update", "symmetric_difference_update"),
}
_ALL_MUTATORS = {*_MUTATORS, "add", "remove"}  # on a Hand, these two are pure
_EXEMPT_METHODS = ("__init__", "__post_init__", "__str__", "__repr__")
_SCOPE_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(frozen=True)
class ModuleNames:
    """A module's functions and methods, and its globals that are bound to a list or a set.

    The module's functions and methods are checked by their bodies, so a call to one is not assumed
    to mutate because of its name.
    """

    functions: set[str]
    methods: set[str]
    mutable: set[str]


def collect_module_names(statements: Sequence[ast.stmt]) -> ModuleNames:
    classes = [statement for statement in statements if isinstance(statement, ast.ClassDef)]
    class_members = [member for class_node in classes for member in class_node.body]
    functions, methods = (
        {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        for nodes in (statements, class_members)
    )
    mutable = {
        name for statement in statements for name in _find_names_bound_to_list_or_set(statement)
    }
    return ModuleNames(functions, methods, mutable)


def find_mutated_names(statement: ast.stmt) -> set[str]:
    """Return the names whose values the top-level `statement` may mutate."""
    if isinstance(statement, (*_SCOPE_NODES, ast.If)):
        decorators = map(ast.unparse, getattr(statement, "decorator_list", ()))
        return {decorator.partition(".")[0] for decorator in decorators if ".register" in decorator}
    mutated_objects = (
        node.value
        for node in ast.walk(statement)
        if isinstance(node, ast.Subscript | ast.Attribute)
        if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in _ALL_MUTATORS
    )
    augmented_targets = (
        node.target for node in ast.walk(statement) if isinstance(node, ast.AugAssign)
    )
    return {
        node.id for node in (*mutated_objects, *augmented_targets) if isinstance(node, ast.Name)
    }


def find_style_warnings(statement: ast.stmt, module_names: ModuleNames) -> Iterator[StyleWarning]:
    """Yield a style warning for each loop, reassignment and mutation in `statement`."""
    nodes = list(_walk_without_exempt_methods(statement))
    calls = {node.func: node for node in nodes if isinstance(node, ast.Call)}
    discarded_values = {node.value for node in nodes if isinstance(node, ast.Expr)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    mutable = {name for node in nodes for name in _find_names_bound_to_list_or_set(node)}
    used_names = {node.id for node in nodes if isinstance(node, ast.Name)}
    mutable |= module_names.mutable & (used_names - parameters)
    for node in nodes:
        match node:
            case ast.For() | ast.AsyncFor():
                yield build_style_warning(node.lineno, "a for loop", "for")
            case ast.While():
                yield build_style_warning(node.lineno, "a while loop", "while")
            case ast.Global() | ast.Nonlocal():
                yield build_style_warning(node.lineno, ast.unparse(node), "state")
            case ast.AugAssign(ast.Name(name)):
                yield build_style_warning(node.lineno, f"{name} is reassigned", "again")
            case (
                ast.Subscript(ctx=ast.Store() | ast.Del())
                | ast.Attribute(ctx=ast.Store() | ast.Del())
            ):
                yield build_style_warning(
                    node.lineno, f"{ast.unparse(node.value)[:40]} is mutated", "field"
                )
            case ast.Call(ast.Name(name)) if (
                name in _MUTATING_FUNCTIONS and name not in module_names.functions
            ):
                yield build_style_warning(node.lineno, f"{name}() mutates", "grow")
            case ast.Attribute(receiver, name) if name in _ALL_MUTATORS:
                call = calls.get(node)
                is_likely_mutation = name == "append" or (call and name in _MUTATORS)
                is_certain_mutation = call in discarded_values or ast.unparse(receiver) in mutable
                if is_certain_mutation or (is_likely_mutation and name not in module_names.methods):
                    yield build_style_warning(node.lineno, f".{name}() mutates", "grow")
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                bound_names = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
                yield from _find_reassignments(node.body, bound_names)


def _walk_without_exempt_methods(statement: ast.stmt) -> Iterator[ast.AST]:
    """Return the nodes of `statement`, except methods that initialize or format an object."""
    if not isinstance(statement, ast.ClassDef):
        return ast.walk(statement)
    checked_members = (
        node for node in statement.body if getattr(node, "name", "") not in _EXEMPT_METHODS
    )
    return chain.from_iterable(map(ast.walk, checked_members))


def _find_names_bound_to_list_or_set(node: ast.AST) -> list[str]:
    """Return the name that `node` binds to a new list or set, as a list of at most one item."""
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            ast.Name(name), _, ast.expr() as value
        ):
            constructor = (
                ast.unparse(value.func) if isinstance(value, ast.Call) else type(value).__name__
            )
            if constructor in ("set", "list", "Set", "List", "SetComp", "ListComp"):
                return [name]
    return []


def _find_reassignments(body: Sequence[ast.stmt], bound_names: set[str]) -> Iterator[StyleWarning]:
    """Yield a warning for each name in `body` that is assigned again on the same path.

    Add the assigned names to `bound_names`. Alternative branches may each assign a name once.
    """
    for statement in body:
        for name in _find_assigned_names(statement):
            if name.id in bound_names and name.id != "_":
                yield build_style_warning(name.lineno, f"{name.id} is reassigned", "again")
            bound_names.add(name.id)
        bound_before = set(bound_names)
        for branch in _list_branches(statement):
            bound_in_branch = set(bound_before)
            yield from _find_reassignments(branch, bound_in_branch)
            if branch and not isinstance(branch[-1], ast.Return | ast.Raise):
                bound_names |= bound_in_branch


def _list_branches(statement: ast.stmt) -> list[list[ast.stmt]]:
    match statement:
        case ast.If() | ast.For() | ast.While():
            return [statement.body, statement.orelse]
        case ast.Match(_, cases):
            return [case.body for case in cases]
        case ast.Try(body, handlers, orelse, finalbody) | ast.TryStar(
            body, handlers, orelse, finalbody
        ):
            return [body + orelse, *(handler.body for handler in handlers), finalbody]
        case ast.With(_, body):
            return [body]
    return []


def _find_assigned_names(node: ast.AST) -> Iterator[ast.Name]:
    """Yield the names that `node` binds with `=` or `:=`, excluding nested statements."""
    match node:
        case ast.Assign(targets):
            yield from (
                name
                for target in targets
                for name in ast.walk(target)
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
            )
        case ast.AnnAssign(ast.Name() as name, _, ast.expr()) | ast.NamedExpr(name):
            yield name
    for child in () if isinstance(node, _SCOPE_NODES) else ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt):
            yield from _find_assigned_names(child)
