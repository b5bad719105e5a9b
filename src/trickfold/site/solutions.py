"""A task's worked solution, as it can be pasted into its box."""

import ast
import re
from collections.abc import Collection
from functools import lru_cache

from trickfold.classroom.execution.program import Declaration
from trickfold.classroom.languages.python.declarations import parse_python_declarations
from trickfold.classroom.name_analysis import find_free_names, get_alias_name, walk_dependencies
from trickfold.classroom.specification.model import Exercise, Task


def worked_solution(exercise: Exercise, task: Task, provided: str) -> str:
    """The exercise's own, after the imports and helpers that a student does not have already."""
    at_hand = {name for each in _declarations(provided) for name in each.defines}
    at_hand -= {named.name for named in exercise.types if named.is_abstract}
    at_hand |= {each.name for each in exercise.tasks}
    whole = _declarations(exercise.source)
    meaning = {name: each for each in whole for name in each.defines}

    def list_dependencies(name: str) -> list[str]:
        return sorted(find_free_names(_bare(meaning[name], [name])) & meaning.keys() - at_hand)

    wanted = walk_dependencies([task.name], list_dependencies)
    needed = [each for each in whole if any(meaning[name] is each for name in wanted)]
    imports = "\n".join(_bare(each, wanted) for each in needed if each.is_import)
    rest = [_bare(each, wanted) for each in needed if not each.is_import]
    others = [each.name for each in exercise.get_test_unit(task).members if each is not task]
    caution = f"# Use this only with the worked solutions of {' and '.join(others)}."
    return "\n\n".join(filter(None, [caution if others else "", imports, *rest]))


@lru_cache(2)
def _declarations(source: str) -> list[Declaration]:
    """Every task asks for those of the same two texts."""
    return parse_python_declarations(source, "")


def _bare(declaration: Declaration, wanted: Collection[str]) -> str:
    """It lacks our own decorators, its docstring, and any import that is not wanted."""
    node = ast.parse(declaration.text).body[0]
    if isinstance(node, ast.ImportFrom):
        node.names = [each for each in node.names if get_alias_name(each) in wanted]
        return ast.unparse(node)
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return declaration.text
    gone: list[ast.expr | ast.stmt] = [
        each for each in node.decorator_list if re.match(r"(task|abstract)\b", ast.unparse(each))
    ]
    if ast.get_docstring(node) and node.body[1:] and node.body[0].lineno > node.lineno:
        gone.append(node.body[0])
    numbers = {n for each in gone for n in range(each.lineno, (each.end_lineno or 0) + 1)}
    lines = enumerate(declaration.text.split("\n"), start=1)
    kept = "\n".join(line for number, line in lines if number not in numbers)
    return kept.replace(":\n\n", ":\n", 1)
