"""The one size limit: a game may take up 1 MB. No tokeniser needs to know of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from trickfold.files.text import MEGABYTE

FAULT, TOO_LARGE = "fault", "this game is over the limit of 1 MB"
type Piece = tuple[int, str]  # a numbered line, or a part of a very long one


class Token(NamedTuple):
    """The key is a PBN tag's name or a LIN key, or else a word of our own such as `FAULT`."""

    line: int
    key: str
    value: str = ""


class _Meter:
    """Hands out pieces until 1 MB has gone by since `spent` was last set to 0."""

    def __init__(self, pieces: Iterator[Piece]) -> None:
        self._pieces = pieces
        self.spent = 0
        self.stopped_at: int | None = None

    def pieces(self) -> Iterator[Piece]:
        for line, text in self._pieces:
            self.spent += len(text) + 1
            if self.spent > MEGABYTE:
                self.stopped_at = line
                return
            yield line, text

    def fault(self) -> Iterator[Token]:
        """Lazily, so that it can follow the tokens of the pieces."""
        if self.stopped_at is not None:
            yield Token(self.stopped_at, FAULT, TOO_LARGE)


def bounded(
    pieces: Iterator[Piece],
    tokens: Callable[[Iterator[Piece]], Iterator[Token]],
    games: Callable[[Iterator[Token]], Iterable[list[Token]]],
    opener: Callable[[list[Token]], re.Pattern[str]],
) -> Iterator[list[Token]]:
    """The games of a text. If 1 MB goes by and none ends, the text seems to end there.

    That game is then only its headings and a fault, and reading goes on at the next `opener`.
    """
    while True:
        meter, too_large = _Meter(pieces), None
        for game in games(chain(tokens(meter.pieces()), meter.fault())):
            meter.spent = 0
            too_large = game if game[-1].value is TOO_LARGE else None
            yield _only_headings(game) if too_large else game
        if too_large is None:
            return
        pieces = _from_next(opener(too_large), pieces)


def _only_headings(game: list[Token]) -> list[Token]:
    headings = [token for token in game if token.key in ("vg", "rs", "qx", "ah")]
    return [*headings[:4], Token(game[0].line, FAULT, TOO_LARGE)]


def _from_next(opener: re.Pattern[str], pieces: Iterator[Piece]) -> Iterator[Piece]:
    for line, text in pieces:
        if found := opener.search(text):
            return chain([(line, text[found.start() :])], pieces)
    return pieces
