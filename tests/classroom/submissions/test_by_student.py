"""`trickfold check --by-student` reports every student in a class download."""

import csv
import json

import pytest

from trickfold.classroom.submissions import archives

from downloads import (
    CORRECT_SUBMISSION,
    DOUBLE_EXERCISE,
    PARTIAL_SUBMISSION,
    build_zip,
    collect_by_student_label,
    collect_download,
    write_files,
)
from helpers import run_trickfold

SML_SUBMISSION = "fun double n = 2 * n\nfun same n = n\n"
NOTEBOOK_CELLS = [("markdown", ["def same("]), ("code", ["%time 1\n", CORRECT_SUBMISSION])]
NOTEBOOK = json.dumps(
    {"cells": [{"cell_type": cell_type, "source": lines} for cell_type, lines in NOTEBOOK_CELLS]}
)


CANVAS_FILES = {
    "leeann_11_100_week.py": PARTIAL_SUBMISSION,
    "leeann_11_300_week-2.py": CORRECT_SUBMISSION,
    "leeann_11_200_week-1.py": PARTIAL_SUBMISSION,
    "leeann_12_101_week.py.txt": PARTIAL_SUBMISSION,
    "van_dambo_LATE_13_102_hw.zip": build_zip(
        {"hw/week.py": CORRECT_SUBMISSION, "__MACOSX/hw/._week.py": "x"}
    ),
    "cy_14_103_essay.pdf": "%PDF",
    "di_15_104_work.ipynb": NOTEBOOK,
    "ed_16_105_week.py": PARTIAL_SUBMISSION,
    "ed_16_106_week-1.zip": build_zip({"new/week.py": CORRECT_SUBMISSION}),
    "flo_17_link.html": "<a>",
    "__MACOSX/._cy_14_103_essay.pdf": "x",
}
MOODLE_FILES = {
    "Zoë Ng_21_assignsubmission_file_/week.py": CORRECT_SUBMISSION,
    "Zoë Ng_21_assignsubmission_onlinetext_/onlinetext.html": "hello",
    "Participant_22_assignsubmission_file/week.py": PARTIAL_SUBMISSION,
    "Participant_23_assignsubmission_file_week.py": CORRECT_SUBMISSION,
}


@pytest.mark.parametrize("download_format", ["directory", "zip", "zip of a directory"])
def test_canvas_and_moodle_downloads_select_one_file_per_student(download_format, tmp_path):
    files = CANVAS_FILES | MOODLE_FILES
    archive_members = {
        f"download/{name}" if download_format != "zip" else name: content
        for name, content in files.items()
    }
    path = (
        write_files(tmp_path, files)
        if download_format == "directory"
        else write_files(tmp_path, {"all.zip": build_zip(archive_members)}) / "all.zip"
    )
    submissions = collect_by_student_label(path)
    assert {
        student: submission.text.removeprefix("1\n")
        for student, submission in submissions.items()
        if submission.language
    } == {
        **dict.fromkeys(
            ["leeann (11)", "van_dambo (13)", "di (15)", "ed (16)"], CORRECT_SUBMISSION
        ),
        **dict.fromkeys(["Zoë Ng (21)", "Participant (23)"], CORRECT_SUBMISSION),
        **dict.fromkeys(["leeann (12)", "Participant (22)"], PARTIAL_SUBMISSION),
    }
    assert (
        len(submissions) == 10
        and "essay.pdf" in submissions["cy (14)"].text
        and "link.html" in submissions["flo (17)"].text
    )
    assert [student for student, submission in submissions.items() if submission.late] == [
        "van_dambo (13)"
    ]


TWO_CANVAS_FILES = {"ann_11_1_week.py": CORRECT_SUBMISSION, "bo_12_2_week.py": PARTIAL_SUBMISSION}
STUDENT_DIRECTORIES = {"ann/week.py": CORRECT_SUBMISSION, "bo/week.py": PARTIAL_SUBMISSION}


