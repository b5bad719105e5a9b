"""Correct student-style solutions to the Hearts and Bridge exercises."""

from helpers import ROOT

HEARTS_PY = """\
from trickfold import Card, Face, Num, Suit

def is_card_valid(card):
    return not isinstance(card.rank, Num) or 2 <= card.value <= 10

def are_all_cards_valid(cards):
    return all(map(is_card_valid, cards))

def card_score(card):
    if card == Card(Suit.SPADES, Face.QUEEN):
        return 13
    if card == Card(Suit.DIAMONDS, Face.JACK):
        return -10
    return 1 if card.suit == Suit.HEARTS else 0

def total_score_of_card_list(cards):
    return sum(map(card_score, cards))

def total_score_of_player_list(players):
    return sum(map(total_score_of_card_list, players))

def total_card_count_for_all_players(players):
    return sum(map(len, players))

def is_correct_total_of_cards(players):
    return total_card_count_for_all_players(players) == 52

def is_shenanigans_detected(players):
    return total_score_of_player_list(players) != 16
"""

BRIDGE_PY = """\
from functools import reduce
from trickfold import Seat, Trick

def legal_plays(hand, suit_led, trump):
    if suit_led is None:
        return hand
    follows = [card for card in hand if card.suit == suit_led]
    trumps = [card for card in hand if card.suit == trump]
    return follows or trumps or hand

def trick_winner(trick, trump):
    led = trick.cards[0].suit
    best = max(trick.cards, key=lambda card: (card.suit == trump, card.suit == led, card.value))
    return Seat((trick.leader + trick.cards.index(best)) % 4)

def tricks_won(leader, trump, played):
    def step(so_far, at):
        lead, won = so_far
        winner = trick_winner(Trick(lead, tuple(played[at : at + 4])), trump)
        return winner, [n + (seat == winner) for seat, n in zip(Seat, won)]

    return reduce(step, range(0, len(played), 4), (leader, [0, 0, 0, 0]))[1]
"""

SOLUTIONS = {
    "hearts.py": HEARTS_PY,
    "bridge.py": BRIDGE_PY,
    "hearts.sml": (ROOT / "sml_parity/hearts.sml").read_text(),
    "bridge.sml": (ROOT / "sml_parity/bridge.sml").read_text(),
}
