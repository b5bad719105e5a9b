import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from returns.result import Success

from trickfold import Seat, bridge, deal, expect, hearts, play_game, random_move, spades
from trickfold.files.modules import run_source
from trickfold.saving import dumps, loads, view_json

from playthroughs import HANDS, MATCHES, list_game_states

STORED_SAVES = sorted((Path(__file__).parent / "format-1").glob("*.json"))
GAME = list_game_states(hearts.new_game(1), 1)[20]
SAVE = json.loads(dumps(GAME))


@pytest.mark.parametrize("file", STORED_SAVES, ids=lambda file: file.stem)
def test_stored_save_round_trips(file):
    stored, game = json.loads(file.read_text()), expect(loads(file.read_bytes()))
    assert json.loads(dumps(game)) == stored and len(game.moves) == len(stored["moves"]) > 0


def test_every_game_type_has_stored_save():
    def parse_game_type(text):
        return json.loads(text)["game"], "target" in json.loads(text)

    catalog_types = {
        parse_game_type(dumps(factory(0))) for factory in (*HANDS.values(), *MATCHES.values())
    }
    assert {parse_game_type(file.read_text()) for file in STORED_SAVES} == catalog_types


def test_loads_accepts_documented_example():
    text = (
        '{"format": 1, "game": "hearts", "rules": {"moon": "others_gain"}, "seed": 4, "moves": []}'
    )
    assert loads(text) == Success(hearts.new_game(4, hearts.OMNIBUS))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"format": 2}, "format 2, which needs a later"),
        ({"format": True}, "no format number"),
        ({"moves": [*SAVE["moves"], SAVE["moves"][-1]]}, "move 21: .* does not hold"),
        ({"moves": ["banana"]}, "move 1: 'banana' is not a card"),
        ({"moves": [1]}, "moves cannot be 1"),
        ({"moves": None}, "moves cannot be null"),
        ({"moves": ["2C"] * 200_000}, "limit of 1 MB"),
        ({"game": "os.system"}, '"os.system" is not one of'),
        ({"rules": {"moon": "blue"}}, 'moon cannot be "blue"'),
        ({"rules": {"any_club_opens": 1}}, "any_club_opens cannot be 1"),
        ({"rules": {"typo": True}}, "rules has no 'typo'"),
        ({"terms": {"totals": [1]}}, "four numbers"),
        ({"terms": []}, "terms cannot be"),
        ({"seed": "1"}, "seed cannot be"),
        ({"seed": None}, "neither a seed nor a deal"),
        ({"deal": [["AS"], ["AS"], ["2C"], ["3C"]]}, "A♠ more than once"),
        ({"deal": [["AS"], ["KS"], ["2C"], ["3C"]]}, "too short for a pass"),
        ({"deal": [["1S"]]}, "in deal, '1S' is in no deck"),
        ({"target": float("nan")}, "target cannot be NaN"),
        ({"mvoes": []}, "has no 'mvoes'"),
    ],
)
def test_loads_reports_cause_of_invalid_field(overrides, message):
    with pytest.raises(ValueError, match=message):
        expect(loads(json.dumps(SAVE | overrides)))


def test_loads_rejects_truncated_save():
    text = dumps(GAME)
    assert all("cut short" in str(loads(text[:end]).failure()) for end in range(len(text)))


@pytest.mark.parametrize(
    "text", ["[" * 100_000, "[]", b"\xff\xfe\xfd", '{"format": 1' + "0" * 9999 + "}"]
)
def test_loads_rejects_malformed_input(text):
    assert str(loads(text).failure()).startswith("this is not")


@dataclass(frozen=True)
class CustomRules(hearts.Rules):
    limit: int = 3


def test_custom_rules_load_only_with_their_factory():
    game = expect(play_game(hearts.new_game(1, CustomRules(limit=4)), [random_move] * 4, 1))
    assert "give its new_game" in str(loads(dumps(game)).failure())
    assert loads(dumps(game), lambda seed: hearts.new_game(seed, CustomRules())) == Success(game)


def test_view_json_contains_bridge_fields():
    game = list_game_states(bridge.new_game(1), 1)[-40]
    data, contract = json.loads(view_json(game.view(Seat.WEST))), game.terms.auction.contract
    assert (data["seat"], data["declarer"]) == ("west", contract.declarer.name.lower())
    assert data["auction"]["calls"] == list(map(str, game.terms.bids))
    assert len(data["tricks"]) == 3 and len(data["tricks"][0]["seats"]) == 4
    first = json.loads(view_json(bridge.new_game(1).view(Seat.WEST)))
    assert first["hand"][:3] == ["3C", "7C", "10C"] and len(deal(1)[Seat.WEST]) == len(
        first["hand"]
    )


def test_oh_hell_match_ends_when_deck_is_exhausted():
    save = {"format": 1, "game": "oh_hell", "seed": 1, "target": 14, "moves": []}
    match = expect(loads(json.dumps({**save, "terms": {"cards": 13, "rising": True}})))
    assert len(expect(play_game(match, [random_move] * 4, 1)).hands) == 1


def test_terms_field_with_type_alias_round_trips(tmp_path):
    source = """
from dataclasses import dataclass
from typing import Literal
from trickfold import FOLLOW_SUIT, Seat, Terms, start
type Points = int
type Pair[T] = tuple[T, T]
@dataclass(frozen=True)
class Aliased(Terms):
    bonus: Points | None = None
    limits: Pair[Points] = (0, 0)
    mode: Literal["high", "low"] = "high"
    cards_each = 1
    in_order = (FOLLOW_SUIT,)
    def start(self, hands): return start(hands, None, self.dealer, self)
    def scores(self, state): return tuple(map(state.winners.count, Seat))
"""
    terms_class = run_source(source, "aliased.py").Aliased
    game = terms_class(bonus=3, limits=(1, 2), mode="low").new_game(1)
    assert expect(loads(dumps(game), terms_class().new_game)) == game


@pytest.mark.parametrize(
    ("new_game", "key", "value"),
    [
        (spades.new_match, "target", 10**400),
        (spades.new_match, "target", -1),
        (spades.new_match, "totals", [10**400, 0, 0, 0]),
        (spades.new_match, "bags", [-1, 0, -1, 0]),
        (bridge.new_game, "vulnerability", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_invalid_value_is_refused_with_its_key(new_game, key, value):
    data = json.loads(dumps(new_game(1)))
    owner = data if key in data else data["terms"]
    owner.update({key: value}) if value is not None else owner.pop(key)
    assert key in str(loads(json.dumps(data)).failure())
