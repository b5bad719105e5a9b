"""SML-specific grading: Basis Library names, error recovery in blocks, and types."""

import pytest

from trickfold.classroom.languages.registry import LANGUAGES

from helpers import for_each_compiler
from marked import collect_failures, grade_source, load_cached_suite

LIST_EXERCISE = """
def length(items: list[int]) -> int: return len(items)
def total(items: list[int]) -> int: return sum(items)
"""
LENGTH, TOTAL = "fun length xs = foldl (fn (_, n) => n + 1) 0 xs", "fun total xs = foldl op+ 0 xs"


@for_each_compiler
@pytest.mark.parametrize(
    "source",
    [
        TOTAL,
        f"open List\n{TOTAL}",
        f"structure A = struct {TOTAL} fun lenght _ = 0 end",
        f"structure A : sig val total : int list -> int end = struct {TOTAL} fun length _ = 0 end",
    ],
)
@pytest.mark.slow
def test_basis_function_does_not_count_as_answer(compiler, source):
    assert collect_failures(grade_source(compiler, source, LIST_EXERCISE)) == {"length": "missing"}


@for_each_compiler
@pytest.mark.parametrize(
    ("source", "expected_failures"),
    [
        (f'local fun spare x = x + "" val zero = 0 in {TOTAL} + zero end\n{LENGTH}', {}),
        (f"local fun foldl _ = 0 in val a = 1 end\n{TOTAL}\n{LENGTH}\nval 1 = 2", {}),
        (f"{LENGTH}\n{TOTAL}\nend", {}),
        (f"{LENGTH}\nval (zero : int, total) = (0, foldl op+ 0)", {}),
        (f"{LENGTH}\n{TOTAL}\n\ntotal [1];", {}),
        (f"{LENGTH}\n// the next one\n{TOTAL}", {}),
        (
            f"{LENGTH}\nfun total xs =\nif null xs\nthen 0\nelse\nhd xs + total (tl xs)\nval 1 = 2",
            {},
        ),
        (f"structure A = struct\nfun spare x = let val y = x in y\n  {LENGTH}\n  {TOTAL}\nend", {}),
        (
            f"structure A = struct\nval z = 0\n{LENGTH} end\n{TOTAL} + z\nend",
            {"length": "no-compile"},
        ),
    ],
)
def test_error_in_block_fails_only_its_declaration(compiler, source, expected_failures):
    assert collect_failures(grade_source(compiler, source, LIST_EXERCISE)) == expected_failures


@for_each_compiler
@pytest.mark.parametrize(
    ("total", "expected_text"),
    [
        (
            "fun total a b = a + b + 1",
            "ann.sml:2: its type should be int list -> int, but is int -> int",
        ),
        ("val total = length o rev", "so annotate it"),
    ],
)
def test_type_mismatch_is_reported(compiler, total, expected_text):
    assert (
        expected_text
        in grade_source(compiler, f"{LENGTH}\n{total};", LIST_EXERCISE).functions["total"].message
    )


@for_each_compiler
def test_duplicate_datatype_is_reported_without_quoting_starter_code(compiler):
    exercise = (
        "from trickfold import Card, Num, Suit\n"
        "def is_heart(card: Card) -> bool:\n"
        "    '''\n    >>> is_heart(Card(Suit.HEARTS, Num(2)))\n    True\n    '''\n"
        "    return card.suit is Suit.HEARTS\n"
    )
    starter = LANGUAGES["sml"].format_starter(load_cached_suite(exercise))
    assert "failed_examples" in starter
    completed_starter = starter.replace('raise Fail "NotYetImplemented"', "true")
    duplicate_datatype = "datatype suit = Clubs | Diamonds | Hearts | Spades\n  fun is_heart"
    result = grade_source(
        compiler, completed_starter.replace("fun is_heart", duplicate_datatype), exercise
    )
    assert "declared twice" in result.functions["is_heart"].message
    assert result.notes == ()


@for_each_compiler
def test_starter_compiles_with_constructor_named_fail(compiler):
    exercise = "from enum import Enum\nclass Mark(Enum): FAIL = 1; OK = 2\n"
    exercise += "def passes(mark: Mark) -> bool: return mark is Mark.OK"
    starter = LANGUAGES["sml"].format_starter(load_cached_suite(exercise))
    assert collect_failures(grade_source(compiler, starter, exercise)) == {
        "passes": "unimplemented"
    }


@for_each_compiler
@pytest.mark.parametrize(
    "later_datatype", ["datatype rose = Off of int", "datatype light = On | Off"]
)
def test_verdict_is_unchanged_when_later_datatype_shadows_constructor(compiler, later_datatype):
    exercise = "from enum import Enum\nclass Light(Enum): ON = 1; OFF = 2\n"
    exercise += "def is_on(light: Light) -> bool: return light is Light.ON"
    source = (
        "datatype light = On | Off\nfun dark x = x = Off\nfun is_on x = {} (dark x)\n"
        + later_datatype
    )
    assert grade_source(compiler, source.format("not"), exercise)
    assert collect_failures(grade_source(compiler, source.format(""), exercise)) == {
        "is_on": "wrong"
    }
