"""The heuristic strategies follow their docstrings, in positions with a known correct move."""

import pytest

from trickfold import (
    Hand,
    Seat,
    Suit,
    advise,
    bridge,
    cards_of,
    euchre,
    expect,
    hearts,
    oh_hell,
    rule_of_thumb,
    spades,
    view_of,
)
from trickfold.advice.heuristics import choose_card_to_lose, choose_card_to_win
from trickfold.bridge.bidder import choose_natural_call
from trickfold.bridge.hand_evaluation import format_hand_pattern
from trickfold.engine.protocol import format_move
from trickfold.position import view_from

from helpers import parse_hands, parse_single_card, play_cards

HANDS = parse_hands("9C AD 3H / 3C 10C KC / 2C QC 4D / 2H 9H 5S")


@pytest.mark.parametrize(
    ("played", "with_partner", "without_partner", "avoiding"),
    [
        ("", "AD", "AD", "9C"),
        ("9C", "10C", "10C", "3C"),
        ("9C 3C", "2C", "QC", "2C"),
        ("9C 10C", "QC", "QC", "2C"),
        ("9C 10C QC", "2H", "2H", "5S"),
        ("9C KC QC", "5S", "2H", "5S"),
    ],
)
def test_trick_winning_and_trick_avoiding_card_choice(
    played, with_partner, without_partner, avoiding
):
    view = view_of(
        play_cards(expect(bridge.start(HANDS, Suit.HEARTS, Seat.NORTH, bridge.LAWS)), played)
    )
    chosen = (
        choose_card_to_win(view, partners=True),
        choose_card_to_win(view, partners=False),
        choose_card_to_lose(view),
    )
    assert chosen == cards_of(f"{with_partner} {without_partner} {avoiding}")


def parse_dotted_hand(text):
    """Return the hand in `text`: ranks of spades, hearts, diamonds and clubs, separated by dots."""
    return Hand(
        parse_single_card(rank + suit)
        for suit, ranks in zip("SHDC", text.split("."), strict=True)
        for rank in ranks
    )


@pytest.mark.parametrize(
    ("calls", "hand", "expected"),
    [
        ("", "AKQ32.Q32.432.32", "1S"),  # 11 in high cards, and 1 for the fifth spade
        ("", "AKQ32.J32.432.32", "P"),
        ("", "AKQ2.K32.K32.J32", "1NT"),
        ("", "AKQ2.AK2.K32.Q32", "2NT"),
        ("", "AK32.K32.Q32.432", "1C"),
        ("1S", "32.AKQ32.K32.432", "2H"),
        ("1S", "432.AKQ2.K32.432", "P"),  # too short for the second level
        ("1H 2C", "T972.Q9.J9742.65", "P"),
        ("1H P", "K32.Q32.432.5432", "P"),  # 5 points
        ("1H P", "K32.K32.432.5432", "2H"),  # 6
        ("1H P", "K432.K2.432.5432", "1S"),
        ("1H P", "K32.K2.5432.5432", "1NT"),
        ("1H P", "AK2.K32.Q32.5432", "3H"),  # 12
        ("1H P", "AK2.K32.K32.5432", "4H"),  # 13
        ("1NT P", "AK2.K32.J32.5432", "3NT"),
        ("1NT P", "AK2.AK2.KJ2.5432", "6NT"),
        ("1H P 2H P", "AK2.AK432.K32.K4", "4H"),  # opener bids again
        ("1H P 2H P", "A32.AK432.Q32.32", "P"),
        ("1D P 1S P", "A432.K2.AQ432.32", "2S"),
        ("1C P 3NT", "AKQ2.AK2.Q32.432", "X"),
    ],
)
def test_bridge_bidder_makes_natural_call(calls, hand, expected):
    auction = bridge.Auction(Seat.NORTH, bridge.calls_of(calls))
    assert (choose_natural_call(parse_dotted_hand(hand), auction),) == bridge.calls_of(expected)


def test_hand_pattern_lists_longest_suit_first():
    assert format_hand_pattern(parse_dotted_hand("32.AKQ32.K2.5432")) == "5-4-2-2"


def choose_advised_move(view, seed):
    return advise(view, seed, samples=24)[0].move


