"""Contract bridge: the auction, boards, scoring, dummy, claims and `play_board`."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.pipeline import is_successful
from returns.result import Failure, Success

from trickfold import (
    Hand,
    NotInHand,
    Seat,
    Suit,
    bridge,
    deal,
    expect,
    play_game,
    random_card,
    random_move,
    replay_moves,
)
from trickfold.bridge import Action, Auction, Bid, Board, Contract, Doubling, Vulnerability
from trickfold.bridge.calls import CALLS
from trickfold.catalog import deal_assignment_hand

from helpers import parse_hands, parse_single_card, play_cards

NORTH, EAST, SOUTH, WEST = Seat


def replay_auction(calls, dealer=NORTH):
    return bridge.replay_calls(Auction(dealer), bridge.calls_of(calls))


def build_contract(calls, dealer=NORTH):
    return expect(replay_auction(f"{calls} P P P", dealer)).contract


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("1H X 2H", "2H by North"),
        ("1H X XX", "1HXX by North"),
        ("1H P P X", "1HX by North"),
        ("1H X P P XX", "1HXX by North"),
        ("P P P 1NT", "1NT by West"),
        ("1S 2H 2S 3S P 4S", "4S by West"),  # North named spades first, but for the other side
        ("1C P 1NT P 3NT", "3NT by South"),
        ("P", "None"),
    ],
)
def test_contract_is_derived_from_calls(calls, expected):
    assert str(build_contract(calls)) == expected


def test_auction_properties_reflect_calls_so_far():
    auction = expect(replay_auction("P P P", EAST))
    assert (auction.is_over, auction.turn, str(auction)) == (
        False,
        NORTH,
        "East deals: Pass Pass Pass",
    )
    assert expect(replay_auction("1C P P")).contract is None
    assert str(Auction(WEST)) == "West deals: no calls yet"
    assert expect(replay_auction("7NT")).legal_calls == (Action.PASS, Action.DOUBLE)
    assert expect(replay_auction("1C P P P")).legal_calls == ()


@pytest.mark.parametrize(
    ("calls", "reason", "message"),
    [
        ("7NT 1C", bridge.InsufficientBid, "East cannot bid 1C: it does not outrank 7NT"),
        ("1C 1S X 1S", bridge.InsufficientBid, "West cannot bid 1S: it does not outrank 1S"),
        ("X", bridge.CannotDouble, "North cannot double: only an opponent's undoubled bid"),
        ("1C P X", bridge.CannotDouble, "South cannot double"),
        ("1C X X", bridge.CannotDouble, "South cannot double"),
        ("1C X XX X", bridge.CannotDouble, "West cannot double"),
        ("1C XX", bridge.CannotRedouble, "East cannot redouble: only an opponent's standing"),
        ("1C X P XX", bridge.CannotRedouble, "West cannot redouble"),
        ("1C X 1D P XX", bridge.CannotRedouble, "North cannot redouble"),
        ("P P P P 1C", bridge.AuctionIsOver, "North cannot call 1C: the auction is over"),
    ],
)
def test_replay_calls_stops_at_illegal_call(calls, reason, message):
    stopped, (*legal, illegal) = replay_auction(calls).failure(), bridge.calls_of(calls)
    assert (stopped.position, stopped.state.calls) == (len(legal), tuple(legal))
    assert (type(stopped.reason), stopped.reason.call) == (reason, illegal)
    assert str(stopped.reason).startswith(message)


@given(st.lists(st.integers(0, 3), max_size=15))
def test_make_call_accepts_exactly_legal_calls(choices):
    auction = Auction(NORTH)
    for choice in choices:
        accepted = tuple(call for call in CALLS if is_successful(bridge.make_call(auction, call)))
        assert accepted == auction.legal_calls
        if accepted:
            auction = expect(bridge.make_call(auction, accepted[choice % len(accepted)]))
    assert pickle.loads(pickle.dumps(auction)) == auction


def test_parse_call_accepts_abbreviations_and_rejects_invalid_level():
    assert bridge.calls_of("p Dbl rdbl 3n 7S") == (*Action, Bid(3, None), Bid(7, Suit.SPADES))
    assert bridge.calls_of("1N 7N") == (Bid(1, None), Bid(7, None))
    assert bridge.parse_call(" 1c ") == Success(Bid(1, Suit.CLUBS))
    assert str(bridge.parse_call("8C").failure()).startswith("'8C' is not a call")


@pytest.mark.parametrize(
    "invalid_call",
    [
        lambda: Bid(0, None),
        lambda: Bid(8, None),
        lambda: Bid(1, "NT"),
        lambda: Contract(8, None, Doubling.UNDOUBLED, NORTH),
        lambda: Board(0),
        lambda: bridge.calls_of("1Z"),
        lambda: bridge.make_call(Auction(NORTH), "1C"),
        lambda: bridge.duplicate_score(build_contract("1C"), False, 14),
        lambda: bridge.duplicate_score(build_contract("1C"), False, -1),
        lambda: bridge.duplicate_score(build_contract("1C"), Vulnerability.NONE, 7),
        lambda: Contract(4, None, False, NORTH),
        lambda: Contract(4, None, Doubling.DOUBLED, "N"),
    ],
)
def test_invalid_argument_raises(invalid_call):
    with pytest.raises((ValueError, TypeError)):
        invalid_call()


def test_boards_follow_law_2():
    boards = [Board(number) for number in range(1, 33)]
    assert "".join(board.dealer.letter for board in boards) == "NESW" * 8
    cycle = "None NS EW All NS EW All None EW All None NS All None NS EW "
    assert [board.vulnerability.value for board in boards] == (cycle * 2).split()
    vulnerable = [
        "".join(seat.letter for seat in Seat if side.includes(seat)) for side in Vulnerability
    ]
    assert vulnerable == ["", "NS", "EW", "NESW"]


@pytest.mark.parametrize(
    ("calls", "tricks", "scores"),
    [
        ("7S", 13, (1510, 2210)),
        ("6NT", 12, (990, 1440)),
        ("3NT", 9, (400, 600)),
        ("5D", 12, (420, 620)),
        ("4C", 10, (130, 130)),
        ("3H", 11, (200, 200)),
        ("2S X", 9, (570, 870)),
        ("1H X XX", 7, (520, 720)),
        ("1C X XX", 9, (630, 1030)),
        ("4S", 7, (-150, -300)),
        ("4S X", 9, (-100, -200)),
        ("4S X", 5, (-1100, -1400)),
        ("7NT X XX", 0, (-7000, -7600)),
    ],
)
def test_duplicate_score_follows_law_77(calls, tricks, scores):
    assert (
        tuple(
            bridge.duplicate_score(build_contract(calls), is_vulnerable, tricks)
            for is_vulnerable in (False, True)
        )
        == scores
    )


def test_score_ns_is_negated_for_east_west_declarer():
    scores = [bridge.score_ns(build_contract("4S", seat), Vulnerability.EW, 10) for seat in Seat]
    assert scores == [420, -620, 420, -620]


def test_imps_follow_law_78():
    upper_bounds = (
        10,
        40,
        80,
        120,
        160,
        210,
        260,
        310,
        360,
        420,
        490,
        590,
        740,
        890,
        1090,
        1290,
        1490,
    )
    for imps, upper_bound in enumerate((*upper_bounds, 1740, 1990, 2240, 2490, 2990, 3490, 3990)):
        differences = (
            upper_bound,
            upper_bound + 9,
            upper_bound + 10,
            -upper_bound,
        )  # an average need not be a multiple of 10
        assert list(map(bridge.imps, differences)) == [imps, imps, imps + 1, -imps]
    assert (bridge.imps(0), bridge.imps(7600)) == (0, 24)


def test_matchpoints_count_wins_and_ties():
    assert bridge.matchpoints(iter([100, -50, 100, 620, 100])) == (4, 0, 4, 8, 4)


ENDING = parse_hands("AS 2H 3H / 2S KH 4H / 3S AH 5H / 4S 2C 6H")


def test_dummy_is_visible_after_opening_lead():
    state = expect(bridge.start_contract(ENDING, build_contract("1C")))
    assert (build_contract("1C").dummy, state.turn, state.trump) == (SOUTH, EAST, Suit.CLUBS)
    assert (bridge.view_of(state).dummy, bridge.view_of(state).declarer) == (None, NORTH)
    view = bridge.view_of(play_cards(state, "2S"))
    assert (view.seat, view.hand, view.dummy) == (NORTH, Hand(ENDING[NORTH]), Hand(ENDING[SOUTH]))
    assert view.legal_plays == (parse_single_card("3S"),)
    assert str(bridge.view_of(play_cards(state, "2S 3S 4S AS")).dummy) == "A♥ 5♥"


def test_view_has_no_dummy_under_assignment_rules():
    view = bridge.view_of(play_cards(expect(bridge.start(ENDING, None, EAST)), "2S"))
    assert (view.seat, view.declarer, view.dummy) == (SOUTH, None, None)


def test_claim_fails_outside_possible_range():
    state = expect(bridge.start_contract(ENDING, build_contract("1NT")))
    state = play_cards(state, "2S 3S 4S AS  2H KH 5H 6H  4H")
    assert [
        tricks for tricks in range(-1, 5) if bridge.claim(state, tricks) == Success(tricks)
    ] == [1, 2]
    assert bridge.claim(state, 3) == Failure(bridge.ImpossibleClaim(3, 1, 2))
    assert str(bridge.claim(state, 0).failure()).endswith("0 tricks: the play gives 1 to 2")
    assert str(bridge.claim(play_cards(state, "AH 2C 3H"), 1).failure()).endswith(
        "the play gives 2"
    )


def make_scripted_bidders(calls):
    script = bridge.calls_of(calls)
    return [lambda view, seed: script[len(view.auction.calls)]] * 4


def test_play_board_scores_contract_and_skips_dummy_strategy():
    views = []

    def record_view(view, seed):
        views.append(view)
        return random_card(view, seed)

    board = expect(
        bridge.play_board(Board(2), 9, make_scripted_bidders("P 7NT X P P P"), [record_view] * 4)
    )
    trick_count = len(board.state.taken[SOUTH]) + len(board.state.taken[NORTH])
    assert (board.state.dealt, board.score_ns) == (deal(9), 100 - 300 * (13 - trick_count))
    assert [sum(view.seat is seat for view in views) for seat in Seat] == [0, 13, 26, 13]
    assert {(view.auction, view.vulnerability) for view in views} == {
        (board.auction, Vulnerability.NS)
    }


def test_bidder_receives_its_hand_and_distinct_seed():
    observations = []

    def record_and_pass(view, seed):
        observations.append((view.hand, view.vulnerability, seed))
        return Action.PASS

    board = expect(bridge.play_board(Board(5), 9, [record_and_pass] * 4))
    assert (board.state, board.score_ns, board.auction.contract) == (None, 0, None)
    hands, vulnerabilities, seeds = zip(*observations, strict=True)
    assert (hands, set(vulnerabilities), len(set(seeds))) == (deal(9), {Vulnerability.NS}, 4)


def test_illegal_move_failure_identifies_seat():
    assert bridge.play_board(Board(1), 1, make_scripted_bidders("1S 1C")).failure().seat is EAST
    north_card = next(iter(deal(1)[NORTH]))
    strategies = [random_card] * 3 + [lambda view, seed: north_card]
    state = expect(bridge.start(deal(1), None, EAST, bridge.LAWS))
    reason = bridge.play_out(state, strategies, 1).failure()
    assert (type(reason), reason.seat) == (NotInHand, WEST)


def test_play_board_rejects_three_bidders():
    with pytest.raises(ValueError, match="`bidders` must have 4 items, one per seat; got 3"):
        bridge.play_board(Board(1), 1, [bridge.random_call] * 3)


def test_play_board_finishes_with_random_bidders():
    boards = [expect(bridge.play_board(Board(1), seed)) for seed in range(5)]
    assert all(board.auction.is_over and board.state.is_over for board in boards)
    assert len({board.auction for board in boards}) == 5


def test_parse_call_accepts_full_words():
    spellings = ["double", "Redouble", "2 spades", "1 club", "2 S", "3 no trump", "pass"]
    calls = tuple(bridge.parse_call(text).unwrap() for text in spellings)
    assert calls == bridge.calls_of("X XX 2S 1C 2S 3NT P")


def test_narration_reports_passed_out_board():
    final_game = replay_moves(bridge.new_game(1), bridge.calls_of("P P P P")).unwrap()
    assert list(final_game.terms.story(None))[-1] == "Contract: passed out"


def test_assignment_scores_equal_tricks_per_side():
    final_game = play_game(
        deal_assignment_hand(1, bridge.ASSIGNMENT), [random_move] * 4, 1
    ).unwrap()
    north_south_count = sum(seat in (Seat.NORTH, Seat.SOUTH) for seat in final_game.state.winners)
    assert final_game.scores == (north_south_count, 13 - north_south_count) * 2
