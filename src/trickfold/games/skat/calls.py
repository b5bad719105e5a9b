"""Skat's calls and declarations, and the errors for illegal ones."""

from dataclasses import dataclass
from enum import Enum

from trickfold.engine.reasons import IllegalBid


class Word(Enum):
    """`YES` holds a bid. A declarer calls `PICKUP` to take the skat, or `HAND` to leave it."""

    YES = "yes"
    PASS = "pass"
    PICKUP = "pickup"
    HAND = "hand"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Declaration:
    """The declarer's choice of `game`: `grand`, `null` or a suit.

    `announced` is `schneider`, `schwarz`, `ouvert` or empty.

    >>> print(Declaration("null", "ouvert"))
    null ouvert
    """

    game: str
    announced: str = ""

    def __str__(self) -> str:
        return f"{self.game} {self.announced}".strip()


class NoSuchBid(IllegalBid):
    """The bid is too low, or is not the value of any game."""

    def __str__(self) -> str:
        lowest_bids = ", ".join(map(str, self.legal[1:5]))
        return f"{self.seat} must pass, or bid a higher value that a game can have: {lowest_bids}"


class NeedsAHandGame(IllegalBid):
    """The declarer picked up the skat, and then made an announcement."""

    def __str__(self) -> str:
        return f"{self.seat} picked up the skat, and {self.bid} can only be played from the hand"


class NullIsOverbid(IllegalBid):
    """A null game has a fixed value, which must reach the bid."""

    def __str__(self) -> str:
        return f"{self.bid} is worth less than {self.seat} has bid"
