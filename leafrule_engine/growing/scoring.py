"""Scores every attribute at one node: its gain, its split information and its best cut.

Gains are kept multiplied by the node's weight until the end. They count only the rows that have
the value, which is C4.5's discount for missing values.
"""

from math import nan

from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import FlatTree
from leafrule_engine.growing.cells import KEY_SHIFT, NO_VALUE, PLACE_MASK, Cells, Part
from leafrule_engine.growing.cuts import Sorted, best_cut, value_at
from leafrule_engine.growing.workbench import (
    Bench,
    Guards,
    Job,
    Node,
    impurity,
    quick_term,
    quick_x_log_x,
)
from leafrule_engine.partition import Rows, Segments
from leafrule_engine.routing import Columns
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import Layout

SIDE_SHARE, SIDE_CAP = 0.1, 25.0  # C4.5 wants a tenth of a class's even share on each side, to 25.


@Kernel
def score_attributes(job: Job, number: int) -> None:
    """Fill in the candidates for one part of the attributes."""
    tree, columns, layout, _, _, segments, cells, guards, candidates, part, bench, _ = job
    node = _describe(tree, number, layout, segments, guards, bench)
    _count_codes(node, layout, segments.rows, cells, part, bench)
    slots = part.last_slot - part.first_slot
    for index in range(slots + part.last_sorted - part.first_sorted):
        if index < slots:
            slot = part.first_slot + index
            attribute = layout.coded[slot]
            has_gaps = _subtract_missing_line(node, layout, slot, bench)
            if columns.is_nominal[attribute]:
                before = _known(node, bench)[1] if has_gaps else node.impurity
                _score_nominal(node, layout, slot, cells, before, bench, candidates)
                continue
            rising = _lines_as_rows(node, layout, slot, cells, bench)
        else:
            list_number = part.first_sorted + index - slots
            attribute = layout.sorted[list_number]
            rising = _known_rows(node, list_number, layout, columns, segments.rows, cells, bench)
            has_gaps = rising.end < node.start + node.size
        candidates.allowed[attribute], candidates.cut[attribute] = 0, nan
        if rising.end - rising.start > 1:
            known, before = _known(node, bench) if has_gaps else (node.weight, node.impurity)
            side = _least_side(guards, known, tree.classes)
            if _has_rows(node, columns, attribute, segments.rows, has_gaps, 2 * side):
                _score_cuts(node, attribute, rising, known, before, side, bench, candidates)
        for turn in range(rising.end if index < slots else 0):
            bench.counts[rising.entries[turn] & PLACE_MASK] = 0.0


@helper
def _describe(
    tree: FlatTree, number: int, layout: Layout, segments: Segments, guards: Guards, bench: Bench
) -> Node:
    class_count = 0
    for label in range(tree.classes):
        bench.present[class_count] = label
        bench.whole[label] = bench.known[label] = tree.counts[number * tree.classes + label]
        class_count += bench.whole[label] > 0
    start, size, weight = segments.start[number], segments.size[number], tree.weight[number]
    node = Node(start, size, weight, 0.0, class_count, guards, layout.logs, layout.log_count)
    mixed = _known(node, bench)[1]
    return Node(start, size, weight, mixed, class_count, guards, layout.logs, layout.log_count)


@helper
def _known(node: Node, bench: Bench) -> tuple[float, float]:
    """The weight of the rows that have the value, and their weighted impurity."""
    total, terms = 0.0, 0.0
    for index in range(node.class_count):
        count = bench.known[bench.present[index]]
        total += count
        terms += quick_term(node, count)
    return total, impurity(node, total, terms)


@helper
def _count_codes(
    node: Node, layout: Layout, rows: Rows, cells: Cells, part: Part, bench: Bench
) -> None:
    matrix, first_line, counts = cells.matrix, layout.first_line, bench.counts
    width, slots = layout.coded_count, range(part.first_slot, part.last_slot)
    lines = first_line[width]
    for place in range(node.start, node.start + node.size * (part.last_slot > part.first_slot)):
        weight, first_cell, first_code = (
            rows.weight[place],
            rows.label[place] * lines,
            place * width,
        )
        for slot in slots:
            counts[first_cell + first_line[slot] + matrix[first_code + slot]] += weight


@helper
def _subtract_missing_line(node: Node, layout: Layout, slot: int, bench: Bench) -> bool:
    """Set `known` from a slot's count of missing values, and tell whether there are any."""
    lines, line = layout.first_line[layout.coded_count], layout.first_line[slot + 1] - 1
    missing = 0.0
    for index in range(node.class_count):
        label = bench.present[index]
        count = bench.counts[label * lines + line]
        bench.known[label] = bench.whole[label] - count
        bench.counts[label * lines + line] = 0.0
        missing += count
    return missing > 0


