"""Writing LIN, a game to a line, so that BBO's hand viewer shows every one.

The viewer shows several games only under one match header, each in a room and on a board of its
own within the header's range. Its table runs from the first board with a result to the last.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, product

from toolz import groupby

from trickfold import Card
from trickfold.bridge import Board, Vulnerability
from trickfold.bridge.calls import DOUBLE, PASS, REDOUBLE, Call
from trickfold.bridge.scoring import BOOK
from trickfold.records.findings import Kind
from trickfold.records.following import auction_outcome, cards_in_order, known_calls
from trickfold.records.lin.header import MATCH_TAGS, ROOMS, SEAT_ORDER, WITHOUT
from trickfold.records.record import Outcome, Record
from trickfold.records.refereeing import Report
from trickfold.records.spellings import card_letters, rank_letters

type Pair = tuple[str, str]
type Slot = tuple[int, str]
"""A board and a room, as the header counts them."""

MOST_IN_MATCH = 5000
_ACTIONS: dict[Call, str] = {PASS: "p", DOUBLE: "d", REDOUBLE: "r"}
_VULNERABILITIES = dict(zip(Vulnerability, "oneb", strict=True))
_CONTRADICTIONS = (Kind.CONTRACT_MISMATCH, Kind.DECLARER_MISMATCH, Kind.RESULT_MISMATCH)
_ESCAPES = str.maketrans({",": "%COMMA%", "|": "%PIPE%"})
_ROOMS = {name.lower(): letter.lower() for letter, name in ROOMS.items()}


def as_lin(games: Sequence[tuple[Record, Report]]) -> Iterator[tuple[str, set[str]]]:
    """Each game's line, and what had to be dropped. The first line has the header, if any."""
    records = [record for record, _ in games]
    lead = next((record for record in records if any(map(record.tag, MATCH_TAGS))), records[0])
    match = {name: _field(lead, name) for name in MATCH_TAGS}
    is_match = len(games) > 1 or _room(lead) or _listed(*games[0]).bid or match != MATCH_TAGS
    slots = _slots(records)
    shown = [listed if (listed := _listed(*game)).bid else game[1].outcome for game in games]
    header = _header(match, dict(zip(slots, map(_result, shown), strict=True))) if is_match else ""
    display = ""
    for (record, report), (board, room) in zip(games, slots, strict=True):
        calls = known_calls(record)
        cards = cards_in_order(record) if _can_hold_play(record, report) else ()
        others = [name for name in MATCH_TAGS if _field(record, name) != match[name]]
        lacks = [*_absent(record, report), *others] if is_match else []
        pairs = [("qx", f"{room}{board}")] if is_match else []
        pairs += [("pn", _names(record, room)), ("st", WITHOUT + " ".join(lacks) if lacks else "")]
        pairs += _board(record)
        earlier, display = display, _display(report, calls, cards)
        if display or earlier:  # the viewer keeps it until it is told otherwise
            pairs.append(("dt", display))
        pairs += [*_calls(record, calls), *_cards(record, report, cards)]
        if calls:  # other programs take commentary to be about the last call, and need one
            pairs += [("nt", comment) for comment in record.comments]
        text = "".join(f"{key}|{_plain(value)}|" for key, value in pairs)
        yield f"{header}{text}\r\n", _dropped(record, report, calls, cards, others)
        header = ""


def _absent(record: Record, report: Report) -> Iterator[str]:
    """What the match's header would seem to say of a game that has no such thing."""
    if record.board is None:
        yield "Board"
    if not _room(record):
        yield "Room"
    if not _listed(record, report).bid:
        yield "Result"


def _names(record: Record, room: str) -> str:
    """The closed room's come after four others."""
    names = ",".join((record.tag(str(seat)) or "").translate(_ESCAPES) for seat in SEAT_ORDER)
    return f"{names},{names}" if room == "c" else names


def _display(report: Report, calls: Sequence[Call], cards: Sequence[Card]) -> str:
    """With no auction, the viewer plays the cards only if it is given the contract."""
    contract = report.outcome.contract
    if calls or not cards or contract is None:
        return ""
    return f"P{str(report.outcome.bid)[:2]}{contract.declarer.letter}"


def _plain(text: str) -> str:
    """Only names have an escape, so a bar in any other text must not stay a bar."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text).replace("|", "/").strip()


def _field(record: Record, name: str) -> str:
    return _plain(record.tag(name) or MATCH_TAGS[name]).replace(",", ";")


def _room(record: Record) -> str:
    return _ROOMS.get((record.tag("Room") or "").lower(), "")


def _slots(records: Sequence[Record]) -> list[Slot]:
    """Each game's own, where the viewer can use them. If not, `ah` alone has the true board."""
    own = [(record.board or 0, _room(record) or "o") for record in records]
    low, high = min(own)[0], max(own)[0]
    fits = len(set(own)) == len(own) and low > 0 and high - low < 64 + 2 * len(own)
    if fits and all(_scores_rightly(record, record.board or 0) for record in records):
        return own
    _, *boards = accumulate(records, _next_board, initial=0)
    return [(board, room) for board, (_, room) in zip(boards, own, strict=True)]


