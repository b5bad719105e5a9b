"""Task options, and types that need special handling in Python or SML."""

import json

import pytest

from trickfold.classroom import CannotCheck
from trickfold.classroom.generation.warnings import generate_suite_warnings
from trickfold.classroom.grading.toolchain import select_language
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.registry import LANGUAGES

from helpers import for_each_compiler, run_trickfold
from marked import (
    EXERCISE_IMPORTS,
    collect_failures,
    for_each_language,
    grade_source,
    load_cached_suite,
)


def grade_only_task(language, source, exercise):
    prelude = EXERCISE_IMPORTS if language is PYTHON else ""
    (result,) = grade_source(
        language, prelude + source, EXERCISE_IMPORTS + exercise
    ).functions.values()
    return result


FACTOR_EXERCISE = """
@task(when=lambda n: n > 1, accept=lambda answer, n: answer > 1 and n % answer == 0)
def some_factor(n: Annotated[int, range(10_000)]) -> int:
    return next(k for k in range(2, n + 1) if n % k == 0)
"""


@for_each_language
@pytest.mark.parametrize(("answer", "verdict"), [("n", "pass"), ("2", "wrong"), ("0", "wrong")])
def test_accept_predicate_validates_submitted_result(language, answer, verdict):
    header = "def some_factor(n): return " if language is PYTHON else "fun some_factor (n : int) = "
    result = grade_only_task(language, header + answer, FACTOR_EXERCISE)
    assert result.verdict == verdict and ("another right answer" in result.expected) == (
        answer != "n"
    )


DOUBLED_EXERCISE = """
@task(forbid=("map", "functools.reduce", "List.tabulate", "sort", "itertools"))
def doubled(items: list[int]) -> list[int]: return list(map(lambda n: 2 * n, items))
"""
COMPREHENSION_ANSWER = "def doubled(items): return [2 * n for n in items]\n"


@pytest.mark.parametrize(
    ("source", "forbidden_name"),
    [
        ("def doubled(items): return list(map(lambda n: 2 * n, items))", "map"),
        ("m = map\ndef doubled(items): return list(m(lambda n: 2 * n, items))", "map"),
        ("map = map\ndef doubled(items): return list(map(lambda n: 2 * n, items))", "map"),
        (
            "from functools import reduce as r\ndef doubled(xs): return r(lambda a, n: [*a, 2 * n], xs, [])",
            "functools.reduce",
        ),
        (
            "def doubled(xs):\n  import itertools as it\n  return [2 * n for n in it.chain(xs)]",
            "itertools",
        ),
        ("def _g(): [].sort()\ndef doubled(items): return _g() or [2 * n for n in items]", "sort"),
        (
            "def map(f, xs): return [f(x) for x in xs]\ndef doubled(xs): return map(lambda n: 2 * n, xs)",
            None,
        ),
        ("def doubled(xs, map=2):\n  'map'  # map\n  return [map * n for n in xs]", None),
        (f"{COMPREHENSION_ANSWER}spare = list(map(abs, [1]))", None),
    ],
)
def test_forbid_in_python(source, forbidden_name):
    result = grade_only_task(PYTHON, source, DOUBLED_EXERCISE)
    assert result.verdict == ("wrong" if forbidden_name else "pass")
    assert forbidden_name is None or f"uses {forbidden_name}" in result.message


@for_each_compiler
@pytest.mark.parametrize(
    ("source", "forbidden_name"),
    [
        ("val doubled = map (fn n => 2 * n)", "map"),
        ("fun map f xs = List.map f xs\nfun doubled xs = map (fn n => 2 * n) xs", "List.map"),
        ("val map = map\nfun doubled xs = map (fn n => 2 * n) xs", "map"),
        (
            "structure L = List\nfun doubled xs = L.tabulate (length xs, fn n => 2 * L.nth (xs, n))",
            "List.tabulate",
        ),
        (
            "open List\nfun doubled xs = tabulate (length xs, fn n => 2 * nth (xs, n))",
            "List.tabulate",
        ),
        (
            "fun map f [] = [] | map f (x :: r) = f x :: map f r\nval doubled = map (fn n => 2 * n)",
            None,
        ),
        (
            '(* map *) fun doubled xs = foldr (fn (map, r) => size "map" - 3 + 2 * map :: r) [] xs',
            None,
        ),
    ],
)
def test_forbid_in_sml(compiler, source, forbidden_name):
    result = grade_only_task(compiler, source, DOUBLED_EXERCISE)
    assert result.verdict == ("wrong" if forbidden_name else "pass")
    assert forbidden_name is None or f"{forbidden_name.rpartition('.')[2]}, which" in result.message


