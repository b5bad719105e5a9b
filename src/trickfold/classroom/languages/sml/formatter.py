"""The `Formatter` protocol, for Standard ML."""

from collections.abc import Sequence
from functools import reduce

from trickfold.classroom.languages.sml.validation import can_represent_in_sml
from trickfold.classroom.reference.oracle import TestCase
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.descriptor import (
    TypeDescriptor,
    format_sml_application,
    format_sml_tuple,
)
from trickfold.classroom.types.tuples_and_options import build_result_type, build_tuple_type
from trickfold.classroom.types.values import EncodedValue


class SmlFormatter:
    def get_task_name(self, task: Task) -> str:
        return task.sml_name

    def get_hint(self, task: Task) -> str:
        return task.options.sml_hint or task.options.hint

    def can_represent(self, case: TestCase) -> bool:
        return can_represent_in_sml(case)

    def format_literal(self, descriptor: TypeDescriptor, value: EncodedValue) -> str:
        return descriptor.format_sml(value)

    def format_task_call(self, task: Task, arguments: Sequence[str]) -> str:
        if task.options.sml_val or (task.options.curried and arguments):
            return reduce(format_sml_application, arguments, task.sml_name)
        return self.format_call(task.sml_name, arguments)

    def format_call(self, function: str, arguments: Sequence[str]) -> str:
        return format_sml_application(function, format_sml_tuple(arguments))

    def format_let(self, bindings: Sequence[tuple[str, str]], body: str) -> str:
        declarations = " ".join(f"val {name or '_'} = {value}" for name, value in bindings)
        return f"let {declarations} in {body} end"

    def format_projection(
        self, descriptor: TypeDescriptor, tag: int, index: int, container: str
    ) -> str:
        if descriptor.is_sequence:
            return f"List.nth ({container}, {index})"
        if descriptor.is_built_by(build_result_type):
            return format_sml_application(
                f"(fn {descriptor.sml_constructors()[tag]} x => x)", container
            )
        return format_sml_application(
            f"#{index + 1}" if descriptor.is_built_by(build_tuple_type) else "valOf", container
        )
