"""Sets of any type that has an order."""

from dataclasses import dataclass

from trickfold.classroom import Settings, abstract, task

SETTINGS = Settings(support=("order.sml",), sml_structure="MakeSet (IntOrder)")


@abstract
@dataclass(frozen=True)
class Set:
    members: frozenset[int]


@task(sml_val=True)
def empty() -> Set:
    return Set(frozenset())


def add(s: Set, item: int) -> Set:
    return Set(s.members | {item})


def member(s: Set, item: int) -> bool:
    return item in s.members


def delete(s: Set, item: int) -> Set:
    return Set(s.members - {item})


def union(one: Set, other: Set) -> Set:
    return Set(one.members | other.members)


def split(s: Set, pivot: int) -> tuple[Set, Set]:
    """Those below the pivot, and the rest."""
    below = frozenset(item for item in s.members if item < pivot)
    return Set(below), Set(s.members - below)


def ascending(s: Set) -> list[int]:
    return sorted(s.members)
