"""Play the point-trick games in trickfold and in other engines, and compare every step.

python tests/support/lockstep_points.py 10000

The other engine deals, and trickfold receives the same hands and stock.
"""

import sys
from dataclasses import replace
from functools import cache
from random import Random

import pyspiel
from belote import deck as belote_deck
from belote import game as belote_game
from belote import scoring as belote_scoring
from naipes.games.brisca.state import GameState as Brisca
from naipes.games.brisca.state import Player
from schnapsen import game as vu

from trickfold import (
    Card,
    Hand,
    Seat,
    Suit,
    belote,
    briscola,
    expect,
    make_move,
    replay_moves,
    schnapsen,
    skat,
)

from lockstep import compare_hands, list_covered_rules

N, E, S, W = Seat


def apply_move(game, move):
    return expect(make_move(game, move))


# Briscola for two, against naipes. It has no game for four.


def from_brisca(card):
    value = {10: 11, 11: 12, 12: 13}.get(card.rank, card.rank)
    return Card.from_value(value, tuple(Suit)["OCEB".index(card.suit)])


def compare_briscola_hand(seed):
    random, peer_state, players = Random(seed), Brisca.new(seed), {E: Player.HUMAN, N: Player.AI}

    def get_peer_hand(seat):
        return list(map(from_brisca, peer_state.hand_of(players[seat])))

    *stock, upcard = map(from_brisca, peer_state.deck)
    game = expect(
        briscola.game_from([get_peer_hand(N), get_peer_hand(E), (), ()], upcard, stock=stock)
    )
    while not peer_state.is_finished():
        to_play = (
            peer_state.pending_leader.other() if peer_state.pending_leader else peer_state.leader
        )
        assert (players[game.turn], Hand(game.legal_moves)) == (
            to_play,
            Hand(get_peer_hand(game.turn)),
        )
        card = random.choice(game.legal_moves)
        peer_state.play_card(to_play, get_peer_hand(game.turn).index(card))
        game = apply_move(game, card)
        assert game.scores[:2] == tuple(peer_state.score_of(players[seat]) for seat in (N, E))
        assert game.terms.stock_size == len(peer_state.deck)
    assert game.is_over
    tricks = list(zip(game.state.tricks, game.state.winners, strict=True))
    tricks_lost_by_leader = [trick.cards for trick, winner in tricks if winner is not trick.leader]
    three_on_king = [
        (a.value, b.value) == (13, 3) and a.suit is b.suit for a, b in tricks_lost_by_leader
    ]
    return list_covered_rules(
        {"a three takes a king": any(three_on_king), "60 each": game.scores[N] == 60}
    )


# Schnapsen, against VU Amsterdam's engine. It has no closing, and always leads a marriage's king.
# It counts a marriage only at the seat's next trick, so we add its pending points where they count.

VU_ENGINE = vu.SchnapsenGamePlayEngine()
VU_VALUES = {"TEN": 10, "JACK": 11, "QUEEN": 12, "KING": 13, "ACE": 14}


class ScriptedBot(vu.Bot):
    def get_move(self, perspective, leader_move):
        return self.move


def from_vu(card):
    return Card.from_value(VU_VALUES[card.rank.name], card.suit.name)


def convert_vu_move(move):
    if move.is_marriage():
        return schnapsen.Marry(from_vu(move.king_card).suit)
    return schnapsen.EXCHANGE if move.is_trump_exchange() else from_vu(move.card)


def choose_common_move(game, peer_moves, random):
    peer_move_by_move = {convert_vu_move(move): move for move in peer_moves}
    assert peer_move_by_move.keys() == set(game.legal_moves) - {schnapsen.CLOSE}
    choices = [move for move in game.legal_moves if move in peer_move_by_move]
    move = choices[-1] if random.random() < 0.5 else random.choice(choices)
    return move, peer_move_by_move[move]


