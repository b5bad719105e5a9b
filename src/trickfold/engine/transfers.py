"""A game's declaration of the cards that are shown, or that change hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile
from operator import attrgetter
from typing import Final

from trickfold.core.card import Card, check_card
from trickfold.core.seat import SEATS, Seat

type Location = int
"""A `Seat`, the `STOCK` of undealt cards, or the `DISCARD` pile."""

STOCK: Location = 4
DISCARD: Location = 5


class FaceDown(Enum):
    """The placeholder for a card that a seat did not see."""

    CARD = "face down"

    def __str__(self) -> str:
        return self.value


FACE_DOWN: Final = FaceDown.CARD


@dataclass(frozen=True, slots=True)
class Transfer:
    """A movement of `count` cards from `source` to `target`. Use `give`, `take` or `show`.

    A seat always sees the cards that leave its hand or enter it. Those in `seen_by` see them too.
    """

    source: Location
    target: Location
    count: int
    seen_by: tuple[Seat, ...] = ()
    named_card: Card | FaceDown | None = None
    """The card that moves, if it is not drawn or selected. Every seat then sees it."""
    is_chosen: bool = False
    """Whether the source seat selects the cards."""
    at_once: bool = False

    @staticmethod
    def give(
        seat: Seat,
        to: Location,
        count: int | Card,
        *,
        seen_by: tuple[Seat, ...] = (),
        at_once: bool = False,
    ) -> Transfer:
        """Return a transfer of `count` cards that `seat` selects, one per move.

        Adjacent transfers that are `at_once` arrive together, as the passes do in Hearts.
        If `count` is a `Card`, that card is given face up, and the seat has no choice.

        >>> Transfer.give(Seat.NORTH, DISCARD, 2).is_chosen
        True
        """
        if isinstance(count, Card | FaceDown):
            return _build_named_transfer(seat, to, count)
        return Transfer(seat, to, count, seen_by, is_chosen=True, at_once=at_once)

    @staticmethod
    def take(seat: Seat, cards: int | Card, *, seen_by: tuple[Seat, ...] = ()) -> Transfer:
        """Return a transfer from the stock to `seat`: a number of random cards, or one card.

        >>> Transfer.take(Seat.NORTH, 2).source == STOCK
        True
        """
        if isinstance(cards, int):
            return Transfer(STOCK, seat, cards, seen_by)
        return _build_named_transfer(STOCK, seat, cards)

    @staticmethod
    def show(
        location: Location, cards: int | Card, *, seen_by: tuple[Seat, ...] = SEATS
    ) -> Transfer:
        """Return a transfer that shows a number of random cards, or one card, at `location`.

        >>> Transfer.show(Seat.NORTH, 1).seen_by
        (Seat.NORTH, Seat.EAST, Seat.SOUTH, Seat.WEST)
        """
        if isinstance(cards, int):
            return Transfer(location, location, cards, seen_by)
        return _build_named_transfer(location, location, cards)

    @property
    def is_drawn(self) -> bool:
        """Whether the cards are drawn at random."""
        return not (self.is_chosen or self.named_card)

    @property
    def is_public(self) -> bool:
        """Whether every seat sees the cards."""
        return self.seen_by == SEATS or all(map(self.is_visible_to, SEATS))

    def is_visible_to(self, seat: Seat) -> bool:
        """Return whether `seat` sees the cards."""
        return seat == self.source or seat == self.target or seat in self.seen_by


def _build_named_transfer(source: Location, target: Location, card: Card | FaceDown) -> Transfer:
    """Return a public transfer of `card`, which is face down if the terms are a view's."""
    return Transfer(source, target, 1, SEATS, card if card is FACE_DOWN else check_card(card))


_is_at_once = attrgetter("at_once")


def get_next_batch(transfers: Sequence[Transfer]) -> Sequence[Transfer]:
    """Return the first of `transfers`, with any that arrive together with it."""
    return list(takewhile(_is_at_once, transfers)) or transfers[:1]
