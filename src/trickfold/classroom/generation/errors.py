"""Error messages for an instructor whose exercise fails on one of its own test cases."""

import traceback
from random import Random

from trickfold.classroom.reference.answers import Raised
from trickfold.classroom.reference.budget import SolutionTimeoutError
from trickfold.classroom.reference.call_recorder import CallRecorder, FunctionArgumentError
from trickfold.classroom.reference.oracle import (
    NONTERMINATION_ERRORS,
    ArgumentMutatedError,
    Oracle,
    TestCase,
    call_exercise_function,
)
from trickfold.classroom.specification.loader import build_exercise_error, build_internal_error
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck
from trickfold.classroom.specification.top_level import InvalidExerciseError
from trickfold.classroom.types.abstract_types import erase_abstract_handles
from trickfold.classroom.types.descriptor import Scope, TypeMismatchError, is_plain_data
from trickfold.classroom.types.operations import (
    decode_operation_sequence,
    encode_operation_sequence,
    slice_for_last_call,
)
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import get_children
from trickfold.files.modules import described, place_of
from trickfold.files.text import printable


def format_call(oracle: Oracle, inputs: Inputs) -> str:
    """Return `inputs` as a Python call, truncated to fit in a message."""
    if oracle.task.members:
        return f"a program of the tasks of {oracle.task.name}"
    arguments = CallRecorder(0).tabulate_functions(inputs.arguments)
    parts = oracle.signature.argument_type.get_typed_children(arguments)
    argument_text = ", ".join(descriptor.format_python(encoded) for descriptor, encoded in parts)
    return printable(f"{oracle.task.name}({argument_text})", 200)


def build_case_error(
    exercise: Exercise, task: Task, activity: str, error: BaseException
) -> CannotCheck:
    """Return a `CannotCheck` for `error`, which was raised during `activity`.

    Its message gives the responsible line, the problem and a suggested fix.
    """
    if isinstance(error, InvalidExerciseError):
        return build_exercise_error(exercise.file, error)
    task_location = f"{exercise.file}:{task.line}"
    cause = (
        error.__cause__ if isinstance(error, FunctionArgumentError) and error.__cause__ else error
    )
    if isinstance(cause, TypeMismatchError):
        value_text = printable(repr(cause.args[0]), 80)
        note = "; a type variable is tried at int and str" if task.variables else ""
        return CannotCheck(
            f"{task_location}: {activity}: {value_text} does not fit the annotations{note}"
        )
    if isinstance(error, ArgumentMutatedError):
        reason = f"{activity} changes its argument {error.args[0]}, which no student may"
        return CannotCheck(f"{task_location}: {reason}; build a new value")
    if isinstance(error, (SolutionTimeoutError, *NONTERMINATION_ERRORS)):
        return CannotCheck(
            f"{task_location}: {activity} took too long; `when` can keep arguments small"
        )
    if isinstance(error, MemoryError):
        return CannotCheck(
            f"{task_location}: {activity} took too much memory; `when` can keep arguments small"
        )
    error_location = place_of(cause, [exercise.file])
    if isinstance(error, FunctionArgumentError):
        reason = f"in {activity}, a function that is an argument raised {described(cause)}"
        return CannotCheck(
            f"{error_location or task_location}: {reason}; it must answer every call"
        )
    function_names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not error_location and call_exercise_function.__name__ not in function_names:
        return build_internal_error(activity, error)
    advice = "declare any exception that students must raise, or use @task(when=...)"
    return CannotCheck(
        f"{error_location or task_location}: {activity} raised {described(error)}; {advice}"
    )


def check_hashable_types(exercise: Exercise, task: Task) -> None:
    """Raise `CannotCheck` if a type of `task` needs unhashable items, as a set of lists does."""
    for descriptor in task.signatures[0].all_descriptors:
        if descriptor.sml_unsupported_reason and is_plain_data(descriptor):
            for seed in range(5):
                try:
                    descriptor.decode(
                        RandomSource(Random(seed)).generate_value(descriptor, 6),
                        Scope(exercise.names),
                    )
                except TypeError as error:
                    advice = "use tuples, frozensets or frozen dataclasses in it"
                    reason = f"no {descriptor.python} can be built ({error}); {advice}"
                    raise CannotCheck(f"{exercise.file}:{task.line}: {reason}") from error
                except Exception:  # a `__post_init__` rejected the value
                    continue


def check_no_mutation(oracle: Oracle, case: TestCase) -> None:
    """Raise `CannotCheck` if the operation sequence in `case` mutates an abstract value.

    Without mutation, the last operation has the same outcome after the operations that it does not
    depend on are removed.
    """
    operations = slice_for_last_call(oracle.operations, decode_operation_sequence(case.arguments))
    minimal_case = oracle.build_case(
        oracle.repair_sequence(Inputs(encode_operation_sequence(operations)))
    )
    if _extract_last_outcome(oracle, minimal_case) != _extract_last_outcome(oracle, case):
        reason = f"a task changes a {oracle.task.name} in place, which no student may"
        raise CannotCheck(f"{oracle.exercise.file}:{oracle.task.line}: {reason}; build a new value")


def _extract_last_outcome(oracle: Oracle, case: TestCase) -> object:
    if isinstance(case.answer, Raised):
        return case.answer
    return get_children(erase_abstract_handles(oracle.signature.return_type, case.answer.tree))[-1]
