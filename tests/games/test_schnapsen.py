"""Schnapsen examples, mainly of closing, which the reference engine in `tests/peers` omits."""

import pytest

from trickfold import MustFollowSuit, Seat, cards_of, expect, schnapsen

from helpers import parse_single_card
from playthroughs import apply_move_texts, get_move_error

N, E, S, W = Seat
STRONG_HAND, WEAK_HAND = "AH 10H KH QH AS", "JS QS JC QC JD"


def build_game(moves, east=STRONG_HAND, north=WEAK_HAND, upcard="JH", stock=""):
    """Return the game after `moves`. Hearts are trumps, and East leads."""
    hands = [cards_of(north), cards_of(east), (), ()]
    return apply_move_texts(
        expect(schnapsen.game_from(hands, parse_single_card(upcard), stock=cards_of(stock))), moves
    )


@pytest.mark.parametrize(
    ("deal", "moves", "scores"),
    [
        # East has 13 and then 53, and wins with 13 more. North had no trick at the close.
        ({}, "close, AH, JC, marry hearts, KH, JD, AS, JS", (0, 3)),
        # North had 5 at the close.
        (
            {"east": "AH 10H KH QH JS", "north": "QS KS JC QC JD", "stock": "KC AS"},
            "JS, QS, JC, AH, close, marry hearts, KH, JD, AS, KS",
            (0, 2),
        ),
        # East takes every trick, but has only 51, and North had no trick at the close.
        ({}, "close, AH, JC, 10H, JD, KH, QC, QH, JS, AS, QS", (3, 0)),
    ],
)
def test_closed_stock_scores_use_points_at_close(deal, moves, scores):
    end = build_game(moves, **deal)
    assert (end.is_over, end.scores[:2]) == (True, scores)


def test_failed_close_scores_two_for_opponent_with_trick():
    """North has 5 at the close, and ends with 54. East ends with 26."""
    deal = {"east": "AH JD KD QD JS", "north": "QS KS JC QC AD", "stock": "AS 10C 10D KC"}
    end = build_game("JS, QS, JC, 10C, close, AH, QC, JD, AD, AS, QD, KS, KD, KC, 10D", **deal)
    assert [end.terms.count_points(end.state, seat) for seat in (N, E)] == [54, 26]
    assert end.scores[:2] == (2, 0)


def test_marriage_counts_only_after_winning_trick():
    game_with_trick = build_game("marry hearts, QH, JC", stock="AC AD")
    assert game_with_trick.terms.count_points(game_with_trick.state, E) == 45
    game_without_trick = build_game(
        "marry spades, QS, AS", east=WEAK_HAND.replace("JS", "KS"), north=STRONG_HAND, stock="AC AD"
    )
    assert game_without_trick.terms.count_points(game_without_trick.state, E) == 0


def test_exchange_leaves_jack_face_up():
    game = build_game("exchange", east="JH 10H KH QH AS", upcard="AH")
    assert parse_single_card("AH") in game.hand(E) and game.view(N).terms.face_up == (
        parse_single_card("JH"),
    )


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", "marry spades", schnapsen.NoMarriage),
        ("", "exchange", schnapsen.NoJackOfTrumps),
        ("close", "close", schnapsen.StockIsClosed),
        ("AS", "close", schnapsen.NotOnLead),
        ("marry hearts", "close", schnapsen.NotOnLead),
        ("marry hearts", "AS", schnapsen.MustLeadTheMarriage),
        ("close, AS", "JC", MustFollowSuit),
    ],
)
def test_illegal_move_returns_specific_error(moves, move, reason):
    assert type(get_move_error(build_game(moves), move)) is reason


def test_winning_trick_is_mandatory_after_close():
    deal = {"east": "QS JD QD KD AD", "north": "JS KS AH QC JC"}
    assert build_game("QS", **deal).legal_moves == cards_of("JC QC AH JS KS")
    assert type(get_move_error(build_game("close, QS", **deal), "JS")) is schnapsen.MustWinTheTrick
    assert build_game("close, JD", **deal).legal_moves == cards_of("AH")
