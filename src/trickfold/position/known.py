"""The cards that a player reports from a real table, and why a position may be refused."""

from dataclasses import dataclass

from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat

DRAWS_DURING_PLAY = "a typed position cannot say which cards were drawn during the play"
NO_DEAL_FITS = "no deal fits this position"
NO_DUMMY = "there is no dummy, or other open hand, on the table now"


@dataclass(frozen=True)
class BadPosition:
    """Why no table can be in this position. If a move is at fault, `number` counts from 1."""

    message: str
    number: int | None = None
    move: str = ""

    def __str__(self) -> str:
        return f"move {self.number} ({self.move}): {self.message}" if self.number else self.message


@dataclass(frozen=True)
class KnownCards:
    seat: Seat
    dealt: Hand
    """The seat's hand before any transfer. Cards that have been played may be left out."""
    dummy: Hand
    passed: tuple[Card, ...]
    received: tuple[Card, ...]
    shown: tuple[Card, ...]
    """The other cards that the seat saw before the play, in order."""
