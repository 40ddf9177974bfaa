"""What is known of the target at each node."""

from collections.abc import Sequence
from typing import Any

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles

NUMBER_WIDTH = 3


class Statistics:
    """`width` figures for each node: its weight of each class or, where `classes` is 0 and the
    target is a number, its weight, its mean and its sum of squared errors.

    `weight`, `errors` and `label` are derived from those. `costs` has the cost of getting a row of
    each class wrong, which decides the labels.
    """

    def __init__(self, classes: int, nodes: int, costs: Sequence[float] = ()) -> None:
        if classes < 0 or nodes < 1:
            raise LeafruleError("statistics need a node, and cannot have fewer than 0 classes")
        self.classes, self.width = classes, classes or NUMBER_WIDTH
        self._buffers = Buffers()
        self.costs = native.doubles(self._buffers, "costs", classes)
        for label in range(classes):
            self.costs[label] = costs[label] if costs else 1.0
        self.reserve(nodes)

    def reserve(self, nodes: int) -> None:
        self.room = nodes
        self.figures = native.doubles(self._buffers, "figures", nodes * self.width)
        self.weight = native.doubles(self._buffers, "weight", nodes)
        self.errors = native.doubles(self._buffers, "errors", nodes)
        self.label = native.ints(self._buffers, "label", nodes)

    def winner(self, counts: Doubles) -> int:
        """The class whose loss would cost most. A tie goes to the earliest."""
        found, most = 0, 0.0
        for label in range(self.classes):
            if counts[label] * self.costs[label] > most + EPSILON:
                found, most = label, counts[label] * self.costs[label]
        return found

    def summarise(self, node: int, parent: int) -> None:
        """Derive the rest from a node's figures. A node without rows takes its parent's label."""
        figures = native.doubles_from(self.figures, node * self.width)
        if self.classes == 0:
            self.weight[node], self.errors[node] = figures[0], figures[2]
            return
        winner, errors = self.winner(figures), 0.0
        for label in range(self.classes):
            if label != winner:
                errors += figures[label]
        self.errors[node], self.weight[node] = errors, errors + figures[winner]
        is_empty = self.weight[node] < EPSILON and parent >= 0
        self.label[node] = self.label[parent] if is_empty else winner

    def squared_error(self, node: int, other: "Statistics") -> float:
        """Of `other`'s rows at a node, if they get this one's mean or class shares."""
        own = native.doubles_from(self.figures, node * self.width)
        theirs = native.doubles_from(other.figures, node * self.width)
        if self.classes == 0:
            return theirs[2] + theirs[0] * (theirs[1] - own[1]) * (theirs[1] - own[1])
        error, weight = other.weight[node], max(self.weight[node], EPSILON)
        for label in range(self.classes):
            share = own[label] / weight
            error += share * (other.weight[node] * share - 2 * theirs[label])
        return error

    def own_error(self, node: int) -> float:
        """The squared error of a node's own rows."""
        return self.squared_error(range(self.room)[node], self)

    def put(self, node: int, figures: Sequence[float], parent: int) -> None:
        if not -1 <= parent < node < self.room or len(figures) != self.width:
            raise LeafruleError(f"node {node} cannot take these figures")
        for place in range(self.width):
            self.figures[node * self.width + place] = figures[place]
        self.summarise(node, parent)

    def view(self, name: str) -> Any:
        """One of the arrays, for Python to read."""
        return self._buffers[name].toreadonly()

    def __reduce__(self) -> tuple[Any, ...]:
        return Statistics, (self.classes, self.room), self._buffers.contents()

    def __setstate__(self, contents: dict[str, bytes]) -> None:
        self._buffers.restore(contents)


def best_class(counts: Sequence[float], costs: Sequence[float] = ()) -> int:
    """The label that a node with these class counts would have."""
    node = Statistics(len(counts), 1, costs)
    node.put(0, counts, -1)
    return int(node.view("label")[0])
