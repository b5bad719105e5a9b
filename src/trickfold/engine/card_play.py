"""A game with no bids, from any `TrickState`, for strategies that choose only cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from returns.result import Result

from trickfold.core import dealing
from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hands
from trickfold.core.randomness import choose
from trickfold.core.reasons import BadDeal, IllegalMove, IllegalPlay
from trickfold.core.rule import RuleSet
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.driver import play_game
from trickfold.engine.protocol import Game, Move, SeatView
from trickfold.engine.reducer import build_event_state
from trickfold.engine.shuffle import Shuffle
from trickfold.engine.terms import AnyHand, AnyTerms, Terms
from trickfold.engine.trick_game import build_playing_game
from trickfold.engine.views import AnyView, View

type CardStrategy[V: AnyView] = Callable[[V, int], Card]


@dataclass(frozen=True)
class CardPlay(Terms):
    rules: RuleSet
    trump: Suit | None
    leader: Seat
    inactive_seats: tuple[Seat, ...] = ()

    @property
    def sitting_out(self) -> tuple[Seat, ...]:
        return self.inactive_seats

    def start(self, hands: Hands) -> Result[TrickState[Any], BadDeal]:
        return dealing.start(hands, self.trump, self.leader, self.rules, self.inactive_seats)


def build_game_from_state(terms: AnyTerms, state: TrickState[Any]) -> AnyHand:
    """Return a game under `terms`, with no bids, whose play has reached `state`."""
    return build_playing_game(build_event_state(terms, Shuffle(state.dealt)), state)


def _build_card_game(state: TrickState[Any]) -> AnyHand:
    terms = CardPlay(state.rules, state.trump, state.opening_leader, state.table.sitting_out)
    return build_game_from_state(terms, state)


def view_of(state: TrickState[Any], seat: Seat | None = None) -> AnyView:
    """Return the view of `state` for `seat`, which defaults to the seat on turn."""
    view: AnyView = _build_card_game(state).view(seat or state.turn)
    return view


def get_terms(view: SeatView) -> AnyTerms:
    """Return the terms of `view`. Raise `TypeError` if it is not a `View`."""
    if not isinstance(view, View):
        raise TypeError(f"{view!r} is not a view; game.view(seat) gives one")
    terms: AnyTerms = view.terms
    return terms


def rule_of_thumb(view: SeatView, seed: int) -> Move:
    """Return the move of the heuristic strategy of the game that `view` is from."""
    return get_terms(view).rule_of_thumb(view, seed)


def random_card(view: AnyView, seed: int) -> Card:
    """Return a legal card of `view`, chosen uniformly at random by `seed`."""
    return choose(view.legal_plays, seed)


RANDOM_STRATEGIES = (random_card,) * 4


def require_cards[V: AnyView](strategy: CardStrategy[V]) -> CardStrategy[V]:
    """Return a wrapper of `strategy` that raises `TypeError` if it returns anything but a card."""

    def choose_card(view: V, seed: int) -> Card:
        card = strategy(view, seed)
        if not isinstance(card, Card):
            raise TypeError(f"{view.seat}'s strategy gave {card!r}, which is not a Card")
        return card

    return choose_card


def play_cards[G: Game[SeatView], V: AnyView](
    game: G, strategies: Sequence[CardStrategy[V]], seed: int
) -> Result[G, IllegalPlay]:
    """Return `play_game` of a `game` in which every move is a card."""
    return play_game(game, tuple(map(require_cards, strategies)), seed).alt(_as_illegal_play)


def _as_illegal_play(reason: IllegalMove) -> IllegalPlay:
    assert isinstance(reason, IllegalPlay)
    return reason


def play_to_final_state[V: AnyView](
    game: AnyHand, strategies: Sequence[CardStrategy[V]], seed: int
) -> Result[TrickState[Any], IllegalPlay]:
    """Return the last state of `game`, which must never be thrown in."""

    def get_state(end: AnyHand) -> TrickState[Any]:
        assert end.state
        return end.state

    return play_cards(game, strategies, seed).map(get_state)


def play_out[R: RuleSet](
    state: TrickState[R], strategies: Sequence[CardStrategy[AnyView]], seed: int
) -> Result[TrickState[R], IllegalPlay]:
    """Return `state` played to its end by `strategies`, or a `Failure` for an illegal choice."""
    return play_to_final_state(_build_card_game(state), strategies, seed)
