"""Time trickfold and its peers on the same work, in turns, and print the ratios.

python tests/tools/benchmark.py [NAME ...]

The names are steps, whole, release, advice, players, hands, memory, audit, jobs,
classroom, learner, abstract and download.
It needs the `peers` extra. Each time is processor time, that of child processes too, and is the
best of several rounds in which the two sides take turns.
"""

import atexit
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

sys.path[:0] = [str(Path(__file__).parents[1] / "support")]

import pyspiel
from rlcard.games.bridge.game import BridgeGame
from rlcard.games.bridge.utils.action_event import BidAction, PassAction

from trickfold import (
    Seat,
    bridge,
    deal,
    hearts,
    make_move,
    monte_carlo,
    play_card,
    play_game,
    play_out,
    random_card,
    random_move,
)
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.languages.sml.language import POLYML
from trickfold.classroom.specification.loader import find_exercise
from trickfold.classroom.specification.model import BUILTIN_EXERCISES
from trickfold.simulation import Tally
from trickfold.site.boxes import HEAD, boxes_by_task

import modules
from helpers import ROOT
from lockstep import (
    CALL_ACTIONS,
    CARD_ACTIONS,
    apply_deal,
    load_open_spiel_bridge,
    load_open_spiel_hearts,
)
from marked import grade_with, make_suite
from recorded import played_record, text_of
from solutions import SOLUTIONS

CARD = {number: card for card, number in CARD_ACTIONS.items()}
RELEASE = "7f7968f"
TRICKFOLD = [sys.executable, "-m", "trickfold"]


def processor_time():
    """Ours, and that of every process below us that has ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(rounds, *works, clock=processor_time):
    """The best time of each work, in seconds. They take turns, so noise hits them alike."""

    def timed(work):
        began = clock()
        work()
        return clock() - began

    return map(min, zip(*([timed(work) for work in works] for _ in range(rounds)), strict=True))


def bridge_starts(seed):
    calls = bridge.calls_of("1S P P P")
    theirs = apply_deal(load_open_spiel_bridge(bridge.Board(1)).new_initial_state(), deal(seed))
    for call in calls:
        theirs.apply_action(CALL_ACTIONS[call])
    contract = bridge.Auction(Seat.NORTH, calls).contract
    return bridge.start_contract(deal(seed), contract).unwrap(), theirs


def hearts_starts(seed):
    theirs = apply_deal(
        load_open_spiel_hearts(hearts.OMNIBUS).new_initial_state().child(0), deal(seed)
    )
    return hearts.start(deal(seed), hearts.OMNIBUS).unwrap(), theirs


def games(starts, number):
    """Each engine's first state and moves, for the same hands."""
    for seed in range(number):
        ours, theirs = starts(seed)
        cards = play_out(ours, [random_card] * 4, seed).unwrap().played
        yield (ours, cards), (theirs, [CARD_ACTIONS[card] for card in cards])


def our_states(state, cards):
    kept = []
    for card in cards:
        state.legal_plays  # noqa: B018
        state = play_card(state, card).unwrap()
        kept.append(state)
    return kept


def their_states(state, actions):
    kept = []
    for action in actions:
        state.legal_actions()
        state = state.child(action)
        kept.append(state)
    return kept


def each(work, arguments):
    for argument in arguments:
        work(*argument)


def steps():
    for name, starts in (("bridge", bridge_starts), ("Hearts", hearts_starts)):
        ours, theirs = zip(*games(starts, 50), strict=True)
        works = partial(each, our_states, ours), partial(each, their_states, theirs)
        we, they = (seconds / 50 / 52 * 1e6 for seconds in race(100, *works))
        print(f"A step of {name}: {we:.2f} µs, OpenSpiel {they:.2f}: {we / they:.2f}× its time")


