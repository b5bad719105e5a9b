"""The site's one page, which has every chapter and task in it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.python.starter import generate_python_starter
from trickfold.classroom.specification.model import Task
from trickfold.site.boxes import PROVIDED, Given, label_for_ours
from trickfold.site.chapters import FIRST, Chapter, as_html, coloured, tutorial_chapters
from trickfold.site.forms import filled
from trickfold.site.solutions import worked_solution

_ONLY_IN_SML = r"foldl|foldr|o|hd|tl|rev|null|length|mod|div|fn|#.*|[A-Z]\w*\..*|List|ListPair"


class Addresses(NamedTuple):
    build: str
    codemirror: str
    pyodide: list[str]


def page(suite: TestSuite, addresses: Addresses) -> str:
    exercise, names = suite.exercise, [task.name for task in suite.tasks]
    given = Given(generate_python_starter(suite), names)
    config = {
        "name": exercise.name,
        "pyodide": addresses.pyodide,
        "provided": [label_for_ours(PROVIDED, given.provided), given.provided],
        "starter": [[it, [label_for_ours(it, given.boxes[it]), given.boxes[it]]] for it in names],
    }
    chapters = list(_with_tasks(suite, given))
    return filled(
        "index.html",
        title=escape(chapters[0].title),
        build=addresses.build,
        codemirror=addresses.codemirror,
        contents="".join(map(_entry, chapters)),
        chapters="".join(_section(chapters, at) for at in range(len(chapters))),
        config=json.dumps(config).replace("<", r"\u003c"),
    )


def _with_tasks(suite: TestSuite, given: Given) -> Iterator[Chapter]:
    """The tutorial's tasks each name their chapter. Any other exercise is a single chapter."""
    exercise, guide = suite.exercise, filled("guide.html")

    def boxes(chapter: str, tasks: Sequence[Task]) -> str:
        forms = "".join(_task(suite, given, task) for task in tasks)
        return _provided(suite, given) + forms + filled("try.html", chapter=chapter)

    if not exercise.is_builtin:
        words = f"<h1>{escape(exercise.name)}</h1>{as_html(exercise.docstring, FIRST)}{guide}"
        yield Chapter(FIRST, exercise.name, words + boxes(FIRST, exercise.tasks))
        return
    for number, chapter in enumerate(tutorial_chapters()):
        tasks = [task for task in exercise.tasks if task.docstring.startswith(f"Chapter {number}.")]
        if tasks:
            html = chapter.html + boxes(chapter.name, tasks)
        else:  # the first page, where the guide goes before the first section
            html = chapter.html.replace("<h2>", f"{guide}<h2>", 1)
        yield Chapter(chapter.name, chapter.title, html)


def _provided(suite: TestSuite, given: Given) -> str:
    support = {it: text for it, text in suite.exercise.support.items() if not it.endswith(".sml")}
    shown = [("Provided code, which every box can use", coloured(given.provided, "python"))]
    shown = shown if given.provided else []
    for name, text in support.items():
        shown.append(
            (f"Provided: {name}", coloured(text, "python" if name.endswith(".py") else ""))
        )
    return "".join(
        f'<details class="provided"><summary>{escape(title)}</summary>{html}</details>'
        for title, html in shown
    )


def _task(suite: TestSuite, given: Given, task: Task) -> str:
    hint = task.options.hint
    return filled(
        "task.html",
        name=escape(task.name),
        words=_words(suite, task),
        stub=escape(given.stub(task.name)),
        hint=escape(hint or "This task has no hint."),
        solution=coloured(worked_solution(suite.exercise, task, given.provided), "python"),
    )


def _words(suite: TestSuite, task: Task) -> str:
    """A paragraph of a docstring is shown as it is, if it has an example or an indent."""
    brief = re.sub(r"\AChapter \d+\. ", "", suite.parse_docstring(task).runnable)
    options = replace(
        task.options,
        forbid=_in_python(task.options.forbidden),
        require=_in_python(task.options.required),
    )
    paragraphs = [*re.split(r"\n\s*\n", brief), replace(task, options=options).rules]
    return "".join(
        coloured(text, "pycon") if re.search(r"(?m)^(>>>|\s)", text) else f"<p>{escape(text)}</p>"
        for text in filter(None, paragraphs)
    )


def _in_python(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if not re.fullmatch(_ONLY_IN_SML, name))


def _entry(chapter: Chapter) -> str:
    title = "Start here" if chapter.name == FIRST else escape(chapter.title)
    return f'<li><a href="#{chapter.name}">{title} <span class="count"></span></a></li>'


def _section(chapters: Sequence[Chapter], at: int) -> str:
    onward = "".join(
        f'<p class="next"><a href="#{each.name}">Next: {escape(each.title)} →</a></p>'
        for each in chapters[at + 1 : at + 2]
    )
    return (
        f'<article data-chapter="{chapters[at].name}" hidden>{chapters[at].html}{onward}</article>'
    )
