"""Run the doctest examples in a task's docstring.

Each example must agree with the reference solution, and becomes a test case.
"""

import ast
import doctest
import inspect
import io
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from math import isclose
from textwrap import indent
from typing import Any

from trickfold.classroom.specification.options import Arguments
from trickfold.classroom.specification.top_level import InvalidExerciseError
from trickfold.classroom.types.encoding import FLOAT_TOLERANCE
from trickfold.files.modules import described

DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL

SML_EXAMPLES_FUNCTION = "failed_examples"
"""The name of the function in an SML starter that runs the examples."""


@dataclass(frozen=True)
class Docstring:
    """A task's docstring, after its examples have been run."""

    prose: str
    """The text without the examples."""
    runnable: str
    """The whole text, with each example's result as Python prints it."""
    calls: tuple[Arguments, ...] = ()
    """The arguments of each call that the examples make to the task."""


def parse_examples(node: ast.FunctionDef) -> list[ast.AST]:
    """Return the AST of each example in the docstring of `node`, or `[]` if any is malformed."""
    with suppress(ValueError, SyntaxError):  # `run_examples` reports the error
        examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        return [ast.parse(example.source) for example in examples]
    return []


def run_examples(text: str, name: str, line: int, namespace: Mapping[str, Any]) -> Docstring:
    """Run the examples in `text`, the docstring of the task `name`, and return the parsed result.

    `line` is the line on which the docstring's text begins. Raise `InvalidExerciseError` if an
    example is malformed or disagrees with the reference solution.
    """
    calls: list[Arguments] = []
    example_globals = {
        **namespace,
        "print": print,
        name: _wrap_with_argument_recorder(namespace[name], calls),
    }
    solution_prints = "print" in getattr(getattr(namespace[name], "__code__", None), "co_names", ())
    try:
        parts = doctest.DocTestParser().parse(text)
    except ValueError as error:
        raise InvalidExerciseError(
            line, f"the examples of {name} cannot be read: {error}"
        ) from None
    prose, runnable = "", ""
    for part in parts:
        if isinstance(part, str):
            prose, runnable = prose + part, runnable + part
            continue
        output, trailing_prose = _verify_example_and_split_output(
            part, example_globals, line + part.lineno, solution_prints
        )
        source = ">>> " + "\n... ".join(part.source.splitlines()) + "\n"
        prose += trailing_prose
        runnable += indent(source + output, " " * part.indent) + (
            f"\n{trailing_prose}" if trailing_prose else ""
        )
    return Docstring(prose.strip(), runnable.strip(), tuple(calls))


def _wrap_with_argument_recorder(
    solution: Callable[..., object], calls: list[Arguments]
) -> Callable[..., object]:
    """Return a wrapper of `solution` that appends a copy of each call's arguments to `calls`."""

    def record_and_call(*arguments: object, **keywords: object) -> object:
        bound_arguments = inspect.signature(solution).bind(*arguments, **keywords)
        bound_arguments.apply_defaults()
        with suppress(TypeError):  # a generator cannot be copied, so it yields no test case
            calls.append(deepcopy(bound_arguments.args))
        return solution(*arguments, **keywords)

    return record_and_call


def _verify_example_and_split_output(
    example: doctest.Example, namespace: dict[str, Any], line: int, solution_prints: bool
) -> tuple[str, str]:
    """Run `example`, and return the output to display and any trailing prose.

    Trailing prose follows the expected output with no blank line in between. Raise
    `InvalidExerciseError` if the example disagrees with the reference solution.
    """
    call, stdout = example.source.strip(), io.StringIO()
    try:
        with redirect_stdout(stdout):
            exec(compile(example.source, "<example>", "single"), namespace)
    except Exception as error:
        if type(error).__name__ not in example.want:
            raise InvalidExerciseError(
                line, f"the example {call} raised {described(error)}"
            ) from None
        return f"Traceback (most recent call last):\n{type(error).__name__}\n", ""
    actual, (first_line, _, remaining_lines) = stdout.getvalue(), example.want.partition("\n")
    if doctest.OutputChecker().check_output(example.want, actual, DOCTEST_FLAGS):
        return example.want, ""
    if not example.want or _evaluate_to_equal_values(example.want, actual, namespace):
        return actual, ""
    if solution_prints and example.want.endswith(actual):
        reason = f"the example {call} shows what is printed, but only the return value is graded"
        raise InvalidExerciseError(line, f"{reason}; return the text, or show only the value")
    if _evaluate_to_equal_values(first_line, actual, namespace):
        return actual, remaining_lines
    result = actual.strip() or None
    reason = f"the example says that {call} is {first_line}, but the solution gives {result}"
    raise InvalidExerciseError(line, reason)


def _evaluate_to_equal_values(
    expected_text: str, actual_text: str, namespace: dict[str, Any]
) -> bool:
    """Return whether both texts evaluate to the same value, as `"a"` and `'a'` do."""
    with suppress(Exception):
        expected, actual = (
            eval(expected_text.strip(), namespace),
            eval(actual_text.strip() or "None", namespace),
        )
        is_float = isinstance(actual, float)
        return bool(
            expected == actual or (is_float and isclose(expected, actual, rel_tol=FLOAT_TOLERANCE))
        )
    return False
