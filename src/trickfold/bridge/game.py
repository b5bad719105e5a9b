"""Bridge as a `Game`: the assignment's hand, and a whole board with its auction."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

from returns.result import Result

from trickfold.bridge import messages
from trickfold.bridge.auction import Auction, find_call_error
from trickfold.bridge.bidder import build_auction_context, choose_natural_call
from trickfold.bridge.board import Board, Vulnerability
from trickfold.bridge.calls import Call, parse_call
from trickfold.bridge.contract_play import declarer_tricks, get_card_chooser, start_contract
from trickfold.bridge.hand_evaluation import count_points, count_suit_lengths, format_hand_pattern
from trickfold.bridge.heuristics import choose_card
from trickfold.bridge.leads import find_setting_tricks
from trickfold.bridge.rules import LAWS, Rules, State, start
from trickfold.bridge.scoring import score_ns
from trickfold.bridge.views import BiddingView, View
from trickfold.core.card import NO_TRUMP, Suit
from trickfold.core.dealing import Deal
from trickfold.core.hand import Hand, Hands
from trickfold.core.reasons import BadDeal, IllegalMove, UnfitDeal
from trickfold.core.seat import NORTH_SOUTH, SEATS, Seat
from trickfold.core.state import TrickState, count_north_south_tricks
from trickfold.engine.protocol import NO_SCORES, Move, Scores
from trickfold.engine.reasons import WrongKindOfMove
from trickfold.engine.terms import Terms
from trickfold.engine.trick_game import TrickGame

type BoardGame = TrickGame[Duplicate, View | BiddingView]


class _Bridge[V: View | BiddingView](Terms[V]):
    """The hooks that `Assignment` and `Duplicate` share."""

    partners = True
    is_won_by_tricks: ClassVar[bool] = True

    def chooser(self, state: TrickState[Any], seat: Seat) -> Seat:
        return get_card_chooser(state, seat)

    def open_hands(self, state: State) -> tuple[Seat, ...]:
        has_dummy = state.cards_played and not state.rules.must_trump
        return (state.opening_leader.next,) if has_dummy else ()

    def rule_of_thumb(self, view: V, seed: int) -> Move:
        if isinstance(view, BiddingView):
            return choose_natural_call(view.hand, view.auction)
        assert isinstance(view, View)
        return choose_card(view, view.auction)

    def unwise_moves(self, view: V) -> tuple[Move, ...]:
        """Return the other legal moves if a defender on lead can cash the setting tricks.

        A certain defeat of the contract should not be risked for extra undertricks.
        """
        winners = find_setting_tricks(view, view.auction) if isinstance(view, View) else []
        return tuple(move for move in view.legal_moves if winners and move not in winners)

    def advised_score(self, scores: Scores, seat: Seat) -> float:
        return scores[seat]

    def notes(self, view: V) -> Iterator[str]:
        if isinstance(view, View):
            north, east, south, west = view.tricks_won
            yield f"Tricks: North-South {north + south}, East-West {east + west}"


@dataclass(frozen=True)
class Assignment(_Bridge[View]):
    """The assignment's hand, with a given `trump` and `leader`. Each side scores its tricks."""

    rules: Rules
    trump: Suit | None
    leader: Seat

    auction: ClassVar[None] = None
    vulnerability: ClassVar[None] = None
    view_class = View

    @property
    def name(self) -> str:
        return "bridge_assignment"

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        return start(hands, self.trump, self.leader, self.rules)

    def measures(self, end: TrickGame[Self, View]) -> dict[str, int | str]:
        winners = end.state.winners if end.state else ()
        return {
            **{f"{seat} tricks": winners.count(seat) for seat in SEATS},
            "North-South tricks": end.scores[Seat.NORTH],
            "North pattern": format_hand_pattern(end.dealt[Seat.NORTH]),
        }

    def rules_to_announce(self) -> Iterator[str]:
        if self.rules.must_trump:
            yield "The assignment's rule is in force: if you cannot follow suit, you must trump."

    def story(self, viewer: Seat | None) -> Iterator[str]:
        yield f"Trump: {self.trump or NO_TRUMP}"
        if viewer and self.rules == LAWS:
            yield f"Declarer: {self.leader.after(-1)}"

    def verdict(self, end: TrickGame[Self, View], viewer: Seat | None) -> Iterator[str]:
        if viewer and end.state:
            trick_counts = (f"{seat} {end.state.winners.count(seat)}" for seat in SEATS)
            yield f"Tricks won: {', '.join(trick_counts)}"


