"""The test oracle: runs the reference solution to get the expected answer for each test case."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from trickfold.classroom.instrumentation.step_counter import (
    STEP_COUNTER,
    ExecutionTrace,
    StepLimitError,
)
from trickfold.classroom.reference.answers import (
    EXCEPTION_ARGUMENT_NAME,
    Answer,
    Raised,
    Returned,
    run_operation_sequence,
)
from trickfold.classroom.reference.call_recorder import CallLimitError, CallRecorder
from trickfold.classroom.reference.sequence_repair import repair_operations
from trickfold.classroom.specification.datatypes import passes_post_init
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.containers import contains_iterator, materialize_iterators
from trickfold.classroom.types.descriptor import ArgumentMisuseError, Scope, TypeDescriptor
from trickfold.classroom.types.encoding import are_values_close, deserialize_value
from trickfold.classroom.types.operations import (
    Operation,
    OperationCall,
    Operations,
    decode_operation_sequence,
    encode_operation_sequence,
    get_call_results,
    get_signature_operations,
)
from trickfold.classroom.types.primitives import ARGUMENT_EXCEPTION
from trickfold.classroom.types.signature import Inputs, Signature, has_unexhausted_stream
from trickfold.classroom.types.values import (
    EncodedValue,
    Function,
    get_children,
    get_tag,
    sort_encoded_values,
)

MAX_SOLUTION_CALLS, MAX_SUBMISSION_CALLS = 400, 20_000
MAX_ITEMS_READ, ROUNDING_NOISE = 320, 1e-12
MAX_PORTABLE_INT = 2**30 - 1
"""The largest int in SML/NJ 110.79. No case has a larger one, unless the exercise contains one."""
NONTERMINATION_ERRORS = (CallLimitError, ArgumentMisuseError)
"""Raised when a solution cannot finish with a generated function or iterator."""


class ArgumentMutatedError(Exception):
    """The reference solution mutated the argument whose name is `args[0]`."""


@dataclass(frozen=True)
class TestCase:
    """The inputs of one test, with the expected answer."""

    instance: int
    """The index of the case's signature in `task.signatures`."""
    inputs: Inputs
    serialized_inputs: str
    """`instance` and `inputs`, serialized for a worker."""
    functions: tuple[Function, ...]
    answer: Answer
    has_long_ints: bool
    is_given: bool = False
    example_of: str = ""
    """The name of the task whose docstring has this case as an example, or `""`."""
    is_large: bool = False
    """If true, only a wrong answer fails: a correct solution may time out or recurse too deeply."""

    @property
    def arguments(self) -> EncodedValue:
        return self.inputs.arguments


def call_exercise_function(function: Callable[..., Any], *arguments: object) -> Any:
    """Return `function(*arguments)`, where `function` is defined by the exercise.

    This frame in a traceback attributes the error to the exercise rather than to trickfold.
    """
    return function(*arguments)


