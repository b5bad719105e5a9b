"""Game-independent functions from which each game builds its heuristic strategy."""

from collections.abc import Callable, Container, Iterable

from toolz import accumulate

from trickfold.core.card import Card
from trickfold.core.hand import ALL_CARDS, CARDS_BY_SUIT, Hand, get_deck_hand
from trickfold.core.rule import get_winner_function
from trickfold.core.seat import Seat
from trickfold.core.state import collect_cards
from trickfold.core.trick import Trick
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyHand
from trickfold.engine.views import AnyView, get_view_ranking

MIN_HONOUR_VALUE = 10
"""The value of the lowest honour."""
type StrengthKey = Callable[[Card], tuple[bool, int]]
_HIGHER_CARDS = {
    suit: {card.value: Hand(other for other in cards if other > card) for card in cards}
    for suit, cards in CARDS_BY_SUIT.items()
}


def get_seat_to_play(view: AnyView) -> Seat:
    """Return the seat whose card is played next. In bridge, that may be dummy."""
    return view.trick.seats[len(view.trick.cards)]


def is_last_to_play(view: AnyView) -> bool:
    """Return whether the next card completes the trick."""
    return len(view.trick.cards) == len(view.trick.seats) - 1


def find_unseen_cards(view: AnyView) -> Hand:
    """Return the cards that have not been played and are not in `view.hand`."""
    return ALL_CARDS - (collect_cards((*view.tricks, view.trick)) | view.hand)


def find_higher_cards(card: Card, rival_cards: Hand) -> Hand:
    """Return the `rival_cards` that are higher than `card` in its suit."""
    return rival_cards & _HIGHER_CARDS[card.suit][card.value]


def get_highest_card(cards: Hand) -> Card:
    """Return the highest of `cards`, which must all be of one suit."""
    return tuple(cards)[-1]


def is_highest_in_suit(card: Card, rival_cards: Hand) -> bool:
    """Return whether none of `rival_cards` is higher than `card` in its suit."""
    return not find_higher_cards(card, rival_cards)


def find_master_cards(view: AnyView, cards: Iterable[Card]) -> list[Card]:
    """Return the `cards` that no unseen card beats by following suit, in the game's ranking."""
    ranking, hidden = (
        get_view_ranking(view),
        find_unseen_cards(view) & get_deck_hand(view.terms.deck),
    )
    followers, stronger = ranking.followers, ranking.stronger_cards
    return [card for card in cards if not hidden & followers[card.index] & stronger[card.index]]


def find_current_winner(view: AnyView, *extra_cards: Card) -> Seat:
    """Return the seat that would be winning the trick with `extra_cards` added to it."""
    trick = Trick(view.trick.leader, view.trick.cards + extra_cards, view.trick.sitting_out)
    return get_winner_function(view.rules, get_view_ranking(view))(trick, view.trump)


def find_winning_cards(view: AnyView, cards: Iterable[Card]) -> list[Card]:
    """Return the `cards` that would be winning the trick so far if played next."""
    if not view.trick.cards or hasattr(view.rules, "trick_winner"):
        return [card for card in cards if find_current_winner(view, card) is get_seat_to_play(view)]
    strength = get_view_ranking(view).strengths[view.trick.cards[0].index]
    max_strength = max(strength[card.index] for card in view.trick.cards)
    return [card for card in cards if strength[card.index] > max_strength]


def make_strength_key(view: AnyView) -> StrengthKey:
    """Return a sort key that orders cards by whether they are trumps, and then by rank."""
    heights = get_view_ranking(view).heights
    return lambda card: heights[card.index]


def choose_card_to_win(view: AnyView, partners: bool) -> Card:
    """Return a legal card that tries to win the trick.

    Lead the highest card. When following, play the lowest card that wins, or the lowest card if
    none does. If `partners` is true and partner is winning, play the lowest card.
    """
    key = make_strength_key(view)
    if not view.trick.cards:
        return max(view.legal_plays, key=lambda card: key(card)[1])
    is_partner_winning = partners and find_current_winner(view) is get_seat_to_play(view).partner
    winning_cards = [] if is_partner_winning else find_winning_cards(view, view.legal_plays)
    return min(winning_cards or view.legal_plays, key=key)


