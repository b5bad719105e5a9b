"""A saved game is how it began, and its moves. Loading it is the fold."""

import json
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any

from returns.result import Failure, Result
from toolz import concat

from trickfold.catalog import GAMES, AnyGame, AnyHand, NewGame
from trickfold.core.card import Card
from trickfold.core.results import expect, fold, track_position
from trickfold.engine.match import MatchOf, deal_hand
from trickfold.engine.protocol import format_move, make_move, parse_move
from trickfold.engine.terms import Terms
from trickfold.engine.trick_game import TrickGame, start_game
from trickfold.files.text import MEGABYTE, printable
from trickfold.saving.encoding import decode_value, encode_value

FORMAT = 1
_KEYS = {
    "format",
    "game",
    "own",
    "rules",
    "terms",
    "seed",
    "deal",
    "spares_face_up",
    "target",
    "moves",
}


@dataclass(frozen=True)
class BadSave:
    """Why a text is not a saved game that can be loaded."""

    message: str

    def __str__(self) -> str:
        return self.message


def dumps(game: AnyGame) -> str:
    """Return `game`, a hand or a match, as JSON. It shows every hand, so it is not for the players.

    >>> from trickfold import bridge
    >>> dumps(bridge.new_game(7))
    '{"format": 1, "game": "bridge", "rules": {}, "terms": {...}, "seed": 7, "moves": []}'
    """
    if not isinstance(game, TrickGame | MatchOf):
        raise TypeError(f"{game!r} is not a game that Terms made, so it cannot be saved")
    first = game.first
    fixed_draws, own = first.shuffle.fixed_draws, _list_custom_classes(first.terms)
    terms = {
        name: value
        for name, value in encode_value(first.terms).items()
        if name not in ("bids", "drawn_cards")
    }
    if drawn := max(fixed_draws, first.terms.drawn_cards, key=len):
        terms["drawn_cards"] = encode_value(drawn)
    seeded = first.seed is not None and not fixed_draws and _redeal(first) == first
    data = {
        "format": FORMAT,
        "game": first.terms.name,
        "own": own or None,
        "rules": terms.pop("rules", {}),
        "terms": terms,
        "seed": first.seed,
        "deal": None if seeded else encode_value(first.dealt),
        "spares_face_up": (first.shuffle.spares_face_up and bool(own)) or None,
        "target": encode_value(game.target) if isinstance(game, MatchOf) else None,
        "moves": list(map(format_move, game.moves)),
    }
    text = json.dumps({key: part for key, part in data.items() if part is not None})
    if len(text) > MEGABYTE:
        raise ValueError("this game is too long to save: the limit is 1 MB")
    return text


def _redeal(first: AnyHand) -> AnyHand:
    return deal_hand(first.terms, first.seed or 0, first.shuffle.spares_face_up)


def _list_custom_classes(terms: Terms[Any]) -> list[str]:
    """Return the names of the custom classes of `terms`, so that no built-in one replaces them."""
    classes = type(terms), type(getattr(terms, "rules", terms))
    return sorted({cls.__name__ for cls in classes if not cls.__module__.startswith("trickfold.")})


def loads(text: str | bytes, *own: NewGame) -> Result[AnyGame, BadSave]:
    """Return the game saved in `text`, with every move checked. `own` are custom `new_game`s.

    >>> loads('{"format": 1, "game": "hearts", "seed": 1, "moves": ["AS"]}')
    <Failure: move 1: North does not hold the Ace of Spades>
    """
    try:
        data = _parse_json(text)
        first, moves = (
            _decode_first_game(data, own),
            decode_value(tuple[str, ...], data.get("moves"), "moves"),
        )
    except (ValueError, TypeError, RecursionError) as error:
        return Failure(BadSave(str(error)))
    return fold(track_position(_apply_move_text), first, enumerate(moves)).alt(
        lambda reason: BadSave(str(reason))
    )


def _apply_move_text(game: AnyGame, text: str) -> Result[AnyGame, object]:
    move = parse_move(game, text)
    return move if type(move) is Failure else make_move(game, move.unwrap())


def _parse_json(text: str | bytes) -> dict[str, Any]:
    if len(text.encode(errors="replace") if isinstance(text, str) else text) > MEGABYTE:
        raise ValueError("this is over the limit of 1 MB for a saved game")
    try:
        data = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is not whole JSON, and may be cut short: {error}") from error
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] < 1:
        raise ValueError("this is not a saved game: it has no format number")
    if data["format"] > FORMAT:
        raise ValueError(f"this is format {data['format']}, which needs a later trickfold")
    if unknown := set(data) - _KEYS:
        raise ValueError(f"a saved game has no {printable(min(unknown), 40)!r}")
    return data


def _decode_first_game(data: dict[str, Any], own: tuple[NewGame, ...]) -> AnyGame:
    terms, seed = _decode_terms(data, own), decode_value(int | None, data.get("seed"), "seed")
    # In a user's game that is saved without this key, chance may draw any face-up card.
    spares = decode_value(bool, data.get("spares_face_up", "own" not in data), "spares_face_up")
    first: AnyHand
    if "deal" in data:
        hands = decode_value(tuple[tuple[Card, ...], ...], data["deal"], "deal")
        shuffle = expect(terms.game_from(hands)).shuffle
        first = start_game(terms, replace(shuffle, seed=seed, spares_face_up=spares))
    elif seed is None:
        raise ValueError("this save has neither a seed nor a deal")
    else:
        first = deal_hand(terms, seed, spares)
        if replace(first.terms, event_history=terms.event_history) != terms:
            raise ValueError("the terms are not those that the seed deals")
    if "target" not in data:
        return first
    target = decode_value(float, data["target"], "target")
    if target < 0 and "own" not in data:  # a custom `ends_match` may count downwards
        raise ValueError(f"target cannot be negative, and is {target}")
    return MatchOf(first, target)


def _decode_terms(data: dict[str, Any], own: tuple[NewGame, ...]) -> Terms[Any]:
    """Return the saved terms. Their classes come from a new game, and never from `data`."""
    expected = data.get("game"), data.get("own", [])
    entries = [entry for name, entry in GAMES.items() if str(expected[0]).startswith(name)]
    built_in = concat(entry.hands.values() for entry in entries)
    samples = chain(
        (new_game(0).current.terms for new_game in own), map(_get_sample_terms, built_in)
    )
    sample = next(
        (terms for terms in samples if (terms.name, _list_custom_classes(terms)) == expected), None
    )
    if sample is None:
        name = printable(json.dumps(expected[0]), 40)
        raise ValueError(
            f"the game {name} is not one of trickfold's; give its new_game, or its file"
        )
    given = {**decode_value(dict, data.get("terms", {}), "terms"), "bids": []}
    if reserved := given.keys() & {"event_history", "seat_histories"}:
        raise ValueError(f"terms has no {min(reserved)!r}")
    known = {"rules": type(sample.rules)} if "rules" in vars(sample) else {}
    if known or data.get("rules"):
        given["rules"] = data.get("rules", {})
    terms: Terms[Any] = decode_value(
        type(sample), given, "terms", {**known, "totals": tuple[float, ...]}
    )
    if len(terms.totals) != 4:
        raise ValueError("totals are four numbers")
    return terms


@cache
def _get_sample_terms(new_game: NewGame) -> Any:
    return new_game(0).current.terms
