"""A duplicate board: its dealer and its vulnerability."""

from dataclasses import dataclass
from enum import Enum

from trickfold.core.seat import Seat


class Vulnerability(Enum):
    """Which sides win more for a game, and lose more for failing."""

    NONE = "None"
    NS = "NS"
    EW = "EW"
    ALL = "All"

    def includes(self, seat: Seat) -> bool:
        """Return whether the side of `seat` is vulnerable."""
        return self is Vulnerability.ALL or self is (Vulnerability.NS, Vulnerability.EW)[seat % 2]


@dataclass(frozen=True)
class Board:
    """A board, whose `number` determines the dealer and vulnerability in a cycle of sixteen.

    Raise `ValueError` if `number` is less than 1.

    >>> Board(6).dealer, Board(6).vulnerability.value
    (Seat.EAST, 'EW')
    """

    number: int

    def __post_init__(self) -> None:
        if self.number < 1:
            raise ValueError(f"`number` must be at least 1; got {self.number}")

    @property
    def dealer(self) -> Seat:
        """The seat that deals: North on board 1, then clockwise."""
        return Seat.NORTH.after(self.number - 1)

    @property
    def vulnerability(self) -> Vulnerability:
        """The sides that are vulnerable on this board."""
        rotation_count, offset = divmod(self.number - 1, 4)
        return tuple(Vulnerability)[(rotation_count + offset) % 4]
