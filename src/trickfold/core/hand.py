"""A hand: an immutable set of real cards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from types import MappingProxyType

from returns.maybe import Maybe

from trickfold.core.bits import Bits, contains_card, get_card_bit, pack_cards, unpack_cards
from trickfold.core.card import DECK, Card, Suit, format_cards


@dataclass(frozen=True, init=False, slots=True)
class Hand:
    """A set of cards that iterates in deck order. An invalid card raises `ValueError`.

    >>> from trickfold import cards_of
    >>> hand = Hand(cards_of("QS 7C 2C"))
    >>> print(hand.add(*cards_of("AH")), "/", hand)
    Q♠ A♥ 7♣ 2♣ / Q♠ 7♣ 2♣
    """

    bits: Bits  # for `core` and the solver alone
    __match_args__ = ("cards",)

    def __init__(self, cards: Iterable[Card] = ()) -> None:
        object.__setattr__(
            self, "bits", cards.bits if isinstance(cards, Hand) else pack_cards(cards)
        )

    @property
    def cards(self) -> frozenset[Card]:
        """The same cards, as a plain set."""
        return frozenset(self)

    def add(self, card: Card) -> Hand:
        """Return this hand with `card`."""
        return build_hand_from_bits(self.bits | get_card_bit(card))

    def remove(self, card: Card) -> Hand:
        """Return this hand without `card`."""
        return build_hand_from_bits(self.bits & ~get_card_bit(card))

    def of_suit(self, suit: Suit) -> Hand:
        """Return the cards of `suit`."""
        return self & CARDS_BY_SUIT[suit]

    def select(self, suit: Suit) -> Maybe[Card]:
        """Return the lowest card of `suit`, if there is one.

        >>> Hand(DECK).select(Suit.HEARTS), Hand().select(Suit.HEARTS)
        (<Some: 2 of Hearts>, <Nothing>)
        """
        return Maybe.from_optional(next(iter(self.of_suit(suit)), None))

    def __and__(self, other: Hand) -> Hand:
        return build_hand_from_bits(self.bits & pack_hand(other))

    def __or__(self, other: Hand) -> Hand:
        return build_hand_from_bits(self.bits | pack_hand(other))

    def __sub__(self, other: Hand) -> Hand:
        return build_hand_from_bits(self.bits & ~pack_hand(other))

    def __le__(self, other: Hand) -> bool:
        return not self.bits & ~pack_hand(other)

    def __lt__(self, other: Hand) -> bool:
        return self <= other and self != other

    def __contains__(self, card: object) -> bool:
        return contains_card(self.bits, card)

    def __iter__(self) -> Iterator[Card]:
        return iter(unpack_cards(self.bits))

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __str__(self) -> str:
        return format_cards(self)

    def __repr__(self) -> str:
        return f"Hand(cards_of({str(self)!r}))"


def pack_hand(other: Hand) -> Bits:
    """Return the bit set of `other`. Raise `TypeError` if it is not a `Hand`."""
    if not isinstance(other, Hand):
        advice = "write hand.add(card), hand.remove(card) or Hand(cards)"
        raise TypeError(f"a Hand combines with another Hand, not with {other!r}; {advice}")
    return other.bits


def build_hand_from_bits(bits: Bits) -> Hand:
    """Return the hand whose bit set is `bits`."""
    hand = object.__new__(Hand)
    object.__setattr__(hand, "bits", bits)
    return hand


type Hands = tuple[Hand, ...]
"""A deal: four hands, which a `Seat` indexes."""

EMPTY_HAND = Hand()
ALL_CARDS = Hand(DECK)
CARDS_BY_SUIT: Mapping[Suit, Hand] = MappingProxyType(
    {suit: Hand(card for card in DECK if card.suit is suit) for suit in Suit}
)


def merge_hands(hands: Iterable[Hand]) -> Hand:
    """Return the union of `hands`."""
    return build_hand_from_bits(reduce(or_, [hand.bits for hand in hands], 0))


def get_deck_hand(deck: Sequence[Card]) -> Hand:
    """Return the cards of `deck` as a hand."""
    return ALL_CARDS if deck is DECK else Hand(deck)
