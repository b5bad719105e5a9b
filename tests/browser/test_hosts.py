"""Faults of a host or a build are not blamed on the student."""

import re

from playwright.sync_api import expect

from helpers import run_trickfold
from learners import TUTORIAL_ANSWERS
from sites import NODE_MODULES, checked


def test_a_missing_file_is_named_and_can_be_tried_again(page):
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    page.context.route("**/codemirror-*/**", lambda route: route.abort())
    page.goto("#1-values")
    expect(page.locator("#alerts")).to_contain_text("lacks pyodide.asm.wasm", timeout=20_000)
    expect(page.locator("#alerts")).to_contain_text("editor did not load")
    assert "connection" not in page.locator("#alerts").text_content()
    page.context.unroute("**/*.wasm")
    page.get_by_label("Your answer to is_red").fill(TUTORIAL_ANSWERS[0][1])
    page.click("[data-task=is_red] .check")
    expect(page.locator("#done")).to_have_text("1 of 55")


def test_a_page_from_the_disk_says_to_serve_it(page, root):
    page.goto((root / "tutorial/index.html").as_uri())
    expect(page.get_by_text("must be served")).to_be_visible()


def test_an_exercise_with_support_files_and_a_stand_in_for_the_cdn(browser, root, host):
    def from_npm(route):
        path = re.sub(r"@[\d.]+", "", route.request.url.partition("/npm/")[2])
        route.fulfill(path=NODE_MODULES / path, headers={"Access-Control-Allow-Origin": "*"})

    (root / "helping.py").write_text("def twice(n): return 2 * n\n")
    (root / "extra.txt").write_text("7")
    (root / "week.py").write_text(
        "from helping import twice\nfrom trickfold.classroom import Settings\n"
        "SETTINGS = Settings(practice=True, support=('helping.py', 'extra.txt'))\n"
        "_EXTRA = int(open('extra.txt').read())\n"
        "def more(n: int) -> int: return twice(n) + _EXTRA\n"
    )
    assert run_trickfold("site", "week.py", "week", cwd=root).returncode == 0
    with browser.new_context() as context:
        context.route(re.compile("^https:"), from_npm)
        page = context.new_page()
        page.goto(f"{host}/week/")
        expect(page.locator(".provided", has_text="helping.py")).to_contain_text("2 * n")
        solution = page.locator("[data-task=more] details .code").text_content()
        expect(checked(page, "more", solution)).to_contain_text("Passed")
