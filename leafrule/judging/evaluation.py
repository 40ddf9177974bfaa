"""How well a model predicts: on a test table, or by cross-validation."""

from array import array
from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from example_class import LeafruleError
from leafrule.judging import folds as dealing
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import ExampleSet, check_examples
from leafrule_engine.data.matching import recoded
from leafrule_engine.judging.counting import count_by_class
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, doubles, take
from leafrule_engine.tree.statistics import best_class

Predictor = Callable[[TrainingSet], Codes]  # Learns from some rows, and gives every row a class.


@frozen
class Evaluation:
    """Figures from a confusion matrix. A row counts by its weight, and not at all without a class."""

    classes: tuple[str, ...]
    matrix: tuple[tuple[float, ...], ...]  # By actual class, then by predicted class.
    baseline: float  # What always naming the training rows' commonest class gets right.
    fold_accuracies: tuple[float, ...] = ()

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


def evaluate(model: Model, examples: ExampleSet) -> Evaluation:
    """Test a model on examples that have their classes."""
    examples = _in_the_models_classes(model, examples)
    size = len(examples.target.values)
    matrix = cross_count(examples, model.predict(examples).label, size)
    if not any(map(any, matrix)):
        raise LeafruleError("no test row has a class and a weight above zero")
    commonest = best_class(model.class_counts)
    return Evaluation(examples.target.values, matrix, sum(matrix[commonest]))


def evaluate_rules(model: Model, examples: ExampleSet) -> list[Rule]:
    """The model's rules, with their rows and errors counted on these examples.

    A blended row counts under the rule that took most of it.
    """
    examples, rules = _in_the_models_classes(model, examples), model.rules()
    counted = []
    for rule, counts in zip(rules, counts_by_rule(model, examples, len(rules)), strict=True):
        right = counts[model.target.code_of(rule.label)]
        counted.append(evolve(rule, counts=counts, rows=sum(counts), errors=sum(counts) - right))
    return counted


def counts_by_rule(model: Model, examples: ExampleSet, rules: int) -> list[tuple[float, ...]]:
    """For each rule, the weight of the rows that it decides, by class."""
    cells = _weigh_by_class(examples, model.predict(examples).rule, rules + 1)
    return [tuple(cells[number :: rules + 1]) for number in range(1, rules + 1)]


def _in_the_models_classes(model: Model, examples: ExampleSet) -> ExampleSet:
    """Classes match by text. Those that the model never saw follow its own."""
    check_examples(examples)
    known = model.target
    new = tuple(label for label in examples.target.values if known.code_of(label) == MISSING)
    target = Attribute(known.name, values=known.values + new)
    return evolve(examples, target=target, labels=recoded(examples.labels, examples.target, target))


def cross_validate(
    examples: ExampleSet | TrainingSet, folds: int = 10, *, seed: int = 1, **options: Any
) -> Evaluation:
    """Stratified cross-validation of `learn(examples, **options)`. The seed also deals the folds."""
    training = TrainingSet.of(examples, options.get("n_jobs"))
    fold_of = dealing.deal(training.examples, folds, seed)
    return cross_validate_with(model_predictor(options | {"seed": seed}), training, fold_of, folds)


def model_predictor(options: dict[str, Any]) -> Predictor:
    return lambda part: learn(part, **options).predict(part.examples).label


def cross_validate_with(
    predictor: Predictor, training: TrainingSet, fold_of: Ints, folds: int
) -> Evaluation:
    """The columns are coded and sorted once, and each fold only weighs the rows differently."""
    examples, size = training.examples, len(training.examples.target.values)
    pooled, accuracies, baseline = [[0.0] * size for _ in range(size)], [], 0.0
    for fold in range(folds):
        with progress.step("cross-validating", fold, folds):
            part = training.repeated(dealing.membership(fold_of, folds, fold, tested=False))
            tested = dealing.membership(fold_of, folds, fold, tested=True)
            matrix = cross_count(examples, predictor(part), size, tested)
        result = Evaluation(examples.target.values, matrix, 0.0)
        accuracies += [result.accuracy] if result.total else []
        baseline += sum(matrix[best_class(part.sample().counts)])
        pooled = [
            list(map(sum, zip(*pair, strict=True))) for pair in zip(pooled, matrix, strict=True)
        ]
    return Evaluation(
        examples.target.values, tuple(map(tuple, pooled)), baseline, tuple(accuracies)
    )


def cross_count(
    examples: ExampleSet, predicted: Codes, size: int, chosen: Doubles | None = None
) -> tuple[tuple[float, ...], ...]:
    """The weight of the rows, or of the chosen ones, by actual and by predicted class."""
    cells = _weigh_by_class(examples, take(array("i", range(size)), predicted), size, chosen)
    return tuple(tuple(cells[first : first + size]) for first in range(0, size * size, size))


def _weigh_by_class(
    examples: ExampleSet, groups: Ints, width: int, chosen: Doubles | None = None
) -> Doubles:
    ones, classes = doubles(len(examples), 1.0), len(examples.target.values)
    weights = ones if examples.weights is None else examples.weights
    repeats = ones if chosen is None else chosen
    return count_by_class(examples.labels, classes, groups, width, weights, repeats)
