"""The sorted columns while a tree grows: each node's rows by rising value.

Each column has a list with the partitioner's segments. An entry is `rank << 32 | place`. Where a
column is mostly its lowest value, such as 0, those rows are left out: a segment's entries then
stand at its top, and its first item is minus the number that are left out.
"""

from collections.abc import Sequence

from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.ranking import Ranking
from leafrule_engine.growing import DIVIDE, FILL, MERGE
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Longs
from leafrule_engine.runtime.task import Task
from leafrule_engine.runtime.threads import PADDING
from leafrule_engine.tree import ROOT

_WORTH_LEAVING_OUT = 0.3  # Of the rows. Leaving any out costs a second pass over the others.


class SortedLists(Task):
    """One thread's share of the columns. Set `job` and `node`, and then run it."""

    def __init__(
        self, rankings: Sequence[Ranking], rows: Partitioner, sample: Sample, branches: int
    ) -> None:
        self._rows, self._sample, self.count = rows, sample, len(rankings)
        self._buffers = buffers = Buffers()
        self._rising = native.ints_table(
            buffers, "rising", [each.view("rising") for each in rankings]
        )
        apart = [each.view("next_apart") for each in rankings]
        self.next_apart = native.ints_table(buffers, "next_apart", apart)
        self.reach = native.ints(buffers, "reach", self.count)
        self.level_count = native.ints(buffers, "level counts", self.count)
        self._left_out = native.ints(buffers, "left out", self.count)
        self._top_rank = native.longs(buffers, "top ranks", self.count)
        for index, ranking in enumerate(rankings):
            self._top_rank[index] = ranking.level_count - (ranking.known == ranking.rows)
            self.reach[index], self.level_count[index] = ranking.reach, ranking.level_count
            is_common = ranking.lowest_rows >= _WORTH_LEAVING_OUT * ranking.rows
            self._left_out[index] = ranking.lowest_rows * is_common
        self._spare = native.longs(buffers, "spare", sample.length * (self.count > 0) + 1)
        self._cursor = native.ints(buffers, "cursor", branches + 1 + PADDING)
        self.job, self.node = FILL, ROOT
        self.make_room(self._rows.places)

    def make_room(self, places: int) -> None:
        self._buffers.pop("lists", None)  # So that each old list is freed in its turn.
        lists = [self._buffers.hold(f"list {index}", "q", places) for index in range(self.count)]
        self.lists = native.longs_table(self._buffers, "lists", lists)

    def _work(self) -> None:
        if self.job == FILL and self.count:
            for row in range(self._sample.length):
                self._spare[row] = -1
            for place in range(self._sample.size):
                self._spare[self._sample.row[place]] = place
        is_two_way = self.job == DIVIDE and self._rows.table.branches[self.node] == 2
        for index in range(self.count):
            if self.job == FILL:
                self._fill(index)
            elif self.job == MERGE:
                self._merge(self.lists[index])
            elif is_two_way and not self._rows.lacking[self.node]:
                self._halve(self.lists[index])
            else:
                self._divide(self.lists[index])

    def _fill(self, index: int) -> None:
        entries, rising, place_of = self.lists[index], self._rising[index], self._spare
        rank, first, turn = self._top_rank[index], self._sample.size, self._sample.length
        while turn > self._left_out[index]:
            turn -= 1
            place = place_of[rising[turn] & 0x3FFFFFFF]
            if place >= 0:
                first -= 1
                entries[first] = rank << 32 | place
            rank -= rising[turn] >> 30
        if first:
            entries[0] = -first

    def _divide(self, entries: Longs) -> None:
        """As the partitioner has just divided the rows."""
        node, spare, cursor = self.node, self._spare, self._cursor
        starts, sizes, start = self._rows.start, self._rows.size, self._rows.start[node]
        first, branches = self._rows.table.first_child[node], self._rows.table.branches[node]
        moved_to, branch_of = self._rows.moved_to, self._rows.branch
        for branch in range(branches):
            cursor[branch] = starts[first + branch] + sizes[first + branch] - start
        cursor[branches] = self._rows.lacking[node]
        for turn in range(start + sizes[node] - 1, start - min(entries[start], 0) - 1, -1):
            index = (entries[turn] & 0x7FFFFFFF) - start
            cursor[branch_of[index]] = place = cursor[branch_of[index]] - 1
            spare[place] = entries[turn] - index + moved_to[index]
        for branch in range(branches + 1):
            low = starts[first + branch] if branch < branches else start
            high = low + (sizes[first + branch] if branch < branches else self._rows.lacking[node])
            for turn in range(start + cursor[branch], high):
                entries[turn] = spare[turn - start]
            if start + cursor[branch] > low:
                entries[low] = low - start - cursor[branch]

    def _halve(self, entries: Longs) -> None:
        """The same for two blocks, whose cursors can stay in registers: twice as fast."""
        start, spare, moved_to = self._rows.start[self.node], self._spare, self._rows.moved_to
        end = start + self._rows.size[self.node]
        middle = self._rows.start[self._rows.table.first_child[self.node]]
        upper, lower, boundary = end - 1, 0, middle - start
        for turn in range(end - 1, start - min(entries[start], 0) - 1, -1):
            index = (entries[turn] & 0x7FFFFFFF) - start
            place = moved_to[index]
            entries[upper] = spare[lower] = entries[turn] - index + place
            upper, lower = upper - (place >= boundary), lower + (place < boundary)
        for turn in range(lower):
            entries[middle - 1 - turn] = spare[turn]
        if upper >= middle:
            entries[middle] = middle - upper - 1
        if lower < boundary:
            entries[start] = lower - boundary

    def _merge(self, entries: Longs) -> None:
        """Take in the rows that the partitioner has just copied to the top of a node's segment."""
        node, count = self.node, self._rows.borrowed(self.node)
        first, start = self._rows.start[self._rows.table.parent[node]], self._rows.start[node]
        top = start + self._rows.size[node]
        own, shift = top - count - 1, top - count - first
        lowest_own = start - min(entries[start], 0) if own >= start else start
        for lent in range(first + count - 1, first - min(entries[first], 0) - 1, -1):
            while own >= lowest_own and entries[own] >> 32 > entries[lent] >> 32:
                top, own = top - 1, own - 1
                entries[top] = entries[own + 1]
            top -= 1
            entries[top] = entries[lent] + shift
        left = own + 1 - lowest_own
        for turn in range(left if top != own + 1 else 0):
            entries[top - 1 - turn] = entries[own - turn]
        if top - left > start:
            entries[start] = start - top + left
