import json
import os
import signal
import statistics
import subprocess
import sys
from collections import Counter
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from math import comb, inf, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Success

from trickfold import DECK, Seat, bridge, deal, expect, hearts, random_card
from trickfold.bridge.game import format_hand_pattern
from trickfold.simulation import Estimate, Tally, bridge_trial, hearts_trial, simulate
from trickfold.simulation.runner import MAX_PENDING_BATCHES, accumulate_tallies

from helpers import run_trickfold, start_process_group

measure_lists = st.lists(
    st.fixed_dictionaries({"n": st.integers(0, 3), "s": st.sampled_from("ab")})
)


@given(measure_lists, measure_lists, measure_lists)
def test_tally_satisfies_monoid_laws(first, second, third):
    a, b, c = map(Tally.of, (first, second, third))
    assert (a + b) + c == a + (b + c) == Tally.of(first + second + third)
    assert a + Tally() == a == Tally() + a


def test_mean_has_normal_confidence_interval():
    sample = [2, 4, 4, 4, 5, 5, 7, 9]
    margin = statistics.NormalDist().inv_cdf(0.975) * statistics.stdev(sample) / 8**0.5
    mean = Tally.of({"n": n} for n in sample).mean("n")
    assert (mean.value, mean.low, mean.high) == pytest.approx((5, 5 - margin, 5 + margin))
    assert Tally.of([{"n": 3}]).mean("n") == Estimate(3, -inf, inf)


def test_share_interval_bounds_match_score_test():
    tally = Tally.of({"s": "ab"[n < 81]} for n in range(263))
    share = tally.share("s", "b")
    scores = [
        (81 / 263 - probability) / (probability * (1 - probability) / 263) ** 0.5
        for probability in (share.low, share.high)
    ]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-4)
    assert f"{tally.share('s', 'never'):.1%}" == "0.0% (0.0% to 1.4%)"  # 1.96² / (263 + 1.96²)
    with pytest.raises(TypeError, match="no mean"):
        tally.mean("s")
    with pytest.raises(KeyError, match="only s"):
        tally.histogram("t")


def test_trial_matches_play_hand_with_same_seed():
    assert expect(bridge_trial(5))["East tricks"] == len(bridge.play_hand(5).taken[Seat.EAST])
    scores = hearts.hand_scores(expect(hearts.play_hand(5, passing=hearts.Pass.RIGHT)))
    assert tuple(expect(hearts_trial(5))[f"{seat} score"] for seat in Seat) == scores


