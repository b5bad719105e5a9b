"""Property-based checks for a custom game. The built-in games pass the same ones."""

import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from itertools import combinations, islice, pairwise

from returns.result import Success
from toolz import accumulate, concat, unique

from trickfold.advice.advisor import advise
from trickfold.advice.sampling import possible_games
from trickfold.core.card import Card
from trickfold.core.hand import Hand
from trickfold.core.randomness import choose
from trickfold.core.ranking import Ranking
from trickfold.core.results import expect
from trickfold.core.seat import Seat
from trickfold.display import show
from trickfold.engine.card_play import rule_of_thumb
from trickfold.engine.driver import AnyStrategy, play_game, random_move
from trickfold.engine.events import (
    BidMade,
    CallMade,
    CardPlayed,
    CardSelected,
    get_events_before_play,
    get_events_during_play,
    list_transfer_events,
)
from trickfold.engine.protocol import (
    Move,
    SeatView,
    format_move,
    make_move,
    parse_move,
    replay_moves,
)
from trickfold.engine.terms import AnyHand
from trickfold.engine.transfers import FACE_DOWN
from trickfold.engine.trick_game import TrickGame
from trickfold.engine.views import AnyView
from trickfold.position.known import DRAWS_DURING_PLAY
from trickfold.position.moves import SECRET
from trickfold.position.parser import NEEDS_HIDDEN_CARD, view_from
from trickfold.saving import dumps, loads, view_json

__all__ = ["assert_sound"]

type NewHand = Callable[[int], AnyHand]

SEARCH_DEALS_PER_DEAL = 20
"""How many deals are played to find rare states, for each deal that is checked throughout."""


@dataclass(frozen=True)
class Skipped:
    """A check that cannot run on this game."""

    reason: str


def assert_sound(new_game: NewHand, deals: int = 3) -> None:
    """Play `deals` hands of `new_game`, mostly at random. Raise `AssertionError` at a fault.

    It checks that no view shows a hidden card, that sampled deals replay, that a position can be
    typed, that saves load, and that advice and diagrams work in every phase. A `UserWarning` names
    any check that it had to skip.

    >>> from trickfold import euchre
    >>> assert_sound(euchre.new_game, deals=1)
    """
    if deals < 1:
        raise ValueError(f"`deals` must be at least one deal; got {deals}")
    games = _list_games_to_check(new_game, deals)
    advised = list(unique(games, key=_get_phase))
    findings = (
        (game, finding)
        for game in games
        for finding in _check_game(game, new_game, needs_advice=game in advised)
    )
    skipped = set()
    for game, finding in findings:
        if not isinstance(finding, Skipped):
            moves = ", ".join(map(format_move, game.moves)) or "no moves"
            raise AssertionError(f"{finding}\nThis is new_game({game.seed}), after {moves}")
        skipped.add(finding.reason)
    if skipped:
        warnings.warn(f"assert_sound skipped {'; and '.join(sorted(skipped))}", stacklevel=2)


# The games to check


def _choose_first_move(view: SeatView, seed: int) -> Move:
    """Return the first legal move. It is often a pass, and random seats seldom all pass."""
    return view.legal_moves[0]


def _call_if_possible(view: AnyView, seed: int) -> Move:
    return choose(view.legal_calls or view.legal_moves, seed)


_STRATEGIES: tuple[AnyStrategy, ...] = (random_move, _choose_first_move, random_move)


def _list_games_to_check(new_game: NewHand, deals: int) -> list[AnyHand]:
    """Return states of `deals` hands, then one after each call, and one in each order of cards."""
    hands = [_play_through(new_game, seed, _STRATEGIES[seed % 3]) for seed in range(deals)]
    seeds = range(deals * SEARCH_DEALS_PER_DEAL)
    steps = list(concat(pairwise(_play_through(new_game, n, _call_if_possible)) for n in seeds))
    after_calls = (new for old, new in steps if old.state and new.terms.said != old.terms.said)
    openings = (new for old, new in steps if new.state and not old.state)
    return [
        *concat(map(_select_states, hands)),
        *unique(after_calls, key=lambda game: game.moves[-1]),
        *unique(openings, key=_get_phase),
    ]


def _play_through(new_game: NewHand, seed: int, strategy: AnyStrategy) -> list[AnyHand]:
    """Return every state of `new_game(seed)`, as `strategy` plays it in each seat."""
    first = new_game(seed).current
    end = expect(play_game(first, [strategy] * 4, seed))
    return list(accumulate(TrickGame.apply_move, end.moves[len(first.moves) :], first))


