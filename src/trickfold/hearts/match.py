"""A score sheet for a match, whether or not the engine plays its hands."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

from trickfold.core.seat import SEATS, Seat
from trickfold.engine.protocol import Scores
from trickfold.hearts.passing import Pass


@dataclass(frozen=True)
class Match:
    """The scores of the hands so far.

    >>> Match(target=20).after((0, 0, 4, 22)).winners
    (Seat.NORTH, Seat.EAST)
    """

    target: int = 100
    hands: tuple[Scores, ...] = ()

    def after(self, scores: Scores) -> Match:
        """Return the match with one more hand's `scores`. This is the step function of a fold.

        Raise `TypeError` if `scores` is a mapping or a set, and `ValueError` if it does not have 4
        items or the match is over.
        """
        if isinstance(scores, Mapping | Set):
            raise TypeError("`scores` must be in seat order; pass [scores[seat] for seat in Seat]")
        if self.is_over:
            raise ValueError(f"cannot add `scores`: the match is over, with totals {self.totals}")
        if len(scores) != 4:
            raise ValueError(f"`scores` must have 4 items, one per seat; got {len(scores)}")
        return replace(self, hands=(*self.hands, tuple(scores)))

    @property
    def totals(self) -> Scores:
        """Each seat's points so far, from North."""
        return tuple(sum(scores[seat] for scores in self.hands) for seat in SEATS)

    @property
    def passing(self) -> Pass:
        """The next hand's pass."""
        return tuple(Pass)[len(self.hands) % 4]

    @property
    def is_over(self) -> bool:
        """Whether a total has reached the target."""
        return max(self.totals) >= self.target

    @property
    def winners(self) -> tuple[Seat, ...]:
        """The seats that tie for the lowest total, or `()` until the match is over."""
        totals = self.totals
        return tuple(seat for seat in SEATS if self.is_over and totals[seat] == min(totals))
