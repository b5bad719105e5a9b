"""What a LIN file says of many games at once: the match, its list of results, and the names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trickfold import Seat
from trickfold.bridge.calls import PASS
from trickfold.bridge.scoring import BOOK
from trickfold.records import spellings
from trickfold.records.findings import Notice
from trickfold.records.limits import Token
from trickfold.records.lin.tokens import NEW_LINK
from trickfold.records.record import Outcome, Tag

SEAT_ORDER = (Seat.SOUTH, Seat.WEST, Seat.NORTH, Seat.EAST)
ROOMS = {"O": "Open", "C": "Closed"}
# The fields of `vg` as tags, with the values that say nothing. The boards stand after the third.
MATCH_TAGS = {
    **{"Event": "", "Stage": "", "VugraphKind": "I"},
    **{"HomeTeam": "", "HomeCarryOver": "0", "VisitTeam": "", "VisitCarryOver": "0"},
}
WITHOUT = "without "
"""In `st`, which no viewer reads: what the header says that is not true of this game."""
_MATCH = re.compile(r"(.*?),([^,]*+),([^,]*+), ?([0-9]{1,9}), ?[0-9]{1,9}(?:,|$)")
_RESULT = re.compile(r"([1-7])(NT|[NSHDC])([NESW])(X{0,2})(=|[-+][0-9]{1,2})?")


@dataclass(frozen=True)
class Header:
    fields: tuple[str, ...] = ()
    first_board: int | None = None
    results: tuple[str, ...] = ()
    results_line: int = 0
    names: tuple[str, ...] = ()

    def after(self, pair: Token) -> Header:
        """The fold's step."""
        if pair.key == "vg" and (found := _MATCH.match(pair.value[:2000])):
            teams = pair.value[found.end() :].split(",")[:4]
            return Header((*found.groups()[:3], *teams), int(found[4]))
        if pair.key in ("vg", NEW_LINK):
            fields = pair.value.split(",")
            return Header((*fields[:3], *fields[5:]) if len(fields) == 9 else tuple(fields[:2]))
        if pair.key == "rs":
            return replace(self, results=tuple(pair.value.split(",")), results_line=pair.line)
        return replace(self, names=tuple(pair.value.split(","))) if pair.key == "pn" else self

    @property
    def has_clear_names(self) -> bool:
        """A comma in a name makes one name too many, and nobody can tell which."""
        return len(self.names) <= 4 or len(self.names) == 8

    def doubts(self, names: Sequence[Token], results: Sequence[Token]) -> Iterator[Notice]:
        """What had to be skipped of a game's own `pn` and `rs`."""
        if names and not self.has_clear_names:
            yield Notice(names[-1].line, "a name has a comma, so all were skipped")
        if results and results[-1].value.strip(", ") and self.first_board is None:
            why = "no vg gives the first board, so the list of results was skipped"
            yield Notice(results[-1].line, why)

    def result(self, board: int | None, room: str) -> Token:
        """A table's entry in the list, which has two for each board."""
        first = self.first_board
        index = (0 if board is None else 2 * (board - (first or 0))) + (room == "Closed")
        entry = self.results[index] if first is not None and 0 <= index < len(self.results) else ""
        return Token(self.results_line, "rs", entry.strip())

    def tags(self, room: str) -> tuple[Tag, ...]:
        names = self.names[4:] if room == "Closed" and len(self.names) == 8 else self.names
        plain = [name.replace("%COMMA%", ",").replace("%PIPE%", "|") for name in names]
        players = zip(map(str, SEAT_ORDER), plain if self.has_clear_names else (), strict=False)
        tags = *players, *zip(MATCH_TAGS, self.fields, strict=False), ("Room", room)
        said = [(name, text.strip()) for name, text in sorted(tags)]
        return tuple(Tag(name, it) for name, it in said if it not in ("", MATCH_TAGS.get(name)))


def listed_result(text: str) -> Outcome | None:
    """An entry such as `4SNX-2`."""
    if not (found := _RESULT.fullmatch(text.replace(" ", ""))):
        return Outcome(PASS) if spellings.contract(text) == Outcome(PASS) else None
    level, strain, declarer, doubling, extra = found.groups()
    contract = spellings.contract(level + strain + doubling)
    tricks = BOOK + int(level) + int(extra.replace("=", "0")) if extra else None
    if contract and tricks in (None, *range(14)):
        return replace(contract, declarer=spellings.SEATS[declarer], tricks=tricks)
    return None
