"""`trickfold site`"""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from trickfold.classroom import CannotCheck
from trickfold.cli.files import check_free
from trickfold.cli.options import force_option
from trickfold.cli.suites import suite_for
from trickfold.files.text import printable
from trickfold.site.building import BUILD, INDEX, site_files


@click.command(
    "site", epilog="EXERCISE is tutorial, or a .py file of yours that has practice=True."
)
@click.argument("exercise")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--copy-from",
    "node_modules",
    metavar="NODE_MODULES",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Copy Pyodide and CodeMirror from their npm packages, and use no other host.",
)
@force_option
def command(exercise: str, folder: Path, node_modules: Path | None, force: bool) -> None:
    """Write web pages on which students do an exercise in Python, with nothing to install."""
    if folder.is_dir():
        check_free(folder / INDEX, force)
    try:
        files = site_files(suite_for(exercise, seed=0), node_modules)
    except CannotCheck as error:
        raise click.ClickException(str(error)) from error
    try:
        _publish(files, folder)
    except OSError as error:
        raise click.ClickException(f"{folder}: {error.strerror}") from error
    print(f"Wrote {printable(str(folder))}. To see it, run `python -m http.server` in that folder.")


def _publish(files: Mapping[str, bytes], folder: Path) -> None:
    """Until the last file is in its place, there is the old site, or none. Others' files stay."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    is_new = not folder.exists()
    with TemporaryDirectory(
        prefix=".trickfold-", dir=folder.parent if is_new else folder
    ) as scratch:
        draft = Path(scratch, "site")
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        if is_new:
            draft.rename(folder)
            return
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)
    for old in folder.iterdir():
        if re.fullmatch(BUILD, old.name) and f"{old.name}/python.zip" not in files:
            shutil.rmtree(old)
