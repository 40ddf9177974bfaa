"""Answers the three questions that the course's recursion asks of a node, from typed columns.

The list of rows is a stack. Children are built first branch first, so the next child's block is
always the topmost, and it can grow upwards to take in the rows that lack its parent's value.
"""

from collections.abc import Callable, Sequence
from typing import Any

from decision_tree_class import EPSILON, Criterion
from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.growing import ALONE, DIVIDE, FILL, MERGE, SCORE, UNDECIDED
from leafrule_engine.growing.candidates import Candidates
from leafrule_engine.growing.crew import Crew
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.growing.scorer import Scorer
from leafrule_engine.growing.thresholds import Thresholds
from leafrule_engine.runtime import native, progress
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.tree import MAX_DEPTH, ROOT
from leafrule_engine.tree.table import NodeTable

_ROWS_WORTH_REPORTING = 2_000


class GrowingNode:
    """Stands in for the course's `Node` while a tree grows."""

    builder: "Builder"
    index: int
    depth: int

    def is_settled(self) -> bool:
        """Whether it has no examples, or one class, or may not be divided."""
        return self.builder.is_settled(self.index, self.depth)

    def candidates(self, criterion: Criterion) -> Candidates:
        """The builder was given that criterion beforehand, and runs its own form of it."""
        return self.builder.score(self.index, self.depth)

    def split(self, name: object) -> list["GrowingNode"]:
        self.builder.set_best_test(
            self.builder.table, self.index, self.builder.chosen(self.index, name)
        )
        return self.builder.divide(self.index, self.depth)


