"""Reading and writing users' files, without losing any."""

import os
import sys
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import click
from click import ClickException

from trickfold.files.atomic_write import draft_of
from trickfold.files.directories import same_file
from trickfold.files.text import MEGABYTE, small_text

OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def opened(name: str) -> Generator[BinaryIO]:
    """A file to read, or standard input for `-`."""
    if name == "-":
        yield sys.stdin.buffer
        return
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ClickException(f"{name}: {error.strerror}") from error
    with file:
        yield file


def read_text(name: str) -> str:
    """The whole of a small text file."""
    with opened(name) as file:
        data = file.read(MEGABYTE + 1)
    try:
        return small_text(data)
    except ValueError as error:
        raise ClickException(f"{name}: {error}") from error


def check_free(path: Path, force: bool, inputs: Iterable[str] = ()) -> None:
    """Refuse early to write where `write_file` would refuse late, and ever to replace an input."""
    if not path.parent.is_dir():
        raise ClickException(f"{path}: there is no folder {path.parent}")
    if any(same_file(path, other) for other in inputs):
        raise ClickException(f"{path} is one of the inputs, so it is never replaced")
    if os.path.lexists(path) and not (force and path.is_file()):
        hint = "; pass --force to replace it" if path.is_file() else " and is not a plain file"
        raise ClickException(f"{path} exists{hint}")


def check_writable(path: Path) -> None:
    """Find out before a long job, by trying, whether its result can be written."""
    folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
    try:
        with TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"?")
    except OSError as error:
        raise ClickException(f"{path} cannot be written: {error.strerror}") from error


def write_file(path: Path, pieces: Iterable[bytes], force: bool = False) -> None:
    """Write all of a file or none of it, and replace one only when forced."""
    try:
        with draft_of(path) as file:
            file.writelines(pieces)
            check_free(path, force)
    except OSError as error:
        raise ClickException(f"{path}: {error.strerror}") from error
