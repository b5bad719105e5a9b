"""The auction as a fold of one pure step function, `make_call`, over the calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from returns.result import Failure, Result, Success

from trickfold.bridge.calls import (
    CALLS,
    DOUBLE,
    PASS,
    REDOUBLE,
    Action,
    Bid,
    Call,
    Contract,
    Doubling,
)
from trickfold.bridge.reasons import (
    AuctionIsOver,
    CannotDouble,
    CannotRedouble,
    IllegalCall,
    InsufficientBid,
)
from trickfold.core.results import Stopped, fold, track_position
from trickfold.core.seat import Seat

_CALL_INDICES = {call: index for index, call in enumerate(CALLS)}


@dataclass(frozen=True)
class Auction:
    """The calls so far, clockwise from `dealer`. The initial state is `Auction(dealer)`."""

    dealer: Seat
    calls: tuple[Call, ...] = ()

    @property
    def turn(self) -> Seat:
        """The seat that calls next."""
        return self.dealer.after(len(self.calls))

    @property
    def is_over(self) -> bool:
        """Whether three passes have followed a call."""
        return len(self.calls) > 3 and self.calls[-1] is self.calls[-2] is self.calls[-3] is PASS

    @property
    def legal_calls(self) -> tuple[Call, ...]:
        """The calls that `make_call` accepts now: pass, double, redouble, then the bids."""
        if self.is_over:
            return ()
        bids = [call for call in self.calls if isinstance(call, Bid)]
        higher_bids = CALLS[_CALL_INDICES[bids[-1]] + 1 :] if bids else CALLS[len(Action) :]
        opponent_call = _find_opponent_call(self)
        if isinstance(opponent_call, Bid):
            return (PASS, DOUBLE, *higher_bids)
        return (PASS, REDOUBLE, *higher_bids) if opponent_call is DOUBLE else (PASS, *higher_bids)

    @property
    def contract(self) -> Contract | None:
        """The final contract, or `None` if the auction is unfinished or was passed out."""
        bids = [(index, call) for index, call in enumerate(self.calls) if isinstance(call, Bid)]
        if not (bids and self.is_over):
            return None
        final_index, final_bid = bids[-1]
        side_bids = ((index, bid) for index, bid in bids if index % 2 == final_index % 2)
        declarer_index = min(index for index, bid in side_bids if bid.strain == final_bid.strain)
        doubles = [call for call in self.calls[final_index + 1 :] if call is not PASS]
        doubling = Doubling(str(doubles[-1])) if doubles else Doubling.UNDOUBLED
        return Contract(
            final_bid.level, final_bid.strain, doubling, self.dealer.after(declarer_index)
        )

    def __str__(self) -> str:
        return f"{self.dealer} deals: {' '.join(map(str, self.calls)) or 'no calls yet'}"


def make_call(auction: Auction, call: Call) -> Result[Auction, IllegalCall]:
    """Return `auction` with `call` appended, or a `Failure` with the reason it is illegal.

    Raise `TypeError` if `call` is not a `Call`.
    """
    if reason := find_call_error(auction, check_call(call)):
        return Failure(reason)
    return Success(Auction(auction.dealer, (*auction.calls, call)))


def check_call(call: Call) -> Call:
    """Return `call`. Raise `TypeError` if it is not a `Call`."""
    if not isinstance(call, Call):
        raise TypeError(f"`call` must be a Call; got {call!r}. calls_of() parses calls from text")
    return call


def find_call_error(auction: Auction, call: Call) -> IllegalCall | None:
    """Return the reason that `call` is illegal in `auction`, or `None` if it is legal."""
    if auction.is_over:
        return AuctionIsOver(auction.turn, call)
    if call is PASS:
        return None
    if call is DOUBLE:
        return (
            None
            if isinstance(_find_opponent_call(auction), Bid)
            else CannotDouble(auction.turn, call)
        )
    if isinstance(call, Action):
        return (
            None if _find_opponent_call(auction) is DOUBLE else CannotRedouble(auction.turn, call)
        )
    bids = [bid for bid in auction.calls if isinstance(bid, Bid)]
    if not bids or call.outranks(bids[-1]):
        return None
    return InsufficientBid(auction.turn, call, bids[-1])


def _find_opponent_call(auction: Auction) -> Call | None:
    """Return the last call other than a pass if an opponent made it, otherwise `None`."""
    match auction.calls:
        case (*_, call, Action.PASS, Action.PASS) | (*_, call) if call is not PASS:
            return call
    return None


def replay_calls(
    auction: Auction, calls: Iterable[Call]
) -> Result[Auction, Stopped[Auction, IllegalCall]]:
    """Return `auction` after all of `calls`, or a `Failure` that locates the first illegal one.

    >>> from trickfold.bridge import calls_of
    >>> print(replay_calls(Auction(Seat.NORTH), calls_of("1H X 2H P P P")).unwrap().contract)
    2H by North
    >>> replay_calls(Auction(Seat.NORTH), calls_of("7NT 1C"))
    <Failure: move 2: East cannot bid 1C: it does not outrank 7NT>
    """
    return fold(track_position(make_call), auction, enumerate(calls))
