"""The games in a user's PBN or LIN file, for `audit` and `convert`."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from click import ClickException
from returns.pipeline import is_successful

from trickfold.cli.files import opened
from trickfold.cli.terminal import warn
from trickfold.files.text import BLOCK
from trickfold.records import Damaged, Finding, Notice, Record, read

MOST_ALIKE = 5


@dataclass(frozen=True)
class Entry:
    """What could be read of a game, and the reasons why that was not all of it."""

    file: str
    number: int
    record: Record
    findings: tuple[Finding, ...]


def games_in(file: str, advance: Callable[[int], None]) -> Iterator[Entry]:
    """`advance` hears of each block of bytes. A file that is no record at all raises."""

    def blocks(stream: BinaryIO) -> Iterator[bytes]:
        while block := stream.read(BLOCK):
            advance(len(block))
            yield block

    number = 0
    with opened(file) as stream:
        for number, result in enumerate(read(blocks(stream)), 1):
            got = Damaged((), result.unwrap()) if is_successful(result) else result.failure()
            if got.record is None:
                raise ClickException(f"{file}:{got.findings[0].line}: {got.findings[0]}")
            yield Entry(file, number, got.record, got.findings)
    if not number:
        warn(f"{file}: there are no games in this file")


@contextmanager
def warnings_of(file: str) -> Generator[Callable[[Iterable[Notice]], None]]:
    """Of each kind of warning, a few are shown and the rest are counted."""
    kinds = Counter[str]()

    def show(notices: Iterable[Notice]) -> None:
        for notice in notices:
            kind = notice.pattern or notice.message
            kinds[kind] += 1
            if kinds[kind] <= MOST_ALIKE:
                warn(f"{file}:{notice.line}: warning: {notice.message}")

    yield show
    for kind, count in kinds.items():
        if count > MOST_ALIKE:
            warn(f"{file}: and {many(count - MOST_ALIKE, 'more warning')} like this: {kind}")


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def located(game: Entry, finding: Finding) -> str:
    board = f"game {game.number}" if game.record.board is None else f"board {game.record.board}"
    place = f"{board}, {finding.place}" if finding.place else board
    return f"{game.file}:{finding.line}: {place}: {finding.message}"
