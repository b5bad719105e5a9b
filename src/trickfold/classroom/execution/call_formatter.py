"""Format a test case as a Python or SML call that can be pasted, and its result as a literal."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from trickfold.classroom.execution.language import Formatter
from trickfold.classroom.reference.answers import EXCEPTION_ARGUMENT_NAME, Answer, Raised
from trickfold.classroom.reference.call_recorder import CallRecorder, FunctionArgumentError
from trickfold.classroom.reference.oracle import (
    MAX_SUBMISSION_CALLS,
    NONTERMINATION_ERRORS,
    Oracle,
    TestCase,
)
from trickfold.classroom.types.containers import build_list_type
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.encoding import deserialize_value
from trickfold.classroom.types.functions import is_function, select_probes, split_function_type
from trickfold.classroom.types.values import EncodedValue, get_children


class CallFormatter:
    """Formats `case` in `language`. A returned function is shown applied to its probe arguments."""

    def __init__(
        self, oracle: Oracle, case: TestCase, calls: CallRecorder, language: Formatter
    ) -> None:
        calls.remaining_calls = MAX_SUBMISSION_CALLS
        with suppress(FunctionArgumentError, RecursionError, *NONTERMINATION_ERRORS):
            oracle.build_case(
                case.inputs, calls
            )  # add the reference solution's calls to the tables
        self.task, self.signature, self.language = oracle.task, oracle.signature, language
        self.exercise, self.return_type = oracle.exercise, oracle.signature.return_type
        self.arguments, self.items_read = (
            calls.tabulate_functions(case.arguments),
            case.inputs.items_read,
        )
        self.probes = self.signature.group_probes_by_type(
            calls.tabulate_functions(case.inputs.probes)
        )

    def _format_arguments(
        self, argument_type: TypeDescriptor, arguments: EncodedValue
    ) -> list[str]:
        return [
            self.language.format_literal(descriptor, encoded)
            for descriptor, encoded in argument_type.get_typed_children(arguments)
        ]

    def format_call(self) -> str:
        """Return the test case as one expression."""
        language = self.language
        text = language.format_task_call(
            self.task, self._format_arguments(self.signature.argument_type, self.arguments)
        )
        chains = list(self._generate_argument_chains(self.signature.return_type, 0))
        if len(chains) == 1:
            return reduce(language.format_call, chains[0], text)
        applications = ", ".join(reduce(language.format_call, chain, "f") for chain in chains)
        return language.format_let([("f", text)], f"[{applications}]")

    def _generate_argument_chains(
        self, descriptor: TypeDescriptor, depth: int
    ) -> Iterator[list[list[str]]]:
        """Yield each sequence of argument lists that applies a `descriptor` value in full.

        The result of applying the whole sequence is not a function.
        """
        if not is_function(descriptor):
            yield []
            return
        argument_type, result_type = split_function_type(descriptor)
        for probe in select_probes(self.probes[argument_type], depth, self.items_read):
            for remaining in self._generate_argument_chains(result_type, depth + 1):
                yield [self._format_arguments(argument_type, probe), *remaining]

    def format_answer(self, answer: Answer) -> str:
        """Return `answer` as the formatted call's value, or as the exception that it raises."""
        if answer == Raised(EXCEPTION_ARGUMENT_NAME):
            return "raises the exception that it was given"
        if isinstance(answer, Raised):
            return f"raises {self._format_exception(answer)}"
        try:
            return self._format_value(answer.tree)
        except RecursionError:
            return "a value that is nested too deeply to show"

    def _format_exception(self, raised: Raised) -> str:
        if not raised.json:
            return raised.name
        descriptor = self.exercise.exception_fields[raised.name].descriptor
        return self.language.format_call(
            raised.name, self._format_arguments(descriptor, deserialize_value(raised.json))
        )

    def _format_value(self, encoded: EncodedValue) -> str:
        descriptor, values = self.return_type, [encoded]
        while is_function(descriptor):
            rows = [row for table in values for row in get_children(table)]
            descriptor, values = (
                split_function_type(descriptor)[1],
                [result for _, result in map(get_children, rows)],
            )
        if len(values) == 1:
            return self.language.format_literal(descriptor, values[0])
        return self.language.format_literal(build_list_type(descriptor), (0, *values))
