"""Test case arguments for the bridge tasks: boundary cases, then positions from random hands."""

from collections.abc import Iterator
from itertools import pairwise, product

from trickfold.bridge.assignment import play_hand
from trickfold.bridge.calls import STRAINS
from trickfold.classroom.specification.options import Arguments
from trickfold.core.card import DECK, RANKS, Card, Suit
from trickfold.core.notation import cards_of
from trickfold.core.randomness import choose, shuffled, split
from trickfold.core.seat import SEATS
from trickfold.core.trick import Trick

_SMALL_HANDS = ("2C", "AS 3H", "KD 4D", "5C QD", "9H 2H JS", "AC 10D 6H 7S", "3S 8C KS 4C")


def generate_turns(seed: int) -> Iterator[Arguments]:
    """Yield `(hand, suit_led, trump)` arguments."""
    for hand, suit_led, trump in product(_SMALL_HANDS, STRAINS, STRAINS):
        yield list(cards_of(hand)), suit_led, trump
    for suit_led, trump in product(STRAINS, STRAINS):
        yield list(DECK[-13:]), suit_led, trump
    for case_seed in split(seed, "turns", 250):
        led_seed, trump_seed = split(case_seed, "suits", 2)
        yield (
            list(shuffled(DECK, case_seed)[: 1 + case_seed % 13]),
            choose(STRAINS, led_seed),
            choose(STRAINS, trump_seed),
        )


def generate_tricks(seed: int) -> Iterator[Arguments]:
    # Each rank against the next: 10 beats 9 although "10" < "9", and the ace is high.
    """Yield `(trick, trump)` arguments."""
    discards = cards_of("2D 3D")
    for (low, high), trump in product(pairwise(RANKS), (None, Suit.SPADES)):
        pair = Card(Suit.SPADES, low), Card(Suit.SPADES, high)
        yield from (
            (Trick(SEATS[0], (*ordered_pair, *discards)), trump)
            for ordered_pair in (pair, pair[::-1])
        )
    # Every pattern of suits, with no trump and with one.
    patterns = list(product(Suit, repeat=4))
    for suits, case_seed in zip(patterns, split(seed, "tricks", len(patterns)), strict=True):
        trick = Trick(choose(SEATS, case_seed), tuple(map(Card, suits, shuffled(RANKS, case_seed))))
        yield from ((trick, None), (trick, choose(tuple(Suit), case_seed + 1)))
    for state in map(play_hand, split(seed, "tricks of hands", 10)):
        yield from ((trick, state.trump) for trick in state.tricks)


def generate_partial_hands(seed: int) -> Iterator[Arguments]:
    """Yield `(leader, trump, played_cards)` arguments, from prefixes of random hands."""
    for state in map(play_hand, split(seed, "hands", 40)):
        for trick_count in (0, 1, 2, 3, 7, 12, 13):
            yield state.opening_leader, state.trump, list(state.played[: 4 * trick_count])
