"""The rules of Briscola. Any card may be played, and each seat draws after every trick."""

from dataclasses import dataclass
from typing import Any

from returns.result import Result

from trickfold.core.card import DECK
from trickfold.core.dealing import start
from trickfold.core.hand import Hands
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Scores
from trickfold.engine.transfers import Transfer
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView

POINTS_BY_VALUE = {14: 11, 3: 10, 13: 4, 12: 3, 11: 2}
"""Points by `Card.value`, for the ace, three, king, queen and jack. Other cards score 0."""


@dataclass(frozen=True)
class Rules:
    """Briscola options. With `players=2` the seats are North and East; 4 play as partners.

    Raise `ValueError` for any other value of `players`.
    """

    players: int = 2

    def __post_init__(self) -> None:
        if self.players not in (2, 4):
            raise ValueError(f"`players` must be 2 or 4 in Briscola; got {self.players!r}")


STANDARD = Rules()
RULE_SETS = {"standard": STANDARD, "four": Rules(players=4)}


@dataclass(frozen=True)
class BriscolaTerms[V: AnyView = AnyView](UpcardTerms[V]):
    rules: Rules = STANDARD

    deck = tuple(card for card in DECK if card.value not in (8, 9, 10))
    rank_order = "A 3 K Q J 7 6 5 4 2"
    cards_each = 3
    in_order = ()

    @property
    def sitting_out(self) -> tuple[Seat, ...]:
        return SEATS[self.rules.players :]

    @property
    def partners(self) -> bool:
        return self.rules.players == 4

    def start(self, hands: Hands) -> Result[TrickState[Any], BadDeal]:
        return start(hands, self.turned_up.suit, self.seats[0], self, self.sitting_out)

    def transfers_after_trick(self, state: TrickState[Any]) -> list[Transfer]:
        """Return one draw per seat, starting with the trick's winner. The upcard is drawn last."""
        return [Transfer.take(seat, 1) for seat in state.trick.seats] if self.stock_size else []

    def scores(self, state: TrickState[Any]) -> Scores:
        seat_points = [
            sum(POINTS_BY_VALUE.get(card.value, 0) for card in pile) for pile in state.piles
        ]
        return tuple(
            seat_points[seat] + seat_points[seat.partner] if self.partners else seat_points[seat]
            for seat in SEATS
        )
