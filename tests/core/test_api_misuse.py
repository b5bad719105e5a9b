"""Common API misuses either work, or raise an error whose message gives the correct usage."""

from types import SimpleNamespace

import pytest

from trickfold import (
    DECK,
    Card,
    Face,
    Hand,
    Num,
    Rule,
    Seat,
    Suit,
    Trick,
    WrongHandSizes,
    and_then,
    bridge,
    cards_of,
    deal,
    expect,
    hearts,
    legal_plays,
    monte_carlo,
    oh_hell,
    play_card,
    possible_games,
    shuffled,
    spades,
    start,
    trick_winner,
)
from trickfold.display import show
from trickfold.saving import view_json

from helpers import parse_hands, parse_single_card, play_cards

HAND, QUEEN = Hand(cards_of("QS 7C 2H")), parse_single_card("QS")
RULES_RETURNING_LIST = SimpleNamespace(in_order=(Rule("any", lambda state: list(DECK)),))
START_RESULT = bridge.start(deal(1), None, Seat.WEST)


def test_assignment_string_arguments_are_accepted():
    assert legal_plays(HAND, "lead", "No Trump") == cards_of("7C 2H QS")
    assert legal_plays(HAND, "Diamonds", "Spades") == (QUEEN,)
    assert trick_winner(Trick(Seat.NORTH, cards_of("2C AS")), "No Trump") is Seat.NORTH
    assert bridge.start(deal(1), "No Trump", Seat.WEST) == START_RESULT
    assert bridge.Player("Ann", Hand([QUEEN])).play("lead", "No Trump", 1).unwrap()[0] == QUEEN


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: hearts.Match().after(dict.fromkeys(Seat, 5)), "seat order"),
        (lambda: bridge.matchpoints({1: 620, 2: 100}), r"values\(\)"),
        (lambda: hearts.total_card_count_for_all_players(["QS 2H", "JD"]), "cards_of"),
        (lambda: hearts.Match().after({1, 2, 3, 4}), "seat order"),
        (lambda: hearts.new_game(1, "standard"), r"hearts\.Rules\(\)"),
        (lambda: hearts.new_match(1, 50), r"hearts\.Rules\(\)"),
        (lambda: spades.new_game(1, hearts.STANDARD), r"spades\.Rules\(\)"),
        (lambda: oh_hell.new_game(1, 5), r"oh_hell\.Rules\(\)"),
        (lambda: spades.new_game(1, dealer="north"), r"Seat\.NORTH"),
        (lambda: bridge.new_game(1, 3), r"Board\(3\)"),
        (lambda: Trick(Seat.NORTH, "QS 2H"), "cards_of"),
        (lambda: view_json(hearts.new_game(1)), r"game\.view\(seat\)"),
        (lambda: possible_games(hearts.new_game(1), 1), r"game\.view\(seat\)"),
        (lambda: monte_carlo(hearts.new_game(1), 1), r"game\.view\("),
        (
            lambda: expect(start(deal(1), None, Seat.WEST, RULES_RETURNING_LIST)).legal_plays,
            "'any' must give a Hand",
        ),
        (lambda: Num(2.5), "whole number"),
        (lambda: Num("2"), "whole number"),
        (lambda: HAND - QUEEN, r"hand\.remove\(card\)"),
        (lambda: HAND | {QUEEN}, r"Hand\(cards\)"),
        (lambda: play_card(START_RESULT, QUEEN), r"expect\(\)"),
        (lambda: deal("x"), "a seed is a whole number"),
        (lambda: hearts.pass_cards(deal(1), "left", [()] * 4), r"Pass\.LEFT"),
        (lambda: hearts.new_game(1, passing="left"), r"Pass\.LEFT"),
    ],
)
def test_type_error_message_gives_correct_usage(invalid_call, message):
    with pytest.raises(TypeError, match=message):
        invalid_call()


def test_trick_winner_rejects_invalid_card():
    with pytest.raises(ValueError, match="99 of Spades"):
        trick_winner(Trick(Seat.NORTH, (Card(Suit.SPADES, Num(99)), parse_single_card("AS"))), None)


def test_trick_from_list_equals_trick_from_tuple():
    assert {Trick(Seat.EAST, [QUEEN])} == {Trick(Seat.EAST, (QUEEN,))}


def test_cards_ranks_and_hands_are_ordered():
    assert tuple(sorted(shuffled(DECK, 1))) == DECK
    assert Face.KING > Face.QUEEN > Num(10) >= Num(10) > Num(2)
    assert not (Face.KING < Face.KING or Num(2) < Num(2))
    subset, disjoint = Hand([QUEEN]), Hand(cards_of("AS"))
    assert (subset <= HAND, subset < HAND, HAND >= HAND) == (True, True, True)
    assert (subset >= HAND, HAND < HAND, disjoint <= HAND) == (False, False, False)


def test_show_accepts_card_tuple():
    assert show(cards_of("QS 2H")).text == "♠ Q\n♥ 2\n♦ -\n♣ -"


def test_and_then_chains_different_error_types():
    def play_opening_lead(state):
        return play_card(state, parse_single_card("2C"))

    assert expect(and_then(hearts.start(deal(1)), play_opening_lead)).played == cards_of("2C")
    assert "four equal hands" in str(and_then(hearts.start([]), play_opening_lead).failure())


def test_state_key_ignores_order_of_completed_tricks():
    hands = parse_hands("AS AH 2C / KS KH 3C / QS QH 4C / JS JH 5C")
    first = expect(bridge.start(hands, None, Seat.NORTH))
    one, other = (
        play_cards(first, "AS KS QS JS AH KH QH JH"),
        play_cards(first, "AH KH QH JH AS KS QS JS"),
    )
    assert one != other and {one.key} == {other.key}
    ruffed = expect(bridge.start(hands, Suit.CLUBS, Seat.NORTH))
    keys = {one.key, play_cards(one, "2C").key, first.key, ruffed.key, play_cards(first, "AS").key}
    assert len(keys) == 5


class LowWins:
    in_order = ()

    def trick_winner(self, trick, trump):
        return min(trick.plays, key=lambda play: play[1].value)[0]


def test_start_supports_sitting_out_and_custom_trick_winner():
    hands = parse_hands("AS AH / KS KH / QS QH / JS JH")
    first = expect(start(hands, None, Seat.EAST, LowWins(), sitting_out=[Seat.EAST]))
    assert (first.turn, first.hands[Seat.EAST]) == (Seat.SOUTH, Hand())
    end = play_cards(first, "QS JS AS JH AH QH")
    assert end.is_over and end.winners == (Seat.WEST, Seat.WEST)
    assert str(end.tricks[1]) == "West J♥, North A♥, South Q♥"
    assert "sitting_out=(Seat.EAST,)" in repr(end.tricks[0])
    assert play_cards(first, "QS JS").trick.leader is Seat.SOUTH
    with pytest.raises(ValueError, match="two seats"):
        start(hands, None, Seat.EAST, LowWins(), sitting_out=list(Seat)[1:])
    with pytest.raises(ValueError, match="4 cards has no winner"):
        trick_winner(Trick(Seat.NORTH, DECK[:4], (Seat.EAST,)), None)


def test_empty_hand_is_valid_only_when_sitting_out():
    hands = parse_hands("2C / 3C / 4C / ")
    assert isinstance(start(hands, None, Seat.NORTH, bridge.LAWS).failure(), WrongHandSizes)
    assert expect(start(hands, None, Seat.NORTH, bridge.LAWS, [Seat.WEST])).turn is Seat.NORTH
