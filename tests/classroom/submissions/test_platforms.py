"""Each platform's download format yields one row per student, with the correct score."""

import json
import tracemalloc
from random import Random

import pytest

from downloads import (
    CORRECT_SUBMISSION,
    DOUBLE_EXERCISE,
    PARTIAL_SUBMISSION,
    build_tar,
    build_zip,
    collect_by_student_label,
    collect_download,
    write_files,
)
from helpers import run_trickfold

pytestmark = pytest.mark.slow

BLACKBOARD_TIMESTAMP = "attempt_2026-02-03-10-15-00"


@pytest.mark.parametrize(
    ("file_names", "expected_students"),
    [
        (
            [
                f"Lab_1 b_{user}_{BLACKBOARD_TIMESTAMP}{suffix}"
                for user in ("alee", "b_ng", "cy")
                for suffix in ("_week.py", ".txt")
            ],
            ["alee", "b_ng", "cy"],
        ),
        (["alee@example.edu_1_week.py", "alee@example.edu_2_week.py"], ["alee@example.edu"]),
        (["1_ann@b.edu_week_1.py", "2_ann@b.edu_week_1.py"], ["ann@b.edu"]),
        (["1_a_b@b.edu_my_lab.py", "1_a_c@b.edu_my_lab.py"], ["a_b@b.edu", "a_c@b.edu"]),
        (["ann_11_50_week", "bo_12_51_week"], ["ann (11)", "bo (12)"]),
        (["anon_Ab3dE_501_week.py", "LATE_anon_Ab3dE_502_notes.txt"], ["anon (Ab3dE)"]),
        (["team_1_123_501_week.py", "team_2_124_502_week.py"], ["team_1 (123)", "team_2 (124)"]),
        (["ann_123_501_20261234_week.py", "bo_124_502_2_3_week.py"], ["ann (123)", "bo (124)"]),
        ([". Sari_12_assignsubmission_file_/week.py"], [". Sari (12)"]),
        (["Default group_assignsubmission_file_/week.py"], ["Default group"]),
        (["cs_101_1_ann/week.py", "cs_101_1_bob/week.py"], ["cs_101_1_ann", "cs_101_1_bob"]),
        (["cs_101_1_ann/week.py", "cs_101_2_bob/week.py"], ["cs_101_1_ann", "cs_101_2_bob"]),
        (["cs_101_1_ann.py", "cs_101_1_bob.py"], ["cs_101_1_ann", "cs_101_1_bob"]),
        (["_LATE_1110_5020_week.py", "_1109_5019_week.py"], ["unnamed (1109)", "unnamed (1110)"]),
        (["hw_26_1_ann.py", "hw_26_2_bo.py"], ["hw_26_1_ann", "hw_26_2_bo"]),
        (["lab_1_71_week.py", "lab_1_72_week.py"], ["lab_1_71_week", "lab_1_72_week"]),
        (["ann.py", "bo.py", "hw_1_2_cy.py"], ["ann", "bo", "hw_1_2_cy"]),
    ],
)
@pytest.mark.parametrize("download_format", ["directory", "all.zip", "all.tar.gz"])
def test_student_names_are_parsed_from_file_names(
    file_names, expected_students, download_format, tmp_path
):
    submissions = collect_by_student_label(
        write_download(tmp_path, dict.fromkeys(file_names, CORRECT_SUBMISSION), download_format)
    )
    assert list(submissions) == expected_students
    assert {submission.text for submission in submissions.values()} == {CORRECT_SUBMISSION}


def write_download(directory, files, download_format):
    """Write `files` under `directory` in `download_format`, and return the download's path."""
    if download_format == "directory":
        return write_files(directory / download_format, files)
    return (
        write_files(
            directory,
            {download_format: (build_zip if download_format.endswith("zip") else build_tar)(files)},
        )
        / download_format
    )


