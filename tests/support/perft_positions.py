"""Fixed positions, and OpenSpiel's count of the move sequences of each length from them (perft).

`tests/peers` checks these numbers against OpenSpiel, and `tests/engine` checks trickfold
against these numbers. North deals, and Hearts has no pass.
"""

from trickfold import hearts

from helpers import parse_hands

HANDS = parse_hands(
    "AS KS 5S 4S 3S AH 9H 2H KD 8D 7D 3C 2C / QS JS KH QH 8H 7H 6H 3H AD JD 6D 5D 4D /"
    "10S 9S 8S JH 10H QD 10D AC KC 9C 8C 7C 4C / 7S 6S 2S 5H 4H 9D 3D 2D QC JC 10C 6C 5C"
)
BRIDGE = [
    ("", "", [36, 701, 9731]),
    ("1H P P X", "", [34, 626, 8227]),
    ("4S P P P", "", [13, 28, 72, 252, 3024]),
    ("P 2H P P P", "AC 5C 2C 3H", [12, 26, 68, 240, 2640]),
]
HEARTS = [
    (hearts.Rules(), "", [1, 6, 36, 180, 1800, 5712, 17460]),
    (hearts.Rules(points_on_first_trick=True, any_club_opens=True), "", [2, 26, 156, 780, 8640]),
    (hearts.Rules(), "2C AD 4C 5C 2S AS QS 8S", [11, 45, 123, 380]),
    (hearts.Rules(queen_breaks_hearts=False), "2C AD 4C 5C 2S AS QS 8S", [8, 27, 87, 308]),
    (hearts.Rules(must_break_hearts=False), "2C AD 4C 5C", [12, 34, 150, 474]),
]
