"""`solve` on games that override the engine's hooks."""

from itertools import islice, permutations

import pytest

from trickfold import (
    DECK,
    Seat,
    cards_of,
    expect,
    play_card,
    schnapsen,
    solve,
)

from custom_games import (
    FirstLeadSetsTrump,
    MinimalTerms,
    TwoPlayerDrawGame,
)

N, E, S, W = Seat


def test_solve_rejects_unsupported_games():
    class ThreePlayers(MinimalTerms):
        sitting_out = (W,)

    with pytest.raises(ValueError, match="not partners"):
        solve(ThreePlayers().new_game(1).state)
    for game in (
        TwoPlayerDrawGame().new_game(1),
        FirstLeadSetsTrump().new_game(1),
        schnapsen.new_game(1),
    ):
        with pytest.raises(ValueError, match="more happens"):
            solve(game.state)


def test_solve_uses_custom_trump_order():
    """The 10 and the jack touch, but the jack is a trump, and must follow a trump."""

    class JacksAreTrumps(MinimalTerms):
        deck, partners = DECK, True

        def trump_order(self, trump):
            return cards_of("JC JS JH JD")

    def solve_by_minimax(state):
        if state.is_over:
            return sum(winner in (E, W) for winner in state.winners)
        outcomes = [solve_by_minimax(apply_card(state, card)) for card in state.legal_plays]
        return max(outcomes) if state.turn in (E, W) else min(outcomes)

    cards = cards_of("JC JD 10D QD 9D AD 10C QC")
    for order in islice(permutations(cards), 0, 40320, 997):
        state = expect(JacksAreTrumps().game_from([order[index::4] for index in range(4)])).state
        assert solve(state) == {
            card: solve_by_minimax(apply_card(state, card)) for card in state.legal_plays
        }


def apply_card(state, card):
    return expect(play_card(state, card))
