"""Closures and streams."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Generic, TypeVar

from returns.maybe import Maybe, Nothing, Some

from trickfold.classroom import task

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")


@dataclass(frozen=True)
class Cons(Generic[A]):
    """An endless stream: its first item, and a function that gives the rest."""

    head: A
    tail: Callable[[], Cons[A]]


def repeated(f: Callable[[A], A], times: Annotated[int, range(12)]) -> Callable[[A], A]:
    """The function that applies f so many times."""
    return lambda x: reduce(lambda value, _: f(value), range(times), x)


def curried(f: Callable[[A, B], C]) -> Callable[[A], Callable[[B], C]]:
    return lambda a: lambda b: f(a, b)


def chained(steps: list[Callable[[A], A]]) -> Callable[[A], A]:
    """The function that applies each step, the first step first."""
    return lambda x: reduce(lambda value, step: step(value), steps, x)


def extended(lookup: Callable[[str], Maybe[A]], name: str, value: A) -> Callable[[str], Maybe[A]]:
    """The lookup in which the name has this value, and the others are as they were."""
    return lambda asked: Some(value) if asked == name else lookup(asked)


@task(curried=True)
def first_answer(f: Callable[[A], Maybe[B]], items: list[A]) -> Maybe[B]:
    return next((answer for answer in map(f, items) if answer != Nothing), Nothing)


def all_of(tests: list[Callable[[A], bool]]) -> Callable[[A], bool]:
    return lambda x: all(test(x) for test in tests)


def iterated(f: Callable[[A], A], first: A) -> Cons[A]:
    """first, f(first), f(f(first)) and so on."""
    return Cons(first, lambda: iterated(f, f(first)))


@task(when=lambda stream, count: count >= 0)
def taken(stream: Cons[A], count: int) -> list[A]:
    return [stream.head, *taken(stream.tail(), count - 1)] if count else []


def kept(test: Callable[[A], bool], stream: Cons[A]) -> Cons[A]:
    """The items that pass the test."""
    if test(stream.head):
        return Cons(stream.head, lambda: kept(test, stream.tail()))
    return kept(test, stream.tail())


def interleaved(first: Cons[A], second: Cons[A]) -> Cons[A]:
    """An item from each in turn."""
    return Cons(first.head, lambda: interleaved(second, first.tail()))


def running_totals(stream: Cons[int]) -> Cons[int]:
    rest = stream.tail
    return Cons(stream.head, lambda: running_totals(Cons(stream.head + rest().head, rest().tail)))


@task(when=lambda f, low, high, strips: strips > 0)
def area(f: Callable[[float], float], low: float, high: float, strips: int) -> float:
    """The integral by so many strips, each as high as f is at its middle."""
    width = (high - low) / strips
    return width * sum(f(low + (strip + 0.5) * width) for strip in range(strips))
