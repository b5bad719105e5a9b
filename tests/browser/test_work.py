"""No typed line is lost, and no tick is false, whatever a student or an instructor does."""

import json
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from trickfold.classroom import check

from sites import build, checked, downloaded, editor, in_view, load, text_of, ticks, write

WEEK = '''from trickfold.classroom import Settings, provided
SETTINGS = Settings(practice=True)
def small(n: int) -> bool:
    """Whether n < 3."""
    return n < 3
def smalls(ns: list[int]) -> list[int]:
    return [n for n in ns if small(n)]
def double(n: int) -> int:
    return 2 * n
'''
BUILDS = [
    WEEK,
    WEEK.replace("<", "<="),
    WEEK.replace("double", "twice") + "@provided\nclass New: ...\n",
]
ANSWERS = {
    "(head)": ["LIMIT = 3", "LIMIT = 4", "import math"],
    "small": [
        "def small(n): return n < LIMIT",
        "def small(n): return n < 3",
        "def small(n): return n <= 3",
    ],
    "smalls": [
        "def smalls(ns): return list(filter(small, ns))",
        "  LIMIT = 9\ndef smalls(ns): return [n for n in ns if n < 3]",
    ],
    "double": [
        "def double(n): return by(n)\ndef by(n): return n + n",
        'LIMIT = 0\ndouble = lambda n: 2 * n\n"""',
    ],
}


def rebuild(root, name, source):
    (root / f"{name}.py").write_text(source)
    build(root, f"{name}.py", name)


def come_back(page, address):
    """By a link, so that the page itself comes from the cache."""
    page.goto("about:blank")
    page.goto(address)


def test_a_rebuild_reaches_a_browser_with_a_warm_cache(page, root, host, tmp_path):
    rebuild(root, "warm", BUILDS[0])
    page.goto(f"{host}/warm/")
    checked(page, "small", "def small(n): return n < 3")
    checked(page, "double", "def double(n): return n + n  # mine")
    assert ticks(page) == {"small", "double"}
    rebuild(root, "warm", BUILDS[2].replace("<", "<="))
    come_back(page, f"{host}/warm/")
    expect(page.locator("[data-task=small] .words")).to_contain_text("n <= 3")
    expect(page.locator("[data-task=small] .report")).to_contain_text("small(3)")
    assert ticks(page) == set() and "# mine" in text_of(page, "double")
    assert "# mine" in downloaded(page, tmp_path).read_text()
    expect(checked(page, "twice", "def twice(n): return New and 2 * n")).to_contain_text("Passed")
    assert len(list((root / "warm").glob("trickfold-*"))) == 1


@pytest.mark.parametrize("seed", [1, 2])
def test_a_walk(page, root, host, tmp_path, seed):
    random, name, built = Random(seed), f"walk{seed}", 0
    typed, saved, seen = {}, None, set()
    rebuild(root, name, BUILDS[built])
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{host}/{name}/")
    moves = ["edit"] * 14 + ["check"] * 12 + ["reset", "reload", "save", "load", "rebuild"] * 2
    for step, move in enumerate(["edit", "save", *random.sample(moves, len(moves))]):
        tasks = page.locator(".task").evaluate_all("all => all.map(each => each.dataset.task)")
        task = random.choice([each for each in tasks if each in typed] or tasks)
        if move == "edit":
            box = random.choice([each for each in ANSWERS if each in (*tasks, *typed, "(head)")])
            typed[box] = f"{random.choice(ANSWERS[box])}\n# typed at step {step}"
            write(page, box, typed[box])
        elif move == "check":
            checked(page, task)
        elif move == "reset":
            in_view(page, f"[data-task={task}] .reset").click()
            typed.pop(task, None)
        elif move == "save":
            saved = downloaded(page, tmp_path).read_bytes(), {"(head)": "", **typed}
        elif move == "load":
            load(page, saved[0])
            typed |= saved[1]
        else:
            built = (built + (move == "rebuild")) % len(BUILDS)
            rebuild(root, name, BUILDS[built])
            page.reload()
        shown, file = ticks(page), downloaded(page, tmp_path)
        marks = check(str(root / f"{name}.py"), file).functions
        assert all(marks[each].verdict == "pass" for each in shown), (step, move)
        for box, text in typed.items():
            assert text_of(page, box) == text and text in file.read_text(), (step, move)
        seen |= shown
    assert seen


def test_work_that_the_first_release_kept_opens_whole(page, tmp_path):
    page.goto("")
    kept = json.loads(Path(__file__).with_name("format-1.json").read_text())
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.reload()
    expect(page.locator("#done")).to_have_text("1 of 55")
    assert text_of(page, "(head)") == "REDS = Suit.HEARTS, Suit.DIAMONDS"
    assert text_of(page, "(tail)") == "# my last words"
    assert text_of(page, "is_red").endswith(":\n    return card.suit in REDS  # ♥ and ♦")
    assert text_of(page, "pick").endswith("return cards[12345")
    assert check("tutorial", downloaded(page, tmp_path)).passed == 1
    write(page, "(head)", "")
    assert ticks(page) == set()


def test_stored_work_that_uses_type_var_still_passes(page, tmp_path):
    """The provided code of release 0.2.0 declared `Generic` and `A`."""
    text = (
        "class Items(Generic[A]):\n    pass\n"
        "def is_red(card):\n    return card.suit in (Suit.HEARTS, Suit.DIAMONDS) and bool(Items())"
    )
    stored = json.dumps({"text": text, "passed": "its fingerprint in that release"})
    page.goto("")
    page.evaluate("text => localStorage['trickfold/1//tutorial//tutorial/is_red'] = text", stored)
    page.reload()
    expect(page.locator("#done")).to_have_text("1 of 55")
    assert text_of(page, "is_red") == text
    assert text_of(page, "(head)") == 'from typing import Generic, TypeVar\nA = TypeVar("A")'
    assert check("tutorial", downloaded(page, tmp_path)).passed == 1


def test_loading_asks_first_and_shows_what_it_loaded(page, tmp_path):
    page.goto("")
    write(page, "pick", "def pick(): return 'first'")
    expect(page.locator("#undownloaded")).to_be_visible()
    first = downloaded(page, tmp_path).read_bytes()
    expect(page.locator("#undownloaded")).to_be_hidden()
    write(page, "pick", "def pick(): return 'second'")
    in_view(page, "[data-task=fours]")
    for answer, left in (("dismiss", "second"), ("accept", "first")):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        load(page, first)
        expect(editor(page, "pick")).to_contain_text(left, timeout=5000)
    load(page, b"Things to do\ndef is_red\nask about it")
    expect(page.locator("#alerts")).to_contain_text("not Python")
