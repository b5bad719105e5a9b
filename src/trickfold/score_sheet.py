"""Reading the cards that each player took: a player a line, typed or saved from a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from returns.pipeline import is_successful

from trickfold import Card, UnreadableCard
from trickfold.core.notation import CardParseError, parse_cards

MOST_PLAYERS = 6  # that a table is likely to have

_NO_QUOTES = str.maketrans(dict.fromkeys("\"'“”‘’", " "))
_FIRST_CELL = re.compile(r'[\s,;]*+("[^"]*"|[^,;\t]*)[,;\t]?(.*)')
_WHO = re.compile(r"(?i)\s*(?:player|name|team|seat|who)s?(?: name)?\s*")
_CARDS = re.compile(r"(?i)\s*cards?(?: ?\d+| taken| won)?\s*")
_COUNTED = re.compile(r"(?:trick|round)?[ #]*\d*", re.IGNORECASE)
_NOT_A_PLAYER = re.compile(r'[\s,;"]*+(#.*|sep=.?"?)?')


@dataclass(frozen=True)
class Pile:
    line: int
    name: str
    cards: tuple[Card, ...]
    faults: tuple[CardParseError, ...]


@dataclass(frozen=True)
class Sheet:
    piles: tuple[Pile, ...]
    titles: tuple[int, ...]
    """The numbers of the lines that were skipped as a title or as column headings."""
    may_be_by_column: bool
    may_be_players: tuple[int, ...]
    """Those of the titles that could be players who took nothing."""


def read_sheet(text: str) -> Sheet:
    """Each player's pile, with whatever in it is not a card.

    >>> [(pile.name, len(pile.cards)) for pile in read_sheet("Ann: QS, 2h\\nBo:").piles]
    [('Ann', 2), ('Bo', 0)]
    """
    numbered = enumerate(text.split("\n"), 1)
    lines = [(number, line) for number, line in numbered if not _NOT_A_PLAYER.fullmatch(line)]
    titles = _count_titles([line for _, line in lines])
    players = lines[titles:]
    rows, above = [line for _, line in players], lines[titles - 1][1] if titles else ""
    split = _at_first_cell if _has_name_column(rows) else _at_colon
    piles = tuple(_pile(number, *split(line)) for number, line in players)
    skipped = tuple(number for number, _ in lines[:titles])
    by_column = bool(titles) and _could_head_columns(above, rows, piles)
    has_room = len(piles) < 4 and any(pile.name for pile in piles) and not _names_columns(above)
    return Sheet(piles, skipped, by_column, skipped if has_room else ())


def doubts(sheet: Sheet) -> Iterator[tuple[int, str]]:
    """Lines which suggest that the sheet does not have one line for each player."""
    crowded, seen = len(sheet.piles) > 4, set()
    for above, pile in pairwise(sheet.piles):
        seen.add(above.name)
        if above.name and not pile.name:
            yield pile.line, f"are these cards {above.name}'s, or another player's?"
        elif crowded and pile.name and pile.name in seen:
            yield pile.line, f"{pile.name} has a line already."
    are_counted = len(sheet.piles) > MOST_PLAYERS and all(map(_COUNTED.fullmatch, seen))
    if sheet.may_be_by_column or (sheet.titles and are_counted):
        yield sheet.titles[-1], "does each of these headings have a column of cards?"
    for line in sheet.may_be_players:
        yield line, "a title or a player? Start a title with #, and end a name with a colon."


def _pile(line: int, name: str, cards: str) -> Pile:
    words = parse_cards(cards.translate(_NO_QUOTES))
    return Pile(
        line,
        " ".join(name.replace('"', "").strip(" \t,;").split()),
        tuple(word.unwrap() for word in words if is_successful(word)),
        tuple(word.failure() for word in words if not is_successful(word)),
    )


def _at_colon(line: str) -> tuple[str, str]:
    name, colon, cards = line.replace("：", ":").partition(":")
    # Cards before the colon mean two players on one line, which must not pass for a long name.
    return (name, cards) if colon and len(_pile(0, "", name).cards) < 2 else ("", line)


def _at_first_cell(line: str) -> tuple[str, str]:
    cells = _FIRST_CELL.match(line)
    assert cells
    return cells[1], cells[2]


def _is_prose(text: str) -> bool:
    """Whether there are words here, and none of them is even a try at a card."""
    pile = _pile(0, "", text)
    unreadable = [isinstance(fault, UnreadableCard) for fault in pile.faults]
    return not pile.cards and bool(unreadable) and all(unreadable)


def _has_name_column(lines: list[str]) -> bool:
    """A spreadsheet needs no colons when the first cell of every row is plainly a name."""
    rows = [_at_first_cell(line) for line in lines]
    named = all(":" not in name and _is_prose(name) for name, _ in rows)
    return len(rows) > 1 and named and any(_pile(0, "", rest).cards for _, rest in rows)


def _cells(line: str) -> list[str]:
    return [cell for cell in re.split(r"[,;\t]", line.translate(_NO_QUOTES)) if cell.strip()]


def _count_titles(lines: list[str]) -> int:
    """Two are allowed for: a title, and names for the columns. Neither could be a player."""
    headings = list(takewhile(_is_heading, lines[:3]))
    for count, line in enumerate(headings[:2], 1):
        if _names_columns(line):
            return count  # nothing below the names of the columns is a title
    if len(headings) == min(3, len(lines)):
        return 0
    count = len(headings)
    while count and _may_be_a_player(lines, count - 1):
        count -= 1
    return count


def _may_be_a_player(lines: list[str], at: int) -> bool:
    """Above a column of names, one filled cell may be a player who took nothing."""
    cells = _cells(lines[at])
    if len(cells) != 1 or not _has_name_column(lines[at:]):
        return False
    name = cells[0].strip()
    is_a_row = lines[at].strip() not in (name, f'"{name}"')  # it has empty cells too
    is_needed_for_four = len(lines[at + 1 :]) < 4
    is_below_columns = any(len(_cells(above)) > 1 for above in lines[:at])
    return is_a_row or is_needed_for_four or is_below_columns


def _names_columns(line: str) -> bool:
    cells = _cells(line)
    return len(cells) > 1 and bool(_WHO.fullmatch(cells[0]) or _CARDS.fullmatch(cells[1]))


def _is_heading(line: str) -> bool:
    wordy = re.search(r"[^\W\d]{4}", line) and len(re.findall(r"\w+", line)) > 1
    return bool(wordy or len(_cells(line)) > 2) and ":" not in line and _is_prose(line)


def _could_head_columns(heading: str, rows: list[str], piles: tuple[Pile, ...]) -> bool:
    """Whether the headings may be the players. `Card 1, Card 2` are not."""
    cells, widest = _cells(heading), max(map(len, map(_cells, rows)), default=0)
    are_numbered = all(re.fullmatch(r"\s*(?i:card|trick)\s*\d+\s*", cell) for cell in cells)
    by_spaces = len(piles) > 1 and {len(pile.cards) for pile in piles} == {len(heading.split())}
    are_columns = (1 < widest <= len(cells) or by_spaces) and not are_numbered
    return are_columns and not any(pile.name for pile in piles)
