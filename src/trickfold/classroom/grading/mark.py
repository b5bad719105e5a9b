"""The result of one task: its verdict, diagnostic and counterexample."""

from dataclasses import dataclass, replace
from enum import StrEnum
from string.templatelib import Template

from trickfold.classroom.diagnostics import Message, append_clause, format_message
from trickfold.classroom.execution.protocol import (
    ErrorReply,
    Exhausted,
    Limit,
    Missing,
    NoCompile,
    NotRun,
    Unimplemented,
    Wrong,
)
from trickfold.classroom.execution.style_warnings import StyleWarning


class Verdict(StrEnum):
    PASS = "pass"
    WRONG = "wrong"
    MISSING = "missing"
    UNIMPLEMENTED = "unimplemented"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    NO_COMPILE = "no-compile"
    NOT_RUN = "not-run"
    """The grader could not run the task. This implies nothing about its correctness."""

    def __repr__(self) -> str:
        return repr(self.value)


def classify_error(error_reply: ErrorReply) -> Verdict:
    match error_reply:
        case Wrong():
            return Verdict.WRONG
        case Missing():
            return Verdict.MISSING
        case Unimplemented():
            return Verdict.UNIMPLEMENTED
        case Exhausted(limit=Limit.TIME):
            return Verdict.TIMEOUT
        case NoCompile():
            return Verdict.NO_COMPILE
        case NotRun():
            return Verdict.NOT_RUN
    return Verdict.CRASHED


@dataclass(frozen=True)
class Mark:
    """The result of one task. A text field is empty if it does not apply."""

    verdict: str
    """A `Verdict`, which equals its name in the report."""
    diagnostic: Message = ""
    call: str = ""
    expected: str = ""
    actual: str = ""
    printed: str = ""
    hint: str = ""
    style: tuple[StyleWarning, ...] = ()
    points: float = 1
    suspects: tuple[str, ...] = ()
    """For a task of an abstract type: the tasks that may have caused the failure."""

    @property
    def message(self) -> str:
        """The diagnostic as text."""
        return format_message(self.diagnostic)

    @property
    def score(self) -> float:
        """The task's points if it passes, and otherwise 0."""
        return self.points if self.verdict == Verdict.PASS else 0


def append_mark_clause(mark: Mark, clause: Template | Message) -> Mark:
    """Return `mark` with `clause` at the end of the first line of its message."""
    return replace(mark, diagnostic=append_clause(mark.diagnostic, clause))
