"""`trickfold advise`"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any

import click
from click import UsageError
from returns.pipeline import is_successful
from returns.result import Result

from trickfold import Advice, Card, Seat, UpcardTerms, bridge, hearts
from trickfold.bridge.game import Duplicate
from trickfold.catalog import GAMES, AnyHand
from trickfold.cli.judging import SAMPLES, advice_on
from trickfold.cli.options import SEAT, Named, json_option
from trickfold.cli.own import GAME_HELP, RULES_HELP, find_game, find_rules
from trickfold.cli.terminal import warn
from trickfold.display import show
from trickfold.display.advice import format_advice_table
from trickfold.engine.card_play import get_terms
from trickfold.engine.protocol import format_move
from trickfold.engine.views import AnyView, GameStatus
from trickfold.games.oh_hell.game import OhHell
from trickfold.hearts.game import Hearts
from trickfold.position import BadPosition, view_from
from trickfold.position.book_notation import parse_hand

type Cards = tuple[Card, ...]
type Command = Callable[..., int]


def _read_cards(context: click.Context, option: click.Parameter, text: str | None) -> Cards:
    cards = parse_hand(text or "")
    if not is_successful(cards):
        raise click.BadParameter(str(cards.failure()))
    return cards.unwrap()


@dataclass(frozen=True)
class Request:
    """The command's arguments and options."""

    game: str
    seat: Seat
    hand: Cards
    moves: str
    dealer: Seat
    rules: str | None
    upcard: Cards
    cards: int | None
    dummy: Cards
    vulnerable: bridge.Vulnerability | None
    passing: hearts.Pass | None
    passed: Cards
    received: Cards
    shown: Cards
    samples: int
    seed: int
    as_json: bool


def cards_option(*names: str, help: str, required: bool = False) -> Callable[[Command], Command]:
    return click.option(*names, metavar="CARDS", callback=_read_cards, help=help, required=required)


@click.command("advise", epilog=GAME_HELP)
@click.argument("game")
@click.option("--as", "seat", type=SEAT, required=True, help="Your seat.")
@cards_option("--hand", required=True, help="Your cards: as dealt, or what is left of them.")
@click.option(
    "--moves",
    default="",
    help="Everyone's bids and then everyone's cards, in order. Write ? for a secret bid.",
)
@click.option("--dealer", type=SEAT, default="north", show_default=True, help="Who dealt.")
@click.option("--rules", metavar="NAME", help=RULES_HELP)
@cards_option("--upcard", help="The card that was turned up, or the first that was shown.")
@click.option(
    "--cards",
    type=click.IntRange(1, 17),
    help="Oh Hell: how many each was dealt.  [default: as many as --hand has]",
)
@cards_option(
    "--dummy", help="The cards of an open hand: dummy's in bridge, or a declarer's in Skat."
)
@click.option(
    "--vulnerable",
    type=Named(
        {each.value.lower(): each for each in bridge.Vulnerability},
        {"both": bridge.Vulnerability.ALL},
    ),
    help="Which side is vulnerable, in bridge.  [default: none]",
)
@click.option(
    "--pass",
    "passing",
    type=Named({each.name.lower(): each for each in hearts.Pass}),
    help="Hearts: which way.  [default: left, or hold if you give moves and no pass]",
)
@cards_option("--passed", "--discard", help="The cards that you passed, or discarded.")
@cards_option("--received", help="The cards that were passed to you, or that you picked up.")
@cards_option("--shown", help="Any other cards that were shown to you before the play, in order.")
@click.option(
    "--samples",
    type=click.IntRange(2, 10_000),
    default=SAMPLES,
    show_default=True,
    help="The most deals of the hidden cards to try. More are slower, and surer.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds those deals.")
