"""The site's files, and its Python. `tests/browser` has the pages at work."""

import builtins
import html
import re

import pytest

from trickfold.classroom.generation.suite import TestSuite as Suite
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.name_analysis import find_free_names
from trickfold.classroom.specification.loader import find_exercise
from trickfold.cli import site_command
from trickfold.site.boxes import HEAD, PROVIDED, TAIL, Given, boxes_by_task, label_for_ours
from trickfold.site.chapters import tutorial_chapters
from trickfold.site.lookout import Lookout
from trickfold.site.prompt import run
from trickfold.site.solutions import worked_solution

from helpers import run_trickfold
from marked import grade_source

WEEK = """
"<script>alert(1)</script>"
from trickfold.classroom import Settings, task
SETTINGS = Settings(practice=True)
@task(hint="<img src=x>")
def flip(flag: bool) -> bool:
    "</script><b>"
    return not flag
"""


def test_an_instructors_text_stays_text_and_nothing_is_overwritten(tmp_path):
    (tmp_path / "week.py").write_text(WEEK)
    assert run_trickfold("site", "week.py", "out", cwd=tmp_path).returncode == 0
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert not [text for text in ("<script>alert", "<img src=x", "</script><b>") if text in page]
    assert "https://cdn.jsdelivr.net/npm/pyodide@" in page
    again = run_trickfold("site", "week.py", "out", cwd=tmp_path)
    assert again.returncode == 2 and "--force" in again.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["hearts"], "practice=True"), (["tutorial", "--copy-from", "."], "npm install pyodide@")],
)
def test_a_site_that_is_refused_writes_nothing(tmp_path, arguments, words):
    done = run_trickfold("site", *arguments, "out", cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [("import click", "click"), ("_WORDS = open('words.txt').read()", "words.txt")],
)
@pytest.mark.slow
def test_an_exercise_that_a_browser_could_not_run_is_refused(tmp_path, line, words):
    (tmp_path / "words.txt").touch()
    (tmp_path / "week.py").write_text(f"{WEEK}\n{line}")
    done = run_trickfold("site", "week.py", "out", cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr and "support" in done.stderr


@pytest.mark.parametrize("is_new", [True, False])
def test_a_build_that_is_stopped_leaves_the_old_folder_or_none(tmp_path, is_new):
    if not is_new:
        site_command._publish({"index.html": b"old", "CNAME": b"mine"}, tmp_path / "out")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(TypeError):
        site_command._publish({"a/app.js": b"new", "index.html": None}, tmp_path / "out")
    assert sorted(tmp_path.rglob("*")) == before


def test_no_line_of_a_file_is_lost_in_its_boxes():
    source = (
        "import a\n\ndef two(:\n  x\n# why\ndef help(): ...\none = help\ndef two(): ...\nprint(1)"
    )
    boxes = boxes_by_task(source, ["one", "two"])
    assert list(boxes) == [HEAD, "two", "one", TAIL] and boxes["one"].startswith("def help")
    assert sorted(" ".join(boxes.values()).split()) == sorted(source.split())


@pytest.fixture(scope="module")
def given():
    tutorial = Suite(find_exercise("tutorial"))
    return Given(generate_python_starter(tutorial), [task.name for task in tutorial.tasks])


def test_only_what_a_student_typed_is_loaded_from_a_starter(given):
    boxes = given.boxes_in(given.starter.replace("\nBid = ", "\nimport math  # mine\nBid = "))
    assert (boxes.pop(HEAD), boxes.pop(TAIL)) == ("import math  # mine", "")
    assert all(len(text.split("\n")) == 2 for text in boxes.values())


def test_a_line_that_is_typed_into_a_download_is_loaded(given):
    def download(provided):
        label = label_for_ours(PROVIDED, given.provided + "\nOLD = 1")
        return f"# %% box: {label}\n{provided}\nOLD = 1\n\n# %% box: pick\npick = 1\nhelp = 2\n"

    assert given.boxes_in(download(given.provided)) == {HEAD: "", "pick": "pick = 1\nhelp = 2"}
    assert "import math" in given.boxes_in(download("import math\n" + given.provided))[HEAD]


@pytest.mark.parametrize(
    "text",
    ["Notes\ndef is_red\nask somebody", "{\\rtf1\\ansi\ndef is_red(card):\\\n  return True\\\n}"],
)
def test_notes_are_not_loaded(given, text):
    with pytest.raises(ValueError, match="not Python"):
        given.boxes_in(text)


@pytest.mark.slow
def test_the_worked_solutions_can_be_pasted(given):
    exercise = find_exercise("tutorial")
    solutions = [worked_solution(exercise, task, given.provided) for task in exercise.tasks]
    for text in solutions:  # each has its own imports
        defined = "\n".join([given.provided, *map(given.stub, given.tasks), text])
        names = {}
        exec(defined, names)
        assert find_free_names(text) <= {*names, *vars(builtins)} and "@task" not in text
    assert grade_source(PYTHON, "\n\n".join([given.provided, *solutions]), "tutorial")


def shown(earlier, source):
    outputs = run(earlier, source, Lookout(lambda *_: None, set(), 1))
    return [each.get("error") or each.get("note") or each["text"] for each in outputs]


def test_an_example_shows_what_the_prompt_would():
    first, second, third = shown([("(example 1)", "n = 2\n1 / 0")], "print('a')\nn + 1\nmissing")
    assert (first, second) == ("a", "3") and third.startswith("line 3: NameError")


@pytest.mark.slow
@pytest.mark.parametrize("chapter", tutorial_chapters()[1:], ids=lambda chapter: chapter.name)
def test_any_example_gives_the_same_when_it_is_tried_at_the_end(given, chapter):
    found = re.findall(r'(?s)data-box="(.*?)".*?>(.*?)</textarea>', chapter.html)
    examples = [(box, html.unescape(text)) for box, text in found]
    stubs = [(PROVIDED, given.provided), *((task, given.stub(task)) for task in given.tasks)]
    for place, (_, text) in enumerate(examples):
        assert shown([*stubs, *examples], text) == shown(examples[:place], text), text
