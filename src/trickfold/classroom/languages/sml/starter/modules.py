"""Generates the part of an SML starter that has a signature: a sealed structure or a functor."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.sml.codecs import format_task_type
from trickfold.classroom.languages.sml.starter.tasks import (
    build_sml_signature,
    format_comment,
    format_function_stub,
)
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.specification.top_level import to_snake_case
from trickfold.classroom.types.abstract_types import find_abstract_type_names


def find_module_tasks(exercise: Exercise) -> list[Task]:
    includes_all_tasks = exercise.settings.sml_structure
    return [
        task
        for task in exercise.tasks
        if includes_all_tasks or exercise.get_test_unit(task) is not task
    ]


def find_module_name(exercise: Exercise) -> str:
    """Return the name of the structure or functor that students implement, or `""`."""
    identifiers = re.findall(r"[\w']+", exercise.settings.sml_structure)
    return next(
        iter(
            [
                *identifiers,
                *(named_type.name for named_type in exercise.types if named_type.is_abstract),
            ]
        ),
        "",
    )


def has_generated_functor(exercise: Exercise) -> bool:
    """Return whether the starter needs a functor that `sml_provided` does not already contain."""
    return "(" in exercise.settings.sml_structure and not _is_module_provided(exercise)


def _is_module_provided(exercise: Exercise) -> bool:
    pattern = rf"\b(?:functor|structure)\s+{find_module_name(exercise)}\b"
    return bool(re.search(pattern, exercise.settings.sml_provided))


def generate_module(
    suite: TestSuite, example_test: str, exceptions: Sequence[str]
) -> Iterator[str]:
    """Yield the signature, its implementation stub and `example_test`, unless they are provided."""
    exercise, name = suite.exercise, find_module_name(suite.exercise)
    if _is_module_provided(exercise):
        return
    signature = to_snake_case(name).upper()
    specifications = [
        *_generate_abstract_types_and_aliases(exercise, representation=""),
        *exceptions,
        *_generate_value_specifications(suite),
    ]
    yield f"signature {signature} = sig\n{_join_indented(specifications)}\nend"
    body = _format_module_body(suite, exceptions)
    if has_generated_functor(exercise):
        yield f"functor {name} ({_format_functor_parameter(exercise)}) = struct\n{body}\nend"
        name, functor_application = "Marked", exercise.settings.sml_structure.strip()
        comment = format_comment("This is what is marked.")
        yield f"{comment}structure {name} :> {signature} = {functor_application}"
    else:
        yield f"structure {name} :> {signature} = struct\n{body}\nend"
    if example_test:
        yield f"local open {name} in\n{_join_indented([example_test])}\nend"


def _join_indented(parts: Iterable[str], separator: str = "\n") -> str:
    return indent(separator.join(filter(None, parts)), "  ")


def _generate_value_specifications(suite: TestSuite) -> Iterator[str]:
    for task in find_module_tasks(suite.exercise):
        yield f"val {task.sml_name} : {format_task_type(task, build_sml_signature(suite, task))}"


def _format_module_body(suite: TestSuite, exceptions: Sequence[str]) -> str:
    """Return the type declarations, `exceptions` and task stubs of the module.

    A functor's stubs omit type annotations, which depend on its parameter in unknown ways.
    """
    exercise, has_types = suite.exercise, not has_generated_functor(suite.exercise)
    types = _generate_abstract_types_and_aliases(
        exercise, " = unit  (* replace unit with your own choice *)"
    )
    if exceptions:
        exceptions = [
            format_comment("An exception may need to hold the parameter's type instead.").strip(),
            *exceptions,
        ]
    stubs = [format_function_stub(suite, task, has_types) for task in find_module_tasks(exercise)]
    return _join_indented(["\n".join([*types, *exceptions]), *stubs], separator="\n\n")


def _generate_abstract_types_and_aliases(exercise: Exercise, representation: str) -> Iterator[str]:
    """Yield the abstract types, followed by `representation`, then aliases that use them."""
    for named_type in exercise.types:
        if named_type.is_abstract:
            comment = (
                ""
                if representation
                else format_comment(exercise.get_class_docstring(named_type.classes[0]))
            )
            yield f"{comment}type {named_type.sml}{representation}"
    for named_type in exercise.types:
        if find_abstract_type_names(named_type.descriptor) and not named_type.is_abstract:
            yield f"type {named_type.sml} = {named_type.descriptor.sml}"


def _format_functor_parameter(exercise: Exercise) -> str:
    """Return the functor's parameter, with the signature of the instructor's argument structure.

    Raise `CannotCheck` if that structure has no named signature.
    """
    settings = exercise.settings
    provided_source = "\n".join(
        [*exercise.select_support_files("sml").values(), settings.sml_provided]
    )
    _, *arguments = re.findall(r"[\w']+", settings.sml_structure)
    match = re.search(rf"structure\s+{' '.join(arguments)}\s*:>?\s*([\w']+)", provided_source)
    if not match or match[1] == "sig":
        raise CannotCheck(
            f"{exercise.file}: the starter cannot infer its functor's parameter. In sml_structure, "
            "apply it to one structure of yours that has a named signature, as in "
            "`structure IntOrder : ORDER`; or write the functor's outline in sml_provided"
        )
    return f"{match[1].title().replace('_', '')} : {match[1]}"
