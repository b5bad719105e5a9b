"""Shortcuts that play bridge with four strategies and return the final state or score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from returns.result import Result

from trickfold.bridge.assignment import Setup
from trickfold.bridge.auction import Auction, check_call
from trickfold.bridge.board import Board
from trickfold.bridge.calls import Call
from trickfold.bridge.contract_play import get_card_chooser
from trickfold.bridge.game import Assignment, new_game
from trickfold.bridge.reasons import IllegalCall
from trickfold.bridge.rules import ASSIGNMENT, Rules, State
from trickfold.bridge.views import BiddingView, View
from trickfold.core.card import parse_optional_suit
from trickfold.core.randomness import choose
from trickfold.core.reasons import IllegalMove, IllegalPlay
from trickfold.core.results import expect
from trickfold.core.seat import Seat
from trickfold.engine.card_play import (
    RANDOM_STRATEGIES,
    CardStrategy,
    build_game_from_state,
    play_to_final_state,
    require_cards,
)
from trickfold.engine.driver import play_game
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyHand
from trickfold.engine.trick_game import TrickGame

type Bidder = Callable[[BiddingView, int], Call]
type Strategies = Sequence[CardStrategy[View]]


def setup_game(setup: Setup, rules: Rules = ASSIGNMENT) -> TrickGame[Assignment, View]:
    """Return the assignment's hand for `setup` as a `Game`."""
    terms = Assignment(rules, parse_optional_suit(setup.trump), setup.leader, dealer=setup.dealer)
    return expect(terms.game_from(setup.hands))


def _build_game(state: State) -> AnyHand:
    """Return a game whose card play is at `state`."""
    return build_game_from_state(Assignment(state.rules, state.trump, state.opening_leader), state)


def view_of(state: State) -> View:
    """Return the view of the seat that chooses the next card in `state`."""
    view: View = _build_game(state).view(get_card_chooser(state, state.turn))
    return view


def play_out(state: State, strategies: Strategies, seed: int) -> Result[State, IllegalPlay]:
    """Return the final state after `strategies` play from `state`, or the first illegal play.

    Under `LAWS`, dummy's strategy is never called.
    """
    return play_to_final_state(_build_game(state), strategies, seed)


def random_call(view: BiddingView, seed: int) -> Call:
    """Return a uniformly random legal call. Such auctions usually end in a grand slam."""
    return choose(view.auction.legal_calls, seed)


@dataclass(frozen=True)
class PlayedBoard:
    """A finished board. If it was passed out, `state` is `None` and `score_ns` is 0."""

    auction: Auction
    state: State | None
    score_ns: int


def play_board(
    board: Board,
    seed: int,
    bidders: Sequence[Bidder] = (random_call,) * 4,
    strategies: Strategies = RANDOM_STRATEGIES,
) -> Result[PlayedBoard, IllegalCall | IllegalPlay]:
    """Return `board` bid and played with the hands of `deal(seed)`, or the first illegal move.

    Raise `ValueError` unless `bidders` and `strategies` have 4 items each.
    """
    for name, functions in (("bidders", bidders), ("strategies", strategies)):
        if len(functions) != 4:
            raise ValueError(f"`{name}` must have 4 items, one per seat; got {len(functions)}")

    def choose_move(view: View | BiddingView, seed: int) -> Move:
        if isinstance(view, BiddingView):
            return check_call(bidders[view.seat](view, seed))
        return require_cards(strategies[view.seat])(view, seed)

    return (
        play_game(new_game(seed, board), [choose_move] * 4, seed)
        .map(lambda end: PlayedBoard(end.terms.auction, end.state, end.scores[Seat.NORTH]))
        .alt(_narrow_reason)
    )


def _narrow_reason(reason: IllegalMove) -> IllegalCall | IllegalPlay:
    """Return `reason`, with its type narrowed to an illegal call or play."""
    assert isinstance(reason, IllegalCall | IllegalPlay)
    return reason
