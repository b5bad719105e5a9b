"""Checking the typed cards and calls against all that the player knows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from toolz import accumulate

from trickfold.advice.sampling import possible_games
from trickfold.core.card import Card
from trickfold.core.hand import Hand, merge_hands
from trickfold.core.seat import SEATS, Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Move, format_move
from trickfold.engine.terms import AnyHand
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView
from trickfold.position.known import NO_DEAL_FITS, NO_DUMMY, BadPosition, KnownCards
from trickfold.position.moves import ParsedMoves, restart_play

type State = TrickState[Any]


@dataclass(frozen=True)
class TypedPlay:
    parsed: ParsedMoves
    known: KnownCards
    opening: State
    """The first state. Only its trump, rules, leader and hand sizes are real."""

    def find_errors(self) -> Iterator[BadPosition]:
        """Yield errors lazily, since each check assumes that those before it have passed."""
        yield from self._check_cards()
        if self.known.dummy and not self._open_seats:
            yield BadPosition(NO_DUMMY)
        for seat in self._visible_hands:
            yield from self._check_hand(seat)
        yield from self._check_visible_moves()
        yield from self._check_hidden_moves()

    def get_view(self, move_count: int) -> AnyView:
        """Return the player's view after the first `move_count` cards and calls."""
        game = reduce(TrickGame.apply_move, self.parsed.plays[:move_count], self._first_game)
        view: AnyView = game.view(self.known.seat)
        return view

    # Which seat made each move

    @property
    def untyped_cards(self) -> list[Card]:
        """The cards that the player has played, and did not type as a part of their hand."""
        typed = self._own_hand | self.known.dealt | Hand(self.known.received)
        return [card for card in self._find_cards(self.known.seat).values() if card not in typed]

    @property
    def _own_hand(self) -> Hand:
        return self.parsed.progress.state.locations[self.known.seat]

    @cached_property
    def _leader(self) -> Seat:
        """The first leader. If it holds some card, the player's first card shows who that is."""
        seat, moves = self.known.seat, self.parsed.plays
        first_card = self.parsed.game.terms.leader_holds
        if first_card is None:
            return self.opening.opening_leader
        if first_card in self._own_hand:
            return seat
        if indices := [index for index, move in enumerate(moves[:4]) if move in self._own_hand]:
            return seat.after(-indices[0])
        turn = self._list_states(Seat.NORTH)[-1].turn
        return seat.after(-turn) if moves else seat.next

    def _list_states(self, leader: Seat) -> list[State]:
        """Return the state before each move and after the last, if every seat held every card."""
        game = self.parsed.game
        first = restart_play(game, (Hand(game.terms.deck),) * 4, leader)
        games = accumulate(TrickGame.apply_move, self.parsed.plays, first)
        return [game.state for game in games if game.state]

    @cached_property
    def _moves(self) -> list[tuple[Seat, Move]]:
        turns = [state.turn for state in self._list_states(self._leader)]
        return list(zip(turns, self.parsed.plays, strict=False))

    def _find_cards(self, seat: Seat) -> dict[int, Card]:
        """Return the cards that `seat` played, by their indices among the moves."""
        moves = {index: move for index, (mover, move) in enumerate(self._moves) if mover is seat}
        return {index: move for index, move in moves.items() if isinstance(move, Card)}

    @cached_property
    def _visible_hands(self) -> dict[Seat, Hand]:
        """The hands that were typed."""
        open_hands = dict.fromkeys(self._open_seats, self.known.dummy)
        return {**open_hands, self.known.seat: self._own_hand}

    @cached_property
    def _open_seats(self) -> tuple[Seat, ...]:
        return tuple(self.parsed.game.terms.open_hands(self._list_states(self._leader)[-1]))

    @cached_property
    def _first_game(self) -> AnyHand:
        """The game before the lead, in which each hidden seat holds all the hidden cards."""
        visible = {
            seat: hand | Hand(self._find_cards(seat).values())
            for seat, hand in self._visible_hands.items()
        }
        hidden = Hand(self.parsed.game.terms.deck) - merge_hands(visible.values())
        hands = [visible.get(seat, hidden) for seat in SEATS]
        return restart_play(self.parsed.game, hands, self._leader)

    # The checks

    def _build_error(self, index: int, reason: object) -> BadPosition:
        number = self.parsed.bid_count + index + 1
        return BadPosition(str(reason), number, format_move(self.parsed.plays[index]))

    def _check_cards(self) -> Iterator[BadPosition]:
        terms, plays = self.parsed.game.terms, self.parsed.plays
        cards = [(index, move) for index, move in enumerate(plays) if isinstance(move, Card)]
        for played_count, (index, card) in enumerate(cards):
            if card not in terms.deck:
                yield self._build_error(index, f"this game's deck has no {card}")
            if card in terms.face_up:
                yield self._build_error(index, f"the {card} is the upcard, so nobody holds it")
            if card in plays[:index]:
                yield self._build_error(index, f"the {card} has been played already")
            if played_count == sum(map(len, self.opening.hands)):
                yield self._build_error(index, "the hand is over")

    def _check_hand(self, seat: Seat) -> Iterator[BadPosition]:
        typed, played = self._visible_hands[seat], self._find_cards(seat)
        size = len(self.opening.hand(seat))
        if not typed and len(played) < size and seat is not self.known.seat:
            yield BadPosition(f"dummy is on the table, so give {seat}'s cards too")
        untyped = [index for index, card in played.items() if card not in typed]
        if surplus := untyped[max(0, size - len(typed)) :]:
            reason = f"it is {seat}'s turn, and {seat} does not hold the {played[surplus[0]]}"
            yield self._build_error(surplus[0], reason)
        if (count := len(typed) + len(untyped)) != size:
            yield BadPosition(f"{seat} must have {size} cards, with those played, and not {count}")

    def _check_visible_moves(self) -> Iterator[BadPosition]:
        game = self._first_game
        for index, (mover, move) in enumerate(self._moves):
            for holder, hand in self._visible_hands.items():
                if holder is not mover and move in hand:
                    reason = f"it is {mover}'s turn, but {holder} holds the {move}"
                    yield self._build_error(index, reason)
            if mover in self._visible_hands and not game.is_legal(move):
                yield self._build_error(index, game.explain_illegal_move(move))
            try:
                game = game.apply_move(move)
            except ValueError:  # the call shows a card that is visible elsewhere
                yield self._build_error(index, f"{mover} cannot hold the cards for that call")

    def _check_hidden_moves(self) -> Iterator[BadPosition]:
        """Yield an error such as another seat's revoke, which shows only when no deal fits."""
        if has_possible_game(self.get_view(len(self._moves))):
            return
        for index, (mover, move) in enumerate(self._moves):
            if not has_possible_game(self.get_view(index + 1)):
                action = f"played the {move}" if isinstance(move, Card) else f"called {move}"
                reason = f"after what came before, {mover} cannot have {action}"
                yield self._build_error(index, reason)
        yield BadPosition(NO_DEAL_FITS)


def has_possible_game(view: AnyView) -> bool:
    """Return whether the sampler finds a deal that fits `view`."""
    try:
        possible_games(view, seed=0)
    except ValueError:
        return False
    return True
