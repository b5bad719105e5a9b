"""From records to text, one game at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from returns.pipeline import is_successful
from returns.result import Result
from toolz import partition_all

from trickfold.records.lin.writer import MOST_IN_MATCH, as_lin
from trickfold.records.pbn.writer import HEADER, as_pbn
from trickfold.records.reading import read
from trickfold.records.record import Damaged, Outcome, Record
from trickfold.records.refereeing import Report, referee


@dataclass(frozen=True)
class Written:
    """A game's text, with CRLF line ends, and a phrase for each thing that it could not hold."""

    text: str
    dropped: frozenset[str]


def write(records: Iterable[Record], to: Literal["pbn", "lin"]) -> Iterator[Written]:
    """Each game in export-format PBN, or in LIN, lazily. The texts, joined, make a file.

    >>> next(write([Record(board=7)], "lin")).text
    'pn|,,,|st||md|0,,,|rh||ah|Board 7|\\r\\n'
    """
    if to not in ("pbn", "lin"):
        raise ValueError(f"the formats are 'pbn' and 'lin', not {to!r}")
    games = ((record, referee(record)) for record in records)
    return _in_pbn(games) if to == "pbn" else _in_lin(games)


def _in_pbn(games: Iterable[tuple[Record, Report]]) -> Iterator[Written]:
    for number, (record, report) in enumerate(games):
        text, dropped = as_pbn(record, report.outcome)
        lost = _changes(report.outcome, next(read(text)))
        yield Written(text if number else HEADER + text, record.skipped | dropped | lost)


def _in_lin(games: Iterable[tuple[Record, Report]]) -> Iterator[Written]:
    """A header speaks of all its games, so these are taken a match at a time."""
    slim = ((record, replace(report, states=report.states[-1:])) for record, report in games)
    for number, match in enumerate(partition_all(MOST_IN_MATCH, slim)):
        lines = list(as_lin(match))
        unseen = {f"a place in BBO's viewer, after {MOST_IN_MATCH:,} games"} if number else set()
        results = read(text for text, _ in lines)
        for (record, report), (text, dropped), again in zip(match, lines, results, strict=False):
            yield Written(text, record.skipped | dropped | unseen | _changes(report.outcome, again))


def _changes(was: Outcome, read_back: Result[Record, Damaged]) -> set[str]:
    """The parts of the outcome that do not survive being read back."""
    again = read_back.unwrap() if is_successful(read_back) else read_back.failure().record
    now = referee(again or Record()).outcome
    parts = {"name": "the contract", "declarer": "the declarer", "tricks": "the result"}
    return {parts[part] for part in parts if getattr(was, part) not in (None, getattr(now, part))}
