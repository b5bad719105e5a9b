"""Euchre's calls, their parser, and the errors for illegal calls."""

import re
from dataclasses import dataclass
from enum import Enum

from trickfold.core.card import Suit
from trickfold.engine.bid_notation import SUITS_BY_NAME
from trickfold.engine.reasons import IllegalBid


@dataclass(frozen=True)
class Make:
    """A call that makes `suit` trump. In the first round, it orders up the upcard."""

    suit: Suit
    alone: bool = False

    def __str__(self) -> str:
        return f"{self.suit.lower()} alone" if self.alone else self.suit.lower()


class Word(Enum):
    PASS = "pass"

    def __str__(self) -> str:
        return self.value


PASS = Word.PASS
MAKES = tuple(Make(suit, alone) for suit in Suit for alone in (False, True))
CALLS_BY_TEXT: dict[str, Make | Word] = {"pass": PASS, "p": PASS} | {
    f"{name} alone" if alone else name: Make(suit, alone)
    for name, suit in SUITS_BY_NAME.items()
    for alone in (False, True)
}
_ORDER_UP_PATTERN = re.compile(
    r"(?:(?:order|pick|take)(?: it)?(?: up)?|assist|turn it up)?,? ?((?:go )?alone)?"
)


def parse_call(text: str, upcard_suit: Suit) -> Make | Word | None:
    """Return the call that `text` names, or `None`. "Order it up" makes `upcard_suit` trump.

    >>> print(parse_call("Order it up", Suit.CLUBS), "/", parse_call("H alone", Suit.CLUBS))
    clubs / hearts alone
    """
    normalized_text = " ".join(text.lower().split())
    if normalized_text and (order_up_match := _ORDER_UP_PATTERN.fullmatch(normalized_text)):
        return Make(upcard_suit, alone=bool(order_up_match[1]))
    return PASS if normalized_text == "turn it down" else CALLS_BY_TEXT.get(normalized_text)


class NotTheUpcardsSuit(IllegalBid):
    """Another suit was named in the first round."""

    def __str__(self) -> str:
        return f"only the upcard's suit can be made in the first round; say {self.choices}"


class TurnedDown(IllegalBid):
    """The upcard's suit was named in the second round."""

    def __str__(self) -> str:
        return f"the upcard's suit was turned down; say {self.choices}"


class DealerIsStuck(IllegalBid):
    """The dealer tried to pass a second time."""

    def __str__(self) -> str:
        return f"{self.seat} deals, and so must name a trump: {self.choices}"
