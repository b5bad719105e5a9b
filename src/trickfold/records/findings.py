"""What can be wrong with a record, and what is merely odd."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from string.templatelib import Template


class Kind(StrEnum):
    """What sort of fault a `Finding` is."""

    REVOKE = "revoke"
    NOT_IN_HAND = "not-in-hand"
    ILLEGAL_CALL = "illegal-call"
    BAD_DEAL = "bad-deal"
    CONTRACT_MISMATCH = "contract-mismatch"
    DECLARER_MISMATCH = "declarer-mismatch"
    RESULT_MISMATCH = "result-mismatch"
    SCORE_MISMATCH = "score-mismatch"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Finding:
    """A fault. Its place is `trick 11` or `call 3`, or empty if it is about the whole game."""

    kind: Kind
    line: int
    message: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True)
class Notice:
    """A warning: something was skipped, borrowed or left unchecked."""

    line: int
    message: str
    pattern: str = field(default="", compare=False, repr=False)
    """The message without its arguments, if it has any. Warnings of one kind share it."""


def build_notice(line: int, template: Template) -> Notice:
    """Return the warning that `template` describes.

    >>> notice = build_notice(7, t"call {3} is unknown")
    >>> notice.message, notice.pattern
    ('call 3 is unknown', 'call ... is unknown')
    """
    parts = (part if isinstance(part, str) else str(part.value) for part in template)
    return Notice(line, "".join(parts), "...".join(template.strings))


Problem = Finding | Notice
type Noted[T] = tuple[T, Sequence[Problem]]
"""A value, and whatever was wrong on the way to it."""
fault = partial(Finding, Kind.UNREADABLE)


def quoted(text: str) -> str:
    """A user's text, fit to stand in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def meaning[T](line: int, text: str, read: Callable[[str], T | None], what: str) -> Noted[T | None]:
    found = read(text.upper())
    return found, [fault(line, f"{quoted(text)} is not {what}")] if found is None else ()


def stray(line: int, text: str) -> Notice:
    return build_notice(line, t"skipped stray text: {quoted(text.strip())}")
