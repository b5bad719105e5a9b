"""`advise` ranks every legal move and reports confidence intervals."""

import re
from itertools import cycle, islice
from math import inf
from random import Random
from statistics import fmean

import pytest

from trickfold import (
    Seat,
    Terms,
    advise,
    bridge,
    cards_of,
    expect,
    hearts,
    monte_carlo,
    oh_hell,
    play_game,
    possible_games,
    replay_moves,
    rule_of_thumb,
    solve,
    start,
)
from trickfold.advice.judges import evaluate_by_rollout, is_solvable
from trickfold.display.advice import format_advice_table
from trickfold.position import view_from
from trickfold.position.book_notation import parse_hand

from helpers import parse_hands
from playthroughs import for_each_game, list_game_states

VIEW = oh_hell.new_game(1, cards=2).view(Seat.EAST)
HEURISTIC_MOVE = rule_of_thumb(VIEW, 1)
OTHER_MOVE, THIRD_MOVE = (move for move in VIEW.legal_moves if move != HEURISTIC_MOVE)


def build_stub_judge(**values):
    """Return a judge that cycles through the scores in `values` for each named move."""
    moves = {"heuristic": HEURISTIC_MOVE, "other": OTHER_MOVE, "third": THIRD_MOVE}
    streams = {moves[name]: cycle(numbers) for name, numbers in values.items()}
    return lambda game, seed: {move: next(stream) for move, stream in streams.items()}


def test_advice_reports_mean_and_t_interval():
    first, second, third = advise(
        VIEW, 1, samples=6, judge=build_stub_judge(heuristic=[5], other=[1, 3], third=[0])
    )
    assert [(entry.move, entry.score) for entry in (first, second, third)] == [
        (HEURISTIC_MOVE, 5),
        (OTHER_MOVE, 2),
        (THIRD_MOVE, 0),
    ]
    # Student's t for 5 degrees of freedom at the 5% level, Bonferroni-corrected for 3 pairs.
    margin = 3.534 * (6 / 5 / 6) ** 0.5
    assert (second.low, second.high) == pytest.approx((3 - margin, 3 + margin), abs=0.02)
    assert (third.low, third.high, third.is_close, second.is_close) == (5, 5, False, False)


def test_heuristic_move_ranks_first_unless_significantly_worse():
    insignificant = advise(
        VIEW, 1, judge=build_stub_judge(heuristic=[5], other=[-6, 17], third=[0])
    )
    assert [entry.move for entry in insignificant] == [
        HEURISTIC_MOVE,
        OTHER_MOVE,
        THIRD_MOVE,
    ] and insignificant[1].is_close
    significant = advise(VIEW, 1, judge=build_stub_judge(heuristic=[5], other=[6, 7], third=[0]))
    assert [(entry.move, entry.is_usual) for entry in significant[:2]] == [
        (OTHER_MOVE, False),
        (HEURISTIC_MOVE, True),
    ]


def test_interval_is_unbounded_with_one_sample():
    assert advise(VIEW, 1, samples=1)[1].high == inf


def test_advise_raises_when_judge_omits_move():
    with pytest.raises(ValueError, match="every legal move"):
        advise(VIEW, 1, judge=build_stub_judge(heuristic=[1]))


@for_each_game
def test_advice_covers_legal_moves_and_monte_carlo_picks_first(new_game):
    for game in list_game_states(new_game(1), 1)[:-1:17]:
        view = game.view(game.turn)
        advice = advise(view, 3, samples=2)
        assert len(advice) == len(view.legal_moves) and {entry.move for entry in advice} == {
            *view.legal_moves
        }
        assert monte_carlo(view, 3, samples=2) == advice[0].move


def test_hearts_advice_ranks_lowest_score_first():
    rules = hearts.Rules(points_on_first_trick=True)
    first = expect(
        hearts.game_from(parse_hands("2C 3D / 5C 4D / AC 9D / QS 2D"), rules, hearts.Pass.HOLD)
    )
    best, worse = advise(expect(replay_moves(first, cards_of("2C 5C AC"))).view(Seat.WEST), 1)
    assert best.move.short == "Q♠" and best.score <= worse.score


def test_advice_prefers_deals_consistent_with_auction():
    view = expect(replay_moves(bridge.new_game(4), bridge.calls_of("1NT P"))).view(Seat.SOUTH)
    judged = []
    advise(
        view, 1, judge=lambda game, seed: judged.append(game) or dict.fromkeys(view.legal_moves, 0)
    )

    def compute_mean_high_card_points(games):
        return fmean(sum(max(0, card.value - 10) for card in game.dealt[0]) for game in games)

    assert (
        14 <= compute_mean_high_card_points(judged) <= 17
        and compute_mean_high_card_points(islice(possible_games(view, 1), 60)) < 13.5
    )


def test_endgame_is_evaluated_by_solver():
    for seed in range(5):
        game = list_game_states(bridge.setup_game(bridge.draw_setup(seed)), seed)[-19]
        won = game.scores[game.turn]
        assert evaluate_by_rollout(game, 0) == {
            card: won + n for card, n in solve(game.state).items()
        }


def build_noisy_judge(seed, better=None):
    """Return a judge with Gaussian scores: mean 1 for the move `better`, and 0 for the others."""
    rng = Random(seed)
    return lambda game, _: {move: rng.gauss(move == better, 1) for move in game.legal_moves}


