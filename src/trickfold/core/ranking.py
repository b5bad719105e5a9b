"""A game's order of cards, under one trump: which cards are trumps, and how high each stands.

Following suit, the winner of a trick and the sorting of a hand all follow from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from toolz import accumulate, unique

from trickfold.core.card import DECK, Card, Suit
from trickfold.core.hand import CARDS_BY_SUIT, Hand
from trickfold.core.notation import cards_of

ACE_HIGH = "A K Q J 10 9 8 7 6 5 4 3 2"


@dataclass(frozen=True, repr=False)
class Ranking:
    """Each tuple has an item for every card, at its `index`."""

    trump: Suit | None
    trumps: Hand
    heights: tuple[tuple[bool, int], ...] = field(compare=False)
    """Whether the card is a trump, and how high it stands among the cards that follow it."""
    followers: tuple[Hand, ...] = field(compare=False)
    """The cards that follow suit, when that card is led."""
    strengths: tuple[tuple[int, ...], ...] = field(hash=False)
    """How strong each card is, when that card is led. One that cannot win has 0."""

    stronger_cards: tuple[Hand, ...] = field(compare=False)
    """The cards that beat that card, when it is winning a trick."""

    def sorting_key(self, card: Card) -> tuple[Suit | None, int]:
        """Return the effective suit of `card`, and its height. Skat's jacks may have no suit."""
        is_trump, height = self.heights[card.index]
        return self.trump if is_trump else card.suit, height


@lru_cache(maxsize=256)
def list_suit_cards(suit: Suit | None, rank_order: str = ACE_HIGH) -> tuple[Card, ...]:
    """Return the cards of `suit` from high to low. Ranks not in `rank_order` come last.

    >>> [card.short for card in list_suit_cards(Suit.CLUBS, "A 10")[:4]]
    ['A♣', '10♣', 'K♣', 'Q♣']
    """
    if not isinstance(rank_order, str):
        raise TypeError(f'rank_order is a text such as "A 10 K Q J", not {rank_order!r}')
    ranks = [*rank_order.split(), *ACE_HIGH.split()]
    return tuple(unique(cards_of(" ".join(rank + suit.letter for rank in ranks)))) if suit else ()


def get_ranking(rules: object, trump: Suit | None) -> Ranking:
    """Return the ranking under `rules`, which may have a `rank_order` and a `trump_order`."""
    rank_order = getattr(rules, "rank_order", ACE_HIGH)
    trump_order = getattr(rules, "trump_order", None)
    trumps = trump_order(trump) if trump_order else list_suit_cards(trump, rank_order)
    return _build_ranking(trump, rank_order, tuple([card.index for card in trumps]))


@lru_cache(maxsize=256)
def _build_ranking(trump: Suit | None, rank_order: str, trump_indices: Sequence[int]) -> Ranking:
    trump_list = list(unique(DECK[index] for index in trump_indices))
    trumps = Hand(trump_list)

    def list_strengths(high_to_low: list[Card]) -> tuple[int, ...]:
        heights = {card.index: height for height, card in enumerate(high_to_low[::-1], start=1)}
        return tuple([heights.get(card.index, 0) for card in DECK])

    def list_contenders(suit: Suit) -> list[Card]:
        plain = [card for card in list_suit_cards(suit, rank_order) if card not in trumps]
        return trump_list + plain

    contenders = {suit: list_contenders(suit) for suit in Suit}
    trump_led = list_strengths(trump_list)
    suit_led = {suit: list_strengths(cards) for suit, cards in contenders.items()}
    strengths = tuple([trump_led if card in trumps else suit_led[card.suit] for card in DECK])
    heights = [(card in trumps, strengths[card.index][card.index]) for card in DECK]
    followers = [trumps if card in trumps else CARDS_BY_SUIT[card.suit] - trumps for card in DECK]
    stronger = {
        card.index: cards_above
        for cards in contenders.values()
        for card, cards_above in zip(cards, accumulate(Hand.add, cards, Hand()), strict=False)
    }
    stronger_cards = tuple([stronger[card.index] for card in DECK])
    return Ranking(trump, trumps, tuple(heights), tuple(followers), strengths, stronger_cards)


@lru_cache(maxsize=8)
def get_default_ranking(trump: Suit | None) -> Ranking:
    """Return the ranking in which aces are high, and the trumps are the suit `trump`."""
    return get_ranking(None, trump)
