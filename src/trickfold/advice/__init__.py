"""Game-independent move evaluation by determinization.

`advisor.py` compares the legal moves on determinizations: complete games that `sampling.py`
generates and `judges.py` evaluates. `successive_halving.py` eliminates the weaker moves, and
`paired_difference.py` tests whether an advantage is significant. `heuristics.py` has the functions
from which each game builds its heuristic strategy.
"""
