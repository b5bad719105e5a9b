"""A failed test case, and its conversion to the `Mark` that the student reads."""

import re
from dataclasses import dataclass

from toolz import unique

from trickfold.classroom.diagnostics import (
    Code,
    Message,
    build_diagnostic,
    join_lines,
)
from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.protocol import Died, ErrorReply, Exhausted, Limit, Undefined
from trickfold.classroom.execution.sequence_formatter import build_case_formatter
from trickfold.classroom.grading.acceptance import AcceptLimitExceeded
from trickfold.classroom.grading.hints import generate_recursion_hints
from trickfold.classroom.grading.mark import Mark, Verdict, classify_error
from trickfold.classroom.reference.answers import Answer, Raised, Returned
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import Oracle, TestCase
from trickfold.classroom.types.operations import decode_operation_sequence

_ACCESS_DENIED = re.compile("Permission denied|not permitted")
"""The operating system's descriptions of `EACCES` and `EPERM`."""


@dataclass(frozen=True)
class FailedCase:
    """A test case with the submission's incorrect reply."""

    oracle: Oracle
    case: TestCase
    reply: Answer | ErrorReply
    calls: CallRecorder
    """The calls that the submission made to its function arguments."""

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.reply, ErrorReply):
            return classify_error(self.reply)
        if isinstance(self.reply, Raised) and isinstance(self.case.answer, Returned):
            declared_names = [exception.__name__ for exception in self.oracle.exercise.exceptions]
            return Verdict.WRONG if self.reply.name in declared_names else Verdict.CRASHED
        return Verdict.WRONG

    @property
    def is_resource_failure(self) -> bool:
        """Whether time, stack, memory or integer range ran out, so that the answer is unknown."""
        return isinstance(self.reply, Exhausted | Died)

    @property
    def has_hit_machine_limit(self) -> bool:
        """Whether the exceeded limit is one that cannot be raised, such as integer width."""
        return isinstance(self.reply, Exhausted) and self.reply.limit == Limit.MACHINE

    @property
    def failure_mode(self) -> tuple[Verdict, bool, bool]:
        """The classification of this failure, which shrinking must preserve."""
        return (
            self.verdict,
            self.is_resource_failure,
            isinstance(self.reply, Undefined | AcceptLimitExceeded),
        )

    def build_mark(self, language: Language) -> Mark:
        """Return the mark for this failure, with its call and answers written in `language`."""
        reply, expected_answer = self.reply, self.case.answer
        formatter = build_case_formatter(self.oracle, self.case, self.calls, language)
        expected, actual = formatter.format_answer(expected_answer), ""
        if self.oracle.task.options.accept and isinstance(expected_answer, Returned):
            expected += ", or another right answer"
        if isinstance(reply, Answer) and self.verdict == Verdict.WRONG:
            actual = formatter.format_answer(reply)
        message = join_lines(*self._build_explanation(language))
        diagnostic = build_diagnostic(message, self._diagnostic_code)
        call = formatter.format_call()
        return Mark(
            self.verdict, diagnostic, call, expected, actual, suspects=self.called_task_names
        )

    @property
    def called_task_names(self) -> tuple[str, ...]:
        """The tasks in an operation sequence, ordered by last call. Empty for any other case."""
        operations = self.oracle.operations
        sequence = decode_operation_sequence(self.case.arguments) if operations else []
        return tuple(unique(operations[call.tag].name for call in reversed(sequence)))[::-1]

    @property
    def _diagnostic_code(self) -> Code | None:
        """The diagnostic code that a language may explain further, if one applies."""
        match self.reply, self.case.answer:
            case Raised(name, json=""), Raised(expected_name) if name == expected_name:
                return Code.EXCEPTION_FIELDS_MISSING
            case Raised(exception=exception), _ if _ACCESS_DENIED.search(exception):
                return Code.ACCESS_DENIED
        return None

    def _build_explanation(self, language: Language) -> list[Message]:
        reply = self.reply
        if not isinstance(reply, Returned):
            returns_stream = bool(self.oracle.signature.probe_types)
            recursion_hints = generate_recursion_hints(reply, language, returns_stream)
            return [reply.message, reply.hint, *recursion_hints]
        should_raise = isinstance(self.case.answer, Raised)
        return ["it should raise" if should_raise else "it gives the wrong answer"]