def test_latest_attempt_is_selected_regardless_of_file_name(tmp_path):
    files = {
        "a@b.edu_9_week.py": PARTIAL_SUBMISSION,
        "a@b.edu_10_final.py": CORRECT_SUBMISSION,
        "c@b.edu_1_week.py": CORRECT_SUBMISSION,
        "c@b.edu_2_essay.pdf": "",
    }
    first, second = collect_by_student_label(write_files(tmp_path, files)).values()
    assert (
        first.text == second.text == CORRECT_SUBMISSION
        and "essay.pdf came later" in second.notes[0]
    )


def test_file_selection_skips_unmodified_starter(tmp_path):
    starter = (
        "def double(n):\n    raise NotImplementedError\ndef same(n):\n    raise NotImplementedError"
    )
    (ann,) = collect_by_student_label(
        write_files(tmp_path, {"ann/week.py": starter, "ann/src/mine.py": CORRECT_SUBMISSION})
    ).values()
    assert ann.text == CORRECT_SUBMISSION and "unclear" in ann.notes[0]


def test_answer_with_leftover_placeholder_is_not_treated_as_starter(tmp_path):
    answer = CORRECT_SUBMISSION.replace(": return", ":\n    return").replace(
        "n\n", "n\n    raise NotImplementedError\n"
    )
    files = {
        "ann/week.py": answer,
        "ann/test_week.py": "from week import double\nassert double(1) == 2",
    }
    assert collect_by_student_label(write_files(tmp_path, files))["ann"].text == answer


def test_unmatched_file_gets_warning_and_no_row(tmp_path):
    files = {
        "ann_1_2_week.py": CORRECT_SUBMISSION,
        "bo_2_3_week.py": CORRECT_SUBMISSION,
        "rubric.pdf": "",
        ".odd/week.py": "",
    }
    assert list(collect_by_student_label(write_download(tmp_path, files, "all.zip"))) == [
        "ann (1)",
        "bo (2)",
    ]
    warning_text = str(collect_download(tmp_path / "all.zip").warnings)
    assert "rubric.pdf: skipped" in warning_text and ".odd: skipped" in warning_text


def format_canvas_name(name, student_id, attempt, upload_id, file):
    stem, dot, extension = file.partition(".")
    attempt_suffix = f"-{attempt}" if attempt else ""
    late_prefix = "LATE_" if student_id % 3 == 0 else ""
    return f"{name}_{late_prefix}{student_id}_{upload_id}_{stem}{attempt_suffix}{dot}{extension}"


BRIGHTSPACE_TIMES = ("Sep 30, 2025 1022 PM", "Oct 9, 2025 1259 AM", "Oct 9, 2025 110 AM")

# Platform -> (edge-case student names, file name formatter, row label template).
PLATFORM_FORMATS = {
    "canvas": (
        ["leeann", "leeann", "van_dam", "o'hara", "zoë", "late"],
        format_canvas_name,
        "{0} ({1})",
    ),
    "canvas groups": (
        ["team_1", "team_2", "cs_1_2_red", "7", "reds", "a_10"],
        format_canvas_name,
        "{0} ({1})",
    ),
    "anonymous canvas": (
        ["anon"] * 6,
        lambda name, student_id, *rest: format_canvas_name(name, 1, *rest).replace(
            "_1_", f"_A{student_id}_", 1
        ),
        "anon (A{1})",
    ),
    "moodle": (
        [". Sari", "Zoë Ng", "Participant", "Participant", "Group 1", "O'Hara Jr."],
        lambda name, student_id, attempt, upload_id, file: (
            f"{name}_{student_id}_assignsubmission_file_/{file}"
        ),
        "{0} ({1})",
    ),
    "blackboard": (
        ["alee", "a_lee", "a.lee2", "123456", "attempt", "b_1_2_c"],
        lambda name, student_id, attempt, upload_id, file: (
            f"Lab_1_{name}_{BLACKBOARD_TIMESTAMP[:-1]}{attempt}_{file}"
        ),
        "{0}",
    ),
    "autolab": (
        ["a@b.edu", "a_1_2@b.edu", "a.b+c@b.edu", "a@c.edu", "1@b.edu", "z_@b.edu"],
        lambda name, student_id, attempt, upload_id, file: f"{name}_{9 + attempt}_{file}",
        "{0}",
    ),
    "autolab, with _ in the file's name": (
        ["a@b.edu", "a_1_2@b.edu", "a.b+c@b.edu", "a@c.edu", "1@b.edu", "z_@b.edu"],
        lambda name, student_id, attempt, upload_id, file: (
            f"{9 + attempt}_{name}_my_{file.replace('_', '-')}"
        ),
        "{0}",
    ),
    "brightspace": (
        ["Ada Example", "Ada Example", "Zoë Ng-Li", "O'Hara - Jr", "Team 1", ". Sari"],
        lambda name, student_id, attempt, upload_id, file: (
            f"{student_id}-500001 - {name} - {BRIGHTSPACE_TIMES[attempt]}{'/' if student_id % 2 else ' - '}{file}"
        ),
        "{0} ({1})",
    ),
    "directories": (
        ["cs_101_1_ann", "cs_101_1_bob", "Zoë Ng", "week", "a.b", "tests"],
        lambda name, student_id, attempt, upload_id, file: f"{name}/src/{file}",
        "{0}",
    ),
}


