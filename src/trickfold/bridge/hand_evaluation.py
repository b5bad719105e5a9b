"""Bridge hand evaluation, and the constraints that calls imply about a hand."""

from dataclasses import dataclass, replace

from trickfold.bridge.calls import Call
from trickfold.core.card import Suit
from trickfold.core.hand import Hand

MAJORS, MINORS = (Suit.SPADES, Suit.HEARTS), (Suit.DIAMONDS, Suit.CLUBS)
SHORTNESS_POINTS = (3, 2, 0)
"""The points for a void, a singleton and a doubleton, indexed by suit length."""
_SUIT_INDICES = {suit: index for index, suit in enumerate(Suit)}

type Lengths = tuple[int, ...]
"""The number of cards in each suit, from clubs to spades."""


def count_suit_lengths(hand: Hand) -> Lengths:
    """Return the number of cards of each suit in `hand`."""
    return tuple(len(hand.of_suit(suit)) for suit in Suit)


def count_points(hand: Hand) -> int:
    """Return the high-card points plus the length points of `hand`.

    An ace is 4, a king 3, a queen 2 and a jack 1. A suit adds 1 for each card after its fourth.

    >>> from trickfold import cards_of
    >>> count_points(Hand(cards_of("AS KS 4S 3S 2S JH")))
    9
    """
    high_card_points = sum(card.value - 10 for card in hand if card.value > 10)
    return high_card_points + sum(length - 4 for length in count_suit_lengths(hand) if length > 4)


def has_stopper(hand: Hand, suit: Suit) -> bool:
    """Return whether `hand` holds A, Kx, Qxx or Jxxx in `suit`, where x is any other card."""
    cards = hand.of_suit(suit)
    return any(card.value >= 11 and card.value + len(cards) >= 15 for card in cards)


def count_trump_tricks(hand: Hand, trump: Suit) -> int:
    """Return the number of sure trump tricks in `hand`, if each higher trump captures one.

    >>> from trickfold import cards_of
    >>> count_trump_tricks(Hand(cards_of("KS QS JS")), Suit.SPADES)
    2
    """
    trump_values = sorted((card.value for card in hand.of_suit(trump)), reverse=True)
    missing_higher_counts = [14 - value - index for index, value in enumerate(trump_values)]
    return max(
        [
            0,
            *(
                index + 1 - missing_count
                for index, missing_count in enumerate(missing_higher_counts)
            ),
        ]
    )


def format_hand_pattern(hand: Hand) -> str:
    """Return the suit lengths of `hand` in descending order, as in `4-4-3-2`."""
    return "-".join(map(str, sorted(count_suit_lengths(hand), reverse=True)))


@dataclass(frozen=True)
class HandConstraint:
    """A range of points, a minimum length for each suit, and optional conditions on shape."""

    min_points: int = 0
    max_points: int = 50
    min_lengths: Lengths = (0, 0, 0, 0)
    longest_suit: Suit | None = None
    is_balanced: bool = False
    trump: Suit | None = None
    """The agreed trump suit. If there is one, `SHORTNESS_POINTS` are added to the hand's points."""
    stoppers: tuple[Suit, ...] = ()
    """The suits in which the hand must have a guarded honour."""
    short_suits: tuple[Suit, ...] = ()
    """The suits in which the hand must have at most two cards."""

    def get_min_length(self, suit: Suit) -> int:
        """Return the minimum number of cards of `suit`."""
        return self.min_lengths[_SUIT_INDICES[suit]]

    def with_length(self, suit: Suit | None, min_length: int) -> HandConstraint:
        """Return a constraint of only this point range and `min_length` cards of `suit`."""
        lengths = tuple([min_length if other_suit is suit else 0 for other_suit in _SUIT_INDICES])
        return HandConstraint(self.min_points, self.max_points, lengths)

    def with_longest(self, suit: Suit, min_length: int) -> HandConstraint:
        """Return `with_length(suit, min_length)`, also requiring that no suit is longer."""
        return replace(self.with_length(suit, min_length), longest_suit=suit)

    def with_support(self, trump: Suit, min_length: int) -> HandConstraint:
        """Return `with_length(trump, min_length)`, with `trump` as the agreed suit."""
        return HandConstraint(
            self.min_points,
            self.max_points,
            self.with_length(trump, min_length).min_lengths,
            trump=trump,
        )

    def with_balanced_shape(self) -> HandConstraint:
        """Return a constraint of only this point range and a balanced shape."""
        return HandConstraint(self.min_points, self.max_points, (2, 2, 2, 2), is_balanced=True)

    def intersect(self, other: HandConstraint) -> HandConstraint:
        """Return the point range and minimum lengths that satisfy both `self` and `other`."""
        lengths = tuple(map(max, self.min_lengths, other.min_lengths))
        return HandConstraint(
            max(self.min_points, other.min_points), min(self.max_points, other.max_points), lengths
        )

    def measure_violation(self, points: int, suit_lengths: Lengths) -> int:
        """Return the distance of `points` from the range, plus 2 per card that a suit lacks."""
        missing_card_count = sum(
            max(0, required - actual)
            for required, actual in zip(self.min_lengths, suit_lengths, strict=True)
        )
        return (
            max(0, self.min_points - points)
            + max(0, points - self.max_points)
            + 2 * missing_card_count
        )

    def is_satisfied_by(self, points: int, suit_lengths: Lengths) -> bool:
        """Return whether `points` and `suit_lengths` meet every condition except `stoppers`."""
        if self.is_balanced and suit_lengths.count(2) > 1:
            return False
        if self.longest_suit and suit_lengths[_SUIT_INDICES[self.longest_suit]] < max(suit_lengths):
            return False
        if any(suit_lengths[_SUIT_INDICES[suit]] > 2 for suit in self.short_suits):
            return False
        shortness_points = (
            sum(SHORTNESS_POINTS[length] for length in suit_lengths if length < 3)
            if self.trump
            else 0
        )
        return self.measure_violation(points + shortness_points, suit_lengths) == 0


type CandidateCall = tuple[Call, HandConstraint]
"""A call, and the constraint that a hand must meet to make it."""