def compare_schnapsen_hand(seed):
    random, bots = Random(seed), {E: ScriptedBot(), N: ScriptedBot()}
    deck = VU_ENGINE.deck_generator.shuffle_deck(
        VU_ENGINE.deck_generator.get_initial_deck(), random
    )
    east, north, talon = VU_ENGINE.hand_generator.generateHands(deck)
    peer_state = vu.GameState(vu.BotState(bots[E], east), vu.BotState(bots[N], north), talon, None)
    hands = [list(map(from_vu, hand.get_cards())) for hand in (north, east)]
    *stock, upcard = map(from_vu, talon.get_cards())
    game = expect(schnapsen.game_from([*hands, (), ()], upcard, stock=stock))
    validator = VU_ENGINE.move_validator

    def count_points(bot):
        return bot.score.direct_points + bot.score.pending_points if bot.won_cards else 0

    while not game.is_over:
        assert VU_ENGINE.trick_scorer.declare_winner(peer_state) is None
        assert peer_state.leader.implementation is bots[game.turn]
        move, lead = choose_common_move(
            game, validator.get_legal_leader_moves(VU_ENGINE, peer_state), random
        )
        game = apply_move(game, move)
        if lead.is_marriage():
            marriage_points = VU_ENGINE.trick_scorer.marriage(lead, peer_state).pending_points
            assert game.is_over == (
                bool(peer_state.leader.won_cards)
                and count_points(peer_state.leader) + marriage_points >= 66
            )
            if game.is_over:
                return ["won by a marriage"]
            game = apply_move(game, from_vu(lead.king_card))
        if not lead.is_trump_exchange():
            replies = validator.get_legal_follower_moves(VU_ENGINE, peer_state, lead)
            move, peer_state.follower.implementation.move = choose_common_move(
                game, replies, random
            )
            game = apply_move(game, move)
        peer_state = VU_ENGINE.trick_implementer.play_trick_with_fixed_leader_move(
            VU_ENGINE, peer_state, lead
        )
        for bot in (peer_state.leader, peer_state.follower):
            seat = N if bot.implementation is bots[N] else E
            assert game.terms.count_points(game.state, seat) == count_points(bot)
    peer_state.follower.score = vu.Score(direct_points=count_points(peer_state.follower))
    winner, game_points = VU_ENGINE.trick_scorer.declare_winner(peer_state)
    assert game.scores[:2] == tuple(
        game_points * (bots[s] is winner.implementation) for s in (N, E)
    )
    calls = [call for _, call in game.terms.said]
    return list_covered_rules(
        {
            f"{game_points} game points": True,
            "exchange": schnapsen.EXCHANGE in calls,
            "marriage in trumps": schnapsen.Marry(upcard.suit) in calls,
            "won by the last trick": winner.score.direct_points < 66,
        }
    )


# Skat, against OpenSpiel: the discard, the turn, the legal cards and the card points. It has no
# auction, no hand games and no game values, and it plays on after a null is lost.

SKAT_CARDS = [
    Card.from_value(value, suit)
    for suit in ("Diamonds", "Hearts", "Spades", "Clubs")
    for value in (7, 8, 9, 12, 13, 10, 14, 11)
]
SKAT_GAMES = ("diamonds", "hearts", "spades", "clubs", "grand", "null")
SKAT_RECIPIENTS = [
    0,
    0,
    0,
    1,
    1,
    1,
    2,
    2,
    2,
    3,
    3,
    *[0] * 4,
    *[1] * 4,
    *[2] * 4,
    0,
    0,
    0,
    1,
    1,
    1,
    2,
    2,
    2,
]
"""The recipient of each card in deal order: a seat index, or 3 for the skat."""
PASS, YES = skat.Word.PASS, skat.Word.YES
AUCTION_BY_DECLARER = {N: [18, YES, PASS, PASS], E: [18, PASS, PASS], S: [PASS, 18, PASS]}
load_open_spiel_skat = cache(lambda: pyspiel.load_game("skat"))


