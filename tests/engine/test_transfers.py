"""Declared transfers determine which cards are revealed or moved, in views and in samples."""

import json
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice
from numbers import Integral

import pytest

from trickfold import (
    DISCARD,
    STOCK,
    Hand,
    MatchOf,
    Seat,
    Transfer,
    expect,
    hearts,
    make_move,
    play_game,
    possible_games,
    random_move,
    replay_moves,
    spades,
)
from trickfold.advice.card_locations import list_transfer_batches, track_card_locations
from trickfold.saving import view_json
from trickfold.testing import assert_sound

from custom_games import SecretBidding, SmallGame, SuitBidding
from playthroughs import for_each_game, list_game_states

N, E, S, W = Seat


def build_terms(*declared_transfers):
    class TransferGame(SmallGame):
        transfers = declared_transfers

    return TransferGame()


TRANSFER_CASES = {
    "shown": [Transfer.show(N, 1), Transfer.show(STOCK, 2), Transfer.show(E, 2, seen_by=(W,))],
    "pick-up": [Transfer.take(E, 2), Transfer.give(E, DISCARD, 2)],
    "face-up pick-up": [Transfer.take(E, 2, seen_by=(N, S, W)), Transfer.give(E, DISCARD, 2)],
    "discard first": [Transfer.give(S, DISCARD, 2, seen_by=(N,)), Transfer.take(S, 2)],
    "round trip": [Transfer.show(N, 1), Transfer.give(N, S, 2), Transfer.give(S, N, 2)],
    "chained": [Transfer.give(seat, seat.next, 1) for seat in Seat],
    "simultaneous": [Transfer.give(seat, seat.partner, 2, at_once=True) for seat in Seat],
}


@pytest.mark.parametrize("name", TRANSFER_CASES)
def test_transfer_game_is_sound_and_constraints_admit_true_deal(name):
    new_game = build_terms(*TRANSFER_CASES[name]).new_game
    assert_sound(new_game, deals=2)
    for game in list_game_states(new_game(5), 5, random_move)[:10]:
        if game.state and not game.state.played:
            for seat in Seat:
                allowed_locations = track_card_locations(
                    list_transfer_batches(game.view(seat).terms)
                )[-1]
                holders = {card: holder for holder in Seat for card in game.state.hand(holder)}
                assert all(
                    holders[card] in allowed_locations[card]
                    for card in allowed_locations.keys() & holders
                )


def test_shown_card_has_same_holder_in_every_sample():
    game = build_terms(Transfer.show(N, 1)).new_game(1)
    (shown,) = game.view(E).terms.drawn_cards
    assert shown in game.dealt[N]
    assert all(shown in sample.dealt[N] for sample in islice(possible_games(game.view(E), 1), 30))


def test_face_up_pickup_is_retained_with_expected_probability():
    first = build_terms(*TRANSFER_CASES["face-up pick-up"]).new_game(1)
    game = expect(replay_moves(first, first.legal_moves[:2]))
    card, samples = game.terms.drawn_cards[0], islice(possible_games(game.view(N), 1), 500)
    retained_counts = Counter(card in sample.state.hand(E) for sample in samples)
    assert retained_counts[True] == pytest.approx(500 * 3 / 5, abs=45)


def test_simultaneous_transfer_excludes_received_cards():
    first = build_terms(*TRANSFER_CASES["simultaneous"]).new_game(1)
    game = expect(replay_moves(first, [*first.dealt[N]][:2] + [*first.dealt[E]][:2]))
    assert Hand(game.legal_moves) == game.view(S).hand == first.dealt[S]


def test_explicit_deal_may_specify_shown_card():
    terms = build_terms(Transfer.show(N, 1))
    hands = terms.new_game(1).dealt
    explicit_terms = replace(terms, drawn_cards=(max(hands[N]),))
    assert expect(explicit_terms.game_from(hands)).terms.drawn_cards == (max(hands[N]),)
    assert "cannot be drawn" in str(explicit_terms.game_from(hands[::-1]).failure())


def test_match_redraws_cards_for_every_hand():
    end = expect(
        play_game(MatchOf(build_terms(Transfer.show(N, 1)).new_game(1), 8), [random_move] * 4, 1)
    )
    assert all(hand.terms.drawn_cards[0] in hand.dealt[N] for hand in end.hands)


def test_samples_are_consistent_with_hand_dependent_bid():
    first = SuitBidding().new_game(1)
    suit = first.legal_moves[0]
    samples = islice(possible_games(first.apply_move(suit).view(N), 1), 40)
    assert all(sample.dealt[E].of_suit(suit) for sample in samples)


