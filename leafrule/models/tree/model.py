"""The decision tree: how it is built, and how its rules are read off.

`DecisionTree._build` is the textbook's recursion. `Node.path_to_root` is the backward traversal
that turns a leaf into a `Rule`. Names that start with an underscore are private.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, TextIO

from attrs import define, field, frozen

from leafrule_engine.conditions import Condition, branch_condition, merge_bounds
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.flat import MAX_DEPTH, ROOT, FlatTree, compacted
from leafrule_engine.growing.growth import Growth
from leafrule_engine.runtime.threads import recursion_room
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import NO_TEST, Splitter
from leafrule_engine.training import TrainingSet

if TYPE_CHECKING:  # The course program needs none of these, and starts sooner without them.
    from leafrule_engine.data.one_row import Row
    from leafrule_engine.prediction import Predictions
    from leafrule_engine.pruning import Witness


@frozen
class Rule:
    """IF all the conditions hold THEN the target has this label."""

    number: int
    conditions: tuple[Condition, ...]  # From the root down.
    target: str
    label: str
    rows: float  # The training rows that it covers. Weights and missing values make fractions.
    errors: float  # Those of them that have another class.

    @property
    def accuracy(self) -> float | None:
        """The share of its training rows that it gets right, if it has any."""
        return 1 - self.errors / self.rows if self.rows >= EPSILON else None

    def __str__(self) -> str:
        antecedent = " AND ".join(map(str, self.conditions)) or "TRUE"
        return f"IF {antecedent} THEN {self.target} = {self.label}"

    def as_leaf(self, leaf_first: bool = False) -> str:
        """The rule in the course's layout, read from the root or from the leaf."""
        pairs = [step.pair for step in (self.conditions[::-1] if leaf_first else self.conditions)]
        parent = self.conditions[-1].attribute.name if self.conditions else "(none)"
        return (
            f"LEAF #{self.number}; PARENT ATTRIBUTE: {parent}; "
            f"IF {' AND '.join(pairs) or 'TRUE'} THEN <{self.target} == {self.label}>"
        )


@frozen(eq=False)
class Node:
    """One node, with a link to its parent. Its figures are kept in the tree's flat arrays."""

    _tree: "DecisionTree" = field(repr=False)
    index: int
    parent: "Node | None" = field(repr=False)
    condition: Condition | None  # What leads here from the parent.
    depth: int

    @property
    def is_leaf(self) -> bool:
        return not self._tree.flat.branches[self.index]

    @property
    def attribute(self) -> Attribute | None:
        """The attribute that this node tests."""
        tree = self._tree
        return None if self.is_leaf else tree.attributes[tree.flat.attribute[self.index]]

    @property
    def label(self) -> str:
        """The commonest class here. A node without examples takes its parent's."""
        return self._tree.target.values[self._tree.flat.label[self.index]]

    @property
    def counts(self) -> tuple[float, ...]:
        """The training examples here, for each class."""
        return self._tree.flat.counts_at(self.index)

    @property
    def shares(self) -> tuple[float, ...]:
        """Each class's probability here."""
        source = self.parent if self.parent and self.rows < EPSILON else self
        return tuple(count / source.rows for count in source.counts)

    @property
    def rows(self) -> float:
        return self._tree.flat.weight[self.index]

    @property
    def errors(self) -> float:
        return self._tree.flat.errors[self.index]

    @property
    def number(self) -> int:
        """A leaf's number, counted from 1."""
        return self._tree.flat.rule[self.index]

    def children(self) -> list["Node"]:
        """One child for each branch of the test."""
        if (attribute := self.attribute) is None:
            return []
        flat = self._tree.flat
        first, threshold = flat.first_child[self.index], flat.threshold[self.index]
        conditions = (
            branch_condition(attribute, threshold, branch)
            for branch in range(flat.branches[self.index])
        )
        return [
            Node(self._tree, index, self, condition, self.depth + 1)
            for index, condition in enumerate(conditions, first)
        ]

    def path_to_root(self) -> list[Condition]:
        """The backward traversal: follow the parent links, collecting each step's condition."""
        path, node = [], self
        while node.parent is not None and node.condition is not None:
            path.append(node.condition)
            node = node.parent
        return path


