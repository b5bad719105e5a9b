"""Runs in the worker: loads a Python submission and executes the grader's commands."""

import __future__

import ast
import builtins
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from types import ModuleType
from typing import NoReturn

from trickfold.classroom.execution.protocol import (
    NOT_DEFINED,
    Crashed,
    NoCompile,
    NotRun,
    Ok,
    Reply,
    Wrong,
)
from trickfold.classroom.languages.python.hints import suggest_error_fix
from trickfold.classroom.languages.python.worker import notebook_builtins
from trickfold.classroom.languages.python.worker.invocation import (
    FailedDependency,
    Invocation,
    find_error_line,
    format_error,
)
from trickfold.classroom.languages.python.worker.watchdog import RECURSION_LIMIT
from trickfold.classroom.name_analysis import SOURCE
from trickfold.classroom.reference.answers import run_operation_sequence
from trickfold.classroom.specification.model import BUILTIN_EXERCISES
from trickfold.classroom.specification.versions import explain_newer_library
from trickfold.classroom.types.cards import WITHHOLDABLE_NAMES, import_all_games
from trickfold.classroom.types.descriptor import Scope
from trickfold.classroom.types.exceptions import ExceptionFields
from trickfold.classroom.types.operations import OperationCall, get_signature_operations
from trickfold.classroom.types.signature import Signature
from trickfold.classroom.types.values import EncodedValue
from trickfold.files.modules import resolve_lazy_imports

DEEP_RECURSION_FACTOR = 20
import_all_games()  # a module that is imported later would escape blocking
_TRICKFOLD_MODULES = [
    module for name, module in sys.modules.items() if name.startswith("trickfold")
]
MODULES_BY_SOLUTION_NAME = {
    name: [module for module in _TRICKFOLD_MODULES if name in vars(module)]
    for name in WITHHOLDABLE_NAMES
}
"""The modules that bind each of trickfold's reference solutions. Computed once, before forking."""


@dataclass(frozen=True)
class WorkerConfig:
    """The exercise data that a worker receives. It never includes the reference solution."""

    signatures: dict[str, list[Signature]]
    exceptions: Mapping[str, ExceptionFields]
    withheld: set[str]
    may_change_arguments: bool
    exercise_file: str


