"""A cache of test inputs in the user's cache directory, since generating them is slow.

Expected answers are not cached: the reference solution recomputes them on every run. A missing,
damaged or read-only cache affects only speed.
"""

import io
import pickle
import sys
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from trickfold.classroom.generation.generator import (
    SOLUTION_MEMORY_MB,
    SOLUTION_TIMEOUT_SECONDS,
    CaseGenerator,
    TaskCases,
)
from trickfold.classroom.instrumentation.step_counter import (
    STEP_COUNTER,
    ExecutionTrace,
    StepLimitError,
)
from trickfold.classroom.reference.budget import SolutionTimeoutError, limit_memory, limit_time
from trickfold.classroom.reference.call_recorder import CallRecorder, FunctionArgumentError
from trickfold.classroom.reference.oracle import (
    MAX_SUBMISSION_CALLS,
    NONTERMINATION_ERRORS,
    TestCase,
    build_oracles,
)
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.descriptor import TypeDescriptor, collect_descriptors
from trickfold.classroom.types.signature import Inputs
from trickfold.classroom.types.values import Function
from trickfold.files.atomic_write import draft_of

MAX_AGE_SECONDS = 60 * 24 * 3600
_PACKAGE_DIRECTORY = Path(__file__).parents[2]


class CachedInput(NamedTuple):
    """A `TestCase` without its expected answer."""

    instance: int
    inputs: Inputs
    is_given: bool
    example_of: str
    is_large: bool


@dataclass(frozen=True)
class CacheEntry:
    inputs: list[CachedInput]
    is_exhaustive: bool
    checksum: str
    """Detects a change in the exercise's behaviour, as when a data file that it reads changes."""


def load_or_generate_cases(exercise: Exercise, task: Task, seed: int) -> TaskCases:
    """Return the cases of `task` from the cache, or generate and cache them on a miss.

    An entry whose checksum no longer matches is a miss. Raise `CannotCheck` if the exercise is
    invalid.
    """
    given_cases = _collect_given_cases(exercise, task, seed)
    with suppress(
        Exception,
        SolutionTimeoutError,
        StepLimitError,
        FunctionArgumentError,
        *NONTERMINATION_ERRORS,
    ):
        stream = io.BytesIO(zlib.decompress(_build_cache_path(exercise, task, seed).read_bytes()))
        entry: CacheEntry = _CaseUnpickler(stream, task).load()
        cases = _rebuild_cases_from_entry(exercise, task, entry)
        if _compute_checksum(task, given_cases, cases) == entry.checksum:
            return cases
    cases = CaseGenerator(exercise, task, seed).cases()
    store_cached_cases(exercise, task, seed, serialize_cases(exercise, task, seed, cases))
    return cases


def serialize_cases(exercise: Exercise, task: Task, seed: int, cases: TaskCases) -> bytes:
    """Return `cases` serialized as a cache entry, or `b""` if they cannot be pickled.

    A site ships the entry to the browser, so that the browser runs the same cases.
    """
    cached_inputs = [
        CachedInput(case.instance, case.inputs, case.is_given, case.example_of, case.is_large)
        for case in cases.all
    ]
    checksum = _compute_checksum(task, _collect_given_cases(exercise, task, seed), cases)
    with suppress(Exception):  # a case may hold a lambda, which cannot be pickled
        stream = io.BytesIO()
        _CasePickler(stream, task).dump(CacheEntry(cached_inputs, cases.is_exhaustive, checksum))
        return zlib.compress(stream.getvalue(), level=1)
    return b""


def store_cached_cases(exercise: Exercise, task: Task, seed: int, data: bytes) -> None:
    """Store `data` as the cached cases of `task` and `seed`. Ignore any `OSError`."""
    with suppress(OSError):
        _write_entry_and_delete_expired(_build_cache_path(exercise, task, seed), data)


def _collect_given_cases(exercise: Exercise, task: Task, seed: int) -> list[TestCase]:
    return [trial.test_case for trial in CaseGenerator(exercise, task, seed).collect_given_trials()]


