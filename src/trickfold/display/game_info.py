"""Information about the game that a human player can request at the prompt."""

from collections.abc import Iterator, Sequence
from typing import Any

from trickfold import Card, MatchOf, Seat, TrickState, advise
from trickfold.advice.advisor import Advice
from trickfold.catalog import AnyGame
from trickfold.display import show
from trickfold.display.advice import format_advice_table
from trickfold.display.compass import SortingKey, group_by_suit
from trickfold.engine.protocol import Move
from trickfold.engine.views import get_sorting_key, list_calls

MAX_HINT_ROWS = 5


def list_announced_rules(game: AnyGame) -> list[str]:
    return list(game.current.terms.rules_to_announce())


def format_position(game: AnyGame, seat: Seat) -> Iterator[str]:
    """Yield the diagram, last trick and legal moves for `seat`. They fit a 24-line screen."""
    yield ""
    yield show(game.view(seat)).text
    if game.state and game.state.tricks:
        yield format_last_trick(game)
    yield f"Legal: {format_moves(game, game.legal_moves)}"


def format_moves(game: AnyGame, moves: tuple[Move, ...]) -> str:
    """Return `moves` on one line: the cards in display order, and then the calls."""
    rows = group_by_suit([move for move in moves if isinstance(move, Card)], _get_sorting_key(game))
    cards = " ".join(card.short for _, row in rows for card in row)
    return ", ".join([*filter(None, [cards]), *map(str, list_calls(moves))])


def _get_sorting_key(game: AnyGame) -> SortingKey:
    return get_sorting_key(game.view(game.turn or Seat.NORTH))


def format_last_trick(game: AnyGame) -> str:
    """Return a line that describes the last completed trick, which may be in the previous hand."""
    if game.state and game.state.tricks:
        return f"Last trick: {_describe_last_trick(game.state)}"
    if isinstance(game, MatchOf) and game.earlier and (final_state := game.earlier[-1].state):
        return f"The last hand ended: {_describe_last_trick(final_state)}"
    return "No trick has been played yet."


def _describe_last_trick(state: TrickState[Any]) -> str:
    return f"{state.tricks[-1]}; {state.winners[-1]} took it"


def format_score(game: AnyGame, seat: Seat) -> Iterator[str]:
    """Yield the tricks won so far, and the notes on the score that `seat` can see."""
    terms = game.current.terms
    if game.state:
        trick_counts = (
            f"{player} {game.state.winners.count(player)}" for player in sorted(terms.seats)
        )
        yield f"Tricks won: {', '.join(trick_counts)}"
    view = game.view(seat)
    yield from view.terms.notes(view)
    if not isinstance(game, MatchOf):
        yield "This is a single hand, which is scored at its end."
    elif not any(terms.totals):
        yield f"Totals: {terms.by_seat(terms.totals)}"


def format_hint(game: AnyGame, seat: Seat, seed: int, advice: Sequence[Advice]) -> Iterator[str]:
    """Yield the best move, the first `MAX_HINT_ROWS` rows of `advice`, and its assumption.

    For a pass, the first line lists all the cards to select.
    """
    moves = _complete_selection(game, seat, seed, advice[0].move)
    yield f"Hint: {format_moves(game, moves)}"
    yield from list(format_advice_table(advice, game.low_wins))[: MAX_HINT_ROWS + 1]
    yield advice[0].assumes


def _complete_selection(game: AnyGame, seat: Seat, seed: int, move: Move) -> tuple[Move, ...]:
    """Return `move`, followed by the advised cards that complete the same pass or discard."""
    if not is_selecting_multiple_cards(game):
        return (move,)
    next_game = game.apply_move(move)
    next_move = advise(next_game.view(seat), next_game.derive_move_seed(seed))[0].move
    return (move, *_complete_selection(next_game, seat, seed, next_move))


def is_selecting_cards(game: AnyGame) -> bool:
    """Return whether the next move selects a card to pass or discard, before the card play."""
    return not game.state and not game.is_over and isinstance(game.legal_moves[0], Card)


def is_selecting_multiple_cards(game: AnyGame) -> bool:
    """Return whether the seat to move has more than one card left to select."""
    if not is_selecting_cards(game):
        return False
    next_game = game.apply_move(game.legal_moves[0])
    return next_game.turn is game.turn and is_selecting_cards(next_game)
