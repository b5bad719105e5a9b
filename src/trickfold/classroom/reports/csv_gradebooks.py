"""A class's results as CSV: the full gradebook, and the formats that Canvas and Moodle import."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from trickfold.classroom.reports.rows import ResultRow
from trickfold.classroom.submissions.lms import CANVAS, MOODLE, Platform
from trickfold.classroom.submissions.submission import Student
from trickfold.files.text import printable

type Cells = list[tuple[str, object]]
"""The (column heading, value) pairs of one row."""


@dataclass(frozen=True)
class Gradebook:
    build_cells: Callable[[ResultRow, str], Cells]
    """Takes a row and the exercise name."""
    platform: Platform | None = None
    """The platform whose student IDs this format requires."""

    def can_include(self, student: Student | None) -> bool:
        """Return whether `student` has the platform ID that this format requires, if any."""
        if self.platform is None:
            return True
        return student is not None and student.platform == self.platform.name and student.id != ""

    def should_omit(self, row: ResultRow) -> bool:
        """Return whether `row` was not run, and its empty grade could overwrite a manual one."""
        return self.platform is not None and bool(row.marks.not_run_reason)

    def serialize_rows(self, rows: Sequence[ResultRow], exercise_name: str) -> bytes:
        """Return `rows` as UTF-8 CSV.

        The full gradebook begins with a byte-order mark, without which Excel misdecodes `Zoë`.
        """
        included_rows = [
            row for row in rows if self.can_include(row.student) and not self.should_omit(row)
        ]
        output = io.StringIO()
        writer = csv.writer(output)
        writer.writerow(heading for heading, _ in self.build_cells(rows[0], exercise_name))
        writer.writerows(
            [cell for _, cell in self.build_cells(row, exercise_name)] for row in included_rows
        )
        return output.getvalue().encode("utf-8" if self.platform else "utf-8-sig")


def _build_full_cells(row: ResultRow, exercise_name: str) -> Cells:
    """Return all columns. A task named like a built-in column gets a suffix on its heading."""
    marks, student = row.marks, row.student
    before: Cells = []
    if student:
        before += [
            ("student", _escape_formulas(student.name)),
            ("id", _escape_formulas(student.id)),
        ]
        before += [("late", "yes" if row.late else "")]
    before += [("file", _escape_formulas(marks.file, prefix="./"))]
    after: Cells = [("passed", marks.passed), ("total", len(marks.functions))]
    if student or marks.is_weighted:
        after += [("score", row.grade), ("max_score", f"{marks.max_score:g}")]
    after += [("notes", _escape_formulas("; ".join(row.instructor_notes)))]
    reserved_headings = [heading for heading, _ in before + after]
    verdicts: Cells = [
        (f"{name} (task)" if name.lower() in reserved_headings else name, mark.verdict)
        for name, mark in marks.functions.items()
    ]
    return before + verdicts + after


def _build_canvas_cells(row: ResultRow, exercise_name: str) -> Cells:
    """Put notes under `Section`, which Canvas ignores. It imports extra columns as assignments."""
    student = row.student or Student("")
    notes = "; ".join(row.instructor_notes)
    return [
        ("Student", _escape_formulas(student.name)),
        ("ID", student.id),
        ("Section", _escape_formulas(notes)),
        (_escape_formulas(exercise_name), row.grade),
    ]


def _build_moodle_cells(row: ResultRow, exercise_name: str) -> Cells:
    """Return Moodle's columns, including the last-modified column that it requires.

    There is no comments column, since it would overwrite the comments that a teacher entered.
    """
    student = row.student or Student("")
    return [
        ("Identifier", f"Participant {student.id}"),
        ("Full name", _escape_formulas(student.name)),
        ("Grade", row.grade),
        ("Last modified (grade)", "-"),
    ]


def _escape_formulas(text: str, prefix: str = "'") -> str:
    """Return `text` with `prefix` inserted wherever a spreadsheet would start a formula.

    `=cmd.py` is evaluated as a formula, but `./=cmd.py` is not. In many locales each `;` also
    starts a new cell, even inside quotes.
    """
    return re.sub(r'(^|;)(?=[\s"]*[=+@-])', lambda match: match[0] + prefix, printable(text))


GRADEBOOKS: Mapping[str, Gradebook] = {
    "full": Gradebook(_build_full_cells),
    "canvas": Gradebook(_build_canvas_cells, CANVAS),
    "moodle": Gradebook(_build_moodle_cells, MOODLE),
}
