"""The signals that ask a command to end."""

import signal
import sys
from collections.abc import Generator
from contextlib import contextmanager


def leave_tidily_on_signals() -> None:
    """Unwind as Ctrl-C does, so that drafts are removed and child processes are stopped."""
    for ending in _endings():
        signal.signal(ending, _leave)


@contextmanager
def signals_held() -> Generator[None]:
    """A signal waits until this block is over.

    Python drops an exception that is raised in the middle of a fork, so the command would run on.
    """
    arrived: list[int] = []

    def hold(number: int, frame: object) -> None:
        arrived.append(number)

    handlers = {ending: signal.signal(ending, hold) for ending in _endings()}
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
        for number in arrived:
            signal.raise_signal(number)


def _endings() -> list[signal.Signals]:
    """Those that this system has, and that we were not told to ignore, as `nohup` does."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
    known = [each for each in signal.Signals if each.name in names]
    return [each for each in known if signal.getsignal(each) != signal.SIG_IGN]


def _leave(number: int, frame: object) -> None:
    for ending in _endings():  # a second signal must not cut the tidying short
        signal.signal(ending, lambda number, frame: None)
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    sys.exit(128 + number)
