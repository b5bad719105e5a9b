"""The input to grading for one row of the results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from trickfold.classroom.grading.mark import Verdict
from trickfold.classroom.specification.options import CannotCheck

LANGUAGE_NAMES = {"py": "Python", "sml": "SML"}


class InvalidSubmissionPathError(CannotCheck):
    """A path to be graded does not exist or cannot be opened."""


@dataclass(frozen=True, order=True)
class Student:
    name: str
    id: str = ""
    """The course platform's student ID, if the download includes it."""
    platform: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


@dataclass(frozen=True)
class Submission:
    """Source code to grade.

    If `language` is empty there is nothing to run: `text` gives the reason, and every task receives
    `verdict`.
    """

    file: str
    language: str
    text: str
    notes: tuple[str, ...] = ()
    student: Student | None = None
    late: bool = False
    is_notebook: bool = False
    non_code_cells: tuple[str, ...] = ()
    """The text of a notebook's Markdown and raw cells."""
    is_ambiguous: bool = False
    """Whether another of the student's files was an equally good candidate."""
    dependencies: Mapping[str, str] = field(default_factory=dict)
    """The text of each file that this one imports or uses, keyed by the path as written."""
    verdict: Verdict = Verdict.MISSING
    submissions_by_task: Mapping[str, Submission] = field(default_factory=dict)
    """Maps a task that this file does not attempt to another of the student's files that does."""


def build_unreadable_submission(file: str, reason: str) -> Submission:
    return Submission(file, "", reason, verdict=Verdict.NOT_RUN)
