"""From lines of PBN to tokens, and from tokens to games. All leniency about layout is here.

A tag's key is its name, which has a capital. The other keys are the words below.
"""

import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice

from trickfold.records.findings import quoted
from trickfold.records.limits import FAULT, Piece, Token

TEXT, COMMENT, GAP, WARNING = "text", "comment", "gap", "warning"
UNTAGGED = {TEXT, COMMENT, GAP, WARNING}
MANDATORY = (
    *("Event", "Site", "Date", "Board", "West", "North", "East", "South"),
    *("Dealer", "Vulnerable", "Deal", "Scoring", "Declarer", "Contract", "Result"),
)
KNOWN = {name.lower(): name for name in (*MANDATORY, "Auction", "Play", "Note", "Room", "Score")}
LONGEST_COMMENT = 10_000  # lines, of one that has a tag in it

_PLAIN_TAG = re.compile(r'\[(\w++) "([^"\\]*+)"\]')
_TOKEN = re.compile(
    r"""\s*+(?:
        \[\s*+(?P<name>\w++)\s*+(?:
            "(?P<strict>(?:[^"\\]++|\\.)*)"\s*+\]
          | ["“'](?P<loose>[^\[]*?)["”']\s*+\]
        )
      | \[\s*+(?P<known>(?ai:KNOWN))(?:\s++(?P<bare>[^\["\]]*+))?\]
      | (?P<unfinished>\[\s*+(?:\w++\s*+(?:"(?:[^"\\]++|\\.)*"\s*+)?)?$)
      | (?P<broken>\[\s*+(?:\w++\s*+"|(?ai:KNOWN)\b).*)
      | \{(?P<comment>[^}]*+)\} | ;(?P<rest>.*) | \{(?P<open>.*)
      | (?P<text>(?:\[|[^\[{;"]++|"(?:[^"\\]++|\\.)*"?)(?:[^\[{;"]++|"(?:[^"\\]++|\\.)*"?)*)
    )""".replace("KNOWN", "|".join(KNOWN)),
    re.VERBOSE,
)
_TAG_LINE = re.compile(r'\s*+\[\s*+(\w++)\s*+"')
_OUTCOME, _UNIQUE = {"Declarer", "Contract", "Result"}, ("Deal", "Auction", "Play")
_ESCAPE = re.compile(r'\\(["\\])')
_UNCLOSED = "this comment is never closed with a }"

type Again = Generator[Token, None, list[Piece]]
"""Tokens, and then the lines that must be read again because a tag or a comment looked ahead."""


def tokens(lines: Iterator[Piece]) -> Iterator[Token]:
    again: Iterator[Piece] = iter(())
    while piece := next(again, None) or next(lines, None):
        number, text = piece
        if plain := _PLAIN_TAG.fullmatch(text):  # nearly every line is one plain tag, or moves
            yield _tag(number, plain[1], plain[2])
        elif text.replace(" ", "").isalnum():
            yield Token(number, TEXT, text)
        elif not text.strip():
            yield Token(number, GAP)
        elif text[0] != "%":
            again = iter([*(yield from _mixed(number, text, chain(again, lines))), *again])


def _mixed(number: int, text: str, lines: Iterator[Piece]) -> Again:
    for found in _TOKEN.finditer(text.rstrip()):
        match kind := found.lastgroup or "":
            case "text" | "comment" | "rest":
                yield Token(number, TEXT if kind == "text" else COMMENT, found[kind])
            case "strict" | "loose" | "known" | "bare":
                value = "" if kind == "known" else _ESCAPE.sub(r"\1", found[kind])
                yield _tag(number, found["name"] or found["known"], value)
            case "open":
                return (yield from _comment(number, found[kind], lines))
            case _:
                ahead = list(islice(lines, kind == "unfinished"))
                if ahead and ahead[0][1].strip()[:1] not in ("", "["):
                    return [(number, f"{found[kind]} {ahead[0][1]}")]
                yield Token(number, FAULT, f"{quoted(found[kind])} is not a whole tag")
                return ahead
    return []


