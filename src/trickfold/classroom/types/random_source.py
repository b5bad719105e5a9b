"""The random source for generating one test case. A seed gives the same case on every platform.

Bugs often need related values: a card that is in the pile, or an int equal to the pile's length or
score. So a case reuses its own values, and derives ints from them and from the reference solution.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol

from trickfold.classroom.types.values import EncodedValue

MAX_CASE_SIZE = 8
"""The maximum size parameter of an ordinary test case."""


class Generatable(Protocol):
    """The part of `TypeDescriptor` that generation needs."""

    @property
    def generate(self) -> Callable[[RandomSource, int], EncodedValue]: ...

    @property
    def suggest_ints(self) -> Callable[[RandomSource, Any], Any]: ...


@dataclass(frozen=True)
class SolutionConstants:
    """The ints, strings and lengths on which a solution's behaviour depends."""

    ints: tuple[int, ...] = ()
    lengths: tuple[int, ...] = ()
    strings: tuple[str, ...] = ()
    float_deltas: tuple[float, ...] = ()
    """Small differences between floats, on either side of each tolerance in the solution."""
    compute_metrics: Callable[[Any, Any], list[int]] = lambda descriptor, encoded: []
    """Returns the results of the exercise's int-valued functions on an encoded value."""
    compared: tuple[tuple[Any, Any], ...] = ()
    """The pairs of ints or strings that the solution compared on the case being mutated."""


@dataclass
class RandomSource:
    """The random generator, settings and state for generating one test case."""

    random: Random
    constants: SolutionConstants = SolutionConstants()
    reuse_probability: float = 0.0
    """The probability of reusing a value that the case already contains."""
    int_bound: int = 0
    """The maximum magnitude of ints in a large-int case, or 0 in any other case."""
    forced_length: int = 0
    """The length of the outermost lists in a long-list case, or 0 in any other case."""
    is_dense: bool = False
    """Whether lists and strings use only two distinct elements, so that patterns repeat."""
    depth: int = 0
    """The nesting depth of the value being generated."""
    generated_values: dict[Generatable, list[Any]] = field(default_factory=dict)
    preferred_tags: dict[str, list[int]] = field(default_factory=dict)

    def generate_float(self) -> float:
        """Return a uniform random float in `[0, 1)`."""
        return self.random.random()  # the only method that is stable across Python versions

    def choose[T](self, options: Sequence[T]) -> T:
        return options[int(self.generate_float() * len(options))]

    def generate_int(self, low: int, high: int) -> int:
        """Return a uniform random int from `low` to `high`, inclusive."""
        return low + int(self.generate_float() * (high - low + 1))

    def permute[T](self, items: Sequence[T]) -> list[T]:
        """Return a new list of `items` in random order."""
        return sorted(items, key=lambda _: self.generate_float())

    def generate_value(self, descriptor: Generatable, size: int) -> EncodedValue:
        """Return an encoded value of type `descriptor`, either new or reused from this case."""
        previous = self.generated_values.setdefault(descriptor, [])
        if previous and self.generate_float() < self.reuse_probability:
            reused: EncodedValue = self.choose(previous)
            return reused
        self.depth += 1
        encoded = descriptor.generate(self, size)
        self.depth -= 1
        previous.append(encoded)
        return encoded

    @property
    def is_argument(self) -> bool:
        """Whether the value being generated is a top-level argument, not a part of one."""
        return self.depth == 1

    def generate_length(self, size: int) -> int:
        """Return a collection length for the size parameter `size`."""
        if self.forced_length and self.is_argument:
            return self.forced_length
        if self.constants.lengths and size == MAX_CASE_SIZE:
            return max(0, self.choose(self.constants.lengths) + self.choose((-1, 0, 0, 1)))
        return self.generate_int(size // 3, size)

    def choose_preferred_tag(self, type_name: str, tag_count: int) -> int:
        """Return a tag below `tag_count` from this case's random subset for `type_name`.

        Restricting each case to a subset of constructors (swarm testing) produces rare sequences.
        """
        if type_name not in self.preferred_tags:
            preferred = self.permute(range(tag_count))[
                : self.generate_int(min(2, tag_count), 2 * tag_count)
            ]
            self.preferred_tags[type_name] = preferred
        return self.choose(self.preferred_tags[type_name])

    def suggest_ints(self) -> Iterator[int]:
        """Yield the ints that the values generated so far suggest."""
        for descriptor, encoded_values in list(self.generated_values.items()):
            if encoded_values:
                yield from descriptor.suggest_ints(self, self.choose(encoded_values[-3:]))
                metrics = self.constants.compute_metrics(descriptor, encoded_values[-1])
                yield from metrics + metrics
