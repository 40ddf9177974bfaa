"""The table and the learner that are being explored."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property
from random import Random
from typing import Any

from attrs import evolve, field, frozen

from leafrule.judging.folds import Folds
from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.explorer.scales import Colouring
from leafrule.teaching.sums import rows_in
from leafrule_engine.algorithms import TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.events import Figures, Listener, Unscored
from leafrule_engine.growth import Algorithm
from leafrule_engine.pruning.base import GrownTree, Pruner
from leafrule_engine.tree.statistics import best_class

Fields = dict[str, Any]  # What the page gets, as JSON.
MOST_DOTS = 1_000  # More rows than this are shown as shares, or by a sample.


@frozen
class _Onlooker(Pruner):
    """Prunes nothing. It is how the engine hands over a tree that has just been grown."""

    guards_against_overfitting = False
    look: Callable[[GrownTree], None]

    def prune(self, tree: GrownTree) -> None:
        self.look(tree)


@frozen(eq=False, slots=False)
class Subject:
    title: str
    training: TrainingSet
    algorithm_name: str
    options: TreeOptions
    folds: Folds
    algorithm: Algorithm = field()  # Kept, as CART may cross-validate to put its parts together.

    @algorithm.default
    def _put_together(self) -> Algorithm:
        return algorithm_for(self.algorithm_name, self.options, self.training)

    @property
    def examples(self) -> ExampleSet:
        return self.training.examples

    def afresh(self, training: TrainingSet) -> "Subject":
        """For other rows, with nothing that was settled by looking at these."""
        return Subject(self.title, training, self.algorithm_name, self.options, self.folds)

    def learn(
        self, listener: Listener | None = None, look: Callable[[GrownTree], None] = lambda _: None
    ) -> DecisionTree:
        """`look` is shown the tree between growing and pruning."""
        return self._run(listener, _Onlooker(look), *self.algorithm.pruners)

    def grow(self, listener: Listener | None = None) -> GrownTree:
        """Without any pruning."""
        grown: list[GrownTree] = []
        self._run(listener, _Onlooker(grown.append))
        return grown[0]

    def _run(self, listener: Listener | None, *pruners: Pruner) -> DecisionTree:
        splitter = deepcopy(self.algorithm.splitter)  # A random one must throw the same dice again.
        algorithm = evolve(self.algorithm, splitter=splitter, pruners=pruners)
        return DecisionTree.grow(self.training, algorithm, Unscored(listener) if listener else None)

    def rows_in(self, figures: Figures) -> float:
        return rows_in(self.algorithm.splitter.criterion, figures)

    @cached_property
    def costs(self) -> tuple[float, ...]:
        return self.training.costs(self.options.cost)

    @cached_property
    def colouring(self) -> Colouring:
        return Colouring.of(self.examples)

    @cached_property
    def shown_rows(self) -> Sequence[int]:
        """All that have a target, or a sample of them."""
        labels, target = self.examples.labels, self.examples.target
        rows = range(len(labels))
        drawn = rows if len(rows) <= MOST_DOTS else sorted(Random(1).sample(rows, MOST_DOTS))
        return [row for row in drawn if target.decode(labels[row]) is not None]

    def colour_of(self, row: int) -> int:
        return self.colouring.place(self.examples.labels[row])

    def colour_at(self, figures: Figures, label: int) -> int:
        """A node's. For classes it is the code of its label, which growing gave without costs."""
        if not self.examples.target.is_nominal:
            return self.colouring.place(figures[1])
        return best_class(figures, self.costs) if self.costs and any(figures) else label

    def cells(self, row: int) -> list[str]:
        """A row's values as people read them, and its target last."""
        example = self.examples[row]
        values = *example.values.values(), example.label
        return ["?" if value is None else as_text(value) for value in values]