PROVIDED_EXERCISE = '''
import math
SETTINGS = Settings(sml_provided="""
    fun total items = let val sum = ref 0 in app (fn n => sum := !sum + n) items; !sum end
""")
START = 0
@provided
def total(items):
    """Given to you."""
    found = START
    for item in items:
        found += math.floor(item)
    return found
@task(functional=True, forbid=("math", "app"))
def twice(items: list[int]) -> int: return 2 * total(items)
def once(items: list[int]) -> int: return total(items)
'''


@for_each_language
@pytest.mark.slow
def test_provided_code_is_in_starter_and_exempt_from_restrictions(language):
    starter = LANGUAGES[language.suffix].format_starter(
        load_cached_suite(EXERCISE_IMPORTS + PROVIDED_EXERCISE)
    )
    placeholder, call = ("raise NotImplementedError", "return {} * total(items)")
    if language is not PYTHON:
        placeholder, call = 'raise Fail "NotYetImplemented"', "{} * total items"
    answer = starter.replace(placeholder, call.format(2), 1).replace(placeholder, call.format(1))
    results = grade_source(language, answer, EXERCISE_IMPORTS + PROVIDED_EXERCISE)
    assert (
        results and list(results.functions) == ["twice", "once"] and "Do not use: math" in starter
    )
    modified_answer = answer.replace("found", "seen").replace("sum", "seen")
    assert collect_failures(
        grade_source(language, modified_answer, EXERCISE_IMPORTS + PROVIDED_EXERCISE)
    ) == {"twice": "wrong"}


def test_provided_function_using_private_helper_is_rejected():
    source = (
        "def _secret(): ...\n@provided\ndef g(): return _secret()\ndef f(n: int) -> int: return n"
    )
    with pytest.raises(CannotCheck, match="g is provided, but it uses _secret"):
        load_cached_suite(EXERCISE_IMPORTS + source)


def test_withheld_builtin_warning_suggests_forbid():
    source = "SETTINGS = Settings(withheld=('sorted', 'replay'))\ndef f(n: int) -> int: return n"
    (warning,) = list(generate_suite_warnings(load_cached_suite(EXERCISE_IMPORTS + source)))
    assert 'forbid=("sorted",)' in warning


def test_any_order_applies_inside_optional():
    exercise = "@task(any_order=True)\ndef f(xs: list[int]) -> list[int] | None: return xs or None"
    verdicts = [
        grade_only_task(PYTHON, f"def f(xs): return {body} or None", exercise).verdict
        for body in ("xs[::-1]", "list(set(xs))")
    ]
    assert verdicts == ["pass", "wrong"]


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("def end(n: int) -> int: return n", "reserves or forbids the name end"),
        ("class Op(Enum): A = 1; B = 2\ndef f(n: Op) -> Op: return n", "the name op"),
        ("class Op2(Enum): CLUBS = 1\ndef f(n: Op2, s: Suit) -> Suit: return s", "two things"),
        ("def f(n: dict[int, int]) -> int: return len(n)", "SML has no dict"),
        ("def f(xs: list[A]) -> list[A]: return sorted(xs)", "uses < on A"),
        ("@task(cases=[(2**40,)])\ndef f(n: int) -> int: return n", "over 30 bits"),
    ],
)
def test_exercise_unrepresentable_in_sml_is_rejected_only_for_sml(source, expected_message):
    assert grade_source(PYTHON, EXERCISE_IMPORTS + source, EXERCISE_IMPORTS + source)
    for use_with_sml in (
        LANGUAGES["sml"].format_starter,
        lambda test_suite: select_language("sml", test_suite, None),
    ):
        with pytest.raises(CannotCheck, match=rf"week.py:\d+: .*{expected_message}"):
            use_with_sml(load_cached_suite(EXERCISE_IMPORTS + source))


def test_python_cases_include_results_beyond_sml_int_range():
    exercise = "@task(when=lambda n: n >= 0)\ndef f(n: int) -> int: return 3**n"
    assert grade_only_task(PYTHON, "def f(n): return 3**n % 2**40", exercise).call == "f(26)"


def test_expected_exception_can_subclass_not_implemented_error():
    source = "class Todo(NotImplementedError): ...\ndef f(n: int) -> int:\n  if n: raise Todo\n  return 1"
    assert grade_source(PYTHON, source, source)


TREE_TYPES = """
@dataclass(frozen=True)
class Leaf: ...
@dataclass(frozen=True)
class Node: left: "Tree"; item: int; right: "Tree"
Tree = Leaf | Node
"""


@for_each_language
def test_renamed_constructor_message_names_its_type(language):
    exercise = f"{TREE_TYPES}def same(tree: Tree) -> Tree: return tree"
    sml = "datatype tree = Empty | Node of tree * int * tree\nfun same (t : tree) = t"
    source = exercise.replace("Leaf", "Empty") if language is PYTHON else sml
    assert "type tree has leaf" in grade_only_task(language, source, exercise).message.lower()


