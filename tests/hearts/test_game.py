"""Hearts: legal cards, scoring, passing, views, matches and the cautious strategy."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from trickfold import (
    DECK,
    Hand,
    NotInHand,
    Seat,
    cards_of,
    deal,
    expect,
    hearts,
    play_card,
    play_out,
    random_card,
    start,
)
from trickfold.hearts import Moon, Pass, Rules

from helpers import parse_hands, parse_single_card, play_cards

NORTH, EAST, SOUTH, WEST = Seat
CLUBS, DIAMONDS, HEARTS, SPADES = (DECK[offset : offset + 13] for offset in range(0, 52, 13))
seeds = st.integers()


def start_hand(hands, **options):
    return expect(hearts.start(parse_hands(hands), Rules(**options)))


def format_legal_plays(state):
    return str(Hand(state.legal_plays))


def get_play_error(state, text):
    reason = play_card(state, parse_single_card(text)).failure()
    return type(reason), str(reason)


def test_opening_lead_must_be_two_of_clubs():
    hands = "AS 3C 4C / KS 4H 5C / 2C 9C 9D / JD 5H 6C"
    assert (start_hand(hands).turn, format_legal_plays(start_hand(hands))) == (SOUTH, "2♣")
    assert get_play_error(start_hand(hands), "9C") == (
        hearts.MustOpenWithClub,
        "South must open with 2♣",
    )
    assert format_legal_plays(start_hand(hands, any_club_opens=True)) == "9♣ 2♣"


def test_two_of_clubs_rule_applies_only_to_leader():
    state = expect(start(parse_hands("4C 2D / 2C 9C / 5C 3D / 6C 4D"), None, NORTH, Rules()))
    assert format_legal_plays(play_cards(state, "4C")) == "9♣ 2♣"


def test_start_fails_without_two_of_clubs():
    reason = hearts.start(parse_hands("3C / 4C / 5C / 6C")).failure()
    assert reason == hearts.NoTwoOfClubs() and "nobody holds the 2 of Clubs" in str(reason)


def build_second_seat_state(hand, **options):
    other_cards = [card for card in DECK if card not in hand]
    hands = [other_cards[:13], hand, other_cards[13:26], other_cards[26:]]
    return play_cards(expect(hearts.start(hands, Rules(**options))), "2C")


def test_first_trick_forbids_penalty_cards_unless_forced():
    mixed_hand = (parse_single_card("QS"), *HEARTS[:6], *DIAMONDS[7:])
    assert build_second_seat_state(mixed_hand).legal_plays == DIAMONDS[7:]  # includes J♦
    assert get_play_error(build_second_seat_state(mixed_hand), "QS") == (
        hearts.NoPointsOnFirstTrick,
        "East may not play points to the first trick, so must play one of A♦ K♦ Q♦ J♦ 10♦ 9♦",
    )
    assert len(build_second_seat_state(mixed_hand, points_on_first_trick=True).legal_plays) == 13
    assert len(build_second_seat_state((parse_single_card("QS"), *HEARTS[:12])).legal_plays) == 13


def test_play_card_fails_for_card_not_in_hand():
    state = play_cards(expect(start(parse_hands("4H / 9H / 5H / 6H"), None, NORTH, Rules())), "4H")
    assert get_play_error(state, "4H") == (NotInHand, "East does not hold the 4 of Hearts")


@pytest.mark.parametrize(
    ("discard", "options", "leads"),
    [
        ("9D", {}, "3♦"),
        ("9D", {"must_break_hearts": False}, "A♥ 3♦"),
        ("2H", {}, "A♥ 3♦"),
        ("QS", {}, "A♥ 3♦"),
        ("QS", {"queen_breaks_hearts": False}, "3♦"),
    ],
)
def test_heart_lead_is_legal_once_hearts_are_broken(discard, options, leads):
    state = start_hand("2C 7C 2S 3S / AC KC AH 3D / 3C 2H QS 9D / 4C 8C 4S 5S", **options)
    assert format_legal_plays(play_cards(state, f"2C AC 3C 4C KC {discard} 8C 7C")) == leads


def test_legal_leads_with_only_penalty_cards():
    hands = "2C 2S 3S / AC AH {} / 3C 6S 7S / 4C 4S 5S"

    def build_lead_state(last_card, **options):
        return play_cards(start_hand(hands.format(last_card), **options), "2C AC 3C 4C")

    assert format_legal_plays(build_lead_state("KH")) == "A♥ K♥"
    assert format_legal_plays(build_lead_state("QS", hearts_instead_of_queen=True)) == "Q♠ A♥"
    assert format_legal_plays(build_lead_state("KS", hearts_instead_of_queen=True)) == "K♠"
    assert get_play_error(build_lead_state("QS"), "AH") == (
        hearts.HeartsNotBroken,
        "East may not lead a heart until they are broken, so must lead Q♠",
    )


def play_north_moon(rules):
    state = expect(hearts.start([CLUBS, DIAMONDS, HEARTS, SPADES], rules))
    return expect(play_out(state, [random_card] * 4, 0))


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        (hearts.ASSIGNMENT, (16, 0, 0, 0)),
        (hearts.STANDARD, (0, 26, 26, 26)),
        (hearts.OMNIBUS, (-10, 26, 26, 26)),
        (Rules(moon=Moon.SHOOTER_LOSES), (-36, 0, 0, 0)),
        (Rules(no_trick_bonus=True), (16, -5, -5, -5)),
        (replace(hearts.STANDARD, no_trick_bonus=True), (0, 26, 26, 26)),
    ],
)
def test_moon_scores_depend_on_rules(rules, scores):
    final_state = play_north_moon(rules)
    assert (hearts.hand_scores(final_state), hearts.moon_shooter(final_state)) == (scores, NORTH)


def test_moon_requires_every_penalty_card():
    # North's clubs win three hearts and the queen. Then East's diamonds win the other ten.
    north, west = (
        (*CLUBS[10:], DIAMONDS[0], *SPADES[:9]),
        (*CLUBS[:10], *SPADES[9:10], *SPADES[11:]),
    )
    hands = [north, (*DIAMONDS[1:], parse_single_card("QS")), HEARTS, west]
    rules = replace(hearts.STANDARD, points_on_first_trick=True)
    opening = "2C AC QS 2H  KC 3D 3H 3C  QC 4D 4H 4C  2D AD 5H 5C"
    final_state = expect(
        play_out(play_cards(expect(hearts.start(hands, rules)), opening), [random_card] * 4, 0)
    )
    assert (hearts.hand_scores(final_state), hearts.moon_shooter(final_state)) == (
        (16, 10, 0, 0),
        None,
    )


def test_no_trick_bonus_applies_only_when_hand_is_over():
    state = start_hand("2C 2S / AC AH / 3C 6S / 4C 4S", no_trick_bonus=True)
    assert hearts.hand_scores(play_cards(state, "2C AC 3C 4C")) == (0, 0, 0, 0)
    assert hearts.hand_scores(play_cards(state, "2C AC 3C 4C AH 6S 4S 2S")) == (-5, 1, -5, -5)


def test_pass_giver_depends_on_direction():
    givers = {Pass.LEFT: WEST, Pass.RIGHT: EAST, Pass.ACROSS: SOUTH, Pass.HOLD: NORTH}
    assert {passing: passing.get_giver(NORTH) for passing in Pass} == givers


@given(seeds, st.sampled_from(Pass))
def test_hand_scores_match_assignment_under_default_rules(seed, passing):
    final_state = expect(hearts.play_hand(seed, passing=passing))
    piles = hearts.piles(final_state)
    assert hearts.hand_scores(final_state) == tuple(map(hearts.total_score_of_card_list, piles))
    assert not hearts.is_shenanigans_detected(piles) and not hearts.discrepancies(piles)
    assert pickle.loads(pickle.dumps(final_state)) == final_state


@pytest.mark.parametrize(
    ("passing", "receiver"), [(Pass.LEFT, EAST), (Pass.RIGHT, WEST), (Pass.ACROSS, SOUTH)]
)
def test_pass_cards_transfers_to_receiver(passing, receiver):
    hands = [CLUBS, DIAMONDS, HEARTS, SPADES]
    passed = expect(hearts.pass_cards(hands, passing, [hand[:3] for hand in hands]))
    assert passed[receiver] == Hand((*CLUBS[:3], *hands[receiver][3:]))


@pytest.mark.parametrize("chosen", ["2D 3D", "2D 3D 4D 5D", "2D 2D 3D", "2D 3D AS", ""])
def test_illegal_pass_failure_identifies_seat(chosen):
    hands = [CLUBS, DIAMONDS, HEARTS, SPADES]
    result = hearts.pass_cards(hands, Pass.LEFT, [CLUBS[:3], cards_of(chosen), HEARTS[:3], ()])
    assert result == Failure(hearts.IllegalPass(EAST, cards_of(chosen), 3))
    cards_text = (
        " ".join(passed.short for passed in sorted(cards_of(chosen), key=DECK.index)[::-1])
        or "none"
    )
    count_message = f"East must pass 3 different cards from their hand, not {cards_text}"
    not_held_message = "East does not hold A♠, so cannot pass that"
    assert str(result.failure()) == (not_held_message if "AS" in chosen else count_message)


def test_pass_cards_leaves_hands_unchanged_on_hold():
    assert expect(hearts.pass_cards(deal(1), Pass.HOLD, [()] * 4)) == deal(1)


def record_views(play):
    """Return the result of `play` with random strategies, and every view that they received."""
    views = []

    def record_view(view, seed):
        views.append(view)
        return random_card(view, seed)

    return expect(play([record_view] * 4)), views


def test_view_contains_hand_and_passed_and_received_cards():
    final_state, views = record_views(lambda strategies: hearts.play_hand(5, strategies))
    assert [view.is_passing for view in views] == [True] * 12 + [False] * 52
    assert [view.seat for view in views[:12]] == sorted(list(Seat) * 3)
    for view in views[:12]:
        assert view.hand == deal(5)[view.seat] - Hand(view.passed) == Hand(view.legal_plays)
        assert (view.received, view.trick.cards, view.tricks, view.totals) == ((), (), (), (0,) * 4)
    for index, view in enumerate(views[12:]):
        assert view.hand == final_state.dealt[view.seat] - Hand(final_state.played[:index])
        assert Hand(view.passed) == deal(5)[view.seat] - final_state.dealt[view.seat]
        assert Hand(view.received) == final_state.dealt[view.seat] - deal(5)[view.seat]


@pytest.mark.parametrize("passing", [Pass.LEFT, Pass.HOLD])
def test_illegal_play_failure_identifies_seat(passing):
    north_card = next(iter(deal(1)[NORTH]))
    strategies = [random_card, random_card, lambda view, seed: north_card, random_card]
    reason = hearts.play_hand(1, strategies, passing=passing).failure()
    assert (type(reason), reason.seat, reason.card) == (NotInHand, SOUTH, north_card)


def test_play_match_rotates_pass_and_stops_at_target():
    match, views = record_views(
        lambda strategies: hearts.play_match(3, strategies, hearts.STANDARD)
    )
    openings = [view for view in views if not (view.is_passing or view.tricks or view.trick.cards)]
    left, right, across, hold = Pass.LEFT, Pass.RIGHT, Pass.ACROSS, Pass.HOLD
    assert [view.passing for view in openings[:5]] == [left, right, across, hold, left]
    assert len({view.hand for view in openings}) == len(match.hands)
    assert openings[1].totals == match.hands[0]
    assert max(openings[-1].totals) < 100 <= max(match.totals)
    assert match.totals == tuple(map(sum, zip(*match.hands, strict=True)))
    assert match.hands[0] == hearts.hand_scores(expect(hearts.play_hand(3, rules=hearts.STANDARD)))


def test_match_target_defaults_to_100():
    assert hearts.Match().target == expect(hearts.play_match(1)).target == 100


def test_match_winners_include_tied_seats():
    match = hearts.Match(target=30).after((0, 0, 4, 22))
    assert (match.is_over, match.winners) == (False, ())
    assert match.after((9, 9, 0, 8)).winners == (SOUTH,)
    assert match.after((4, 14, 0, 8)).winners == (NORTH, SOUTH)
    with pytest.raises(ValueError, match="the match is over"):
        match.after((0, 0, 0, 26)).after((0, 0, 0, 26))
    with pytest.raises(ValueError, match="`scores` must have 4 items, one per seat; got 1"):
        match.after((26,))


@pytest.mark.parametrize(
    ("played", "chosen"),
    [("", "2C"), ("2C", "3C"), ("2C 9C", "8C"), ("2C 9C 8C", "QS"), ("2C 9C KC QS", "4D")],
)
def test_cautious_card_avoids_winning_trick(played, chosen):
    hands = "2C 2S 3S / 9C 3C AH / KC 8C 4D / QS AS 5D"
    state = play_cards(start_hand(hands, points_on_first_trick=True), played)
    assert hearts.cautious_card(hearts.view_of(state), 0) == parse_single_card(chosen)


def test_cautious_card_passes_queen_then_high_cards():
    seed = next(seed for seed in range(99) if parse_single_card("QS") in deal(seed)[NORTH])
    final_state = expect(hearts.play_hand(seed, [hearts.cautious_card] * 4))
    passed, kept = (
        deal(seed)[NORTH] - final_state.dealt[NORTH],
        deal(seed)[NORTH] & final_state.dealt[NORTH],
    )
    assert parse_single_card("QS") in passed
    assert min(other.value for other in passed.remove(parse_single_card("QS"))) >= max(
        other.value for other in kept
    )


def test_rules_reject_invalid_moon_type():
    with pytest.raises(TypeError, match="got False"):
        Rules(moon=False)


def test_play_out_continues_from_mid_trick_state():
    state = play_cards(start_hand("2C AC / 5C 9C / 4C QS / 8C 3H"), "2C 5C 4C")
    view = hearts.view_of(state)
    assert (view.seat, view.is_passing, view.totals) == (WEST, False, (0, 0, 0, 0))
    final_state = expect(hearts.play_out(state, [hearts.cautious_card] * 4, 1))
    assert hearts.hand_scores(final_state) == (0, 0, 0, 14)


def test_match_passing_cycles_through_directions():
    sheets = (hearts.Match(hands=((0, 0, 0, 1),) * count) for count in range(5))
    assert [sheet.passing.name for sheet in sheets] == ["LEFT", "RIGHT", "ACROSS", "HOLD", "LEFT"]
