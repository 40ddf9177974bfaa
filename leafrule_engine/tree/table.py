"""A tree as flat arrays, one item for each node.

The root is node 0. A node's children are numbered consecutively, and after their parent.
"""

from collections.abc import Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.tree import NO_GROUP, NO_NODE, ROOT
from leafrule_engine.tree.statistics import Statistics


class NodeTable:
    """A node's test is stored as `attribute_tests` describes it. `branches` is 0 at a leaf.

    `values` is 0 for a number, which is held against `threshold`. Otherwise each value has its
    own branch or, if there is a `group`, a bit in `bits` that is set for the first branch.
    `missing` is a missing value's branch; one past the last stands for all of them.
    """

    def __init__(self, statistics: Statistics) -> None:
        self.statistics, self.size, self.words = statistics, 1, 0
        self._buffers = Buffers()
        self.reserve(statistics.room, 0)
        self.parent[ROOT] = NO_NODE

    def reserve(self, nodes: int, words: int) -> None:
        buffers, self.room, self.word_room = self._buffers, nodes, words
        self.parent = native.ints(buffers, "parent", nodes)
        self.branches = native.ints(buffers, "branches", nodes)
        self.first_child = native.ints(buffers, "first_child", nodes)
        self.attribute = native.ints(buffers, "attribute", nodes)
        self.values = native.ints(buffers, "values", nodes)
        self.missing = native.ints(buffers, "missing", nodes)
        self.group = native.ints(buffers, "group", nodes)
        self.rule = native.ints(buffers, "rule", nodes)  # A leaf's number, from 1, in pre-order.
        self.is_protected = native.ints(buffers, "is_protected", nodes)  # From pruning.
        self.threshold = native.doubles(buffers, "threshold", nodes)
        self.next_value = native.doubles(buffers, "next_value", nodes)
        self.bits = native.longs(buffers, "bits", words)
        if self.statistics.room != nodes:
            self.statistics.reserve(nodes)

    def add_children(
        self, node: int, attribute: int, values: int, branches: int, has_group: bool
    ) -> None:
        """Begin a node's test. The caller sets its threshold, bits and missing branch."""
        first, words = self.size, (values + 31) >> 5 if has_group else 0
        if first + branches > self.room or self.words + words > self.word_room:
            nodes = self.room if first + branches <= self.room else first + branches + first // 2
            self.reserve(nodes, max(self.word_room, 2 * (self.words + words)))
        self.attribute[node], self.values[node], self.missing[node] = attribute, values, branches
        self.group[node] = self.words if has_group else NO_GROUP
        self.size, self.words = first + branches, self.words + words
        self._adopt(node, first, branches)

    def _adopt(self, node: int, first: int, branches: int) -> None:
        self.first_child[node], self.branches[node] = first, branches
        for child in range(first, first + branches):
            self.parent[child] = node

    def set_test(
        self,
        node: int,
        attribute: int,
        values: int,
        group: Sequence[int] | None,
        threshold: float,
        next_value: float,
        missing: int | None,
    ) -> range:
        """Give a leaf a test, and return its new children."""
        branches = values if values and group is None else 2
        fits = missing in (None, 0, 1) and all(0 <= code < values for code in group or ())
        is_leaf = 0 <= node < self.size and not self.branches[node]
        if not (fits and is_leaf and attribute >= 0 and 0 <= values < 0xFFFF and branches > 1):
            raise LeafruleError(f"node {node} cannot take this test")
        self.add_children(node, attribute, values, branches, group is not None)
        self.threshold[node], self.next_value[node] = threshold, next_value
        self.missing[node] = branches if missing is None else missing
        for code in group or ():
            self.bits[self.group[node] + (code >> 5)] |= native.bit(code & 31)
        return range(self.size - branches, self.size)

    def get_test(self, node: int) -> tuple[int, list[int] | None, float, float, int | None] | None:
        """What `set_test` was given, without the number of values; or None at a leaf."""
        if not self.branches[self._checked(node)]:
            return None
        group, first = None, self.group[node]
        if first != NO_GROUP:
            group = []
            for code in range(self.values[node]):
                if (self.bits[first + (code >> 5)] >> (code & 31)) & 1:
                    group.append(code)
        missing = self.missing[node] if self.missing[node] < self.branches[node] else None
        return self.attribute[node], group, self.threshold[node], self.next_value[node], missing

    def _checked(self, node: int) -> int:
        if not 0 <= node < self.size:
            raise LeafruleError(f"the tree has no node {node}")
        return node

    def make_leaf(self, node: int) -> bool:
        """Returns whether that has cut anything off."""
        if not self.branches[self._checked(node)] or self.is_protected[node]:
            return False
        self.branches[node] = 0
        return True

    def protect(self, node: int) -> None:
        """Keep a test, and so those above it, from being pruned."""
        place = self._checked(node)
        while place != NO_NODE:
            self.is_protected[place], place = 1, self.parent[place]

    def raise_branch(self, node: int, child: int) -> None:
        """Put a child's test and subtrees in its parent's place."""
        self._copy_test(self, child, node)
        self._adopt(node, self.first_child[child], self.branches[child])

    def _copy_test(self, source: "NodeTable", old: int, node: int) -> None:
        self.attribute[node], self.values[node] = source.attribute[old], source.values[old]
        self.threshold[node], self.next_value[node] = source.threshold[old], source.next_value[old]
        self.missing[node], self.group[node] = source.missing[old], source.group[old]

    def node_after(self, node: int, top: int) -> int:
        """What follows a node's subtree in pre-order, without leaving the subtree of `top`."""
        while node != top:
            parent = self.parent[node]
            if node + 1 < self.first_child[parent] + self.branches[parent]:
                return node + 1
            node = parent
        return NO_NODE

    def compacted(self, costs: Sequence[float] = ()) -> "NodeTable":
        """A copy, level by level, without the nodes that were cut off, and its leaves numbered."""
        buffers, width = Buffers(), self.statistics.width
        old, done, found = native.ints(buffers, "old numbers", self.size), 0, 1
        while done < found:
            for branch in range(self.branches[old[done]]):
                old[found] = self.first_child[old[done]] + branch
                found += 1
            done += 1
        copy = NodeTable(Statistics(self.statistics.classes, found, costs))
        copy.reserve(found, self.words)
        for word in range(self.words):
            copy.bits[word] = self.bits[word]
        copy.words, figures = self.words, copy.statistics.figures
        for node in range(found):
            for place in range(width):
                figures[node * width + place] = self.statistics.figures[old[node] * width + place]
            copy.statistics.summarise(node, copy.parent[node])
            if self.branches[old[node]]:
                copy._copy_test(self, old[node], node)
                copy._adopt(node, copy.size, self.branches[old[node]])
                copy.size += copy.branches[node]
        copy._number_leaves()
        return copy

    def _number_leaves(self) -> None:
        node, self.leaf_count = ROOT, 0
        while node != NO_NODE:
            if self.branches[node]:
                node = self.first_child[node]
            else:
                self.leaf_count += 1
                self.rule[node] = self.leaf_count
                node = self.node_after(node, ROOT)

    def tested(self) -> dict[int, bool]:
        """For each attribute that some node tests: whether it is stored as codes."""
        found: dict[int, bool] = {}
        node = ROOT
        while node != NO_NODE:
            if self.branches[node]:
                is_coded = self.values[node] > 0
                if found.setdefault(self.attribute[node], is_coded) != is_coded:
                    raise LeafruleError("an attribute is tested both as a number and by its values")
                node = self.first_child[node]
            else:
                node = self.node_after(node, ROOT)
        return found

    def view(self, name: str) -> Any:
        """One of the arrays, for Python to read."""
        return self._buffers[name].toreadonly()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.size, self.words, self.word_room, self.leaf_count, self._buffers.contents()
        return NodeTable, (self.statistics,), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.size, self.words, word_room, self.leaf_count, contents = state
        self.reserve(self.room, word_room)
        self._buffers.restore(contents)
