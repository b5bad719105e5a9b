"""`trickfold bridge`"""

from dataclasses import replace

import click

from trickfold import Seat, Suit, bridge, random_move
from trickfold.cli.options import SEAT, Named, as_option, seed_option
from trickfold.cli.table import Sitting, sit_down
from trickfold.core.card import NO_TRUMP, parse_optional_suit

TRUMP = Named[str](
    {**{suit.lower(): suit for suit in Suit}, "notrump": NO_TRUMP},
    {
        **{name.lower(): suit for suit in Suit for name in (suit.letter, suit.symbol, suit[:-1])},
        **dict.fromkeys(("nt", "n", "none", "notrumps"), NO_TRUMP),
    },
)


@click.command("bridge")
@seed_option
@click.option("--trump", type=TRUMP, help="The trump suit.  [default: by chance]")
@click.option("--leader", type=SEAT, help="Who leads first.  [default: by chance]")
@click.option(
    "--rules",
    type=Named(bridge.RULE_SETS),
    default="assignment",
    show_default=True,
    help="In the assignment, a player who cannot follow suit must trump. Not so in the Laws.",
)
@click.option("--trace", is_flag=True, help="Show each step of the fold.")
@as_option
def command(
    seed: int,
    trump: str | None,
    leader: Seat | None,
    rules: bridge.Rules,
    trace: bool,
    person: Seat | None,
) -> None:
    """Deal and play the assignment's hand of bridge, at random.

    It has no bidding and no score. For those, use: trickfold play bridge
    """
    if trace and person:
        raise click.UsageError("--trace shows every hand, so it cannot go with --as")
    setup = bridge.draw_setup(seed)
    if trump:
        setup = replace(setup, trump=parse_optional_suit(trump))
    if leader:
        setup = replace(setup, leader=leader)
    sit_down(bridge.setup_game(setup, rules), Sitting(random_move, seed, person, working=trace))
