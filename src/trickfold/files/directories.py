"""Searching a user's folders. Whatever cannot be searched or read is given too, with the reason."""

import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from trickfold.files.text import a_few


class NoFiles(Exception):
    """A folder has nothing of the kind that was looked for."""


@dataclass(frozen=True)
class Found:
    """A plain file, unless it has a `why_not` or is a folder."""

    path: Path
    why_not: str = ""
    is_failure: bool = False
    is_folder: bool = False

    def __str__(self) -> str:
        return f"{self.path}: {self.why_not}"


def walk(root: Path, skips: Callable[[str], bool]) -> list[Found]:
    """Everything below a folder, in order. Links to folders are followed only at the top."""
    found = {root: _looked_at(root)}

    def cannot_list(error: OSError) -> None:
        found[Path(error.filename)] = _failure(Path(error.filename), error)

    def inside(path: Path) -> Found:
        if skips(path.name):
            return Found(path, "passed over, for its name")
        entry = _looked_at(path)
        is_deep_link = entry.is_folder and path.is_symlink() and path.parent != root
        return Found(path, "passed over, as a link to a folder") if is_deep_link else entry

    if found[root].is_folder:
        for folder, folders, files in os.walk(root, onerror=cannot_list, followlinks=True):
            found |= {Path(folder, name): inside(Path(folder, name)) for name in folders + files}
            folders[:] = [name for name in folders if found[Path(folder, name)].is_folder]
    return [found[path] for path in sorted(found)]


def _looked_at(path: Path) -> Found:
    try:
        mode = path.stat().st_mode
    except OSError as error:
        return _failure(path, error)
    if stat.S_ISDIR(mode):
        return Found(path, is_folder=True)
    return Found(path) if stat.S_ISREG(mode) else Found(path, "not a plain file")


def _failure(path: Path, error: OSError) -> Found:
    return Found(path, error.strerror or "it cannot be read", is_failure=True)


def expand(paths: Iterable[str], suffixes: tuple[str, ...]) -> tuple[list[str], list[Found]]:
    """The paths, with each folder's files of these suffixes in its place; and all the rest."""
    files, rest = [], []
    for path in paths:
        if path == "-" or not os.path.isdir(path):  # noqa: PTH112
            files.append(path)
            continue
        count, seen = len(files), dict[str, Path]()
        for found in walk(Path(path), lambda name: name.startswith((".", "__"))):
            if found.why_not:
                rest.append(found)
            elif not found.is_folder and found.path.suffix.lower() in suffixes:
                first = seen.setdefault(os.path.realpath(found.path), found.path)
                if first is found.path:
                    files.append(str(found.path))
                else:
                    rest.append(Found(found.path, f"passed over, as the same file as {first}"))
            elif not found.is_folder:
                rest.append(Found(found.path, f"passed over, as not {' or '.join(suffixes)}"))
        if len(files) == count and not any(found.is_failure for found in rest):
            why = f"this folder has no {' or '.join(suffixes)} files"
            others = a_few([found.path.name for found in rest], 8)
            raise NoFiles(f"{path}: {why}, only {others}" if rest else f"{path}: {why}")
    return files, rest


def same_file(path: Path, other: str) -> bool:
    return path.exists() and Path(other).exists() and path.samefile(other)
