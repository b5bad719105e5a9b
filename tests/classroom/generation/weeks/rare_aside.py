"""Twelve tasks of a first programming course, two on each of six themes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from trickfold.classroom import task

# Strings with a format


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()


def _is_time(text: str) -> bool:
    return (
        len(text) == 5
        and text[2] == ":"
        and _is_number(text[:2])
        and _is_number(text[3:])
        and int(text[:2]) < 24
        and int(text[3:]) < 60
    )


def _is_version(text: str) -> bool:
    return all(_is_number(part) and len(part) <= 4 for part in text.split("."))


@task(when=lambda time: _is_time(time))
def twelve_hour(time: str) -> str:
    """Rewrite a time given as HH:MM on the 24-hour clock for the 12-hour clock.

    >>> twelve_hour("15:45")
    '3:45 PM'
    """
    hour = int(time[:2])
    return f"{hour % 12 or 12}:{time[3:]} {'AM' if hour < 12 else 'PM'}"


@task(when=lambda a, b: _is_version(a) and _is_version(b))
def is_newer(a: str, b: str) -> bool:
    """Say whether version a comes after version b, counting missing parts as 0.

    >>> is_newer("2.1.3", "1.4")
    True
    """
    xs = [int(part) for part in a.split(".")]
    ys = [int(part) for part in b.split(".")]
    size = max(len(xs), len(ys))
    return xs + [0] * (size - len(xs)) > ys + [0] * (size - len(ys))


# Graphs


def _neighbours(edges: list[tuple[int, int]]) -> dict[int, set[int]]:
    near: dict[int, set[int]] = {}
    for a, b in edges:
        near.setdefault(a, set()).add(b)
        near.setdefault(b, set()).add(a)
    return near


def two_colourable(edges: list[tuple[int, int]]) -> bool:
    """Say whether two colours can paint the nodes so that the ends of every edge differ.

    >>> two_colourable([(1, 2), (2, 3)])
    True
    """
    near = _neighbours(edges)
    colour: dict[int, bool] = {}
    for start in near:
        if start in colour:
            continue
        colour[start] = True
        todo = [start]
        while todo:
            node = todo.pop()
            for other in near[node]:
                if other not in colour:
                    colour[other] = not colour[node]
                    todo.append(other)
                elif colour[other] == colour[node]:
                    return False
    return True


def terms_needed(before: list[tuple[int, int]]) -> int | None:
    """Give the fewest terms to take all courses named, where (a, b) puts a before b, or None.

    >>> terms_needed([(1, 2), (1, 3)])
    2
    """
    left = {course for pair in before for course in pair}
    terms = 0
    while left:
        blocked = {b for a, b in before if a in left}
        if blocked == left:
            return None
        left = blocked
        terms += 1
    return terms


# Calendars


def _days_before(month: int) -> int:
    return [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334][month - 1]


def due_day(
    start: Annotated[int, range(0, 365)],
    days: Annotated[int, range(0, 30)],
    holidays: list[int],
) -> int:
    """Give the day that is so many working days after start, where day 0 is a Monday.

    >>> due_day(0, 3, [2])
    4
    """
    day = start
    while days > 0:
        day += 1
        if day % 7 < 5 and day not in holidays:
            days -= 1
    return day


def mondays_so_far(
    new_year: Annotated[int, range(0, 7)],
    month: Annotated[int, range(1, 13)],
    day: Annotated[int, range(1, 29)],
) -> int:
    """Count the Mondays up to and including a date of a 365-day year, given its first weekday.

    Weekdays run from 0 for Monday to 6 for Sunday.

    >>> mondays_so_far(2, 2, 14)
    6
    """
    return sum((new_year + n) % 7 == 0 for n in range(_days_before(month) + day))


# Arithmetic


def prime_factors(n: Annotated[int, range(1, 10000)]) -> list[int]:
    """List the prime factors of n in rising order, each as often as it divides n.

    >>> prime_factors(60)
    [2, 2, 3, 5]
    """
    factors = []
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            factors.append(divisor)
            n //= divisor
        else:
            divisor += 1
    return factors + [n] if n > 1 else factors


def count_carries(a: Annotated[int, range(0, 100000)], b: Annotated[int, range(0, 100000)]) -> int:
    """Count the carries made when a and b are added in columns.

    >>> count_carries(128, 345)
    1
    """
    count = carry = 0
    while a or b:
        carry = (a % 10 + b % 10 + carry) // 10
        count += carry
        a //= 10
        b //= 10
    return count


# Trees


@dataclass(frozen=True)
class Leaf:
    pass


@dataclass(frozen=True)
class Node:
    left: Tree
    value: int
    right: Tree


Tree = Leaf | Node


def _height(tree: Tree) -> int:
    if isinstance(tree, Leaf):
        return 0
    return 1 + max(_height(tree.left), _height(tree.right))


def _mirror(tree: Tree) -> Tree:
    if isinstance(tree, Leaf):
        return tree
    return Node(_mirror(tree.right), tree.value, _mirror(tree.left))


def longest_path(tree: Tree) -> int:
    """Count the Nodes on the longest path between any two Nodes of the tree.

    >>> longest_path(Node(Node(Leaf(), 1, Leaf()), 2, Node(Leaf(), 3, Leaf())))
    3
    """
    if isinstance(tree, Leaf):
        return 0
    through = _height(tree.left) + 1 + _height(tree.right)
    return max(through, longest_path(tree.left), longest_path(tree.right))


def is_symmetric(tree: Tree) -> bool:
    """Say whether the tree is its own mirror image, in shape and in values.

    >>> is_symmetric(Node(Node(Leaf(), 4, Leaf()), 1, Node(Leaf(), 4, Leaf())))
    True
    """
    return tree == _mirror(tree)


# Lists of commands


@dataclass(frozen=True)
class Write:
    text: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


Edit = Write | Undo | Redo


def final_text(edits: list[Edit]) -> str:
    """Give the text left by the edits, where a Write ends the chance to redo what was undone.

    An Undo or a Redo with nothing to act on does nothing.

    >>> final_text([Write("a"), Write("b"), Undo(), Write("c")])
    'ac'
    """
    done: list[str] = []
    undone: list[str] = []
    for edit in edits:
        if isinstance(edit, Write):
            done.append(edit.text)
            undone = []
        elif isinstance(edit, Undo):
            if done:
                undone.append(done.pop())
        elif undone:
            done.append(undone.pop())
    return "".join(done)


@dataclass(frozen=True)
class Insert:
    cents: Annotated[int, range(1, 101)]


@dataclass(frozen=True)
class Buy:
    price: Annotated[int, range(1, 101)]


@dataclass(frozen=True)
class Refund:
    pass


Action = Insert | Buy | Refund


def vend(stock: Annotated[int, range(0, 10)], actions: list[Action]) -> tuple[int, int]:
    """Give a vending machine's final stock and credit, ignoring a Buy that lacks either.

    A Refund pays all the credit back.

    >>> vend(5, [Insert(50), Buy(30)])
    (4, 20)
    """
    credit = 0
    for action in actions:
        if isinstance(action, Insert):
            credit += action.cents
        elif isinstance(action, Refund):
            credit = 0
        elif stock > 0 and credit >= action.price:
            stock -= 1
            credit -= action.price
    return stock, credit
