"""Grading of the Hearts and Bridge exercises.

Starters fail, correct solutions pass, and each typical bug is attributed to the right function.
"""

import re
import subprocess
from functools import reduce
from pathlib import Path

import pytest

import trickfold
from trickfold.classroom import check
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.specification.loader import find_exercise
from trickfold.classroom.types.descriptor import Scope

from helpers import ROOT, for_each_compiler, run_sml
from marked import (
    collect_cases_by_task,
    collect_failures,
    for_each_language,
    grade_source,
    load_cached_suite,
)
from solutions import SOLUTIONS

EXERCISES = {name: find_exercise(name) for name in ("hearts", "bridge")}
VALID, ALL_VALID, SCORE, PILE, TOTAL, COUNT, FULL, SHENANIGANS = (
    task.name for task in EXERCISES["hearts"].tasks
)
LEGAL, WINNER, WON = (task.name for task in EXERCISES["bridge"].tasks)
# In the Python and SML solutions, each function in a chain calls the ones before it.
CALL_CHAINS = [
    (VALID, ALL_VALID),
    (SCORE, PILE, TOTAL, SHENANIGANS),
    (COUNT, FULL),
    (LEGAL,),
    (WINNER, WON),
]


def grade_mutant(language, old, new, game="hearts", timeout=20):
    """Return the marks for the solution to `game` with its only `old` replaced by `new`."""
    source = SOLUTIONS[f"{game}.{language.suffix}"]
    assert source.count(old) == 1
    return grade_source(language, source.replace(old, new), game, timeout)


def assert_failure_attributed(language, name, old, new):
    """Assert that replacing `old` by `new` fails task `name`, and no others but its callers."""
    game = "bridge" if name in (LEGAL, WINNER, WON) else "hearts"
    result = grade_mutant(language, old, new, game)
    (chain,) = [chain for chain in CALL_CHAINS if name in chain]
    assert name in collect_failures(result)
    assert set(collect_failures(result)) <= set(chain[chain.index(name) :])
    assert result.functions[name].call.startswith(name)


@pytest.mark.slow
@for_each_language
@pytest.mark.parametrize("game", EXERCISES)
def test_starter_is_unimplemented_and_solution_passes(language, game):
    starter_result = grade_source(
        language, LANGUAGES[language.suffix].format_starter(load_cached_suite(game)), game
    )
    assert collect_failures(starter_result) == {
        task.name: "unimplemented" for task in EXERCISES[game].tasks
    }
    assert (
        collect_failures(grade_source(language, SOLUTIONS[f"{game}.{language.suffix}"], game)) == {}
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (VALID, "2 <= card.value", "1 <= card.value"),
        (VALID, "2 <= card.value <= 10", "card.value not in (1, 11, 425, -10, 231)"),
        (VALID, "2 <= card.value", "2 <= abs(card.value)"),
        (VALID, "2 <= card.value", "(card.value == 0 or 2 <= card.value) and card.value"),
        (ALL_VALID, "all(map(is_card_valid, cards))", "any(map(is_card_valid, cards))"),
        (ALL_VALID, "is_card_valid, cards)", "is_card_valid, cards[:52])"),
        (
            ALL_VALID,
            "is_card_valid, cards))",
            "is_card_valid, cards)) and len(set(cards)) == len(cards)",
        ),
        (SCORE, "return -10", "return 10"),
        (SCORE, "card == Card(Suit.SPADES, Face.QUEEN)", "card.rank == Face.QUEEN"),
        (PILE, "map(card_score, cards)", "map(card_score, set(cards))"),
        (PILE, "map(card_score, cards)", "map(card_score, cards[:100])"),
        (PILE, "sum(map(card_score, cards))", "max(0, sum(map(card_score, cards)))"),
        (TOTAL, "total_score_of_card_list, players)", "total_score_of_card_list, players[:13])"),
        (
            TOTAL,
            "map(total_score_of_card_list, players)",
            "set(map(total_score_of_card_list, players))",
        ),
        (COUNT, "sum(map(len, players))", "len({card for player in players for card in player})"),
        (COUNT, "sum(map(len, players))", "len(players) * len(players[0]) if players else 0"),
        (FULL, "== 52", ">= 52"),
        (FULL, "== 52", "in range(52, 105, 52)"),
        (FULL, "== 52", "== 52 and all(players)"),
        (SHENANIGANS, "!= 16", "< 16"),
        (SHENANIGANS, "!= 16", "not in (16, -16)"),
        (SHENANIGANS, "!= 16", "!= 16 or not is_correct_total_of_cards(players)"),
        (LEGAL, "follows or trumps or hand", "follows or hand"),
        (LEGAL, "follows or trumps or hand", "follows + trumps or hand"),
        (LEGAL, "if suit_led is None:", "if False:"),
        (WINNER, "card.suit == led, ", ""),
        (WINNER, "card.value))", "card.value % 14))"),
        (WINNER, "card.value))", "str(card.rank)))"),
        (WINNER, "trick.leader + ", ""),
        (WON, "return winner, ", "return lead, "),
        (WON, "range(0, len(played), 4)", "range(0, 52, 4)"),
    ],
)
@pytest.mark.slow
def test_python_bug_is_attributed_to_mutated_function(name, old, new):
    assert_failure_attributed(PYTHON, name, old, new)


