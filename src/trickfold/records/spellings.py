"""Every way in which either format spells a value. All leniency about values is here.

A function that reads takes text in upper case, and gives `None` for what it cannot read.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from trickfold import DECK, Card, Seat, Suit
from trickfold.bridge import Vulnerability
from trickfold.bridge.calls import PASS, Bid, Doubling
from trickfold.core.hand import ALL_CARDS, Hand
from trickfold.records.findings import Finding, Kind, Noted
from trickfold.records.record import Denomination, Hands, Outcome

NO_X = "a deal that can be checked, since it has x's for small cards"
RANK_LETTERS = "23456789TJQKA"
SEATS = {name: seat for seat in Seat for name in (seat.letter, seat.name)}
STRAINS = {**{suit.letter: suit for suit in Suit}, "N": None, "NT": None}
CARDS = {
    suit + rank: card
    for card in DECK
    for suit in (card.suit.letter, card.suit.symbol)
    for rank in (RANK_LETTERS[card.value - 2], str(card.rank).upper())
}
VULNERABILITIES = {
    **dict.fromkeys(("NONE", "LOVE", "NEITHER", "-", "O", "0"), Vulnerability.NONE),
    **dict.fromkeys(("NS", "N-S", "N/S", "N"), Vulnerability.NS),
    **dict.fromkeys(("EW", "E-W", "E/W", "E"), Vulnerability.EW),
    **dict.fromkeys(("ALL", "BOTH", "B"), Vulnerability.ALL),
}
_HOLDINGS = [{rank: CARDS[suit + rank] for rank in RANK_LETTERS} for suit in "SHDC"]
_CONTRACT = re.compile(r"([1-7]?) ?(NT|[NSHDC]) ?(X{0,2})")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_SIDE = re.compile(r"(N-?S|E-?W) *([-+]?[0-9]{1,5}) *")

type Cards = tuple[Card, ...]


def number(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None


@lru_cache(maxsize=256)
def contract(text: str) -> Outcome | None:
    if text in ("PASS", "P", "AP", "PASSED OUT", "ALL PASS"):
        return Outcome(PASS)
    if not (found := _CONTRACT.fullmatch(text)):
        return None
    level, strain = found[1], STRAINS[found[2]]
    return Outcome(Bid(int(level), strain) if level else Denomination(strain), Doubling(found[3]))


def by_side(text: str) -> dict[str, int] | None:
    """A count of tricks or points, under `N` or `E` for a side, or under `` for declarer.

    >>> by_side("9"), by_side("EW 4 NS 9")
    ({'': 9}, {'E': 4, 'N': 9})
    """
    if (bare := number(text)) is not None:
        return {"": bare}
    sides = {side[0]: int(count) for side, count in _SIDE.findall(text)}
    return sides if sides and not _SIDE.sub("", text, len(sides)) else None


def holding(suits: Sequence[str]) -> Cards | None:
    """A hand from its spades, hearts, diamonds and clubs."""
    try:
        ranks = zip(_HOLDINGS, (held.replace("10", "T").strip("-") for held in suits), strict=True)
        return tuple([cards[rank] for cards, held in ranks for rank in held])
    except KeyError, ValueError:
        return None


def hands(first: Seat, holdings: Sequence[Cards], line: int) -> Noted[Hands]:
    """A deal by seat. An empty hand is unknown, unless the other three leave it no choice."""
    dealt = [*holdings[4 - first :], *holdings[: 4 - first]]
    held = list(map(Hand, dealt))
    twice = [seat for seat in Seat if len(held[seat]) < len(dealt[seat])]
    rest = ALL_CARDS - held[0] - held[1] - held[2] - held[3] if not all(held) else Hand()
    fourth = rest if sorted(map(len, held)) == [0, 13, 13, 13] and len(rest) == 13 else None
    faults = [Finding(Kind.BAD_DEAL, line, f"{seat}'s hand has a card twice") for seat in twice]
    return tuple(hand or fourth for hand in held), faults


def card_letters(card: Card) -> str:
    return card.suit.letter + RANK_LETTERS[card.value - 2]


def rank_letters(hand: Hand) -> list[str]:
    """A hand's spades, hearts, diamonds and clubs, each from high to low."""
    suits = (hand.of_suit(suit) for suit in reversed(Suit))
    return ["".join(RANK_LETTERS[card.value - 2] for card in cards)[::-1] for cards in suits]
