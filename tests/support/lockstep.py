"""Play the same hands in trickfold and OpenSpiel, and compare them at every step.

python tests/support/lockstep.py 100000
"""

import sys
from collections import Counter
from functools import cache, partial
from itertools import product
from random import Random

import pyspiel

from trickfold import (
    DECK,
    Card,
    Hand,
    Seat,
    Suit,
    bridge,
    euchre,
    expect,
    hearts,
    make_move,
    oh_hell,
    spades,
)
from trickfold.bridge.calls import CALLS

CARD_ACTIONS = {card: (card.value - 2) * 4 + tuple(Suit).index(card.suit) for card in DECK}
DECK_INDEX = {card: index for index, card in enumerate(DECK)}
CALL_ACTIONS = {call: 52 + index for index, call in enumerate(CALLS)}
HEARTS_OPTION_NAMES = {
    "points_on_first_trick": "no_pts_on_first_trick",
    "any_club_opens": "can_lead_any_club",
    "must_break_hearts": "must_break_hearts",
    "queen_breaks_hearts": "qs_breaks_hearts",
    "hearts_instead_of_queen": "can_lead_hearts_instead_of_qs",
    "jack_of_diamonds": "jd_bonus",
    "no_trick_bonus": "avoid_all_tricks_bonus",
}
HEARTS_GAMES = [
    (
        hearts.Rules(
            **dict(zip(HEARTS_OPTION_NAMES, flags, strict=True)), moon=hearts.Moon.OTHERS_GAIN
        ),
        passing,
    )
    for flags in product((False, True), repeat=len(HEARTS_OPTION_NAMES))
    for passing in hearts.Pass
]
PENALTY_CARDS = Hand(c for c in DECK if c.suit is Suit.HEARTS or str(c) == "Queen of Spades")


@cache
def load_open_spiel_hearts(rules):
    options = {
        peer_name: getattr(rules, field_name)
        for field_name, peer_name in HEARTS_OPTION_NAMES.items()
    }
    options["no_pts_on_first_trick"] = not rules.points_on_first_trick
    return pyspiel.load_game("hearts", options)


@cache
def load_open_spiel_bridge(board):
    options = {
        "use_double_dummy_result": False,
        "dealer": int(board.dealer),
        "dealer_vul": board.vulnerability.includes(board.dealer),
        "non_dealer_vul": board.vulnerability.includes(board.dealer.next),
    }
    return pyspiel.load_game("bridge", options)


def apply_deal(peer_state, hands, encode_move=CARD_ACTIONS.get):
    for cards in zip(*hands, strict=True):
        for card in cards:
            peer_state.apply_action(encode_move(card))
    return peer_state


def generate_hands(random, biased_cards=PENALTY_CARDS):
    """Return four hands. In half of the deals one seat gets many `biased_cards`, for rare rules."""
    stacked_cards = random.sample(list(biased_cards), random.choice((0, 0, 0, 9, 12, 13)))
    deck = stacked_cards + random.sample(
        [card for card in DECK if card not in stacked_cards], 52 - len(stacked_cards)
    )
    return random.sample([Hand(deck[offset : offset + 13]) for offset in range(0, 52, 13)], 4)


def assert_same_turn_and_actions(peer_state, seat, actions):
    assert (peer_state.current_player(), peer_state.legal_actions()) == (seat, sorted(actions)), (
        peer_state
    )


def play_in_lockstep(
    game, peer_state, encode_move, choose_move, should_stop=lambda game: game.is_over
):
    """Yield each state of `game`, asserting that both engines agree on turn and legal moves."""
    yield game
    while not should_stop(game):
        assert_same_turn_and_actions(peer_state, game.turn, map(encode_move, game.legal_moves))
        move = choose_move(game)
        peer_state.apply_action_with_legality_check(encode_move(move))
        game = expect(make_move(game, move))
        yield game


def build_random_chooser(random):
    return lambda game: random.choice(game.legal_moves)


def list_covered_rules(coverage):
    return [name for name, is_covered in coverage.items() if is_covered]


