"""Constants extracted from submissions, weak-suite warnings, doctest examples and the case cache."""

import subprocess
import sys

import pytest

from trickfold.classroom import CannotCheck
from trickfold.classroom.generation import cache
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.specification.loader import read_exercise

from helpers import for_each_compiler, run_sml
from marked import (
    EXERCISE_IMPORTS,
    collect_cases_by_task,
    collect_failures,
    for_each_language,
    grade_source,
    load_cached_suite,
    make_suite,
)

MAX_EXERCISE = "@task(when=lambda xs: xs)\ndef f(xs: list[int]) -> int: return max(xs)"
COUNT_EXERCISE = "def f(words: list[str]) -> int: return len(words)"


@for_each_language
def test_submission_sentinel_constant_is_used_as_input(language):
    answers = {
        "py": "def f(xs): return max([-99999999, *xs])",
        "sml": "fun f xs = foldl Int.max ~99999999 xs",
    }
    assert collect_failures(
        grade_source(language, answers[language.suffix], EXERCISE_IMPORTS + MAX_EXERCISE)
    ) == {"f": "wrong"}


def test_submission_separator_constant_is_used_as_input():
    answer = "def f(words): return len('<|>'.join(words).split('<|>')) if words else 0"
    assert grade_source(PYTHON, answer, COUNT_EXERCISE).functions["f"].call == "f(['<|>'])"


def test_huge_submission_constant_does_not_hang_reference_solution():
    exercise = (
        EXERCISE_IMPORTS + "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int: return 3**n % 7"
    )
    assert grade_source(PYTHON, "def f(n): return pow(3, n, 7) % 10**30", exercise)


def test_range_too_large_to_enumerate_gets_at_least_100_cases():
    leap_year_source = "def f(y: Annotated[int, range(1583, 3000)]) -> bool:\n  return y % 4 == 0 and (y % 100 != 0 or y % 400 == 0)"
    assert (
        len(collect_cases_by_task(load_cached_suite(EXERCISE_IMPORTS + leap_year_source))["f"])
        >= 100
    )
    assert (
        grade_source(PYTHON, "def f(y): return y % 4 == 0", EXERCISE_IMPORTS + leap_year_source)
        .functions["f"]
        .call
        == "f(1700)"
    )


@pytest.mark.parametrize("seed", range(3))
def test_float_cases_exclude_rounding_sensitive_inputs(seed):
    exercise = read_exercise("def f(c: float) -> float: return round(c * 9 / 5 + 32, 1)", "week.py")
    cases = collect_cases_by_task(make_suite(exercise, seed))["f"]
    differences = [case.answer.tree - round(case.arguments[1] * 1.8 + 32, 1) for case in cases]
    assert len(cases) > 100 and max(map(abs, differences)) < 1e-6


def test_float_cases_include_exact_boundary():
    exercise = "def f(a: float, b: float) -> bool: return (a + b) / 2 >= 5"
    assert collect_failures(grade_source(PYTHON, "def f(a, b): return a + b > 10", exercise)) == {
        "f": "wrong"
    }


@pytest.mark.parametrize(
    ("body", "line", "expected_reason"),
    [
        ("  if hash((n, 1)) == 5:\n    return 0\n  return n", 3, "it is never run"),
        ("  return 0 if hash((n, 1)) == 5 else n", 2, "`hash((n, 1)) == 5` is never true"),
    ],
)
def test_uncovered_branch_warning_names_line_and_reason(body, line, expected_reason):
    (warning,) = generate_suite_warnings(load_cached_suite(f"def f(n: int) -> int:\n{body}"))
    assert warning.startswith(
        f"week.py:{line}: warning: no case takes this branch, as {expected_reason}"
    )
    assert "docstring of f" in warning


def test_uncovered_branch_warning_ignores_defensive_check():
    source = "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int:\n  if n < 0: raise ValueError\n  return n"
    assert list(generate_suite_warnings(load_cached_suite(EXERCISE_IMPORTS + source))) == []


def test_skewed_results_warning_despite_one_explicit_case():
    source = f"@task(cases=[(77_777,)])\ndef f(n: int) -> bool: return str(n**3) == '{77_777**3}'"
    assert any(
        "all but 1 of the" in warning
        for warning in generate_suite_warnings(load_cached_suite(EXERCISE_IMPORTS + source))
    )


DOCTEST_EXERCISE = '''
from trickfold import Card, cards_of
class Empty(Exception): ...
START = 0

@task(forbid=("sum",))
def total(xs: list[int], start: int = START) -> int:
    """Add them up.

    >>> total([88888888, 1])
    88888889
    """
    return start + sum(xs)

def suit_of(cards: list[Card]) -> str:
    """
    >>> suit_of(list(cards_of("QS")))
    "Spades"
    >>> suit_of([])
    Traceback (most recent call last):
    Empty
    """
    if not cards: raise Empty
    return str(cards[0].suit)
'''


def test_doctest_example_becomes_test_case():
    examples = [
        case.arguments
        for case in collect_cases_by_task(load_cached_suite(EXERCISE_IMPORTS + DOCTEST_EXERCISE))[
            "total"
        ]
        if case.example_of
    ]
    assert examples == [(0, (0, 88888888, 1), 0)]


