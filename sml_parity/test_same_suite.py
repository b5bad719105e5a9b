"""The SML suite and the pytest suite have the same names, calls and answers."""

import re
import shutil
from collections import Counter
from pathlib import Path

from trickfold.classroom.languages.sml.language import POLYML
from trickfold.classroom.types.descriptor import Scope

import test_hearts as python_suite
from helpers import for_each_compiler_unmarked, run_sml
from marked import collect_cases_by_task, load_cached_suite

HERE = Path(__file__).parent
COURSE_COUNTS = {
    "test_is_card_valid": 68,
    "test_are_all_cards_valid": 21,
    "test_card_score": 52,
    "test_total_score_of_card_list": 22,
    "test_total_score_of_player_list": 40,
    "test_total_card_count_for_all_players": 37,
    "test_is_correct_total_of_cards": 37,
    "test_is_shenanigans_detected": 37,
}


def python_cases():
    """The cases that pytest really runs, read off the test functions' own marks."""
    return [
        (
            task,
            task.declared_signature.argument_type.encode((argument,), Scope()),
            task.declared_signature.return_type.encode(answer, Scope()),
        )
        for task in load_cached_suite("hearts").exercise.tasks
        for argument, answer in getattr(python_suite, f"test_{task.name}").pytestmark[0].args[1]
    ]


def sml_call(task, case):
    return POLYML.format_task_call(
        task,
        [
            kind.format_sml(tree)
            for kind, tree in task.declared_signature.argument_type.get_typed_children(case)
        ],
    )


def python_side():
    return [
        (
            "ok",
            f"test_{task.name}",
            sml_call(task, case),
            task.declared_signature.return_type.format_sml(answer),
        )
        for task, case, answer in python_cases()
    ]


def test_every_submission_is_asked_the_courses_cases():
    asked = {
        name: {q.arguments for q in each}
        for name, each in collect_cases_by_task(load_cached_suite("hearts")).items()
    }
    assert all(case in asked[task.name] for task, case, _ in python_cases())


def sml_side(done):
    return [tuple(line.split("\t")) for line in done.stdout.splitlines() if "\ttest_" in line]


def test_python_has_the_courses_names_and_counts_in_order():
    assert [name for name in vars(python_suite) if name.startswith("test_")] == [*COURSE_COUNTS]
    assert list(Counter(name for _, name, _, _ in python_side()).items()) == [
        *COURSE_COUNTS.items()
    ]


def test_sml_defines_the_same_names_and_the_runner():
    names = re.findall(r"^fun (test_\w+)", (HERE / "test_hearts.sml").read_text(), re.M)
    assert names == [*COURSE_COUNTS, "test_hearts"]


@for_each_compiler_unmarked
def test_both_sides_make_the_same_calls_and_get_the_same_answers(compiler):
    done = run_sml(compiler, HERE / "test_hearts.sml")
    assert done.returncode == 0, done.stdout
    assert sml_side(done) == python_side()


@for_each_compiler_unmarked
def test_the_sml_suite_fails_a_wrong_function(compiler, tmp_path):
    (tmp_path / "hearts.sml").write_text((HERE / "hearts.sml").read_text().replace("~10", "10"))
    done = run_sml(compiler, Path(shutil.copy(HERE / "test_hearts.sml", tmp_path)))
    assert done.returncode == 1
    assert ("FAIL", "test_card_score", "card_score (Diamonds, Jack)", "10") in sml_side(done)


@for_each_compiler_unmarked
def test_hearts_sml_has_the_specified_types(compiler, tmp_path):
    (tmp_path / "types.sml").write_text(
        (HERE / "hearts.sml").read_text()
        + """
        structure Checked : sig
          datatype suit = Clubs | Diamonds | Hearts | Spades
          datatype rank = Jack | Queen | King | Ace | Num of int
          type card = suit * rank
          type player = card list
          val is_card_valid : card -> bool
          val are_all_cards_valid : card list -> bool
          val card_score : card -> int
          val total_score_of_card_list : card list -> int
          val total_score_of_player_list : player list -> int
          val total_card_count_for_all_players : player list -> int
          val is_correct_total_of_cards : player list -> bool
          val is_shenanigans_detected : player list -> bool
        end = Hearts;
        """
    )
    done = run_sml(compiler, tmp_path / "types.sml")
    assert done.returncode == 0, done.stdout
