"""The results of one submission: a `Mark` for each task, and notes on the whole file."""

from collections.abc import Mapping
from dataclasses import dataclass

from trickfold.classroom.diagnostics import Message, format_message
from trickfold.classroom.grading.mark import Mark, Verdict
from trickfold.classroom.grading.report_text import format_report_body
from trickfold.files.text import printable


@dataclass(frozen=True, repr=False)
class Marks:
    """A submission's results. True only if every task passes. Its `str` is the student's report."""

    file: str
    functions: Mapping[str, Mark]
    diagnostics: tuple[Message, ...] = ()
    """The diagnostics that belong to no single task."""
    practice: bool = False

    @property
    def notes(self) -> tuple[str, ...]:
        """The diagnostics as text."""
        return tuple(map(format_message, self.diagnostics))

    @property
    def passed(self) -> int:
        """The number of tasks that pass."""
        return sum(mark.verdict == Verdict.PASS for mark in self.functions.values())

    @property
    def score(self) -> float:
        """The points earned."""
        return round(sum(mark.score for mark in self.functions.values()), 6)

    @property
    def max_score(self) -> float:
        """The points that could be earned."""
        return round(sum(mark.points for mark in self.functions.values()), 6)

    @property
    def is_weighted(self) -> bool:
        """Whether any task is worth other than one point."""
        return any(mark.points != 1 for mark in self.functions.values())

    @property
    def not_run_reason(self) -> str:
        """The message of the first `NOT_RUN` mark, or an empty string if there is none."""
        marks = self.functions.values()
        return next((mark.message for mark in marks if mark.verdict == Verdict.NOT_RUN), "")

    def __bool__(self) -> bool:
        return self.passed == len(self.functions)

    def __repr__(self) -> str:
        points = f", {self.score:g} of {self.max_score:g} points" if self.is_weighted else ""
        file = printable(self.file) or "no file"
        heading = f"{file}: {self.passed} of {len(self.functions)} pass{points}"
        return "\n".join([heading, *format_report_body(self.functions, self.notes, self.practice)])
