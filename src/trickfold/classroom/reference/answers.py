"""The outcome of calling a function on a test case: a return value or a raised exception."""

from collections.abc import Callable
from dataclasses import dataclass, field

from trickfold.classroom.diagnostics import (
    Message,
)
from trickfold.classroom.types.encoding import deserialize_value
from trickfold.classroom.types.operations import OperationCall, decode_operation_sequence
from trickfold.classroom.types.values import EncodedValue

EXCEPTION_ARGUMENT_NAME = "*"
"""The placeholder name of the exception that was passed to the function as an argument."""


@dataclass(frozen=True)
class Returned:
    json: str
    """The serialized value. Most answers are correct, and then a string comparison is enough."""

    @property
    def tree(self) -> EncodedValue:
        return deserialize_value(self.json)


@dataclass(frozen=True)
class Raised:
    name: str
    message: Message = field(default="", compare=False)
    hint: str = field(default="", compare=False)
    json: str = ""
    """The exception's serialized typed fields, or `""` if it has none."""
    exception: str = field(default="", compare=False, repr=False)
    """The exception, as the student's language prints it."""


Answer = Returned | Raised


def run_operation_sequence[R](
    sequence: EncodedValue, execute: Callable[[OperationCall], R]
) -> Returned | R:
    """Call `execute` on each operation of `sequence`, and return the results as one `Returned`.

    Stop at the first reply that is not a `Returned`, and return that reply instead.
    """
    outcomes = []
    for operation in decode_operation_sequence(sequence):
        reply = execute(operation)
        if not isinstance(reply, Returned):
            return reply
        outcomes.append(f",[{operation.tag},{reply.json}]")
    return Returned(f"[0{''.join(outcomes)}]")
