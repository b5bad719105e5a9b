"""Bids and calls as people type them, unless a game defines its own `read_bid`."""

from returns.result import Failure, Result, Success

from trickfold.core.card import Suit
from trickfold.core.notation import parse_card
from trickfold.engine.protocol import Move
from trickfold.engine.reasons import UnreadableMove

_NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)
SUITS_BY_NAME = {
    name.lower(): suit for suit in Suit for name in (suit, suit[:-1], suit.letter, suit.symbol)
}
"""Each way to type a suit."""


def parse_bid(text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
    """Return the `legal` bid, the suit, the card name or the whole number that `text` spells."""
    word = text.strip().lower()
    matches = (Success(bid) for bid in legal if str(bid).lower() == word)
    if match := next(matches, None):
        return match
    if word in SUITS_BY_NAME and SUITS_BY_NAME[word] in legal:
        return Success(SUITS_BY_NAME[word])
    bid_by_card = {parse_card(bid).value_or(None): bid for bid in legal if isinstance(bid, str)}
    if any(bid_by_card) and (card := parse_card(text).value_or(None)):  # these bids name cards
        return Success(bid_by_card.get(card, str(card)))
    if word in _NUMBER_WORDS:
        return Success(_NUMBER_WORDS.index(word))
    if word.isdecimal() and len(word) < 9:
        return Success(int(word))
    return Failure(UnreadableMove(text, str(legal[len(legal) // 4]) if legal else "QS"))