def _rebuild_cases_from_entry(exercise: Exercise, task: Task, entry: CacheEntry) -> TaskCases:
    """Return the cases of `entry`, with expected answers from the reference solution.

    Generated inputs that no longer satisfy the precondition are dropped.
    """
    oracles, cases, trace = build_oracles(exercise, task), [], ExecutionTrace()
    with limit_time(SOLUTION_TIMEOUT_SECONDS), limit_memory(SOLUTION_MEMORY_MB):
        allowed = [
            cached
            for cached in entry.inputs
            if cached.is_given or oracles[cached.instance].is_valid_input(cached.inputs)
        ]
        with STEP_COUNTER.use_trace(trace):
            for instance, inputs, is_given, example_of, is_large in allowed:
                case = oracles[instance].build_case(inputs, CallRecorder(MAX_SUBMISSION_CALLS))
                cases.append(
                    replace(case, is_given=is_given, example_of=example_of, is_large=is_large)
                )
    return TaskCases(cases, entry.is_exhaustive, frozenset(trace.events))


def _compute_checksum(task: Task, given_cases: Sequence[TestCase], cases: TaskCases) -> str:
    """Return a hash of the inputs, the expected answers and the types of `task`.

    The types are included because `Annotated` may read its values from a file.
    """
    types = [descriptor.identity for descriptor in task.signatures[0].all_descriptors]
    answers = [(case.serialized_inputs, case.answer) for case in (*given_cases, *cases.all)]
    return sha256(ascii((types, answers)).encode()).hexdigest()


def load_cached_pass(exercise: Exercise, task: Task, answer: object) -> str | None:
    """Return the message that `store_cached_pass` stored for exactly this `answer`, or `None`."""
    with suppress(OSError, ValueError):
        return _build_cache_path(exercise, task, answer).read_text(encoding="utf-8")
    return None


def store_cached_pass(exercise: Exercise, task: Task, answer: object, message: str) -> None:
    """Record that `answer` passed `task` with `message`. Ignore any `OSError`."""
    with suppress(OSError):
        _write_entry_and_delete_expired(
            _build_cache_path(exercise, task, answer), message.encode(errors="replace")
        )


def get_cache_directory() -> Path:
    return user_cache_path("trickfold")


def _build_cache_path(exercise: Exercise, task: Task, extra_key: object) -> Path:
    return get_cache_directory() / compute_cache_key(exercise, task, extra_key)


def compute_cache_key(exercise: Exercise, task: Task, extra_key: object) -> str:
    """Return a cache key for `task` and `extra_key`.

    The key changes with the exercise's source, trickfold's source and the Python version.
    """
    key = repr(
        (
            _hash_package_source(),
            sys.version,
            exercise.source,
            exercise.support,
            task.name,
            extra_key,
        )
    )
    return sha256(key.encode(errors="replace")).hexdigest()


@cache
def _hash_package_source() -> str:
    files = sorted(_PACKAGE_DIRECTORY.rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _write_entry_and_delete_expired(file: Path, data: bytes) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _delete_expired_entries(file.parent)
    with draft_of(file) as temporary_file:
        temporary_file.write(data)


@cache
def _delete_expired_entries(directory: Path) -> None:
    for file in directory.iterdir():
        if file.stat().st_mtime < time.time() - MAX_AGE_SECONDS:
            file.unlink(missing_ok=True)


def _list_unpicklable_objects(task: Task) -> list[object]:
    """Return the type descriptors of `task` and the functions that its annotations list.

    These cannot be pickled, so the cache stores their indices in this list.
    """
    descriptors = collect_descriptors(
        descriptor
        for signature in task.signatures
        for descriptor in (signature.inputs, signature.return_type)
    )
    listed_functions = [
        encoded
        for descriptor in descriptors
        if descriptor.is_executable and not descriptor.is_sequence
        for encoded in descriptor.enumerate_values(())
    ]
    return [*descriptors, *listed_functions]


class _CasePickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, task: Task) -> None:
        super().__init__(stream)
        self.unpicklable = _list_unpicklable_objects(task)

    def persistent_id(self, value: Any) -> int | None:
        is_listed = isinstance(value, Function) and callable(value.label)
        return (
            self.unpicklable.index(value)
            if is_listed or isinstance(value, TypeDescriptor)
            else None
        )


class _CaseUnpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, task: Task) -> None:
        super().__init__(stream)
        self.task = task
        self.unpicklable: list[object] = []

    def persistent_load(self, index: int) -> object:
        self.unpicklable = self.unpicklable or _list_unpicklable_objects(self.task)
        return self.unpicklable[index]
