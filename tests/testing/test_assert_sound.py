"""`assert_sound` accepts correct games and detects faulty ones."""

from dataclasses import dataclass, replace

import pytest

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Card,
    Hand,
    Rule,
    Seat,
    Suit,
    start,
)
from trickfold.testing import assert_sound

from custom_games import (
    MinimalTerms,
    SecretBidding,
    SecretTrump,
    SmallGame,
    SuitBidding,
)
from playthroughs import for_each_game

N, E, S, W = Seat


@pytest.mark.slow
@for_each_game
def test_assert_sound_accepts_built_in_games(new_game):
    assert_sound(new_game, deals=1)


class DealInspectingRule(SmallGame):
    in_order = (Rule("counts", lambda state: Hand(DECK[: 13 * len(state.dealt)])), FOLLOW_SUIT)


@pytest.mark.parametrize("terms_class", [SuitBidding, SecretBidding, DealInspectingRule])
def test_assert_sound_accepts_hand_dependent_rules_and_secret_bids(terms_class):
    assert_sound(terms_class().new_game, deals=4)


@dataclass(frozen=True)
class CardLeakedByTerms(SmallGame):
    best: Card | None = None

    def new_game(self, seed):
        hands = super().new_game(seed).dealt
        return SmallGame.new_game(replace(self, best=max(hands[N])), seed)


class BidLeakedByStory(SecretBidding):
    def story(self, viewer):
        yield from map(str, self.bids)


@dataclass(frozen=True)
class UnserializableTerms(SmallGame):
    note: complex = 1j


class UnparsableBid(SuitBidding):
    def read_bid(self, text, legal):
        return super().read_bid("0", legal)


@pytest.mark.parametrize(
    ("terms_class", "message"),
    [
        (CardLeakedByTerms, "no transfer shows"),
        (BidLeakedByStory, "the story tells"),
        (UnserializableTerms, "cannot be saved"),
        (UnparsableBid, "does not read"),
    ],
)
def test_assert_sound_detects_faulty_games(terms_class, message):
    with pytest.raises(AssertionError, match=message):
        assert_sound(terms_class().new_game)


class TrumpLeakedAtStart(SecretTrump):
    def start(self, hands):
        return start(hands, self.bids[0], E, self)


class TrumpLeakedDuringPlay(SecretTrump):
    def trump_now(self, state):
        return self.bids[0]


@pytest.mark.parametrize("terms_class", [TrumpLeakedAtStart, TrumpLeakedDuringPlay])
def test_assert_sound_detects_trump_leaking_secret_bid(terms_class):
    with pytest.raises(AssertionError, match=r"gives it away.*trump_now"):
        assert_sound(terms_class().new_game)


def test_assert_sound_exercises_rare_calls():
    class RaisingCallHook(MinimalTerms):
        def legal_calls(self, state):
            return ["announce"] if len(state.hand(state.turn).of_suit(Suit.SPADES)) > 2 else []

        def transfers_after_call(self, call, state):
            raise KeyError(call)

    with pytest.raises(KeyError, match="announce"):
        assert_sound(RaisingCallHook().new_game)