@helper
def _score_nominal(
    node: Node,
    layout: Layout,
    slot: int,
    cells: Cells,
    before: float,
    bench: Bench,
    candidates: Candidates,
) -> None:
    counts, present, width = bench.counts, bench.present, layout.coded_count
    first, lines = layout.first_line[slot], layout.first_line[width]
    values = layout.first_line[slot + 1] - first - 1
    least = max(node.guards.min_leaf - EPSILON, EPSILON)
    known, after, size_terms, big_branches = 0.0, 0.0, 0.0, 0
    # With more values than rows, it is quicker to find the lines in use from the rows.
    for step in range(min(values, node.size)):
        line = first + (
            step if values <= node.size else cells.matrix[(node.start + step) * width + slot]
        )
        total, terms = 0.0, 0.0
        for index in range(node.class_count):
            cell = present[index] * lines + line
            count, counts[cell] = counts[cell], 0.0
            total += count
            terms += quick_term(node, count)
        known += total
        after += impurity(node, total, terms)
        size_terms += quick_x_log_x(node, total)
        big_branches += total >= least
    attribute = layout.coded[slot]
    candidates.allowed[attribute] = big_branches >= 2
    _record(node, attribute, before - after, known, size_terms, candidates)


@helper
def _record(
    node: Node, attribute: int, gain: float, known: float, sizes: float, candidates: Candidates
) -> None:
    """`sizes` is the sum of x log x over the branches; the missing values are one more."""
    weight = node.weight
    split_info = quick_x_log_x(node, weight) - sizes - quick_x_log_x(node, weight - known)
    candidates.gain[attribute] = gain / weight if gain * known >= EPSILON * weight else 0.0
    candidates.split_info[attribute] = split_info / weight if split_info >= EPSILON else 0.0


@helper
def _lines_as_rows(node: Node, layout: Layout, slot: int, cells: Cells, bench: Bench) -> Sorted:
    """A coded number's counts, dressed as sorted rows so that the same scan can read them."""
    counts, entries, lines = bench.counts, bench.line_entries, layout.first_line[layout.coded_count]
    first, size = layout.first_line[slot], 0
    for line in range(first, layout.first_line[slot + 1] - 1):
        key = (line - first) * 2 * cells.keys_per_gap << KEY_SHIFT
        for index in range(node.class_count):
            cell = bench.present[index] * lines + line
            entries[size] = key | cell
            size += counts[cell] > 0
    return Sorted(entries, 0, size, cells.keys_per_gap, bench.cells_as_rows, layout.level)


@helper
def _known_rows(
    node: Node,
    number: int,
    layout: Layout,
    columns: Columns,
    rows: Rows,
    cells: Cells,
    bench: Bench,
) -> Sorted:
    """Leave out the rows without a value, which come last, and set `known`."""
    for index in range(node.class_count):
        bench.known[bench.present[index]] = bench.whole[bench.present[index]]
    entries, end = cells.entries[number], node.start + node.size
    while end > node.start and entries[end - 1] >> KEY_SHIFT == NO_VALUE:
        end -= 1
        place = entries[end] & PLACE_MASK
        bench.known[rows.label[place]] -= rows.weight[place]
    values = columns.numbers[layout.sorted[number]]
    return Sorted(entries, node.start, end, cells.keys_per_gap, rows, values)


@helper
def _least_side(guards: Guards, known: float, classes: int) -> float:
    wider = SIDE_SHARE * known / classes
    is_wider = guards.widens_sides and wider >= guards.min_leaf + EPSILON
    return min(wider, SIDE_CAP) if is_wider else guards.min_leaf


@helper
def _has_rows(
    node: Node, columns: Columns, attribute: int, rows: Rows, has_gaps: bool, wanted: float
) -> bool:
    """C4.5 wants twice the least side in rows too, whatever they weigh."""
    if node.guards.weights_are_repeats or not node.guards.widens_sides:
        return True
    values, found, place = columns.numbers[attribute], 0 if has_gaps else node.size, node.start
    while has_gaps and found <= wanted - EPSILON and place < node.start + node.size:
        found += values[rows.row[place]] == values[rows.row[place]]
        place += 1
    return found > wanted - EPSILON


@helper
def _score_cuts(
    node: Node,
    attribute: int,
    rising: Sorted,
    known: float,
    before: float,
    side: float,
    bench: Bench,
    candidates: Candidates,
) -> None:
    least, must_beat = max(side - EPSILON, EPSILON), candidates.must_beat * node.weight
    gain, turn, left = best_cut(node, rising, known, before, least, must_beat, bench)
    if turn < 0:
        return
    candidates.allowed[attribute] = 1
    sizes = quick_x_log_x(node, left) + quick_x_log_x(node, known - left)
    _record(node, attribute, gain, known, sizes, candidates)
    below, above = value_at(rising, turn), value_at(rising, turn + 1)
    middle = (below + above) / 2
    candidates.cut[attribute] = middle if below <= middle < above else below
