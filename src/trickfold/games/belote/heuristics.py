"""The heuristic strategy for Belote."""

from functools import partial

from trickfold.advice.heuristics import follow_for_points, lead_for_points
from trickfold.core.card import Suit
from trickfold.core.hand import Hand
from trickfold.engine.protocol import Move
from trickfold.engine.views import AnyView
from trickfold.games.belote.rules import BELOTE, PASS, get_card_points

ACE_VALUE = 14
MIN_STRENGTH_TO_TAKE = 42


def choose_move(view: AnyView) -> Move:
    """Return a bid, a card, or `BELOTE` if it is legal and the chosen card belongs to the pair."""
    if view.legal_bids:
        return choose_bid(view)
    get_points = partial(get_card_points, trump=view.trump)
    if view.trick.cards:
        card = follow_for_points(view, get_points, friends=[view.seat.partner])
    else:
        is_taking_side = view.terms.taker in (view.seat, view.seat.partner)
        card = lead_for_points(view, get_points, draws_trumps=is_taking_side)
    is_belote_card = card.suit is view.trump and card.value in (12, 13)
    return BELOTE if view.legal_calls and is_belote_card else card


def evaluate_hand(hand: Hand, trump: Suit) -> int:
    """Return the points of the trumps in `hand`, plus 5 per trump and 10 per non-trump ace."""
    trumps = hand.of_suit(trump)
    ace_count = sum(card.value == ACE_VALUE for card in hand - trumps)
    return sum(get_card_points(card, trump) + 5 for card in trumps) + 10 * ace_count


def choose_bid(view: AnyView) -> Move:
    """Return the strongest legal suit, counting the upcard, or `PASS` if it is too weak."""
    evaluate_with_upcard = partial(evaluate_hand, view.hand.add(view.terms.upcard))
    best_suit = max(
        (suit for suit in view.legal_bids if isinstance(suit, Suit)), key=evaluate_with_upcard
    )
    return best_suit if evaluate_with_upcard(best_suit) >= MIN_STRENGTH_TO_TAKE else PASS
