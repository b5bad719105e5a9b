"""Gradescope always needs its results, however `trickfold check` ends."""

import os
from contextlib import suppress
from pathlib import Path

import click

from trickfold.classroom.reports.gradescope import GRADER_FAILURE_MESSAGE, format_ungraded_results
from trickfold.cli.files import write_file


class TellingGradescope(click.Command):
    """A command that tells Gradescope even of wrong usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.split("=", 1)]
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            if "--gradescope" in words[:-1]:
                tell_gradescope(Path(words[words.index("--gradescope") + 1]), "--force" in words)
            raise


def tell_gradescope(file: Path, force: bool, why: str = GRADER_FAILURE_MESSAGE) -> None:
    """Write that there is no mark. It never takes the place of anything but earlier results."""
    if not os.path.lexists(file) or (force and file.suffix == ".json"):
        with suppress(click.ClickException):  # there is a better message on its way
            write_file(file, [format_ungraded_results(why).encode()], force)
