"""The decorators and settings that configure an exercise."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, overload

type Arguments = tuple[Any, ...]
type Cases = Iterable[Arguments] | Callable[[int], Iterable[Arguments]]


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `task`, which documents them."""

    points: float = 1
    when: Callable[..., object] | None = None
    cases: Cases = ()
    any_order: bool = False
    hint: str = ""
    sml_hint: str = ""
    curried: bool = False
    accept: Callable[..., object] | None = None
    forbid: Iterable[str] = ()
    functional: bool = False
    recursive: bool = False
    require: Iterable[str] = ()
    sml_val: bool = False

    @property
    def forbidden(self) -> list[str]:
        return _split_names(self.forbid)

    @property
    def required(self) -> list[str]:
        return _split_names(self.require)


def _split_names(names: Iterable[str]) -> list[str]:
    return names.split() if isinstance(names, str) else list(names)


@overload
def task[F: Callable[..., object]](function: F, /) -> F: ...
@overload
def task[F: Callable[..., object]](
    *,
    points: float = 1,
    when: Callable[..., object] | None = None,
    cases: Cases = (),
    any_order: bool = False,
    hint: str = "",
    sml_hint: str = "",
    curried: bool = False,
    accept: Callable[..., object] | None = None,
    forbid: Iterable[str] = (),
    functional: bool = False,
    recursive: bool = False,
    require: Iterable[str] = (),
    sml_val: bool = False,
) -> Callable[[F], F]: ...
def task(function: Any = None, /, **options: Any) -> Any:
    """Attach grading options to a task, and return the function itself.

    - `points`: what the task is worth.
    - `when`: a precondition. Only arguments that satisfy it are generated.
    - `cases`: argument tuples that are always tested, or a function from a seed to them.
    - `any_order`: the list in the result may be in any order.
    - `hint`: shown to a student who fails the task.
    - `sml_hint`: shown instead of `hint` to a student who answers in SML.
    - `curried`: the SML function takes its arguments one at a time.
    - `accept`: for several correct answers. `accept(answer, *arguments)` checks an answer.
    - `forbid`: names that the task and its helpers may not use.
    - `functional`: a loop or a mutation fails this task.
    - `recursive`: the task, or a helper of it, must call itself.
    - `require`: the task, or a helper of it, must use one of these names.
    - `sml_val`: the task has no parameters, and in SML it is a `val`.

    >>> @task(forbid=("sum",))
    ... def total(items: list[int]) -> int:
    ...     return sum(items)
    >>> total([1, 2])
    3
    """
    task_options = Options(**options)

    def attach_options[F](function: F) -> F:
        vars(function)["task_options"] = task_options
        return function

    return attach_options if function is None else attach_options(function)


def provided[F: Callable[..., object]](definition: F) -> F:
    """Copy this function or class verbatim into the Python starter. It is not graded."""
    definition.is_provided = True  # type: ignore[attr-defined]
    return definition


def abstract[F: Callable[..., object]](cls: F) -> F:
    """Make this class an abstract type. Students choose its representation.

    Every value of it is constructed by the student's own tasks.
    """
    cls.is_abstract = True  # type: ignore[attr-defined]
    return cls


@dataclass(frozen=True)
class Settings:
    """Exercise-wide settings. Assign an instance to `SETTINGS` in the exercise file."""

    silent: bool = False
    """A submission that prints gets no credit."""
    functional: bool = False
    """As if `--functional` were always given."""
    practice: bool = False
    """The report shows only the next task, instead of every failure."""
    withheld: tuple[str, ...] = ()
    """Functions of trickfold that may not be called, besides any that has a task's name."""
    sml_provided: str = ""
    """SML code that is copied verbatim into the starter, after the types. It is not graded."""
    may_change_arguments: bool = False
    """Allow the reference solution and submissions to mutate their arguments."""
    support: tuple[str, ...] = ()
    """Files in the exercise's directory: SML to load first, Python to import, or text to open."""
    sml_names: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The SML name of a task, a type or a constructor, where it differs from the default."""
    sml_structure: str = ""
    """The SML structure to grade: a name, or a functor application like `"TreeSet (IntOrder)"`."""


class CannotCheck(Exception):
    """An error in the exercise or the environment, for which no student is responsible."""
