"""Notes, verdicts and narration, in small positions with known results."""

from dataclasses import replace

import pytest

from trickfold import (
    DECK,
    Hand,
    Seat,
    Suit,
    bridge,
    cards_of,
    expect,
    hearts,
    play_game,
    replay_moves,
    spades,
)

from helpers import parse_hands

SUITS = [DECK[low : low + 13] for low in range(0, 52, 13)]


def play_first_legal_moves(game):
    return expect(play_game(game, [lambda view, seed: view.legal_moves[0]] * 4, 0))


def list_notes(game):
    return list(game.terms.notes(game.view(Seat.NORTH)))


@pytest.mark.parametrize(
    ("calls", "result", "score"),
    [
        ("7C P P P", "13 tricks, made", 1440),
        ("5C P P P", "13 tricks, made with 2 over", 440),
        ("1NT P P P", "0 tricks, down 7", -350),
    ],
)
def test_bridge_verdict_reports_result_and_score(calls, result, score):
    final_game = play_first_legal_moves(
        expect(replay_moves(expect(bridge.game_from(SUITS)), bridge.calls_of(calls)))
    )
    assert final_game.scores == (score, -score) * 2
    assert list(final_game.terms.verdict(final_game, None)) == [
        f"{calls.split()[0]} by North: {result}",
        f"Scores: North-South {score}, East-West {-score}",
    ]


@pytest.mark.parametrize("rules", [hearts.STANDARD, hearts.ASSIGNMENT])
def test_hearts_verdict_reports_moon_only_under_standard_rules(rules):
    final_game = play_first_legal_moves(expect(hearts.game_from(SUITS, rules, hearts.Pass.HOLD)))
    assert ("North shot the moon." in final_game.terms.verdict(final_game, None)) == (
        rules is hearts.STANDARD
    )
    assert final_game.terms.measures(final_game)["moon"] == "shot"


def test_hearts_notes_report_points_and_hearts_broken():
    hands = parse_hands("2C 3D / 5C 9D / 4C 2H / 8C 3H")
    initial_game = expect(hearts.game_from(hands, passing=hearts.Pass.HOLD))
    early_game, final_game = (
        expect(replay_moves(initial_game, cards_of("2C 5C"))),
        play_first_legal_moves(initial_game),
    )
    assert list_notes(initial_game) == [] and list_notes(early_game)[1] == "Hearts are not broken"
    assert list_notes(final_game) == [
        "Points taken: North 0, East 0, South 0, West 2",
        "Hearts are broken",
    ]
    assert final_game.terms.measures(final_game)["moon"] == "not shot"


def test_spades_scores_are_zero_until_hand_ends():
    initial_game = expect(
        spades.game_from(parse_hands("2C 3D / 5C 9D / 4C 2H / 2S 3H"), dealer=Seat.WEST)
    )
    early_game = expect(replay_moves(initial_game, [1, 1, 1, 1, *cards_of("2C 5C 4C")]))
    later_game = expect(replay_moves(early_game, cards_of("2S")))
    assert [list_notes(game)[1] for game in (early_game, later_game)] == [
        "Spades are not broken",
        "Spades are broken",
    ]
    assert (later_game.scores, play_first_legal_moves(later_game).scores) == (
        (0,) * 4,
        (-20, 20) * 2,
    )


def test_pass_narration_omits_transfers_between_other_seats():
    passes = [card for suit in SUITS for card in suit[-3:]]
    terms = expect(replay_moves(expect(hearts.game_from(SUITS)), passes)).terms
    expected_passes = ["East passes A♦ K♦ Q♦ to South", "North passes A♣ K♣ Q♣ to East"]
    assert list(terms.story(Seat.EAST)) == ["Pass: Left", *expected_passes]
    assert len(list(terms.story(None))) == 5
    partial_pass_game = expect(replay_moves(expect(hearts.game_from(SUITS)), passes[:3]))
    assert list(partial_pass_game.terms.story(None)) == ["Pass: Left"]


def test_assignment_verdict_reports_tricks_only_with_viewer():
    setup = replace(bridge.draw_setup(1), hands=tuple(map(Hand, SUITS)), trump=Suit.SPADES)
    final_game = play_first_legal_moves(bridge.setup_game(setup))
    expected_verdict = ["Tricks won: North 0, East 0, South 0, West 13"]
    assert [list(final_game.terms.verdict(final_game, viewer)) for viewer in (None, Seat.EAST)] == [
        [],
        expected_verdict,
    ]
