"""`trickfold convert`"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Literal

import click

from trickfold.cli.files import OUTPUT_FILE, check_free, write_file
from trickfold.cli.options import Named, force_option
from trickfold.cli.recorded import games_in, located, many, warnings_of
from trickfold.cli.terminal import warn
from trickfold.records import Record, write


@click.command("convert")
@click.argument("file")
@click.option("--to", required=True, type=Named({"pbn": "pbn", "lin": "lin"}))
@click.option("-o", "--output", type=OUTPUT_FILE, help="[default: standard output]")
@force_option
def command(file: str, to: Literal["pbn", "lin"], output: Path | None, force: bool) -> int:
    """Write a record of bridge as PBN or as LIN.

    FILE is in either format, or is - for standard input.
    Whatever the new format cannot hold is named on standard error. Of a damaged game, the
    readable part is written, if there is any, and the exit status is 1.
    """
    if output:
        check_free(output, force, ["/dev/stdin" if file == "-" else file])
    dropped, damaged = Counter[str](), False

    def records() -> Iterator[Record]:
        nonlocal damaged
        with warnings_of(file) as warn_of:
            for game in games_in(file, lambda size: None):
                warn_of(game.record.warnings)
                for finding in game.findings:
                    warn(located(game, finding))
                    damaged = True
                if not (game.findings and game.record == Record(game.record.board)):
                    yield game.record

    def pieces() -> Iterator[bytes]:
        for written in write(records(), to):
            dropped.update(written.dropped)
            yield written.text.encode(errors="replace")

    rest = pieces()
    if (first := next(rest, None)) is None:
        raise click.ClickException("there is nothing to convert, so nothing was written")
    if output:
        write_file(output, chain([first], rest), force)
    else:
        sys.stdout.buffer.writelines(chain([first], rest))
        sys.stdout.flush()
    for what, games in sorted(dropped.items()):
        warn(f"{file}: dropped {what} ({many(games, 'game')})")
    return 1 if damaged else 0
