"""What one seat may know. A view holds no hidden card, and no seed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from trickfold.core.card import Card, Suit
from trickfold.core.hand import Hand, Hands
from trickfold.core.ranking import Ranking, get_default_ranking, get_ranking
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState, collect_cards, group_tricks_by_winner
from trickfold.core.trick import Trick
from trickfold.engine.events import Events, get_events_during_play, merge_plays
from trickfold.engine.protocol import Move, Scores
from trickfold.engine.rule_hooks import RuleHooks


class VisiblePlay(NamedTuple):
    """The part of a `TrickState` that a seat can see."""

    tricks: tuple[Trick, ...]
    on_table: tuple[Card, ...]
    leader: Seat
    sitting_out: tuple[Seat, ...]
    trump: Suit | None
    ranking: Ranking
    rules: Any
    open_hands: tuple[tuple[Seat, Hand], ...]


@dataclass(frozen=True)
class LastHand:
    """How the previous hand of a match ended. One that was thrown in has no trick."""

    last_trick: Trick | None
    winner: Seat | None
    scores: Scores


@dataclass(frozen=True)
class GameStatus:
    """The public facts that the cards of a view do not show. `view_json` sends them."""

    turn: Seat | None
    is_over: bool = False
    scores: Scores | None = None
    """A finished hand's scores, or a match's totals."""
    last_hand: LastHand | None = None


@dataclass(frozen=True)
class View[T: RuleHooks]:
    """A seat's own cards, and the history with the cards that it did not see face down."""

    seat: Seat
    hand: Hand
    legal_moves: tuple[Move, ...]
    """Empty unless it is this seat's turn."""
    terms: T
    """The dealer, the bids so far and the other facts, as far as the seat may know them."""
    play: VisiblePlay | None
    """`None` until the first card can be played."""
    status: GameStatus | None = field(compare=False, repr=False)
    """`None` for the seat to move in a single hand."""

    @property
    def legal_plays(self) -> tuple[Card, ...]:
        """The legal moves that play a card."""
        moves: Any = self.legal_moves if self.play else ()
        has_calls = moves and type(moves[-1]) is not Card
        cards: tuple[Card, ...] = moves[: -len(list_calls(moves))] if has_calls else moves
        return cards

    @property
    def legal_calls(self) -> tuple[Move, ...]:
        """The legal moves of the play that are not cards."""
        return list_calls(self.legal_moves) if self.play else ()

    @property
    def legal_bids(self) -> tuple[Move, ...]:
        """The legal moves before the play."""
        return () if self.play else self.legal_moves

    @property
    def bids(self) -> tuple[Any, ...]:
        """The bids so far."""
        return self.terms.bids

    @cached_property
    def trick(self) -> Trick:
        """The trick in progress."""
        if play := self.play:
            return Trick(play.leader, play.on_table, play.sitting_out)
        leader = self.seat if self.terms.leader_holds else self.terms.seats[0]
        return Trick(leader, (), self.terms.sitting_out)

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks."""
        return self.play.tricks if self.play else ()

    @property
    def trump(self) -> Suit | None:
        """The trump suit. Before the play it is the terms' own `trump`, if they have one."""
        return self.play.trump if self.play else getattr(self.terms, "trump", None)

    @property
    def rules(self) -> Any:
        """The rules of the play. Before it begins they are the terms' own `rules`, if any."""
        return self.play.rules if self.play else getattr(self.terms, "rules", None)

    @property
    def open_hands(self) -> dict[Seat, Hand]:
        """The hands that every seat can see, such as dummy's in bridge."""
        return dict(self.play.open_hands) if self.play else {}

    @property
    def plays(self) -> tuple[tuple[Seat, Card], ...]:
        """Every card so far, with the seat that played it."""
        return tuple([play for trick in (*self.tricks, self.trick) for play in trick.plays])

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Who took each finished trick."""
        return tuple([trick.leader for trick in (*self.tricks, self.trick)[1:]])

    @property
    def tricks_won(self) -> Scores:
        """How many tricks each seat has taken, from North."""
        return tuple(map(self.winners.count, SEATS))

    @property
    def piles(self) -> Hands:
        """The cards in the tricks that each seat has taken."""
        return tuple(map(collect_cards, group_tricks_by_winner(self.tricks, self.winners)))

    @property
    def history(self) -> Events:
        """Every event since the deal, in order."""
        return merge_plays(self.terms.event_history.events, (*self.tricks, self.trick))


type AnyView = View[Any]


def redact_play(state: TrickState[Any], terms: RuleHooks, seat: Seat) -> VisiblePlay:
    """Return `state` as `seat` sees it. If the game passed `rules=self`, those are redacted too."""
    table, open_seats = state.table, terms.open_hands(state)
    rules = table.rules.terms_by_seat[seat] if isinstance(table.rules, RuleHooks) else table.rules
    leader = seat if is_leader_secret(terms, state) else state.leader
    open_hands = tuple([(owner, state.hand(owner)) for owner in open_seats]) if open_seats else ()
    return VisiblePlay(
        state.tricks,
        state.on_table,
        leader,
        table.sitting_out,
        table.trump,
        table.ranking,
        rules,
        open_hands,
    )


def is_leader_secret(terms: RuleHooks, state: TrickState[Any]) -> bool:
    """Return whether naming the first leader would reveal a card, such as 2♣ in Hearts."""
    return not (state.tricks or state.on_table) and terms.leader_holds is not None


def list_calls(legal_moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """Return the calls in `legal_moves`, which lists cards first."""
    return tuple([move for move in legal_moves if not isinstance(move, Card)])


def get_view_ranking(view: AnyView) -> Ranking:
    """Return the order of the cards in `view`, in any phase."""
    if view.play:
        return view.play.ranking
    try:
        return get_ranking(view.terms, view.trump)
    except AttributeError, LookupError, TypeError, ValueError:
        # `trump_order` and `rank_order` may assume that the bids have already chosen a trump.
        return get_default_ranking(view.trump)


def list_play_events(view: AnyView) -> Events:
    """Return the events of `view` from the first card or call, in order."""
    events = get_events_during_play(view.terms.event_history.events)
    return merge_plays(events, (*view.tricks, view.trick))


def get_sorting_key(view: AnyView) -> Callable[[Card], tuple[Suit | None, int]]:
    """Return the game's own `sorting_key` if it is not the default, or else its ranking's."""
    game_key: Callable[[Card], tuple[Suit | None, int]] = view.terms.sorting_key
    if any(game_key(card) != (card.suit, card.value) for card in view.terms.deck):
        return game_key
    return get_view_ranking(view).sorting_key


def get_opening_trick(view: AnyView) -> Trick:
    """Return the first trick of `view`, finished or not."""
    return view.tricks[0] if view.tricks else view.trick
