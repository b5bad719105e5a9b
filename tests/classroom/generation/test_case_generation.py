"""Generated test cases detect typical bugs when the instructor supplies no explicit cases."""

import pytest

from trickfold.classroom import CannotCheck, check
from trickfold.classroom.generation import random_cases
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.specification.loader import read_exercise
from trickfold.classroom.types.descriptor import Scope

from helpers import for_each_compiler
from marked import (
    EXERCISE_IMPORTS,
    collect_cases_by_task,
    collect_failures,
    grade_source,
    grade_with,
    load_cached_suite,
    make_suite,
)

pytestmark = pytest.mark.slow


def generate_arguments(source, seed=0):
    """Return the encoded arguments of each test case generated for the only task in `source`."""
    (cases,) = collect_cases_by_task(
        make_suite(read_exercise(EXERCISE_IMPORTS + source, "week.py"), seed)
    ).values()
    return [case.arguments[1:] for case in cases]


def grade_single_task(reference, override):
    """Return the only task's result for the submission `reference` followed by `override`."""
    (result,) = grade_source(
        PYTHON, f"{EXERCISE_IMPORTS}{reference}\n{override}", EXERCISE_IMPORTS + reference
    ).functions.values()
    return result


@pytest.mark.parametrize("item_type", ["str", "tuple[int, int]", "list[int]", "int | None", "Suit"])
def test_generation_supports_int_parameter_with_any_list_type(item_type):
    reference = f"def f(items: list[{item_type}], n: int) -> list[{item_type}]: return items[:n]"
    assert grade_single_task(reference, "").verdict == "pass"


def test_generator_internal_error_is_not_attributed_to_exercise(monkeypatch):
    monkeypatch.setattr(random_cases, "generate_ordinary_inputs", lambda *_: 1 / 0)
    with pytest.raises(CannotCheck, match=r"^trickfold failed .* not in your file"):
        generate_arguments("def f(n: int) -> int: return n")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("precondition", "low", "high"),
    [
        ("0 <= m < 24 * 60", 0, 1439),
        ("1900 <= m <= 4000", 1900, 4000),
        ("m * m <= 10**8 and m % 2 == 0", -10_000, 10_000),
        ("-3 <= m < 10**12", -3, 10**12 - 1),
    ],
)
def test_int_cases_cover_bounds_and_middle_of_precondition_range(precondition, low, high, seed):
    source = f"@task(when=lambda m: {precondition})\ndef hour(m: int) -> int: return m // 60"
    inputs = [m for (m,) in generate_arguments(source, seed)]
    assert (min(inputs), max(inputs)) == (low, high)
    assert any(abs(m - (low + high) / 2) < (high - low) / 8 for m in inputs)


def test_counterexample_shrinks_to_first_failing_int():
    reference = "@task(when=lambda m: 0 <= m < 1440)\ndef hour(m: int) -> int: return m // 60"
    assert grade_single_task(reference, "def hour(m): return min(m // 60, 12)").call == "hour(780)"


@pytest.mark.parametrize(
    "header",
    [
        "@task(when=lambda day: 1 <= day <= 365)\ndef f(day: int)",
        "def f(day: Annotated[int, range(1, 366)])",
    ],
)
def test_small_int_range_is_tested_exhaustively(header):
    assert sorted(generate_arguments(f"{header} -> int: return day % 7")) == [
        (n,) for n in range(1, 366)
    ]


def test_low_case_count_warning_unless_exhaustive():
    source = "@task(when=lambda s: s in ('', 'a', 'b'))\ndef f(s: str) -> str: return s"
    (warning,) = list(generate_suite_warnings(load_cached_suite(EXERCISE_IMPORTS + source)))
    assert "f has only 3 cases" in warning
    assert (
        list(
            generate_suite_warnings(
                load_cached_suite(f"{EXERCISE_IMPORTS}def f(s: Suit) -> Suit: return s")
            )
        )
        == []
    )


def test_large_cases_are_bounded_by_reference_running_time():
    inputs = generate_arguments("def f(n: int) -> int: return n if n < 2 else f(n - 1) + f(n - 2)")
    assert max(inputs) < (30,)


FIBONACCI = (
    "def f(n: int) -> int:\n  a, b = 0, 1\n  for _ in range(n): a, b = b, a + b\n  return a % 1000"
)


def test_slow_correct_answer_passes_with_message():
    slow_answer = (
        "def g(n): return max(n, 0) if n < 2 else g(n - 1) + g(n - 2)\ndef f(n): return g(n) % 1000"
    )
    result = grade_source(PYTHON, slow_answer, FIBONACCI, seconds=2).functions["f"]
    assert result.verdict == "pass" and "not held against it" in result.message


def test_infinite_recursion_fails_when_all_cases_are_large():
    reference = (
        "@task(when=lambda year: 1900 <= year <= 2100)\ndef f(year: int) -> int: return year"
    )
    assert grade_single_task(reference, "def f(year): return f(year)").verdict == "crashed"


