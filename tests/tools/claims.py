"""How often advice that is sure of itself contradicts an exact judge.

python tests/tools/claims.py 200 [GAME ...]

Each position is from a hand of the quick players'. In bridge it is any card of the first eight
tricks, and the exact judge is DDS. In the other games it is an ending, which is searched to its
end with every seat doing its best for itself. A position counts against the advice if a card that
is called worse is the exact judge's best, on other deals that fit the same view.
"""

import sys
from collections import Counter
from itertools import count, islice
from pathlib import Path
from random import Random

sys.path[:0] = [str(Path(__file__).parents[1] / "support")]

from trickfold import advise, dds, play_game, replay_moves, rule_of_thumb
from trickfold.advice.advisor import _sample_likely_games
from trickfold.advice.judges import evaluate_by_rollout
from trickfold.catalog import GAMES

from double_dummy import build_board_game

SAMPLES = 64
ENDING = {2: 5, 3: 4, 4: 3}
"""The cards in a hand, by the number of seats."""


def positions(name):
    for seed in count():
        first = (
            build_board_game(seed)
            if name == "bridge"
            else next(iter(GAMES[name].hands.values()))(seed)
        )
        moves = play_game(first, [rule_of_thumb] * 4, seed).unwrap().moves
        games = (replay_moves(first, moves[:at]).unwrap() for at in range(len(moves)))
        found = [each for each in games if each.state and is_wanted(name, each)]
        if found:
            game = Random(seed).choice(found)
            yield seed, game.view(game.turn)


def is_wanted(name, game):
    held, seats = len(game.state.hand(game.state.turn)), len(game.terms.seats)
    if len(game.legal_moves) == 1:
        return False
    if name == "bridge":
        return held > 5
    has_draws = name in ("briscola", "schnapsen") and game.terms.stock_size
    return 2 < held <= ENDING[seats] and not has_draws


def worth(game, scores, seat):
    return game.terms.advised_score(scores, seat) * (-1 if game.low_wins else 1)


def best_end(game):
    if game.is_over:
        return game.scores
    ends = [best_end(game.apply_move(move)) for move in game.legal_moves]
    return max(ends, key=lambda scores: worth(game, scores, game.turn))


def searching(game, seed):
    return {m: worth(game, best_end(game.apply_move(m)), game.turn) for m in game.legal_moves}


def quick_players(game, seed):
    """`advise` trusts a judge that it is given, so this shows what it would claim."""
    return evaluate_by_rollout(game, seed)


def measure(name, wanted):
    exact = dds.judge if name == "bridge" else searching
    judges = {"the default judge, if it were trusted": quick_players}
    judges |= {"DDS": dds.judge} if name == "bridge" else {}
    claims, wrong = Counter(), Counter()
    for seed, view in islice(positions(name), wanted):
        advice = {it: advise(view, seed, samples=SAMPLES, judge=judges[it]) for it in judges}
        worse = {it: [each.move for each in advice[it] if not each.is_close] for it in judges}
        if any(worse.values()):
            judged = [exact(game, 0) for game in _sample_likely_games(view, seed + 10**6, SAMPLES)]
            totals = {move: sum(each[move] for each in judged) for move in view.legal_moves}
            for it, moves in worse.items():
                claims[it] += bool(moves)
                wrong[it] += any(totals[move] >= max(totals.values()) - 1e-9 for move in moves)
    for it in judges:
        print(
            f"{name}, {it}: a claim in {claims[it]} of {wanted}, and wrong in {wrong[it]}",
            flush=True,
        )


if __name__ == "__main__":
    for game in sys.argv[2:] or GAMES:
        measure(game, int(sys.argv[1]))
