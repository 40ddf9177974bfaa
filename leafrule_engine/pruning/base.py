"""What a pruner is, and the tree that it is handed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from attrs import define

from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import ClassWeight, TrainingSet
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.pruning import MADE_LEAF
from leafrule_engine.tree.nodes import Node, Tree

Grower = Callable[[TrainingSet], "GrownTree"]


@define(eq=False, repr=False)
class GrownTree:
    """A tree that may still be cut back. Its nodes' figures include any class weights."""

    tree: Tree
    training: TrainingSet
    sample: Sample
    rows: Partitioner | None  # Each node's rows, while they stand as growing left them.
    grow_on: Grower  # The same way, from other rows.
    class_weight: ClassWeight
    listener: Any

    @property
    def root(self) -> Node:
        return self.tree.root

    def bottom_up(self) -> list[Node]:
        """The nodes that have a test, each after all those below it."""
        tests = [self.root]
        for node in tests:
            tests += [child for child in node.children() if not child.is_leaf]
        return [] if self.root.is_leaf else tests[::-1]

    def make_leaf(self, node: Node) -> None:
        """Cut off all that is below a node, unless a person has chosen a test there."""
        if not isinstance(node, Node) or node.tree is not self.tree:
            raise LeafruleError(f"make_leaf takes a node of the tree being pruned, not {node!r}")
        if self.tree.table.make_leaf(node.index):
            self.report(node.index, "pruning", MADE_LEAF)

    def report(self, node: int, stage: str, verdict: int, *errors: float) -> None:
        if self.listener:
            from leafrule_engine.events import Pruned, Verdict

            path = tuple(self.tree.node(node).path())
            self.listener(Pruned(node, path, stage, Verdict(verdict), *errors))


class Pruner(ABC):
    guards_against_overfitting: ClassVar[bool] = (
        True  # J48 calls a tree "pruned" after one that does.
    )
    why_no_test: ClassVar[str] = "pruning removed every test"  # For a user who gets a single leaf.

    @abstractmethod
    def prune(self, tree: GrownTree) -> None:
        """Cut a tree back, in place, with its `make_leaf`."""
