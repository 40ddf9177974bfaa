"""A tree as flat arrays, one item for each node, so that kernels can walk it.

The root is node 0. A node's children are numbered consecutively, in the order of their branches.
"""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from leafrule_engine.criteria import EPSILON
from leafrule_engine.runtime.buffers import Doubles, Ints, doubles, ints, lengthen
from leafrule_engine.runtime.switch import Kernel, expect, helper

ROOT = 0
NO_NODE = -1
MAX_DEPTH = 10_000
_SECONDS_PER_COUNT = 0.5e-6  # To copy one, uncompiled.


class FlatTree(NamedTuple):
    classes: int
    parent: Ints
    branches: Ints  # 0 at a leaf, where the next four fields mean nothing.
    first_child: Ints
    attribute: Ints
    threshold: Doubles
    next_value: Doubles  # The least training value above the threshold.
    counts: Doubles  # The training weight of each class: `classes` items for each node.
    weight: Doubles  # The sum of the counts.
    errors: Doubles  # The weight outside the majority class.
    label: Ints  # The majority class.
    rule: Ints  # A leaf's number, from 1, in pre-order.

    @property
    def size(self) -> int:
        return len(self.parent)

    @property
    def leaf_count(self) -> int:
        return self.branches.count(0)

    def reserve(self, nodes: int) -> None:
        """Make room for this many nodes. New ones are empty leaves."""
        for buffer in self[1:]:
            lengthen(buffer, nodes * self.classes if buffer is self.counts else nodes)

    def tested(self) -> list[int]:
        """The attributes that some node tests."""
        return sorted(set(compress(self.attribute, self.branches)))

    def counts_at(self, node: int) -> tuple[float, ...]:
        return tuple(self.counts[node * self.classes : (node + 1) * self.classes])


def new_tree(classes: int, nodes: int) -> FlatTree:
    tree = FlatTree(
        classes,
        parent=ints(1, NO_NODE),
        branches=ints(0),
        first_child=ints(0),
        attribute=ints(0),
        threshold=doubles(0),
        next_value=doubles(0),
        counts=doubles(0),
        weight=doubles(0),
        errors=doubles(0),
        label=ints(0),
        rule=ints(0),
    )
    tree.reserve(nodes)
    return tree


def compacted(tree: FlatTree) -> FlatTree:
    """A copy without the nodes that were cut off or never used, and with its leaves numbered."""
    expect(len(tree.counts) * _SECONDS_PER_COUNT)
    old_numbers = ints(tree.size)
    copy = new_tree(tree.classes, list_reachable.run(tree, old_numbers))
    copy_nodes.run(tree, old_numbers, copy.size, copy)
    return copy


def pre_order(tree: FlatTree) -> Iterator[int]:
    node = ROOT
    while node != NO_NODE:
        yield node
        node = tree.first_child[node] if tree.branches[node] else node_after(tree, node, ROOT)


@helper
def majority(counts: Doubles, first: int, classes: int) -> int:
    """The heaviest of the `classes` counts from `first` on. A tie goes to the earliest."""
    winner, most = 0, 0.0
    for label in range(classes):
        if counts[first + label] > most + EPSILON:
            winner, most = label, counts[first + label]
    return winner


@helper
def summarise(tree: FlatTree, node: int) -> None:
    """Derive a node's weight, errors and label from its counts. Its parent's must be known."""
    first = node * tree.classes
    winner = majority(tree.counts, first, tree.classes)
    errors = 0.0
    for label in range(tree.classes):
        if label != winner:
            errors += tree.counts[first + label]
    tree.errors[node] = errors
    tree.weight[node] = errors + tree.counts[first + winner]
    is_empty = tree.weight[node] < EPSILON and node != ROOT
    tree.label[node] = tree.label[tree.parent[node]] if is_empty else winner


@helper
def copy_test(source: FlatTree, node: int, target: FlatTree, copy: int, first_child: int) -> None:
    """Give `copy` the test of `node`, with the nodes from `first_child` on as its children."""
    target.branches[copy] = source.branches[node]
    target.attribute[copy] = source.attribute[node]
    target.threshold[copy] = source.threshold[node]
    target.next_value[copy] = source.next_value[node]
    target.first_child[copy] = first_child
    for child in range(first_child, first_child + target.branches[copy]):
        target.parent[child] = copy


@helper
def node_after(tree: FlatTree, node: int, top: int) -> int:
    """What follows a node's subtree in pre-order, without leaving the subtree of `top`."""
    while node != top:
        parent = tree.parent[node]
        if node + 1 < tree.first_child[parent] + tree.branches[parent]:
            return node + 1
        node = parent
    return NO_NODE


@Kernel
def list_reachable(tree: FlatTree, nodes: Ints) -> int:
    """List the tree's nodes level by level, and count them."""
    nodes[0] = ROOT
    done, found = 0, 1
    while done < found:
        for branch in range(tree.branches[nodes[done]]):
            nodes[found] = tree.first_child[nodes[done]] + branch
            found += 1
        done += 1
    return found


@Kernel
def copy_nodes(tree: FlatTree, old_numbers: Ints, size: int, copy: FlatTree) -> None:
    next_child = 1
    for node in range(size):
        old = old_numbers[node]
        for label in range(tree.classes):
            copy.counts[node * tree.classes + label] = tree.counts[old * tree.classes + label]
        summarise(copy, node)
        if tree.branches[old]:
            copy_test(tree, old, copy, node, next_child)
            next_child += tree.branches[old]
    node, leaves = ROOT, 0
    while node != NO_NODE:
        if copy.branches[node]:
            node = copy.first_child[node]
        else:
            leaves += 1
            copy.rule[node] = leaves
            node = node_after(copy, node, ROOT)
