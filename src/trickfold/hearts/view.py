"""The information visible to a seat in a hand of Hearts."""

from typing import Any

from trickfold.core.card import Card
from trickfold.core.seat import Seat
from trickfold.engine import views
from trickfold.engine.protocol import Scores
from trickfold.hearts.passing import Pass

type Cards = tuple[Card, ...]


class View(views.View[Any]):
    """A seat's view. A pass is three one-card moves, so one strategy both passes and plays."""

    @property
    def legal_plays(self) -> Cards:
        """The cards that the seat may play, or pass."""
        cards: Any = self.legal_moves
        return tuple(cards)

    @property
    def passing(self) -> Pass:
        """The direction of the pass."""
        passing: Pass = self.terms.passing
        return passing

    @property
    def passed(self) -> Cards:
        """The cards that the seat has chosen to pass."""
        return get_passed_cards(self.seat, self.bids)

    @property
    def received(self) -> Cards:
        """The cards passed to the seat, or `()` until every seat has passed."""
        return get_passed_cards(self.passing.get_giver(self.seat), self.bids) if self.play else ()

    @property
    def is_passing(self) -> bool:
        """Whether the seat has yet to choose all the cards of its pass."""
        return not self.play and len(self.passed) < self.passing.count

    @property
    def totals(self) -> Scores:
        """The match's scores before this hand."""
        totals: Scores = self.terms.totals
        return totals


def get_passed_cards(seat: Seat, bids: Cards) -> Cards:
    """Return the cards that `seat` passed, from `bids`, which lists three per seat in order."""
    return bids[3 * seat : 3 * seat + 3]
