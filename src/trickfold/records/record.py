"""What a file says about one game of bridge, right or wrong. `None` always means unknown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from returns.result import Failure, Result, Success

from trickfold import Card, Hand, Seat, Suit
from trickfold.bridge import Action, Bid, Call, Contract, Doubling, Vulnerability
from trickfold.records.findings import Finding, Notice, Problem

type Hands = tuple[Hand | None, ...]
MOST_FINDINGS = 20
PLACES_OF_COMMENTS = "the places of comments among the moves"


@dataclass(frozen=True)
class Denomination:
    """All the contract that an ending has."""

    strain: Suit | None

    def __str__(self) -> str:
        return str(Bid(1, self.strain))[1:]


@dataclass(frozen=True)
class Outcome:
    """How a board ended, as far as one source tells. A pass-out's `bid` is `Action.PASS`."""

    bid: Bid | Action | Denomination | None = None
    doubling: Doubling = Doubling.UNDOUBLED
    declarer: Seat | None = None
    tricks: int | None = None

    @property
    def name(self) -> str | None:
        """The contract without its declarer: `3NT`, `4SX` or `Pass`."""
        return f"{self.bid}{self.doubling.value}" if self.bid else None

    @property
    def trump(self) -> Suit | None:
        """`None` is no trump, or no contract."""
        return self.bid.strain if isinstance(self.bid, Bid | Denomination) else None

    @property
    def contract(self) -> Contract | None:
        """The contract, if its bid and its declarer are both known."""
        if isinstance(self.bid, Bid) and self.declarer:
            return Contract(self.bid.level, self.bid.strain, self.doubling, self.declarer)
        return None


@dataclass(frozen=True)
class Tag:
    """A PBN tag that has no field of its own, with the lines under it if it heads a table."""

    name: str
    value: str
    rows: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class Remark:
    """Something said of the call or card at a place. A mark is `^R`, say, and a NAG `$2`."""

    place: int
    kind: Literal["alert", "mark", "nag", "note"]
    text: str = ""


@dataclass(frozen=True)
class Record:
    """One game. Two records are equal if they say the same, wherever it stands in the file.

    `calls` run from the dealer, and `cards` in order of play. After a gap (a `None`) or a
    lead out of turn the order is not known, and the cards only keep their seats.
    """

    board: int | None = None
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None
    hands: Hands = (None,) * 4
    calls: tuple[Call | None, ...] = ()
    cards: tuple[Card | None, ...] = ()
    call_remarks: tuple[Remark, ...] = ()
    card_remarks: tuple[Remark, ...] = ()
    tags: tuple[Tag, ...] = ()
    comments: tuple[str, ...] = ()

    # What only PBN says. Its tags outrank the moves.
    tagged: Outcome = Outcome()
    score_ns: int | None = None
    leader: Seat | None = None
    irregular: frozenset[str] = frozenset()  # the tags that are marked with ^
    in_progress: bool = False  # the play breaks off with no *

    # What only LIN says. Its moves and claim outrank the match's list of results.
    claim: int | None = None
    listed: Outcome = Outcome()

    # What the reader noticed: the line of each tag, call and card; and what it did not keep.
    lines: Mapping[str, tuple[int, ...]] = field(default_factory=dict, compare=False, repr=False)
    warnings: tuple[Notice, ...] = field(default=(), compare=False)
    skipped: frozenset[str] = field(default=frozenset(), compare=False)

    still_bidding: bool = False  # PBN's auction breaks off with a +

    def tag(self, name: str) -> str | None:
        """The value of a tag that has no field of its own, such as `Event`."""
        return next((tag.value for tag in self.tags if tag.name == name), None)

    def line(self, part: str = "game", place: int = 0) -> int:
        """Where a part of the game stands in its file, or else where the game begins."""
        lines = self.lines.get(part, ())[place:] or self.lines.get("game", (0,))
        return lines[0]


@dataclass(frozen=True)
class Damaged:
    """Why a game could not be read whole, and the rest of it. What is no game has no record."""

    findings: tuple[Finding, ...]
    record: Record | None = None

    def __str__(self) -> str:
        return "; ".join(f"line {finding.line}: {finding}" for finding in self.findings)


def judged(record: Record, problems: Iterable[Problem]) -> Result[Record, Damaged]:
    """A record with its warnings, which is a `Failure` if there was any finding."""
    ordered = sorted(problems, key=lambda problem: problem.line)
    warnings = tuple(problem for problem in ordered if isinstance(problem, Notice))
    findings = tuple(problem for problem in ordered if isinstance(problem, Finding))
    if len(findings) > MOST_FINDINGS:
        rest = f"and {len(findings) - MOST_FINDINGS:,} more faults"
        findings = (*findings[:MOST_FINDINGS], replace(findings[MOST_FINDINGS], message=rest))
    whole = replace(record, warnings=warnings) if warnings else record
    return Failure(Damaged(findings, whole)) if findings else Success(whole)
