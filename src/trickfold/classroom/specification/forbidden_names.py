"""The names, operators and keywords that `forbid` and `require` accept.

A starter lists every forbidden name, so an entry that cannot be enforced is rejected.
"""

import keyword
import re

OPERATORS = (
    *("+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "~", "<<", ">>"),
    *("==", "!=", "<>", "<", "<=", ">", ">=", "::", ":=", "!"),
)
PYTHON_KEYWORDS = (
    *("for", "while", "if", "lambda", "try", "raise", "yield", "match", "case", "global"),
    *("nonlocal", "del", "break", "continue", "assert", "with", "and", "or", "not", "in", "is"),
)
SML_KEYWORDS = (
    *("if", "case", "fn", "let", "while", "handle", "raise", "andalso", "orelse", "ref", "op"),
)
_CONCEPT_PATTERN = (
    r"(?i)recursion|recursive|loops?|comprehensions?|slices|slicing|indexing|mutation"
)


def can_enforce(name: str) -> bool:
    """Return whether a use of `name` can be detected in source code.

    >>> [can_enforce(name) for name in ("List.map", "%", "#1", "while", "recursion", "[::-1]")]
    [True, True, True, True, False, False]
    """
    if name in (*OPERATORS, *PYTHON_KEYWORDS, *SML_KEYWORDS) or re.fullmatch(r"#\w+", name):
        return True
    is_identifier = re.fullmatch(r"[^\W\d][\w']*(?:\.[^\W\d][\w']*)*", name)
    return (
        bool(is_identifier)
        and not keyword.iskeyword(name)
        and not re.fullmatch(_CONCEPT_PATTERN, name)
    )
