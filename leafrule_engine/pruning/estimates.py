"""The loops of C4.5's collapsing, and of its error-based pruning with subtree raising."""

from array import array
from typing import Any

from decision_tree_class import EPSILON
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.pruning import KEPT, MADE_LEAF, PRUNING_SLACK, RAISED
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.runtime.task import Task
from leafrule_engine.tree import NO_NODE, ROOT
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

COLLAPSE_SLACK = 0.001  # A subtree must save more training errors than this.
_FIRST_TRY = 1.4  # Rows for each error that a raised branch may add.


def collapse(table: NodeTable) -> Any:
    """Make a leaf of each subtree that saves no errors. Returns each one's errors as it was."""
    buffers, found = Buffers(), array("d", [0.0]) * table.size
    subtree, errors = native.doubles(buffers, "errors", found), table.statistics.errors
    for node in range(table.size - 1, -1, -1):  # Children come after their parents.
        if not table.branches[node]:
            subtree[node] = errors[node]
        elif subtree[node] >= errors[node] - COLLAPSE_SLACK and not table.is_protected[node]:
            table.branches[node] = 0
        if node != ROOT:
            subtree[table.parent[node]] += subtree[node]
    return found


class ErrorPruning(Task):
    """Goes through a tree, children before parents and last branch first, `budget` rows a run.

    `decided` is the last node that a run decided on, with its `verdict` and the three estimates.
    `is_divided` says that the rows stand as growing left them, and `is_complete` that none lacks a
    value that the tree tests.
    """

    def __init__(
        self, rows: Partitioner, confidence: float, z: float, is_divided: bool, is_complete: bool
    ) -> None:
        self._rows, self._confidence, self._z, self._is_complete = rows, confidence, z, is_complete
        self._table, self._buffers = self._rows.table, Buffers()
        self._statistics, size = self._table.statistics, self._table.size
        self._trial = Statistics(self._statistics.classes, size)  # To try raising a branch.
        self._estimate = native.doubles(self._buffers, "estimate", size)  # Of the pruned subtree.
        self._is_divided = native.ints(self._buffers, "is divided", size)
        for node in range(size):
            self._is_divided[node] = is_divided
        self._node, self._are_children_done, self.budget = ROOT, False, 1

    @property
    def share_done(self) -> float:
        if self._node == NO_NODE:
            return 1.0
        return self._rows.start[self._node] / (self._rows.size[ROOT] + 1.0)

    def _work(self) -> None:
        first_child, branches = self._table.first_child, self._table.branches
        node, budget, self.decided = self._node, self.budget, NO_NODE
        while node != NO_NODE and budget > 0:
            goes_down = branches[node] > 0
            if self._are_children_done:
                budget -= 1 + self._rows.size[node]
                goes_down = self._decide(node) == RAISED  # A raised subtree is pruned again.
                if not goes_down:
                    self._rows.give_back(node)
            elif goes_down:
                self._rows.borrow(node)
            else:
                self._estimate[node] = self._as_leaf(self._statistics, node)
            if goes_down:
                self._divide(node)
                node, self._are_children_done = first_child[node] + branches[node] - 1, False
            else:
                parent = self._table.parent[node]
                self._are_children_done = node == ROOT or node == first_child[parent]
                node = parent if self._are_children_done else node - 1
        self._node = node

    def _divide(self, node: int) -> None:
        first = self._table.first_child[node]
        if not self._is_divided[node]:
            self._rows.divide(node, self._statistics)
            for child in range(first, first + self._table.branches[node]):
                self._is_divided[child] = 0
        self._is_divided[node] = 0  # What follows rearranges them.

    def _decide(self, node: int) -> int:
        first, weight = self._table.first_child[node], self._statistics.weight
        as_subtree, heaviest, most = 0.0, 0, 0.0
        for child in range(first, first + self._table.branches[node]):
            as_subtree += self._estimate[child]
            if weight[child] > most - EPSILON:  # A tie goes to the last, as in Weka.
                heaviest, most = child, weight[child]
        as_leaf = self._as_leaf(self._statistics, node)
        as_branch = as_leaf
        if self._table.branches[heaviest]:
            as_branch = self._if_raised(node, heaviest, as_subtree + PRUNING_SLACK + EPSILON)
        self.verdict, self._estimate[node] = KEPT, as_subtree
        if self._table.is_protected[node]:
            pass
        elif as_leaf < min(as_subtree, as_branch) + PRUNING_SLACK + EPSILON:
            self.verdict, self._table.branches[node], self._estimate[node] = MADE_LEAF, 0, as_leaf
        elif as_branch < as_subtree + PRUNING_SLACK + EPSILON:
            self.verdict = RAISED
            self._table.raise_branch(node, heaviest)
        self.decided, self.as_leaf = node, as_leaf
        self.as_subtree, self.as_branch = as_subtree, as_branch
        return self.verdict

    def _if_raised(self, parent: int, top: int, to_beat: float) -> float:
        """The estimated errors of the subtree at `top`, if it received all of its parent's rows.

        With no missing values, its own rows would go where they are, so only the others are sent.
        No row lowers an estimate, so if some of those already bring it above `to_beat`, that will do.
        """
        start, size = self._rows.start[parent], self._rows.size[parent]
        if self._is_complete:
            own = self._rows.size[top]
            self._rows.move_up(start, start + own, self._rows.start[top] - start)
            start, size = start + own, size - own
            some = native.whole(_FIRST_TRY * (to_beat - self._estimate[top])) + 2
            if self.budget > 1 and 0 < 2 * some < size:  # With a budget of 1, someone is listening.
                at_least = self._with_rows(top, start, some)
                if at_least > to_beat:
                    return at_least
        return self._with_rows(top, start, size)

    def _with_rows(self, top: int, start: int, size: int) -> float:
        self._rows.start[top], self._rows.size[top] = start, size
        self._rows.recount(top, self._trial)
        node, total = self._table.first_child[top], 0.0
        while node != NO_NODE:
            if self._table.branches[node] and self._trial.weight[node] >= EPSILON:
                node = self._table.first_child[node]
            else:
                total += self._trial_leaf(node)
                node = self._table.node_after(node, top)
        return total

    def _trial_leaf(self, node: int) -> float:
        """The estimate at a leaf, or at a subtree that no row of the trial reaches."""
        if self._is_complete:
            if self._trial.weight[node] < EPSILON:
                return self._estimate[node]
            figures = self._trial.figures
            for cell in range(node * self._trial.width, (node + 1) * self._trial.width):
                figures[cell] += self._statistics.figures[cell]
            self._trial.summarise(node, NO_NODE)
        return self._as_leaf(self._trial, node)

    def _as_leaf(self, statistics: Statistics, node: int) -> float:
        """The upper confidence limit on a leaf's errors."""
        weight, errors, z = statistics.weight[node], statistics.errors[node], self._z
        if weight < EPSILON:
            return 0.0
        if self._confidence > 0.5:
            return errors
        at_least_one = max(errors, 1.0)
        if at_least_one + 0.5 >= weight:
            extra = max(weight - at_least_one, 0.0)
        else:
            rate = (at_least_one + 0.5) / weight
            variance = rate / weight - rate * rate / weight + z * z / (4 * weight * weight)
            limit = (rate + z * z / (2 * weight) + z * native.sqrt(variance)) / (1 + z * z / weight)
            extra = weight * limit - at_least_one
        if errors < 1:  # The normal approximation fails here: interpolate from the exact case, 0.
            without_errors = weight * (1 - native.pow(self._confidence, 1 / weight))
            extra = without_errors + errors * (extra - without_errors)
        return errors + extra