@pytest.mark.slow
@for_each_compiler
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (VALID, "value <= 10", "value < 10"),
        (VALID, "2 <= value", "2 <= abs value"),
        (ALL_VALID, "List.all is_card_valid cards", "null cards orelse is_card_valid (hd cards)"),
        (SCORE, "~10", "10"),
        (SCORE, "(Spades, Queen)", "(spades, Queen)"),  # a variable pattern, not the constructor
        (PILE, "sum_of card_score cards", "card_score (hd cards) + sum_of card_score (tl cards)"),
        (TOTAL, "sum_of total_score_of_card_list", "sum_of (abs o total_score_of_card_list)"),
        (COUNT, "sum_of length players", "13 * length players"),
        (FULL, "= 52", ">= 52"),
        (SHENANIGANS, "<> 16", "< 16"),
        (LEGAL, "prefer trump (prefer suit_led hand)", "prefer suit_led (prefer trump hand)"),
        (WINNER, "value Ace = 14", "value Ace = 1"),
        (WON, "{turn = winner,", "{turn = next turn,"),
    ],
)
def test_sml_bug_is_attributed_to_mutated_function(compiler, name, old, new):
    assert_failure_attributed(compiler, name, old, new)


def test_python_counterexample_is_minimal_valid_and_executable():
    mark = grade_mutant(PYTHON, "return -10", "return 10").functions[TOTAL]
    assert mark.call == f"{TOTAL}([[Card(Suit.DIAMONDS, Face.JACK)]])"
    assert (mark.expected, mark.actual) == ("-10", "10")
    assert "it calls card_score, which fails too" in mark.message
    assert eval(mark.call, vars(trickfold) | vars(trickfold.hearts)) == -10


@for_each_compiler
def test_sml_counterexample_is_executable(compiler, tmp_path):
    mark = grade_mutant(compiler, "value Ace = 14", "value Ace = 1", "bridge").functions[WINNER]
    sml_assertion = (
        f"; open Bridge; val () = if {mark.call} = {mark.expected} then () else raise Empty;"
    )
    (tmp_path / "paste.sml").write_text(SOLUTIONS["bridge.sml"] + sml_assertion)
    assert run_sml(compiler, tmp_path / "paste.sml").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("new", "verdict", "expected_text"),
    [
        ("return 1 / 0", "crashed", "ZeroDivisionError: division by zero (line 23)"),
        ("raise SystemExit", "crashed", "SystemExit"),
        ("import os; os._exit(0)", "crashed", "ended the process"),
        ("return bytearray(1 << 30)", "crashed", "MemoryError"),
        ("while True: print('x' * 999)", "crashed", "it printed over"),
        (
            "return 1.0 * sum(map(len, players))",
            "wrong",
            "0.0 of type float, but the type should be int",
        ),
        ("n = sum(map(len, players)); players.clear(); return n", "wrong", "changes its argument"),
        ("print('value 0'); return sum(map(len, players))", "wrong", "right, but it prints"),
        ("print('done'); return -1", "wrong", "wrong answer; also, it prints"),
        (f"import trickfold; return trickfold.hearts.{COUNT}(players)", "wrong", "trickfold's own"),
    ],
)
def test_python_error_fails_only_function_and_caller(new, verdict, expected_text):
    result = grade_mutant(PYTHON, "return sum(map(len, players))", new)
    assert collect_failures(result)[COUNT] == verdict
    assert expected_text in result.functions[COUNT].message
    assert set(collect_failures(result)) <= {COUNT, FULL}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("def is_correct_total_of_cards(", "def is_correct_total(", "missing"),
        (
            "def is_correct_total_of_cards(players",
            "def is_correct_total_of_cards(players, n",
            "crashed",
        ),
        (
            "total_card_count_for_all_players(players) == 52",
            "int(sum(map(len, players)) == 52)",
            "wrong",
        ),
    ],
)
def test_python_function_fails_with_wrong_name_or_signature(old, new, verdict):
    assert collect_failures(grade_mutant(PYTHON, old, new)) == {FULL: verdict}