def compare_hearts_hand(seed):
    """Compare one hand, and return the names of the rare rules that it covered."""
    random, (rules, passing) = Random(seed), HEARTS_GAMES[seed % len(HEARTS_GAMES)]
    hands, peer_state = generate_hands(random), load_open_spiel_hearts(rules).new_initial_state()
    peer_state.apply_action(passing.value)
    apply_deal(peer_state, hands)
    first = expect(hearts.game_from(hands, rules, passing))
    *games, last = play_in_lockstep(
        first, peer_state, CARD_ACTIONS.get, build_random_chooser(random)
    )
    assert peer_state.is_terminal() and last.scores == tuple(map(peer_state.points, range(4))), (
        peer_state
    )
    states, end = [game.state for game in games if game.state], last.state
    penalty_only_states = [state for state in states if not state.hand(state.turn) - PENALTY_CARDS]
    coverage = {
        "moon": hearts.moon_shooter(end),
        "no-trick bonus": rules.no_trick_bonus and not all(end.taken),
        "only points on the first trick": not rules.points_on_first_trick
        and any(not state.tricks for state in penalty_only_states),
        "only points to lead before hearts are broken": rules.must_break_hearts
        and any(not s.suit_led and not s.has_played(PENALTY_CARDS) for s in penalty_only_states),
    }
    return list_covered_rules(coverage)


def choose_bridge_move(game, random):
    """Return a random move, biased to passes, doubles and low bids to cover all contract types."""
    legal = game.legal_moves
    return random.choice(
        legal if game.state else random.choice([legal[:1], legal[:1], legal[:2], legal[:6], legal])
    )


def compare_bridge_hand(seed):
    random, board = Random(seed), bridge.Board(seed % 16 + 1)
    hands = generate_hands(random)
    peer_state = apply_deal(load_open_spiel_bridge(board).new_initial_state(), hands)
    first = expect(bridge.game_from(hands, board))
    *_, end = play_in_lockstep(
        first,
        peer_state,
        (CARD_ACTIONS | CALL_ACTIONS).get,
        partial(choose_bridge_move, random=random),
    )
    assert peer_state.is_terminal() and tuple(peer_state.returns()) == end.scores, peer_state
    if (contract := end.terms.auction.contract) is None:
        return ["passed out"]
    is_made = bridge.declarer_tricks(end.state) >= 6 + contract.level
    return [contract.doubling.name.lower(), *["slam made"] * (is_made and contract.level > 5)]


@cache
def load_open_spiel_game(name, **options):
    return pyspiel.load_game(name, options)


def encode_spades_move(move):
    return DECK_INDEX[move] if isinstance(move, Card) else 52 + move


def compare_spades_hand(seed):
    """Not compared, as OpenSpiel departs from the rules: a side's bid of over 13, the score of a
    side with a failed nil, bags carried between hands, and a lead once spades are broken. There it
    still forbids a spade, so the spades are left out of the comparison and the lead is forced."""
    random, all_spades = Random(seed), [card for card in DECK if card.suit is Suit.SPADES]
    hands = generate_hands(random, all_spades)
    peer_state = load_open_spiel_game("spades", mercy_threshold=0).new_initial_state()
    apply_deal(peer_state, hands, encode_spades_move)
    game, coverage = expect(spades.game_from(hands, dealer=Seat.WEST)), Counter()
    while not game.is_over:
        legal, state = game.legal_moves, game.state
        if state is None:
            partner_bid = game.moves[-2] if len(game.moves) > 1 else 0
            legal = comparable_moves = [bid for bid in legal if bid + partner_bid <= 13]
            legal = legal[: random.choice((1, 4, 4, 6, 14))]
        elif not state.on_table and any(card.suit is Suit.SPADES for card in state.played):
            assert Hand(legal) == state.hand(state.turn)
            comparable_moves = [card for card in legal if card.suit is not Suit.SPADES] or legal
            coverage["a spade may be led once broken"] += len(comparable_moves) < len(legal)
        else:
            comparable_moves = legal
            coverage["only spades to lead before they are broken"] += (
                not state.on_table and legal[0].suit is Suit.SPADES
            )
        assert_same_turn_and_actions(
            peer_state, game.turn, map(encode_spades_move, comparable_moves)
        )
        move = random.choice(legal)
        peer_state.apply_action(encode_spades_move(move))
        game = expect(make_move(game, move))
    assert peer_state.is_terminal()
    bids, won = game.moves[:4], [game.state.winners.count(seat) for seat in Seat]
    for seat in Seat:
        if not any(bids[member] == 0 < won[member] for member in (seat, seat.partner)):
            assert peer_state.returns()[seat] == game.scores[seat], peer_state
            coverage["nil made"] += bids[seat] == 0
            coverage["ten bags"] += (
                won[seat] + won[seat.partner] - bids[seat] - bids[seat.partner] > 9
            )
    return list_covered_rules(coverage)


def encode_oh_hell_move(move):
    return (
        4 * (move.value - 2) + "CDSH".index(move.suit.letter)
        if isinstance(move, Card)
        else 52 + move
    )


