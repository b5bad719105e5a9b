"""A stronger check than the assignment's: whether the players' cards form exactly one deck."""

from collections.abc import Iterable
from dataclasses import dataclass

from toolz import concat, frequencies

from trickfold.core.card import DECK, Card
from trickfold.hearts.assignment import Player, is_card_valid


@dataclass(frozen=True)
class Discrepancies:
    """The differences between some piles and one deck. It is falsy if there are none."""

    missing: tuple[Card, ...]
    doubled: tuple[Card, ...]
    invalid: tuple[Card, ...]

    def __bool__(self) -> bool:
        return bool(self.missing or self.doubled or self.invalid)


def discrepancies(players: Iterable[Player]) -> Discrepancies:
    """Return the cards that are missing from `players`, duplicated, or not in a deck.

    >>> found = discrepancies([DECK[1:], DECK[-1:]])
    >>> found.missing, found.doubled
    ((Card(Suit.CLUBS, Num(2)),), (Card(Suit.SPADES, Face.ACE),))
    """
    card_counts = frequencies(concat(players))
    return Discrepancies(
        missing=tuple(card for card in DECK if card not in card_counts),
        doubled=tuple(card for card in DECK if card_counts.get(card, 0) > 1),
        invalid=tuple(card for card in card_counts if not is_card_valid(card)),
    )
