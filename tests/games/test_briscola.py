"""Briscola examples. `tests/peers` compares the two-player game with a reference engine."""

import pytest

from trickfold import Hand, Seat, briscola, cards_of, expect, play_game, random_move, replay_moves

from helpers import parse_hands, parse_single_card

N, E, S, W = Seat
FOUR_PLAYER_RULES = briscola.Rules(players=4)
HANDS = parse_hands("AS 2C 4D / 3S KH 5D / KS 2H 6D / 7C QS 7D")


def build_game(cards):
    initial_game = briscola.game_from(
        HANDS, parse_single_card("JH"), FOUR_PLAYER_RULES, stock=cards_of("AH AD AC 3H")
    )
    return expect(replay_moves(expect(initial_game), cards_of(cards)))


@pytest.mark.parametrize(
    ("cards", "winner", "scores"),
    [
        ("3S KS QS AS", N, (28, 0, 28, 0)),
        ("3S KS QS 2C", E, (0, 17, 0, 17)),
        ("3S 2H QS AS", S, (24, 0, 24, 0)),
        ("5D KS 7C AS", E, (0, 15, 0, 15)),
    ],
)
def test_trick_points_count_for_both_partners(cards, winner, scores):
    game = build_game(cards)
    assert (game.turn, game.scores) == (winner, scores)


def test_draw_order_starts_with_trick_winner():
    game = build_game("3S 2H QS AS")
    drawn = [Hand(game.hand(seat)) - Hand(HANDS[seat]) for seat in (S, W, N, E)]
    assert drawn == [Hand([drawn_card]) for drawn_card in cards_of("AH AD AC 3H")]
    assert list(map(str, game.view(W).terms.drawn_cards)).count("face down") == 3


@pytest.mark.parametrize("rules", briscola.RULE_SETS.values())
def test_full_hand_draws_upcard_last_and_totals_120_points(rules):
    for seed in range(5):
        end = expect(play_game(briscola.new_game(seed, rules), [random_move] * 4, seed))
        last_draw = [event for event in end.history if hasattr(event, "transfer")][-1]
        assert (
            last_draw.cards == (end.terms.upcard,)
            and last_draw.cards_before == 40 - 3 * rules.players
        )
        assert end.scores[N] + end.scores[E] == 120


def test_rules_reject_three_players():
    with pytest.raises(ValueError, match="`players` must be 2 or 4"):
        briscola.Rules(players=3)


def test_game_from_fails_without_upcard():
    assert "needs an upcard" in str(briscola.game_from(HANDS, None, FOUR_PLAYER_RULES).failure())
