"""The messages shown to players of contract bridge."""

from collections.abc import Iterator

from trickfold.bridge.auction import Auction
from trickfold.bridge.calls import Contract
from trickfold.bridge.scoring import BOOK, itemize_score

SYSTEM_DESCRIPTION = (
    "The computer bids five-card majors, and 1NT with 15 to 17 points.",
    "Its only conventions are the takeout double and the strong 2♣.",
)


def describe_auction(auction: Auction) -> Iterator[str]:
    """Yield a line for each call in `auction`, then the contract if the auction is over."""
    for index, call in enumerate(auction.calls):
        yield f"{auction.dealer.after(index)}: {call}"
    if auction.is_over:
        yield f"Contract: {auction.contract or 'passed out'}"


def format_result(contract: Contract, tricks: int) -> str:
    """Return a line that states whether `tricks` tricks made `contract`, and by what margin."""
    trick_margin = tricks - BOOK - contract.level
    if trick_margin < 0:
        return f"{contract}: {tricks} tricks, down {-trick_margin}"
    if trick_margin > 0:
        return f"{contract}: {tricks} tricks, made with {trick_margin} over"
    return f"{contract}: {tricks} tricks, made"


def format_score_breakdown(contract: Contract, is_vulnerable: bool, tricks: int) -> str:
    """Return a line that lists the nonzero components of the declaring side's score."""
    parts = itemize_score(contract, is_vulnerable, tricks)
    breakdown = ", ".join(f"{label} {points:+}" for label, points in parts if points)
    return f"For {contract.declarer}'s side: {breakdown}"
