"""Advice and the heuristic strategy in Skat's grand and null."""

import shlex

from trickfold import Seat, advise, cards_of, expect, play_game, rule_of_thumb, skat
from trickfold.display.advice import format_advice_table
from trickfold.position import view_from

from helpers import run_trickfold
from playthroughs import apply_move_texts

UNBEATABLE = cards_of("JC JS JH JD AS 10S AH 10H AD AC")


def test_advise_command_works_in_grand():
    hand, moves = "JC JH AS 10S KS 8S AH 9H 7D 8C", "pass pass 18 hand grand"
    command = f"advise skat --as east --hand '{hand}' --moves '{moves}' --samples 2"
    done = run_trickfold(*shlex.split(command))
    assert done.returncode == 0 and "Expected score" in done.stdout


def test_unbeatable_grand_holds_any_bid():
    view = expect(view_from(skat.new_game(0), Seat.EAST, UNBEATABLE, "170"))
    best = advise(view, seed=1, samples=4)[0]
    assert (best.move, best.score) == (skat.Word.YES, 24 * (4 + 7))


def test_opening_advice_table_has_few_rows():
    game = skat.new_game(3)
    advice = advise(game.view(game.turn), seed=1, samples=1)
    lines = list(format_advice_table(advice, low_wins=False))
    assert len(advice) > 60 and len(lines) <= 9 and "moves are not shown" in lines[-1]


def test_defender_overtakes_to_defeat_null_ouvert():
    north = cards_of("AS KS QS JS 7S AH KH QH JH 10H")
    east = cards_of("10S AD KD QD JD 10D AC KC QC JC")
    south = cards_of("9S 8S 7H 8H 9H 7D 8D 7C 8C 9C")
    first = expect(skat.game_from([north, east, south, ()]))
    game = apply_move_texts(first, "18,pass,pass,hand,null ouvert,10S,9S")
    end = expect(play_game(game, [rule_of_thumb] * 4, seed=1))
    assert end.state.winners == (Seat.NORTH, Seat.SOUTH)
    assert end.state.tricks[1].cards[0] == cards_of("7S")[0]
