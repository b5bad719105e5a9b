"""The commands' advice. DDS judges bridge's card play, if it is installed."""

from dataclasses import replace
from functools import cache

from trickfold import Advice, advise, monte_carlo
from trickfold.advice.judges import Judge, evaluate_by_rollout
from trickfold.bridge.game import Duplicate
from trickfold.cli.terminal import warn
from trickfold.engine.protocol import Move
from trickfold.engine.views import AnyView

SAMPLES = 64
BY_DDS = "DDS is the judge: the figures assume perfect play from here, with every card seen."


def advice_on(view: AnyView, seed: int, samples: int = SAMPLES) -> list[Advice]:
    judge = _judge_for(view)
    advice = advise(view, seed, samples=samples, judge=judge)
    return [
        each if judge is evaluate_by_rollout else replace(each, assumes=BY_DDS) for each in advice
    ]


def searching_opponent(view: AnyView, seed: int) -> Move:
    judge = _judge_for(view)
    if judge is not evaluate_by_rollout:
        _say_once("The computer judges its cards by DDS.")
    return monte_carlo(view, seed, judge=judge)


def _judge_for(view: AnyView) -> Judge:
    if not (isinstance(view.terms, Duplicate) and view.play):
        return evaluate_by_rollout
    try:
        from trickfold import dds  # only now, as it takes a second to load
    except ImportError as error:
        _say_once(f"Bridge's cards can be judged far better. {error}")
        return evaluate_by_rollout
    return dds.judge


@cache
def _say_once(words: str) -> None:
    for line in words.splitlines():
        warn(line)