@dataclass(frozen=True)
class Oracle:
    """The reference solution of `task`, at the signature with index `instance`."""

    exercise: Exercise
    task: Task
    instance: int = 0

    @property
    def signature(self) -> Signature:
        return self.task.signatures[self.instance]

    @cached_property
    def _has_post_init(self) -> bool:
        classes = (cls for named_type in self.exercise.types for cls in named_type.classes)
        return any(hasattr(cls, "__post_init__") for cls in classes)

    @property
    def has_precondition(self) -> bool:
        """Whether a `when` or a `__post_init__` may reject the task's arguments."""
        return not self.task.members and bool(self.task.options.when or self._has_post_init)

    @cached_property
    def operations(self) -> Operations:
        return get_signature_operations(self.signature)

    @cached_property
    def _member_oracles(self) -> list[Oracle]:
        """The oracle of each member of a group, at its signature in the operation sequences."""

        def build_oracle(member: Task, operation: Operation) -> Oracle:
            return Oracle(
                self.exercise, replace(member, instantiate=lambda bound: operation.signature)
            )

        return list(map(build_oracle, self.task.members, self.operations))

    def build_scope(self, inputs: Inputs, calls: CallRecorder) -> Scope:
        names, probes = self.exercise.names, self.signature.group_probes_by_type(inputs.probes)
        return Scope(
            names,
            calls.apply,
            probes,
            max_iterator_items=calls.remaining_calls,
            items_read=inputs.items_read,
        )

    def is_valid_input(self, inputs: Inputs, abstract_values: Sequence[object] = ()) -> bool:
        """Return whether `inputs` satisfy the precondition and every `__post_init__`."""
        precondition = self.task.options.when
        if self.task.members:
            return bool(
                decode_operation_sequence(inputs.arguments)
            )  # the sequence is already repaired
        if not self.has_precondition:
            return True
        scope = replace(
            self.build_scope(inputs, CallRecorder(MAX_SOLUTION_CALLS)),
            abstract_values=list(abstract_values),
        )
        if self._has_post_init and not passes_post_init(self.signature.inputs, scope, inputs.tree):
            return False
        try:
            return not precondition or bool(
                call_exercise_function(
                    precondition, *self._decode_for_predicate(inputs.arguments, scope)
                )
            )
        except NONTERMINATION_ERRORS:
            return False

    def _decode_for_predicate(self, arguments: EncodedValue, scope: Scope) -> list[object]:
        return materialize_iterators(self.signature.argument_type.decode(arguments, scope))

    def build_valid_case(self, inputs: Inputs) -> TestCase | None:
        """Return the test case for `inputs`, or `None` if they are unsuitable.

        They are unsuitable if they violate the precondition, or if the answer depends on
        floating-point rounding.
        """
        if self.task.members:
            inputs = self.repair_sequence(inputs)
        if not self.is_valid_input(inputs):
            return None
        trace = STEP_COUNTER.trace
        trace.events.clear()  # discard the precondition's events
        trace.has_rounded = False
        case = self.build_case(inputs)
        if trace.has_rounded and not all(
            self._is_numerically_stable(case, perturbation)
            for perturbation in (ROUNDING_NOISE, -ROUNDING_NOISE)
        ):
            return None
        return case

    def repair_sequence(self, inputs: Inputs) -> Inputs:
        """Return `inputs` with only the operations that can run and satisfy their preconditions."""
        calls = CallRecorder(MAX_SOLUTION_CALLS)
        scope = self.build_scope(inputs, calls)

        def execute(operation: OperationCall) -> Answer | None:
            member = self._member_oracles[operation.tag]
            is_valid = member.task.name not in self.task.excluded_members
            is_valid = is_valid and member.is_valid_input(
                Inputs(operation.arguments), scope.abstract_values
            )
            return member.run_solution(operation.arguments, scope, calls) if is_valid else None

        return Inputs(
            encode_operation_sequence(
                repair_operations(
                    self.operations, decode_operation_sequence(inputs.arguments), execute
                )
            )
        )

    def _is_numerically_stable(self, case: TestCase, perturbation: float) -> bool:
        """Return whether the answer is unchanged when rounded floats are off by `perturbation`."""
        step_count = STEP_COUNTER.trace.steps
        perturbed_trace = ExecutionTrace(
            max_steps=2 * step_count + 1000, relative_error=perturbation
        )
        with (
            STEP_COUNTER.use_trace(perturbed_trace),
            suppress(Exception, StepLimitError, *NONTERMINATION_ERRORS),
        ):
            return self.is_expected_answer(case, self.build_case(case.inputs).answer)
        return False

    def build_case(self, inputs: Inputs, calls: CallRecorder | None = None) -> TestCase:
        """Run the reference solution on `inputs`, and return the test case.

        If the task allows more than one correct answer, a finite iterator is read to its end.
        """
        case = self._run_once(inputs, calls or CallRecorder(MAX_SOLUTION_CALLS))
        if (
            self._needs_complete_iterator
            and self.is_truncated(case)
            and inputs.items_read < MAX_ITEMS_READ
        ):
            with suppress(*NONTERMINATION_ERRORS):
                extended_inputs = inputs._replace(items_read=MAX_ITEMS_READ)
                extended_case = self._run_once(
                    extended_inputs, calls or CallRecorder(MAX_SOLUTION_CALLS)
                )
                if not self.is_truncated(extended_case):
                    return extended_case
        return case

    def is_truncated(self, case: TestCase) -> bool:
        """Return whether the expected answer of `case` has more items than were read."""
        if not (self.signature.may_be_infinite and isinstance(case.answer, Returned)):
            return False
        return has_unexhausted_stream(self.signature.return_type, case.answer.tree)

    @cached_property
    def _needs_complete_iterator(self) -> bool:
        options = self.task.options
        return bool(options.accept or options.any_order) and contains_iterator(
            self.signature.return_type
        )

    def _run_once(self, inputs: Inputs, calls: CallRecorder) -> TestCase:
        request = calls.serialize((self.instance, *inputs))
        functions = tuple(calls.functions)
        answer = self.run_solution(inputs.arguments, self.build_scope(inputs, calls), calls)
        rows = [(0, *call) for results in calls.log.values() for call in results.items()]
        serialized_calls = calls.serialize((0, *rows)) if rows else ""
        has_long_ints = _has_long_ints(f"{request} {answer.json} {serialized_calls}")
        return TestCase(self.instance, inputs, request, functions, answer, has_long_ints)

    def run_solution(self, arguments: EncodedValue, scope: Scope, calls: CallRecorder) -> Answer:
        """Return the reference solution's answer for `arguments`.

        An exception that the exercise declares is an answer, and any other propagates. Raise
        `ArgumentMutatedError` if an argument is mutated and the settings forbid that.
        """
        if self.task.members:
            return run_operation_sequence(
                arguments,
                lambda operation: self._member_oracles[operation.tag].run_solution(
                    operation.arguments, scope, calls
                ),
            )
        signature = self.signature
        values = signature.argument_type.decode(arguments, scope)
        answer: Answer
        try:
            result = call_exercise_function(self.task.solution, *values)
            answer = Returned(calls.serialize(signature.return_type.encode(result, scope)))
        except Exception as error:
            name, fields = type(error).__name__, self.exercise.exception_fields
            if error is ARGUMENT_EXCEPTION:
                answer = Raised(EXCEPTION_ARGUMENT_NAME)
            elif type(error) in self.exercise.exceptions:
                answer = Raised(name, json=fields[name].serialize_from(error, scope))
            else:
                raise
        if self.exercise.settings.may_change_arguments:
            return answer
        if (index := signature.find_mutated_argument(values, arguments, scope)) is not None:
            raise ArgumentMutatedError(self.task.parameters[index])
        return answer

    def is_expected_answer(self, case: TestCase, answer: Answer) -> bool:
        """Return whether `answer` is as expected, up to rounding and any allowed reordering."""
        try:
            match answer, case.answer:
                case actual, expected if actual == expected:
                    return True
                case Returned() as actual, Returned() as expected:
                    return are_values_close(
                        self.normalize_answer(actual.tree), self.normalize_answer(expected.tree)
                    )
                case Raised() as actual, Raised() as expected if actual.json and expected.json:
                    is_same_exception = actual.name == expected.name
                    return is_same_exception and are_values_close(
                        deserialize_value(actual.json), deserialize_value(expected.json)
                    )
        except RecursionError, ValueError:  # too deeply nested, or too many digits, to parse
            pass
        return False

    def normalize_answer(self, answer: EncodedValue) -> EncodedValue:
        """Return `answer`, with its lists sorted if the task allows any order."""
        if self.task.members:
            return (
                0,
                *[
                    self._member_oracles[tag].normalize_answer(outcome)
                    for tag, outcome in get_call_results(answer)
                ],
            )
        return (
            _sort_outer_lists(self.signature.return_type, answer)
            if self.task.options.any_order
            else answer
        )

    def is_reference_accepted(self, case: TestCase) -> bool:
        """Return whether the task's `accept` function, if any, accepts the expected answer."""
        accept = self.task.options.accept
        if accept is None or isinstance(case.answer, Raised):
            return True
        scope = self.build_scope(case.inputs, CallRecorder(MAX_SUBMISSION_CALLS))
        arguments = self._decode_for_predicate(case.arguments, scope)
        return bool(
            call_exercise_function(
                accept, self.signature.return_type.decode(case.answer.tree, scope), *arguments
            )
        )


def build_oracles(exercise: Exercise, task: Task) -> list[Oracle]:
    """Return one oracle for each signature of `task`."""
    return [Oracle(exercise, task, instance) for instance in range(len(task.signatures))]


def _sort_outer_lists(descriptor: TypeDescriptor, encoded: EncodedValue) -> EncodedValue:
    """Return `encoded` with its outermost lists sorted."""
    if descriptor.is_sequence:
        return (get_tag(encoded), *sort_encoded_values(get_children(encoded)))
    parts = [
        _sort_outer_lists(part_type, part)
        for part_type, part in descriptor.get_typed_children(encoded)
    ]
    return (get_tag(encoded), *parts) if parts else encoded


def _has_long_ints(text: str) -> bool:
    """Return whether the JSON `text` has an int beyond `MAX_PORTABLE_INT` outside its strings."""
    if not re.search(r"\d{10}", text):
        return False
    outside_strings = re.sub(r'"(?:\\.|[^"\\])*"', "", text)
    long_literals = re.findall(r"(?<![\d.])\d{10,}(?![\d.])", outside_strings)
    return any(int(digits) > MAX_PORTABLE_INT for digits in long_literals)
