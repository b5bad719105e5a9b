"""Paired differences. Moves are evaluated on the same deals, so most of the variance cancels."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf, log, sqrt
from statistics import NormalDist, fmean

SIGNIFICANCE_LEVEL = 0.05
"""Family-wise error rate: the probability of a false positive over all the comparisons."""
ROLLOUT_PENALTY_FACTOR, EXACT_PENALTY_FACTOR = 0.2, 0.1
"""Approximate minimum mean advantage, in standard deviations of the paired differences.

Playing strength is highest near these values.
"""


@dataclass(frozen=True)
class PairedDifference:
    """Statistics of the per-deal differences between two moves' values."""

    mean: float
    standard_deviation: float
    sample_count: int

    def compute_margin(self, comparison_count: int) -> float:
        """Return the half-width of the confidence interval, or `inf` with fewer than 3 samples.

        `SIGNIFICANCE_LEVEL` is divided by `comparison_count` (the Bonferroni correction).
        """
        if self.sample_count < 3:
            return inf
        standard_error = self.standard_deviation / sqrt(self.sample_count)
        return (
            _approximate_t_quantile(
                1 - SIGNIFICANCE_LEVEL / 2 / comparison_count, self.sample_count - 1
            )
            * standard_error
        )

    def is_significant(self, comparison_count: int) -> bool:
        """Return whether the whole confidence interval is above 0."""
        return self.mean > self.compute_margin(comparison_count)

    def compute_penalized_mean(
        self, penalty_factor: float, move_count: int, comparison_count: int
    ) -> float:
        """Return `mean` minus a penalty for selection bias.

        The maximum of many noisy means is more biased than that of a few, so the penalty grows with
        `move_count`. It is capped at the margin, so a significant advantage stays positive.
        """
        return self.mean - min(
            penalty_factor * log(move_count) * self.standard_deviation,
            self.compute_margin(comparison_count),
        )


def compute_paired_difference(
    first_values: Sequence[float], second_values: Sequence[float]
) -> PairedDifference:
    """Return the statistics of `first_values` minus `second_values`, on the deals in both.

    >>> compute_paired_difference([5, 5, 5, 5], [2, 3, 4])
    PairedDifference(mean=2.0, standard_deviation=1.0, sample_count=3)
    """
    differences = [
        first - second for first, second in zip(first_values, second_values, strict=False)
    ]
    sample_count, mean = len(differences), fmean(differences)
    variance = sum((difference - mean) ** 2 for difference in differences) / max(
        1, sample_count - 1
    )
    return PairedDifference(mean, sqrt(variance), sample_count)


def _approximate_t_quantile(probability: float, degrees_of_freedom: int) -> float:
    """Return the `probability` quantile of Student's t, by Peizer and Pratt's formula.

    >>> round(_approximate_t_quantile(0.975, 5), 1), round(_approximate_t_quantile(0.9995, 10), 1)
    (2.6, 4.6)
    """
    normal_quantile = NormalDist().inv_cdf(probability)
    scale = (degrees_of_freedom - 5 / 6) / (
        degrees_of_freedom - 2 / 3 + 0.1 / degrees_of_freedom
    ) ** 2
    return sqrt(degrees_of_freedom * (exp(normal_quantile**2 * scale) - 1))
