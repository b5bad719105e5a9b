"""The `Analyzer` protocol, for Standard ML."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from trickfold.classroom.diagnostics import Code, Location, Message, build_diagnostic
from trickfold.classroom.execution.program import Declaration, ForbiddenNameUse, Program
from trickfold.classroom.execution.protocol import FILE_ACCESS_HINT
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.sml import imports
from trickfold.classroom.languages.sml.forbidden_names import find_forbidden_uses
from trickfold.classroom.languages.sml.tokens import tokenize_sml
from trickfold.classroom.specification.model import Exercise, Task


class SmlAnalyzer:
    has_late_binding = False
    has_exact_import_paths = False

    def list_imported_paths(self, source: str, path: str) -> Iterable[str]:
        return imports.find_used_files(source)

    def parse_program(self, file: str, source: str, others: Mapping[str, str]) -> Program:
        return imports.parse_program(file, source, others)

    def list_constants(self, declaration: Declaration) -> Iterator[int | str]:
        for token in tokenize_sml(declaration.text):
            text = declaration.text[token.start : token.end]
            if text.isascii() and text.isdigit() and len(text) < 20:
                yield int(text)
            elif text.startswith('"') and "\\" not in text:
                yield text.strip('"')

    def find_uses(
        self, program: Program, names: Collection[str], start_worker: Callable[[], Worker]
    ) -> Iterable[ForbiddenNameUse]:
        return find_forbidden_uses(program, names, start_worker)

    def compute_fingerprint(self, program: Program, exercise: Exercise, task: Task) -> str | None:
        """Return `None`, since any later declaration may change the inferred type of `task`."""
        return None

    def explain_failure(
        self, code: Code | None, has_printed: bool, dependencies: Sequence[Declaration]
    ) -> Iterator[Message]:
        if code == Code.EXCEPTION_FIELDS_MISSING:
            yield "an exception that is declared a second time is another one, so declare it once"
        # SML does not report where an exception was raised.
        lines = [definition.system_line for definition in dependencies if definition.system_line]
        if lines and code == Code.ACCESS_DENIED:
            yield build_diagnostic(t"{Location(lines[0])} is refused. {FILE_ACCESS_HINT}")

    def explain_missing(self, program: Program, name: str) -> Message | None:
        return None