class CommandInterpreter:
    """Holds the loaded submission, and executes commands against it."""

    def __init__(
        self, config: WorkerConfig, call_grader: Callable[[int, EncodedValue], EncodedValue]
    ) -> None:
        """`call_grader(handle, arguments)` calls a function that exists in the grader."""
        self.config, self.call_grader = config, call_grader
        self.load_actions: list[Callable[[], Reply]] = []
        self.source, self.selected_task = "", ""
        self.blocked_calls = list[str]()
        self.module_name, self.module_directory = "submission", ""
        self.recursion_limit = RECURSION_LIMIT
        self.support_modules, self.support_namespace = list[str](), dict[str, object]()
        self.reload_submission()
        self.blocking_stubs = {name: self.build_blocking_stub(name) for name in config.withheld}

    def block_reference_solutions(self, exit_stack: ExitStack) -> None:
        """Block access to trickfold's own solutions and the exercise until `exit_stack` closes."""
        for name, stub in self.blocking_stubs.items():
            for module in MODULES_BY_SOLUTION_NAME.get(name, ()):
                exit_stack.callback(setattr, module, name, getattr(module, name))
                setattr(module, name, stub)
        for name in (f"trickfold.classroom.exercises.{exercise}" for exercise in BUILTIN_EXERCISES):
            if name in sys.modules:
                exit_stack.callback(sys.modules.update, {name: sys.modules[name]})
            exit_stack.callback(sys.modules.pop, name)
            sys.modules[name] = None  # type: ignore[assignment]
        sys.meta_path.insert(0, self)
        exit_stack.callback(sys.meta_path.remove, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Raise `ImportError` if module `name` is the exercise file.

        This is a `sys.meta_path` hook. Without Landlock, the worker is able to read that file.
        """
        spec = PathFinder.find_spec(name, path)
        if spec and os.path.realpath(spec.origin or "") == self.config.exercise_file:
            raise ImportError(f"{name} is the instructor's own file, which may not be imported")

    def execute_command(self, line: str) -> Iterator[Reply]:
        """Yield the replies to `line`, which is a command name, a space and a JSON payload.

        "ask" has one reply per test case. Every other command has one reply.
        """
        command, _, payload = line.partition(" ")
        match command, json.loads(payload):
            case "declare", [line_number, text]:
                self.source += f"{text}\n"
                yield self.run_and_record_for_reload(
                    partial(self.load_declaration, line_number, text)
                )
            case "withdraw", name:
                yield self.run_and_record_for_reload(partial(self.undefine_name, name))
            case "jupyter", _:
                notebook_builtins.install_ipython_stubs()
                self.module_name = "__main__"
                yield self.reload_submission()
            case "modules", [directory, support_modules]:
                yield self.load_support_modules(directory, support_modules)
            case "forget", _:
                yield self.reload_submission()
            case "deepen", _:
                self.recursion_limit = DEEP_RECURSION_FACTOR * RECURSION_LIMIT
                yield Ok()
            case "select", name:
                yield self.select_task(name)
            case "ask", cases:
                yield from (self.run_case(*case) for case in cases)

    def reload_submission(self) -> Reply:
        """Replay `load_actions` in a new module, which discards the submission's state."""
        module = sys.modules["submission"] = ModuleType("submission")
        module.__file__ = "submission.py"
        module.__name__ = self.module_name
        self.module, self.namespace = module, vars(module)
        self.future_flags = 0
        """Statements are compiled separately, so `__future__` flags must be carried forward."""
        for name in self.list_imported_student_modules():
            del sys.modules[name]
        for action in self.load_actions:
            action()
        self.refresh_types()
        return Ok()

    def refresh_types(self) -> None:
        """Update `types`, so that arguments are built from the classes of the latest load."""
        resolve_lazy_imports(self.module)
        for name in (*self.support_modules, *self.list_imported_student_modules()):
            resolve_lazy_imports(sys.modules[name])
        self.types = (
            self.support_namespace | self.collect_submitted_module_globals() | self.namespace
        )

    def load_support_modules(self, directory: str, support_modules: list[str]) -> Reply:
        """Add `directory` to `sys.path` and import `support_modules`.

        The exercise's types may come from a support module that the submission never imports.
        """
        sys.path.insert(0, directory)
        invalidate_caches()
        self.module_directory, self.support_modules = directory, support_modules
        try:
            for name in support_modules:
                self.support_namespace |= vars(import_module(name))
        except BaseException as error:
            return Crashed(format_error(error))
        return Ok()

    def collect_submitted_module_globals(self) -> dict[str, object]:
        """Return the globals of the submitted modules, which may define the exercise's types."""
        modules = [sys.modules[name] for name in self.list_imported_student_modules()]
        return {name: value for module in modules for name, value in vars(module).items()}

    def list_imported_student_modules(self) -> list[str]:
        """Return the names of the student's additional modules that have been imported."""
        if not self.module_directory:
            return []
        files = {name: getattr(module, "__file__", None) for name, module in sys.modules.items()}
        module_names = (
            name for name, file in files.items() if str(file).startswith(self.module_directory)
        )
        return [name for name in module_names if name not in self.support_modules]

    def run_and_record_for_reload(self, action: Callable[[], Reply]) -> Reply:
        """Return `action()`, and record `action` for `reload_submission` to replay."""
        self.load_actions.append(action)
        return action()

    def build_blocking_stub(self, name: str) -> Callable[..., NoReturn]:
        """Return a replacement for trickfold's function `name` that records the call and raises."""

        def raise_blocked_call(*arguments: object, **keywords: object) -> NoReturn:
            self.blocked_calls.append(name)
            raise RuntimeError(f"trickfold's own {name} may not be used in this exercise")

        return raise_blocked_call

    def load_declaration(self, line: int, text: str) -> Reply:
        """Compile and execute `text`, which starts at `line`. Return `Ok` or the failure."""
        try:
            syntax_tree = ast.increment_lineno(ast.parse(text), line - 1)
            code = compile(syntax_tree, SOURCE, "exec", self.future_flags, dont_inherit=True)
        except (SyntaxError, RecursionError) as error:
            error_line = getattr(error, "lineno", line)
            return NoCompile(f"SyntaxError: {error.args[0]}", suggest_error_fix(error), error_line)
        self.future_flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            with self._register_module_temporarily():
                exec(code, self.namespace)
        except BaseException as error:
            exception, line = format_error(error), find_error_line(error) or line
            message = f"it raised {exception} as the code loaded"
            if version_message := explain_newer_library(error, self.source):
                return NotRun(f"{version_message}; {message}", line=line)
            return Crashed(message, suggest_error_fix(error, self.source), line, exception)
        if sys.platform != "emscripten":  # the submission may have called `setrecursionlimit`
            self.recursion_limit = max(
                self.recursion_limit,
                min(sys.getrecursionlimit(), DEEP_RECURSION_FACTOR * RECURSION_LIMIT),
            )
        return Ok()

    @contextmanager
    def _register_module_temporarily(self) -> Iterator[None]:
        """Make `sys.modules[__name__]` the submission, where `dataclass` resolves annotations."""
        previous_module, sys.modules[self.module_name] = sys.modules[self.module_name], self.module
        try:
            yield
        finally:
            sys.modules[self.module_name] = previous_module

    def undefine_name(self, name: str) -> Reply:
        """Remove `name`, whose declaration failed, without exposing a builtin of that name."""

        def raise_undefined(*arguments: object, **keywords: object) -> NoReturn:
            raise FailedDependency(name)

        self.namespace.pop(name, None)
        if name in vars(builtins):
            self.namespace[name] = raise_undefined
        return Ok()

    def select_task(self, name: str) -> Reply:
        """Make `name` the task under test. Return `Ok`, or the reason that it cannot be called."""
        self.selected_task = name
        self.refresh_types()
        if get_signature_operations(
            self.config.signatures[name][0]
        ):  # members were already checked
            return Ok()
        if name not in self.namespace:
            return NOT_DEFINED
        if self.namespace[name] is self.blocking_stubs[name]:
            return Wrong(f"it is imported, not written: this is trickfold's own {name}")
        try:
            getattr(self.module, name)
        except Exception as error:  # a lazy import of it fails
            return Crashed(
                f"it raised {format_error(error)} as it was imported", suggest_error_fix(error)
            )
        if not callable(self.namespace[name]):
            return Crashed(f"it is no function, but of type {type(self.namespace[name]).__name__}")
        return Ok()

    def run_case(
        self, signature_index: int, arguments: EncodedValue, probes: EncodedValue, items_read: int
    ) -> Reply:
        """Return the reply to one test case: a single call, or an operation sequence."""
        signature = self.config.signatures[self.selected_task][signature_index]
        probes_by_descriptor = signature.group_probes_by_type(probes)
        scope = Scope(self.types, self.call_grader, probes_by_descriptor, items_read=items_read)
        sys.setrecursionlimit(self.recursion_limit)
        if not (operations := get_signature_operations(signature)):
            return self.call_function(self.selected_task, signature, arguments, scope)

        def run_operation(operation_call: OperationCall) -> Reply:
            operation = operations[operation_call.tag]
            return self.call_function(
                operation.name, operation.signature, operation_call.arguments, scope
            )

        return run_operation_sequence(arguments, run_operation)

    def call_function(
        self, name: str, signature: Signature, arguments: EncodedValue, scope: Scope
    ) -> Reply:
        """Return the outcome of calling the submission's function `name` on `arguments`."""
        config = self.config
        invocation = Invocation(
            self.namespace[name],
            signature,
            config.exceptions,
            config.may_change_arguments,
            self.source,
        )
        self.blocked_calls.clear()
        reply = invocation.run(arguments, scope)
        if self.blocked_calls:  # even if the submission caught the stub's exception
            return Wrong(f"it calls trickfold's own {self.blocked_calls[0]}")
        return reply