def format_advice_rows(advice):
    return list(format_advice_table(advice, low_wins=False))[1:]


@pytest.mark.parametrize(
    "cards", [1, pytest.param(3, marks=pytest.mark.slow), pytest.param(11, marks=pytest.mark.slow)]
)
def test_false_positive_rate_is_at_most_five_percent(cards):
    view = oh_hell.new_game(1, cards=cards).view(Seat.EAST)
    tables = [
        format_advice_rows(advise(view, 1, samples=16, judge=build_noisy_judge(seed)))
        for seed in range(200)
    ]
    assert sum("best" in table[0] for table in tables) <= 10
    assert sum(any("worse" in line for line in table) for table in tables) <= 14


def test_advice_detects_better_move_despite_noise():
    view = oh_hell.new_game(1, cards=7).view(Seat.EAST)
    better = next(move for move in view.legal_moves if move != rule_of_thumb(view, 1))
    results = [
        advise(view, 1, samples=64, judge=build_noisy_judge(seed, better)) for seed in range(10)
    ]
    assert [advice[0].move for advice in results] == [better] * 10
    assert sum("clearly best" in format_advice_rows(advice)[0] for advice in results) >= 8


@pytest.mark.parametrize(("other", "expected_call_count"), [([4, 6], 40), ([0], 10)])
def test_sampling_stops_at_limit_or_on_significance(other, expected_call_count):
    judge, games = build_stub_judge(heuristic=[5], other=other, third=[0]), []
    advise(VIEW, 1, samples=40, judge=lambda game, seed: games.append(game) or judge(game, seed))
    assert len(games) == expected_call_count


def test_equivalent_cards_share_score_and_highest_ranks_first():
    hand = expect(parse_hand("KQJT5.843.A62.74"))
    view = expect(view_from(bridge.new_game(0), Seat.WEST, hand, "P P 1NT P 3NT AP"))
    advice = advise(view, 1)
    assert advice[0].move.short == "K♠"
    assert {entry.move for entry in advice[:4]} == set(cards_of("KS QS JS TS"))
    assert len({(entry.score, entry.low, entry.high) for entry in advice[:4]}) == 1


@pytest.mark.parametrize("seed", range(5))
def test_touching_cards_with_different_points_are_not_equivalent(seed):
    hand, rules = expect(parse_hand("KQ4.9652.J73.A53")), hearts.STANDARD
    template = hearts.new_game(0, rules, hearts.Pass.HOLD)
    view = expect(view_from(template, Seat.SOUTH, hand, "2C 9C AC KC 4S 5S 6S JS AS"))
    queen, king = advise(view, seed)
    assert (queen.move.short, king.move.short) == ("Q♠", "K♠") and queen.score < king.score


@for_each_game
@pytest.mark.slow
def test_inexact_judge_reports_no_move_as_worse(new_game):
    for game in list_game_states(new_game(2), 2)[:-1:23]:
        if not is_solvable(game):
            advice = advise(game.view(game.turn), 1, samples=4)
            assert all(entry.is_close for entry in advice) and "assume" in advice[0].assumes
            assert not re.search("worse|best", " ".join(format_advice_rows(advice)))


def test_no_move_is_marked_usual_without_heuristic_strategy():
    class MinimalTerms(Terms):
        def start(self, hands):
            return start(hands, None, Seat.NORTH, bridge.LAWS)

    game = MinimalTerms().new_game(1)
    advice = advise(game.view(game.turn), 1, samples=2)
    assert not any(entry.is_usual for entry in advice) and "random" in advice[0].assumes


def test_heuristic_declarer_cashes_ten_top_tricks_in_every_sample():
    hand, dummy = (expect(parse_hand(text)) for text in ("AKQJ5.A32.KQJ4.3", "T94.654.A32.8762"))
    template, moves = bridge.new_game(0, bridge.Board(3)), "1S P 2S P 4S P P P KH 4H 7H AH"
    view = expect(view_from(template, Seat.SOUTH, hand, moves, dummy=dummy))
    for game in islice(possible_games(view, 1), 40):
        assert expect(play_game(game, [rule_of_thumb] * 4, 0)).scores[Seat.SOUTH] >= 420


@pytest.mark.parametrize(("rules", "card"), [(hearts.STANDARD, "K♥"), (hearts.ASSIGNMENT, "7♥")])
def test_heuristic_blocks_moon_only_when_rules_reward_it(rules, card):
    """North takes the first eleven tricks, and every point in them. West keeps K♥ 7♥."""
    hands = parse_hands(
        "AC KC QC JC 10C 9C 8C 7C 6C 5C 4C JH AH / 2C 2H 3H 4H 5H 6H 8H QH QS 2S 3S 9H 4S /"
        "3C 5S 6S 7S 8S 9S 10S JS KS AS 2D 10H 3D / 4D 5D 6D 7D 8D 9D 10D JD QD KD AD KH 7H"
    )
    north, east, south, west = hands
    middle_tricks = [hand[index] for index in range(1, 11) for hand in hands]
    played = [east[0], south[0], west[0], north[0], *middle_tricks, north[11], east[11], south[11]]
    game = expect(replay_moves(expect(hearts.game_from(hands, rules, hearts.Pass.HOLD)), played))
    assert rule_of_thumb(game.view(Seat.WEST), 0).short == card
