"""The heuristic strategy for Schnapsen."""

from trickfold.advice.heuristics import find_master_cards, find_winning_cards
from trickfold.core.card import Card
from trickfold.engine.protocol import Move
from trickfold.engine.views import AnyView
from trickfold.games.schnapsen.rules import (
    CLOSE,
    EXCHANGE,
    MARRIAGES,
    POINTS_BY_VALUE,
    WINNING_POINTS,
    Marry,
)


def choose_move(view: AnyView) -> Move:
    """Return a call or a card. Always exchange and marry when it is legal.

    Close the stock when the master trumps alone would bring the seat to `WINNING_POINTS`.
    """
    if view.trick.cards:
        return choose_following_card(view)
    marriages = [call for call in view.legal_calls if isinstance(call, Marry)]
    if EXCHANGE in view.legal_calls:
        return EXCHANGE
    if marriages:
        return max(marriages, key=lambda marriage: marriage.suit is view.trump)
    master_cards = find_master_cards(view, view.legal_plays)
    master_trumps = [card for card in master_cards if card.suit is view.trump]
    reachable_points = view.terms.count_points(view, view.seat) + sum(
        POINTS_BY_VALUE[card.value] + 2 for card in master_trumps
    )
    if CLOSE in view.legal_calls and reachable_points >= WINNING_POINTS:
        return CLOSE
    if master_cards and not view.terms.is_stock_open:
        return max(master_trumps or master_cards, key=lambda card: POINTS_BY_VALUE[card.value])
    return find_cheapest_card(view, list(view.legal_plays))


def choose_following_card(view: AnyView) -> Card:
    """Return the highest winner in the suit led, a trump on an ace or a ten, or a low card.

    A trump is also played if winning the trick reaches `WINNING_POINTS`.
    """
    (led_card,), winning_cards = view.trick.cards, find_winning_cards(view, view.legal_plays)
    if plain_winners := [card for card in winning_cards if card.suit is not view.trump]:
        return max(plain_winners, key=lambda card: POINTS_BY_VALUE[card.value])
    points = view.terms.count_points(view, view.seat) + POINTS_BY_VALUE[led_card.value]
    if deciding_cards := [
        card for card in winning_cards if points + POINTS_BY_VALUE[card.value] >= WINNING_POINTS
    ]:
        return deciding_cards[0]
    return find_cheapest_card(
        view,
        winning_cards
        if winning_cards and POINTS_BY_VALUE[led_card.value] >= 10
        else list(view.legal_plays),
    )


def find_cheapest_card(view: AnyView, cards: list[Card]) -> Card:
    """Return the least valuable of `cards`. Trumps and the cards of a held marriage cost extra."""
    held_marriages = [marriage.cards for marriage in MARRIAGES if marriage.cards <= view.hand]

    def compute_cost(card: Card) -> int:
        is_married = any(card in marriage_cards for marriage_cards in held_marriages)
        return POINTS_BY_VALUE[card.value] + 10 * (card.suit is view.trump) + 20 * is_married

    return min(cards, key=compute_cost)
