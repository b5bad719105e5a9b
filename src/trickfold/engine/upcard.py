"""Games in which the dealer turns up a card of the stock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from trickfold.core.card import Card
from trickfold.core.hand import Hands
from trickfold.core.randomness import shuffled
from trickfold.core.reasons import BadDeal, DealtTwice, UnfitDeal
from trickfold.core.results import Refused
from trickfold.engine.terms import Terms
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView


@dataclass(frozen=True, kw_only=True)
class UpcardTerms[V: AnyView = AnyView](Terms[V]):
    """`Terms` with an `upcard` that everyone sees, as in Oh Hell and Euchre."""

    upcard: Card | None = None
    """`None` if every card is dealt."""

    @property
    def face_up_at_first(self) -> tuple[Card, ...]:
        """The upcard, if there is one."""
        return (self.upcard,) if self.upcard else ()

    @property
    def turned_up(self) -> Card:
        """The upcard, in a game that always has one."""
        if self.upcard is None:
            raise Refused(UnfitDeal("this game needs an upcard"))
        return self.upcard

    def new_game(self, seed: int) -> TrickGame[Self, V]:
        """Return a game on the deal that `seed` gives, with the next card turned up."""
        stock = shuffled(self.deck, seed)[self.cards_each * len(self.seats) :]
        return Terms.new_game(replace(self, upcard=stock[0] if stock else None), seed)

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        """Return why `hands` are invalid: they must be complete, and lack the upcard."""
        if max(map(len, hands)) != self.cards_each:
            return UnfitDeal(f"each hand must have {self.cards_each} cards")
        if self.upcard and self.upcard not in self.deck:
            return UnfitDeal(f"this game's deck has no {self.upcard}")
        if self.upcard and any(self.upcard in hand for hand in hands):
            return DealtTwice((self.upcard,))
        return super().deal_fault(hands)

    def heading(self) -> Iterator[str]:
        """Yield the dealer and the upcard."""
        yield from super().heading()
        yield f"Turned up: {self.upcard or 'nothing'}"
