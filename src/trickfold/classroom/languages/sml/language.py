"""The Standard ML implementation of `Language`, with one instance per supported compiler."""

import os
import shutil
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from threading import Event

from trickfold.classroom.execution.process import (
    ProcessHandle,
    SpawnedProcess,
    SubprocessWorker,
    spawn_process,
)
from trickfold.classroom.execution.program import Declaration, Program, resolve_dependencies
from trickfold.classroom.execution.protocol import Crashed, ErrorReply, NoCompile, Ok
from trickfold.classroom.execution.sandbox import AccessRules, SandboxPolicy
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.sml.analyzer import SmlAnalyzer
from trickfold.classroom.languages.sml.compiler import (
    START_MARKER,
    clean_compiler_output,
    compile_source,
    convert_to_declaration,
    format_compile_errors,
    pad_to_line,
    parse_keyword,
    run_source,
)
from trickfold.classroom.languages.sml.formatter import SmlFormatter
from trickfold.classroom.languages.sml.hints import format_syntax_hints
from trickfold.classroom.languages.sml.imports import parse_support_programs
from trickfold.classroom.languages.sml.task_selector import TaskSelector
from trickfold.classroom.languages.sml.tokens import FIXITY_KEYWORDS
from trickfold.classroom.languages.sml.translator import SmlTranslator
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.types.descriptor import SML_HARNESS
from trickfold.classroom.types.primitives import STR

INSTALL_HINT = (
    "install Poly/ML or SML/NJ (on Debian or Ubuntu: apt install polyml smlnj libsmlnj-smlnj)"
)
_PACKAGE_DIRECTORY = Path(__file__).parent
_DEFINITION_KEYWORDS = ("fun", "datatype", "type", "exception")
"""The keywords of declarations that evaluate no expression when they load."""


@dataclass(frozen=True)
class Sml(SmlAnalyzer, SmlFormatter, SmlTranslator):
    name: str
    executable: str
    flags: tuple[str, ...]

    suffix = "sml"
    loads_whole = True  # a later declaration may determine the type of an earlier one
    has_recursion_limit = False

    def build_command(self, script: str) -> list[str]:
        """Return the command line that runs `script`.

        The caller must close standard input, or SML/NJ waits in its REPL.
        """
        return [shutil.which(self.executable) or self.executable, *self.flags, script]

    @property
    def is_installed(self) -> bool:
        return shutil.which(self.executable) is not None

    def start_worker(
        self, exercise: Exercise, budget: float, cancelled: Event, sandbox: SandboxPolicy | None
    ) -> Worker:
        access_rules = _build_access_rules(self.build_command("")[0], sandbox) if sandbox else None
        user = sandbox.user if sandbox else None

        def launch(
            directory: Path, command_fd: int, reply_fd: int, budget_seconds: int
        ) -> ProcessHandle:
            paths = f"/dev/fd/{command_fd}", f"/dev/fd/{reply_fd}", f"{directory}/"
            header = (
                f"val (commands', replies', folder') = ({', '.join(map(STR.format_sml, paths))});\n"
            )
            sources = [
                (_PACKAGE_DIRECTORY / f"{name}.sml").read_text("utf-8")
                for name in (self.name, "harness")
            ]
            (directory / "main.sml").write_text(header + "".join(sources))
            variable_names = os.environ.keys() & {"SMLNJ_HOME", "CM_PATHCONFIG"}
            env = {name: os.environ[name] for name in variable_names}
            command, pipes = self.build_command("../main.sml"), (command_fd, reply_fd)
            return SpawnedProcess(
                spawn_process(command, env, directory, pipes, budget_seconds, access_rules, user)
            )

        return SubprocessWorker(launch, budget, cancelled, user)

    def load_support(
        self, worker: Worker, exercise: Exercise, program: Program, deadline: float
    ) -> None:
        for support_program in parse_support_programs(exercise):
            if failure := self.load_whole(worker, support_program, deadline):
                raise CannotCheck(
                    f"the support file {support_program.file} does not load: {failure.message}"
                )

    def load_whole(self, worker: Worker, program: Program, deadline: float) -> ErrorReply | None:
        if run_source(worker, pad_to_line(1, f"{program.source}\n"), deadline) == Ok():
            return None
        return NoCompile(format_compile_errors(worker, program.file) or "it raised an exception")

    def load_declaration(
        self, worker: Worker, program: Program, index: int, deadline: float
    ) -> ErrorReply | None:
        declaration = program.declarations[index]
        file = declaration.file or program.file
        padded_source = convert_to_declaration(pad_to_line(declaration.line, declaration.text))
        if declaration.defines == (f"{declaration.scope}.",) and not declaration.text:
            body = _get_partial_structure_name(program, index) or "struct end"
            text = f"structure {declaration.scope} = {body}"
        else:
            text = _wrap_in_partial_structure(program, index, padded_source)
        is_definition_only = parse_keyword(declaration.text) in _DEFINITION_KEYWORDS
        load_source = compile_source if is_definition_only else run_source
        outcome = load_source(worker, f"{START_MARKER} {text}", deadline)
        if outcome == Ok():
            return None
        if isinstance(outcome, NoCompile):
            message = (
                format_compile_errors(worker, file)
                or f"{file}:{declaration.line}: it does not compile"
            )
            if self._retry_with_preceding_functions(worker, program, index, deadline):
                return None
            return NoCompile(message, format_syntax_hints(declaration.text))
        # SML/NJ hides the exception, so the declaration runs again under a handler.
        structure = _get_partial_structure_name(program, index)
        open_statement = f"open {structure}" if structure else ""
        guarded_source = (
            f"let {open_statement} {padded_source} in () end handle e' => {SML_HARNESS}.caught e'"
        )
        worker.read_new_output()
        reply = run_source(worker, f"val () = {guarded_source}", deadline, end="")
        exception_name = (
            clean_compiler_output(str(reply.message), file) if isinstance(reply, Crashed) else ""
        )
        return Crashed(
            f"it raised {exception_name or 'an exception'} as the file loaded",
            exception=exception_name,
        )

    def _retry_with_preceding_functions(
        self, worker: Worker, program: Program, index: int, deadline: float
    ) -> bool:
        """Load declaration `index` together with the functions it uses; return whether that works.

        Compiled alone, `fun plus (a, b) = a + b` defaults to `int`. A later declaration in the same
        compilation unit may resolve the overloaded `+` to `real`.
        """
        declaration, preceding = program.declarations[index], program.declarations[:index]
        # SML/NJ resolves the types of each top-level declaration separately.
        if not (declaration.scope or self is POLYML):
            return False
        unit = list(takewhile(lambda other: not other.ends_unit, reversed(preceding)))
        dependencies = {
            other
            for name in declaration.uses
            for other in resolve_dependencies(preceding, name, in_order=True)
        }
        functions = [
            other
            for other in reversed(unit)
            if other in dependencies and parse_keyword(other.text) == "fun"
        ]
        if not functions or any(other.scope != declaration.scope for other in functions):
            return False
        combined_source = "\n".join(
            convert_to_declaration(other.text) for other in (*functions, declaration)
        )
        return (
            run_source(
                worker, _wrap_in_partial_structure(program, index, combined_source), deadline
            )
            == Ok()
        )

    def unbind_names(self, worker: Worker, program: Program, index: int, deadline: float) -> None:
        declaration = program.declarations[index]
        names = [name for name in declaration.defines if name[0].islower()]
        value_names = names if parse_keyword(declaration.text) in ("fun", "val", "local") else []
        shadowing_source = " ".join(f"val {name} = ()" for name in value_names)
        if (
            run_source(
                worker, _wrap_in_partial_structure(program, index, shadowing_source), deadline
            )
            != Ok()
        ):
            run_source(worker, _wrap_in_partial_structure(program, index, ""), deadline)

    def reset_state(self, worker: Worker, program: Program, deadline: float) -> bool:
        """Return whether `program` has no ref or array, and so no mutable state to reset."""
        return not any(
            part.style_warnings
            for declaration in program.declarations
            for part in declaration.parts
        )

    def raise_recursion_limit(self, worker: Worker, deadline: float) -> None:
        """Do nothing, because only memory limits recursion depth in SML."""

    def select_task(
        self, worker: Worker, program: Program, exercise: Exercise, task: Task, deadline: float
    ) -> ErrorReply | None:
        return TaskSelector(worker, program, exercise, task, deadline).select()


