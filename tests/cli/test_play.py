"""`trickfold play`"""

import json
import re
import signal
import subprocess
import sys

import pytest
from click import ClickException

from trickfold import (
    DECK,
    MatchOf,
    Seat,
    bridge,
    deal,
    euchre,
    expect,
    hearts,
    play_game,
    random_move,
    rule_of_thumb,
)
from trickfold.catalog import GAMES
from trickfold.cli.table import Sitting, sit_down
from trickfold.saving import dumps, loads

from helpers import run_trickfold
from playthroughs import list_game_states

pytestmark = pytest.mark.slow

PATIENCE = "".join(f"{card.short}\n" for card in DECK) * 26
THREE = " ".join(card.short for card in list(deal(4)[Seat.SOUTH])[:3])
OWN_GAME = """
from dataclasses import dataclass
from trickfold import Suit, Terms, bridge, start

@dataclass(frozen=True)
class Whist(Terms):
    trump: Suit = Suit.CLUBS

    def start(self, hands):
        return start(hands, self.trump, self.dealer.next, bridge.LAWS)

def new_game(seed):
    return Whist().new_game(seed)
"""


def saved(file):
    return expect(loads(file.read_text()))


@pytest.mark.parametrize("name", GAMES)
def test_every_game_is_played_saved_and_simulated(name, tmp_path):
    done = run_trickfold("play", name, "--seed", 3, "--save", tmp_path / "game.json")
    first = next(iter(GAMES[name].hands.values()))(3)
    end = expect(play_game(first, [rule_of_thumb] * 4, 3))
    assert (done.returncode, saved(tmp_path / "game.json")) == (0, end)
    assert re.findall(r"(?:leads with|plays) the (.*)", done.stdout) == list(
        map(str, end.state.played if end.state else ())
    )
    report = json.loads(run_trickfold("simulate", name, "--hands", 3, "--json").stdout)
    assert (report["game"], report["hands"]) == (name, 3)


def test_the_bidder_reaches_plausible_contracts():
    ends = [expect(play_game(bridge.new_game(n), [rule_of_thumb] * 4, n)) for n in range(150)]
    played = [(end.terms.auction.contract, end) for end in ends if end.state]
    made = [end.scores[contract.declarer] > 0 for contract, end in played]
    levels = [contract.level for contract, _ in played]
    assert len(played) > 130 and sum(made) > len(made) / 3
    assert sum(level >= 3 for level in levels) > 20 > sum(level >= 5 for level in levels)


def test_undo_reaches_back_into_the_pass(tmp_path):
    typed = f"{THREE}\nundo\nhelp\n\n{THREE.replace(' ', chr(10))}\n{PATIENCE}"
    done = run_trickfold("play", "hearts", "--seed", 4, "--as", "s", stdin=typed)
    assert "Undo: back to before the play, South to move." in done.stdout
    assert done.stdout.count("South passes") == 2 and "Scores:" in done.stdout
    for words in ("Ctrl-D", "There is a choice", "One more card", "Points taken", "are not broken"):
        assert words in done.stderr


def test_a_board_with_undo_in_the_auction():
    typed = "7NT\nundo\n8C\nQS\n7NT\nP\n" + PATIENCE
    done = run_trickfold("play", "bridge", "--seed", 1, "--as", "n", stdin=typed)
    assert done.stdout.count("North: 7NT") == 2 and "Scores: North-South -" in done.stdout
    assert "North must call now" in done.stderr and "Tricks: North-South" in done.stderr


def test_enter_plays_a_forced_card(tmp_path):
    game = list_game_states(hearts.new_game(4), 4)[-2]
    (tmp_path / "g").write_text(dumps(game))
    done = run_trickfold(
        "play", "hearts", "--resume", "g", "--as", game.turn, stdin="\n", cwd=tmp_path
    )
    assert (
        f"{game.turn} plays the {game.legal_moves[0]}\n" in done.stdout and "Scores" in done.stdout
    )


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_no_way_of_leaving_loses_a_move(ending, tmp_path):
    file = tmp_path / "game.json"
    arguments = ["play", "hearts", "--match", "--seed=4", "--as=south", f"--save={file}"]
    command = [sys.executable, "-X", "utf8", "-m", "trickfold", *arguments]
    with subprocess.Popen(command, stdin=-1, stdout=subprocess.DEVNULL, stderr=-1) as child:
        child.stdin.write(f"{THREE}\n".encode())
        child.stdin.flush()
        shown = b""
        while b"South's card" not in shown:
            shown += child.stderr.read1() or pytest.fail(shown.decode())
        child.send_signal(ending)
        assert b"Traceback" not in child.stderr.read()
    assert list(tmp_path.iterdir()) == [file]
    assert saved(file).turn is Seat.SOUTH and len(saved(file).moves) >= 12


