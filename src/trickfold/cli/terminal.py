"""Writing to a terminal, or to whatever stands in for one."""

import codecs
import io
import os
import shutil
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill

from trickfold.files.text import printable

_ASCII = {"♣": "C", "♦": "D", "♥": "H", "♠": "S", "█": "#"}


def prepare_streams() -> None:
    """Where the terminal has no suit symbols, write letters; never fail over a character."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        missing = error.object[error.start : error.end]
        return "".join(_ASCII.get(char, ascii(char)[1:-1]) for char in missing), error.end

    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before we began
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    codecs.register_error("trickfold", spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="trickfold")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def give_up_on_output() -> None:
    """Nobody is reading. Python would complain of that at each flush, and as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(message: str) -> None:
    """One line on standard error. It may quote a user's text."""
    print(printable(message), file=sys.stderr)


def wrapped(text: str) -> str:
    """Long lines break between words, where the terminal would break them inside one."""
    width = max(40, shutil.get_terminal_size().columns - 1)
    lines = (
        fill(line, width, subsequent_indent="  ", break_on_hyphens=False)
        for line in text.split("\n")
    )
    return "\n".join(lines)


def say(text: str, end: str = "\n") -> None:
    """Words for a person at the table. They go to standard error, after all that is printed."""
    sys.stdout.flush()
    print(wrapped(text), end=end, file=sys.stderr, flush=True)


@contextmanager
def progress(label: str, total: int | None) -> Generator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call the result to advance it."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.console import Console  # slow to load, and most runs never need it
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
