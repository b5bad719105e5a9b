"""Advice with DDS as its judge."""

import json
import shlex

import pytest

from trickfold import Seat, bridge, dds, expect, hearts, replay_moves
from trickfold.advice.judges import evaluate_by_rollout

from helpers import ROOT, run_trickfold
from pages import run_page
from playthroughs import list_game_states
from textbook import COLD_GAME_ARGUMENTS


def build_doubled_contract(seed):
    return expect(replay_moves(bridge.new_game(seed), bridge.calls_of("P 2H X P P P")))


def test_dds_judge_matches_built_in_solver():
    for seed in range(12):
        game = list_game_states(build_doubled_contract(seed), seed)[-20 + seed % 4]
        assert dds.judge(game, 0) == evaluate_by_rollout(game, 0)


@pytest.mark.parametrize("game", [bridge.new_game(1), hearts.new_game(1)])
def test_dds_judge_rejects_positions_outside_bridge_play(game):
    with pytest.raises(ValueError, match="only the cards"):
        dds.judge(game, 0)


def test_advise_command_uses_and_reports_dds():
    process = run_trickfold("advise", *shlex.split(COLD_GAME_ARGUMENTS), "--json")
    advice = {entry["move"]: entry for entry in map(json.loads, process.stdout.splitlines())}
    assert advice["AS"]["is_close"] and advice["AS"]["score"] >= 420
    assert "DDS" in advice["AS"]["assumes"] and not process.stderr


def test_monte_carlo_opponent_reports_dds_once():
    process = run_trickfold("play", "bridge", "--opponents", "monte-carlo", "--seed", 3)
    assert process.returncode == 0 and process.stderr.count("DDS") == 1


def test_documented_dds_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_page(ROOT / "docs/advice.md", with_dds=True)["third"].seat is Seat.EAST
