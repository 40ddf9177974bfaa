"""Scores every attribute at one node: its gain, its split information and its best cut.

Gains are kept multiplied by the node's weight until the end. They count only the rows that have
the value, which is C4.5's discount for missing values.
"""

from array import array
from math import log2, nan
from typing import NamedTuple

from leafrule_engine.criteria import ENTROPY, EPSILON, term, weighted_impurity
from leafrule_engine.flat import FlatTree
from leafrule_engine.partition import Segments
from leafrule_engine.routing import Columns
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, IntsList, codes, doubles, ints
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import FEW_LEVELS, Layout

BITS_PER_NAT = 1.4426950408889634
SIDE_SHARE, SIDE_CAP = 0.1, 25.0  # C4.5 wants a tenth of a class's even share on each side, to 25.


class Guards(NamedTuple):
    """What a test must satisfy to be a candidate. With all of them off, this is ID3."""

    measure: int
    min_leaf: float  # The weight that two branches must have.
    widens_sides: bool  # Ask more than min_leaf of each side of a cut, at a large node.
    gap: float  # Numbers closer than this, or than this share of their size, are not cut between.
    charges_for_cuts: bool  # The MDL correction: picking one cut out of n costs log2(n) bits.
    weights_are_repeats: bool  # A row of weight 3 counts as three rows.


class Bench(NamedTuple):
    """One thread's attributes and working space."""

    first_slot: int
    last_slot: int
    first_sorted: int
    last_sorted: int
    counts: Doubles  # The count table, class after class. All zero between nodes.
    present: Ints  # The classes that the node has.
    known: Doubles  # By class, as are the next three: the weight that has the value.
    left: Doubles
    inverse: Doubles
    terms: Doubles
    cell_order: Ints  # A coded number's counts, dressed as rows so that the scan can read them.
    cell_values: Doubles
    cell_labels: Codes
    cell_weights: Doubles
    spare: Ints
    cursor: Ints


class _Node(NamedTuple):
    """What the scoring of each attribute needs to know of the node."""

    start: int
    size: int
    weight: float
    first_count: int
    class_count: int  # How many classes are present.
    impurity: float  # Times the weight.


class _Rows(NamedTuple):
    """Rows that have a value, by rising value: `order[start:end]`."""

    order: Ints
    start: int
    end: int
    values: Doubles
    labels: Codes
    weights: Doubles


class _Job(NamedTuple):
    tree: FlatTree
    columns: Columns
    layout: Layout
    segments: Segments
    guards: Guards
    candidates: Candidates
    bench: Bench


def new_bench(layout: Layout, segments: Segments, slots: range, scanned: range) -> Bench:
    classes = len(segments.lacking_counts)
    cells = FEW_LEVELS * classes + 1
    return Bench(
        slots.start,
        slots.stop,
        scanned.start,
        scanned.stop,
        counts=doubles(layout.first_line[-1] * classes),
        present=ints(classes),
        known=doubles(classes),
        left=doubles(classes),
        inverse=doubles(classes),
        terms=doubles(classes),
        cell_order=array("i", range(cells)),
        cell_values=doubles(cells),
        cell_labels=codes(cells),
        cell_weights=doubles(cells),
        spare=ints(len(segments.spare) if scanned else 0),
        cursor=ints(len(segments.cursor)),
    )


@Kernel
def score_attributes(
    tree: FlatTree,
    number: int,
    columns: Columns,
    layout: Layout,
    segments: Segments,
    orders: IntsList,
    guards: Guards,
    candidates: Candidates,
    bench: Bench,
) -> None:
    """Fill in `candidates` for the bench's attributes."""
    job = _Job(tree, columns, layout, segments, guards, candidates, bench)
    node = _describe(job, number)
    _count_codes(job, node)
    slots = bench.last_slot - bench.first_slot
    for index in range(slots + bench.last_sorted - bench.first_sorted):
        if index < slots:
            slot = bench.first_slot + index
            attribute = layout.coded[slot]
            before = _subtract_missing_line(job, node, slot)
            if columns.is_nominal[attribute]:
                _score_nominal(job, node, slot, before)
                continue
            rows = _cells_as_rows(job, node, slot)
        else:
            list_number = bench.first_sorted + index - slots
            attribute = layout.sorted[list_number]
            rows = _known_rows(job, node, orders[list_number], columns.numbers[attribute])
        _score_cuts(job, node, attribute, rows)


@helper
def _x_log_x(layout: Layout, count: float) -> float:
    """Most counts are whole numbers, whose terms were worked out beforehand."""
    whole = int(count)
    if whole == count and 0 <= whole < layout.log_count:
        return layout.logs[whole]
    return term(ENTROPY, count)


@helper
def _term(job: _Job, count: float) -> float:
    measure = job.guards.measure
    return _x_log_x(job.layout, count) if measure == ENTROPY else term(measure, count)


@helper
def _impurity(job: _Job, total: float, class_terms: float) -> float:
    return weighted_impurity(job.guards.measure, total, _term(job, total), class_terms)


