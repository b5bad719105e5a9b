"""Rendering a submission's results as the plain-text report that its student reads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from textwrap import indent

from trickfold.classroom.diagnostics import drop_parentheticals, format_message, get_first_line
from trickfold.classroom.execution.protocol import NOT_DEFINED
from trickfold.classroom.grading.mark import Mark, Verdict

LABEL_WIDTH = 10
MAX_VALUE_WIDTH = 82
DETAIL_INDENT = " " * 6


def format_report_body(
    marks: Mapping[str, Mark], notes: Iterable[str], is_practice: bool
) -> Iterator[str]:
    """Yield the verdicts and then the notes. If `is_practice`, only the next task is shown."""
    yield from _format_practice_progress(marks) if is_practice else _format_all_tasks(marks)
    yield from (indent(f"note: {note}", "  ") for note in notes)


def format_mark_details(mark: Mark) -> Iterator[str]:
    """Yield the message of `mark`, then each non-empty field and style warning with its label."""
    if mark.message:
        yield mark.message
    fields = {
        "call": mark.call,
        "expected": mark.expected,
        "actual": mark.actual,
        "printed": mark.printed and repr(mark.printed),
        "hint": mark.hint,
    }
    for label, text in fields.items():
        if text:
            yield f"{label + ':':{LABEL_WIDTH}}{_wrap_value(text)}"
    yield from (f"{'style:':{LABEL_WIDTH}}{warning}" for warning in mark.style)


def _format_all_tasks(marks: Mapping[str, Mark]) -> Iterator[str]:
    """Yield each task's verdict and details, or a single entry if all `marks` are equivalent."""
    distinct_marks = {
        replace(mark, points=1, diagnostic=_format_message_without_stub_line(mark))
        for mark in marks.values()
    }
    can_collapse = len(distinct_marks) == 1 < len(marks)
    entries = {"every function": distinct_marks.pop()} if can_collapse else marks
    first_name_by_call = dict[str, str]()
    for name, mark in entries.items():
        yield f"  {mark.verdict:14}{name}"
        first_name = first_name_by_call.setdefault(mark.call, name) if mark.call else name
        if first_name != name:  # several tasks can share one counterexample
            mark = replace(mark, diagnostic=f"as for {first_name}", call="", expected="", actual="")
        yield from (indent(detail, DETAIL_INDENT) for detail in format_mark_details(mark))


def _format_practice_progress(marks: Mapping[str, Mark]) -> Iterator[str]:
    """Yield a progress bar, any warnings on passing tasks, and the details of the next task."""
    bar = "".join("#" if mark.verdict == Verdict.PASS else "." for mark in marks.values())
    yield f"  [{bar}]"
    for name, mark in marks.items():
        if mark.verdict == Verdict.PASS and mark.message:
            yield f"  {name} passes, but {format_message(get_first_line(mark.diagnostic))}"
    failing = [name for name, mark in marks.items() if mark.verdict != Verdict.PASS]
    if not failing:
        yield "  Every task is done." if len(marks) > 1 else "  That task is done."
        return
    # A defined task precedes an undefined one, unless another task blocks it.
    unblocked = [name for name in failing if name in (marks[name].suspects or [name])] or failing
    name = min(unblocked, key=lambda name: marks[name].diagnostic == NOT_DEFINED.message)
    mark = marks[name]
    is_stub = mark.verdict == Verdict.UNIMPLEMENTED
    yield f"  Next: {name}" if is_stub else f"  Next: {name} ({mark.verdict})"
    yield from (indent(detail, DETAIL_INDENT) for detail in format_mark_details(mark))


def _format_message_without_stub_line(mark: Mark) -> str:
    """Return the message of `mark`, without the line number if the task is unimplemented.

    The messages for an unmodified starter differ only in their line numbers.
    """
    is_stub = mark.verdict == Verdict.UNIMPLEMENTED
    return format_message(drop_parentheticals(mark.diagnostic)) if is_stub else mark.message


def _wrap_value(text: str) -> str:
    """Return `text` wrapped only at commas outside strings, so that a call can still be pasted."""
    if re.search("[\"']|lambda|=>", text) or "[" not in text:
        return text
    lines = [""]
    for segment in re.split(r"(?<=[)\]\d], )", text):
        if len(lines[-1] + segment) > MAX_VALUE_WIDTH:
            lines.append(segment)
        else:
            lines[-1] += segment
    return ("\n" + " " * LABEL_WIDTH).join(line.rstrip() for line in lines if line)
