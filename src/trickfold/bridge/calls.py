"""Bids, the other three calls, and the contract that they lead to."""

from dataclasses import dataclass
from enum import Enum

from returns.result import Failure, Result, Success
from toolz import curried, pipe

from trickfold.core.card import Suit
from trickfold.core.results import collect, expect
from trickfold.core.seat import Seat

STRAINS: tuple[Suit | None, ...] = (*Suit, None)
"""The possible trumps, in ascending bidding order. `None` is No Trump."""


@dataclass(frozen=True)
class Bid:
    """A bid to take six tricks plus `level`. A `strain` of `None` is No Trump."""

    level: int
    strain: Suit | None

    def __post_init__(self) -> None:
        if self.level not in range(1, 8) or self.strain not in STRAINS:
            raise ValueError(f"`level` must be 1 to 7 and `strain` a Suit or None; got {self!r}")

    def outranks(self, other: Bid) -> bool:
        """Return whether this bid is higher than `other`, and so may follow it."""
        return (self.level, STRAINS.index(self.strain)) > (other.level, STRAINS.index(other.strain))

    def __str__(self) -> str:
        return f"{self.level}{self.strain[0] if self.strain else 'NT'}"


class Action(Enum):
    """A call that is not a bid."""

    PASS = "Pass"
    DOUBLE = "X"
    REDOUBLE = "XX"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"Action.{self.name}"


Call = Bid | Action
PASS, DOUBLE, REDOUBLE = Action
CALLS: tuple[Call, ...] = (
    *Action,
    *(Bid(level, strain) for level in range(1, 8) for strain in STRAINS),
)
SPELLINGS: dict[str, Call] = {
    **{str(call).upper(): call for call in CALLS},
    **{f"{level}N": Bid(level, None) for level in range(1, 8)},
    **{"P": PASS, "D": DOUBLE, "DBL": DOUBLE, "R": REDOUBLE, "RDBL": REDOUBLE},
    **{"DBLE": DOUBLE, "RDBLE": REDOUBLE},
}
_LONG_SPELLINGS: dict[str, Call] = {"DOUBLE": DOUBLE, "REDOUBLE": REDOUBLE, "NOBID": PASS} | {
    f"{level}{name}": Bid(level, strain)
    for level in range(1, 8)
    for name, strain in zip(("CLUB", "DIAMOND", "HEART", "SPADE", "NOTRUMP"), STRAINS, strict=True)
}
_SUIT_SYMBOL_TABLE = str.maketrans("♣♦♥♠", "CDHS", "\ufe0f")
_DIGITS_BY_WORD = dict(
    zip(("ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN"), "1234567", strict=True)
)


@dataclass(frozen=True)
class UnreadableCall:
    """A parse error: `text` does not denote a call."""

    text: str

    def __str__(self) -> str:
        return f"{self.text!r} is not a call; write one like 1S, 3NT, Pass, X or XX"


def parse_call(text: str) -> Result[Call, UnreadableCall]:
    """Return the call that `text` denotes, or a `Failure` with `UnreadableCall`."""
    words = [
        _DIGITS_BY_WORD.get(word, word)
        for word in text.upper().translate(_SUIT_SYMBOL_TABLE).split()
    ]
    spelling = "".join(words)
    call = SPELLINGS.get(spelling) or _LONG_SPELLINGS.get(spelling.removesuffix("S"))
    return Success(call) if call else Failure(UnreadableCall(text))


def calls_of(text: str) -> tuple[Call, ...]:
    """Return the calls in `text`, a literal in a program. Raise `ValueError` if one is invalid.

    >>> calls_of("1nt X")
    (Bid(level=1, strain=None), Action.DOUBLE)
    """
    return pipe(text.split(), curried.map(parse_call), collect, expect)


class Doubling(Enum):
    """Whether a contract is doubled or redoubled."""

    UNDOUBLED = ""
    DOUBLED = "X"
    REDOUBLED = "XX"

    def __repr__(self) -> str:
        return f"Doubling.{self.name}"


@dataclass(frozen=True)
class Contract:
    """The final bid, its doubling, and the declarer.

    >>> print(Contract(4, Suit.SPADES, Doubling.DOUBLED, Seat.NORTH))
    4SX by North
    """

    level: int
    strain: Suit | None
    doubling: Doubling
    declarer: Seat

    def __post_init__(self) -> None:
        Bid(self.level, self.strain)  # validates `level` and `strain`
        if not (isinstance(self.doubling, Doubling) and isinstance(self.declarer, Seat)):
            raise TypeError(f"`doubling` must be a Doubling and `declarer` a Seat; got {self!r}")

    @property
    def dummy(self) -> Seat:
        """Declarer's partner."""
        return self.declarer.partner

    @property
    def opening_leader(self) -> Seat:
        """The seat on declarer's left."""
        return self.declarer.next

    def __str__(self) -> str:
        return f"{Bid(self.level, self.strain)}{self.doubling.value} by {self.declarer}"