@helper
def _describe(job: _Job, number: int) -> _Node:
    tree, segments = job.tree, job.segments
    first, class_count, terms = number * tree.classes, 0, 0.0
    for label in range(tree.classes):
        if tree.counts[first + label] > 0:
            job.bench.present[class_count] = label
            class_count += 1
            terms += _term(job, tree.counts[first + label])
    start, size, weight = segments.start[number], segments.size[number], tree.weight[number]
    return _Node(start + 0, size + 0, weight, first, class_count, _impurity(job, weight, terms))


@helper
def _count_codes(job: _Job, node: _Node) -> None:
    layout, segments, bench = job.layout, job.segments, job.bench
    matrix, first_line, counts = layout.matrix, layout.first_line, bench.counts
    width, slots = layout.coded_count, range(bench.first_slot, bench.last_slot)
    lines = first_line[width]
    for place in range(node.start, node.start + node.size * (bench.last_slot > bench.first_slot)):
        row = segments.rows[place]
        weight, first_cell, first_code = (
            segments.weights[row],
            segments.labels[row] * lines,
            row * width,
        )
        for slot in slots:
            counts[first_cell + first_line[slot] + matrix[first_code + slot]] += weight


@helper
def _subtract_missing_line(job: _Job, node: _Node, slot: int) -> float:
    """Set `known` from a slot's count of missing values, and return its weighted impurity."""
    bench, first_line = job.bench, job.layout.first_line
    lines, line = first_line[job.layout.coded_count], first_line[slot + 1] - 1
    missing = 0.0
    for index in range(node.class_count):
        label = bench.present[index]
        count = bench.counts[label * lines + line]
        bench.known[label] = job.tree.counts[node.first_count + label] - count
        bench.counts[label * lines + line] = 0.0
        missing += count
    return _known_impurity(job, node)[1] if missing else node.impurity


@helper
def _known_impurity(job: _Job, node: _Node) -> tuple[float, float]:
    """The weight of the rows that have the value, and their weighted impurity."""
    total, terms = 0.0, 0.0
    for index in range(node.class_count):
        count = job.bench.known[job.bench.present[index]]
        total += count
        terms += _term(job, count)
    return total, _impurity(job, total, terms)


@helper
def _score_nominal(job: _Job, node: _Node, slot: int, before: float) -> None:
    layout, counts, present = job.layout, job.bench.counts, job.bench.present
    first, lines = layout.first_line[slot], layout.first_line[layout.coded_count]
    values = layout.first_line[slot + 1] - first - 1
    least = max(job.guards.min_leaf - EPSILON, EPSILON)
    known, after, size_terms, big_branches = 0.0, 0.0, 0.0, 0
    # With more values than rows, it is quicker to find the lines in use from the rows.
    for step in range(min(values, node.size)):
        line = first + step
        if values > node.size:
            row = job.segments.rows[node.start + step]
            line = first + layout.matrix[row * layout.coded_count + slot]
        total, terms = 0.0, 0.0
        for index in range(node.class_count):
            cell = present[index] * lines + line
            total += counts[cell]
            terms += _term(job, counts[cell])
            counts[cell] = 0.0
        known += total
        after += _impurity(job, total, terms)
        size_terms += _x_log_x(layout, total)
        big_branches += total >= least
    _record(job, node, layout.coded[slot], big_branches >= 2, before - after, known, size_terms)


@helper
def _record(
    job: _Job, node: _Node, attribute: int, allowed: bool, gain: float, known: float, sizes: float
) -> None:
    """`sizes` is the sum of x log x over the branches; the missing values are one more."""
    layout, weight = job.layout, node.weight
    split_info = _x_log_x(layout, weight) - sizes - _x_log_x(layout, weight - known)
    job.candidates.allowed[attribute] = allowed
    job.candidates.gain[attribute] = gain / weight if gain * known >= EPSILON * weight else 0.0
    job.candidates.split_info[attribute] = split_info / weight if split_info >= EPSILON else 0.0


@helper
def _cells_as_rows(job: _Job, node: _Node, slot: int) -> _Rows:
    layout, bench = job.layout, job.bench
    lines, cells = layout.first_line[layout.coded_count], 0
    for line in range(layout.first_line[slot], layout.first_line[slot + 1] - 1):
        for index in range(node.class_count):
            label = bench.present[index]
            count = bench.counts[label * lines + line]
            bench.counts[label * lines + line] = 0.0
            bench.cell_values[cells] = layout.level[line]
            bench.cell_labels[cells] = label
            bench.cell_weights[cells] = count
            cells += count > 0
    return _Rows(
        bench.cell_order, 0, cells, bench.cell_values, bench.cell_labels, bench.cell_weights
    )


@helper
def _known_rows(job: _Job, node: _Node, order: Ints, values: Doubles) -> _Rows:
    """Leave out the rows without a value, which come last, and set `known`."""
    bench, labels, weights = job.bench, job.segments.labels, job.segments.weights
    for index in range(node.class_count):
        label = bench.present[index]
        bench.known[label] = job.tree.counts[node.first_count + label]
    end = node.start + node.size
    while end > node.start and values[order[end - 1]] != values[order[end - 1]]:
        end -= 1
        bench.known[labels[order[end]]] -= weights[order[end]]
    return _Rows(order, node.start, end, values, labels, weights)


