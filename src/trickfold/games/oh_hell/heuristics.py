"""The heuristic strategy for Oh Hell."""

from trickfold.advice.heuristics import (
    choose_card_to_lose,
    choose_card_to_win,
    find_unseen_cards,
    find_winning_cards,
    is_highest_in_suit,
    is_last_to_play,
)
from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.engine import views
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyTerms

type View = views.View[AnyTerms]


def choose_move(view: View, upcard: Card | None) -> Move:
    """Return a bid, or a card that tries to win until the bid is made and ducks afterwards.

    Tricks that the hand is certain to win count towards the bid.
    """
    if view.legal_bids:
        return choose_bid(view)
    if len(view.legal_plays) == 1:
        return view.legal_plays[0]
    tricks_needed = view.terms.bid_by[view.seat] - view.tricks_won[view.seat]
    unseen_cards = find_unseen_cards(view).remove(upcard) if upcard else find_unseen_cards(view)
    if tricks_needed < 0:  # the bonus is lost, and each trick is still worth a point
        return choose_card_to_win(view, partners=False)
    if tricks_needed <= count_sure_tricks(view, unseen_cards):
        return choose_card_to_lose(view)
    return choose_aggressive_card(view)


def choose_aggressive_card(view: View) -> Card:
    """Return the highest winner in the suit led if others play later, or else a cheap winner."""
    trick_cards, winning_cards = view.trick.cards, find_winning_cards(view, view.legal_plays)
    if (
        trick_cards
        and winning_cards
        and winning_cards[0].suit is trick_cards[0].suit
        and not is_last_to_play(view)
    ):
        return winning_cards[-1]
    return choose_card_to_win(view, partners=False)


def count_sure_tricks(view: View, unseen_cards: Hand) -> int:
    """Return the number of trumps in the hand that no card in `unseen_cards` beats.

    Each of them wins a trick, even if that exceeds the bid.
    """
    return sum(
        card.suit is view.trump and is_highest_in_suit(card, unseen_cards) for card in view.hand
    )


def choose_bid(view: View) -> int:
    """Return the legal bid that is nearest to the expected number of tricks."""
    expected_tricks = sum(estimate_win_probability(view, card) for card in view.hand)
    legal_bids = [candidate for candidate in view.legal_bids if isinstance(candidate, int)]
    return min(legal_bids, key=lambda candidate: abs(candidate - expected_tricks))


def estimate_win_probability(view: View, card: Card) -> float:
    """Return a rough probability that `card` wins a trick. A trump's is higher in a small hand."""
    if card.suit is view.trump:
        return min(1.0, 0.2 + card.value / 16 - len(view.hand) / 50)
    return {14: 0.8, 13: 0.5, 12: 0.2}.get(card.value, 0.0)
