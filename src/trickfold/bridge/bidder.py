"""The heuristic bidding strategy: make the first candidate call whose constraint the hand meets.

Partner generates the same candidates, and so infers a constraint on that hand from the call.
"""

from functools import lru_cache

from trickfold.bridge.auction import Auction, find_call_error
from trickfold.bridge.auction_context import AuctionContext
from trickfold.bridge.bidding_system import INVITATION_POINTS, OPENING_POINTS, generate_candidates
from trickfold.bridge.calls import DOUBLE, PASS, Bid, Call
from trickfold.bridge.hand_evaluation import (
    CandidateCall,
    HandConstraint,
    count_points,
    count_suit_lengths,
    count_trump_tricks,
    has_stopper,
)
from trickfold.core.hand import Hand


def choose_natural_call(hand: Hand, auction: Auction) -> Call:
    """Return the first candidate call in `auction` whose constraint `hand` meets, or `PASS`."""
    points, lengths = count_points(hand), count_suit_lengths(hand)
    context, candidates = _interpret_auction(Auction(auction.dealer, tuple(auction.calls)))

    def is_satisfied(constraint: HandConstraint) -> bool:
        return constraint.is_satisfied_by(points, lengths) and all(
            has_stopper(hand, suit) for suit in constraint.stoppers
        )

    if _can_defeat_with_trumps(hand, context):
        return DOUBLE
    return next((call for call, constraint in candidates if is_satisfied(constraint)), PASS)


def _can_defeat_with_trumps(hand: Hand, context: AuctionContext) -> bool:
    """Return whether a double is legal and the trumps in `hand` alone defeat the game bid."""
    bid = context.highest_bid
    if not (bid and bid.strain and bid.level >= 4) or find_call_error(context.auction, DOUBLE):
        return False
    return count_trump_tricks(hand, bid.strain) >= 8 - bid.level


def build_auction_context(auction: Auction) -> AuctionContext:
    """Return `auction` with the constraints that its calls imply."""
    return _interpret_auction(auction)[0]


@lru_cache(maxsize=4096)  # advice evaluates the same auctions in every sample
def _interpret_auction(auction: Auction) -> tuple[AuctionContext, tuple[CandidateCall, ...]]:
    """Return the context of `auction`, and the candidate calls for the seat on turn."""
    if not auction.calls:
        context = AuctionContext(auction)
    else:
        context = _apply_call(
            *_interpret_auction(Auction(auction.dealer, auction.calls[:-1])), auction.calls[-1]
        )
    return context, tuple(generate_candidates(context))


def _apply_call(
    context: AuctionContext, candidates: tuple[CandidateCall, ...], call: Call
) -> AuctionContext:
    """Return `context` after `call`. A call that is not in `candidates` adds no constraint."""
    seat, auction = (
        context.auction.turn,
        Auction(context.auction.dealer, (*context.auction.calls, call)),
    )
    if call is PASS:
        constraint = _infer_pass_constraint(context)
    else:
        constraint = next(
            (implied for candidate, implied in candidates if candidate == call), HandConstraint()
        )
    constraints = (
        *context.constraints[:seat],
        context.caller_constraint.intersect(constraint),
        *context.constraints[seat + 1 :],
    )
    if isinstance(call, Bid):
        return AuctionContext(auction, constraints, call, seat)
    return AuctionContext(auction, constraints, context.highest_bid, context.highest_bidder)


def _infer_pass_constraint(context: AuctionContext) -> HandConstraint:
    """Return the constraint that a pass implies in `context`."""
    if context.highest_bid is None:
        return HandConstraint(max_points=OPENING_POINTS - 1)
    if context.side_has_highest_bid and context.highest_bid.level < 3:
        return HandConstraint(
            max_points=max(
                context.caller_constraint.min_points,
                INVITATION_POINTS - context.partner_constraint.min_points - 1,
            )
        )
    return HandConstraint()
