"""A user's own Python file: a game, a strategy or an exercise."""

import ast
import sys
import traceback
from collections.abc import Container
from contextlib import suppress
from hashlib import sha256
from types import ModuleType


def run_source(
    source: str, file: str, tree: ast.Module | None = None, **names: object
) -> ModuleType:
    """The module that the source makes, given these names. Whatever it raises passes through.

    `tree` is the source's syntax tree, if that has been rewritten.
    """
    # Dataclasses and pickles find a class through its module's name, which must shadow no other.
    name = f"_own_{sha256(source.encode(errors='replace')).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(names, __file__=file)
    exec(compile(tree or source, file, "exec", dont_inherit=True), vars(module))
    return module


def resolve_lazy_imports(module: ModuleType) -> None:
    """Replace each lazy import of `module` with its value, so that `vars(module)` has no proxies.

    An import that fails stays lazy, and raises where it is used.
    """
    for name in list(vars(module)):
        with suppress(Exception):
            getattr(module, name)


def place_of(error: BaseException, files: Container[str]) -> str:
    """`FILE:LINE` of the last step that the error took in one of the files, if it took any."""
    if isinstance(error, SyntaxError) and error.filename in files:
        return f"{error.filename}:{error.lineno or 1}"
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in files
    ]
    if not places and error.__cause__:  # a generator turns StopIteration into another error
        return place_of(error.__cause__, files)
    return places[-1] if places else ""


def described(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {message}".removesuffix(": ")
