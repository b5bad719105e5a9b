"""The exceptions that an exercise declares, and their typed fields."""

import ast
import re
from contextlib import suppress

from trickfold.classroom.specification.annotations import AnnotationResolver
from trickfold.classroom.specification.top_level import InvalidExerciseError, TopLevel
from trickfold.classroom.types.descriptor import TypeDescriptor, is_plain_data
from trickfold.classroom.types.exceptions import ExceptionFields
from trickfold.classroom.types.primitives import STR
from trickfold.classroom.types.tuples_and_options import build_tuple_type


def find_exception_names(top_level: TopLevel, source: str) -> list[str]:
    """Return the names of the exercise's public exception classes.

    A class from a support file is included only if `source` mentions it.
    """
    return [
        name
        for name in top_level.classes
        if not name.startswith("_") and _is_exception_class(top_level.names[name])
        if name not in top_level.defining_modules or re.search(rf"\b{name}\b", source)
    ]


def _is_exception_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Exception)


def resolve_exception_fields(name: str, resolver: AnnotationResolver) -> ExceptionFields:
    """Return the fields of the exception `name` that precede its message field, if any.

    Unless they are all plain data, the result is empty, so that no field is compared.
    """

    def reject_type_variable(variable: str) -> TypeDescriptor:
        raise InvalidExerciseError(0, variable)

    descriptors = {}
    with suppress(InvalidExerciseError):
        for field, annotation in _find_init_or_field_annotations(name, resolver.top_level).items():
            descriptor = resolver.resolve(annotation, reject_type_variable)
            if descriptor == STR and field in ("message", "msg"):
                break
            descriptors[field] = descriptor
        if all(map(is_plain_data, descriptors.values())):
            return ExceptionFields(tuple(descriptors), build_tuple_type(*descriptors.values()))
    return ExceptionFields((), build_tuple_type())


def _find_init_or_field_annotations(name: str, top_level: TopLevel) -> dict[str, ast.expr]:
    """Return the `__init__` annotations of the class `name` if complete, or else its fields'."""
    for node in top_level.classes[name].body:
        if isinstance(node, ast.FunctionDef) and node.name == "__init__":
            _, *parameters = node.args.args
            annotations = {
                parameter.arg: parameter.annotation
                for parameter in parameters
                if parameter.annotation
            }
            if annotations and len(annotations) == len(parameters):
                return annotations
    return top_level.get_annotations(name)
