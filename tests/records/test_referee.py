from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trickfold import Seat, bridge, expect, trace
from trickfold.records import referee

from recorded import BID, DEAL, MD, only, played_record, verdicts

# North has a heart and East a spade, so both can revoke.
MIXED = '[Deal "N:AKQJT9876543.2.. 2.AKQJT9876543.. ..AKQJT98765432. ...AKQJT98765432"]\n'
ALL_PLAYED = "".join(f"H{rank} D{rank} C{rank} S{rank}\n" for rank in "AKQJT98765432")
ALL_PC = "pc|HA|pc|DA|pc|CA|pc|SA|" + "".join(
    f"pc|{suit}{rank}|" for rank in "KQJT98765432" for suit in "SHDC"
)


def pbn(deal=DEAL, calls="1S AP", play=None, **tags):
    values = {"Dealer": "N", "Vulnerable": "None", "Declarer": "N", "Contract": "1S", **tags}
    return (
        deal
        + "".join(f'[{name} "{value}"]' for name, value in values.items())
        + f'\n[Auction "N"]\n{calls}\n'
        + (f'[Play "E"]\n{play}' if play else "")
    )


def match(result, moves):
    return f"vg|a,b,I,1,1,c,0,d,0|rs|{result},|qx|o1|{MD}sv|o|{moves}"


def test_the_lead_passes_to_the_winner():
    cards = "".join(f"pc|{card}|" for card in ["HA", "DA", "CA", "S2", "S3", "H2", "D2", "C2"])
    assert referee(only(MD + BID + cards)).states[-1].winners == (Seat.NORTH, Seat.NORTH)


def test_play_that_stops_inside_a_trick():
    source = MD + BID + "pc|HA|pc|DA|"
    assert verdicts(source) == [("1S", "N", None, None)]
    assert referee(only(source)).states[-1].turn is Seat.WEST


@pytest.mark.parametrize("mark", ["", "^R "])
def test_a_revoke_is_found_and_play_goes_on(mark):
    report = referee(only(pbn(MIXED, play=f"HA DA CA {mark}S3\n{mark}HK DK CK SA\n*")))
    assert [(found.kind, found.line, str(found)) for found in report.findings] == [
        ("revoke", 6, "trick 1: North revoked with 3♠, holding 2♥"),
        ("revoke", 7, "trick 2: East revoked with K♥, holding 2♠"),
    ]
    assert report.states[-1].winners == (Seat.NORTH, Seat.NORTH)


