"""Simulation of many hands, with statistics of the results."""

from trickfold.simulation.comparison import Comparison, compare
from trickfold.simulation.runner import FailedTrial, simulate
from trickfold.simulation.tally import Estimate, Tally
from trickfold.simulation.trials import bridge_trial, game_trial, hearts_trial

__all__ = [
    "Comparison",
    "Estimate",
    "FailedTrial",
    "Tally",
    "bridge_trial",
    "compare",
    "game_trial",
    "hearts_trial",
    "simulate",
]
