"""`trickfold starter`"""

import os
from pathlib import Path

import click

from trickfold.classroom import CannotCheck
from trickfold.classroom.grading.toolchain import validate_starter
from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.pipeline import list_instructor_warnings
from trickfold.cli.files import read_text, write_file
from trickfold.cli.options import EXERCISE_HELP, LANGUAGE
from trickfold.cli.suites import choose_cases, suite_for
from trickfold.cli.terminal import warn
from trickfold.files.directories import same_file
from trickfold.files.text import printable


@click.command("starter", epilog=EXERCISE_HELP)
@click.argument("exercise")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--lang", default="py", show_default=True, type=LANGUAGE)
def command(exercise: str, folder: Path, lang: str) -> None:
    """Write a starter file for an exercise, and its support files. It never overwrites."""
    language = LANGUAGES[lang]
    try:
        suite = suite_for(exercise, seed=0)
        if language.needs_compiler:
            choose_cases(suite)
        text = language.format_starter(suite)
        validate_starter(lang, suite, text)
    except CannotCheck as error:
        raise click.ClickException(str(error)) from error
    for warning in list_instructor_warnings(suite, [lang]):
        warn(warning)
    path = folder / f"{suite.exercise.name}.{lang}"
    if os.path.lexists(path):
        advice = "; name a folder for the starter" if same_file(path, suite.exercise.file) else ""
        raise click.ClickException(f"{path} exists, and was left as it is{advice}")
    given = suite.exercise.select_support_files(lang) | suite.exercise.data_files
    support = {folder / name: own for name, own in given.items()}
    for file, own in support.items():
        if os.path.lexists(file) and read_text(str(file)) != own:
            raise click.ClickException(f"{file} is not the exercise's, and was left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    for file, contents in {path: text, **support}.items():
        if not os.path.lexists(file):
            write_file(file, [contents.encode()])
            print(f"Wrote {printable(str(file))}")
