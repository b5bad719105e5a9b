"""Link a submission's Python files, so that style and forbidden-name checks follow imports."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from toolz import accumulate

from trickfold.classroom.execution.program import Declaration, Program, assign_to_file
from trickfold.classroom.languages.python.declarations import (
    parse_declaration_ast,
    parse_python_declarations,
    parse_valid_statements,
)
from trickfold.classroom.name_analysis import (
    find_import_statements,
    list_imports,
    walk_dependencies,
)

_LIBRARY_MODULES = {*sys.stdlib_module_names, "trickfold", "toolz", "returns"}
type Modules = Mapping[str, Sequence[Declaration]]
"""The declarations of the student's other files, by module name."""


def list_candidate_import_paths(source: str, path: str) -> Iterator[str]:
    """Yield each path at which a module that `source` imports may be, relative to the submission.

    >>> list(list_candidate_import_paths("import math, util as u", "week.py"))
    ['util.py', 'util/__init__.py']
    """
    if "import" not in source:
        return
    eager_source = re.sub(r"(?m)^lazy +(?=from|import)", "", source)  # which 3.14 can parse
    module = ast.Module(parse_valid_statements(_make_imports_absolute(eager_source, path)), [])
    for statement in find_import_statements(module):
        package = getattr(statement, "module", None) or ""
        for alias in statement.names:
            parts = [part for part in f"{package}.{alias.name}".split(".") if part not in ("", "*")]
            if parts and parts[0] not in _LIBRARY_MODULES:
                for count in range(1, len(parts) + 1):
                    stem = "/".join(parts[:count])
                    yield from (f"{stem}.py", f"{stem}/__init__.py")


def _make_imports_absolute(source: str, path: str) -> str:
    """Return `source`, the file at `path`, with its relative imports made absolute.

    >>> _make_imports_absolute("from .lists import go", "util/__init__.py")
    'from util.lists import go'
    """

    def format_absolute_import(match: re.Match[str]) -> str:
        dots, module = match.groups()
        package = path.split("/")[: -len(dots)]
        return f"from {'.'.join(filter(None, [*package, module]))} import" if package else match[0]

    return re.sub(r"\bfrom *(\.+)([\w.]*) +import\b", format_absolute_import, source)


def parse_python_program(file: str, source: str, other_files: Mapping[str, str]) -> Program:
    """Return the program whose main `file` is `source`, linked to `other_files` (text by path)."""
    main_declarations = parse_python_declarations(source, file)
    if not other_files:
        return Program(file, source, main_declarations)
    modules = {
        convert_path_to_module_name(path): parse_python_declarations(
            _make_imports_absolute(text, path), path
        )
        for path, text in other_files.items()
    }
    imported = [
        assign_to_file(declaration, path)
        for path in other_files
        for declaration in _link_module(path, modules)
    ]
    linked = list(_link_declarations(main_declarations, modules, prefix=""))
    return Program(file, source, linked, modules=other_files, imported=imported)


def convert_path_to_module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _link_module(path: str, modules: Modules) -> Iterator[Declaration]:
    """Return the linked declarations of the module at `path`.

    The module is excluded from the lookup, so a circular import cannot re-import its own names.
    """
    module_name = convert_path_to_module_name(path)
    other_modules = {name: modules[name] for name in modules if name != module_name}
    return _link_declarations(modules[module_name], other_modules, prefix=f"{module_name}.")


def _link_declarations(
    file_declarations: Sequence[Declaration], modules: Modules, prefix: str
) -> Iterator[Declaration]:
    """Yield each of `file_declarations`, with one part for itself and one per imported name.

    The names in those parts are qualified: the file's own with `prefix`, and imported names with
    their module.
    """
    global_aliases: dict[str, str] = {}
    for declaration in file_declarations:  # a later definition shadows an import
        global_aliases.update({name: prefix + name for name in declaration.defines})
        global_aliases.update(_list_imported_names(declaration, modules, is_global_only=True))
    for declaration in file_declarations:
        local_aliases = dict(_list_imported_names(declaration, modules, is_global_only=False))
        used_globals = declaration.uses & global_aliases.keys()
        aliases = {name: global_aliases[name] for name in used_globals} | local_aliases
        references = _list_qualified_references(declaration.text, aliases)
        qualified = replace(
            declaration,
            defines=tuple(prefix + name for name in declaration.defines),
            uses=frozenset([*(prefix + name for name in declaration.uses), *references]),
        )
        global_imports = _list_imported_names(declaration, modules, is_global_only=True)
        import_parts = [
            Declaration(declaration.line, declaration.text, (prefix + name,), frozenset([target]))
            for name, target in global_imports
        ]
        yield replace(declaration, parts=(qualified, *import_parts))


def _list_qualified_references(text: str, aliases: Mapping[str, str]) -> Iterator[str]:
    """Yield the qualified names that `text` may refer to through the import `aliases`.

    >>> list(_list_qualified_references("u.Stack.push(1)", {"u": "util"}))
    ['util', 'util.Stack', 'util.Stack.push']
    """
    for dotted_name in re.findall(r"\w+(?:\.\w+)*", text):
        first, *rest = dotted_name.split(".")
        if first in aliases:
            yield from accumulate(lambda path, name: f"{path}.{name}", rest, aliases[first])


def _list_imported_names(
    declaration: Declaration, modules: Modules, is_global_only: bool
) -> Iterator[tuple[str, str]]:
    """Yield `(bound name, qualified name)` for each name that `declaration` imports."""
    if "import" in declaration.text and not declaration.failure:
        yield from list_imports(
            parse_declaration_ast(declaration), is_global_only, partial(_list_star_exports, modules)
        )


def _list_star_exports(modules: Modules, module: str) -> Iterator[str]:
    """Yield the names that `from module import *` binds, following nested star imports."""

    def list_star_imports(name: str) -> list[str]:
        valid = (declaration for declaration in modules.get(name, ()) if not declaration.failure)
        trees = (
            parse_declaration_ast(declaration) for declaration in valid if "*" in declaration.text
        )
        return [
            statement.module or ""
            for tree in trees
            for statement in find_import_statements(tree)
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"
        ]

    for name in walk_dependencies([module], list_star_imports):
        for declaration in modules.get(name, ()):
            yield from declaration.defines
