"""The `Formatter` protocol, for Python."""

from collections.abc import Sequence

from trickfold.classroom.reference.oracle import TestCase
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.tuples_and_options import (
    FAILURE_TAG,
    build_maybe_type,
    build_option_type,
    build_result_type,
)
from trickfold.classroom.types.values import EncodedValue


class PythonFormatter:
    def get_task_name(self, task: Task) -> str:
        return task.name

    def get_hint(self, task: Task) -> str:
        return task.options.hint

    def can_represent(self, case: TestCase) -> bool:
        return True

    def format_literal(self, descriptor: TypeDescriptor, value: EncodedValue) -> str:
        return descriptor.format_python(value)

    def format_task_call(self, task: Task, arguments: Sequence[str]) -> str:
        return self.format_call(task.name, arguments)

    def format_call(self, function: str, arguments: Sequence[str]) -> str:
        return f"{function}({', '.join(arguments)})"

    def format_let(self, bindings: Sequence[tuple[str, str]], body: str) -> str:
        assignments = [f"{name} := {value}" if name else value for name, value in bindings]
        return f"({', '.join(assignments)}, {body})[-1]"

    def format_projection(
        self, descriptor: TypeDescriptor, tag: int, index: int, container: str
    ) -> str:
        if descriptor.is_built_by(build_result_type) and tag == FAILURE_TAG:
            return f"{container}.failure()"
        if descriptor.is_built_by(build_result_type) or descriptor.is_built_by(build_maybe_type):
            return f"{container}.unwrap()"
        return container if descriptor.is_built_by(build_option_type) else f"{container}[{index}]"
