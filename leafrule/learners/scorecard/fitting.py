"""Fits the points of a set of terms, by least squares or by logistic regression."""

from collections.abc import Sequence
from typing import Any

from leafrule.learners.scorecard.features import Feature, Term
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.runtime.buffers import Doubles, Ints, codes, take, view
from leafrule_engine.scorecard.adding import Design
from leafrule_engine.scorecard.choosing import Stepwise

START = Term()
_RIDGE = 1.2  # See `Fit.ridges`.
_LEAST_RIDGE = 0.05  # Or rows that are all of one class would get hundreds of points.
_LUCK = 5.0  # See `Fit.discount_luck`.
_MOST_STEPS, _MOST_HALVINGS = 25, 12
_SETTLED = 0.2  # A step that saves less deviance than this is the last.
_LEAST_NOISE = 1e-12  # As a share of the target's variance.


class Fit:
    """Some rows, and the terms that are on the card, with their points. The first is the start.

    The target is 0 or 1, and points are log odds; or it is a number with mean 0 and variance 1.
    """

    def __init__(
        self,
        features: Sequence[Feature],
        examples: ExampleSet,
        rows: Ints,
        weights: Doubles,
        targets: Doubles,
    ) -> None:
        """`weights` and `targets` are by row of the table. A weight of 1 counts as one row."""
        self.features, self.is_logistic = features, examples.target.is_nominal

        def of_rows(column: Any) -> Any:
            return view(column if len(rows) == len(examples) else take(column, rows))

        self.columns = [of_rows(examples.columns[each.place]) for each in features]
        binned = [
            (each.bins.of_rows(column), each.bins.count + 1, each.is_ordered)
            for each, column in zip(features, self.columns, strict=True)
        ]
        labels = of_rows(examples.labels) if self.is_logistic else codes(len(rows))
        data = BinnedRows(binned, labels, of_rows(weights), 1 + self.is_logistic)
        self.design = Design(data, of_rows(targets), self.is_logistic)
        self.rows: float = data.mean_weight * len(rows)
        self._bitsets: dict[Term, Any] = {}
        self.take([START], [0.0])
        self.settle()

    @property
    def noise(self) -> float:
        """The variance of a residual, which is the unit of a gain."""
        if self.is_logistic:
            return 1.0
        return max(_LEAST_NOISE, self.deviance / max(1.0, self.rows - len(self.terms)))

    def bitset(self, term: Term) -> Any:
        if term not in self._bitsets:
            self._bitsets[term] = self.design.rows_of(term.tests)
        return self._bitsets[term]

    def load(self, terms: Sequence[Term]) -> None:
        self.design.load(
            [self._straight(*x.stretch) if x.stretch else self.bitset(x) for x in terms]
        )

    def _straight(self, feature: int, low: float, high: float) -> tuple[Any, ...]:
        return self.columns[feature], low, self.features[feature].origin(low, high), high

    def ridges(self, terms: Sequence[Term], points: Sequence[float], gram: Doubles) -> list[float]:
        """Those of a prior with heavy tails: small points are shrunk, and large ones hardly.

        A straight effect is measured over two standard deviations, which a rule's 0 and 1 resemble.
        """
        found, size = [0.0], len(terms)
        for place in range(1, size):
            scale, own = 1.0, points[place] if place < len(points) else 0.0
            if terms[place].stretch:
                scale = 4 * max(
                    0.0, gram[place * size + place] / gram[0] - (gram[place] / gram[0]) ** 2
                )
            ridge = max(_RIDGE / (1 + scale * own * own), _LEAST_RIDGE * self.is_logistic)
            found.append(self.noise * scale * ridge)
        return found

    def take(self, terms: Sequence[Term], *guesses: Sequence[float]) -> None:
        """Put these terms on the card, with the best of some guesses at their points."""
        self.terms, self._bitsets = list(terms), {x: self.bitset(x) for x in terms if not x.stretch}
        self.load(terms)
        self.points = list(min(guesses, key=self.design.fit) if guesses[1:] else guesses[0])
        self.deviance: float = self.design.fit(self.points)

    def discount_luck(self) -> None:
        """Lines were chosen for looking strong, so they look stronger than they are.

        These ridges leave a line that gains g with about g / (g + `_LUCK`) of its points.
        """
        luck = (_LUCK * self.noise / max(x * x, _LEAST_NOISE) for x in self.points[1:])
        self.settle(ridges=[0.0, *luck])

    def settle(self, only_start: bool = False, ridges: Sequence[float] = ()) -> None:
        """Newton's method, with a step halved until it helps. The ridges are the prior's, unless told."""
        for _ in range(_MOST_STEPS):
            gram, slopes, _squares = self.design.products()
            used = ridges or self.ridges(self.terms, self.points, gram)
            if only_start:
                aim = [self.points[0] + slopes[0] / gram[0], *self.points[1:]]
            else:
                solved = Stepwise(gram, slopes, self.points, used).points()
                aim = [solved.get(place, 0.0) for place in range(len(self.terms))]
            if self._step(aim, used) < _SETTLED or not self.is_logistic:
                return

    def _step(self, aim: list[float], ridges: Sequence[float]) -> float:
        def penalty(points: list[float]) -> float:
            return sum(ridge * x * x for ridge, x in zip(ridges, points, strict=True))

        before = self.deviance + penalty(self.points)
        for _ in range(_MOST_HALVINGS):
            deviance = self.design.fit(aim)
            if (saved := before - deviance - penalty(aim)) >= 0:
                self.points, self.deviance = aim, deviance
                return saved
            aim = [(old + new) / 2 for old, new in zip(self.points, aim, strict=True)]
        self.design.fit(self.points)
        return 0.0
