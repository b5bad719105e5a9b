"""The heuristic strategy for Euchre."""

from functools import partial

from toolz import concat

from trickfold.advice.heuristics import (
    choose_card_to_win,
    find_master_cards,
    find_unseen_cards,
    find_winning_cards,
    is_last_to_play,
)
from trickfold.core.card import Card, Face, Suit
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.engine import views
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyTerms
from trickfold.games.euchre.calls import PASS, Make
from trickfold.games.euchre.rules import EUCHRE_DECK, LEFT_BOWER

type View = views.View[AnyTerms]
MIN_STRENGTH_TO_MAKE, MIN_STRENGTH_TO_GO_ALONE = 5.5, 8.5


def get_effective_suit(card: Card, trump: Suit) -> Suit:
    """Return `trump` if `card` is the left bower, and otherwise `card.suit`."""
    return trump if card.rank is Face.JACK and card == LEFT_BOWER[trump] else card.suit


def rank_card(card: Card, trump: Suit) -> tuple[bool, int]:
    """Return whether `card` is a trump, and its value. The two bowers have values 16 and 15."""
    is_trump = get_effective_suit(card, trump) is trump
    if is_trump and card.rank is Face.JACK:
        return True, 16 if card.suit is trump else 15
    return is_trump, card.value


def choose_move(view: View, upcard: Card, maker: Seat | None) -> Move:
    """Return a call, a discard or a card to play, according to the phase of `view`."""
    if view.trump is None:
        return choose_call(view, upcard)
    if view.legal_bids:
        return choose_discard(Hand(view.hand), view.trump)
    if view.trick.cards:
        return choose_following_card(view, view.trump)
    return choose_lead(
        view, view.trump, upcard, is_making_side=maker in (view.seat, view.seat.partner)
    )


def evaluate_hand(hand: Hand, trump: Suit) -> float:
    """Return the sum of the card weights of `hand`, with `trump` as the trump suit.

    The bowers weigh 3 and 2.5, the ace of trumps 2, other trumps 1.5, and other aces 1.
    """

    def evaluate_card(card: Card) -> float:
        is_trump, rank_value = rank_card(card, trump)
        if is_trump:
            return {16: 3, 15: 2.5, 14: 2}.get(rank_value, 1.5)
        return 1 if rank_value == 14 else 0

    return sum(map(evaluate_card, hand))


def choose_call(view: View, upcard: Card) -> Move:
    """Return a `Make` of the strongest suit, or `PASS` if that suit is weak and passing is legal.

    `upcard` counts towards the strength of the dealer's side.
    """
    hand, dealer = Hand(view.hand), view.terms.dealer

    def evaluate_suit(suit: Suit) -> float:
        if suit is not upcard.suit:
            return evaluate_hand(hand, suit)
        if view.seat is dealer:
            hand_with_upcard = hand.add(upcard)
            return evaluate_hand(
                hand_with_upcard.remove(choose_discard(hand_with_upcard, suit)), suit
            )
        upcard_weight = 0.4 if view.seat.partner is dealer else -0.4
        return evaluate_hand(hand, suit) + upcard_weight * evaluate_hand(Hand([upcard]), suit)

    best_suit = max(
        (bid.suit for bid in view.legal_bids if isinstance(bid, Make)), key=evaluate_suit
    )
    if evaluate_suit(best_suit) < MIN_STRENGTH_TO_MAKE and PASS in view.legal_bids:
        return PASS
    return Make(
        best_suit,
        alone=evaluate_suit(best_suit) >= MIN_STRENGTH_TO_GO_ALONE
        or has_top_trumps_and_ace(hand, best_suit),
    )


def has_top_trumps_and_ace(hand: Hand, trump: Suit) -> bool:
    """Return whether `hand` has the three highest trumps and a non-trump ace.

    A partner adds almost nothing to such a hand.
    """
    card_ranks = [rank_card(card, trump) for card in hand]
    return {(True, 16), (True, 15), (True, 14), (False, 14)} <= set(card_ranks)


def choose_discard(hand: Hand, trump: Suit) -> Card:
    """Return the card of `hand` to discard, keeping trumps and aces.

    Among the other cards a singleton is preferred, because the void allows a ruff.
    """

    def rank_for_keeping(card: Card) -> tuple[bool, bool, bool, int]:
        is_trump, rank_value = rank_card(card, trump)
        is_not_singleton = (
            sum(get_effective_suit(other_card, trump) is card.suit for other_card in hand) > 1
        )
        return is_trump, rank_value == 14, is_not_singleton, rank_value

    return min(hand, key=rank_for_keeping)


def choose_following_card(view: View, trump: Suit) -> Card:
    """Return the card to play to a started trick: by default, the cheapest that wins.

    A lone player ruffs high instead, if the remaining master trumps can still draw trumps.
    """
    card = choose_card_to_win(view, partners=True)
    is_ruff = (
        get_effective_suit(card, trump) is trump
        and get_effective_suit(view.trick.cards[0], trump) is not trump
    )
    is_alone = view.seat.partner in view.trick.sitting_out
    if not (is_ruff and is_alone and find_winning_cards(view, [card])) or is_last_to_play(view):
        return card
    master_trumps = [
        candidate
        for candidate in find_master_cards(view, view.legal_plays)
        if get_effective_suit(candidate, trump) is trump
    ]
    unseen_trumps = [
        candidate
        for candidate in find_unseen_cards(view) & Hand(EUCHRE_DECK)
        if get_effective_suit(candidate, trump) is trump
    ]
    return (
        min(master_trumps, key=partial(rank_card, trump=trump))
        if len(master_trumps) > len(unseen_trumps)
        else card
    )


def choose_lead(view: View, trump: Suit, upcard: Card, is_making_side: bool) -> Card:
    """Return the highest trump if the makers should draw trumps, or else the highest non-trump.

    A hand with only trumps leads its highest.
    """
    key = partial(rank_card, trump=trump)
    best_card = max(view.legal_plays, key=key)
    plain_cards = [
        card for card in view.legal_plays if get_effective_suit(card, trump) is not trump
    ]
    if not plain_cards or (is_making_side and should_draw_trumps(view, trump, upcard, best_card)):
        return best_card
    return max(plain_cards, key=key)


def should_draw_trumps(view: View, trump: Suit, upcard: Card, best_card: Card) -> bool:
    """Return whether to lead `best_card` to draw trumps.

    It must be a bower or the highest remaining trump, and an opponent must possibly hold a trump.
    """
    turned_down = Hand() if upcard.suit is trump else Hand([upcard])
    unseen_cards = (find_unseen_cards(view) & Hand(EUCHRE_DECK)) - turned_down
    unseen_trump_ranks = [
        rank_card(card, trump) for card in unseen_cards if get_effective_suit(card, trump) is trump
    ]
    opponents = {view.seat.next, view.seat.next.partner} - set(view.trick.sitting_out)
    if not unseen_trump_ranks or opponents <= find_seats_void_in_trumps(view, trump):
        return False
    return rank_card(best_card, trump) >= min(max(unseen_trump_ranks), (True, 15))


def find_seats_void_in_trumps(view: View, trump: Suit) -> set[Seat]:
    """Return the seats that have failed to follow a lead of `trump`."""
    trump_tricks = [
        trick for trick in view.tricks if get_effective_suit(trick.cards[0], trump) is trump
    ]
    plays = concat(trick.plays for trick in trump_tricks)
    return {seat for seat, card in plays if get_effective_suit(card, trump) is not trump}
