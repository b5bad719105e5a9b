"""Properties that hold for every game in the catalog."""

import json
import pickle
from dataclasses import replace
from itertools import chain, islice
from random import Random

import pytest
from returns.pipeline import is_successful
from returns.result import Failure, Success
from toolz import pipe

from trickfold import (
    DECK,
    Card,
    Face,
    Game,
    GameIsOver,
    NotYourTurn,
    Seat,
    belote,
    expect,
    make_move,
    monte_carlo,
    parse_move,
    play_game,
    possible_games,
    random_move,
    replay_moves,
    rule_of_thumb,
    schnapsen,
)
from trickfold.bridge.calls import CALLS
from trickfold.display import show
from trickfold.saving import dumps, loads, view_json

from playthroughs import choose_mixed_move, for_each_game, for_each_match, list_game_states

CANDIDATE_MOVES = (*DECK, *CALLS, *range(-1, 15))


def iter_game_states(new_game, seeds=3):
    return chain.from_iterable(list_game_states(new_game(seed), seed) for seed in range(seeds))


@for_each_game
def test_make_move_accepts_exactly_legal_moves(new_game):
    games = list(iter_game_states(new_game))
    candidates = {*CANDIDATE_MOVES, *(move for game in games for move in game.legal_moves)}
    for game in games:
        results = {move: make_move(game, move) for move in candidates}
        assert {move for move in candidates if is_successful(results[move])} == set(
            game.legal_moves
        )
        assert bool(game.legal_moves) == (not game.is_over) == (game.turn is not None)
        reasons = [result.failure() for result in results.values() if not is_successful(result)]
        assert not [
            reason for reason in reasons[::7] if "seat=" in str(reason)
        ]  # not a dataclass repr


@for_each_game
def test_only_seat_on_turn_has_legal_moves(new_game):
    *games, end = list_game_states(new_game(1), 1)
    for game in games:
        for seat in Seat:
            view, result = game.view(seat), make_move(game, game.legal_moves[0], seat)
            assert (view.seat, view.legal_moves) == (seat, game.legal_moves * (seat is game.turn))
            success = Success(game.apply_move(game.legal_moves[0]))
            assert result == (
                success if seat is game.turn else Failure(NotYourTurn(seat, game.turn))
            )
    assert [end.view(seat).legal_moves for seat in Seat] == [()] * 4
    assert isinstance(make_move(end, DECK[0]).failure(), GameIsOver)


@for_each_game
def test_cards_are_conserved(new_game):
    for game in iter_game_states(new_game):
        dealt = sorted(chain(*game.dealt))
        assert len(set(dealt)) == len(dealt)
        if state := game.state:
            cards = sorted(chain(state.played, *state.hands))
            assert cards == sorted(set(chain(*state.dealt)))
            upcard = getattr(game.terms, "upcard", None)
            assert set(cards) <= {*dealt, upcard, *game.terms.drawn_cards}
            assert len({len(state.dealt[seat]) for seat in state.trick.seats}) == 1


def find_known_cards(seat, game):
    """Return the cards that the rules have revealed to `seat` in `game`."""
    terms, played = game.terms, game.state.played if game.state else ()
    known = {*game.dealt[seat], *played, getattr(terms, "upcard", None)}
    if terms.name == "hearts" and game.state:
        giver = terms.passing.get_giver(seat)
        known |= set(game.moves[3 * giver : 3 * giver + terms.passing.count])
    if terms.name.startswith("bridge") and played and not game.state.rules.must_trump:
        known |= set(game.dealt[game.state.opening_leader.next])
    if terms.name == "skat" and terms.declared and terms.declared.announced == "ouvert":
        known |= set(game.state.dealt[terms.declarer])
    if terms.drawn_cards:  # the cards that `seat` has drawn
        known |= {*game.hand(seat), *(game.state.dealt[seat] if game.state else ())}
        known |= set(terms.drawn_cards if terms.name == "skat" and seat is terms.declarer else ())
    calls = [call for _, call in terms.said]
    known |= {card for call in calls if isinstance(call, schnapsen.Marry) for card in call.cards}
    if schnapsen.EXCHANGE in calls:
        known.add(Card(terms.upcard.suit, Face.JACK))
    if belote.BELOTE in calls:
        known |= {Card(terms.trump, Face.KING), Card(terms.trump, Face.QUEEN)}
    return known


def rebuild_game(game, hands, drawn_cards):
    return replace(game.first.terms, drawn_cards=tuple(drawn_cards)).game_from(hands)


@pytest.mark.slow
@for_each_game
def test_view_is_independent_of_hidden_cards(new_game):
    random, compared = Random(0), set()
    for game in iter_game_states(new_game, 2):
        played_count = len(game.state.played) if game.state else -1
        for seat in Seat if played_count < 10 else ():
            hidden = [card for card in game.terms.deck if card not in find_known_cards(seat, game)]
            swapped = random.sample(hidden, len(hidden) if played_count < 1 else 3)
            permutation = dict(zip(swapped, random.sample(swapped, len(swapped)), strict=True))
            hands = [[permutation.get(card, card) for card in hand] for hand in game.dealt]
            moves = [permutation.get(move, move) for move in game.moves]
            drawn = [permutation.get(card, card) for card in game.terms.drawn_cards]
            other = rebuild_game(game, hands, drawn).bind(lambda g, m=moves: replay_moves(g, m))
            if is_successful(other) and (other := other.unwrap()) != game:
                assert other.view(seat) == game.view(seat)
                assert view_json(other.view(seat)) == view_json(game.view(seat))
                assert show(other.view(seat)) == show(game.view(seat))
                compared.add(played_count)
    assert compared >= {0, 1, 5} | ({-1} if new_game(0).state is None else set())