PATTERN_MATCHING = """
@dataclass(frozen=True)
class Const: n: int
@dataclass(frozen=True)
class Tuple: parts: "list[Value]"
@dataclass(frozen=True)
class Tagged: tag: str; inner: "Value"
Value = Const | Tuple | Tagged
@dataclass(frozen=True)
class Wild: ...
@dataclass(frozen=True)
class ConstP: n: int
@dataclass(frozen=True)
class TupleP: parts: "list[Pattern]"
@dataclass(frozen=True)
class TaggedP: tag: str; inner: "Pattern"
Pattern = Wild | ConstP | TupleP | TaggedP
def _fits(v, p, depth, careless):
    match v, p:
        case _, Wild(): return True
        case Const(a), ConstP(b): return a == b or depth >= careless
        case Tagged(a, x), TaggedP(b, y): return a == b and _fits(x, y, depth + 1, careless)
        case Tuple(xs), TupleP(ys) if len(xs) == len(ys):
            return all(_fits(x, y, depth + 1, careless) for x, y in zip(xs, ys))
    return False
def fits(v: Value, p: Pattern) -> bool: return _fits(v, p, 0, 99)
"""
ACCOUNT_COMMANDS = """
@dataclass(frozen=True)
class Pay: amount: int
@dataclass(frozen=True)
class Lock: ...
@dataclass(frozen=True)
class Unlock: ...
@dataclass(frozen=True)
class Undo: ...
@dataclass(frozen=True)
class Double: ...
@dataclass(frozen=True)
class Clear: ...
Command = Pay | Lock | Unlock | Undo | Double | Clear
def _run(commands, balance, slip):
    for at, command in enumerate(commands):
        if commands[max(at - 2, 0) : at + 1] != slip:
            balance = balance * 2 if command == Double() else balance + vars(command).get("amount", 0)
    return balance
def run(commands: list[Command], balance: int) -> int: return _run(commands, balance, None)
"""


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("source", "build_mutant"),
    [
        (PATTERN_MATCHING, lambda namespace: lambda v, p: namespace["_fits"](v, p, 0, 2)),
        (
            ACCOUNT_COMMANDS,
            lambda namespace: (
                lambda *arguments: namespace["_run"](
                    *arguments, [namespace["Lock"](), namespace["Undo"](), namespace["Double"]()]
                )
            ),
        ),
    ],
    ids=["trees of two types that match deeply", "three particular commands"],
)
def test_rare_bug_is_triggered_for_every_seed(source, build_mutant, seed):
    test_suite = make_suite(read_exercise(EXERCISE_IMPORTS + source, "week.py"), seed)
    (task,), namespace = test_suite.exercise.tasks, test_suite.exercise.names
    argument_tuples = [
        task.declared_signature.argument_type.decode(case.arguments, Scope(namespace))
        for case in collect_cases_by_task(test_suite)[task.name]
    ]
    assert (
        sum(
            task.solution(*arguments) != build_mutant(namespace)(*arguments)
            for arguments in argument_tuples
        )
        >= 2
    )


def test_generation_excludes_values_rejected_by_post_init():
    source = """
@dataclass(frozen=True)
class Span:
    low: int
    high: int
    def __post_init__(self):
        if self.low >= self.high: raise ValueError
def width(spans: list[Span]) -> int: return sum(span.high - span.low for span in spans)
"""
    span_lists = [spans[1:] for (spans,) in generate_arguments(source)]
    assert all(low < high for spans in span_lists for _, low, high in spans)
    assert sum(len(spans) > 4 for spans in span_lists) > 20
    assert grade_single_task(source, "def width(spans): return len(spans)").verdict == "wrong"


@for_each_compiler
def test_case_unrepresentable_in_sml_is_skipped_with_note(compiler, tmp_path):
    source = f'{EXERCISE_IMPORTS}@task(cases=[("Zoë",)])\ndef count(s: str) -> int: return len(s)'
    (tmp_path / "week.py").write_text(source, encoding="utf-8")
    (tmp_path / "ann.sml").write_text("fun count s = size s")
    results = check(tmp_path / "week.py", tmp_path / "ann.sml", compiler=compiler.name)
    assert results and "('Zoë',), cannot be asked of SML" in results.notes[0]
    assert collect_failures(grade_source(PYTHON, "def count(s): return len(s.encode())", source))


BINARY_TREE_TYPES = """
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node:
    left: "Tree"
    key: int
    right: "Tree"
Tree = Leaf | Node
"""


@pytest.mark.parametrize(
    ("reference", "mutant"),
    [
        (
            "def f(a: str, b: str) -> bool: return sorted(a) == sorted(b)",
            "def f(a, b): return len(a) == len(b) and set(a) == set(b)",
        ),
        (
            "def f(a: list[int], b: list[int]) -> bool:\n return any(b[i : i + len(a)] == a for i in range(len(b) + 1))",
            "def f(a, b):\n i = 0\n for x in b:\n  if i < len(a): i = i + 1 if x == a[i] else 0\n return i == len(a)",
        ),
        (
            "def _keys(t): return [*_keys(t.left), t.key, *_keys(t.right)] if isinstance(t, Node) else []\n"
            "def f(t: Tree) -> bool: return _keys(t) == sorted(set(_keys(t)))",
            "def f(t):\n if isinstance(t, Leaf): return True\n"
            " return getattr(t.left, 'key', t.key - 1) < t.key < getattr(t.right, 'key', t.key + 1) and f(t.left) and f(t.right)",
        ),
    ],
    ids=["anagram", "sublist", "search tree"],
)
@pytest.mark.parametrize("seed", range(4))
def test_generation_detects_bugs_needing_repetition_or_depth(reference, mutant, seed):
    grader = Grader(
        make_suite(read_exercise(EXERCISE_IMPORTS + BINARY_TREE_TYPES + reference, "week.py"), seed)
    )
    assert collect_failures(
        grade_with(grader, PYTHON, EXERCISE_IMPORTS + BINARY_TREE_TYPES + mutant)
    ) == {"f": "wrong"}


def test_tolerance_warning_when_all_float_results_are_close():
    (warning,) = generate_suite_warnings(
        load_cached_suite("def pull(x: float) -> float: return 1e-12 / (1 + x * x)")
    )
    assert "a constant would" in warning
