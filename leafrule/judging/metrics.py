"""The figures of an evaluation. A row counts by its weight, and not at all without a target."""

from math import sqrt

from attrs import frozen

from leafrule.judging.ranking import ClassRanking


@frozen
class Evaluation:
    """For classes: figures from a confusion matrix, and how well one class's rows are ranked."""

    classes: tuple[str, ...]
    matrix: tuple[tuple[float, ...], ...]  # By actual class, then by predicted class.
    baseline: float  # What always naming the training rows' commonest class gets right.
    ranking: ClassRanking | None = None
    costs: tuple[float, ...] = ()  # Of getting a row of each class wrong, if they were given.

    @property
    def total(self) -> float:
        return sum(map(sum, self.matrix))

    @property
    def correct(self) -> float:
        return sum(row[place] for place, row in enumerate(self.matrix))

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def error(self) -> float:
        """The share of the rows that are wrong."""
        return 1 - self.accuracy

    @property
    def kappa(self) -> float:
        """Cohen's kappa: agreement beyond chance. As in Weka, it is 1 if chance is certain."""
        pairs = zip(self.actual, self.predicted, strict=True)
        chance = sum(actual * predicted for actual, predicted in pairs) / self.total**2
        return (self.accuracy - chance) / (1 - chance) if chance < 1 else 1.0

    @property
    def actual(self) -> list[float]:
        return list(map(sum, self.matrix))

    @property
    def predicted(self) -> list[float]:
        return list(map(sum, zip(*self.matrix, strict=True)))

    @property
    def precision(self) -> list[float | None]:
        return self._diagonal_over(self.predicted)

    @property
    def recall(self) -> list[float | None]:
        return self._diagonal_over(self.actual)

    def _diagonal_over(self, totals: list[float]) -> list[float | None]:
        return [self.matrix[n][n] / total if total else None for n, total in enumerate(totals)]

    @property
    def auc(self) -> float | None:
        return self.ranking.auc if self.ranking else None

    def cost_of(self, label: int) -> float:
        """Of getting one row of a class wrong. A class that the model never saw costs 1."""
        return self.costs[label] if label < len(self.costs) else 1.0

    @property
    def cost(self) -> float:
        """Of all the errors together."""
        return sum((sum(row) - row[n]) * self.cost_of(n) for n, row in enumerate(self.matrix))

    @property
    def cheapest_class(self) -> tuple[str, float]:
        """The class that it costs least to name for every row, and that cost."""
        at_stake = [rows * self.cost_of(label) for label, rows in enumerate(self.actual)]
        return self.classes[at_stake.index(max(at_stake))], sum(at_stake) - max(at_stake)


@frozen
class NumberEvaluation:
    """For a number: figures from sums over the rows."""

    total: float
    absolute: float  # The errors' sizes.
    squared: float  # Their squares.
    variation: float  # The squared distances from these rows' own mean.
    baseline: "NumberEvaluation | None" = None  # Of always giving the training rows' mean.

    @property
    def error(self) -> float:
        """The mean squared error."""
        return self.squared / self.total

    @property
    def rmse(self) -> float:
        return sqrt(self.error)

    @property
    def mae(self) -> float:
        return self.absolute / self.total

    @property
    def r_squared(self) -> float | None:
        """The share of the variation that is explained. There is none if all rows are alike."""
        return 1 - self.squared / self.variation if self.variation else None
