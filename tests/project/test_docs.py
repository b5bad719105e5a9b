"""Every example in the README and the docs runs, in order, and gives what the page says."""

import json
import re

import pytest

from trickfold import DECK, Seat, bridge, deal, expect, solve
from trickfold.classroom.languages.sml.language import COMPILERS, INSTALL_HINT
from trickfold.display import show

from helpers import ROOT, for_each_compiler, run_sml
from pages import blocks, run_page, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW_PAGES = {
    "docs/exercises.md",
    "docs/own-game.md",
    "docs/simulating.md",
    "docs/teaching.md",
    "docs/tutorial/README.md",
}


def each_page(pages, slow=()):
    def case(page):
        name = page.relative_to(ROOT).as_posix()
        return pytest.param(page, id=name, marks=[pytest.mark.slow] if name in slow else [])

    return pytest.mark.parametrize("page", [case(page) for page in pages])


@each_page(PAGES, slow=SLOW_PAGES)
def test_the_examples(page, tmp_path, monkeypatch):
    if page.name == "exercises.md" and not all(each.is_installed for each in COMPILERS):
        pytest.skip(INSTALL_HINT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    run_page(page)


@pytest.mark.slow
@each_page([page for page in PAGES if "sml" in dict(blocks(page))])
@for_each_compiler
def test_the_sml(page, compiler, tmp_path):
    source = "\n".join(text for language, text in blocks(page) if language == "sml")
    (tmp_path / "page.sml").write_text(f'{source}\nval () = print ("all " ^ "true");\n')
    assert "all true" in run_sml(compiler, tmp_path / "page.sml").stdout


@each_page(PAGES)
def test_the_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
def test_the_readmes_picture_is_the_products(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawn = show(run_page(ROOT / "README.md")["game"]).svg
    assert (ROOT / "docs/state.svg").read_text(encoding="utf-8") == drawn


def test_the_tutorials_remembered_search_is_right(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_page(ROOT / "docs/tutorial/11-the-fold.md")
    for seed in range(30):
        state = expect(bridge.start(deal(seed, 3, DECK[13:39:2]), None, Seat.NORTH))
        assert names["quickly"](state) == names["slowly"](state) == max(solve(state).values())


@pytest.mark.parametrize(("files", "score"), [(["piles.py"], 3), ([], 0)])
def test_the_autograder_always_writes_its_results(tmp_path, files, score):
    texts = [text for _, text in blocks(ROOT / "docs/teaching.md")]
    (exercise,) = (text for text in texts if text.startswith("# piles.py"))
    (script,) = (text for text in texts if "--gradescope" in text)
    for folder in ("submission", "results", "source"):
        (tmp_path / folder).mkdir()
    for name in ("source/piles.py", *(f"submission/{name}" for name in files)):
        (tmp_path / name).write_text(exercise)
    here = script.replace("/autograder/venv/bin/", "").replace("/autograder", f'"{tmp_path}"')
    shell(f"exec 2>&1\n{here}")
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert sum(test["score"] for test in results["tests"]) == score