def test_doctest_contradicting_reference_is_rejected_with_line():
    source = 'def f(n: int) -> int:\n  """Double.\n\n  >>> f(2)\n  5\n  """\n  return 2 * n'
    with pytest.raises(
        CannotCheck, match=r"^week.py:4: the example says that f\(2\) is 5, but .* 4"
    ):
        load_cached_suite(source)


def test_python_starter_keeps_default_argument_and_runs_doctests(tmp_path):
    starter = LANGUAGES["py"].format_starter(load_cached_suite(EXERCISE_IMPORTS + DOCTEST_EXERCISE))
    assert "start: int = START" in starter and "Do not use: sum" in starter
    completed_starter = starter.replace(
        "raise NotImplementedError", "return start + sum(xs)", 1
    ).replace(
        "raise NotImplementedError", "if not cards: raise Empty\n    return str(cards[0].suit)"
    )
    for source, failure_count in ((starter, 3), (completed_starter, 0)):
        (tmp_path / "week.py").write_text(source)
        output = subprocess.check_output([sys.executable, "week.py"], cwd=tmp_path, text=True)
        assert f"failed={failure_count}, attempted=3" in output


@for_each_compiler
def test_sml_starter_runs_examples(compiler, tmp_path):
    starter = LANGUAGES["sml"].format_starter(
        load_cached_suite(EXERCISE_IMPORTS + DOCTEST_EXERCISE)
    )
    assert ">>>" not in starter and "Example: total ([88888888, 1], 0) is 88888889" in starter
    starter_results = grade_source(compiler, starter, EXERCISE_IMPORTS + DOCTEST_EXERCISE)
    assert (set(collect_failures(starter_results).values()), starter_results.notes) == (
        {"unimplemented"},
        (),
    )
    partial_answer = starter.replace('raise Fail "NotYetImplemented"', "foldl op+ start xs", 1)
    assertion = 'val ["suit_of []", "suit_of [(Spades, Queen)]"] = Week.failed_examples ();'
    (tmp_path / "week.sml").write_text(f"{partial_answer};\n{assertion}")
    assert run_sml(compiler, tmp_path / "week.sml").returncode == 0


@pytest.fixture
def generated_task_names(tmp_path, monkeypatch):
    """Start with an empty cache, and return a list that records the task name of each cache miss."""
    task_names, generate_cases = [], cache.CaseGenerator.cases
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(
        cache.CaseGenerator,
        "cases",
        lambda generator: task_names.append(generator.task.name) or generate_cases(generator),
    )
    return task_names


def summarize_cases(source, seed=0):
    """Return each test case of task `f` as a tuple that can be compared across runs."""
    cases = collect_cases_by_task(
        make_suite(read_exercise(EXERCISE_IMPORTS + source, "week.py"), seed)
    )["f"]
    return [
        (
            case.serialized_inputs,
            case.answer,
            [function.apply((0, 1, 2)) for function in case.functions],
        )
        for case in cases
    ]


@pytest.mark.parametrize("annotation_template", ["{}", "Annotated[{}, (min, lambda a, b: a - b)]"])
@pytest.mark.slow
def test_cache_is_reused_and_regenerated_when_corrupt(
    annotation_template, generated_task_names, tmp_path
):
    source = f"def f(g: {annotation_template.format('Callable[[int, int], int]')}, n: int) -> int: return g(n, 1)"
    first_cases = summarize_cases(source)
    assert summarize_cases(source) == first_cases and generated_task_names == ["f"]
    (cache_file,) = (tmp_path / "cache").iterdir()
    cache_file.write_bytes(cache_file.read_bytes()[:-9] + b"damaged!!")
    assert summarize_cases(source) == first_cases and generated_task_names == ["f", "f"]
    assert summarize_cases(source, seed=1) != first_cases


def test_generation_succeeds_when_cache_is_unwritable(generated_task_names, tmp_path):
    (tmp_path / "cache").touch()
    assert summarize_cases("def f(b: bool) -> bool: return b") == summarize_cases(
        "def f(b: bool) -> bool: return b"
    )


def test_cache_is_invalidated_when_data_file_changes(generated_task_names, tmp_path):
    source = f"import pathlib\nN = int(pathlib.Path({str(tmp_path / 'n')!r}).read_text())\n"
    for number in ("1", "2"):
        (tmp_path / "n").write_text(number)
        cases = summarize_cases(f"{source}def f(b: bool) -> int: return N")
        assert {answer.json for _, answer, _ in cases} == {number}


def test_copied_exercise_reads_data_from_own_directory(generated_task_names, tmp_path):
    source = (
        "from pathlib import Path\n"
        "def f(b: bool) -> int: return int(Path(__file__).with_name('n').read_text())"
    )
    for number in ("1", "2"):
        (tmp_path / number).mkdir()
        (tmp_path / number / "n").write_text(number)
        cases = collect_cases_by_task(
            make_suite(read_exercise(source, f"{tmp_path}/{number}/week.py"))
        )
        assert {case.answer.json for case in cases["f"]} == {number}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit requires Linux")
def test_reference_solution_has_memory_limit():
    with pytest.raises(CannotCheck, match=r"^week.py:1: f\(.*\) took too much memory"):
        load_cached_suite("def f(b: bool) -> int: return len(bytearray(1 << 32))")
