# decision_tree_class.py
"""The decision tree: how it is built, and how its rules are read off.

`DecisionTree._build` is the textbook's recursion, and `Node.path_to_root` the backward traversal.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import log2
from random import Random
from typing import Self, TextIO

from attrs import define, field, frozen

from example_class import Attribute, Example, ExampleArray

EPSILON = 1e-6  # Gains and counts that differ by less are a tie, which goes to the earlier one.
NO_TEST = None  # The choice that leaves a node a leaf.

CountTable = Sequence[Sequence[float]]  # One line for each branch, one count for each class.


class Criterion(ABC):
    """Measures how mixed the classes are, and how much a test unmixes them."""

    @abstractmethod
    def impurity(self, counts: Sequence[float]) -> float:
        """How mixed some examples are, from the count of each class. One class alone gives 0."""

    def remainder(self, table: CountTable) -> float:
        """The impurity after a test: each branch's, weighted by its share of the examples."""
        total = sum(map(sum, table))
        return sum(sum(line) / total * self.impurity(line) for line in table if any(line))

    def gain(self, table: CountTable) -> float:
        """The impurity before a test, less the remainder."""
        before = [sum(one_class) for one_class in zip(*table, strict=True)]
        return self.impurity(before) - self.remainder(table)


class Entropy(Criterion):
    """The bits needed to name an example's class. Its gain is the information gain."""

    def impurity(self, counts: Sequence[float]) -> float:
        total = sum(counts)
        return sum(-p * log2(p) for p in (count / total for count in counts if count))


@frozen
class Candidates:
    """The attributes that a node may test."""

    gain: dict[str, float]  # By the attribute's name, in the order of the columns.

    def attributes(self) -> list[str]:
        return list(self.gain)


class Splitter(ABC):
    """Chooses a node's test from candidates that its criterion has scored."""

    criterion: Criterion = Entropy()

    @abstractmethod
    def choose(self, candidates: Candidates) -> str | None:
        """The name of the attribute to test, or NO_TEST."""


@frozen
class GainSplitter(Splitter):
    """ID3's choice: the attribute with the highest gain."""

    criterion: Criterion = field(factory=Entropy)

    def choose(self, candidates: Candidates) -> str | None:
        winner, best = NO_TEST, 0.0
        for name, gain in candidates.gain.items():
            if winner is NO_TEST or gain > best + EPSILON:
                winner, best = name, gain
        return winner


@frozen
class RandomSplitter(Splitter):
    """Any attribute, at random. The same seed gives the same tree."""

    _dice: Random = field(converter=Random, alias="seed")

    def choose(self, candidates: Candidates) -> str | None:
        names = candidates.attributes()
        return self._dice.choice(names) if names else NO_TEST


@frozen
class Condition:
    """One step on the way to a node: an attribute has a value."""

    operator = "="
    attribute: Attribute
    value: str

    @property
    def operand(self) -> str:
        return self.value

    def as_pair(self) -> str:
        operator = "==" if self.operator == "=" else self.operator
        return f"<{self.attribute.name} {operator} {self.operand}>"


@frozen
class Rule:
    """IF all the conditions hold THEN the target has this label."""

    number: int
    conditions: tuple[Condition, ...]  # From the root down.
    target: str
    label: str

    def as_leaf(self, leaf_first: bool = False) -> str:
        """The rule in the course's layout, read from the root or from the leaf."""
        steps = self.conditions[::-1] if leaf_first else self.conditions
        antecedent = " AND ".join(step.as_pair() for step in steps) or "TRUE"
        parent = self.conditions[-1].attribute.name if self.conditions else "(none)"
        consequent = f"<{self.target} == {self.label}>"
        return f"LEAF #{self.number}; PARENT ATTRIBUTE: {parent}; IF {antecedent} THEN {consequent}"


