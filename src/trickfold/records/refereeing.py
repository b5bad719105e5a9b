"""The referee: follow the calls and the cards, then compare them with what the record says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from returns.pipeline import is_successful

from trickfold.bridge import Auction, score_ns
from trickfold.bridge.calls import PASS, Bid, Doubling
from trickfold.bridge.contract_play import claim, declarer_tricks, get_declarer
from trickfold.bridge.rules import State
from trickfold.records.findings import Finding, Kind, Notice
from trickfold.records.following import auction_outcome, follow_calls, follow_cards
from trickfold.records.record import Outcome, Record


@dataclass(frozen=True)
class Report:
    """The referee's account of a game. `states` begins before the opening lead."""

    outcome: Outcome
    score_ns: int | None
    findings: tuple[Finding, ...]
    warnings: tuple[Notice, ...]
    auction: Auction | None
    states: tuple[State, ...]


def referee(record: Record) -> Report:
    """Where sources disagree there is a finding. Tags outrank moves, and moves a result list."""
    auction, bidding = follow_calls(record)
    bid = auction_outcome(auction)
    contract = _contract(record.tagged, bid, record.listed)
    states, play = follow_cards(record, contract)
    last = states[-1] if states and _defenders_led(states[0], contract) else None
    tricks = _tricks(record, contract, last)
    outcome = Outcome(contract.bid, contract.doubling, contract.declarer, tricks)
    score = _score(record, outcome)
    result = _result_faults(record, last) if outcome.bid is not PASS else ()
    told = *_contract_faults(record, auction, bid), *result, *_score_faults(record, outcome, score)
    problems = *record.warnings, *bidding, *play, *told
    findings = tuple(problem for problem in problems if isinstance(problem, Finding))
    warnings = tuple(problem for problem in problems if isinstance(problem, Notice))
    return Report(outcome, score, findings, warnings, auction, tuple(states))


def _contract(*sources: Outcome) -> Outcome:
    final = next((source for source in sources if source.bid), Outcome())
    declarer = next((source.declarer for source in sources if source.declarer), None)
    return Outcome(final.bid, final.doubling, None if final.bid is PASS else declarer)


def _defenders_led(first: State, contract: Outcome) -> bool:
    """Only then can declarer's tricks be counted. In an ending, anyone may have the lead."""
    if contract.declarer is None:
        return isinstance(contract.bid, Bid)
    return get_declarer(first) in (contract.declarer, contract.declarer.partner)


def _tricks(record: Record, contract: Outcome, last: State | None) -> int | None:
    played = declarer_tricks(last) if last and last.is_over else None
    tagged = None if _is_running_total(record, last) else record.tagged.tricks
    sources = () if contract.bid is PASS else (tagged, played, record.claim, record.listed.tricks)
    return next((tricks for tricks in sources if tricks in range(14)), None)


def _is_running_total(record: Record, last: State | None) -> bool:
    """In a game still in progress, Result counts the tricks so far. Real files also put a claim
    there and leave out the `*`, which shows when it is more than that, or is scored."""
    tricks = record.tagged.tricks
    if not record.in_progress or tricks is None:
        return False
    so_far = tricks == declarer_tricks(last) if last else 4 * tricks <= len(record.cards)
    return so_far and record.score_ns is None


def _score(record: Record, outcome: Outcome) -> int | None:
    if outcome.bid is PASS:
        return 0
    if (contract := outcome.contract) and record.vulnerability and outcome.tricks is not None:
        return score_ns(contract, record.vulnerability, outcome.tricks)
    return None


def _sources(record: Record, tag: str) -> Sequence[tuple[Outcome, str, int]]:
    """What the record says besides its moves, who says it, and on which line."""
    tagged = record.tagged, f"the {tag} tag", record.line(tag)
    return tagged, (record.listed, "the list of results", record.line())


def _contract_faults(record: Record, auction: Auction | None, bid: Outcome) -> Iterator[Finding]:
    for said, source, line in _sources(record, "Contract"):
        if bid.bid and said.bid and (said.bid, said.doubling) != (bid.bid, bid.doubling):
            why = f"{source} says {said.name}, but the auction gives {bid.name}"
            yield Finding(Kind.CONTRACT_MISMATCH, line, why)
        elif auction and not bid.bid and (passed := _outbid(auction, said)):
            why = f"{source} says {said.name}, but the auction has reached {passed}"
            yield Finding(Kind.CONTRACT_MISMATCH, line, why)
    for said, source, line in _sources(record, "Declarer"):
        differs = bid.declarer and said.declarer and said.declarer is not bid.declarer
        if differs and said.bid is not PASS and "Declarer" not in record.irregular:
            why = f"{source} says {said.declarer} declares, but the auction gives {bid.declarer}"
            yield Finding(Kind.DECLARER_MISMATCH, line, why)


def _outbid(auction: Auction, said: Outcome) -> Bid | None:
    """A bid of an unfinished auction that already rules out the stated contract."""
    highest = next((call for call in reversed(auction.calls) if isinstance(call, Bid)), None)
    if highest and isinstance(said.bid, Bid):
        return highest if highest.outranks(said.bid) else None
    return highest if said.bid is PASS else None


def _result_faults(record: Record, last: State | None) -> Iterator[Finding]:
    said = [(outcome.tricks, source, line) for outcome, source, line in _sources(record, "Result")]
    for tricks, source, line in (*said, (record.claim, "the claim", record.line("Claim"))):
        if tricks is None or "Result" in record.irregular:
            continue
        if last and not is_successful(verdict := claim(last, tricks)):
            why = f"{source} is wrong: {verdict.failure()}"
        elif tricks not in range(14):
            why = f"{source} is wrong: declarer cannot have {tricks} tricks"
        elif record.claim not in (None, tricks) and not (last and last.is_over):
            why = f"{source} gives declarer {tricks} tricks, but the claim is for {record.claim}"
        else:
            continue
        yield Finding(Kind.RESULT_MISMATCH, line, why)


def _score_faults(record: Record, outcome: Outcome, score: int | None) -> Iterator[Finding]:
    is_old = "OldMP" in (record.tag("Scoring") or "")  # doubled contracts had another scale then
    is_excused = record.irregular or (is_old and outcome.doubling is not Doubling.UNDOUBLED)
    if score is not None and record.score_ns not in (None, score) and not is_excused:
        why = f"the Score tag gives North-South {record.score_ns}, but the result is worth {score}"
        yield Finding(Kind.SCORE_MISMATCH, record.line("Score"), why)
