"""One row of a report: a student's results, with notes for the instructor."""

from dataclasses import dataclass

from trickfold.classroom.diagnostics import (
    format_message,
    get_first_line,
)
from trickfold.classroom.grading.mark import Verdict
from trickfold.classroom.grading.results import Marks
from trickfold.classroom.submissions.submission import Student
from trickfold.files.text import a_few, printable


@dataclass(frozen=True)
class ResultRow:
    """The results of one submission. Its `str` is the student's name and report."""

    marks: Marks
    student: Student | None = None
    late: bool = False

    def __str__(self) -> str:
        if not self.student:
            return str(self.marks)
        label = f"{self.student}, late" if self.late else str(self.student)
        return f"{printable(label)}: {self.marks}"

    @property
    def grade(self) -> str:
        """The score as text. It is empty, rather than 0, if any task was not run."""
        return "" if self.marks.not_run_reason else f"{self.marks.score:g}"

    @property
    def slow_task_names(self) -> list[str]:
        """The tasks that pass, but exceeded a resource limit on some large cases."""
        marks = self.marks.functions.items()
        return [name for name, mark in marks if mark.verdict == Verdict.PASS and mark.message]

    @property
    def instructor_notes(self) -> list[str]:
        """One line each for the slow tasks, the reason that there is no file, and the notes."""
        notes = list(self.marks.diagnostics)
        if not (self.marks.file or self.marks.not_run_reason):
            notes.insert(0, next(iter(self.marks.functions.values())).diagnostic)
        if names := self.slow_task_names:
            notes.insert(0, f"{a_few(names, 5)} could not finish some very large cases")
        return [format_message(get_first_line(note)) for note in notes]
