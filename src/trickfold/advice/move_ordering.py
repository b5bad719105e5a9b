"""Move ordering and equivalence classes for the solver, derived only from the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from trickfold.core.bits import Bits, pack_cards, unpack_cards
from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState, compute_legal_bits
from trickfold.core.trick import Trick


@dataclass(frozen=True)
class MoveOrdering:
    """Precomputed relations between cards. Each mapping is from a card's bit to a bit set."""

    beats_when_led: Mapping[Bits, Bits]
    """The cards that do not beat the key card when it is led."""
    beats_when_following: Mapping[Bits, Bits]
    """The cards that the key card beats when they are led."""
    suit_uniform_cards: Bits
    """The cards that no rule distinguishes from the rest of their suit."""
    followers: Sequence[Hand]

    def are_equivalent(self, card: Card, other_card: Card, live_cards: Bits) -> bool:
        """Return whether none of `live_cards` distinguishes the cards, as with adjacent ranks."""
        when_led = self.beats_when_led[card.bit] ^ self.beats_when_led[other_card.bit]
        when_following = (
            self.beats_when_following[card.bit] ^ self.beats_when_following[other_card.bit]
        )
        distinguishing_cards = (
            (when_led | when_following) & live_cards & ~card.bit & ~other_card.bit
        )
        are_comparable = (
            self.beats_when_following[card.bit] & other_card.bit
            or self.beats_when_following[other_card.bit] & card.bit
        )
        follow_same_suit = (
            card.suit is other_card.suit and self.followers[card.index].bits & other_card.bit
        )
        are_suit_uniform = (
            card.bit & self.suit_uniform_cards and other_card.bit & self.suit_uniform_cards
        )
        return (
            bool(are_suit_uniform and are_comparable and follow_same_suit)
            and not distinguishing_cards
        )

    def find_representatives(self, state: TrickState[Any]) -> list[Card]:
        """Return the lowest card of each equivalence class of the legal cards in `state`."""
        legal_cards = unpack_cards(compute_legal_bits(state))
        has_first_trick_rules = not state.tricks and state.rules_in_force != state.table.later_rules
        if len(legal_cards) == 1 or has_first_trick_rules:
            return list(legal_cards)
        live_cards = state.unplayed_bits | pack_cards(state.on_table)
        distinct = [
            high
            for low, high in pairwise(legal_cards)
            if not self.are_equivalent(low, high, live_cards)
        ]
        return [legal_cards[0], *distinct]

    def order_moves(self, state: TrickState[Any]) -> list[Card]:
        """Return the representatives, likeliest best first, which makes cutoffs much earlier."""
        cards = self.find_representatives(state)
        if len(cards) == 1:
            return cards
        rank_card = self._rank_follow if state.on_table else self._rank_lead
        return sorted(cards, key=partial(rank_card, state))

    def _rank_lead(self, state: TrickState[Any], card: Card) -> tuple[int, ...]:
        """Return a sort key that prefers leads that the side can win, then fewer replies."""
        _, left_hand, partner_hand, right_hand = (
            _get_hand_bits(state, state.turn.after(offset)) for offset in range(4)
        )
        opponent_cards, suit_cards = left_hand | right_hand, self.followers[card.index].bits
        is_safe = not opponent_cards & suit_cards & ~self.beats_when_led[card.bit]
        # The highest card has the highest bit.
        partner_has_highest = (partner_hand & suit_cards) > (opponent_cards & suit_cards)
        # A seat that is void in the suit may play any card, so it counts as having 9 options.
        option_counts = (
            (left_hand & suit_cards).bit_count() or 9,
            (right_hand & suit_cards).bit_count() or 9,
        )
        return not (is_safe or partner_has_highest), sum(option_counts), not is_safe

    def _rank_follow(self, state: TrickState[Any], card: Card) -> tuple[int, ...]:
        """Return a sort key that prefers cards that hold the trick for the side, then low ones."""
        cards, led_suit_cards = (*state.on_table, card), state.followers.bits
        next_seat_cards = (
            _get_hand_bits(state, state.turn.next) & led_suit_cards if len(cards) < 4 else 0
        )
        opponent_cards = pack_cards(cards[-2::-2]) | next_seat_cards
        holds_trick = any(
            not opponent_cards & ~self.beats_when_following[side_card.bit]
            for side_card in cards[::-2]
        )
        return not holds_trick, self.beats_when_following[card.bit].bit_count()


def _get_hand_bits(state: TrickState[Any], seat: Seat) -> Bits:
    return state.dealt[seat].bits & state.unplayed_bits


def build_move_ordering(state: TrickState[Any]) -> MoveOrdering:
    """Return the `MoveOrdering` for the cards that are unplayed or on the table in `state`."""
    live_cards = (*unpack_cards(state.unplayed_bits), *state.on_table)

    def does_beat_lead(led: Card, second: Card) -> bool:
        return state.table.winner(Trick(Seat.NORTH, (led, second)), state.trump) is Seat.EAST

    beats_when_following = {
        card.bit: pack_cards(
            led for led in live_cards if led is not card and does_beat_lead(led, card)
        )
        for card in live_cards
    }
    return MoveOrdering(
        beats_when_led={
            led.bit: pack_cards(
                card for card in live_cards if not beats_when_following[card.bit] & led.bit
            )
            for led in live_cards
        },
        beats_when_following=beats_when_following,
        followers=state.table.ranking.followers,
        suit_uniform_cards=pack_cards(card for card in live_cards if _is_suit_uniform(state, card)),
    )


def _is_suit_uniform(state: TrickState[Any], card: Card) -> bool:
    """Return whether no rule after the first trick distinguishes `card` from its suit."""
    return all(rule.by_suit and card not in rule.apart_from for rule in state.table.later_rules)
