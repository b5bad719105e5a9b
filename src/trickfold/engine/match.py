"""A match of any game: one hand after another, until the terms say that it is over."""

from dataclasses import dataclass, replace
from operator import add
from typing import Any

from returns.result import Result

from trickfold.core.randomness import derive_seed
from trickfold.core.reasons import IllegalMove
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Move, Scores
from trickfold.engine.reducer import clear_history
from trickfold.engine.terms import AnyTerms
from trickfold.engine.trick_game import TrickGame, start_game
from trickfold.engine.views import AnyView, GameStatus, LastHand


@dataclass(frozen=True, repr=False)
class MatchOf[T: AnyTerms, V: AnyView]:
    """A `Game`, whose scores are the totals of its finished hands.

    >>> from trickfold import hearts, play_game, random_move
    >>> end = play_game(MatchOf(hearts.new_game(1), target=30), [random_move] * 4, 1).unwrap()
    >>> max(end.scores) >= 30 > max(end.current.terms.totals)
    True
    """

    current: TrickGame[T, V]
    target: int
    earlier: tuple[TrickGame[T, V], ...] = ()

    @property
    def hands(self) -> tuple[TrickGame[T, V], ...]:
        """The finished hands, and then the one in progress."""
        return (*self.earlier, self.current)

    @property
    def first(self) -> TrickGame[T, V]:
        """The first hand before its first move."""
        return (self.earlier[0] if self.earlier else self.current).first

    @property
    def seed(self) -> int:
        """The seed of the first hand, from which the others are derived."""
        return (self.earlier[0] if self.earlier else self.current).seed or 0

    @property
    def turn(self) -> Seat | None:
        """The seat that chooses the next move, or `None` at the end."""
        return self.current.turn

    @property
    def is_over(self) -> bool:
        """Whether the last hand has ended."""
        return self.current.is_over

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Exactly the moves that `make_move` accepts now."""
        return self.current.legal_moves

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move of every hand so far."""
        return tuple([move for hand in self.hands for move in hand.moves])

    @property
    def state(self) -> TrickState[Any] | None:
        """The play of the hand in progress, once that has begun."""
        return self.current.state

    @property
    def scores(self) -> Scores:
        """The totals of the finished hands, from North."""
        return _add_scores(self.current) if self.is_over else self.current.terms.totals

    @property
    def low_wins(self) -> bool:
        """Whether a low total is better."""
        return self.current.low_wins

    @property
    def winners(self) -> tuple[Seat, ...]:
        """The seats with the best total, once the match is over. Partners and ties share it."""
        totals, seats = self.scores, sorted(self.current.terms.seats)
        best = (min if self.low_wins else max)(totals[seat] for seat in seats)
        return tuple(seat for seat in seats if self.is_over and totals[seat] == best)

    def view(self, seat: Seat) -> V:
        """Return what `seat` may know of the hand in progress, and of how the last one ended."""
        view = self.current.view(seat)
        turn = view.status.turn if view.status else seat
        return replace(view, status=GameStatus(turn, self.is_over, self.scores, self._last_hand))

    @property
    def _last_hand(self) -> LastHand | None:
        if not self.earlier:
            return None
        end = self.earlier[-1]
        scores = end.scores
        if not (end.state and end.state.tricks):
            return LastHand(last_trick=None, winner=None, scores=scores)
        return LastHand(
            last_trick=end.state.tricks[-1], winner=end.state.winners[-1], scores=scores
        )

    def is_legal(self, move: Move) -> bool:
        """Return whether `move` is in `legal_moves`."""
        return self.current.is_legal(move)

    def explain_illegal_move(self, move: Move) -> IllegalMove:
        """Return the reason why `move` is illegal."""
        return self.current.explain_illegal_move(move)

    def apply_move(self, move: Move) -> MatchOf[T, V]:
        """Return the match after the legal `move`. The next hand is dealt as soon as one ends."""
        hand = self.current.apply_move(move)
        if not hand.is_over or (terms := _build_next_terms(hand)).ends_match(self.target):
            return MatchOf(hand, self.target, self.earlier)
        seed = derive_seed(self.seed, "match", len(self.earlier))
        next_hand = deal_hand(terms, seed, hand.shuffle.spares_face_up)
        return MatchOf(next_hand, self.target, (*self.earlier, hand))

    def parse_text(self, text: str) -> Result[Move, object]:
        """Return the move that `text` spells, legal or not."""
        return self.current.parse_text(text)

    def derive_move_seed(self, seed: int) -> int:
        """Return the next move's seed. If `seed` is the match's, each hand uses its deal's seed."""
        return self.current.derive_move_seed((self.current.seed or 0) + int(seed) - self.seed)

    def __repr__(self) -> str:
        return f"<Match to {self.target}, hand {len(self.earlier) + 1}: {self.current!r}>"


def deal_hand[T: AnyTerms](terms: T, seed: int, spares_face_up: bool) -> TrickGame[T, Any]:
    """Return `terms.new_game(seed)`, with that setting of `Shuffle.spares_face_up`."""
    game = terms.new_game(seed)
    if spares_face_up:
        return game
    return start_game(game.terms, replace(game.shuffle, spares_face_up=False))


def _add_scores[T: AnyTerms, V: AnyView](end: TrickGame[T, V]) -> Scores:
    """Return the totals after `end`. Rounding keeps scores in tenths from drifting."""
    return tuple([round(total, 9) for total in map(add, end.terms.totals, end.scores)])


def _build_next_terms[T: AnyTerms, V: AnyView](end: TrickGame[T, V]) -> T:
    return clear_history(replace(end.terms.next_hand(end), totals=_add_scores(end)))
