"""Games in links and saved pages. A link is decoded, and never fetched."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, starmap
from urllib.parse import unquote_to_bytes

from toolz import concat

from trickfold.files.text import decode
from trickfold.records.limits import FAULT, Piece, Token
from trickfold.records.lin.tokens import CONTRACT, MOVES, NEW_LINK, PAIR, STRAY, pairs

# A link runs up to markup or the next parameter, unless that stands inside one of its values.
LINK = re.compile(
    r"""[?&;]lin=(?P<link>(?:
            [^"<>&]++ | &(?!(?:amp;)?\w{1,20}=|quot;) | .(?=[^|=]{0,200}\|[a-z]{2}\|)
        )*)
      | hv_popuplin\(\\?['"](?P<script>(?:[^'"]++|['"](?!\)))*)
      | [?&;](?:linurl|myhand)=(?![^>]{0,500}(?:lin=|popuplin))
      | handviewer\.html?\?(?![^\s"<>]{0,500}\b(?:lin|linurl|myhand)=)(?P<query>(?:
            \([^()"]{0,500}\) | \{[^{}"]{0,2000}\} | [^\s"<>)\#]
          | \)(?=\S{0,80}\w) | \#(?!\w{0,80}\s*$) | [ ](?![^&"<>]{0,80}[/?])
        )*)""",
    re.VERBOSE | re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,6}|#x[0-9a-fA-F]{1,5});")
_DEAL_TAG = re.compile(r'\[Deal "', re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|www\.|\w\.[a-z]{2,6}/\w")
_MARKUP = re.compile(r"""</?[a-zA-Z]\w*[\s>/]|[=:(,] ?["']|url\(|[;{}]\s*$""")
_MOVE = re.compile(r"(?i)\((?P<an>[^)]*)\)|\{\+?(?P<nt>[^}]*)\}|(?:\dNT|\d[^\W\d]|XX|\S)!?")
_CARD = re.compile(r"\{\+?(?P<nt>[^}]*)\}|\S(?:10|\S)?")
_NO_GAME = "this link holds no game, and links are never fetched"


def has_link(text: str, is_page: bool) -> bool:
    """Among plain LIN, a link must come before any bar, or it is only somebody's comment."""
    if not is_page or PAIR.match(text.lstrip()):
        return "=" in (start := text.partition("|")[0]) and bool(LINK.search(start))
    is_listed = _ADDRESS.search(text.partition("|")[0]) and not _MARKUP.search(text)
    return bool(LINK.search(text) or _DEAL_TAG.search(text) or is_listed)


def is_plain(text: str, is_page: bool) -> bool:
    return not is_page or bool(PAIR.match(text.lstrip()) or (PAIR.search(text) and "<" not in text))


def with_links(pieces: Iterable[Piece], is_page: bool) -> Iterator[Token]:
    runs = groupby(pieces, lambda piece: has_link(piece[1], is_page))
    return concat(concat(starmap(_line, run)) if is_link else pairs(run) for is_link, run in runs)


def _line(line: int, text: str) -> Iterator[Token]:
    """A line of a list may have several links."""
    gap = r"(?<=\|)\s(?=https?://)" if "|" in text else r"\s(?=https?://)"
    parts = [text] if _MARKUP.search(text) else re.split(gap, text)
    return concat(_linked(line, part) for part in parts if has_link(part, True) or part == text)


def _linked(line: int, text: str) -> Iterator[Token]:
    links = list(LINK.finditer(text))
    if not links and _DEAL_TAG.search(text):
        yield Token(line, STRAY, text)
        return
    for found in [list(_pairs_of(line, link)) for link in links] or [[]]:
        yield Token(line, NEW_LINK)
        yield from found if any(p.key in MOVES for p in found) else [Token(line, FAULT, _NO_GAME)]


def _pairs_of(line: int, link: re.Match[str]) -> Iterator[Token]:
    written = link[link.lastgroup].replace("\\'", "'") if link.lastgroup else ""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), written).strip().removesuffix("'")
    text = re.sub(r"(?i)(\||%7c)\)[.,]?$", r"\1", text)  # the bracket that closes round a link
    if link.lastgroup == "query":
        return _from_query(line, text)
    # A plus is a space only where a form has encoded everything, bars included.
    spaced = text if "|" in text or "%20" in text else text.replace("+", " ")
    return pairs([(line, _unquoted(spaced))])


def _unquoted(text: str) -> str:
    kept = re.sub("%(?=COMMA%|PIPE%)", "%25", re.sub("(?<=%COMMA)%|(?<=%PIPE)%", "%25", text))
    return decode(unquote_to_bytes(kept.encode(errors="replace"))) if "%" in text else text


def _from_query(line: int, query: str) -> Iterator[Token]:
    """The pairs that BBO's hand viewer makes of its parameters."""
    parts = [part.partition("=") for part in re.split(r"&(?=\w+=)", query.rstrip("&"))][::-1]
    given = {name.lower(): _unquoted(value).strip() for name, _, value in parts}
    hands, auction = [given.get(seat, "") for seat in "swne"], given.get("a", "")
    if not (any(hands) or auction):
        return
    dealer = {"s": 1, "w": 2, "n": 3, "e": 4}.get(given.get("d", "")[:1].lower() or "n", "?")
    names = (given.get(f"{seat}n", "").replace(",", "%COMMA%") for seat in "swne")
    found = [
        ("pn", ",".join(names)),
        ("md", f"{dealer}{','.join(hands)}"),
        ("sv", given.get("v", "")),
        ("ah", f"Board {given.get('b', '')}"),
        ("nt", given.get("i", "")),
        *([(CONTRACT, auction[1:])] if auction.startswith("-") else _split(_MOVE, auction, "mb")),
        *_split(_CARD, given.get("p", ""), "pc"),
        ("mc", given.get("c", "")),
    ]
    yield from (Token(line, key, value) for key, value in found if value != "?")


def _split(pattern: re.Pattern[str], text: str, key: str) -> list[tuple[str, str]]:
    found = pattern.finditer(text)
    return [(m.lastgroup, m[m.lastgroup]) if m.lastgroup else (key, m[0]) for m in found]
