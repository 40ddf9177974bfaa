"""The tasks that answer for a run of rows."""

from typing import Any

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, checked
from leafrule_engine.runtime.task import Task
from leafrule_engine.runtime.threads import PADDING
from leafrule_engine.tree.routing import Columns, Router
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

_BLOCK = 256  # Rows that go down a tree together.


class Answerer(Task):
    """Fills some rows of a `Predictions`. Each outcome, such as a leaf, has its statistics."""

    def __init__(self, outcomes: Statistics, columns: Columns, into: Any, rows: range) -> None:
        if not 0 <= rows.start <= rows.stop <= columns.rows:
            raise LeafruleError("there are no such rows")
        self._outcomes, self._first, self._last = outcomes, rows.start, rows.stop
        self._buffers = buffers = Buffers()
        count, classes = columns.rows, outcomes.classes
        self._wants_shares = len(into.distribution) > 0
        cells = count * classes * self._wants_shares
        figures = checked(into.probability if classes else into.value, "d", count, "the answers")
        self._figure = native.doubles(buffers, "figure", figures)
        self._rule = native.ints(buffers, "rule", checked(into.rule, "i", count, "the rules"))
        labels = checked(into.label, "H", count * (classes > 0), "the labels")
        self._label = native.codes(buffers, "label", labels)
        shares = checked(into.distribution, "d", cells, "the distribution")
        self._distribution = native.doubles(buffers, "distribution", shares)

    def _give(self, row: int, outcome: int, label: int, rule: int) -> None:
        """Answer with one outcome's mean, or its class shares."""
        classes, weight = self._outcomes.classes, self._outcomes.weight[outcome]
        figures = native.doubles_from(self._outcomes.figures, outcome * self._outcomes.width)
        self._rule[row] = rule
        if classes == 0:
            self._figure[row] = figures[1]
            return
        self._label[row], self._figure[row] = label, figures[label] / weight
        for each in range(classes * self._wants_shares):
            self._distribution[row * classes + each] = figures[each] / weight


class TreeAnswerer(Answerer):
    def __init__(self, table: NodeTable, columns: Columns, into: Any, rows: range) -> None:
        Answerer.__init__(self, table.statistics, columns, into, rows)
        self._router = Router(table, columns)
        self._at = native.ints(self._buffers, "at", _BLOCK)
        self._moving = native.ints(self._buffers, "moving", _BLOCK)
        self._shares = native.doubles(self._buffers, "shares", table.statistics.classes + PADDING)
        self._reach = native.doubles(self._buffers, "reach", table.size)

    def _work(self) -> None:
        first, branches, rule = self._first, self._router.table.branches, self._router.table.rule
        while first < self._last:
            count = min(_BLOCK, self._last - first)
            self._router.descend(first, count, self._at, self._moving)
            for index in range(count):
                node = self._at[index]
                is_leaf = not branches[node] and self._outcomes.weight[node] >= EPSILON
                if is_leaf or self._outcomes.classes == 0:
                    Answerer._give(
                        self, first + index, node, self._outcomes.label[node], rule[node]
                    )
                else:
                    self._give_blend(first + index, node)
            first += count

    def _give_blend(self, row: int, node: int) -> None:
        shares, classes = self._shares, self._outcomes.classes
        leaf = self._router.blend(node, row, shares, self._reach)
        is_shared = self._reach[leaf] < 1
        label = self._outcomes.winner(shares) if is_shared else self._outcomes.label[leaf]
        self._label[row], self._figure[row] = label, shares[label]
        self._rule[row] = self._router.table.rule[leaf]
        for each in range(classes * self._wants_shares):
            self._distribution[row * classes + each] = shares[each]
