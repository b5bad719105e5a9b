"""Writing PBN in its export format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from textwrap import wrap

from toolz import groupby, partition_all, unique

from trickfold import Seat
from trickfold.bridge.calls import PASS
from trickfold.records.following import leader_of
from trickfold.records.pbn.sections import BARE_ALERT, next_leader
from trickfold.records.pbn.tokens import MANDATORY
from trickfold.records.record import Hands, Outcome, Record, Remark, Tag
from trickfold.records.spellings import card_letters, rank_letters

HEADER = "% PBN 2.1\r\n% EXPORT\r\n%Content-type: text/x-pbn; charset=UTF-8\r\n"
MOST_NOTES, WIDTH, LONGEST = 32, 250, 253  # and two for the line end

_CONTROLS = [code for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\n"]
_HARMLESS = {
    code: " " if chr(code).isspace() else "\N{REPLACEMENT CHARACTER}" for code in _CONTROLS
}
_CLOSES_EARLY = re.compile(r'\}|^\s*+\[\s*+\w++\s*+"', re.MULTILINE)


def as_pbn(record: Record, outcome: Outcome) -> tuple[str, set[str]]:
    """A game, with the empty line that ends it, and what had to be dropped."""
    fields = _fields(record, outcome)
    tags = {name: Tag(name, "?") for name in MANDATORY} | {tag.name: tag for tag in record.tags}
    tags |= {name: Tag(name, value) for name, value in fields.items() if value is not None}
    others = sorted(set(tags).difference(MANDATORY))
    tables = [n for n in others if tags[n].rows or (n.endswith("Table") and n != "Table")]
    lines = [
        *(line for name in MANDATORY for line in _tag(tags[name])),
        *(line for comment in record.comments for line in _comment(comment)),
        *(line for name in others if name not in tables for line in _tag(tags[name])),
        *_auction(record),
        *_play(record, outcome),
        *(line for name in tables for line in _tag(tags[name])),
    ]
    text = "".join(f"{_fitted(line).translate(_HARMLESS)}\r\n" for line in lines)
    cut = {"text beyond PBN's 255 characters a line" for line in lines if len(line) > LONGEST}
    return f"{text}\r\n", _dropped(record, outcome) | cut


def _fitted(line: str) -> str:
    """Only a tag, or one cell of a table, can be too long to wrap."""
    if len(line) <= LONGEST:
        return line
    start = line[: LONGEST - 2].rstrip("\\")
    if line.startswith("["):
        return f'{start}"]'
    return f'{start}"' if line.endswith('"') else start


def _fields(record: Record, outcome: Outcome) -> Mapping[str, str | None]:
    """What the tags said stands, even if it is wrong. The referee fills in the rest."""
    said, nothing = record.tagged, "" if outcome.bid is PASS else None
    declarer, played = said.declarer or outcome.declarer, outcome.bid is not PASS
    tricks = outcome.tricks if said.tricks is None else said.tricks
    mark = {name: "^" if name in record.irregular else "" for name in ("Declarer", "Result")}
    return {
        "Board": None if record.board is None else str(record.board),
        "Dealer": record.dealer.letter if record.dealer else None,
        "Vulnerable": record.vulnerability.value if record.vulnerability else None,
        "Deal": _deal(record.dealer or Seat.NORTH, record.hands) if any(record.hands) else None,
        "Declarer": mark["Declarer"] + declarer.letter if declarer and played else nothing,
        "Contract": outcome.name,
        "Result": f"{mark['Result']}{tricks}" if tricks is not None and played else nothing,
        "Score": None if record.score_ns is None else f"NS {record.score_ns}",
    }


def _deal(first: Seat, hands: Hands) -> str:
    held = (hands[first.after(steps)] for steps in range(4))
    return f"{first.letter}:" + " ".join(".".join(rank_letters(h)) if h else "-" for h in held)


def _tag(tag: Tag) -> Iterator[str]:
    """A table's heading keeps its lone backslashes. A space stops a `#` from inheriting."""
    value = re.sub(r'"|\\(?![0-9])', r"\\\g<0>", tag.value.replace("\n", " "))
    guarded = f" {value}" if value.startswith("#") else value
    yield f'[{tag.name} "{guarded}"]'
    for row in tag.rows:
        cells = re.findall(r'"(?:[^"\\]|\\.)*"|\S+', row) if len(row) > WIDTH else [row]
        yield from (f" {cell}" if cell.startswith("%") else cell for cell in cells)


