"""From text, lines or bytes to records, one game at a time, in whichever format it is."""

import re
from collections.abc import Iterator
from itertools import chain

from returns.result import Failure, Result

from trickfold.files.text import MEGABYTE, Source, is_binary, numbered_lines
from trickfold.records.findings import fault
from trickfold.records.lin.links import LINK
from trickfold.records.lin.reader import read_lin
from trickfold.records.lin.tokens import PAIR
from trickfold.records.pbn.reader import read_pbn
from trickfold.records.record import Damaged, Record

MOST_ABOVE_TAGS = 1 << 16
"""After what looks like LIN, so many more characters are searched for a PBN tag."""
NEITHER = "there are no games: this is neither PBN nor LIN"
_TAG = re.compile(r"""\[\s*+\w++\s*+["“']|^\s*+\[(\s*+\w*+\s*$|(?i:deal|board|event) (?!.*]\())""")
_TAG_LINE = re.compile(r'\s*+\[\w++ "')


def read(source: Source) -> Iterator[Result[Record, Damaged]]:
    """Each game of a PBN or LIN text, lazily. A damaged game does not cost the others.

    The source is a whole text, its lines, its bytes, or an open file.

    >>> [result.unwrap().board for result in read('[Board "1"]\\n\\n[Board "2"]')]
    [1, 2]
    >>> print(next(read("md|3|sv|x|")).failure())
    line 1: 'x' is not a vulnerability
    """
    pieces = numbered_lines(source)
    head, size, foreign, limit = list[tuple[int, str]](), 0, 0, MEGABYTE
    lin, commented = None, False
    for line, text in pieces:
        size += len(text) + 1
        if is_binary(text) and not lin:
            yield _no_game(line, "this is a binary file, not PBN or LIN")
            return
        if text.startswith("%") and len(text) <= MEGABYTE and not (lin or commented):
            continue
        head.append((line, text))
        signs = filter(None, (sign.search(text) for sign in (_TAG, LINK, PAIR)))
        sign = first.re if (first := min(signs, key=re.Match.start, default=None)) else None
        if _TAG_LINE.match(text) if lin else sign is _TAG:
            yield from read_pbn(chain(head, pieces))
            return
        if sign and not lin:  # but a title or a comment may quote LIN above a PBN file's tags
            lin, limit = sign, size + MOST_ABOVE_TAGS
        commented = commented or text.lstrip().startswith(("{", ";"))
        foreign = foreign or (line if text.strip() else 0)
        if size > limit:
            break
    if lin:
        yield from read_lin(chain(head, pieces), is_page=lin is LINK)
    elif commented:
        yield from read_pbn(chain(head, pieces))
    elif size > limit:
        yield _no_game(foreign or 1, "there is no PBN or LIN within the limit of 1 MB")
    elif foreign:
        yield _no_game(foreign, NEITHER)


def _no_game(line: int, why: str) -> Result[Record, Damaged]:
    return Failure(Damaged((fault(line, why),)))
