"""A PBN game's tags: its own, and those that it inherits from the games before it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from string.templatelib import Template
from typing import NamedTuple

from trickfold.records.findings import (
    Finding,
    Noted,
    Notice,
    Problem,
    build_notice,
    fault,
    meaning,
    stray,
)
from trickfold.records.limits import FAULT, Token
from trickfold.records.pbn.tokens import COMMENT, GAP, KNOWN, MANDATORY, TEXT, UNTAGGED, WARNING
from trickfold.records.record import Tag

type Notes = Mapping[tuple[str, str], str]
"""Filed by their section and number."""

SECTIONS = ("Auction", "Play")
BOARD_TAGS = ("Board", "Dealer", "Vulnerable", "Deal")
MOST_INHERITED = 1000


class Entry(NamedTuple):
    """A tag's line and value, and the text and gaps that follow it."""

    line: int
    value: str
    body: Sequence[Token] = ()


@dataclass(frozen=True)
class Tagged:
    """A game as its tags have it, before any is understood."""

    line: int
    entries: Mapping[str, Entry]
    notes: Notes
    comments: Sequence[str]
    has_comments_among_moves: bool
    problems: Sequence[Problem]

    def __getitem__(self, name: str) -> Entry:
        return self.entries.get(name) or Entry(self.line, "")

    def text(self, name: str) -> str:
        return self[name].value.strip()

    def value[T](self, name: str, read: Callable[[str], T | None], what: str) -> Noted[T | None]:
        """A tag's meaning: `None` if it is absent, empty, `?` or unreadable."""
        line, text = self[name].line, self.text(name).removeprefix("^").strip()
        return (None, []) if text in ("", "?") else meaning(line, text, read, f"{what} ({name})")


def tagged(tokens: Sequence[Token]) -> Tagged:
    entries, notes, comments = dict[str, Entry](), dict[tuple[str, str], str](), list[str]()
    problems, loose = list[Problem](), list[Token]()  # loose text stands under no tag
    body, section, among_moves = loose, "", False
    for token in tokens:
        line, key, text = token
        if key in (TEXT, GAP):
            body.append(token)
        elif key == COMMENT:
            comments += filter(str.strip, [text])
            among_moves = among_moves or bool(section and text.strip())
        elif key in (WARNING, FAULT):
            problems.append((fault if key == FAULT else Notice)(line, text))
        elif key == "Note":  # moves may go on after a note, so the body stays open
            number, colon, note = text.partition(":")
            if colon and (place := (section, number.strip().lstrip("0"))) not in notes:
                notes[place] = note.strip()
            else:
                comments += filter(str.strip, [text])
        elif key in entries:
            body = []
            if text != entries[key].value:
                problems.append(build_notice(line, t"{key} is repeated, and the first one counts"))
        else:
            body, section = [], key if key in SECTIONS else section
            entries[key] = Entry(line, text, body)
    begins = next(token.line for token in tokens if token.key not in UNTAGGED)
    return Tagged(begins, entries, notes, comments, among_moves, [*problems, *_stray(loose)])


def inherited(games: Iterable[Tagged]) -> Iterator[Tagged]:
    """Fill in `#`, pass on `##`, and lend the last board to a second table that has none."""
    latest, lasting, board = dict[str, str](), dict[str, str](), dict[str, Entry]()
    for game in games:
        own = {
            name: Entry(line, latest.get(name, "") if v == "#" else v.removeprefix("##"), body)
            for name, (line, v, body) in game.entries.items()
            if "#" in v or name in lasting
        }
        lasting |= {n: own[n].value for n in own if n in lasting or game[n].value.startswith("##")}
        latest |= {name: entry.value for name, entry in (*game.entries.items(), *own.items())}
        if len(latest) > MOST_INHERITED:
            why = t"there are over {MOST_INHERITED} different tags, so none so far is inherited"
            game, latest, lasting = _warned(game, {}, why), {}, {}
        if own or lasting:
            standing = {name: Entry(game.line, value) for name, value in lasting.items()}
            game = replace(game, entries={**standing, **game.entries, **own})
        if _is_second_table(game, board):
            why = t"this game has no deal, so it borrows that of line {board['Deal'].line}"
            game = _warned(game, {name: Entry(*entry[:2]) for name, entry in board.items()}, why)
        elif game.entries:
            board = {name: game.entries[name] for name in BOARD_TAGS if name in game.entries}
        yield game


def _warned(game: Tagged, lent: Mapping[str, Entry], why: Template) -> Tagged:
    problems = [*game.problems, build_notice(game.line, why)]
    return replace(game, entries={**lent, **game.entries}, problems=problems)


def _is_second_table(game: Tagged, board: Mapping[str, Entry]) -> bool:
    if "Deal" in game.entries or "Deal" not in board:
        return False
    played, own = game.entries.keys() & {"Contract", *SECTIONS}, game.entries.keys() & BOARD_TAGS
    same = all(name in board and game.text(name) == board[name].value.strip() for name in own)
    return bool(played) and same and not any(isinstance(p, Finding) for p in game.problems)


def other_tags(game: Tagged, used: set[str]) -> Noted[tuple[Tag, ...]]:
    """The tags that did not become fields. Only one that we do not know may have rows."""
    tags, problems = [], list[Problem]()
    for name, (_, value, body) in sorted(game.entries.items()):
        table = takewhile(lambda token: token.value, body) if name.lower() not in KNOWN else ()
        rows = tuple(row.value.strip() for row in table) if body else ()
        problems += _stray(body[len(rows) :]) if body and name not in SECTIONS else ()
        is_unknown = name in MANDATORY and value == "?"
        if not (name in used or is_unknown or (name, value.strip()) == ("Result", "")):
            tags.append(Tag(name, value.strip(), rows))
    return tuple(tags), problems


def _stray(tokens: Iterable[Token]) -> list[Notice]:
    """One warning stands for a whole stretch."""
    return [stray(line, text) for line, key, text in tokens if key == TEXT][:1]
