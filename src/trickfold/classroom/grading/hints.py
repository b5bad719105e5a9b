"""Language-independent hints on the cause of a failure. Each language explains its own errors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from trickfold.classroom.diagnostics import Location, Message, build_diagnostic, get_code
from trickfold.classroom.execution.language import Runtime
from trickfold.classroom.execution.program import Declaration, Program
from trickfold.classroom.execution.protocol import Died, Exhausted, Limit, Reply
from trickfold.classroom.execution.session import Session
from trickfold.classroom.grading.mark import Mark, Verdict
from trickfold.classroom.specification.model import Task

BASE_CASE_HINT = "A recursion needs a case that stops, and each call must come nearer to that case."


def generate_recursion_hints(reply: Reply, runtime: Runtime, returns_stream: bool) -> Iterator[str]:
    """Yield hints if `reply` suggests infinite recursion.

    SML has no recursion limit, so there infinite recursion exhausts time or memory instead.
    """
    limit = reply.limit if isinstance(reply, Exhausted) else None
    may_diverge = limit == Limit.TIME or isinstance(reply, Died)
    if limit == Limit.STACK or (may_diverge and not runtime.has_recursion_limit):
        yield BASE_CASE_HINT
        if returns_stream:
            yield "In a stream, a function of no arguments holds back the next call instead."


def generate_likely_causes(
    session: Session, task: Task, marks: Mapping[str, Mark], dependencies: Sequence[Declaration]
) -> Iterator[Message]:
    """Yield hints on why `task` failed. `dependencies` has its definition, then its helpers."""
    mark, language = marks[task.name], session.language
    if mark.call:
        failing_callees = [
            callee
            for callee in find_called_tasks(session, task, dependencies)
            if callee.name not in mark.suspects and marks[callee.name].verdict != Verdict.PASS
        ]
        if failing_callees:
            name = language.get_task_name(failing_callees[0])
            yield f"it calls {name}, which fails too, so mend that first"
        code = get_code(mark.diagnostic)
        yield from language.explain_failure(code, bool(mark.printed), dependencies)
    if mark.verdict == Verdict.MISSING:
        yield from _explain_missing_task(session, task)
    definitions = dependencies if language.has_late_binding else dependencies[:1]
    if redefinition := _describe_redefinition(session.program, definitions):
        yield redefinition


def find_called_tasks(
    session: Session, task: Task, dependencies: Sequence[Declaration]
) -> list[Task]:
    """Return the tasks other than `task` that `dependencies` define, the most indirect first."""
    tasks = {session.language.get_task_name(other): other for other in session.exercise.tasks}
    names = [name for definition in reversed(dependencies) for name in definition.defines]
    return [tasks[name] for name in names if name in tasks and tasks[name] is not task]


def _explain_missing_task(session: Session, task: Task) -> Iterator[Message]:
    name = session.language.get_task_name(task)
    if explanation := session.language.explain_missing(session.program, name):
        yield explanation
    elif similar_name := _find_misspelled_task_name(session, task):
        yield f"did you mean {similar_name} to be {name}?"


def _describe_redefinition(program: Program, definitions: Sequence[Declaration]) -> Message | None:
    """Return a hint if one of `definitions` shadows an earlier function, and otherwise `None`.

    Students rarely expect the last definition to win. In Python it even changes what earlier
    functions call.
    """
    for definition in definitions:
        if definition.file:
            continue
        for name in definition.defines:
            earlier_lines = [
                other.line
                for other in replace(program, imported=()).definitions
                if name in other.defines and other.line < definition.line and other.has_functions
            ]
            if earlier_lines:
                first, second = Location(earlier_lines[-1]), Location(definition.line)
                return build_diagnostic(
                    t"{name} is defined twice, on {first} and {second}, and the last counts"
                    if definition.has_functions
                    else t"on {second}, {name} stops being the function of {first}"
                )
    return None


def _find_misspelled_task_name(session: Session, task: Task) -> str | None:
    """Return a name in the submission that may be a misspelling of `task`, or `None`."""
    task_names = {session.language.get_task_name(other) for other in session.exercise.tasks}
    names_by_lowercase = {
        name.lower(): name
        for declaration in session.program.declarations
        for name in declaration.defines
        if name not in task_names
    }
    matches = get_close_matches(task.name, names_by_lowercase, n=1, cutoff=0.75)
    return names_by_lowercase[matches[0]] if matches else None
