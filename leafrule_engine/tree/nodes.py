"""A flat tree's nodes as the course's objects, which are made when they are asked for."""

from collections.abc import Iterator
from functools import cached_property
from math import sqrt
from typing import Any, Self

from attrs import field, frozen

import decision_tree_class
from decision_tree_class import EPSILON
from leafrule_engine.conditions import Condition, extended
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.text import as_text
from leafrule_engine.tree import ROOT
from leafrule_engine.tree.attribute_tests import AttributeTest, read_test
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable


@frozen(eq=False, repr=False, slots=False)
class Tree:
    """A table of nodes, with the names of what it tests. It must not grow any more."""

    table: NodeTable
    attributes: tuple[Attribute, ...]
    target: Attribute
    real: Statistics = field()  # The figures without class weights.

    @real.default
    def _as_weighted(self) -> Statistics:
        return self.table.statistics

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, (self.table, self.attributes, self.target, self.real)

    @cached_property
    def arrays(self) -> dict[str, Any]:
        """By node: the table's links and leaf numbers, and the label, weight and figures."""
        links = ("parent", "branches", "first_child", "attribute", "rule", "next_value")
        found = {name: self.table.view(name) for name in links}
        figures = ("label", "weight", "errors", "figures")
        found |= {name: self.table.statistics.view(name) for name in figures}
        return found | {"rows": self.real.view("weight"), "counts": self.real.view("figures")}

    @property
    def root(self) -> "Node":
        return Node(self, ROOT, None, None)

    @cached_property
    def spread(self) -> float:
        return self.root.spread

    def node(self, index: int) -> "Node":
        """By its place in the table, with its ancestors."""
        places, parent = [], self.arrays["parent"]
        while index != ROOT:
            places.append(index - self.arrays["first_child"][parent[index]])
            index = parent[index]
        node = self.root
        for place in reversed(places):
            node = node.children()[place]
        return node

    def pre_order(self) -> Iterator[int]:
        """The nodes' places, without the cost of their objects."""
        waiting, branches, first = [ROOT], self.arrays["branches"], self.arrays["first_child"]
        while waiting:
            yield (node := waiting.pop())
            waiting += range(first[node] + branches[node] - 1, first[node] - 1, -1)


class Node(decision_tree_class.Node):
    """It keeps figures of its examples, and not the examples themselves."""

    __slots__ = ("_merged", "depth", "index", "tree")
    parent: "Node | None"
    condition: Condition | None

    def __init__(
        self, tree: Tree, index: int, parent: "Node | None", condition: Condition | None
    ) -> None:
        self.tree, self.index, self.parent, self.condition = tree, index, parent, condition
        self._merged: tuple[Condition, ...] | None = None if parent else ()
        self.depth: int = parent.depth + 1 if parent else 0

    def __repr__(self) -> str:
        return f"Node({self.condition or 'the root'})"

    @property
    def is_leaf(self) -> bool:
        return not self.tree.arrays["branches"][self.index]

    @property
    def test(self) -> AttributeTest | None:
        return read_test(self.tree.table, self.index, self.tree.attributes)

    @property
    def attribute(self) -> Attribute | None:
        """The one that this node tests."""
        return (
            None
            if self.is_leaf
            else self.tree.attributes[self.tree.arrays["attribute"][self.index]]
        )

    def children(self) -> list[Self]:
        if (test := self.test) is None:
            return []
        steps = enumerate(test.conditions(), self.tree.arrays["first_child"][self.index])
        return [type(self)(self.tree, index, self, condition) for index, condition in steps]

    def path(self) -> list[Condition]:
        """From the root down."""
        return self.path_to_root()[::-1]  # type: ignore[return-value]

    def merged_path(self) -> tuple[Condition, ...]:
        """With each attribute's conditions said once. Nodes remember it for their children."""
        unknown, node = [], self
        while node._merged is None and node.parent and node.condition:
            unknown.append((node, node.condition))
            node = node.parent
        path = node._merged or ()
        for node, condition in reversed(unknown):
            path = node._merged = extended(path, condition)
        return path

    @property
    def number(self) -> int:
        """A leaf's, counted from 1."""
        return int(self.tree.arrays["rule"][self.index])

    @property
    def label(self) -> str:
        """The class decided on here, or a number's mean as people would read it."""
        if self.tree.target.is_nominal:
            return str(self.tree.target.values[self.tree.arrays["label"][self.index]])
        return rounded(self.mean, self.tree.spread)

    def _figures(self, name: str) -> tuple[float, ...]:
        width = self.tree.real.width
        return tuple(self.tree.arrays[name][self.index * width : (self.index + 1) * width])

    @property
    def rows(self) -> float:
        """The training rows here. Row weights and missing values make fractions."""
        return float(self.tree.arrays["rows"][self.index])

    @property
    def counts(self) -> tuple[float, ...]:
        """Those of each class; none for a number."""
        return self._figures("counts") if self.tree.target.is_nominal else ()

    @property
    def errors(self) -> float:
        """Those of another class than the label; or a number's sum of squared errors."""
        if not self.tree.target.is_nominal:
            return self._figures("figures")[2]
        label = self.tree.arrays["label"][self.index]
        counts = self._figures("counts")
        return sum(counts[:label] + counts[label + 1 :], 0.0)

    @property
    def weight(self) -> float:
        """The rows here, times any class weights: what the learner and `predict` go by."""
        return float(self.tree.arrays["weight"][self.index])

    @property
    def figures(self) -> tuple[float, ...]:
        """Likewise each class's weight; or a number's weight, mean and sum of squared errors."""
        return self._figures("figures")

    @property
    def shares(self) -> tuple[float, ...]:
        """Each class's probability. A node without examples takes its parent's."""
        source = self.parent if self.parent and self.weight < EPSILON else self
        weight = source.weight
        counts = source.figures if self.tree.target.is_nominal else ()
        return tuple(count / weight for count in counts)

    @property
    def mean(self) -> float:
        return self._figures("figures")[1]

    @property
    def spread(self) -> float:
        """A number's standard deviation."""
        weight, _, squared_errors = self._figures("figures")
        return sqrt(squared_errors / weight) if weight else 0.0


def rounded(number: float, spread: float) -> str:
    """To four digits, or as many more as show three of the target's overall spread."""
    places = [
        digits - int(f"{x:e}".partition("e")[2]) for x, digits in ((number, 3), (spread, 2)) if x
    ]
    if not places or max(places) > 15:
        return as_text(float(f"{number:.6g}"))
    text = f"{number + 0.0:,.{max(0, *places)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
