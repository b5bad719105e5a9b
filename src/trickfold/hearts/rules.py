"""The four rules that determine the legal cards in Hearts, and the options that select them."""

from dataclasses import dataclass
from enum import Enum
from functools import partial

from returns.result import Failure, Result, Success

from trickfold.core import dealing
from trickfold.core.card import Card, Face, Num, Suit
from trickfold.core.hand import ALL_CARDS, CARDS_BY_SUIT, Hand, Hands
from trickfold.core.reasons import BadDeal
from trickfold.core.rule import FOLLOW_SUIT, Rule
from trickfold.core.seat import SEATS
from trickfold.core.state import TrickState
from trickfold.hearts.reasons import (
    HeartsNotBroken,
    MustOpenWithClub,
    NoPointsOnFirstTrick,
    NoTwoOfClubs,
)

CLUB_TWO = Card(Suit.CLUBS, Num(2))
ONLY_CLUB_TWO = Hand([CLUB_TWO])
SPADE_QUEEN = Card(Suit.SPADES, Face.QUEEN)
HEARTS = CARDS_BY_SUIT[Suit.HEARTS]
PENALTY_CARDS = HEARTS.add(SPADE_QUEEN)
NOT_HEARTS, NON_PENALTY_CARDS = ALL_CARDS - HEARTS, ALL_CARDS - PENALTY_CARDS

type State = TrickState[Rules]


def get_opening_cards(state: State) -> Hand:
    """Return the cards allowed as the opening lead, or every card after that lead."""
    if state.tricks or state.on_table:
        return ALL_CARDS
    return CARDS_BY_SUIT[Suit.CLUBS] if state.rules.any_club_opens else ONLY_CLUB_TWO


def get_first_trick_cards(state: State) -> Hand:
    """Return the non-penalty cards during the first trick, and every card afterwards."""
    return ALL_CARDS if state.tricks else NON_PENALTY_CARDS


def get_heart_breaking_cards(rules: Rules) -> Hand:
    """Return the cards that break hearts under `rules`."""
    return PENALTY_CARDS if rules.queen_breaks_hearts else HEARTS


def get_allowed_leads(state: State) -> Hand:
    """Return the cards that `BREAK_HEARTS` allows: no heart as a lead until hearts are broken."""
    if state.on_table:
        return ALL_CARDS
    rules = state.rules
    if state.has_played(get_heart_breaking_cards(rules)):
        return ALL_CARDS
    is_exempt = rules.hearts_instead_of_queen and not state.hand(state.turn) & NON_PENALTY_CARDS
    return ALL_CARDS if is_exempt else NOT_HEARTS


OPEN_WITH_CLUB = Rule(
    "open with a club", get_opening_cards, MustOpenWithClub, first_trick_only=True
)
NO_POINTS_ON_FIRST_TRICK = Rule(
    "no points on the first trick",
    get_first_trick_cards,
    NoPointsOnFirstTrick,
    first_trick_only=True,
)
BREAK_HEARTS = Rule(
    "no heart lead until broken",
    get_allowed_leads,
    HeartsNotBroken,
    by_suit=True,
    apart_from=(SPADE_QUEEN,),
)


class Moon(Enum):
    """The scoring of a hand in which one seat takes the queen of spades and every heart."""

    IGNORED = "the shooter scores 26, as for any cards"
    OTHERS_GAIN = "the shooter scores 0, and each of the others 26"
    SHOOTER_LOSES = "the shooter scores -26, and each of the others 0"


@dataclass(frozen=True)
class Rules:
    """The house rules. The defaults are the assignment's game."""

    points_on_first_trick: bool = False
    any_club_opens: bool = False
    must_break_hearts: bool = True
    queen_breaks_hearts: bool = True
    hearts_instead_of_queen: bool = False
    jack_of_diamonds: bool = True
    no_trick_bonus: bool = False
    moon: Moon = Moon.IGNORED

    def __post_init__(self) -> None:
        if not isinstance(self.moon, Moon):
            raise TypeError(f"`moon` must be a hearts.Moon; got {self.moon!r}")

    @property
    def in_order(self) -> tuple[Rule[State], ...]:
        """The card rules, in the order in which they filter a hand."""
        return (
            FOLLOW_SUIT,
            OPEN_WITH_CLUB,
            *([] if self.points_on_first_trick else [NO_POINTS_ON_FIRST_TRICK]),
            *([BREAK_HEARTS] if self.must_break_hearts else []),
        )


ASSIGNMENT = Rules()
STANDARD = Rules(jack_of_diamonds=False, moon=Moon.OTHERS_GAIN)
OMNIBUS = Rules(moon=Moon.OTHERS_GAIN)
RULE_SETS = {"assignment": ASSIGNMENT, "standard": STANDARD, "omnibus": OMNIBUS}


def start(hands: dealing.Deal, rules: Rules = ASSIGNMENT) -> Result[State, BadDeal]:
    """Return the initial state after any pass, or a `BadDeal`. The holder of 2♣ leads.

    >>> from trickfold import cards_of
    >>> start(map(cards_of, ["AS 3C", "KS 4H", "2C 9D", "JD 5H"])).unwrap().turn
    Seat.SOUTH
    """
    return dealing.check_deal(hands).bind(partial(start_checked_deal, rules))


def start_checked_deal(rules: Rules, dealt: Hands) -> Result[State, BadDeal]:
    """Return the same result as `start`, for `dealt` hands that have passed `check_deal`."""
    holders = [seat for seat in SEATS if CLUB_TWO in dealt[seat]]
    if not holders:
        return Failure(NoTwoOfClubs())
    return Success(dealing.build_first_state(dealt, None, holders[0], rules))
