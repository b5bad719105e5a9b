"""Judges: functions that evaluate the moves of a determinization, where every card is known."""

from collections.abc import Callable, Mapping, Sequence

from trickfold.advice.solver import solve
from trickfold.core.card import Card
from trickfold.core.results import expect
from trickfold.core.seat import NORTH_SOUTH, Seat
from trickfold.core.state import count_north_south_tricks
from trickfold.engine.card_play import rule_of_thumb
from trickfold.engine.driver import AnyStrategy, play_to_end
from trickfold.engine.protocol import Move, Scores, make_move
from trickfold.engine.terms import AnyHand

type Judge = Callable[[AnyHand, int], Mapping[Move, float]]
"""Maps a game and a seed to the score that each legal move leads to for the seat to move."""

MAX_SOLVED_HAND_SIZE = 5


def evaluate_by_rollout(
    game: AnyHand, seed: int, rollout: AnyStrategy = rule_of_thumb, moves: Sequence[Move] = ()
) -> dict[Move, float]:
    """Return the score that each of `moves` leads to for the seat to move in `game`.

    This is the default judge. It solves a short ending double dummy, and otherwise plays to the end
    with `rollout`. `moves` defaults to all the legal moves; passing fewer saves time.
    """
    seat, state, moves = game.turn or Seat.NORTH, game.state, moves or game.legal_moves
    if not game.terms.is_won_by_tricks:
        final_scores = {
            move: _play_rollout(game.apply_move(move), rollout, seed).scores for move in moves
        }
    elif state and is_solvable(game):
        final_scores = convert_tricks_to_scores(game, solve(state))
    else:
        final_scores = _score_by_trick_rollouts(game, moves, rollout, seed)
    get_advised_score = game.terms.advised_score
    return {move: get_advised_score(scores, seat) for move, scores in final_scores.items()}


def _play_rollout(game: AnyHand, rollout: AnyStrategy, seed: int) -> AnyHand:
    """Return `game` played to its end by `rollout`, which is not called for a forced move."""

    def choose_move(current_game: AnyHand, seat: Seat) -> Move:
        legal_moves = current_game.legal_moves
        return (
            legal_moves[0]
            if len(legal_moves) == 1
            else rollout(current_game.view(seat), current_game.derive_move_seed(seed))
        )

    return expect(play_to_end(game, choose_move))


def is_solvable(game: AnyHand) -> bool:
    """Return whether the default judge evaluates `game` exactly."""
    state = game.state
    return bool(
        game.terms.is_won_by_tricks
        and state
        and len(state.hand(state.turn)) <= MAX_SOLVED_HAND_SIZE
    )


def convert_tricks_to_scores(
    game: AnyHand, tricks_by_card: Mapping[Card, int]
) -> dict[Move, Scores]:
    """Return the final scores of `game` after each card in `tricks_by_card`.

    `tricks_by_card` has the number of remaining tricks won by the side that plays the card.
    """
    state = game.state
    assert state
    remaining_tricks = len(state.hand(state.turn))

    def compute_scores(side_tricks: int) -> Scores:
        north_south_future_tricks = (
            side_tricks if state.turn in NORTH_SOUTH else remaining_tricks - side_tricks
        )
        result: Scores = game.terms.scores_for_tricks(
            count_north_south_tricks(state) + north_south_future_tricks, state
        )
        return result

    return {card: compute_scores(tricks) for card, tricks in tricks_by_card.items()}


def _score_by_trick_rollouts(
    game: AnyHand, moves: Sequence[Move], rollout: AnyStrategy, seed: int
) -> dict[Move, Scores]:
    """Return the final scores after each of `moves`, from the trick counts of rollouts.

    Many bids lead to the same trump and leader, so each distinct state is played out only once.
    """
    games_after_bidding = {
        move: _finish_bidding(game.apply_move(move), rollout, seed) for move in moves
    }
    games_by_state = {hand.state: hand for hand in games_after_bidding.values() if hand.state}
    tricks = {
        state: _count_north_south_tricks(_play_rollout(hand, rollout, seed))
        for state, hand in games_by_state.items()
    }

    def compute_final_scores(hand: AnyHand) -> Scores:
        if hand.state is None:  # the hand was thrown in
            return hand.scores
        result: Scores = hand.terms.scores_for_tricks(tricks[hand.state], hand.state)
        return result

    return {move: compute_final_scores(hand) for move, hand in games_after_bidding.items()}


def _finish_bidding(game: AnyHand, rollout: AnyStrategy, seed: int) -> AnyHand:
    """Return `game` advanced by `rollout` until the card play starts or the game ends."""
    if game.state or game.turn is None:
        return game
    move = rollout(game.view(game.turn), game.derive_move_seed(seed))
    return _finish_bidding(expect(make_move(game, move)), rollout, seed)


def _count_north_south_tricks(game: AnyHand) -> int:
    return count_north_south_tricks(game.state) if game.state else 0
