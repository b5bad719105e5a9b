"""The engine's default behaviour for a game that overrides few hooks."""

from dataclasses import dataclass, replace
from itertools import cycle

import pytest
from returns.result import Success

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Hand,
    MatchOf,
    Rule,
    Seat,
    Suit,
    Terms,
    advise,
    expect,
    make_move,
    parse_move,
    play_game,
    possible_games,
    random_move,
    replay_moves,
    start,
    view_of,
)
from trickfold.saving import dumps, loads, view_json


@dataclass(frozen=True)
class Whist(Terms):
    in_order = (FOLLOW_SUIT,)
    partners = True

    def start(self, hands):
        return start(hands, None, self.dealer.next, rules=self)

    def next_hand(self, end):
        return Whist(dealer=self.dealer.next)


def play_randomly(game):
    return expect(play_game(game, [random_move] * 4, 1))


def test_partners_share_trick_total():
    end = play_randomly(Whist().new_game(1))
    north_south_tricks = sum(seat in (Seat.NORTH, Seat.SOUTH) for seat in end.state.winners)
    assert end.scores == (north_south_tricks, 13 - north_south_tricks) * 2


def test_match_preserves_totals_omitted_by_next_hand():
    end = play_randomly(MatchOf(Whist().new_game(1), target=14))
    assert len(end.hands) in (2, 3) and sum(end.scores[:2]) == 13 * len(end.hands)


@pytest.mark.parametrize("invalid_scores", [dict.fromkeys(Seat, 1), (6, 7), 13])
def test_scores_of_invalid_shape_raise_type_error(invalid_scores):
    class InvalidScores(Whist):
        def scores(self, state):
            return invalid_scores

    with pytest.raises(TypeError, match=r"InvalidScores\.scores must give a tuple of four"):
        _ = play_randomly(InvalidScores().new_game(1)).scores


def test_match_scores_exclude_unfinished_hand():
    first = MatchOf(Whist().new_game(1), target=14)
    assert expect(replay_moves(first, play_randomly(first).moves[:51])).scores == (0, 0, 0, 0)


def test_first_trick_rule_is_inactive_after_first_trick():
    opening = Rule("lead a club", lambda state: Hand(DECK[:13]), first_trick_only=True)

    class ClubOpening(Whist):
        in_order = (opening, FOLLOW_SUIT)

    first = ClubOpening().new_game(1)
    later = expect(replay_moves(first, play_randomly(first).moves[:4]))
    assert first.state.rules_in_force == (opening, FOLLOW_SUIT)
    assert later.state.rules_in_force == (FOLLOW_SUIT,)


def test_view_accepts_integer_seat():
    assert Whist().new_game(1).view(2).seat is Seat.SOUTH


@dataclass(frozen=True)
class SuitBidding(Whist):
    """East names a suit that she holds, and only the dealer knows the secret."""

    secret: int | None = 424242

    @property
    def bidder(self):
        return None if self.bids else Seat.EAST

    def legal_bids(self, hand):
        return [max(hand).suit]

    def seen_by(self, seat):
        return self if seat is self.dealer else replace(self, secret=None)


def test_hand_dependent_bid_parses_and_round_trips():
    game = SuitBidding().new_game(1)
    assert expect(parse_move(game, "spades")) is Suit.SPADES
    assert expect(loads(dumps(play_randomly(game)), SuitBidding().new_game)) == play_randomly(game)


def test_view_redacts_terms_used_as_rules():
    view = SuitBidding().new_game(1).apply_move(Suit.SPADES).view(Seat.EAST)
    assert "424242" not in view_json(view) + repr(view)
    assert next(possible_games(view, 1)).view(Seat.EAST) == view


def test_seat_sitting_out_never_wins_match():
    class ThreePlayers(Terms):
        in_order, low_wins, sitting_out = (FOLLOW_SUIT,), True, (Seat.WEST,)

        def start(self, hands):
            return start(hands, None, Seat.NORTH, self, self.sitting_out)

    end = play_randomly(MatchOf(ThreePlayers().new_game(1), target=20))
    assert end.scores[Seat.WEST] == 0 and {end.scores[s] for s in end.winners} == {
        min(end.scores[:3])
    }


def test_match_ends_when_total_equals_target():
    totals = (Whist(totals=(total, 0) * 2) for total in (13, 14))
    assert [terms.ends_match(14) for terms in totals] == [False, True]


def test_notes_include_totals_only_when_nonzero():
    games = (Whist(totals=(total, 0) * 2).new_game(1) for total in (0, 7))
    notes = [list(game.terms.notes(game.view(Seat.NORTH))) for game in games]
    assert notes == [[], ["Totals: North-South 7, East-West 0"]]


def test_view_of_has_no_legal_plays_out_of_turn():
    state = Whist().new_game(1).state
    assert [len(view_of(state, seat).legal_plays) for seat in Seat] == [0, 13, 0, 0]


@pytest.mark.parametrize(("length", "expected"), [(40, "x" * 40), (41, "x" * 40 + "...")])
def test_parse_move_error_truncates_long_input(length, expected):
    assert str(parse_move(SuitBidding().new_game(1), "x" * length).failure()).startswith(
        f"{expected!r} is"
    )


class CardNameBidding(Whist):
    @property
    def bidder(self):
        return None if self.bids else Seat.EAST

    def legal_bids(self, hand):
        return ["Ace of Hearts", "KH", "pass"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("AH", "Ace of Hearts"), ("king of hearts", "KH"), ("QH", "East cannot bid Queen of Hearts")],
)
def test_card_bid_accepts_any_card_notation(text, expected):
    game = CardNameBidding().new_game(1)
    result = parse_move(game, text).bind(lambda bid: make_move(game, bid))
    assert (
        result.map(lambda after: after.moves[0])
        .alt(str)
        .lash(Success)
        .unwrap()
        .startswith(expected)
    )


def test_advice_gives_no_preference_to_random_fallback_strategy():
    view = CardNameBidding().new_game(1).view(Seat.EAST)
    for seed in range(5):
        noisy_scores = cycle([-9, 11])

        def judge(game, _, noisy_scores=noisy_scores):
            return {"Ace of Hearts": 0, "KH": next(noisy_scores), "pass": 0}

        assert advise(view, seed, judge=judge)[0].move == "KH"
