"""Execute an exercise file and the support files that it names."""

import ast
import builtins
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from trickfold.classroom.instrumentation.rewriter import COUNTER_NAME, Branch, instrument_ast
from trickfold.classroom.instrumentation.step_counter import STEP_COUNTER
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.specification.support_files import read_support_files
from trickfold.classroom.specification.versions import explain_newer_library
from trickfold.files.modules import described, place_of, resolve_lazy_imports, run_source

_PROBE_IDS_PER_FILE = 10**6


@dataclass(frozen=True)
class LoadedExercise:
    """The result of executing an exercise file."""

    names: Mapping[str, Any]
    """The global names of the file and its support modules. Those of the file take precedence."""
    support: Mapping[str, str]
    """The text of each support file, by file name."""
    branches: list[Branch]


def describe_load_error(error: BaseException, file: str) -> CannotCheck:
    """Return the error to report when parsing or running `file` raised `error`."""
    reasons = filter(None, (explain_newer_library(error), described(error)))
    return CannotCheck(f"{place_of(error, [file]) or file}: {'; '.join(reasons)}")


def execute_exercise(source: str, file: str) -> LoadedExercise:
    """Instrument and execute `source`, after its Python support files.

    Raise `CannotCheck`, with the file and line, if executing any of them fails.
    """
    support = read_support_files(ast.parse(source, file), file)
    modules: dict[str, ModuleType] = {}

    def import_module(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        """Import `name`, preferring a support module.

        Support modules stay out of `sys.modules`, because another exercise may have one of the same
        name.
        """
        return modules.get(name) or builtins.__import__(name, *arguments, **keywords)

    def execute_module(text: str, path: str) -> tuple[ModuleType, list[Branch]]:
        injected_globals = {
            COUNTER_NAME: STEP_COUNTER,
            "__builtins__": {**vars(builtins), "__import__": import_module},
        }
        try:
            tree, branches = instrument_ast(
                ast.parse(text, path), len(modules) * _PROBE_IDS_PER_FILE
            )
            module = run_source(
                text, path, tree, print=lambda *values, **options: None, **injected_globals
            )
            resolve_lazy_imports(module)
            return module, branches
        except (Exception, SystemExit) as error:
            raise describe_load_error(error, path) from error

    for name, text in support.items():
        if name.endswith(".py"):
            modules[Path(name).stem], _ = execute_module(text, str(Path(file).with_name(name)))
    exercise_module, branches = execute_module(source, file)
    names = {
        name: value
        for module in (*modules.values(), exercise_module)
        for name, value in vars(module).items()
    }
    return LoadedExercise(names, support, branches)