def whole():
    played = [game for game, _ in games(hearts_starts, 20)]
    ends = [(our_states(*game)[-1],) for game in played] * 52
    we, step = race(40, partial(each, hearts.hand_scores, ends), partial(each, our_states, played))
    print(f"hand_scores: {we / step:.1f} steps")
    short, long = (hearts.new_match(1, hearts.STANDARD, target) for target in (2000, 20000))
    one, ten = race(
        2, *(partial(play_game, match, [random_move] * 4, 1) for match in (short, long))
    )
    print(f"A match of ten times the hands (about 3,000): {ten / one:.1f}× the time")


OWN_STRATEGY = """
import sys, time, timeit
from trickfold import *

def own(view, seed):
    return view.legal_moves[seed % len(view.legal_moves)]

def hand(seed):
    return play_game(hearts.new_game(seed, hearts.OMNIBUS), [own] * 4, seed).unwrap()

def steps(state, cards):
    for card in cards:
        state.legal_plays
        state = play_card(state, card).unwrap()

first, cards = replay_moves(hand(1).first, hand(1).moves[:12]).unwrap().state, hand(1).state.played
works = lambda: [hand(seed).scores for seed in range(10)], lambda: steps(first, cards)
print(*(min(timeit.repeat(work, timer=time.process_time, number=1, repeat=200)) for work in works))
"""


def release():
    runs = now_and_released(sys.executable, "-c", OWN_STRATEGY)
    rounds = [[list(map(float, run().stdout.split())) for run in runs] for _ in range(4)]
    for at, name in enumerate(("A hand of Hearts with one's own strategy", "The bare step")):
        now, then = (min(each[side][at] for each in rounds) for side in (0, 1))
        print(f"{name}: {now / then:.2f}× the time of {RELEASE}")


ADVISING = """
import time
from trickfold import *
from trickfold.catalog import GAMES
def view(name, seed, share):
    first = next(iter(GAMES[name].hands.values()))(seed)
    if name == "bridge" and share:
        first = replay_moves(first, bridge.calls_of("1S P 2S P P P")).unwrap()
    moves = play_game(first, [random_move] * 4, seed).unwrap().moves[len(first.moves) :]
    game = replay_moves(first, moves[: int(share * len(moves))]).unwrap()
    return game.view(game.turn)
for name in ("bridge", "hearts", "spades", "oh_hell", "euchre"):
    views = [view(name, seed, share) for seed in range(3) for share in (0, 0.2, 0.4, 0.6)]
    began = time.process_time()
    [advise(each, 1) for each in views]
    print(time.process_time() - began)
"""


def advice():
    """On twelve positions of each game that the release has."""
    runs = now_and_released(sys.executable, "-c", ADVISING)
    rounds = [[list(map(float, run().stdout.split())) for run in runs] for _ in range(3)]
    now, then = ([min(it) for it in zip(*side, strict=True)] for side in zip(*rounds, strict=True))
    each = ", ".join(f"{ours / theirs:.2f}" for ours, theirs in zip(now, then, strict=True))
    print(f"advise: {sum(now) / sum(then):.2f}× the time of {RELEASE}; by game, {each}")


def ismcts(seed):
    """OpenSpiel's bot, as a strategy. It cannot pass, so `thinking` passes for both players."""
    game = load_open_spiel_hearts(hearts.STANDARD)
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(seed, evaluator, 13.0, 1000, -1, policy, False, False)

    def choose(now, _):
        theirs = apply_deal(game.new_initial_state().child(now.terms.passing.value), now.dealt)
        for move in now.moves:
            theirs.apply_action(CARD_ACTIONS[move])
        began = time.process_time()
        return CARD[bot.step(theirs)], time.process_time() - began

    return choose


def our_player(now, seed):
    began = time.process_time()
    return monte_carlo(now.view(now.turn), seed), time.process_time() - began


