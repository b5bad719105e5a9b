"""A wheel and a git URL both install, and run far from the checkout. This needs a package index."""

import shlex
import subprocess
import sys

import pytest

from helpers import ROOT
from textbook import COLD_GAME_ARGUMENTS

USERS_PROGRAM = """
from typing import assert_type

from returns.result import Result

import trickfold as tf
from trickfold import bridge, hearts

state = tf.expect(bridge.start(tf.deal(1), None, tf.Seat.NORTH))
assert_type(state, tf.TrickState[bridge.Rules])
assert_type(tf.play_card(state, tf.DECK[0]), Result[tf.TrickState[bridge.Rules], tf.IllegalPlay])
assert_type(tf.replay(state, []).failure().state.rules, bridge.Rules)
assert_type(tf.legal_plays(state.hands[state.turn], None, None), tuple[tf.Card, ...])
assert_type(tf.trick_winner(state.trick, None), tf.Seat)
assert_type(hearts.total_score_of_player_list(state.hands), int)
tf.card_score("QS")  # type: ignore[arg-type]
"""


def sh(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_runs_and_has_precise_types(source, tmp_path):
    sh(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    programs, package = tmp_path / "env/bin", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        sh(programs / "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    sh(programs / "pip", "install", package, cwd=tmp_path)
    assert "Trick # 13" in sh(programs / "trickfold", "bridge", cwd=tmp_path)
    sh(programs / "trickfold", "check", "hearts", ROOT / "sml_parity/hearts.sml", cwd=tmp_path)
    sh(programs / "trickfold", "site", "tutorial", "pages", cwd=tmp_path)
    assert "2. Recursion" in (tmp_path / "pages/index.html").read_text(encoding="utf-8")
    (tmp_path / "program.py").write_text(USERS_PROGRAM)
    checker = sys.executable, "-m", "mypy", "--strict", "--python-executable", programs / "python"
    assert "Success" in sh(*checker, "program.py", cwd=tmp_path)


def test_missing_dds_message_has_commands_that_install_it(tmp_path):
    sh(sys.executable, "-m", "venv", "an env", cwd=tmp_path)
    python = tmp_path / "an env/bin/python"
    sh(python, "-m", "pip", "install", ROOT, cwd=tmp_path)
    advise = [
        python,
        "-m",
        "trickfold",
        "advise",
        *shlex.split(COLD_GAME_ARGUMENTS),
        "--samples",
        "2",
    ]
    message = subprocess.run(advise, capture_output=True, text=True).stderr
    _, *commands = message.splitlines()
    sh("bash", "-ec", "\n".join(commands), cwd=tmp_path)
    assert "DDS is the judge" in sh(*advise, cwd=tmp_path)