@for_each_game
def test_view_does_not_contain_seed(new_game):
    seed = 0x123456789ABC
    for game in list_game_states(new_game(seed), 1)[::5]:
        pickled_views = pickle.dumps([game.view(seat) for seat in Seat])
        assert seed.to_bytes(6, "little") in pickle.dumps(game)
        assert seed.to_bytes(6, "little") not in pickled_views


@for_each_game
def test_game_round_trips_through_pickle_and_save(new_game):
    for game in list_game_states(new_game(5), 5)[::3]:
        copy = pickle.loads(pickle.dumps(game))
        assert isinstance(game, Game) and (copy, hash(copy)) == (game, hash(game))
        assert loads(dumps(game)) == Success(game) == replay_moves(new_game(5), game.moves)
        unseeded_game = expect(
            game.terms.game_from(game.dealt).bind(lambda g, m=game.moves: replay_moves(g, m))
        )
        assert "seed" not in json.loads(dumps(unseeded_game))
        assert loads(dumps(unseeded_game)) == Success(game)


@for_each_game
def test_legal_moves_round_trip_through_view_json(new_game):
    for game in list_game_states(new_game(2), 2)[:-1]:
        texts = json.loads(view_json(game.view(game.turn)))["legal_moves"]
        for variants in (texts, [f" {text.lower()} " for text in texts]):
            assert tuple(expect(parse_move(game, text)) for text in variants) == game.legal_moves
        assert "banana" in str(parse_move(game, "banana").failure())


@for_each_game
def test_play_game_is_deterministic_when_resumed(new_game):
    games = list_game_states(new_game(3), 3)
    assert {expect(play_game(game, [choose_mixed_move] * 4, 3)) for game in games[::2]} == {
        games[-1]
    }


@for_each_game
def test_invalid_move_arguments_are_rejected(new_game):
    game = new_game(1)
    for non_move in ("QS", (DECK[0],)):
        with pytest.raises(TypeError, match="parse_move"):
            make_move(game, non_move)
    with pytest.raises(TypeError, match="expect"):
        make_move(Success(game), DECK[0])
    assert not is_successful(make_move(game, True))
    assert not is_successful(play_game(game, [lambda view, seed: 99] * 4, 1))


@for_each_game
def test_show_renders_every_game_state(new_game):
    for game in list_game_states(new_game(4), 4)[::4]:
        assert all(str(seat) in show(game).text for seat in Seat)
        assert "<svg" in show(game.view(Seat.WEST)).svg


@for_each_match
@pytest.mark.parametrize("strategy", [random_move, rule_of_thumb])
def test_match_terminates_and_sums_hand_scores(new_match, strategy):
    end = expect(play_game(new_match(1), [strategy] * 4, 1))
    assert end.is_over and end.winners and all(hand.is_over for hand in end.hands)
    assert end.scores == tuple(map(sum, zip(*(hand.scores for hand in end.hands), strict=True)))
    totals = [end.scores[seat] for seat in end.current.terms.seats]
    assert end.scores[end.winners[0]] == (min if end.low_wins else max)(totals)
    assert len({hand.dealt for hand in end.hands}) == len(end.hands)
    middle = expect(replay_moves(new_match(1), end.moves[: len(end.moves) // 2]))
    assert middle.winners == () and loads(dumps(end)) == Success(end)
    assert play_game(expect(loads(dumps(middle))), [strategy] * 4, 1) == Success(end)


@for_each_game
@pytest.mark.slow
def test_sampled_games_match_view_and_replay_from_deal(new_game):
    for index, game in enumerate(iter_game_states(new_game, 2)):
        for seat in Seat if len(game.moves) < 13 else [Seat(index % 4)]:
            one, other = islice(possible_games(game.view(seat), index), 2)
            assert one.view(seat) == other.view(seat) == game.view(seat)
            first = expect(one.terms.game_from(one.dealt))
            assert replay_moves(first, one.moves) == Success(one)
            assert one != other or len(game.moves) > 15


@for_each_game
def test_monte_carlo_returns_legal_move_in_every_phase(new_game):
    for game in list_game_states(new_game(1), 1)[:-1:9]:
        assert monte_carlo(game.view(game.turn), 1, samples=1) in game.legal_moves


@for_each_game
def test_optimized_legal_plays_match_rule_pipeline(new_game):
    for state in filter(None, (game.state for game in iter_game_states(new_game, seeds=2))):
        stages = [rule.given(state) for rule in state.rules_in_force]
        piped = tuple(pipe(state.hand(state.turn), *stages))
        assert state.legal_plays == (() if state.is_over else piped)


@for_each_game
def test_view_json_has_same_keys_in_every_phase(new_game):
    games = list_game_states(new_game(1), 1)
    payloads = [json.loads(view_json(game.view(Seat.SOUTH))) for game in games]
    assert {frozenset(payload) for payload in payloads} == {frozenset(payloads[0])}
    for game, payload in zip(games, payloads, strict=True):
        if game.state:
            assert payload["tricks_won"] == [game.state.winners.count(seat) for seat in Seat]
            assert payload["hand_sizes"] == [len(hand) for hand in game.state.hands]
