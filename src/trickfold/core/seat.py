"""The four seats."""

from enum import Enum
from functools import cached_property, lru_cache


class Seat(int, Enum):
    """A seat at the table. Seats run clockwise and index a deal: `hands[Seat.EAST]`.

    >>> Seat.WEST.next, Seat.WEST.partner, str(Seat.WEST)
    (Seat.NORTH, Seat.EAST, 'West')
    """

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    def after(self, steps: int) -> Seat:
        """Return the seat that is `steps` clockwise from this one."""
        return SEATS[(self + steps) % 4]

    @cached_property
    def next(self) -> Seat:
        """The seat on the left, which plays after this one."""
        return self.after(1)

    @cached_property
    def partner(self) -> Seat:
        """The seat opposite."""
        return self.after(2)

    @property
    def letter(self) -> str:
        """`N`, `E`, `S` or `W`."""
        return "NESW"[self]

    def __bool__(self) -> bool:
        """North is a seat like any other, although its index is 0."""
        return True

    def __str__(self) -> str:
        return self.name.title()

    def __repr__(self) -> str:
        return f"Seat.{self.name}"


SEATS = tuple(Seat)
NORTH_SOUTH = (Seat.NORTH, Seat.SOUTH)
_ROTATIONS = tuple(SEATS[seat:] + SEATS[:seat] for seat in SEATS)


def list_seats_from(first: Seat, sitting_out: tuple[Seat, ...] = ()) -> tuple[Seat, ...]:
    """Return the seats clockwise from `first`, without those in `sitting_out`.

    >>> list_seats_from(Seat.SOUTH, sitting_out=(Seat.WEST,))
    (Seat.SOUTH, Seat.NORTH, Seat.EAST)
    """
    return (list_rotations(tuple(sitting_out)) if sitting_out else _ROTATIONS)[first]


@lru_cache(maxsize=64)
def list_rotations(sitting_out: tuple[Seat, ...]) -> tuple[tuple[Seat, ...], ...]:
    """Return `list_seats_from` for each first seat."""
    return tuple([tuple([s for s in seats if s not in sitting_out]) for seats in _ROTATIONS])