@dataclass(frozen=True)
class Duplicate(_Bridge[View | BiddingView]):
    """A board of contract bridge. Its bids are the calls."""

    vulnerability: Vulnerability

    @property
    def name(self) -> str:
        return "bridge"

    @cached_property
    def auction(self) -> Auction:
        return Auction(self.dealer, self.bids)

    @cached_property
    def view_class(self) -> type[View | BiddingView]:
        return View if self.auction.contract else BiddingView

    def deal_fault(self, hands: Hands) -> BadDeal | None:
        error = UnfitDeal("a board has 13 cards in each hand; bridge.start takes an ending")
        return error if len(hands[0]) < 13 else None

    @property
    def bidder(self) -> Seat | None:
        auction = self.auction
        return None if auction.is_over else auction.turn

    def legal_bids(self, hand: Hand) -> tuple[Call, ...]:
        return self.auction.legal_calls

    def objection(self, seat: Seat, bid: Move, legal: tuple[Move, ...]) -> IllegalMove:
        error = find_call_error(self.auction, bid) if isinstance(bid, Call) else None
        return error or WrongKindOfMove(seat, bid, "call")

    def read_bid(self, text: str, legal: tuple[Move, ...]) -> Result[Move, object]:
        return parse_call(text)

    @property
    def is_thrown_in(self) -> bool:
        return self.auction.contract is None

    def start(self, hands: Hands) -> Result[State, BadDeal]:
        contract = self.auction.contract
        assert contract
        return start_contract(hands, contract)

    def scores(self, state: State) -> Scores:
        if not state.is_over:
            return NO_SCORES
        return self.scores_for_tricks(count_north_south_tricks(state), state)

    def scores_for_tricks(self, north_south: int, state: TrickState[Any]) -> Scores:
        contract = self.auction.contract
        assert contract
        trick_count = north_south if contract.declarer in NORTH_SOUTH else 13 - north_south
        score = score_ns(contract, self.vulnerability, trick_count)
        return score, -score, score, -score

    def misfit_of_bids(self, sample: TrickGame[Self, View | BiddingView], seat: Seat) -> float:
        """Return the total by which the hands in `sample` violate the constraints of their calls.

        The constraints are those of the built-in bidding system. The hand of `seat` is excluded.
        """
        constraints = build_auction_context(self.auction).constraints
        return sum(
            constraints[other_seat].measure_violation(count_points(hand), count_suit_lengths(hand))
            for other_seat, hand in zip(SEATS, sample.dealt, strict=True)
            if other_seat is not seat
        )

    def heading(self) -> Iterator[str]:
        yield from (*super().heading(), f"Vulnerable: {self.vulnerability.value}")

    def story(self, viewer: Seat | None) -> Iterator[str]:
        return messages.describe_auction(self.auction)

    def rules_to_announce(self) -> Iterator[str]:
        return iter(messages.SYSTEM_DESCRIPTION)

    def scores_explained(self, end: TrickGame[Self, View | BiddingView]) -> Iterator[str]:
        if end.state and (contract := self.auction.contract):
            is_vulnerable = self.vulnerability.includes(contract.declarer)
            yield messages.format_score_breakdown(
                contract, is_vulnerable, declarer_tricks(end.state)
            )
        else:
            yield "Everyone passed, so nobody scores"

    def asking(self) -> str:
        return f"{self.bidder}'s call"

    def notes(self, view: View | BiddingView) -> Iterator[str]:
        contract = self.auction.contract
        yield f"Contract: {contract}" if contract else str(self.auction)
        yield f"Vulnerable: {self.vulnerability.value}"
        yield from super().notes(view)

    def verdict(
        self, end: TrickGame[Self, View | BiddingView], viewer: Seat | None
    ) -> Iterator[str]:
        if end.state and (contract := self.auction.contract):
            yield messages.format_result(contract, declarer_tricks(end.state))
        yield from super().verdict(end, viewer)


FIRST_BOARD = Board(1)


def new_game(seed: int, board: Board = FIRST_BOARD) -> BoardGame:
    """Return a game of `board` with the hands of `deal(seed)`, before the first call."""
    return _build_terms(board).new_game(seed)


def game_from(hands: Deal, board: Board = FIRST_BOARD) -> Result[BoardGame, BadDeal]:
    """Return a game of `board` with `hands`, before the first call, or a `BadDeal`."""
    return _build_terms(board).game_from(hands)


def _build_terms(board: Board) -> Duplicate:
    """Return the terms for `board`. Raise `TypeError` if it is not a `Board`."""
    if not isinstance(board, Board):
        raise TypeError(f"`board` must be a Board, such as bridge.Board(3); got {board!r}")
    return Duplicate(board.vulnerability, dealer=board.dealer)
