"""The rules that determine the legal cards in bridge."""

from dataclasses import dataclass

from returns.result import Result

from trickfold.core import dealing
from trickfold.core.card import Suit
from trickfold.core.hand import ALL_CARDS, CARDS_BY_SUIT, Hand
from trickfold.core.reasons import BadDeal, IllegalPlay
from trickfold.core.rule import FOLLOW_SUIT, Lead, Rule
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState


class MustTrump(IllegalPlay):
    """The seat cannot follow suit, holds a trump, and tried another card."""

    def __str__(self) -> str:
        return f"{self.seat} cannot follow suit, so must trump with {self.choices}"


def get_trump_cards(lead: Lead) -> Hand:
    """Return every trump, or every card if there is no trump suit or no card has been led."""
    trump = lead.trump
    return ALL_CARDS if trump is None or lead.suit_led is None else CARDS_BY_SUIT[trump]


TRUMP_IF_VOID = Rule("trump if void", get_trump_cards, MustTrump, by_suit=True)


@dataclass(frozen=True)
class Rules:
    """The assignment makes a player who cannot follow suit trump. The Laws of bridge do not."""

    must_trump: bool

    @property
    def in_order(self) -> tuple[Rule[Lead], ...]:
        """The card rules, in the order in which they filter a hand."""
        return (FOLLOW_SUIT, TRUMP_IF_VOID) if self.must_trump else (FOLLOW_SUIT,)


ASSIGNMENT = Rules(must_trump=True)
LAWS = Rules(must_trump=False)
RULE_SETS = {"assignment": ASSIGNMENT, "laws": LAWS}

type State = TrickState[Rules]


@dataclass(frozen=True)
class TrickLead:
    """The properties of a trick on which the rules of bridge depend."""

    suit_led: Suit | None
    trump: Suit | None

    @property
    def followers(self) -> Hand:
        """The cards that follow suit."""
        return CARDS_BY_SUIT[self.suit_led] if self.suit_led else ALL_CARDS


def start(
    hands: dealing.Deal, trump: Suit | str | None, leader: Seat, rules: Rules = ASSIGNMENT
) -> Result[State, BadDeal]:
    """Return the initial state of a hand, or a `Failure` with `BadDeal` if `hands` is invalid.

    Under the default `rules`, the assignment's, a void player must trump. For standard bridge, pass
    `rules=bridge.LAWS`.
    """
    return dealing.start(hands, trump, leader, rules)