def generate_class_files(platform, rng):
    """Return a random download's files for `platform`, and each student's latest source."""
    names, format_file_name, label_template = PLATFORM_FORMATS[platform]
    files, latest_sources, upload_id = (
        {"README.txt": "", "__MACOSX/._a": "", "marks.csv": ""},
        {},
        80_000,
    )
    for name, student_id in zip(names, rng.sample(range(1000, 9999), len(names)), strict=True):
        file = rng.choice(["week.py", "2_week.py", "1_2_3_WEEK.py", "hw.zip", "hw.tar.gz"])
        for attempt in range(rng.randint(1, 3)):
            text = latest_sources[label_template.format(name, student_id)] = (
                rng.choice([CORRECT_SUBMISSION, PARTIAL_SUBMISSION]) + f"# {upload_id}"
            )
            build_archive = {"zip": build_zip, "gz": build_tar}.get(file.rpartition(".")[2])
            upload_id += rng.randint(2, 500)
            content = (
                build_archive({"hw/week.py": text, "hw/test_week.py": "import week"})
                if build_archive
                else text
            )
            files[format_file_name(name, student_id, attempt, upload_id, file)] = content
            if rng.random() < 0.4:
                files[format_file_name(name, student_id, attempt, upload_id + 1, "notes.txt")] = (
                    "hello"
                )
    return dict(rng.sample(list(files.items()), len(files))), latest_sources


@pytest.mark.parametrize("platform", PLATFORM_FORMATS)
def test_random_class_yields_latest_submission_per_student(platform, tmp_path):
    for seed in range(15):
        files, latest_sources = generate_class_files(platform, rng := Random(seed))
        download_format = rng.choice(["directory", "all.zip", "all.tgz"])
        submissions = collect_by_student_label(
            write_download(tmp_path / str(seed), files, download_format)
        )
        assert {
            student: submission.text for student, submission in submissions.items()
        } == latest_sources, seed


@pytest.mark.parametrize("platform", PLATFORM_FORMATS)
def test_random_class_gets_expected_scores(platform, tmp_path):
    files, latest_sources = generate_class_files(platform, Random(99))
    write_files(tmp_path, {"week.py": DOUBLE_EXERCISE, "all.zip": build_zip(files)})
    process = run_trickfold("check", "week.py", "all.zip", "--by-student", "--json", cwd=tmp_path)
    rows = [json.loads(line) for line in process.stdout.splitlines()]
    scores = [
        (f"{row['student']} ({row['id']})" if row["id"] else row["student"], row["score"])
        for row in rows
    ]
    assert sorted(scores) == sorted(
        (student, 4 if CORRECT_SUBMISSION in text else 1)
        for student, text in latest_sources.items()
    )


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_truncated_tar_is_rejected(mode, tmp_path):
    archive = build_tar(
        {f"s{n}/week.py": f"{CORRECT_SUBMISSION}# {n**40}" for n in range(40)}, mode
    )
    write_files(
        tmp_path, {"whole.tar": archive, "cut.tar": archive[: 2048 if mode == "w" else -40]}
    )
    assert len(collect_by_student_label(tmp_path / "whole.tar")) == 40
    with pytest.raises(Exception, match=r"cut\.tar: "):
        collect_by_student_label(tmp_path / "cut.tar")


