"""A diagnostic keeps its locations apart from its text, from the worker to the report."""

from trickfold.classroom.diagnostics import Code, format_message, get_code
from trickfold.classroom.languages.python.language import PYTHON

from marked import EXERCISE_IMPORTS, for_each_language, grade_source

EXERCISE = (
    EXERCISE_IMPORTS
    + '@task(hint="Use not x.", sml_hint="Use not (x).")\ndef flip(x: bool) -> bool: return not x'
)


def grade_flip(answer, language=PYTHON):
    return grade_source(language, answer, EXERCISE).functions["flip"]


def test_location_formatter_skips_line_numbers_in_student_text():
    mark = grade_flip("\ndef flip(x):\n    raise ValueError('see line 1')")
    assert mark.message == "it raised ValueError: see line 1 (line 3)"
    relocated = format_message(mark.diagnostic, lambda location: f"row {location.line + 10}")
    assert relocated == "it raised ValueError: see line 1 (row 13)"


def test_syntax_error_locations_count_from_start_of_file():
    mark = grade_flip("a = 1\nb = 2\ndef flip(x):\nreturn x")
    assert "function definition on <3>" in format_message(
        mark.diagnostic, lambda at: f"<{at.line}>"
    )


def test_stub_code_is_set_only_for_the_tasks_own_body():
    own = grade_flip("def flip(x):\n    y = x\n    raise NotImplementedError")
    helper = grade_flip("def go(x): raise NotImplementedError\ndef flip(x): return go(x)")
    assert own.verdict == helper.verdict == "unimplemented"
    assert (get_code(own.diagnostic), get_code(helper.diagnostic)) == (Code.STUB_BODY, None)


@for_each_language
def test_hint_is_for_the_submissions_language(language):
    answers = {"py": "def flip(x): return x", "sml": "fun flip (x : bool) = x"}
    expected = {"py": "Use not x.", "sml": "Use not (x)."}
    assert grade_flip(answers[language.suffix], language).hint == expected[language.suffix]


@for_each_language
def test_stub_is_recognized_by_exception_name(language):
    answers = {
        "py": "class NYI(Exception): ...\ndef flip(x): raise NYI",
        "sml": "exception NYI\nfun flip (x : bool) : bool = raise NYI",
    }
    assert grade_flip(answers[language.suffix], language).verdict == "unimplemented"
