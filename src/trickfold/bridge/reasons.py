"""The reasons that a call or a claim is illegal in contract bridge."""

from dataclasses import dataclass

from trickfold.bridge.calls import Bid, Call
from trickfold.core.reasons import IllegalMove


@dataclass(frozen=True)
class IllegalCall(IllegalMove):
    """`seat` attempted `call`, which is illegal. Each cause has a subclass."""

    call: Call


class AuctionIsOver(IllegalCall):
    """No more calls may be made."""

    def __str__(self) -> str:
        return f"{self.seat} cannot call {self.call}: the auction is over"


@dataclass(frozen=True)
class InsufficientBid(IllegalCall):
    """The bid is no higher than `standing`, the last bid."""

    standing: Bid

    def __str__(self) -> str:
        return f"{self.seat} cannot bid {self.call}: it does not outrank {self.standing}"


class CannotDouble(IllegalCall):
    """The last call, passes aside, is not an opponent's bid."""

    def __str__(self) -> str:
        return f"{self.seat} cannot double: only an opponent's undoubled bid can be doubled"


class CannotRedouble(IllegalCall):
    """The last call, passes aside, is not an opponent's double."""

    def __str__(self) -> str:
        return f"{self.seat} cannot redouble: only an opponent's standing double can be redoubled"


@dataclass(frozen=True)
class ImpossibleClaim:
    """`claimed` is outside `min_tricks` to `max_tricks`, which the completed tricks allow."""

    claimed: int
    min_tricks: int
    max_tricks: int

    def __str__(self) -> str:
        is_exact = self.min_tricks == self.max_tricks
        possible = self.min_tricks if is_exact else f"{self.min_tricks} to {self.max_tricks}"
        return f"declarer cannot have {self.claimed} tricks: the play gives {possible}"
