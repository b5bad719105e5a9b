"""An auction, with the constraints that its calls imply about each hand."""

from dataclasses import dataclass

from trickfold.bridge.auction import Auction
from trickfold.bridge.calls import PASS, Bid, Call
from trickfold.bridge.hand_evaluation import HandConstraint
from trickfold.core.card import Suit
from trickfold.core.seat import Seat


@dataclass(frozen=True)
class AuctionContext:
    """An auction and a constraint for each seat's hand. The *caller* is the seat on turn."""

    auction: Auction
    constraints: tuple[HandConstraint, ...] = (HandConstraint(),) * 4
    highest_bid: Bid | None = None
    highest_bidder: Seat | None = None
    """The seat that made `highest_bid`."""

    @property
    def caller_constraint(self) -> HandConstraint:
        """The constraint that the caller's earlier calls imply."""
        return self.constraints[self.auction.turn]

    @property
    def partner_constraint(self) -> HandConstraint:
        """The constraint that the calls of the caller's partner imply."""
        return self.constraints[self.auction.turn.partner]

    @property
    def side_has_highest_bid(self) -> bool:
        """Whether the caller or the caller's partner made `highest_bid`."""
        return self.highest_bidder in (self.auction.turn, self.auction.turn.partner)

    @property
    def bid_suits(self) -> tuple[Suit, ...]:
        """The suit of each suit bid so far, in order."""
        return tuple(
            call.strain for call in self.auction.calls if isinstance(call, Bid) and call.strain
        )

    def list_calls_by(self, seat: Seat) -> list[Call]:
        """Return the calls that `seat` has made, excluding passes."""
        dealer, calls = self.auction.dealer, enumerate(self.auction.calls)
        return [call for index, call in calls if dealer.after(index) is seat and call is not PASS]

    def find_min_level(self, strain: Suit | None) -> int:
        """Return the lowest level at which `strain` outranks `highest_bid`."""
        if self.highest_bid is None:
            return 1
        level = self.highest_bid.level
        return level if Bid(level, strain).outranks(self.highest_bid) else level + 1

    def count_cards_for_fit(self, suit: Suit) -> int:
        """Return how many cards of `suit` the caller needs for the partnership to have eight."""
        return 8 - self.partner_constraint.get_min_length(suit)

    def require_combined_points(
        self, combined_points: int, suit: Suit | None = None, min_length: int = 0
    ) -> HandConstraint:
        """Return the constraint on the caller for the partnership to have `combined_points`.

        It also requires `min_length` cards of `suit`, if that is given.
        """
        return HandConstraint(
            min_points=combined_points - self.partner_constraint.min_points
        ).with_length(suit, min_length)
