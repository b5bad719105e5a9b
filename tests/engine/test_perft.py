import pytest

from trickfold import Seat, bridge, expect, hearts, play_card

import perft_positions
from helpers import play_cards


def count_move_sequences(first, get_moves, apply_move, depth):
    states, counts = [first], []
    for _ in range(depth):
        states = [apply_move(state, move).unwrap() for state in states for move in get_moves(state)]
        counts.append(len(states))
    return counts


def count_card_sequences(state, depth):
    return count_move_sequences(state, lambda state: state.legal_plays, play_card, depth)


@pytest.mark.parametrize(("calls", "cards", "expected"), perft_positions.BRIDGE[:2])
def test_perft_bridge_auction(calls, cards, expected):
    auction = expect(bridge.replay_calls(bridge.Auction(Seat.NORTH), bridge.calls_of(calls)))
    assert (
        count_move_sequences(
            auction, lambda state: state.legal_calls, bridge.make_call, len(expected)
        )
        == expected
    )


@pytest.mark.parametrize(("calls", "cards", "expected"), perft_positions.BRIDGE[2:])
def test_perft_bridge_play(calls, cards, expected):
    contract = bridge.Auction(Seat.NORTH, bridge.calls_of(calls)).contract
    first = expect(bridge.start_contract(perft_positions.HANDS, contract))
    assert count_card_sequences(play_cards(first, cards), len(expected)) == expected


@pytest.mark.parametrize(("rules", "cards", "expected"), perft_positions.HEARTS)
def test_perft_hearts_play(rules, cards, expected):
    assert (
        count_card_sequences(
            play_cards(expect(hearts.start(perft_positions.HANDS, rules)), cards), len(expected)
        )
        == expected
    )