@for_each_compiler
@pytest.mark.parametrize(
    ("old", "new", "verdict", "expected_text"),
    [
        ("fun is_correct_total_of_cards", "fun is_correct", "missing", "not defined"),
        (
            f"{FULL} (players : player list)",
            f"{FULL} n players",
            "no-compile",
            "player list -> bool",
        ),
        ("players = 52", "(hd players :: tl players) = 52", "crashed", "Empty"),
        ("players = 52", 'players = (print "value true\\n"; 52)', "wrong", "it prints"),
    ],
)
def test_sml_error_fails_only_its_function(compiler, old, new, verdict, expected_text):
    result = grade_mutant(compiler, old, new)
    assert collect_failures(result) == {FULL: verdict}
    assert expected_text in result.functions[FULL].message


@pytest.mark.slow
@for_each_language
def test_infinite_loop_fails_only_its_function(language):
    loop = (
        "next(n for n in iter(int, 1) if n)"
        if language is PYTHON
        else "let fun f n = f n in f 0 end"
    )
    result = grade_mutant(language, "= 52", f"= {loop}", timeout=2)
    assert collect_failures(result) == {FULL: "timeout"}
    assert result.functions[FULL].call


@pytest.mark.slow
@for_each_compiler
def test_sml_infinite_recursion_times_out_or_crashes(compiler):
    result = grade_mutant(compiler, "= 52", "= let fun f n = 1 + f n in f 0 end", timeout=3)
    assert collect_failures(result) in ({FULL: "timeout"}, {FULL: "crashed"})


@pytest.mark.slow
@for_each_language
@pytest.mark.parametrize("typo", ["= = 52 )", "= (52", "!! 52", '= "52'])
def test_syntax_error_fails_only_its_function(language, typo):
    result = grade_mutant(language, "= 52", typo)
    source = SOLUTIONS[f"hearts.{language.suffix}"]
    line = source[: source.index("= 52")].count("\n") + 1
    assert collect_failures(result) == {FULL: "no-compile"}
    assert result.functions[FULL].message.startswith(
        (f"ann.{language.suffix}:{line}", f"ann.sml:{line - 1}")
    )
    assert not any(word in str(result) for word in ("Trickfold", "submission", "reached"))


@for_each_language
def test_helper_compile_error_fails_dependent_functions(language):
    result = grade_mutant(language, "13", "13 +* 1")
    assert collect_failures(result) == dict.fromkeys(CALL_CHAINS[1], "no-compile")
    assert result.functions[TOTAL].message.startswith("it needs card_score, which failed:\nann.")


LOAD_ERRORS = [
    ("def spare(:\n    pass", "fun spare x = x +", "ann."),
    (
        "assert card_score(Card(Suit.CLUBS, Num(2))) == 1",
        "val 1 = card_score (Clubs, Num 2)",
        "raised",
    ),
    ("cards = input()", "val cards = 1 div 0", "raised"),
    ("raise SystemExit", "val () = OS.Process.terminate OS.Process.success", "ann."),
    ("while True: pass", "val () = while true do ()", "did not finish"),
    ("import numpy_that_is_not", 'val _ = use "other.sml"', " hand"),
    ('"""never closed', "(* never closed", "ann."),
]


