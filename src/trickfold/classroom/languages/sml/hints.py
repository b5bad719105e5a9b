"""Hints for Python syntax that beginners write in SML."""

import re
from itertools import pairwise

from trickfold.classroom.execution.characters import suggest_character_fixes
from trickfold.classroom.languages.sml.tokens import tokenize_sml

_HINTS_BY_PYTHON_TOKEN = {
    "==": "SML compares with =, not ==.",
    "!=": "SML writes <> for !=.",
    "or": "SML writes orelse for or.",
    "%": "SML writes mod for %.",
    "//": "SML writes div for //.",
    "True": "SML writes true and false in lower case.",
    "False": "SML writes true and false in lower case.",
    "None": "SML writes NONE for None.",
    "len": "SML has length for a list, and size for a string.",
    "elif": "SML writes else if for elif.",
    "lambda": "SML writes fn x => ... for lambda x: ...",
    "return": "SML has no return: a function's body is its answer.",
}
_TOKENS_BEFORE_OPERAND = (
    "(",
    "[",
    ",",
    "=",
    "=>",
    "<",
    ">",
    "<=",
    ">=",
    "<>",
    "*",
    "+",
    "then",
    "else",
)


def format_syntax_hints(text: str) -> str:
    """Return one line of advice per Python idiom in `text`, a declaration that does not compile."""
    text_tokens = list(tokenize_sml(text))
    hints = [
        _HINTS_BY_PYTHON_TOKEN[token.text]
        for token in text_tokens
        if token.text in _HINTS_BY_PYTHON_TOKEN
    ]
    hints += suggest_character_fixes(" ".join(re.split(r'(?s)\(\*.*?\*\)|"[^"\n]*"', text)))
    if re.search(r"\bop\s*\*\)", text):
        hints.append("*) ends a comment, so write (op * ) with a space.")
    for previous, token in pairwise(text_tokens):
        if token.text == "and" and token.line == previous.line:
            hints.append("SML writes andalso for and.")
        is_unary = previous.text in _TOKENS_BEFORE_OPERAND or re.search(r"\w -\d", text)
        if token.text.startswith("-") and token.text != "->" and is_unary:
            hints.append("SML writes a negative number with a tilde, as in ~1.")
    return "\n".join(dict.fromkeys(hints))
