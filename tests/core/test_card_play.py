import pickle
from dataclasses import FrozenInstanceError
from itertools import chain, repeat
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.pipeline import is_successful
from returns.result import Failure, Success

from trickfold import (
    DECK,
    Card,
    DealtTwice,
    Hand,
    HandIsOver,
    IllegalPlay,
    ImpossibleSwap,
    MustFollowSuit,
    NotInDeck,
    NotInHand,
    Num,
    Refused,
    Rule,
    Seat,
    Stopped,
    Suit,
    Trick,
    TrickState,
    WrongHandSizes,
    bridge,
    cards_of,
    deal,
    expect,
    legal_plays,
    play_card,
    play_out,
    random_card,
    replay,
    start,
    swap_hands,
    trace,
    trick_winner,
    view_of,
)

from helpers import parse_hands, parse_single_card, play_cards

N, E, S, W = Seat
trumps = st.sampled_from([*Suit, None])
ENDGAME_HANDS = "AC 3H 4H / 7C 2C 5S / 9H 8H 6S / KS 4D 5D"


def build_endgame(trump=Suit.SPADES, rules=bridge.ASSIGNMENT):
    return expect(bridge.start(parse_hands(ENDGAME_HANDS), trump, N, rules))


@st.composite
def generate_states(draw):
    rules = draw(st.sampled_from([bridge.ASSIGNMENT, bridge.LAWS]))
    seed, leader = draw(st.integers()), draw(st.sampled_from(Seat))
    first = expect(bridge.start(deal(seed), draw(trumps), leader, rules))
    end = expect(play_out(first, [random_card] * 4, seed))
    return expect(replay(first, end.played[: draw(st.integers(0, 52))]))


@given(generate_states())
def test_cards_are_conserved(state):
    assert sorted(chain(state.played, *state.hands), key=DECK.index) == list(DECK)


@given(generate_states())
def test_play_card_accepts_exactly_legal_plays(state):
    assert tuple(c for c in DECK if is_successful(play_card(state, c))) == state.legal_plays


@given(generate_states())
def test_legal_plays_match_specification(state):
    hand, cards = list(state.hands[state.turn]), state.trick.cards
    follows = [c for c in hand if cards and c.suit == cards[0].suit]
    ruffs = [c for c in hand if cards and c.suit == state.trump]
    assert list(legal_plays(iter(hand), state.suit_led, state.trump)) == (follows or ruffs or hand)
    must_ruff = state.rules == bridge.ASSIGNMENT
    assert list(state.legal_plays) == (follows or (must_ruff and ruffs) or hand)


@given(generate_states(), st.integers(0, 3), st.permutations(list(Suit)))
def test_results_are_invariant_under_seat_rotation_and_suit_permutation(state, rotation, suits):
    suit_map = dict(zip(Suit, suits, strict=True))

    def permute_suits(cards):
        return [Card(suit_map[c.suit], c.rank) for c in cards]

    hands = [permute_suits(state.dealt[seat.after(-rotation)]) for seat in Seat]
    leader = state.opening_leader.after(rotation)
    first = expect(bridge.start(hands, suit_map.get(state.trump), leader, state.rules))
    transformed = expect(replay(first, permute_suits(state.played)))
    assert transformed.turn == state.turn.after(rotation)
    assert set(transformed.legal_plays) == set(permute_suits(state.legal_plays))
    assert [len(transformed.taken[seat.after(rotation)]) for seat in Seat] == list(
        map(len, state.taken)
    )


@given(generate_states())
def test_state_is_immutable_hashable_and_picklable(state):
    copy = pickle.loads(pickle.dumps(state))
    assert (copy, hash(copy), copy.legal_plays) == (state, hash(state), state.legal_plays)
    assert swap_hands(state, state.hands) == Success(state)
    for name in ("turn", "hands", "anything"):
        with pytest.raises(FrozenInstanceError):
            setattr(state, name, None)


@pytest.mark.parametrize(
    ("cards", "trump", "winner"),
    [
        ("8C 7C 10C QD", None, N),  # the assignment's example
        ("8C 7C 10C QD", Suit.SPADES, N),
        ("8C 7C 10C 2D", Suit.DIAMONDS, E),
        ("8C 3D AC 2D", Suit.DIAMONDS, W),
        ("2C AS AH AD", None, S),
        ("KC AC QC JC", Suit.CLUBS, W),
        ("9C 10C", None, W),
        ("9C", None, S),
    ],
)
def test_trick_winner(cards, trump, winner):
    assert trick_winner(Trick(S, cards_of(cards)), trump) is winner