def test_sml_submission_to_python_only_exercise_does_not_abort_class(tmp_path):
    exercise = "def end(n: int) -> int: return n"
    write_files(
        tmp_path, {"week.py": exercise, "all/ann.py": exercise, "all/bo.sml": "fun end n = n"}
    )
    process = run_trickfold("check", "week.py", "all", "--by-student", cwd=tmp_path)
    assert "Python is required" in process.stdout and "1 of 2 students" in process.stdout


def test_tar_memory_use_is_independent_of_class_size(tmp_path):
    student_zip = build_zip(
        {"week.py": CORRECT_SUBMISSION, "photo.jpg": Random(0).randbytes(1_000_000)}
    )
    write_files(
        tmp_path, {"all.tar": build_tar({f"s{n}.zip": student_zip for n in range(60)}, "w")}
    )
    collect_by_student_label(
        write_files(tmp_path / "first", {"a.py": CORRECT_SUBMISSION})
    )  # import modules before tracing
    tracemalloc.start()
    submissions = collect_by_student_label(tmp_path / "all.tar")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [submission.text for submission in submissions.values()] == [
        CORRECT_SUBMISSION
    ] * 60 and peak_bytes < 25_000_000


GRADESCOPE_METADATA = """---
submission_501:
  :submitters:
  - :name: "Zo\\xEB O'Hara"
    :sid: '007'
    :email: zoe@example.edu
  :created_at: 2026-02-03 10:15:00.000000000 Z
  :results:
    output: |
      submission_9:
submission_502:
  :submitters:
  - :name: Ann Lee
    :sid:
    :email: ann@example.edu
  - :name: Bo
    :sid: '12'
  :history: []
"""


@pytest.mark.parametrize("download_format", ["directory", "all.zip", "all.tar.gz"])
def test_gradescope_export_reads_student_names_from_metadata(download_format, tmp_path):
    files = {
        "submission_metadata.yml": GRADESCOPE_METADATA,
        "submission_501/week.py": CORRECT_SUBMISSION,
        "submission_502/week.py": PARTIAL_SUBMISSION,
    }
    submissions = collect_by_student_label(
        write_download(
            tmp_path,
            {f"assignment_1_export/{name}": content for name, content in files.items()},
            download_format,
        )
    )
    assert {student: submission.text for student, submission in submissions.items()} == {
        "Zoë O'Hara (007)": CORRECT_SUBMISSION,
        "Ann Lee & Bo (ann@example.edu & 12)": PARTIAL_SUBMISSION,
    }


def test_listed_student_without_directory_is_not_run(tmp_path):
    files = {
        "submission_metadata.yml": GRADESCOPE_METADATA,
        "submission_502/week.py": PARTIAL_SUBMISSION,
    }
    absent = collect_by_student_label(write_files(tmp_path, files))["Zoë O'Hara (007)"]
    assert absent.verdict == "not-run" and "is not in the download" in absent.text


def test_unusual_file_extension_is_graded_or_not_run(tmp_path):
    notebook = json.dumps(
        {"cells": [{"cell_type": "code", "source": CORRECT_SUBMISSION}]}, indent=1
    )
    files = {
        "a_1_11_week.py": notebook,
        "b_2_12_week.ipynb.txt": notebook,
        "c_3_13_week": CORRECT_SUBMISSION,
    }
    a, b, c, *unreadable = collect_by_student_label(
        write_files(tmp_path, files | {"d_4_text.html": CORRECT_SUBMISSION, "e_5_link.html": ""})
    ).values()
    assert a.text == b.text == c.text == CORRECT_SUBMISSION
    assert [(submission.verdict, ".html" in submission.text) for submission in unreadable] == [
        ("not-run", True)
    ] * 2
