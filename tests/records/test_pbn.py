"""PBN as the standard allows it, and as real files have it."""

import io
from itertools import count, islice

import pytest

from trickfold import DECK, Hand, Seat, bridge, cards_of, records
from trickfold.records import Remark, Tag

from helpers import parse_hands
from recorded import DEAL, only, pieces, verdicts

HEAD = f'[Board "1"]\n[Dealer "N"]\n[Vulnerable "None"]\n{DEAL}[Declarer "N"]\n[Contract "1S"]\n'
AUCTION = '[Auction "N"]\n1S Pass Pass Pass\n'
PLAY = '[Play "E"]\nHA DA CA S2\nH2 D2 C2 S3\n*\n'
GAME = f'[Event "Café"]\n{HEAD}[Result "13"]\n{AUCTION}{PLAY}'
UNKNOWN = (None, None, None, None)


def warned(source):
    return [
        (notice.line, notice.message) for game in pieces(source) for notice in game.record.warnings
    ]


def faults(source):
    return [(found.line, found.message) for game in pieces(source) for found in game.findings]


def test_a_whole_game():
    record = only(GAME)
    assert (record.board, record.dealer, record.vulnerability.value) == (1, Seat.NORTH, "None")
    assert record.hands == tuple(Hand(DECK[low : low + 13]) for low in (39, 26, 13, 0))
    assert record.calls == bridge.calls_of("1S P P P")
    assert record.cards == cards_of("HA DA CA S2 S3 H2 D2 C2")  # North won, and led next
    assert (record.tags, record.warnings) == ((Tag("Event", "Café"),), ())
    assert verdicts(GAME) == [("1S", "N", 13, 260)]