def _select_states(games: list[AnyHand]) -> list[AnyHand]:
    """Return each of `games` up to the second trick, then every seventh, and the last."""
    *unfinished, end = games
    early_count = len(end.terms.bids) - len(games[0].terms.bids) + 5
    return [*unfinished[:early_count], *unfinished[early_count::7], end]


def _get_phase(game: AnyHand) -> object:
    """Return a key that differs between phases: by the types of move, and the order of cards."""
    move_types = frozenset(map(type, game.legal_moves))
    if game.state is None:
        return move_types
    ranking = game.state.table.ranking
    return move_types, ranking.trump is None, len(ranking.trumps), bool(game.state.tricks)


# The checks. Each yields a message for a fault.


def _check_game(game: AnyHand, new_game: NewHand, needs_advice: bool) -> Iterator[str | Skipped]:
    yield from _check_moves(game)
    yield from _check_saving(game, new_game)
    yield from _check_trick_scoring(game)
    for seat in game.terms.seats:
        yield from _check_view(game, seat)
        yield from _check_secret_trump(game, seat)
        yield from _check_samples(game, seat)
    yield from _check_runs("drawing a diagram", partial(_draw_diagrams, game))
    if game.turn:
        yield from _check_typed_position(game, game.turn)
    if game.turn and needs_advice:
        yield from _check_runs("advice", partial(advise, game.view(game.turn), 0, samples=1))


def _check_runs(description: str, action: Callable[[], object]) -> Iterator[str]:
    try:
        action()
    except Exception as error:
        location = traceback.extract_tb(error.__traceback__)[-1]
        yield f"{description} raises {error!r} in {location.name}, at line {location.lineno}"


def _draw_diagrams(game: AnyHand) -> list[tuple[str, str]]:
    diagrams = map(show, (game, game.view(game.turn or game.terms.seats[0])))
    return [(diagram.text, diagram.svg) for diagram in diagrams]


def _check_moves(game: AnyHand) -> Iterator[str]:
    if game.turn is None:
        _ = game.scores  # it raises unless there are four
        return
    if not game.legal_moves:
        yield f"it is {game.turn}'s turn, but no move is legal"
    for move in game.legal_moves:
        if parse_move(game, format_move(move)) != Success(move):
            yield f"read_bid does not read {format_move(move)!r} back as that move"
    choice = rule_of_thumb(game.view(game.turn), 0)
    if not isinstance(make_move(game, choice), Success):
        yield f"rule_of_thumb chooses {choice!r}, which is not legal"


def _check_saving(game: AnyHand, new_game: NewHand) -> Iterator[str]:
    try:
        view_json(game.view(game.terms.seats[0]))
        loaded = loads(dumps(game), new_game)
    except TypeError as error:
        yield f"the game cannot be saved: {error}"
        return
    if not isinstance(loaded, Success):
        yield f"the saved game does not load: {loaded.failure()}"
    elif loaded.unwrap() != game:
        yield "the saved game loads as a different one"


def _check_view(game: AnyHand, seat: Seat) -> Iterator[str]:
    view = game.view(seat)
    played = game.state.played if game.state else ()
    transferred = [event.cards for event in list_transfer_events(view.history)]
    visible = _find_cards([*transferred, *view.open_hands.values(), view.legal_moves])
    if leaked := set(_find_cards(view)) - {*game.dealt[seat], *played, *visible}:
        yield (
            f"{seat}'s view has {Hand(leaked)}, which no transfer shows to that seat. "
            "Declare it in `transfers`, or hide it in `seen_by`. "
            "To name a card without giving it, bid its suit or a string"
        )


def _check_trick_scoring(game: AnyHand) -> Iterator[str]:
    is_stopped = game.state and game.state.table.is_stopped
    has_events = get_events_during_play(game.terms.event_history.events)
    if game.terms.is_won_by_tricks and (has_events or is_stopped):
        yield "is_won_by_tricks is only for a game in which nothing happens between the cards"


