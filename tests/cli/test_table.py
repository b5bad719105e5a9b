"""`trickfold hearts`, and a person in a seat of either game."""

import re
import signal
import subprocess
import sys

import pytest

from trickfold import DECK, Seat, Suit, bridge, cards_of, deal, euchre, expect, hearts
from trickfold.display import show

from helpers import run_trickfold

pytestmark = pytest.mark.slow

# Every card in turn, over and over: sooner or later one of them is legal.
PATIENCE = "".join(f"{card.short}\n" for card in DECK) * 26


def numbers(label, text):
    lines = re.findall(rf"^{label}: (.*)", text, re.MULTILINE)
    return [tuple(map(int, re.findall(r"-?\d+", line))) for line in lines]


def test_a_hand_of_hearts_is_the_librarys():
    text = run_trickfold("hearts", "--seed", 4, "--rules", "omnibus").stdout
    end = expect(hearts.play_hand(4, rules=hearts.OMNIBUS))
    assert re.findall(r"(?:leads with|plays) the (.*)", text) == list(map(str, end.played))
    assert numbers("Scores", text) == [hearts.hand_scores(end)]
    assert len(re.findall(r"passes \S+ \S+ \S+ to", text)) == 4


def test_a_match_is_the_librarys():
    text = run_trickfold("hearts", "--seed", 4, "--rules", "standard", "--match").stdout
    match = expect(hearts.play_match(4, rules=hearts.STANDARD))
    assert tuple(numbers("Scores", text)) == match.hands
    assert numbers("Totals", text)[-1] == match.totals
    assert text.endswith(f"{match.winners[0]} wins the match.\n")


def test_the_laws_let_a_void_player_discard():
    text = run_trickfold("bridge", "--seed", 2, "--rules", "laws").stdout
    end = bridge.play_setup(bridge.draw_setup(2), 2, bridge.LAWS)
    assert re.findall(r"(?:leads with|plays) the (.*)", text) == list(map(str, end.played))
    assert end.played != bridge.play_hand(2).played


def test_a_person_passes_and_plays_hearts():
    three = " ".join(card.short for card in list(deal(4)[Seat.SOUTH])[:3])
    done = run_trickfold(
        "hearts", "--seed", 4, "--as", "south", stdin=f"{three} {three}\n{three}\n{PATIENCE}"
    )
    assert (done.returncode, sum(*numbers("Scores", done.stdout))) == (0, 16)
    assert "twice" in done.stderr
    assert "South must follow suit with" in done.stderr
    assert "North:" not in done.stdout and "North passes" not in done.stdout


def test_a_person_as_dummy_takes_declarers_seat():
    arguments = ["bridge", "--seed", "4", "--rules", "laws", "--leader", "east", "--as", "south"]
    done = run_trickfold(*arguments, stdin=PATIENCE)
    assert "South is dummy" in done.stderr and sum(*numbers("Tricks won", done.stdout)) == 13
    assert set(re.findall(r"(\w+)'s card", done.stderr)) == {"North", "South"}


def test_undo_returns_to_the_earlier_state():
    lead = next(iter(deal(4)[Seat.NORTH])).short
    typed = f"undo\nbanana\n{lead}\nundo\n{lead}\n"
    done = run_trickfold("bridge", "--seed", 4, "--leader", "n", "--as", "n", stdin=typed)
    before, again = done.stdout.split("\nUndo: back to trick # 1, North to play.\n")
    assert before.endswith(again) and "takes the trick" in again
    assert "nothing to undo" in done.stderr and "'banana' is not a card" in done.stderr


@pytest.mark.parametrize("game", ["bridge", "hearts"])
def test_leaving_the_table(game):
    done = run_trickfold(game, "--as", "west")
    assert done.returncode == 0 and done.stderr.endswith("You left the table.\n")
    command = [sys.executable, "-m", "trickfold", game, "--as", "west"]
    with subprocess.Popen(command, stdin=-1, stdout=subprocess.DEVNULL, stderr=-1) as child:
        shown = b""
        while not shown.endswith(b"quit): "):
            shown += child.stderr.read1() or pytest.fail(shown.decode())
        child.send_signal(signal.SIGINT)
        assert (child.wait(), child.stderr.read().strip()) == (130, b"")


def seated(game, *options, typed, cwd=None):
    return run_trickfold(
        "play", game, "--as", "south", *options, stdin=typed, cwd=cwd, COLUMNS="80"
    )


@pytest.mark.parametrize(
    ("game", "bids", "announced", "explained"),
    [
        ("bridge", "pass\n" * 5, "five-card majors", r"For \w+'s side: "),
        ("hearts", "", "J♦ is a bonus", r"South took \d+ heart"),
        ("spades", "bid 3\n", "ten bags cost 100", r"North-South: bid \d+ and took"),
        ("oh_hell", "I bid two\n", "exactly what you bid", r"South bid 2 and took"),
        ("euchre", "order it up\npass\npass\n", "jack of its colour", r"took \d of 5"),
    ],
)
def test_a_whole_hand_on_a_screen_of_80_by_24(game, bids, announced, explained):
    done = seated(game, "--seed", 4, typed=bids + PATIENCE)
    assert announced in done.stderr and re.search(explained, done.stderr)
    screens = done.stderr.replace("quit): ", "quit):\n").split("\n\n")
    assert max(len(line) for text in (*screens, done.stdout) for line in text.splitlines()) < 80
    turns = [screen.partition("quit):")[0] for screen in screens if "Legal: " in screen]
    assert max(turn.count("\n") for turn in turns) < 23
    assert re.search(r"Last trick: .*; \w+ took it", turns[-1])


def test_the_commands_at_a_turn(tmp_path):
    (tmp_path / "mine").write_text("mine")
    typed = "last\nscore\nrules\nhint\nsave mine\nsave no/g\nsave My game\n3\nsave My game\n"
    said = seated("spades", "--seed", 1, typed=typed, cwd=tmp_path).stderr
    for words in (
        "No trick has been",
        "Bids: East",
        "Hint: ",
        "The figures assume",
        "mine exists",
        "not saved",
    ):
        assert words in said
    assert said.count("Saved to My game") == 2 and (tmp_path / "mine").read_text() == "mine"
    assert "South bids 3" in seated("spades", "--resume", "My game", typed="", cwd=tmp_path).stdout


def test_the_left_bower_is_shown_among_the_trumps():
    hands = [
        cards_of(h)
        for h in ("9S 10S JS QS KS", "AH JD AD 9C JH", "9H 10H QH 9D 10D", "10C JC QC KC AC")
    ]
    game = expect(euchre.game_from(hands, *cards_of("KH"))).apply_move(euchre.Make(Suit.HEARTS))
    assert "♥ J J♦ A" in show(game.view(Seat.EAST)).text
