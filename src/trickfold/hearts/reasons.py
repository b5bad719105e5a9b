"""The reasons that a card, a pass or a deal is illegal in Hearts."""

from dataclasses import dataclass, field

from trickfold.core.card import Card, format_cards
from trickfold.core.reasons import BadDeal, IllegalPlay
from trickfold.core.seat import Seat


class MustOpenWithClub(IllegalPlay):
    """The first card must be the 2 of clubs, or under some rules any club."""

    def __str__(self) -> str:
        return f"{self.seat} must open with {self.choices}"


class NoPointsOnFirstTrick(IllegalPlay):
    """A heart or the queen of spades was played to the first trick."""

    def __str__(self) -> str:
        return f"{self.seat} may not play points to the first trick, so must play {self.choices}"


class HeartsNotBroken(IllegalPlay):
    """A heart was led before hearts were broken."""

    def __str__(self) -> str:
        return (
            f"{self.seat} may not lead a heart until they are broken, so must lead {self.choices}"
        )


@dataclass(frozen=True)
class IllegalPass:
    """`cards` is not `count` distinct cards from the hand of `seat`."""

    seat: Seat
    cards: tuple[Card, ...]
    count: int
    not_held: tuple[Card, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        if self.not_held and len(self.cards) == self.count:
            return f"{self.seat} does not hold {format_cards(self.not_held)}, so cannot pass that"
        cards_text = format_cards(self.cards) or "none"
        return (
            f"{self.seat} must pass {self.count} different cards from their hand, not {cards_text}"
        )


class NoTwoOfClubs(BadDeal):
    """No hand holds the 2 of clubs, so no seat can lead to the first trick."""

    def __str__(self) -> str:
        return "nobody holds the 2 of Clubs; trickfold.start takes an ending and its leader"
