"""Warnings for misspelt hooks, which would be ignored and leave a game silently wrong."""

import warnings
from collections.abc import Iterator
from dataclasses import fields
from difflib import get_close_matches
from types import FunctionType


def warn_of_misspellings(game: type, base: type) -> None:
    """Warn if the class `game` has a member that nearly matches a hook of `base`."""
    if message := "; ".join(find_misspellings(game, base)):
        warnings.warn(message, stacklevel=4)


def find_misspellings(game: type, base: type) -> Iterator[str]:
    """Yield a message for each likely misspelling in `game` of a hook of `base`.

    A near match counts as a helper if `game` also defines the hook, or if its code uses the name.
    """
    members, field_names = vars(game), {field.name for field in fields(base)}
    defaults = {name: value for cls in base.__mro__ for name, value in vars(cls).items()}
    hooks = {name for name in defaults if name[0] != "_"} - field_names
    methods = {"trick_winner", *(name for name in hooks if type(defaults[name]) is FunctionType)}
    properties = {"in_order", *hooks} - methods
    used = {name for member in members.values() for name in _list_names_used(member)}
    inherited = {name for parent in game.__mro__[1:] for name in vars(parent)}

    def check_member(name: str) -> Iterator[str]:
        is_method = isinstance(members[name], FunctionType)
        undefined = (methods if is_method else properties) - members.keys()
        matches = get_close_matches(name.lower(), sorted(undefined), n=1, cutoff=0.85)
        if is_method and name in properties:
            yield f"{game.__name__}.{name} needs @property above it, for trickfold to use it"
        elif matches and name[0] != "_" and name not in {*methods, *properties, *inherited}:
            yield f"{game.__name__}.{name} is never used by trickfold; did you mean {matches[0]}?"

    return (message for name in sorted(members.keys() - used) for message in check_member(name))


def _list_names_used(member: object) -> tuple[str, ...]:
    function = member.fget if isinstance(member, property) else member
    return function.__code__.co_names if isinstance(function, FunctionType) else ()
