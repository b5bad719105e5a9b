"""Name analysis for Python source: what a statement binds, reads and imports.

Task dependencies, provided code, forbidden names, the constants for test cases, cached passes and
the site's worked solutions all use these functions, so they agree on what a name refers to.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from symtable import symtable

SOURCE = "<submission>"
"""The file name under which a submission is compiled."""


def list_bound_names(statement: ast.AST) -> list[str]:
    """Return the global names that the top-level `statement` defines.

    A conditional statement counts only for the functions in it, and a main block never runs.

    >>> list_bound_names(ast.parse("LOW, (MIDDLE, *REST) = limits").body[0])
    ['LOW', 'MIDDLE', 'REST']
    """
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return list(map(get_alias_name, aliases))
        case ast.Assign(targets) | ast.Tuple(targets) | ast.List(targets):
            return [name for target in targets for name in list_bound_names(target)]
        case ast.AnnAssign(target) | ast.TypeAlias(target) | ast.Starred(target):
            return list_bound_names(target)
        case ast.Name(name):
            return [name]
    return [function.name for function in _find_conditional_functions(statement)]


def _find_conditional_functions(node: ast.AST) -> Iterator[ast.FunctionDef]:
    match node:
        case ast.FunctionDef():
            yield node
        case ast.If(ast.Compare(ast.Name("__name__"))):
            pass
        case ast.If() | ast.Try() | ast.ExceptHandler() | ast.With():
            for child in ast.iter_child_nodes(node):
                yield from _find_conditional_functions(child)


def get_alias_name(alias: ast.alias) -> str:
    """Return the name that an import binds: `os`, for `import os.path`."""
    return (alias.asname or alias.name).partition(".")[0]


def map_definitions(module: ast.Module) -> dict[str, ast.stmt]:
    """Return the last statement of `module` that binds each global name."""
    return {name: node for node in module.body for name in list_bound_names(node)}


def find_free_names(source: str) -> frozenset[str]:
    """Return the global and built-in names that `source` reads.

    >>> sorted(find_free_names("def total(xs): total = len(xs); return total"))
    ['len']
    """
    try:
        module_table = symtable(_convert_comprehensions(source), SOURCE, "exec")
    except SyntaxError, RecursionError:
        return frozenset()
    tables = walk_dependencies(module_table.get_children(), lambda table: table.get_children())
    # `is_global` mistakes any scope that is named `top` for the module.
    free_symbols = [
        symbol
        for table in tables
        for symbol in table.get_symbols()
        if symbol.is_declared_global() or not (symbol.is_local() or symbol.is_free())
    ]
    symbols = (*module_table.get_symbols(), *free_symbols)
    return frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced())


def list_free_references(node: ast.AST) -> list[ast.Name]:
    """Return each occurrence in `node` of a global or built-in name, breadth first.

    Annotations of local variables count, although Python never evaluates them.
    """
    nodes = list(ast.walk(node))
    annotations = [child.annotation for child in nodes if isinstance(child, ast.AnnAssign)]
    names = find_free_names("\n".join(map(ast.unparse, [node, *annotations])))
    return [child for child in nodes if isinstance(child, ast.Name) and child.id in names]


def _convert_comprehensions(source: str) -> str:
    """Return `source` with each comprehension as a generator, which has its own symbol table."""
    if "for" not in source:
        return source
    return ast.unparse(_ToGenerators().visit(ast.parse(source, SOURCE)))


class _ToGenerators(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        match self.generic_visit(node):
            case ast.ListComp(item, loops) | ast.SetComp(item, loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key, ast.expr() as value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
            case ast.DictComp(unpacked, _, loops):
                return ast.GeneratorExp(unpacked, loops)
        return node


def list_imports(
    node: ast.AST, is_global_only: bool, list_exports: Callable[[str], Iterable[str]]
) -> Iterator[tuple[str, str]]:
    """Yield each name that `node` imports, with its qualified name.

    `list_exports` returns the names that `import *` takes from a module.
    """
    for statement in find_import_statements(node, is_global_only):
        match statement:
            case ast.Import(aliases):
                for alias in aliases:
                    name = get_alias_name(alias)
                    yield name, alias.name if alias.asname else name
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                yield from ((name, f"{module}.{name}") for name in list_exports(module))
            case ast.ImportFrom(module, aliases):
                yield from ((get_alias_name(alias), f"{module}.{alias.name}") for alias in aliases)


def find_import_statements(
    node: ast.AST, is_global_only: bool = False
) -> Iterator[ast.Import | ast.ImportFrom]:
    """Yield the imports in `node`. `is_global_only` skips those in functions and classes."""
    is_skipped = is_global_only and isinstance(node, ast.FunctionDef | ast.ClassDef)
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif not (is_skipped or isinstance(node, ast.expr)):
        for child in ast.iter_child_nodes(node):
            yield from find_import_statements(child, is_global_only)


def walk_dependencies[T](
    roots: Iterable[T], list_dependencies: Callable[[T], Iterable[T]]
) -> list[T]:
    """Return `roots` and all that they depend on, each once, breadth first.

    >>> walk_dependencies(["even"], {"even": ["odd"], "odd": ["even"]}.get)
    ['even', 'odd']
    """
    reached = list(dict.fromkeys(roots))
    seen = set(reached)
    for item in reached:
        for dependency in list_dependencies(item):
            if dependency not in seen:
                seen.add(dependency)
                reached.append(dependency)
    return reached


def has_cycle[T](call_graph: Mapping[T, Iterable[T]]) -> bool:
    """Return whether a function in `call_graph` calls itself, directly or indirectly.

    >>> has_cycle({"even": ["odd"], "odd": ["even"]}), has_cycle({"even": ["odd"]})
    (True, False)
    """
    try:
        TopologicalSorter(call_graph).prepare()
    except CycleError:
        return True
    return False


def has_functions(statement: ast.AST) -> bool:
    return any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in ast.walk(statement))


def has_recursion(statement: ast.stmt) -> bool:
    """Return whether the functions in `statement`, including local ones, have a call cycle."""
    try:
        functions = _list_named_functions(statement)
        return has_cycle({name: _find_callees(function) for name, function in functions})
    except RecursionError:  # the syntax tree is too deep to analyse
        return False


def _list_named_functions(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    """Yield each function in `statement` with its name. A method's name starts with a dot."""
    for node in ast.walk(statement):
        prefix = "." if isinstance(node, ast.ClassDef) else ""
        for child in ast.iter_child_nodes(node):
            yield from _match_named_function(child, prefix)
    yield from _match_named_function(statement, "")


def _match_named_function(node: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.FunctionDef(name):
            yield prefix + name, node
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            if isinstance(value, ast.Lambda):
                yield prefix + name, value


def _find_callees(function: ast.AST) -> set[str]:
    """Return the free names and attributes of `function`. Its `nonlocal` names count as free."""
    source = re.sub(r"(?m)^( *)nonlocal ", r"\1global ", ast.unparse(function))
    methods = {f".{node.attr}" for node in ast.walk(function) if isinstance(node, ast.Attribute)}
    return methods | find_free_names(source)
