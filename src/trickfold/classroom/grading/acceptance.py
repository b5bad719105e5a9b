"""Running a task's `accept` predicate on an answer that differs from the reference solution's.

A student's answer can make the predicate diverge: `2**k` never finishes if `k` is huge. It
therefore runs in a worker process, under the same limits as a submission.
"""

import sys
from dataclasses import replace
from pathlib import Path

from trickfold.classroom.execution.program import Declaration, Program
from trickfold.classroom.execution.protocol import Wrong
from trickfold.classroom.execution.session import Session
from trickfold.classroom.execution.worker import WorkerDiedError
from trickfold.classroom.languages.python.language import PYTHON
from trickfold.classroom.reference.answers import Returned
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import MAX_SUBMISSION_CALLS, TestCase
from trickfold.classroom.specification.datatypes import Bindings
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck, Settings
from trickfold.classroom.types.signature import Inputs, Signature
from trickfold.classroom.types.tuples_and_options import BOOL
from trickfold.classroom.types.values import EncodedValue, get_children

_PROGRAM_TEMPLATE = """
import os, sys
from trickfold.classroom.specification.importer import execute_exercise
from trickfold.classroom.types.containers import materialize_iterators
os.chdir({directory!r})
sys.path[:] = {path!r}
_names = execute_exercise({source!r}, {file!r}).names
globals().update({{name: value for name, value in _names.items() if isinstance(value, type)}})
def _accepts(*values):
    *arguments, answer = materialize_iterators(values)
    return bool(_names[{task!r}].task_options.accept(answer, *arguments))
"""


class AcceptLimitExceeded(Wrong):
    """The `accept` predicate exceeded a resource limit on the submission's answer."""


class AcceptanceChecker:
    """Runs one task's `accept` predicate in a worker, which starts on first use."""

    def __init__(self, submission_session: Session, task: Task) -> None:
        def instantiate_predicate(bindings: Bindings) -> Signature:
            signature = task.instantiate(bindings)
            return Signature((*signature.parameters, signature.return_type), BOOL)

        self._task = replace(task, name="_accepts", instantiate=instantiate_predicate)
        exercise = submission_session.exercise
        settings = Settings(may_change_arguments=True)
        self._session = Session(
            replace(exercise, tasks=(self._task,), groups=(), settings=settings, support={}),
            PYTHON,
            _build_predicate_program(exercise, task),
            submission_session.seconds,
            submission_session.cancelled,
        )

    def is_accepted(self, case: TestCase, answer: Returned) -> bool:
        """Return whether `accept` is true of `answer` and the arguments of `case`.

        An answer on which `accept` raises, such as a factor of 0, is rejected. Raise
        `WorkerDiedError` if `accept` exceeds a limit, and `CannotCheck` if it fails to load.
        """
        session, calls = self._session, CallRecorder(MAX_SUBMISSION_CALLS, case.functions)
        if session.select_task(self._task):
            (error_reply,) = session.load_failures.values()
            raise CannotCheck(
                f"{session.exercise.file}: `accept` cannot be run: {error_reply.message}"
            )
        arguments: EncodedValue = (0, *[*get_children(case.arguments), answer.tree])
        request = calls.serialize((case.instance, *Inputs(arguments, items_read=0)))
        try:
            (reply,) = session.execute_cases(
                [(request, calls)], session.get_elapsed_seconds() + session.seconds
            )
        except WorkerDiedError:
            reason = "its answer is so large that the task's own test of it went over a limit"
            raise WorkerDiedError(AcceptLimitExceeded(reason)) from None
        return reply == Returned("[1]")

    def close(self) -> None:
        self._session.close()


def _build_predicate_program(exercise: Exercise, task: Task) -> Program:
    """Return a program that loads `exercise` as this process did, and defines `_accepts`."""
    source = _PROGRAM_TEMPLATE.format(
        directory=str(Path.cwd()),
        path=sys.path,
        source=exercise.source,
        file=exercise.file,
        task=task.name,
    )
    return Program(exercise.file, source, [Declaration(1, source, defines=("_accepts",))])
