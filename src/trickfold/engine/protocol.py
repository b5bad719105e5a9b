"""A whole game is a fold too: one pure step, `make_move`, from the first bid to the last score."""

import re
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any, Protocol, Self, runtime_checkable

from returns.result import Failure, Result, Success

from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.notation import format_card_ascii
from trickfold.core.reasons import IllegalMove
from trickfold.core.results import Stopped, fold, track_position
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.reasons import GameIsOver, NotYourTurn

Move = Hashable
type Scores = tuple[int, ...]
"""Four numbers, from North."""

NO_SCORES = (0, 0, 0, 0)
_SPOKEN_MOVE = re.compile(
    r"(?i)(?:i +)?(?:(?:bid|call|make|play|lead|discard|pass) +)?(?:the +)?(.+?)[.!]?"
)


class SeatView(Protocol):
    """The part of a `View` that every strategy can rely on."""

    @property
    def seat(self) -> Seat: ...

    @property
    def hand(self) -> Hand: ...

    @property
    def legal_moves(self) -> tuple[Move, ...]: ...


@runtime_checkable
class Game[V: SeatView](Protocol):
    """An immutable state of a hand or a match."""

    @property
    def turn(self) -> Seat | None:
        """The seat that chooses the next move, or `None` at the end."""

    @property
    def is_over(self) -> bool:
        """Whether the last move has been made."""

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Exactly the moves that `make_move` accepts now."""

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far."""

    @property
    def state(self) -> TrickState[Any] | None:
        """The play of the cards, once that has begun."""

    @property
    def scores(self) -> Scores:
        """By seat. Partners have the same."""

    @property
    def low_wins(self) -> bool:
        """Whether a low score is better, as in Hearts."""

    def view(self, seat: Seat) -> V:
        """Return what `seat` may know."""

    # The rest is for `make_move`, `parse_move` and `play_game` to call.

    def is_legal(self, move: Move) -> bool:
        """Return whether `move` is in `legal_moves`."""

    def explain_illegal_move(self, move: Move) -> IllegalMove:
        """Return the reason why `move` is illegal."""

    def apply_move(self, move: Move) -> Self:
        """Return the game after `move`, which must be legal."""

    def parse_text(self, text: str) -> Result[Move, object]:
        """Return the move that `text` spells, legal or not."""

    def derive_move_seed(self, seed: int) -> int:
        """Return the strategy's seed for the next move, given the `seed` of the whole game."""


def make_move[G: Game[SeatView]](
    game: G, move: Move, seat: Seat | None = None
) -> Result[G, IllegalMove]:
    """Return `game` after `move`, or the reason why it is illegal. `seat` must be on turn.

    >>> from trickfold import bridge
    >>> make_move(bridge.new_game(1), bridge.Action.PASS).unwrap().turn
    Seat.EAST
    >>> make_move(bridge.new_game(1), bridge.Action.PASS, Seat.WEST)
    <Failure: it is North's turn, not West's>
    """
    if not hasattr(game, "is_legal"):
        raise TypeError(f"{game!r} is not a game; expect() takes one out of a Result")
    turn = game.turn
    if turn is None:
        return Failure(GameIsOver(seat or Seat.NORTH))
    if seat is not None and Seat(seat) is not turn:
        return Failure(NotYourTurn(Seat(seat), turn))
    if game.is_legal(move):
        return Success(game.apply_move(move))
    if isinstance(move, Integral) and not isinstance(move, int):  # such as a numpy integer
        return make_move(game, int(move))
    return Failure(game.explain_illegal_move(move))


def contains_move(moves: tuple[Move, ...], move: Move) -> bool:
    """Return whether `moves` has `move` with the same type, since `True == 1` in Python."""
    try:
        return type(move) is type(moves[moves.index(move)])
    except ValueError:
        return False


def replay_moves[G: Game[SeatView]](
    game: G, moves: Iterable[Move]
) -> Result[G, Stopped[G, IllegalMove]]:
    """Fold `make_move` over `moves`. Return the last game, or where and why it stopped."""
    return fold(track_position(make_move), game, enumerate(moves))


def parse_move(game: Game[SeatView], text: str) -> Result[Move, object]:
    """Return the move that `text` spells, legal or not. `game` decides if `2C` is a bid or a card.

    >>> from trickfold import bridge, hearts
    >>> parse_move(bridge.new_game(1), "2c"), parse_move(hearts.new_game(1), "2c")
    (<Success: 2C>, <Success: 2 of Clubs>)
    >>> parse_move(bridge.new_game(1), "I bid 1 no trump")
    <Success: 1NT>
    """
    parsed = game.parse_text(text)
    if type(parsed) is Failure and (spoken := _SPOKEN_MOVE.fullmatch(text.strip())):
        return game.parse_text(spoken[1]).lash(lambda _: parsed)
    return parsed


def format_move(move: Move) -> str:
    """Return the spelling of `move` that `parse_move` reads back."""
    return format_card_ascii(move) if isinstance(move, Card) else str(move)
