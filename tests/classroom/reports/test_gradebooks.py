"""Exported grades: CSV gradebooks, JSON output and feedback files."""

import csv
import zipfile

import pytest

from downloads import (
    CORRECT_SUBMISSION,
    DOUBLE_EXERCISE,
    PARTIAL_SUBMISSION,
    build_zip,
    write_files,
)
from helpers import run_trickfold

pytestmark = pytest.mark.slow

UNREADABLE_SUBMISSIONS = {
    "bzip_1_10_hw.zip": build_zip({"hw/answers.py": CORRECT_SUBMISSION}, zipfile.ZIP_BZIP2),
    "damaged_2_11_hw.zip": build_zip({"week.py": CORRECT_SUBMISSION})[:-30],
    "huge_3_12_week.py": CORRECT_SUBMISSION + " " * 2_000_000,
    "rar_4_13_hw.rar": "Rar!",
}


def read_csv_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_unreadable_submission_is_reported_in_every_output(tmp_path):
    write_files(
        tmp_path, {"week.py": DOUBLE_EXERCISE, "all.zip": build_zip(UNREADABLE_SUBMISSIONS)}
    )
    command = "check", "week.py", "all.zip", "--by-student"
    completed = run_trickfold(*command, "--csv", "m.csv", "--feedback", "back", cwd=tmp_path)
    json_run = run_trickfold(
        *command, "--json", "--csv", "c.csv", "--csv-for", "canvas", cwd=tmp_path
    )
    outputs = [
        completed.stdout.splitlines()[:4],
        json_run.stdout.splitlines(),
        [row["notes"] for row in read_csv_rows(tmp_path / "m.csv")],
        [file.read_text() for file in sorted((tmp_path / "back").iterdir())],
    ]
    reasons = ["unusual way", "not a zip", "limit of 1 MB", "only zip and tar"]
    for rows in outputs:
        for row, reason in zip(rows, reasons, strict=True):
            assert "never run" in row and reason in row
    assert read_csv_rows(tmp_path / "c.csv") == [] and "no row in c.csv" in json_run.stderr
    assert [row["score"] for row in read_csv_rows(tmp_path / "m.csv")] == [""] * 4
    assert "mark it by hand" in completed.stderr


def test_csv_matches_canvas_and_moodle_formats(tmp_path):
    moodle_files = {
        "=Zoë_21_assignsubmission_file_/week.py": PARTIAL_SUBMISSION,
        "Reds_assignsubmission_file/week.py": CORRECT_SUBMISSION,
    }
    files = {
        "c.zip": build_zip({"ann_11_50_week.py": CORRECT_SUBMISSION}),
        "m.zip": build_zip(moodle_files),
    }
    write_files(tmp_path, {"week.py": DOUBLE_EXERCISE, **files})

    def export_gradebook(download, platform):
        options = "--by-student", "--csv", f"{platform}.csv", "--csv-for", platform, "--force"
        return run_trickfold("check", "week.py", download, *options, cwd=tmp_path)

    rejected_run = export_gradebook("m.zip", "canvas")
    assert (rejected_run.returncode, rejected_run.stdout) == (
        2,
        "",
    ) and "by their ids" in rejected_run.stderr
    assert export_gradebook("c.zip", "canvas").returncode == 0
    assert (tmp_path / "canvas.csv").read_text() == "Student,ID,Section,week\nann,11,,4\n"
    assert "Reds has no Moodle id" in export_gradebook("m.zip", "moodle").stderr
    assert (tmp_path / "moodle.csv").read_text("utf-8").splitlines() == [
        "Identifier,Full name,Grade,Last modified (grade)",
        "Participant 21,'=Zoë,1,-",
    ]


def test_csv_has_unique_headings_and_escapes_formulas(tmp_path):
    exercise = "def score(b: bool) -> bool: return b\ndef total(b: bool) -> bool: return b"
    write_files(
        tmp_path, {"week.py": exercise, "all/ann.py": f"{exercise}\nraise Exception('a;=1+1;b')"}
    )
    run_trickfold("check", "week.py", "all", "--by-student", "--csv", "m.csv", cwd=tmp_path)
    headings, row = (tmp_path / "m.csv").read_text("utf-8-sig").splitlines()
    assert len(set(headings.split(","))) == len(headings.split(",")) and "score (task)" in headings
    assert "'=1+1" in row.split(";") and not any(cell.startswith("=") for cell in row.split(";"))
