"""The heuristic strategy's choice of lead, as a defender or as declarer."""

from dataclasses import dataclass

from trickfold.advice.heuristics import (
    MIN_HONOUR_VALUE,
    find_higher_cards,
    find_unseen_cards,
    get_highest_card,
    is_highest_in_suit,
)
from trickfold.bridge.auction import Auction
from trickfold.bridge.bidder import build_auction_context
from trickfold.bridge.hand_evaluation import HandConstraint
from trickfold.bridge.play_context import PlayContext, count_sure_tricks
from trickfold.bridge.scoring import BOOK
from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand
from trickfold.engine.views import AnyView

ACE = 14


@dataclass(frozen=True)
class DefenceContext:
    """The facts that a defender infers from the auction."""

    tricks_needed: int
    """The number of tricks that the defenders still need to defeat the contract."""
    partner_constraint: HandConstraint
    declarer_constraint: HandConstraint


def choose_lead(context: PlayContext, auction: Auction | None) -> Card:
    """Return the card to lead. `auction` is `None` in the assignment's game."""
    if defence := _build_defence_context(context.view, auction):
        return choose_defender_lead(context, defence)
    return choose_declarer_lead(context, _count_tricks_needed(context.view, auction))


def _build_defence_context(view: AnyView, auction: Auction | None) -> DefenceContext | None:
    """Return the `DefenceContext` of `view.seat`, or `None` if it is not defending a contract."""
    contract, seat = auction and auction.contract, view.seat
    if not (auction and contract) or seat in (contract.declarer, contract.dummy):
        return None
    tricks_won, constraints = view.tricks_won, build_auction_context(auction).constraints
    tricks_needed = 8 - contract.level - tricks_won[seat] - tricks_won[seat.partner]
    return DefenceContext(tricks_needed, constraints[seat.partner], constraints[contract.declarer])


def _count_tricks_needed(view: AnyView, auction: Auction | None) -> int:
    """Return the number of tricks that declarer still needs, of all 13 if there is no contract."""
    contract, tricks_won = auction and auction.contract, view.tricks_won
    return (
        (BOOK + contract.level if contract else 13)
        - tricks_won[view.seat]
        - tricks_won[view.seat.partner]
    )


def find_setting_tricks(view: AnyView, auction: Auction | None) -> list[Card]:
    """Return the winners of a defender on lead if they defeat the contract, otherwise `[]`.

    In a suit contract, only trumps and aces at the first trick count as sure winners.
    """
    defence = None if view.trick.cards else _build_defence_context(view, auction)
    return _find_winners_to_cash(view, find_unseen_cards(view), defence) if defence else []


def _find_winners_to_cash(
    view: AnyView, opponent_cards: Hand, defence: DefenceContext
) -> list[Card]:
    """Return the sure winners in `view.legal_plays` if they defeat the contract, otherwise `[]`."""

    def is_safe_from_ruff(card: Card) -> bool:
        is_first_round = not view.tricks and card.value == ACE
        return view.trump in (None, card.suit) or is_first_round

    sure_winners = [
        card
        for card in view.legal_plays
        if is_highest_in_suit(card, opponent_cards) and is_safe_from_ruff(card)
    ]
    return sure_winners if 0 < defence.tricks_needed <= len(sure_winners) else []


def choose_defender_lead(context: PlayContext, defence: DefenceContext) -> Card:
    """Return a setting trick if there is one, otherwise a card of the highest-rated suit."""
    if winners := _find_winners_to_cash(context.view, context.opponent_cards, defence):
        return max(winners, key=lambda card: card.value)

    def rate_lead(suit: Suit) -> float:
        return _rate_suit(context, suit) + _rate_opening_lead(context, defence, suit)

    suit = max(_list_held_suits(context), key=rate_lead)
    cards = tuple(context.hand.of_suit(suit))
    is_doubleton_in_partner_suit = (
        len(cards) == 2 and defence.partner_constraint.get_min_length(suit) >= 3
    )
    is_no_trump_opening_lead = context.view.trump is None and not context.view.tricks
    if is_no_trump_opening_lead and len(cards) > 3 and _has_unsupported_ace(context, suit):
        return cards[0]  # keep the ace as an entry for when the suit is established
    return cards[-1] if is_doubleton_in_partner_suit else _choose_card_in_suit(context, suit)


def _rate_opening_lead(context: PlayContext, defence: DefenceContext, suit: Suit) -> float:
    """Return the adjustment to the rating of `suit` for the opening lead, or 0 at later tricks.

    Prefer partner's suit, and avoid declarer's. Against a suit contract, prefer a singleton, which
    may lead to a ruff. Avoid an ace without the king.
    """
    view, holding = context.view, context.hand.of_suit(suit)
    is_opening = not view.tricks
    is_partner_suit = (
        is_opening
        and defence.partner_constraint.get_min_length(suit) >= 4
        and suit is not view.trump
    )
    is_declarer_suit = is_opening and (
        defence.declarer_constraint.get_min_length(suit) >= 4 or suit is view.trump
    )
    can_ruff = view.trump and len(context.hand.of_suit(view.trump)) > 1
    is_singleton = (
        is_opening
        and bool(can_ruff)
        and len(holding) == 1
        and get_highest_card(holding).value < MIN_HONOUR_VALUE
    )
    is_unsupported_ace = is_opening and _has_unsupported_ace(context, suit)
    # Each true condition counts as 1. The caller adds the weighted sum to `_rate_suit`.
    return (
        1.5 * is_partner_suit
        - 0.5 * is_declarer_suit
        + 0.9 * is_singleton
        - 0.95 * is_unsupported_ace
    )


