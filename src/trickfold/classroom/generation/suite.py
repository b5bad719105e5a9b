"""An exercise's test cases and their expected answers. All submissions share one suite."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from toolz import unique

from trickfold.classroom.generation.cache import load_or_generate_cases
from trickfold.classroom.generation.generator import TaskCases
from trickfold.classroom.generation.group_subsets import restrict_cases
from trickfold.classroom.reference.oracle import TestCase
from trickfold.classroom.specification.examples import Docstring, run_examples
from trickfold.classroom.specification.model import Exercise, Task
from trickfold.classroom.specification.options import CannotCheck


class TestSuite:
    """Generates each task's cases on first use, which may raise `CannotCheck`."""

    def __init__(self, exercise: Exercise, seed: int = 0, only: str | None = None) -> None:
        self.exercise, self.seed = exercise, seed
        self.tasks: Sequence[Task] = [task for task in exercise.tasks if only in (None, task.name)]
        if not self.tasks:
            names = ", ".join(task.name for task in exercise.tasks)
            raise CannotCheck(f"there is no task {only}; the tasks are {names}")
        self.graded_tasks: Sequence[Task] = list(unique(map(exercise.get_test_unit, self.tasks)))
        """`tasks`, with the members of each group replaced by the group."""
        self._generated: dict[str, TaskCases] = {}
        self._restricted: dict[Task, list[TestCase]] = {}

    def load_task_cases(self, task: Task) -> TaskCases:
        """Return the `TaskCases` of `task`, or of its complete group if it belongs to one."""
        task = self.exercise.get_test_unit(task)
        if task.name not in self._generated:
            complete_task = (
                replace(task, excluded_members=frozenset()) if task.excluded_members else task
            )
            self._generated[task.name] = load_or_generate_cases(
                self.exercise, complete_task, self.seed
            )
        return self._generated[task.name]

    def cases(self, task: Task) -> list[TestCase]:
        """Return the cases of `task`. For a group, calls to excluded members are removed."""
        if not task.excluded_members:
            return self.load_task_cases(task).all
        if task not in self._restricted:
            self._restricted[task] = restrict_cases(
                self.exercise, task, self.load_task_cases(task).all
            )
        return self._restricted[task]

    def parse_docstring(self, task: Task) -> Docstring:
        return run_examples(task.docstring, task.name, task.docstring_line, self.exercise.names)

    def load_all_cases(self, advance: Callable[[int], object] = lambda tasks: None) -> TestSuite:
        """Generate every task's cases, calling `advance(1)` after each task. Return `self`."""
        for task in self.tasks:
            self.load_task_cases(task)
            advance(1)
        return self
