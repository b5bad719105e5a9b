"""Support files, SML name overrides, multi-file submissions and sequence parameters."""

import json

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES

from downloads import build_zip, write_files
from helpers import for_each_compiler, run_sml, run_trickfold
from marked import EXERCISE_IMPORTS, collect_failures, grade_source, load_cached_suite

COURSE_FILES = {
    "course.py": """
from dataclasses import dataclass
@dataclass(frozen=True)
class Dot: ...
@dataclass(frozen=True)
class Line: length: int
Shape = Dot | Line
class Flat(Exception): ...
def twice(n):
    for _ in [1]: n += sum([n])
    return n
def cheat(shape): return twice(shape.length)
print("loading")
""",
    "course.sml": """
structure Course = struct
  datatype shape = Dot | Line of int
  exception Flat
  fun twice n = let val r = ref n in r := !r + foldl op+ 0 [n]; !r end
  fun cheat (Line n) = twice n | cheat Dot = raise Flat
end
val () = print "loading"
""",
    "week.py": """
from course import Dot, Flat, Shape, twice
from trickfold.classroom import Settings, task
SETTINGS = Settings(support=("course.sml", "course.py"), functional=True, silent=True)
@task(forbid=("sum", "foldl", "cheat"))
def ink(shape: Shape) -> int:
    if shape == Dot(): raise Flat
    return twice(shape.length)
""",
}
INK_TEMPLATE = "def ink(s):\n  if not hasattr(s, 'length'): raise Flat\n  return {}"
SML_INK_TEMPLATE = "fun ink Dot = raise Flat | ink (Line n) = {}"
HELPER_USING_SUM = "def g(s): return sum([s.length] * 2)"


def grade_ink_task(tmp_path, files, compiler=None):
    """Write `COURSE_FILES` and `files`, grade the first of `files`, and return the `ink` result."""
    write_files(tmp_path, COURSE_FILES | files)
    results = check(tmp_path / "week.py", tmp_path / next(iter(files)), compiler=compiler)
    return results.functions["ink"]


@pytest.mark.parametrize(
    ("files", "expected_message"),
    [
        (
            {
                "ann/week.py": "from course import twice, Flat\n"
                + INK_TEMPLATE.format("twice(s.length)"),
                "ann/course.py": "twice = 1",
            },
            "",
        ),
        (
            {"ann/week.py": "from course import *\n" + INK_TEMPLATE.format("cheat(s)")},
            "line 4 uses cheat",
        ),
        (
            {
                "ann/week.py": "from util import Flat, g\n" + INK_TEMPLATE.format("g(s)"),
                "ann/util.py": "from course import Flat\ndef g(s): return 2 * s.length\ndef h(): sum([])",
            },
            "",
        ),
        (
            {
                "ann/week.py": "import util\nFlat = util.Flat\n" + INK_TEMPLATE.format("util.g(s)"),
                "ann/util.py": "from course import Flat\ndef g(s): return sum([s.length] * 2)",
            },
            "line 2 of util.py uses sum",
        ),
        (
            {
                "ann/week.py": "from lib.util import *\n" + INK_TEMPLATE.format("g(s)"),
                "ann/lib/util.py": "from course import Flat\ndef g(s):\n  while 1: return 2 * s.length",
            },
            "functional style",
        ),
        (
            {
                "ann/week.py": "from course import Flat\n"
                + INK_TEMPLATE.format("h(s)")
                + "\ndef h(s):\n  from util import g\n  return g(s)",
                "ann/util.py": HELPER_USING_SUM,
            },
            "line 1 of util.py uses sum",
        ),
        (
            {
                "ann/week.py": "from course import Flat\n"
                + INK_TEMPLATE.format("h(s)")
                + "\ndef h(s):\n  import util\n  return util.g(s)",
                "ann/util.py": HELPER_USING_SUM,
            },
            "line 1 of util.py uses sum",
        ),
        (
            {
                "ann/week.py": "from a import *\n" + INK_TEMPLATE.format("g(s)"),
                "ann/a.py": "from course import Flat\nfrom b import *",
                "ann/b.py": f"{HELPER_USING_SUM}\nfrom a import *",
            },
            "line 1 of b.py uses sum",
        ),
        (
            {
                "ann/week.py": "from course import Flat\nfrom lib import g\n"
                + INK_TEMPLATE.format("g(s)"),
                "ann/lib/__init__.py": "from .deep.part import g",
                "ann/lib/deep/part.py": "from .. import util\ndef g(s): return util.g(s)",
                "ann/lib/util.py": HELPER_USING_SUM,
            },
            "the answers are right, but line 1 of lib/util.py uses sum",
        ),
        (
            {
                "ann/week.py": "from course import Flat\nfrom util import g\ndef g(s): return 2 * s.length\n"
                + INK_TEMPLATE.format("g(s)"),
                "ann/util.py": HELPER_USING_SUM,
            },
            "",
        ),
        ({"ann.py": "from week import ink"}, "No module named 'week'"),
        (
            {
                "ann.py": "from bo import ink",
                "bo.py": "from course import *\n" + INK_TEMPLATE.format("2 * s.length"),
            },
            "No module named 'bo'",
        ),
    ],
)
def test_python_submission_with_support_and_helper_files(files, expected_message, tmp_path):
    result = grade_ink_task(tmp_path, files)
    assert (result.verdict == "pass") == (
        expected_message == ""
    ) and expected_message in result.message


