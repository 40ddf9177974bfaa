# criteria.py
"""How mixed a set of examples is, and how much a test unmixes it.

For N examples, n of each class, so that p = n / N:

    entropy  = -sum(p * log2(p))  = (N * log2(N) - sum(n * log2(n))) / N
    Gini     = 1 - sum(p * p)     = (N - sum(n * n) / N) / N
    pairwise = Gini / 2

The code uses the right-hand forms. They are sums of one term for each class, so when the search
for a threshold moves an example to the other side, only one term changes.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import log2

from attrs import frozen

from leafrule_engine.runtime.switch import helper

EPSILON = 1e-6  # Weights and gains that differ by less are equal, as in Weka.
ENTROPY, GINI, PAIRWISE = range(3)  # Compiled code knows a criterion by its number.

CountTable = Sequence[Sequence[float]]  # One line for each branch, one count for each class.


@helper
def x_log_x(x: float) -> float:
    """x * log2(x), which tends to 0 as x does."""
    return x * log2(x) if x >= EPSILON else 0.0


@helper
def term(measure: int, count: float) -> float:
    """What a count adds to the sum."""
    return x_log_x(count) if measure == ENTROPY else count * count


@helper
def weighted_impurity(measure: int, total: float, total_term: float, class_terms: float) -> float:
    """N times the impurity, from N, its own term, and the sum of the classes' terms."""
    if measure == ENTROPY:
        return total_term - class_terms
    gini = (total_term - class_terms) / total if total >= EPSILON else 0.0
    return gini if measure == GINI else gini / 2


class Criterion(ABC):
    """Scores a table of counts.

    >>> round(Entropy().gain([(63, 6), (7, 24)]), 4)
    0.3483
    """

    @property
    @abstractmethod
    def measure(self) -> int:
        """Which formula to use."""

    @property
    def name(self) -> str:
        return ("entropy", "Gini", "pairwise impurity")[self.measure]

    def impurity(self, counts: Sequence[float]) -> float:
        """How mixed a set with these class counts is. It is 0 if there is only one class."""
        total = sum(counts)
        if total == 0:
            return 0.0
        terms = sum(term(self.measure, count) for count in counts)
        return weighted_impurity(self.measure, total, term(self.measure, total), terms) / total

    def remainder(self, table: CountTable) -> float:
        """The impurity left after a test: each branch's, weighted by its share of the examples."""
        total = sum(map(sum, table))
        return sum(sum(branch) / total * self.impurity(branch) for branch in table if sum(branch))

    def gain(self, table: CountTable) -> float:
        """The impurity before a test, less the remainder."""
        before = [sum(one_class) for one_class in zip(*table, strict=True)]
        return self.impurity(before) - self.remainder(table)


@frozen
class Entropy(Criterion):
    """The bits needed to name an example's class. Its gain is the information gain."""

    measure = ENTROPY


@frozen
class Gini(Criterion):
    """The chance that two examples drawn at random differ in class."""

    measure = GINI


@frozen
class Pairwise(Criterion):
    """The sum of p(x) * p(y) over the unordered pairs of different classes."""

    measure = PAIRWISE
