"""Human-readable results: a summary line and a feedback file for each student."""

import re
from collections.abc import Sequence
from itertools import chain

from trickfold.classroom.reports.rows import ResultRow
from trickfold.files.text import printable


def format_summary_line(row: ResultRow, width: int) -> str:
    """Return a summary line with the name padded to `width`, or the full report if no student."""
    if row.student is None:
        return str(row)
    marks, student_name = row.marks, printable(str(row.student))
    score = f"{row.grade or '-'}/{marks.max_score:g}"
    details = ["late" if row.late else "", printable(marks.file), *row.instructor_notes]
    return f"{student_name:{width}}  {score:>7}  {'; '.join(filter(None, details))}"


def build_feedback_filenames(owners: Sequence[str]) -> list[str]:
    """Return a safe file name for each of `owners`, unique even when case is ignored."""
    names, used_names = [], set[str]()
    for owner in owners:
        stem = re.sub(r"[^\w-]+", "_", owner).strip("_-")[:60] or "student"
        numbered = (f"{stem}-{number}" for number in range(2, len(owners) + 2))
        names.append(
            next(name for name in chain([stem], numbered) if name.casefold() not in used_names)
        )
        used_names.add(names[-1].casefold())
    return [f"{name}.txt" for name in names]
