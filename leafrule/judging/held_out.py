"""What models said of rows that they did not learn from, and the figures that follow from it."""

from array import array
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import compress
from math import isfinite
from operator import iadd, mul
from typing import Any, NamedTuple, Self

from attrs import frozen

from example_class import LeafruleError
from leafrule.judging.fits import run_fits
from leafrule.judging.folds import Folds
from leafrule.judging.metrics import Evaluation, NumberEvaluation
from leafrule.judging.ranking import ClassRanking
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.matching import matched_columns
from leafrule_engine.judging.counting import count_by_class
from leafrule_engine.judging.rows import gather, split, sum_errors, weigh_class, widened
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import Doubles, Ints, codes, doubles, ints, view
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import best_class

_MOST_SHARES = 1 << 22  # Rows times classes whose probabilities are held at once.


class Answers(NamedTuple):
    predicted: Column  # For each row, its class's code or its number.
    chance: Doubles  # The positive class's probability. Empty if there is no such class.


class Fold(NamedTuple):
    """What a learner is given for one fit."""

    training: TrainingSet
    rows: Ints  # Those to predict.
    positive: int | None
    n_jobs: int


Predictor = Callable[[Fold], Answers]


def model_predictor(options: dict[str, Any]) -> Predictor:
    """Of `learn(examples, **options)`."""

    def predictor(fold: Fold) -> Answers:
        own: dict[str, Any] = options | {"n_jobs": fold.n_jobs}
        model = learn(fold.training, **own)
        return answers_of(model, fold.training.examples, fold.rows, fold.positive, fold.n_jobs)

    return predictor


def all_rows(examples: ExampleSet) -> Ints:
    return split(ints(len(examples)), 0)[0]


def predict_rows(
    model: Model, examples: ExampleSet, rows: Ints, distribution: bool = False, n_jobs: int = 1
) -> Predictions:
    """For some rows alone."""
    return model.predict_columns(columns_for(model, examples, rows), distribution, n_jobs)


def columns_for(model: Model, examples: ExampleSet, rows: Ints) -> Columns:
    whole = matched_columns(examples, model.attributes, model.tested())
    picked = [None if column is None else gather(column, rows) for column in whole]
    return Columns(len(rows), [each.is_nominal for each in model.attributes], picked)


