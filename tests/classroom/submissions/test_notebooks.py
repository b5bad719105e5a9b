"""Notebook submissions are graded with Jupyter's semantics."""

import json

import pytest

from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.submissions.archives import Upload
from trickfold.classroom.submissions.selection import select_submission

from marked import grade_with, load_cached_suite
from odd_notebooks import CORRECT_CELL, EDGE_CASE_NOTEBOOKS, WRONG_CELL

TOTAL_EXERCISE = "def total(ns: list[int]) -> int: return sum(ns)"


def select_notebook(cells):
    data = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}).encode()
    return select_submission(
        [Upload(("week.ipynb",), "week.ipynb", lambda max_bytes: data)],
        load_cached_suite(TOTAL_EXERCISE).exercise,
        None,
    )


def grade_cells(*cells):
    submission = select_notebook(cells)
    return grade_with(
        Grader(load_cached_suite(TOTAL_EXERCISE)), PYTHON, submission.text, submission.file, True
    ).functions["total"]


@pytest.mark.parametrize("cells", EDGE_CASE_NOTEBOOKS)
def test_correct_answer_passes_among_unusual_cells(cells):
    assert grade_cells(*cells).verdict == "pass"


def test_later_cell_overrides_and_syntax_error_reports_line():
    assert grade_cells(CORRECT_CELL, WRONG_CELL).verdict == "wrong"
    result = grade_cells("%%html\n<p>", "def total(ns:\n    return 0")
    assert result.verdict == "no-compile" and "week.ipynb:3" in result.message


def test_skipped_cells_are_listed_in_notes():
    notes = select_notebook([CORRECT_CELL, f"%%script false\n{WRONG_CELL}", "x = ("]).notes
    assert notes[1:] == (
        "code cell 2 begins with %%script, so it is not run",
        "code cell 3 does not compile",
    )


def test_notebook_language_is_detected_as_sml():
    assert select_notebook(["fun total ns =\n  foldl op+ 0 ns"]).language == "sml"