def _next_board(last: int, record: Record) -> int:
    return next(board for board in count(last + 1) if _scores_rightly(record, board))


def _scores_rightly(record: Record, board: int) -> bool:
    """The viewer's table takes the vulnerability from the board's number."""
    return record.vulnerability in (None, Board(board).vulnerability)


def _header(match: dict[str, str], results: dict[Slot, str]) -> str:
    ends = {slot: results[slot].ljust(4) for slot in (min(results), max(results))}  # less is none
    first, last = min(results)[0], max(results)[0]
    if first == last and (first, "c") in results:  # of one board, only the open room shows
        last += 1
    slots = product(range(first, last + 1), "oc")
    fields = [*(values := list(match.values()))[:3], str(first), str(last), *values[3:]]
    return f"vg|{','.join(fields)}|rs|{','.join(ends.get(s) or results.get(s, '') for s in slots)}|"


def _listed(record: Record, report: Report) -> Outcome:
    """The result that the header must give: one that it gave before, or that the moves do not."""
    if record.listed.bid or not (report.outcome.contract or report.outcome.bid is PASS):
        return record.listed
    bid = auction_outcome(report.auction)
    told = (bid.name, bid.declarer) == (report.outcome.name, report.outcome.declarer)
    marked = any(remark.kind == "mark" for remark in record.call_remarks)
    return Outcome() if told and not marked else report.outcome


def _result(outcome: Outcome) -> str:
    if not (contract := outcome.contract):
        return "PASS" if outcome.bid is PASS else ""
    name = f"{str(outcome.bid)[:2]}{contract.declarer.letter}{contract.doubling.value.lower()}"
    extra = "" if outcome.tricks is None else f"{outcome.tricks - BOOK - contract.level:+}"
    return name + ("=" if extra == "+0" else extra)


def _board(record: Record) -> Iterator[Pair]:
    hands = (record.hands[seat] for seat in SEAT_ORDER)
    deal = ",".join("S{}H{}D{}C{}".format(*rank_letters(hand)) if hand else "" for hand in hands)
    yield "md", f"{SEAT_ORDER.index(record.dealer) + 1 if record.dealer else 0}{deal}"
    yield "rh", ""
    if record.board is not None:
        yield "ah", f"Board {record.board}"
    if record.vulnerability:
        yield "sv", _VULNERABILITIES[record.vulnerability]


def _calls(record: Record, calls: Sequence[Call]) -> Iterator[Pair]:
    remarks = groupby(lambda remark: (remark.place, remark.kind), record.call_remarks)
    for place, call in enumerate(calls):
        alert = "!" if (place, "alert") in remarks else ""
        yield "mb", (_ACTIONS.get(call) or str(call)[:2]) + alert
        yield from (("an", note.text) for note in remarks.get((place, "note"), ()))


def _can_hold_play(record: Record, report: Report) -> bool:
    """LIN names no seats, so its cards mean something only after declarer's opponent leads."""
    bid = auction_outcome(report.auction)
    declarer = bid.declarer or _listed(record, report).declarer
    same_trump = not bid.bid or bid.trump == report.outcome.trump
    return record.leader is None or (record.leader.after(-1) is declarer and same_trump)


def _cards(record: Record, report: Report, cards: Sequence[Card]) -> Iterator[Pair]:
    for number, card in enumerate(cards, 1):
        yield "pc", card_letters(card)
        if number % 4 == 0:
            yield "pg", ""
    tagged = report.outcome.tricks if record.tagged.tricks is not None else None
    played = len(cards) == 52 and report.states and report.states[-1].is_over
    claim = tagged if record.claim is None and not played else record.claim
    if claim is not None:
        yield "mc", str(claim)


def _dropped(
    record: Record, report: Report, calls: Sequence[Call], cards: Sequence[Card], others: list[str]
) -> set[str]:
    kept = {*map(str, SEAT_ORDER), *MATCH_TAGS} - set(others)
    if _room(record):
        kept.add("Room")
    tags = {tag.name for tag in record.tags if tag.name not in kept and (tag.value or tag.rows)}
    texts = [*record.comments, *(remark.text for remark in record.call_remarks)]
    fields = "".join(record.tag(name) or "" for name in MATCH_TAGS)
    kinds = {remark.kind for remark in (*record.call_remarks, *record.card_remarks)}
    counted = record.in_progress and record.tagged.tricks is not None
    contradicts = any(finding.kind in _CONTRADICTIONS for finding in report.findings)
    losses = {
        "the Score tag": record.score_ns is not None,
        "marks and NAGs": record.irregular or kinds & {"mark", "nag"},
        "notes on cards": any(remark.kind == "note" for remark in record.card_remarks),
        "the mark that the auction goes on": record.still_bidding,
        "calls after a gap": len(calls) < len(record.calls),
        "cards whose order or seats LIN cannot show": len(cards) < len(record.cards),
        "the count of tricks so far": counted and report.outcome.tricks is None,
        "tags that the moves contradict": contradicts and record.tagged != Outcome(),
        "comments on a game with no calls": record.comments and not calls,
        "bars in text, and commas in names": "," in fields or "|" in fields + "".join(texts),
    }
    return {f"the {name} tag" for name in tags} | {loss for loss, lost in losses.items() if lost}
