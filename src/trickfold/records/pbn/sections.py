"""PBN's auction and play sections: cells, their remarks, and the order of play."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from trickfold import Card, Seat, Suit
from trickfold.bridge.calls import PASS, SPELLINGS
from trickfold.core.ranking import get_default_ranking
from trickfold.core.trick import find_winning_index
from trickfold.records.findings import Noted, Notice, Problem, fault, quoted, stray
from trickfold.records.pbn.tags import SECTIONS, Notes, Tagged
from trickfold.records.pbn.tokens import GAP
from trickfold.records.record import Hands, Remark
from trickfold.records.spellings import CARDS

BARE_ALERT = "Alert"
_WORD = re.compile(
    r"\^[A-Z]|=[0-9]{1,3}=|\$[0-9]{1,3}|[!?]{1,2}|-+|(?P<star>(?<=\w)\*)|[^\s,!?$=^*+-]+|[^\s,]"
)
_STARRED = "=0="  # a star on a call is an alert with no note
_SUFFIXES = ("!", "?", "!!", "??", "!?", "?!")
_CLOCKWISE_FROM = [[(first + turn) % 4 for turn in range(4)] for first in range(4)]


class Moves(NamedTuple):
    moves: tuple[Any, ...]
    remarks: tuple[Remark, ...]
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Section:
    """A section's cells as they are written. A note's text is still its number."""

    name: str
    cells: Sequence[Any]
    lines: Sequence[int]
    remarks: Sequence[Remark]
    signs: set[str]
    """Which it has of `*`, for no more, and `+`, for more to come."""

    def arranged(self, order: Sequence[int | None], notes: Notes) -> Moves:
        """The cells in this order, up to the last move, and the remarks in their new places."""
        moves = [None if cell is None else self.cells[cell] for cell in order]
        count = next((at for at in range(len(moves), 0, -1) if moves[at - 1]), 0)
        places = {cell: place for place, cell in enumerate(order[:count])} if self.remarks else {}
        moved = (replace(r, place=places[r.place]) for r in self.remarks if r.place in places)
        remarks = {spelt for remark in moved for spelt in self._spelt_out(remark, notes)}
        lines = [self.lines[-1 if cell is None else cell] for cell in order[:count]]
        return Moves(tuple(moves[:count]), tuple(sorted(remarks)), tuple(lines))

    def cited(self, notes: Notes) -> list[tuple[str, str]]:
        return [self._filed(mark.text, notes) for mark in self.remarks if mark.kind == "note"]

    def _filed(self, number: str, notes: Notes) -> tuple[str, str]:
        """Notes are not always filed under their own section."""
        keys = [(home, number) for home in (self.name, "", *SECTIONS)]
        return next(filter(notes.get, keys), keys[0])

    def _spelt_out(self, remark: Remark, notes: Notes) -> list[Remark]:
        """PBN writes an alert as a note."""
        if remark.kind != "note":
            return [remark]
        text, bidding = notes.get(self._filed(remark.text, notes), ""), self.name == "Auction"
        says_more = text != "" and not (bidding and text == BARE_ALERT)
        alert = [Remark(remark.place, "alert")] if bidding else []
        return [*alert, replace(remark, text=text)] if says_more else alert


def section(game: Tagged, name: str) -> Noted[Section]:
    bidding = name == "Auction"
    moves: Mapping[str, Any] = SPELLINGS if bidding else CARDS
    cells, lines, remarks, signs = list[Any](), list[int](), list[Remark](), set[str]()
    problems, after_gap = list[Problem](), False
    for line, key, text in game[name].body:
        after_gap = after_gap or key == GAP
        row = list(map(moves.get, text.upper().split()))
        if all(row) and not (row and "*" in signs):  # as nearly every line is
            cells += row
            lines += [line] * len(row)
            continue
        words = [_STARRED if w["star"] and bidding else w[0] for w in _WORD.finditer(text.upper())]
        prose = any(word[0].isalnum() and word not in moves and word != "AP" for word in words)
        if "*" in signs or (prose and (after_gap or not _wanting(cells, name))):
            problems.append(stray(line, text))
            break
        for word in words:
            remarks += (remark := _remark(word, len(cells), bidding))
            if word in moves or word[0] in "-+" or (bidding and word == "^S"):
                cells.append(moves.get(word))
            elif bidding and word == "AP":
                cells += [PASS] * _wanting(cells, name)
            elif word != "*" and not remark:
                cells.append(None)
                problems.append(_misread(line, word, bidding))
            signs |= {word} & {"*", "+"}
        lines += [line] * (len(cells) - len(lines))
    return Section(name, cells, lines, remarks, signs), problems


def _wanting(cells: Sequence[Any], name: str) -> int:
    """How many more cards would end the play, or passes the auction."""
    if name == "Play":
        return max(0, 52 - len(cells))
    passes = len(list(takewhile(lambda call: call is PASS, cells[:-4:-1])))
    return max(3 - passes, 4 - len(cells) + cells[:3].count(None))


def _remark(word: str, count: int, bidding: bool) -> list[Remark]:
    """A mark comes before its move, and anything else after."""
    if word in (("^I", "^S") if bidding else ("^R", "^L")):
        return [Remark(count, "mark", word)]
    if word in _SUFFIXES:
        return [Remark(count - 1, "nag", f"${_SUFFIXES.index(word) + (1 if bidding else 7)}")]
    if word[0] == "=" and word[1:]:
        number = word.strip("=").lstrip("0")
        return [Remark(count - 1, "alert" if word == _STARRED and bidding else "note", number)]
    return [Remark(count - 1, "nag", word)] if word[0] == "$" and word[1:] else []


def _misread(line: int, word: str, bidding: bool) -> Problem:
    if bidding and word == "AC":
        return Notice(line, "'AC' has no agreed meaning, so that call is unknown")
    return fault(line, f"{quoted(word)} is not {'a call' if bidding else 'a card'}")


def next_leader(leader: Seat, cards: Sequence[Card | None], trump: Suit | None) -> Seat:
    """Who won a trick. If a card is missing nobody knows, and the rows keep the same order."""
    known = tuple(filter(None, cards))
    return (
        leader.after(find_winning_index(known, get_default_ranking(trump)))
        if len(known) == 4
        else leader
    )


def order_of_play(
    cells: Sequence[Card | None], column: Seat, leader: Seat, trump: Suit | None, hands: Hands
) -> list[int | None]:
    """Which cell was played first, second and so on. A row is a trick, and a column a seat."""
    order: list[int | None] = []
    for row in range(0, len(cells), 4):
        places = [row + place for place in _CLOCKWISE_FROM[leader - column]]
        if row + 4 > len(cells):
            # A last row may leave out its dashes. If the next seats hold its cards, it did.
            written = range(row, len(cells))
            held = [hands[leader.after(turn)] or () for turn in range(len(written))]
            by_holder = [next((at for at in written if cells[at] in hand), None) for hand in held]
            by_column = [place if place in written else None for place in places]
            return order + (by_holder if set(by_holder) == set(written) else by_column)
        order += places
        leader = next_leader(leader, [cells[place] for place in places], trump)
    return order