for_each_strategy = pytest.mark.parametrize(
    "strategy", [rule_of_thumb, pytest.param(choose_advised_move, marks=pytest.mark.slow)]
)
SPADES_GAME = spades.new_game(0)
WEAK_HAND = "9S 3S 8H 5H 2H 9D 6D 3D 2D 10C 7C 4C 2C"


def collect_chosen_moves(strategy, game, seat, hand, moves, **options):
    view = expect(view_from(game, seat, cards_of(hand), moves, **options))
    return {format_move(strategy(view, seed)) for seed in range(3)}


@for_each_strategy
def test_spades_overtakes_partner_who_bid_nil(strategy):
    hand = "KS 9S 3S KH 5H 2H AD 6D 3D 2D 10C 7C 4C"
    assert collect_chosen_moves(strategy, SPADES_GAME, Seat.NORTH, hand, "3 0 4 3 4H 9H 6H") == {
        "KH"
    }


@for_each_strategy
def test_spades_never_bids_nil_after_partner(strategy):
    assert "0" not in collect_chosen_moves(strategy, SPADES_GAME, Seat.NORTH, WEAK_HAND, "4 0 4")


def test_spades_bids_nil_with_safe_hand():
    assert collect_chosen_moves(rule_of_thumb, SPADES_GAME, Seat.NORTH, WEAK_HAND, "4 4 4") == {"0"}


@for_each_strategy
def test_hearts_captures_and_retains_jack_of_diamonds(strategy):
    game = hearts.new_game(0, passing=hearts.Pass.HOLD)
    hand = "9S 3S 2S 8H 5H 2H AD 6D 3D 10C 7C 4C 3C"
    assert collect_chosen_moves(
        strategy, game, Seat.NORTH, hand, "2C 5C 6C 3C 9C 4C AC 8C 4D 5D JD"
    ) == {"AD"}
    hand = "9S 3S 2S 8H 5H 2H JD 6D 3D 10C 7C 4C 3C"
    assert "JD" not in collect_chosen_moves(
        strategy, game, Seat.NORTH, hand, "2C 5C 6C 3C 9C 4C AC 8C 4D KD 5D"
    )


def test_hearts_passes_jack_of_diamonds_only_without_bonus():
    hand = "4S 3S 2S 4H 3H 2H JD 4D 3D 2D 5C 4C 3C"
    assert "JD" not in collect_chosen_moves(rule_of_thumb, hearts.new_game(0), Seat.NORTH, hand, "")
    assert collect_chosen_moves(
        rule_of_thumb, hearts.new_game(0, hearts.STANDARD), Seat.NORTH, hand, ""
    ) == {"JD"}


@for_each_strategy
def test_oh_hell_counts_certain_future_trick(strategy):
    game, moves = oh_hell.new_game(0, cards=3), "1 0 0 1 5C 4C 6C"
    assert collect_chosen_moves(
        strategy, game, Seat.NORTH, "AH KC 2C", moves, upcard=parse_single_card("9H")
    ) == {"2C"}


@for_each_strategy
def test_bridge_third_hand_plays_high(strategy):
    hand, dummy = (
        "KS 8S 3S 9H 5H 2H QD 6D 3D 10C 7C 4C 3C",
        "7S 4S 2S AH KH 4H KD 9D 2D QC 8C 5C 2C",
    )
    moves = "P P 1NT P 3NT P P P 5S 2S"
    assert collect_chosen_moves(
        strategy, bridge.new_game(0), Seat.EAST, hand, moves, dummy=cards_of(dummy)
    ) == {"KS"}


@for_each_strategy
def test_bridge_passes_with_three_points(strategy):
    game = bridge.new_game(4)
    for _ in range(2):
        game = game.apply_move(rule_of_thumb(game.view(game.turn), 0))
    assert strategy(game.view(Seat.SOUTH), 1) is bridge.Action.PASS


@pytest.mark.parametrize(
    ("hand", "calls", "expected"),
    [
        ("JH JD AH AS KH", "", "hearts alone"),
        ("JH 10H QH AS 9C", "", "hearts"),
        ("10H 9D QS 9S 9C", "", "pass"),
        ("JS JC 10H 9D QS", "pass pass pass pass", "spades"),
    ],
)
def test_euchre_call_depends_on_trump_strength(hand, calls, expected):
    game = euchre.new_game(0)
    assert collect_chosen_moves(
        rule_of_thumb, game, Seat.EAST, hand, calls, upcard=parse_single_card("9H")
    ) == {expected}
