"""A queue: first in, first out."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from trickfold.classroom import abstract, task

A = TypeVar("A")


@abstract
@dataclass(frozen=True)
class Queue(Generic[A]):
    items: tuple[A, ...]


@task(sml_val=True)
def empty() -> Queue[A]:
    return Queue(())


def push(queue: Queue[A], item: A) -> Queue[A]:
    return Queue((*queue.items, item))


def pop(queue: Queue[A]) -> tuple[A, Queue[A]] | None:
    return (queue.items[0], Queue(queue.items[1:])) if queue.items else None


def size(queue: Queue[A]) -> int:
    return len(queue.items)


def join(front: Queue[A], back: Queue[A]) -> Queue[A]:
    return Queue(front.items + back.items)


def to_list(queue: Queue[A]) -> list[A]:
    return list(queue.items)
