"""`solve` against DDS, card by card."""

import pytest

from trickfold import bridge, expect, replay, solve

from double_dummy import solve_with_dds


@pytest.mark.parametrize("batch_index", range(10))
def test_solve_matches_dds_on_random_endgames(batch_index):
    for seed in range(100 * batch_index, 100 * batch_index + 100):
        end = bridge.play_setup(bridge.draw_setup(seed), seed, bridge.LAWS)
        first = expect(bridge.start(end.dealt, end.trump, end.opening_leader, bridge.LAWS))
        cards_each = 7 if seed % 50 == 0 else 2 + seed % 5
        state = expect(replay(first, end.played[: 52 - 4 * cards_each + seed // 5 % 4]))
        assert solve(state) == solve_with_dds(state), seed
