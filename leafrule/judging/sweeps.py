"""What a curve can vary, and the trees that it gets."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, ClassVar

from attrs import frozen

from example_class import LeafruleError
from leafrule.judging.folds import Folds
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.algorithms import TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.runtime.buffers import doubles
from leafrule_engine.tree.nodes import Tree

MOST_SETTINGS = 12


@frozen(eq=False)
class Sweep(ABC):
    axis: ClassVar[str]
    has_whole_tree: ClassVar[bool] = True  # Whether a setting can be tried on all the rows.

    training: TrainingSet
    options: dict[str, Any]

    def settings(self, values: Sequence[int] | None, dealt: Sequence[Folds]) -> list[int]:
        """Those given; or from 1 to where the tree stops changing, on a logarithmic scale."""
        if values:
            return sorted(set(values))
        most = self._most(dealt)
        if most <= MOST_SETTINGS:
            return list(range(1, most + 1))
        steps = (most ** (step / (MOST_SETTINGS - 1)) for step in range(MOST_SETTINGS))
        return sorted({min(most, int(float(f"{round(step):.2g}"))) for step in steps})

    @abstractmethod
    def _most(self, dealt: Sequence[Folds]) -> int: ...

    @abstractmethod
    def trees(
        self, part: TrainingSet, settings: list[int], n_jobs: int, name: str
    ) -> Iterable[DecisionTree]:
        """One for each setting. The part's name seeds any draw."""

    def _learn(self, part: TrainingSet, **changes: Any) -> DecisionTree:
        return DecisionTree.learn(part, **self.options | changes)


class LeafSizes(Sweep):
    """A least size changes which tests are best, so each tree must be grown."""

    axis = "minimum leaf size"

    def _most(self, dealt: Sequence[Folds]) -> int:
        learned_from = self.training.sample().total * (1 - 1 / dealt[0].count)
        return max(2, int(learned_from / 3))  # Beyond this, a tree has hardly a choice of test.

    def trees(
        self, part: TrainingSet, settings: list[int], n_jobs: int, name: str
    ) -> Iterable[DecisionTree]:
        return (self._learn(part, min_leaf=each, n_jobs=n_jobs) for each in settings)


class Depths(Sweep):
    axis = "maximum depth"

    def _most(self, dealt: Sequence[Folds]) -> int:
        return max(1, len(_levels(self._learn(self.training, unpruned=True, confidence=None))) - 1)

    def trees(
        self, part: TrainingSet, settings: list[int], n_jobs: int, name: str
    ) -> Iterable[DecisionTree]:
        options = {key: x for key, x in self.options.items() if key != "algorithm"}
        if self._are_nested(TreeOptions.of(options | {"max_depth": settings[0]})):
            deepest = self._learn(part, max_depth=settings[-1], n_jobs=n_jobs)
            return list(_cut_back(deepest, settings[::-1]))[::-1]
        return (self._learn(part, max_depth=each, n_jobs=n_jobs) for each in settings)

    def _are_nested(self, options: TreeOptions) -> bool:
        """Whether each tree is the top of the next: nothing prunes, and nothing is drawn."""
        name = self.options["algorithm"]
        if options.split == "random" or not (options.unpruned or name == "id3"):
            return False
        return not algorithm_for(name, options, self.training).pruners


def _levels(model: DecisionTree) -> list[range]:
    """A finished tree's nodes are numbered level by level."""
    levels, branches = [range(1)], model.tree.arrays["branches"]
    while below := sum(branches[levels[-1].start : levels[-1].stop]):
        levels.append(range(levels[-1].stop, levels[-1].stop + below))
    return levels


def _cut_back(model: DecisionTree, depths: Iterable[int]) -> Iterator[DecisionTree]:
    """The tree at each of some falling depths. It is used up."""
    levels, tree = _levels(model), model.tree
    for depth in depths:
        for node in levels[depth] if depth < len(levels) else ():
            tree.table.make_leaf(node)
        cut = Tree(tree.table.compacted(model.costs), tree.attributes, tree.target)
        yield DecisionTree(cut, model.pruned, model.weighted, model.costs, model.shows_rates)


class Rows(Sweep):
    """The textbook's learning curve: each tree learns from a random few of its fold's rows."""

    axis = "training rows"
    has_whole_tree = False

    def settings(self, values: Sequence[int] | None, dealt: Sequence[Folds]) -> list[int]:
        if values and not 1 <= min(values) <= max(values) <= self._most(dealt):
            raise LeafruleError(
                f"--values must be from 1 to {self._most(dealt):,}, the rows that a fold learns "
                "from; more --folds leave more"
            )
        return super().settings(values, dealt)

    def _most(self, dealt: Sequence[Folds]) -> int:
        parts = (x.split(self.training, fold)[0] for x in dealt for fold in range(x.count))
        return min(part.sample().size for part in parts)

    def trees(
        self, part: TrainingSet, settings: list[int], n_jobs: int, name: str
    ) -> Iterator[DecisionTree]:
        dice = Random(f"{self.options.get('seed', 1)} {name}")
        order = sorted(part.sample().rows, key=lambda _: dice.random())
        for count in settings:
            repeats = doubles(len(part.examples))
            for row in order[:count]:
                repeats[row] = 1.0
            yield self._learn(part.repeated(repeats), n_jobs=n_jobs)


SWEEPS: dict[str, type[Sweep]] = {"min-leaf": LeafSizes, "max-depth": Depths, "rows": Rows}