def thinking(seed, others, player):
    """The player's points in one hand, and the seconds of each move where it had a choice."""
    game, seat, times = (
        hearts.new_game(seed, hearts.STANDARD, list(hearts.Pass)[seed // 4 % 4]),
        Seat(seed % 4),
        [],
    )
    while not game.is_over:
        own, strategy = (
            game.derive_move_seed(seed),
            hearts.cautious_card if game.turn is seat else others,
        )
        if player and game.turn is seat and game.state and len(game.legal_moves) > 1:
            move, seconds = player(game, own)
            times.append(seconds)
        else:
            move = strategy(game.view(game.turn), own)
        game = make_move(game, move).unwrap()
    return game.scores[seat], times


def players(deals=100):
    for others in (hearts.cautious_card, random_move):
        rounds = [
            [thinking(seed, others, player) for player in (our_player, ismcts(seed), None)]
            for seed in range(deals)
        ]
        for name, results in zip(
            ("monte_carlo", "ISMCTS", "cautious_card"), zip(*rounds, strict=True), strict=True
        ):
            points = Tally.of({"points": points} for points, _ in results).mean("points")
            times = [seconds for _, some in results for seconds in some] or [0]
            print(
                f"{name} against {others.__name__}: {points}, {fmean(times) * 1e3:.0f} ms a move",
                flush=True,
            )


def our_hand(seed, choice):
    state = bridge.start(deal(seed), None, Seat.EAST, bridge.LAWS).unwrap()
    kept = []
    for _ in range(52):
        state = play_card(state, choice(state.legal_plays)).unwrap()
        kept.append(state)


def rlcard_hand(game, choice):
    game.init_game()
    for call in (BidAction(1, None), PassAction(), PassAction(), PassAction()):
        game.step(call)
    for _ in range(52):
        game.step(choice(game.judger.get_legal_actions()))


def hands():
    choice, game = Random(0).choice, BridgeGame()
    ours = partial(each, our_hand, [(seed, choice) for seed in range(20)])
    theirs = partial(each, rlcard_hand, [(game, choice)] * 20)
    we, they = (seconds / 20 * 1e6 for seconds in race(100, ours, theirs))
    print(f"A random hand: {we:.0f} µs, RLCard {they:.0f}: {they / we:.1f}× as fast")


def memory():
    for name, starts in (("bridge", bridge_starts), ("Hearts", hearts_starts)):
        ours = [game for game, _ in games(starts, 500)]
        tracemalloc.start()
        kept = [our_states(*game) for game in ours]
        size, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(f"A kept state of {name}: {size / sum(map(len, kept)):.0f} bytes")


def process(*command):
    def run():
        done = subprocess.run(list(map(str, command)), capture_output=True)
        assert done.returncode < 2 and b"Traceback" not in done.stderr, done.stderr
        return done

    return run


def audit():
    boards = islice(filter(lambda record: record.cards, map(played_record, count())), 3000)
    with TemporaryDirectory() as folder:
        file = Path(folder, "boards.pbn")
        file.write_text(text_of(boards, "pbn"), newline="")
        reader = (
            "import sys, endplay.parsers.pbn as p; assert len(p.load(open(sys.argv[1]))) == 3000"
        )
        ours, theirs = (
            process(*TRICKFOLD, "audit", file),
            process(sys.executable, "-c", reader, file),
        )
        we, they = race(5, ours, theirs)
    print(f"3,000 boards: audit {we:.2f} s, endplay reads {they:.2f}: {they / we:.1f}× as fast")


def spin(limit):
    return sum(number * number for number in range(limit))


def plain_loop(workers):
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(spin, [10**6] * 100))


def jobs():
    simulate = partial(process, *TRICKFOLD, "simulate", "bridge", "--hands", 10000, "--jobs")
    loops = partial(plain_loop, 1), partial(plain_loop, 2)
    one, two, plain_one, plain_two = race(
        3, simulate(1), simulate(2), *loops, clock=time.perf_counter
    )
    print(f"simulate: {10000 / one:.0f} hands a second on one job")
    print(f"Two jobs: {one / two:.2f}× as fast; a plain parallel loop {plain_one / plain_two:.2f}×")


@cache
def released_source():
    """The `src` folder of the last release, out of git."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "src"


def now_and_released(*command):
    """The same command, with today's source and with the last release's."""
    return [
        process("env", f"PYTHONPATH={source}", *command)
        for source in (ROOT / "src", released_source())
    ]


def classroom(students=200):
    (seconds,) = race(10, process(*TRICKFOLD, "bridge"))
    print(f"trickfold bridge: {seconds:.2f} s")
    for suffix, compiler in (("py", None), ("sml", "polyml"), ("sml", "smlnj")):
        with TemporaryDirectory() as folder:
            for student in range(students):
                Path(folder, f"{student}.{suffix}").write_text(SOLUTIONS[f"hearts.{suffix}"])
            check = [*TRICKFOLD, "check", "hearts", *(["--compiler", compiler] if compiler else [])]
            compared(f"One file, {compiler or 'Python'}", 3, *check, Path(folder, f"0.{suffix}"))
            compared(f"{students} files, {compiler or 'Python'}", 1, *check, folder)


def compared(name, rounds, *command):
    now, then = race(rounds, *now_and_released(*command))
    print(f"{name}: {now:.1f} s, {now / then:.2f}× the time of {RELEASE}", flush=True)


def learner():
    """A first check, which has no cache, and then repeated checks of the tutorial."""
    tasks = [task.name for task in find_exercise("tutorial").tasks]
    solved = boxes_by_task(BUILTIN_EXERCISES["tutorial"].read_text(encoding="utf-8"), tasks)
    blank = boxes_by_task(generate_python_starter(TestSuite(find_exercise("tutorial"))), tasks)
    with TemporaryDirectory() as folder:
        week, file = (
            ROOT / "tests/classroom/generation/weeks/recursion.py",
            Path(folder, "tutorial.py"),
        )
        no_cache = "env", "XDG_CACHE_HOME=/dev/null"
        compared("The first check of a week", 2, *no_cache, *TRICKFOLD, "check", week, week)
        compared("A later check of it", 3, *TRICKFOLD, "check", week, week)
        head = re.sub(r"from trickfold.classroom.*|SETTINGS.*|@provided", "", solved[HEAD])
        for done in (3, 26, 52):
            answers = [solved[name][solved[name].index(f"def {name}(") :] for name in tasks[:done]]
            file.write_text("\n\n".join([head, *answers, *(blank[name] for name in tasks[done:])]))
            compared(f"The tutorial, {done} done", 3, *TRICKFOLD, "check", "tutorial", file)


def abstract():
    """A right answer to each exercise on modules, beside as many tasks of an ordinary week."""
    week = ROOT / "tests/classroom/generation/weeks/recursion.py"
    for language in (PYTHON, POLYML):
        plain = (week.parent / f"recursion.{language.suffix}").read_text()
        ordinary = partial(
            grade_with, Grader(make_suite(find_exercise(str(week)))), language, plain
        )
        for answer in modules.load_correct_answers(language.suffix):
            ours, theirs = race(3, partial(modules.grade_module_answer, language, answer), ordinary)
            share = len(modules.load_module_suite(answer.exercise).tasks) / len(
                ordinary().functions
            )
            print(
                f"{answer.exercise}, {answer.file}: {ours / (share * theirs):.1f}× an ordinary week"
            )


def download(students=2000):
    """A Canvas zip, for the smallest exercise that there can be."""
    with TemporaryDirectory() as folder:
        exercise, archive = Path(folder, "week.py"), Path(folder, "class.zip")
        exercise.write_text("def double(n: int) -> int:\n    return 2 * n\n")
        with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
            for number in range(students):
                answer = f"def double(n): return n + n  # {number}\n" + "# a remark\n" * 160
                zipped.writestr(f"student{number}_{1000 + number}_{9000 + number}_week.py", answer)
        runs = now_and_released(*TRICKFOLD, "check", exercise, archive, "--by-student")
        now, then = race(5, *runs)
    print(f"A zip of {students:,} students: {now:.1f} s, {now / then:.2f}× the time of {RELEASE}")


if __name__ == "__main__":
    BENCHMARKS = {
        b.__name__: b
        for b in (
            steps,
            whole,
            release,
            advice,
            players,
            hands,
            memory,
            audit,
            jobs,
            classroom,
            learner,
            abstract,
            download,
        )
    }
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
