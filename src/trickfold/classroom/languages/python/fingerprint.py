"""The cache key of a passing result: a digest of all code that can change a task's verdict."""

import re
from collections.abc import Collection, Iterable

from trickfold.classroom.execution.program import WILDCARD_NAME, Declaration, Program
from trickfold.classroom.generation.cache import compute_cache_key
from trickfold.classroom.name_analysis import walk_dependencies
from trickfold.classroom.specification.model import Exercise, Task

_EFFECTFUL_BUILTINS = {"exec", "eval", "next", "setattr", "delattr", "globals", "vars"}


def compute_fingerprint(program: Program, exercise: Exercise, task: Task) -> str:
    """Return a digest that changes whenever an edit to `program` could change `task`'s verdict.

    Arguments are built from the student's own classes, so those classes are dependencies too.
    """
    group = exercise.get_test_unit(task)
    descriptors = [
        descriptor
        for member in group.active_members
        for descriptor in member.declared_signature.all_descriptors
    ]
    type_names = {
        word for descriptor in descriptors for word in re.findall(r"\w+", descriptor.python)
    }
    types = [named_type for named_type in exercise.types if named_type.name in type_names]
    classes = [*exercise.exceptions, *(cls for named_type in types for cls in named_type.classes)]
    names = [*(member.name for member in group.active_members), *(cls.__name__ for cls in classes)]
    code = [program.source] if exercise.settings.silent else _list_relevant_code(program, names)
    return compute_cache_key(exercise, group, (code, program.modules))


def _list_relevant_code(program: Program, names: Iterable[str]) -> list[str]:
    """Return the source of all that `names` depend on, and of each statement that may change it."""
    definitions, definitions_by_name = program.definitions, dict[str, list[Declaration]]()
    for definition in definitions:
        for name in definition.defines:
            definitions_by_name.setdefault(name, []).append(definition)

    def list_definitions(names: Iterable[str]) -> list[Declaration]:
        """Return all definitions of `names`, since top-level code may read a shadowed one."""
        return [definition for name in names for definition in definitions_by_name.get(name, ())]

    def find_dependencies(roots: Iterable[Declaration]) -> set[Declaration]:
        return set(walk_dependencies(roots, lambda root: list_definitions(root.uses)))

    relevant = find_dependencies(list_definitions(names))
    task_dependencies = {definition for definition in relevant if not definition.is_import}
    for statement in definitions:
        if not (statement.is_function or statement.failure):
            reached = find_dependencies([statement])
            if _may_affect_task(statement, reached, shared=reached & task_dependencies):
                relevant |= reached
    return [definition.text for definition in definitions if definition in relevant]


def _may_affect_task(
    statement: Declaration, reached: Collection[Declaration], shared: Collection[Declaration]
) -> bool:
    """Return whether running `statement`, which depends on `reached`, could change a task's result.

    `shared` is the part of `reached` that the task depends on too.
    """
    if _is_pure_check_or_dataclass(statement, reached):
        return any(definition.is_global_data for definition in shared)
    runs_for_effect = not statement.defines or WILDCARD_NAME in statement.defines
    return runs_for_effect or bool(shared)


def _is_pure_check_or_dataclass(statement: Declaration, reached: Collection[Declaration]) -> bool:
    """Return whether `statement` is an assertion, a test call or a dataclass, with no mutation."""
    call = re.match(r"(\w+)\(", statement.text)
    own_functions = {name for other in reached if other.is_function for name in other.defines}
    is_test_call = call is not None and call[1] in {"print", *own_functions}
    is_check = is_test_call or bool(re.match(r"assert\b|@dataclass", statement.text))
    return is_check and not any(
        other.style_warnings or other.uses & _EFFECTFUL_BUILTINS for other in reached
    )
