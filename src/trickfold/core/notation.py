"""Card parsing and formatting: QS, SQ, 10h, Th, Q♠, Queen of Spades, (Hearts, Num 7)."""

import re
import unicodedata
from dataclasses import dataclass

from returns.result import Failure, Result, Success
from toolz import pipe

from trickfold.core.card import DECK, RANKS, Card, Face, Num, Rank, Suit, format_rank
from trickfold.core.results import collect, expect


@dataclass(frozen=True)
class UnreadableCard:
    """A parse error: `text` matches no card notation."""

    text: str

    def __str__(self) -> str:
        excerpt = self.text if len(self.text) <= 40 else self.text[:40] + "..."
        return f"{excerpt!r} is not a card; write one like QS, 10h or Queen of Spades"


@dataclass(frozen=True)
class ImpossibleCard:
    """A parse error: `text` is in card notation, but its rank is in no deck."""

    text: str

    def __str__(self) -> str:
        return f"{self.text!r} is in no deck: numbered cards run from 2 to 10"


CardParseError = UnreadableCard | ImpossibleCard

_NUMBER_NAMES = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS: dict[str, Rank] = {
    **{name.lower(): face for face in Face for name in (face.name, format_rank(face))},
    **dict(zip(_NUMBER_NAMES, RANKS, strict=False)),
    "t": Num(10),
}
_SUITS = {
    name.lower(): suit
    for suit, outline_symbol in zip(Suit, "♧♢♡♤", strict=True)
    for name in (suit, suit[:-1], suit.letter, suit.symbol, outline_symbol)
}

_RANK = rf"(?:num *)?[-~]?[0-9]{{1,9}}|num *\( *[-~]?[0-9]{{1,9}} *\)|{'|'.join(_RANKS)}"
_SUIT = "|".join(_SUITS)
_CARD_PATTERNS = (
    rf"\(\s*+({_SUIT})\s*+[,;\s]?\s*+({_RANK})\s*+\)",
    rf"({_RANK})(?: ++of ++)?({_SUIT})",
    rf"({_SUIT})({_RANK})",
)
_SEPARATORS = r"\s,;\[\]"
_TOKEN = (
    rf"(?ai:{'|'.join(_CARD_PATTERNS)})(?![^{_SEPARATORS}])|\([^()]{{0,40}}\)|[^{_SEPARATORS}]+"
)
_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\ufeff"))


def parse_cards(text: str) -> tuple[Result[Card, CardParseError], ...]:
    """Return a `Result` for each token of `text`. Spaces, commas and semicolons separate tokens."""
    normalized = unicodedata.normalize("NFKC", text).translate(_INVISIBLE_CHARACTERS)
    return tuple(map(_parse_token, re.finditer(_TOKEN, normalized)))


def _parse_token(token: re.Match[str]) -> Result[Card, CardParseError]:
    parts = [part.lower() for part in token.groups() if part]
    if not parts:
        return Failure(UnreadableCard(token[0]))
    suit, rank = parts if parts[0] in _SUITS else reversed(parts)
    card = Card(_SUITS[suit], _RANKS.get(rank) or Num(int(rank.strip("num( )").replace("~", "-"))))
    return Success(card) if card.rank in RANKS else Failure(ImpossibleCard(token[0]))


def parse_card(text: str) -> Result[Card, CardParseError]:
    """Return the card in `text`, or a `Failure` if `text` is not exactly one valid card.

    >>> parse_card("q♠")
    <Success: Queen of Spades>
    >>> parse_card("11h")
    <Failure: '11h' is in no deck: numbered cards run from 2 to 10>
    """
    if card := _CARDS_BY_TEXT.get(text):
        return Success(card)
    cards = parse_cards(text)
    return cards[0] if len(cards) == 1 else Failure(UnreadableCard(text))


def format_card_ascii(card: Card) -> str:
    """Return `card` as its ASCII rank and suit letter, the format used in files.

    >>> [format_card_ascii(card) for card in cards_of("Q♠ Th")]
    ['QS', '10H']
    """
    return format_rank(card.rank) + card.suit.letter


_CARDS_BY_TEXT = {format_card_ascii(card): card for card in DECK}


def cards_of(text: str) -> tuple[Card, ...]:
    """Return the cards in `text`, a literal in a program. Raise `ValueError` if one is invalid.

    >>> cards_of("QS 10H")
    (Card(Suit.SPADES, Face.QUEEN), Card(Suit.HEARTS, Num(10)))
    """
    return pipe(text, parse_cards, collect, expect)