@json_option
def command(**options: Any) -> int:
    """Say what to bid or play at a real table.

    Give your own hand, and the moves so far:

    \b
    trickfold advise spades --as south --moves "3 4 2 3 7H" \\
      --hand "AS KS 4S 2S AH 9H 3H KD 8D 2D JC 6C 5C"
    """
    request = Request(**options)
    if len(request.upcard) > 1:
        raise UsageError("--upcard is one card")
    game = _new_game(request)
    found = _position(game, request)
    if not is_successful(found):
        warn(f"trickfold: {found.failure()}")
        if not request.cards and _fits_a_longer_deal(game, request):
            warn(f"If you were dealt more than these {len(request.hand)} cards, give --cards.")
        return 1
    view = found.unwrap()
    if not view.legal_moves:
        warn(f"trickfold: {_why_no_move(view)}")
        return 1
    advice = advice_on(view, request.seed, request.samples)
    if request.as_json:
        print(*map(_as_json, advice), sep="\n")
    else:
        table = format_advice_table(advice, get_terms(view).low_wins)
        print(show(view), "", advice[0].assumes, *table, sep="\n")
    return 0


def _position(game: AnyHand, request: Request) -> Result[AnyView, BadPosition]:
    return view_from(
        game,
        request.seat,
        request.hand,
        request.moves,
        upcard=request.upcard[0] if request.upcard else None,
        dummy=request.dummy,
        passed=request.passed,
        received=request.received,
        shown=request.shown,
    )


def _fits_a_longer_deal(game: AnyHand, request: Request) -> bool:
    """In Oh Hell, what is left of a hand does not show how many cards were dealt."""
    terms = game.terms
    if not isinstance(terms, OhHell):
        return False
    sizes = range(terms.cards + 1, len(terms.deck) // len(terms.seats) + 1)
    longer = (replace(terms, cards=size).new_game(0) for size in sizes)
    return any(is_successful(_position(each, request)) for each in longer)


def _new_game(request: Request) -> Any:
    """Any hand that has the table's terms."""
    name, listing = find_game(request.game)
    game = listing.hands[find_rules(name, listing.hands, request.rules)](0).current
    terms = replace(game.terms, dealer=request.dealer)
    if name == "bridge" and not isinstance(terms, Duplicate):
        raise UsageError("advice on bridge needs its auction, so leave out --rules")
    for option, is_given, kind in (
        ("--vulnerable", request.vulnerable, Duplicate),
        ("--pass", request.passing, Hearts),
        ("--cards", request.cards, OhHell),
        ("--upcard", request.upcard and name in GAMES, UpcardTerms),
    ):
        if is_given and not isinstance(terms, kind):
            raise UsageError(f"{name} has no use for {option}")
    return _with_options(terms, request).new_game(0)


def _with_options(terms: Any, request: Request) -> Any:
    if isinstance(terms, Duplicate) and request.vulnerable:
        return replace(terms, vulnerability=request.vulnerable)
    if isinstance(terms, Hearts):
        is_unknown = request.moves.strip() and not (request.passed or request.received)
        usual = hearts.Pass.HOLD if is_unknown else hearts.Pass.LEFT
        if is_unknown and request.passing not in (None, hearts.Pass.HOLD):
            raise UsageError("give --passed and --received too, or else leave out --pass")
        return replace(terms, passing=request.passing or usual)
    if isinstance(terms, OhHell):
        cards, most = request.cards or len(request.hand), len(terms.deck) // len(terms.seats)
        if not 1 <= cards <= most:
            raise UsageError(f"a hand of Oh Hell has from 1 to {most} cards, not {cards}")
        return replace(terms, cards=cards)
    return terms


def _why_no_move(view: AnyView) -> str:
    status = view.status or GameStatus(None)
    if status.is_over or not view.hand:
        return "the hand is over"
    if isinstance(view, bridge.View) and view.declarer is view.seat.partner:
        return f"{view.seat} is dummy, so ask as declarer: --as {view.declarer.name.lower()}"
    whose = f"{status.turn}'s turn" if status.turn else "another seat's turn"
    return f"after these moves it is {whose}, not {view.seat}'s; check --dealer and --moves"


def _as_json(advice: Advice) -> str:
    low, high = (round(end, 3) if isfinite(end) else None for end in (advice.low, advice.high))
    return json.dumps(
        {
            "move": format_move(advice.move),
            "score": round(advice.score, 3),
            "low": low,
            "high": high,
            "is_close": advice.is_close,
            "is_usual": advice.is_usual,
            "assumes": advice.assumes,
        }
    )
