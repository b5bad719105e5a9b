"""Why a move of any game is refused."""

from collections.abc import Hashable
from dataclasses import dataclass

from trickfold.core.reasons import IllegalMove
from trickfold.core.seat import Seat


@dataclass(frozen=True)
class NotYourTurn(IllegalMove):
    """Another seat must move first."""

    turn: Seat

    def __str__(self) -> str:
        return f"it is {self.turn}'s turn, not {self.seat}'s"


@dataclass(frozen=True)
class GameIsOver(IllegalMove):
    """The last move has been made already."""

    def __str__(self) -> str:
        return "the game is over"


@dataclass(frozen=True)
class WrongKindOfMove(IllegalMove):
    """A move of the wrong phase, such as a card in the bidding.

    `expected` ends the sentence "North must".
    """

    move: Hashable
    expected: str

    def __str__(self) -> str:
        return f"{self.seat} must {self.expected} now, so {self.move} will not do"


@dataclass(frozen=True)
class IllegalBid(IllegalMove):
    """A bid that is not among the legal ones. A rule about bids may have a subclass."""

    bid: Hashable
    legal: tuple[Hashable, ...]

    @property
    def choices(self) -> str:
        """The legal bids, worded to end a sentence."""
        *others, last = map(str, self.legal)
        return f"{', '.join(others)} or {last}" if others else last

    def __str__(self) -> str:
        return f"{self.seat} cannot bid {self.bid}, only {self.choices}"


@dataclass(frozen=True)
class CannotCall(IllegalMove):
    """A call that may not be made now. A rule about calls may have a subclass."""

    call: Hashable

    def __str__(self) -> str:
        return f"{self.seat} cannot call {self.call} now"


@dataclass(frozen=True)
class UnreadableMove:
    """The text spells no move of this game."""

    text: str
    example: str

    def __str__(self) -> str:
        excerpt = self.text if len(self.text) <= 40 else self.text[:40] + "..."
        return f"{excerpt!r} is not a move; write one like {self.example}"
