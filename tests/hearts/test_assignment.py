"""The functions of the Hearts assignment: totals and deck checks."""

from itertools import cycle, islice

import pytest

from trickfold import DECK, Card, Num, Suit, cards_of, deal, hearts


@pytest.mark.slow
def test_card_totals_handle_million_card_iterator():
    deck_count = 20_000
    assert (
        hearts.total_score_of_player_list(iter(DECK) for _ in range(deck_count)) == 16 * deck_count
    )
    assert (
        hearts.total_card_count_for_all_players([card] for card in islice(cycle(DECK), 10**6))
        == 10**6
    )
    assert hearts.are_all_cards_valid(islice(cycle(DECK), 10**6))


def test_deck_checks_consume_iterators_once():
    assert hearts.is_correct_total_of_cards(map(iter, deal(1)))
    assert not hearts.is_shenanigans_detected(map(iter, deal(1)))
    assert not hearts.discrepancies(map(iter, deal(1)))
    assert not hearts.is_correct_total_of_cards([DECK, DECK[:1]])


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        ([DECK[1:]], (cards_of("2C"), (), ())),
        ([DECK, DECK[:1]], ((), cards_of("2C"), ())),
        ([DECK, [Card(Suit.CLUBS, Num(1))]], ((), (), (Card(Suit.CLUBS, Num(1)),))),
    ],
)
def test_discrepancies_detects_errors_missed_by_sixteen_point_check(players, expected):
    assert not hearts.is_shenanigans_detected(players)
    assert hearts.discrepancies(players)
    assert hearts.discrepancies(players) == hearts.Discrepancies(*expected)
