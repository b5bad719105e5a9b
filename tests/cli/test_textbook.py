"""Advice on positions that any primer covers, and endings that are typed as a diagram."""

import json
import shlex

import pytest

from trickfold import Seat, bridge, cards_of, expect, hearts, solve
from trickfold.cli import trickfold as commands
from trickfold.position import view_from
from trickfold.position.book_notation import parse_hand

from helpers import ROOT, run_trickfold
from pages import blocks
from textbook import COLD_GAME_ARGUMENTS, OPENING_LEAD_ARGUMENTS, TEXTBOOK_CASES

ROWS = [
    (f"{OPENING_LEAD_ARGUMENTS} 7432.A85.962.J84 --moves '2NT P 7NT AP'", "AH"),
    (f"{OPENING_LEAD_ARGUMENTS} KQJT5.843.A62.74 --moves '1NT P 3NT AP'", "KS"),
    (f"{OPENING_LEAD_ARGUMENTS} 9752.K4.J863.T74 --moves 'P P P 1H 1NT P 3NT AP'", "KH"),
    (f"{OPENING_LEAD_ARGUMENTS} 743.AK85.Q62.J84 --moves '1S P 4S AP'", "AH/KH"),
    ("spades --as east --hand AKQ4.A53.A72.854", "5/6"),
    ("bridge --as east --hand 32.AKQJ.AK32.432 --moves '1H P 4H P P'", "X"),
    ("euchre --as east --upcard 9H --hand 'JH JD AH AS QS'", "hearts alone"),
    (
        "euchre --as east --dealer south --upcard 10D --hand 'JH JD 9S 10C QC' "
        "--moves 'pass pass pass pass hearts 9H 9C JH 10S'",
        "QC/10C",
    ),
    (
        "euchre --as east --upcard 9C --hand 'AS KS 9S AD AC' "
        "--moves 'pass pass pass pass spades 9S JS 10S 9H JC 10H 9D KS 10D JD QD AD'",
        "AS",
    ),
    ("bridge --as east --hand AQ32.KJ32.2.KJ32 --moves 1D", "X"),
    ("bridge --as east --hand AQ74.3.KJ82.KJ73 --moves 1H", "X"),
    ("bridge --as west --hand 87542.632.J82.73 --moves '1H X P'", "1S"),
    ("bridge --as west --hand 874.6532.J82.732 --moves '1H X P'", "1S"),
    ("bridge --as west --hand KQ74.632.AJ2.732 --moves '1H X P'", "2S"),
    ("bridge --as west --hand 874.6532.J82.732 --moves '1H X 2H'", "Pass"),
    ("bridge --as west --hand QJ9732.4.872.986 --moves '1H X XX'", "1S"),
    ("bridge --as east --hand KJ32.4.KQ72.AJ86 --moves '1H X P 2H P'", "2S"),
    ("bridge --as east --hand AKQ2.KJ3.AQ2.KQ2 --moves 1H", "X"),
    ("bridge --as north --hand AT3.KJ542.A.AKQ7 --moves '2C 6S P P'", "X"),
    ("bridge --as north --hand AKQ32.Q.AQJ63.K4 --moves '2C P 2D P 2S P 2NT P'", "3D/3NT"),
    ("bridge --as north --hand KQ2.AKJ52.AT2.A4 --moves '2C P 2D P 2H P 3H P'", "4H"),
    ("bridge --as south --hand T43.98.K874.K732 --moves '2C 3S P P 4D P'", "5D"),
    ("bridge --as north --hand AKQJ4.AK3.AK2.73", "2C"),
    ("bridge --as south --hand 32.8642.7543.942 --moves '2C P'", "2D"),
    ("bridge --as north --hand AKQJ4.AK3.AK2.73 --moves '2C P 2D P'", "2S"),
    ("bridge --as south --hand 532.864.7543.942 --moves '2C P 2D P 2S P'", "4S"),
    (
        "euchre --as south --upcard 9D --hand 'JH JD AH KH 10H' "
        "--moves 'pass pass pass pass pass hearts alone AD'",
        "KH/AH/JD/JH",
    ),
    ("bridge --as east --hand 432.KQJ2.AQ32.K2 --moves 1S", "Pass"),
]


@pytest.fixture
def advised(capsys):
    def advice(arguments, *more):
        words = ["advise", *shlex.split(arguments), "--json", *map(str, more)]
        assert commands.main(words, standalone_mode=False) == 0, capsys.readouterr().err
        return list(map(json.loads, capsys.readouterr().out.splitlines()))

    return advice


@pytest.mark.parametrize(("arguments", "usual"), ROWS)
def test_the_quick_player_knows_the_maxims(advised, arguments, usual):
    (quick,) = [each["move"] for each in advised(arguments, "--samples", 2) if each["is_usual"]]
    assert quick in usual.split("/")


@pytest.mark.slow
@pytest.mark.parametrize("half", [0, 1])
def test_the_first_move_is_a_usual_one_nine_times_in_ten(advised, half):
    positions = TEXTBOOK_CASES[half::2]
    hits = [advised(each, "--seed", 7)[0]["move"] in usual.split("/") for each, usual in positions]
    assert sum(hits) >= 0.9 * len(positions)


@pytest.fixture
def pickup(tmp_path):
    (text,) = [text for _, text in blocks(ROOT / "docs/own-game.md") if "# pickup.py" in text]
    (tmp_path / "pickup.py").write_text(text, encoding="utf-8")
    return tmp_path / "pickup.py"


