"""Listens to the real learner, and gathers what it saw and decided at each node."""

import math
from collections.abc import Sequence
from contextlib import suppress

from attrs import define, evolve, field, frozen

from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.where import read_branch
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.events import (
    Divided,
    Event,
    Figures,
    Listener,
    Pruned,
    Reached,
    Score,
    Scored,
    Sized,
    Stop,
    Stopped,
)
from leafrule_engine.growth import Algorithm
from leafrule_engine.pruning.base import GrownTree, Pruner
from leafrule_engine.pruning.cost_complexity import CostComplexityPruner
from leafrule_engine.tree.attribute_tests import AttributeTest
from leafrule_engine.tree.statistics import best_class

MOST_NODES = 200  # Unless more are asked for.
_MOST_BRANCHES = 15_000  # Of all the tests that were scored, which a wide table soon reaches.
_MOST_CELLS_SIZED = 200_000  # Sizing takes a whole fit, which a larger table gets only if asked.


@define(eq=False)
class Step:
    path: tuple[Condition, ...]
    counts: Figures
    label: int
    scored: Sequence[Score] = ()  # Attributes that divide the rows, by falling gain beyond luck.
    unusable: Sequence[str] = ()
    average_gain: float = math.inf
    winner: str | None = None
    stop: Stop | None = None


@define(eq=False)
class Trace:
    """A listener."""

    attributes: tuple[Attribute, ...]
    costs: tuple[float, ...] = ()
    steps: list[Step] = field(factory=list)
    decisions: list[Pruned] = field(factory=list)
    sized: Sized | None = None
    next_path: tuple[Condition, ...] | None = None  # Of the first node that was left out.

    def __call__(self, event: Event) -> None:
        if isinstance(event, Reached):
            is_priced = self.costs and any(event.figures)
            label = best_class(event.figures, self.costs) if is_priced else event.label
            self.steps.append(Step(event.path, event.figures, label))
        elif isinstance(event, Scored):
            self._note_scores(self.steps[-1], event)
        elif isinstance(event, Stopped):
            self.steps[-1].stop = event.reason
        elif isinstance(event, Divided):
            self.steps[-1].winner = event.test.attribute.name
        elif isinstance(event, Pruned):
            self.decisions.append(event)
        else:
            self.sized = event

    def _note_scores(self, step: Step, event: Scored) -> None:
        unit = max((abs(each.gain) for each in event.scores), default=0.0) or 1.0
        step.scored = sorted(event.scores, key=lambda x: round((x.luck - x.gain) / unit, 9))
        step.average_gain = event.average_gain
        told = {each.attribute.name for each in event.scores}
        told |= {each.attribute.name for each in step.path if each.operator == "="}
        step.unusable = [each.name for each in self.attributes if each.name not in told]


class _HeardEnoughError(Exception):
    """Raised by a listener, to spare the learner the rest of its work."""


@define(eq=False)
class _Excerpt:
    """Lets a trace hear of the first nodes from a chosen one down."""

    trace: Trace
    chosen: tuple[int, ...]  # The branches that lead to the node.
    nodes: int | None
    branches: int = 0
    is_inside: bool = False

    def __call__(self, event: Event) -> None:
        if isinstance(event, Reached):
            if self.is_inside and len(event.path) <= len(self.chosen):
                raise _HeardEnoughError
            if self.is_inside and self._is_full():
                self.trace.next_path = event.path
                raise _HeardEnoughError
            if not self.is_inside:
                self.trace.steps.clear()
                self.is_inside = event.branches == self.chosen
        self.trace(event)
        if self.is_inside and isinstance(event, Divided | Stopped):
            self.branches += sum(len(each.table) for each in self.trace.steps[-1].scored)

    def _is_full(self) -> bool:
        is_long = self.nodes is None and self.branches > _MOST_BRANCHES
        return is_long or len(self.trace.steps) >= (self.nodes or MOST_NODES)


def _blank(training: TrainingSet, algorithm: Algorithm) -> Trace:
    return Trace(training.examples.attributes, training.costs(algorithm.cost))


def trace_tree(training: TrainingSet, algorithm: Algorithm) -> tuple[Trace, DecisionTree]:
    trace = _blank(training, algorithm)
    return trace, DecisionTree.grow(training, algorithm, trace)


def trace_node(training: TrainingSet, algorithm: Algorithm, where: Sequence[str]) -> Step:
    """The node that some tests lead to, whether or not the learner would choose them."""
    return trace_steps(training, evolve(algorithm, pruners=()), where, 1)[0].steps[0]


def trace_steps(
    training: TrainingSet, algorithm: Algorithm, where: Sequence[str], nodes: int | None
) -> tuple[Trace, DecisionTree | None]:
    """So many nodes, or a readable number, from `where` down; and the tree, if that is all of it."""
    choices: dict[tuple[int, ...], AttributeTest | None] = {}
    branches: tuple[int, ...] = ()
    for text in where:
        test, branch = read_branch(text, training.examples, algorithm.limits.two_way)
        choices |= {(*branches, n): None for n in range(len(test.conditions())) if n != branch}
        choices[branches], branches = test, (*branches, branch)
    trace = _blank(training, algorithm)
    algorithm = evolve(algorithm, pruners=()) if where else algorithm
    with suppress(_HeardEnoughError):
        tree = DecisionTree.grow(training, algorithm, _Excerpt(trace, branches, nodes), choices)
        return trace, None if where else tree
    examples = training.examples
    cells = len(examples) * (len(examples.attributes) + len(examples.target.values))
    is_sized = any(isinstance(each, CostComplexityPruner) for each in algorithm.pruners)
    if is_sized and (nodes or cells <= _MOST_CELLS_SIZED):
        _hear_size(training, algorithm, trace)
    return trace, None


@frozen
class _Listening(Pruner):
    """Lets a listener hear the pruners after it, though the tree grew unheard and so at full speed."""

    listener: Listener

    def prune(self, tree: GrownTree) -> None:
        tree.listener = self.listener


def _hear_size(training: TrainingSet, algorithm: Algorithm, trace: Trace) -> None:
    def listen(event: Event) -> None:
        if isinstance(event, Sized):
            trace.sized = event
            raise _HeardEnoughError

    with suppress(_HeardEnoughError):
        pruners = (_Listening(listen), *algorithm.pruners)
        DecisionTree.grow(training, evolve(algorithm, pruners=pruners))
