"""Recursion on lists and numbers."""

from typing import TypeVar

from trickfold.classroom import Char, task

A = TypeVar("A")
B = TypeVar("B")
MONTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


@task(when=lambda n: n >= 0)
def digit_sum(n: int) -> int:
    """The sum of the decimal digits."""
    return sum(map(int, str(n)))


@task(when=lambda n: n >= 0)
def fibonacci(n: int) -> int:
    """0, 1, 1, 2, 3, 5 and so on."""
    low, high = 0, 1
    for _ in range(n):
        low, high = high, low + high
    return low


@task(when=lambda year: year > 0)
def is_leap(year: int) -> bool:
    """By the Gregorian calendar."""
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


@task(when=lambda day: 1 <= day <= 365)
def month_of(day: int) -> int:
    """The month, from 1, that holds this day of a common year."""
    return next(month for month in range(1, 13) if sum(MONTHS[:month]) >= day)


@task(when=lambda n: n >= 0)
def is_prime(n: int) -> bool:
    return n > 1 and all(n % k for k in range(2, int(n**0.5) + 1))


@task(when=lambda words, n: 0 <= n < len(words))
def nth(words: list[str], n: int) -> str:
    return words[n]


def without_repeats(items: list[A]) -> list[A]:
    """The first copy of each item, in order."""
    return list(dict.fromkeys(items))


def paired(lefts: list[A], rights: list[B]) -> list[tuple[A, B]]:
    """As many pairs as the shorter list allows."""
    return list(zip(lefts, rights, strict=False))


@task(when=lambda left, right: left == sorted(left) and right == sorted(right))
def merged(left: list[int], right: list[int]) -> list[int]:
    """Two sorted lists as one."""
    return sorted(left + right)


def largest(items: list[int]) -> int | None:
    return max(items, default=None)


def occurrences(letter: Char, text: str) -> int:
    return text.count(letter)


@task(when=lambda marks: marks)
def mean(marks: list[float]) -> float:
    return sum(marks) / len(marks)
