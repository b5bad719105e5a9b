"""The built-in games. An entry in `GAMES` enables every command, and saving, for a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from types import ModuleType
from typing import Any

from trickfold import belote, bridge, briscola, euchre, hearts, oh_hell, schnapsen, skat, spades
from trickfold.engine.match import MatchOf
from trickfold.engine.terms import AnyHand as AnyHand

type AnyGame = AnyHand | MatchOf[Any, Any]
type NewGame = Callable[[int], AnyGame]


@dataclass(frozen=True)
class CatalogEntry:
    """A game's constructors, each taking a seed, by rule set name. The first is the default."""

    hands: Mapping[str, NewGame]
    matches: Mapping[str, NewGame] = field(default_factory=dict)
    simulated: Mapping[str, NewGame] = field(default_factory=dict)
    """The constructors that `simulate` uses. If empty, it uses `hands`."""


def build_catalog_entry(module: ModuleType) -> CatalogEntry:
    """Return the catalog entry for the game in `module`.

    `module` defines `new_game`, and optionally `new_match` and named `RULE_SETS` for both.
    """

    def build_constructors(function_name: str) -> dict[str, NewGame]:
        if not (constructor := getattr(module, function_name, None)):
            return {}
        rule_sets = getattr(module, "RULE_SETS", {}).items()
        return {name: partial(constructor, rules=rules) for name, rules in rule_sets} or {
            "standard": constructor
        }

    return CatalogEntry(build_constructors("new_game"), build_constructors("new_match"))


def deal_assignment_hand(seed: int, rules: bridge.Rules) -> AnyHand:
    """Return a hand of the assignment's bridge, with its trump and leader drawn from `seed`."""
    return bridge.setup_game(bridge.draw_setup(seed), rules).terms.new_game(seed)


def deal_hearts_hand(seed: int, rules: hearts.Rules) -> AnyHand:
    """Return a hand of Hearts whose deal and pass direction both depend on `seed`.

    Each of the four directions occurs as often as in a match.
    """
    return hearts.new_game(seed, rules, tuple(hearts.Pass)[seed % 4])


_BRIDGE_ASSIGNMENT_HANDS = {
    name: partial(deal_assignment_hand, rules=rules) for name, rules in bridge.RULE_SETS.items()
}
_HEARTS_HANDS = {
    name: partial(deal_hearts_hand, rules=rules) for name, rules in hearts.RULE_SETS.items()
}

GAMES = {
    "bridge": CatalogEntry(
        {"contract": bridge.new_game, **_BRIDGE_ASSIGNMENT_HANDS},
        simulated={**_BRIDGE_ASSIGNMENT_HANDS, "contract": bridge.new_game},
    ),
    "hearts": replace(build_catalog_entry(hearts), simulated=_HEARTS_HANDS),
    "spades": build_catalog_entry(spades),
    "oh_hell": build_catalog_entry(oh_hell),
    "euchre": build_catalog_entry(euchre),
    "briscola": build_catalog_entry(briscola),
    "schnapsen": build_catalog_entry(schnapsen),
    "skat": build_catalog_entry(skat),
    "belote": build_catalog_entry(belote),
}
