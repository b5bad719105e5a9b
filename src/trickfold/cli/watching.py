"""Doing something again whenever a file is saved."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from trickfold.classroom import CannotCheck
from trickfold.cli.terminal import warn
from trickfold.files.directories import NoFiles

PAUSE = 0.2
SOURCES = (".py", ".sml", ".ipynb")


def watch(paths: Sequence[str], check: Callable[[], object]) -> NoReturn:
    """It ends only with Ctrl-C. The first check may be refused, but no later one ends it."""
    seen: object = _versions(paths)
    check()
    while True:
        warn("Waiting for you to save. Ctrl-C stops.")
        seen = _next_save(paths, seen)
        click.clear()
        try:
            check()
        except (NoFiles, CannotCheck) as error:
            warn(f"trickfold: {error}")


def _next_save(paths: Sequence[str], seen: object) -> object:
    """An editor may save in steps, so it waits until the files are still."""
    before, now = seen, seen
    while now == seen or now != before:
        time.sleep(PAUSE)
        before, now = now, _versions(paths)
    return now


def _versions(paths: Sequence[str]) -> dict[Path, tuple[int, int]]:
    """A file may import or `use` those beside it, so they count too."""
    found = {}
    for path in map(Path, paths):
        near = path.rglob("*") if path.is_dir() else path.parent.glob("*")
        for file in (path, *(each for each in near if each.suffix in SOURCES)):
            with suppress(OSError):  # it is being replaced
                status = file.stat()
                found[file] = status.st_mtime_ns, status.st_size
    return {file: version for file, version in found.items() if not file.is_dir()}
