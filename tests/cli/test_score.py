import json

import pytest

from trickfold import DECK
from trickfold.classroom.types.cards import CARD
from trickfold.classroom.types.descriptor import Scope
from trickfold.files.text import decode
from trickfold.score_sheet import read_sheet

from helpers import run_trickfold


def in_sml(card):
    return CARD.format_sml(CARD.encode(card, Scope()))


PILES = {"Zoë": DECK[:26], "Mary Ann": (), "Cy": DECK[26:39], "Di": DECK[39:]}
REPORT = "Zoë: -10\nMary Ann: 0\nCy: 13\nDi: 13\nCards: 52\nShenanigans: no\n"


def sheet(spell=lambda card: card.short, between=" ", label="{}: "):
    return "".join(label.format(n) + between.join(map(spell, p)) + "\n" for n, p in PILES.items())


def quoted(card):
    return f'"{in_sml(card)}"'


SAVED = {
    "words": sheet(str, ", ").encode(),
    "sml": sheet(in_sml, ", ", "{}: [").replace("\n", "]\n").encode(),
    "tabs": sheet(str, "\t", "{}:\t").encode(),
    "csv": sheet(quoted, ",", '"{}:",').replace("\n", ",,\r\n,,,\r\n").encode("utf-8-sig"),
    "name column": ("sep=;\nPlayer;Card 1;Card 2\n" + sheet(str, ";", "{};")).encode("cp1252"),
    "utf-16": sheet().replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": sheet().encode("utf-16-be"),
    "old mac": sheet(str).replace("\n", "\r").encode("latin-1"),
    "title": ("Friday night\n\n# second hand\n" + sheet()).rstrip().encode(),
    "no-break spaces": sheet(str, "\xa0").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it(data):
    piles = read_sheet(decode(data)).piles
    assert [(p.name, p.cards, p.faults) for p in piles] == [(*pile, ()) for pile in PILES.items()]


def test_a_fair_hand(tmp_path):
    (tmp_path / "hand.txt").write_bytes(SAVED["title"])
    done = run_trickfold("score", tmp_path / "hand.txt")
    assert (done.returncode, done.stdout) == (0, REPORT)
    assert "line 1 has no cards, so it was skipped" in done.stderr


def test_missing_and_doubled_cards_are_named_although_the_totals_are_right():
    done = run_trickfold("score", "-", stdin=sheet().replace("2♣", "3♣"))
    assert (done.returncode, done.stdout) == (1, REPORT + "Missing: 2♣\nDoubled: 3♣\n")


def test_json():
    done = run_trickfold(
        "score", "-", "--json", stdin=" ".join(map(str, DECK[:-3])) + "\nBo: KS AS AS"
    )
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "players": [
            {"name": "Player 1", "score": 3, "cards": 49},
            {"name": "Bo", "score": 0, "cards": 3},
        ],
        "total_score": 3,
        "card_count": 52,
        "correct_total": True,
        "shenanigans": True,
        "missing": ["Queen of Spades"],
        "doubled": ["Ace of Spades"],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("Ann: QS\n\nBo: 2H ZZ", 2, "line 3: 'ZZ' is not a card"),
        ("ZZ\nQS", 2, "line 1: 'ZZ' is not a card"),
        ("QS 2H 3H Bo: 4H", 2, "line 1: 'Bo:' is not a card"),
        ("Ann: QS\n(Hearts, Num 11)", 1, "line 2: '(Hearts, Num 11)' is in no deck"),
        ("Ann: QS 2H\n  3H 4H\nBo: 5H", 2, "line 2: are these cards Ann's"),
        ("Ann:\nQS\nBo:\n5H\nCy:\n2C", 2, "line 2: are these cards Ann's"),
        ("Ann,QS\nBo,2H\nCy,3H\nDi,4H\nAnn,5H", 2, "line 5: Ann has a line already"),
        ("North,East\n" + "2C,3C\n" * 9, 2, "line 1: does each of these headings"),
        ("Alpha,Bravo,Carol,Delta\n2C,3C,4C,5C\n2H,3H,4H,5H", 2, "line 1: does each of these"),
        ("Al,Bo,Cy\n2C 2H,3C,4C", 2, "line 1: does each of these"),
        ("Ann: QS\n3H 4H\nBo: 5H\nCy: 6H", 2, "line 2: are these cards Ann's"),
        ("Player,Cards\nTeam A,0\nTeam B,QS\nTeam C,2H\nTeam D,3H", 2, "line 2: '0' is not"),
        ("Mary Ann\nBo: QS\nCy: 2H\nDi: 3H", 2, "line 1: a title or a player?"),
        ("Mary Ann\nBo: QS\nCy: 2H", 2, "line 1: a title or a player?"),
        ("Card Sharks,no tricks\nBo,QS\nCy,2H\nDi,3H", 2, "line 1: a title or a player?"),
        ("Player,Cards\nTeam,none\nBo,QS\nCy,2H\nDi,3H", 2, "line 2: 'none' is not"),
        ("Alpha Bravo Carol\nQS 2H 3H\n5H 6H 7H", 2, "line 1: does each of these"),
        ("Team A,none\nTeam B,QS\nTeam C,2H\nTeam D,3H", 2, "line 1: a title or a player?"),
        ("Trick,Ann,Bo\n" + "".join(f"{n},2C,3C\n" for n in range(13)), 2, "line 1: does each"),
        ("Player,Cards\n", 2, "no players"),
        ("\n,,\n", 2, "no players"),
        ("PK\x03\x04\x00\x00", 2, "binary file"),
        ("QS " * 350_000, 2, "over the limit of 1 MB"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_input_is_named(text, status, words):
    done = run_trickfold("score", "-", stdin=text)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    "first", ["Player,Cards\nTeam A,", "Player,Cards\nTeam A", "Team A,,", "Team A"]
)
def test_a_player_who_took_nothing_is_no_title(first):
    piles = read_sheet(f"{first}\nTeam B,QS\nTeam C,2H\nTeam D,3H").piles
    assert [(pile.name, len(pile.cards)) for pile in piles[:2]] == [("Team A", 0), ("Team B", 1)]


def test_several_players_may_take_nothing():
    piles = read_sheet("Player,Cards\nTeam A,\nTeam B,\nTeam C,QS\nTeam D,2H").piles
    assert [len(pile.cards) for pile in piles] == [0, 0, 1, 1]


def test_a_fifth_player_with_no_cards_is_warned_of():
    done = run_trickfold("score", "-", stdin=f"Round 1:\n{sheet()}")
    assert "line 1: 'Round 1' was read as a player" in done.stderr


def test_a_crowd_is_scored_with_a_warning():
    done = run_trickfold("score", "-", stdin="2H\n" * 13)
    assert "Player 13: 1" in done.stdout and "one player's cards, which makes 13" in done.stderr


def test_a_name_cannot_command_the_terminal():
    assert run_trickfold("score", "-", stdin="\x1b[2J[red]: QS").stdout.startswith(
        "\\x1b[2J[red]: 13"
    )


def test_a_missing_file():
    done = run_trickfold("score", "nowhere.txt")
    assert (done.returncode, done.stderr) == (
        2,
        "trickfold: nowhere.txt: No such file or directory\n",
    )