def test_a_resumed_game_goes_on_as_it_would_have(tmp_path):
    play = "play", "hearts", "--as", "south"
    whole = run_trickfold(*play, "--seed", 4, stdin=f"{THREE}\n{PATIENCE}")
    run_trickfold(*play, "--seed", 4, "--save", "g", stdin=f"{THREE}\nquit\n", cwd=tmp_path)
    again = run_trickfold(*play, "--resume", "g", "--save", "g", stdin=PATIENCE, cwd=tmp_path)
    assert again.stdout == whole.stdout and saved(tmp_path / "g").is_over


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hearts --save kept", "pass --force"),
        ("hearts --resume kept --save kept", "Go on with --as north"),
        ("hearts --resume kept --seed 1", "has its own"),
        ("bridge --resume kept", "a game of hearts, not of bridge"),
        ("hearts --resume cut", "cut short"),
        ("hearts --resume nowhere", "No such file"),
        ("bridge --match", "has no match"),
        ("hearts --rules laws", "assignment, standard, omnibus"),
        ("poker", "there is no game"),
        ("empty.py", "no new_game"),
        ("broken.py", "broken.py:2: ZeroDivisionError"),
        ("wrong.py", "must give a game"),
        ("own.py --save own.py --force", "never replaced"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(arguments, words, tmp_path):
    files = {
        "kept": dumps(hearts.new_game(1)),
        "cut": dumps(hearts.new_game(1))[:50],
        "empty.py": "",
        "broken.py": "def new_game(seed):\n    return 1 / 0",
        "wrong.py": "new_game = str",
        "own.py": OWN_GAME,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = run_trickfold("play", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_a_game_of_ones_own(tmp_path):
    (tmp_path / "whist.py").write_bytes(OWN_GAME.encode("utf-16"))
    play = "play", "whist.py", "--as", "north"
    run_trickfold(*play, "--seed", 1, "--save", "g", stdin=PATIENCE[:600], cwd=tmp_path)
    assert "give its new_game" in str(loads((tmp_path / "g").read_text()).failure())
    assert "Scores:" in run_trickfold(*play, "--resume", "g", stdin=PATIENCE, cwd=tmp_path).stdout
    simulate = "simulate", "whist.py", "--hands", 251, "--seed", 1, "--jobs"
    one, two = (run_trickfold(*simulate, jobs, cwd=tmp_path).stdout for jobs in (1, 2))
    assert one == two and "North score" in one


def test_a_hint_gives_a_whole_pass():
    done = run_trickfold("play", "hearts", "--as", "south", "--seed", 1, stdin="hint\n")
    assert len(done.stderr.partition("Hint: ")[2].splitlines()[0].split()) == 3


def test_a_hint_and_thinking_opponents():
    arguments = "play", "euchre", "--seed", 2, "--as", "west", "--opponents", "monte-carlo"
    done = run_trickfold(*arguments, stdin="hint\n")
    legal = re.search("Legal: (.*)", done.stderr)[1]
    assert re.search("Hint: (.*)", done.stderr)[1] in legal and done.returncode == 0


def test_strategies_are_compared_on_the_same_deals(tmp_path):
    (tmp_path / "bots.py").write_text(
        "def first(view, seed): return view.legal_moves[0]\ndef cheat(view, seed): return 99"
    )
    command = "simulate", "hearts", "--hands", 30, "--seed", 1, "--players", "bots.py:first,random"
    compared = "--compare", "random", "rule-of-thumb"
    assert run_trickfold(*command, *compared, cwd=tmp_path).stdout.endswith(
        "rule-of-thumb is better.\n"
    )
    report = json.loads(
        run_trickfold(*command, *compared, "--json", "--jobs", 2, cwd=tmp_path).stdout
    )
    assert 0 < report["difference"]["low"] < report["first"]["value"] - report["second"]["value"]
    cheated = run_trickfold(*command[:-1], "bots.py:cheat", cwd=tmp_path)
    assert cheated.returncode == 2 and "an illegal move in the hand of seed" in cheated.stderr


def test_a_pass_that_goes_wrong_says_how():
    typed = "KS QS 10S 8S\nKS KS QS\nKS\n"
    said = run_trickfold("play", "hearts", "--as", "south", "--seed", 1, stdin=typed).stderr
    assert "too many cards" in said and "K♠ cannot go twice" in said
    assert "Chosen to pass: K♠" in said


@pytest.mark.parametrize("seat", [["--as", "west"], []])
def test_a_resumed_save_is_not_played_for_you(seat, tmp_path):
    run_trickfold("play", "spades", "--as", "south", "--save", "g.json", stdin="3\n", cwd=tmp_path)
    saved = (tmp_path / "g.json").read_text()
    done = run_trickfold(
        "play", "spades", "--resume", "g.json", "--save", "g.json", *seat, cwd=tmp_path
    )
    assert done.returncode == 2 and "--as south" in done.stderr
    assert (tmp_path / "g.json").read_text() == saved


def test_a_match_that_is_watched_is_saved_only_at_its_ends():
    kept = []
    sit_down(MatchOf(euchre.new_game(1), 5), Sitting(rule_of_thumb, 1, keep=kept.append))
    assert [game.is_over for game in kept] == [False, True]


def test_a_watched_match_that_nobody_can_win_is_stopped(monkeypatch):
    monkeypatch.setattr("trickfold.cli.table.MOST_HANDS", 3)
    with pytest.raises(ClickException, match="nobody has won after 3 hands"):
        sit_down(MatchOf(hearts.new_game(1), target=10**6), Sitting(random_move, 1))
