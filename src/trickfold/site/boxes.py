"""A student's file as the boxes of the page: a head, a box for each task, and a tail.

The page joins the boxes into one file, with a line above each that names it. Above them all is the
provided code, which always comes from the build.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from trickfold.classroom.diagnostics import (
    Location,
)
from trickfold.classroom.execution.program import Declaration
from trickfold.classroom.languages.python.declarations import (
    CELL_MARKER_PATTERN,
    parse_python_declarations,
)
from trickfold.site.migration import declare_type_vars, list_type_variables, normalize_statement

HEAD, TAIL, PROVIDED = "(head)", "(tail)", "(provided)"


class Box(NamedTuple):
    name: str
    line: int
    """Its first, in the file."""
    text: str
    is_ours: bool
    """Whether it is still as a build wrote it."""


def label_for_ours(name: str, text: str) -> str:
    """It has a checksum, by which any later build can tell that nothing was typed there."""
    return f"{name} {sha256(text.rstrip().encode(errors='replace')).hexdigest()[:8]}"


def named_boxes(source: str) -> list[Box]:
    """Those of a file that the page has written. What stands above the first is the head's."""
    lines = source.split("\n")
    starts = [
        (it[1], at + 1)
        for at, line in enumerate(lines)
        if (it := CELL_MARKER_PATTERN.fullmatch(line))
    ]
    boxes = []
    for (label, start), (_, end) in pairwise([(HEAD, 0), *starts, ("", len(lines) + 1)]):
        name, text = label.partition(" ")[0], "\n".join(lines[start : end - 1]).rstrip()
        boxes.append(Box(name, start + 1, text, label == label_for_ours(name, text)))
    return boxes


def boxes_by_task(source: str, tasks: Collection[str]) -> dict[str, str]:
    """For any other file. Every line goes into some box, and a helper with the task below it.

    >>> boxes_by_task("import math\\ndef one(): ...\\n# Two\\ndef two(): ...", ["one", "two"])
    {'(head)': 'import math', 'one': 'def one(): ...', 'two': '# Two\\ndef two(): ...'}
    """
    lines, ends = source.split("\n"), list[tuple[str, int]]()
    for each in parse_python_declarations(source, ""):
        if name := next((name for name in each.defines if name in tasks), None):
            if not ends:
                ends.append((HEAD, each.line - 1))
            ends.append((name, _lines_of(each)[-1]))
    boxes: dict[str, str] = {}
    last = TAIL if ends else HEAD
    for (_, start), (name, end) in pairwise([("", 0), *ends, (last, len(lines))]):
        if text := "\n".join(lines[start:end]).strip("\n"):
            boxes[name] = _joined(boxes.get(name, ""), text)
    return boxes


def _lines_of(declaration: Declaration) -> range:
    return range(declaration.line, declaration.line + declaration.text.rstrip().count("\n") + 1)


def _joined(*texts: str) -> str:
    return "\n\n\n".join(filter(None, texts))