class Builder:
    """Does the counting and the moving of rows. Every choice is its caller's.

    For each attribute, `values` has a nominal one's number of values, `thresholds` makes a numeric
    one's `Thresholds`, and `typical` is what a missing value counts as, or NaN.
    """

    def __init__(
        self,
        rows: Partitioner,
        sample: Sample,
        scorers: Sequence[Scorer],
        candidates: Candidates,
        attributes: Sequence[Any],
        thresholds: Callable[[int], Thresholds],
        limits: Limits,
        large: float,
        most_nodes: int,
        is_steered: bool,
    ) -> None:
        self.rows, self._scorers, self._candidates = rows, list(scorers), candidates
        self.table, self._large, self._most_nodes = self.rows.table, large, most_nodes
        self._statistics, self._buffers, count = self.table.statistics, Buffers(), len(attributes)
        self._numbers = {attribute.name: number for number, attribute in enumerate(attributes)}
        self._new_thresholds, self._thresholds = thresholds, [None] * count
        self._values = native.ints(self._buffers, "values", count)
        self._is_ordered = native.ints(self._buffers, "is ordered", count)
        self._typical = native.doubles(self._buffers, "typical", count)
        total = sample.total if limits.weights_are_repeats else sample.members
        many = [len(each.values) > limits.many_values * total - EPSILON for each in attributes]
        for number, attribute in enumerate(attributes):
            self._values[number] = len(attribute.values)
            self._is_ordered[number] = attribute.is_ordered
            self._typical[number] = native.nan if attribute.typical is None else attribute.typical
            self._candidates.many_valued[number] = many[number]
        if all(many):
            for number in range(count):
                self._candidates.many_valued[number] = 0
        self.rows.count(ROOT, self._statistics)
        self._statistics.summarise(ROOT, -1)
        self._set_limits(limits, sample)
        self._node, self._scored, self.is_intact, self.is_steered = ROOT, -1, True, is_steered
        self._has_lists = max([scorer.lists.count for scorer in self._scorers]) > 0
        self.crew = Crew(self._scorers)
        self._share(FILL, ROOT)

    def _set_limits(self, limits: Limits, sample: Sample) -> None:
        self._two_way, self.least_weight = limits.two_way, 2 * limits.min_leaf - EPSILON
        self.max_depth = -1 if limits.max_depth is None else min(limits.max_depth, MAX_DEPTH + 1)
        self.least_errors = EPSILON if sample.classes else 1e-300
        if not limits.follows_fragments:
            self.least_errors = max(EPSILON, sample.lightest * (1 - EPSILON))
        share = limits.least_error_share * self._statistics.errors[ROOT]
        self.least_errors = max(self.least_errors, share)

    def root(self) -> GrowingNode:
        return self._new_node(ROOT, 0)

    def _new_node(self, index: int, depth: int) -> GrowingNode:
        node = GrowingNode.__new__(GrowingNode)
        node.builder, node.index, node.depth = self, index, depth
        return node

    def is_settled(self, node: int, depth: int) -> bool:
        return (
            self._statistics.errors[node] < self.least_errors
            or self._statistics.weight[node] < self.least_weight
            or depth == self.max_depth
        )

    def _enter(self, node: int, depth: int) -> None:
        """Make a node the top of the stack, with the rows that lack its parent's value."""
        if self.table.branches[node] or (self.is_settled(node, depth) and not self.is_steered):
            raise LeafruleError("a node that is settled or divided has no candidates")
        if node == self._node:
            return
        is_below = self.rows.start[node] + self.rows.size[node] <= self.rows.start[self._node]
        if not (is_below or self.table.parent[node] == self._node):
            raise LeafruleError("nodes must be grown in pre-order")
        if depth >= MAX_DEPTH:
            raise LeafruleError(f"the tree is over {MAX_DEPTH:,} levels deep; set --max-depth")
        self._node = node
        if self.rows.borrowed(node):
            self.is_intact = False  # This overwrites the rows of nodes that are done.
            end = self.rows.start[node] + self.rows.size[node] + self.rows.borrowed(node)
            if end > self.rows.places:
                self.rows.make_room(end + end // 4)
                for scorer in self._scorers:
                    scorer.lists.make_room(self.rows.places)
            self.rows.copy_in(node)
            self._share(MERGE, node)

    def _share(self, job: int, node: int) -> None:
        if job == SCORE or self._has_lists:
            self.crew.work(
                job, node, self.rows.size[node] >= self._large * (1 if job == SCORE else 2)
            )

    def score(self, node: int, depth: int) -> Candidates:
        self._enter(node, depth)
        if not self.rows.size[node]:
            raise LeafruleError("a node without examples has no candidates")
        if self.rows.size[node] >= _ROWS_WORTH_REPORTING:
            self._report_progress(node)
        for scorer in self._scorers:
            scorer.depth = depth
        self._share(SCORE, node)
        if not scorer.criterion.is_bounded and scorer.criterion.error is not None:  # type: ignore[attr-defined]
            raise scorer.criterion.error  # type: ignore[attr-defined]
        self._scored, self._candidates.impurity = (
            node,
            scorer.criterion.mixed / scorer.criterion.weight,
        )
        return self._candidates

    def _report_progress(self, node: int) -> None:
        """Finished rows have left the stack."""
        waiting = self.rows.start[node] + self.rows.size[node]
        progress.report("growing", max(0.0, 1 - waiting / (self.rows.size[ROOT] + 0.0)))

    def chosen(self, node: int, name: object) -> int:
        """The number of the attribute that a splitter chose, which must be a candidate."""
        number = self._numbers.get(name, -1) if isinstance(name, str) else -1
        if node != self._scored or number < 0 or not self._candidates.allowed[number]:
            names = ", ".join(map(repr, self._candidates.attributes()[:8]))
            raise LeafruleError(
                f"a splitter must choose NO_TEST or a candidate ({names}), not {name!r}"
            )
        return number

    def set_best_test(self, table: NodeTable, node: int, attribute: int) -> None:
        """Give a node, of this tree or of another, the test that an attribute was scored by."""
        values, missing = self._values[attribute], self._candidates.missing_branch[attribute]
        low, high = self._candidates.low[attribute], self._candidates.high[attribute]
        if values and not self._two_way:
            table.add_children(node, attribute, values, values, False)
            return
        table.add_children(node, attribute, values, 2, values > 0)
        threshold = next_value = native.inf if missing == ALONE else native.nan
        if missing != ALONE and not values:
            if self._thresholds[attribute] is None:
                self._thresholds[attribute] = self._new_thresholds(attribute)  # type: ignore[call-overload]
            placer = self._thresholds[attribute]
            placer.place(low, high)  # type: ignore[attr-defined]
            threshold, next_value = placer.threshold, placer.next_value  # type: ignore[attr-defined]
        elif missing != ALONE and self._is_ordered[attribute]:
            threshold, next_value = (low + high - 1) // 2 + 0.0, high + 0.0
        table.threshold[node], table.next_value[node] = threshold, next_value
        if values:
            self._set_group(table, node, attribute)
        if missing == UNDECIDED and self._typical[attribute] == self._typical[attribute]:
            missing = self._typical[attribute] > threshold
        elif missing == UNDECIDED:
            missing = 2 * self._candidates.below[attribute] < self._statistics.weight[self._scored]
        if self._two_way:
            table.missing[node] = min(missing, 1)

    def _set_group(self, table: NodeTable, node: int, attribute: int) -> None:
        bits, threshold = native.longs_from(table.bits, table.group[node]), table.threshold[node]
        found = native.longs_from(self._candidates.bits, self._candidates.first_word[attribute])
        if threshold != threshold:
            for word in range((self._values[attribute] + 31) >> 5):
                bits[word] = found[word]
        else:
            for code in range(native.whole(min(threshold + 1, self._values[attribute]))):
                bits[code >> 5] |= native.bit(code & 31)

    def divide(self, node: int, depth: int) -> list[GrowingNode]:
        """Move a node's rows to the children that its test has just given it."""
        first, branches = self.table.first_child[node], self.table.branches[node]
        if self.table.size > self._most_nodes:
            raise LeafruleError(
                f"the tree has passed the limit of {self._most_nodes:,} nodes; raise --min-leaf, "
                "set --max-depth, or leave out many-valued columns with --ignore"
            )
        self.rows.follow_table(branches)
        self.rows.divide(node, self._statistics)
        children, goes_on, self._scored = [], self.is_steered, -1
        for child in range(first, first + branches):
            children.append(self._new_node(child, depth + 1))
            goes_on = goes_on or not self.is_settled(child, depth + 1)
        if goes_on:
            self._share(DIVIDE, node)
        return children

    # ---- For those who watch or steer the growth. They must say so: `is_steered`.

    def rows_at(self, node: GrowingNode) -> list[tuple[int, float]]:
        self._enter(node.index, node.depth)
        return self.rows.rows_at(node.index)

    def copy_best_test(self, attribute: int, stump: NodeTable) -> bool:
        """Give a new table's root an attribute's best test at the node just scored, if it has one."""
        is_scored = self._scored >= 0 and 0 <= attribute < len(self._thresholds)
        if not is_scored or stump.size > 1 or self._candidates.low[attribute] < 0:
            return False
        self.set_best_test(stump, ROOT, attribute)
        return True

    def count_table(self, stump: NodeTable) -> list[tuple[float, ...]]:
        """Each branch's figures, if the node just scored had a stump's test; then those of the
        rows that would take every branch.
        """
        return self.rows.count_table(self._node, stump)

    def impose(
        self, node: GrowingNode, put_test: Callable[[NodeTable, int], Any]
    ) -> list[GrowingNode]:
        """Divide a node by a test of the caller's, which `put_test` writes into the table."""
        self._enter(node.index, node.depth)
        put_test(self.table, node.index)
        attribute = self.table.attribute[node.index]
        if (
            attribute >= len(self._thresholds)
            or self.table.values[node.index] != self._values[attribute]
        ):
            self.table.branches[node.index] = 0
            raise LeafruleError("that test is not of one of these attributes")
        return self.divide(node.index, node.depth) if self.table.branches[node.index] else []

    def cuts(self, node: GrowingNode, attribute: int) -> list[tuple[int, int, float]]:
        """Every cut of an ordered attribute that fits: the ranks beside it, and its gain."""
        self._enter(node.index, node.depth)
        found, room = [], 3 * self.rows.size[node.index]
        for scorer in self._scorers:
            scorer.only = max(attribute, 0)
            scorer.row_scan.trace(room)
            scorer.line_scan.trace(room)
        self.score(node.index, node.depth)
        for scorer in self._scorers:
            scorer.only = -1
            for search in (scorer.row_scan, scorer.line_scan):
                for turn in range(search.traced_count):
                    noted = native.doubles_from(search.traced, 3 * turn)
                    found.append((int(noted[0]), int(noted[1]), noted[2] / scorer.criterion.weight))
                search.trace(0)
        self.score(node.index, node.depth)  # As it was, for the splitter.
        return found
