"""Heuristic strategies for Hearts. `cautious_card` is simpler, and `choose_card` is stronger."""

from functools import partial

from trickfold.advice.heuristics import (
    find_current_winner,
    find_unseen_cards,
    find_winning_cards,
    is_highest_in_suit,
    is_last_to_play,
)
from trickfold.core.card import Card, Suit
from trickfold.core.hand import ALL_CARDS, Hand
from trickfold.hearts.rules import PENALTY_CARDS, SPADE_QUEEN, Moon, Rules
from trickfold.hearts.scoring import DIAMOND_JACK, count_points
from trickfold.hearts.view import View

MOON_THREAT_THRESHOLD = 8
"""The number of the 14 penalty cards at which one seat is assumed to be shooting the moon."""


def cautious_card(view: View, seed: int) -> Card:
    """Return a low lead, a card under the current winner, or the most dangerous discard."""

    def rate_danger(card: Card) -> tuple[bool, int]:
        return card.value == SPADE_QUEEN.value and card == SPADE_QUEEN, card.value

    if view.is_passing:
        return max(view.legal_plays, key=rate_danger)
    if not view.trick.cards:
        return min(view.legal_plays, key=rate_danger)
    suit_led = view.trick.cards[0].suit
    winning_value = max([card.value for card in view.trick.cards if card.suit is suit_led])
    safe_cards = [
        card
        for card in view.legal_plays
        if card.suit is not suit_led or card.value <= winning_value
    ]
    return (
        max(safe_cards, key=rate_danger) if safe_cards else min(view.legal_plays, key=rate_danger)
    )


def choose_card(view: View) -> Card:
    """Return a card that avoids points, discards dangerous cards, and wins J♦ if it is a bonus."""
    if len(view.legal_plays) == 1:
        return view.legal_plays[0]
    if view.is_passing:
        return max(view.legal_plays, key=partial(rate_danger, view, ALL_CARDS))
    opponent_cards = find_unseen_cards(view)
    if not view.trick.cards:
        return choose_lead(view, opponent_cards)
    if view.legal_plays[0].suit is not view.trick.cards[0].suit:
        return max(view.legal_plays, key=partial(rate_danger, view, opponent_cards))
    return find_moon_stopper(view, opponent_cards) or choose_following_card(view, opponent_cards)


def find_moon_stopper(view: View, opponent_cards: Hand) -> Card | None:
    """Return a card that is sure to win a heart from a seat shooting the moon, or `None`.

    That seat is winning the trick and has every penalty card taken so far, at least
    `MOON_THREAT_THRESHOLD` of them.
    """
    if SPADE_QUEEN in view.trick.cards or not Hand(view.trick.cards) & PENALTY_CARDS:
        return None
    if not isinstance(view.rules, Rules) or view.rules.moon is Moon.IGNORED:
        return None
    penalty_piles = [pile & PENALTY_CARDS for pile in view.piles]
    shooter_cards = penalty_piles[find_current_winner(view)]
    if len(shooter_cards) < MOON_THREAT_THRESHOLD or sum(map(len, penalty_piles)) > len(
        shooter_cards
    ):
        return None
    winning_cards = [
        card for card in find_winning_cards(view, view.legal_plays) if card != SPADE_QUEEN
    ]
    sure_winners = [
        card
        for card in winning_cards
        if is_last_to_play(view) or is_highest_in_suit(card, opponent_cards)
    ]
    return sure_winners[-1] if sure_winners else None


def rate_danger(view: View, opponent_cards: Hand, card: Card) -> int:
    """Return the priority of passing or discarding `card`. Higher is more dangerous to keep."""
    if card == SPADE_QUEEN:
        return 40
    if card.suit is Suit.SPADES and SPADE_QUEEN in opponent_cards:
        return 20 + card.value if card.value > SPADE_QUEEN.value else 0  # low spades are guards
    if (
        _is_jack_bonus_available(view, opponent_cards)
        and card.suit is Suit.DIAMONDS
        and card.value >= DIAMOND_JACK.value
    ):
        return -1 if card == DIAMOND_JACK else 1
    return card.value + 2 if card.suit is Suit.HEARTS else card.value


def _is_jack_bonus_available(view: View, opponent_cards: Hand) -> bool:
    """Return whether J♦ is a bonus and has not been played."""
    return _has_jack_bonus(view) and (DIAMOND_JACK in opponent_cards or DIAMOND_JACK in view.hand)


def _has_jack_bonus(view: View) -> bool:
    """Return whether the rules count J♦ as a bonus."""
    return isinstance(view.rules, Rules) and view.rules.jack_of_diamonds


def choose_lead(view: View, opponent_cards: Hand) -> Card:
    """Return J♦ if it is a bonus and sure to win, otherwise the card least likely to win."""
    if (
        _has_jack_bonus(view)
        and DIAMOND_JACK in view.legal_plays
        and is_highest_in_suit(DIAMOND_JACK, opponent_cards)
    ):
        return DIAMOND_JACK

    def rate_risk(card: Card) -> float:
        opponent_holding = opponent_cards.of_suit(card.suit)
        lower_count = sum(other.value < card.value for other in opponent_holding)
        # Q♠ and the spades that may capture it rate over 20, and a bonus J♦ rates under 0.
        is_costly = not 0 <= rate_danger(view, opponent_cards, card) <= 20
        return (lower_count / len(opponent_holding) if opponent_holding else 1.5) + (
            2 if is_costly else 0
        )

    return min(view.legal_plays, key=rate_risk)


def choose_following_card(view: View, opponent_cards: Hand) -> Card:
    """Return a winner if the trick scores 0 or less, otherwise a card under the current winner."""
    cards = view.trick.cards
    winning_value = max(card.value for card in cards if card.suit is cards[0].suit)
    trick_points = count_points(Hand(cards), view.rules) if isinstance(view.rules, Rules) else 0
    has_jack = _has_jack_bonus(view) and DIAMOND_JACK in view.legal_plays
    if (
        has_jack
        and DIAMOND_JACK.value > winning_value
        and trick_points < 10
        and (is_last_to_play(view) or is_highest_in_suit(DIAMOND_JACK, opponent_cards))
    ):
        return DIAMOND_JACK
    candidates = [card for card in view.legal_plays if not (has_jack and card == DIAMOND_JACK)]
    lower_cards = [card for card in candidates if card.value < winning_value]
    higher_cards = [
        card for card in candidates if card.value > winning_value and card != SPADE_QUEEN
    ]
    if SPADE_QUEEN in lower_cards:
        return SPADE_QUEEN
    if higher_cards and trick_points < 0:
        return higher_cards[-1]
    is_safe_to_win = trick_points == 0 and (is_last_to_play(view) or not view.tricks)
    if higher_cards and (is_safe_to_win or (is_last_to_play(view) and not lower_cards)):
        return max(
            higher_cards + lower_cards if is_safe_to_win else higher_cards,
            key=partial(rate_danger, view, opponent_cards),
        )
    return lower_cards[-1] if lower_cards else (higher_cards or candidates)[0]
