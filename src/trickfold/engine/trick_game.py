"""One hand of any game, and the work of its step."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from returns.result import Failure, Result, Success

from trickfold.core.bits import Bits, contains_card, unpack_cards
from trickfold.core.card import Card
from trickfold.core.hand import Hand, Hands, pack_hand
from trickfold.core.notation import parse_card
from trickfold.core.play import apply_card, find_play_error
from trickfold.core.randomness import split
from trickfold.core.ranking import get_default_ranking, get_ranking
from trickfold.core.reasons import IllegalMove
from trickfold.core.results import expect
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState, compute_legal_bits
from trickfold.engine.between_cards import resolve_call, resolve_card
from trickfold.engine.events import Events, list_moves, merge_plays
from trickfold.engine.protocol import NO_SCORES, Move, Scores, contains_move
from trickfold.engine.reasons import UnreadableMove
from trickfold.engine.reducer import EventState, apply_bid, build_event_state
from trickfold.engine.rule_hooks import RuleHooks, redact_terms
from trickfold.engine.shuffle import Shuffle
from trickfold.engine.transfer_events import complete_due_transfers
from trickfold.engine.transfers import STOCK
from trickfold.engine.views import AnyView, GameStatus, View, is_leader_secret, redact_play


@dataclass(frozen=True, repr=False, slots=True)
class TrickGame[T: RuleHooks, V: AnyView = AnyView]:
    """A `Game` of one hand. Its `terms` define the particular game, and create the first value."""

    event_state: EventState[T]
    state: TrickState[Any] | None
    """The play of the cards, or `None` before it begins."""
    turn: Seat | None
    """The seat that chooses the next move, or `None` at the end."""
    legal_card_bits: Bits
    """The cards that may be played, or selected from a hand."""
    other_legal_moves: tuple[Move, ...]
    """The legal bids or calls, in the game's order."""

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Exactly the moves that `make_move` accepts now."""
        return unpack_cards(self.legal_card_bits) + self.other_legal_moves

    def is_legal(self, move: Move) -> bool:
        """Return whether `move` is in `legal_moves`."""
        is_legal_card = contains_card(self.legal_card_bits, move)
        return is_legal_card or contains_move(self.other_legal_moves, move)

    def apply_move(self, move: Move) -> TrickGame[T, V]:
        """Return the game after `move`, which must be legal. `make_move` checks that."""
        event_state, state = self.event_state, self.state
        if state is None:
            assert self.turn is not None  # no move is legal after the end
            return _advance_bidding(apply_bid(event_state, self.turn, move))
        if isinstance(move, Card):
            next_events, next_state = resolve_card(event_state, apply_card(state, move))
        else:
            next_events, next_state = resolve_call(event_state, state, move)
        return build_playing_game(next_events, next_state)

    def view(self, seat: Seat) -> V:
        """Return what `seat` may know."""
        if type(seat) is not Seat:
            return self.view(Seat(seat))
        terms, state, is_to_move = self.event_state.terms, self.state, seat is self.turn
        view_class: Any = terms.view_class or View
        view: V = view_class(
            seat,
            self.hand(seat),
            self.legal_moves if is_to_move else (),
            terms.terms_by_seat[seat] if state else redact_terms(terms, seat),
            redact_play(state, terms, seat) if state else None,
            None if is_to_move else self._status,
        )
        return view

    @property
    def _status(self) -> GameStatus:
        if self.is_over:
            return GameStatus(turn=None, is_over=True, scores=self.scores)
        is_secret = self.state is not None and is_leader_secret(self.terms, self.state)
        return GameStatus(turn=None if is_secret else self.turn)

    def hand(self, seat: Seat) -> Hand:
        """Return the cards that `seat` holds now."""
        state = self.state
        if state and seat not in state.table.sitting_out:
            return state.hand(seat)
        return self.event_state.locations[seat]

    @property
    def terms(self) -> T:
        """The game definition, with the dealer, the bids and the other facts of this hand."""
        return self.event_state.terms

    @property
    def shuffle(self) -> Shuffle:
        """The deal, and the source of the draws to come."""
        return self.event_state.shuffle

    @property
    def dealt(self) -> Hands:
        """The hands as they were dealt, before any transfer."""
        return self.shuffle.hands

    @property
    def seed(self) -> int | None:
        """The seed of the deal, or `None` for a deal that the caller supplied."""
        return self.shuffle.seed

    @property
    def is_over(self) -> bool:
        """Whether the last move has been made."""
        return self.turn is None

    @property
    def history(self) -> Events:
        """Every event since the deal, in order."""
        tricks = (*self.state.tricks, self.state.trick) if self.state else ()
        return merge_plays(self.terms.event_history.events, tricks)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far, in order."""
        return list_moves(self.history)

    @property
    def scores(self) -> Scores:
        """Four scores, from North. Before the play they are all 0."""
        scores = self.terms.scores(self.state) if self.state else NO_SCORES
        if not isinstance(scores, tuple | list) or len(scores) != 4:
            name = type(self.terms).__name__
            raise TypeError(f"{name}.scores must give a tuple of four, from North, not {scores!r}")
        return tuple(scores)

    @property
    def low_wins(self) -> bool:
        """Whether a low score is better."""
        return self.terms.low_wins

    @property
    def current(self) -> Self:
        """This hand. A match has the same property."""
        return self

    @property
    def first(self) -> TrickGame[T, V]:
        """The same hand before its first move."""
        return start_game(self.terms, self.shuffle)

    def explain_illegal_move(self, move: Move) -> IllegalMove:
        """Return the reason why `move` is illegal. Raise `TypeError` if it is unparsed text."""
        seat, legal = self.turn or Seat.NORTH, self.legal_moves
        has_move_type = type(move) in map(type, legal) or self._is_string_move(move)
        if isinstance(move, str | tuple | list) and not has_move_type:
            raise TypeError(f"{move!r} is not a move; parse_move(game, text) reads one from text")
        if self.state is None:
            return self.terms.objection(seat, move, legal)
        play_error = find_play_error(self.state, move) if isinstance(move, Card) else None
        return play_error or self.terms.objection_to_call(move, self.state)

    def _is_string_move(self, move: Move) -> bool:
        """Return whether `move` is a string that does not parse to a move of another type."""
        return isinstance(move, str) and type(self.parse_text(move).value_or(move)) is type(move)

    def parse_text(self, text: str) -> Result[Move, object]:
        """Return the move that `text` spells. If it spells a bid and a card, the phase decides."""
        if self.state is None:
            bid = self.terms.read_bid(text, self.legal_moves)
            return bid.lash(lambda error: parse_card(text).alt(lambda _: error))
        card = parse_card(text)
        if isinstance(card, Success):
            return card
        calls = self.other_legal_moves
        call = self.terms.read_bid(text, calls)
        if calls:
            return call.alt(lambda _: UnreadableMove(text, f"QS, or a call such as {calls[0]}"))
        return card if isinstance(call, Failure) else call

    def derive_move_seed(self, seed: int) -> int:
        """Return the strategy's seed for the next move, given the `seed` of the whole game."""
        terms, state = self.event_state.terms, self.state
        if state is None:
            return terms.seed_for_bid(seed)
        return _split_play_seed(seed, len(terms.event_history.calls))[state.cards_played]

    def __repr__(self) -> str:
        status = f"{self.turn} to move" if self.turn else "over"
        return f"<{type(self.terms).__name__} after {len(self.moves)} moves, {status}>"


