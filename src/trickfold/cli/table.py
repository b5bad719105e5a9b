"""The one table, for every game. The story goes to standard output, all else to standard error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from click import ClickException
from toolz import accumulate

from trickfold import MatchOf, Seat, Strategy, expect, make_move
from trickfold.catalog import AnyGame
from trickfold.cli.prompts import Prompter
from trickfold.cli.terminal import say, wrapped
from trickfold.display import game_info
from trickfold.display.narration import ExplanatoryLine, narrate_deal, narrate_move

MOST_HANDS = 1000
"""In a match that is only watched. Players who bid at random may never reach its target."""


@dataclass(frozen=True)
class Sitting:
    """Who is at the table. With no person, every seat is one of the others."""

    others: Strategy[Any]
    seed: int
    person: Seat | None = None
    keep: Callable[[AnyGame], None] = lambda game: None
    """Hears of the game at the start, at each of the person's turns, and at the end."""
    working: bool = False


def sit_down(game: AnyGame, sitting: Sitting) -> None:
    """Tell the hand so far, and play the game to its end."""
    sitting.keep(game)
    print(f"Seed: {sitting.seed}")
    seat = person = sitting.person
    prompter = Prompter(sitting.seed)
    if person and (rules := game_info.list_announced_rules(game)):
        say("\n".join(rules))
    _tell(narrate_deal(game, person), person)
    past = _history(game)
    for before, after in pairwise(past):
        _tell(narrate_move(before, after, person), person)
    while not game.is_over:
        if person is None and isinstance(game, MatchOf) and len(game.earlier) >= MOST_HANDS:
            raise ClickException(f"nobody has won after {MOST_HANDS:,} hands, so the match stops")
        was, seat = seat, seat_of(person, game)
        if seat not in (person, was):
            say(f"{person} is dummy, so you take {seat}'s seat and play both hands.")
        if game.turn is not seat:
            move = sitting.others(
                game.view(game.turn or Seat.NORTH), game.derive_move_seed(sitting.seed)
            )
            games = [expect(make_move(game, move))]
        else:
            sitting.keep(game)
            games = prompter.ask_for_moves(game, can_undo=bool(_own_turns(person, game)))
        if not games:
            game = _undone(game, sitting)
            continue
        if games[-1].is_over:
            sitting.keep(games[-1])
        for after in games:
            _tell(narrate_move(game, after, person, sitting.working), person)
            game = after


def _tell(lines: Iterable[str], person: Seat | None) -> None:
    for line in lines:
        if isinstance(line, ExplanatoryLine):
            say(line)
        else:
            print(wrapped(line) if person else line)


def seat_of(person: Seat | None, game: AnyGame) -> Seat | None:
    """A person whose cards another seat chooses takes that seat."""
    return game.current.terms.chooser(game.state, person) if person and game.state else person


def _history(game: AnyGame) -> list[AnyGame]:
    """The scan of the hand in progress. Undo is only an earlier item of it."""
    first = game.current.first
    begun: AnyGame = replace(game, current=first) if isinstance(game, MatchOf) else first
    return list(accumulate(lambda game, move: game.apply_move(move), game.current.moves, begun))


def _own_turns(person: Seat | None, game: AnyGame) -> list[AnyGame]:
    """Where the person has chosen before. Several bids in a row, as in a pass, count as one."""
    past = _history(game)[:-1]
    return [
        then
        for then, mover in zip(past, [None, *(before.turn for before in past)], strict=False)
        if then.turn is seat_of(person, then) and (then.state or mover is not person)
    ]


def _undone(game: AnyGame, sitting: Sitting) -> AnyGame:
    back = _own_turns(sitting.person, game)[-1]
    if state := back.state:
        print(f"\nUndo: back to trick # {len(state.tricks) + 1}, {state.turn} to play.")
    else:
        print(f"\nUndo: back to before the play, {back.turn} to move.")
    return back