@pytest.mark.parametrize(
    "source",
    [
        *(GAME.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1")),
        *(GAME.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", " \t\n", "\n\n")),
        GAME.rstrip(),
        GAME.splitlines(),
        GAME.encode().splitlines(keepends=True),
        io.StringIO(GAME),
        io.BytesIO(GAME.encode()),
        f"% PBN 2.1\n% md|1|\n\n\n{GAME}\n\n\x1a",
        f"Thursday's boards\n\n{GAME}",
        f"Thursday's boards\n{GAME}\nProduced 1 hands\n",
        GAME.lower().replace("café", "Café"),
        GAME.upper().replace("CAFÉ", "Café"),
        GAME.replace("\n", " "),
        GAME.replace(' "', '"'),
        GAME.replace('[Board "1"]', ' [\n Board\n  "01"\n ]'),
        GAME.replace('"1"', "1").replace('"N"', "N"),
        GAME.replace('"Café"', "“Café”"),
        GAME.replace("[Auction", "\n[Auction").replace("\nH2", "\n\nH2"),
        GAME.replace("[Dealer", "\n[Dealer"),
        GAME.replace("None", "Love "),
        GAME.replace("None", "-"),
        GAME.replace("AKQJT98765432...", "2345678910JQKA.-.-.-"),
        GAME.replace("...AKQJT98765432", "-"),
        GAME.replace(DEAL, '[Deal "W:...AKQJT98765432 AKQJT98765432... .AKQJT98765432.. -"] *\n'),
        GAME.replace('"13"', '"EW 0"'),
        GAME.replace('"13"', '"EW 0 NS 13"'),
        GAME.replace(AUCTION, '[Auction "S"]\n- - 1S\tP, P,P\n'),
        GAME.replace(AUCTION, '[Auction "N"]1S AP\n'),
        GAME.replace(AUCTION, '[Auction "N"]1S Pass AP\n'),
        GAME.replace(PLAY, '[Play "N"]\nS2 HA DA\nCA S3 H2 D2 C2 -- - - -*\n'),
        GAME.replace('[Play "E"]', '[Play "?"]'),
        GAME + '[Board "2"]\n[Site "?"]\n',
    ],
)
def test_another_way_to_write_the_same_game(source):
    assert only(source) == only(GAME)


def test_a_comment_on_its_own_line():
    record = only(f'[Board "1"]\n{{par 140}}\n{DEAL}')
    assert (record.board, record.comments, len(record.hands[0])) == (1, ("par 140",), 13)


def test_nothing_means_anything_inside_a_comment_or_a_string():
    comment = ' a { b ;\n\n% c\n[Board "9"]\n'
    record = only(f'{{{comment}}}[Site "{{;%\\"\\\\\\2"] ; {{ rest\n[Event "a "b" c"]\n{HEAD}')
    assert (record.board, record.comments) == (1, (comment, " { rest"))
    assert record.tags == (Tag("Event", 'a "b" c'), Tag("Site", '{;%"\\\\2'))


def test_unknown_is_not_zero():
    tags = '[Declarer "?"]\n[Contract "?"]\n[Result "?"]\n'
    assert verdicts(DEAL + tags) == verdicts(DEAL + tags.replace("?", "")) == [UNKNOWN]
    assert (only(DEAL).dealer, only(DEAL).vulnerability, only(DEAL).board) == (None,) * 3
    assert verdicts(GAME.replace('[Vulnerable "None"]\n', "")) == [("1S", "N", 13, None)]


def test_a_dealers_statistics():
    assert warned(f"{DEAL}\nProduced 1 hands\n") == [(3, "skipped stray text: 'Produced 1 hands'")]


def test_a_second_table_without_its_own_deal():
    source = f'[Board "4"]{DEAL}[Contract "1S"]\n\n[Contract "2S"]\n\n[Board "5"][Contract "3S"]'
    first, second, third = (game.record for game in pieces(source))
    assert (second.board, second.hands, second.tagged.name) == (4, first.hands, "2S")
    assert warned(source) == [(4, "this game has no deal, so it borrows that of line 1")]
    assert third.hands == UNKNOWN


def test_games_with_no_empty_line_between_them():
    assert [game.record for game in pieces(GAME * 3)] == [only(GAME)] * 3
    assert [line for line, _ in warned(GAME * 3)] == [15, 29]


def test_inheritance():
    sites = ['[Site "#"]', '[Site "a"]', "", '[Site "#"]', '[Site "##b"]', "", '[Site "c"]', ""]
    games = pieces("\n".join(site + DEAL for site in sites))
    assert [game.record.tag("Site") for game in games] == ["", "a", None, "a", "b", "b", "c", "c"]


def test_notes_marks_and_tables():
    record = only(
        f'{HEAD}[Auction "N"]1S!=1=$13 Pass =2= AP\n[Note "1: five"][Note "2:Alert"]\n'
        '[Play "E"]HA?? DA CA S2\nH2 =1= D2 C2 S3\n[Note "1:count"]\n'
        '[ScoreTable "Rank\\2R;Names"]\n 1 "a; {b}"\n'
    )
    assert record.call_remarks == (
        *(Remark(0, "alert"), Remark(0, "nag", "$1"), Remark(0, "nag", "$13")),
        *(Remark(0, "note", "five"), Remark(1, "alert")),
    )
    assert record.card_remarks == (Remark(0, "nag", "$10"), Remark(5, "note", "count"))
    assert record.tags == (Tag("ScoreTable", "Rank\\2R;Names", ('1 "a; {b}"',)),)


@pytest.mark.parametrize(
    ("row", "cards"), [("- - - S3", "S3"), ("H2 + - S3", "S3 H2"), ("S3", "S3"), ("H2 S3", "S3 H2")]
)
def test_the_last_row(row, cards):
    assert only(f'{HEAD}[Play "E"]\nHA DA CA S2\n{row}').cards[4:] == cards_of(cards)


def test_a_call_with_no_agreed_meaning_is_unknown():
    source = GAME.replace("Pass Pass Pass", "AC")
    assert verdicts(source) == verdicts(GAME) and "'AC'" in warned(source)[0][1]


def test_an_ending():
    source = '[Deal "N:A.2.. 2.A.. 3.3.. ..23."][Contract "H"][Play "N"]\nSA S2 S3 D2\nH2 HA H3 D3'
    report = records.referee(only(source))
    assert report.states[0].hands == tuple(map(Hand, parse_hands("AS 2H / 2S AH / 3S 3H / 2D 3D")))
    assert (report.states[-1].winners, report.findings) == ((Seat.NORTH, Seat.EAST), ())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('"None"', '"Some"', 4, "'Some' is not a vulnerability"),
        ('"N:', '"X:', 5, "is not a deal"),
        ("AKQJT98765432...", "AKQJT98765432..", 5, "is not a deal"),
        ("AKQJT98765432...", "AKQJT9876543Z...", 5, "is not a deal"),
        ('"1S"', '"8S"', 7, "'8S' is not a contract"),
        ('"13"', '"14"', 8, "'14' is not a number of tricks"),
        ('"13"', '"=+1"', 8, "is not a number of tricks"),
        ('"13"]', '"13', 8, "is not a whole tag"),
        ('"13"]', '"13"', 8, "is not a whole tag"),
        ("1S Pass", "1S Psas", 10, "'PSAS' is not a call"),
        ("D2", "D1", 13, "'D1' is not a card"),
        ("[Declarer", "{ par\n[Declarer", 6, "this comment is never closed with a }"),
        ("*", "* { claim", 14, "this comment is never closed with a }"),
        pytest.param("Café", "x" * 2**21, 1, "over the limit of 1 MB", id="long token"),
        pytest.param("*", "- - - -\n" * 2**18, 1, "game is over the limit of 1 MB", id="long game"),
    ],
)
def test_a_damaged_game_does_not_cost_the_others(old, new, line, message):
    source = f"{GAME}\n{GAME.replace(old, new, 1)}\n{GAME}{{}}"
    first, _, last = pieces(source)
    assert first == last == records.Damaged((), only(GAME))
    ((at, said),) = faults(source)
    assert at == 15 + line and message in said


