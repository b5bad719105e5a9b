"""`trickfold solve`"""

import json

import click
from returns.pipeline import is_successful

from trickfold import Seat, Suit, bridge, euchre, solve, spades, start
from trickfold.cli.options import SEAT, Named, json_option
from trickfold.cli.terminal import warn
from trickfold.core.notation import format_card_ascii
from trickfold.core.rule import RuleSet
from trickfold.games.euchre.rules import EUCHRE_DECK
from trickfold.position.book_notation import Cards, parse_deal

RULES: dict[str, RuleSet] = {
    "bridge": bridge.LAWS,
    "spades": spades.Rules(must_break_spades=False),
    "euchre": euchre.Rules(),
}
"""The games of two sides. An ending comes late in a hand, so spades are taken to be broken."""
NO_TRUMPS = "none"
TRUMP = Named[Suit | str](
    {**{suit.lower(): suit for suit in Suit}, NO_TRUMPS: NO_TRUMPS},
    {
        **{name: suit for suit in Suit for name in (suit.letter, suit.symbol, suit[:-1])},
        **dict.fromkeys(("n", "nt", "no trump", "no trumps"), NO_TRUMPS),
    },
)


@click.command("solve")
@click.argument("game", type=click.Choice(list(RULES), case_sensitive=False))
@click.argument("deal", nargs=-1, required=True)
@click.option("--leader", type=SEAT, required=True, help="Who is on lead.")
@click.option("--trump", type=TRUMP, help="[default: none in bridge, and spades in Spades]")
@json_option
def command(
    game: str, deal: tuple[str, ...], leader: Seat, trump: Suit | str | None, as_json: bool
) -> int:
    """Say how many tricks each lead takes in an ending, if all four play perfectly.

    DEAL has up to eight cards a hand, clockwise from North or from the seat that it names:

    \b
    trickfold solve bridge "N:AQ... 32... 4.2.. K.3.." --leader south
    """
    hands = _hands(game, deal)
    state = start(hands, _trump(game, trump), leader, RULES[game])
    if not is_successful(state):
        warn(f"trickfold: {state.failure()}")
        return 1
    try:
        found = solve(state.unwrap())
    except ValueError as too_long:
        raise click.ClickException(str(too_long)) from too_long
    side = "North-South" if leader in (Seat.NORTH, Seat.SOUTH) else "East-West"
    if not as_json:
        print(f"Lead  Tricks for {side}, of {len(hands[leader])}")
    for card in sorted(found, key=lambda card: (found[card], card), reverse=True):
        as_data = {"move": format_card_ascii(card), "tricks": found[card]}
        print(json.dumps(as_data) if as_json else f"{card.short:4}  {found[card]}")
    return 0


def _hands(game: str, deal: tuple[str, ...]) -> tuple[Cards, ...]:
    typed = parse_deal(" / ".join(deal) if len(deal) == 4 else " ".join(deal))
    if not is_successful(typed):
        raise click.BadParameter(str(typed.failure()), param_hint="DEAL")
    hands = typed.unwrap()
    if not all(hands):
        raise click.BadParameter("each of the four seats needs a card", param_hint="DEAL")
    if game == "euchre" and any(card not in EUCHRE_DECK for hand in hands for card in hand):
        raise click.BadParameter("Euchre's cards run from 9 to ace", param_hint="DEAL")
    return hands


def _trump(game: str, given: Suit | str | None) -> Suit | None:
    if game == "spades" and given not in (None, Suit.SPADES):
        raise click.UsageError("in Spades, spades are always trumps")
    if game == "euchre" and not isinstance(given, Suit):
        raise click.UsageError("Euchre needs a suit for --trump")
    if game == "spades":
        return Suit.SPADES
    return given if isinstance(given, Suit) else None