@pytest.mark.slow
@for_each_language
@pytest.mark.parametrize(("python", "sml", "expected_text"), LOAD_ERRORS)
def test_load_error_does_not_fail_independent_tasks(language, python, sml, expected_text):
    source = SOLUTIONS[f"hearts.{language.suffix}"]
    prefix, anchor, suffix = source.partition(
        "def is_corr" if language is PYTHON else "  fun is_corr"
    )
    result = grade_source(
        language,
        f"{prefix}{python if language is PYTHON else '  ' + sml}\n{anchor}{suffix}",
        seconds=1,
    )
    assert collect_failures(result) == {}
    (note,) = result.notes
    assert expected_text in note and note.startswith(
        f"ann.{language.suffix}:{prefix.count(chr(10)) + 1}"
    )


@for_each_language
def test_hearts_tasks_all_fail_when_file_prints_on_load(language):
    extra = "print(1)" if language is PYTHON else 'val () = print "1"'
    result = grade_source(language, SOLUTIONS[f"hearts.{language.suffix}"] + extra)
    assert [mark.verdict for mark in result.functions.values()] == ["wrong"] * 8


@for_each_compiler
def test_sml_use_of_unsubmitted_file_is_reported(compiler):
    result = grade_source(
        compiler, 'use "cards.sml";\nfun card_score (Hearts, Num _) = 1 | card_score _ = 0'
    )
    assert "uses cards.sml, which was not handed in" in result.functions[SCORE].message


@for_each_compiler
def test_sml_failed_definition_still_shadows_earlier_binding(compiler):
    result = grade_mutant(
        compiler, "  fun total_card", "  fun length xs = 1 + true\n  fun total_card"
    )
    assert collect_failures(result) == {COUNT: "no-compile", FULL: "no-compile"}
    assert "it needs length" in result.functions[FULL].message


@pytest.mark.slow
@for_each_compiler
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  fun are_all", "  (* the structure of the list *)\n  fun are_all"),
        ("  fun are_all", "  fun spare x = let val y = x in y\n  fun are_all"),
        ("  fun are_all", "  fun spare x = let val y = (x val z = y in z end\n  fun are_all"),
        ("  fun are_all", "  fun spare x = x end\n  fun are_all"),
        (
            "  fun are_all",
            "  infix 5 ++ fun a ++ b = a @ b\n  val _ = hd []\n  val _ = [1] ++ []\n  fun are_all",
        ),
        ("\nend", "\nend;\nval true = Hearts.card_score (Hearts.Clubs, Hearts.Ace) = 1;\n1 + 1;"),
        ("\nend", ""),
    ],
)
def test_sml_tasks_pass_despite_irregular_surrounding_code(compiler, old, new):
    result = grade_mutant(compiler, old, new)
    assert collect_failures(result) == {} and len(result.notes) == ("(*" not in new)


def test_missing_function_message_suggests_similar_name():
    result = grade_source(PYTHON, SOLUTIONS["hearts.py"].replace("card_score", "cardscore"))
    assert collect_failures(result) == {SCORE: "missing"}
    assert "did you mean cardscore" in result.functions[SCORE].message


def test_type_error_includes_module_when_type_names_match():
    foreign_bool = "type('bool', (), {'__module__': 'numpy'})()"
    result = grade_mutant(PYTHON, "total_card_count_for_all_players(players) == 52", foreign_bool)
    assert "of type numpy.bool, but the type should be bool" in result.functions[FULL].message


def test_state_between_calls_is_reported():
    body = "seen += sum(players, []); return len(seen)"
    stateful = f"def {COUNT}(players, seen=[]): {body}\ndef f(players):"
    assert (
        "keeps state between calls"
        in grade_mutant(PYTHON, f"def {COUNT}(players):", stateful).functions[COUNT].message
    )


