"""What `trickfold check` does on a system that has no sandbox."""

from collections.abc import Iterable
from pathlib import Path

from click import ClickException

from trickfold.classroom.execution.sandbox import (
    NOBODY_UID,
    can_become_nobody,
    is_sandbox_supported,
)
from trickfold.classroom.submissions.suffixes import is_archive
from trickfold.cli.terminal import warn


def select_worker_user(paths: Iterable[str], is_class_run: bool, unconfined: bool) -> int | None:
    """Return the user ID that workers switch to, or `None` to keep the current one.

    With no Landlock, grading other people's code needs `unconfined`, or raises `ClickException`.
    Root then runs that code as nobody.
    """
    has_directories = any(Path(path).is_dir() or is_archive(path) for path in paths)
    if is_sandbox_supported() or not (has_directories or is_class_run):
        return None
    if not unconfined:
        raise ClickException(
            "this system cannot confine students' code, which could then read and delete your "
            "files. Mark on Linux 5.13 or later; or pass --unconfined, in a container or an "
            "account that you can spare"
        )
    if can_become_nobody():
        return NOBODY_UID
    warn("warning: students' code runs unconfined, and can read and change whatever you can")
    return None