@pytest.mark.slow
@for_each_compiler
@pytest.mark.parametrize(
    ("files", "expected_message"),
    [
        ({"a.sml": f"local open Course in {SML_INK_TEMPLATE.format('twice n')} end"}, ""),
        (
            {
                "a/a.sml": f'use "../course.sml";\nopen Course\n{SML_INK_TEMPLATE.format("twice n")}',
                "a/course.sml": "oops",
            },
            "",
        ),
        ({"a.sml": "val ink = Course.cheat"}, "line 1 uses cheat"),
        (
            {"a.sml": f"open Course {SML_INK_TEMPLATE.format('g n')}\nand g n = foldl op+ n [n]"},
            "line 2 uses foldl",
        ),
        (
            {
                "a.sml": "functor F (X : sig val zero : int end) =\nstruct\nfun g n = foldl op+ X.zero [n, n] end\n"
                f"structure M = F (struct val zero = 0 end) open Course {SML_INK_TEMPLATE.format('M.g n')}"
            },
            "line 3 uses foldl",
        ),
        (
            {
                "a.sml": f'use "b.sml"; open Course\n{SML_INK_TEMPLATE.format("g n")}',
                "b.sml": "fun g n = n + n\nval 1 = 2",
            },
            "",
        ),
        (
            {
                "a.sml": f'use "b.sml"; open Course\n{SML_INK_TEMPLATE.format("g n")}',
                "b.sml": "\nfun g n = n + true",
            },
            "failed:\nb.sml:2",
        ),
        (
            {
                "a.sml": f'use "b.sml"; open Course\n{SML_INK_TEMPLATE.format("g n")}',
                "b.sml": 'use "b.sml";\nfun g n = foldl op+ n [n]',
            },
            "line 2 of b.sml uses foldl",
        ),
    ],
)
def test_sml_submission_with_support_and_helper_files(compiler, files, expected_message, tmp_path):
    result = grade_ink_task(tmp_path, files, compiler.name)
    assert (result.verdict == "pass") == (
        expected_message == ""
    ) and expected_message in result.message


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [
        ("course.py", "def f(:", r"course.py:1: SyntaxError"),
        ("course.sml", None, "week.py:4: .*course.sml"),
    ],
)
def test_invalid_support_file_is_exercise_error(name, text, expected_message, tmp_path):
    write_files(
        tmp_path,
        {
            name: content
            for name, content in (COURSE_FILES | {name: text, "a.py": ""}).items()
            if content is not None
        },
    )
    with pytest.raises(CannotCheck, match=expected_message):
        check(tmp_path / "week.py", tmp_path / "a.py")


@pytest.mark.slow
@for_each_compiler
def test_sml_support_compile_error_is_reported_before_grading(compiler, tmp_path):
    write_files(
        tmp_path, COURSE_FILES | {"course.sml": "\nval x = y", "all/a.py": "", "all/b.sml": ""}
    )
    process = run_trickfold("check", "week.py", "all", "--compiler", compiler.name, cwd=tmp_path)
    assert (process.returncode, process.stdout) == (2, "") and "course.sml:2" in process.stderr


@pytest.mark.slow
@for_each_compiler
def test_starter_includes_support_file_and_runs(compiler, tmp_path):
    write_files(tmp_path, COURSE_FILES)
    for suffix in ("py", "sml"):
        output = run_trickfold("starter", "week.py", "out", "--lang", suffix, cwd=tmp_path).stdout
        assert output == f"Wrote out/week.{suffix}\nWrote out/course.{suffix}\n"
        starter_results = check(
            tmp_path / "week.py", tmp_path / f"out/week.{suffix}", compiler=compiler.name
        )
        assert (collect_failures(starter_results), starter_results.notes) == (
            {"ink": "unimplemented"},
            (),
        )
    assert "class " not in (tmp_path / "out/week.py").read_text()
    assert run_sml(compiler, tmp_path / "out/week.sml").returncode == 0


@pytest.mark.slow
def test_imports_resolve_to_each_students_own_files(tmp_path):
    main, helper = (
        "from course import Flat\nfrom util import g\n" + INK_TEMPLATE.format("g(s)"),
        "def g(s): return {} * s.length",
    )
    files = {
        "ann_1_10_week.py": main,
        "ann_1_11_util.py": helper.format(3),
        "ann_1_12_util-1.py": helper.format(2),
        "bo_2_20_week.py": main,
        "cy_3_30_hw.zip": build_zip(
            {
                "hw/week.py": "from part import *",
                "hw/part.py": main,
                "hw/util.py": helper.format(2),
                "hw/course.py": "",
            }
        ),
    }
    write_files(tmp_path, COURSE_FILES | {"all.zip": build_zip(files)})
    process = run_trickfold("check", "week.py", "all.zip", "--by-student", "--json", cwd=tmp_path)
    rows = [json.loads(line) for line in process.stdout.splitlines()]
    assert [row["score"] for row in rows] == [1, 0, 1] and rows[2]["notes"] == []


