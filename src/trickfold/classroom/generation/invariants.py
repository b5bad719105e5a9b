"""Incremental generation of large values that satisfy an invariant.

Random generation alone produces only tiny binary search trees, for example. Here a value grows by
one small mutation at a time, and a mutation is kept if the precondition (`when`) still holds.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from random import Random

from trickfold.classroom.generation.constants import extract_solution_constants
from trickfold.classroom.generation.mutators import list_parts, replace_part_at
from trickfold.classroom.generation.random_cases import is_nested
from trickfold.classroom.generation.trials import Trial, run_budgeted_trial
from trickfold.classroom.instrumentation.step_counter import StepLimitError
from trickfold.classroom.reference.answers import Returned
from trickfold.classroom.reference.budget import run_within_budget
from trickfold.classroom.reference.oracle import Oracle
from trickfold.classroom.types.descriptor import TypeDescriptor, is_plain_data, is_recursive
from trickfold.classroom.types.random_source import MAX_CASE_SIZE, RandomSource
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import (
    EncodedValue,
    build_node,
    get_children,
    get_tag,
    replace_child,
)

MIN_DEEP_SIZE, MAX_GROWN_SIZE = 7, 16
"""Sizes, counted in nodes or in sequence items."""
TARGET_DEEP_CASES = 20
"""No value is grown for a task that already has this many deep cases."""
GROWTH_RUNS, ATTEMPTS_PER_RUN, CASES_PER_SIZE = 12, 150, 3


def count_recursive_nodes(descriptor: TypeDescriptor, encoded: EncodedValue) -> int:
    """Return the number of nodes of recursive datatypes in `encoded`, excluding empty ones."""
    parts = descriptor.get_typed_children(encoded)
    is_node = bool(parts) and bool(descriptor.sml_constructors()) and is_recursive(descriptor)
    return is_node + sum(starmap(count_recursive_nodes, parts))


def _count_nested_sequence_items(descriptor: TypeDescriptor, encoded: EncodedValue) -> int:
    item_count = (
        len(get_children(encoded)) if descriptor.is_sequence and not is_recursive(descriptor) else 0
    )
    return item_count + sum(
        starmap(_count_nested_sequence_items, descriptor.get_typed_children(encoded))
    )


def grow_arguments_under_precondition(
    oracle: Oracle, trials: Sequence[Trial], random: Random
) -> Iterator[Trial]:
    """Yield trials with larger arguments, if the task has a precondition and few deep `trials`."""
    if not oracle.has_precondition:
        return
    for position, descriptor in enumerate(oracle.signature.parameters, start=1):
        grower = _ArgumentGrower(oracle, position, descriptor, random)
        seeds = sorted((trial.test_case.inputs for trial in trials), key=grower.measure_size)
        if (
            is_nested(descriptor)
            and seeds
            and grower.measure_size(seeds[-TARGET_DEEP_CASES:][0]) < MIN_DEEP_SIZE
        ):
            with suppress(StepLimitError):
                for run_index in range(GROWTH_RUNS):  # perhaps only the largest seeds can grow
                    seed = RandomSource(random).choose(seeds[-3:] if run_index % 2 else seeds)
                    yield from grower.grow_trials(seed)


class _ArgumentGrower:
    """Grows the task's argument at `position`, which counts from 1."""

    def __init__(
        self, oracle: Oracle, position: int, descriptor: TypeDescriptor, random: Random
    ) -> None:
        self.oracle, self.random = oracle, random
        self.position, self.descriptor = position, descriptor
        self.constants = extract_solution_constants(oracle.exercise, oracle.task, is_large=False)
        self.builders = [
            Oracle(oracle.exercise, task, instance)
            for task in oracle.exercise.tasks
            for instance, signature in enumerate(task.signatures)
            if signature.return_type == descriptor and descriptor in signature.parameters
            if is_plain_data(signature.argument_type)
        ]
        """Tasks such as `insert`, which may be the only way to keep a growing tree balanced."""

    def measure_size(self, inputs: Inputs) -> int:
        value = self._get_argument(inputs)
        return count_recursive_nodes(self.descriptor, value) + _count_nested_sequence_items(
            self.descriptor, value
        )

    def grow_trials(self, inputs: Inputs) -> Iterator[Trial]:
        """Grow the argument in `inputs`, and yield a few trials at each large enough size."""
        for _ in range(ATTEMPTS_PER_RUN):
            grown = self._replace_argument(inputs, self._grow_value(self._get_argument(inputs)))
            if self.measure_size(grown) > self.measure_size(
                inputs
            ) and self._satisfies_precondition(grown):
                inputs = grown
                variants = [self._regenerate_other_arguments(inputs) for _ in range(CASES_PER_SIZE)]
                if self.measure_size(inputs) >= MIN_DEEP_SIZE - 2:
                    for variant in dict.fromkeys(variants):
                        if trial := run_budgeted_trial(self.oracle, variant):
                            yield trial
            if self.measure_size(inputs) >= MAX_GROWN_SIZE:
                return

    def _get_argument(self, inputs: Inputs) -> EncodedValue:
        return get_children(inputs.arguments)[self.position - 1]

    def _replace_argument(self, inputs: Inputs, value: EncodedValue) -> Inputs:
        return inputs._replace(arguments=replace_child(inputs.arguments, self.position, value))

    def _satisfies_precondition(self, inputs: Inputs) -> bool:
        with suppress(Exception):
            return run_within_budget(lambda: self.oracle.is_valid_input(inputs))
        return False

    def _build_source(self, value: EncodedValue, reuse: float) -> RandomSource:
        """Return a random source that reuses parts of `value` with probability `reuse`."""
        source = RandomSource(self.random, self.constants, reuse)
        for _, descriptor, part in list_parts(self.descriptor, value):
            source.generated_values.setdefault(descriptor, []).append(part)
        return source

    def _regenerate_other_arguments(self, inputs: Inputs) -> Inputs:
        """Return `inputs` with new values for the other arguments.

        They reuse parts of the grown value, so that a key is often one that the tree contains.
        """
        source = self._build_source(self._get_argument(inputs), reuse=0.8)
        arguments = [
            source.generate_value(descriptor, MAX_CASE_SIZE)
            for descriptor in self.oracle.signature.parameters
        ]
        return self._replace_argument(
            inputs._replace(arguments=(0, *arguments)), self._get_argument(inputs)
        )

    def _grow_value(self, value: EncodedValue) -> EncodedValue:
        """Return `value` with an item or a node inserted, or with a builder task applied to it."""
        source = self._build_source(value, reuse=0.1)
        if self.builders and source.generate_float() < 0.5:
            return self._apply_builder(source, source.choose(self.builders), value)
        parts = [part for part in list_parts(self.descriptor, value) if is_nested(part[1])]
        path, descriptor, old_part = source.choose(parts)
        if descriptor.item_type:
            items, insert_index = (
                get_children(old_part),
                source.generate_int(0, len(get_children(old_part))),
            )
            new_part = _generate_small_value(source, descriptor.item_type)
            return replace_part_at(
                value,
                path,
                build_node(
                    get_tag(old_part), (*items[:insert_index], new_part, *items[insert_index:])
                ),
            )
        new_part = _generate_small_value(source, descriptor)
        indices = [
            index
            for index, (part_type, _) in enumerate(descriptor.get_typed_children(new_part), start=1)
            if part_type == descriptor
        ]
        return replace_part_at(
            value,
            path,
            replace_child(new_part, source.choose(indices), old_part) if indices else new_part,
        )

    def _apply_builder(
        self, source: RandomSource, builder: Oracle, value: EncodedValue
    ) -> EncodedValue:
        """Return the result of `builder` on `value` and random other arguments, or else `value`."""
        descriptors = builder.signature.parameters
        arguments = [
            value
            if descriptor == self.descriptor
            else source.generate_value(descriptor, MAX_CASE_SIZE)
            for descriptor in descriptors
        ]
        trial = run_budgeted_trial(builder, Inputs((0, *arguments)))
        if trial and isinstance(trial.test_case.answer, Returned):
            return trial.test_case.answer.tree
        return value


def _generate_small_value(source: RandomSource, descriptor: TypeDescriptor) -> EncodedValue:
    """Return a small value whose ints and strings range widely enough to fit between others."""
    if not is_recursive(descriptor):
        return source.generate_value(descriptor, MAX_CASE_SIZE)
    small = descriptor.generate(source, 1)
    for index, (part_type, _) in enumerate(descriptor.get_typed_children(small), start=1):
        if not is_nested(part_type):
            small = replace_child(small, index, source.generate_value(part_type, MAX_CASE_SIZE))
    return small
