"""A trick, and who takes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from trickfold.core.card import NO_TRUMP, Card, Suit, check_card, parse_optional_suit
from trickfold.core.ranking import Ranking, get_default_ranking
from trickfold.core.seat import Seat, list_seats_from

_TRUMPS = frozenset([*Suit, None, NO_TRUMP])


@dataclass(frozen=True, slots=True, repr=False)
class Trick:
    """Cards in order of play, clockwise from the leader, past any seats that are sitting out."""

    leader: Seat
    cards: tuple[Card, ...] = ()
    sitting_out: tuple[Seat, ...] = ()

    def __post_init__(self) -> None:
        if type(self.cards) is not tuple:
            object.__setattr__(self, "cards", tuple(map(check_card, self.cards)))

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The seats in order of play."""
        return list_seats_from(self.leader, self.sitting_out)

    @property
    def plays(self) -> tuple[tuple[Seat, Card], ...]:
        """Each card with the seat that played it."""
        return tuple(zip(self.seats, self.cards, strict=False))

    def __str__(self) -> str:
        return ", ".join(f"{seat} {card.short}" for seat, card in self.plays)

    def __repr__(self) -> str:
        absent = f", sitting_out={self.sitting_out}" if self.sitting_out else ""
        return f"Trick(leader={self.leader!r}, cards={self.cards}{absent})"


def trick_winner(trick: Trick, trump: Suit | str | None, ranking: Ranking | None = None) -> Seat:
    """Return the seat that played the highest trump, or else the highest card of the suit led.

    Of an unfinished trick, this is who is winning so far. A game with its own order of cards gives
    its `ranking`.

    >>> from trickfold import cards_of
    >>> trick = Trick(Seat.SOUTH, cards_of("8C 7C 10C QD"))
    >>> trick_winner(trick, None), trick_winner(trick, Suit.DIAMONDS)
    (Seat.NORTH, Seat.EAST)
    """
    cards = trick.cards
    if not 1 <= len(cards) <= 4 - len(trick.sitting_out):
        raise ValueError(f"a trick of {len(cards)} cards has no winner")
    return find_trick_winner(ranking or get_default_ranking(_check_trump(trump)), trick)


def _check_trump(trump: Suit | str | None) -> Suit | None:
    if trump not in _TRUMPS:
        raise ValueError(f"`trump` must be a Suit or None; got {trump!r}")
    return parse_optional_suit(trump)


def find_trick_winner(ranking: Ranking, trick: Trick, _trump: Suit | None = None) -> Seat:
    """Return the seat with the strongest card of `trick`. `ranking` already includes the trump."""
    seats = list_seats_from(trick.leader, trick.sitting_out)
    return seats[find_winning_index(trick.cards, ranking)]


def find_winning_index(cards: Sequence[Card], ranking: Ranking) -> int:
    """Return the index of the strongest of `cards`, of which the first was led."""
    strength = ranking.strengths[cards[0].index]
    strengths = [strength[card.index] for card in cards]
    return strengths.index(max(strengths))
