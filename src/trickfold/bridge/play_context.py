"""The information that the heuristic strategy uses to choose a card."""

from dataclasses import dataclass

from trickfold.advice.heuristics import (
    find_higher_cards,
    find_unseen_cards,
    get_highest_card,
    get_seat_to_play,
)
from trickfold.core.card import Suit
from trickfold.core.hand import Hand
from trickfold.engine.views import AnyView


@dataclass(frozen=True)
class PlayContext:
    """The known and possible card locations, relative to the hand on turn."""

    view: AnyView
    hand: Hand
    partner_cards: Hand
    """Partner's cards if the hand on turn is declarer's or dummy's, otherwise empty."""
    opponent_cards: Hand
    """Every card that an opponent may hold."""
    left_opponent_cards: Hand
    """The cards that the opponent on the left may hold. They are known if that is dummy."""


def build_play_context(view: AnyView) -> PlayContext:
    """Return the context of the hand on turn in `view`, which may be dummy."""
    seat, hand, unseen_cards = get_seat_to_play(view), view.hand, find_unseen_cards(view)
    dummy_seat, dummy = next(iter(view.open_hands.items()), (None, Hand()))
    if dummy_seat is seat:
        return PlayContext(
            view,
            dummy,
            hand,
            opponent_cards=unseen_cards - dummy,
            left_opponent_cards=unseen_cards - dummy,
        )
    if dummy_seat is seat.partner:
        return PlayContext(
            view,
            hand,
            dummy,
            opponent_cards=unseen_cards - dummy,
            left_opponent_cards=unseen_cards - dummy,
        )
    left_opponent_cards = dummy if dummy_seat is seat.next else unseen_cards
    return PlayContext(
        view, hand, Hand(), opponent_cards=unseen_cards, left_opponent_cards=left_opponent_cards
    )


def count_sure_tricks(cards: Hand, context: PlayContext, suit: Suit) -> int:
    """Return the number of sure tricks in `suit` for `cards` together with partner's cards.

    These are the top cards, and also the low cards if the top cards exhaust the opponents' holding.
    """
    side_cards, opponent_cards = (
        (cards | context.partner_cards).of_suit(suit),
        context.opponent_cards.of_suit(suit),
    )
    max_length = max(len(cards.of_suit(suit)), len(context.partner_cards.of_suit(suit)))
    top_card_count = (
        len(find_higher_cards(get_highest_card(opponent_cards), side_cards))
        if opponent_cards
        else max_length
    )
    return max_length if top_card_count >= len(opponent_cards) else min(max_length, top_card_count)
