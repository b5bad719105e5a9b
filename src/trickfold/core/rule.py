"""A rule narrows the cards that a seat holds, and is skipped if it would leave none.

A game is such rules in order. That one sequence yields the legal plays and the reason for
a refusal, so the two cannot disagree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand
from trickfold.core.ranking import Ranking
from trickfold.core.reasons import IllegalPlay, MustFollowSuit
from trickfold.core.seat import Seat
from trickfold.core.trick import Trick, find_trick_winner


@dataclass(frozen=True)
class Rule[State]:
    """Play one of the cards that `allows` gives, if you can, or be refused with `reason`.

    >>> from trickfold import cards_of
    >>> lead_an_ace = Rule("lead an ace", lambda state: Hand(cards_of("AS AH AD AC")))
    >>> narrow = lead_an_ace.given(None)
    >>> print(narrow(Hand(cards_of("AS 2S"))), "/", narrow(Hand(cards_of("3S 2S"))))
    A♠ / 3♠ 2♠
    """

    name: str
    allows: Callable[[State], Hand]
    reason: type[IllegalPlay] = IllegalPlay
    first_trick_only: bool = False
    by_suit: bool = False
    """Whether it treats all the cards of a suit alike. If every rule does, `solve` is quicker."""
    apart_from: tuple[Card, ...] = ()
    """Any cards that are exceptions to `by_suit`, as Q♠ is in Hearts."""

    def given(self, state: State) -> Callable[[Hand], Hand]:
        """Return the function that narrows a hand in `state`, as a stage for `pipe`."""
        return lambda hand: (hand & self.allows(state)) or hand


type AnyRule = Rule[Any]
"""A rule for any type of state."""


class RuleSet(Protocol):
    """A frozen value that supplies a game's rules. It may carry options too.

    It may have its own order of cards, as `Terms` shows: a `rank_order` and a `trump_order`.
    If it has a method `trick_winner(trick, trump)`, that says who takes a trick.
    """

    @property
    def in_order(self) -> tuple[AnyRule, ...]: ...


def get_winner_function(rules: RuleSet, ranking: Ranking) -> Callable[[Trick, Suit | None], Seat]:
    """Return the function of a trick and a trump that gives the winner under `rules`."""
    return getattr(rules, "trick_winner", None) or partial(find_trick_winner, ranking)


class Lead(Protocol):
    """The part of a state that `FOLLOW_SUIT` reads. Every `TrickState` is one."""

    @property
    def suit_led(self) -> Suit | None: ...

    @property
    def trump(self) -> Suit | None: ...

    @property
    def followers(self) -> Hand: ...


def get_followers(lead: Lead) -> Hand:
    return lead.followers


FOLLOW_SUIT: Rule[Lead] = Rule("follow suit", get_followers, MustFollowSuit, by_suit=True)
