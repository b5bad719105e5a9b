"""A dictionary, whose keys are ints."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from trickfold.classroom import abstract, task

V = TypeVar("V")


class Absent(Exception):
    pass


@abstract
@dataclass(frozen=True)
class Dict(Generic[V]):
    pairs: dict[int, V]


@task(sml_val=True)
def empty() -> Dict[V]:
    return Dict({})


def insert(d: Dict[V], key: int, value: V) -> Dict[V]:
    return Dict({**d.pairs, key: value})


def find(d: Dict[V], key: int) -> V | None:
    return d.pairs.get(key)


def remove(d: Dict[V], key: int) -> Dict[V]:
    if key not in d.pairs:
        raise Absent
    return Dict({other: value for other, value in d.pairs.items() if other != key})


@task(any_order=True)
def keys(d: Dict[V]) -> list[int]:
    return list(d.pairs)