@define(eq=False)
class DecisionTree:
    """A learned tree. Make one with `DecisionTree.learn`."""

    attributes: tuple[Attribute, ...] = field(repr=False)
    target: Attribute
    flat: FlatTree = field(repr=False)
    pruned: bool
    weighted: bool  # Whether its counts are sums of weights, rather than rows.
    had_tests: Sequence[bool] = field(default=(), repr=False)  # As grown, and after each pruner.

    # ---- Learning

    @classmethod
    def learn(cls, examples: ExampleSet | TrainingSet, **options: Any) -> Self:
        """Learn by information gain, or as told by the options, which `Settings` lists."""
        return cls.grow(Growth(examples, Settings(**options)))

    @classmethod
    def grow(cls, growth: Growth, witness: "Witness | None" = None) -> Self:
        """Build the tree from its root, then let each pruner cut it back. ID3 has none."""
        settings, examples = growth.settings, growth.training.examples
        with recursion_room(MAX_DEPTH):
            cls._build(growth, settings.splitter(), ROOT, depth=0)
        grown, flat = growth.finish(), growth.tree
        had_tests = [flat.branches[ROOT] > 0]
        for pruner in settings.pruners():
            pruner.prune(grown, witness)
            had_tests.append(flat.branches[ROOT] > 0)
        weighted = examples.weights is not None or settings.class_weight is not None
        return cls(
            examples.attributes,
            examples.target,
            compacted(flat),
            settings.is_pruned,
            weighted,
            had_tests,
        )

    @staticmethod
    def _build(growth: Growth, splitter: Splitter, node: int, depth: int) -> None:
        """Build the subtree under a node.

        Every node starts as a leaf, labelled with the commonest class of its examples, or with its
        parent's if it has none. To stop is to leave it so.
        """
        # Stop: there are no examples, or they have one class, or the tree may grow no further.
        if growth.is_settled(node) or growth.at_depth_limit(depth):
            return

        # Choose: an attribute used above has one value here, so it is not among the candidates.
        attribute = splitter.choose(growth.candidates(node))
        if attribute == NO_TEST:
            return

        # Partition: one child for each of the attribute's values, with the examples that have it.
        children = growth.partition(node, attribute)

        # Recurse.
        for child in children:
            DecisionTree._build(growth, splitter, child, depth + 1)

    # ---- Reading

    @property
    def root(self) -> Node:
        return Node(self, ROOT, None, None, 0)

    @property
    def class_counts(self) -> tuple[float, ...]:
        return self.root.counts

    def nodes(self) -> Iterator[Node]:
        """Every node in pre-order: a parent, then its subtrees from the first branch on."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children()))

    def leaves(self) -> Iterator[Node]:
        return (node for node in self.nodes() if node.is_leaf)

    def rules(self, merged: bool = True) -> list[Rule]:
        """One rule for each leaf. If `merged`, "x <= 9 AND x <= 5" becomes "x <= 5"."""
        return [self._rule_of(leaf, merged) for leaf in self.leaves()]

    def print_rules(self, stream: TextIO, leaf_first: bool = False) -> None:
        """Write each leaf's number, its parent's attribute and its rule."""
        for rule in self.rules(merged=False):
            stream.write(rule.as_leaf(leaf_first) + "\n")

    def outline(self) -> list[str]:
        from leafrule.writing import render

        return str(render(self, "outline")).splitlines()

    def _rule_of(self, leaf: Node, merged: bool) -> Rule:
        path = leaf.path_to_root()[::-1]
        conditions = merge_bounds(path) if merged else tuple(path)
        return Rule(leaf.number, conditions, self.target.name, leaf.label, leaf.rows, leaf.errors)

    # ---- Using

    def tested_attributes(self) -> list[Attribute]:
        return [self.attributes[number] for number in self.flat.tested()]

    def classify(self, row: "Row") -> str:
        """The class of one example, or of a dict from attribute names to values."""
        from leafrule_engine.prediction import predict_one

        return self.target.values[predict_one(self.flat, self.attributes, row)]

    def predict(
        self, examples: ExampleSet, distribution: bool = False, n_jobs: int | None = None
    ) -> "Predictions":
        """Each example's class, probability and rule; with `distribution`, every class's chance."""
        from leafrule_engine.prediction import predict

        return predict(self.flat, self.attributes, self.target, examples, distribution, n_jobs)
