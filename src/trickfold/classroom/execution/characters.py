"""Hints for typographic characters that word processors and web pages substitute for ASCII."""

_REPLACEMENTS = {
    "–—−": ("a long dash", "-"),
    "“”„": ("a curly quote", '"'),
    "‘’": ("a curly quote", "'"),
    "\u00a0\u202f\u2009": ("a no-break space, which looks like a space", "a space"),
}


def suggest_character_fixes(code: str) -> list[str]:
    """Return one hint for each class of typographic character in `code`.

    >>> suggest_character_fixes("n – 1")
    ['It has a long dash. Type - in its place.']
    """
    return [
        f"It has {description}. Type {replacement} in its place."
        for characters, (description, replacement) in _REPLACEMENTS.items()
        if any(character in code for character in characters)
    ]
