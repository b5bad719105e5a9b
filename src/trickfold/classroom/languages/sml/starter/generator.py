"""Generates an SML starter: types, provided code, and each task's signature and comment."""

import re
from collections.abc import Iterator
from textwrap import dedent, indent

from toolz import unique

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.sml.imports import (
    find_support_structures,
    parse_support_programs,
)
from trickfold.classroom.languages.sml.starter.modules import (
    find_module_name,
    find_module_tasks,
    generate_module,
    has_generated_functor,
)
from trickfold.classroom.languages.sml.starter.tasks import (
    format_comment,
    format_example_test,
    format_function_stub,
)
from trickfold.classroom.languages.sml.tokens import tokenize_sml
from trickfold.classroom.languages.sml.validation import validate_for_sml
from trickfold.classroom.specification.datatypes import DeclaredType
from trickfold.classroom.specification.model import Exercise
from trickfold.classroom.specification.top_level import to_pascal_case
from trickfold.classroom.types.abstract_types import find_abstract_type_names
from trickfold.classroom.types.cards import CARD, RANK, SEAT, SUIT, TRICK
from trickfold.classroom.types.datatypes import Variant
from trickfold.classroom.types.primitives import STR

BASIS_EXCEPTIONS = (
    *("Bind", "Chr", "Div", "Domain", "Empty", "Fail"),
    *("Match", "Option", "Overflow", "Size", "Span", "Subscript"),
)
"""Redeclaring one would shadow it, so `handle` would miss the exception that the library raises."""


def generate_sml_starter(suite: TestSuite) -> str:
    """Return the source code of the SML starter for `suite`."""
    validate_for_sml(suite)
    exercise = suite.exercise
    provided = dedent(exercise.settings.sml_provided).strip()
    module_tasks = find_module_tasks(exercise)
    top_level_stubs = [
        format_function_stub(suite, task) for task in exercise.tasks if task not in module_tasks
    ]
    example_test = format_example_test(suite)
    exceptions = list(_generate_exception_declarations(exercise))
    # Exceptions go inside a functor, since they may carry values of its parameter's type.
    functor_exceptions = exceptions if has_generated_functor(exercise) else []
    types = [
        *_generate_type_declarations(exercise),
        *(exception for exception in exceptions if exception not in functor_exceptions),
    ]
    body = _join_paragraphs(
        "\n".join(types), provided, *top_level_stubs, "" if module_tasks else example_test
    )
    header = format_comment(exercise.docstring) + "".join(
        f"use {STR.format_sml(name)};\n" for name in exercise.select_support_files("sml")
    )
    name = to_pascal_case(exercise.name.encode("ascii", "ignore").decode())
    structure = name if name[:1].isalpha() else f"Exercise{name}"
    has_modules = any(token.text in ("signature", "functor") for token in tokenize_sml(provided))
    if top_level_stubs and not has_modules and structure != find_module_name(exercise):
        body = f"structure {structure} = struct\n{indent(body, '  ')}\nend"
        body += f"\nopen {structure}" if module_tasks else ""
    module_parts = generate_module(suite, example_test, functor_exceptions) if module_tasks else ()
    return f"{header}{_join_paragraphs(body, *module_parts)}\n"


def _join_paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _generate_type_declarations(exercise: Exercise) -> Iterator[str]:
    """Yield declarations for the types that no support file declares."""
    support_names = _find_support_names(exercise)
    arguments = re.findall(r"[\w']+", exercise.settings.sml_structure)  # functor arguments
    yield from (
        f"open {structure}"
        for structure in find_support_structures(exercise)
        if structure not in arguments
    )
    card_descriptors = [
        descriptor
        for descriptor in (SUIT, RANK, CARD, SEAT, TRICK)
        if descriptor in exercise.all_descriptors
    ]
    undeclared = [
        descriptor
        for descriptor in (*card_descriptors, *exercise.all_descriptors)
        if descriptor.sml.split()[-1] not in support_names
    ]
    yield from unique(line for descriptor in undeclared for line in descriptor.sml_preamble)
    local_types = [
        named_type
        for named_type in exercise.types
        if named_type.sml_name not in support_names
        and not find_abstract_type_names(named_type.descriptor)
    ]
    yield from _generate_datatypes(
        exercise, [named_type for named_type in local_types if named_type.variants]
    )
    yield from (
        f"type {named_type.sml} = {named_type.descriptor.sml}"
        for named_type in local_types
        if not named_type.variants
    )


def _generate_exception_declarations(exercise: Exercise) -> Iterator[str]:
    for exception in exercise.exceptions:
        if exception.__name__ not in (*_find_support_names(exercise), *BASIS_EXCEPTIONS):
            fields = exercise.exception_fields[exception.__name__].descriptor.get_components()
            constructor = _format_constructor(
                Variant(exception.__name__, exception.__name__, tuple(fields))
            )
            comment = format_comment(exercise.get_class_docstring(exception))
            yield f"{comment}exception {constructor}"


def _find_support_names(exercise: Exercise) -> set[str]:
    """Return the names that the support files declare."""
    programs = parse_support_programs(exercise)
    return {
        name
        for program in programs
        for declaration in program.declarations
        for name in declaration.defines
    }


def _generate_datatypes(exercise: Exercise, remaining: list[DeclaredType]) -> Iterator[str]:
    """Yield datatypes in dependency order, joining mutually recursive ones with `and`."""
    while remaining:
        group = min(
            (_find_reachable_datatypes(named_type, remaining) for named_type in remaining), key=len
        )
        docstrings = (
            exercise.get_class_docstring(cls) for named_type in group for cls in named_type.classes
        )
        definitions = "\nand ".join(map(_format_datatype, group))
        yield format_comment("\n".join(filter(None, docstrings))) + f"datatype {definitions}"
        remaining = [named_type for named_type in remaining if named_type not in group]


def _find_reachable_datatypes(
    start: DeclaredType, datatypes: list[DeclaredType]
) -> list[DeclaredType]:
    reachable = [start]
    for named_type in reachable:
        identifiers = re.findall(
            r"[\w']+",
            " ".join(descriptor.sml for descriptor in named_type.descriptor.get_components()),
        )
        reachable += [
            datatype
            for datatype in datatypes
            if datatype.sml_name in identifiers and datatype not in reachable
        ]
    return [named_type for named_type in datatypes if named_type in reachable]


def _format_datatype(named_type: DeclaredType) -> str:
    return f"{named_type.sml} = {' | '.join(map(_format_constructor, named_type.variants))}"


def _format_constructor(variant: Variant) -> str:
    fields = " * ".join(descriptor.sml_atom for descriptor in variant.fields)
    return f"{variant.sml} of {fields}" if fields else variant.sml