def answers_of(
    model: Model, examples: ExampleSet, rows: Ints, positive: int | None, n_jobs: int = 1
) -> Answers:
    classes = len(model.target.values)
    answers = Answers(codes(0) if classes else doubles(0), doubles(0))
    batch = max(1, _MOST_SHARES // max(1, classes))
    for first in range(0, len(rows), batch):
        part = rows[first : first + batch]
        found = predict_rows(model, examples, part, positive is not None, n_jobs)
        answers.predicted.extend(found.label if classes else found.value)
        if positive is not None:  # A class that the model never saw has no chance.
            is_known = positive < classes
            answers.chance.extend(
                found.distribution[positive::classes] if is_known else doubles(len(part))
            )
    return answers


@frozen(eq=False)
class HeldOut:
    """Each column has one item for each held-out row."""

    target: Attribute
    positive: int | None  # The class whose probability `chance` is.
    rows: Ints  # Their places in the table.
    actual: Column
    weights: Doubles
    predicted: Column
    chance: Doubles
    usual: Column  # The training rows' commonest class, or their mean.

    @classmethod
    def of(
        cls, examples: ExampleSet, rows: Ints, positive: int | None, answers: Answers, usual: float
    ) -> Self:
        size, own = len(rows), examples.weights
        weights = doubles(size, 1.0) if own is None else gather(own, rows)
        same = codes(size, int(usual)) if examples.target.is_nominal else doubles(size, usual)
        actual = gather(examples.labels, rows)
        return cls(examples.target, positive, rows, actual, weights, *answers, same)

    @classmethod
    def pooled(cls, folds: Sequence["HeldOut"]) -> Self:
        """One fold's rows after another's."""

        def joined(name: str) -> Any:
            parts = [getattr(fold, name) for fold in folds]
            return reduce(iadd, parts, array(parts[0].typecode))

        names = ("rows", "actual", "weights", "predicted", "chance", "usual")
        return cls(folds[0].target, folds[0].positive, *map(joined, names))

    def evaluation(self, costs: tuple[float, ...] = ()) -> Evaluation | NumberEvaluation:
        found = self.for_classes(costs) if self.target.is_nominal else self.for_numbers()
        if not found.total:
            wanted = "a class" if self.target.is_nominal else "a number as its target,"
            raise LeafruleError(f"no test row has {wanted} and a weight above zero")
        return found

    def for_classes(self, costs: tuple[float, ...] = ()) -> Evaluation:
        classes = self.target.values
        size = len(classes)
        cells = self.count_by_class(widened(self.predicted), size)
        matrix = tuple(tuple(cells[first : first + size]) for first in range(0, size * size, size))
        baseline = sum(self.count_by_class(widened(self.usual), size)[:: size + 1])
        return Evaluation(classes, matrix, baseline, self._ranking(), costs)

    def count_by_class(self, groups: Ints, width: int) -> Doubles:
        """The rows' weights: a line for each actual class, of `width` groups."""
        classes, ones = len(self.target.values), doubles(len(groups), 1.0)
        return count_by_class(self.actual, classes, groups, width, self.weights, ones)

    def _ranking(self) -> ClassRanking | None:
        if self.positive is None or not self.chance:
            return None
        classes = self.target.values
        sides = weigh_class(self.actual, len(classes), self.positive, self.weights)
        return ClassRanking.of(classes[self.positive], self.chance, *sides)

    def for_numbers(self) -> NumberEvaluation:
        total, _, absolute, squared = sum_errors(self.actual, self.predicted, self.weights)
        middle = doubles(len(self.actual), mean_of(self.actual, self.weights))
        variation = sum_errors(self.actual, middle, self.weights)[3]
        usual = sum_errors(self.actual, self.usual, self.weights)[2:]
        baseline = NumberEvaluation(total, usual[0], usual[1], variation)
        return NumberEvaluation(total, absolute, squared, variation, baseline)


def mean_of(numbers: Doubles, weights: Doubles) -> float:
    """Summed as distances from one of the numbers, so that equal numbers give just that one."""
    first = next((number for number in view(numbers) if number == number), 0.0)
    total, net, _, _ = sum_errors(numbers, doubles(len(numbers), first), weights)
    return first + net / total if total else first


def weight_and_size(actual: Column, weights: Doubles, target: Attribute) -> tuple[float, float]:
    """Of the rows with a target: their weight, and how many equal rows tell as much (Kish)."""
    is_known = map(MISSING.__ne__ if target.is_nominal else isfinite, actual)
    known = list(compress(weights, is_known))
    total, squares = sum(known), sum(map(mul, known, known))
    return total, total**2 / squares if squares else 0.0


def usual_answer(training: TrainingSet, costs: tuple[float, ...] = ()) -> float:
    """The code of the commonest class, or of the cheapest to name; or the mean."""
    sample = training.sample()
    if training.examples.target.is_nominal:
        return best_class(array("d", map(mul, sample.counts, costs)) if costs else sample.counts)
    return mean_of(training.examples.labels, sample.weights)


def hold_out(
    predictor: Predictor,
    training: TrainingSet,
    folds: Folds,
    positive: int | None = None,
    n_jobs: int | None = None,
) -> list[HeldOut]:
    """Each fold's rows, with the answers of a model that learned from all the others."""

    def fit(fold: int, threads: int) -> tuple[Ints, Answers, float]:
        part, rows = folds.split(training, fold)
        return rows, predictor(Fold(part, rows, positive, threads)), usual_answer(part)

    cells = len(training.examples) * len(training.examples.attributes)
    fitted = run_fits(fit, range(folds.count), "cross-validating", n_jobs, cells)
    return [
        HeldOut.of(training.examples, rows, positive, answers, usual)
        for rows, answers, usual in fitted
    ]
