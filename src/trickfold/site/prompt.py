"""Running an example, or whatever a student tries, as Python's prompt would."""

import ast
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType, ModuleType
from typing import Any

from trickfold import Card, Hand, Trick, TrickState
from trickfold.classroom.diagnostics import (
    Location,
    build_diagnostic,
    format_message,
    join_lines,
)
from trickfold.classroom.execution.program import Declaration
from trickfold.classroom.execution.protocol import Crashed, ErrorReply, NoCompile
from trickfold.classroom.grading.hints import BASE_CASE_HINT
from trickfold.classroom.languages.python.declarations import (
    parse_declaration_ast,
    parse_python_declarations,
)
from trickfold.classroom.languages.python.hints import suggest_error_fix
from trickfold.classroom.languages.python.worker.watchdog import (
    OutputLimitError,
    TimeLimitError,
    Watchdog,
)
from trickfold.classroom.name_analysis import find_free_names
from trickfold.display import show
from trickfold.site.boxes import place_in
from trickfold.site.lookout import ENDLESS, SECONDS, Lookout

RUN_SECONDS, MOST_PRINTED = 20, 10_000
HERE = "(here)"
_IN_A_BOX = "box:"
"""How the file name of a box's code begins."""

type Output = dict[str, object]
"""It has `text`, `error` or `note`, or a picture as `svg` with its `text`. It may have a `line`."""


def run(earlier: Sequence[tuple[str, str]], source: str, lookout: Lookout) -> list[Output]:
    """What some code shows. It may use the names of the earlier boxes."""
    source = without_prompts(source)
    if faults := [each.failure for each in _declarations(source) if each.failure]:
        return [{"error": _told_of(faults[0], HERE)}]
    module = sys.modules["example"] = ModuleType("example")
    notes = list[Output]()
    for box, text in earlier if find_free_names(source) else ():
        notes += [{"note": note} for note in _load(box, without_prompts(text), module, lookout)]
    watchdog, outputs = Watchdog(MOST_PRINTED, lookout.slowness), list[Output]()
    try:
        with watchdog.monitor(RUN_SECONDS):
            for statement in ast.parse(source).body:
                shown = list(_shown_by(statement, vars(module)))
                outputs += [it | {"line": statement.lineno} for it in (*_printed(watchdog), *shown)]
    except BaseException as error:
        outputs += [*_printed(watchdog), {"error": _told(error, source)}]
    return outputs + notes


def without_prompts(source: str) -> str:
    """A pasted session loses its prompts and its results, and keeps its line numbers.

    >>> without_prompts("n = 1\\n>>> n + 1\\n2\\n>>> n")
    'n = 1\\nn + 1\\n\\nn'
    """
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        ast.parse(source)
        return source  # any prompt is in a docstring
    lines, is_in_session = [], False
    for line in source.split("\n"):
        is_in_session = line.lstrip().startswith(">>>") or (is_in_session and bool(line.strip()))
        typed = re.match(r"\s*(?:>>>|\.\.\.) ?(.*)", line)
        lines.append((typed[1] if typed else "") if is_in_session else line)
    return "\n".join(lines)


@lru_cache(500)
def _declarations(text: str) -> list[Declaration]:
    return parse_python_declarations(text, HERE)


@lru_cache(2000)
def _compiled(declaration: Declaration, box: str) -> CodeType:
    code: CodeType = compile(parse_declaration_ast(declaration), _IN_A_BOX + box, "exec")
    return code


def _load(box: str, text: str, module: ModuleType, lookout: Lookout) -> Iterator[str]:
    """It says what failed. But some examples are meant to raise, and those pass in silence.

    An example does not define a provided class again, or the answers would not know its values.
    """
    is_an_example = box.startswith("(example")
    for each in _declarations(text):
        if is_an_example and any(_is_own_class(vars(module).get(name)) for name in each.defines):
            continue
        load = partial(_run_quietly, each, box, module, lookout)
        fault = each.failure or lookout.loading(each.text, load)
        if fault and not (is_an_example and isinstance(fault, Crashed)):
            yield _told_of(fault, box, each.line)


def _run_quietly(
    each: Declaration, box: str, module: ModuleType, lookout: Lookout
) -> ErrorReply | None:
    try:
        with Watchdog(100 * MOST_PRINTED, lookout.slowness).monitor(SECONDS):
            exec(_compiled(each, box), vars(module))
    except TimeLimitError:
        lookout.endless.add(each.text)
        return ENDLESS
    except BaseException as error:
        return Crashed(_said(error), suggest_error_fix(error, each.text))
    return None


def _is_own_class(value: object) -> bool:
    return isinstance(value, type) and value.__module__ == "example"


def _shown_by(statement: ast.stmt, names: dict[str, Any]) -> Iterator[Output]:
    """An expression's value, or the cards that a name has just been given."""
    if isinstance(statement, ast.Expr):
        value = eval(compile(ast.Expression(statement.value), _IN_A_BOX + HERE, "eval"), names)
        if value is not None:
            yield _pictured(value)
        return
    exec(compile(ast.Module([statement], []), _IN_A_BOX + HERE, "exec"), names)
    match statement:
        case ast.Assign([ast.Name(name)]) if _has_cards(names[name]):
            yield _pictured(names[name], label=f"{name} = ")


def _has_cards(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_has_cards, value))
    return isinstance(value, Card | Hand | Trick | TrickState)


def _pictured(value: object, label: str = "") -> Output:
    """The page itself draws the cards in a text."""
    diagram = show(value) if isinstance(value, Hand | Trick | TrickState) else value
    if svg := getattr(diagram, "svg", None):
        return {"svg": str(svg), "text": repr(diagram), "label": label}
    text = repr(value)
    return {"text": label + text[:MOST_PRINTED] + ("..." if len(text) > MOST_PRINTED else "")}


def _printed(watchdog: Watchdog) -> Iterator[Output]:
    if text := watchdog.read_new_output():
        yield {"text": text.removesuffix("\n")}


def _told_of(fault: ErrorReply, box: str, line: int = 1) -> str:
    def format_location(location: Location) -> str:
        return place_in(box, location.line, HERE)

    is_located = isinstance(fault, NoCompile)
    message = fault.message if is_located else t"{Location(line)}: {fault.message}"
    return format_message(join_lines(build_diagnostic(message), fault.hint), format_location)


def _told(error: BaseException, source: str) -> str:
    if isinstance(error, TimeLimitError):
        return "It ran for a long time, and was stopped. Does it have a way to end?"
    if isinstance(error, OutputLimitError):
        return "It was stopped, because it printed too much."
    hint = BASE_CASE_HINT if isinstance(error, RecursionError) else suggest_error_fix(error, source)
    return f"{_where(error)}: {_said(error)}\n{hint}".strip()


def _said(error: BaseException) -> str:
    words = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {words}".removesuffix(": ")[:MOST_PRINTED]


def _where(error: BaseException) -> str:
    """The line that was run, and the line of any other box in which it went wrong."""
    places = [
        (frame.f_code.co_filename.removeprefix(_IN_A_BOX), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(_IN_A_BOX)
    ] or [(HERE, getattr(error, "lineno", 1))]
    first, last = (place_in(*each, HERE) for each in (places[0], places[-1]))
    return first if first == last else f"{last}, called from {first}"
