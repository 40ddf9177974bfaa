"""The statistics that an audit needs, with the standard library alone."""

from collections.abc import Sequence
from math import erfc, exp, lgamma, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(hits: int, rows: int) -> tuple[float, float]:
    """A 95% interval for a rate, which stays sound for few rows and for rates near 0 or 1."""
    middle = (hits + _Z**2 / 2) / (rows + _Z**2)
    half = _Z * sqrt(hits * (rows - hits) / rows + _Z**2 / 4) / (rows + _Z**2)
    return max(0.0, middle - half), min(1.0, middle + half)


def fisher_p(hits: int, rows: int, all_hits: int, all_rows: int) -> float:
    """Fisher's exact test of one group against the rest: twice the smaller tail."""

    def log_choose(n: int, k: int) -> float:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)

    if hits * all_rows >= all_hits * rows:
        tail = range(hits, min(rows, all_hits) + 1)
    else:
        tail = range(hits, max(0, rows + all_hits - all_rows) - 1, -1)
    total = 0.0
    for count in tail:
        ways = log_choose(all_hits, count) + log_choose(all_rows - all_hits, rows - count)
        total += (chance := exp(ways - log_choose(all_rows, rows)))
        if chance <= total * 1e-17:  # The terms only fall from here.
            break
    return min(1.0, 2 * total)


def mean_interval(mean: float, variance: float, rows: int) -> tuple[float, float]:
    """A 95% interval, by the normal curve."""
    half = _Z * sqrt(variance / rows)
    return mean - half, mean + half


def permutation_p(excess: float, rows: int, variance: float, all_rows: int) -> float:
    """The chance that so many rows, drawn at random from all, have a mean this far from theirs.

    The variance of that mean is exact, and its distribution is taken to be normal.
    """
    spread = variance / rows * (all_rows - rows) / (all_rows - 1)
    return erfc(abs(excess) / sqrt(2 * spread)) if spread > 0 else 1.0


def association(table: Sequence[Sequence[int]]) -> tuple[float, float]:
    """Cramer's V, from 0 for unrelated to 1 for interchangeable, and its chi-squared p-value."""
    rows = [row for row in table if any(row)]
    columns = [sum(column) for column in zip(*rows, strict=True)]
    total, width = sum(columns), sum(map(bool, columns))
    if (freedom := (len(rows) - 1) * (width - 1)) < 1:
        return 0.0, 1.0
    shares = (
        count**2 / (sum(row) * column)
        for row in rows
        for count, column in zip(row, columns, strict=True)
        if count
    )
    statistic = max(0.0, total * (sum(shares) - 1))
    spread = 2 / (9 * freedom)  # Wilson and Hilferty: its cube root is nearly normal.
    p = 1 - NormalDist(1 - spread, sqrt(spread)).cdf((statistic / freedom) ** (1 / 3))
    beyond_chance = max(0.0, statistic - freedom)  # Many values alone would raise V.
    return sqrt(beyond_chance / total / (min(len(rows), width) - 1)), p
