"""Passing three cards before the play."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property, partial, reduce

from returns.result import Failure, Result, Success

from trickfold.core.card import Card
from trickfold.core.hand import Hand, Hands
from trickfold.core.results import collect
from trickfold.core.seat import SEATS, Seat
from trickfold.engine.events import CardsTransferred
from trickfold.engine.locations import move_cards
from trickfold.engine.transfers import Transfer
from trickfold.hearts.reasons import IllegalPass


class Pass(Enum):
    """The direction of a pass, as a clockwise seat offset. A match cycles through these."""

    LEFT = 1
    RIGHT = 3
    ACROSS = 2
    HOLD = 0

    @cached_property
    def count(self) -> int:
        """The number of cards that each seat passes."""
        return 0 if self is Pass.HOLD else 3

    @property
    def next(self) -> Pass:
        """The direction of the next hand's pass."""
        return tuple(Pass)[(tuple(Pass).index(self) + 1) % 4]

    def get_giver(self, seat: Seat) -> Seat:
        """Return the seat that passes cards to `seat`."""
        return seat.after(-self._value_)

    def get_receiver(self, seat: Seat) -> Seat:
        """Return the seat that receives the cards of `seat`."""
        return seat.after(self._value_)


def _build_transfers(passing: Pass) -> tuple[Transfer, ...]:
    """Return the simultaneous three-card transfers for `passing`, or `()` for `Pass.HOLD`."""
    if passing is Pass.HOLD:
        return ()
    return tuple(Transfer.give(seat, passing.get_receiver(seat), 3, at_once=True) for seat in SEATS)


TRANSFERS = {passing: _build_transfers(passing) for passing in Pass}


def check_direction(passing: Pass) -> None:
    """Raise `TypeError` if `passing` is not a `Pass`."""
    if not isinstance(passing, Pass):
        raise TypeError(f"`passing` must be a Pass, such as hearts.Pass.LEFT; got {passing!r}")


def _validate_pass(
    seat: Seat, hand: Hand, passing: Pass, chosen: Iterable[Card]
) -> Result[Hand, IllegalPass]:
    """Return `chosen` if it is `passing.count` distinct cards of `hand`, otherwise a `Failure`."""
    cards = tuple(chosen)
    not_held = tuple(card for card in cards if card not in hand)
    if len(cards) == len(set(cards)) == passing.count and not not_held:
        return Success(Hand(cards))
    return Failure(IllegalPass(seat, cards, passing.count, not_held))


def _exchange_cards(hands: Hands, passing: Pass, passed_cards: Sequence[Hand]) -> Hands:
    """Return `hands` after `passed_cards` are exchanged, using the same transfers as a game."""
    transfers = zip(TRANSFERS[passing], passed_cards, strict=False)
    events = tuple(CardsTransferred(transfer, tuple(cards), 0) for transfer, cards in transfers)
    return reduce(move_cards, events, hands)


def pass_cards(
    hands: Iterable[Iterable[Card]], passing: Pass, chosen: Iterable[Iterable[Card]]
) -> Result[Hands, IllegalPass]:
    """Return `hands` after each seat passes its `chosen` cards, or the first `IllegalPass`.

    Each seat passes three cards, or none for `Pass.HOLD`.

    >>> from trickfold import deal
    >>> chosen = [list(hand)[:3] for hand in deal(1)]
    >>> Hand(chosen[Seat.NORTH]) - pass_cards(deal(1), Pass.LEFT, chosen).unwrap()[Seat.EAST]
    Hand(cards_of(''))
    """
    check_direction(passing)
    dealt_hands = tuple(map(Hand, hands))
    choices = zip(SEATS, dealt_hands, chosen, strict=True)
    passed_cards = collect(
        _validate_pass(seat, hand, passing, cards) for seat, hand, cards in choices
    )
    return passed_cards.map(partial(_exchange_cards, dealt_hands, passing))