@helper
def _has_rows(job: _Job, node: _Node, attribute: int, wanted: float) -> bool:
    """C4.5 wants twice the least side in rows too, whatever they weigh."""
    values, found = job.columns.numbers[attribute], 0
    for place in range(node.start, node.start + node.size):
        value = values[job.segments.rows[place]]
        found += value == value
        if found > wanted - EPSILON:
            return True
    return False


@helper
def _score_cuts(job: _Job, node: _Node, attribute: int, rows: _Rows) -> None:
    guards = job.guards
    job.candidates.allowed[attribute], job.candidates.cut[attribute] = 0, nan
    if rows.end - rows.start < 2:
        return
    known, before = _known_impurity(job, node)
    side = guards.min_leaf
    if guards.widens_sides:
        wider = SIDE_SHARE * known / job.tree.classes
        side = min(wider, SIDE_CAP) if wider >= side + EPSILON else side
        if not guards.weights_are_repeats and not _has_rows(job, node, attribute, 2 * side):
            return
    gain, place, left, cuts = _best_cut(
        job, node, rows, known, before, max(side - EPSILON, EPSILON)
    )
    if place < 0:
        return
    if guards.charges_for_cuts:
        gain -= log2(cuts)
    allowed = gain > EPSILON * node.weight or not guards.charges_for_cuts
    sizes = _x_log_x(job.layout, left) + _x_log_x(job.layout, known - left)
    _record(job, node, attribute, allowed, gain, known, sizes)
    below, above = rows.values[rows.order[place]], rows.values[rows.order[place + 1]]
    middle = (below + above) / 2
    job.candidates.cut[attribute] = middle if below <= middle < above else below


@helper
def _best_cut(
    job: _Job, node: _Node, rows: _Rows, known: float, before: float, least: float
) -> tuple[float, int, float, int]:
    """The best cut's gain, the place before it and the weight below it; and the number of cuts.

    Most cuts cannot win, and a bound shows that without logarithms: no criterion's gain exceeds
    the chi-squared statistic of the cut's count table, in bits. `squares` keeps its running sum.
    """
    bench, order, values, labels, weights = (
        job.bench,
        rows.order,
        rows.values,
        rows.labels,
        rows.weights,
    )
    left, inverse, gap = bench.left, bench.inverse, job.guards.gap
    for index in range(node.class_count):
        label = bench.present[index]
        left[label], inverse[label] = 0.0, 1.0 / max(bench.known[label], EPSILON * EPSILON)
    margin = EPSILON * node.weight
    best, best_place, best_left = job.candidates.must_beat * node.weight, -1, 0.0
    below, squares, cuts, terms, summed_at = 0.0, 0.0, 0, 0.0, -node.class_count - 1
    scale, most = BITS_PER_NAT * known, known - least
    following = values[order[rows.start]]
    for place in range(rows.start, rows.end - 1):
        row = order[place]
        label, weight = labels[row], weights[row]
        squares += (2 * left[label] + weight) * weight * inverse[label]
        left[label] += weight
        below += weight
        value, following = following, values[order[place + 1]]
        if value + gap >= following and not _apart(value, following, gap):
            continue
        if not least <= below <= most:
            continue
        cuts += 1
        above = known - below
        if scale * (squares * known - below * below) <= (best + margin) * below * above:
            continue
        terms = _update_terms(job, node, rows, summed_at, place, terms)
        summed_at = place
        gain = before - _sides_impurity(job, node, below, above, terms)
        if gain > best + margin:
            best, best_place, best_left = gain, place, below
    return best, best_place, best_left, cuts


@helper
def _apart(value: float, following: float, gap: float) -> bool:
    """The gap shrinks with the values, so that a column of tiny numbers can still be cut."""
    return value < following and value + gap * min(1.0, max(-value, following)) < following


@helper
def _update_terms(
    job: _Job, node: _Node, rows: _Rows, since: int, place: int, terms: float
) -> float:
    """The sum of both sides' class terms. Only classes that have moved `since` are worked out."""
    bench = job.bench
    afresh = place - since >= node.class_count
    if afresh:
        terms = 0.0
    for step in range(node.class_count if afresh else place - since):
        label = bench.present[step] if afresh else rows.labels[rows.order[place - step]]
        both = _term(job, bench.left[label]) + _term(job, bench.known[label] - bench.left[label])
        terms += both if afresh else both - bench.terms[label]
        bench.terms[label] = both
    return terms


@helper
def _sides_impurity(job: _Job, node: _Node, below: float, above: float, terms: float) -> float:
    """The two sides' weighted impurities, added. Only entropy can use their joint `terms`."""
    left_terms = 0.0
    if job.guards.measure != ENTROPY:
        for index in range(node.class_count):
            left_terms += _term(job, job.bench.left[job.bench.present[index]])
    return _impurity(job, below, left_terms) + _impurity(job, above, terms - left_terms)
