import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trickfold import records
from trickfold.records import Outcome, Remark, Tag

from recorded import BID, DEAL, MD, only, pieces, played_record, text_of, verdicts

AWKWARD = st.sampled_from([*'"\\[]{};%#|,!?= ^é名1a', "[Board ", "?lin=", "pc|", "##"])
texts = st.lists(AWKWARD, min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)
lin_texts = texts.map(lambda text: re.sub("[|,]", "_", text))


@st.composite
def games(draw, text):
    """A board cut short anywhere, with names and alerts that try to be taken for syntax."""
    record = played_record(draw(st.integers(0, 10**6)))
    names = draw(st.dictionaries(st.sampled_from(["East", "Event", "HomeTeam"]), text))
    notes = draw(st.dictionaries(st.integers(0, 3), st.none() | text))
    remarks = [Remark(place, "alert") for place in notes]
    remarks += [Remark(place, "note", note) for place, note in notes.items() if note]
    cards = record.cards[: draw(st.integers(0, 60))]
    return replace(
        record,
        leader=record.leader if cards else None,
        board=draw(st.none() | st.just(record.board)),
        vulnerability=draw(st.none() | st.just(record.vulnerability)),
        cards=cards,
        tags=tuple(Tag(name, value) for name, value in sorted(names.items()) if value != "?"),
        call_remarks=tuple(sorted(remarks)),
        comments=tuple(draw(st.lists(text.filter(lambda t: not re.search('[}"]', t)), max_size=2))),
    )


def in_lin(record):
    claim = record.tagged.tricks if len(record.cards) < 52 else None
    return replace(record, tagged=Outcome(), score_ns=None, leader=None, claim=claim)


def reread(games, to):
    return [result.unwrap() for result in records.read(text_of(games, to).encode())]


@given(st.lists(games(texts), max_size=3))
def test_pbn_reads_back_the_same(originals):
    assert reread(originals, "pbn") == originals


@given(st.lists(games(lin_texts).map(in_lin), max_size=3))
def test_lin_reads_back_the_same(drawn):
    originals = [replace(game, tags=drawn[0].tags) for game in drawn]  # a file is one match
    assert reread(originals, "lin") == originals


@given(games(texts))
def test_the_other_format_keeps_the_game(record):
    (as_lin,) = reread([record], "lin")
    (back,) = reread([as_lin], "pbn")
    assert replace(back, tags=record.tags, comments=record.comments, call_remarks=()) == replace(
        record, score_ns=None, call_remarks=()
    )
    assert len(back.call_remarks) == len(record.call_remarks)


def test_the_export_format():
    source = (
        f'[Zed "z"][ScoreTable "Rank\\2R"] 1\n[Room "Open"][Dealer "e"]{DEAL}{{hot}}[Board "02"]'
        '[Vulnerable "Both"][Auction "N"]- P P P 1c! =7= AP[Note "7:may be short"]'
        '[Play "N"]S2 HA DA CA - - - C2 =1=*[Note "1:cashing"][Result "EW 9"][Site "a\\"b"]'
    )
    assert text_of([only(source)], "pbn").split("\r\n")[3:] == [
        *('[Event "?"]', '[Site "a\\"b"]', '[Date "?"]', '[Board "2"]'),
        *('[West "?"]', '[North "?"]', '[East "?"]', '[South "?"]'),
        *('[Dealer "E"]', '[Vulnerable "All"]'),
        '[Deal "E:.AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432 AKQJT98765432..."]',
        *('[Scoring "?"]', '[Declarer "N"]', '[Contract "1C"]', '[Result "4"]'),
        *("{hot}", '[Room "Open"]', '[Zed "z"]'),
        *('[Auction "E"]', "Pass Pass Pass 1C =1= $1", "Pass Pass Pass", '[Note "1:may be short"]'),
        *('[Play "E"]', "HA DA CA S2", "- - C2 =1= -", "*", '[Note "1:cashing"]'),
        *('[ScoreTable "Rank\\2R"]', "1", "", ""),
    ]


def test_a_passed_out_board():
    text = text_of([only(MD + "mb|p|" * 4)], "pbn")
    assert '[Declarer ""]\r\n[Contract "Pass"]\r\n[Result ""]\r\n' in text


def test_a_result_without_its_moves_goes_in_a_match_header():
    source = f'{DEAL}[Vulnerable "EW"][Declarer "W"][Contract "4SX"][Result "8"]\n\n{DEAL}'
    lin = text_of([game.record for game in pieces(source)], "lin")
    assert verdicts(lin) == [("4SX", "W", 8, 500), (None, None, None, None)]


