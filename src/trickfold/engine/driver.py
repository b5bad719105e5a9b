"""The driver, which calls each seat's strategy: a pure function of a view and a seed."""

from collections.abc import Callable, Sequence
from typing import Any

from returns.result import Failure, Result, Success
from toolz import iterate

from trickfold.core.randomness import choose
from trickfold.core.reasons import IllegalMove
from trickfold.core.seat import Seat
from trickfold.engine.protocol import Game, Move, SeatView, make_move

type Strategy[V: SeatView] = Callable[[V, int], Move]
type AnyStrategy = Strategy[Any]
"""A strategy for any game."""
type Strategies = Sequence[AnyStrategy]


def random_move(view: SeatView, seed: int) -> Move:
    """Return a legal move of `view`, chosen uniformly at random by `seed`."""
    return choose(view.legal_moves, seed)


def play_game[G: Game[SeatView]](
    game: G, strategies: Strategies, seed: int
) -> Result[G, IllegalMove]:
    """Return `game` played to its end by `strategies`, or a `Failure` for an illegal choice.

    Each move gets the same seed, from whichever state the play resumes.

    >>> from trickfold import hearts
    >>> play_game(hearts.new_game(1), [random_move] * 4, seed=1).map(lambda end: sum(end.scores))
    <Success: 16>
    """
    if len(strategies) != 4:
        raise ValueError(f"`strategies` must have 4 items, one per seat; got {len(strategies)}")

    def choose_move(current: G, seat: Seat) -> Move:
        return strategies[seat](current.view(seat), current.derive_move_seed(seed))

    return play_to_end(game, choose_move)


def play_to_end[G: Game[SeatView]](
    game: G, choose_move: Callable[[G, Seat], Move]
) -> Result[G, IllegalMove]:
    """Fold `make_move` over the moves that `choose_move` returns, until `game` ends or one fails.

    `iterate` yields the first result, then the step of that, then the step of that, and so on.
    """

    def step(previous: Result[G, IllegalMove]) -> Result[G, IllegalMove]:
        current = previous.unwrap()
        seat = current.turn
        assert seat is not None  # or it would have been the last
        return make_move(current, choose_move(current, seat))

    def is_last(result: Result[G, IllegalMove]) -> bool:
        return type(result) is Failure or result.unwrap().turn is None

    first: Result[G, IllegalMove] = Success(game)
    return next(filter(is_last, iterate(step, first)))