@define(eq=False, repr=False)
class Node:
    """One node: the examples that reach it, its parent and, once it is split, its children."""

    _data: ExampleArray
    examples: list[Example]
    parent: "Node | None" = None
    condition: Condition | None = None  # What leads here from the parent.
    _children: list[Self] = field(factory=list)

    def children(self) -> list[Self]:
        return self._children

    @property
    def label(self) -> str:
        """The commonest class here. A node without examples takes its parent's."""
        if self.parent and not self.examples:
            return self.parent.label
        counts = self._class_counts(self.examples)
        return self._data.target.values[counts.index(max(counts))]

    def is_settled(self) -> bool:
        """Whether there is nothing to tell apart: no examples, or only one class."""
        return len({example.label for example in self.examples}) < 2

    def candidates(self, criterion: Criterion) -> Candidates:
        """The gain of each attribute that is left, from its table of class counts."""
        gains = {}
        for attribute in self._attributes_left():
            table = [self._class_counts(part) for part in self._partition(attribute)]
            gains[attribute.name] = criterion.gain(table)
        return Candidates(gains)

    def split(self, name: str) -> list[Self]:
        """Give this node one child for each of an attribute's values, and return the children."""
        attribute = {each.name: each for each in self._attributes_left()}[name]
        for value, part in zip(attribute.values, self._partition(attribute), strict=True):
            self._children.append(type(self)(self._data, part, self, Condition(attribute, value)))
        return self._children

    def path_to_root(self) -> list[Condition]:
        """The backward traversal: follow the parent links, collecting each step's condition."""
        path, node = [], self
        while node.parent and node.condition:
            path.append(node.condition)
            node = node.parent
        return path

    def _attributes_left(self) -> list[Attribute]:
        """Leave out the attributes used on the path, and any other that has only one value here."""
        used = [step.attribute for step in self.path_to_root()]
        unused = [each for each in self._data.attributes if each not in used]
        return [each for each in unused if sum(map(bool, self._partition(each))) > 1]

    def _partition(self, attribute: Attribute) -> list[list[Example]]:
        """Split the examples: one list for each of the attribute's values."""
        return [
            [example for example in self.examples if example[attribute.name] == value]
            for value in attribute.values
        ]

    def _class_counts(self, examples: list[Example]) -> list[float]:
        return [
            sum(example.weight for example in examples if example.label == label)
            for label in self._data.target.values
        ]


@define(eq=False, repr=False)
class DecisionTree:
    """A learned tree. Make one with `DecisionTree.learn`."""

    root: Node
    target: Attribute

    @classmethod
    def learn(cls, examples: ExampleArray, split: Splitter | None = None) -> Self:
        root = Node(examples, list(examples))
        cls._build(root, split or GainSplitter())
        return cls(root, examples.target)

    @staticmethod
    def _build(node: Node, splitter: Splitter) -> None:
        """Build the subtree under a node. Every node starts as a leaf, and to stop leaves it so."""
        if node.is_settled():  # Stop: no examples, or one class.
            return
        name = splitter.choose(node.candidates(splitter.criterion))  # Choose.
        if name is NO_TEST:  # Stop: no attribute is left.
            return
        for child in node.split(name):  # Partition.
            DecisionTree._build(child, splitter)  # Recurse.

    def nodes(self) -> Iterator[Node]:
        """Every node in pre-order: a parent, then its subtrees from the first branch on."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children()))

    def outline(self) -> Iterator[str]:
        """The tree's lines: each test, with its branches indented below it."""
        for node in self.nodes():
            indent = 5 * len(node.path_to_root())
            if node.condition:
                yield " " * (indent - 4) + node.condition.operator + node.condition.operand
            tests = [child.condition.attribute.name for child in node.children() if child.condition]
            yield " " * (indent - 1) + (tests[0] if tests else f"Class={node.label}")

    def leaf_rules(self) -> Iterator[Rule]:
        """Read one rule off each leaf: its path, turned to start at the root, and its class."""
        leaves = (node for node in self.nodes() if not node.children())
        for number, leaf in enumerate(leaves, start=1):
            yield Rule(number, tuple(reversed(leaf.path_to_root())), self.target.name, leaf.label)

    def print_rules(self, stream: TextIO, leaf_first: bool = False) -> None:
        """Write each leaf's number, its parent's attribute and its rule."""
        for rule in self.leaf_rules():
            stream.write(rule.as_leaf(leaf_first) + "\n")
