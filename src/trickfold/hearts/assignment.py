"""The Hearts assignment's eight functions, under their Standard ML names.

Each iterates over its argument once in constant memory, so it accepts any iterable of any length.
"""

from collections.abc import Callable, Iterable

from toolz import concat, count, curried, pipe

from trickfold.core.card import Card, Face, Num, Suit, check_card

type Player = Iterable[Card]


def is_card_valid(card: Card) -> bool:
    """Return whether a standard deck contains `card`.

    >>> [is_card_valid(Card(Suit.CLUBS, Num(value))) for value in (1, 2, 10, 11)]
    [False, True, True, False]
    """
    match card.rank:
        case Num(value):
            return 2 <= value <= 10
        case _:
            return True


def card_score(card: Card) -> int:
    """Return the points for taking `card`. Lower is better.

    >>> from trickfold import cards_of
    >>> list(map(card_score, cards_of("QS 5H JD KC")))
    [13, 1, -10, 0]
    """
    match card.suit, card.rank:
        case Suit.SPADES, Face.QUEEN:
            return 13
        case Suit.HEARTS, _:
            return 1
        case Suit.DIAMONDS, Face.JACK:
            return -10
        case _:
            return 0


# Currying is slow and calling is fast, so these stages are built once.
map_validity = curried.map(is_card_valid)
map_score = curried.map(card_score)
check_cards = curried.map(check_card)
sum_scores: Callable[[Iterable[int]], int] = sum


def are_all_cards_valid(cards: Iterable[Card]) -> bool:
    """Return whether every card is valid. The empty list is."""
    return pipe(cards, map_validity, all)


def total_score_of_card_list(cards: Iterable[Card]) -> int:
    """Return the sum of the cards' scores.

    >>> from trickfold import DECK
    >>> total_score_of_card_list(DECK)
    16
    """
    return pipe(cards, map_score, sum_scores)


def total_score_of_player_list(players: Iterable[Player]) -> int:
    """Return the sum of the players' scores."""
    return pipe(players, concat, total_score_of_card_list)


def total_card_count_for_all_players(players: Iterable[Player]) -> int:
    """Return the total number of cards that `players` hold."""
    return pipe(players, concat, check_cards, count)


def is_correct_total_of_cards(players: Iterable[Player]) -> bool:
    """Return whether the players have 52 cards between them."""
    return total_card_count_for_all_players(players) == 52


def is_shenanigans_detected(players: Iterable[Player]) -> bool:
    """Return whether the points fail to total 16. `discrepancies` detects more errors."""
    return total_score_of_player_list(players) != 16
