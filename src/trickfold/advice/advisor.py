"""Monte Carlo advice: sample the hidden cards, evaluate the moves, and compare their means."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf
from statistics import fmean

from toolz import unique

from trickfold.advice.equivalence import choose_representatives
from trickfold.advice.judges import Judge, evaluate_by_rollout, is_solvable
from trickfold.advice.paired_difference import compute_paired_difference
from trickfold.advice.sampling import possible_games
from trickfold.advice.successive_halving import run_successive_halving
from trickfold.core.randomness import split
from trickfold.engine.card_play import get_terms, rule_of_thumb
from trickfold.engine.driver import AnyStrategy
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyHand, Terms
from trickfold.engine.views import AnyView

CANDIDATES_PER_SAMPLE = 8
"""Maximum number of determinizations examined per sample, to find those that fit the bids."""


@dataclass(frozen=True)
class Advice:
    """A move and its expected score.

    `low` and `high` bound how much worse it is than the top-ranked move, with 95% confidence over
    all the moves' intervals simultaneously. A negative bound means better.

    When rollouts finish each hand, the heuristic strategy's errors outweigh the sampling error, so
    the interval is unbounded.
    """

    move: Move
    score: float
    low: float
    high: float
    is_usual: bool
    """Whether the game's heuristic strategy would make this move."""
    assumes: str = ""
    """A sentence that states the assumption behind `score`, `low` and `high`."""

    @property
    def is_close(self) -> bool:
        """Whether this move is not significantly worse than the top-ranked move."""
        return self.low <= 0


def advise(
    view: AnyView, seed: int, *, samples: int = 12, judge: Judge = evaluate_by_rollout
) -> tuple[Advice, ...]:
    """Return an `Advice` for each legal move of `view`, best first, using only `view`.

    `samples` is the maximum number of determinizations, and so of calls to `judge`. Raise
    `ValueError` if `view` has no legal moves or `samples` is less than 1.

    >>> from trickfold import Seat, cards_of, oh_hell
    >>> hands = map(cards_of, ["2D", "AS", "3D", "4D"])
    >>> game = oh_hell.game_from(hands, upcard=cards_of("KS")[0]).unwrap()
    >>> [(advice.move, advice.score) for advice in advise(game.view(Seat.EAST), seed=1)]
    [(1, 11.0), (0, 1.0)]
    """
    _validate_arguments(view, samples)
    return _compute_advice(view, seed, samples, judge, rule_of_thumb)


def monte_carlo(
    view: AnyView,
    seed: int,
    *,
    samples: int = 12,
    rollout: AnyStrategy = rule_of_thumb,
    judge: Judge = evaluate_by_rollout,
) -> Move:
    """Return the move that `advise` ranks first. This function is a strategy.

    `rollout` is the strategy that plays each determinization to its end.

    >>> from trickfold import Seat, hearts
    >>> view = hearts.new_game(1).view(Seat.NORTH)
    >>> monte_carlo(view, seed=1, samples=2) in view.legal_moves
    True
    """
    _validate_arguments(view, samples)
    if len(view.legal_moves) == 1:
        return next(possible_games(view, seed)).legal_moves[0]  # sampling validates `view`
    return _compute_advice(view, seed, samples, judge, rollout)[0].move


