"""The heuristic strategy scores significantly more than random play."""

import pytest

from trickfold import (
    belote,
    briscola,
    expect,
    random_move,
    rule_of_thumb,
    schnapsen,
    skat,
)
from trickfold.simulation import compare


@pytest.mark.slow
@pytest.mark.parametrize("game", [briscola, schnapsen, skat, belote])
def test_heuristic_strategy_beats_random_in_point_trick_games(game):
    assert expect(compare(game.new_game, rule_of_thumb, random_move, 60, 7)).difference.low > 0