SMLNJ = Sml("smlnj", "sml", ("-Ccm.verbose=false",))
POLYML = Sml("polyml", "poly", ("--gcthreads", "1", "--script"))
COMPILERS = (SMLNJ, POLYML)


@lru_cache(4)
def _build_access_rules(executable: str, sandbox: SandboxPolicy) -> AccessRules | None:
    """Return the sandbox rules that allow the compiler `executable` to run.

    A compiler installed outside the system directories keeps its files in siblings of the directory
    that contains `executable`.
    """
    prefixes = {Path(executable).parent.parent, Path(executable).resolve().parent.parent}
    subdirectories = "bin", "lib", "lib64", "libexec", "config"
    compiler_paths = [
        f"{prefix}/{subdirectory}" for prefix in prefixes for subdirectory in subdirectories
    ]
    configured_paths = [
        os.environ[name] for name in ("SMLNJ_HOME", "CM_PATHCONFIG") if name in os.environ
    ]
    return sandbox.build_access_rules([executable, *compiler_paths, *configured_paths])


def _list_preceding_in_structure(program: Program, index: int) -> list[Declaration]:
    """Return the declarations that precede declaration `index` in the same structure."""
    scope, start = program.declarations[index].scope, index
    while (
        scope
        and start
        and program.declarations[start - 1].scope == scope
        and program.declarations[start - 1].defines != (f"{scope}.",)
    ):
        start -= 1
    return list(program.declarations[start:index])


def _get_partial_structure_name(program: Program, index: int) -> str:
    """Return the name of the structure that holds the declarations before `index`, or ""."""
    return f"{SML_HARNESS}So'far" if _list_preceding_in_structure(program, index) else ""


def _wrap_in_partial_structure(program: Program, index: int, text: str) -> str:
    """Return `text` wrapped so that it compiles in the scope of declaration `index`.

    A structure is built incrementally: each step opens the previous partial structure and adds one
    declaration. Fixity declarations are not exported by a structure, so they are repeated.
    """
    if not program.declarations[index].scope:
        return text
    preceding = _list_preceding_in_structure(program, index)
    fixities = [
        " ".join(declaration.text.split())
        for declaration in preceding
        if parse_keyword(declaration.text) in FIXITY_KEYWORDS
    ]
    open_statement = f"open {_get_partial_structure_name(program, index)};" if preceding else ""
    return (
        f"structure {SML_HARNESS}So'far = struct {open_statement} {' '.join(fixities)} {text} end"
    )
