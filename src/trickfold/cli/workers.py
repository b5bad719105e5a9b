"""Running a simulation in several processes, none of which outlives the command."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from math import ceil

from click import ClickException
from returns.pipeline import is_successful

from trickfold.cli.own import loaded_files, own_module
from trickfold.cli.signals import signals_held
from trickfold.cli.terminal import progress
from trickfold.simulation import Tally
from trickfold.simulation.runner import Trial, accumulate_tallies

_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
"""A fork inherits our signal handlers. A fork server would print a traceback on an early Ctrl-C."""


def run(trial: Trial, hands: int, seed: int, jobs: int, batch: int) -> Tally:
    workers = min(jobs, ceil(hands / batch))
    pool = (
        ProcessPoolExecutor(workers, _CONTEXT, _begin, (loaded_files(),)) if workers > 1 else None
    )
    try:
        if pool:
            # Any job makes the workers fork. They must do so before the bar has a thread.
            with signals_held():
                pool.submit(os.getpid)
        totals = accumulate_tallies(trial, hands, seed, pool, batch)
        total = next(totals)
        with progress("Playing", hands) as advance:
            for total in totals:  # noqa: B007
                advance(batch)
    except BrokenExecutor as error:
        raise ClickException("a worker process was killed") from error
    finally:
        threading.excepthook = lambda fault: None  # the pool's own thread complains of the kill
        for worker in multiprocessing.active_children():
            worker.kill()
        if pool:
            pool.shutdown(cancel_futures=True)
    if not is_successful(total):
        raise ClickException(f"a strategy chose an illegal move in {total.failure()}")
    return total.unwrap()


def _begin(files: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which stops the rest
    threading.Thread(target=_follow_parent, daemon=True).start()
    for file in files:
        own_module(file)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
