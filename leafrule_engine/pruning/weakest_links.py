"""The loops of cost-complexity pruning: each test's worth, and the folds that price it."""

from array import array
from collections.abc import Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.ranking import Sorter
from leafrule_engine.pruning import STEPS, STEPS_PER_HALVING
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.tree import NO_NODE, ROOT
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

_HASH_MASK, _HASH_FACTOR = 0xFFFFFFFFFF, 0x3779B1  # 40 and 22 bits, so that a product fits in 63.


class WeakestLinks:
    """Finds the price of a leaf at which each test stops paying, as a share of the root's error.

    Prices are counted in *steps*: step 0 is the root's whole error, and each is a little lower than
    the last. A test is in the best subtree from its own step on.

    A test is worth what it saves for each leaf that it adds, together with those tests below it
    that are worth more and so depend on it. A skew heap has the subtree's groups, best first.
    """

    def __init__(self, table: NodeTable) -> None:
        self._table, self._buffers, size = table, Buffers(), table.size
        self._statistics = self._table.statistics
        self._saved = native.doubles(self._buffers, "saved", size)
        self._added = native.doubles(self._buffers, "added", size)
        self._left = native.ints(self._buffers, "left", size)
        self._right = native.ints(self._buffers, "right", size)
        self._step = native.ints(self._buffers, "step", size)
        self._find_worths()
        self._find_steps()

    def _error(self, node: int) -> float:
        return self._statistics.squared_error(node, self._statistics)

    def _find_worths(self) -> None:
        for node in range(self._table.size - 1, -1, -1):
            first, branches = self._table.first_child[node], self._table.branches[node]
            if not branches:
                continue
            saved, added, heap = self._error(node), branches - 1.0, NO_NODE
            for child in range(first, first + branches):
                saved -= self._error(child)
                heap = self._merged(heap, child if self._table.branches[child] else NO_NODE)
            while heap != NO_NODE and self._saved[heap] * added > saved * self._added[heap]:
                saved, added = saved + self._saved[heap], added + self._added[heap]
                heap = self._merged(self._left[heap], self._right[heap])
            self._saved[node], self._added[node] = saved, added
            self._left[node], self._right[node] = heap, NO_NODE

    def _merged(self, one: int, other: int) -> int:
        top = last = NO_NODE
        while one != NO_NODE or other != NO_NODE:
            if one == NO_NODE or (
                other != NO_NODE
                and self._saved[other] * self._added[one] > self._saved[one] * self._added[other]
            ):
                one, other = other, one
            if last == NO_NODE:
                top = one
            else:
                self._left[last] = one
            if other == NO_NODE:
                break
            last, one = one, self._right[one]
            self._right[last] = self._left[last]
        return top

    def _find_steps(self) -> None:
        whole = self._error(ROOT)
        for node in range(self._table.size):
            self._step[node] = STEPS
            if self._table.is_protected[node]:
                self._step[node] = 0
            elif self._table.branches[node] and self._saved[node] > 0 and whole > 0:
                halvings = -native.log2(self._saved[node] / self._added[node] / whole)
                # The offset keeps a worth of exactly a half or a quarter clear of rounding.
                own = native.whole(max(0.0, min(halvings * STEPS_PER_HALVING + 1.01, STEPS)))
                self._step[node] = max(own, self._step[self._table.parent[node]] if node else 1)

    def errors(self, rows: Statistics) -> "array[float]":
        """At each step, the squared error of the rows that have these figures."""
        if rows.room < self._table.size or rows.classes != self._statistics.classes:
            raise LeafruleError("these figures are not of this tree")
        buffers, by_step = Buffers(), array("d", [0.0]) * (STEPS + 1)
        change = native.doubles(buffers, "changes", by_step)
        for node in range(self._table.size):
            error = self._statistics.squared_error(node, rows)
            first = self._step[self._table.parent[node]] if node else 0
            if first < self._step[node]:  # From then until its own step, the node is a leaf.
                change[first] += error
                change[self._step[node]] -= error
        for step in range(1, STEPS):
            change[step] += change[step - 1]
        return by_step[:STEPS]

    def steps(self) -> Any:
        """Each test's step."""
        return self._buffers["step"].toreadonly()

    def prune(self, step: int) -> None:
        for node in range(self._table.size):
            if self._step[node] > step:
                self._table.branches[node] = 0


class Dealer:
    """Deals rows into folds by their content, so that their order in the file does not matter.

    They are sorted by target and then by a hash of their values, and dealt in turn.
    """

    def __init__(
        self, columns: Columns, is_coded: Sequence[bool], sample: Sample, seed: int
    ) -> None:
        if sample.length != columns.rows or columns.stride != 1:
            raise LeafruleError("the sample is not of these columns")
        self._sample, self._buffers = sample, Buffers()
        self._hash = native.doubles(self._buffers, "hash", sample.length)
        self._hash_rows(columns, is_coded, seed & _HASH_MASK)
        self._sorter = Sorter(sample.size)
        order = self._sorter.rows
        for turn in range(self._sample.size):
            order[turn] = self._sample.row[turn]
        self._sorter.sort(self._hash, order, self._sample.size)
        self._sorter.sort(self._sample.target, order, self._sample.size)
        self.different = 0
        for turn in range(self._sample.size):
            self.different += self._is_new(turn)

    def _hash_rows(self, columns: Columns, is_coded: Sequence[bool], seed: int) -> None:
        state = native.longs(self._buffers, "state", columns.rows)
        for attribute in range(len(is_coded)):
            has_codes = bool(is_coded[attribute])
            columns.require(attribute, has_codes)
            codes, numbers = columns.codes[attribute], columns.numbers[attribute]
            for row in range(columns.rows):
                if has_codes:
                    bits = codes[row]
                else:
                    bits = native.order_of(numbers[row]) if numbers[row] == numbers[row] else 1
                mixed = ((state[row] + seed) ^ bits ^ (bits >> 32)) & _HASH_MASK
                mixed = (mixed * _HASH_FACTOR) & _HASH_MASK
                state[row] = mixed ^ (mixed >> 20)
        for row in range(columns.rows):
            self._hash[row] = ((state[row] * _HASH_FACTOR) & _HASH_MASK) + 0.0

    def _is_new(self, turn: int) -> bool:
        row, before = self._sorter.rows[turn], self._sorter.rows[max(turn - 1, 0)]
        is_same = self._hash[row] == self._hash[before]
        return turn == 0 or not is_same or self._sample.target[row] != self._sample.target[before]

    def fold(self, fold: int, folds: int, keeps_copies_together: bool, repeats: Any) -> Any:
        """The repeats of the rows outside one fold, and of those in it."""
        buffers, length, dealt = Buffers(), self._sample.length, -1
        outside = array("d", [1.0]) * length if repeats is None else array("d", repeats)
        inside = array("d", [0.0]) * length
        if len(outside) != length or folds < 1:
            raise LeafruleError("the folds do not fit the sample")
        learns, tests = native.doubles(buffers, "a", outside), native.doubles(buffers, "b", inside)
        for turn in range(self._sample.size):
            if not keeps_copies_together or self._is_new(turn):
                dealt = dealt + 1 if dealt + 1 < folds else 0
            if dealt == fold:
                row = self._sorter.rows[turn]
                learns[row], tests[row] = 0.0, learns[row]
        return outside, inside
