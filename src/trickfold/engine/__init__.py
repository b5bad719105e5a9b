"""Whole games as immutable values. This package knows no particular game.

Read `protocol.py` for the step, `make_move`, and `driver.py` for its fold, `play_game`. The step's
work is done in `trick_game.py`, and `reducer.py` applies each event. A game subclasses `Terms`.
"""
