import pytest

from trickfold import (
    MustFollowSuit,
    Seat,
    Suit,
    cards_of,
    euchre,
    expect,
    make_move,
    parse_move,
    replay,
    rule_of_thumb,
    start,
)
from trickfold.games.euchre import PASS, Make

from helpers import parse_hands, parse_single_card
from playthroughs import apply_move_texts, list_game_states

N, E, S, W = Seat
HANDS = parse_hands("9C 10C JC QC 9D / JD AC KC 10D QD / 9H AD 9S 10S JS / JH AH KH QH AS")


def build_game(moves, **options):
    game = expect(euchre.game_from(HANDS, parse_single_card("10H"), euchre.Rules(**options)))
    return apply_move_texts(game, moves)


def test_left_bower_follows_suit_as_trump():
    game = build_game("hearts, 9D, JD")
    assert game.legal_moves == cards_of("9H")
    assert isinstance(make_move(game, parse_single_card("AD")).failure(), MustFollowSuit)
    assert build_game("hearts, 9D, 10D, AD, AS, 9C, 9S, QH, 10C").legal_moves == cards_of(
        "KC AC JD QD"
    )


@pytest.mark.parametrize(
    ("cards", "winner"),
    [("AH JD JH KH", S), ("AH JD 9H KH", E), ("9D JS AC 10D", W), ("AD KD JD 9C", S)],
)
def test_trick_winner_with_bowers(cards, winner):
    initial_state = expect(
        start([[played_card] for played_card in cards_of(cards)], Suit.HEARTS, N, euchre.Rules())
    )
    assert expect(replay(initial_state, cards_of(cards))).winners == (winner,)


def test_going_alone_excludes_partner_from_play():
    game = build_game("pass, pass, hearts alone, 9D")
    assert (game.turn, game.view(E).maker, game.view(E).alone) == (S, W, True)
    end = list_game_states(game, 1)[-1]
    assert len(end.state.played) == 15 and end.view(E).hand == end.dealt[E]


@pytest.mark.parametrize(("call", "points"), [("hearts alone", 4), ("hearts", 2)])
def test_march_scores_two_or_four_when_alone(call, points):
    cards = "9S AS 9C JH 10C 9H AH JC 10S KH QC JS QH 9D AD"
    if points == 2:
        cards = "AC 9S AS 9C KC 10S QH 10C JH JC JD 9H AH QC 10D JS KH 9D QD AD"
    assert (
        build_game(f"pass, pass, {call}, 10H, " + ",".join(cards.split())).scores == (0, points) * 2
    )


def test_discard_may_be_upcard_and_is_visible_only_to_dealer():
    game = build_game("hearts, 10H")
    assert game.state.hand(N) == game.dealt[N] and game.view(N).bids[-1] == parse_single_card("10H")
    assert str(build_game("hearts, 9D").view(S).bids[-1]) == "face down"
    assert list(build_game("hearts, 9D").terms.story(N))[-1].endswith("discards the 9 of Diamonds")
    assert "9 of Diamonds" not in " ".join(build_game("hearts, 9D").terms.story(S))


def test_discard_is_skipped_when_dealer_sits_out():
    game = build_game("pass, hearts alone")
    assert (game.turn, game.state.trick.seats) == (E, (E, S, W))


@pytest.mark.parametrize(
    ("pass_count", "call", "reason"),
    [
        (0, Make(Suit.CLUBS), euchre.NotTheUpcardsSuit),
        (4, Make(Suit.HEARTS), euchre.TurnedDown),
        (7, PASS, euchre.DealerIsStuck),
    ],
)
def test_illegal_call_returns_specific_error(pass_count, call, reason):
    assert isinstance(make_move(build_game("pass," * pass_count), call).failure(), reason)


def test_eight_passes_end_hand_without_stick_the_dealer():
    end = build_game("pass," * 8, stick_the_dealer=False)
    assert (end.is_over, end.state, end.scores) == (True, None, (0, 0, 0, 0))


@pytest.mark.parametrize(
    ("hands", "upcard", "expected_message"),
    [
        (HANDS, "2H", "from 9 to ace"),
        (HANDS, "9C", "more than once"),
        ([hand[:4] for hand in HANDS], "10H", "5 cards"),
        ([cards_of("2C 3C 4C 5C 6C"), *HANDS[1:]], "10H", "deck has no"),
    ],
)
def test_game_from_rejects_invalid_deal(hands, upcard, expected_message):
    assert expected_message in str(euchre.game_from(hands, parse_single_card(upcard)).failure())


def test_narration_and_prompt_follow_bidding_phase():
    calling, discarding = build_game("pass").terms, build_game("pass,hearts").terms
    assert list(discarding.story(E)) == ["East says pass", "South says hearts"]
    assert "call" in calling.asking() and "discard" in discarding.asking()
    assert "hearts alone" in str(calling.read_bid("banana", ()).failure())


def test_scores_match_table_for_every_trick_count():
    """The table maps the makers' trick count to the makers' and the defenders' points."""
    points_by_trick_count = {0: (0, 2), 1: (0, 2), 2: (0, 2), 3: (1, 0), 4: (1, 0), 5: (2, 0)}
    seen_trick_counts = set()
    for seed in range(150):
        end = list_game_states(euchre.new_game(seed), seed)[-1]
        maker, alone = end.terms.maker, end.terms.alone
        trick_count = end.state.winners.count(maker) + end.state.winners.count(maker.partner)
        expected_points = (
            (4, 0) if alone and trick_count == 5 else points_by_trick_count[trick_count]
        )
        assert (end.scores[maker], end.scores[maker.next]) == expected_points
        seen_trick_counts.add(trick_count)
    assert seen_trick_counts == set(points_by_trick_count)


@pytest.mark.parametrize(
    ("pass_count", "call"),
    [(0, "pass"), (2, "hearts"), (4, "diamonds"), (5, "spades"), (6, "pass"), (7, "clubs")],
)
def test_heuristic_strategy_makes_suit_with_three_trumps(pass_count, call):
    game = build_game("pass," * pass_count)
    assert str(rule_of_thumb(game.view(game.turn), 0)) == call


@pytest.mark.parametrize(("pass_count", "orientation"), [(3, "up"), (4, "down")])
def test_upcard_is_turned_down_after_first_round(pass_count, orientation):
    game = build_game("pass," * pass_count)
    assert list(game.terms.notes(game.view(N))) == [f"North turned {orientation} 10♥"]


@pytest.mark.parametrize("text", ["Heart", "h", "♥", " HEARTS "])
def test_parse_move_accepts_suit_aliases(text):
    assert expect(parse_move(build_game(""), text)) == Make(Suit.HEARTS)
