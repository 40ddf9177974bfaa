"""Which branch a row takes at a test, and which leaves it reaches."""

from collections.abc import Callable, Sequence
from typing import Any

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Codes, Doubles, Ints, checked
from leafrule_engine.tree import NO_GROUP, NO_NODE, ROOT
from leafrule_engine.tree.table import NodeTable


class Columns:
    """Examples as compiled code sees them. An attribute has codes, or numbers, or neither.

    With a `stride`, each numeric column is a view into one matrix that has a line for each row.
    """

    def __init__(
        self, rows: int, is_coded: Sequence[bool], columns: Sequence[Any], stride: int = 1
    ) -> None:
        if rows < 0 or stride < 1:
            raise LeafruleError("columns need a length and a stride")
        codes: list[Any] = [None] * len(columns)
        numbers = codes.copy()
        for place, column in enumerate(columns):
            if column is not None and is_coded[place]:
                codes[place] = checked(column, "H", rows, "a nominal column")
            elif column is not None:
                length = max(0, (rows - 1) * stride + 1)
                numbers[place] = checked(column, "d", length, "a numeric column")
        self.rows, self.stride, self._buffers = rows, stride, Buffers()
        self.codes = native.codes_table(self._buffers, "codes", codes)
        self.numbers = native.doubles_table(self._buffers, "numbers", numbers)

    def require(self, attribute: int, is_coded: bool) -> Any:
        """An attribute's column, which must be there in this form."""
        columns = self._buffers["codes" if is_coded else "numbers"]
        if not 0 <= attribute < len(columns) or columns[attribute] is None:
            raise LeafruleError(f"the rows lack attribute {attribute}, or have it in another kind")
        return columns[attribute]


class Router:
    """Sends rows of some columns down a tree."""

    def __init__(self, table: NodeTable, columns: Columns) -> None:
        self.table, self.columns = table, columns
        for attribute, is_coded in table.tested().items():
            columns.require(attribute, is_coded)

    def _of_number(self, node: int, value: float) -> int:
        """In sums, not in branches, which the processor would guess wrong half the time."""
        return (value > self.table.threshold[node]) + self.table.missing[node] * (value != value)

    def _of_code(self, node: int, code: int) -> int:
        if code >= self.table.values[node]:
            return self.table.missing[node]
        group = self.table.group[node]
        if group == NO_GROUP:
            return code
        return 1 - ((self.table.bits[group + (code >> 5)] >> (code & 31)) & 1)

    def branch_of(self, node: int, row: int) -> int:
        """A row's branch, or one past the last if it takes them all."""
        attribute = self.table.attribute[node]
        if self.table.values[node]:
            return self._of_code(node, self.columns.codes[attribute][row])
        return self._of_number(node, self.columns.numbers[attribute][row * self.columns.stride])

    def route(self, node: int, rows: Ints, count: int, branches: Codes) -> None:
        """In a loop of its own, so that many lookups are under way at once."""
        attribute, stride = self.table.attribute[node], self.columns.stride
        codes, numbers = self.columns.codes[attribute], self.columns.numbers[attribute]
        for index in range(count if self.table.values[node] else 0):
            branches[index] = self._of_code(node, codes[rows[index]])
        for index in range(0 if self.table.values[node] else count):
            branches[index] = self._of_number(node, numbers[rows[index] * stride])

    def descend(self, first: int, count: int, at: Ints, moving: Ints) -> None:
        """Follow some rows down, each to a leaf or to a test at which it takes every branch.

        They go a level at a time, so that the processor works on several while it waits for one.
        Those that have arrived are dropped in a loop of its own, as a store to
        a place that is not yet known would hold up the loads behind it. Meanwhile `~node`
        marks a row that takes every branch there.
        """
        branches, first_child = self.table.branches, self.table.first_child
        for index in range(count):
            at[index], moving[index] = ROOT, index
        left = count if branches[ROOT] else 0
        while left:
            for turn in range(left):
                index = moving[turn]
                node = at[index]
                branch = self.branch_of(node, first + index)
                at[index] = first_child[node] + branch if branch < branches[node] else ~node
            still = 0
            for turn in range(left):
                moving[still] = index = moving[turn]
                still += (at[index] >= 0) & (branches[max(at[index], 0)] > 0)
            left = still
        for index in range(count):
            at[index] = max(at[index], ~at[index])

    def blend(self, top: int, row: int, shares: Doubles, reach: Doubles) -> int:
        """Put a row's class probabilities in `shares`, and return the leaf that took most of it.

        Where a value is missing, the row takes every branch, in proportion to its training weight.
        `reach` is working space: how much of the row has come to each node.
        """
        branches, weight = self.table.branches, self.table.statistics.weight
        for label in range(self.table.statistics.classes):
            shares[label] = 0.0
        node, main_leaf, most = top, top, -1.0
        reach[top] = 1.0
        while node != NO_NODE:
            if node != top:
                parent = self.table.parent[node]
                reach[node] = reach[parent]
                if self.branch_of(parent, row) == branches[parent]:
                    reach[node] *= weight[node] / weight[parent] if weight[node] >= EPSILON else 0.0
            if reach[node] > 0 and branches[node]:
                node = self.table.first_child[node] + self.branch_of(node, row) % branches[node]
                continue
            if reach[node] > 0:
                self._add_leaf(node, reach[node], shares)
                if reach[node] > most + EPSILON * EPSILON:
                    main_leaf, most = node, reach[node]
            node = self._next_branch(node, top, row)
        return main_leaf

    def _next_branch(self, node: int, top: int, row: int) -> int:
        """The next branch to visit. Only a test whose value the row lacks has more than one."""
        while node != top:
            parent = self.table.parent[node]
            if self.branch_of(parent, row) == self.table.branches[parent]:
                sibling = self.table.node_after(node, parent)
                if sibling != NO_NODE:
                    return sibling
            node = parent
        return NO_NODE

    def _add_leaf(self, leaf: int, reach: float, shares: Doubles) -> None:
        """A leaf without rows takes its parent's proportions."""
        weight, classes = self.table.statistics.weight, self.table.statistics.classes
        source = leaf if weight[leaf] >= EPSILON or leaf == ROOT else self.table.parent[leaf]
        counts = native.doubles_from(self.table.statistics.figures, source * classes)
        for label in range(classes):
            shares[label] += reach * (counts[label] / weight[source])


def leaf_of(table: NodeTable, cell: Callable[[int], float]) -> int:
    """The leaf of one row whose cells are read as they are needed; NO_NODE if it has several."""
    router, node = Router.__new__(Router), ROOT
    router.table = table
    while table.branches[node]:
        value = cell(table.attribute[node])
        if table.values[node]:
            branch = router._of_code(node, int(value) & 0xFFFF)
        else:
            branch = router._of_number(node, value)
        if branch == table.branches[node]:
            return NO_NODE
        node = table.first_child[node] + branch
    return node
