"""A coverage-guided fuzzer: it mutates a rare case, and keeps the result if that is also rare.

A *feature* of a case is the class of its answer; a branch of the reference solution that it takes,
with an approximate count; a comparison that it brings to its boundary; or a property of its
arguments. Its *path* is the tuple of all its features.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, permutations, zip_longest
from random import Random

from toolz import take, unique

from trickfold.classroom.generation.mutators import list_parts, mutate_value
from trickfold.classroom.generation.trials import Trial
from trickfold.classroom.reference.answers import Answer, Raised
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.random_source import RandomSource, SolutionConstants
from trickfold.classroom.types.signature import Inputs, Signature
from trickfold.classroom.types.values import EncodedValue, get_children

MAX_ITERATIONS, MAX_TOTAL_STEPS = 1500, 120_000
"""Fuzzing stops after this many mutations or steps. Each character of a case counts as a step."""
MAX_STALE_ITERATIONS = 600
"""Fuzzing also stops after this many consecutive cases with no new feature."""
MAX_RARE_TRIALS = 120
RARE_PATH_THRESHOLD = 3
"""A path is rare while fewer cases than this have it."""
GIVEN, NEAR_MISS = "given", "near miss"


def compute_feature_path(trial: Trial, result_type: TypeDescriptor) -> tuple[Hashable, ...]:
    """Return the features of `trial`. Counts are bucketed by bit length, so 4 to 7 are equal."""
    branches = [(event, count.bit_length()) for event, count in trial.trace.events.items()]
    argument_features = _extract_argument_features(get_children(trial.test_case.arguments))
    return (
        _classify_answer(trial.test_case.answer, result_type),
        *sorted(branches, key=_get_branch_sort_key),
        *argument_features,
    )


def _extract_argument_features(arguments: Sequence[EncodedValue]) -> Iterator[Hashable]:
    """Yield properties of `arguments` that may expose a bug in a submission.

    The reference solution need not have a branch for them.
    """
    for index, argument in enumerate(arguments):
        if isinstance(argument, str) and (zeros := re.findall(r"(?<!\d)0+(?!\d)", argument)):
            yield "zeros", index, min(len(zeros), 2)
    sequences = [argument for argument in arguments if isinstance(argument, str | tuple)]
    for prefix, other in permutations(sequences, 2):
        if 0 < len(prefix) < len(other) and other[: len(prefix)] == prefix:
            yield "one begins the other", min(len(other) - len(prefix), 4)


def _get_branch_sort_key(feature: tuple[tuple[int, object], int]) -> tuple[int, str]:
    (location, outcome), _ = feature
    return location, str(outcome)


def _classify_answer(answer: Answer, result_type: TypeDescriptor) -> Hashable:
    """Return the class of `answer`: its exception, constructor, sign or approximate length."""
    if isinstance(answer, Raised):
        return answer.name
    encoded = answer.tree
    if isinstance(encoded, str) or (isinstance(encoded, tuple) and result_type.is_sequence):
        return len(encoded).bit_length()
    if isinstance(encoded, tuple):
        return encoded[0], *(
            part < 0 for part in get_children(encoded)[:1] if isinstance(part, int)
        )
    return isinstance(encoded, int | float) and encoded < 0, encoded == 0


class Fuzzer:
    def __init__(self, signature: Signature, constants: SolutionConstants, random: Random) -> None:
        self.signature, self.constants, self.random = signature, constants, random
        self.paths: dict[Trial, tuple[Hashable, ...]] = {}
        """The path of each trial in the corpus."""
        self.corpus: dict[Hashable, list[Trial]] = {}
        """The retained trials, indexed by each feature that they have."""
        self.hit_counts = Counter[Hashable]()
        """The number of trials, retained or not, that had each feature or complete path."""
        self.selection_counts = Counter[Hashable]()
        """The number of times that each feature was selected for mutation."""

    def run(
        self,
        seeds: Iterable[Trial],
        run_inputs: Callable[[Inputs], Trial | None],
        min_count: int,
        fuzzer_count: int,
    ) -> list[Trial]:
        """Return new rare trials derived from `seeds`, padded to `min_count` with common ones.

        A task has one fuzzer per signature, so the budget is divided by `fuzzer_count`.
        """
        for trial in seeds:
            self._record_trial(trial, parent=None)
        seed_trials, common = set(self.paths), list[Trial]()
        tried = {trial.test_case.inputs for trial in seed_trials}
        max_length = 20 + max((len(repr(inputs.tree)) for inputs in tried), default=0)
        step_count = stale_iterations = 0
        for _ in range(MAX_ITERATIONS // fuzzer_count if seed_trials else 0):
            parent, features_before = self._select_rare_trial(), len(self.corpus)
            inputs = self._mutate_inputs(parent)
            size = len(repr(inputs.tree))
            if inputs in tried or size > max_length:
                continue
            tried.add(inputs)
            step_count += size
            if new_trial := run_inputs(inputs):
                step_count += new_trial.trace.steps
                if not self._record_trial(new_trial, parent):
                    common.append(new_trial)
                stale_iterations = (
                    stale_iterations + 1 if len(self.corpus) == features_before else 0
                )
            if (
                step_count > MAX_TOTAL_STEPS // fuzzer_count
                or stale_iterations > MAX_STALE_ITERATIONS
            ):
                break
        discovered = (trial for trial in self._order_by_rarity() if trial not in seed_trials)
        rare = list(take(MAX_RARE_TRIALS // fuzzer_count, discovered))
        return rare + common[: max(0, min_count - len(rare))]

    def _record_trial(self, trial: Trial, parent: Trial | None) -> bool:
        """Count the features of `trial`, and return whether it was added to the corpus.

        A near miss, whose answer is of a different class than that of `parent`, is also rare.
        """
        path = compute_feature_path(trial, self.signature.return_type)
        answer, *branches = path
        features: list[Hashable] = [answer, *((branch, answer) for branch in branches)]
        if parent and self.paths[parent][0] != answer:
            features += [(feature, NEAR_MISS) for feature in features]
        is_kept = parent is None or self.hit_counts[path] < RARE_PATH_THRESHOLD
        is_kept = is_kept or any(
            self.hit_counts[feature] < 4 * RARE_PATH_THRESHOLD for feature in features
        )
        self.hit_counts.update([path, *features])
        if is_kept:
            self.paths[trial] = path
            for feature in [*features, GIVEN] if trial.test_case.is_given else features:
                self.corpus.setdefault(feature, []).append(trial)
        return is_kept

    def _select_rare_trial(self) -> Trial:
        """Return the smallest of three random trials with the rarer of two random features."""
        source, features = RandomSource(self.random), list(self.corpus)
        feature = min(
            (source.choose(features) for _ in range(2)), key=self._compute_selection_penalty
        )
        self.selection_counts[feature] += 1
        candidates = [source.choose(self.corpus[feature]) for _ in range(3)]
        return min(candidates, key=lambda trial: len(trial.test_case.serialized_inputs))

    def _compute_selection_penalty(self, feature: Hashable) -> int:
        """Return a score that is lowest for the feature that should be mutated next.

        Selections count too, or a rare feature whose mutations find nothing would take them all.
        """
        return self.hit_counts[feature] + 4 * self.selection_counts[feature]

    def _mutate_inputs(self, parent: Trial) -> Inputs:
        parameter_types, arguments = self.signature.argument_type, parent.test_case.arguments
        source = RandomSource(self.random)
        donor = (
            self._select_rare_trial().test_case.arguments if source.generate_float() < 0.2 else None
        )
        donor_parts = list_parts(parameter_types, donor) if donor else []
        constants = replace(self.constants, compared=tuple(parent.trace.compared.values()))
        for _ in range(source.choose((1, 1, 1, 1, 2, 3))):
            arguments = mutate_value(
                RandomSource(self.random, constants, reuse_probability=0.7),
                parameter_types,
                arguments,
                donor_parts,
            )
        return parent.test_case.inputs._replace(arguments=arguments)

    def _order_by_rarity(self) -> Iterable[Trial]:
        """Return the corpus in round-robin order over the features, rarest feature first."""
        features = sorted(self.corpus, key=self.hit_counts.__getitem__)
        rounds = zip_longest(
            *(RandomSource(self.random).permute(self.corpus[feature]) for feature in features)
        )
        return unique(filter(None, chain.from_iterable(rounds)))