def _tag(line: int, name: str, value: str) -> Token:
    return Token(line, KNOWN.get(name.lower()) or name[0].upper() + name[1:], value)


def _comment(start: int, first: str, lines: Iterator[Piece]) -> Again:
    """One that swallows a tag and then meets another `{` was never closed, and ends at that tag."""
    swallowed: list[Piece] = []
    tag, name = None, ""
    for number, text in lines:
        inside, brace, rest = text.partition("}")
        swallowed.append((number, text))
        if tag is None and (found := _TAG_LINE.match(inside)):
            tag, name = len(swallowed) - 1, found[1].title()
        if tag is not None and ("{" in inside or len(swallowed) > LONGEST_COMMENT):
            break
        if brace:
            yield Token(start, COMMENT, "\n".join([first, *(t for _, t in swallowed[:-1]), inside]))
            return [(number, f" {rest}")] if rest.strip() else []
    yield Token(start, FAULT, _UNCLOSED)
    begins_game = bool(tag and not swallowed[tag - 1][1].strip() and name not in _OUTCOME)
    return [] if tag is None else swallowed[tag - begins_game :]


def games(stream: Iterable[Token]) -> Iterator[list[Token]]:
    """An empty line ends a game, unless what follows can only be more of the same game."""
    game, names, spaced = list[Token](), set[str](), True
    for block in _blocks(stream):
        more = {token.key for token in block} - UNTAGGED
        if not _continues(names, more, spaced):
            yield game
            game, names, spaced = [], set(), True
        elif names and more and not (spaced and len(names) > 1):
            game.append(Token(block[0].line, WARNING, "an empty line inside a game was ignored"))
        game += [Token(block[0].line, GAP), *block] if game else block
        names |= more
        spaced = spaced and len(more) < 2
    if names:
        yield game


def _continues(names: set[str], more: set[str], spaced: bool) -> bool:
    """More tags are the same game's if they are its moves or deal, or if each has stood alone."""
    if not (names and more):
        return True
    if "Event" in more or {FAULT} in (names, more) or not names & more <= {"Note"}:
        return False
    deal = "Board" in names and "Deal" in more
    moves = more & {"Auction", "Play", "Note"} and more.isdisjoint((FAULT, *MANDATORY))
    return deal or bool(moves) or (spaced and len(more) == 1)


def _blocks(stream: Iterable[Token]) -> Iterator[list[Token]]:
    """The runs between empty lines. Within one, a second deal, auction, play or outcome shows
    that a new game began, at the first repeated tag. An outcome after an unclosed comment does not.
    """
    block, seen, repeats = list[Token](), set[str](), dict[str, int]()
    for token in stream:
        key = token.key
        if key == GAP:
            yield from filter(None, [block])
            block, seen, repeats = [], set(), {}
            continue
        if key in seen and not (key in (FAULT, "Note") or (_UNCLOSED in seen and key in _OUTCOME)):
            repeats.setdefault(key, len(block))
        if key in _UNIQUE or (repeats and repeats.keys() >= _OUTCOME):
            if key in seen:
                cut = min(repeats.values())
                yield block[:cut]
                line = [*block[cut:], token][0].line
                block = [Token(line, WARNING, "no empty line comes before this game"), *block[cut:]]
                seen = {kept.key for kept in block} - UNTAGGED
            repeats = {}
        if key not in UNTAGGED:
            seen.add(token.value if key == FAULT else key)
        block.append(token)
    yield from filter(None, [block])


def opener(game: list[Token]) -> re.Pattern[str]:
    """After a game that was cut off: an empty line, or the tag with which that game began."""
    first = next((token.key for token in game if token.key[0].isupper()), "Event")
    return re.compile(rf"^\s*$|^\[{first} ")
