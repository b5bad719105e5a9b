"""Why a card or a deal is refused. Each reason is a value, and its `str` is a sentence."""

from dataclasses import dataclass

from trickfold.core.card import Card, format_cards
from trickfold.core.seat import Seat


@dataclass(frozen=True)
class IllegalMove:
    """A seat tried a move that it may not make. Each kind of move has a subclass."""

    seat: Seat


@dataclass(frozen=True)
class IllegalPlay(IllegalMove):
    """A seat tried a card that is not among its legal ones. Each rule has a subclass."""

    card: Card
    legal: tuple[Card, ...]

    @property
    def choices(self) -> str:
        """The legal cards, worded to end a sentence."""
        return (
            format_cards(self.legal)
            if len(self.legal) == 1
            else f"one of {format_cards(self.legal)}"
        )

    def __str__(self) -> str:
        return f"{self.seat} must play {self.choices}"


class NotInHand(IllegalPlay):
    """The seat does not hold the card."""

    def __str__(self) -> str:
        return f"{self.seat} does not hold the {self.card}"


class HandIsOver(IllegalPlay):
    """Every card has been played already."""

    def __str__(self) -> str:
        return f"{self.seat} cannot play the {self.card}: the hand is over"


class MustFollowSuit(IllegalPlay):
    """The seat holds the suit led, and tried another."""

    def __str__(self) -> str:
        return f"{self.seat} must follow suit with {self.choices}"


@dataclass(frozen=True)
class BadDeal:
    """These hands cannot be played. Each cause has a subclass."""


@dataclass(frozen=True)
class WrongHandSizes(BadDeal):
    """The hands are not four of one size."""

    sizes: tuple[int, ...]

    def __str__(self) -> str:
        sizes = ", ".join(map(str, self.sizes)) or "no"
        message = f"a deal is four equal hands of 1 to 13 cards, but these hold {sizes} cards"
        has_empty_seat = len(self.sizes) == 4 and len(set(self.sizes)) == 2 and 0 in self.sizes
        return (
            f"{message}; name an empty seat in start's sitting_out" if has_empty_seat else message
        )


@dataclass(frozen=True)
class DealtTwice(BadDeal):
    """Some cards are in the deal more than once."""

    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return f"the deal has {format_cards(self.cards)} more than once"


@dataclass(frozen=True)
class NotInDeck(BadDeal):
    """The deal has a card such as `Num(11)`."""

    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return f"the deal has {format_cards(self.cards)}, which no deck has"


@dataclass(frozen=True)
class UnfitDeal(BadDeal):
    """A valid deal, but not for this game."""

    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class ImpossibleSwap(BadDeal):
    """The play so far could not have happened with the swapped hands."""

    message: str

    def __str__(self) -> str:
        return f"these hands do not fit the play so far: {self.message}"
