"""Check whether SML can express an exercise. If it cannot, the exercise still works in Python."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import MAX_SUBMISSION_CALLS, Oracle, TestCase
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck, Settings
from trickfold.classroom.types.datatypes import ORDER, build_record_type
from trickfold.classroom.types.descriptor import Scope, TypeDescriptor
from trickfold.classroom.types.primitives import CHAR, FLOAT, INT, STR, build_char_type
from trickfold.files.text import printable

type Incompatibility = tuple[int, str]
"""A line number in the exercise, and the reason that SML cannot express it."""

RESERVED_NAMES = re.findall(
    r"\w+",
    "abstype and andalso as before case datatype div do else end eqtype exception false fn fun "
    "functor handle if in include infix infixr let local mod nil nonfix o of op open orelse raise "
    "rec ref sharing sig signature struct structure then true type val where while with withtype "
    "SOME NONE LESS EQUAL GREATER",
)
BASIS_TYPES = ("int", "bool", "string", "list", "option", "exn", "unit")


def can_represent_in_sml(case: TestCase) -> bool:
    """Return whether SML can represent the values in `case`.

    SML/NJ's ints have 31 bits, and an SML string is a sequence of bytes, unlike Python's.
    """
    return not case.has_long_ints and case.serialized_inputs.isascii()


def is_expressible_in_sml(suite: TestSuite) -> bool:
    """Return whether SML can express the exercise of `suite`."""
    return not any(find_incompatibilities(suite))


def validate_for_sml(suite: TestSuite) -> None:
    """Raise `CannotCheck` with the first incompatibility, if SML cannot express `suite`."""
    for line, reason in find_incompatibilities(suite):
        raise CannotCheck(
            f"{suite.exercise.file}:{line}: {reason}; the exercise still works for Python"
        )


def find_incompatibilities(suite: TestSuite) -> Iterator[Incompatibility]:
    """Yield each reason that SML cannot express `suite`, with its line number."""
    exercise = suite.exercise
    for task in suite.graded_tasks:
        cases = suite.cases(task)
        for descriptor in task.declared_signature.all_descriptors:
            if descriptor.sml_unsupported_reason:
                yield (
                    task.line,
                    f"{task.name} uses {descriptor.python}, "
                    f"and {descriptor.sml_unsupported_reason}",
                )
        if any(case.is_given and not case.example_of and case.has_long_ints for case in cases):
            yield task.line, f"a case of {task.name} has an int of over 30 bits, unlike SML/NJ"
        if not any(can_represent_in_sml(case) and not case.is_large for case in cases):
            yield task.line, f"every case of {task.name} has an int or a text that SML cannot hold"
        uses_chars = any(
            descriptor.is_built_by(build_char_type)
            for descriptor in task.declared_signature.all_descriptors
        )
        if uses_chars and not all(
            str(case.answer).isascii() for case in cases if can_represent_in_sml(case)
        ):
            yield task.line, f"{task.name} gives characters that no SML char can hold"
        for name in task.variables:
            first, *others = task.get_instantiations(name)
            if first != INT or set(others) - {STR}:
                yield (
                    task.line,
                    f"{task.name} restricts {name}, and SML has no bounded type variable",
                )
        for name, operation in sorted(find_type_variable_operators(suite, task)):
            if operation != "==":
                reason = f"{task.name} uses {operation} on {name}, which SML cannot at every type"
                yield task.line, f"{reason}; let it take that operation as a function"
    yield from _find_name_conflicts(exercise)


def find_non_ascii_case_warnings(suite: TestSuite) -> Iterator[str]:
    """Yield a warning for each task that has non-ASCII test cases, which are skipped in SML."""
    for task in suite.graded_tasks:
        cases = suite.cases(task)
        skipped = [case for case in cases if not case.serialized_inputs.isascii()]
        if skipped:
            sample = next((case for case in skipped if case.is_given), skipped[0])
            argument_type = task.signatures[sample.instance].argument_type
            example = printable(
                argument_type.format_python(CallRecorder(0).tabulate_functions(sample.arguments)),
                60,
            )
            yield (
                f"{suite.exercise.file}:{task.line}: warning: {len(skipped)} of the cases of "
                f"{task.name}, such as {example}, cannot be asked of SML, whose strings are bytes"
            )


def find_type_variable_operators(suite: TestSuite, task: Task) -> set[tuple[str, str]]:
    """Return the `(type variable, operator)` pairs that the reference solution of `task` uses.

    They are recorded by running it on instrumented ints. SML needs them because a type variable
    that is compared with `=` must be written `''a`.
    """
    recorded, tested_task = set[tuple[str, str]](), suite.exercise.get_test_unit(task)
    if task.variables:
        recording_signature = tested_task.instantiate(partial(_build_recording_int_type, recorded))
        unchecked = Settings(may_change_arguments=True)  # the mutation check itself uses ==
        exercise = replace(suite.exercise, settings=unchecked)
        oracle = Oracle(
            exercise, replace(tested_task, instantiate=lambda bound: recording_signature)
        )
        for case in [case for case in suite.cases(task) if case.instance == 0][:80]:
            with suppress(Exception):
                oracle.build_case(case.inputs, CallRecorder(MAX_SUBMISSION_CALLS))
    return recorded


def _build_recording_int_type(recorded: set[tuple[str, str]], type_variable: str) -> TypeDescriptor:
    """Return a type descriptor for ints that add `(type_variable, operator)` to `recorded`."""

    def wrap_method(method: str, operation: str) -> object:
        def record_and_call(number: int, *others: object) -> object:
            recorded.add((type_variable, operation))
            return getattr(int, method)(number, *others)

        return record_and_call

    operators = {"eq": "==", "ne": "==", "hash": "==", "lt": "<", "gt": "<", "le": "<", "ge": "<"}
    methods = {
        f"__{method}__": wrap_method(f"__{method}__", operator)
        for method, operator in operators.items()
    }
    recording_int = type("Watched", (int,), {**methods, "__add__": wrap_method("__add__", "+")})

    def decode(encoded: int, scope: Scope) -> object:
        return recording_int(encoded)

    return replace(
        INT,
        identity=f"watched({type_variable}, {id(recorded)})",
        decode=decode,
        encode=lambda value, _: int(value),
    )


def _find_name_conflicts(exercise: Exercise) -> Iterator[Incompatibility]:
    """Yield the invalid or duplicate names in `exercise`.

    In SML, all constructors and functions share one namespace.
    """
    library_types = [
        descriptor for descriptor in exercise.all_descriptors if descriptor.sml_preamble
    ]
    taken = {name for descriptor in library_types for name in descriptor.sml_constructors()}
    constructors = [
        (datatype.line, member.sml) for datatype in exercise.types for member in datatype.variants
    ]
    exceptions = [member.__name__ for member in exercise.exceptions]
    constructors += [(exercise.classes[name].lineno, name) for name in exceptions]
    functions = [(task.line, task.sml_name) for task in exercise.tasks]
    yield from _find_invalid_names([*constructors, *functions], taken)
    library_type_names = {descriptor.sml.split()[-1] for descriptor in library_types}
    library_type_names |= {
        descriptor.sml
        for descriptor in (FLOAT, CHAR, ORDER)
        if descriptor in exercise.all_descriptors
    }
    types = [(datatype.line, datatype.sml_name) for datatype in exercise.types]
    yield from _find_invalid_names(types, {*BASIS_TYPES, *library_type_names})
    for datatype in exercise.types:
        if datatype.descriptor.is_built_by(build_record_type) and datatype.classes:
            labels = vars(datatype.classes[0])["_fields"]
            yield from _find_invalid_names([(datatype.line, label) for label in labels], set())
    for task in exercise.tasks:
        parameters = [(task.line, name) for name in task.parameters]
        yield from _find_invalid_names(parameters, taken | {name for _, name in constructors})


def _find_invalid_names(
    names: Sequence[tuple[int, str]], taken: set[str]
) -> Iterator[Incompatibility]:
    """Yield each of `names` that is reserved, malformed, repeated or already in `taken`."""
    seen = set(taken)
    for line, name in names:
        if name in RESERVED_NAMES or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_']*", name):
            yield line, f"SML reserves or forbids the name {name}; choose another, or see sml_names"
        elif name in seen:
            yield line, f"in SML the name {name} would stand for two things; rename one"
        seen.add(name)
