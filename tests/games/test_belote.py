"""Belote rules that the reference engine in `tests/peers` omits or implements differently."""

from types import SimpleNamespace

import pytest

from trickfold import Seat, belote, cards_of, expect
from trickfold.games.belote.rules import BeloteTerms

from helpers import parse_hands, parse_single_card
from playthroughs import apply_move_texts, get_move_error

N, E, S, W = Seat
HANDS = parse_hands("AS 10S KS 7H 8H / JH 9H KH QH AD / AC 10C KC 10H 7D / QS JS 9S 10D KD")
STOCK = cards_of("7C 8C  QC JC 9C  QD JD 9D  8S 7S 8D")
"""When East takes, it also receives 7♣ 8♣ and the upcard."""


def build_game(moves):
    return apply_move_texts(
        expect(belote.game_from(HANDS, parse_single_card("AH"), stock=STOCK)), moves
    )


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", "spades", belote.WrongRound),
        ("pass, pass, pass, pass", "take", belote.WrongRound),
        ("take, AD, 7D, 9D, 8D, 7C, AC, QS", "belote", belote.NoBelote),
        ("take, belote", "JH", belote.MustPlayTheBelote),
        ("take, belote", "belote", belote.NoBelote),
        ("take, 7C, AC, QS, 7H, AS", "AD", belote.MustTrump),
        ("take, 7C, AC, QS, 7H, AS, QH", "7D", belote.MustTrump),
    ],
)
def test_illegal_move_returns_specific_error(moves, move, reason):
    assert type(get_move_error(build_game(moves), move)) is reason


def test_trumping_is_optional_when_partner_is_winning():
    assert build_game("take, 7C, AC, QS, AS").turn is S


def test_belote_scores_only_when_called():
    called_game, uncalled_game = build_game("take, belote, KH"), build_game("take, KH")
    assert (
        called_game.terms.count_belote_points(W),
        uncalled_game.terms.count_belote_points(W),
    ) == (20, 0)
    assert (
        belote.BELOTE not in apply_move_texts(uncalled_game, "10H, QS, 7H, AC, JS, 7S").legal_moves
    )


@pytest.mark.parametrize(
    ("taker_points", "defender_points", "caller", "expected_scores"),
    [
        (81, 81, None, (81, 81)),  # a tie makes the contract
        (80, 82, None, (0, 162)),
        (80, 82, E, (100, 82)),  # the belote counts towards the contract
        (70, 92, E, (20, 162)),  # the belote scores even if the contract fails
        (90, 72, N, (0, 182)),
        (0, 252, None, (0, 252)),
    ],
)
def test_contract_score_depends_on_points_and_belote(
    taker_points, defender_points, caller, expected_scores, monkeypatch
):
    points = {E: taker_points, W: taker_points, S: defender_points, N: defender_points}
    monkeypatch.setattr(BeloteTerms, "count_trick_points", lambda self, state, seat: points[seat])
    monkeypatch.setattr(
        BeloteTerms, "who_said", lambda self, move: caller if move is belote.BELOTE else E
    )
    actual_scores = build_game("take").terms.scores(SimpleNamespace(is_over=True))
    assert (actual_scores[E], actual_scores[S]) == expected_scores
