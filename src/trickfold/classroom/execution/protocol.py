"""The replies that a worker can send. Each line is parsed once, by `parse_reply`.

On the pipe, a reply is its class name followed by JSON: the encoded value for `Returned`, and an
object of the fields for any other class.
"""

import json
import re
from dataclasses import dataclass
from enum import StrEnum

from trickfold.classroom.diagnostics import (
    Code,
    Message,
    build_diagnostic,
    decode_diagnostic,
    encode_diagnostic,
)
from trickfold.classroom.reference.answers import Raised, Returned


@dataclass(frozen=True)
class Ok:
    """A command succeeded."""


@dataclass(frozen=True)
class ErrorReply:
    """The base class of replies that report an error instead of a result."""

    message: Message
    hint: Message = ""
    line: int = 0
    """The line at which a file failed to load, or 0 if unknown."""
    exception: str = ""
    """The exception that caused the error, as the submission's language prints it."""


class Wrong(ErrorReply):
    """The result has the wrong type, or the call broke a rule, such as not mutating arguments."""


class Crashed(ErrorReply):
    """A declaration failed at run time."""


class Died(ErrorReply):
    """The worker process exited for an unknown reason."""


class Missing(ErrorReply):
    """The function is not defined."""


class Unimplemented(ErrorReply):
    """Execution reached the stub body from the starter file."""


class NoCompile(ErrorReply):
    """The code does not compile. `message` begins with the file name and line number."""


class NotRun(ErrorReply):
    """The compiler failed or is too old, so nothing is known about the submission's correctness."""


class Limit(StrEnum):
    """A resource that a submission can exhaust."""

    TIME = "time"
    STACK = "stack"
    MEMORY = "memory"
    MACHINE = "machine"
    """A fixed limit that more resources would not raise, such as the bit width of an int."""
    OUTPUT = "output"


@dataclass(frozen=True, kw_only=True)
class Exhausted(ErrorReply):
    """The code exceeded the resource limit `limit`. Each language detects this in its own way."""

    limit: Limit


@dataclass(frozen=True, kw_only=True)
class Undefined(ErrorReply):
    """The code used the unbound name `name`, perhaps because its definition failed to load."""

    name: str


Reply = Returned | Raised | Ok | ErrorReply

_ERROR_CLASSES = (Wrong, Crashed, Missing, Unimplemented, NoCompile, NotRun, Exhausted, Undefined)
_REPLY_CLASSES_BY_NAME: dict[str, type[Reply]] = {
    reply_class.__name__: reply_class for reply_class in (Raised, Ok, *_ERROR_CLASSES)
}


def serialize_reply(reply: Reply) -> str:
    """Return `reply` as one line for the pipe.

    >>> serialize_reply(Returned("[0,5]")), parse_reply(serialize_reply(Raised("Empty"))).name
    ('Returned [0,5]', 'Empty')
    """
    payload = (
        reply.json
        if isinstance(reply, Returned)
        else json.dumps(vars(reply), default=encode_diagnostic)
    )
    return f"{type(reply).__name__} {payload}"


def parse_reply(line: str) -> Reply:
    """Return the reply that `line` encodes. This is the inverse of `serialize_reply`."""
    class_name, _, payload = line.partition(" ")
    if class_name == "Returned":
        return Returned(payload)
    fields = json.loads(payload, strict=False)
    diagnostics = {
        key: decode_diagnostic(value) for key, value in fields.items() if isinstance(value, dict)
    }
    return _REPLY_CLASSES_BY_NAME[class_name](**fields | diagnostics)


_STUB_EXCEPTION_PATTERN = re.compile(
    r"(?i)(?:\w+:? \W?)?(?:(?:un|not[ _]?(?:yet[ _]?)?)implemented(?: yet)?|to_?do|nyi)\b"
)


def classify_stub_reply[R: Reply](reply: R) -> R | Unimplemented:
    """Return `Unimplemented` if `reply` reports a stub's exception, or else `reply` unchanged.

    A course may have its own stub, such as `raise Unimplemented` or `raise Fail "TODO"`.
    """
    if isinstance(reply, Raised | Crashed) and _STUB_EXCEPTION_PATTERN.match(reply.exception):
        return Unimplemented(reply.message, line=getattr(reply, "line", 0))
    return reply


NOT_DEFINED = Missing(build_diagnostic("it is not defined", Code.NOT_DEFINED))
FILE_ACCESS_HINT = (
    "While it is marked, your code may use only the files that are in its own folder."
)
