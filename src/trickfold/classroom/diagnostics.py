"""Structured messages about a submission.

A diagnostic keeps its source locations and its code apart from its words. So a terminal and the
site can each format a location in their own way, and no code depends on the wording.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, replace
from enum import StrEnum, auto
from string.templatelib import Interpolation, Template
from typing import Any

from trickfold.files.text import printable

MAX_MESSAGE_LENGTH = 2000


class Code(StrEnum):
    """The diagnostics that other code has to recognize."""

    NOT_DEFINED = auto()
    STUB_BODY = auto()
    """The task's own body still raises `NotImplementedError`."""
    PRINTS_ON_LOAD = auto()
    ACCESS_DENIED = auto()
    EXCEPTION_FIELDS_MISSING = auto()
    """An exception has the expected name, but not the declared fields."""


@dataclass(frozen=True)
class Location:
    """A line of a submission.

    >>> str(Location(3)), str(Location(3, "week.py"))
    ('line 3', 'week.py:3')
    """

    line: int
    file: str = ""
    is_parenthetical: bool = False
    """Whether it follows its sentence in parentheses, and can be omitted."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"line {self.line}"


@dataclass(frozen=True)
class Diagnostic:
    parts: tuple[str | Location, ...]
    """Text and locations, in order. Each newline is a part by itself."""
    code: Code | None = None

    def __str__(self) -> str:
        return _join_parts(self, str)

    def __bool__(self) -> bool:
        return bool(self.parts)


type Message = str | Diagnostic
"""A plain string is a diagnostic that has no location and no code."""


def build_diagnostic(source: Template | Message, code: Code | None = None) -> Diagnostic:
    """Return `source` as a diagnostic, keeping the locations that a template interpolates.

    >>> build_diagnostic(t"{Location(3)} uses {'sorted'}").parts[:2]
    (Location(line=3, file='', is_parenthetical=False), ' uses ')
    """
    return Diagnostic(tuple(_list_parts(source)), code or get_code(source))


def _list_parts(value: object) -> Iterator[str | Location]:
    match value:
        case Location():
            yield value
        case Diagnostic(parts):
            yield from parts
        case Template():
            for item in value:
                yield from _list_parts(item.value if isinstance(item, Interpolation) else item)
        case _:
            yield from filter(None, re.split("(\n)", str(value)))


def get_code(message: object) -> Code | None:
    return message.code if isinstance(message, Diagnostic) else None


def join_lines(*messages: Message) -> Diagnostic:
    """Return the non-empty `messages`, one to a line, with the code of the first."""
    parts = [part for message in messages if message for part in ("\n", *_list_parts(message))]
    return Diagnostic(tuple(parts[1:]), get_code(messages[0]))


def get_first_line(message: Message) -> Diagnostic:
    diagnostic = build_diagnostic(message)
    return replace(diagnostic, parts=diagnostic.parts[: (*diagnostic.parts, "\n").index("\n")])


def append_clause(message: Message, clause: Template | Message) -> Diagnostic:
    """Return `message` with `clause` at the end of its first line.

    >>> print(append_clause("it raised Empty\\nCheck the base case.", "it calls pop"))
    it raised Empty; it calls pop
    Check the base case.
    """
    first = get_first_line(message)
    rest = build_diagnostic(message).parts[len(first.parts) :]
    return replace(first, parts=(*first.parts, "; ", *_list_parts(clause), *rest))


def drop_parentheticals(message: Message) -> Diagnostic:
    parts = _list_parts(message)
    kept = (part for part in parts if isinstance(part, str) or not part.is_parenthetical)
    return Diagnostic(tuple(kept), get_code(message))


def format_message(message: Message, format_location: Callable[[Location], str] = str) -> str:
    """Return `message` as printable text, truncated to `MAX_MESSAGE_LENGTH` characters."""
    text = remove_addresses(_join_parts(message, format_location))
    lines = text[:MAX_MESSAGE_LENGTH].expandtabs().split("\n")
    return "\n".join(map(printable, lines)) + ("..." if len(text) > MAX_MESSAGE_LENGTH else "")


def _join_parts(message: Message, format_location: Callable[[Location], str]) -> str:
    def format_part(part: str | Location) -> str:
        if isinstance(part, str):
            return part
        return f" ({format_location(part)})" if part.is_parenthetical else format_location(part)

    return message if isinstance(message, str) else "".join(map(format_part, message.parts))


def remove_addresses(text: str) -> str:
    """Return `text` without the memory addresses of `repr`, which differ from run to run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def encode_diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    """Return `diagnostic` as JSON data, for `decode_diagnostic`."""
    parts = [part if isinstance(part, str) else astuple(part) for part in diagnostic.parts]
    return {"parts": parts, "code": diagnostic.code}


def decode_diagnostic(data: dict[str, Any]) -> Diagnostic:
    parts = (part if isinstance(part, str) else Location(*part) for part in data["parts"])
    return Diagnostic(tuple(parts), data["code"] and Code(data["code"]))
