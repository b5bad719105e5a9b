"""Randomness as an argument: any int is a seed, and the same seed always draws the same.

Draws come from SHAKE-128, which is the same on every system and in every Python. The `random`
module promises that only for `random()` itself. Changing this module changes users' hands.
"""

from collections.abc import Sequence
from hashlib import shake_128
from struct import unpack

from trickfold.core.card import DECK, Card
from trickfold.core.hand import Hand, Hands, build_hand_from_bits
from trickfold.core.seat import SEATS, Seat


def split(seed: int, purpose: str, count: int) -> tuple[int, ...]:
    """Return `count` independent seeds of 64 bits. Another `purpose` gives other seeds.

    >>> split(1, "play", 2) == split(1, "play", 5)[:2] != split(1, "pass", 2)
    True
    """
    return unpack(f">{count}Q", _hash_seed(seed, purpose, count))


def derive_seed(seed: int, purpose: str, index: int) -> int:
    """Return the seed at `index` among those that `split` gives."""
    return int.from_bytes(_hash_seed(seed, purpose, index + 1)[-8:])


def _hash_seed(seed: int, purpose: str, count: int) -> bytes:
    try:
        return shake_128(b"%x %b" % (seed, purpose.encode())).digest(8 * count)
    except TypeError:
        raise TypeError(f"a seed is a whole number, such as 1, not {seed!r}") from None


def choose[T](options: Sequence[T], seed: int) -> T:
    """Return one of `options`, chosen uniformly by `seed`.

    >>> sorted({choose("abc", seed) for seed in range(20)})
    ['a', 'b', 'c']
    """
    if (count := len(options)) == 0:
        raise ValueError("there is nothing to choose from")
    return options[int.from_bytes(_hash_seed(seed, "choose", 1)) % count if count > 1 else 0]


def shuffled[T](items: Sequence[T], seed: int) -> tuple[T, ...]:
    """Return `items` sorted by random keys, which makes every order equally likely."""
    keys = split(seed, "shuffle", len(items))
    return tuple([items[index] for index in sorted(range(len(items)), key=keys.__getitem__)])


def deal(
    seed: int, size: int = 13, deck: Sequence[Card] = DECK, sitting_out: Sequence[Seat] = ()
) -> Hands:
    """Shuffle `deck`, and return hands of `size` cards, dealt clockwise from North.

    >>> [len(hand) for hand in deal(7)], [len(hand) for hand in deal(7, 5, sitting_out=[Seat.WEST])]
    ([13, 13, 13, 13], [5, 5, 5, 0])
    """
    check_deck(deck)
    seats = [seat for seat in SEATS if seat not in sitting_out]
    if not 1 <= size <= len(deck) // len(seats):
        raise ValueError(f"a hand has from 1 to {len(deck) // len(seats)} cards, not {size}")
    bits = shuffled([card.bit for card in deck], seed)
    dealt = {seat: bits[i : size * len(seats) : len(seats)] for i, seat in enumerate(seats)}
    return tuple([build_hand_from_bits(sum(dealt.get(seat, ()))) for seat in SEATS])


def check_deck(deck: Sequence[Card]) -> None:
    """Raise `ValueError` if `deck` has a card twice."""
    if deck is not DECK and len(Hand(deck)) < len(deck):
        duplicate = next(card for card in deck if deck.count(card) > 1)
        raise ValueError(
            f"this deck has the {duplicate} twice, and trickfold plays with one of each"
        )
