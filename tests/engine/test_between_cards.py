"""Draws, calls, trump changes, early termination and custom card order in user-defined games."""

import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pytest
from returns.result import Success

from trickfold import (
    DECK,
    DISCARD,
    FOLLOW_SUIT,
    STOCK,
    Hand,
    MatchOf,
    Seat,
    Suit,
    Transfer,
    UpcardTerms,
    advise,
    bridge,
    briscola,
    cards_of,
    expect,
    make_move,
    play_game,
    possible_games,
    random_move,
    replay_moves,
    start,
)
from trickfold.display import show
from trickfold.position import view_from
from trickfold.saving import dumps, loads, view_json
from trickfold.testing import assert_sound

from custom_games import (
    FirstLeadSetsTrump,
    FourPlayerDrawGame,
    MinimalTerms,
    SecretTrump,
    TwoPlayerDrawGame,
)
from helpers import run_trickfold
from playthroughs import list_game_states

N, E, S, W = Seat


class TwoStageDeal(UpcardTerms):
    """Belote's deal, in which the dealer takes the upcard last."""

    deck = tuple(card for card in DECK if card.value >= 7)
    cards_each = 5
    in_order = (FOLLOW_SUIT,)

    @property
    def transfers(self):
        dealt = [Transfer.take(seat, 2 if seat is self.dealer else 3) for seat in self.seats]
        return [*dealt, Transfer.take(self.dealer, self.upcard)]

    def start(self, hands):
        return start(hands, self.upcard.suit, E, self)


class StockExhaustingDeal(TwoStageDeal):
    transfers = tuple(Transfer.take(seat, 3) for seat in Seat)


def test_random_draw_takes_upcard_last():
    for terms_class, holder in ((TwoStageDeal, N), (StockExhaustingDeal, W)):
        games = [terms_class().new_game(seed) for seed in range(30)]
        assert all(game.terms.upcard in game.hand(holder) for game in games)
        assert_sound(terms_class().new_game, deals=1)
    view = games[0].view(E)
    assert all(
        view.terms.upcard in sample.hand(W) for sample in islice(possible_games(view, 1), 20)
    )


@dataclass(frozen=True)
class Swapping(UpcardTerms):
    deck = DECK[:15]
    cards_each = 3
    in_order = (FOLLOW_SUIT,)
    transfers = (Transfer.take(E, 2), Transfer.give(E, DISCARD, 2))

    def start(self, hands):
        return start(hands, None, E, self)


def test_legacy_match_with_randomly_drawn_upcard_round_trips():
    fixture = json.loads((Path(__file__).parent / "swapping-match.json").read_text())
    match = expect(loads(json.dumps(fixture["save"]), Swapping().new_game))
    assert [[c.short for c in hand.terms.drawn_cards] for hand in match.hands] == fixture["drawn"]
    assert any(hand.terms.upcard in hand.terms.drawn_cards for hand in match.hands[1:])
    assert json.loads(dumps(match)) == fixture["save"]
    new_match = expect(play_game(MatchOf(Swapping().new_game(1), 8), [random_move] * 4, 1))
    assert loads(dumps(new_match), Swapping().new_game) == Success(new_match)
    assert not any(hand.terms.upcard in hand.terms.drawn_cards for hand in new_match.hands)


class EarlyEnd(MinimalTerms):
    def ends_early(self, state):
        return len(state.played) == 6


@pytest.mark.parametrize(
    "terms_class",
    [TwoPlayerDrawGame, FourPlayerDrawGame, FirstLeadSetsTrump, SecretTrump, EarlyEnd],
)
def test_custom_game_is_sound_and_supports_advice(terms_class):
    assert_sound(terms_class().new_game)
    game = list_game_states(terms_class().new_game(1), 1)[-3]
    assert {entry.move for entry in advise(game.view(game.turn), 1)} == set(game.legal_moves)


def test_first_lead_sets_trump():
    first = expect(FirstLeadSetsTrump().game_from(map(cards_of, ["4C", "2C", "6C", "AC"])))
    game = expect(replay_moves(first, cards_of("2C")))
    assert (first.state.trump, game.view(N).trump) == (None, Suit.CLUBS)


