"""Duplicate scores, and their conversion to IMPs and matchpoints."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping

from trickfold.bridge.board import Vulnerability
from trickfold.bridge.calls import Contract, Doubling
from trickfold.core.card import Suit
from trickfold.core.seat import Seat

BOOK = 6
DOUBLING_FACTORS = {Doubling.UNDOUBLED: 1, Doubling.DOUBLED: 2, Doubling.REDOUBLED: 4}
IMP_THRESHOLDS = (
    *(20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600),
    *(750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000),
)


def duplicate_score(contract: Contract, vulnerable: bool, tricks: int) -> int:
    """Return the declaring side's score for taking `tricks` tricks in `contract`.

    Raise `ValueError` unless `tricks` is 0 to 13, and `TypeError` unless `vulnerable` is a bool.

    >>> duplicate_score(Contract(4, Suit.SPADES, Doubling.UNDOUBLED, Seat.NORTH), True, 11)
    650
    """
    if tricks not in range(14):
        raise ValueError(f"`tricks` must be from 0 to 13; got {tricks}")
    if vulnerable not in (True, False):
        raise TypeError(f"`vulnerable` must be True or False; got {vulnerable}. See score_ns")
    return sum(points for _, points in itemize_score(contract, vulnerable, tricks))


def itemize_score(contract: Contract, vulnerable: bool, tricks: int) -> Iterator[tuple[str, int]]:
    """Yield the label and the points of each component of `duplicate_score`."""
    trick_margin = tricks - BOOK - contract.level
    if trick_margin < 0:
        undertricks = -trick_margin
        yield f"down {undertricks}", -_compute_undertrick_penalty(contract, vulnerable, undertricks)
        return
    factor = DOUBLING_FACTORS[contract.doubling]
    points_per_trick = 20 if contract.strain in (Suit.CLUBS, Suit.DIAMONDS) else 30
    contract_points = factor * (
        points_per_trick * contract.level + (10 if contract.strain is None else 0)
    )
    yield "tricks bid", contract_points
    yield ("game", 500 if vulnerable else 300) if contract_points >= 100 else ("part score", 50)
    slam_bonuses = {6: 750, 7: 1500} if vulnerable else {6: 500, 7: 1000}
    yield "slam", slam_bonuses.get(contract.level, 0)
    if contract.doubling is Doubling.UNDOUBLED:
        yield "overtricks", trick_margin * points_per_trick
    else:
        yield "making it doubled", 25 * factor
        yield "overtricks", trick_margin * factor * (100 if vulnerable else 50)


def _compute_undertrick_penalty(contract: Contract, vulnerable: bool, undertricks: int) -> int:
    """Return the penalty for `undertricks` undertricks in `contract`, as a positive number."""
    if contract.doubling is Doubling.UNDOUBLED:
        return undertricks * (100 if vulnerable else 50)
    initial_penalties = (200,) if vulnerable else (100, 200, 200)
    doubled_penalty = sum((initial_penalties + (300,) * undertricks)[:undertricks])
    return doubled_penalty if contract.doubling is Doubling.DOUBLED else 2 * doubled_penalty


def score_ns(contract: Contract, vulnerability: Vulnerability, tricks: int) -> int:
    """Return `duplicate_score` for North-South: negated if East-West declare."""
    score = duplicate_score(contract, vulnerability.includes(contract.declarer), tricks)
    return score if contract.declarer in (Seat.NORTH, Seat.SOUTH) else -score


def imps(difference: int) -> int:
    """Return the international match points for a score `difference`, with the same sign.

    >>> imps(620 - 170), imps(-10), imps(-4000)
    (10, 0, -24)
    """
    return -imps(-difference) if difference < 0 else bisect_right(IMP_THRESHOLDS, difference)


def matchpoints(scores: Iterable[int]) -> tuple[int, ...]:
    """Return the matchpoints of each of `scores` on one board: 2 per lower score, 1 per tie.

    Raise `TypeError` if `scores` is a mapping.

    >>> matchpoints([420, 450, 420, -50])
    (3, 6, 3, 0)
    """
    if isinstance(scores, Mapping):
        raise TypeError("`scores` must not be a mapping; pass scores.values()")
    all_scores = tuple(scores)
    sorted_scores = sorted(all_scores)
    return tuple(
        bisect_left(sorted_scores, score) + bisect_right(sorted_scores, score) - 1
        for score in all_scores
    )
