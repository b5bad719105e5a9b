"""`trickfold simulate`"""

import json
from collections.abc import Iterator
from functools import partial
from math import isfinite

import click

from trickfold import Seat, random_move
from trickfold.cli import workers
from trickfold.cli.options import json_option, seed_option
from trickfold.cli.own import (
    GAME_HELP,
    PLAYER_HELP,
    RULES_HELP,
    find_game,
    find_rules,
    find_strategy,
)
from trickfold.files.text import printable
from trickfold.simulation import Comparison, Estimate, Tally, game_trial
from trickfold.simulation.comparison import run_paired_trial
from trickfold.simulation.runner import BATCH_SIZE

DRAWN = ("North-South tricks", "North pattern", "North score")
BAR = 36
SLOW_BATCH = 5


@click.command("simulate", epilog=f"{GAME_HELP}\n\n{PLAYER_HELP}")
@click.argument("game")
@click.option("--hands", required=True, type=click.IntRange(1, 10**9), help="How many to deal.")
@seed_option
@click.option(
    "--jobs",
    default=1,
    type=click.IntRange(1, 256),
    show_default=True,
    help="How many processes to use.",
)
@click.option("--rules", metavar="NAME", help=RULES_HELP)
@click.option(
    "--players",
    metavar="PLAYER,...",
    default="random",
    show_default=True,
    help="Name one player for every seat, or two for the two sides, or four from North.",
)
@click.option(
    "--compare",
    nargs=2,
    metavar="PLAYER PLAYER",
    help="Which of two is better? Each takes every seat in turn, on the same deals.",
)
@json_option
def command(
    game: str,
    hands: int,
    seed: int,
    jobs: int,
    rules: str | None,
    players: str,
    compare: tuple[str, str] | None,
    as_json: bool,
) -> None:
    """Play many hands, and count what happens.

    The answer depends on the seed, and not on the number of jobs.
    """
    game, listing = find_game(game)
    choices = listing.simulated or listing.hands
    rules = find_rules(game, choices, rules)
    named = [name.strip() for name in players.split(",")]
    seats = sorted(choices[rules](seed).current.terms.seats)
    if len(named) not in (1, 2, 4, len(seats)):
        raise click.UsageError(f"--players takes one name, two, or one a seat; not {len(named)}")
    by_seat = dict(zip(seats, named, strict=True)) if len(named) == len(seats) else {}
    seated = [by_seat.get(seat, named[seat % len(named)]) for seat in Seat]
    new_game, table = choices[rules], list(map(find_strategy, seated))
    asked: dict[str, object] = {"game": game, "rules": rules, "hands": hands, "seed": seed}
    lines = [f"Seed: {seed}", f"Hands: {hands:,}", f"Rules: {rules}"]
    is_random = table == [random_move] * 4
    if compare or not is_random:
        asked["players"] = seated
        lines.append(f"Players: {', '.join(named)}")
    if compare:
        first, second = map(find_strategy, compare)
        trial = partial(
            run_paired_trial, new_game=new_game, first=first, second=second, others=table
        )
        found = Comparison.of(workers.run(trial, hands, seed, jobs, SLOW_BATCH))
        asked |= {"compared": compare, **{name: _plain(it) for name, it in vars(found).items()}}
        lines += _compared(compare, found, new_game(seed).low_wins)
    else:
        trial = partial(game_trial, new_game=new_game, strategies=table)
        tally = workers.run(trial, hands, seed, jobs, BATCH_SIZE if is_random else SLOW_BATCH)
        asked["measures"] = {name: _as_json(tally, name) for name in tally.measures}
        lines += _as_text(tally)
    print(json.dumps(asked) if as_json else "\n".join(map(printable, lines)))


def _compared(names: tuple[str, str], found: Comparison, low_wins: bool) -> Iterator[str]:
    yield from (
        "",
        f"Score a hand, with 95% confidence intervals ({'low' if low_wins else 'high'} wins)",
    )
    width = max(20, *(len(name) + 2 for name in names))
    for name, estimate in zip((*names, "difference"), vars(found).values(), strict=True):
        yield f"  {name:{width}}{estimate:6.3f}"
    if found.difference.low <= 0 <= found.difference.high:
        yield "The interval holds 0, so neither is shown to be better."
    else:
        yield f"{names[(found.difference.value > 0) == low_wins]} is better."


def _plain(estimate: Estimate) -> dict[str, float | None]:
    return {name: x if isfinite(x) else None for name, x in vars(estimate).items()}


def _is_numeric(tally: Tally, measure: str) -> bool:
    return all(not isinstance(value, str) for value in tally.histogram(measure))


def _as_json(tally: Tally, measure: str) -> dict[str, object]:
    counts = tally.histogram(measure)
    if _is_numeric(tally, measure):
        return {"histogram": counts, "mean": _plain(tally.mean(measure))}
    return {"histogram": counts, "shares": {v: _plain(tally.share(measure, v)) for v in counts}}


def _as_text(tally: Tally) -> Iterator[str]:
    yield from ("", "Means, with 95% confidence intervals")
    numeric = [name for name in tally.measures if _is_numeric(tally, name)]
    yield from (f"  {name:20}{tally.mean(name):6.3f}" for name in numeric)
    words = [name for name in tally.measures if name not in numeric]
    for name in dict.fromkeys([*filter(tally.measures.__contains__, DRAWN), *words]):
        counts = tally.histogram(name)
        yield from ("", name[0].upper() + name[1:])
        for value in counts if name in numeric else sorted(counts, key=lambda v: -counts[v]):
            bar = "█" * round(BAR * counts[value] / max(counts.values()))
            yield f"  {value:>9}  {format(tally.share(name, value), '6.2%')}  {bar}".rstrip()
