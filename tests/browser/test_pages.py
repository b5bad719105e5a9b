"""The tutorial's pages: marking, examples, and code that goes wrong."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from threading import Event, Thread

from playwright.sync_api import expect

from trickfold.classroom import check
from trickfold.classroom.specification.model import BUILTIN_EXERCISES

from helpers import start_process_group
from learners import TUTORIAL_ANSWERS
from sites import (
    CHROMIUM,
    SHOWN,
    checked,
    downloaded,
    editor,
    in_view,
    load,
    pressed,
    text_of,
    ticks,
    tried,
    write,
)

RIGHT = TUTORIAL_ANSWERS[0][1]


def test_the_mistakes_get_the_terminals_verdicts(page):
    """`test_practice.py` holds the terminal to the same table."""
    page.goto("")
    for name, text, verdict, words in TUTORIAL_ANSWERS:
        stub = text_of(page, name)
        report = checked(page, name, text).locator(".report")
        assert report.get_attribute("data-verdict") == verdict, text
        said = report.text_content()
        assert words in said and not report.locator("b").count()
        assert not re.search(r"\bfile\b|\.py\b|SML|foldl|--\w", said), said
        assert all(int(n) <= text.count("\n") + 1 for n in re.findall(r"ine (\d+)", said)), said
        write(page, name, stub)


def test_the_solutions_load_and_pass_and_download_to_a_file_that_passes(page, tmp_path):
    page.goto("")
    load(page, BUILTIN_EXERCISES["tutorial"].read_text(encoding="utf-8").encode("utf-8-sig"))
    expect(page.locator("#done")).to_have_text("55 of 55", timeout=1000)
    assert check("tutorial", downloaded(page, tmp_path))


def test_the_tasks_of_a_queue_pass_together(page):
    page.goto("")
    write(page, "empty", "def empty(): return ()")
    expect(checked(page, "push", "def push(q, x): return (*q, x)")).to_contain_text("without pop")
    checked(page, "pop", "def pop(q): return (q[0], q[1:]) if q else None")
    expect(page.locator("#done")).to_have_text("3 of 55")
    write(page, "empty", "def empty(): return (1,)")
    assert ticks(page) == set()


def run_every_example(page):
    errors = []
    for article in page.locator("article:has(.example)").all():
        page.evaluate("name => { location.hash = name }", article.get_attribute("data-chapter"))
        for example in article.locator(".example").all():
            errors += pressed(example, ".run").locator(".error, .note").all_text_contents()
    assert len(errors) == 1 and "FrozenInstanceError" in errors[0]  # which chapter 1 shows


@contextmanager
def slowed(process, times):
    """The browser's own throttle spares workers, so all of it is paused for most of the time."""
    done = Event()

    def throttle():
        while not done.wait(0.01):
            os.killpg(process.pid, signal.SIGSTOP)
            time.sleep(0.01 * (times - 1))
            os.killpg(process.pid, signal.SIGCONT)

    thread = Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_on_a_slow_machine_the_examples_run_and_right_answers_pass(playwright, host, tmp_path):
    options = (
        "--headless",
        "--no-sandbox",
        "--remote-debugging-port=0",
        f"--user-data-dir={tmp_path}",
    )
    with start_process_group([CHROMIUM, *options], stderr=subprocess.PIPE, text=True) as process:
        address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
        Thread(target=process.stderr.read, daemon=True).start()
        page = playwright.chromium.connect_over_cdp(address).new_page()
        page.set_default_timeout(240_000)
        with slowed(process, 4):
            page.goto(f"{host}/tutorial/")
            expect(tried(page, "1+1")).to_have_text("2")
            run_every_example(page)
            assert page.locator(".output .card").count() and page.locator(".output img").count()
            for task in ("is_red", "transform", "stream_of"):
                solution = page.locator(f"[data-task={task}] details .code").text_content()
                assert "Passed" in checked(page, task, solution).text_content(), task


def test_an_example_can_be_changed_kept_and_reset(page):
    page.goto("#7-trees")
    function, call = map(page.locator(f"{SHOWN} .example").nth, (0, 1))
    box = function.locator("[data-box]").get_attribute("data-box")
    write(page, box, text_of(page, box).replace("games + 1", "games + 10"))
    page.reload()
    expect(pressed(call, ".run")).to_have_text("20")
    write(page, box, "def games_by_loop(draw):\n    return 1 / 0")
    expect(pressed(call, ".run")).to_contain_text("line 2 of example 1, called from line 1")
    function.locator(".reset").click()
    expect(pressed(call, ".run")).to_have_text("2")


