"""The information visible to a seat. The assignment's game has no auction, declarer or dummy."""

from typing import Any

from trickfold.bridge.auction import Auction
from trickfold.bridge.board import Vulnerability
from trickfold.bridge.rules import LAWS
from trickfold.core.hand import Hand
from trickfold.core.seat import Seat
from trickfold.engine import views


class View(views.View[Any]):
    """A seat's view of the play. On dummy's turn, declarer's `legal_plays` are dummy's cards."""

    @property
    def declarer(self) -> Seat | None:
        """The seat on the opening leader's right, or `None` unless the rules are `LAWS`."""
        return views.get_opening_trick(self).leader.after(-1) if self.rules == LAWS else None

    @property
    def dummy(self) -> Hand | None:
        """Dummy's cards, or `None` before the opening lead or if there is no dummy."""
        return next(iter(self.open_hands.values()), None)

    @property
    def auction(self) -> Auction | None:
        """The calls that led to the contract."""
        auction: Auction | None = self.terms.auction
        return auction

    @property
    def vulnerability(self) -> Vulnerability | None:
        """Which sides are vulnerable."""
        vulnerability: Vulnerability | None = self.terms.vulnerability
        return vulnerability


class BiddingView(views.View[Any]):
    """A seat's view of the auction."""

    @property
    def auction(self) -> Auction:
        """The calls so far."""
        auction: Auction = self.terms.auction
        return auction

    @property
    def vulnerability(self) -> Vulnerability:
        """Which sides are vulnerable."""
        vulnerability: Vulnerability = self.terms.vulnerability
        return vulnerability

    @property
    def waiting(self) -> Seat | None:
        """This view's seat, or `None` if it is the next to call."""
        return None if self.seat is self.auction.turn else self.seat