@pytest.mark.slow
@pytest.mark.parametrize("executor_class", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_simulate_result_is_independent_of_executor(executor_class):
    with executor_class(3) as executor:
        assert simulate(bridge_trial, 601, 7, executor) == simulate(bridge_trial, 601, 7)


def record_seed(seed):
    return Success({"seed": seed})


def test_trial_seeds_are_distinct():
    seeds = [set(expect(simulate(record_seed, 601, seed)).histogram("seed")) for seed in (1, 2)]
    assert len(seeds[0] | seeds[1]) == 2 * 601


def test_pending_batches_are_bounded():
    class CountingExecutor(Executor):
        submit_count = 0

        def submit(self, function, *arguments):
            self.submit_count += 1
            future = Future()
            future.set_result(Success(Tally()))
            return future

    executor = CountingExecutor()
    list(islice(accumulate_tallies(record_seed, 10**9, 1, executor), 11))
    assert executor.submit_count == MAX_PENDING_BATCHES + 9


def test_failed_trial_seed_reproduces_illegal_play():
    trial = partial(hearts_trial, strategies=[random_card] * 3 + [lambda view, seed: DECK[0]])
    failed_trial = simulate(trial, 10**9, 1).failure()
    assert (failed_trial.reason.seat, failed_trial.reason) == (
        Seat.WEST,
        trial(failed_trial.seed).failure(),
    )


def test_cautious_strategy_beats_random_strategy():
    trial = partial(hearts_trial, strategies=[hearts.cautious_card] + [random_card] * 3)
    assert expect(simulate(trial, 500, 1)).mean("North score").high < 16 / 4


def measure_north_pattern(seed):
    return Success({"pattern": format_hand_pattern(deal(seed)[Seat.NORTH])})


@pytest.mark.slow
def test_suit_patterns_match_exact_probabilities():
    probabilities = Counter()
    for lengths in product(range(14), repeat=4):
        if sum(lengths) == 13:
            name = "-".join(map(str, sorted(lengths, reverse=True)))
            probabilities[name] += prod(comb(13, length) for length in lengths) / comb(52, 13)
    assert f"{probabilities['4-4-3-2']:.2%}" == "21.55%"
    sample_size = 30_000
    observed = expect(simulate(measure_north_pattern, sample_size, 1)).histogram("pattern")
    chi_squared = sum(
        (observed[name] - sample_size * probability) ** 2 / (sample_size * probability)
        for name, probability in probabilities.most_common(20)
    )
    assert chi_squared < 45.3  # chi-squared with 20 degrees of freedom exceeds this with p = 0.001


@pytest.mark.slow
def test_command_output_is_independent_of_job_count():
    arguments = "simulate", "hearts", "--hands", 510, "--seed", 3, "--rules", "standard", "--json"
    one_job_output, three_job_output = (
        run_trickfold(*arguments, "--jobs", jobs).stdout for jobs in (1, 3)
    )
    tally = expect(simulate(partial(hearts_trial, rules=hearts.STANDARD), 510, 3))
    assert one_job_output == three_job_output
    assert json.loads(one_job_output)["measures"]["West score"]["mean"] == vars(
        tally.mean("West score")
    )


def test_command_prints_mean_to_three_decimals():
    text = run_trickfold("simulate", "bridge", "--hands", 7, "--seed", 3).stdout
    counts = expect(simulate(bridge_trial, 7, 3)).histogram("North-South tricks")
    assert f" {statistics.fmean(Counter(counts).elements()):.3f} (" in text


def test_command_omits_interval_for_one_hand():
    report = json.loads(run_trickfold("simulate", "bridge", "--hands", 1, "--json").stdout)
    assert report["measures"]["North tricks"]["mean"]["low"] is None


@pytest.mark.parametrize(
    "invalid_option", [("--rules", "omnibus"), ("--hands", 0), ("--jobs", 10**6)]
)
def test_command_rejects_invalid_option(invalid_option):
    process = run_trickfold("simulate", "bridge", "--hands", 5, *invalid_option)
    assert (process.returncode, process.stdout) == (2, "") and "Error:" in process.stderr


@pytest.mark.slow
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_workers_exit_when_command_is_killed(signal_number):
    command = [
        sys.executable,
        "-m",
        "trickfold",
        "simulate",
        "hearts",
        "--hands=9999999",
        "--jobs=2",
    ]
    with start_process_group(command, stderr=subprocess.PIPE) as child:
        while subprocess.run(["pgrep", "-P", str(child.pid)], capture_output=True).returncode:
            assert child.poll() is None
        child.send_signal(signal_number)
        assert child.communicate(timeout=60)[1] == b""  # a worker would hold the pipe open


@pytest.mark.slow
def test_interrupt_stops_workers_without_output():
    command = [
        sys.executable,
        "-m",
        "trickfold",
        "simulate",
        "bridge",
        "--hands=9999999",
        "--jobs=2",
    ]
    with start_process_group(command, stderr=subprocess.PIPE) as child:
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(3)
        os.killpg(child.pid, signal.SIGINT)
        assert (child.communicate(timeout=60)[1].strip(), child.returncode) == (b"", 130)


@pytest.mark.slow
def test_command_exits_on_signal_during_fork():
    program = (
        "import os, runpy, signal\n"
        "os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))\n"
        "import multiprocessing; multiprocessing.set_start_method('fork')\n"
        "runpy.run_module('trickfold', run_name='__main__')\n"
    )
    arguments = ["simulate", "hearts", "--hands=600", "--jobs=2"]
    process = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert (process.returncode, process.stdout, process.stderr) == (128 + signal.SIGTERM, b"", b"")


@pytest.mark.slow
def test_interrupt_while_workers_start_prints_no_traceback():
    program = (
        "import multiprocessing.process as process, os, runpy, signal\n"
        "start = process.BaseProcess.start\n"
        "def start_and_interrupt(self):\n"
        "    start(self)\n"
        "    os.killpg(0, signal.SIGINT)\n"
        "process.BaseProcess.start = start_and_interrupt\n"
        "runpy.run_module('trickfold', run_name='__main__')"
    )
    command = [
        sys.executable,
        "-c",
        program,
        "simulate",
        "hearts",
        "--hands",
        "9999",
        "--jobs",
        "2",
    ]
    process = subprocess.run(command, capture_output=True, start_new_session=True, timeout=60)
    assert (process.returncode, process.stdout, process.stderr.strip()) == (130, b"", b"")
