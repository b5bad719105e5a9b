"""Typed positions in custom games whose transfers show cards before the play."""

import shlex
from dataclasses import dataclass
from itertools import islice

import pytest

from trickfold import (
    DECK,
    DISCARD,
    FOLLOW_SUIT,
    STOCK,
    Seat,
    Suit,
    Terms,
    Transfer,
    expect,
    possible_games,
    replay_moves,
    start,
)
from trickfold.position import view_from
from trickfold.testing import assert_sound

from helpers import ROOT, run_trickfold
from pages import blocks

NORTH, EAST, SOUTH, WEST = Seat


@dataclass(frozen=True)
class Declaring(Terms):
    """Three seats discard three cards each. East may then declare, and show its discards."""

    deck = tuple(card for card in DECK if card.value >= 8 and card.suit is not Suit.CLUBS)
    sitting_out = (WEST,)
    cards_each = 7
    in_order = (FOLLOW_SUIT,)

    @property
    def transfers(self):
        discards = [Transfer.give(seat, DISCARD, 3) for seat in self.seats]
        shown = self.bids[:3] if "declare" in self.bids else ()
        return [*discards, *(Transfer.show(DISCARD, card) for card in shown)]

    @property
    def bidder(self):
        return super().bidder or (None if self.said else EAST)

    def legal_bids(self, hand):
        return super().legal_bids(hand) or ["declare", "pass"]

    def start(self, hands):
        return start(hands, None, SOUTH, self, self.sitting_out)


@dataclass(frozen=True)
class Exchanging(Terms):
    deck = tuple(card for card in DECK if card.value >= 8)
    cards_each = 6
    in_order = (FOLLOW_SUIT,)

    @property
    def transfers(self):
        first = self.seats[0]
        return [
            Transfer.show(STOCK, 1),
            Transfer.take(first, 2),
            Transfer.give(first, DISCARD, 2),
            *(Transfer.give(seat, seat.partner, 1, at_once=True) for seat in self.seats),
        ]

    def start(self, hands):
        return start(hands, None, self.seats[0], self)


@pytest.fixture
def declared():
    first = Declaring().new_game(1)
    discards = [card for seat in first.terms.seats for card in list(first.dealt[seat])[:3]]
    return expect(replay_moves(first, [*discards, "declare"]))


def type_south_position(game, shown):
    passed = game.terms.bids[3:6]
    return view_from(game, SOUTH, game.hand(SOUTH), "declare", passed=passed, shown=shown)


def test_typed_shown_cards_give_true_view(declared):
    assert expect(type_south_position(declared, declared.terms.bids[:3])) == declared.view(SOUTH)


def test_position_is_refused_without_shown_cards(declared):
    assert "give each card that was shown" in str(type_south_position(declared, ()).failure())


def test_position_is_refused_when_shown_card_is_in_own_hand(declared):
    shown = *declared.terms.bids[:2], min(declared.hand(SOUTH))
    assert type_south_position(declared, shown).value_or(None) is None


def test_samples_have_shown_discards_in_order(declared):
    samples = islice(possible_games(declared.view(SOUTH), 1), 20)
    assert {sample.terms.bids[:3] for sample in samples} == {declared.terms.bids[:3]}


@pytest.mark.parametrize("terms", [Declaring(), Exchanging()], ids=["declaring", "exchanging"])
@pytest.mark.filterwarnings("error")
def test_game_with_shown_cards_is_sound(terms):
    assert_sound(terms.new_game, deals=2)


@pytest.mark.slow
def test_advise_command_takes_whist_upcard(tmp_path):
    texts = (text for _, text in blocks(ROOT / "docs/own-game.md"))
    (tmp_path / "whist.py").write_text(next(t for t in texts if t.startswith("# whist.py")))
    arguments = shlex.split('advise whist.py --as east --hand "AKQ2.J53.T98.K72" --samples 2')
    assert "shown" in run_trickfold(*arguments, cwd=tmp_path).stderr
    assert "Trump: Hearts" in run_trickfold(*arguments, "--upcard", "7H", cwd=tmp_path).stdout
    assert run_trickfold(*arguments, "--upcard", "AS", cwd=tmp_path).returncode == 1
