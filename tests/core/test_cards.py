import pickle
import sys
from dataclasses import is_dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.maybe import Nothing, Some
from returns.result import Failure, Success

import trickfold
from trickfold import (
    DECK,
    Card,
    Face,
    Hand,
    ImpossibleCard,
    Num,
    Seat,
    Suit,
    UnreadableCard,
    cards_of,
    parse_card,
)

from helpers import parse_single_card

card_sets = st.frozensets(st.sampled_from(DECK))
INVALID_CARD = Card(Suit.CLUBS, Num(11))


def test_deck_is_ordered_by_suit_then_rank():
    suits = ("Clubs", "Diamonds", "Hearts", "Spades")
    assert [(c.suit, c.value) for c in DECK] == [(s, v) for s in suits for v in range(2, 15)]


def test_card_str_matches_assignment_format():
    assert list(map(str, cards_of("QD TC AS"))) == [
        "Queen of Diamonds",
        "10 of Clubs",
        "Ace of Spades",
    ]


@pytest.mark.parametrize("value", [*DECK[7:14], INVALID_CARD, Hand(DECK[::5]), Hand(), Seat.WEST])
def test_value_round_trips_through_repr_and_pickle(value):
    assert eval(repr(value), vars(trickfold)) == value == pickle.loads(pickle.dumps(value))


def test_num_11_is_not_a_jack():
    assert parse_single_card("JC") != INVALID_CARD
    assert INVALID_CARD not in Hand(DECK)
    assert "JC" not in Hand(DECK)


@pytest.mark.parametrize("arguments", [(Suit.CLUBS, 7), ("Clubs", Num(7)), (Face.ACE, Suit.CLUBS)])
def test_card_rejects_wrong_argument_types(arguments):
    with pytest.raises(TypeError, match="a card takes a Suit"):
        Card(*arguments)


def test_from_value_accepts_ace_as_1_or_14():
    assert [Card.from_value(value, "diamonds") for value in range(1, 15)] == [
        DECK[25],
        *DECK[13:26],
    ]
    for value in (0, 15):
        with pytest.raises(ValueError, match="from 1 to 14"):
            Card.from_value(value, Suit.CLUBS)


@pytest.mark.parametrize(
    "text",
    [
        "QS",
        "sq",
        "Q♠",
        "♤q",
        "Q♠\ufe0f",
        "queen OF spades",
        "(Spades, Queen)",
        "( spades,q )",
        " ＱＳ ",
    ],
)
def test_parse_card_accepts_queen_notations(text):
    assert parse_card(text) == Success(Card(Suit.SPADES, Face.QUEEN))


@pytest.mark.parametrize(
    "text",
    ["10h", "Th", "H10", "ht", "10♥", "Ten of Hearts", "(Hearts, Num 10)", "(Hearts, Num(10))"],
)
def test_parse_card_accepts_ten_notations(text):
    assert parse_card(text) == Success(Card(Suit.HEARTS, Num(10)))


@given(st.sampled_from(DECK))
def test_parse_card_round_trips_every_card(sample_card):
    assert parse_card(str(sample_card)) == parse_card(sample_card.short) == Success(sample_card)


@pytest.mark.parametrize(
    "text", ["", "Q", "QX", "QS KS", "QSKS", "Queen of", "9" * 99 + "S", "Nıne of Clubs"]
)
def test_parse_card_fails_on_malformed_text(text):
    assert parse_card(text) == Failure(UnreadableCard(text))


@pytest.mark.parametrize(
    "text", ["1H", "11C", "0S", "(Clubs, Num ~10)", "(Clubs, Num -5)", "14 of Clubs"]
)
def test_parse_card_fails_on_rank_out_of_range(text):
    assert parse_card(text) == Failure(ImpossibleCard(text))


def test_parse_error_truncates_long_input():
    assert str(UnreadableCard("x" * 41)).startswith(f"'{'x' * 40}...' is not a card")
    assert str(UnreadableCard("x" * 40)).startswith(f"'{'x' * 40}' is not a card")


@given(st.text())
def test_parse_card_never_raises(text):
    assert parse_card(text).value_or(DECK[0]) in DECK


def test_cards_of_raises_on_first_invalid_token():
    with pytest.raises(ValueError, match="'ZZ' is not a card"):
        cards_of("QS ZZ 1H")


@given(card_sets, card_sets, st.sampled_from(DECK))
def test_hand_operations_match_frozenset(a, b, sample_card):
    assert (Hand(a).cards, len(Hand(a)), sample_card in Hand(a)) == (a, len(a), sample_card in a)
    assert list(Hand(a)) == [c for c in DECK if c in a]
    assert Hand([*a, *a]) == Hand(Hand(a)) == Hand(iter(a))
    assert (Hand(a).add(sample_card).cards, Hand(a).remove(sample_card).cards) == (
        a | {sample_card},
        a - {sample_card},
    )
    assert (Hand(a) & Hand(b), Hand(a) | Hand(b)) == (Hand(a & b), Hand(a | b))
    assert Hand(a) - Hand(b) == Hand(a - b)


def test_select_returns_lowest_card_or_nothing():
    hand = Hand(cards_of("AC 9C 10C 2H"))
    assert (hand.select(Suit.CLUBS), hand.select(Suit.SPADES)) == (
        Some(parse_single_card("9C")),
        Nothing,
    )


@pytest.mark.parametrize("operation", [lambda c: Hand([c]), Hand().add, Hand().remove])
def test_hand_rejects_invalid_card(operation):
    with pytest.raises(ValueError, match="the 11 of Clubs is not in the deck"):
        operation(INVALID_CARD)
    with pytest.raises(TypeError, match="'QS' is not a Card"):
        operation("QS")


def test_seat_order_is_clockwise():
    assert [seat.next.name for seat in Seat] == ["EAST", "SOUTH", "WEST", "NORTH"]
    assert [seat.partner.letter for seat in Seat] == list("SWNE")
    assert all(Seat)
    assert f"{Seat.EAST:>5}" == " East"


def test_cards_of_accepts_singular_suit_name():
    assert cards_of("Queen of Spade, (heart, 7)") == cards_of("QS 7H")


def test_dataclasses_in_pure_packages_are_frozen():
    package_prefixes = "trickfold.core.", "trickfold.bridge.", "trickfold.hearts."
    modules = [module for name, module in sys.modules.items() if name.startswith(package_prefixes)]
    classes = {
        member for module in modules for member in vars(module).values() if isinstance(member, type)
    }
    assert {member.__dataclass_params__.frozen for member in filter(is_dataclass, classes)} == {
        True
    }
