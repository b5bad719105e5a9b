"""Tasks on which a mistake may show on few inputs."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Annotated

from trickfold.classroom import task


def is_leap(year: Annotated[int, range(1583, 3000)]) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def _days_in(year, month):
    if month == 2:
        return 29 if is_leap(year) else 28
    return 30 if month in (4, 6, 9, 11) else 31


@task(when=lambda y, m, d: y >= 1600 and 1 <= m <= 12 and 1 <= d <= _days_in(y, m))
def next_day(year: int, month: int, day: int) -> tuple[int, int, int]:
    """
    >>> next_day(2021, 3, 14)
    (2021, 3, 15)
    """
    if day < _days_in(year, month):
        return year, month, day + 1
    return (year + 1, 1, 1) if month == 12 else (year, month + 1, 1)


@task(when=lambda text: re.fullmatch(r"\d{4}-\d\d-\d\d", text))
def is_date(text: str) -> bool:
    """
    >>> is_date("2024-05-17")
    True
    """
    year, month, day = map(int, text.split("-"))
    return 1 <= month <= 12 and 1 <= day <= _days_in(year, month)


def is_isbn(text: str) -> bool:
    """
    >>> is_isbn("0-306-40615-2")
    True
    """
    signs = text.replace("-", "")
    if len(signs) != 10 or not signs[:9].isdigit() or signs[9] not in "0123456789X":
        return False
    values = [10 if sign == "X" else int(sign) for sign in signs]
    return sum(value * (10 - place) for place, value in enumerate(values)) % 11 == 0


def is_address(text: str) -> bool:
    """
    >>> is_address("192.168.0.1")
    True
    """
    parts = text.split(".")
    return len(parts) == 4 and all(
        part.isdigit() and int(part) <= 255 and (part == "0" or part[0] != "0") for part in parts
    )


def rot13(s: str) -> str:
    def turned(letter):
        if not letter.isalpha():
            return letter
        first = ord("a") if letter.islower() else ord("A")
        return chr(first + (ord(letter) - first + 13) % 26)

    return "".join(map(turned, s))


def is_pangram(text: str) -> bool:
    """
    >>> is_pangram("the quick brown fox jumps over the lazy dog")
    True
    """
    return set("abcdefghijklmnopqrstuvwxyz") <= set(text.lower())


def calculate(text: str) -> int | None:
    """Reverse Polish, over single digits."""
    stack = []
    for sign in text:
        if sign.isdigit():
            stack.append(int(sign))
        elif sign in "+-*" and len(stack) >= 2:
            b, a = stack.pop(), stack.pop()
            stack.append(a + b if sign == "+" else a - b if sign == "-" else a * b)
        else:
            return None
    return stack[0] if len(stack) == 1 else None


def is_balanced(text: str) -> bool:
    opened = []
    for sign in text:
        if sign in "([":
            opened.append(sign)
        elif sign in ")]" and (not opened or opened.pop() + sign not in ("()", "[]")):
            return False
    return not opened


def reachable(edges: list[tuple[int, int]], a: int, b: int) -> bool:
    seen = [a]
    for node in seen:
        seen += [end for start, end in edges if start == node and end not in seen]
    return b in seen


def has_cycle(edges: list[tuple[int, int]]) -> bool:
    return any(reachable(edges, end, start) for start, end in edges)


@task(when=lambda n: n >= 0)
def ordinal(n: int) -> str:
    if n % 100 in (11, 12, 13):
        return f"{n}th"
    return f"{n}" + {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")


@task(when=lambda n: n >= 0)
def eights(n: int) -> int:
    """
    >>> eights(88888888)
    8
    """
    return str(n).count("8")


def is_right_triangle(a: int, b: int, c: int) -> bool:
    """
    >>> is_right_triangle(3, 4, 5)
    True
    """
    low, middle, high = sorted((a, b, c))
    return low > 0 and low * low + middle * middle == high * high


@task(when=lambda xs: xs)
def largest(xs: list[int]) -> int:
    return max(xs)


def count(words: list[str]) -> int:
    return len(words)


@dataclass(frozen=True)
class Leaf: ...


@dataclass(frozen=True)
class Node:
    left: Tree
    key: int
    right: Tree


Tree = Leaf | Node


def _height(tree):
    return 0 if tree == Leaf() else 1 + max(_height(tree.left), _height(tree.right))


def is_even(tree: Tree) -> bool:
    """Whether the heights of every node's two sides differ by at most one."""
    if tree == Leaf():
        return True
    is_close = abs(_height(tree.left) - _height(tree.right)) <= 1
    return is_close and is_even(tree.left) and is_even(tree.right)


def diameter(tree: Tree) -> int:
    if tree == Leaf():
        return 0
    through = _height(tree.left) + _height(tree.right)
    return max(through, diameter(tree.left), diameter(tree.right))


@dataclass(frozen=True)
class Type:
    text: str


@dataclass(frozen=True)
class Undo: ...


@dataclass(frozen=True)
class Redo: ...


Command = Type | Undo | Redo


def edited(commands: list[Command]) -> str:
    done, undone = [], []
    for command in commands:
        match command:
            case Type(text):
                done, undone = [*done, text], []
            case Undo() if done:
                undone.append(done.pop())
            case Redo() if undone:
                done.append(undone.pop())
    return "".join(done)
