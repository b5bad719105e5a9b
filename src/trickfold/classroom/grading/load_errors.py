"""Tracing a task's failure to the declaration that failed to load."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from trickfold.classroom.diagnostics import (
    Location,
    Message,
    build_diagnostic,
    join_lines,
)
from trickfold.classroom.execution.program import WILDCARD_NAME, Declaration, find_task_structure
from trickfold.classroom.execution.protocol import ErrorReply, NoCompile, Undefined
from trickfold.classroom.execution.session import Session
from trickfold.classroom.grading.mark import Mark, classify_error
from trickfold.classroom.specification.examples import SML_EXAMPLES_FUNCTION


def build_error_mark(error_reply: ErrorReply) -> Mark:
    """Return a mark with the verdict, message and hint of `error_reply`."""
    return Mark(classify_error(error_reply), join_lines(error_reply.message, error_reply.hint))


def _describe_scope(scope: str) -> str:
    return f"structure {scope}" if scope else "the top level"


class LoadErrors:
    """A session's load failures. Those that a mark has reported are omitted from the notes."""

    def __init__(self, session: Session) -> None:
        self.session, self.declarations = session, session.program.declarations
        self._reported_indexes: set[int] = set()

    @cached_property
    def graded_declarations(self) -> list[Declaration]:
        """The declarations, except for a task's duplicates in other structures."""
        return [
            declaration
            for declaration in self.declarations
            if declaration not in self._notes_by_duplicate
        ]

    @cached_property
    def _notes_by_duplicate(self) -> dict[Declaration, str]:
        """Maps each definition of a task outside the graded structure to a note that says so."""
        session, notes = self.session, {}
        has_structures = any(declaration.scope for declaration in self.declarations)
        for task in session.exercise.tasks if has_structures else ():
            graded_scope = find_task_structure(session.program, session.exercise, task)
            definitions = [
                declaration
                for declaration in self.declarations
                if task.sml_name in declaration.defines
            ]
            if any(definition.scope == graded_scope for definition in definitions):
                for other in definitions:
                    if other.scope != graded_scope:
                        graded, ignored = map(_describe_scope, (graded_scope, other.scope))
                        note = f"the tasks of {graded} are marked, and not those of {ignored}"
                        notes[other] = note
        return notes

    def find_failed_definition_index(self, name: str) -> int | None:
        """Return the index of the last declaration of `name` if it failed, and otherwise `None`."""
        definitions = [
            declaration for declaration in self.graded_declarations if name in declaration.defines
        ]
        index = self.declarations.index(definitions[-1]) if definitions else None
        return index if index in self.session.load_failures else None

    def build_load_failure_mark(self, index: int, task_name: str) -> Mark:
        """Return the mark of a task that depends on the failed declaration at `index`.

        The mark names the root cause. Both failures are recorded as reported.
        """
        cause_index = self._find_root_cause(index)
        self._reported_indexes |= {index, cause_index}
        cause = self.declarations[cause_index]
        verdict = classify_error(self.session.load_failures[cause_index])
        cause_message = self._describe_failure(cause_index)
        if task_name in cause.defines:
            return Mark(verdict, cause_message)
        is_wildcard = WILDCARD_NAME in cause.defines
        dependency = Location(cause.line) if is_wildcard else cause.defines[0].rstrip(".")
        message = t"it needs {dependency}, which failed:\n{cause_message}"
        if is_wildcard and index != cause_index:
            message += t"\nThen {self._describe_failure(index)}"
        return Mark(verdict, build_diagnostic(message))

    def build_undefined_name_mark(self, undefined: Undefined, task_name: str) -> Mark:
        """Return the mark of a task that used an undefined name.

        The mark names a failed definition or wildcard import that may be the cause, if any.
        """
        if (index := self.find_failed_definition_index(undefined.name)) is not None:
            return self.build_load_failure_mark(index, task_name)
        if (index := self.find_failed_definition_index(WILDCARD_NAME)) is not None:
            mark = self.build_load_failure_mark(index, task_name)
            message = t"{mark.diagnostic}\nThen {undefined.message}"
            return replace(mark, diagnostic=build_diagnostic(message))
        return build_error_mark(undefined)

    def generate_notes(self) -> Iterator[Message]:
        """Yield notes on ungraded duplicates, and on load failures that no mark has reported.

        The starter's examples function is omitted: it fails whenever a task has the wrong type.
        """
        yield from dict.fromkeys(self._notes_by_duplicate.values())
        for index in sorted(self.session.load_failures):
            is_generated = SML_EXAMPLES_FUNCTION in self.declarations[index].defines
            is_reported = index in self._reported_indexes
            if not is_reported and not is_generated and self._find_root_cause(index) == index:
                yield self._describe_failure(index)

    def _find_root_cause(self, index: int) -> int:
        """Return the index of the earliest failure that caused the one at `index`."""
        declaration = self.declarations[index]
        if declaration.failure:
            return index
        for other_index in sorted(self.session.load_failures):
            names = self.declarations[other_index].defines
            if other_index < index and (
                WILDCARD_NAME in names or declaration.uses.intersection(names)
            ):
                return self._find_root_cause(other_index)
        return index

    def _describe_failure(self, index: int) -> Message:
        """Return the message of the failure at `index`, prefixed with its file and line."""
        error_reply = self.session.load_failures[index]
        file = self.declarations[index].file or self.session.program.file
        message = build_error_mark(error_reply).diagnostic
        if isinstance(error_reply, NoCompile):
            return message
        location = Location(error_reply.line or self.declarations[index].line, file)
        return build_diagnostic(t"{location}: {message}")