@pytest.mark.slow
def test_total_timeout_reports_no_counterexample():
    mark = grade_mutant(
        PYTHON, "== 52", "== (__import__('time').sleep(0.02) or 52)", timeout=1
    ).functions[FULL]
    assert (mark.verdict, mark.message, mark.call) == (
        "timeout",
        "all its cases together took over 1 s",
        "",
    )


@for_each_compiler
def test_shrunk_counterexample_is_minimal(compiler):
    result = grade_mutant(compiler, "(Spades, Queen)", "(Spades, queen)")
    assert (
        result.functions[TOTAL].call.count("(Spades")
        == result.functions[TOTAL].call.count(",")
        == 1
    )
    assert result.functions[SHENANIGANS].call.count("(") <= 5


def test_hearts_assignment_passes_functional_style_check():
    assert check("hearts", ROOT / "src/trickfold/hearts/assignment.py", functional=True)


@for_each_compiler
def test_sml_top_level_solution_passes_when_shadowing_basis(compiler):
    body = SOLUTIONS["hearts.sml"].replace("structure Hearts = struct", "").removesuffix("end\n")
    extra = "(* Zoë ♥ *) fun print x = x  fun list x = x  val card = 0  structure List = struct end"
    assert collect_failures(grade_source(compiler, body + extra)) == {}


@for_each_compiler
@pytest.mark.parametrize(
    "replacements",
    [
        {"= struct": "= (* mine *) struct"},
        {
            "structure Hearts": "structure Hw1",
            "\nend": "\nend structure T = struct val card_score = 0 end",
        },
        {
            "structure Hearts": "structure Cards",
            "fun is_card": "end structure Hearts = struct local open Cards in fun is_card",
            "\nend": "\nend end",
        },
    ],
)
def test_sml_solution_passes_in_alternative_structures(compiler, replacements):
    source = reduce(
        lambda text, replacement: text.replace(*replacement),
        replacements.items(),
        SOLUTIONS["hearts.sml"],
    )
    assert collect_failures(grade_source(compiler, source)) == {}


def test_imported_and_unimplemented_functions_are_reported():
    source = "from trickfold import *\n" + SOLUTIONS["hearts.py"].replace(f"def {VALID}", "def f")
    result = grade_source(PYTHON, source.replace("return -10", "raise NotImplementedError"))
    assert "imported, not written" in result.functions[VALID].message
    assert (
        result.functions[PILE].message
        == "it calls card_score, which raises NotImplementedError (line 14)"
    )


def test_python_solution_passes_with_recursion_main_block_or_reordered_result():
    recursive = f"card_score(cards[0]) + {PILE}(cards[1:]) if cards else 0"
    main = "\nif __name__ == '__main__':\n    print(1)"
    assert (
        collect_failures(grade_mutant(PYTHON, "sum(map(card_score, cards))", recursive + main))
        == {}
    )
    assert (
        collect_failures(grade_mutant(PYTHON, "return hand", "return tuple(hand[::-1])", "bridge"))
        == {}
    )


def test_worker_is_isolated_and_cleaned_up(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "1")
    source = """
import os, subprocess
assert "GRADER_SECRET" not in os.environ
sleeper = subprocess.Popen(["sleep", "60"])
print(sleeper.pid, os.getcwd())
"""
    result = grade_source(PYTHON, source + "def f(): return 1", "def f() -> int: return 1")
    pid, working_directory = re.search(r"'(\d+) (.*)..'", result.notes[0]).groups()
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    assert state.strip()[:1] in ("", "Z")
    assert not Path(working_directory).exists()


def test_invalid_cards_are_generated_only_for_validity_tasks():
    def is_valid(value):
        return (
            all(map(is_valid, value))
            if isinstance(value, list | tuple)
            else value in trickfold.DECK
        )

    arguments_by_task = {
        task.name: [
            task.declared_signature.argument_type.decode(case.arguments, Scope())
            for case in collect_cases_by_task(load_cached_suite("hearts"))[task.name]
        ]
        for task in EXERCISES["hearts"].tasks
    }
    assert [name for name in arguments_by_task if not is_valid(arguments_by_task[name])] == [
        VALID,
        ALL_VALID,
    ]
