"""The protocols through which the grader uses a language. Python and SML each implement all."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from threading import Event
from typing import Protocol

from trickfold.classroom.diagnostics import Code, Message
from trickfold.classroom.execution.program import Declaration, ForbiddenNameUse, Program
from trickfold.classroom.execution.protocol import ErrorReply
from trickfold.classroom.execution.sandbox import SandboxPolicy
from trickfold.classroom.execution.worker import Worker
from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.reference.oracle import TestCase
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.types.descriptor import TypeDescriptor
from trickfold.classroom.types.values import EncodedValue


class Analyzer(Protocol):
    """Static analysis of a submission."""

    @property
    def has_late_binding(self) -> bool:
        """Whether a global name refers to its last definition, and not to the nearest one above."""

    @property
    def has_exact_import_paths(self) -> bool:
        """Whether an imported file must be in exactly the directory that the import names."""

    def list_imported_paths(self, source: str, path: str) -> Iterable[str]:
        """Return the paths that an `import` or a `use` in `source`, at `path`, may refer to."""

    def parse_program(self, file: str, source: str, others: Mapping[str, str]) -> Program:
        """Return `source` as declarations. `others` has the text of each file that it imports."""

    def list_constants(self, declaration: Declaration) -> Iterable[int | str]:
        """Return the string and unsigned integer literals in `declaration`."""

    def find_uses(
        self, program: Program, names: Collection[str], start_worker: Callable[[], Worker]
    ) -> Iterable[ForbiddenNameUse]:
        """Return each use of `names` in `program`, by the language's own scoping rules."""

    def compute_fingerprint(self, program: Program, exercise: Exercise, task: Task) -> str | None:
        """Return a digest of all that `task` depends on, or `None` if that cannot be determined."""

    def explain_failure(
        self, code: Code | None, has_printed: bool, dependencies: Sequence[Declaration]
    ) -> Iterable[Message]:
        """Return the likely causes of a failed test case whose diagnostic has `code`."""

    def explain_missing(self, program: Program, name: str) -> Message | None:
        """Return why `name` is undefined although `program` seems to define it, if it does."""


class Formatter(Protocol):
    """Names, values and calls as source code."""

    def get_task_name(self, task: Task) -> str: ...

    def get_hint(self, task: Task) -> str: ...

    def can_represent(self, case: TestCase) -> bool:
        """Return whether the language's types can hold the arguments and the result of `case`."""

    def format_literal(self, descriptor: TypeDescriptor, value: EncodedValue) -> str: ...

    def format_task_call(self, task: Task, arguments: Sequence[str]) -> str: ...

    def format_call(self, function: str, arguments: Sequence[str]) -> str:
        """Return a call of the expression `function`."""

    def format_let(self, bindings: Sequence[tuple[str, str]], body: str) -> str:
        """Return an expression that binds each name, then evaluates `body`. A name may be empty."""

    def format_projection(
        self, descriptor: TypeDescriptor, tag: int, index: int, container: str
    ) -> str:
        """Return an expression for item `index` of a tuple, a list, an option or a result."""


class Runtime(Protocol):
    """Loading and running a submission in a worker."""

    @property
    def suffix(self) -> str: ...

    @property
    def loads_whole(self) -> bool:
        """Whether a file may load in one piece although its declarations fail one at a time."""

    @property
    def has_recursion_limit(self) -> bool:
        """If not, infinite recursion exhausts time or memory instead of the stack."""

    def start_worker(
        self, exercise: Exercise, budget: float, cancelled: Event, sandbox: SandboxPolicy | None
    ) -> Worker:
        """Return a worker with `budget` seconds in all. It replies `Ok` once it is ready."""

    def load_support(
        self, worker: Worker, exercise: Exercise, program: Program, deadline: float
    ) -> None:
        """Load the support files. Raise `CannotCheck` if one fails."""

    def load_whole(self, worker: Worker, program: Program, deadline: float) -> ErrorReply | None:
        """Run `program` in one piece, and return its error, if any."""

    def load_declaration(
        self, worker: Worker, program: Program, index: int, deadline: float
    ) -> ErrorReply | None:
        """Run declaration `index`, and return its error, if any."""

    def unbind_names(self, worker: Worker, program: Program, index: int, deadline: float) -> None:
        """Hide any earlier binding of the names that the failed declaration `index` defines."""

    def reset_state(self, worker: Worker, program: Program, deadline: float) -> bool:
        """Restore the state just after loading. Return `False` if that needs a new worker."""

    def raise_recursion_limit(self, worker: Worker, deadline: float) -> None: ...

    def select_task(
        self, worker: Worker, program: Program, exercise: Exercise, task: Task, deadline: float
    ) -> ErrorReply | None:
        """Make `task` the function that test cases call, or return why it cannot be called."""


class Translator(Protocol):
    """An exercise, which is written in Python, as a student of the language receives it."""

    @property
    def needs_compiler(self) -> bool:
        """If so, all the test cases must be generated before the exercise can be validated."""

    def can_express(self, suite: TestSuite) -> bool: ...

    def validate_exercise(self, suite: TestSuite) -> None:
        """Raise `CannotCheck`, with the reason, unless `can_express(suite)`."""

    def list_warnings(self, suite: TestSuite) -> Iterable[str]:
        """Return what the instructor should know before setting `suite` in this language."""

    def format_starter(self, suite: TestSuite) -> str: ...


class Language(Analyzer, Formatter, Runtime, Translator, Protocol):
    """All that the grader needs of a language."""
