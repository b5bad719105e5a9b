"""In the browser: each thing that the page can ask of Python. Questions and answers are JSON."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from threading import Event
from typing import Any

from trickfold.classroom.diagnostics import (
    Code,
    format_message,
    get_code,
)
from trickfold.classroom.execution.program import Program
from trickfold.classroom.execution.protocol import ErrorReply
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.generation.cache import store_cached_cases
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.grading.grader import Grader
from trickfold.classroom.grading.mark import Mark, Verdict
from trickfold.classroom.languages.python.declarations import CELL_MARKER_PATTERN
from trickfold.classroom.languages.python.language import PYTHON, Python
from trickfold.classroom.specification.loader import read_exercise
from trickfold.classroom.specification.model import BUILTIN_EXERCISES
from trickfold.files.text import tidy
from trickfold.site.boxes import (
    Given,
    format_box_location,
    name_clashes,
    named_boxes,
    title_of,
)
from trickfold.site.lookout import SECONDS, Lookout
from trickfold.site.prompt import Output, run

USUAL_LOOPS_A_SECOND = 8_000_000
"""Of `_slowness`, in a browser on a modest laptop."""


@dataclass(frozen=True)
class _InBrowser(Python):
    lookout: Lookout = field(kw_only=True, repr=False)

    def load_declaration(
        self, worker: Worker, program: Program, index: int, deadline: float
    ) -> ErrorReply | None:
        declared = super().load_declaration
        text = program.declarations[index].text
        return self.lookout.loading(text, lambda: declared(worker, program, index, deadline))


class Desk:
    def __init__(
        self, folder: str, name: str, tell: Callable[[str, float], object], endless: Sequence[str]
    ) -> None:
        """The folder has what `packing.py` put beside trickfold. `Lookout` explains the rest."""
        self.folder, self.file = Path(folder).resolve(), f"{name}.py"
        os.chdir(self.folder / "exercise")  # for its support files
        sys.path.append(str(Path.cwd()))
        file = Path(self.file).resolve() if Path(self.file).exists() else BUILTIN_EXERCISES[name]
        self.exercise = exercise = read_exercise(file.read_text(encoding="utf-8"), str(file))
        self.suites = {task.name: TestSuite(exercise, only=task.name) for task in exercise.tasks}
        for task in TestSuite(exercise).graded_tasks:
            store_cached_cases(exercise, task, 0, (self.folder / "cases" / task.name).read_bytes())
        self.lookout = Lookout(tell, set(endless), _slowness())

    @cached_property
    def given(self) -> Given:
        return Given((self.folder / "starter").read_text(encoding="utf-8"), list(self.suites))

    def answer(self, question: str) -> str:
        name, *arguments = json.loads(question)
        return json.dumps(getattr(self, name)(*arguments))

    def check(self, source: str, name: str) -> dict[str, Any]:
        suite, program = self.suites[name], _program(self.file, source)
        python = _InBrowser(True, self.lookout.slowness, lookout=self.lookout)
        marks = Grader(suite, SECONDS).grade_program(python, program, Event())
        mark, (asked,) = marks.functions[name], suite.graded_tasks

        format_location = partial(format_box_location, named_boxes(program.source), name)
        format_for_box = partial(format_message, format_location=format_location)
        boxes = {box.name: box.text for box in named_boxes(program.source) if not box.is_ours}
        clashes = [
            f"{title_of(other)} has a different {helper}, and the later counts. Rename one."
            for other, helper in name_clashes(boxes, name)
        ]
        is_printing = re.search(r"(?m)^print\(", boxes.get(name, ""))
        notes = [
            note
            for note in marks.diagnostics
            if is_printing or get_code(note) != Code.PRINTS_ON_LOAD
        ]
        return {
            **_for_a_box(mark, name, format_for_box(mark.diagnostic)),
            "style": [format_for_box(warning.diagnostic) for warning in mark.style],
            "notes": [*map(format_for_box, notes), *clashes],
            "fingerprint": self.fingerprints(source, [name])[name],
            "together": [each.name for each in asked.members],
        }

    def fingerprints(self, source: str, names: Sequence[str]) -> dict[str, str]:
        tasks = (task for task in self.exercise.tasks if task.name in names)
        return {
            it.name: PYTHON.compute_fingerprint(_program(self.file, source), self.exercise, it)
            for it in tasks
        }

    def load(self, source: str) -> dict[str, object]:
        """A file's boxes, or why it is no solution."""
        if "\0" in source or ("\ufffd" in source and not CELL_MARKER_PATTERN.match(source)):
            return {"error": "it is not UTF-8 text; save it again as that"}
        try:
            boxes = self.given.boxes_in(tidy(source))
        except ValueError as error:
            return {"error": str(error)}
        return {"boxes": list((boxes | self.migrate_head(boxes)).items())}

    def migrate_head(self, boxes: Mapping[str, str]) -> dict[str, str]:
        return self.given.migrate_head(boxes)

    def typed_in(self, boxes: Mapping[str, str]) -> dict[str, str]:
        return {name: self.given.typed_in(name, text) for name, text in boxes.items()}

    def run(self, earlier: Sequence[tuple[str, str]], source: str) -> list[Output]:
        return run(earlier, source, self.lookout)


def _for_a_box(mark: Mark, task: str, message: str) -> dict[str, Any]:
    """A box shows one mark alone, under a headline that goes by its verdict."""
    fields = {key: value for key, value in vars(mark).items() if key != "diagnostic"}
    if mark.suspects and task not in mark.suspects:
        message = f"{message}, so check {mark.suspects[-1]} first"
        return fields | {"verdict": "waiting", "message": message, "hint": ""}
    hint = mark.hint
    if get_code(mark.diagnostic) == Code.STUB_BODY:
        hint = f"Your answer takes the place of that line. {hint}"
    if mark.verdict == Verdict.MISSING:
        hint = f"The box needs a line that begins: def {task}("
    expected = "" if mark.expected == "..." else mark.expected
    return fields | {"message": message, "hint": hint, "expected": expected}


@lru_cache(1)
def _program(file: str, source: str) -> Program:
    return PYTHON.parse_program(file, tidy(source), {})


def _slowness() -> float:
    """How many times slower than usual this machine is, so that it can be given more time."""
    began, loops = time.perf_counter(), 0
    while time.perf_counter() < began + 0.2:
        loops += len([n * n for n in range(1000)])
    return max(1, USUAL_LOOPS_A_SECOND * (time.perf_counter() - began) / loops)