def compare_skat_hand(seed):
    random, peer_state = Random(seed), load_open_spiel_skat().new_initial_state()
    declarer, name = Seat(seed % 3), SKAT_GAMES[seed // 3 % 6]
    deal_actions = random.sample(range(32), 32)
    for action in deal_actions:
        peer_state.apply_action(action)
    for action in [*[32] * declarer, 33 + SKAT_GAMES.index(name)]:
        peer_state.apply_action_with_legality_check(action)
    dealt = list(zip(SKAT_RECIPIENTS, deal_actions, strict=True))
    hands = [
        [SKAT_CARDS[action] for recipient, action in dealt if recipient == seat]
        for seat in (N, E, S)
    ]
    first = expect(skat.game_from([*hands, ()], dealer=S))
    game = expect(replay_moves(first, [*AUCTION_BY_DECLARER[declarer], skat.Word.PICKUP]))
    while not game.is_over:
        if isinstance(game.legal_moves[0], skat.Declaration):
            game = apply_move(game, skat.Declaration(name))
        legal = {SKAT_CARDS[action] for action in peer_state.legal_actions()}
        assert (game.turn, set(game.legal_moves)) == (peer_state.current_player(), legal), (
            peer_state
        )
        card = random.choice(game.legal_moves)
        peer_state.apply_action_with_legality_check(SKAT_CARDS.index(card))
        game = apply_move(game, card)
    if name == "null":
        return ["null won" if game.scores[declarer] > 0 else "null lost"]
    points = round(peer_state.returns()[declarer] * 120 + 60)
    assert peer_state.is_terminal() and game.terms.count_declarer_points(game.state) == points
    assert (game.scores[declarer] > 0) == (points > 60)
    leads = [trick.cards[0] for trick in game.state.tricks]
    return list_covered_rules(
        {
            "grand": name == "grand",
            "a jack led": any(card.value == 11 for card in leads),
            "60 each": points == 60,
            "schneider": points >= 90,
        }
    )


# Belote, against belote-cli. Its seat order is reversed, and it always calls belote. Its
# sequence declarations are removed. Scores are not compared on a tie, where it carries points
# over, or when the belote decides the contract, where it excludes the belote.

BELOTE_VALUES = {"SEVEN": 7, "EIGHT": 8, "NINE": 9, **VU_VALUES}


def from_belote(card):
    return Card.from_value(BELOTE_VALUES[card.rank.name], card.suit.name)


def compare_belote_hand(seed):
    random = Random(seed)
    peer_state = belote_game.start_round(belote_game.new_game(), random)
    seats = [peer_state.dealer]
    for _ in range(3):
        seats.append(seats[-1].next_seat())

    def get_peer_hand(state, seat):
        return Hand(map(from_belote, state.hand_of(seats[seat])))

    hands, upcard = (
        [get_peer_hand(peer_state, seat) for seat in Seat],
        from_belote(peer_state.up_card),
    )
    game, bids_freely = expect(belote.game_from(hands, upcard)), random.random() < 0.5
    while game.turn and not game.state:
        assert seats[game.turn] is peer_state.turn
        bid = (
            random.choice(game.legal_moves) if bids_freely or random.random() < 0.3 else belote.PASS
        )
        peer_bid = None if bid is belote.PASS else belote_deck.Suit[bid.name]
        peer_state, game = belote_game.place_bid(peer_state, peer_bid), apply_move(game, bid)
    if game.is_over:
        assert peer_state.phase is belote_game.Phase.DEAL
        return ["thrown in"]
    stock = [
        c
        for seat in (E, S, W, N)
        for c in get_peer_hand(peer_state, seat) - hands[seat]
        if c != upcard
    ]
    game = expect(replay_moves(expect(belote.game_from(hands, upcard, stock=stock)), game.moves))
    peer_state, applied_rules = without_sequences(peer_state), set()
    while not game.is_over:
        legal = {from_belote(c): c for c in belote_game.legal_cards(peer_state, peer_state.turn)}
        assert (seats[game.turn], set(game.state.legal_plays)) == (peer_state.turn, legal.keys())
        applied_rules |= {rule.name for rule, _ in game.state.narrowings}
        card = random.choice(game.state.legal_plays)
        if (
            belote.BELOTE in game.legal_moves
            and card.suit is game.state.trump
            and card.value in (12, 13)
        ):
            game = apply_move(game, belote.BELOTE)
        peer_state, game = belote_game.play_card(peer_state, legal[card]), apply_move(game, card)
    result, taker = belote_scoring.score_round(peer_state), game.terms.taker
    margin = result.table_taker_pts - result.table_defender_pts
    with_belote = margin + result.taker_belote - result.defender_belote
    if margin * with_belote > 0:
        expected = result.taker_total, result.defender_total
        assert (game.scores[taker], game.scores[taker.next]) == expected, (
            seed,
            result,
            game.scores,
        )
    return list_covered_rules(
        {
            **dict.fromkeys(applied_rules - {"follow suit"}, True),
            "second round": len(game.terms.bids) > 4,
            "belote": game.terms.who_said(belote.BELOTE),
            "capot": result.is_capot,
            "failed": result.is_failed,
            "a tie": result.is_litige,
        }
    )


def without_sequences(peer_state):
    return replace(peer_state, declarations=(), initial_hands=((),) * 4)


COMPARISONS = (
    compare_briscola_hand,
    compare_schnapsen_hand,
    compare_skat_hand,
    compare_belote_hand,
)

if __name__ == "__main__":
    for compare_hand in COMPARISONS:
        print(
            compare_hand.__name__,
            "agrees:",
            dict(compare_hands(compare_hand, int(sys.argv[1]))),
            flush=True,
        )
