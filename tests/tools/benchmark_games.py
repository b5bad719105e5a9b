"""Print the table of the nine games in docs/performance.md, with OpenSpiel beside trickfold.

python tests/tools/benchmark_games.py

It needs the `peers` extra. Each figure is processor time, and the best of several rounds in which
all the workloads of one game take turns.
"""

import time
from random import Random

import pyspiel

import trickfold
from trickfold import choose, play_game, possible_games, replay_moves
from trickfold.catalog import GAMES
from trickfold.saving import dumps, loads

HAND_COUNT, ROUND_COUNT = 20, 15
OPEN_SPIEL_GAMES = {
    "bridge": "bridge(use_double_dummy_result=false)",
    "hearts": "hearts",
    "spades": "spades",
    "oh_hell": "oh_hell(players=4,num_tricks_fixed=10)",
    "euchre": "euchre",
    "skat": "skat",
}


def choose_at_random(view, seed):
    return choose(view.legal_moves, seed)


def play_hand(new_game, seed):
    return play_game(new_game(seed), [choose_at_random] * 4, seed).unwrap()


def play_open_spiel_hand(game, random):
    """Play a random hand in one mutable state, with no legality check and no observation."""
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    return state.returns()


def get_halfway_view(end):
    game = replay_moves(end.first, end.moves[: len(end.moves) // 2]).unwrap()
    return game.view(game.turn)


def measure_microseconds(workloads):
    """Return the best time of each of `workloads`, per hand."""

    def measure(workload):
        start = time.process_time()
        workload()
        return time.process_time() - start

    rounds = [list(map(measure, workloads)) for _ in range(ROUND_COUNT)]
    return [min(times) / HAND_COUNT * 1e6 for times in zip(*rounds, strict=True)]


def format_row(name):
    new_game, seeds = getattr(trickfold, name).new_game, range(HAND_COUNT)
    ends = [play_hand(new_game, seed) for seed in seeds]
    saves = list(map(dumps, ends))
    samplers = [possible_games(get_halfway_view(end), 1) for end in ends]
    for sampler in samplers:
        next(sampler)  # the first sample is computed in advance
    workloads = [
        lambda: [play_hand(new_game, seed).scores for seed in seeds],
        lambda: [loads(save).unwrap() for save in saves],
        lambda: [next(sampler) for sampler in samplers],
    ]
    if name in OPEN_SPIEL_GAMES:
        game, random = pyspiel.load_game(OPEN_SPIEL_GAMES[name]), Random(0)
        workloads.append(lambda: [play_open_spiel_hand(game, random) for _ in seeds])
    hand, load, sample, *peer = measure_microseconds(workloads)
    comparison = f"{peer[0]:,.0f} | {hand / peer[0]:.1f}×" if peer else " | "
    title = name.replace("_", " ").title()
    return f"| {title} | {hand:,.0f} | {comparison} | {load:,.0f} | {sample:,.0f} |"


if __name__ == "__main__":
    print("| Game | A random hand | OpenSpiel's | Ratio | `loads` | A sample |")
    print("|---|---|---|---|---|---|")
    for game_name in GAMES:
        print(format_row(game_name))
