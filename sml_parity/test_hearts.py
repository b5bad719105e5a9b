"""The course's eight tests and 314 cases, built from their families, as in test_hearts.sml.

The names and cases are restated from the public test suite of the Hearts assignment (CSE 425S,
Washington University in St. Louis). This module stands for its `test_hearts`.
"""

import pytest

from trickfold import Card, Face, Num, Suit, hearts

CLUBS, DIAMONDS, HEARTS, SPADES = suits = list(Suit)
JACK, QUEEN, KING, ACE = Face
ranks = [*map(Num, range(2, 11)), JACK, QUEEN, KING, ACE]
deck = [Card(suit, rank) for suit in suits for rank in ranks]


def insert(item, items, at):
    return [*items[:at], item, *items[at:]]


def check(cases):
    return pytest.mark.parametrize(("argument", "expected"), list(cases))


# A pile is some cards and their points, worked out from the specification.
def alone(card):
    honours = {Card(SPADES, QUEEN): 13, Card(DIAMONDS, JACK): -10}
    return [card], honours.get(card, 1 if card.suit is HEARTS else 0)


def whole(suit):
    return [Card(suit, rank) for rank in ranks], {CLUBS: 0, DIAMONDS: -10}.get(suit, 13)


def four(rank):
    return [Card(suit, rank) for suit in suits], {QUEEN: 14, JACK: -9}.get(rank, 1)


nothing = [], 0
loners = Card(SPADES, QUEEN), Card(HEARTS, KING), Card(DIAMONDS, JACK), Card(CLUBS, ACE)
piles = [*map(alone, loners), *map(whole, suits), *map(four, ranks)]

# A table is a pile for each player.
by_suit = [CLUBS, DIAMONDS], [DIAMONDS, HEARTS], [HEARTS, SPADES], [DIAMONDS, HEARTS, SPADES], suits
by_rank = (
    *([Num(7), Num(2)], [ACE, KING], [ACE, QUEEN], [ACE, JACK], [ACE, KING, QUEEN]),
    *([ACE, KING, QUEEN, JACK], ranks[::-1]),
)
tables = [
    *([nothing] * players for players in range(4)),
    *([pile] for pile in piles),
    *(list(map(whole, some)) for some in by_suit),
    *(list(map(four, some)) for some in by_rank),
]


def points(table):
    return sum(points for _, points in table)


def count(table):
    return sum(len(cards) for cards, _ in table)


def expecting(answer, tables):
    return [([cards for cards, _ in table], answer(table)) for table in tables]


@check(
    [(card, True) for card in deck]
    + [(Card(suit, Num(n)), False) for suit in suits for n in (1, 11, 425, -10)]
)
def test_is_card_valid(argument, expected):
    assert hearts.is_card_valid(argument) is expected


good = [Card(SPADES, ACE), Card(DIAMONDS, KING), Card(CLUBS, Num(7)), Card(CLUBS, Num(2))]
bad = Card(SPADES, Num(231))
prefixes = [good[:n] for n in range(5)]
spoilt = [insert(bad, cards, at) for cards in prefixes for at in range(len(cards) + 1)]
riddled = [bad, bad, *(each for card in good for each in (card, bad)), bad]


@check([(cards, True) for cards in prefixes] + [(cards, False) for cards in [*spoilt, riddled]])
def test_are_all_cards_valid(argument, expected):
    assert hearts.are_all_cards_valid(argument) is expected


@check((card, alone(card)[1]) for card in deck)
def test_card_score(argument, expected):
    assert hearts.card_score(argument) == expected


@check([nothing, *piles])
def test_total_score_of_card_list(argument, expected):
    assert hearts.total_score_of_card_list(argument) == expected


@check(expecting(points, tables + [insert(nothing, tables[-1], at) for at in (0, 5, 13)]))
def test_total_score_of_player_list(argument, expected):
    assert hearts.total_score_of_player_list(argument) == expected


@check(expecting(count, tables))
def test_total_card_count_for_all_players(argument, expected):
    assert hearts.total_card_count_for_all_players(argument) == expected


@check(expecting(lambda table: count(table) == 52, tables))
def test_is_correct_total_of_cards(argument, expected):
    assert hearts.is_correct_total_of_cards(argument) is expected


@check(expecting(lambda table: points(table) != 16, tables))
def test_is_shenanigans_detected(argument, expected):
    assert hearts.is_shenanigans_detected(argument) is expected
