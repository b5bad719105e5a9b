"""The errors for an illegal bid, card or call in Belote."""

from trickfold.core.reasons import IllegalPlay
from trickfold.engine.reasons import CannotCall, IllegalBid


class WrongRound(IllegalBid):
    """The upcard's suit can be taken only in the first round, and another only in the second."""

    def __str__(self) -> str:
        return f"{self.seat} cannot take {self.bid} in this round; say {self.choices}"


class MustTrump(IllegalPlay):
    """The seat cannot follow suit, and an opponent is winning the trick."""

    def __str__(self) -> str:
        return f"{self.seat} cannot follow suit, so must trump with {self.choices}"


class MustOvertrump(IllegalPlay):
    """The seat had to play a trump, and holds one that would win."""

    def __str__(self) -> str:
        return f"{self.seat} must play a higher trump: {self.choices}"


class MustPlayTheBelote(IllegalPlay):
    """The seat has just called belote, and played another card."""

    def __str__(self) -> str:
        return f"{self.seat} has called belote, so must play {self.choices}"


class NoBelote(CannotCall):
    """The seat lacks the king or queen of trumps, can play neither, or has already called."""

    def __str__(self) -> str:
        return "belote is called once, by a seat with the king and queen of trumps, as it plays one"
