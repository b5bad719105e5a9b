"""Constants and metrics from the reference solution, which guide test case generation."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from math import floor, log2

from trickfold.classroom.name_analysis import find_free_names, map_definitions, walk_dependencies
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.descriptor import Scope, TypeDescriptor, is_plain_data
from trickfold.classroom.types.primitives import FLOAT, INT
from trickfold.classroom.types.random_source import SolutionConstants
from trickfold.classroom.types.values import EncodedValue

MAX_ORDINARY_INT = 10_000
"""The largest integer literal that an ordinary test case takes from the reference solution."""


def extract_solution_constants(exercise: Exercise, task: Task, is_large: bool) -> SolutionConstants:
    """Return the literals in the reference solution of `task`, and the exercise's metrics.

    If `is_large`, include integers of any size, and those of the precondition `when`.
    """
    code = list_reachable_code(exercise, task, with_decorator=is_large)
    comparisons = [
        node for part in code for node in ast.walk(part) if isinstance(node, ast.Compare)
    ]
    lengths = _list_literals(
        [comparison for comparison in comparisons if "len(" in ast.unparse(comparison)], int
    )
    strings = _list_literals(list_reachable_code(exercise, task, with_decorator=False), str)
    return SolutionConstants(
        ints=tuple(
            int(number)
            for number in _list_literals(code, int)
            if is_large or number <= MAX_ORDINARY_INT
        ),
        lengths=tuple(int(length) for length in lengths if length <= 60),
        strings=tuple(text for text in strings if len(text) <= 64 and text.isascii()),
        float_deltas=tuple(_compute_float_deltas(code, task)),
        compute_metrics=cache(partial(_compute_metrics, exercise)),
    )


def _compute_float_deltas(code: Sequence[ast.AST], task: Task) -> Iterator[float]:
    """Yield a power of two just below each tolerance in `code`, and one just above it.

    Powers of two add without rounding error. Yield nothing if `task` returns a float and has fewer
    than two float parameters: its tolerance may be only a convergence threshold, and correct
    solutions can then differ on a very small argument.
    """
    if task.signatures[0].return_type == FLOAT and task.signatures[0].parameters.count(FLOAT) < 2:
        return
    tolerances = [number for number in _list_literals(code, float) if 1e-13 < number < 0.1]
    if any("isclose(" in ast.unparse(part) for part in code) and not tolerances:
        tolerances = [1e-9]
    for tolerance in tolerances:
        lower_delta = 2.0 ** floor(log2(tolerance * 0.9))
        yield from (lower_delta, 4 * lower_delta)


def list_reachable_code(exercise: Exercise, task: Task, with_decorator: bool) -> list[ast.AST]:
    """Return the body of `task`, and the functions and constants that it uses transitively.

    If `with_decorator`, include the precondition `when` and the code that it uses.
    """
    definitions = map_definitions(exercise.tree)
    task_names = [member.name for member in task.active_members]

    def list_code(name: str) -> list[ast.AST]:
        match node := definitions.get(name):
            case ast.FunctionDef(body=body):
                has_precondition = with_decorator and name in task_names
                preconditions = _list_when_keywords(node) if has_precondition else []
                return [*(body[1:] if ast.get_docstring(node) else body), *preconditions]
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return [value]
        return []

    def list_used_names(name: str) -> list[str]:
        nodes = (node for part in list_code(name) for node in ast.walk(part))
        names = [node.id for node in nodes if isinstance(node, ast.Name)]
        return [used for used in names if used in _find_global_names(definitions[name])]

    reached = walk_dependencies(task_names, list_used_names)
    return [part for name in reached for part in list_code(name)]


def _list_when_keywords(function: ast.FunctionDef) -> list[ast.keyword]:
    calls = (decorator for decorator in function.decorator_list if isinstance(decorator, ast.Call))
    return [keyword for call in calls for keyword in call.keywords if keyword.arg == "when"]


@lru_cache(500)
def _find_global_names(statement: ast.stmt) -> frozenset[str]:
    return find_free_names(ast.unparse(statement))


def _list_literals[T](code: Sequence[ast.AST], literal_type: type[T]) -> list[T]:
    """Return the distinct literals of `literal_type` in `code`."""
    literals = (node for part in code for node in ast.walk(part) if isinstance(node, ast.Constant))
    return list(
        dict.fromkeys(node.value for node in literals if isinstance(node.value, literal_type))
    )


def _compute_metrics(
    exercise: Exercise, descriptor: TypeDescriptor, value: EncodedValue
) -> list[int]:
    """Return the results of the exercise's metrics on `value`, up to `MAX_ORDINARY_INT` in size.

    A metric is a task whose only parameter has the type `descriptor` and that returns an int.
    """
    metrics = []
    for task in exercise.tasks:
        signature, precondition = task.signatures[0], task.options.when
        is_metric = signature.parameters == (descriptor,) and signature.return_type == INT
        if is_metric and descriptor != INT and is_plain_data(descriptor):
            with suppress(Exception):  # that task's own test cases will report the error
                if precondition is None or precondition(
                    descriptor.decode(value, Scope(exercise.names))
                ):
                    metrics.append(task.solution(descriptor.decode(value, Scope(exercise.names))))
    return [number for number in metrics if type(number) is int and abs(number) <= MAX_ORDINARY_INT]