def test_secret_trump_is_hidden_until_reveal_call():
    games = next(
        games
        for games in (
            list_game_states(SecretTrump().new_game(seed), seed, random_move) for seed in range(9)
        )
        if "reveal" in games[-1].moves
    )
    reveal_index = games[-1].moves.index("reveal")
    before, after = games[reveal_index].view(N), games[reveal_index + 1].view(N)
    assert (before.trump, before.bids) == (None, (None,))
    assert after.trump is after.bids[0] is games[-1].moves[0]
    assert len({sample.terms.bids for sample in islice(possible_games(before, 1), 40)}) == 4
    assert "play a card" in str(make_move(games[reveal_index + 1], "reveal").failure())


def test_early_end_preserves_unplayed_cards():
    end = expect(play_game(EarlyEnd().new_game(1), [random_move] * 4, 1))
    assert (end.state.is_over, end.state.legal_plays, sum(map(len, end.state.hands))) == (
        True,
        (),
        10,
    )
    assert "to play" not in show(end).text


def test_custom_rank_order_raises_unless_passed_to_state():
    class UnusedRankOrder(MinimalTerms):
        rank_order = "2 A"

        def start(self, hands):
            return start(hands, None, E, bridge.LAWS)

    with pytest.raises(TypeError, match="rules=self"):
        UnusedRankOrder().new_game(1)


def test_chosen_transfer_after_trick_raises():
    class ChosenTransferAfterTrick(MinimalTerms):
        def transfers_after_trick(self, state):
            return [Transfer.give(N, STOCK, 1)]

    with pytest.raises(TypeError, match="by a call"):
        play_game(ChosenTransferAfterTrick().new_game(1), [random_move] * 4, 1)


TENTHS_SOURCE = """
from trickfold import FOLLOW_SUIT, MatchOf, Terms, start

class Tenths(Terms):
    cards_each = 3
    in_order = (FOLLOW_SUIT,)
    bidder = property(lambda self: self.next_once_round)

    def legal_bids(self, hand):
        return ["null", "null-ouvert", "pass"]

    def start(self, hands):
        return start(hands, None, self.dealer.next, self)

    def scores(self, state):
        return tuple(tricks / 10 for tricks in super().scores(state))

def new_game(seed):
    return Tenths().new_game(seed)
"""


def test_fractional_scores_and_hyphenated_bids_are_supported(tmp_path):
    namespace, file = {"__name__": __name__}, tmp_path / "tenths.py"
    exec(TENTHS_SOURCE, namespace)
    end = expect(play_game(MatchOf(namespace["new_game"](1), 0.7), [random_move] * 4, 1))
    assert {round(total, 1) == total for total in end.scores} == {True}
    for game in (end, end.current):
        assert loads(dumps(game), namespace["new_game"]) == Success(game)
    view = expect(view_from(namespace["new_game"](0), N, DECK[:3], "null-ouvert pass-null"))
    assert view.bids == ("null-ouvert", "pass", "null")
    file.write_text(TENTHS_SOURCE)
    report = json.loads(run_trickfold("simulate", file, "--hands", 20, "--json").stdout)
    assert sum(
        measure["mean"]["value"] for measure in report["measures"].values()
    ) == pytest.approx(0.3)


def test_view_json_propagates_error_in_scores():
    class RaisingScores(MinimalTerms):
        def scores(self, state):
            return self.no_such_thing

    game = list_game_states(RaisingScores().new_game(1), 1)[3]
    with pytest.raises(AttributeError, match="no_such_thing"):
        view_json(game.view(N))


def test_diagram_and_json_include_stock():
    game = list_game_states(briscola.new_game(1), 1)[2]
    assert f"Stock: 32 cards, with {game.terms.upcard.short} face up" in show(game.view(N)).text
    payload = json.loads(view_json(game.view(N)))
    assert (payload["stock_size"], len(payload["face_up"]), payload["hand_sizes"]) == (
        32,
        1,
        [3, 3, 0, 0],
    )
    assert Hand(cards_of(" ".join(payload["hand"]))) == game.hand(N)
