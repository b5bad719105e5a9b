"""Asking a person for a move."""

import re
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from click import ClickException
from click.exceptions import Exit
from returns.pipeline import is_successful
from returns.result import Failure, Result, Success

from trickfold import Card, NotYourTurn, Seat, make_move, parse_move
from trickfold.catalog import AnyGame
from trickfold.cli.files import write_file
from trickfold.cli.judging import advice_on
from trickfold.cli.terminal import say
from trickfold.core.card import format_cards
from trickfold.core.notation import parse_cards
from trickfold.core.results import and_then, collect, scan
from trickfold.display import game_info
from trickfold.engine.protocol import Move
from trickfold.engine.views import list_calls
from trickfold.files.text import printable
from trickfold.saving import dumps

type Moves = tuple[Move, ...]

HELP = """\
Type one of the legal moves. A card may be QS, 10h or queen of spades.
  Enter      makes the move, if only one is legal
  hint       suggests a move, from only what you can see
  last       shows the last trick
  score      shows the tricks and the totals
  rules      shows the rules in force
  undo       goes back to your turn before this one, in the same hand
  save FILE  keeps the game, for trickfold play --resume FILE
  quit       leaves the table, as Ctrl-D does"""


def read_moves(game: AnyGame, typed: str) -> Result[Moves, object]:
    """One move or, where cards are wanted before the play, several."""
    cards = parse_cards(re.sub(r"(?i)^(?:pass|discard) | and(?= )", "", typed))
    if game_info.is_selecting_cards(game) and len(cards) > 1:
        return and_then(collect(cards), _distinct)
    return parse_move(game, typed).map(lambda move: (move,))


def _distinct(cards: tuple[Card, ...]) -> Result[Moves, object]:
    twice = {card for card in cards if cards.count(card) > 1}
    return Failure(f"{format_cards(twice)} cannot go twice") if twice else Success(cards)


@dataclass(frozen=True)
class Prompter:
    seed: int
    saved: set[Path] = field(default_factory=set)
    """The files that this sitting has written, and so may write again."""

    def ask_for_moves(self, game: AnyGame, can_undo: bool) -> list[AnyGame]:
        """The game after each of the person's moves. There are none for undo."""
        seat, legal = game.turn or Seat.NORTH, game.legal_moves
        wanted = "card or call" if list_calls(legal) else "card"
        asking = f"{game.state.turn}'s {wanted}" if game.state else game.current.terms.asking()
        say("\n".join(game_info.format_position(game, seat)))
        while True:
            typed = _ask(f"{asking} (or help, hint, undo, quit)")
            if typed.lower() in ("undo", "u") and can_undo:
                return []
            if not typed and len(legal) == 1:
                return [game.apply_move(legal[0])]
            if answer := self._answer(game, seat, typed):
                say("\n".join(answer))
            elif is_successful(games := read_moves(game, typed).bind(partial(_made, game, seat))):
                return list(games.unwrap()[1:])
            else:
                say(printable(f"{games.failure()}."))

    def _answer(self, game: AnyGame, seat: Seat, typed: str) -> list[str]:
        """The reply to whatever is not a move."""
        match typed.lower().split():
            case ["help" | "?"] if game_info.is_selecting_multiple_cards(game):
                return [HELP, "Several cards may go on one line: QS AH KH"]
            case ["help" | "?"]:
                return [HELP]
            case ["hint"]:
                advice = advice_on(game.view(seat), game.derive_move_seed(self.seed))
                return list(game_info.format_hint(game, seat, self.seed, advice))
            case ["last"] | ["last", "trick"]:
                return [game_info.format_last_trick(game)]
            case ["score" | "scores"]:
                return list(game_info.format_score(game, seat))
            case ["rules"]:
                return game_info.list_announced_rules(game) or ["This game announces none."]
            case ["save"]:
                return ["Name a file, as in: save game.json"]
            case ["save", *_]:
                return [printable(self._save(game, typed[len("save") :].strip().strip("\"'")))]
            case ["undo" | "u"]:
                return ["There is nothing to undo."]
            case []:
                return [f"There is a choice: {game_info.format_moves(game, game.legal_moves)}."]
        return []

    def _save(self, game: AnyGame, name: str) -> str:
        try:
            file = Path(name).expanduser()
            if file.exists() and file.resolve() not in self.saved:
                return f"{name} exists already, so choose another name."
            write_file(file, [f"{dumps(game)}\n".encode()], force=file.exists())
        except (ClickException, OSError, RuntimeError, TypeError, ValueError) as error:
            return f"The game was not saved: {str(error).rstrip('.')}."
        self.saved.add(file.resolve())
        return f"Saved to {name}."


def _made(game: AnyGame, seat: Seat, moves: Moves) -> Result[tuple[AnyGame, ...], object]:
    """If one move is refused, none is made."""
    games = collect(scan(lambda now, move: make_move(now, move, seat), game, moves))
    return games.alt(lambda why: "That is too many cards" if isinstance(why, NotYourTurn) else why)


def _ask(prompt: str) -> str:
    say(f"{prompt}:", end=" ")
    line = sys.stdin.readline(1000)
    if not line or line.strip().lower() in ("q", "quit", "exit"):
        say("\nYou left the table.")
        raise Exit(0)
    return line.strip()