def test_default_story_redacts_secrets():
    first = SecretBidding().new_game(1)
    terms = first.apply_move(first.legal_moves[0]).terms
    assert list(terms.story(N)) == ["East bids in secret"]
    assert list(terms.story(E)) == [f"East bids {first.legal_moves[0]}"]
    first = build_terms(*TRANSFER_CASES["pick-up"]).new_game(1)
    terms = expect(replay_moves(first, first.legal_moves[:2])).terms
    assert list(terms.story(N)) == ["East picks up 2 cards", "East discards 2 cards"]


def test_bidder_ignoring_transfers_raises():
    class NoBidder(SmallGame):
        transfers, bidder = TRANSFER_CASES["pick-up"], None

    with pytest.raises(TypeError, match=r"super\(\).bidder"):
        NoBidder().new_game(1)


@pytest.mark.parametrize(("name", "hook"), [("score", "scores"), ("legal_bid", "legal_bids")])
def test_misspelled_hook_emits_warning(name, hook):
    with pytest.warns(UserWarning, match=f"CustomTerms.{name} .* did you mean {hook}"):
        type("CustomTerms", (SmallGame,), {name: lambda self, state: ()})


def test_referenced_helper_with_similar_name_emits_no_warning():
    with warnings.catch_warnings(record=True) as caught_warnings:

        class TermsWithHelper(SmallGame):
            @property
            def partner(self): ...

            def story(self, viewer):
                yield self.partner

    assert caught_warnings == []


def test_bid_accepts_registered_integral_type():
    class Int64:
        def __int__(self):
            return 3

    Integral.register(Int64)
    assert expect(make_move(spades.new_game(1), Int64())).moves == (3,)


@for_each_game
def test_view_json_reports_turn_and_scores_to_every_seat(new_game):
    for game in list_game_states(new_game(1), 1)[::-5]:
        for seat in Seat:
            payload = json.loads(view_json(game.view(seat)))
            is_secret = (
                game.terms.name == "hearts" and len(game.moves) == 12 and seat is not game.turn
            )
            turn = None if is_secret or game.is_over else game.turn.name.lower()
            assert (payload["turn"], payload["is_over"]) == (turn, game.is_over)
            assert tuple(payload["scores"]) == game.scores


def test_match_view_includes_last_trick_and_scores_after_hand():
    first = hearts.new_match(1)
    end = expect(play_game(first.current, [random_move] * 4, 1))
    match = expect(replay_moves(first, end.moves))
    for seat in Seat:
        payload = json.loads(view_json(match.view(seat)))
        assert tuple(payload["scores"]) == tuple(payload["last_hand"]["scores"]) == end.scores
        assert len(payload["last_hand"]["last_trick"]["cards"]) == 4
        assert payload["last_hand"]["winner"] == end.state.winners[-1].name.lower()


def test_seen_by_override_cannot_leak_transferred_card():
    class NoRedaction(SmallGame):
        transfers = TRANSFER_CASES["simultaneous"]

        def seen_by(self, seat):
            return self

    first = NoRedaction().new_game(1)
    assert list(map(str, first.apply_move(first.legal_moves[0]).view(E).bids)) == ["face down"]


def test_legal_bids_receives_hand_after_transfers():
    class CardBidding(SmallGame):
        transfers = TRANSFER_CASES["pick-up"]

        def legal_bids(self, hand):
            return list(hand)

    first = CardBidding().new_game(1)
    assert (len(first.legal_moves), len(first.apply_move(first.legal_moves[0]).legal_moves)) == (
        5,
        4,
    )


def test_bidder_other_than_transfer_source_raises():
    class WrongBidder(SmallGame):
        transfers, bidder = (Transfer.give(N, S, 1),), E

    with pytest.raises(TypeError, match="North must give a card"):
        WrongBidder().new_game(1)


def test_show_raises_when_card_is_not_at_source():
    east_card = max(SmallGame().new_game(1).dealt[E])
    with pytest.raises(ValueError, match="from a location that lacks it"):
        build_terms(Transfer.show(N, east_card)).new_game(1)


def test_seen_by_raises_when_secret_bid_is_dropped():
    class DroppedBids(SuitBidding):
        def seen_by(self, seat):
            return replace(self, bids=())

    first = DroppedBids().new_game(1)
    with pytest.raises(TypeError, match="with None for a secret"):
        first.apply_move(first.legal_moves[0]).view(N)
