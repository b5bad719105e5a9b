"""Machine-readable results: one JSON object per row. Keys may be added, but never removed."""

import json

from trickfold.classroom.grading.mark import Mark
from trickfold.classroom.reports.rows import ResultRow

_TEXT_KEYS = ("verdict", "message", "call", "expected", "actual", "printed", "hint")


def format_json_row(row: ResultRow) -> str:
    marks, student = row.marks, row.student
    student_fields = (
        {"student": student.name, "id": student.id or None, "late": row.late} if student else {}
    )
    return json.dumps(
        {
            **student_fields,
            "file": marks.file or None,
            "functions": {name: _serialize_mark(mark) for name, mark in marks.functions.items()},
            "passed": marks.passed,
            "total": len(marks.functions),
            "score": marks.score,
            "max_score": marks.max_score,
            "notes": list(marks.notes) if marks.file else row.instructor_notes,
        }
    )


def _serialize_mark(mark: Mark) -> dict[str, object]:
    text_fields = {key: getattr(mark, key) for key in _TEXT_KEYS if getattr(mark, key)}
    return {**text_fields, "style": [vars(warning) for warning in mark.style]}
