"""Divides a node's rows among its children.

A node's rows are one segment of a list. Dividing them rearranges the segment into blocks:

    [rows that lack the value] [last branch] ... [second branch] [first branch]

A row that lacks the value belongs to every child, with part of its weight. Growing copies that
block on top of each child's in turn; recounting moves it there and back.

A row's weight and target move with it, and are found by its *place* in the list. A node's data thus
lie together in memory, which on a large table is several times faster than looking rows up.
"""

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule_engine.columns.layout import Sample
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.tree import ROOT
from leafrule_engine.tree.routing import Columns, Router
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable


class Partitioner:
    """By place: `row`, and in `pair` its weight and then its target, a number or a class's code.

    By node: the segment's `start` and `size`; how many of its rows are `lacking` the value that it
    tests; and the `share` of such a row that it takes from its parent.

    For each row of the last division, in their old order: its `branch`, and where it `moved_to`.
    """

    def __init__(
        self, table: NodeTable, columns: Columns, sample: Sample | None, size: int = 0
    ) -> None:
        """It starts with a sample's rows at the root; or with room there for `size` rows."""
        self.table, self._router, self._buffers = table, Router(table, columns), Buffers()
        buffers, size = self._buffers, size if sample is None else sample.size
        self.places = self._nodes = self._branches = 0
        self.make_room(size + 1)
        self.branch = native.codes(buffers, "branch", size)
        self.moved_to = native.ints(buffers, "moved_to", size)
        self._spare_row = native.ints(buffers, "spare rows", size)
        self._spare_pair = native.doubles(buffers, "spare pairs", 2 * size)
        self._lacking_counts = native.doubles(buffers, "lacking counts", table.statistics.classes)
        most = 2
        for node in range(self.table.size):
            most = max(most, self.table.branches[node])
        self.follow_table(most)
        self.size[ROOT], self.are_weights_whole = size, True
        if sample is not None:
            self._take(sample)

    def _take(self, sample: Sample) -> None:
        if (
            sample.length != self._router.columns.rows
            or sample.classes != self.table.statistics.classes
        ):
            raise LeafruleError("these rows do not fit the tree")
        for place in range(sample.size):
            self.row[place] = row = sample.row[place]
            self.pair[2 * place], self.pair[2 * place + 1] = sample.weight[row], sample.target[row]
            if sample.weight[row] > 1e9 or sample.weight[row] != native.whole(sample.weight[row]):
                self.are_weights_whole = False

    def make_room(self, places: int) -> None:
        self.places = places
        self.row = native.ints(self._buffers, "rows", places)
        self.pair = native.doubles(self._buffers, "pairs", 2 * places)

    def follow_table(self, branches: int) -> None:
        """Make room for as many nodes as the tree has, and for a test of so many branches."""
        if self._nodes < self.table.room:
            self._nodes = nodes = self.table.room
            self.start = native.ints(self._buffers, "start", nodes)
            self.size = native.ints(self._buffers, "size", nodes)
            self.lacking = native.ints(self._buffers, "lacking", nodes)
            self.share = native.doubles(self._buffers, "share", nodes)
            self._lent_from = native.ints(self._buffers, "lent from", nodes)
        if self._branches < branches:
            self._branches = branches
            self._cursor = native.ints(self._buffers, "cursor", branches + 1)

    def count(self, node: int, into: Statistics) -> None:
        """Work out a node's figures from its segment."""
        figures, size = native.doubles_from(into.figures, node * into.width), self.size[node]
        pair = native.doubles_from(self.pair, 2 * self.start[node])
        for each in range(into.width):
            figures[each] = 0.0
        if into.classes:
            for index in range(size):
                figures[native.whole(pair[2 * index + 1])] += pair[2 * index]
        elif size:  # Measured from one of the rows, equal numbers give exactly their own mean.
            weight = total = squares = 0.0
            for index in range(size):
                distance = pair[2 * index + 1] - pair[1]
                weight += pair[2 * index]
                total += pair[2 * index] * distance
                squares += pair[2 * index] * distance * distance
            figures[0], figures[1] = weight, pair[1] + total / weight
            figures[2] = max(0.0, squares - total * total / weight)

    def divide(self, node: int, into: Statistics) -> None:
        """Apply a node's test to its rows: set its children's segments, shares and figures."""
        first = self.table.first_child[node]
        self._separate(node, into)
        if self.lacking[node]:
            self._share_out(node, into)
        for child in range(first, first + self.table.branches[node]):
            into.summarise(child, node)
        self._lent_from[node] = self.start[node]

    def _separate(self, node: int, into: Statistics) -> None:
        start, size, cursor = self.start[node], self.size[node], self._cursor
        first, branches = self.table.first_child[node], self.table.branches[node]
        self._router.route(node, native.ints_from(self.row, start), size, self.branch)
        self._count_turns(size, branches)
        self.lacking[node] = offset = cursor[branches]
        cursor[branches] = 0
        for branch in range(branches - 1, -1, -1):
            self.start[first + branch], self.size[first + branch] = start + offset, cursor[branch]
            cursor[branch], offset = offset, offset + cursor[branch]
        self._move(start, size)
        for child in range(first, first + branches):
            self.count(child, into)

    def _count_turns(self, size: int, branches: int) -> None:
        """Leave each branch's size in `cursor`, and each row's turn in its branch in `moved_to`."""
        cursor, branch, moved_to = self._cursor, self.branch, self.moved_to
        if branches == 2:  # Counts in registers need not wait for the last row's to be stored.
            second = lacking = 0
            for index in range(size):
                is_second, is_lacking = branch[index] & 1, branch[index] >> 1
                first = (index - second - lacking) * (1 - is_second - is_lacking)
                moved_to[index] = first + second * is_second + lacking * is_lacking
                second, lacking = second + is_second, lacking + is_lacking
            cursor[0], cursor[1], cursor[2] = size - second - lacking, second, lacking
            return
        for each in range(branches + 1):
            cursor[each] = 0
        for index in range(size):
            moved_to[index] = turn = cursor[branch[index]]
            cursor[branch[index]] = turn + 1

    def _move(self, start: int, size: int) -> None:
        row, pair = native.ints_from(self.row, start), native.doubles_from(self.pair, 2 * start)
        spare_row, spare_pair, moved_to = self._spare_row, self._spare_pair, self.moved_to
        cursor, branch = self._cursor, self.branch
        for index in range(size):
            moved_to[index] = place = moved_to[index] + cursor[branch[index]]
            spare_row[place] = row[index]
            spare_pair[2 * place], spare_pair[2 * place + 1] = pair[2 * index], pair[2 * index + 1]
        for index in range(size):
            row[index] = spare_row[index]
        for index in range(2 * size):
            pair[index] = spare_pair[index]

    def _share_out(self, node: int, into: Statistics) -> None:
        """Add the rows that lack the value to each child's counts, in proportion to its weight."""
        first, branches = self.table.first_child[node], self.table.branches[node]
        classes, lacking, known = into.classes, self._lacking_counts, 0.0
        for label in range(classes):
            lacking[label] = 0.0
        for place in range(
            self.start[node], self.start[node] + self.lacking[node] if classes else 0
        ):
            lacking[native.whole(self.pair[2 * place + 1])] += self.pair[2 * place]
        for child in range(first, first + branches):
            self.share[child] = 0.0
            for label in range(classes):
                self.share[child] += into.figures[child * classes + label]
            known += self.share[child]
        for child in range(first, first + branches):
            share = self.share[child] / known if known >= EPSILON else 1.0 / branches
            self.share[child] = share = share if share > EPSILON else 0.0
            for label in range(classes):
                into.figures[child * classes + label] += share * lacking[label]

    def borrowed(self, node: int) -> int:
        """How many rows a node takes a part of, because they lack its parent's value."""
        parent = self.table.parent[node]
        return self.lacking[parent] if parent >= 0 and self.share[node] > 0 else 0

    def copy_in(self, node: int) -> None:
        """Copy those rows to the top of a node's segment, made lighter. There must be room."""
        first, end = self.start[self.table.parent[node]], self.start[node] + self.size[node]
        for index in range(self.borrowed(node)):
            self.row[end + index] = self.row[first + index]
            self.pair[2 * (end + index)] = self.pair[2 * (first + index)] * self.share[node]
            self.pair[2 * (end + index) + 1] = self.pair[2 * (first + index) + 1]
        self.size[node] += self.borrowed(node)
        self.are_weights_whole = False

    def borrow(self, node: int) -> None:
        """Move those rows up to just below a node's own, made lighter. Go from the last branch."""
        count, parent = self.borrowed(node), self.table.parent[node]
        if count:
            start = self.start[node] - count
            self.move_up(self._lent_from[parent], start, count)
            for place in range(start, start + count):
                self.pair[2 * place] *= self.share[node]
            self._lent_from[parent] = self.start[node] = start
            self.size[node] += count

    def give_back(self, node: int) -> None:
        """Undo `borrow`: gather those rows at the segment's start, and restore their weights."""
        parent, gathered = self.table.parent[node], self.start[node]
        for place in range(gathered, gathered + self.size[node] if self.borrowed(node) else 0):
            if self._router.branch_of(parent, self.row[place]) == self.table.branches[parent]:
                self.pair[2 * place] /= self.share[node]
                self._swap(place, gathered)
                gathered += 1

    def move_up(self, source: int, target: int, count: int) -> None:
        """Move a block to a later place. The rows that it passes end up below it, in some order."""
        for index in range(count - 1 if source != target else -1, -1, -1):
            self._swap(source + index, target + index)

    def _swap(self, place: int, other: int) -> None:
        row, pair = self.row, self.pair
        row[place], row[other] = row[other], row[place]
        pair[2 * place], pair[2 * other] = pair[2 * other], pair[2 * place]
        pair[2 * place + 1], pair[2 * other + 1] = pair[2 * other + 1], pair[2 * place + 1]

    def recount(self, top: int, into: Statistics) -> None:
        """Send the rows at a test down its subtree, as far as each branch has any."""
        branches, first_child, parent = (
            self.table.branches,
            self.table.first_child,
            self.table.parent,
        )
        node = top
        while True:
            if node == top or (branches[node] and into.weight[node] >= EPSILON):
                if node != top:
                    self.borrow(node)
                self.divide(node, into)
                node = first_child[node] + branches[node] - 1
                continue
            while node == first_child[parent[node]]:
                node = parent[node]
                if node == top:
                    return
                self.give_back(node)
            node -= 1

    def count_table(self, node: int, stump: NodeTable) -> list[tuple[float, ...]]:
        """Divide a copy of a node's rows by a stump's test, and list each block's figures."""
        size, start, branches = self.size[node], self.start[node], stump.branches[ROOT]
        if not branches:
            raise LeafruleError("the stump has no test")
        copy = Partitioner(stump, self._router.columns, None, size)
        for index in range(size):
            copy.row[index] = self.row[start + index]
            copy.pair[2 * index] = self.pair[2 * (start + index)]
            copy.pair[2 * index + 1] = self.pair[2 * (start + index) + 1]
        found = Statistics(self.table.statistics.classes, branches + 1)
        copy._separate(ROOT, found)
        copy.size[ROOT] = copy.lacking[ROOT]
        copy.count(ROOT, found)
        figures, width = found.view("figures"), found.width
        lines = [tuple(figures[first : first + width]) for first in range(0, len(figures), width)]
        return [*lines[1:], lines[0]]

    def rows_at(self, node: int) -> list[tuple[int, float]]:
        """Each row's number and weight."""
        places = range(self.start[node], self.start[node] + self.size[node])
        rows, pairs = self._buffers["rows"], self._buffers["pairs"]
        return [(rows[place], pairs[2 * place]) for place in places]


def counted_again(table: NodeTable, columns: Columns, sample: Sample) -> Statistics:
    """What a tree's figures would be for other rows, or for other weights."""
    rows, found = Partitioner(table, columns, sample), Statistics(sample.classes, table.size)
    rows.count(ROOT, found)
    found.summarise(ROOT, -1)
    if table.branches[ROOT]:
        rows.recount(ROOT, found)
    return found
