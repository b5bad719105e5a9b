"""Writing all of a file, or none of it."""

import os
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def draft_of(path: Path) -> Generator[BinaryIO]:
    """A new file, which takes the path's place only if the block ends well.

    A file that is replaced keeps its mode, and a symbolic link still leads to it.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".trickfold-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
