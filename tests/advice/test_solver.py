"""`solve` against unpruned minimax, under built-in and custom rules."""

from dataclasses import dataclass

import pytest

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Hand,
    Rule,
    Seat,
    Suit,
    bridge,
    deal,
    euchre,
    expect,
    hearts,
    play_card,
    play_out,
    random_card,
    replay,
    solve,
    spades,
    start,
)


def solve_by_minimax(state):
    def count_north_south_tricks(state):
        if state.is_over:
            return sum(seat % 2 == 0 for seat in state.winners)
        results = [
            count_north_south_tricks(expect(play_card(state, card))) for card in state.legal_plays
        ]
        return max(results) if state.turn % 2 == 0 else min(results)

    tricks_won, tricks_remaining = (
        sum(seat % 2 == 0 for seat in state.winners),
        len(state.hand(state.turn)),
    )
    north_south_tricks = {
        c: count_north_south_tricks(expect(play_card(state, c))) - tricks_won
        for c in state.legal_plays
    }
    return (
        north_south_tricks
        if state.turn % 2 == 0
        else {card: tricks_remaining - tricks for card, tricks in north_south_tricks.items()}
    )


@dataclass(frozen=True)
class CustomRules:
    in_order: tuple


class LowestWins(CustomRules):
    def trick_winner(self, trick, trump):
        following = [play for play in trick.plays if play[1].suit is trick.cards[0].suit]
        return min(following, key=lambda play: play[1])[0]


def allow_odd_ranks(state):
    return Hand(card for card in DECK if card.value % 2)


def forbid_previous_suit(state):
    last = state.tricks[-1].cards[0].suit if state.tricks and not state.on_table else None
    return Hand(card for card in DECK if card.suit is not last)


HIGH_CARDS = tuple(card for card in DECK if card.value >= 9)
GAMES = {
    "laws": (bridge.LAWS, ()),
    "must trump": (bridge.ASSIGNMENT, ()),
    "spades": (spades.Rules(), ()),
    "euchre": (euchre.Rules(), ()),
    "euchre alone": (euchre.Rules(), (Seat.WEST,)),
    "hearts' rules": (hearts.STANDARD, ()),
    "rank-dependent rule": (CustomRules((FOLLOW_SUIT, Rule("odd", allow_odd_ranks))), ()),
    "history-dependent rule": (
        CustomRules((FOLLOW_SUIT, Rule("new suit", forbid_previous_suit))),
        (),
    ),
    "custom trick winner": (LowestWins((FOLLOW_SUIT,)), ()),
}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 150), marks=pytest.mark.slow)])
def test_solve_matches_minimax(name, seeds):
    rules, sitting_out = GAMES[name]
    for seed in seeds:
        first = expect(
            start(
                deal(seed, 4, HIGH_CARDS), list(Suit)[seed % 4], Seat(seed % 3), rules, sitting_out
            )
        )
        cards = expect(play_out(first, [random_card] * 4, seed)).played
        state = expect(replay(first, cards[: 2 + seed % 5]))
        assert solve(state) == solve_by_minimax(state), seed


def test_solve_returns_empty_dict_for_finished_hand():
    assert solve(bridge.play_hand(1)) == {}


def test_solve_rejects_hands_over_size_limit():
    with pytest.raises(ValueError, match=r"up to 8 cards .* not 9; use advise"):
        solve(expect(bridge.start(deal(1, 9), None, Seat.NORTH)))
    with pytest.raises(ValueError, match="up to 5 cards"):
        solve(expect(start(deal(1, 6), None, Seat.NORTH, GAMES["history-dependent rule"][0])))
