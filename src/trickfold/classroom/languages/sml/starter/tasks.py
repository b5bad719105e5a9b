"""Generates each task's part of an SML starter: its comment, its examples and a stub."""

from collections.abc import Iterator
from random import Random
from textwrap import indent
from typing import NamedTuple

from toolz import unique

from trickfold.classroom.execution.sequence_formatter import build_case_formatter
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.languages.sml.formatter import SmlFormatter
from trickfold.classroom.languages.sml.validation import find_type_variable_operators
from trickfold.classroom.reference.answers import EXCEPTION_ARGUMENT_NAME, Answer, Raised
from trickfold.classroom.reference.call_recorder import CallRecorder
from trickfold.classroom.reference.oracle import Oracle
from trickfold.classroom.specification.examples import SML_EXAMPLES_FUNCTION
from trickfold.classroom.specification.model import Task
from trickfold.classroom.types.abstract_types import is_abstract, map_leaves
from trickfold.classroom.types.descriptor import TypeDescriptor, collect_descriptors, is_plain_data
from trickfold.classroom.types.primitives import FLOAT, STR, build_type_variable
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.signature import Signature


class Example(NamedTuple):
    call: str
    expected: str
    """The expected result, as SML source code."""
    answer: Answer
    descriptor: TypeDescriptor


def format_comment(text: str) -> str:
    escaped = text.replace("(*", "( *").replace("*)", "* )")
    return f"(* {indent(escaped, '   ').strip()} *)\n" if text else ""


def build_sml_signature(suite: TestSuite, task: Task) -> Signature:
    equality_variables = {name for name, _ in find_type_variable_operators(suite, task)}
    return task.instantiate(lambda name: build_type_variable(name, name in equality_variables))


def _format_task_comment(suite: TestSuite, task: Task) -> str:
    """As a comment."""
    examples = [
        f"Example: {example.call} "
        f"{'' if isinstance(example.answer, Raised) else 'is '}{example.expected}"
        for example in _collect_examples(suite, task)
    ]
    return format_comment(
        "\n".join(filter(None, [suite.parse_docstring(task).prose, *examples, task.rules]))
    )


def format_function_stub(suite: TestSuite, task: Task, has_types: bool = True) -> str:
    signature = build_sml_signature(suite, task)

    def annotate(text: str, descriptor: TypeDescriptor) -> str:
        return f"{text} : {descriptor.sml}" if has_types else text

    if task.options.sml_val:
        header = annotate(f"val {task.sml_name}", signature.return_type)
        comment, value = (
            _format_task_comment(suite, task),
            _format_placeholder_value(signature.return_type),
        )
        return f"{comment}{header} = {value}  (* replace this *)"
    parameters = map(annotate, task.parameters, signature.parameters)
    separator = ") (" if task.options.curried else ", "
    header = annotate(f"fun {task.sml_name} ({separator.join(parameters)})", signature.return_type)
    constructor_names = [
        variant.sml for named_type in suite.exercise.types for variant in named_type.variants
    ]
    fail = "General.Fail" if "Fail" in constructor_names else "Fail"
    return f'{_format_task_comment(suite, task)}{header} =\n  raise {fail} "NotYetImplemented"'


def _format_placeholder_value(descriptor: TypeDescriptor) -> str:
    """Return a minimal SML value of `descriptor`. An abstract type is initially `unit`.

    A `val` stub cannot raise an exception, because that would abort loading the whole file.
    """
    minimal_value = descriptor.generate(RandomSource(Random(0)), 0)
    return descriptor.format_sml(
        map_leaves(
            descriptor,
            minimal_value,
            lambda leaf_descriptor, leaf: "()" if is_abstract(leaf_descriptor) else leaf,
        )
    )


def _collect_examples(suite: TestSuite, task: Task) -> Iterator[Example]:
    """Return the examples of `task`, without duplicate calls.

    An example with no value of a type variable produces one test case per instantiation.
    """
    tested_task, examples = suite.exercise.get_test_unit(task), []
    for case in suite.cases(task):
        if case.example_of == task.name and SmlFormatter().can_represent(case):
            text = build_case_formatter(
                Oracle(suite.exercise, tested_task, case.instance),
                case,
                CallRecorder(0),
                SmlFormatter(),
            )
            examples.append(
                Example(
                    text.format_call(),
                    text.format_answer(case.answer),
                    case.answer,
                    text.return_type,
                )
            )
    return unique(examples, key=lambda example: example.call)


def format_example_test(suite: TestSuite) -> str:
    tests = [
        f"({STR.format_sml(example.call)}, fn () => {assertion})"
        for task in suite.exercise.tasks
        for example in _collect_examples(suite, task)
        if (assertion := _format_assertion(suite, task, example))
    ]
    if not tests:
        return ""
    test_list = ",\n     ".join(tests)
    return (
        format_comment("Call this to try the examples. It lists those that go wrong.")
        + f"fun {SML_EXAMPLES_FUNCTION} () =\n"
        + "  List.mapPartial\n"
        + "    (fn (call, holds) => if (holds () handle _ => false) then NONE else SOME call)\n"
        + f"    [{test_list}]"
    )


def _format_assertion(suite: TestSuite, task: Task, example: Example) -> str | None:
    """Return an SML expression that checks `example`.

    Return `None` if other results are also correct, or if SML cannot compare the results.
    """
    call, expected, answer, descriptor = example
    if isinstance(answer, Raised):
        patterns = {EXCEPTION_ARGUMENT_NAME: 'Fail "unknown"', "Fail": "Fail _"}
        pattern = f"{answer.name} _" if answer.json else patterns.get(answer.name, answer.name)
        return f"({call}; false) handle {pattern} => true"
    called_tasks = [
        called_task
        for called_task in suite.exercise.get_test_unit(task).active_members
        if called_task.sml_name in call
    ]
    if any(
        called_task.options.accept or called_task.options.any_order for called_task in called_tasks
    ):
        return None
    if descriptor == FLOAT:
        return f"Real.abs ({call} - {expected}) < 0.000001"
    return (
        f"{call} = {expected}"
        if is_plain_data(descriptor) and FLOAT not in collect_descriptors([descriptor])
        else None
    )
