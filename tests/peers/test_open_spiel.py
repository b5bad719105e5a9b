import pytest

from trickfold import bridge, cards_of

import lockstep
import perft_positions


def test_hearts_matches_open_spiel_for_every_option_and_pass():
    coverage = lockstep.compare_hands(lockstep.compare_hearts_hand, 4 * len(lockstep.HEARTS_GAMES))
    assert len(lockstep.HEARTS_GAMES) == 2**7 * 4
    assert len(coverage) == 4 and min(coverage.values()) >= 5, coverage


def test_bridge_matches_open_spiel_for_every_dealer_and_vulnerability():
    boards = [bridge.Board(number) for number in range(1, 17)]
    assert len({(board.dealer, board.vulnerability) for board in boards}) == 16
    coverage = lockstep.compare_hands(lockstep.compare_bridge_hand, 1600)
    assert set(coverage) == {"passed out", "undoubled", "doubled", "redoubled", "slam made"}
    assert min(coverage.values()) >= 5, coverage


@pytest.mark.parametrize(
    ("compare_hand", "rare_rule_count"),
    [
        (lockstep.compare_spades_hand, 4),
        (lockstep.compare_oh_hell_hand, 4),
        (lockstep.compare_euchre_hand, 8),
    ],
)
def test_spades_oh_hell_and_euchre_match_open_spiel(compare_hand, rare_rule_count):
    coverage = lockstep.compare_hands(compare_hand, 2000)
    assert len(coverage) == rare_rule_count and min(coverage.values()) >= 3, coverage


def test_comparison_detects_mutated_rule(monkeypatch):
    monkeypatch.setattr(bridge.contract_play, "LAWS", bridge.ASSIGNMENT)
    with pytest.raises(AssertionError):
        lockstep.compare_hands(lockstep.compare_bridge_hand, 20)


def count_leaf_nodes(state, depth):
    moves = state.legal_actions()
    return (
        len(moves)
        if depth == 1
        else sum(count_leaf_nodes(state.child(m), depth - 1) for m in moves)
    )


def count_move_sequences(peer_state, calls, cards, depth):
    for action in map(lockstep.CALL_ACTIONS.get, bridge.calls_of(calls)):
        peer_state.apply_action_with_legality_check(action)
    for action in map(lockstep.CARD_ACTIONS.get, cards_of(cards)):
        peer_state.apply_action_with_legality_check(action)
    return [count_leaf_nodes(peer_state, steps) for steps in range(1, depth + 1)]


@pytest.mark.parametrize(("calls", "cards", "expected"), perft_positions.BRIDGE)
def test_stored_bridge_perft_counts_match_open_spiel(calls, cards, expected):
    peer_state = lockstep.load_open_spiel_bridge(bridge.Board(1)).new_initial_state()
    assert (
        count_move_sequences(
            lockstep.apply_deal(peer_state, perft_positions.HANDS), calls, cards, len(expected)
        )
        == expected
    )


@pytest.mark.parametrize(("rules", "cards", "expected"), perft_positions.HEARTS)
def test_stored_hearts_perft_counts_match_open_spiel(rules, cards, expected):
    peer_state = lockstep.load_open_spiel_hearts(rules).new_initial_state().child(0)
    assert (
        count_move_sequences(
            lockstep.apply_deal(peer_state, perft_positions.HANDS), "", cards, len(expected)
        )
        == expected
    )