def prefix_paths(directory, files):
    return {f"{directory}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize(
    ("files", "expected_names"),
    [
        ({"submissions.zip": build_zip(TWO_CANVAS_FILES)}, "ann bo"),
        ({"a.zip": build_zip(TWO_CANVAS_FILES), "cy/week.py": CORRECT_SUBMISSION}, "ann bo cy"),
        (prefix_paths("one", TWO_CANVAS_FILES) | {"cy/week.py": CORRECT_SUBMISSION}, "ann bo cy"),
        (prefix_paths("hw/all", TWO_CANVAS_FILES) | {"notes.pdf": ""}, "ann bo"),
        (
            build_zip(prefix_paths("class", STUDENT_DIRECTORIES | {"week.pdf": ""})),
            "ann bo week.pdf",
        ),
        (build_zip(prefix_paths("class", STUDENT_DIRECTORIES | {"week.py": ""})), "ann bo week.py"),
        (build_zip(prefix_paths("hw/section", STUDENT_DIRECTORIES)), "ann bo"),
        (build_zip(prefix_paths("hw", STUDENT_DIRECTORIES) | {"README.txt": ""}), "ann bo"),
        (
            build_zip(
                prefix_paths(
                    "week", {"ann_week.py": CORRECT_SUBMISSION, "bo_week.py": "", "week.py": ""}
                )
            ),
            "ann_week bo_week week.py",
        ),
        (build_zip({"ann/week.py": CORRECT_SUBMISSION, "ann/notes.md": ""}), "ann"),
        (
            {
                "ann/img_1_2_a.png": "",
                "ann/week.py": CORRECT_SUBMISSION,
                "bo/hw_1_2_week.py": PARTIAL_SUBMISSION,
            },
            "ann bo",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_class_is_found_inside_wrapper_directories_and_archives(files, expected_names, tmp_path):
    is_zip = isinstance(files, bytes)
    directory = write_files(tmp_path, {"all.zip": files} if is_zip else files)
    submissions = collect_by_student_label(directory / "all.zip" if is_zip else directory)
    assert [student.split()[0] for student in submissions] == expected_names.split()
    assert next(iter(submissions.values())).text == CORRECT_SUBMISSION


def test_warning_when_single_directory_may_contain_class(tmp_path):
    assert list(
        collect_by_student_label(
            write_files(tmp_path, prefix_paths("submissions", STUDENT_DIRECTORIES))
        )
    ) == ["submissions"]
    assert "if that is the class" in collect_download(tmp_path).warnings[0]


def test_later_upload_is_selected_or_noted(tmp_path):
    files = {
        "ann_1_10_week.py": PARTIAL_SUBMISSION,
        "ann_LATE_1_20_week.zip": build_zip({"hw/week.py": CORRECT_SUBMISSION}),
        "bo_2_11_week.py": PARTIAL_SUBMISSION,
        "bo_2_21_week_v2.py": CORRECT_SUBMISSION,
    }
    ann, bo = collect_by_student_label(write_files(tmp_path, files)).values()
    assert (ann.text, ann.late, bo.text) == (CORRECT_SUBMISSION, True, PARTIAL_SUBMISSION)
    assert "unclear" in bo.notes[0] and "week_v2.py came later" in bo.notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"ann/week/main.py": CORRECT_SUBMISSION, "ann/week10/week10.py": PARTIAL_SUBMISSION},
        {"ann/week/work.py": CORRECT_SUBMISSION, "ann/last/work.py": PARTIAL_SUBMISSION},
        {"ann_1_2_week.py": CORRECT_SUBMISSION, "ann_1_3_week.txt": PARTIAL_SUBMISSION},
    ],
)
def test_file_selection_prefers_closest_name(files, tmp_path):
    assert [
        submission.text
        for submission in collect_by_student_label(write_files(tmp_path, files)).values()
    ] == [CORRECT_SUBMISSION]


def test_same_student_name_in_two_downloads_stays_separate(tmp_path):
    write_files(
        tmp_path, {"a/ann/week.py": CORRECT_SUBMISSION, "b/ann/week.py": PARTIAL_SUBMISSION}
    )
    submissions = collect_download(tmp_path / "a", tmp_path / "b").submissions
    assert [(submission.student.name[-5:], submission.text) for submission in submissions] == [
        ("a/ann", CORRECT_SUBMISSION),
        ("b/ann", PARTIAL_SUBMISSION),
    ]


@pytest.mark.slow
def test_output_path_never_overwrites_or_hides_submission(tmp_path):
    write_files(
        tmp_path,
        {
            "week.py": DOUBLE_EXERCISE,
            "all/ann.py": CORRECT_SUBMISSION,
            "all/bo/week.py": PARTIAL_SUBMISSION,
        },
    )
    command = "check", "week.py", "all", "--by-student", "--force"
    process = run_trickfold(*command, "--csv", "all/ann.py", cwd=tmp_path)
    assert process.returncode == 2 and (tmp_path / "all/ann.py").read_text() == CORRECT_SUBMISSION
    assert "1 of 2 students" in run_trickfold(*command, "--feedback", "all/bo", cwd=tmp_path).stdout