@for_each_language
def test_union_member_is_supported_as_parameter_type(language):
    exercise = f"{TREE_TYPES}def left_of(node: Node) -> Tree: return node.left"
    sml = "datatype tree = Leaf | Node of tree * int * tree\nfun left_of (Node (l, _, _)) = l"
    assert (
        grade_only_task(language, exercise if language is PYTHON else sml, exercise).verdict
        == "pass"
    )
    assert "(node : tree)" in LANGUAGES["sml"].format_starter(
        load_cached_suite(EXERCISE_IMPORTS + exercise)
    )


MEMBER_EXERCISE = "def member(x: A, xs: list[A], other: B) -> bool: return x in xs"


@for_each_compiler
def test_monomorphic_sml_answer_fails_polymorphic_task(compiler):
    source = "fun member (x{}, xs, _) = List.exists (fn y => y = x) xs"
    monomorphic_result = grade_only_task(compiler, source.format(" : int"), MEMBER_EXERCISE)
    assert "its type should be 'a * 'a list * 'b -> bool" in monomorphic_result.message
    assert grade_only_task(compiler, source.format(""), MEMBER_EXERCISE).verdict == "pass"
    assert "(x : ''a, xs : ''a list, other : 'b)" in LANGUAGES["sml"].format_starter(
        load_cached_suite(EXERCISE_IMPORTS + MEMBER_EXERCISE)
    )


def test_monomorphic_python_answer_fails_polymorphic_task():
    assert (
        "''"
        in grade_only_task(PYTHON, "def member(x, xs, _): return x + 0 in xs", MEMBER_EXERCISE).call
    )


EXPLICIT_FUNCTIONS_EXERCISE = "def best(pick: Annotated[Callable[[int, int], int], (min, max)], a: int, b: int) -> int: return pick(a, b)"


@for_each_language
def test_explicit_function_arguments_accept_any_call(language):
    header = "def best(pick, a, b): return " if language is PYTHON else "fun best (pick, a, b) = "
    assert (
        grade_only_task(
            language, f"{header}pick(b, pick(a, b))", EXPLICIT_FUNCTIONS_EXERCISE
        ).verdict
        == "pass"
    )
    result = grade_only_task(language, f"{header}pick(a, a + 0 * b)", EXPLICIT_FUNCTIONS_EXERCISE)
    assert result.call.startswith(("best(min, ", "best(max, ", "best ((fn "))


EVENS_EXERCISE = "def evens(items: Iterator[int]) -> Iterator[int]: return (2 * n for n in items)"


@pytest.mark.parametrize(
    ("body", "expected_message"),
    [
        ("map(lambda n: n + n, items)", ""),
        ("iter([2 * n for n in items])", "reads on and on in an endless iterator"),
        ("[2 * n for _, n in zip(range(20), items)]", "the type should be Iterator[int]"),
        ("(2 * n for _, n in zip(range(9), items))", "wrong answer"),
    ],
)
def test_iterator_arguments_include_infinite_iterators(body, expected_message):
    result = grade_only_task(PYTHON, f"def evens(items): return {body}", EVENS_EXERCISE)
    assert expected_message in result.message and (result.verdict == "pass") == (
        expected_message == ""
    )


@for_each_language
@pytest.mark.slow
def test_infinite_callback_loop_times_out(language):
    exercise = "def f(g: Callable[[int], int]) -> int: return g(0)"
    looping_answer = (
        "def f(g):\n  while True: g(0)" if language is PYTHON else "fun f g = (g 0; f g)"
    )
    assert "without end" in grade_only_task(language, looping_answer, exercise).message


@pytest.mark.slow
def test_cases_command_lists_cases_as_text_and_json(tmp_path):
    (tmp_path / "week.py").write_text(
        f"{EXERCISE_IMPORTS}def negated(flag: bool) -> bool: return not flag"
    )
    output = run_trickfold("cases", "week.py", "negated", "--lang", "sml", cwd=tmp_path).stdout
    assert output.splitlines() == [
        "negated: 2 cases, which are all that there are",
        "  negated false  ->  true",
        "  negated true  ->  false",
    ]
    lines = run_trickfold("cases", "week.py", "--json", cwd=tmp_path).stdout.splitlines()
    assert [json.loads(line)["call"] for line in lines] == ["negated(False)", "negated(True)"]
    assert "the tasks are negated" in run_trickfold("cases", "week.py", "no", cwd=tmp_path).stderr


@for_each_compiler
@pytest.mark.parametrize(
    "answer",
    [
        "fun count xs = let val length = length xs in length end",
        "fun count xs = length xs\nfun other (a, b) = let open Int in max (a, b) end",
    ],
)
def test_forbid_matches_unqualified_sml_basis_names(compiler, answer):
    exercise = f'{EXERCISE_IMPORTS}@task(forbid=("List.length",))\ndef count(xs: list[int]) -> int: return len(xs)'
    assert (
        "line 1 uses List.length"
        in grade_source(compiler, answer, exercise).functions["count"].message
    )
