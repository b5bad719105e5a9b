"""A submission loaded into a worker process, which is restarted whenever it dies.

The first worker loads the file in one piece, if the language supports that. Otherwise, or if that
fails, it loads one declaration at a time. Each declaration that fails is recorded in
`load_failures`, and later workers skip it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from threading import Event

from trickfold.classroom.execution.language import Language
from trickfold.classroom.execution.program import Program
from trickfold.classroom.execution.protocol import (
    Crashed,
    ErrorReply,
    Exhausted,
    Limit,
    Reply,
    Wrong,
    classify_stub_reply,
)
from trickfold.classroom.execution.sandbox import HOME_SUBDIRECTORY, SandboxPolicy
from trickfold.classroom.execution.worker import (
    OUTPUT_LIMIT_EXCEEDED,
    TIME_LIMIT_EXCEEDED,
    Worker,
    WorkerDiedError,
    build_startup_error,
)
from trickfold.classroom.reference.call_recorder import (
    CallLimitError,
    CallRecorder,
    FunctionArgumentError,
)
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck

STARTUP_TIMEOUT_SECONDS = 30
MAX_WORKER_RESTARTS = 8
"""After this many restarts during loading, the remaining declarations are skipped."""
CALLBACK_LIMIT_EXCEEDED = Exhausted("it calls its argument without end", limit=Limit.TIME)


class Session:
    def __init__(
        self,
        exercise: Exercise,
        language: Language,
        program: Program,
        seconds: float,
        cancelled: Event,
        sandbox: SandboxPolicy | None = None,
    ) -> None:
        """Create a session whose time limit is `seconds`. No worker starts until one is needed.

        `sandbox` may be `None` only if `program` is the instructor's own code.
        """
        self.exercise, self.language, self.program = exercise, language, program
        self.seconds, self.cancelled, self.sandbox = seconds, cancelled, sandbox
        declarations = enumerate(program.declarations)
        self.load_failures = {
            index: declaration.failure for index, declaration in declarations if declaration.failure
        }
        """The error of each declaration that failed, by its index."""
        self.whole_file_failure: ErrorReply | None = None
        self.load_output = ""
        self._worker: Worker | None = None
        self._selected_task: Task | None = None

    # Executing test cases

    def select_task(self, task: Task) -> ErrorReply | None:
        """Make `task` the function that test cases call, or return why it cannot be called.

        Raise `WorkerDiedError` if the worker dies.
        """
        worker = self._ensure_loaded_worker()
        if self._selected_task is task:
            return None
        deadline = self.get_elapsed_seconds() + STARTUP_TIMEOUT_SECONDS
        failure = self.language.select_task(worker, self.program, self.exercise, task, deadline)
        self._selected_task = None if failure else task
        return failure

    def execute_cases(
        self, cases: Sequence[tuple[str, CallRecorder]], deadline: float, case_timeout: float = inf
    ) -> Iterator[Reply]:
        """Execute `cases` and yield one reply for each. The caller must consume every reply.

        `deadline` applies to the whole batch, and `case_timeout`, in seconds, to each test case.
        Raise `WorkerDiedError` if the worker dies or is aborted.
        """
        worker = self._worker
        assert worker
        worker.send(f"ask [{','.join(encoded_case for encoded_case, _ in cases)}]")
        for _, recorder in cases:
            try:
                yield worker.receive_reply(
                    min(deadline, worker.get_elapsed_seconds() + case_timeout),
                    recorder.reply_to_call,
                )
            except CallLimitError:
                raise worker.abort(CALLBACK_LIMIT_EXCEEDED) from None
            except FunctionArgumentError, RecursionError:
                reason = "it calls its argument with values for which that has no answer"
                raise worker.abort(Wrong(reason)) from None

    def reset_state(self) -> None:
        """Restore the submission to its state just after loading, for the next test case."""
        with suppress(WorkerDiedError):
            if self.language.reset_state(
                self._ensure_loaded_worker(), self.program, self._compute_load_deadline()
            ):
                return
        self.close()

    def raise_recursion_limit(self) -> None:
        """Raise the recursion limit far above its default, until the current worker is closed."""
        self.language.raise_recursion_limit(
            self._ensure_loaded_worker(), self._compute_load_deadline()
        )

    def close(self) -> None:
        worker, self._worker, self._selected_task = self._worker, None, None
        if worker:
            worker.close()

    def get_elapsed_seconds(self) -> float:
        """Return the time that the current worker has used, or 0 if there is no worker."""
        return self._worker.get_elapsed_seconds() if self._worker else 0

    def read_new_output(self) -> str:
        """Return what the submission has printed since the previous call."""
        return self._worker.read_new_output() if self._worker else ""

    @property
    def has_exceeded_output_limit(self) -> bool:
        return bool(self._worker and self._worker.has_exceeded_output_limit)

    def build_error_reply(self, error: WorkerDiedError) -> ErrorReply:
        """Return the reply that `error` carries. For a timeout, the message states the limit."""
        if error.failure is TIME_LIMIT_EXCEEDED:
            return replace(
                TIME_LIMIT_EXCEEDED, message=f"it did not finish within {self.seconds:g} s"
            )
        return error.failure

    # Loading

    def _ensure_loaded_worker(self) -> Worker:
        """Return the current worker if it is usable, or else a new one with the program loaded."""
        if self._worker and self._worker.is_alive and not self._worker.has_exceeded_output_limit:
            return self._worker
        for restart_count in range(MAX_WORKER_RESTARTS + 1):
            worker = self.start_empty_worker()
            if restart_count == MAX_WORKER_RESTARTS:
                self._fail_remaining_declarations()
            if self._try_load_program(worker):
                break
        self.load_output = worker.read_new_output() or self.load_output
        return worker

    def start_empty_worker(self) -> Worker:
        """Replace the current worker with one that has only the support files loaded; return it.

        Raise `CannotCheck` if a support file fails to load.
        """
        self.close()
        budget = self.seconds * (8 * len(self.exercise.tasks) + 1)
        worker = self.language.start_worker(self.exercise, budget, self.cancelled, self.sandbox)
        self._worker = worker
        for name, text in self.exercise.data_files.items():
            (worker.directory / HOME_SUBDIRECTORY / name).write_text(text, encoding="utf-8")
        try:
            worker.receive_reply(STARTUP_TIMEOUT_SECONDS)
        except WorkerDiedError:
            raise build_startup_error(worker.directory) from None
        try:
            self.language.load_support(worker, self.exercise, self.program, STARTUP_TIMEOUT_SECONDS)
        except WorkerDiedError as error:
            raise CannotCheck(f"a support file failed to load: {error.failure.message}") from None
        worker.read_new_output()  # discard the output of the support files
        return worker

    def _try_load_program(self, worker: Worker) -> bool:
        """Return whether `worker` reached the end of the program. If not, record the failure."""
        if self.language.loads_whole and not (self.whole_file_failure or self.load_failures):
            try:
                deadline = self._compute_load_deadline()
                self.whole_file_failure = self.language.load_whole(worker, self.program, deadline)
            except WorkerDiedError as error:
                self.whole_file_failure = self.build_error_reply(error)
            return self.whole_file_failure is None
        for index in range(len(self.program.declarations)):
            try:
                self._load_or_unbind_declaration(worker, index)
            except WorkerDiedError as error:
                self.load_failures.setdefault(index, self.build_error_reply(error))
                self.load_output = self.load_output or worker.read_new_output()
                return False
        return True

    def _load_or_unbind_declaration(self, worker: Worker, index: int) -> None:
        """Load declaration `index`. If it fails, or failed before, unbind the names it defines."""
        language, program = self.language, self.program
        if index not in self.load_failures:
            failure = language.load_declaration(
                worker, program, index, self._compute_load_deadline()
            )
            if failure:
                self.load_failures[index] = classify_stub_reply(failure)
        if index in self.load_failures:
            language.unbind_names(worker, program, index, self._compute_load_deadline())
        if worker.has_exceeded_output_limit:
            raise WorkerDiedError(OUTPUT_LIMIT_EXCEEDED)

    def _fail_remaining_declarations(self) -> None:
        remaining_indexes = range(
            max(self.load_failures, default=-1) + 1, len(self.program.declarations)
        )
        failure = Crashed("too much above it failed for it to be tried")
        self.load_failures |= dict.fromkeys(remaining_indexes, failure)

    def _compute_load_deadline(self) -> float:
        # The minimum of 2 seconds allows for compilation.
        return self.get_elapsed_seconds() + max(self.seconds, 2)