def _compute_advice(
    view: AnyView, seed: int, samples: int, judge: Judge, rollout: AnyStrategy
) -> tuple[Advice, ...]:
    """Return an `Advice` for each legal move of `view`, best first.

    A custom `judge` evaluates every move. The default judge evaluates one representative of each
    equivalence class, and only until that move is eliminated.
    """
    terms, heuristic_move = get_terms(view), rule_of_thumb(view, seed)
    games, seeds = _sample_likely_games(view, seed, samples), split(seed, "rollouts", samples)
    sign = -1 if terms.low_wins else 1
    is_default_judge = judge is evaluate_by_rollout
    representatives = (
        choose_representatives(games[0], heuristic_move, seed)
        if is_default_judge
        else {move: move for move in view.legal_moves}
    )
    moves, risky_moves = list(unique(representatives.values())), terms.unwise_moves(view)

    def evaluate_sample(sample_index: int, active_moves: Sequence[Move]) -> dict[Move, float]:
        evaluate = (
            partial(evaluate_by_rollout, rollout=rollout, moves=active_moves)
            if is_default_judge
            else judge
        )
        move_values = evaluate(games[sample_index], seeds[sample_index])
        return {move: sign * _get_move_value(move_values, move) for move in active_moves}

    is_random = type(terms).rule_of_thumb is Terms.rule_of_thumb
    baseline_move = heuristic_move if heuristic_move in moves and not is_random else None
    is_exact = not is_default_judge or is_solvable(games[0])  # a custom judge counts as exact
    result = run_successive_halving(
        moves, baseline_move, risky_moves, samples, evaluate_sample, is_exact
    )
    best_move = result.ranked_moves[0]
    assumes = _describe_assumption(is_default_judge, is_exact, is_random)

    def build_advice(move: Move) -> Advice:
        difference = compute_paired_difference(
            result.values[best_move], result.values[representatives[move]]
        )
        sampling_margin = difference.compute_margin(result.comparison_count) if is_exact else inf
        margin = 0 if representatives[move] == best_move else sampling_margin
        score = sign * (fmean(result.values[best_move]) - difference.mean)
        is_usual = move == heuristic_move and not is_random
        return Advice(
            move, score, difference.mean - margin, difference.mean + margin, is_usual, assumes
        )

    def get_ranking_key(advice: Advice) -> tuple[bool, bool, float, bool]:
        is_best = advice.move == best_move
        is_equivalent_to_best = representatives[advice.move] == best_move
        return is_best, is_equivalent_to_best, sign * advice.score, advice.move in moves

    return tuple(sorted(map(build_advice, view.legal_moves), key=get_ranking_key, reverse=True))


def _describe_assumption(is_default_judge: bool, is_exact: bool, is_random: bool) -> str:
    """Return the sentence for `Advice.assumes`."""
    if not is_default_judge:
        return "The figures assume that the judge is right."
    if is_exact:
        return "The figures assume perfect play from here, with every card seen."
    if is_random:
        return "The figures assume that every later move is random: there is no quick player."
    return "The figures assume that the quick players, who make mistakes, finish the hand."


def _validate_arguments(view: AnyView, samples: int) -> None:
    """Raise `ValueError` if `view` has no legal moves or `samples` is less than 1."""
    get_terms(view)  # raises if `view` is not a view
    if not view.legal_moves:
        raise ValueError(f"`view` must be of the seat whose turn it is; got that of {view.seat}")
    if samples < 1:
        raise ValueError(f"`samples` must be at least 1; got {samples}")


def _sample_likely_games(view: AnyView, seed: int, samples: int) -> list[AnyHand]:
    """Return `samples` determinizations of `view`, preferring those consistent with the bids."""
    pool = islice(possible_games(view, seed), CANDIDATES_PER_SAMPLE * samples)
    candidates = ((game.terms.misfit_of_bids(game, view.seat), game) for game in pool)
    examined = _take_until_consistent(candidates, samples)
    return [game for _, game in sorted(examined, key=lambda pair: pair[0])[:samples]]


def _take_until_consistent(
    candidates: Iterator[tuple[float, AnyHand]], remaining_count: int
) -> Iterator[tuple[float, AnyHand]]:
    """Yield `candidates` until `remaining_count` of them have had a deviation of 0."""
    for deviation, game in candidates:
        yield deviation, game
        remaining_count = remaining_count - 1 if deviation == 0 else remaining_count
        if not remaining_count:
            return


def _get_move_value(move_values: Mapping[Move, float], move: Move) -> float:
    """Return `move_values[move]`. Raise `ValueError` if the judge omitted `move`."""
    if move not in move_values:
        raise ValueError(f"`judge` must return a number for every legal move; got none for {move}")
    return move_values[move]