@pytest.mark.parametrize("size", [0, 5])
def test_trick_winner_rejects_invalid_trick_size(size):
    with pytest.raises(ValueError, match=f"a trick of {size} cards"):
        trick_winner(Trick(N, DECK[:size]), None)


@pytest.mark.parametrize(
    ("played", "attempted", "error_class", "message"),
    [
        ("AC", "5S", MustFollowSuit, "East must follow suit with one of 7♣ 2♣"),
        ("AC", "KC", NotInHand, "East does not hold the King of Clubs"),
        ("AC", "AC", NotInHand, "East does not hold the Ace of Clubs"),
        ("AC 2C", "9H", bridge.MustTrump, "South cannot follow suit, so must trump with 6♠"),
    ],
)
def test_illegal_play_returns_reason_and_message(played, attempted, error_class, message):
    state = play_cards(build_endgame(), played)
    error = play_card(state, parse_single_card(attempted)).failure()
    assert (error, str(error)) == (
        error_class(state.turn, parse_single_card(attempted), state.legal_plays),
        message,
    )


def test_generic_illegal_play_message_lists_legal_cards():
    assert str(IllegalPlay(N, parse_single_card("2C"), cards_of("AS"))) == "North must play A♠"


def test_invalid_card_fails_with_not_in_hand():
    assert isinstance(play_card(build_endgame(), Card(Suit.CLUBS, Num(14))).failure(), NotInHand)


def test_laws_allow_discard_when_void():
    assert play_cards(build_endgame(rules=bridge.LAWS), "AC 2C").legal_plays == cards_of("8H 9H 6S")


def test_state_is_terminal_after_last_trick():
    end = play_cards(build_endgame(), "AC 2C 6S KS  4D 3H 5S 8H  7C 9H 5D 4H")
    assert (end.is_over, end.legal_plays, end.turn, end.trick) == (True, (), E, Trick(E, ()))
    assert [trick.leader for trick in end.tricks] == [N, W, E]
    assert end.taken == ((), end.tricks[1:], (), end.tricks[:1])
    error = play_card(end, parse_single_card("AC")).failure()
    assert error == HandIsOver(E, parse_single_card("AC"), ())
    assert str(error) == "East cannot play the Ace of Clubs: the hand is over"
    assert (
        str(end) == "Trump: Spades\nThe hand is over\nTricks won: North 0, East 2, South 0, West 1"
    )
    assert repr(end) == "<TrickState after 12 cards, over>"


def test_state_supports_str_repr_and_pattern_matching():
    state = play_cards(build_endgame(None), "AC 2C 6S KS 3H 7C 8H 4D 9H 5D")
    assert str(state).splitlines() == [
        "Trump: No Trump",
        "North: 4♥",
        "East: 5♠",
        "South: -",
        "West: -",
        "Trick 3: South 9♥, West 5♦",
        "North to play",
        "Tricks won: North 1, East 0, South 1, West 0",
    ]
    assert "\nTrick 1\nNorth to play\n" in str(build_endgame())
    assert repr(state) == "<TrickState after 10 cards, North to play>"
    match state:
        case TrickState(_, _, None, Seat.NORTH, Trick(leader, _)):
            assert leader is S
        case _:
            pytest.fail("no match")


def test_has_played_ignores_undealt_cards():
    state = play_cards(build_endgame(), "AC")
    queries = ("AC 2D", "2D", "7C")
    assert [state.has_played(Hand(cards_of(cards))) for cards in queries] == [True, False, False]


def test_replay_failure_reports_index_and_last_valid_state():
    stopped = replay(build_endgame(), cards_of("AC 2C 9H KS")).failure()
    reason = bridge.MustTrump(S, parse_single_card("9H"), cards_of("6S"))
    assert stopped == Stopped(2, play_cards(build_endgame(), "AC 2C"), reason)
    with pytest.raises(Refused, match="move 3: South cannot follow") as raised:
        expect(Failure(stopped))
    assert raised.value.reason == stopped


