"""An autograder: a typed Python file gives the starter, the tests and the grades, for SML too.

Each stage is a package, and `pipeline.py` joins them. docs/architecture.md lists them in order.
"""

from typing import TYPE_CHECKING

from trickfold.classroom.specification.options import (
    CannotCheck,
    Settings,
    abstract,
    provided,
    task,
)
from trickfold.classroom.types.datatypes import Order
from trickfold.classroom.types.primitives import Char

if TYPE_CHECKING:
    from trickfold.classroom.grading.mark import Mark
    from trickfold.classroom.grading.results import Marks
    from trickfold.classroom.pipeline import check

__all__ = [
    "CannotCheck",
    "Char",
    "Mark",
    "Marks",
    "Order",
    "Settings",
    "abstract",
    "check",
    "provided",
    "task",
]


def __getattr__(name: str) -> object:
    """Every student's process imports this package, and has no use for the grader."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from trickfold.classroom import pipeline
    from trickfold.classroom.grading import results

    return getattr(pipeline if name == "check" else results, name)
