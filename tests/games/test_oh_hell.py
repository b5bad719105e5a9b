import pytest

from trickfold import (
    Seat,
    Suit,
    cards_of,
    expect,
    make_move,
    oh_hell,
    play_game,
    random_move,
    replay_moves,
)

from helpers import parse_hands, parse_single_card

N, E, S, W = Seat
HANDS = parse_hands("AS 2H 2D / KS 3H 3D / QS 4H 2C / JS 5H 5D")


@pytest.mark.parametrize(("hook", "expected_bids"), [(True, (0, 2, 3)), (False, (0, 1, 2, 3))])
def test_hook_restricts_dealer_bid_when_enabled(hook, expected_bids):
    initial_game = expect(
        oh_hell.game_from(HANDS, parse_single_card("9C"), oh_hell.Rules(hook=hook))
    )
    game = expect(replay_moves(initial_game, [1, 1, 0]))
    assert (game.turn, game.legal_moves) == (N, expected_bids)
    assert not hook or isinstance(make_move(game, 1).failure(), oh_hell.DealerIsHooked)
    assert not isinstance(make_move(game, 4).failure(), oh_hell.DealerIsHooked)
    assert expect(replay_moves(initial_game, [3, 1, 0])).legal_moves == (0, 1, 2, 3)


def test_score_is_trick_count_plus_ten_for_exact_bid():
    initial_game = expect(oh_hell.game_from(HANDS, parse_single_card("9C")))
    end = expect(
        replay_moves(initial_game, [0, 1, 0, 3, *cards_of("KS QS JS AS 2D 3D 2C 5D 4H 5H 2H 3H")])
    )
    assert (end.state.trump, end.scores) == (Suit.CLUBS, (1, 10, 11, 1))


def test_trump_is_none_when_all_cards_are_dealt():
    assert oh_hell.new_game(1, cards=13).view(N).trump is None


def test_match_hand_size_decreases_to_one_then_increases():
    initial_game = oh_hell.new_match(1, oh_hell.Rules(players=3), cards=3)
    end = expect(play_game(initial_game, [random_move] * 4, 1))
    assert [len(hand.dealt[N]) for hand in end.hands] == [3, 2, 1, 2, 3]
    assert [hand.terms.dealer for hand in end.hands] == [N, E, S, N, E]
    assert end.scores[W] == 0 and not expect(replay_moves(initial_game, end.moves[:-1])).is_over
    assert len(expect(play_game(oh_hell.new_match(1), [random_move] * 4, 1)).hands) == 19


def test_invalid_deal_and_player_count_are_rejected():
    assert "more than once" in str(oh_hell.game_from(HANDS, parse_single_card("AS")).failure())
    assert "West takes no part" in str(oh_hell.game_from(HANDS, None, oh_hell.Rules(3)).failure())
    with pytest.raises(ValueError, match="3 or 4"):
        oh_hell.Rules(players=5)


@pytest.mark.parametrize(("bids", "forbidden_bid"), [([1, 1, 1], 0), ([0, 0, 0], 3)])
def test_hook_error_applies_to_minimum_and_maximum_bid(bids, forbidden_bid):
    game = expect(replay_moves(expect(oh_hell.game_from(HANDS, parse_single_card("9C"))), bids))
    assert isinstance(make_move(game, forbidden_bid).failure(), oh_hell.DealerIsHooked)
