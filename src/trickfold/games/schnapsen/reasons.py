"""The errors for an illegal card or call in Schnapsen."""

from trickfold.core.reasons import IllegalPlay
from trickfold.engine.reasons import CannotCall


class MustLeadTheMarriage(IllegalPlay):
    """The seat has just shown a king and queen, and led another card."""

    def __str__(self) -> str:
        return f"{self.seat} has shown a marriage, so must lead {self.choices}"


class MustWinTheTrick(IllegalPlay):
    """The stock is closed or empty, and the seat could have won."""

    def __str__(self) -> str:
        return f"there is no more drawing, so {self.seat} must win the trick with {self.choices}"


class NotOnLead(CannotCall):
    """A card has been led, or a marriage has been shown."""

    def __str__(self) -> str:
        return f"{self.seat} must play a card now: calls come before the lead, and a marriage last"


class NoMarriage(CannotCall):
    """The seat lacks the king or the queen."""

    def __str__(self) -> str:
        return f"{self.seat} cannot {self.call} without both its king and its queen"


class NoJackOfTrumps(CannotCall):
    """The seat lacks the jack of trumps, the only card that can be exchanged for the upcard."""

    def __str__(self) -> str:
        return f"{self.seat} cannot exchange without the jack of trumps"


class StockIsClosed(CannotCall):
    """The call requires an open stock, and the stock is closed or empty."""

    def __str__(self) -> str:
        return f"{self.seat} cannot {self.call}, since there is no more drawing"
