"""Following a record's calls and cards with the engine's own steps, as far as they go."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, takewhile
from operator import or_

from trickfold import Card, DealtTwice, Hand, IllegalMove, MustFollowSuit, Seat
from trickfold.bridge import InsufficientBid
from trickfold.bridge.auction import Auction, find_call_error
from trickfold.bridge.calls import PASS, Bid, Call
from trickfold.bridge.rules import LAWS, State
from trickfold.core.dealing import build_first_state
from trickfold.core.play import apply_card, find_play_error
from trickfold.records.findings import Finding, Kind, Noted, Notice, Problem, build_notice
from trickfold.records.record import Outcome, Record

MOST_CALLS = 1000  # the longest legal auction has 319


def followed[S, M](
    first: S,
    moves: Sequence[M],
    check: Callable[[S, M], IllegalMove | None],
    step: Callable[[S, M], S],
    stood: Callable[[int, IllegalMove], bool],
) -> tuple[list[S], dict[int, IllegalMove]]:
    """A forgiving scan: the states, and the refusals by place. It goes on past one that `stood`."""
    states, refusals = [first], {}
    for place, move in enumerate(moves):
        if reason := check(states[-1], move):
            refusals[place] = reason
            if not stood(place, reason):
                break
        states.append(step(states[-1], move))
    return states, refusals


def known_calls(record: Record) -> list[Call]:
    return [call for call in takewhile(bool, record.calls) if call]


def follow_calls(record: Record) -> Noted[Auction | None]:
    if record.dealer is None:
        unknown = Notice(record.line("Auction"), "the dealer is unknown, so no call was checked")
        return None, [unknown] if record.calls else []
    accepted = {r.place for r in record.call_remarks if (r.kind, r.text) == ("mark", "^I")}
    calls = known_calls(record)
    auctions, refusals = followed(
        Auction(record.dealer),
        calls[:MOST_CALLS],
        find_call_error,
        lambda auction, call: Auction(auction.dealer, (*auction.calls, call)),
        lambda place, reason: place in accepted and isinstance(reason, InsufficientBid),
    )
    problems: list[Problem] = [
        Finding(Kind.ILLEGAL_CALL, record.line("Auction", place), str(why), f"call {place + 1}")
        for place, why in refusals.items()
    ]
    if len(auctions) > len(calls) < len(record.calls):
        why = t"call {len(calls) + 1} is skipped or unknown, so the rest were not checked"
        problems.append(build_notice(record.line("Auction", len(calls)), why))
    return auctions[-1], problems


def auction_outcome(auction: Auction | None) -> Outcome:
    if not (auction and auction.is_over):
        return Outcome()
    if contract := auction.contract:
        return Outcome(Bid(contract.level, contract.strain), contract.doubling, contract.declarer)
    return Outcome(PASS)


def deal_faults(record: Record, outcome: Outcome) -> Iterator[Finding]:
    """What is wrong with the hands that are known. Only an ending may have short ones."""
    known = {seat: hand for seat, hand in zip(Seat, record.hands, strict=True) if hand}
    sizes, line = list(map(len, known.values())), record.line("Deal")
    whole = record.calls or isinstance(outcome.bid, Bid)
    if len(set(sizes)) > 1 or any(size > 13 or (whole and size < 13) for size in sizes):
        counts = ", ".join(f"{seat} {len(hand)}" for seat, hand in known.items())
        yield Finding(Kind.BAD_DEAL, line, f"the hands do not have 13 cards each: {counts}")
    if len(reduce(or_, known.values(), Hand())) < sum(sizes):
        twice = {card for one, other in combinations(known.values(), 2) for card in one & other}
        yield Finding(Kind.BAD_DEAL, line, str(DealtTwice(tuple(twice))))


def cards_in_order(record: Record) -> tuple[Card, ...]:
    """The cards up to the first gap, or the first trick that was led out of turn."""
    gaps = [place for place, card in enumerate(record.cards) if card is None]
    leads = [r.place // 4 * 4 for r in record.card_remarks if (r.kind, r.text) == ("mark", "^L")]
    return tuple(filter(None, record.cards[: min(gaps + leads, default=None)]))


def leader_of(record: Record, outcome: Outcome) -> Seat | None:
    return record.leader or (outcome.declarer and outcome.declarer.next)


def follow_cards(record: Record, outcome: Outcome) -> Noted[list[State]]:
    """After a revoke, play goes on as it did at the table."""
    hands, leader = tuple(filter(None, record.hands)), leader_of(record, outcome)
    if faults := list(deal_faults(record, outcome)):
        return [], faults
    if len(hands) < 4 or leader is None or outcome.bid in (None, PASS):
        lacking = "whole deal" if len(hands) < 4 else "declarer" if outcome.contract else "contract"
        unchecked = build_notice(
            record.line("Play"), t"there is no {lacking}, so no card was checked"
        )
        return [], [unchecked] if record.cards else []
    cards, first = cards_in_order(record), build_first_state(hands, outcome.trump, leader, LAWS)
    states, refusals = followed(
        first, cards, find_play_error, apply_card, lambda _, why: isinstance(why, MustFollowSuit)
    )
    problems: list[Problem] = [_misplay(record, place, why) for place, why in refusals.items()]
    if len(states) > len(cards) < len(record.cards):
        why = t"trick {len(cards) // 4 + 1} has a gap or a lead out of turn, so the replay stops"
        problems.append(build_notice(record.line("Play", len(cards)), why))
    return states, problems


def _misplay(record: Record, place: int, why: IllegalMove) -> Finding:
    line, trick = record.line("Play", place), f"trick {place // 4 + 1}"
    if not isinstance(why, MustFollowSuit):
        return Finding(Kind.NOT_IN_HAND, line, str(why), trick)
    said = f"{why.seat} revoked with {why.card.short}, holding {Hand(why.legal)}"
    return Finding(Kind.REVOKE, line, said, trick)
