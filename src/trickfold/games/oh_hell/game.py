"""The Oh Hell game class, and the functions that create a hand or a match."""

from collections.abc import Iterator
from typing import Self

from returns.result import Result

from trickfold.advice.heuristics import measure_bid_deviation
from trickfold.core.card import Card
from trickfold.core.dealing import Deal
from trickfold.core.reasons import BadDeal
from trickfold.core.seat import Seat
from trickfold.engine import views
from trickfold.engine.match import MatchOf
from trickfold.engine.messages import describe_totals
from trickfold.engine.protocol import Move, Scores
from trickfold.engine.trick_game import TrickGame
from trickfold.games.oh_hell import heuristics
from trickfold.games.oh_hell.rules import EXACT_BONUS, STANDARD, OhHellTerms, Rules

type View = views.View[OhHell]


class OhHell(OhHellTerms[View]):
    """The Oh Hell rules, combined with the heuristic strategy and the text shown to players."""

    def advised_score(self, scores: Scores, seat: Seat) -> float:
        """Return the score of `seat` alone, because each seat plays only to make its bid."""
        return scores[seat]

    def rule_of_thumb(self, view: View, seed: int) -> Move:
        return heuristics.choose_move(view, self.upcard)

    def misfit_of_bids(self, sample: TrickGame[Self, View], seat: Seat) -> float:
        return measure_bid_deviation(sample, seat)

    def rules_to_announce(self) -> Iterator[str]:
        yield f"A trick is worth 1, and taking exactly what you bid is worth {EXACT_BONUS} more."
        if self.rules.hook:
            yield "The dealer may not make the bids add up to the number of tricks."

    def scores_explained(self, end: TrickGame[Self, View]) -> Iterator[str]:
        assert end.state
        for seat in sorted(self.seats):
            bid, trick_count = self.bid_by[seat], end.state.winners.count(seat)
            bonus = f" + {EXACT_BONUS}" if bid == trick_count else ", with no bonus"
            yield f"{seat} bid {bid} and took {trick_count}: {trick_count}{bonus}"

    def notes(self, view: View) -> Iterator[str]:
        yield f"Turned up: {self.upcard.short if self.upcard else 'nothing, so there is no trump'}"
        yield from (self.bids_so_far, *describe_totals(self.totals, self.by_seat))


def new_game(
    seed: int, rules: Rules = STANDARD, cards: int = 10, dealer: Seat = Seat.NORTH
) -> TrickGame[OhHell, View]:
    """Return the hand dealt from `seed` with `cards` cards per seat, before its first bid.

    >>> new_game(1, cards=2).legal_moves
    (0, 1, 2)
    """
    return OhHell(rules, cards, dealer=dealer).new_game(seed)


def game_from(
    hands: Deal, upcard: Card | None = None, rules: Rules = STANDARD, dealer: Seat = Seat.NORTH
) -> Result[TrickGame[OhHell, View], BadDeal]:
    """Return a hand with the given `hands` and `upcard`, or a `Failure` for an invalid deal.

    If `upcard` is `None`, there is no trump. With three players, West's hand must be empty.
    """
    hand_tuples = [tuple(hand) for hand in hands]
    card_count = max(map(len, hand_tuples), default=0)
    return OhHell(rules, card_count, dealer=dealer, upcard=upcard).game_from(hand_tuples)


def new_match(seed: int, rules: Rules = STANDARD, cards: int = 10) -> MatchOf[OhHell, View]:
    """Return a match whose hand size decreases from `cards` to 1, and increases back to `cards`."""
    return MatchOf(new_game(seed, rules, cards), target=cards)
