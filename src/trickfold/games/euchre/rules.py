"""The rules of Euchre. Its bids are the calls, and then the dealer's discard if there is one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from returns.result import Result

from trickfold.core.card import DECK, Card, Face, Suit
from trickfold.core.dealing import start
from trickfold.core.hand import Hand, Hands
from trickfold.core.ranking import list_suit_cards
from trickfold.core.reasons import BadDeal, IllegalMove, UnfitDeal
from trickfold.core.rule import FOLLOW_SUIT
from trickfold.core.seat import NORTH_SOUTH, Seat
from trickfold.core.state import TrickState, count_north_south_tricks
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.reasons import WrongKindOfMove
from trickfold.engine.terms import check_rules
from trickfold.engine.transfers import DISCARD, Transfer
from trickfold.engine.upcard import UpcardTerms
from trickfold.engine.views import AnyView
from trickfold.games.euchre import calls
from trickfold.games.euchre.calls import MAKES, PASS, Make

EUCHRE_DECK = tuple(card for card in DECK if card.value >= 9)
LEFT_BOWER = {
    suit: Card(same_colour_suit, Face.JACK)
    for suit, same_colour_suit in zip(Suit, reversed(Suit), strict=True)
}


def list_trumps(trump: Suit | None) -> Sequence[Card]:
    """Return the trumps in descending order: right bower, left bower, then the suit `trump`.

    The right bower is the jack of `trump`, and the left bower is the other jack of its colour.
    """
    return (Card(trump, Face.JACK), LEFT_BOWER[trump], *list_suit_cards(trump)) if trump else ()


def score_tricks(trick_count: int, alone: bool) -> tuple[int, int]:
    """Return the makers' and the defenders' points when the makers win `trick_count` tricks.

    >>> score_tricks(2, alone=False), score_tricks(3, alone=True), score_tricks(5, alone=True)
    ((0, 2), (1, 0), (4, 0))
    """
    if trick_count < 3:
        return 0, 2
    if trick_count < 5:
        return 1, 0
    return (4, 0) if alone else (2, 0)


@dataclass(frozen=True)
class Rules:
    """Euchre options. If `stick_the_dealer` is false, eight passes throw the hand in."""

    stick_the_dealer: bool = True

    in_order = (FOLLOW_SUIT,)
    trump_order = staticmethod(list_trumps)
    partners = True


STANDARD = Rules()
RULE_SETS = {"standard": STANDARD, "no-stick": Rules(stick_the_dealer=False)}


@dataclass(frozen=True)
class EuchreTerms[V: AnyView = AnyView](UpcardTerms[V]):
    rules: Rules = STANDARD

    deck: ClassVar[tuple[Card, ...]] = EUCHRE_DECK
    trump_order = staticmethod(list_trumps)
    cards_each = 5
    partners = True
    is_won_by_tricks: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rules(self.rules, Rules, "euchre")

    # State derived from the bids

    @cached_property
    def pass_count(self) -> int:
        return self.bids.count(PASS)

    @property
    def made(self) -> Make | None:
        return self.bids[self.pass_count] if len(self.bids) > self.pass_count else None

    @property
    def trump(self) -> Suit | None:
        return self.made.suit if self.made else None

    @property
    def maker(self) -> Seat | None:
        return self.seats[self.pass_count % 4] if self.made else None

    @property
    def alone(self) -> bool:
        return bool(self.made and self.made.alone)

    @property
    def inactive_seats(self) -> tuple[Seat, ...]:
        """The seats that sit out the play: the partner of a maker who goes alone."""
        return (self.maker.partner,) if self.maker and self.alone else ()

    @property
    def dealer_picks_up(self) -> bool:
        """Whether the dealer takes the upcard. A dealer who will sit out does not."""
        return bool(self.made) and self.pass_count < 4 and self.dealer not in self.inactive_seats

    # Rule hooks

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        upcard_error = UnfitDeal(f"the upcard must be from 9 to ace, not {self.upcard}")
        return super().deal_fault(hands) if self.upcard in EUCHRE_DECK else upcard_error

    @property
    def transfers(self) -> Sequence[Transfer]:
        if not self.dealer_picks_up:
            return ()
        return [Transfer.take(self.dealer, self.turned_up), Transfer.give(self.dealer, DISCARD, 1)]

    @property
    def is_thrown_in(self) -> bool:
        return self.pass_count == 8

    @property
    def bidder(self) -> Seat | None:
        if self.made or self.is_thrown_in:
            return super().bidder
        return self.seats[self.pass_count % 4]

    def legal_bids(self, hand: Hand) -> Collection[Move]:
        if self.made:
            return super().legal_bids(hand)
        makes = [
            make for make in MAKES if (make.suit is self.turned_up.suit) == (self.pass_count < 4)
        ]
        return makes if self.pass_count == 7 and self.rules.stick_the_dealer else [PASS, *makes]

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        if self.made:
            return super().objection(seat, bid, legal)
        if bid is PASS:
            return calls.DealerIsStuck(seat, bid, legal)
        if not isinstance(bid, Make):
            return WrongKindOfMove(seat, bid, "pass or name a trump")
        error_class = calls.NotTheUpcardsSuit if self.pass_count < 4 else calls.TurnedDown
        return error_class(seat, bid, legal)

    def start(self, hands: Hands) -> Result[TrickState[Rules], BadDeal]:
        return start(hands, self.trump, self.dealer.next, self.rules, self.inactive_seats)

    def scores(self, state: TrickState[Rules]) -> Scores:
        if not state.is_over:
            return NO_SCORES
        return self.scores_for_tricks(count_north_south_tricks(state), state)

    def scores_for_tricks(self, north_south: int, state: TrickState[Any]) -> Scores:
        if self.maker in NORTH_SOUTH:
            north_south_score, east_west_score = score_tricks(north_south, self.alone)
        else:
            east_west_score, north_south_score = score_tricks(
                self.cards_each - north_south, self.alone
            )
        return north_south_score, east_west_score, north_south_score, east_west_score
