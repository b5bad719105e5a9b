"""DDS, the standard double-dummy solver for bridge, as a judge for `advise`. Requires endplay."""

import shlex
import subprocess
import sys
import sysconfig
from typing import Any

from trickfold.advice.judges import convert_tricks_to_scores
from trickfold.bridge.game import Duplicate
from trickfold.core.card import Card
from trickfold.core.seat import Seat
from trickfold.core.state import TrickState
from trickfold.engine.protocol import Move
from trickfold.engine.terms import AnyHand


def _format_install_commands() -> str:
    """Return the shell commands that install endplay for the running interpreter.

    endplay has no build for Python 3.14 or 3.15, but its 3.13 wheel loads DDS through ctypes.
    """
    pip_install = [sys.executable, "-m", "pip", "install"]
    dependencies = ["pyparsing", "tqdm", "numpy", "matplotlib", "more-itertools"]
    wheel_options = ["--no-deps", "--only-binary=:all:", "--python-version", "3.13"]
    endplay = [*wheel_options, "--target", sysconfig.get_path("platlib"), "endplay==0.5.12"]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return "\n".join(f"  {join([*pip_install, *packages])}" for packages in (dependencies, endplay))


try:
    from endplay.dds import solve_board
    from endplay.types import Card as EndplayCard
    from endplay.types import Deal, Denom, Player
except ImportError as error:
    message = f"DDS is not installed. To install it, run:\n{_format_install_commands()}"
    raise ImportError(message) from error

__all__ = ["judge"]


def judge(game: AnyHand, seed: int) -> dict[Move, float]:
    """Map each legal card to the contract's double-dummy score for the side that plays it.

    Raise `ValueError` unless `game` is a bridge board in its card play. `seed` is unused.
    """
    if not (isinstance(game.terms, Duplicate) and game.state):
        raise ValueError("DDS judges only the cards of a bridge board; leave `judge` out for this")
    final_scores = convert_tricks_to_scores(game, _solve_double_dummy(game.state))
    return {card: scores[game.state.turn] for card, scores in final_scores.items()}


def _solve_double_dummy(state: TrickState[Any]) -> dict[Card, int]:
    """Map each legal card of `state` to the remaining tricks that its side wins."""
    deal = Deal(first=Player(state.leader))
    deal.trump = Denom[state.trump.lower()] if state.trump else Denom.nt
    for seat in Seat:
        on_table = [card for played_by, card in state.trick.plays if played_by is seat]
        deal[Player(seat)].extend(
            [_to_endplay_card(card) for card in (*state.hand(seat), *on_table)]
        )
    for card in state.trick.cards:
        deal.play(_to_endplay_card(card))
    tricks_by_card = {str(card): tricks for card, tricks in solve_board(deal)}
    return {card: tricks_by_card[str(_to_endplay_card(card))] for card in state.legal_plays}


def _to_endplay_card(card: Card) -> EndplayCard:
    return EndplayCard(card.suit.letter + "23456789TJQKA"[card.value - 2])
