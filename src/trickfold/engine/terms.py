"""`Terms`, the game definition. The library supplies playing, undo, saving and advice.

Its hooks are in `rule_hooks.py`, `text_hooks.py` and `advice_hooks.py`, each with a default and an
example. Most games need only the first. `facts.py` has what those hooks may read.
"""

from abc import ABC
from dataclasses import dataclass, replace
from operator import index
from typing import Any, Self

from returns.result import Failure, Result, Success

from trickfold.core.dealing import Deal, check_deal
from trickfold.core.hand import Hands
from trickfold.core.randomness import check_deck, deal
from trickfold.core.reasons import BadDeal, UnfitDeal
from trickfold.core.results import Refused
from trickfold.core.seat import Seat
from trickfold.engine.advice_hooks import AdviceHooks
from trickfold.engine.misspellings import warn_of_misspellings
from trickfold.engine.shuffle import Shuffle
from trickfold.engine.text_hooks import TextHooks
from trickfold.engine.trick_game import TrickGame, start_game
from trickfold.engine.views import AnyView


@dataclass(frozen=True, kw_only=True)
class Terms[V: AnyView = AnyView](TextHooks[V], AdviceHooks[V], ABC):
    """A game definition, with the facts of one hand. A game is a subclass that defines `start`.

    Its fields are the `dealer`, the match's `totals`, the `bids` so far and the `drawn_cards`.

    >>> from trickfold import FOLLOW_SUIT, play_game, random_move, start
    >>> class Plain(Terms):
    ...     in_order = (FOLLOW_SUIT,)
    ...     def start(self, hands):
    ...         return start(hands, None, self.dealer.next, rules=self)
    >>> sum(play_game(Plain().new_game(1), [random_move] * 4, seed=1).unwrap().scores)
    13
    """

    def new_game(self, seed: int) -> TrickGame[Self, V]:
        """Return a game on the deal that `seed` gives."""
        hands = deal(seed, self.cards_each, self.deck, self.sitting_out)
        return start_game(self, Shuffle(hands, index(seed)))  # `seed` may be a numpy integer

    def game_from(self, hands: Deal) -> Result[TrickGame[Self, V], BadDeal]:
        """Return a game on `hands`. Set `drawn_cards` too, to fix the cards that will be drawn."""
        check_deck(self.deck)

        def start_on(dealt: Hands) -> Result[TrickGame[Self, V], BadDeal]:
            if error := self.deal_fault(dealt):
                return Failure(error)
            try:
                return Success(start_game(self, Shuffle(dealt, fixed_draws=self.drawn_cards)))
            except Refused as refused:  # a fixed draw is not in its pile
                return Failure(UnfitDeal(str(refused)))

        return check_deal(hands, self.sitting_out).bind(start_on)

    def next_hand(self, end: TrickGame[Self, V]) -> Self:
        """Return the terms of the hand after `end`, the finished game. The deal moves left.

        As in `replace(super().next_hand(end), cards=self.cards - 1)`. The match adds up the totals
        and clears the bids.
        """
        return replace(self, dealer=self.seats[0])

    def ends_match(self, target: int) -> bool:
        """Return whether a match to `target` is over, instead of this hand being dealt."""
        return max(self.totals) >= target

    def __post_init__(self) -> None:
        if not isinstance(self.dealer, Seat):
            raise TypeError(f"`dealer` must be a Seat, such as Seat.NORTH; got {self.dealer!r}")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not cls.__module__.startswith("trickfold."):  # a test checks ours, to import faster
            warn_of_misspellings(cls, Terms)


type AnyTerms = Terms[Any]
type AnyHand = TrickGame[Any, Any]
"""A hand of any game."""


def check_rules(rules: object, expected_type: type, game: str) -> None:
    """Raise `TypeError` unless `rules` is an `expected_type`. `game` names its module."""
    if not isinstance(rules, expected_type):
        raise TypeError(f"`rules` must be a value such as {game}.Rules(); got {rules!r}")
