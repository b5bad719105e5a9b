"""A priority queue, which holds its own comparison. Of equal items, the earliest comes first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from trickfold.classroom import Order, abstract

A = TypeVar("A")


class Empty(Exception):
    pass


@abstract
@dataclass(frozen=True)
class Heap(Generic[A]):
    compare: Callable[[A, A], Order]
    items: tuple[A, ...]


def new(compare: Callable[[A, A], Order]) -> Heap[A]:
    return Heap(compare, ())


def insert(heap: Heap[A], item: A) -> Heap[A]:
    place = sum(heap.compare(item, other) is not Order.LESS for other in heap.items)
    return Heap(heap.compare, (*heap.items[:place], item, *heap.items[place:]))


def least(heap: Heap[A]) -> A:
    if not heap.items:
        raise Empty
    return heap.items[0]


def without_least(heap: Heap[A]) -> Heap[A] | None:
    return Heap(heap.compare, heap.items[1:]) if heap.items else None


def count(heap: Heap[A]) -> int:
    return len(heap.items)
