"""The heuristic strategy for Briscola."""

from trickfold.advice.heuristics import (
    find_current_winner,
    find_winning_cards,
    is_last_to_play,
    make_strength_key,
)
from trickfold.core.card import Card
from trickfold.engine.views import AnyView
from trickfold.games.briscola.rules import POINTS_BY_VALUE

MIN_POINTS_TO_TRUMP = 10


def count_points(*cards: Card) -> int:
    return sum(POINTS_BY_VALUE.get(card.value, 0) for card in cards)


def choose_card(view: AnyView) -> Card:
    """Return a non-trump that wins points, a trump on an ace or a three, or the cheapest card."""
    strength_key = make_strength_key(view)
    plain_cards = [card for card in view.legal_plays if card.suit is not view.trump]

    def compute_cost(card: Card) -> tuple[int, tuple[bool, int]]:
        return count_points(card) + 5 * (card not in plain_cards), strength_key(card)

    cheapest_card = min(view.legal_plays, key=compute_cost)
    if not view.trick.cards:
        return cheapest_card
    if find_current_winner(view) is view.seat.partner:
        return (
            max(plain_cards, key=count_points)
            if plain_cards and is_last_to_play(view)
            else cheapest_card
        )
    winning_cards = find_winning_cards(view, view.legal_plays)
    best_plain_winner = max(
        (card for card in winning_cards if card in plain_cards), key=count_points, default=None
    )
    if best_plain_winner and count_points(best_plain_winner, *view.trick.cards):
        return best_plain_winner
    if winning_cards and count_points(cheapest_card, *view.trick.cards) >= MIN_POINTS_TO_TRUMP:
        return min(winning_cards, key=compute_cost)
    return cheapest_card
