from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_A = TypeVar("_A")
_B = TypeVar("_B")

def map(f: Callable[[_A], _B]) -> Callable[[Iterable[_A]], Iterator[_B]]: ...
