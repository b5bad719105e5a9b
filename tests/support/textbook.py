"""Model-labelled positions that have a standard textbook move.

Each case is a pair: the arguments of `trickfold advise`, and the expected moves, separated by "/".
"""

OPENING_LEAD_ARGUMENTS = "bridge --as west --dealer south --hand"
THIRD_HAND_ARGUMENTS = "bridge --as east --dealer south --dummy 863.AK4.KJ92.Q85 --hand"
CALL_ARGUMENTS = "bridge --as south --hand"
HEARTS_ARGUMENTS = "hearts --rules standard --as south --hand"
COLD_GAME_ARGUMENTS = (
    "bridge --as south --dealer south --hand AKQJ5.A32.KQJ4.3 --dummy T94.654.A32.8762 "
    "--moves '1S P 2S P 4S P P P KH 4H 7H AH'"
)
"""Declarer has ten top tricks."""

TEXTBOOK_CASES = [
    (f"{OPENING_LEAD_ARGUMENTS} QJT94.K5.873.962 --moves '1NT P 3NT P P P'", "QS"),
    (f"{OPENING_LEAD_ARGUMENTS} 85.KJ752.Q63.J94 --moves '1NT P 3NT P P P'", "5H/2H"),
    (f"{OPENING_LEAD_ARGUMENTS} 63.974.KQJ5.T862 --moves '1S P 2S P 4S P P P'", "KD"),
    (f"{OPENING_LEAD_ARGUMENTS} 84.AK73.J952.T63 --moves '1S P 2S P 4S P P P'", "AH/KH"),
    (f"{OPENING_LEAD_ARGUMENTS} J83.9652.Q7.T854 --moves 'P P P 1D 1S P 4S P P P'", "QD"),
    (f"{OPENING_LEAD_ARGUMENTS} 962.8.J7532.Q843 --moves '1S P 3S P 4S P P P'", "8H"),
    (f"{OPENING_LEAD_ARGUMENTS} T53.9742.A96.853 --moves '1NT P 7NT P P P'", "AD"),
    (f"{THIRD_HAND_ARGUMENTS} Q72.9752.T84.J63 --moves '1NT P 3NT P P P 4S 3S'", "QS"),
    (f"{THIRD_HAND_ARGUMENTS} QJ5.9752.T84.963 --moves '1NT P 3NT P P P 4S 3S'", "JS"),
    (f"{CALL_ARGUMENTS} KJ4.AQ3.KT52.QJ6 --moves 'P P'", "1NT"),
    (f"{CALL_ARGUMENTS} AQJ74.K83.Q92.K5 --moves 'P P'", "1S/1NT"),
    (f"{CALL_ARGUMENTS} J74.983.Q952.Q65 --moves 'P P'", "Pass"),
    (f"{CALL_ARGUMENTS} K74.Q83.AJ52.Q65 --moves '1NT P'", "3NT"),
    (f"{CALL_ARGUMENTS} 974.K83.A952.865 --moves '1H P'", "2H"),
    (f"{CALL_ARGUMENTS} AQJ85.K83.52.Q65 --moves 'P 1D'", "1S"),
    ("spades --as east --hand 32.8642.7532.942", "0"),
    ("spades --as east --hand A83.A952.K74.863", "2/3"),
    ("spades --as east --hand AKQJ5.A4.863.952", "5/6"),
    ("spades --as south --hand 32.J842.7532.942 --moves '4 0 4 3 9H'", "8H"),
    ("spades --as west --hand K93.K72.Q864.J85 --moves '4 3 2 3 AH 4H'", "2H"),
    ("spades --as north --hand 973..Q8642.KJ853 --moves '3 3 3 3 KH 4H AH'", "3S"),
    (f"{HEARTS_ARGUMENTS} Q4.9652.J73.T853", "QS"),
    (f"{HEARTS_ARGUMENTS} Q84.9652.J73.A53 --moves '2C 9C AC KC 4S 5S 6S KS AS'", "QS"),
    (f"{HEARTS_ARGUMENTS} Q84.9652..AT8753 --moves '2C 9C AC KC 3C QC 4C 6C 5D 9D KD'", "QS"),
    (f"{HEARTS_ARGUMENTS} K84.9652.J73.853 --moves '2C 9C 8C KC 5S 9S 3S'", "8S/4S/KS"),
    (f"{HEARTS_ARGUMENTS} K84.9652.J73.853 --moves '2C KC 8C 9C 5S'", "4S/8S"),
    ("oh_hell --as east --hand 'AH KH 2C' --upcard 9H", "2"),
    ("oh_hell --as east --hand '3S 4D 2C' --upcard 9H", "0"),
    ("oh_hell --as north --hand 'QS 4S 3D' --upcard 9H --moves '1 1 0 0 KS 7S 2S'", "QS"),
    ("oh_hell --as north --hand 'AS 4S 3D' --upcard 9H --moves '1 0 0 1 KS 7S 2S'", "AS"),
    ("euchre --as east --upcard 9S --hand 'JS AS KS AD 9H'", "spades/spades alone"),
    ("euchre --as east --upcard JS --hand '9H 10H QD 9C 10D'", "pass"),
    (
        "euchre --as north --upcard KS --hand 'JS JC AS AD 9H' --moves 'pass pass pass'",
        "spades alone",
    ),
    ("euchre --as north --upcard KS --hand 'JS QS AD KD 9H' --moves 'pass pass pass spades'", "9H"),
    ("euchre --as east --upcard 9S --hand 'JS JC QS AD 9H' --moves spades", "JS"),
    ("euchre --as west --upcard 9S --hand '10S 9D QD 9C 10C' --moves 'pass spades AH 9H'", "9D/9C"),
]
