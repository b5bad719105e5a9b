"""The `trickfold check` and `trickfold starter` commands."""

import csv
import json

import pytest

from helpers import run_trickfold
from solutions import HEARTS_PY


@pytest.fixture
def submissions_directory(tmp_path):
    (tmp_path / "class/bo").mkdir(parents=True)
    (tmp_path / "class/ann.py").write_bytes(HEARTS_PY.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "class/bo/Hearts.PY").write_text(HEARTS_PY.replace("== 52", ">= 52"))
    (tmp_path / "class/notes.txt").write_text("not a submission")
    (tmp_path / "=cy.py").write_bytes(b"\0\0\1\2")
    return tmp_path


def test_check_reports_multiple_submissions_as_json_and_csv(submissions_directory):
    output_options = "--json", "--csv", "book.csv"
    process = run_trickfold(
        "check", "hearts", "class", "=cy.py", *output_options, cwd=submissions_directory
    )
    ann, bo, cy = map(json.loads, process.stdout.splitlines())
    assert (process.returncode, ann["file"], bo["file"]) == (
        1,
        "class/ann.py",
        "class/bo/Hearts.PY",
    )
    assert ann["functions"]["card_score"] == {"verdict": "pass", "style": []}
    failed_result = bo["functions"]["is_correct_total_of_cards"]
    assert (failed_result["verdict"], failed_result["expected"], failed_result["actual"]) == (
        "wrong",
        "False",
        "True",
    )
    assert failed_result["call"].count("Card(") == 53
    assert "binary file" in cy["functions"]["card_score"]["message"]
    gradebook = list(
        csv.DictReader((submissions_directory / "book.csv").read_text("utf-8-sig").splitlines())
    )
    assert [(row["file"], row["passed"]) for row in gradebook] == [
        ("class/ann.py", "8"),
        ("class/bo/Hearts.PY", "7"),
        ("./=cy.py", "0"),
    ]


@pytest.mark.slow
def test_gradescope_selects_file_by_name_and_depth_not_score(submissions_directory):
    (submissions_directory / "class/bo/copies").mkdir()
    (submissions_directory / "class/bo/copies/hearts.py").write_text(HEARTS_PY)
    (submissions_directory / "class/bo/better.py").write_text(HEARTS_PY)
    run_trickfold(
        "check", "hearts", "class/bo", "--gradescope", "out.json", cwd=submissions_directory
    )
    results = json.loads((submissions_directory / "out.json").read_text())
    assert results["output"].startswith("Marked class/bo/Hearts.PY\nnot marked: class/bo/copies")
    assert [sum(test[key] for test in results["tests"]) for key in ("score", "max_score")] == [7, 8]
    assert [test["status"] for test in results["tests"]] == ["passed"] * 6 + ["failed", "passed"]


@pytest.mark.slow
def test_skipped_files_are_listed_on_stderr(submissions_directory):
    (submissions_directory / "class/.hidden").mkdir()
    (submissions_directory / "class/gone.py").symlink_to("nowhere")
    process = run_trickfold("check", "hearts", "class", cwd=submissions_directory)
    assert all(f"class/{name}: " in process.stderr for name in ("notes.txt", ".hidden", "gone.py"))
    assert process.returncode == 2 and "1 of 2 submissions" in process.stdout


@pytest.mark.slow
@pytest.mark.parametrize("path", ["class/ann.py", "class"])
def test_output_never_overwrites_submission(submissions_directory, path):
    original_content = (submissions_directory / "class/ann.py").read_bytes()
    process = run_trickfold(
        "check", "hearts", path, "--csv", "class/ann.py", "--force", cwd=submissions_directory
    )
    assert (process.returncode, (submissions_directory / "class/ann.py").read_bytes()) == (
        2,
        original_content,
    )


@pytest.mark.slow
def test_broken_compiler_is_reported_as_grader_error(tmp_path):
    (tmp_path / "hearts.sml").write_text("")
    (tmp_path / "sml").write_text("#!/bin/sh\necho no basis library\n")
    (tmp_path / "sml").chmod(0o755)
    process = run_trickfold(
        "check", "hearts", "hearts.sml", "--gradescope", "r.json", cwd=tmp_path, PATH=str(tmp_path)
    )
    assert (process.returncode, process.stdout) == (2, "") and "libsmlnj-smlnj" in process.stderr
    assert "not your mark" in json.loads((tmp_path / "r.json").read_text())["output"]


def test_exit_code_is_0_when_all_tasks_pass(submissions_directory):
    process = run_trickfold("check", "hearts", "class/ann.py", cwd=submissions_directory)
    assert (process.returncode, process.stdout.splitlines()[0]) == (0, "class/ann.py: 8 of 8 pass")


@pytest.mark.slow
def test_gradebook_overwrite_requires_force(submissions_directory):
    (submissions_directory / "book.csv").write_text("last week")
    command = "check", "hearts", "class/ann.py", "--csv", "book.csv"
    assert run_trickfold(*command, cwd=submissions_directory).returncode == 2
    assert (submissions_directory / "book.csv").read_text() == "last week"
    assert run_trickfold(*command, "--force", cwd=submissions_directory).returncode == 0
    assert (
        (submissions_directory / "book.csv")
        .read_text("utf-8-sig")
        .startswith("file,is_card_valid,")
    )


def test_gradescope_results_are_written_when_submission_is_missing(tmp_path):
    process = run_trickfold(
        "check", "hearts", "hearts.sml", "--gradescope", "results.json", cwd=tmp_path
    )
    results = json.loads((tmp_path / "results.json").read_text())
    assert (process.returncode, results["score"]) == (2, 0)
    assert "no such file" in results["output"]


def test_missing_compiler_error_suggests_install_command(tmp_path):
    (tmp_path / "hearts.sml").write_text("")
    process = run_trickfold("check", "hearts", tmp_path, PATH="")
    assert process.returncode == 2
    assert "apt install polyml" in process.stderr


@pytest.mark.slow
def test_starter_never_overwrites_existing_file(tmp_path):
    command = "starter", "bridge", "--lang", "sml", tmp_path / "new"
    assert run_trickfold(*command).returncode == 0
    assert "structure Bridge" in (tmp_path / "new/bridge.sml").read_text()
    (tmp_path / "new/bridge.sml").write_text("my work")
    assert run_trickfold(*command).returncode == 2
    assert [file.read_text() for file in (tmp_path / "new").iterdir()] == ["my work"]
