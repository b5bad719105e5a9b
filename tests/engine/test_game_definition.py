"""Errors in a game definition are reported, and unusual but valid definitions work."""

import pytest

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Seat,
    Terms,
    Transfer,
    UpcardTerms,
    spades,
    start,
)
from trickfold.saving import dumps
from trickfold.simulation import Tally
from trickfold.testing import assert_sound


class MinimalTerms(Terms):
    in_order = (FOLLOW_SUIT,)
    cards_each = 3

    def start(self, hands):
        return start(hands, None, self.dealer.next, rules=self)


@pytest.mark.parametrize(
    ("misspelling", "hook"),
    [("rule_to_announce", "rules_to_announce"), ("unwise_move", "unwise_moves")],
)
def test_misspelled_hook_warning_suggests_hook_name(misspelling, hook):
    with pytest.warns(UserWarning, match=f"{misspelling} is never used .* did you mean {hook}"):
        type("CustomTerms", (MinimalTerms,), {misspelling: lambda self: ()})


def test_deck_rejects_duplicate_cards():
    class Pinochle(MinimalTerms):
        deck = DECK[:12] * 2

    with pytest.raises(ValueError, match=r"deck has .* twice"):
        Pinochle().new_game(1)


def test_upcard_is_visible_with_custom_transfers():
    class Passing(UpcardTerms, MinimalTerms):
        @property
        def transfers(self):
            return [Transfer.give(seat, seat.partner, 1) for seat in (Seat.NORTH, Seat.SOUTH)]

    assert_sound(Passing().new_game)
    assert Passing().new_game(1).view(Seat.EAST).terms.upcard in DECK


def test_seed_accepts_object_with_index_method():
    class Int64:
        """Implements `__index__` without subclassing `int`, as NumPy's integers do."""

        def __index__(self):
            return 1

    assert dumps(spades.new_game(Int64())) == dumps(spades.new_game(1))


def test_tally_str_is_compact_table():
    lines = str(Tally.of({"points": points} for points in range(1000))).splitlines()
    assert len(lines) < 4 and "points" in lines[-1] and "499.5" in lines[-1]
