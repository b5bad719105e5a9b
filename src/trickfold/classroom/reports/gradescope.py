"""One student's results as Gradescope's `results.json`. Gradescope requires a score to show any."""

import json

from trickfold.classroom.grading.mark import Verdict
from trickfold.classroom.grading.report_text import format_mark_details
from trickfold.classroom.grading.results import Marks
from trickfold.classroom.reports.rows import ResultRow
from trickfold.files.text import printable

VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
NOT_GRADED_MESSAGE = "This 0 is not your mark. Please tell your instructor."
GRADER_FAILURE_MESSAGE = (
    f"The autograder did not finish, through no fault of yours. {NOT_GRADED_MESSAGE}"
)
"""Omits the cause, which may quote the reference solution. That is printed for staff only."""


def format_gradescope_results(marks: Marks, visibility: str = "visible") -> str:
    not_run = [mark for mark in marks.functions.values() if mark.verdict == Verdict.NOT_RUN]
    if len(not_run) == len(marks.functions):
        return format_ungraded_results(
            f"Your work was never run: {marks.not_run_reason}\n{NOT_GRADED_MESSAGE}"
        )
    tests = [
        {
            "name": name,
            "score": mark.score,
            "max_score": mark.points,
            "status": "passed" if mark.verdict == Verdict.PASS else "failed",
            "output": "\n".join(
                [
                    mark.verdict,
                    *format_mark_details(mark),
                    *([NOT_GRADED_MESSAGE] if mark in not_run else []),
                ]
            ),
            "output_format": "text",
            "visibility": visibility,
        }
        for name, mark in marks.functions.items()
    ]
    heading = (
        [f"Marked {printable(marks.file)}", *marks.notes]
        if marks.file
        else ResultRow(marks).instructor_notes
    )
    return _serialize_results("\n".join(heading), tests=tests)


def format_ungraded_results(reason: str) -> str:
    """Return a `results.json` with a score of 0, no tests, and `reason` as its output."""
    return _serialize_results(reason, score=0, tests=[])


def _serialize_results(output: str, **fields: object) -> str:
    results = {"output": output, "output_format": "text", "stdout_visibility": "hidden", **fields}
    return json.dumps(results, indent=2) + "\n"
