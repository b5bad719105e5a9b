"""Additional test case arguments for the Hearts tasks: boundary cases, then random ones.

Uniform sampling almost never produces 16 points or 52 cards, so each random table is a valid hand
with a small mutation. Only the two validation tasks receive invalid cards.
"""

from collections.abc import Iterator
from itertools import permutations, product

from trickfold.core.card import DECK, Card, Num, Suit
from trickfold.core.notation import cards_of
from trickfold.core.randomness import choose, shuffled, split

Pile = list[Card]

_NUMERIC_RANKS = (*range(-14, 26), 52, 99, 100, 102, 258, 1000, 10**6, -(10**6))
_INVALID_CARDS = [
    Card(suit, Num(value)) for suit in Suit for value in (-5, -2, 0, 1, 11, 12, 14, 15)
]
_REPRESENTATIVE_CARDS = cards_of("QS JD 2H AH QH JH QD JS 2C")
_SCORING_CARDS = cards_of("QS JD") + DECK[26:39]
_SIZES = (5, 13, 14, 26, 51, 52, 53, 104, 300, 520)
_TEN_DECKS = list(DECK * 10)


def generate_cards(seed: int) -> Iterator[Card]:
    yield from (Card(suit, Num(value)) for suit in Suit for value in _NUMERIC_RANKS)
    for case_seed in split(seed, "cards", 40):
        yield Card(choose(tuple(Suit), case_seed), Num(case_seed % 20001 - 10000))


def generate_lists_to_validate(seed: int) -> Iterator[Pile]:
    yield from ([card] for card in (*DECK, *_INVALID_CARDS))
    yield from map(list, product((DECK[0], DECK[-1], *_INVALID_CARDS[3:5]), repeat=2))
    for size in _SIZES:
        yield _TEN_DECKS[:size]
        for index in (0, size // 2, size - 1, size):
            yield [*_TEN_DECKS[:index], _INVALID_CARDS[4], *_TEN_DECKS[index:size]]
    for case_seed in split(seed, "validity", 40):
        cards = shuffled(DECK, case_seed)[: case_seed % 14] + (
            choose(_INVALID_CARDS, case_seed),
        ) * (case_seed % 3)
        yield list(shuffled(cards, case_seed + 1))


def generate_piles(seed: int) -> Iterator[Pile]:
    yield from ([card] for card in DECK)
    yield from map(list, product(_REPRESENTATIVE_CARDS, repeat=2))
    yield from map(list, permutations(_REPRESENTATIVE_CARDS[:3]))
    yield from (
        list(_SCORING_CARDS),
        [card for card in _SCORING_CARDS if card != _SCORING_CARDS[1]],
    )
    yield from (cards for size in _SIZES for cards in (_TEN_DECKS[:size], _TEN_DECKS[-size:]))
    yield from (
        list(shuffled(DECK, case_seed)[: case_seed % 53]) for case_seed in split(seed, "piles", 40)
    )


def generate_tables(seed: int) -> Iterator[list[Pile]]:
    """Yield tables, each of which has one pile of captured cards per player."""
    queen, jack, *hearts = _SCORING_CARDS
    for card, other in product(_REPRESENTATIVE_CARDS[:3] + _REPRESENTATIVE_CARDS[-1:], repeat=2):
        yield from ([[card, other]], [[card], [other]], [[card], [], [other], []])
    yield from ([[card], [], [], []] for card in DECK)
    yield [[], [], [], []]
    for player_count in range(1, 10):  # one scoring card, in each seat in turn
        yield from (
            [([queen] if seat == index else []) for seat in range(player_count)]
            for index in range(player_count)
        )
    for heart_count in range(14):  # totals on both sides of 16, with cards missing
        yield [[queen], hearts[:heart_count], [], []]
        yield [[queen], hearts[:heart_count], [jack], []]
        yield [[jack], [jack], hearts[:heart_count]]  # -16 among them
    non_scoring_cards = [card for card in DECK if card not in _SCORING_CARDS]
    yield [
        [queen, *hearts],
        [jack],
        non_scoring_cards,
        [],
    ]  # shooting the moon, which the assignment ignores
    for size in (48, 51, 52, 53, 56, 104):
        for player_count in (1, 3, 4, 5, 13, size):
            yield [_TEN_DECKS[seat:size:player_count] for seat in range(player_count)]
    yield from ([_TEN_DECKS], [[card] for card in _TEN_DECKS[:308]])  # 308 is 52, modulo 256
    yield from ([[card] * 13] * 4 for card in (DECK[0], hearts[0]))
    yield from ([[hearts[0]] * 16], [[hearts[0]]] * 16)
    yield from map(_generate_mutated_table, split(seed, "tables", 50))


def _generate_mutated_table(seed: int) -> list[Pile]:
    """Return 13 tricks distributed at random, with at most one card removed, added or replaced."""
    mutation_seed, size_seed, card_seed, *winner_seeds = split(seed, "spoil", 16)
    player_count, deck = choose((2, 3, 4, 4, 4, 4, 5, 6), size_seed), list(shuffled(DECK, seed))
    cards = choose(
        (deck, deck[1:], [*deck, deck[0]], [*deck[1:], choose(_REPRESENTATIVE_CARDS, card_seed)]),
        mutation_seed,
    )
    return [
        [
            card
            for index, card in enumerate(cards)
            if winner_seeds[index // 4 % 13] % player_count == player
        ]
        for player in range(player_count)
    ]
