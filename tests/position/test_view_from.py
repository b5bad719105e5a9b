"""`view_from` builds a view from a hand and a move list given as text."""

from functools import partial

import pytest
from toolz import concat

from trickfold import (
    Seat,
    belote,
    briscola,
    cards_of,
    expect,
    random_move,
    skat,
)
from trickfold.position import view_from

from custom_games import (
    SecretTrump,
)
from helpers import parse_single_card
from playthroughs import list_game_states

N, E, S, W = Seat


def test_view_from_requires_secret_bid_after_reveal():
    playthroughs = (
        list_game_states(SecretTrump().new_game(seed), seed, random_move) for seed in range(99)
    )
    game = next(
        candidate
        for candidate in concat(playthroughs)
        if candidate.moves[-1:] == ("reveal",) and candidate.turn is not E
    )
    trump, *rest = game.moves
    build_view = partial(view_from, game, game.turn, game.hand(game.turn))
    assert "in the place of its ?" in str(build_view(["?", *rest]).failure())
    assert expect(build_view([trump.letter, *rest])).trump is trump


@pytest.mark.parametrize(
    ("game", "hand", "moves", "options", "expected_count"),
    [
        (belote, "JH 9H KH QH AD AH 7C 8C", "take", {"upcard": parse_single_card("AH")}, 9),
        (
            belote,
            "JH 9H QH AD AH 7C 8C",
            "hearts belote KH 10H QS 7H AC JS 7S",
            {"upcard": parse_single_card("AH")},
            2,
        ),
        (skat, "JC JS JH JD AC 10C KC AS AH AD", "pass pass 18 hand grand-ouvert", {}, 10),
        (skat, "JC JS JH JD AC 10C KC AS AH AD 7D 8D", "p p 18 pickup", {}, 12),
        (briscola, "AS 2C 4D", "", {"upcard": parse_single_card("AH")}, 3),
    ],
)
def test_view_from_returns_expected_legal_move_count(game, hand, moves, options, expected_count):
    view = expect(view_from(game.new_game(0), E, cards_of(hand), moves, **options))
    assert len(view.legal_moves) == expected_count


def test_view_from_rejects_position_with_draws():
    result = view_from(
        briscola.new_game(0), E, cards_of("AS 2C 4D"), "AS 2S", upcard=parse_single_card("AH")
    )
    assert "cannot say which cards were drawn" in str(result.failure())
