"""Test cases for the tutorial's tasks that random generation rarely produces.

An instructor's copy of the tutorial imports this module, so its public names must not change.
"""

from collections.abc import Iterator
from operator import add, sub

from returns.pipeline import is_successful

from trickfold import DECK, Card, Num, Seat, Suit, bridge, choose, deal, shuffled, split
from trickfold.bridge.calls import STRAINS

Cards = list[Card]
Table = tuple[list[Cards], Seat, Cards, list[Seat]]
"""The hands, the seat to play, the current trick, and the winner of each completed trick.

An instructor's copy of the tutorial may use this name.
"""

_INVALID_NUMERIC_RANKS = (-10, 0, 1, 11, 14, 425)


def _mean(left: int, right: int) -> int:
    return (left + right) // 2


def _first(left: int, right: int) -> int:
    return left


JOINS = (add, sub, max, _mean, _first)
"""Binary operators, for the tasks that take a combining function."""


def odd_cards(seed: int) -> list[tuple[Card]]:
    """Return cards whose numeric rank is invalid."""
    return [(Card(suit, Num(number)),) for suit in Suit for number in _INVALID_NUMERIC_RANKS]


def odd_piles(seed: int) -> Iterator[tuple[Cards]]:
    """Yield piles that contain exactly one invalid card."""
    for case_seed in split(seed, "odd piles", 40):
        pile = list(shuffled(DECK, case_seed)[: case_seed % 5])
        yield (list(shuffled([*pile, *choose(odd_cards(seed), case_seed)], case_seed)),)


def whole_tricks(seed: int) -> list[tuple[Cards]]:
    """Return sequences of played cards that form complete tricks."""
    return [(played,) for _, played in deals(seed)[:12]]


def plays(seed: int) -> Iterator[tuple[Cards, Cards]]:
    """Yield a hand and cards to play from it. A card is sometimes played twice."""
    for case_seed in split(seed, "plays", 40):
        hand = list(shuffled(DECK, case_seed)[:5])
        yield (
            hand,
            [choose(hand, card_seed) for card_seed in split(case_seed, "cards", case_seed % 4 + 1)],
        )


def deals(seed: int) -> list[tuple[Seat, Cards]]:
    """Return a seat and the cards of the first 1, 2, 3 or 13 tricks, for random bridge hands."""
    final_states = map(bridge.play_hand, split(seed, "tutorial", 12))
    return [
        (state.turn, list(state.played[: 4 * trick_count]))
        for state in final_states
        for trick_count in (1, 2, 3, 13)
    ]


def tables(seed: int) -> Iterator[tuple[list[Cards]]]:
    """Yield a deck in two piles, intact or with one card missing, added, replaced or invalid."""
    for case_seed in split(seed, "tables", 10):
        first, *rest = shuffled(DECK, case_seed)
        other, invalid_card = choose(DECK, case_seed), Card(first.suit, Num(11))
        for cards in ([first], [], [first, other], [other], [invalid_card]):
            yield ([[*cards, *rest[: case_seed % 30]], rest[case_seed % 30 :]],)


def setups(seed: int) -> Iterator[tuple[list[Cards], Suit | None, Seat, list[int]]]:
    """Yield `(hands, trump, leader, seeds)` arguments, with one seed per card."""
    for index, case_seed in enumerate(split(seed, "setups", 60)):
        hand_size = 13 if index == 0 else 1 + index % 4
        hands = [list(shuffled(tuple(hand), case_seed)) for hand in deal(case_seed, hand_size)]
        seeds = [card_seed % 100 for card_seed in split(case_seed, "cards", 4 * hand_size)]
        yield hands, choose(STRAINS, case_seed), Seat(index // 4 % 4), seeds


def is_a_deal(hands: list[Cards], trump: Suit | None, leader: Seat, seeds: list[int]) -> bool:
    """Return whether the arguments are a valid deal with one non-negative seed per card."""
    has_one_seed_per_card = len(seeds) == sum(map(len, hands)) and min(seeds, default=0) >= 0
    return has_one_seed_per_card and is_successful(bridge.start(hands, trump, leader))
