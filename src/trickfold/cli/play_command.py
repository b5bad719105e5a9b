"""`trickfold play`"""

from pathlib import Path

import click
from click import ClickException, UsageError
from click.core import ParameterSource
from returns.pipeline import is_successful

from trickfold import Seat, monte_carlo
from trickfold.catalog import AnyGame, CatalogEntry
from trickfold.cli.files import OUTPUT_FILE, check_free, read_text, write_file
from trickfold.cli.judging import searching_opponent
from trickfold.cli.options import as_option, force_option, seed_option
from trickfold.cli.own import (
    GAME_HELP,
    PLAYER_HELP,
    RULES_HELP,
    find_game,
    find_rules,
    find_strategy,
    loaded_files,
)
from trickfold.cli.table import Sitting, seat_of, sit_down
from trickfold.files.directories import same_file
from trickfold.saving import dumps, loads


@click.command("play", epilog=f"{GAME_HELP}\n\n{PLAYER_HELP}")
@click.argument("game")
@as_option
@click.option("--match", "whole_match", is_flag=True, help="Play hands until somebody wins.")
@seed_option
@click.option("--rules", metavar="NAME", help=RULES_HELP)
@click.option(
    "--opponents",
    metavar="PLAYER",
    default="rule-of-thumb",
    show_default=True,
    help="Who takes the other seats.",
)
@click.option("--save", type=OUTPUT_FILE, help="Keep the game in this file, at each of your turns.")
@click.option("--resume", metavar="FILE", help="Go on with a saved game.")
@force_option
def command(
    game: str,
    person: Seat | None,
    whole_match: bool,
    seed: int,
    rules: str | None,
    opponents: str,
    save: Path | None,
    resume: str | None,
    force: bool,
) -> None:
    """Play any game, or watch it. At your turn, type help."""
    (name, listing), others = find_game(game), find_strategy(opponents)
    if others is monte_carlo:
        others = searching_opponent
    if resume:
        seeded = click.get_current_context().get_parameter_source("seed")
        if whole_match or rules or seeded is not ParameterSource.DEFAULT:
            raise UsageError("a saved game has its own --seed, --rules and --match")
        first = _resumed(resume, name, listing)
    elif choices := listing.matches if whole_match else listing.hands:
        first = choices[find_rules(name, choices, rules)](seed)
    else:
        raise UsageError(f"{name} has no match")
    if person and not first.current.dealt[person]:
        seats = ", ".join(seat.name.lower() for seat in sorted(first.current.terms.seats))
        raise UsageError(f"{person} has no seat in this game; its seats are {seats}")
    if save:
        going_on = bool(resume and same_file(save, resume))
        if going_on and not force:
            _refuse_to_play_for_another(first, person, save)
        check_free(save, force or going_on, inputs=loaded_files())

    def keep(game: AnyGame) -> None:
        if save:
            write_file(save, [f"{dumps(game)}\n".encode()], force=True)

    sit_down(first, Sitting(others, first.seed or 0, person, keep))


def _refuse_to_play_for_another(game: AnyGame, person: Seat | None, save: Path) -> None:
    """A game is saved at its player's turn, so that is who was playing."""
    if game.turn is not None and game.turn is not seat_of(person, game):
        raise UsageError(
            f"it is {game.turn}'s turn in {save}, and the computer would play those cards and "
            f"save over it. Go on with --as {game.turn.name.lower()}, or --save to another file"
        )


def _resumed(file: str, name: str, listing: CatalogEntry) -> AnyGame:
    loaded = loads(read_text(file), *listing.hands.values())
    if not is_successful(loaded):
        raise ClickException(f"{file}: {loaded.failure()}")
    terms = loaded.unwrap().current.terms
    if not any(type(new(0).current.terms) is type(terms) for new in listing.hands.values()):
        raise ClickException(f"{file}: this is a game of {terms.name}, not of {name}")
    return loaded.unwrap()
