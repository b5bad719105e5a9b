"""Submissions that could be undergraded, and file names that could be parsed incorrectly."""

import json
import subprocess
import sys
from unicodedata import normalize

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.submissions.lms import AUTOLAB

from downloads import (
    CORRECT_SUBMISSION,
    DOUBLE_EXERCISE,
    PARTIAL_SUBMISSION,
    collect_by_student_label,
    collect_download,
    write_files,
)
from helpers import run_trickfold, start_process_group


def test_pdf_with_no_attempted_task_is_not_run(tmp_path):
    files = {
        "ann/week.pdf": "%PDF",
        "ann/helpers.py": "X = 1",
        "bo/a.pdf": "",
        "bo/week.py": "X = 1",
    }
    for submission in collect_by_student_label(write_files(tmp_path, files)).values():
        assert submission.verdict == "not-run" and ".pdf" in submission.text


@pytest.mark.parametrize(
    "dates",
    [
        ("09 October 2025 1022 AM", "10 October 2025 901 AM"),
        ("9 Oct, 2025 2210", "9 Nov, 2025 0900"),
        ("Sept. 9, 2025 11_22 AM", "Sept. 9, 2025 1_22 PM"),
    ],
)
def test_brightspace_latest_upload_is_selected_in_each_date_format(tmp_path, dates):
    files = {
        f"12-50 - Ann - {date} - week.py": content
        for date, content in zip(dates, (PARTIAL_SUBMISSION, CORRECT_SUBMISSION), strict=True)
    }
    collection = collect_download(write_files(tmp_path, files))
    assert [
        (str(submission.student), submission.text) for submission in collection.submissions
    ] == [("Ann (12)", CORRECT_SUBMISSION)]


def test_unparseable_brightspace_names_produce_warnings(tmp_path):
    names = "12-50 - Ann - 9 okt 2025 1022", "12-50 - Ann - 8 okt 2025 1022", "13-50 - Bo - today"
    collection = collect_download(
        write_files(tmp_path, {f"{name}/week.py": CORRECT_SUBMISSION for name in names})
    )
    assert [
        submission.is_ambiguous for submission in collection.submissions if submission.student.id
    ] == [True]
    assert [sum(name in warning for warning in collection.warnings) for name in names] == [1, 1, 1]


def test_gradescope_metadata_is_parsed_as_yaml(tmp_path):
    metadata = "submission_1:\n  :created_at: 2026\n  :submitters:\n  - {':name': Ann, ':sid': 7}\n"
    write_files(
        tmp_path, {"submission_metadata.yml": metadata, "submission_1/week.py": CORRECT_SUBMISSION}
    )
    assert list(collect_by_student_label(tmp_path)) == ["Ann (7)"]
    with pytest.raises(CannotCheck, match="does not list the submitters"):
        collect_by_student_label(write_files(tmp_path, {"submission_metadata.yml": ""}))


def test_autolab_label_rejoins_split_file_name():
    (label,) = AUTOLAB.parse_names(["1_my_ann_lee@b.edu_first_lab.py"], "my_first_lab").values()
    assert (label.name, label.file) == ("ann_lee@b.edu", "my_first_lab.py")


def test_student_names_match_across_unicode_normalization_forms(tmp_path):
    name = "Zoë_12_assignsubmission_file_"
    files = {
        normalize("NFC", f"{name}week.py"): CORRECT_SUBMISSION,
        normalize("NFD", f"{name}a.txt"): "",
    }
    assert list(collect_by_student_label(write_files(tmp_path, files))) == ["Zoë (12)"]


def test_source_encoding_declaration_is_respected(tmp_path):
    files = {
        "week.py": "def word() -> str: return 'данет'",
        "ann.py": "# coding: cp1251\nfrom no import NO\ndef word(): return 'да' + NO".encode(
            "cp1251"
        ),
        "no.py": "# coding: koi8-r\nNO = 'нет'".encode("koi8-r"),
    }
    assert check(write_files(tmp_path, files) / "week.py", tmp_path / "ann.py")


@pytest.mark.slow
def test_answer_in_markdown_cell_is_left_for_manual_grading(tmp_path):
    cells = [
        ("markdown", "```\ndef double(n):\n    return 2 * n\n```"),
        ("code", "def same(n): return n"),
    ]
    notebook = json.dumps(
        {"cells": [{"cell_type": cell_type, "source": content} for cell_type, content in cells]}
    )
    write_files(tmp_path, {"week.py": DOUBLE_EXERCISE, "all/Zoë/week.ipynb": notebook})
    process = run_trickfold(
        "check", "week.py", "all", "--by-student", "--csv", "m.csv", cwd=tmp_path
    )
    assert "-/4" in process.stdout and "double is in Markdown cell 1" in process.stdout
    assert (tmp_path / "m.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["week.py", "pdf"],
        ["week.py", "ann", "--timeout", "never"],
        ["week.py", "ann", "--nonsense"],
        ["week.py", "ann", "--by-student"],
        ["faulty.py", "ann"],
    ],
)
def test_gradescope_results_report_no_grade_on_error(tmp_path, arguments):
    invalid_exercise = "def f() -> int:\n    '''\n    >>> f()\n    1\n    '''\n    return 424242"
    write_files(
        tmp_path,
        {
            "week.py": DOUBLE_EXERCISE,
            "faulty.py": invalid_exercise,
            "pdf/a.pdf": "",
            "ann/week.py": CORRECT_SUBMISSION,
        },
    )
    process = run_trickfold("check", *arguments, "--gradescope", "r.json", cwd=tmp_path)
    results = json.loads((tmp_path / "r.json").read_text())
    assert results["score"] == 0 and "not your mark" in results["output"]
    assert "424242" not in str(results) and ("424242" in process.stderr) == (
        "faulty.py" in arguments
    )


@pytest.mark.slow
def test_watch_regrades_when_exercise_changes(tmp_path):
    write_files(tmp_path, {"course/week.py": DOUBLE_EXERCISE, "ann/week.py": PARTIAL_SUBMISSION})
    command = [sys.executable, "-m", "trickfold", "check", "course/week.py", "ann", "--watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with start_process_group(command, cwd=tmp_path, **pipes) as process:
        next(line for line in process.stderr if "Waiting" in line)
        write_files(tmp_path, {"course/week.py": DOUBLE_EXERCISE.replace("2 * n", "n")})
        headings = (line for line in process.stdout if " of 2 pass" in line)
        assert ["1 of 2" in next(headings), "2 of 2" in next(headings)] == [True, True]
