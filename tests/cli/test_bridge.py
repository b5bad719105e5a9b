import os
import re
import subprocess
import sys

import pytest

from helpers import run_trickfold

SEAT, CARD = "(?:North|East|South|West)", r"(?:\d+|Jack|Queen|King|Ace) of \w+s"
TRICK = (
    rf"Trick # (\d+)\n({SEAT}) leads with the {CARD}\n(?:{SEAT} plays the {CARD}\n){{3}}"
    rf"({SEAT}) takes the trick\.\n"
)


def test_thirteen_tricks_in_the_assignments_words():
    text = run_trickfold("bridge", "--seed", 3, "--trump", "spades", "--leader", "n").stdout
    assert re.match(rf"Seed: 3\nDealer: {SEAT}\n({SEAT}:( \w+.){{13}}\n){{4}}Trump: Spades\n", text)
    numbers, leaders, winners = zip(*re.findall(TRICK, text), strict=True)
    assert numbers == tuple(map(str, range(1, 14)))
    assert leaders == ("North", *winners[:-1])


def test_the_printed_seed_repeats_the_run():
    first = run_trickfold("bridge").stdout
    assert (
        run_trickfold("bridge", "--seed", first.split()[1]).stdout
        == first
        != run_trickfold("bridge").stdout
    )


@pytest.mark.parametrize("spelling", ["NT", "No Trump", "no-trump"])
def test_no_trump(spelling):
    assert "\nTrump: No Trump\n" in run_trickfold("bridge", "--seed", 3, "--trump", spelling).stdout


@pytest.mark.parametrize("wrong", [("--trump", "stars"), ("--leader", "up"), ("--seed", "x")])
def test_wrong_usage(wrong):
    done = run_trickfold("bridge", *wrong)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"Invalid value for '{wrong[0]}'" in done.stderr


def test_an_ascii_terminal_gets_letters():
    plain = run_trickfold("bridge", "--seed", 1, PYTHONIOENCODING="ascii").stdout
    assert plain == run_trickfold("bridge", "--seed", 1).stdout.translate(
        str.maketrans("♣♦♥♠", "CDHS")
    )


def test_a_closed_output_is_no_crash():
    done = subprocess.run(["sh", "-c", '"$0" -m trickfold bridge >&-', sys.executable], stderr=-1)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("arguments", [["bridge"], ["hearts", "--match"], ["--help"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "trickfold", *arguments]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


def test_the_trace_adds_each_steps_working_to_the_same_story():
    arguments = "bridge", "--seed", 2, "--trump", "spades"
    lines = run_trickfold(*arguments, "--trace").stdout.splitlines()
    story = [line for line in lines if not line.startswith(" ")]
    assert story == run_trickfold(*arguments).stdout.splitlines()
    working = [line.split(maxsplit=1) for line in lines if line.startswith(" ")]
    assert [label for label, _ in working] == ["state", "hand", "legal", "card", "next"] * 52
    states, _, legal, cards, nexts = ([text for _, text in working[n::5]] for n in range(5))
    assert states[1:] == nexts[:-1]
    assert all(card in choices.split() for card, choices in zip(cards, legal, strict=True))
    assert {choices.split("  ")[1] for choices in legal} == {
        "(no rule narrows it)",
        "(narrowed by: follow suit)",
        "(narrowed by: trump if void)",
    }
