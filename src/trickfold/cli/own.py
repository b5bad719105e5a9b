"""Games and players by name, or from a user's own file."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import click
from click import ClickException

from trickfold import Strategy, monte_carlo, random_move, rule_of_thumb
from trickfold.catalog import GAMES, CatalogEntry, NewGame, build_catalog_entry
from trickfold.cli.files import read_text
from trickfold.cli.options import squeezed
from trickfold.engine.trick_game import TrickGame
from trickfold.files.modules import described, place_of, run_source

GAME_HELP = f"GAME is {', '.join(GAMES)}, or a .py file of your own that has a new_game(seed)."
RULES_HELP = "A set of house rules. If the game has none of that name, you are told which it has."
STRATEGIES: dict[str, Strategy[Any]] = {
    "random": random_move,
    "rule-of-thumb": rule_of_thumb,
    "monte-carlo": monte_carlo,
}
PLAYER_HELP = f"A PLAYER is {', '.join(STRATEGIES)}, or FILE.py:FUNCTION for one of your own."
_files: list[str] = []


@cache
def own_module(file: str) -> ModuleType:
    source = read_text(file)
    _files.append(file)
    sys.path.append(str(Path(file).resolve().parent))  # it may import the files beside it
    try:
        return run_source(source, file)
    except SystemExit as error:
        raise ClickException(f"{place_of(error, _files)}: it exits as it loads") from error


def loaded_files() -> list[str]:
    return list(_files)


def own_fault(error: Exception) -> str | None:
    """What to say of an exception, if a user's code has run and so may be the cause."""
    return f"{place_of(error, _files) or _files[-1]}: {described(error)}" if _files else None


def find_game(name: str) -> tuple[str, CatalogEntry]:
    """The game's proper name, and its listing."""
    if name.lower().endswith(".py"):
        found = build_catalog_entry(own_module(name))
        if not found.hands:
            raise ClickException(f"{name}: there is no new_game(seed) in this file")
        if not isinstance(next(iter(found.hands.values()))(0), TrickGame):
            raise ClickException(f"{name}: new_game must give a game, as Terms.new_game does")
        return name, found
    for proper, found in GAMES.items():
        if squeezed(name) == squeezed(proper):
            return proper, found
    raise click.UsageError(f"there is no game {name!r}. {GAME_HELP}")


def find_strategy(name: str) -> Strategy[Any]:
    file, _, function = name.rpartition(":")
    if file.lower().endswith(".py"):
        strategy: Strategy[Any] | None = vars(own_module(file)).get(function)
        if not callable(strategy):
            raise ClickException(f"{file}: there is no function {function!r} in this file")
        return strategy
    for proper, strategy in STRATEGIES.items():
        if squeezed(name) == squeezed(proper):
            return strategy
    raise click.UsageError(f"there is no player {name!r}. {PLAYER_HELP}")


def find_rules(game: str, choices: Mapping[str, NewGame], name: str | None) -> str:
    """The rules' proper name. The first are the default."""
    for proper in choices:
        if name is None or squeezed(name) == squeezed(proper):
            return proper
    raise click.UsageError(f"the rules of {game} are {', '.join(choices)}; not {name}")
