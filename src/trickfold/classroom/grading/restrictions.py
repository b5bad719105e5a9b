"""Static checks on a task's source: style, recursion, and required and forbidden names."""

from collections.abc import Sequence
from dataclasses import replace

from trickfold.classroom.diagnostics import (
    Location,
    Message,
    build_diagnostic,
)
from trickfold.classroom.execution.program import (
    Declaration,
    ForbiddenNameUse,
    resolve_dependencies,
)
from trickfold.classroom.execution.session import Session
from trickfold.classroom.execution.style_warnings import StyleWarning, add_chapter_reference
from trickfold.classroom.name_analysis import has_cycle
from trickfold.classroom.specification.model import Task


class Restrictions:
    """The static checks for one submission. Code that the exercise provides is exempt."""

    def __init__(self, session: Session, declarations: Sequence[Declaration]) -> None:
        self.session, exercise = session, session.exercise
        provided_sources = [
            *exercise.provided.definitions.values(),
            *exercise.provided.originals,
            exercise.settings.sml_provided,
        ]
        provided_source = _normalize_whitespace(" ".join(provided_sources))
        self._definitions = replace(session.program, declarations=declarations).definitions
        self._name_uses: list[ForbiddenNameUse] = []
        self._provided_definitions = {
            definition
            for declaration in declarations
            if provided_source
            and declaration.text
            and _normalize_whitespace(declaration.text) in provided_source
            for definition in declaration.definitions
        }

    def find_dependencies(self, task: Task) -> list[Declaration]:
        """Return the definition of `task`, then the helpers that it uses, nearest first."""
        language = self.session.language
        is_order_dependent = not language.has_late_binding
        return list(
            resolve_dependencies(
                self._definitions, language.get_task_name(task), is_order_dependent
            )
        )

    def _find_student_dependencies(self, task: Task) -> list[Declaration]:
        return [
            definition
            for definition in self.find_dependencies(task)
            if definition not in self._provided_definitions
        ]

    def collect_style_warnings(self, task: Task) -> tuple[StyleWarning, ...]:
        """Return the sorted style warnings for `task` and its helpers."""
        definitions = self._find_student_dependencies(task)
        warnings = sorted(
            {warning for definition in definitions for warning in definition.style_warnings}
        )
        return tuple(
            map(add_chapter_reference, warnings) if self.session.exercise.is_tutorial else warnings
        )

    def find_unmet_requirement(self, task: Task) -> str | None:
        """Return a description of what `task` requires and the submission lacks, or `None`."""
        required = task.options.required
        if task.options.recursive and not self._submission_uses_recursion(task):
            return "recursion: a function that calls itself"
        if not required or self._find_name_uses(task, required):
            return None
        get_name = self.session.language.get_task_name
        helpers = self.find_dependencies(task)[1:]
        helper_names = {name for helper in helpers for name in helper.defines}
        callees = (
            other for other in self.session.exercise.tasks if get_name(other) in helper_names
        )
        is_met = any(callee.name in required or callee.sml_name in required for callee in callees)
        return None if is_met else " or ".join(required)

    def _submission_uses_recursion(self, task: Task) -> bool:
        """Return whether `task` or its helpers use direct or mutual recursion."""
        definitions = self._find_student_dependencies(task)
        functions = [definition for definition in definitions if definition.has_functions]

        def find_callees(caller: Declaration) -> list[Declaration]:
            return [
                callee
                for callee in functions
                if callee is not caller and caller.uses & {*callee.defines}
            ]

        call_graph = {function: find_callees(function) for function in functions}
        return any(function.has_recursion for function in functions) or has_cycle(call_graph)

    def record_restricted_name_uses(self, tasks: Sequence[Task]) -> None:
        """Record each use of a name that `tasks` forbid or require, for the checks on names.

        This may replace the session's worker.
        """
        session = self.session
        names = {
            name for task in tasks for name in (*task.options.forbidden, *task.options.required)
        }
        loaded_declarations = [
            declaration
            for index, declaration in enumerate(session.program.declarations)
            if index not in session.load_failures
        ]
        program = replace(session.program, declarations=loaded_declarations)
        self._name_uses = (
            list(session.language.find_uses(program, names, session.start_empty_worker))
            if names
            else []
        )

    def describe_forbidden_use(self, task: Task) -> Message | None:
        """Return a diagnostic for the first use of a name that `task` forbids, or `None`."""
        if not (uses := self._find_name_uses(task, task.options.forbidden)):
            return None
        first = min(uses, key=lambda use: (use.line, len(use.name), use.name))
        file = f" of {first.definition.file}" if first.definition.file else ""
        location = t"{Location(first.line)}{file}"
        return build_diagnostic(t"{location} uses {first.name}, which this task forbids")

    def _find_name_uses(self, task: Task, names: Sequence[str]) -> list[ForbiddenNameUse]:
        """Return the uses of `names` in the student's code for `task` and its helpers."""
        dependencies = self.find_dependencies(task) if names else []
        provided = self._provided_definitions
        student_code = [definition for definition in dependencies if definition not in provided]
        provided_names = {
            name
            for definition in provided.intersection(dependencies)
            for name in definition.defines
        }
        uses = [
            use
            for use in self._name_uses
            if use.forbidden_name in names and use.definition in student_code
        ]
        uses += [
            ForbiddenNameUse(name, definition, definition.line, name)
            for definition in student_code
            for name in definition.uses & provided_names
            if name in names
        ]
        return uses


def _normalize_whitespace(text: str) -> str:
    return " ".join(text.split())