@lru_cache(maxsize=4, typed=True)
def _split_play_seed(seed: int, call_count: int) -> tuple[int, ...]:
    """Return a seed for each card. The result is cached, as consecutive cards share it."""
    return split(seed, f"play after {call_count} calls" if call_count else "play", 52)


def start_game[T: RuleHooks](terms: T, shuffle: Shuffle) -> TrickGame[T, Any]:
    """Return the game on the deal of `shuffle`, before its first move."""
    return _advance_bidding(build_event_state(terms, shuffle))


def _advance_bidding[T: RuleHooks](previous: EventState[T]) -> TrickGame[T, Any]:
    """Return the game after any due transfers. The play begins if no seat has to bid."""
    event_state = complete_due_transfers(previous)
    return build_bidding_game(event_state) or start_play(event_state)


def build_bidding_game[T: RuleHooks](event_state: EventState[T]) -> TrickGame[T, Any] | None:
    """Return the game that waits for a bid or is thrown in, or `None` if the play can begin."""
    terms = event_state.terms
    bidder = terms.bidder
    if bidder is None:
        return TrickGame(event_state, None, None, 0, ()) if terms.is_thrown_in else None
    legal_bids = terms.legal_bids(event_state.locations[bidder])
    if isinstance(legal_bids, Hand):
        _check_giver(terms, bidder)
        return TrickGame(event_state, None, bidder, pack_hand(legal_bids), ())
    bids = tuple(legal_bids)
    if bids and isinstance(bids[0], Card):
        _check_giver(terms, bidder)
    return TrickGame(event_state, None, bidder, 0, bids)


def start_play[T: RuleHooks](event_state: EventState[T]) -> TrickGame[T, Any]:
    """Return the game before the first card, as the hook `start` sets it up."""
    terms = event_state.terms
    _check_giver(terms, None)
    state = expect(terms.start(event_state.locations[:STOCK]))
    _check_ranking(terms, state)
    return build_playing_game(event_state, state)


def build_playing_game[T: RuleHooks](
    event_state: EventState[T], state: TrickState[Any]
) -> TrickGame[T, Any]:
    """Return the game whose play has reached `state`."""
    terms, card_bits = event_state.terms, compute_legal_bits(state)
    if not card_bits:
        return TrickGame(event_state, state, None, 0, ())
    turn, calls = terms.chooser(state, state.turn), terms.legal_calls(state)
    return TrickGame(event_state, state, turn, card_bits, tuple(calls) if calls else ())


def _check_giver(terms: RuleHooks, bidder: Seat | None) -> None:
    """Raise `TypeError` if a seat other than `bidder` must select a card now."""
    if (transfer := terms.pending_transfer) and transfer.source != bidder:
        raise TypeError(
            f"{SEATS[transfer.source]} must give a card, so {type(terms).__name__}.bidder needs "
            "`super().bidder`, or its `transfers` must wait for the bids"
        )


def _check_ranking(terms: RuleHooks, state: TrickState[Any]) -> None:
    """Raise `TypeError` if `terms` define an order of cards that `state` ignores."""
    trump, table = state.trump, state.table
    if table.rules is not terms and (
        get_ranking(terms, trump) not in (table.ranking, get_default_ranking(trump))
    ):
        raise TypeError(f"{type(terms).__name__} has its own order of cards, so needs `rules=self`")
