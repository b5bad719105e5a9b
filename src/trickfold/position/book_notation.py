"""Parsers for hands, deals and auctions in the notations of books and websites."""

import re
import unicodedata

from returns.pipeline import is_successful
from returns.result import Failure, Result

from trickfold.core.card import Card
from trickfold.core.notation import parse_cards
from trickfold.core.results import collect
from trickfold.core.seat import SEATS, Seat

type Cards = tuple[Card, ...]

_RANKS = r"[AKQJT2-9\s,-]*"
_SUIT = "[SHDC♠♥♦♣]"
_SEAT = r"(NORTH|EAST|SOUTH|WEST|[NESW])\s*:"
_BID = rf"[1-7](?:NT?|{_SUIT})"
_CHARACTER_REPLACEMENTS = str.maketrans("—–♤♡♢♧", "--♠♥♦♣", "\ufe0e\ufe0f")


def parse_hand(text: str) -> Result[Cards, object]:
    """Return the cards in `text`, or a `Failure` with the reason that it is not a hand.

    `text` lists single cards, or one holding per suit from spades down. A dash is a void.

    >>> texts = "AS QS 10C", "AQ...T", "N:AQ.-.-.10", "AQ — void 10", "♠ A Q ♣ 10", "!SAQ !CT"
    >>> len({parse_hand(text).unwrap() for text in texts})
    1
    """
    card_by_card = collect(parse_cards(text))
    if is_successful(card_by_card):
        return card_by_card
    normalized = _normalize_text(text).replace("VOID", "-").replace("!", "")
    hand = _strip_seat_prefix(normalized)
    for holdings in (hand.split("."), hand.split("/"), hand.split(), hand.split("-")):
        if len(holdings) == 4 and all(re.fullmatch(_RANKS, holding) for holding in holdings):
            return _parse_holdings(list(zip("SHDC", holdings, strict=True)))
    if re.fullmatch(f"(?:{_SUIT}:?{_RANKS})+", normalized):
        return _parse_holdings(re.findall(f"({_SUIT}):?({_RANKS})", normalized))
    if re.search(r"\b[SHDC]?[AKQJT2-9]*X+\b", hand):
        return Failure("an x could be any small card, so write which it is")
    suit_count = len(hand.split("."))
    if "." in hand and suit_count != 4:
        return Failure(f"a hand has four suits between its dots, and this has {suit_count}")
    return Failure(f"{card_by_card.failure()}; or type four suits, like AK42.A93..KJT652")


def _strip_seat_prefix(hand: str) -> str:
    """Return `hand` without a leading seat label.

    `S:` is South unless a suit is named after it. It may then mean spades, so it is kept.
    """
    remainder = re.sub(f"^{_SEAT}", "", hand)
    return (hand if re.search(_SUIT, remainder) else remainder).strip()


def _normalize_text(text: str) -> str:
    return (
        unicodedata.normalize("NFKC", text)
        .upper()
        .translate(_CHARACTER_REPLACEMENTS)
        .replace("10", "T")
        .strip()
    )


def _parse_holdings(holdings: list[tuple[str, str]]) -> Result[Cards, object]:
    """Return the cards in `holdings`, which are pairs of a suit and its ranks."""
    names = [rank + suit for suit, ranks in holdings for rank in re.findall(r"\w", ranks)]
    return collect(parse_cards(" ".join(names)))


def parse_deal(text: str) -> Result[tuple[Cards, ...], object]:
    """Return the four hands in `text`, North first, or a `Failure` with the reason.

    `text` lists the hands clockwise from North or from a named seat, or names every seat.

    >>> pbn, slashes = "W:K.3.. AQ... 32... 4.2..", "AS QS / 3S 2S / 4S 2H / KS 3H"
    >>> parse_deal(pbn) == parse_deal(slashes)
    True
    """
    tag = re.fullmatch(r'(?i)\s*\[Deal\s+"(.*)"\s*\]\s*', text)
    parts = re.split(rf"(?i)\b{_SEAT}", tag[1] if tag else text)
    names, hands = parts[1::2], parts[2::2]
    if len(names) == 4 and not parts[0].strip():
        seats = list(map(_parse_seat, names))
    elif len(names) <= 1 and not (names and parts[0].strip()):
        first_seat, hands_text = _parse_seat(names[0]) if names else Seat.NORTH, parts[-1].strip()
        hands = re.split(r"[/|;\n]+" if re.search(r"[/|;\n]", hands_text) else r"\s+", hands_text)
        seats = [first_seat.after(step) for step in range(4)]
    else:
        return Failure("name the first seat of a deal, or all four")
    if len(hands) != 4 or len(set(seats)) != 4:
        return Failure('a deal is a hand for each seat, such as "N:AQ... 32... 4.2.. K.3.."')
    hands_by_seat = dict(zip(seats, hands, strict=True))
    return collect(parse_hand(hands_by_seat[seat].strip(" \t\r\n/|;")) for seat in SEATS)


def _parse_seat(name: str) -> Seat:
    return SEATS["NESW".index(name[0].upper())]


def tokenize_moves(moves: str) -> list[str]:
    """Return the tokens of `moves`, without alert marks or the brackets round opponents' calls.

    A trailing `?`, which marks the move to be chosen, is dropped.

    >>> tokenize_moves("1NT-(X)-2C*, all pass ?")
    ['1NT', 'X', '2C', 'AP']
    """
    spaced = re.sub(r"(?<=\S)-(?=\S)|[—–]|\s-(?=\s)", " ", moves).rstrip().removesuffix("?")
    unmarked = re.sub(r"\(([^\s(),]+)\)", r"\1", re.sub(r"(?<=[^\s,;])[*!]+", "", spaced))
    return re.findall(r"[^\s,;]+", re.sub(r"(?i)\ball pass\b", "AP", unmarked))


def has_implicit_passes(calls: str) -> bool:
    """Return whether `calls` may omit the opponents' passes.

    Books join partners' bids with a dash, and do not print the passes between them.

    >>> [has_implicit_passes(calls) for calls in ("1NT-3NT", "1NT-P-3NT", "1H 1S", "1H-(1S)")]
    [True, False, False, False]
    """
    bidding = re.search(rf"(?s){_BID}.*?(?=\b(?:P|AP|PASS)\b|$)", _normalize_text(calls))
    return bool(bidding and re.search(rf"{_BID}[*!]*\s*-\s*{_BID}", bidding[0]))