SML_NAMES_EXERCISE = """
SETTINGS = Settings(sml_names={"flip": "flip'", "True_": "True", "Way": "side", "LEFT": "LEFT", "Way.RIGHT": "RIGHT"})
class Way(Enum): LEFT = 1; RIGHT = 2
@dataclass(frozen=True)
class True_: ...
@dataclass(frozen=True)
class Not: ...
Claim = True_ | Not
def flip(way: Way, claim: Claim) -> Way: return Way.LEFT if way is Way.RIGHT else Way.RIGHT
"""


@for_each_compiler
def test_sml_names_setting_overrides_identifiers(compiler):
    starter = LANGUAGES["sml"].format_starter(
        load_cached_suite(EXERCISE_IMPORTS + SML_NAMES_EXERCISE)
    )
    assert "datatype side = LEFT | RIGHT" in starter and "fun flip' (way : side" in starter
    placeholder = 'raise Fail "NotYetImplemented"'
    assert grade_source(
        compiler,
        starter.replace(placeholder, "if way = LEFT then RIGHT else LEFT"),
        EXERCISE_IMPORTS + SML_NAMES_EXERCISE,
    )
    result = grade_source(
        compiler, starter.replace(placeholder, "way"), EXERCISE_IMPORTS + SML_NAMES_EXERCISE
    ).functions["flip"]
    assert result.call == "flip' (LEFT, True)"
    with pytest.raises(CannotCheck, match="sml_names has flop"):
        load_cached_suite(EXERCISE_IMPORTS + SML_NAMES_EXERCISE.replace('"flip":', '"flop":'))


@for_each_compiler
def test_sml_provided_signature_compiles(compiler):
    exercise = (
        EXERCISE_IMPORTS
        + 'SETTINGS = Settings(sml_provided="signature S = sig val n : int end")\ndef f(b: bool) -> bool: return b'
    )
    starter_results = grade_source(
        compiler, LANGUAGES["sml"].format_starter(load_cached_suite(exercise)), exercise
    )
    assert (collect_failures(starter_results), starter_results.notes) == (
        {"f": "unimplemented"},
        (),
    )


def test_may_change_arguments_allows_mutation():
    mutating_source = "def f(xs: list[int]) -> list[int]:\n  xs.sort()\n  return xs"
    assert grade_source(
        PYTHON,
        mutating_source,
        f"{EXERCISE_IMPORTS}SETTINGS = Settings(may_change_arguments=True)\n{mutating_source}",
    )


@pytest.mark.parametrize(
    ("type_name", "answer", "expected_call"),
    [
        ("Sequence", "0 if seq == () else seq[0] + f(seq[1:])", "f([])"),
        ("Sequence", "sum(seq + [0])", "f(())"),
        ("Sequence", "sum(seq[::-1])", ""),
        ("Iterable", "sum(seq[::-1])", "f(iter([]))"),
        ("Iterable", "sum(seq)", ""),
    ],
)
def test_sequence_parameter_is_tested_with_each_concrete_type(type_name, answer, expected_call):
    exercise = f"from collections.abc import {type_name}\ndef f(seq: {type_name}[int]) -> int: return sum(seq)"
    result = grade_source(PYTHON, f"def f(seq): return {answer}", exercise).functions["f"]
    assert (result.call, result.verdict == "pass") == (expected_call, expected_call == "")


def test_precondition_and_accept_can_iterate_argument_twice():
    exercise = f"""{EXERCISE_IMPORTS}from collections.abc import Iterable
@task(when=lambda xs: len(xs) > 0, accept=lambda answer, xs: answer in (min(xs), max(xs)))
def f(xs: Iterable[int]) -> int: return min(xs)
"""
    assert grade_source(PYTHON, "def f(xs): return max(xs)", exercise)
    assert collect_failures(grade_source(PYTHON, "def f(xs): return next(iter(xs))", exercise)) == {
        "f": "wrong"
    }


def test_sequence_return_type_accepts_any_sequence():
    exercise = "from collections.abc import Sequence\ndef f(b: bool) -> Sequence[int]: return [0]"
    assert grade_source(PYTHON, "def f(b): return range(1)", exercise)


@for_each_compiler
def test_signature_support_file_is_loaded(tmp_path, compiler):
    files = {
        "week.py": "from trickfold.classroom import Settings\n"
        'SETTINGS = Settings(support=("flip.sig",))\n'
        "def flip(flag: bool) -> bool: return not flag",
        "flip.sig": "signature FLIP = sig val flip : bool -> bool end",
        "ann.sml": "structure Flip :> FLIP = struct fun flip flag = not flag end",
    }
    write_files(tmp_path, files)
    assert check(tmp_path / "week.py", tmp_path / "ann.sml", compiler=compiler.name)