def test_reading_is_lazy():
    endless = (line for board in count(1) for line in (f'[Board "{board}"]', DEAL, ""))
    assert [result.unwrap().board for result in islice(records.read(endless), 3)] == [1, 2, 3]


@pytest.mark.parametrize("source", ["", b"", [], "\n \n", "% PBN 2.1\n% EXPORT\n", "{ soon }"])
def test_no_games(source):
    assert pieces(source) == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary file"),
        (iter(lambda: bytes(4096), None), "binary file"),
        (iter(lambda: "and so on", None), "limit of 1 MB"),
        ("Fetch failed", "neither PBN nor LIN"),
    ],
)
def test_what_is_no_record(source, message):
    (refusal,) = pieces(source)
    assert refusal.record is None and message in str(refusal)


def test_results_with_no_deal_and_no_empty_line_between_them():
    source = '[Board "1"][Declarer "N"][Contract "4S"][Result "10"]\n'
    both = source + source.replace('"1"', '"2"').replace("4S", "3NT")
    assert [(game.record.board, game.record.tagged.name) for game in pieces(both)] == [
        (1, "4S"),
        (2, "3NT"),
    ]


def test_play_after_an_empty_line_may_have_tags_below_it():
    assert only(f'{HEAD}\n{PLAY}[Score "NS 80"]') == only(f'{HEAD}{PLAY}[Score "NS 80"]')


def test_a_note_that_nothing_cites_is_a_comment():
    record = only(f'{HEAD}[Auction "N"] 1S =1= AP [Note "1:five"]{PLAY}[Note "1:cashing"]')
    assert record.comments == ("cashing",)


def test_a_star_on_a_call_is_an_alert_and_one_alone_ends_the_auction():
    record = only(f'{DEAL}[Auction "N"]\n1S P 3N P\n4D* P 4H* P\n4S P P P')
    assert records.referee(record).outcome.name == "4S"
    assert record.call_remarks == (Remark(4, "alert"), Remark(6, "alert"))
    assert only(f'{DEAL}[Auction "N"]\n1S P *\n2S').calls == bridge.calls_of("1S P")


def test_suit_letters_in_a_deal_and_xs_for_small_cards():
    all_ = "AKQJT98765432"
    lettered = f'[Deal "N:S{all_}.H.D.C S.H{all_}.D.C S.H.D{all_}.C S.H.D.C{all_}"]'
    assert only(lettered) == only(DEAL)
    assert "x's for small cards" in faults(DEAL.replace("432", "xxx"))[0][1]


def test_a_play_tag_that_the_columns_contradict():
    source = f'{DEAL}[Declarer "S"][Contract "3NT"][Auction "S"] 3NT AP\n[Play "N"] CA SA HA DA'
    ((line, message),) = faults(source)
    assert line == 3 and "says North, but the auction and the declarer put West on lead" in message
    assert pieces(source)[0].record.cards == cards_of("CA SA HA DA")


@pytest.mark.parametrize("gap", ["", "\n"])
def test_an_unclosed_comment_above_a_repeated_outcome_is_one_game(gap):
    outcome = '[Declarer "N"]\n[Contract "1S"]\n[Result "13"]\n'
    source = f"{DEAL}{outcome}{{ par\n{gap}{outcome}"
    assert len(pieces(source)) == len(faults(source)) == 1


def test_another_game_is_one_finding():
    ((_, message),) = faults('[GameCode "OhHell"]\n[Deal "3:AK.. Q.."]\n[Auction "1"] 1 0 2')
    assert message == "this game is 'OhHell', which is not bridge"
    assert only(f'[GameCode "Bridge"]{DEAL}').hands == only(DEAL).hands
