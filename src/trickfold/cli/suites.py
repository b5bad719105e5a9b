"""What `starter`, `cases` and `check` begin with."""

from trickfold.classroom.generation.suite import TestSuite
from trickfold.classroom.specification.loader import find_exercise
from trickfold.cli.terminal import progress


def suite_for(exercise: str, seed: int, task: str | None = None) -> TestSuite:
    """An instructor's exercise gets all its cases now, so that any fault in it is found now."""
    suite = TestSuite(find_exercise(exercise), seed, task)
    if not suite.exercise.is_builtin:
        choose_cases(suite)
    return suite


def choose_cases(suite: TestSuite) -> None:
    with progress("Choosing cases", len(suite.tasks)) as advance:
        suite.load_all_cases(advance)