def test_file_selection_in_repository_layouts(tmp_path):
    unrelated_files = {f"ann/old/{n}.py": "def other(): ..." for n in range(199)}
    directory = write_files(
        tmp_path / "class",
        {
            **unrelated_files,
            "ann/src/deep/week.py": PARTIAL_SUBMISSION,
            "ann/test_week.py": CORRECT_SUBMISSION,
            "ann/.git/week.py": CORRECT_SUBMISSION,
            "bo/one/week.py": PARTIAL_SUBMISSION,
            "bo/two/week.py": CORRECT_SUBMISSION,
            "cy/last/lists.py": "def other(): ...",
            "di/answers.py": CORRECT_SUBMISSION,
            "di/helpers.py": "x = 1",
            "ed.py": CORRECT_SUBMISSION,
            "flo/week.sml": SML_SUBMISSION,
            "../elsewhere/week.txt": SML_SUBMISSION,
        },
    )
    (directory / "gus").symlink_to(tmp_path / "elsewhere")
    (directory / "hal").symlink_to(tmp_path / "nowhere")
    (directory / "ivy").mkdir()
    submissions = collect_by_student_label(directory)
    assert [
        submission.file.removeprefix(f"{directory}/") for submission in submissions.values()
    ] == [
        *("ann/src/deep/week.py", "bo/one/week.py", "", "di/answers.py", "ed.py"),
        *("flo/week.sml", "gus/week.txt", "", ""),
    ]
    assert [
        student for student, submission in submissions.items() if "unclear" in str(submission.notes)
    ] == ["bo"]
    assert "lists.py" in submissions["cy"].text and "No such file" in submissions["hal"].text
    assert "is SML, but Python is required" in collect_by_student_label(directory, "py")["flo"].text


def test_zip_reading_enforces_limits_and_writes_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_STUDENT_FILES", 50)
    nested_zip = build_zip({"week.py": CORRECT_SUBMISSION})
    for _ in range(3):
        nested_zip = build_zip({"again.zip": nested_zip})
    files = {
        "big.zip": build_zip({"week.py": " " * 5_000_000}),
        "broken.zip": "PK not really",
        "climbs.zip": build_zip({"../../week.py": CORRECT_SUBMISSION}),
        "deep.zip": nested_zip,
        "many.zip": build_zip({f"{n}.py": "" for n in range(51)}),
    }
    submissions = collect_by_student_label(write_files(tmp_path / "class", files))
    expected_fragments = [
        "limit of 1 MB",
        "not a zip",
        CORRECT_SUBMISSION,
        "nested over 3",
        "limit of 50 files",
    ]
    assert [
        fragment in submission.text
        for fragment, submission in zip(expected_fragments, submissions.values(), strict=True)
    ] == [True] * 5
    assert sorted(path.name for path in tmp_path.rglob("*")) == sorted([*files, "class"])


@pytest.mark.slow
def test_by_student_writes_summary_gradebook_feedback_and_json(tmp_path):
    students = {
        "=ann_LATE_1_2_week.py": PARTIAL_SUBMISSION,
        "bo_2_3_week.py": CORRECT_SUBMISSION,
        "cy_3_4_a.pdf": "",
    }
    write_files(tmp_path, {"week.py": DOUBLE_EXERCISE, "all.zip": build_zip(students)})
    command = "check", "week.py", "all.zip", "--by-student"
    output_options = "--csv", "book.csv", "--feedback", "back"
    process = run_trickfold(*command, *output_options, cwd=tmp_path)
    assert process.returncode == 1 and process.stdout.splitlines() == [
        "=ann (1)      1/4  late; all.zip/=ann_LATE_1_2_week.py",
        "bo (2)        4/4  all.zip/bo_2_3_week.py",
        "cy (3)        -/4  never run: there is no code that we can read; found all.zip/cy_3_4_a.pdf",
        "1 of 3 students pass everything",
    ]
    gradebook = csv.DictReader((tmp_path / "book.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["id"], row["late"], row["score"]) for row in gradebook] == [
        *(("'=ann", "1", "yes", "1"), ("bo", "2", "", "4"), ("cy", "3", "", ""))
    ]
    assert "call:     double(1)" in (tmp_path / "back/ann_1.txt").read_text()
    assert len(list((tmp_path / "back").iterdir())) == 3
    second_run = run_trickfold(*command, *output_options[2:], cwd=tmp_path)
    assert (second_run.returncode, second_run.stdout) == (2, "") and "--force" in second_run.stderr
    rows = map(
        json.loads,
        run_trickfold(*command, "--json", "--lang", "sml", cwd=tmp_path).stdout.splitlines(),
    )
    assert [(row["student"], row["file"], row["score"], row["max_score"]) for row in rows] == [
        (name, None, 0, 4) for name in ("=ann", "bo", "cy")
    ]
