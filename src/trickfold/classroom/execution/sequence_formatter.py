"""Format an operation sequence as an expression that can be pasted: `pop (push (empty, 1))`.

A handle is the integer that identifies a value of an abstract type within one sequence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trickfold.classroom.execution.call_formatter import CallFormatter
from trickfold.classroom.execution.language import Formatter
from trickfold.classroom.reference.answers import Raised
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import Oracle, TestCase
from trickfold.classroom.types.abstract_types import find_abstract_handles, is_abstract, map_leaves
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.operations import (
    OperationCall,
    decode_operation_sequence,
    encode_operation_sequence,
    get_call_results,
)
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.tuples_and_options import build_tuple_type
from trickfold.classroom.types.values import EncodedValue, build_node, get_tag


def build_case_formatter(
    oracle: Oracle, case: TestCase, calls: CallRecorder, language: Formatter
) -> CallFormatter:
    """Return a formatter for `case`, which is an operation sequence if its task is a group."""
    formatter_class = OperationSequenceFormatter if oracle.task.members else CallFormatter
    return formatter_class(oracle, case, calls, language)


class Binding(NamedTuple):
    """A variable, and the expression that is bound to it."""

    name: str
    text: str


class OperationSequenceFormatter(CallFormatter):
    """Formats a sequence as an expression for the results of its observers and last operation."""

    def __init__(
        self, oracle: Oracle, case: TestCase, calls: CallRecorder, language: Formatter
    ) -> None:
        super().__init__(oracle, case, calls, language)
        self.operations, self.sequence = (
            oracle.operations,
            decode_operation_sequence(self.arguments),
        )
        self.expected_results = _compute_expected_results(oracle, case)
        self.use_counts = Counter(
            handle
            for operation in self.sequence
            for handle in self._find_argument_handles(operation)
        )
        self.shown_indices = [
            index for index in range(len(self.sequence)) if self._is_result_shown(index)
        ]
        descriptors = [self._get_result_type(index) for index in self.shown_indices]
        self.return_type = (
            build_tuple_type(*descriptors) if len(descriptors) > 1 else descriptors[0]
        )

    def _get_result_type(self, index: int) -> TypeDescriptor:
        return self.operations[self.sequence[index].tag].signature.return_type

    def _find_argument_handles(self, operation: OperationCall) -> list[int]:
        argument_type = self.operations[operation.tag].signature.argument_type
        return [handle for _, handle in find_abstract_handles(argument_type, operation.arguments)]

    def _find_result_handles_used_later(self, index: int) -> list[int]:
        """Return the handles that the operation at `index` produces and a later operation uses."""
        produced = (
            find_abstract_handles(self._get_result_type(index), self.expected_results[index])
            if self.expected_results[index:]
            else ()
        )
        return [handle for _, handle in produced if self.use_counts[handle]]

    def _is_result_shown(self, index: int) -> bool:
        is_observer = self.operations[self.sequence[index].tag].is_observer
        only_observes = is_observer and not self._find_result_handles_used_later(index)
        return only_observes or index == len(self.sequence) - 1

    def format_call(self) -> str:
        """Return the sequence as one expression, inlining a value used only by the next call."""
        bindings, expressions, results = list[Binding](), dict[int, str](), list[str]()
        for index, operation in enumerate(self.sequence):
            for handle in reversed(self._find_argument_handles(operation)):
                if (
                    self.use_counts[handle] == 1
                    and bindings
                    and bindings[-1].name == expressions[handle]
                ):
                    expressions[handle] = bindings.pop().text
            text = self._format_operation(operation, expressions)
            reused = self._find_result_handles_used_later(index)
            name = f"{self.task.name[0].lower()}{len(bindings) + 1}"
            if len(reused) == 1:
                expressions[reused[0]], text = name, self._format_projection(reused[0], index, text)
            else:
                expressions |= {
                    handle: self._format_projection(handle, index, name) for handle in reused
                }
            results += [name] if index in self.shown_indices else []
            bindings.append(Binding(name if reused or index in self.shown_indices else "", text))
        for index in reversed(range(len(results))):
            if bindings and bindings[-1].name == results[index]:
                results[index] = bindings.pop().text
        body = f"({', '.join(results)})" if len(results) > 1 else results[0]
        return self.language.format_let(bindings, body) if bindings else body

    def _format_operation(self, operation: OperationCall, expressions: dict[int, str]) -> str:
        def substitute_handle(descriptor: TypeDescriptor, leaf: EncodedValue) -> EncodedValue:
            return expressions[leaf] if is_abstract(descriptor) and isinstance(leaf, int) else leaf

        argument_type = self.operations[operation.tag].signature.argument_type
        arguments = self._format_arguments(
            argument_type, map_leaves(argument_type, operation.arguments, substitute_handle)
        )
        return self.language.format_task_call(self.task.members[operation.tag], arguments)

    def _format_projection(self, handle: int, index: int, text: str) -> str:
        """Return an expression that extracts `handle` from `text`, the call at `index`."""
        for descriptor, tag, component_index in _find_path_to_handle(
            handle, self._get_result_type(index), self.expected_results[index]
        ):
            text = self.language.format_projection(descriptor, tag, component_index, text)
        return text

    def _format_value(self, encoded: EncodedValue) -> str:
        shown = [get_call_results(encoded)[index][1] for index in self.shown_indices]
        return self.language.format_literal(
            self.return_type, build_node(0, shown) if len(shown) > 1 else shown[0]
        )


def _compute_expected_results(oracle: Oracle, case: TestCase) -> Sequence[EncodedValue]:
    """Return the reference solution's result for each operation in `case` that does not raise."""
    if isinstance(case.answer, Raised):
        without_last = Inputs(
            encode_operation_sequence(decode_operation_sequence(case.arguments)[:-1])
        )
        return _compute_expected_results(oracle, oracle.build_case(without_last))
    return [outcome for _, outcome in get_call_results(case.answer.tree)]


def _find_path_to_handle(
    handle: int, descriptor: TypeDescriptor, encoded: EncodedValue
) -> Iterator[tuple[TypeDescriptor, int, int]]:
    """Yield `(descriptor, tag, component index)` for each level from `encoded` down to `handle`."""
    for index, (component_type, component) in enumerate(descriptor.get_typed_children(encoded)):
        if handle in (
            candidate for _, candidate in find_abstract_handles(component_type, component)
        ):
            yield descriptor, get_tag(encoded), index
            yield from _find_path_to_handle(handle, component_type, component)
