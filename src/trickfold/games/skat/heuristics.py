"""The heuristic strategy for Skat."""

from collections.abc import Sequence

from trickfold.advice.heuristics import find_current_winner, follow_for_points, lead_for_points
from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand
from trickfold.core.ranking import list_suit_cards
from trickfold.engine.protocol import Move
from trickfold.engine.views import AnyView
from trickfold.games.skat.calls import Declaration, Word
from trickfold.games.skat.rules import (
    ACE_TEN_ORDER,
    BASE_VALUE,
    JACKS,
    count_card_points,
    count_matadors,
    get_trump_suit,
    list_trumps,
)

ACE_VALUE, TEN_VALUE = 14, 10
MIN_STRENGTH_TO_BID, SAFE_STRENGTH = 7, 8
OUVERT_MULTIPLIERS = 7
"""Game, hand, schneider and schwarz with their announcements, and ouvert."""

TRUMPS = {trump: Hand(list_trumps(trump)) for trump in (*Suit, None)}


def choose_move(view: AnyView) -> Move:
    """Return a bid, a discard, a declaration or a card, according to the phase of `view`."""
    if view.play:
        return choose_card(view)
    terms, legal_bids = view.terms, view.legal_bids
    is_unbeatable = is_unbeatable_grand(view.hand, has_lead=view.seat is terms.seats[0])
    if not terms.declarer:
        max_bid = (
            compute_grand_ouvert_value(view.hand) if is_unbeatable else compute_max_bid(view.hand)
        )
        if terms.must_answer:
            return Word.YES if terms.bid <= max_bid else Word.PASS
        return next(
            (bid for bid in legal_bids if isinstance(bid, int) and bid <= max_bid), Word.PASS
        )
    if Word.PICKUP in legal_bids:
        return Word.HAND if is_unbeatable else Word.PICKUP
    if is_unbeatable and terms.is_hand:
        return Declaration("grand", "ouvert")
    game = choose_game(view.hand, terms.bid)
    return choose_discard(view.hand, game) if isinstance(legal_bids[0], Card) else Declaration(game)


def is_unbeatable_grand(hand: Hand, has_lead: bool) -> bool:
    """Return whether `hand` takes every trick in grand, however the other cards lie.

    Its jacks must be able to draw the others, and each of its suits must run from the ace down.
    """
    jack_count = len(hand & TRUMPS[None])
    if jack_count < (2 if has_lead else 4):
        return False

    def holds_top_cards(high_to_low: Sequence[Card]) -> bool:
        is_held = [card in hand for card in high_to_low]
        return is_held == sorted(is_held, reverse=True)

    suits = [list_suit_cards(suit, ACE_TEN_ORDER) for suit in Suit]
    plain_suits = [[card for card in cards if card not in TRUMPS[None]] for cards in suits]
    return all(map(holds_top_cards, [JACKS, *plain_suits]))


def compute_grand_ouvert_value(hand: Hand) -> int:
    return BASE_VALUE["grand"] * (count_matadors(hand, None) + OUVERT_MULTIPLIERS)


def evaluate_hand(hand: Hand, game: str) -> float:
    """Return the strength of `hand` in `game`: a weighted count of trumps, aces and guarded tens.

    Jacks have extra weight. In grand they are the only trumps, so it requires more high cards.
    """
    trumps = hand & TRUMPS[get_trump_suit(game)]
    ace_suits = [card.suit for card in hand - trumps if card.value == ACE_VALUE]
    guarded_tens = [
        card for card in hand - trumps if card.value == TEN_VALUE and card.suit in ace_suits
    ]
    jack_count = len(hand & TRUMPS[None])
    if game == "grand":
        return 1.5 * jack_count + len(ace_suits) + 0.75 * len(guarded_tens)
    return len(trumps) + 0.6 * jack_count + len(ace_suits) + 0.5 * len(guarded_tens)


def estimate_game_value(hand: Hand, game: str) -> int:
    return BASE_VALUE[game] * (count_matadors(hand, get_trump_suit(game)) + 1)


def compute_max_bid(hand: Hand) -> int:
    """Return the highest value of a game that `hand` is strong enough to play, or 0."""
    return max(
        [
            estimate_game_value(hand, game)
            for game in BASE_VALUE
            if evaluate_hand(hand, game) >= MIN_STRENGTH_TO_BID
        ],
        default=0,
    )


def choose_game(hand: Hand, bid: int) -> str:
    """Return the best game for `hand`, preferring those whose value reaches `bid`."""
    sufficient_games = [game for game in BASE_VALUE if estimate_game_value(hand, game) >= bid]

    def rank_game(game: str) -> tuple[float, int]:
        """Return a sort key: strength up to `SAFE_STRENGTH`, and then the value of `game`."""
        return min(evaluate_hand(hand, game), SAFE_STRENGTH), estimate_game_value(hand, game)

    return max(sufficient_games or BASE_VALUE, key=rank_game)


def choose_discard(hand: Hand, game: str) -> Card:
    """Return the card of `hand` to discard in `game`, keeping trumps and aces.

    Among the other cards, prefer the shortest suit, and then the most points, which count for the
    declarer.
    """
    plain_cards = hand - TRUMPS[get_trump_suit(game)]

    def rank_for_keeping(card: Card) -> tuple[bool, bool, int, int]:
        suit_cards = plain_cards.of_suit(card.suit)
        has_ace = any(other_card.value == ACE_VALUE for other_card in suit_cards)
        return card.value == ACE_VALUE, has_ace, len(suit_cards), -count_card_points([card])

    return min(plain_cards or hand, key=rank_for_keeping)


def choose_card(view: AnyView) -> Card:
    is_declarer = view.seat is view.terms.declarer
    if view.terms.is_null:
        return choose_null_card(view) if is_declarer else choose_null_defence(view)
    if not view.trick.cards:
        return lead_for_points(view, get_card_points, draws_trumps=is_declarer)
    defenders = set() if is_declarer else set(view.terms.seats) - {view.terms.declarer}
    return follow_for_points(view, get_card_points, defenders)


def choose_null_card(view: AnyView) -> Card:
    """Return the declarer's highest card that loses the trick so far, or else the lowest."""
    cards = view.legal_plays
    losing_cards = [card for card in cards if find_current_winner(view, card) is not view.seat]
    return max(losing_cards, key=get_card_value, default=min(cards, key=get_card_value))


def choose_null_defence(view: AnyView) -> Card:
    """Return a defender's lowest card, or the highest once the declarer has lost the trick.

    Against an open hand, lead a suit in which the declarer cannot play a lower card.
    """
    cards, declarer = view.legal_plays, view.terms.declarer
    if declarer in dict(view.trick.plays) and find_current_winner(view) is not declarer:
        return max(cards, key=get_card_value)
    open_hand = Hand() if view.trick.cards else view.open_hands.get(declarer, Hand())
    forcing_leads = [
        card for card in cards if card < min(open_hand.of_suit(card.suit), default=card)
    ]
    return min(forcing_leads or cards, key=get_card_value)


def get_card_value(card: Card) -> int:
    return card.value


def get_card_points(card: Card) -> int:
    return count_card_points([card])
