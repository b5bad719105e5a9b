"""Determinization: from a view to the games in which the seat would have exactly that view."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import chain, count, islice

from returns.result import Failure, Result, Success
from toolz import concat

from trickfold.advice.allocation import build_allocation_sampler
from trickfold.advice.card_locations import (
    list_transfer_batches,
    retrace_transfers,
    track_card_locations,
)
from trickfold.advice.origin_piles import Pile, find_possible_piles, list_piles
from trickfold.core.card import Card
from trickfold.core.hand import Hand, Hands, merge_hands
from trickfold.core.randomness import derive_seed, shuffled
from trickfold.core.results import Refused, fold
from trickfold.engine.card_play import get_terms
from trickfold.engine.events import BidMade, CardSelected, CardsTransferred, Events, list_moves
from trickfold.engine.locations import Locations
from trickfold.engine.protocol import Move, format_move, make_move
from trickfold.engine.reducer import clear_history
from trickfold.engine.rule_hooks import redact_terms
from trickfold.engine.shuffle import Shuffle
from trickfold.engine.terms import AnyHand
from trickfold.engine.transfers import DISCARD, STOCK
from trickfold.engine.trick_game import start_game
from trickfold.engine.views import AnyView, list_play_events

MAX_ATTEMPTS = 2000

type Sample = Result[AnyHand, object]


def possible_games(view: AnyView, seed: int) -> Iterator[AnyHand]:
    """Return an endless iterator of games that fit `view`, each possible deal equally likely.

    Others' bids and passes are not taken as hints. A view that no deal fits raises `ValueError`.

    >>> from trickfold import Seat, hearts
    >>> view = hearts.new_game(1).view(Seat.NORTH)
    >>> one, other = islice(possible_games(view, seed=5), 2)
    >>> one != other and one.view(Seat.NORTH) == other.view(Seat.NORTH) == view
    True
    """
    batches, piles = list_transfer_batches(get_terms(view)), list_piles(view)
    constraints = track_card_locations(batches)
    possible_piles = find_possible_piles(view, piles, constraints[-1])
    allocate = build_allocation_sampler(possible_piles, [pile.size for pile in piles])
    if allocate is None:
        raise ValueError("no deal fits this view: too few of the hidden cards can lie in some hand")
    initial_terms, play_events = clear_history(view.terms), list_play_events(view)
    play_moves = list_moves(play_events)

    def replay(sample_seed: int) -> Sample:
        contents = allocate(sample_seed)
        locations = _group_by_location(piles, contents)
        dealt, transfers = retrace_transfers(batches, constraints, locations, sample_seed)
        draws = _list_draws(transfers, play_events, piles, contents)
        first = start_game(initial_terms, Shuffle(dealt[:STOCK], sample_seed, draws))
        after_bids = fold(partial(_make_bid, view, sample_seed), first, _list_bids(view, transfers))
        return after_bids.bind(lambda game: fold(make_move, game, play_moves))

    def attempt(index: int) -> Sample:
        try:
            return replay(derive_seed(seed, f"game {index}", 0)).bind(partial(_check_view, view))
        except Refused as refusal:  # such as a deal with which the game cannot start
            return Failure(refusal.reason)

    # The replay is the proof. Only what depends on the hidden hands can make an attempt fail.
    attempts = map(attempt, count())
    first = next(filter(_is_success, islice(attempts, MAX_ATTEMPTS)), None) or attempt(0)
    if not _is_success(first):
        raise ValueError(f"no deal fits this view: {first.failure()}")
    return (sample.unwrap() for sample in chain([first], attempts) if _is_success(sample))


def _is_success(sample: Sample) -> bool:
    return type(sample) is Success


def _group_by_location(piles: Sequence[Pile], contents: Hands) -> Locations:
    """Return the cards at each location as the play began, given the `contents` of `piles`."""
    located = [(pile.initial_location, cards) for pile, cards in zip(piles, contents, strict=True)]
    return tuple(
        merge_hands([cards for initial, cards in located if initial == location])
        for location in range(DISCARD + 1)
    )


def _list_draws(
    transfers: Sequence[CardsTransferred], events: Events, piles: Sequence[Pile], contents: Hands
) -> tuple[Card, ...]:
    """Return the cards drawn by `transfers` before the play, and then by the `events` of it."""
    hidden = {pile.arrival_time: cards for pile, cards in zip(piles, contents, strict=True)}
    before_play = [event.face_up for event in transfers if event.transfer.is_drawn]
    during_play: list[Hand | tuple[Card, ...]] = [
        event.face_up or hidden[time]
        for time, event in enumerate(events)
        if type(event) is CardsTransferred and event.transfer.is_drawn
    ]
    return tuple(concat([*before_play, *during_play]))


def _list_bids(view: AnyView, transfers: Sequence[CardsTransferred]) -> list[Move]:
    """Return the bids of `view`, with each selected card as `transfers` have it."""
    selected = concat(event.face_up for event in transfers if event.transfer.is_chosen)
    return [
        next(selected) if isinstance(event, CardSelected) else event.bid
        for event in view.terms.event_history.events
        if isinstance(event, BidMade | CardSelected)
    ]


def _make_bid(view: AnyView, seed: int, game: AnyHand, bid: Move) -> Sample:
    """Return `game` after `bid`. A secret bid is guessed among those that look the same."""
    if game.is_legal(bid):
        return Success(game.apply_move(bid))
    candidates = shuffled(game.legal_moves, derive_seed(seed, "secret", len(game.terms.bids)))
    guesses = map(game.apply_move, candidates)
    matches = (g for g in guesses if redact_terms(g.terms, view.seat).bids[-1:] == (bid,))
    guess = next(matches, None)
    return Success(guess) if guess else Failure(f"{game.turn} could not have bid {bid}")


def _check_view(view: AnyView, game: AnyHand) -> Sample:
    """Return `game` if the seat's view of it equals `view`, or else what differs."""
    actual = game.view(view.seat)
    if actual == view:
        return Success(game)
    if actual.legal_moves != view.legal_moves:
        moves = " ".join(map(format_move, actual.legal_moves))
        return Failure(f"the legal moves would be [{moves}]")
    names = [field.name for field in fields(view) if field.compare]
    differing = [name for name in names if getattr(view, name) != getattr(actual, name)]
    return Failure(f"the rest of it does not agree with its {' and '.join(differing)}")
