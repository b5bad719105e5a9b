"""The text that a game may define for a table or a diagram, each hook with its default.

A `viewer` is the seat that reads the text, or `None` for a spectator who sees every hand.
"""

import re
from collections.abc import Iterator
from typing import Self

from trickfold.core.card import Card, Suit
from trickfold.core.seat import Seat
from trickfold.engine.events import get_events_before_play
from trickfold.engine.facts import Facts
from trickfold.engine.messages import describe_events, describe_stock, describe_totals
from trickfold.engine.protocol import Scores
from trickfold.engine.rule_hooks import redact_terms, setting
from trickfold.engine.transfers import DISCARD
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView


class TextHooks[V: AnyView](Facts):
    @setting
    def name(self) -> str:
        """The name in a saved game: `oh_hell` for the class `OhHell`."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(self).__name__).lower()

    def asking(self) -> str:
        """Return the prompt for a bid, such as "East's call"."""
        if transfer := self.pending_transfer:
            return f"{self.bidder}'s {'discard' if transfer.target == DISCARD else 'card to pass'}"
        return f"{self.bidder}'s bid"

    def rules_to_announce(self) -> Iterator[str]:
        """Yield the rules to tell a person who sits down, such as "Spades are trumps."."""
        return iter(())

    def heading(self) -> Iterator[str]:
        """Yield the lines that open a hand."""
        yield f"Dealer: {self.dealer}"

    def story(self, viewer: Seat | None) -> Iterator[str]:
        """Yield the events before the play, such as "East bids 3". A later bid appends lines."""
        history = (redact_terms(self, viewer) if viewer else self).event_history
        return describe_events(get_events_before_play(history.events))

    def notes(self, view: V) -> Iterator[str]:
        """Yield the lines under a diagram of `view`, such as `self.bids_so_far`, with no secret."""
        yield from describe_stock(self.stock_size, self.event_history)
        yield from describe_totals(self.totals, self.by_seat)

    def verdict(self, end: TrickGame[Self, V], viewer: Seat | None) -> Iterator[str]:
        """Yield the lines that close the finished hand `end`."""
        yield f"Scores: {self.by_seat(end.scores)}"

    def scores_explained(self, end: TrickGame[Self, V]) -> Iterator[str]:
        """Yield how each score of `end` came about, such as "East bid 3 and took 4"."""
        return iter(())

    def sorting_key(self, card: Card) -> tuple[Suit, int]:
        """Return the row and the rank of `card` in a diagram, for a custom `trick_winner`."""
        return card.suit, card.value

    def measures(self, end: TrickGame[Self, V]) -> dict[str, int | str]:
        """Return what a simulation counts, such as `{"moon": "shot"}`. A number gets a mean."""
        scores = end.scores
        return {f"{seat} score": scores[seat] for seat in sorted(self.seats)}

    @property
    def bids_so_far(self) -> str:
        """A line for `notes`, in a game where each seat bids once."""
        bids = ", ".join(f"{seat} {bid}" for seat, bid in self.bid_by.items())
        return f"Bids: {bids or 'none yet'}"

    def by_seat(self, numbers: Scores) -> str:
        """Format four `numbers`, as in `North-South 7, East-West 6` for partners."""
        if self.partners:
            return f"North-South {numbers[Seat.NORTH]}, East-West {numbers[Seat.EAST]}"
        return ", ".join(f"{seat} {numbers[seat]}" for seat in sorted(self.seats))