def follow_for_points(
    view: AnyView, points: Callable[[Card], int], friends: Container[Seat]
) -> Card:
    """Return the card to follow with in a game where cards score `points`.

    Add points to a trick that one of `friends` is sure to win. Otherwise win the trick, or else
    concede the fewest points.
    """
    strength_key, cards = make_strength_key(view), view.legal_plays
    non_trumps = [card for card in cards if not strength_key(card)[0]]
    cheapest = min(non_trumps or cards, key=lambda card: (points(card), strength_key(card)))
    winner = find_current_winner(view)
    if winner in friends:
        is_safe = is_last_to_play(view) or find_master_cards(view, [dict(view.trick.plays)[winner]])
        return max(non_trumps, key=points) if is_safe and non_trumps else cheapest
    winning_cards = find_winning_cards(view, cards)
    sure_winners = (
        winning_cards if is_last_to_play(view) else find_master_cards(view, winning_cards)
    )
    if sure_non_trumps := [card for card in sure_winners if card in non_trumps]:
        return max(sure_non_trumps, key=points)
    is_ruff = not Hand(winning_cards) & get_view_ranking(view).followers[view.trick.cards[0].index]
    return min(winning_cards if is_ruff else sure_winners, key=strength_key, default=cheapest)


def lead_for_points(view: AnyView, points: Callable[[Card], int], draws_trumps: bool) -> Card:
    """Return the card to lead in a game where cards score `points`.

    If `draws_trumps` is true, lead trumps while any are unseen. Then cash the master cards, and
    then lead low.
    """
    trumps, sure_winners = get_view_ranking(view).trumps, find_master_cards(view, view.legal_plays)
    held_trumps = [card for card in view.legal_plays if card in trumps]
    if (
        draws_trumps
        and held_trumps
        and find_unseen_cards(view) & trumps & get_deck_hand(view.terms.deck)
    ):
        return min(
            [card for card in held_trumps if card in sure_winners] or held_trumps, key=points
        )
    if cashable := [card for card in sure_winners if card not in trumps]:
        return max(cashable, key=points)
    return min(view.legal_plays, key=lambda card: (card in trumps, points(card)))


def choose_card_to_lose(view: AnyView) -> Card:
    """Return the highest legal card that loses the trick.

    If every card wins, return the lowest, or the highest when last to play.
    """
    key = make_strength_key(view)
    winning_cards = Hand(find_winning_cards(view, view.legal_plays))
    losing_cards = [card for card in view.legal_plays if card not in winning_cards]
    if losing_cards or is_last_to_play(view):
        return max(losing_cards or view.legal_plays, key=key)
    return min(view.legal_plays, key=key)


def measure_bid_deviation(sample: AnyHand, seat: Seat) -> float:
    """Return the total distance between the other seats' bids and the heuristic strategy's.

    The strategy bids with the hands in `sample`. The bids of `seat` are excluded.
    """
    bids = sample.terms.bids
    games = accumulate(lambda game, bid: game.apply_move(bid), bids, sample.first)
    return sum(
        _measure_bid_distance(bid, game.terms.rule_of_thumb(game.view(game.turn), 0))
        for bid, game in zip(bids, games, strict=False)
        if game.turn and game.turn is not seat and not isinstance(bid, Card)
    )


def _measure_bid_distance(bid: Move, heuristic_bid: Move) -> float:
    """Return the distance between `bid` and `heuristic_bid`.

    Players' trick estimates vary by one, so a nonzero numeric `bid` has a tolerance of 1.
    """
    if isinstance(bid, int) and isinstance(heuristic_bid, int):
        return max(0, abs(bid - heuristic_bid) - (1 if bid else 0))
    return 0 if bid == heuristic_bid else 1
