"""`assert_sound` runs advice and diagrams in every phase and contract, and reports its skips."""

from dataclasses import dataclass
from functools import reduce

import pytest

from trickfold import (
    FOLLOW_SUIT,
    Card,
    Face,
    Suit,
    Terms,
    belote,
    bridge,
    briscola,
    cards_of,
    euchre,
    expect,
    make_move,
    oh_hell,
    parse_move,
    skat,
    start,
)
from trickfold.catalog import GAMES
from trickfold.engine.misspellings import find_misspellings
from trickfold.testing import assert_sound


@dataclass(frozen=True)
class NamedTrump(Terms):
    cards_each = 3
    in_order = (FOLLOW_SUIT,)

    @property
    def bidder(self):
        return None if self.bids else self.dealer

    def legal_bids(self, hand):
        return list(Suit)

    def trump_order(self, trump):
        return [Card(trump, Face.JACK), *super().trump_order(trump)]

    def start(self, hands):
        return start(hands, self.bids[0], self.dealer, self)


class JacksAlone(NamedTrump):
    def trump_order(self, trump):
        return cards_of("JC JS JH JD")

    def start(self, hands):
        return start(hands, None, self.dealer, self)


@pytest.mark.parametrize("terms", [NamedTrump(), JacksAlone()], ids=["needs a suit", "no suit"])
def test_custom_trump_order_works_in_every_phase(terms):
    assert_sound(terms.new_game, deals=2)


def test_error_in_advice_is_reported():
    class BrokenAdvice(NamedTrump):
        def advised_score(self, scores, seat):
            return scores[seat] / 0

    with pytest.raises(AssertionError, match=r"advice raises ZeroDivisionError.* advised_score"):
        assert_sound(BrokenAdvice().new_game, deals=1)


def test_error_in_diagram_is_reported():
    class BrokenVerdict(NamedTrump):
        def verdict(self, end, viewer):
            yield end.scores[4]

    with pytest.raises(AssertionError, match="drawing a diagram raises IndexError"):
        assert_sound(BrokenVerdict().new_game, deals=1)


def test_skipped_check_is_reported():
    with pytest.warns(UserWarning, match="skipped typing .* drawn during the play"):
        assert_sound(briscola.new_game, deals=1)


CONTRACTS = [
    (skat.new_game, "pass, pass, 18, hand, grand"),
    (skat.new_game, "pass, pass, 18, hand, grand ouvert"),
    (skat.new_game, "pass, pass, 18, hand, null"),
    (skat.new_game, "pass, pass, 18, hand, null ouvert"),
    (skat.new_game, "pass, pass, 18, hand, clubs schneider"),
    (skat.new_game, "pass, pass, 18, pickup"),
    (bridge.new_game, "1NT, P, P, P"),
    (bridge.new_game, "7S, X, XX, P, P, P"),
    (euchre.new_game, "alone"),
    (euchre.new_game, "pass, alone"),
    (euchre.new_game, "pass, pass, pass, pass, pass, pass, pass"),
    (belote.new_game, "pass, pass, pass, pass"),
    (lambda seed: oh_hell.new_game(seed, cards=13), "0"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("new_game", "bids"), CONTRACTS)
def test_built_in_game_is_sound_in_each_contract(new_game, bids):
    def make_bid(game, text):
        move = game.legal_moves[-1] if text == "alone" else expect(parse_move(game, text))
        return expect(make_move(game, move))

    assert_sound(lambda seed: reduce(make_bid, bids.split(", "), new_game(seed)), deals=1)


def test_built_in_games_have_no_misspelt_hook():
    terms = [new_game(0).terms for entry in GAMES.values() for new_game in entry.hands.values()]
    classes = {cls for value in terms for cls in type(value).__mro__ if Terms in cls.__mro__[1:]}
    assert len(classes) > 9
    assert [message for cls in classes for message in find_misspellings(cls, Terms)] == []