def test_anything_can_be_tried(page):
    page.goto("")
    pasted = ">>> isinstance(draw, Contest), games_in(draw)\n(True, 2)"
    expect(tried(page, pasted, "7-trees")).to_have_text("(True, 2)")
    page.reload()
    assert text_of(page, "(try 7-trees)") == pasted
    write(page, "pick", "def pick(cards, seed):\n    return cards[seed]")
    write(page, "is_red", "\ndef is_red(card) oops")
    said = tried(page, "n = 5\npick([], n)").text_content()
    assert "line 2 of the box pick, called from line 2: IndexError" in said
    assert "line 2 of the box is_red: SyntaxError" in said


def test_a_bad_line_is_named_in_its_own_box_and_costs_no_other_task(page):
    page.goto("")
    write(page, "is_red", RIGHT)
    for line in ("    x = 1", "return 1", '"""', "print(10**10**10)"):
        write(page, "with_card", f'{line}\ndef with_card(hand, card):\n    """Words."""')
        said = checked(page, "is_red").text_content()
        assert "Passed" in said and "of the box with_card" in said, said
    expect(tried(page, "is_red(card_list('4H')[0])")).to_contain_text("True")


def test_a_helper_that_breaks_an_earlier_task_takes_its_tick(page):
    page.goto("")
    first = "def helper(card): return card.suit in (Suit.HEARTS, Suit.DIAMONDS)\n"
    passed = checked(page, "is_red", first + "def is_red(card): return helper(card)")
    expect(passed).to_contain_text("Passed")
    second = "def helper(card): return False\ndef with_card(*_): return []"
    expect(checked(page, "with_card", second)).to_contain_text("is_red has a different helper")
    assert ticks(page) == set() and not passed.text_content()


def test_trying_one_answer_out_leaves_the_other_ticks(page):
    page.goto("")
    checked(page, "is_red", RIGHT)
    write(
        page,
        "with_card",
        "def with_card(hand, card): return [*hand, card]\nprint(with_card([], 1))",
    )
    write(page, "empty", "@dataclass(frozen=True)\nclass Queue[A]:\n    items: tuple")
    assert ticks(page) == {"is_red"}


def test_nothing_freezes_the_page(page):
    page.goto("#1-values")
    trial = page.locator(f"{SHOWN} .try")
    expect(tried(page, "1+1")).to_have_text("2")
    write(page, "(try 1-values)", "import itertools\nsum(itertools.repeat(0))")
    trial.locator(".run").click()
    trial.get_by_role("button", name="Stop").click()
    expect(trial.locator(".output")).to_have_text("Stopped.", timeout=5000)
    for code, words in [
        ("while True: print('<b>x</b>')", "printed too much"),
        ("def down(n): return sorted([n - 1], key=down)[0]\ndown(1)", "a case that stops"),
        ("import numpy", "These pages have"),
        ("'<b>' + 'x' * 10**6", "<b>xxx"),
    ]:
        expect(tried(page, code)).to_contain_text(words, timeout=1000)
        assert not trial.locator(".output b").count() and len(trial.text_content()) < 20_000


def test_a_place_in_a_chapter_is_kept(page):
    page.goto("#1-values")
    link = page.get_by_role("link", name="how the tasks work")
    link.click()
    expect(page.locator(f"{SHOWN} h1")).to_contain_text("Functional programming")
    page.go_back()
    expect(link).to_be_in_viewport(timeout=5000)


def test_by_keyboard_on_a_narrow_screen(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("#11-the-fold")
    expect(page.locator(".stepper figure:visible")).to_be_visible()
    for _ in range(4):
        page.get_by_role("button", name="Play a card").press("Enter")
    expect(page.locator(".stepper figure:visible")).to_contain_text("play_card(state3, 4♠)")
    picture = page.locator(".stepper figure:visible img").get_attribute("alt")
    assert all(card in picture for card in ("A♣", "7♣", "2♣", "4♠"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    editor(page, "is_red").locator("textarea").focus()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(RIGHT)
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(in_view(page, "[data-task=is_red] .badge")).to_contain_text("passed")
