"""Solutions to twelve first-year exercises."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from trickfold.classroom import task


@dataclass(frozen=True)
class Node:
    left: Node | None
    value: int
    right: Node | None


@dataclass(frozen=True)
class Push:
    value: int


@dataclass(frozen=True)
class Subtract:
    pass


@dataclass(frozen=True)
class Swap:
    pass


@dataclass(frozen=True)
class Write:
    text: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


def _digits(text: str) -> bool:
    return text != "" and all(c in "0123456789" for c in text)


def _neighbours(edges: list[tuple[int, int]]) -> dict[int, list[int]]:
    result: dict[int, list[int]] = {}
    for a, b in edges:
        result.setdefault(a, []).append(b)
        result.setdefault(b, []).append(a)
    return result


def _days_in(month: int) -> int:
    return [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1]


def _nodes(tree: Node | None) -> list[Node]:
    found = [] if tree is None else [tree]
    for node in found:
        found.extend(c for c in (node.left, node.right) if c is not None)
    return found


def _height(tree: Node | None) -> int:
    level = [] if tree is None else [tree]
    height = 0
    while level:
        height += 1
        level = [c for n in level for c in (n.left, n.right) if c is not None]
    return height


def parse_time(text: str) -> int | None:
    """Minutes since midnight for a 24-hour HH:MM time, or None if it is invalid.

    >>> parse_time("09:30")
    570
    """
    if len(text) != 5 or text[2] != ":":
        return None
    if not _digits(text[:2]) or not _digits(text[3:]):
        return None
    hours, minutes = int(text[:2]), int(text[3:])
    if hours > 23 or minutes > 59:
        return None
    return hours * 60 + minutes


def split_fields(line: str) -> list[str]:
    """Split at commas outside double quotes, and drop the quotes.

    Inside quotes, two quotes in a row stand for one quote character.

    >>> split_fields('a,"b,c"')
    ['a', 'b,c']
    """
    fields = [""]
    quoted = False
    i = 0
    while i < len(line):
        if quoted and line[i : i + 2] == '""':
            fields[-1] += '"'
            i += 1
        elif line[i] == '"':
            quoted = not quoted
        elif line[i] == "," and not quoted:
            fields.append("")
        else:
            fields[-1] += line[i]
        i += 1
    return fields


def fewest_hops(edges: list[tuple[int, int]], start: int, goal: int) -> int | None:
    """Length of the shortest undirected path, or None if there is no path.

    >>> fewest_hops([(1, 2), (2, 3)], 1, 3)
    2
    """
    near = _neighbours(edges)
    distance = {start: 0}
    queue = [start]
    for node in queue:
        for other in near.get(node, []):
            if other not in distance:
                distance[other] = distance[node] + 1
                queue.append(other)
    return distance.get(goal)


def two_colourable(edges: list[tuple[int, int]]) -> bool:
    """Whether two colours can give the ends of every edge different colours."""
    near = _neighbours(edges)
    colour: dict[int, bool] = {}
    for start in near:
        if start not in colour:
            colour[start] = True
            queue = [start]
            for node in queue:
                for other in near[node]:
                    if other not in colour:
                        colour[other] = not colour[node]
                        queue.append(other)
    return all(colour[a] != colour[b] for a, b in edges)


@task(when=lambda month, day: day <= _days_in(month))
def week_number(month: Annotated[int, range(1, 13)], day: Annotated[int, range(1, 32)]) -> int:
    """Week of a date in a 365-day year that starts on a Wednesday.

    1 January is in week 1, and a new week starts each Monday.

    >>> week_number(1, 15)
    3
    """
    before = sum(_days_in(m) for m in range(1, month)) + day - 1
    return (before + 2) // 7 + 1


@task(when=lambda meetings: all(0 <= a < b <= 1440 for a, b in meetings))
def busy_minutes(meetings: list[tuple[int, int]]) -> int:
    """How many minutes of the day are in at least one (start, end) meeting.

    >>> busy_minutes([(60, 120), (90, 150)])
    90
    """
    total = 0
    reached = 0
    for start, end in sorted(meetings):
        if end > reached:
            total += end - max(start, reached)
            reached = end
    return total


@task(when=lambda n: n >= 0)
def factorial_zeros(n: int) -> int:
    """The number of zeros at the end of n factorial.

    >>> factorial_zeros(10)
    2
    """
    total = 0
    while n > 0:
        n //= 5
        total += n
    return total


@task(when=lambda minutes: minutes >= 0)
def parking_fee(minutes: int) -> int:
    """Stays of up to 20 minutes are free. Others cost 3 for each hour started.

    Each 24 hours, counted from arrival, costs at most 25.

    >>> parking_fee(90)
    6
    """
    if minutes <= 20:
        return 0
    days, rest = divmod(minutes, 1440)
    return days * 25 + min(25, (rest + 59) // 60 * 3)


def is_balanced(tree: Node | None) -> bool:
    """Whether the heights of every node's two subtrees differ by at most one."""
    return all(abs(_height(n.left) - _height(n.right)) <= 1 for n in _nodes(tree))


def is_search_tree(tree: Node | None) -> bool:
    """Whether each value is above all those to its left and below all those to its right."""
    for node in _nodes(tree):
        if any(n.value >= node.value for n in _nodes(node.left)):
            return False
        if any(n.value <= node.value for n in _nodes(node.right)):
            return False
    return True


Command = Push | Subtract | Swap


def run_stack(commands: list[Command]) -> list[int]:
    """The final stack, bottom first. A command that lacks two values does nothing.

    Subtract takes the top value from the one below. Swap exchanges the top two.

    >>> run_stack([Push(5), Push(3), Subtract()])
    [2]
    """
    stack: list[int] = []
    for command in commands:
        if isinstance(command, Push):
            stack.append(command.value)
        elif len(stack) >= 2:
            top, below = stack.pop(), stack.pop()
            if isinstance(command, Subtract):
                stack.append(below - top)
            else:
                stack += [top, below]
    return stack


Instruction = Write | Undo | Redo


def edit(commands: list[Instruction]) -> str:
    """The final text. Each Write is one step, and leaves nothing to redo.

    Undo and Redo do nothing when there is no step to undo or redo.

    >>> edit([Write("a"), Write("b"), Undo()])
    'a'
    """
    done: list[str] = []
    undone: list[str] = []
    for command in commands:
        if isinstance(command, Write):
            done.append(command.text)
            undone = []
        elif isinstance(command, Undo):
            if done:
                undone.append(done.pop())
        elif undone:
            done.append(undone.pop())
    return "".join(done)
