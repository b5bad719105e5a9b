"""From LIN text to pairs, and from pairs to games. All leniency about layout is here."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from trickfold.records.findings import quoted
from trickfold.records.limits import FAULT, Piece, Token

MOVES = ("md", "mb", "an", "pc", "mc")
KEYS = (*MOVES, "vg", "rs", "pn", "qx", "ah", "sv", "nt", "st", "rh", "pg", "dt")
STRAY, NEW_LINK, CONTRACT = "stray", "link", "contract"  # keys of our own, too long to be LIN's

PAIR = re.compile(rf"\b(?:{'|'.join(KEYS)})\||^(?:pn|md|qx|vg)$", re.IGNORECASE)
OPENER = re.compile(r"\b(?:qx|pn|vg)\||^md\||^http")
_SIGNS_OF_A_GAME = ("qx", FAULT, *MOVES)
_OPENERS = ("vg", "pn", "qx", "md", "sv")
_CUT_OFF = "is the text cut off?"
_KEY = re.compile(r"(?<![a-z0-9])[a-z]{2}$")


def pairs(pieces: Iterable[Piece]) -> Iterator[Token]:
    """Keys and values take turns. Where a bar too many breaks that, the next key mends it."""
    key, before, at = "", "", 0
    for line, field, closed in _fields(pieces):
        if key and closed and (opener := _opener(field, line > at)):
            yield Token(at, FAULT, f"{key} has no closing bar: is the game cut off?")
            key, at = opener, line + field.count("\n")
        elif key and (key in KEYS or field not in KEYS):
            yield Token(at, key, field.replace("\n", "").strip())
            if not closed:
                yield Token(line, FAULT, f"{quoted(field)} has no closing bar: {_CUT_OFF}")
            key, before = "", key
        elif closed and not key and field in KEYS:
            key, at = field, line
        else:
            lead, key = _key(f"{key} {field}" if key else field) if closed else (field, "")
            at = line + lead.count("\n")
            if lead.strip() and (key or not closed or before in ("", "nt", "an", STRAY)):
                yield Token(line, STRAY, lead)
                before = STRAY
            elif lead.strip():
                yield Token(line, FAULT, f"{quoted(field.strip())} stands where a key should")
    if key in MOVES:
        yield Token(at, FAULT, f"{key} has no value: {_CUT_OFF}")


def _opener(value: str, begins_line: bool) -> str:
    """The key with which the next game's line begins, if this value has swallowed it."""
    _, line_end, last = value.rpartition("\n")
    return last if last in _OPENERS and (line_end or begins_line) else ""


def _key(field: str) -> tuple[str, str]:
    """Whatever stands before the key that ends this field, and that key."""
    plain = field.lower().replace("\n", "").strip()
    if len(plain) == 2 and plain.isalpha():
        return "", plain
    found = _KEY.search(field.lower().rstrip())
    return (field[: found.start()], found[0]) if found and found[0] in KEYS else (field, "")


def _fields(pieces: Iterable[Piece]) -> Iterator[tuple[int, str, bool]]:
    """The text between bars, with the line where it begins. Only the last may lack its bar."""
    held: list[str] = []
    size = start = before = 0
    for line, text in pieces:
        first, *rest = text.split("|")
        if not size:
            start, first = line, first.lstrip()
        if size or first:
            held.append(f"\n{first}" if size and line != before else first)
            size += len(held[-1])
        if rest:
            yield start, "".join(held), True
            yield from zip(repeat(line), rest[:-1], repeat(True))
            held, start = [rest[-1].lstrip()], line
            size = len(held[0])
        before = line
    if size:
        yield start, "".join(held), False


def games(stream: Iterable[Token]) -> Iterator[list[Token]]:
    """A game begins at a `qx`, or at a second `md`, and takes the headings just before that."""
    game, keys = list[Token](), set[str]()
    for pair in stream:
        begins = pair.key in ("qx", NEW_LINK) or (pair.key == "md" and "md" in keys)
        if begins and not keys.isdisjoint(_SIGNS_OF_A_GAME):
            cut = _headings(game, pair)
            yield game[:cut]
            game = game[cut:]
            keys = {kept.key for kept in game}
        keys.add(pair.key)
        game.append(pair)
    if not keys.isdisjoint(_SIGNS_OF_A_GAME):
        yield game


def _headings(game: list[Token], opener: Token) -> int:
    """Where the pairs begin that stand after one game's moves, but speak of the next."""
    end = max((at + 1 for at, pair in enumerate(game) if pair.key in ("qx", *MOVES)), default=0)
    if opener.key == NEW_LINK or not end:
        return len(game)
    said, last_line = {pair.key for pair in game[:end]}, game[end - 1].line

    def is_next_games(pair: Token) -> bool:
        if pair.key not in ("pn", "ah", "sv"):
            return pair.key in ("vg", "rs")
        if pair.key in said or last_line < pair.line == opener.line:
            return True
        return (pair.key, opener.key) == ("pn", "qx") and not last_line == pair.line < opener.line

    return next((at for at in range(end, len(game)) if is_next_games(game[at])), len(game))
