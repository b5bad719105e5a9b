"""The Python implementation of `Language`, which loads and runs submissions in workers."""

import json
import os
import pickle
import sys
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Event

from trickfold.classroom.diagnostics import (
    Location,
    build_diagnostic,
)
from trickfold.classroom.execution.process import ProcessHandle, SubprocessWorker
from trickfold.classroom.execution.program import Program
from trickfold.classroom.execution.protocol import ErrorReply, NoCompile
from trickfold.classroom.execution.sandbox import SandboxPolicy
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.python import imports
from trickfold.classroom.languages.python.analyzer import PythonAnalyzer
from trickfold.classroom.languages.python.formatter import PythonFormatter
from trickfold.classroom.languages.python.translator import PythonTranslator
from trickfold.classroom.languages.python.worker.fork_server import (
    WorkerLimits,
    get_library_path,
    request_fork,
)
from trickfold.classroom.languages.python.worker.in_process import InProcessWorker
from trickfold.classroom.languages.python.worker.interpreter import WorkerConfig
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck


@dataclass(frozen=True)
class Python(PythonAnalyzer, PythonFormatter, PythonTranslator):
    suffix = "py"
    loads_whole = False
    has_recursion_limit = True
    in_process: bool
    """Whether submissions run in the grader's own process, for platforms without `fork`."""
    timeout_multiplier: float = 1
    """The factor by which time limits are multiplied for an in-process worker."""

    def start_worker(
        self, exercise: Exercise, budget: float, cancelled: Event, sandbox: SandboxPolicy | None
    ) -> Worker:
        if self.in_process:
            return InProcessWorker(_build_worker_config(exercise), self.timeout_multiplier)

        def launch(
            directory: Path, command_fd: int, reply_fd: int, budget_seconds: int
        ) -> ProcessHandle:
            (directory / "orders").write_bytes(
                _serialize_worker_config(exercise, budget_seconds, sandbox)
            )
            return request_fork(directory, command_fd, reply_fd)

        return SubprocessWorker(launch, budget, cancelled, sandbox.user if sandbox else None)

    def load_support(
        self, worker: Worker, exercise: Exercise, program: Program, deadline: float
    ) -> None:
        support_files = exercise.select_support_files("py")
        for path, text in {**program.modules, **support_files}.items():
            file = worker.directory / "modules" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8", errors="replace")
        if program.is_notebook:
            _send_command(worker, "jupyter", None, deadline)
        if support_files or program.modules:
            modules = (
                str(worker.directory / "modules"),
                list(map(imports.convert_path_to_module_name, support_files)),
            )
            if failure := _send_command(worker, "modules", modules, deadline):
                raise CannotCheck(f"a support file failed to load: {failure.message}")

    def load_whole(self, worker: Worker, program: Program, deadline: float) -> ErrorReply | None:
        return None

    def load_declaration(
        self, worker: Worker, program: Program, index: int, deadline: float
    ) -> ErrorReply | None:
        declaration = program.declarations[index]
        failure = _send_command(worker, "declare", (declaration.line, declaration.text), deadline)
        if isinstance(failure, NoCompile):
            location = Location(failure.line, program.file)
            return replace(failure, message=build_diagnostic(t"{location}: {failure.message}"))
        return failure

    def unbind_names(self, worker: Worker, program: Program, index: int, deadline: float) -> None:
        for name in program.declarations[index].defines:
            _send_command(worker, "withdraw", name, deadline)

    def reset_state(self, worker: Worker, program: Program, deadline: float) -> bool:
        return _send_command(worker, "forget", None, deadline) is None

    def raise_recursion_limit(self, worker: Worker, deadline: float) -> None:
        _send_command(worker, "deepen", None, deadline)

    def select_task(
        self, worker: Worker, program: Program, exercise: Exercise, task: Task, deadline: float
    ) -> ErrorReply | None:
        return _send_command(worker, "select", task.name, deadline)


def _send_command(
    worker: Worker, command: str, argument: object, deadline: float
) -> ErrorReply | None:
    """Send `command` with its JSON `argument` to `worker`, and return the error reply, if any.

    The worker's interpreter defines the commands.
    """
    worker.send(f"{command} {json.dumps(argument)}")
    reply = worker.receive_reply(deadline)
    return reply if isinstance(reply, ErrorReply) else None


@lru_cache(4)
def _serialize_worker_config(
    exercise: Exercise, budget_seconds: int, sandbox: SandboxPolicy | None
) -> bytes:
    """Return the pickled `WorkerConfig` and `WorkerLimits` that a forked worker reads."""
    if sandbox is None:
        return pickle.dumps((_build_worker_config(exercise), WorkerLimits(budget_seconds)))
    prefixes = sys.prefix, sys.base_prefix
    entries = "bin", "lib", "lib64", "share", "pyvenv.cfg"
    interpreter_paths = [f"{prefix}/{entry}" for prefix in prefixes for entry in entries]
    access_rules = sandbox.build_access_rules(interpreter_paths, searched=get_library_path())
    return pickle.dumps(
        (_build_worker_config(exercise), WorkerLimits(budget_seconds, access_rules, sandbox.user))
    )


def _build_worker_config(exercise: Exercise) -> WorkerConfig:
    return WorkerConfig(
        signatures={task.name: task.signatures for task in (*exercise.tasks, *exercise.groups)},
        exceptions=exercise.exception_fields,
        withheld={*(task.name for task in exercise.tasks), *exercise.settings.withheld},
        may_change_arguments=exercise.settings.may_change_arguments,
        exercise_file=os.path.realpath(exercise.file),
    )


PYTHON = Python(in_process=sys.platform in ("win32", "emscripten"))