def test_trace_is_lazy_and_stops_at_first_failure():
    cards = iter(cards_of("AC 2C"))
    assert next(trace(build_endgame(), cards)) == Success(build_endgame())
    assert next(cards) == parse_single_card("AC")
    assert [is_successful(r) for r in trace(build_endgame(), repeat(parse_single_card("AC")))] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("hands", "reason", "message"),
    [
        (parse_hands("AS/KS/QS"), WrongHandSizes((1, 1, 1)), "these hold 1, 1, 1 cards"),
        (parse_hands("AS/KS/QS/JS 2S"), WrongHandSizes((1, 1, 1, 2)), "1, 1, 1, 2"),
        (parse_hands("///"), WrongHandSizes((0, 0, 0, 0)), "1 to 13"),
        ([], WrongHandSizes(()), "hold no cards"),
        ([DECK[:14]] * 4, WrongHandSizes((14,) * 4), "14, 14"),
        (
            parse_hands("AS AS/KS 2C/QS 3C/JS 2C"),
            DealtTwice(cards_of("2C AS")),
            "has A♠ 2♣ more than",
        ),
        (
            [[Card(Suit.CLUBS, Num(1))], *parse_hands("KS/QS/JS")],
            NotInDeck((Card(Suit.CLUBS, Num(1)),)),
            "has 1♣, which no deck has",
        ),
    ],
)
def test_start_rejects_invalid_deal(hands, reason, message):
    assert bridge.start(map(iter, hands), None, N) == Failure(reason)
    assert message in str(reason)


def test_invalid_trump_raises_value_error():
    with pytest.raises(ValueError, match="'Stars' is not a valid Suit"):
        bridge.start(deal(1), "Stars", N)
    with pytest.raises(ValueError, match="a Suit or None; got 'spades'"):
        trick_winner(Trick(N, DECK[:4]), "spades")


@pytest.mark.parametrize("non_card", ["AC", cards_of("AC")])
def test_play_card_rejects_non_card(non_card):
    with pytest.raises(TypeError, match="is not a Card"):
        play_card(build_endgame(), non_card)


def test_rules_are_not_evaluated_after_last_trick():
    highest = Rule("play high", lambda state: Hand([tuple(state.hand(state.turn))[-1]]))
    first = start(parse_hands("AC / 7C / 9H / KS"), None, N, SimpleNamespace(in_order=(highest,)))
    assert play_cards(expect(first), "AC 7C 9H KS").is_over


def test_swap_hands_preserves_played_cards():
    state = play_cards(build_endgame(), "AC 2C 6S")
    hands = parse_hands("9H 8H / 7C 5S / 3H 4D / KS 4H 5D")
    swapped = expect(swap_hands(state, hands))
    assert (swapped.hands, swapped.trick) == (tuple(map(Hand, hands)), state.trick)
    assert swapped.trump is Suit.SPADES


@pytest.mark.parametrize(
    ("hands", "detail"),
    [
        ("3H 4H / 9H 5S / 7C 8H / KS 4D 5D", "move 3: South must follow suit with 7♣"),
        ("3H / 4H 7C 5S / 9H 8H / KS 4D 5D", "each seat must keep its number of cards"),
        ("3H AC / 7C 5S / 9H 8H / KS 4D 5D", "they must hold exactly the unplayed cards"),
    ],
)
def test_swap_hands_rejects_inconsistent_hands(hands, detail):
    reason = swap_hands(play_cards(build_endgame(), "AC 2C 6S"), parse_hands(hands)).failure()
    assert reason == ImpossibleSwap(detail)
    assert str(reason) == f"these hands do not fit the play so far: {detail}"


def test_view_is_independent_of_hidden_cards():
    state = play_cards(build_endgame(), "AC")
    other = expect(swap_hands(state, parse_hands("9H 4D / 7C 2C 5S / 3H KS 6S / 8H 4H 5D")))
    hand, trick = Hand(cards_of("7C 2C 5S")), Trick(N, cards_of("AC"))
    view = view_of(state)
    assert view == view_of(other)
    assert (view.seat, view.hand, view.legal_plays) == (E, hand, cards_of("2C 7C"))
    assert (view.trick, view.tricks, view.trump) == (trick, (), Suit.SPADES)


def test_play_out_fails_on_illegal_strategy_choice():
    def choose_highest(view, seed):
        return list(view.hand)[-1]

    def choose_lowest(view, seed):
        return view.legal_plays[0]

    error = play_out(
        build_endgame(), [choose_lowest, choose_highest, choose_lowest, choose_lowest], 1
    ).failure()
    assert error == MustFollowSuit(E, parse_single_card("5S"), cards_of("2C 7C"))


def test_play_out_raises_on_invalid_strategies():
    with pytest.raises(TypeError, match="North's strategy gave 'AC'"):
        play_out(build_endgame(), [lambda view, seed: "AC"] * 4, 1)
    with pytest.raises(ValueError, match="must have 4 items, one per seat; got 3"):
        play_out(build_endgame(), [random_card] * 3, 1)


@given(st.integers(), st.integers(0, 52))
def test_play_out_is_deterministic_when_resumed(seed, stop):
    first = expect(bridge.start(deal(seed), Suit.CLUBS, N))
    end = expect(play_out(first, [random_card] * 4, seed))
    assert play_out(expect(replay(first, end.played[:stop])), [random_card] * 4, seed) == Success(
        end
    )