def _has_unsupported_ace(context: PlayContext, suit: Suit) -> bool:
    """Return whether the hand holds the ace of `suit` without an equivalent card below it."""
    return get_highest_card(context.hand.of_suit(suit)).value == ACE and not _has_honour_sequence(
        context, suit
    )


def _list_held_suits(context: PlayContext) -> list[Suit]:
    """Return the suits of which the hand holds a card."""
    return [suit for suit in Suit if context.hand.of_suit(suit)]


def choose_declarer_lead(context: PlayContext, tricks_needed: int) -> Card:
    """Return declarer's lead, playing the short hand's winners first to avoid blocking the suit."""
    suit = _choose_declarer_suit(context, tricks_needed)
    holding, partner_holding = context.hand.of_suit(suit), context.partner_cards.of_suit(suit)
    if 0 < len(partner_holding) < len(holding) and is_highest_in_suit(
        get_highest_card(partner_holding), context.opponent_cards
    ):
        return next(iter(holding))
    return _choose_card_in_suit(context, suit)


def _choose_declarer_suit(context: PlayContext, tricks_needed: int) -> Suit:
    """Return the suit for declarer to lead.

    Draw trumps first. Then cash the sure tricks if they reach `tricks_needed`, and otherwise
    establish more.
    """
    trump, suits = context.view.trump, _list_held_suits(context)
    sure_trick_counts = {suit: count_sure_tricks(context.hand, context, suit) for suit in Suit}
    if (
        trump
        and trump in suits
        and sure_trick_counts[trump]
        and _should_draw_trumps(context, trump)
    ):
        return trump
    cashable_suits = [suit for suit in suits if sure_trick_counts[suit] and suit is not trump]
    if cashable_suits and sum(sure_trick_counts.values()) >= tricks_needed > 0:
        return max(cashable_suits, key=lambda suit: sure_trick_counts[suit])

    def rate_lead(suit: Suit) -> float:
        max_length = max(len(context.hand.of_suit(suit)), len(context.partner_cards.of_suit(suit)))
        can_be_run = suit is not trump and sure_trick_counts[suit] == max_length
        return _rate_suit(context, suit) + can_be_run

    return max(suits, key=rate_lead)


def _should_draw_trumps(context: PlayContext, trump: Suit) -> bool:
    """Return whether the opponents hold trumps, and declarer's side has more or can draw them."""
    side_trumps, opponent_trumps = (
        (context.hand | context.partner_cards).of_suit(trump),
        context.opponent_cards.of_suit(trump),
    )
    has_trump_control = len(side_trumps) > len(opponent_trumps) or count_sure_tricks(
        context.hand, context, trump
    ) >= len(opponent_trumps)
    return bool(context.partner_cards and opponent_trumps) and has_trump_control


def _choose_card_in_suit(context: PlayContext, suit: Suit) -> Card:
    """Return the highest card of `suit` if it wins or heads a sequence, otherwise the lowest."""
    cards = tuple(context.hand.of_suit(suit))
    return (
        cards[-1]
        if _has_honour_sequence(context, suit)
        or is_highest_in_suit(cards[-1], context.opponent_cards)
        else cards[0]
    )


def _rate_suit(context: PlayContext, suit: Suit) -> float:
    """Return the rating of `suit` as a suit to lead. Higher is better."""
    holding, partner_holding = context.hand.of_suit(suit), context.partner_cards.of_suit(suit)
    if suit is context.view.trump and context.partner_cards:  # only until trumps are drawn
        return 1.4 if _should_draw_trumps(context, suit) else -1
    has_winner = is_highest_in_suit(
        get_highest_card(holding | partner_holding), context.opponent_cards
    )
    return (
        has_winner
        + _has_honour_sequence(context, suit)
        + max(len(holding), len(partner_holding)) / 10
    )


def _has_honour_sequence(context: PlayContext, suit: Suit) -> bool:
    """Return whether `suit` is headed by an honour and an equivalent card of the same side."""
    top_card, side_cards = (
        get_highest_card(context.hand.of_suit(suit)),
        (context.hand | context.partner_cards).of_suit(suit),
    )
    lower_cards = [card for card in side_cards if card.value < top_card.value]
    if top_card.value < MIN_HONOUR_VALUE or not lower_cards:
        return False
    return find_higher_cards(lower_cards[-1], context.opponent_cards) == find_higher_cards(
        top_card, context.opponent_cards
    )
