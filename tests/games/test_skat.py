"""Skat auctions and game values, with expected results derived from the international rules."""

import pytest

from trickfold import Seat, WrongKindOfMove, cards_of, expect, skat
from trickfold.display import show
from trickfold.games.skat.rules import BIDS

from playthroughs import apply_move_texts, get_move_error

N, E, S, W = Seat
NORTH_HAND, SOUTH_HAND = "KH QH 9H 8H 7H KD QD 9D 8D 7D", "10S KS QS 9S 8S 7S 10H 10D 8C 7C"
UNBEATABLE_HAND = "JC JS JH JD AC 10C KC AS AH AD"
"""This hand wins every trick in clubs or in grand. The skat is Q♣ 9♣."""


def build_game(moves, east=UNBEATABLE_HAND, north=NORTH_HAND, south=SOUTH_HAND):
    """Return the game after `moves`. East is forehand, South middlehand, and North rearhand."""
    return apply_move_texts(
        expect(skat.game_from([*map(cards_of, (north, east, south)), ()])), moves
    )


def play_highest_cards(game):
    """Return the final state of `game` when each seat plays its highest legal card."""
    ranking = game.state.table.ranking

    def rank_card(card):
        return card in ranking.trumps, ranking.sorting_key(card)[1]

    while not game.is_over:
        game = game.apply_move(max(game.legal_moves, key=rank_card))
    return game


@pytest.mark.parametrize(
    ("moves", "turns", "declarer", "bid"),
    [
        ("18, yes, 20, pass, pass", "SESEN", S, 20),
        ("18, yes, pass, 20, yes, 22, pass", "SESNENE", N, 22),
        ("pass, 18, yes, pass", "SNEN", E, 18),
        ("18, pass, 23, yes, pass", "SENSN", S, 23),
        ("pass, pass, 18", "SNE", E, 18),
        ("pass, pass, pass", "SNE", None, 0),
    ],
)
def test_auction_determines_turn_order_declarer_and_bid(moves, turns, declarer, bid):
    game = build_game(moves)
    assert "".join(seat.letter for seat, _ in game.terms.said) == turns
    assert (game.turn, game.terms.declarer, game.terms.bid) == (declarer, declarer, bid)


def test_bid_values_match_international_rules():
    assert BIDS[:12] == [18, 20, 22, 23, 24, 27, 30, 33, 35, 36, 40, 44]
    assert (len(BIDS), BIDS[-3:]) == (63, [216, 240, 264])


@pytest.mark.parametrize(
    ("declaration", "score"),
    [
        ("pickup, QC, 9C, grand", 24 * 7),  # with 4, game, schneider, schwarz
        ("hand, grand", 24 * 8),
        ("hand, grand schneider", 24 * 9),
        ("hand, grand schwarz", 24 * 10),
        ("hand, grand ouvert", 264),
        ("hand, clubs", 12 * 13),  # with 9, by the skat's queen and nine
        ("pickup, QC, 9C, clubs", 12 * 12),  # a discarded trump is still a matador
        ("hand, null", -70),
        ("hand, null-ouvert", -118),
        ("pickup, JC, JS, null", -46),
        ("pickup, JC, JS, null ouvert", -92),
    ],
)
def test_game_value_depends_on_declaration(declaration, score):
    assert play_highest_cards(build_game(f"pass, pass, 18, {declaration}")).scores == (
        0,
        score,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("moves", "score"),
    [
        # North is without 4, and takes no trick: game, hand, schneider and schwarz.
        ("pass, 18, pass, hand, grand", -2 * 24 * 8),
        # The announcement adds one. Its level is counted once.
        ("pass, 18, pass, hand, grand schneider", -2 * 24 * 9),
    ],
)
def test_lost_game_costs_double(moves, score):
    assert play_highest_cards(build_game(moves)).scores == (score, 0, 0, 0)


def test_overbid_game_is_lost_at_next_multiple_of_base_value():
    """Every trick in clubs from the hand is worth 156."""
    assert play_highest_cards(build_game("pass, pass, 156, hand, clubs")).scores[E] == 156
    assert play_highest_cards(build_game("pass, pass, 160, hand, clubs")).scores[E] == -2 * 168


def test_failed_announcement_loses_despite_sufficient_points():
    """East is with 4, and loses one trick of 21 points."""
    east, north = UNBEATABLE_HAND.replace("AD", "7D"), NORTH_HAND.replace("7D", "AD")
    deal = {"east": east, "north": north, "south": SOUTH_HAND}
    for declaration, score in (("grand", 24 * 7), ("grand schwarz", -2 * 24 * 10)):
        game = build_game(f"pass, pass, 18, hand, {declaration}, 7D, 10D, AD", **deal)
        assert play_highest_cards(game).scores[E] == score


def test_null_ranks_ace_high_and_ends_at_first_declarer_trick():
    game = build_game("pass, pass, 18, hand, null, JS, 10S, 7H")
    assert (game.is_over, game.state.winners, len(game.hand(E))) == (True, (E,), 9)
    assert build_game("pass, pass, 18, hand, null, JS, QS, 7H").turn is S


def test_ouvert_hand_is_visible_before_first_card():
    assert build_game("pass, pass, 18, hand, null ouvert").view(N).open_hands.keys() == {E}
    assert build_game("pass, pass, 18, hand, null").view(N).open_hands == {}


def test_diagram_has_separate_jack_row_except_in_null():
    grand, null = (
        show(build_game(f"pass, pass, 18, hand, {game_name}").view(E)).text
        for game_name in ("grand", "null")
    )
    assert "* J♣ J♠ J♥ J♦" in grand and "Trump: Jacks" in grand and "♣ A 10 K" in grand
    assert "♣ A K J 10" in null and "East plays null, from the hand" in null


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", "19", skat.NoSuchBid),
        ("20, yes", "18", skat.NoSuchBid),
        ("18", "20", WrongKindOfMove),
        ("", "yes", WrongKindOfMove),
        ("pass, pass, 18", "grand", WrongKindOfMove),
        ("pass, pass, 18, pickup, QC, 9C", "grand schneider", skat.NeedsAHandGame),
        ("pass, pass, 24, pickup, QC, 9C", "null", skat.NullIsOverbid),
    ],
)
def test_illegal_move_returns_specific_error(moves, move, reason):
    assert type(get_move_error(build_game(moves), move)) is reason
