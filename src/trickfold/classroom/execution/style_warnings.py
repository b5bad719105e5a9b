"""Style warnings, which suggest a functional alternative to each imperative construct."""

from dataclasses import dataclass, replace

from trickfold.classroom.diagnostics import (
    Diagnostic,
    Location,
    build_diagnostic,
)

_VALUES_CHAPTER = "tutorial chapter 1, Values and pure functions"
_LOOPS_CHAPTERS = "tutorial chapters 2 and 5"
_FOLDS_CHAPTER = "tutorial chapter 5, Map, filter and fold"
# For each category of imperative construct: the advice, and the chapter that teaches it.
# "again" is reassignment, "grow" is a mutating call, "field" is assignment to an item or
# attribute, and "state" is shared mutable state.
_ADVICE_BY_CATEGORY = {
    "for": ("try recursion, a comprehension or a fold", _LOOPS_CHAPTERS),
    "while": ("try recursion or a fold", _LOOPS_CHAPTERS),
    "again": (
        "name each value once: return from each branch, or fold for a total",
        _LOOPS_CHAPTERS,
    ),
    "grow": ("build a new value, as items + [item] or sorted does", _VALUES_CHAPTER),
    "field": ("make a new value, with a comprehension or a constructor", _VALUES_CHAPTER),
    "state": ("pass the state as an argument, by recursion or a fold", _FOLDS_CHAPTER),
    "array": ("try a list, with map or a fold", _FOLDS_CHAPTER),
}


@dataclass(frozen=True, order=True)
class StyleWarning:
    """An imperative construct that was `found` at `line`, and `advice` on how to replace it."""

    line: int
    found: str
    advice: str

    @property
    def diagnostic(self) -> Diagnostic:
        return build_diagnostic(t"{Location(self.line)}: {self.found}; {self.advice}")

    def __str__(self) -> str:
        return str(self.diagnostic)


def build_style_warning(line: int, construct: str, category: str) -> StyleWarning:
    """Return a warning about `construct` at `line`, with the advice for `category`."""
    return StyleWarning(line, construct, _ADVICE_BY_CATEGORY[category][0])


def add_chapter_reference(warning: StyleWarning) -> StyleWarning:
    """Return `warning` with a reference to the tutorial chapter appended to its advice."""
    chapter = dict(_ADVICE_BY_CATEGORY.values())[warning.advice]
    return replace(warning, advice=f"{warning.advice} ({chapter})")
