"""From a LIN game's pairs to a record. The match's header is the state of a scan over the games."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, dropwhile
from operator import attrgetter

from returns.result import Result
from toolz import concat, groupby

from trickfold import Seat
from trickfold.bridge.calls import SPELLINGS
from trickfold.files.text import BLOCK
from trickfold.records import spellings
from trickfold.records.findings import Noted, build_notice, fault, meaning, stray
from trickfold.records.limits import FAULT, Piece, Token, bounded
from trickfold.records.lin.header import ROOMS, SEAT_ORDER, WITHOUT, Header, listed_result
from trickfold.records.lin.links import has_link, is_plain, with_links
from trickfold.records.lin.tokens import CONTRACT, KEYS, MOVES, OPENER, STRAY, games
from trickfold.records.record import PLACES_OF_COMMENTS, Damaged, Outcome, Record, Remark, judged

_TABLE = re.compile(r"([OC]?) ?([0-9]{1,9})\b")  # a room and a board, such as o12
_HEADING = re.compile(r"(?:BOARD\W*+|^(?=[0-9]++$))([0-9]{1,9})\b")
_SUIT = re.compile(r"([SHDC])([^SHDC]*)")
_CALL = r"(?:[1-7](?:NT|[NSHDC])|XX|[PDRX])!?"


def read_lin(pieces: Iterable[Piece], is_page: bool) -> Iterator[Result[Record, Damaged]]:
    """In a list of links or a saved page, most other text means nothing."""
    header, tokens = Header(), partial(with_links, is_page=is_page)
    for game in bounded(_relevant(pieces, is_page), tokens, games, lambda _: OPENER):
        header = reduce(Header.after, [pair for pair in game if pair.key not in MOVES], header)
        yield _record(list(concat(map(_one_call_each, game))), header)


def _relevant(pieces: Iterable[Piece], is_page: bool) -> Iterator[Piece]:
    """One line may hold a whole match, so a long one comes in parts."""
    for line, text in pieces:
        if len(text) > BLOCK and is_plain(text, is_page) and not has_link(text, is_page):
            yield from ((line, text[at : at + BLOCK]) for at in range(0, len(text), BLOCK))
        elif is_plain(text, is_page) or has_link(text, True):
            yield line, text


def _one_call_each(pair: Token) -> list[Token]:
    if pair.key != "mb" or pair.value.upper().rstrip("! ") in SPELLINGS:
        return [pair]
    calls = re.findall(_CALL, text := pair.value.upper().replace(" ", ""))
    return [Token(pair.line, "mb", call) for call in calls] if "".join(calls) == text else [pair]


def _each[T](
    pairs: Sequence[Token], read: Callable[[str], T | None], what: str
) -> Noted[list[T | None]]:
    found = [meaning(pair.line, pair.value, read, what) for pair in pairs if pair.value]
    return [value for value, _ in found], [problem for _, some in found for problem in some]


def _last[T](pairs: Sequence[Token], read: Callable[[str], T | None], what: str) -> Noted[T | None]:
    values, problems = _each(pairs[-1:], read, what)
    if len({pair.value.upper() for pair in pairs}) > 1:
        why = t"{pairs[-1].key} is repeated, and the last one counts"
        problems = [build_notice(pairs[-1].line, why), *problems]
    return values[0] if values else None, problems


def _record(game: Sequence[Token], header: Header) -> Result[Record, Damaged]:
    given = defaultdict(list, groupby(attrgetter("key"), filter(attrgetter("value"), game)))
    begins = next((pair for pair in game if pair.key in ("qx", "md", FAULT)), game[0]).line
    keys = {"Deal": "md", "Auction": "mb", "Play": "pc", "Claim": "mc"}
    lines = {name: tuple([pair.line for pair in given[key]]) for name, key in keys.items()}
    lacks = [word for pair in given["st"] for word in pair.value.partition(WITHOUT)[2].split()]
    table = _TABLE.match(given["qx"][0].value.upper()) if given["qx"] else None
    room, place = (ROOMS.get(table[1], ""), int(table[2])) if table else ("", None)
    heading = _HEADING.search(" ".join(pair.value.upper() for pair in given["ah"]))
    if place is None and not given["vg"]:  # a hand record, which no match's header speaks of
        header = Header(names=header.names)
    has_x = any("X" in pair.value.upper() for pair in given["md"])
    deal, of_deal = _last(given["md"], _deal, spellings.NO_X if has_x else "a deal")
    dealer, holdings = deal or (None, [()] * 4)
    vulnerable, of_side = _last(given["sv"], spellings.VULNERABILITIES.get, "a vulnerability")
    hands, of_hands = spellings.hands(Seat.SOUTH, holdings, (*lines["Deal"], begins)[0])
    calls, of_calls = _each(given["mb"], lambda text: SPELLINGS.get(text.rstrip("! ")), "a call")
    cards, of_cards = _each(given["pc"], spellings.CARDS.get, "a card")
    claim, of_claim = _last(given["mc"], spellings.number, "a number of tricks")
    in_header = None if "Result" in lacks else header.result(place, room)
    results = given[CONTRACT] or ([in_header] if in_header and in_header.value else [])
    if not (results or calls or "Result" in lacks):
        results = _displayed(given["dt"])
    listed, of_listed = _last(results, listed_result, "a result")
    unknown = [key for key in given if key not in (*KEYS, FAULT, STRAY, CONTRACT)]
    record = Record(
        board=int(heading[1]) if heading else None if "Board" in lacks else place,
        dealer=dealer,
        vulnerability=vulnerable,
        hands=hands,
        calls=tuple(calls),
        cards=tuple(cards),
        call_remarks=tuple(sorted(set(_remarks(game)))),
        tags=tuple(tag for tag in header.tags(room) if tag.name not in lacks),
        comments=tuple(pair.value for pair in given["nt"]),
        claim=claim,
        listed=listed or Outcome(),
        lines={**lines, "game": (begins,)},
        skipped=frozenset(_skipped(game, unknown)),
    )
    faults = [fault(line, why) for line, _, why in given[FAULT]]
    strays = [stray(line, text) for line, _, text in given[STRAY]]
    heads = *faults, *strays, *of_deal, *header.doubts(given["pn"], given["rs"]), *of_side
    return judged(record, (*heads, *of_hands, *of_calls, *of_cards, *of_claim, *of_listed))


def _displayed(pairs: Sequence[Token]) -> list[Token]:
    """`dt|P4SN|` gives the viewer a contract. Other values only say which hands to show."""
    texts = [(pair.line, pair.value.upper()) for pair in pairs if pair.value[0] in "Pp"]
    return [Token(line, CONTRACT, text[1:]) for line, text in texts if listed_result(text[1:])]


def _deal(text: str) -> tuple[Seat | None, list[spellings.Cards]] | None:
    digit = text[0] if text[0] in "01234" else ""
    written = [*text.removeprefix(digit).replace(" ", "").rstrip(",").split(","), "", "", ""]
    dealer = SEAT_ORDER[int(digit) - 1] if digit.strip("0") else None
    holdings = [held for held in map(_holding, written[:4]) if held is not None]
    return (dealer, holdings) if len(holdings) == 4 and not any(written[4:]) else None


def _holding(hand: str) -> spellings.Cards | None:
    suits = dict(_SUIT.findall(hand))
    is_whole = len(hand) == sum(len(ranks) + 1 for ranks in suits.values())
    return spellings.holding([suits.get(suit, "") for suit in "SHDC"]) if is_whole else None


def _remarks(game: Sequence[Token]) -> Iterator[Remark]:
    counts = accumulate(key == "mb" and value != "" for _, key, value in game)
    for count, (_, key, value) in zip(counts, game, strict=True):
        if key == "mb" and value.endswith("!"):
            yield Remark(count - 1, "alert")
        elif key == "an" and value and count:
            yield Remark(count - 1, "note", value)


def _skipped(game: Sequence[Token], unknown_keys: Iterable[str]) -> Iterator[str]:
    yield from (f"the {key} key" for key in unknown_keys)
    spoken = dropwhile(lambda pair: pair.key != "nt" or not pair.value, game)
    if any(pair.key in MOVES for pair in spoken):
        yield PLACES_OF_COMMENTS
