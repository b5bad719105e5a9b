"""The facts of a hand that a game's own hooks may read."""

from functools import cached_property
from typing import Any

from trickfold.core.card import Card
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.events import CallMade
from trickfold.engine.protocol import Move
from trickfold.engine.rule_hooks import RuleHooks


class Facts(RuleHooks):
    @property
    def said(self) -> tuple[tuple[Seat, Any], ...]:
        """Each bid and call so far, with its seat. Cards selected for a transfer are left out."""
        return self.event_history.announcements

    @property
    def call_events(self) -> tuple[CallMade, ...]:
        """Each call so far, with its seat and the number of cards played before it."""
        return self.event_history.calls

    def who_said(self, move: Move) -> Seat | None:
        """Return the last seat to make the bid or call `move`, or `None`."""
        seats = [seat for seat, said in self.event_history.announcements if said == move]
        return seats[-1] if seats else None

    def just_called(self, state: TrickState[Any]) -> tuple[Any, ...]:
        """Return the calls since the last card of `state`."""
        calls = self.event_history.calls
        return tuple([event.call for event in calls if event.cards_before == state.cards_played])

    @cached_property
    def stock_size(self) -> int:
        """How many cards are left in the stock, with any that are face up."""
        dealt_count: int = self.cards_each * len(self.seats)
        return len(self.deck) - dealt_count + self.event_history.transfers.stock_change

    @property
    def face_up(self) -> tuple[Card, ...]:
        """The cards that are face up in the stock, latest first."""
        return self.event_history.transfers.face_up

    @property
    def next_once_round(self) -> Seat | None:
        """The `bidder` of a game in which each seat bids once."""
        seats, bid_count = self.seats, len(self.bids)
        return seats[bid_count] if bid_count < len(seats) else None

    @property
    def bid_by(self) -> dict[Seat, Any]:
        """Each seat's bid so far, in a game in which each seat bids once."""
        return dict(zip(self.seats, self.bids, strict=False))
