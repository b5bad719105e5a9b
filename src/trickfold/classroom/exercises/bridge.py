"""Write each function without printing and without changing its arguments.
To check your work: trickfold check bridge YOUR_FILE
"""

from functools import reduce

from toolz import partition_all

import trickfold
from trickfold import Card, Seat, Suit, Trick
from trickfold.classroom import Settings, task
from trickfold.classroom.exercises import _bridge_cases as more

SETTINGS = Settings(silent=True, withheld=("play_card", "replay", "trace"))


def _all_differ(cards: list[Card]) -> bool:
    return len(set(cards)) == len(cards)


@task(
    when=lambda hand, led, trump: hand and _all_differ(hand),
    cases=more.generate_turns,
    any_order=True,
)
def legal_plays(hand: list[Card], suit_led: Suit | None, trump: Suit | None) -> list[Card]:
    """The cards that may be played, in any order. With no suit led, the player is
    leading and may play any. Otherwise: those of the suit led; failing that, the
    trumps; failing that, any."""
    return list(trickfold.legal_plays(hand, suit_led, trump))


@task(cases=more.generate_tricks)
def trick_winner(trick: Trick, trump: Suit | None) -> Seat:
    """The seat that played the highest trump or, if nobody trumped, the highest card of
    the suit led. The four cards run clockwise from the leader. Aces are high."""
    return trickfold.trick_winner(trick, trump)


@task(
    when=lambda leader, trump, cards: len(cards) % 4 == 0 and _all_differ(cards),
    cases=more.generate_partial_hands,
)
def tricks_won(leader: Seat, trump: Suit | None, played: list[Card]) -> list[int]:
    """How many tricks North, East, South and West took, in that order. The cards are up
    to thirteen whole tricks in order of play, and whoever takes one leads to the next.
    Write it as a fold."""

    def step(winners: list[Seat], cards: tuple[Card, ...]) -> list[Seat]:
        return [*winners, trick_winner(Trick(winners[-1], cards), trump)]

    winners = reduce(step, partition_all(4, played), [leader])[1:]
    return [winners.count(seat) for seat in Seat]
