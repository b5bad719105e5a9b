"""The built-in games, except the two from the assignments (Bridge and Hearts).

In each package, `rules.py` contains only the rules, and `heuristics.py` the heuristic strategy.
`game.py` combines the two, and adds move parsing and the text shown to players.
"""