NORTH_1S = "1S", "N"
CASES = {
    "a claim": (pbn(play="HA DA CA SA *", Result=9), (*NORTH_1S, 9, 140)),
    "a claim with no star": (pbn(play="HA DA CA SA", Result=9), (*NORTH_1S, 9, 140)),
    "tricks so far": (pbn(play="HA DA CA SA +", Result=1), (*NORTH_1S, None, None)),
    "the rest conceded": (pbn(play="HA DA CA SA *", Result=1), (*NORTH_1S, 1, -300)),
    "conceded and scored": (pbn(play="HA DA CA SA", Result=1, Score=-300), (*NORTH_1S, 1, -300)),
    "from the moves": (pbn(play=ALL_PLAYED, Contract="?", Declarer=""), (*NORTH_1S, 13, 260)),
    "slam": (pbn(calls="7S AP", Contract="7S", Result=13, Vulnerable="NS"), ("7S", "N", 13, 2210)),
    "a bid clears a double": (pbn(calls="1H X 2H AP", Contract=""), ("2H", "N", None, None)),
    "redoubled": (pbn(calls="1H DBL XX AP", Contract="", Result=7), ("1HXX", "N", 7, 520)),
    "3N": (pbn(calls="3N AP", Contract="3n", Result=9), ("3NT", "N", 9, 400)),
    "passed out": (pbn(calls="AP", Contract="Pass", Result=0), ("Pass", None, None, 0)),
    "three passes": (pbn(calls="P P P", Contract="", Declarer=""), (None, None, None, None)),
    "a bare score": (
        pbn(calls="P 1S AP", Declarer="E", Result=7, Score=80),
        ("1S", "E", 7, -80),
    ),
    "East-West's score": (pbn(Result=7, Score="EW -80"), (*NORTH_1S, 7, 80)),
    "an agreed result": (pbn(play=ALL_PLAYED, Result="^11", Score=0), (*NORTH_1S, 11, 200)),
    "declarer and dummy swapped": (pbn(Declarer="^S"), ("1S", "S", None, None)),
    "a call out of turn": (pbn(calls="^S ^S 1S AP", Declarer="S"), ("1S", "S", None, None)),
    "a lead out of turn": (pbn(play="HA ^L DA CA SA\nSA SA SA SA"), (*NORTH_1S, None, None)),
    "a gap": (pbn(play="HA - CA SA\nSA SA SA SA"), (*NORTH_1S, None, None)),
    "not in hand": (pbn(play="SA DA CA HA"), (*NORTH_1S, None, None, "not-in-hand")),
    "played twice": (pbn(play="HA DA CA SA HA DK CK SK"), (*NORTH_1S, None, None, "not-in-hand")),
    "a 53rd card": (pbn(play=ALL_PLAYED + "- - - S2"), (*NORTH_1S, 13, 260, "not-in-hand")),
    "insufficient": (pbn(calls="1S 1C AP"), (*NORTH_1S, None, None, "illegal-call")),
    "accepted": (
        pbn(calls="2S ^I 1C 1S AP", Contract=""),
        (*NORTH_1S, None, None, "illegal-call"),
    ),
    "not the dealer": (pbn(Dealer="E"), (*NORTH_1S, None, None, "illegal-call")),
    "a short hand": (pbn(DEAL.replace("2...", "...")), (*NORTH_1S, None, None, "bad-deal")),
    "all short": (pbn(DEAL.replace("2", "")), (*NORTH_1S, None, None, "bad-deal")),
    "dealt twice": (pbn(DEAL.replace("2...", ".2..")), (*NORTH_1S, None, None, "bad-deal")),
    "held twice": (pbn(DEAL.replace("N:A", "N:AA")), (*NORTH_1S, None, None, "bad-deal")),
    "another contract": (pbn(Contract="1SX"), ("1SX", "N", None, None, "contract-mismatch")),
    "outbid": (pbn(calls="2S *"), (*NORTH_1S, None, None, "contract-mismatch")),
    "not passed out": (pbn(Contract="Pass"), ("Pass", None, None, 0, "contract-mismatch")),
    "another declarer": (
        pbn(play=ALL_PLAYED, Declarer="S"),
        ("1S", "S", 13, 260, "declarer-mismatch"),
    ),
    "another result": (pbn(play=ALL_PLAYED, Result=12), (*NORTH_1S, 12, 230, "result-mismatch")),
    "a false claim": (pbn(play="HA DA CA SA *", Result=0), (*NORTH_1S, 0, -350, "result-mismatch")),
    "a false claim by nobody": (
        pbn(calls="", play="HA DA CA SA *", Declarer="?", Result=0),
        ("1S", None, 0, None, "result-mismatch"),
    ),
    "an overtrick": (pbn(Result="+1"), (*NORTH_1S, None, None, "unreadable")),
    "14 tricks": (pbn(Result="NS 7 EW 7"), (*NORTH_1S, 7, 80, "result-mismatch")),
    "another score": (pbn(Result=7, Score="NS -80"), (*NORTH_1S, 7, 80, "score-mismatch")),
    "LIN, all played": (match("1SN+6", BID + ALL_PC), (*NORTH_1S, 13, 260)),
    "LIN, listed only": (match("1SN=", "mb|1S|pc|HA|"), (*NORTH_1S, 7, 80)),
    "LIN, claim and list": (match("1SN=", BID + "mc|8|"), (*NORTH_1S, 8, 110, "result-mismatch")),
    "LIN, play and list": (match("1SN=", BID + ALL_PC), (*NORTH_1S, 13, 260, "result-mismatch")),
    "LIN, false claim": (
        match("", BID + ALL_PC[:24] + "mc|0|"),
        (*NORTH_1S, 0, -350, "result-mismatch"),
    ),
    "LIN, claim of 14": (match("", BID + "mc|14|"), (*NORTH_1S, None, None, "result-mismatch")),
    "LIN, another contract": (
        match("2SS=", BID + "mc|8|"),
        (*NORTH_1S, 8, 110, "contract-mismatch", "declarer-mismatch"),
    ),
    "LIN, a call too many": (match("", BID + "mb|p|"), (*NORTH_1S, None, None, "illegal-call")),
}


@pytest.mark.parametrize(("source", "verdict"), CASES.values(), ids=CASES)
def test_the_verdict(source, verdict):
    assert verdicts(source) == [verdict]


@pytest.mark.parametrize("case", ["a call out of turn", "a lead out of turn", "a gap"])
def test_a_replay_that_stops_says_so(case):
    assert len(referee(only(CASES[case][0])).warnings) == 1


@given(st.integers(0, 10**6))
def test_what_the_engine_played_is_found_right(seed):
    record = played_record(seed)
    report = referee(replace(record, tagged=type(record.tagged)()))
    assert (report.outcome, report.score_ns) == (record.tagged, record.score_ns)
    assert report.findings == report.warnings == referee(record).findings == ()
    if contract := report.outcome.contract:
        first = expect(bridge.start_contract(record.hands, contract))
        assert report.states == tuple(map(expect, trace(first, record.cards)))
