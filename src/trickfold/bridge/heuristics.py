"""The heuristic card-play strategy for bridge, based on the standard maxims for beginners."""

from toolz import unique

from trickfold.advice.heuristics import (
    MIN_HONOUR_VALUE,
    find_current_winner,
    find_higher_cards,
    find_winning_cards,
    get_highest_card,
    get_seat_to_play,
    is_highest_in_suit,
    is_last_to_play,
)
from trickfold.bridge.auction import Auction
from trickfold.bridge.leads import choose_lead
from trickfold.bridge.play_context import PlayContext, build_play_context, count_sure_tricks
from trickfold.core.card import Card
from trickfold.engine.views import AnyView


def choose_card(view: AnyView, auction: Auction | None) -> Card:
    """Return the card to play in `view`. `auction` is `None` in the assignment's game."""
    if len(view.legal_plays) == 1:
        return view.legal_plays[0]
    context = build_play_context(view)
    if not view.trick.cards:
        return choose_lead(context, auction)
    if not context.hand.of_suit(view.trick.cards[0].suit):
        return choose_ruff_or_discard(context)
    return (choose_second_hand_card, choose_third_hand_card, choose_fourth_hand_card)[
        len(view.trick.cards) - 1
    ](context)


def choose_second_hand_card(context: PlayContext) -> Card:
    """Return the lowest card, except to cover an honour with an honour or win a cheap trick."""
    view = context.view
    winning_cards = find_winning_cards(view, view.legal_plays)
    led_card = view.trick.cards[0]
    if winning_cards and (
        led_card.value >= MIN_HONOUR_VALUE
        or is_highest_in_suit(winning_cards[0], context.opponent_cards)
    ):
        return winning_cards[0]
    return view.legal_plays[0]


def choose_third_hand_card(context: PlayContext) -> Card:
    """Return a high card, but no higher than necessary, and not one over partner's winner."""
    view = context.view
    led_card, winning_cards = view.trick.cards[0], find_winning_cards(view, view.legal_plays)
    threats = context.left_opponent_cards.of_suit(led_card.suit)
    if not winning_cards:
        return view.legal_plays[0]
    is_partner_now_void = context.partner_cards and not context.partner_cards.of_suit(led_card.suit)
    if is_partner_now_void and is_highest_in_suit(view.legal_plays[0], context.opponent_cards):
        return winning_cards[
            0
        ]  # every card is a winner, so overtake to gain the lead and cash them

    def count_higher_threats(card: Card) -> int:
        return sum(threat.value > card.value for threat in threats)

    best_card = min(winning_cards, key=count_higher_threats)
    if find_current_winner(view) is view.trick.leader and count_higher_threats(
        led_card
    ) <= count_higher_threats(best_card):
        return view.legal_plays[0]
    return best_card


def choose_fourth_hand_card(context: PlayContext) -> Card:
    """Return the lowest winning card, or the lowest card if none wins or partner is winning."""
    view = context.view
    winning_cards = (
        []
        if find_current_winner(view) is get_seat_to_play(view).partner
        else find_winning_cards(view, view.legal_plays)
    )
    return (winning_cards or view.legal_plays)[0]


def choose_ruff_or_discard(context: PlayContext) -> Card:
    """Return the lowest winning trump, unless partner is sure to win the trick.

    Otherwise return the lowest card of the suit that costs least to discard from.
    """
    view = context.view
    ruffs = find_winning_cards(view, context.hand.of_suit(view.trump)) if view.trump else []
    if ruffs and not _is_partner_sure_to_win(context):
        return ruffs[0]

    def rate_discard_cost(card: Card) -> tuple[bool, bool, bool, int]:
        holding = context.hand.of_suit(card.suit)
        top_card = get_highest_card(holding)
        is_guard = (
            top_card.value > MIN_HONOUR_VALUE
            and len(holding) == len(find_higher_cards(top_card, context.opponent_cards)) + 1
        )
        tricks_if_kept, tricks_if_discarded = (
            count_sure_tricks(cards, context, card.suit)
            for cards in (holding, holding.remove(card))
        )
        return card.suit is view.trump, tricks_if_discarded < tricks_if_kept, is_guard, card.value

    lowest_of_each_suit = unique(view.legal_plays, key=lambda card: card.suit)
    return min(lowest_of_each_suit, key=rate_discard_cost)


def _is_partner_sure_to_win(context: PlayContext) -> bool:
    """Return whether partner is winning the trick with a card that no higher one can follow."""
    view = context.view
    if find_current_winner(view) is not get_seat_to_play(view).partner:
        return False
    return is_last_to_play(view) or is_highest_in_suit(
        view.trick.cards[-2], context.left_opponent_cards
    )
