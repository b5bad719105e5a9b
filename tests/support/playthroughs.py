"""Factories for every game in the catalog, and the states of seeded playthroughs."""

from itertools import accumulate

import pytest

from trickfold import choose, expect, make_move, parse_move, play_game, random_move, rule_of_thumb
from trickfold.catalog import GAMES


def _collect_factories(attribute):
    return {
        f"{name}-{rules}": factory
        for name, listing in GAMES.items()
        for rules, factory in getattr(listing, attribute).items()
    }


def _parametrize_factories(argument, factories):
    """Parametrize `argument` over `factories`. Variants that disable an option are marked slow."""
    cases = [
        pytest.param(factory, id=name, marks=[pytest.mark.slow] * ("-no-" in name))
        for name, factory in factories.items()
    ]
    return pytest.mark.parametrize(argument, cases)


HANDS, MATCHES = _collect_factories("hands"), _collect_factories("matches")
for_each_game = _parametrize_factories("new_game", HANDS)
for_each_match = _parametrize_factories("new_match", MATCHES)


def choose_mixed_move(view, seed):
    """Return a random or a heuristic move with equal odds, to cover rare and common paths."""
    return choose((random_move, rule_of_thumb), seed + 1)(view, seed)


def apply_move(game, move):
    return expect(make_move(game, move))


def list_game_states(first, seed, strategy=choose_mixed_move):
    """Return every state from `first` to the end of the game, with `strategy` in all seats."""
    end = expect(play_game(first, [strategy] * 4, seed))
    return list(accumulate(end.moves[len(first.moves) :], apply_move, initial=first))


def apply_move_texts(game, moves):
    """Return `game` after `moves`, a comma-separated string."""
    for text in filter(None, map(str.strip, moves.split(","))):
        game = apply_move(game, expect(parse_move(game, text)))
    return game


def get_move_error(game, text):
    return make_move(game, expect(parse_move(game, text))).failure()
