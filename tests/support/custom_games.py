"""Small user-defined games that several test modules share."""

from dataclasses import dataclass, replace

from trickfold import (
    DECK,
    FOLLOW_SUIT,
    Seat,
    Suit,
    Terms,
    Transfer,
    UpcardTerms,
    cards_of,
    start,
)

N, E, S, W = Seat


@dataclass(frozen=True)
class TwoPlayerDrawGame(UpcardTerms):
    """Two cards each. Everyone follows suit, and draws while the stock lasts."""

    deck = cards_of("2C 3C 4C 5C 2H 3H 4H 5H 2S 3S")
    sitting_out = (S, W)
    cards_each = 2
    in_order = (FOLLOW_SUIT,)

    def start(self, hands):
        return start(hands, self.upcard.suit, E, self, self.sitting_out)

    def transfers_after_trick(self, state):
        return [Transfer.take(seat, 1) for seat in state.trick.seats] if self.stock_size else []


class FourPlayerDrawGame(TwoPlayerDrawGame):
    deck = cards_of("2C 3C 4C 5C 6C 7C 2H 3H 4H 5H 6H 7H 2S 3S 4S 5S")
    sitting_out = ()


class MinimalTerms(Terms):
    deck = DECK[::2]
    cards_each = 4
    in_order = (FOLLOW_SUIT,)

    def start(self, hands):
        return start(hands, None, E, self, self.sitting_out)


class FirstLeadSetsTrump(MinimalTerms):
    def trump_now(self, state):
        return state.played[0].suit


class SecretTrump(MinimalTerms):
    """East bids the trump in secret. A seat that cannot follow suit may call to reveal it."""

    @property
    def bidder(self):
        return None if self.bids else E

    def legal_bids(self, hand):
        return list(Suit)

    def seen_by(self, seat):
        is_known = seat is E or self.who_said("reveal")
        return self if is_known else replace(self, bids=(None,) * len(self.bids))

    def legal_calls(self, state):
        is_void = not state.hand(state.turn) & state.followers
        return ["reveal"] if is_void and not self.who_said("reveal") else []

    def trump_now(self, state):
        return self.bids[0] if self.who_said("reveal") else None


@dataclass(frozen=True)
class SmallGame(Terms):
    deck = DECK[::3]
    cards_each = 3
    in_order = (FOLLOW_SUIT,)

    def start(self, hands):
        return start(hands, None, E, rules=self)


class SuitBidding(SmallGame):
    """East names a suit that she holds."""

    @property
    def bidder(self):
        return None if self.bids else E

    def legal_bids(self, hand):
        return sorted({card.suit for card in hand})


class SecretBidding(SuitBidding):
    def seen_by(self, seat):
        return self if seat is E else replace(self, bids=(None,) * len(self.bids))
