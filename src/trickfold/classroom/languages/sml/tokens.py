"""A tokenizer for Standard ML that skips comments."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"+|[A-Za-z\'][\w\']*(?:\.[A-Za-z][\w\']*)*|\d\w*|[-!%&$#+/:<=>?@\\~`^|*]+|\S')
_NEXT_DECLARATION = re.compile(r"\n[ \t]*(?=(?:fun|val|datatype|exception|type)\s|end\s*\Z)")
OPEN_COMMENT = "(*"
FIXITY_KEYWORDS = ("infix", "infixr", "nonfix")
DECLARATION_KEYWORDS = {
    *("val", "fun", "datatype", "type", "exception", "abstype", "local", "open"),
    *("structure", "signature", "functor", *FIXITY_KEYWORDS),
}
BLOCK_KEYWORDS = ("let", "local", "struct", "sig", "abstype")
KEYWORDS = {
    *("if", "then", "else", "case", "of", "fn", "raise", "handle", "while", "do", "op", "as"),
    *("and", "andalso", "orelse", "div", "mod", "o", "before", "in", "with", "withtype", "where"),
    *("rec", "sharing", "end", *BLOCK_KEYWORDS, *DECLARATION_KEYWORDS),
}
"""Reserved words, and the Basis library's alphabetic infix operators."""


class Token(NamedTuple):
    """A token. The text of a string is a run of `"`, and of an unclosed comment `OPEN_COMMENT`."""

    text: str
    start: int
    line: int
    column: int
    begins_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


type Tokens = Sequence[Token]


@lru_cache(256)
def tokenize_sml(source: str) -> Tokens:
    """Return the tokens of `source`. Lines are numbered from 1 and columns from 0."""
    line_starts = [0, *(newline.end() for newline in re.finditer("\n", source))]
    result, previous_line = [], 0
    for match in _TOKEN.finditer("".join(_mask_comments_and_strings(source))):
        line, text = (
            bisect(line_starts, match.start()),
            OPEN_COMMENT if match[0] == "\0" else match[0],
        )
        result.append(
            Token(
                text,
                match.start(),
                line,
                match.start() - line_starts[line - 1],
                line > previous_line,
            )
        )
        previous_line = line
    return result


def _mask_comments_and_strings(source: str, max_recoveries: int = 20) -> Iterator[str]:
    """Yield `source` in pieces, with comments replaced by spaces and strings by runs of `"`.

    An unclosed string ends with its line, and an unclosed comment at the next declaration. This
    error recovery happens at most `max_recoveries` times.
    """
    from pygments.lexers.ml import SMLLexer  # slow import that Python submissions do not need
    from pygments.token import Comment, String, is_token_subtype

    depth, comment_start = 0, 0
    for start, token_type, text in SMLLexer().get_tokens_unprocessed(source):
        if is_token_subtype(token_type, Comment):
            comment_start = comment_start if depth else start
            depth += {"(*": 1, "*)": -1}.get(text, 0)
            yield "" if depth else " " * (start + len(text) - comment_start)
        elif "\n" in text and token_type is String.Double and max_recoveries:
            yield '"' * text.index("\n")
            yield from _mask_comments_and_strings(
                source[start + text.index("\n") :], max_recoveries - 1
            )
            return
        elif not depth:
            yield (
                '"' * len(text) if is_token_subtype(token_type, String) else text.replace("\0", "?")
            )
    if depth:
        next_declaration = (
            _NEXT_DECLARATION.search(source, comment_start) if max_recoveries else None
        )
        end = next_declaration.start() if next_declaration else len(source)
        yield "\0".ljust(end - comment_start)
        yield from _mask_comments_and_strings(source[end:], max_recoveries - 1)