@dataclass(frozen=True)
class Given:
    """What a starter has, and so what a student has not typed."""

    starter: str
    tasks: Collection[str]

    @cached_property
    def boxes(self) -> dict[str, str]:
        return boxes_by_task(self.starter, self.tasks)

    @property
    def provided(self) -> str:
        """The head, without its docstring. The page shows those words, or has its own."""
        return re.sub(r'(?s)\A""".*?(?<!\\)"""\s*', "", self.boxes.get(HEAD, ""))

    def stub(self, task: str) -> str:
        """What its box holds at first."""
        return self.typed_in(task, self.boxes[task])

    def typed_in(self, box: str, text: str) -> str:
        """The text, less the provided code or the task's words."""
        if box in self.tasks:
            return text.replace(self._docstring(box), "")
        if box not in (HEAD, TAIL):
            return text
        ours = self.boxes.get(box, "")
        normalize = partial(normalize_statement, variables=self.type_variables)
        statements = {"", *(normalize(piece.text) for piece in parse_python_declarations(ours, ""))}
        comments = {line for line in ours.split("\n") if line.startswith("#")}
        valid = (piece for piece in parse_python_declarations(text, "") if not piece.failure)
        same = (piece for piece in valid if normalize(piece.text) in statements)
        gone = {number for each in same for number in _lines_of(each)}
        lines = enumerate(text.split("\n"), start=1)
        kept = [line for number, line in lines if number not in gone and line not in comments]
        return re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip("\n")

    @cached_property
    def type_variables(self) -> list[str]:
        return list_type_variables(self.starter)

    def migrate_head(self, boxes: Mapping[str, str]) -> dict[str, str]:
        """Return the head box with the type variables that `boxes` lack, or no box if none."""
        missing = declare_type_vars(boxes.values(), self.type_variables)
        return {HEAD: _joined(missing, boxes.get(HEAD, ""))} if missing else {}

    def _docstring(self, task: str) -> str:
        """The lines between the `def` and the `raise`."""
        return "".join(self.boxes[task].splitlines(keepends=True)[1:-1])

    def boxes_in(self, source: str) -> dict[str, str]:
        """What a student has typed in a file. One that is no solution raises `ValueError`."""
        _, *named = found = named_boxes(source)
        if not named:
            self._refuse_prose(source)
            boxes = boxes_by_task(source, self.tasks)
            return {name: self.typed_in(name, text) for name, text in boxes.items()}
        boxes = {}
        for box in (each for each in found if not each.is_ours):
            name = box.name if box.name.isidentifier() or box.name == TAIL else HEAD
            text = box.text if box.name in (HEAD, TAIL) else self.typed_in(name, box.text)
            boxes[name] = _joined(boxes.get(name, ""), text)
        return boxes

    def _refuse_prose(self, source: str) -> None:
        found = parse_python_declarations(source, "")
        if not any(name in self.tasks for each in found for name in each.defines):
            raise ValueError(f"it has none of the tasks, such as {next(iter(self.tasks))}")
        broken = [each for each in found if each.failure]
        if len(broken) > sum(bool(each.defines) for each in found if not each.failure):
            raise ValueError(f"most of it is not Python, from line {broken[0].line} on")


def name_clashes(boxes: Mapping[str, str], task: str) -> Iterator[tuple[str, str]]:
    """Each other box that defines one of this task's names differently, with that name.

    >>> list(name_clashes({"one": "top = 1", "two": "top = 2", "three": "top = 1"}, "one"))
    [('two', 'top')]
    """
    own = _definitions(boxes.get(task, ""))
    helpers = own.keys() - {task}
    for other, text in boxes.items():
        if other != task and any(name in text for name in helpers):
            theirs = _definitions(text)
            yield from ((other, it) for it in helpers & theirs.keys() if own[it] != theirs[it])


def _definitions(box: str) -> dict[str, str]:
    found = (each for each in parse_python_declarations(box, "") if not each.is_import)
    return {name: each.text.strip() for each in found for name in each.defines}


def title_of(box: str) -> str:
    """What a message calls it."""
    if box == PROVIDED:
        return "the provided code"
    if box.startswith("(example"):
        return box.strip("()")
    return {HEAD: "the box of imports and helpers", TAIL: "the last box"}.get(box, f"the box {box}")


def place_in(box: str, line: int, here: str) -> str:
    """A line of the box that a message stands under needs no name."""
    if box == PROVIDED:
        return title_of(box)
    return f"line {line}" if box == here else f"line {line} of {title_of(box)}"


def format_box_location(boxes: Sequence[Box], current_box: str, location: Location) -> str:
    """Return `location`, a line of the joined file, as a line of one of `boxes`.

    >>> boxes = named_boxes("# %% box: one\\none = 1\\n# %% box: two\\none = 2")
    >>> [format_box_location(boxes, "two", Location(line)) for line in (2, 4)]
    ['line 1 of the box one', 'line 1']
    """
    box = [boxes[0], *(box for box in boxes if box.line <= location.line)][-1]
    line = min(location.line - box.line, box.text.count("\n")) + 1
    return place_in(box.name, line, current_box)
