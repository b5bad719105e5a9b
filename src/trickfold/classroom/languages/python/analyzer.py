"""The `Analyzer` protocol, for Python."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from trickfold.classroom.diagnostics import Code, Location, Message, build_diagnostic
from trickfold.classroom.execution.program import Declaration, ForbiddenNameUse, Program
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.languages.python import imports
from trickfold.classroom.languages.python.declarations import extract_literals
from trickfold.classroom.languages.python.fingerprint import compute_fingerprint
from trickfold.classroom.languages.python.forbidden_names import find_forbidden_uses
from trickfold.classroom.languages.python.hints import find_print_instead_of_return
from trickfold.classroom.specification.model import Exercise, Task


class PythonAnalyzer:
    has_late_binding = True
    has_exact_import_paths = True

    def list_imported_paths(self, source: str, path: str) -> Iterable[str]:
        return imports.list_candidate_import_paths(source, path)

    def parse_program(self, file: str, source: str, others: Mapping[str, str]) -> Program:
        return imports.parse_python_program(file, source, others)

    def list_constants(self, declaration: Declaration) -> Iterable[int | str]:
        return extract_literals(declaration)

    def find_uses(
        self, program: Program, names: Collection[str], start_worker: Callable[[], Worker]
    ) -> Iterable[ForbiddenNameUse]:
        return find_forbidden_uses(program, names)

    def compute_fingerprint(self, program: Program, exercise: Exercise, task: Task) -> str:
        return compute_fingerprint(program, exercise, task)

    def explain_failure(
        self, code: Code | None, has_printed: bool, dependencies: Sequence[Declaration]
    ) -> Iterator[Message]:
        lines = (
            find_print_instead_of_return(definition.text, definition.line)
            for definition in dependencies
            if has_printed and definition.text.startswith(("def ", "@")) and not definition.failure
        )
        if line := next(filter(None, lines), None):
            advice = "write return in the place of print"
            yield build_diagnostic(t"{Location(line)} prints its answer, so {advice}")

    def explain_missing(self, program: Program, name: str) -> Message | None:
        for number, line in enumerate(program.source.split("\n"), start=1):
            if re.match(rf"\s+def {name}[(\[]", line):
                advice = "move it and its body to the margin"
                return build_diagnostic(t"the def on {Location(number)} is indented, so {advice}")
        return None
