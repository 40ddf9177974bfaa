"""The criteria beyond the course's entropy, as the textbook writes them.

`growing/running.py` has the form in which each runs. A subclass runs as it is written.
"""

from collections.abc import Sequence

from decision_tree_class import CountTable, Criterion, Entropy

__all__ = ["CountTable", "Criterion", "Entropy", "Gini", "Pairwise", "Variance"]


class Gini(Criterion):
    """The chance that two examples drawn at random differ in class."""

    def impurity(self, counts: Sequence[float]) -> float:
        total = sum(counts)
        return 1 - sum((count / total) ** 2 for count in counts) if total else 0.0


class Pairwise(Gini):
    """The sum of p(x) * p(y) over the unordered pairs of different classes."""

    def impurity(self, counts: Sequence[float]) -> float:
        return super().impurity(counts) / 2


class Variance(Criterion):
    """For a number. In place of class counts, a set has its weight, its sum and its sum of squares.

    >>> Variance().impurity((2, 1 + 3, 1 + 9))
    1.0
    """

    def impurity(self, counts: Sequence[float]) -> float:
        weight, total, squares = counts
        return max(0.0, squares / weight - (total / weight) ** 2) if weight else 0.0

    def remainder(self, table: CountTable) -> float:
        weight = sum(line[0] for line in table)
        return sum(line[0] / weight * self.impurity(line) for line in table if line[0])