def _check_secret_trump(game: AnyHand, seat: Seat) -> Iterator[str]:
    """Yield a message if the trump in the view of `seat` depends on a bid that is hidden."""
    view, moves = game.view(seat), game.moves
    if None not in view.bids:
        return
    before_bids = accumulate(TrickGame.apply_move, game.terms.bids, game.first)
    for index, (before, seen_bid) in enumerate(zip(before_bids, view.bids, strict=False)):
        for bid in before.legal_moves if seen_bid is None else ():
            other = replay_moves(before, [bid, *moves[index + 1 :]]).value_or(game).view(seat)
            if other.bids == view.bids and other.trump != view.trump:
                yield (
                    f"a bid is hidden from {seat}, but the view's trump gives it away. To keep a "
                    "trump secret, start with None. Once it is revealed, and no sooner, give it in "
                    "`trump_now`, and stop hiding the bid in `seen_by`"
                )


def _check_typed_position(game: AnyHand, seat: Seat) -> Iterator[str | Skipped]:
    """Type what `seat` holds, and every move and card that it has seen, as a player would."""
    view = game.view(seat)
    history = view.history
    moves = [event[1] for event in history if isinstance(event, BidMade | CallMade | CardPlayed)]
    selections = [event for event in history if isinstance(event, CardSelected)]
    passed = list(_find_cards([event.bid for event in selections if event.seat is seat]))
    received, shown = _list_cards_seen(view)
    if _has_returned_card(view):
        yield Skipped("typing a position in which a card has come back to a seat that gave it")
        return
    typed = view_from(
        game,
        seat,
        view.hand,
        [SECRET if move is None else move for move in moves],
        upcard=getattr(game.terms, "upcard", None),
        dummy=concat(cards for holder, cards in view.open_hands.items() if holder is not seat),
        passed=passed,
        received=received,
        shown=shown,
    )
    if isinstance(typed, Success):
        if (typed.unwrap().legal_moves, typed.unwrap().plays) != (view.legal_moves, view.plays):
            yield f"{seat}'s position, typed for advice, reads as another"
    elif (reason := typed.failure()).message in (DRAWS_DURING_PLAY, NEEDS_HIDDEN_CARD):
        yield Skipped(f"typing some positions, since {reason.message}")
    else:
        yield f"{seat}'s position cannot be typed for advice: {reason}"


def _has_returned_card(view: AnyView) -> bool:
    """Return whether a card has come back to the seat. A typed hand cannot say that it did."""
    transfers = list_transfer_events(get_events_before_play(view.terms.event_history.events))
    moved = [event for event in transfers if event.transfer.source != event.transfer.target]
    return any(
        earlier.transfer.source == view.seat == later.transfer.target
        and Hand(earlier.face_up) & Hand(later.face_up)
        for earlier, later in combinations(moved, 2)
    )


def _list_cards_seen(view: AnyView) -> tuple[list[Card], list[Card]]:
    """Return the cards that the seat received before the play, and those that it was shown."""
    terms, seat = view.terms, view.seat
    transfers = list_transfer_events(get_events_before_play(terms.event_history.events))
    events = [event for event in transfers if not event.is_remainder][len(terms.face_up_at_first) :]
    received: list[Card] = []
    shown: list[Card] = []
    for index, event in enumerate(events):
        transfer = event.transfer
        if transfer.named_card:
            shown += event.face_up if terms.transfers[index].named_card is FACE_DOWN else ()
        elif transfer.target == seat != transfer.source:
            received += event.face_up
        elif not (transfer.is_chosen and transfer.source == seat):
            shown += event.face_up
    return received, shown


def _check_samples(game: AnyHand, seat: Seat) -> Iterator[str]:
    view = game.view(seat)
    try:
        samples = list(islice(possible_games(view, 0), 2))
    except ValueError as error:
        yield f"{seat}'s view gives no samples: {error}"
        return
    for sample in samples:
        terms = replace(sample.terms, drawn_cards=sample.shuffle.fixed_draws)
        replayed = terms.game_from(sample.dealt).bind(partial(replay_moves, moves=sample.moves))
        if replayed != Success(sample):
            yield f"a sample of {seat}'s view does not replay from its first move: {replayed}"
        sample_story = list(sample.terms.story(seat))
        if secrets := [line for line in game.terms.story(seat) if line not in sample_story]:
            yield f"the story tells {seat} what the view does not: {secrets[0]!r}"


def _find_cards(value: object) -> Iterator[Card]:
    """Yield every card inside `value`, except those of a `Ranking`."""
    if isinstance(value, Card):
        yield value
    elif isinstance(value, Hand | tuple | list | frozenset):
        for part in value:
            yield from _find_cards(part)
    elif is_dataclass(value) and not isinstance(value, Ranking):
        for field in fields(value):
            yield from _find_cards(getattr(value, field.name))
