"""`possible_games` samples uniformly from exactly the games that brute force enumerates."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, islice

import pytest
from returns.pipeline import is_successful

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Hand,
    Rule,
    Seat,
    Suit,
    Terms,
    bridge,
    cards_of,
    deal,
    euchre,
    expect,
    hearts,
    monte_carlo,
    oh_hell,
    possible_games,
    random_move,
    replay_moves,
    spades,
    start,
    swap_hands,
    view_of,
)
from trickfold.advice.allocation import build_allocation_sampler
from trickfold.catalog import deal_assignment_hand
from trickfold.simulation import compare

from helpers import assert_uniform, parse_hands, parse_single_card, play_cards
from playthroughs import list_game_states

N, E, S, W = Seat
ALL_CARDS = Hand(DECK)


def generate_partitions(cards, sizes):
    if not sizes:
        yield ()
        return
    for subset in map(Hand, combinations(cards, sizes[0])):
        yield from ((subset, *rest) for rest in generate_partitions(cards - subset, sizes[1:]))


def require_highest_card(state):
    hand = state.hands[state.turn]
    return Hand([max(hand.of_suit(state.suit_led) or hand)]) if state.suit_led else ALL_CARDS


def require_high_card_unless_king_held(state):
    """A non-monotonic rule: adding a king to the hand can make another card legal."""
    has_king = any(card.value == 13 for card in state.hand(state.turn))
    return ALL_CARDS if has_king or len(state.tricks) < 10 else Hand(c for c in DECK if c.value > 7)


def require_higher_card(state):
    best = max((c for c in state.trick.cards if c.suit is state.suit_led), default=DECK[0])
    return Hand(card for card in DECK if card > best)


@dataclass(frozen=True)
class CustomTerms(Terms):
    in_order: tuple

    def start(self, hands):
        return start(hands, Suit.SPADES, N, self)


GAMES = {
    "hearts": partial(hearts.new_game, passing=hearts.Pass.ACROSS),
    "spades": spades.new_game,
    "must trump": partial(deal_assignment_hand, rules=bridge.ASSIGNMENT),
    "dummy": bridge.new_game,
    **{
        rule.__name__: CustomTerms((FOLLOW_SUIT, Rule("custom", rule))).new_game
        for rule in (require_highest_card, require_high_card_unless_king_held, require_higher_card)
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_endgame_samples_match_brute_force(name):
    constrained_count = 0
    for seed in range(5):
        game = list_game_states(GAMES[name](seed), seed, random_move)[-9]
        state, viewer = game.state, Seat(seed % 4)
        unseen, viewer_hand = (
            ALL_CARDS - Hand(state.played) - state.hand(viewer),
            state.hand(viewer),
        )
        layouts = [
            (*partition[:viewer], viewer_hand, *partition[viewer:])
            for partition in generate_partitions(unseen, (2, 2, 2))
        ]
        layouts = [hands for hands in layouts if is_successful(swap_hands(state, hands))]
        if name == "hearts":
            passed = Hand(game.view(viewer).passed) & unseen
            layouts = [hands for hands in layouts if passed <= hands[viewer.partner]]
        if name == "dummy":
            dummy = state.opening_leader.next
            layouts = [hands for hands in layouts if hands[dummy] == state.hand(dummy)]
        assert_uniform(
            (sample.state.hands for sample in possible_games(game.view(viewer), seed)), layouts
        )
        constrained_count += len(layouts) < 90
    assert constrained_count >= 2


@pytest.mark.slow
def test_euchre_stock_and_discard_samples_match_brute_force():
    hands = parse_hands("9H 10H AS KS QD / JH JD AC 9S 9D / QH 10C KC 10S AD / KH 9C QC JS 10D")
    first = expect(euchre.game_from(hands, parse_single_card("AH")))
    cards = cards_of("QD JH QH KH 9H JD AD 9C 10H AC 10C QC KS 9S 10S JS AS")
    game = expect(replay_moves(first, [euchre.Make(Suit.HEARTS), *cards]))
    played = [Hand(c for player, c in game.view(E).plays if player is seat) for seat in Seat]
    unseen, layouts = Hand(first.terms.deck) - Hand(cards[1:]) - game.view(E).hand, []
    for north, south, west, discard in generate_partitions(unseen, (1, 1, 1, 1)):
        dealer = (played[N] | north | discard).remove(parse_single_card("AH"))
        dealt = dealer, Hand(hands[E]), played[S] | south, played[W] | west
        moves = [euchre.Make(Suit.HEARTS), *discard, *cards[1:]]
        other = euchre.game_from(dealt, parse_single_card("AH")).bind(
            partial(replay_moves, moves=moves)
        )
        layouts += [other.unwrap()] if is_successful(other) else []
    assert game in layouts and 20 < len(layouts) < 840
    assert_uniform(possible_games(game.view(E), 1), layouts)


def test_card_allocation_is_uniform():
    cards = DECK[:7]
    allowed_locations = dict(
        zip(cards, [(0, 1), (0, 1), (1, 2), (0, 1, 2), (0, 1, 2), (2,), (0, 2)], strict=True)
    )
    layouts = [
        piles
        for piles in generate_partitions(Hand(cards), (2, 2, 3))
        if all(
            index in allowed_locations[card] for index, pile in enumerate(piles) for card in pile
        )
    ]
    assert_uniform(
        map(build_allocation_sampler(allowed_locations, (2, 2, 3)), range(10**6)), layouts
    )
    assert build_allocation_sampler(allowed_locations, (6, 0, 1)) is None


def sample_games(game, seat, count=60):
    return list(islice(possible_games(game.view(seat), 1), count))


@pytest.mark.parametrize("hearts_instead_of_queen", [False, True])
def test_early_heart_lead_constrains_sampled_hand(hearts_instead_of_queen):
    east = "AC" + " AH KH QH JH 10H 9H 8H 7H 6H 5H 4H " + "3H"
    rest = [candidate for candidate in DECK if candidate not in cards_of(east)]
    hands = [rest[0::3], cards_of(east), rest[1::3], rest[2::3]]
    first = expect(
        hearts.game_from(
            hands, hearts.Rules(hearts_instead_of_queen=hearts_instead_of_queen), hearts.Pass.HOLD
        )
    )
    game = expect(replay_moves(first, cards_of("2C AC 3C 4C AH")))
    held = {c for other in sample_games(game, S, 150) for c in other.state.hand(E)}
    assert parse_single_card("QS") not in hands[S] and {
        c for c in held if c.suit is not Suit.HEARTS
    } == ({parse_single_card("QS")} if hearts_instead_of_queen else set())


def test_sampling_infers_no_void_for_seat_sitting_out():
    hands = parse_hands("9C 10C JC QC 9D / AC 10D JD QD KD / 9H 10H JH QH KH / KC 9S 10S JS QS")
    moves = [euchre.PASS, euchre.Make(Suit.HEARTS, alone=True), *cards_of("AC 9H")]
    game = expect(replay_moves(expect(euchre.game_from(hands, parse_single_card("AH"))), moves))
    samples = sample_games(game, E)
    assert not any(other.dealt[S].of_suit(Suit.CLUBS) for other in samples)
    assert any(other.dealt[N].of_suit(Suit.CLUBS) for other in samples)


def test_samples_include_undealt_cards():
    game = oh_hell.new_game(1, cards=2)
    seen = {
        card for other in sample_games(game, N, 100) for hand in other.dealt[1:] for card in hand
    }
    assert Hand(seen) == ALL_CARDS.remove(game.terms.upcard) - game.dealt[N]


def test_sampling_accepts_view_of_trick_state():
    state = play_cards(
        expect(start(parse_hands("AS 2H / KS 3H / 4D 5D / QS 6H"), None, N, bridge.LAWS)),
        "AS KS 4D",
    )
    samples = list(islice(possible_games(view_of(state), 1), 40))
    assert {view_of(other.state) for other in samples} == {view_of(state)}
    assert not any(other.state.hand(S).of_suit(Suit.SPADES) for other in samples)
    endgame = expect(start(parse_hands("AS 2H / KS 3H / 4D 5D / QS 6H"), None, N, hearts.STANDARD))
    assert is_successful(hearts.play_out(endgame, [partial(monte_carlo, samples=2)] * 4, 1))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"legal_moves": cards_of("AS")}, "legal moves would be"),
        ({"hand": Hand(DECK[:20])}, "too few of the hidden cards"),
    ],
)
def test_inconsistent_view_raises_eagerly(overrides, message):
    view = hearts.new_game(1).view(N)
    with pytest.raises(ValueError, match=message):
        possible_games(replace(view, **overrides), 1)


def test_monte_carlo_finds_dominant_move():
    hands = parse_hands("2C 3D / 5C 4D / AC 9D / QS 2D")
    first = expect(
        hearts.game_from(hands, hearts.Rules(points_on_first_trick=True), hearts.Pass.HOLD)
    )
    view = expect(replay_moves(first, cards_of("2C 5C AC"))).view(W)
    assert monte_carlo(view, 1) == parse_single_card("QS")
    bidding_game = expect(
        oh_hell.game_from(parse_hands("2D / AS / 3D / 4D"), parse_single_card("KS"))
    )
    assert monte_carlo(bidding_game.view(E), 1) == 1  # the ace of trumps must win
    with pytest.raises(ValueError, match="whose turn it is"):
        monte_carlo(bidding_game.view(N), 1)


@pytest.mark.slow
def test_monte_carlo_beats_random_and_identical_strategies_tie():
    new_game = partial(oh_hell.new_game, cards=3)
    comparison = expect(compare(new_game, partial(monte_carlo, samples=4), random_move, 25, 1))
    assert comparison.difference.low > 0
    assert comparison.difference.value == pytest.approx(
        comparison.first.value - comparison.second.value
    )
    self_difference = expect(compare(new_game, random_move, random_move, 10, 1)).difference
    assert (self_difference.low, self_difference.high) == (0, 0)


def test_short_deal_is_prefix_of_full_deal():
    assert all(
        short_hand <= full_hand for short_hand, full_hand in zip(deal(3, 5), deal(3), strict=True)
    )
    with pytest.raises(ValueError, match="from 1 to 13 cards, not 14"):
        oh_hell.new_game(1, cards=14)


def test_card_allocation_returns_none_when_infeasible():
    assert build_allocation_sampler(dict.fromkeys(cards_of("2C 3C"), (0,)), (1, 1)) is None


def test_sampled_short_hearts_deal_gives_leader_two_of_clubs():
    game = expect(hearts.game_from(parse_hands("3C / 2C / 4C / 5C"), passing=hearts.Pass.HOLD))
    for sample in islice(possible_games(game.view(N), 1), 20):
        assert cards_of("2C")[0] in sample.state.hand(sample.turn)