def _comment(text: str) -> Iterator[str]:
    safe = text.replace("{", "(").replace("}", ")") if _CLOSES_EARLY.search(text) else text
    for line in f"{{{safe}}}".split("\n"):
        yield from wrap(line, WIDTH) if len(line) > WIDTH else [line]


def _auction(record: Record) -> Iterator[str]:
    if record.calls or record.still_bidding:
        yield f'[Auction "{record.dealer.letter if record.dealer else "?"}"]'
        words = [str(call or "-") for call in record.calls]
        cells, notes = _annotated(words, record.call_remarks)
        yield from map(" ".join, partition_all(4, cells))
        if len(words) < 4 or record.calls[-3:] != (PASS,) * 3:
            yield "+" if record.still_bidding else "*"
        yield from notes


def _play(record: Record, outcome: Outcome) -> Iterator[str]:
    if not (record.cards or record.leader):
        return
    column = leader_of(record, outcome)
    yield f'[Play "{column.letter if column else "?"}"]'
    words = [card_letters(card) if card else "-" for card in record.cards]
    cells, notes = _annotated(words, record.card_remarks)
    first = leader = column or Seat.NORTH
    for at in range(0, len(cells), 4):  # a row for each trick, and a column for each seat
        trick = [*cells[at : at + 4], "-", "-", "-"]
        yield " ".join(trick[(first + place - leader) % 4] for place in range(4))
        leader = next_leader(leader, record.cards[at : at + 4], outcome.trump)
    if len(record.cards) < 52 and not record.in_progress:
        yield "*"
    yield from notes


def _annotated(words: Sequence[str], remarks: Sequence[Remark]) -> tuple[list[str], list[str]]:
    """Each move with its marks, note and NAGs, and then the section's Note tags."""
    at, notes = groupby(attrgetter("place"), remarks), _notes(remarks)
    numbers = {text: n for n, text in enumerate(unique(notes.values()), 1) if n <= MOST_NOTES}

    def cell(place: int, word: str) -> str:
        marks, nags = ([r.text for r in at.get(place, ()) if r.kind == k] for k in ("mark", "nag"))
        note = [f"={numbers[notes[place]]}="] if notes.get(place) in numbers else []
        move = [] if "^S" in marks else [word]
        return " ".join([*marks, *move, *note, *sorted(nags, key=lambda nag: (len(nag), nag))])

    tags = [line for text, n in numbers.items() for line in _tag(Tag("Note", f"{n}:{text}"))]
    return [cell(place, word) for place, word in enumerate(words)], tags


def _notes(remarks: Sequence[Remark]) -> dict[int, str]:
    noted = groupby(attrgetter("place"), (r for r in remarks if r.kind in ("alert", "note")))
    return {at: "; ".join(r.text for r in noted[at] if r.text) or BARE_ALERT for at in noted}


def _dropped(record: Record, outcome: Outcome) -> set[str]:
    calls, listed = record.call_remarks, record.listed
    alerts, notes = ({r.place for r in calls if r.kind == kind} for kind in ("alert", "note"))
    counts = [len(set(_notes(remarks).values())) for remarks in (calls, record.card_remarks)]
    changed = "".join(filter(_CLOSES_EARLY.search, record.comments))
    losses = {
        "the difference between an explanation and an alert": notes - alerts,
        f"notes after the first {MOST_NOTES}": max(counts) > MOST_NOTES,
        "braces in a comment": re.search("[{}]", changed),
        "a listed result that the moves contradict": listed.bid and listed != outcome,
        "a claim that the play contradicts": record.claim not in (None, outcome.tricks),
    }
    return {loss for loss, happened in losses.items() if happened}
