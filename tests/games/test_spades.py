"""Spades examples, mainly of the rules from which OpenSpiel deviates."""

from dataclasses import replace

import pytest

from trickfold import (
    DECK,
    MatchOf,
    Seat,
    cards_of,
    expect,
    make_move,
    parse_move,
    replay_moves,
    spades,
)
from trickfold.games.spades.game import Spades

from helpers import parse_hands, parse_single_card

N, E, S, W = Seat


def build_game_after_bids(hands, bids=(1, 1, 1, 1), **options):
    return expect(
        replay_moves(expect(spades.game_from(parse_hands(hands), dealer=W, **options)), bids)
    )


def test_spade_lead_is_illegal_until_broken():
    game = build_game_after_bids("AS 3H 2D / 2S 3S 4D / 9H 8H 5D / KH 4H 6D")
    assert game.legal_moves == cards_of("2D 3H")
    error = make_move(game, parse_single_card("AS")).failure()
    assert isinstance(error, spades.SpadesNotBroken) and str(error).endswith("one of 3♥ 2♦")
    assert expect(replay_moves(game, cards_of("3H 2S 8H 4H"))).legal_moves == cards_of("4D 3S")
    assert build_game_after_bids("AS KS / 2S 3S / 9H 8H / KH 4H").legal_moves == cards_of("KS AS")
    unrestricted_game = build_game_after_bids(
        "AS 3H / 2S 3S / 9H 8H / KH 4H", rules=spades.Rules(must_break_spades=False)
    )
    assert unrestricted_game.legal_moves == cards_of("3H AS")


@pytest.mark.parametrize(
    ("bids", "tricks", "bags", "expected"),
    [
        ((2, 2), (4, 3), 8, (-57, 1)),
        ((2, 2), (3, 3), 8, (-58, 0)),
        ((2, 2), (3, 2), 8, (41, 9)),
        ((0, 4), (2, 3), 0, (-138, 2)),
        ((0, 4), (1, 4), 0, (-59, 1)),
        ((0, 4), (0, 4), 0, (140, 0)),
        ((0, 4), (0, 3), 5, (60, 5)),
        ((0, 0), (0, 13), 9, (-187, 2)),
        ((7, 7), (7, 6), 0, (-140, 0)),
    ],
)
def test_side_score_includes_nils_and_bags(bids, tricks, bags, expected):
    assert spades.side_score(bids, tricks, bags) == expected


@pytest.mark.parametrize("total", [98, -202])
def test_bags_carry_over_with_positive_or_negative_total(total):
    terms = Spades(dealer=W, totals=(total, 3, total, 3), bags=(8, 3, 8, 3))
    initial_match = MatchOf(
        expect(terms.game_from([DECK[39:], DECK[:13], DECK[13:26], DECK[26:39]])), 500
    )
    cards = [
        DECK[suit_offset + rank_index]
        for rank_index in range(13)
        for suit_offset in (39, 0, 13, 26)
    ]
    match_after_hand = expect(replay_moves(initial_match, [9, 1, 1, 0, *cards]))
    assert match_after_hand.scores[:2] == (total + 100 + 3 - 100, 3 - 10 + 100)
    assert (match_after_hand.current.terms.bags, match_after_hand.turn) == ((1, 3, 1, 3), E)


@pytest.mark.parametrize(
    ("north_south_total", "east_west_total", "expected"),
    [(499, 0, False), (500, 499, True), (510, 510, False), (-499, 0, False), (-500, 0, True)],
)
def test_match_ends_at_positive_or_negative_target_unless_tied(
    north_south_total, east_west_total, expected
):
    assert (
        replace(Spades(), totals=(north_south_total, east_west_total) * 2).ends_match(500)
        is expected
    )


def test_bids_range_from_nil_to_thirteen():
    game = spades.new_game(1)
    assert (game.turn, game.legal_moves) == (E, tuple(range(14)))
    assert expect(parse_move(game, "Nil")) == 0
    assert str(make_move(game, 14).failure()).startswith("East cannot bid 14, only 0, 1, ")
    assert expect(replay_moves(game, [13] * 4)).turn is E
