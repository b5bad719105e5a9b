"""Generation of one task's test cases: the instructor's, then random ones, then the fuzzer's."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import inf
from random import Random

from trickfold.classroom.generation import random_cases
from trickfold.classroom.generation.constants import extract_solution_constants
from trickfold.classroom.generation.errors import (
    build_case_error,
    check_hashable_types,
    check_no_mutation,
    format_call,
)
from trickfold.classroom.generation.fuzzer import Fuzzer
from trickfold.classroom.generation.invariants import grow_arguments_under_precondition
from trickfold.classroom.generation.ranges import narrow_int_parameters
from trickfold.classroom.generation.sequence_examples import (
    build_operation_sequences,
    record_example_calls,
)
from trickfold.classroom.generation.trials import (
    Trial,
    extend_lazy_answers,
    mark_as_large,
    run_budgeted_trial,
)
from trickfold.classroom.instrumentation.step_counter import (
    STEP_COUNTER,
    CoverageEvent,
    ExecutionTrace,
    StepLimitError,
)
from trickfold.classroom.reference.budget import SolutionTimeoutError, limit_memory, limit_time
from trickfold.classroom.reference.call_recorder import CallRecorder, FunctionArgumentError
from trickfold.classroom.reference.oracle import (
    MAX_PORTABLE_INT,
    MAX_SUBMISSION_CALLS,
    NONTERMINATION_ERRORS,
    Oracle,
    TestCase,
    build_oracles,
    call_exercise_function,
)
from trickfold.classroom.specification.examples import Docstring, run_examples
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import Arguments, CannotCheck
from trickfold.classroom.types.descriptor import Scope, TypeMismatchError
from trickfold.classroom.types.operations import decode_operation_sequence
from trickfold.classroom.types.random_source import RandomSource
from trickfold.classroom.types.signature import Inputs
from trickfold.core.randomness import derive_seed

TARGET_CASE_COUNT, MIN_GENERATED_CASES = 300, 100
"""The target number of given and random cases together, and the minimum number of random ones."""
MAX_GENERATION_ATTEMPTS = 2000
MIN_CASES, MIN_ORDINARY_CASES = 20, 10
SOLUTION_TIMEOUT_SECONDS, SOLUTION_MEMORY_MB = 30, 1024
MAX_ORDINARY_STEPS = 50_000
"""A random case on which the reference solution takes more steps is discarded."""


@dataclass(frozen=True)
class TaskCases:
    all: list[TestCase]
    """The ordinary cases, smallest first, and then the large cases."""
    is_exhaustive: bool
    """Whether the cases cover every possible input."""
    events: frozenset[CoverageEvent]
    """Every coverage event of the reference solution on these cases."""


class CaseGenerator:
    """Generates the cases of one task, and tracks the current call for use in error messages."""

    def __init__(self, exercise: Exercise, task: Task, seed: int) -> None:
        self.exercise, self.task, self.seed = exercise, task, seed
        self.location = f"{exercise.file}:{task.line}"
        self.oracles = build_oracles(exercise, task)
        self.random = Random(derive_seed(seed, task.name, 0))
        self.current_call: tuple[Oracle, Inputs] | None = None
        self.attempt_count = self.rejected_count = 0
        self.is_exhaustive = False
        self.max_steps: int | None = None
        """The step limit for ordinary cases, set when one first exceeds `MAX_ORDINARY_STEPS`."""

    def cases(self) -> TaskCases:
        """Generate and return the task's cases.

        Raise `CannotCheck` if the reference solution, a precondition or a given case is invalid.
        """
        return self._run_with_limits(self._generate_cases)

    def collect_given_trials(self) -> list[Trial]:
        """Return trials for the given cases: the docstring examples and the `cases` option."""
        return self._run_with_limits(self._run_given_cases)

    def _run_with_limits[T](self, action: Callable[[], T]) -> T:
        """Return `action()` under time and memory limits. Raise `CannotCheck` if it fails."""
        try:
            with limit_time(SOLUTION_TIMEOUT_SECONDS), limit_memory(SOLUTION_MEMORY_MB):
                return action()
        except CannotCheck:
            raise
        except (
            Exception,
            SystemExit,
            SolutionTimeoutError,
            FunctionArgumentError,
            *NONTERMINATION_ERRORS,
        ) as error:
            raise build_case_error(
                self.exercise, self.task, self._describe_activity(), error
            ) from error

    def _generate_cases(self) -> TaskCases:
        check_hashable_types(self.exercise, self.task)
        given_trials = self._run_given_cases()
        target_count = max(TARGET_CASE_COUNT - len(given_trials), MIN_GENERATED_CASES) // len(
            self.oracles
        )
        unique_trials: dict[tuple[int, Inputs], Trial] = {}
        for oracle in self.oracles:
            instance_trials = [
                trial for trial in given_trials if trial.test_case.instance == oracle.instance
            ]
            trials = [*instance_trials, *self._enumerate_or_sample_trials(oracle, target_count)]
            if not self.is_exhaustive:
                trials += self._run_fuzzer(
                    oracle, trials, min_count=len(instance_trials) + target_count - len(trials)
                )
                trials += map(
                    mark_as_large, grow_arguments_under_precondition(oracle, trials, self.random)
                )
            for trial in extend_lazy_answers(oracle, trials):
                unique_trials.setdefault((oracle.instance, trial.test_case.inputs), trial)
        cases = [trial.test_case for trial in unique_trials.values()]
        self._check_members_called_and_case_count(cases)
        events = frozenset(
            event for trial in unique_trials.values() for event in trial.trace.events
        )
        return TaskCases(self._sort_cases_and_check_purity(cases), self.is_exhaustive, events)

    def _sort_cases_and_check_purity(self, cases: list[TestCase]) -> list[TestCase]:
        """Return `cases` sorted by size, with the large ones last.

        Raise `CannotCheck` if the reference solution is nondeterministic or mutates a value.
        """
        ordinary = sorted(
            (case for case in cases if not case.is_large), key=_get_case_size_sort_key
        )
        large = sorted(
            (case for case in cases if case.is_large), key=self._find_max_int_argument_magnitude
        )
        for case in ordinary[-MIN_CASES:]:
            self._check_deterministic(case)
        for case in ordinary if self.task.members else ():
            check_no_mutation(self.oracles[case.instance], case)
        # With too few ordinary cases, a submission that never returns would pass.
        shortfall = max(MIN_ORDINARY_CASES - len(ordinary), 0)
        return [
            *ordinary,
            *(replace(case, is_large=False) for case in large[:shortfall]),
            *large[shortfall:],
        ]

    def _find_max_int_argument_magnitude(self, case: TestCase) -> int:
        return random_cases.find_max_int_argument_magnitude(
            self.task.signatures[case.instance], case.inputs
        )

    # Cases given by the instructor

    def _run_given_cases(self) -> list[Trial]:
        task = self.task
        if task.members:
            return [
                trial for member in task.members for trial in self._run_example_sequences(member)
            ]
        docstring = run_examples(
            task.docstring, task.name, task.docstring_line, self.exercise.names
        )
        return [*self._run_docstring_examples(docstring), *self._run_cases_option()]

    def _run_docstring_examples(self, docstring: Docstring) -> Iterator[Trial]:
        """Yield trials for the calls in `docstring`, skipping any that violate the annotations."""
        for values in docstring.calls:
            with suppress(Exception, FunctionArgumentError):
                first, *others = self._run_given_case_at_each_signature(values)
                yield from (
                    Trial(replace(first.test_case, example_of=self.task.name), first.trace),
                    *others,
                )
            self.current_call = None

    def _run_example_sequences(self, member: Task) -> Iterator[Trial]:
        calls = record_example_calls(self.exercise, self.task, member)
        for oracle in self.oracles:
            for inputs in build_operation_sequences(calls, oracle):
                for trial in self._run_if_valid(oracle, inputs, inf):
                    case = replace(trial.test_case, is_given=True, example_of=member.name)
                    yield Trial(case, trial.trace)

    def _run_cases_option(self) -> Iterator[Trial]:
        task, cases_option = self.task, self.task.options.cases
        for values in call_exercise_function(
            list,
            call_exercise_function(cases_option, self.seed)
            if callable(cases_option)
            else cases_option,
        ):
            if type(values) is not tuple or len(values) != len(task.parameters):
                names = ", ".join(task.parameters)
                shape = f"({names},)" if len(task.parameters) == 1 else f"({names})"
                raise CannotCheck(
                    f"{self.location}: each case of {task.name} must be a tuple, {shape}"
                )
            yield from self._run_given_case_at_each_signature(values)

    def _run_given_case_at_each_signature(self, values: Arguments) -> list[Trial]:
        """Return a trial for each signature that `values` fits. If none does, raise the last error.

        Only a task with type variables has more than one signature.
        """
        trials, errors = [], []
        for oracle in self.oracles:
            try:
                arguments = oracle.signature.argument_type.encode(
                    values, Scope(self.exercise.names)
                )
                probes = random_cases.generate_probes(
                    RandomSource(self.random), oracle.signature, size=4
                )
                inputs = Inputs(arguments, probes)
                build_case = partial(
                    oracle.build_case, inputs, CallRecorder(MAX_SUBMISSION_CALLS // 4)
                )
                trials += self._run_case_and_check_accept(oracle, inputs, build_case)
            except (TypeMismatchError, FunctionArgumentError) as error:
                errors.append(error)
        if not trials:
            raise errors[-1]
        self.current_call = None
        return [Trial(replace(trial.test_case, is_given=True), trial.trace) for trial in trials]

    # Randomly generated cases

    def _enumerate_or_sample_trials(self, oracle: Oracle, target_count: int) -> Iterator[Trial]:
        signature = oracle.signature
        if all_inputs := random_cases.enumerate_inputs(signature.parameters, signature):
            small = [
                inputs
                for inputs in all_inputs
                if random_cases.has_small_int_arguments(signature, inputs)
            ]
            self.is_exhaustive = True
            yield from self._run_ordinary_inputs(oracle, small)
            yield from self._run_size_sweep(
                oracle, random_cases.sort_by_magnitude(signature, all_inputs)[len(small) :]
            )
            return
        constants = extract_solution_constants(self.exercise, self.task, is_large=False)
        stream = random_cases.generate_ordinary_inputs(signature, constants, self.random)
        ordinary = list(islice(self._run_ordinary_inputs(oracle, stream), target_count))
        yield from ordinary
        if oracle.instance == 0:  # size has the same effect at every signature
            yield from self._generate_large_trials(
                oracle, [trial.test_case.inputs for trial in ordinary]
            )

    def _run_ordinary_inputs(self, oracle: Oracle, stream: Iterable[Inputs]) -> Iterator[Trial]:
        """Yield a trial for each distinct valid input in `stream`.

        The reference solution must answer every input that satisfies the precondition.
        """
        was_rejected, duplicate_count = dict[Inputs, bool](), 0
        for inputs in islice(stream, MAX_GENERATION_ATTEMPTS // len(self.oracles)):
            self.attempt_count += 1
            if inputs in was_rejected:
                self.rejected_count += was_rejected[inputs]
                duplicate_count += not was_rejected[inputs]
                if duplicate_count > 2 * TARGET_CASE_COUNT:  # the input space is nearly exhausted
                    return
                continue
            trials = []
            with suppress(*NONTERMINATION_ERRORS):
                trials = self._run_within_step_limit(oracle, inputs)
            self.current_call = None
            was_rejected[inputs] = not trials
            self.rejected_count += not trials
            is_large = not random_cases.has_small_int_arguments(oracle.signature, inputs)
            yield from (mark_as_large(trial) if is_large else trial for trial in trials)

    def _run_within_step_limit(self, oracle: Oracle, inputs: Inputs) -> list[Trial]:
        """Return the trial for `inputs` in a list, or `[]` if they are invalid or too costly.

        A naive recursive solution may be correct and yet too slow for some inputs.
        """
        try:
            return self._run_if_valid(oracle, inputs, self.max_steps or MAX_ORDINARY_STEPS)
        except StepLimitError:
            if self.max_steps is None:
                self.max_steps = self._calibrate_step_limit(oracle, inputs)
                return self._run_within_step_limit(oracle, inputs)
            self.is_exhaustive = False
            return []

    def _calibrate_step_limit(self, oracle: Oracle, costly_inputs: Inputs) -> int:
        """Return a step limit that admits the smallest costly input shrunk from `costly_inputs`.

        That input runs without a step limit, so a reference solution that never terminates times
        out and is rejected.
        """
        for inputs in oracle.signature.generate_shrink_candidates(costly_inputs):
            try:
                self._run_if_valid(oracle, inputs, MAX_ORDINARY_STEPS)
            except StepLimitError:
                return self._calibrate_step_limit(oracle, inputs)
            except (
                Exception,
                FunctionArgumentError,
                *NONTERMINATION_ERRORS,
            ):  # this input would never be generated
                continue
        trials = self._run_if_valid(oracle, costly_inputs, inf)
        return max([MAX_ORDINARY_STEPS, *(2 * trial.trace.steps for trial in trials)])

    def _run_if_valid(self, oracle: Oracle, inputs: Inputs, max_steps: float) -> list[Trial]:
        return self._run_case_and_check_accept(
            oracle, inputs, partial(oracle.build_valid_case, inputs), max_steps
        )

    def _generate_large_trials(self, oracle: Oracle, valid_inputs: list[Inputs]) -> Iterator[Trial]:
        """Yield trials from the size sweeps. `valid_inputs` are those of the ordinary cases."""
        signature, random = oracle.signature, self.random
        constants = extract_solution_constants(self.exercise, self.task, is_large=True)
        if not valid_inputs:  # the precondition allows only large ints, or nothing
            sweep = random_cases.sweep_int_sizes(signature, signature.parameters, constants, random)
            valid_inputs = [trial.test_case.inputs for trial in self._run_size_sweep(oracle, sweep)]
        narrowed_parameters = narrow_int_parameters(oracle, valid_inputs)
        all_inputs = random_cases.enumerate_inputs(narrowed_parameters, signature)
        self.is_exhaustive = bool(all_inputs)
        yield from self._run_size_sweep(
            oracle, random_cases.sort_by_magnitude(signature, all_inputs)
        )
        large_ints = random_cases.sweep_int_sizes(signature, narrowed_parameters, constants, random)
        yield from self._run_size_sweep(oracle, large_ints)
        yield from self._run_size_sweep(
            oracle, random_cases.sweep_list_lengths(signature, constants, random)
        )

    def _run_size_sweep(self, oracle: Oracle, sweep: Iterable[Inputs]) -> Iterator[Trial]:
        """Yield large trials from `sweep`, until one is too costly for the reference solution."""
        for inputs in sweep:
            try:
                if trial := run_budgeted_trial(oracle, inputs):
                    yield mark_as_large(trial)
            except StepLimitError:
                self.is_exhaustive = False
                return

    # Fuzzing

    def _run_fuzzer(self, oracle: Oracle, seeds: list[Trial], min_count: int) -> Iterator[Trial]:
        """Yield the trials that the fuzzer derives from `seeds`.

        A trial that is longer or takes more steps than every ordinary random case counts as large.
        """
        signature, costly_inputs = oracle.signature, list[Inputs]()
        largest_seed_int = max(
            (random_cases.find_max_int_magnitude(trial.test_case.arguments) for trial in seeds),
            default=0,
        )
        int_limit = min(2 * largest_seed_int + 100, max(largest_seed_int, MAX_PORTABLE_INT))

        def run_inputs(inputs: Inputs) -> Trial | None:
            if (
                len(costly_inputs) > MIN_CASES
                or random_cases.find_max_int_magnitude(inputs.arguments) > int_limit
            ):
                return None
            try:
                return run_budgeted_trial(oracle, inputs)
            except StepLimitError:
                costly_inputs.append(inputs)
                return None

        constants = extract_solution_constants(self.exercise, self.task, is_large=True)
        fuzzer = Fuzzer(signature, constants, self.random)
        ordinary = [
            trial for trial in seeds if not (trial.test_case.is_large or trial.test_case.is_given)
        ]
        max_length = max((len(trial.test_case.serialized_inputs) for trial in ordinary), default=0)
        max_steps = max((trial.trace.steps for trial in ordinary), default=0)
        for trial in fuzzer.run(seeds, run_inputs, min_count, fuzzer_count=len(self.oracles)):
            is_cheap = (
                len(trial.test_case.serialized_inputs) <= max_length
                and trial.trace.steps <= max_steps
            )
            is_small = random_cases.has_small_int_arguments(signature, trial.test_case.inputs)
            yield trial if is_cheap and is_small else mark_as_large(trial)

    # Validation of the exercise

    def _run_case_and_check_accept(
        self,
        oracle: Oracle,
        inputs: Inputs,
        build_case: Callable[[], TestCase | None],
        max_steps: float = inf,
    ) -> list[Trial]:
        """Return the trial for `build_case()` in a list, or `[]` if it returns `None`.

        Any exception is an error in the exercise. Raise `CannotCheck` if `accept` rejects the
        reference solution's answer.
        """
        self.current_call = oracle, inputs
        with STEP_COUNTER.use_trace(ExecutionTrace(max_steps)) as trace:
            case = build_case()
        if case and not oracle.is_reference_accepted(case):
            raise CannotCheck(
                f"{self.location}: `accept` refuses the answer to {self._describe_activity()}"
            )
        self.current_call = None
        return [Trial(case, trace)] if case else []

    def _check_members_called_and_case_count(self, cases: list[TestCase]) -> None:
        """Raise `CannotCheck` if `cases` never call some member, or too few inputs were valid."""
        for tag, member in enumerate(self.task.members):
            if not any(
                operation.tag == tag
                for case in cases
                for operation in decode_operation_sequence(case.arguments)
            ):
                reason = (
                    f"no generated program can call {member.name}; put an example in its docstring"
                )
                raise CannotCheck(f"{self.exercise.file}:{member.line}: {reason}")
        valid_count = self.attempt_count - self.rejected_count
        if cases and (len(cases) >= MIN_CASES or 50 * valid_count >= self.attempt_count):
            return
        counts = f"{valid_count} of {self.attempt_count:,}"
        reason = f"only {counts} generated cases meet the `when` of {self.task.name}"
        if not self.task.options.when:
            reason = f"{self.task.name} can answer only {counts} generated cases"
        advice = "put an example in its docstring, or use Annotated for its values"
        raise CannotCheck(f"{self.location}: {reason}; {advice}")

    def _check_deterministic(self, case: TestCase) -> None:
        """Raise `CannotCheck` if a second run of `case` gives a different answer.

        A task with an `accept` function may give any answer that it accepts.
        """
        oracle = self.oracles[case.instance]
        build_case = partial(oracle.build_case, case.inputs, CallRecorder(MAX_SUBMISSION_CALLS))
        (rerun,) = self._run_case_and_check_accept(oracle, case.inputs, build_case)
        if not (
            self.task.options.accept or oracle.is_expected_answer(case, rerun.test_case.answer)
        ):
            call = format_call(oracle, case.inputs)
            raise CannotCheck(f"{self.location}: {call} does not always give the same answer")

    def _describe_activity(self) -> str:
        if self.current_call is None:
            return f"generating the cases of {self.task.name}"
        return format_call(*self.current_call)


def _get_case_size_sort_key(case: TestCase) -> tuple[int, int]:
    return case.serialized_inputs.count(","), len(case.serialized_inputs)
