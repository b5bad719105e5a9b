"""A set of cards as a bit set: an int whose bit *n* stands for `DECK[n]`.

`&` and `|` mean what they do for sets, `a & ~b` is the difference, and 0 is empty.
Only `core` and the solver operate on the bits. Games and their rules use `Hand`.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import count
from operator import or_

from toolz import concat

from trickfold.core.card import DECK, Card, check_card

type Bits = int
type Cards = tuple[Card, ...]


def get_card_bit(card: Card) -> Bits:
    """Return the set of `card` alone. Raise `ValueError` if no deck has it."""
    if isinstance(card, Card) and (bit := card.bit):
        return bit
    raise ValueError(f"the {check_card(card)} is not in the deck")


def contains_card(bits: Bits, value: object) -> bool:
    """Return whether `value` is a card in `bits`."""
    return isinstance(value, Card) and value.bit & bits != 0


def pack_cards(cards: Iterable[Card]) -> Bits:
    """Return the bit set of `cards`."""
    return reduce(or_, [get_card_bit(card) for card in cards], 0)


def _list_subsets(cards: Cards) -> Iterable[tuple[Bits, Cards]]:
    """Return every subset of `cards`, which are consecutive in the deck, with its bit set."""

    def add_card(subsets: tuple[Cards, ...], card: Card) -> tuple[Cards, ...]:
        return subsets + tuple([subset + (card,) for subset in subsets])

    empty_only: tuple[Cards, ...] = ((),)
    return zip(count(0, cards[0].bit), reduce(add_card, cards, empty_only), strict=False)


_SUITS = [DECK[start : start + 13] for start in range(0, 52, 13)]
_CLUBS, _DIAMONDS, _HEARTS, _SPADES = map(pack_cards, _SUITS)
_CARDS = dict(concat(map(_list_subsets, _SUITS)))
"""The cards of each bit set that lies within one suit."""


def unpack_cards(bits: Bits) -> Cards:
    """Return the cards of `bits` in deck order, by one table lookup, or one per suit.

    >>> unpack_cards(0b101)
    (Card(Suit.CLUBS, Num(2)), Card(Suit.CLUBS, Num(4)))
    """
    return _CARDS.get(bits) or (
        _CARDS[bits & _CLUBS]
        + _CARDS[bits & _DIAMONDS]
        + _CARDS[bits & _HEARTS]
        + _CARDS[bits & _SPADES]
    )
