"""What a game may define to improve advice, each hook with its default."""

from typing import Any, ClassVar, Self

from trickfold.core.randomness import choose
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Move, Scores
from trickfold.engine.rule_hooks import RuleHooks
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView


class AdviceHooks[V: AnyView](RuleHooks):
    def rule_of_thumb(self, view: V, seed: int) -> Move:
        """Return the move of a heuristic strategy, as in `max(view.legal_moves)`."""
        return choose(view.legal_moves, seed)

    def advised_score(self, scores: Scores, seat: Seat) -> float:
        """Return what `advise` averages: the score of `seat`, less its opponents' mean."""
        side = (seat, seat.partner) if self.partners else (seat,)
        opponent_scores = [scores[other] for other in self.seats if other not in side]
        return scores[seat] - sum(opponent_scores) / len(opponent_scores)

    def misfit_of_bids(self, sample: TrickGame[Self, V], seat: Seat) -> float:
        """Return how badly the other seats' bids fit their hands in `sample`.

        It might be 1 for each bid of five tricks with no ace. `advise` prefers samples with 0.
        """
        return 0

    def unwise_moves(self, view: V) -> tuple[Move, ...]:
        """Return the moves that `advise` never ranks first, such as nil after partner's nil."""
        return ()

    is_won_by_tricks: ClassVar[bool] = False
    """`True` if only tricks count, and nothing happens between cards. `advise` then solves
    endings."""

    def scores_for_tricks(self, north_south: int, state: TrickState[Any]) -> Scores:
        """Return the final scores of such a game, if North and South take `north_south` tricks."""
        east_west = max(map(len, state.dealt)) - north_south
        return north_south, east_west, north_south, east_west
