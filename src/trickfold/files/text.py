"""Users' text on its way in (bytes to text) and out (text that a terminal will not obey)."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import decode_source
from itertools import chain
from pathlib import Path
from typing import Any

MEGABYTE, BLOCK = 1 << 20, 1 << 16
JUDGED_BY = 4 * MEGABYTE
"""The encoding of a larger file is told from so much of its start."""

type Source = str | bytes | Iterable[str] | Iterable[bytes]
"""A whole text, its lines, its bytes, or an open file."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """Text in any usual encoding, with `\\n` for every kind of line end.

    >>> decode("Zoë\\r\\n".encode("utf-16")), decode("Zoë\\r".encode("latin-1"))
    ('Zoë\\n', 'Zoë\\n')
    """
    return tidy(data.decode(_encoding_of(data), "replace"))


def _encoding_of(start: bytes) -> str:
    import chardet  # slow to load, and most commands read no file

    found = chardet.detect(start, include_encodings=_ENCODINGS, max_bytes=JUDGED_BY)
    return found["encoding"] or "utf-8"


def tidy(text: str) -> str:
    """With `\\n` line ends, and without byte-order or end-of-file marks."""
    return _LINE_END.sub("\n", text).replace("\ufeff", "").replace("\x1a", "")


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Lazily. A line of over 1 MB comes in several pieces, under the same number."""
    number, before = 1, ""
    for piece in _pieces(source):
        if not (piece == "\r\n" and before.endswith("\r")):  # Windows may write \r\r\n
            yield number, piece.strip("\r\n\ufeff\x1a")
            number += piece[-1] in "\r\n"
        before = piece


def _pieces(source: Source) -> Iterator[str]:
    """Each line with its own ending."""
    parts: Iterator[Any]
    if isinstance(source, str | bytes):
        parts = iter([source])
    elif hasattr(source, "read"):
        parts = iter(lambda: source.read(BLOCK) or None, None)
    else:
        parts = (_ended(line) if isinstance(line, str) else line for line in source)
    first = next(parts, "")
    is_text = isinstance(first, str)
    blocks = (
        it.encode(errors="replace") if isinstance(it, str) else it for it in chain([first], parts)
    )
    data = io.BufferedReader(_Joined(blocks), BLOCK if is_text else JUDGED_BY)
    encoding = "utf-8" if is_text else _encoding_of(data.peek())
    text = io.TextIOWrapper(data, encoding, "replace", newline="")
    return iter(partial(text.readline, MEGABYTE + 1), "")


class _Joined(io.RawIOBase):
    """Some blocks of bytes, as one file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._held = blocks, bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while len(self._held) < len(buffer) and (block := next(self._blocks, None)) is not None:
            self._held += block
        count = min(len(buffer), len(self._held))
        buffer[:count] = self._held[:count]
        del self._held[:count]
        return count


def _ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else f"{line}\n"


def small_text(data: bytes) -> str:
    """The text of a file of up to 1 MB. Any other raises `ValueError`."""
    if len(data) > MEGABYTE:
        raise ValueError("the file is over the limit of 1 MB")
    if is_binary(text := decode(data)):
        raise ValueError("this is a binary file; save it as plain text")
    return text


def small_source(data: bytes) -> str:
    """`small_text` of a program. If Python could read it, it is read as Python does.

    Any `coding:` line comes to name UTF-8, in which the text will be written again.
    """
    with suppress(SyntaxError, ValueError, LookupError):
        text = decode_source(data.replace(b"\r\r\n", b"\n"))
        if len(data) <= MEGABYTE and not is_binary(text):
            return _CODING.sub(r"\g<1>utf-8", tidy(text))
    return _CODING.sub(r"\g<1>utf-8", small_text(data))


def read_small_file(path: str) -> str:
    """`small_source` of a file. One that cannot be opened raises `ValueError` too."""
    try:
        with Path(path).open("rb") as file:
            return small_source(file.read(MEGABYTE + 1))
    except OSError as error:
        raise ValueError(error.strerror) from error


def is_binary(text: str) -> bool:
    return "\0" in text[:4096]


def a_few(items: Sequence[object], most: int) -> str:
    """The first items by name, and a count of the rest.

    >>> a_few("abcd", 2), a_few("ab", 2)
    ('a, b and 2 more', 'a, b')
    """
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def printable(text: str, limit: int | None = None) -> str:
    """One line, with control characters spelt out, cut short at the limit.

    >>> print(printable("\\x1b[2Jhello", limit=6))
    \\x1b[2Jhe...
    """
    short = text if limit is None or len(text) <= limit else text[:limit] + "..."
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], short)
