"""Loading a box that has an endless line in it, such as `print(10**10**10)`.

Python cannot interrupt that. So the page is told of each statement as it begins. If one does not
end, the page ends Python, and tells the next Python to leave that statement out.
"""

from collections.abc import Callable
from dataclasses import dataclass

from trickfold.classroom.execution.protocol import ErrorReply, Exhausted, Limit

SECONDS = 6
"""For a task, or a statement. Python is slower here than at a terminal, where a task has three."""
ENDLESS = Exhausted("it does not finish, so it was left out", limit=Limit.TIME)


@dataclass(frozen=True)
class Lookout:
    tell: Callable[[str, float], object]
    """It gets a statement and the seconds to wait for it, and later an empty text."""
    endless: set[str]
    slowness: float

    def loading(self, statement: str, load: Callable[[], ErrorReply | None]) -> ErrorReply | None:
        if statement in self.endless:
            return ENDLESS
        self.tell(statement, 1.5 * SECONDS * self.slowness)
        try:
            return load()
        finally:
            self.tell("", 0)
