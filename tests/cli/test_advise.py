"""A typed position gives the view that the real game would."""

import json

import pytest

from trickfold import Card, Seat, bridge, cards_of, euchre, expect, hearts, oh_hell, spades
from trickfold.position import view_from

from helpers import parse_single_card, run_trickfold
from playthroughs import list_game_states

HAND = "AS KS 4S 2S AH 9H 3H KD 8D 2D JC 6C 5C"
STARTS = {
    "bridge": lambda seed: bridge.new_game(seed, bridge.Board(seed + 1)),
    "hearts": lambda seed: hearts.new_game(seed, passing=list(hearts.Pass)[seed % 4]),
    "spades": spades.new_game,
    "oh_hell": lambda seed: oh_hell.new_game(seed, oh_hell.Rules(3 + seed % 2), cards=5),
    "euchre": lambda seed: euchre.new_game(seed, dealer=Seat(seed % 4)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", STARTS)
@pytest.mark.parametrize("is_as_dealt", [True, False])
def test_every_position_of_a_real_game(name, is_as_dealt):
    for seed in range(4):
        first = STARTS[name](seed)
        for game in list_game_states(first, seed)[: -1 : 2 if name == "euchre" else 5]:
            seat, view = game.turn, game.view(game.turn)
            heard = [bid for bid in game.terms.bids if not isinstance(bid, Card)]
            own = [bid for bid in view.terms.bids if isinstance(bid, Card)]
            dummy = getattr(view, "dummy", None)
            if dummy is not None and is_as_dealt:
                dummy = game.dealt[view.declarer.partner]
            typed = view_from(
                STARTS[name](seed + 48),  # the same terms, with other cards
                seat,
                game.dealt[seat] if is_as_dealt else view.hand,
                [*heard, *(game.state.played if game.state else ())],
                upcard=getattr(game.terms, "upcard", None),
                dummy=dummy or (),
                passed=getattr(view, "passed", own),
                received=getattr(view, "received", ()),
            )
            assert expect(typed) == view


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("3 4 2 3 7H 2D", "move 6 (2D): South must follow suit"),
        ("3 4 2 3 7H 3H 7H", "move 7 (7H): the 7 of Hearts has been played already"),
        ("3 4 2 3 7H 4H", "move 6 (4H): it is South's turn, and South does not hold"),
        ("3 4 2 3 AH", "move 5 (AH): it is East's turn, but South holds"),
        ("3 4 2 3 7H AH 3C 2H 3H 4H", "move 10 (4H): after what came before, West cannot"),
        ("3 14", "move 2 (14): South cannot bid 14"),
        ("3 4 7H", "move 3 (7H): West must bid now"),
        ("3 4 2 3 3", "move 5 (3): East must play a card"),
        ("3 banana", "move 2 (banana)"),
    ],
)
def test_an_impossible_move_is_named(moves, words):
    assert words in str(view_from(spades.new_game(0), Seat.SOUTH, cards_of(HAND), moves).failure())


@pytest.mark.parametrize(
    ("game", "hand", "more", "words"),
    [
        (spades, HAND[3:], {}, "a hand has 13 cards, and this has 12"),
        (spades, f"{HAND} AS", {}, "A♠ is in the hand twice"),
        (spades, HAND, {"upcard": parse_single_card("2C")}, "no upcard"),
        (spades, HAND, {"dummy": cards_of("2C")}, "there is no dummy"),
        (euchre, "AS KS QS JS 9S", {}, "turned up"),
        (euchre, "AS KS QS JS 9S", {"upcard": parse_single_card("AS")}, "cannot hold A♠"),
        (euchre, "AS KS QS JS 2S", {"upcard": parse_single_card("AH")}, "deck has no 2♠"),
        (hearts, HAND, {"passed": cards_of("AS KS AH")}, "received"),
        (hearts, HAND, {"received": cards_of("2C 3C 4C")}, "cannot have received"),
        (bridge, HAND, {"moves": "P 1S P P P 4H"}, "give West's cards too"),
    ],
)
def test_what_is_missing_or_cannot_be_is_named(game, hand, more, words):
    assert words in str(view_from(game.new_game(0), Seat.SOUTH, cards_of(hand), **more).failure())


def advise(game, *options):
    return run_trickfold("advise", game, "--as", "south", "--samples", 4, *options)


@pytest.mark.parametrize(
    "hand", ["AK42.A93.K82.J65", "s AK42 h A93 d K82 c J65", "♠ A K 4 2 ♥ A 9 3 ♦ K 8 2 ♣ J 6 5"]
)
@pytest.mark.slow
def test_a_hand_by_suit_and_calls_as_people_write_them(hand):
    plain = advise("bridge", "--hand", HAND, "--moves", "1C P")
    assert advise("bridge", "--hand", hand, "--moves", "one ♣-no bid").stdout == plain.stdout != ""


def test_a_dealer_who_leaves_out_the_discard_is_told():
    hand = cards_of("JH JD AH 9C TS")
    found = view_from(
        euchre.new_game(0), Seat.NORTH, hand, "hearts AS KS QS", upcard=parse_single_card("9H")
    )
    assert "give what North passed or discarded" in str(found.failure())


def test_the_table_and_json():
    options = "--hand", HAND.lower(), "--moves", "three, bid 4; 2 nil, 7 hearts"
    assert [line[:2] for line in sorted(advise("spades", *options).stdout.splitlines()[-3:])] == [
        "3♥",
        "9♥",
        "A♥",
    ]
    rows = [json.loads(line) for line in advise("spades", *options, "--json").stdout.splitlines()]
    assert {row["move"] for row in rows} == {"3H", "9H", "AH"} and rows[0]["low"] == 0


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--moves", "3 4 2 3 7H 2D"], 1, "must follow suit"),
        (["--moves", "3 4"], 1, "West's turn, not South's"),
        (["--pass", "left"], 2, "no use for --pass"),
        (["--dummy", "banana"], 2, "not a card"),
    ],
)
def test_refusals(options, status, words):
    done = advise("spades", "--hand", HAND, *options)
    assert (done.returncode, done.stdout) == (status, "") and words in done.stderr