def compare_oh_hell_hand(seed):
    """Not compared: play without the hook, or with no trump. OpenSpiel has neither."""
    random, players = Random(seed), 3 + seed % 2
    size, dealer = random.randint(1, 51 // players), Seat(random.randrange(players))
    first = oh_hell.new_game(seed, oh_hell.Rules(players), size, dealer)
    options = {"players": players, "num_tricks_fixed": size, "points_per_trick": 1}
    peer_state = load_open_spiel_game(
        "oh_hell", off_bid_penalty=False, **options
    ).new_initial_state()
    apply_deal(_apply_actions(peer_state, size, dealer), first.dealt[:players], encode_oh_hell_move)
    peer_state.apply_action(encode_oh_hell_move(first.terms.upcard))
    *games, end = play_in_lockstep(
        first, peer_state, encode_oh_hell_move, build_random_chooser(random)
    )
    assert peer_state.is_terminal() and tuple(peer_state.returns()) == end.scores[:players], (
        peer_state
    )
    has_exact_bid = any(
        end.state.winners.count(seat) == bid for seat, bid in end.terms.bid_by.items()
    )
    is_hooked = len(games[players - 1].legal_moves) == size
    return list_covered_rules(
        {
            "hooked": is_hooked,
            "exact bid": has_exact_bid,
            "one card": size == 1,
            "three players": players == 3,
        }
    )


def _apply_actions(peer_state, *actions):
    for action in actions:
        peer_state.apply_action_with_legality_check(int(action))
    return peer_state


def encode_euchre_move(move):
    if isinstance(move, Card):
        return 4 * (move.value - 9) + tuple(Suit).index(move.suit)
    return 24 if move is euchre.PASS else 25 + tuple(Suit).index(move.suit)


def compare_euchre_hand(seed):
    """OpenSpiel offers going alone only after the discard, and its scores are zero-sum.

    Not compared: discarding the upcard, which it forbids. A dealer who is about to sit out
    discards in OpenSpiel but not in trickfold, which does not affect the result.
    """
    random, stick_the_dealer = Random(seed), bool(seed % 2)
    game = euchre.new_game(seed, euchre.Rules(stick_the_dealer), Seat(random.randrange(4)))
    dealer, upcard = game.terms.dealer, game.terms.upcard
    peer_state = load_open_spiel_game(
        "euchre", stick_the_dealer=stick_the_dealer, allow_lone_defender=False
    ).new_initial_state()
    apply_deal(
        _apply_actions(peer_state, dealer),
        [game.dealt[dealer.after(n)] for n in range(4)],
        encode_euchre_move,
    )
    peer_state.apply_action(encode_euchre_move(upcard))
    while game.turn and not game.terms.made:
        legal = game.legal_moves
        assert_same_turn_and_actions(peer_state, game.turn, set(map(encode_euchre_move, legal)))
        move = random.choice(legal[:1] if random.random() < 0.65 else legal)
        game, _ = (
            expect(make_move(game, move)),
            _apply_actions(peer_state, encode_euchre_move(move)),
        )
    terms = game.terms
    if not terms.made:
        assert peer_state.is_terminal() and tuple(peer_state.returns()) == game.scores
        return ["thrown in"]
    if terms.pass_count < 4:
        discard = random.choice(tuple(game.dealt[dealer]))
        if not game.state:
            assert_same_turn_and_actions(
                peer_state,
                game.turn,
                map(encode_euchre_move, Hand(game.legal_moves).remove(upcard)),
            )
            game = expect(make_move(game, discard))
        _apply_actions(peer_state, encode_euchre_move(discard))
    assert_same_turn_and_actions(peer_state, terms.maker, (29, 30))
    *_, end = play_in_lockstep(
        game,
        _apply_actions(peer_state, 30 - terms.alone),
        encode_euchre_move,
        build_random_chooser(random),
    )
    assert tuple(peer_state.returns()) == tuple(end.scores[s] - end.scores[s.next] for s in Seat), (
        peer_state
    )
    leads = [trick.cards[0] for trick in end.state.tricks]
    return list_covered_rules(
        {
            f"makers score {end.scores[terms.maker]}": True,
            "dealer stuck": stick_the_dealer and terms.pass_count == 7,
            "dealer sits out": dealer in terms.inactive_seats,
            "left bower led": euchre.rules.LEFT_BOWER[terms.trump] in leads,
        }
    )


def compare_hands(compare_hand, count):
    """Return how often each rare rule was covered in `count` hands. Raise on any mismatch."""
    return Counter(name for seed in range(count) for name in compare_hand(seed))


if __name__ == "__main__":
    for compare_hand in (
        compare_hearts_hand,
        compare_bridge_hand,
        compare_spades_hand,
        compare_oh_hell_hand,
        compare_euchre_hand,
    ):
        print(
            compare_hand.__name__,
            "agrees:",
            dict(compare_hands(compare_hand, int(sys.argv[1]))),
            flush=True,
        )
