"""The kernels that give a node its test, and move its rows and cells to its children."""

from leafrule_engine.flat import ROOT, FlatTree
from leafrule_engine.growing.cells import KEY_SHIFT, NO_VALUE, PLACE_MASK
from leafrule_engine.growing.workbench import Job
from leafrule_engine.partition import borrows, copy_row, divide
from leafrule_engine.routing import branch_for
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints
from leafrule_engine.runtime.switch import Kernel, helper


@Kernel
def split_node(
    job: Job, node: int, attribute: int, first_child: int, branches: int
) -> tuple[float, float]:
    """Returns the most errors that a child has, and the most weight of a child that has any."""
    tree, errors, weight = job.tree, 0.0, 0.0
    _set_test(job, tree, node, attribute, branches)
    tree.first_child[node] = first_child
    for child in range(first_child, first_child + branches):
        tree.parent[child] = node
    divide(tree, node, job.columns, job.segments)
    for child in range(first_child, first_child + branches):
        errors = max(errors, tree.errors[child])
        weight = max(weight, tree.weight[child] * (tree.errors[child] > 0))
    return errors, weight


@Kernel
def count_stump(job: Job, node: int, attribute: int, stump: FlatTree, branches: int) -> None:
    segments, rows = job.segments, job.segments.rows
    _set_test(job, stump, ROOT, attribute, branches)
    for place in range(segments.start[node], segments.start[node] + segments.size[node]):
        line = 1 + branch_for(stump, ROOT, job.columns, rows.row[place])
        stump.counts[line * stump.classes + rows.label[place]] += rows.weight[place]


@helper
def _set_test(job: Job, tree: FlatTree, node: int, attribute: int, branches: int) -> None:
    tree.attribute[node], tree.branches[node] = attribute, branches
    if not job.columns.is_nominal[attribute]:
        tree.threshold[node], tree.next_value[node] = values_around(
            job.candidates.cut[attribute],
            job.columns.numbers[attribute],
            job.ranking.rows[attribute],
            job.ranking.known[attribute],
            job.members,
        )


@helper
def values_around(
    cut: float, values: Doubles, ranked: Ints, known: int, members: Doubles
) -> tuple[float, float]:
    """The training set's values next to a cut. The lower one is the threshold that people see."""
    low, high = 0, known
    while low < high:
        middle = (low + high) // 2
        if values[ranked[middle]] <= cut:
            low = middle + 1
        else:
            high = middle
    low -= 1
    while low >= 0 and members[ranked[low]] == 0:
        low -= 1
    while high < known and members[ranked[high]] == 0:
        high += 1
    return values[ranked[low]] if low >= 0 else cut, values[ranked[high]] if high < known else cut


@Kernel
def divide_cells(job: Job, node: int) -> None:
    """Divide the cells as the rows have just been divided."""
    tree, segments, cells, part = job.tree, job.segments, job.cells, job.part
    width = job.layout.coded_count
    first, branches = tree.first_child[node], tree.branches[node]
    start, size = segments.start[node], segments.size[node]
    moved_to, branch_of, spare, cursor = segments.moved_to, segments.branch, part.spare, part.cursor
    if part.moves_matrix and width:
        for index in range(size):
            _copy(
                cells.matrix, (start + index) * width, cells.spare, moved_to[index] * width, width
            )
        _copy(cells.spare, 0, cells.matrix, start * width, size * width)
    for number in range(part.first_sorted, part.last_sorted):
        entries = cells.entries[number]
        for branch in range(branches):
            cursor[branch] = segments.start[first + branch] - start
        cursor[branches] = 0
        for turn in range(start, start + size):
            entry = entries[turn]
            index = (entry & PLACE_MASK) - start
            branch = branch_of[index]
            place = cursor[branch]
            cursor[branch] = place + 1
            spare[place] = entry - index + moved_to[index]
        for turn in range(size):
            entries[start + turn] = spare[turn]


@helper
def _copy(source: Codes, first: int, target: Codes, place: int, count: int) -> None:
    for index in range(count):
        target[place + index] = source[first + index]


@Kernel
def take_in_lacking_rows(job: Job, node: int) -> None:
    """Copy the rows that lack the parent's value to the top of a node's segment, made lighter."""
    tree, layout, segments, cells = job.tree, job.layout, job.segments, job.cells
    if not borrows(tree, node, segments):
        return
    parent, rows, width = tree.parent[node], segments.rows, layout.coded_count
    first, count = segments.start[parent], segments.lacking[parent]
    start, end = segments.start[node], segments.start[node] + segments.size[node]
    for index in range(count):
        copy_row(rows, first + index, rows, end + index)
        rows.weight[end + index] *= segments.share[node]
    _copy(cells.matrix, first * width, cells.matrix, end * width, count * width)
    for number in range(layout.sorted_count):
        entries, values = cells.entries[number], job.columns.numbers[layout.sorted[number]]
        own = end - 1
        for lent in range(count - 1, -1, -1):  # Merge, from the top down.
            entry = entries[first + lent] + end - first
            while own >= start and _is_above(entries[own], entry, values, rows.row):
                entries[own + lent + 1] = entries[own]
                own -= 1
            entries[own + lent + 1] = entry
    segments.size[node] += count


@helper
def _is_above(entry: int, other: int, values: Doubles, row_at: Ints) -> bool:
    key, other_key = entry >> KEY_SHIFT, other >> KEY_SHIFT
    if key != other_key or key == NO_VALUE:
        return key > other_key
    return values[row_at[entry & PLACE_MASK]] > values[row_at[other & PLACE_MASK]]
