"""A tally is a monoid: `Tally()` is the identity, and `+` is associative.

It stores only integer counts, so the grouping of additions cannot introduce rounding differences.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf, sqrt

from toolz import concat, frequencies, merge_with

from trickfold.files.text import a_few

type Value = float | str
type Measures = Mapping[str, Value]

Z_95 = 1.959964  # the two-sided 95% critical value of the standard normal distribution


@dataclass(frozen=True)
class Estimate:
    """A point estimate, `value`, and its 95% confidence interval from `low` to `high`."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (
            format(number, spec or ".2f") for number in (self.value, self.low, self.high)
        )
        return f"{value} ({low} to {high})"

    def __str__(self) -> str:
        return format(self)


@dataclass(frozen=True)
class Tally:
    """The frequency of each value of each measure.

    >>> both = Tally.of([{"tricks": 7}, {"tricks": 9}]) + Tally.of([{"tricks": 9}])
    >>> both.histogram("tricks")
    {7: 1, 9: 2}
    """

    counts: frozenset[tuple[tuple[str, Value], int]] = frozenset()

    @staticmethod
    def of(hands: Iterable[Measures]) -> Tally:
        """Return the tally of `hands`, which has one mapping of measures per hand."""
        return Tally(frozenset(frequencies(concat(hand.items() for hand in hands)).items()))

    def __add__(self, other: Tally) -> Tally:
        return Tally(frozenset(merge_with(sum, dict(self.counts), dict(other.counts)).items()))

    def __str__(self) -> str:
        """Return a line per measure: its mean, or the proportions of its most frequent strings.

        >>> print(Tally.of([{"tricks": 7, "moon": "no"}, {"tricks": 9, "moon": "no"}]))
        moon    no 100%
        tricks  mean 8.00 (6.04 to 9.96), from 7 to 9
        """
        width = max(map(len, self.measures), default=0)
        lines = (
            f"{measure:{width}}  {self._summarize_measure(measure)}" for measure in self.measures
        )
        return "\n".join(lines) or "Nothing has been counted"

    def _summarize_measure(self, measure: str) -> str:
        counts = self.histogram(measure)
        if not any(isinstance(value, str) for value in counts):
            return f"mean {self.mean(measure)}, from {min(counts)} to {max(counts)}"
        values_by_frequency = sorted(counts, key=lambda value: -counts[value])
        shares = [
            f"{value} {counts[value] / sum(counts.values()):.0%}" for value in values_by_frequency
        ]
        return a_few(shares, 4)

    @property
    def measures(self) -> tuple[str, ...]:
        """The sorted names of the measures."""
        return tuple(sorted({name for (name, _), _ in self.counts}))

    def histogram(self, measure: str) -> dict[Value, int]:
        """Return the count of each value of `measure`, sorted by value.

        Raise `KeyError` if `measure` is not in the tally.
        """
        value_counts = sorted(
            (value, count) for (name, value), count in self.counts if name == measure
        )
        if not value_counts:
            raise KeyError(f"there is no measure {measure!r}, only {', '.join(self.measures)}")
        return dict(value_counts)

    def mean(self, measure: str) -> Estimate:
        """Return the mean of `measure`. Raise `TypeError` if it is not numeric.

        The confidence interval is the normal approximation, which needs several hundred hands.
        """
        counts = self.histogram(measure)
        numbers = [(value, count) for value, count in counts.items() if not isinstance(value, str)]
        if len(numbers) < len(counts):
            raise TypeError(f"{measure!r} is not a number, so it has shares and no mean")
        sample_size, total, sum_of_squares = (
            sum(count * value**power for value, count in numbers) for power in (0, 1, 2)
        )
        scaled_variance = max(0, sample_size * sum_of_squares - total**2)
        margin = (
            Z_95 * sqrt(scaled_variance / (sample_size - 1)) / sample_size
            if sample_size > 1
            else inf
        )
        return Estimate(
            total / sample_size, total / sample_size - margin, total / sample_size + margin
        )

    def share(self, measure: str, value: Value) -> Estimate:
        """Return the proportion of hands in which `measure` equals `value`.

        The confidence interval is the Wilson score interval, which is accurate for rare events too.
        """
        counts = self.histogram(measure)
        sample_size, match_count = sum(counts.values()), counts.get(value, 0)
        centre = match_count + Z_95**2 / 2
        margin = Z_95 * sqrt(match_count * (sample_size - match_count) / sample_size + Z_95**2 / 4)
        low, high = ((centre + sign * margin) / (sample_size + Z_95**2) for sign in (-1, 1))
        return Estimate(match_count / sample_size, max(0.0, low), min(1.0, high))
