"""What several test modules share."""

import os
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pytest

from trickfold import cards_of, expect, replay
from trickfold.classroom.languages.sml.language import INSTALL_HINT, POLYML, SMLNJ

ROOT = Path(__file__).parents[2]


def _build_compiler_param(compiler, *marks):
    reason = f"no `{compiler.executable}`: {INSTALL_HINT}"
    missing = pytest.mark.skipif(not compiler.is_installed, reason=reason)
    return pytest.param(compiler, id=compiler.name, marks=[missing, *marks])


SML_COMPILERS = [_build_compiler_param(SMLNJ, pytest.mark.slow), _build_compiler_param(POLYML)]
for_each_compiler = pytest.mark.parametrize("compiler", SML_COMPILERS)
for_each_compiler_unmarked = pytest.mark.parametrize(
    "compiler", [_build_compiler_param(SMLNJ), _build_compiler_param(POLYML)]
)


def parse_single_card(text):
    (only,) = cards_of(text)
    return only


def parse_hands(text):
    """Four hands, divided by slashes."""
    return [cards_of(hand) for hand in text.split("/")]


def play_cards(state, cards):
    return expect(replay(state, cards_of(cards)))


def run_trickfold(*arguments, stdin="", cwd=None, **environment):
    """Run the command as a user does."""
    return subprocess.run(
        [sys.executable, "-m", "trickfold", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        timeout=300,
    )


def run_sml(compiler, script):
    return subprocess.run(
        compiler.build_command(script.name),
        cwd=script.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )


@contextmanager
def start_process_group(command, **options):
    """A process in a group of its own, which is ended even if the test fails."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.returncode is None:  # it is not reaped, so the group is still ours
                os.killpg(process.pid, signal.SIGKILL)


def assert_uniform(samples, lies):
    """Chi-squared, with room of five standard deviations."""
    size = 12 * len(lies) + 20
    seen, expected = Counter(islice(samples, size)), size / len(lies)
    assert set(seen) == set(lies)
    misfit = sum((count - expected) ** 2 / expected for count in seen.values())
    assert misfit <= len(lies) + 5 * (2 * len(lies)) ** 0.5
