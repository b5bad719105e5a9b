"""The heuristic strategy for Spades."""

from trickfold.advice.heuristics import (
    choose_card_to_lose,
    find_current_winner,
    find_unseen_cards,
    find_winning_cards,
    is_highest_in_suit,
    is_last_to_play,
    make_strength_key,
)
from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand
from trickfold.engine import views
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyTerms
from trickfold.games.spades.rules import NIL, SPADES

type View = views.View[AnyTerms]
SIDE_SUITS = (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS)


def choose_move(view: View) -> Move:
    """Return a bid, or a card chosen for the nil bids and the contract of the seat's side."""
    if view.legal_bids:
        return choose_bid(view)
    if len(view.legal_plays) == 1:
        return view.legal_plays[0]
    bids, tricks_won, player_seat = view.terms.bid_by, view.tricks_won, view.seat
    if bids[player_seat] == NIL and not tricks_won[player_seat]:
        return choose_card_to_lose(view)
    if bids[player_seat.partner] == NIL and not tricks_won[player_seat.partner]:
        return choose_card_to_cover_nil(view)
    nil_opponents = [
        seat
        for seat in (player_seat.next, player_seat.next.partner)
        if bids[seat] == NIL and not tricks_won[seat]
    ]
    if (
        view.trick.cards and find_current_winner(view) in nil_opponents
    ):  # duck, so that the nil fails
        return choose_card_to_lose(view)
    contract_tricks = sum(
        tricks_won[seat] for seat in (player_seat, player_seat.partner) if bids[seat] != NIL
    )
    is_contract_made = contract_tricks >= bids[player_seat] + bids[player_seat.partner]
    return (
        choose_card_to_lose(view)
        if is_contract_made and not _can_set_opponents(view)
        else choose_aggressive_card(view)
    )


def choose_bid(view: View) -> int:
    """Return a bid slightly below the expected number of tricks.

    Return `NIL` only if the hand is safe for it and the partner, who must cover, has not bid nil.
    """
    hand = Hand(view.hand)
    expected_tricks = estimate_tricks(hand)
    if (
        expected_tricks < 1.9
        and is_safe_for_nil(hand)
        and view.terms.bid_by.get(view.seat.partner) != NIL
    ):
        return NIL
    return min(max(1, round(expected_tricks - 0.35)), len(hand))


def estimate_tricks(hand: Hand) -> float:
    """Return the expected number of tricks for `hand`.

    The estimate counts aces, guarded kings, guarded high spades, long spades and short-suit ruffs.
    """
    spades = hand & SPADES
    side_suits = [hand.of_suit(suit) for suit in SIDE_SUITS]
    ace_count = sum(card.value == 14 for suit in side_suits for card in suit)
    king_count = sum(
        card.value == 13 for suit in side_suits if 2 <= len(suit) <= 5 for card in suit
    )
    high_spade_count = sum(card.value >= 12 and len(spades) > 14 - card.value for card in spades)
    ruff_count = min(
        sum(max(0, 2 - len(suit)) for suit in side_suits), len(spades) - high_spade_count
    )
    return (
        ace_count + 0.8 * king_count + high_spade_count + max(len(spades) - 3, 0.8 * ruff_count, 0)
    )


def is_safe_for_nil(hand: Hand) -> bool:
    """Return whether `hand` has at most 3 spades, none above the jack, and no all-high suit."""
    spades = hand & SPADES
    if len(spades) > 3 or any(card.value > 11 for card in spades):
        return False
    return all(
        hand.select(suit).map(lambda lowest_card: lowest_card.value < 12).value_or(True)
        for suit in Suit
    )


def choose_card_to_cover_nil(view: View) -> Card:
    """Return a card that protects the partner's nil: high before the partner, overtaking after."""
    key, winning_cards = make_strength_key(view), find_winning_cards(view, view.legal_plays)
    has_partner_played = view.seat.partner in view.trick.seats[: len(view.trick.cards)]
    if not has_partner_played:
        is_following = view.trick.cards and view.legal_plays[0].suit is view.trick.cards[0].suit
        if winning_cards and (is_following or not view.trick.cards):
            return max(winning_cards, key=lambda card: card.value)
    return min(winning_cards or view.legal_plays, key=key)


def _can_set_opponents(view: View) -> bool:
    """Return whether the opponents need more tricks and can lose at most two of those remaining.

    Setting them is then worth the additional bags.
    """
    bids, tricks_won = view.terms.bid_by, view.tricks_won
    tricks_needed = sum(
        bids[seat] - tricks_won[seat] for seat in (view.seat.next, view.seat.next.partner)
    )
    return tricks_needed > 0 and len(view.hand) - tricks_needed <= 2


def choose_aggressive_card(view: View) -> Card:
    """Return a card that tries to win the trick. On lead, return a sure winner or a low card.

    When following, win any trick that the partner might lose, with a sure winner if possible.
    """
    key, unseen_cards = make_strength_key(view), find_unseen_cards(view)
    winning_cards = find_winning_cards(view, view.legal_plays)
    sure_winners = [card for card in winning_cards if is_highest_in_suit(card, unseen_cards)]
    if not view.trick.cards:
        return min(sure_winners or view.legal_plays, key=key)
    suit_led = view.trick.cards[0].suit
    if find_current_winner(view) is view.seat.partner:
        partner_card = view.trick.cards[-2]
        is_partner_winning_safely = (
            is_last_to_play(view)
            or partner_card.suit is not suit_led
            or is_highest_in_suit(partner_card, unseen_cards)
        )
        winning_cards = [] if is_partner_winning_safely else winning_cards
    if winning_cards and winning_cards[0].suit is suit_led and not is_last_to_play(view):
        if sure_winners:
            return sure_winners[0]
        is_third_hand = len(view.trick.cards) == 2  # third hand plays high, and second hand low
        return winning_cards[-1] if is_third_hand else view.legal_plays[0]
    return min(winning_cards or view.legal_plays, key=key)