@pytest.mark.parametrize("cards", ["AK7.AK7.7.AKQ --received '9D 10D'", "AK7.AK7.T97.AKQ"])
@pytest.mark.slow
def test_cards_that_were_picked_up(advised, pickup, cards):
    moves = {each["move"] for each in advised(f"{pickup} --as east --moves play --hand {cards}")}
    assert len(moves) == 12 and {"9D", "10D"} < moves


def test_a_defender_has_something_to_play_for(advised, pickup):
    advice = advised(f"{pickup} --as east --moves 'pass play' --hand AK7.A87.7.AJ8")
    assert len({each["score"] for each in advice}) > 1


@pytest.mark.parametrize(
    "text",
    [
        "AK42 A93 — KJT652",
        "N:AK42.A93..KJT652",
        "ak42.a93.–.kj10652",
        "S: AK42 H: A93 C: KJT652",
        "AK42 A93 void KJT652",
        "AK42-A93--KJT652",
        "AK42/A93/-/KJT652",
        "!SAK42 !HA93 !Dvoid !CKJT652",
        "♠ A K 4 2\n♥ A 9 3\n♦ —\n♣ K J 10 6 5 2",
    ],
)
def test_hands_as_books_print_them(text):
    assert expect(parse_hand(text)) == cards_of("AS KS 4S 2S AH 9H 3H KC JC TC 6C 5C 2C")


@pytest.mark.parametrize(
    "calls", ["1NT (X) 2C* AP", "1NT - X - 2C! all pass", "1nt x 2c P ap", "1N Dble 2C AP ?"]
)
def test_calls_as_books_print_them(calls):
    hand = expect(parse_hand("AK42 A93 K82 J65"))
    view = expect(view_from(bridge.new_game(0), Seat.WEST, hand, calls))
    assert view.auction.calls == bridge.calls_of("1NT X 2C P P P")


@pytest.mark.parametrize("calls", ["1NT-3NT", "1♣ – 1♥; 1♠ – 2♠", "P-1NT*-3NT all pass"])
def test_an_auction_without_the_opponents_passes_is_ambiguous(calls):
    hand = expect(parse_hand("AK42 A93 K82 J65"))
    assert "may hide a pass" in str(
        view_from(bridge.new_game(0), Seat.SOUTH, hand, calls).failure()
    )


def test_cards_may_be_joined_by_dashes():
    hand, dummy = (expect(parse_hand(text)) for text in ("AK42 A93 K82 J65", "Q53 K42 A943 T32"))
    view = expect(view_from(bridge.new_game(0), Seat.NORTH, hand, "1NT AP 7H-2H-5H", dummy=dummy))
    assert view.trick.cards == cards_of("7H 2H 5H")


@pytest.mark.parametrize("text", ["AK42 A93 K82", "AK42 A93 K82 J65 9"])
def test_a_hand_that_is_not_four_suits_is_shown_how(text):
    assert "like AK42.A93..KJT652" in parse_hand(text).failure()


def test_the_upcard_cannot_be_played():
    table = "oh_hell", "--as", "north", "--hand", "AH KC 2C", "--upcard", "9H"
    done = run_trickfold("advise", *table, "--moves", "1 0 0 1 9H")
    assert "is the upcard" in done.stderr and "--cards" not in done.stderr


@pytest.mark.parametrize(
    "deal",
    [
        ["N:AQ... 32... 4.2.. K.3.."],
        ['[Deal "N:AQ... 32... 4.2.. K.3.."]'],
        ["AS QS", "3S 2S", "4S 2H", "KS 3H"],
        ["w:K.3..", "AQ...", "32...", "4.2.."],
    ],
)
def test_a_typed_finesse(deal):
    done = run_trickfold("solve", "bridge", *deal, "--leader", "s", "--trump", "nt", "--json")
    found = list(map(json.loads, done.stdout.splitlines()))
    assert found == [{"move": "4S", "tricks": 2}, {"move": "2H", "tricks": 1}]


@pytest.mark.parametrize(
    ("deal", "status", "words"),
    [
        ("AQ... 32... 4.2..", 2, "a hand for each seat"),
        ("AQ... 32... 4.2.. A.3..", 1, "A♠ more than once"),
        ("AQ... 32... 4.2.. ...", 2, "needs a card"),
        ("Ax... 32... 4.2.. K.3..", 2, "any small card"),
        ("23456789T... .23456789T.. ..23456789T. ...23456789T", 2, "up to 8 cards"),
    ],
)
def test_a_diagram_that_cannot_be_solved(deal, status, words):
    done = run_trickfold("solve", "bridge", deal, "--leader", "south")
    assert done.returncode == status and words in done.stderr


def test_equal_cards_in_hearts_are_tried_once():
    """Each hand is one run of equals, which unmerged would be 8! ways for each seat."""
    hands = [
        expect(parse_hand(text))
        for text in ("...23456789", "..23456789.", "23456789...", ".23456789..")
    ]
    assert set(solve(expect(hearts.start(hands))).values()) == {8}


def test_what_is_left_of_a_hand_of_oh_hell_needs_its_size():
    table = "oh_hell", "--as", "north", "--hand", "AH KC", "--upcard", "9H"
    assert "--cards" in run_trickfold("advise", *table, "--moves", "1 0 0 1 5C 4C 6C 2C 7D").stderr


def test_without_dds_nothing_is_called_worse_and_the_command_says_how_to_get_it(tmp_path):
    (tmp_path / "endplay.py").write_text("raise ImportError")
    done = run_trickfold(
        "advise", *shlex.split(COLD_GAME_ARGUMENTS), "--samples", 8, PYTHONPATH=str(tmp_path)
    )
    assert done.stderr.count("DDS is not installed") == 1 and "assume" in done.stdout
    assert "worse" not in done.stdout.lower() and "best" not in done.stdout