@pytest.mark.parametrize(
    ("source", "to", "dropped"),
    [
        (f"{MD}{BID}pc|HA|mc|9|", "pbn", set()),
        (f"{MD}{BID}zz|1|", "lin", {"the zz key"}),
        (f"{MD}mb|1S|an|five|", "pbn", {"the difference between an explanation and an alert"}),
        (f"{MD}nt|hm|{BID}", "pbn", {"the places of comments among the moves"}),
        (f"{MD}{BID}nt|a}}b|", "pbn", {"braces in a comment"}),
        (
            f"vg|a,b,I,1,1|rs|2SN=,|qx|o1|{MD}{BID}",
            "pbn",
            {"a listed result that the moves contradict"},
        ),
        (f'{DEAL}[Date "2001.02.03"][Score "NS 0"]', "lin", {"the Date tag", "the Score tag"}),
        (f'{DEAL}[Declarer "N"]', "lin", {"the declarer"}),
        (f'{DEAL}[Contract "4S"]', "lin", {"the contract"}),
        (f'{DEAL}[Declarer "^S"][Auction "N"] 1S AP', "lin", {"marks and NAGs", "the declarer"}),
        (f'{DEAL}[Auction "N"] 4S ^I 2H AP', "lin", {"marks and NAGs"}),
        (f'{DEAL}[VugraphKind "Live"][Declarer "N"][Contract "4S"]', "lin", set()),
        (f'{DEAL}[North "Lee, A|B"]', "lin", set()),
        (f'{DEAL}[Event "Lee, A|B"]', "lin", {"bars in text, and commas in names"}),
        (f'{DEAL}[Auction "N"] 1S +', "lin", {"the mark that the auction goes on"}),
        (f'{DEAL}[Auction "N"] 1S! ^S 2S', "lin", {"marks and NAGs", "calls after a gap"}),
        (
            f'{DEAL}[Auction "N"] 1S AP [Play "E"] HA - CA',
            "lin",
            {"cards whose order or seats LIN cannot show"},
        ),
    ],
)
def test_what_is_dropped_is_named(source, to, dropped):
    assert next(records.write([only(source)], to)).dropped == dropped


def viewers_boards(text):
    """What BBO's hand viewer can show, by the rules that its source follows."""
    fields = text.replace("\r\n", "").split("|")
    pairs = list(zip(fields[::2], fields[1::2], strict=False))
    keys, said = [key for key, _ in pairs], dict(pairs)
    if "vg" not in keys:
        return 1
    assert keys[0] == "vg" and keys.count("vg") == 1
    first, last = map(int, said["vg"].split(",")[3:5])
    slots = {(value[0], int(value[1:])) for key, value in pairs if key == "qx"}
    if first == last:
        return int(("o", first) in slots)
    results = said["rs"].split(",")
    rows = [first + at // 2 for at, entry in enumerate(results) if len(entry) > 3]
    return sum(min(rows) <= board <= min(last, max(rows)) for _, board in slots)


@pytest.mark.parametrize(
    "tags",
    [
        ['[Event "Cup"]'],
        ['[Board "3"][Room "Closed"]'],
        ['[Board "1"][Event "Cup"]', '[Board "2"][Event "Cup"]'],
        ['[Board "1"][Room "Open"]', '[Board "1"][Room "Closed"]', '[Board "9"][North "A, B"]'],
        ['[Board "7"]', '[Board "7"]', "", '[Board "999999"][Declarer "N"][Contract "4S"]'],
    ],
)
def test_every_board_shows_in_the_viewer_and_reads_back(tags):
    originals = [only(each + DEAL) for each in tags]
    assert viewers_boards(text_of(originals, "lin")) == len(tags)
    again = [(game.board, game.tags, game.hands) for game in reread(originals, "lin")]
    assert again == [(game.board, game.tags, game.hands) for game in originals]


def test_a_second_event_is_named_as_dropped_and_gets_no_other():
    originals = [only(f'[Event "{name}"]{DEAL}') for name in ("Cup", "Plate")]
    assert [each.dropped for each in records.write(originals, "lin")] == [set(), {"the Event tag"}]
    assert [game.tag("Event") for game in reread(originals, "lin")] == ["Cup", None]


def test_the_export_formats_line_length_plus_sign_and_order():
    auction = f'[Auction "N"] 1D =1= 1S + [Note "1:{"long " * 60}"]'
    source = f'{DEAL}[Own "x"]\n{"cell " * 80}\n{auction}[Play "E"] HA'
    (written,) = records.write([only(source)], "pbn")
    lines = written.text.split("\r\n")
    assert max(map(len, lines)) <= 253 and written.dropped == {
        "text beyond PBN's 255 characters a line"
    }
    assert lines[lines.index("1D =1= 1S") + 1] == "+" and written.text.count("cell") == 80
    assert lines.index('[Own "x"]') > lines.index('[Play "E"]')
    assert only(written.text).call_remarks[1].text.startswith("long long")


SCRAPS = [*'[]"{};%|,*+-^!?=$#\n\r\0 é', "\n\n", "[Play ", "^L", "^S", "AP", "qx|", "mc|", "9" * 30]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.integers(0, 9),
    st.sampled_from(["pbn", "lin"]),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 20), st.sampled_from(SCRAPS))),
)
def test_mangled_text_is_read_or_refused_and_what_is_read_can_be_written(seed, to, edits):
    text = text_of([played_record(seed)], to)
    for at, cut, scrap in edits:
        text = text[:at] + scrap + text[at + cut :]
    found = [game.record for game in pieces(text) if game.record]
    for target in ("pbn", "lin"):
        assert [game.record.hands for game in pieces(text_of(found, target))] == [
            record.hands for record in found
        ]


def test_renumbered_boards_keep_their_vulnerability_for_the_viewers_table():
    game = only('[Board "1"][Vulnerable "None"][Declarer "N"][Contract "4S"][Result "10"]' + DEAL)
    places = re.findall(r"qx\|o(\d+)", text_of([game] * 3, "lin"))
    assert places == ["1", "8", "11"]  # the first boards on which nobody is vulnerable
    assert [again.board for again in reread([game] * 3, "lin")] == [1, 1, 1]


def test_cards_with_no_auction_give_the_viewer_the_contract():
    played = only(f'{DEAL}[Declarer "N"][Contract "4S"][Play "E"] HA')
    first, second = text_of([played, only(DEAL)], "lin").splitlines()
    assert "dt|P4SN|pc|HA|" in first and "dt||" in second
    alone = only(first[first.index("md|") :])
    assert str(records.referee(alone).outcome.contract) == str(played.tagged.contract)
