"""Cards, in the shape that Standard ML gives them.

datatype suit = Clubs | Diamonds | Hearts | Spades
datatype rank = Jack | Queen | King | Ace | Num of int
type card = suit * rank
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cached_property, total_ordering


class Suit(StrEnum):
    """A suit. It equals its name, as the bridge assignment spells it.

    >>> Suit("Spades"), Suit.SPADES.symbol, Suit.SPADES.letter
    (Suit.SPADES, '♠', 'S')
    """

    CLUBS = "Clubs"
    DIAMONDS = "Diamonds"
    HEARTS = "Hearts"
    SPADES = "Spades"

    @property
    def letter(self) -> str:
        """`C`, `D`, `H` or `S`."""
        return self[0]

    @property
    def symbol(self) -> str:
        """`♣`, `♦`, `♥` or `♠`."""
        return "♣♦♥♠"["CDHS".index(self.letter)]

    def __repr__(self) -> str:
        return f"Suit.{self.name}"


NO_TRUMP = "No Trump"


def parse_optional_suit(word: Suit | str | None, none: str = NO_TRUMP) -> Suit | None:
    """Return `word` as a suit, or `None` if it is `none`, the assignment's word for no suit."""
    if word is None or word == none:
        return None
    if isinstance(word, Suit):
        return word
    if word not in tuple(Suit):
        raise ValueError(f"{word!r} is not a valid Suit; write one like Suit.HEARTS, or None")
    return Suit(word)


@total_ordering
class Face(Enum):
    """A rank with a name. Aces are high."""

    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    def __lt__(self, other: Rank) -> bool:
        return self.value < other.value if isinstance(other, Rank) else NotImplemented

    def __str__(self) -> str:
        return self.name.title()

    def __repr__(self) -> str:
        return f"Face.{self.name}"


@total_ordering
@dataclass(frozen=True)
class Num:
    """A rank with a number. Only 2 to 10 are in the deck: `Num(11)` is not a jack."""

    value: int

    def __post_init__(self) -> None:
        if not hasattr(self.value, "__index__"):
            raise TypeError(f"Num takes a whole number, as in Num(2), not {self.value!r}")

    def __lt__(self, other: Rank) -> bool:
        return self.value < other.value if isinstance(other, Rank) else NotImplemented

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"Num({self.value})"


Rank = Face | Num
_SUIT_OFFSETS = {suit: 13 * index for index, suit in enumerate(Suit)}
RANKS: tuple[Rank, ...] = (*map(Num, range(2, 11)), *Face)


@dataclass(frozen=True, order=True)
class Card:
    """A suit and a rank. Cards sort in deck order.

    >>> card = Card(Suit.DIAMONDS, Face.QUEEN)
    >>> str(card), card.short, card.value
    ('Queen of Diamonds', 'Q♦', 12)
    """

    suit: Suit
    rank: Rank

    def __post_init__(self) -> None:
        if not (isinstance(self.suit, Suit) and isinstance(self.rank, Rank)):
            raise TypeError(f"a card takes a Suit, then a Face or a Num, unlike {self!r}")

    @staticmethod
    def from_value(value: int, suit: Suit | str) -> Card:
        """Return the bridge assignment's `Card(value, suit)`. An ace is 1 or 14.

        >>> Card.from_value(1, "Clubs")
        Card(Suit.CLUBS, Face.ACE)
        """
        if not 1 <= value <= 14:
            raise ValueError(f"a card's value is from 1 to 14, not {value}")
        return Card(Suit(suit.title()), RANKS[value - 2])  # 1 wraps round to the ace

    @cached_property
    def value(self) -> int:
        """From 2 to 14, with the ace high."""
        return self.rank.value

    @cached_property
    def index(self) -> int:
        """The index in `DECK`. It raises `ValueError` for a card that no deck has."""
        if not self.bit:
            raise ValueError(f"the {self} is not in the deck")
        return self.bit.bit_length() - 1

    @property
    def short(self) -> str:
        """As in `Q♦`."""
        return format_rank(self.rank) + self.suit.symbol

    @cached_property
    def bit(self) -> int:
        """This card as a set of one (see `bits.py`), or 0 if no deck has it."""
        return _BITS.get(self, 0)

    def __hash__(self) -> int:
        """Return a hash that is quicker than that of the fields, as sets of cards are common."""
        return _SUIT_OFFSETS[self.suit] + int(self.value)

    def __str__(self) -> str:
        return f"{self.rank} of {self.suit}"

    def __repr__(self) -> str:
        return f"Card({self.suit!r}, {self.rank!r})"


DECK: tuple[Card, ...] = tuple(Card(suit, rank) for suit in Suit for rank in RANKS)
_BITS = {card: 1 << index for index, card in enumerate(DECK)}


def check_card(card: Card) -> Card:
    if not isinstance(card, Card):
        raise TypeError(f"{card!r} is not a Card; cards_of() reads cards from text")
    return card


def format_rank(rank: Rank) -> str:
    return rank.name[0] if isinstance(rank, Face) else str(rank)


def format_cards(cards: Iterable[Card]) -> str:
    """Return `cards` as text, in a player's order: spades first, high to low.

    >>> format_cards(DECK[:3])
    '4♣ 3♣ 2♣'
    """
    return " ".join(card.short for card in sorted(cards, reverse=True))
