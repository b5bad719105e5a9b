"""How well the players play.

python tests/tools/strength.py bidding 150       distance from par, and games reached
python tests/tools/strength.py cards 40          tricks lost at bridge, by DDS
python tests/tools/strength.py solving 30        the time that `solve` takes
python tests/tools/strength.py release 40  [GAME ...]    against the last release, on paired deals
python tests/tools/strength.py duel 100 [GAME ...]       `monte_carlo` against the release's

It needs the `peers` extra. The players were tuned on seeds from 1,000 up, and these begin at 0.
"""

import pickle
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[1] / "support")]

from benchmark import released_source

import trickfold
from trickfold import bridge, dds, expect, monte_carlo, rule_of_thumb, solve
from trickfold.catalog import GAMES
from trickfold.saving import dumps
from trickfold.simulation import Tally

from double_dummy import (
    build_board_game,
    complete_auction,
    compute_imps_from_par,
    compute_table_and_par,
    iter_optimal_line,
    solve_with_dds,
)


def mean(numbers):
    return Tally.of({"n": number} for number in numbers).mean("n")


def bidding(boards):
    games = [complete_auction(build_board_game(seed), rule_of_thumb) for seed in range(boards)]
    print(
        "IMPs from par:",
        mean(compute_imps_from_par(g, *compute_table_and_par(g.seed)) for g in games),
    )
    reached = []
    for game in games:
        points = [sum(max(0, card.value - 10) for card in hand) for hand in game.dealt]
        contract = game.terms.auction.contract
        for side in (side for side in (0, 1) if points[side] + points[side + 2] >= 26):
            is_ours = contract and contract.declarer % 2 == side
            reached.append(
                is_ours
                and bridge.duplicate_score(undoubled(contract), False, 6 + contract.level) >= 400
            )
    print(f"Game reached with 26 points: {sum(map(bool, reached))} of {len(reached)}")


def undoubled(contract):
    return bridge.Contract(
        contract.level, contract.strain, bridge.Doubling.UNDOUBLED, contract.declarer
    )


def cards(boards):
    """A player is asked only where some card would cost a trick."""
    games = (complete_auction(build_board_game(seed), rule_of_thumb) for seed in range(boards))
    lines = [
        [m for m in iter_optimal_line(game) if any(m[1].values())] for game in games if game.state
    ]
    players = {"rule_of_thumb": rule_of_thumb, "monte_carlo": monte_carlo}
    players["monte_carlo with DDS"] = partial(monte_carlo, judge=dds.judge)
    for name, player in players.items():
        began = time.perf_counter()
        lost = [sum(cost[player(g.view(g.turn), g.seed)] for g, cost in line) for line in lines]
        each = (time.perf_counter() - began) / sum(map(len, lines))
        print(f"{name} loses {mean(lost)} tricks a hand, at {each * 1e3:.1f} ms a card")


def solving(endings):
    for size in (5, 6, 7, 8):
        ours, theirs = [], []
        for seed in range(endings):
            end = bridge.play_setup(bridge.draw_setup(seed), seed, bridge.LAWS)
            first = expect(bridge.start(end.dealt, end.trump, end.opening_leader, bridge.LAWS))
            state = expect(trickfold.replay(first, end.played[: 52 - 4 * size]))
            for times, solver in ((ours, solve), (theirs, solve_with_dds)):
                began = time.perf_counter()
                solver(state)
                times.append(time.perf_counter() - began)
        we, they = median(ours), median(theirs)
        print(f"{size} cards: a median of {we * 1e3:.0f} ms, {we / they:.0f}× the time of DDS")


RELEASED_GAMES = "bridge", "hearts", "spades", "oh_hell", "euchre"
RELEASED_PLAYER = """
import pickle, sys, trickfold
from trickfold.saving import loads
while True:
    try:
        name, saved, seed = pickle.load(sys.stdin.buffer)
    except EOFError:
        break
    game = loads(saved).unwrap()
    print(game.legal_moves.index(getattr(trickfold, name)(game.view(game.turn), seed)), flush=True)
"""


@contextmanager
def released_players():
    """A function from a player's name, a game and a seed, to the release's move."""
    command = ["env", f"PYTHONPATH={released_source()}", sys.executable, "-c", RELEASED_PLAYER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as old:

        def released(name, game, seed):
            old.stdin.write(pickle.dumps((name, dumps(game), seed)))
            old.stdin.flush()
            return game.legal_moves[int(old.stdout.readline())]

        yield released


def todays(name, game, seed):
    return getattr(trickfold, name)(game.view(game.turn), seed)


def scores(name, deal, players):
    """Each seat's, with more always better."""
    hands = GAMES[name].hands
    game = hands.get("standard", next(iter(hands.values())))(deal)
    while not game.is_over:
        legal, player = game.legal_moves, players[game.turn]
        game = game.apply_move(
            legal[0] if len(legal) == 1 else player(game, game.derive_move_seed(deal))
        )
    return [-score if game.low_wins else score for score in game.scores]


def release(deals, *games):
    """One seat has today's player, and then the release's. The rest have its quick player."""

    def score(name, deal, player):
        players = [partial(released, "rule_of_thumb")] * 4
        players[deal % 4] = player
        return scores(name, deal, players)[deal % 4]

    with released_players() as released:
        for name in games or RELEASED_GAMES:
            for player, count in (("rule_of_thumb", 25 * deals), ("monte_carlo", deals)):
                new, old = partial(todays, player), partial(released, player)
                gains = [score(name, deal, new) - score(name, deal, old) for deal in range(count)]
                print(f"{name}, {player}: better by {mean(gains)} a hand", flush=True)


def duel(deals, *games):
    """Two of today's `monte_carlo` face two of the release's, and then they change seats."""

    def gain(name, deal):
        first = scores(name, deal, [new, old, new, old])
        second = scores(name, deal, [old, new, old, new])
        ours = first[0] + second[1] + first[2] + second[3]
        theirs = second[0] + first[1] + second[2] + first[3]
        return (ours - theirs) / 4

    with released_players() as released:
        new, old = partial(todays, "monte_carlo"), partial(released, "monte_carlo")
        for name in games or RELEASED_GAMES:
            gains = [gain(name, deal) for deal in range(deals)]
            print(f"{name}: better by {mean(gains)} a hand", flush=True)


if __name__ == "__main__":
    measure = {each.__name__: each for each in (bidding, cards, solving, release, duel)}
    measure[sys.argv[1]](int(sys.argv[2]), *sys.argv[3:])
