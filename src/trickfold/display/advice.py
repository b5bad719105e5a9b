"""Formatting of advice as a table for players."""

from collections.abc import Iterator, Sequence
from math import isfinite

from toolz import unique

from trickfold.advice.advisor import Advice
from trickfold.core.card import Card
from trickfold.engine.protocol import Move

MAX_ROWS = 18
"""Only an auction has more legal moves."""

SUMMARY_ROWS = 6


def _format_move(move: Move) -> str:
    return move.short if isinstance(move, Card) else str(move)


def format_advice_table(advice: Sequence[Advice], low_wins: bool) -> Iterator[str]:
    """Yield a heading and the rows of `advice`, with intervals if all are finite.

    Of more than `MAX_ROWS` moves, only the best few with different scores get a row.
    """
    rows = _select_rows(advice)
    move_width = max(len("Move"), *(len(_format_move(entry.move)) for entry in advice))
    score_heading = "Points (low wins)" if low_wins else "Expected score"
    has_intervals = all(isfinite(entry.low) for entry in advice)
    interval_width = 20 if has_intervals else 0
    interval_heading = "Worse by (95%)" if has_intervals else ""
    yield f"{'Move':{move_width}}  {score_heading}{interval_heading:>{interval_width}}"
    for index, entry in enumerate(rows):
        interval = f"{entry.low:z.1f} to {entry.high:z.1f}" if index and has_intervals else ""
        score = f"{entry.score:z{len(score_heading)}.1f}"
        if has_intervals:
            remark = _describe_alternative(entry) if index else _describe_best_move(advice)
        else:
            remark = "usual" if entry.is_usual else ""
        move = _format_move(entry.move)
        yield f"{move:{move_width}}  {score}{interval:>{interval_width}}  {remark}".rstrip()
    if len(rows) < len(advice):
        yield f"The other {len(advice) - len(rows)} moves are not shown."


def _select_rows(advice: Sequence[Advice]) -> Sequence[Advice]:
    """Return the entries of `advice` to show. The heuristic strategy's move is always one."""
    if len(advice) <= MAX_ROWS:
        return advice
    best = list(unique(advice, key=lambda entry: round(entry.score, 1)))[:SUMMARY_ROWS]
    return [entry for entry in advice if entry in best or entry.is_usual]


def _describe_best_move(advice: Sequence[Advice]) -> str:
    """Return the remark for the first of `advice`, which compares it with the others."""
    best, *others = advice
    different = [entry for entry in others if not _is_tied_with_best(entry)]
    if not others:
        return "the only legal move"
    if not different:
        return "no different from the rest"
    if not any(entry.is_close for entry in different):
        return "clearly best" if different == others else "joint best"
    if best.is_usual:
        return "usual, but the samples cannot tell"
    return "ahead, but the samples cannot tell"


def _is_tied_with_best(advice: Advice) -> bool:
    return advice.low == advice.high == 0


def _describe_alternative(advice: Advice) -> str:
    """Return the remark for `advice`, a move that is not ranked first."""
    if _is_tied_with_best(advice):
        return "the same in every sample"
    if advice.high < 0:
        return "did better here, but is a gamble"
    return "too close to tell" if advice.is_close else "worse"
