"""What growing works with: the rules of admission, the node, working space, and all of it as a job."""

from array import array
from typing import NamedTuple

from leafrule_engine.criteria import ENTROPY, term, weighted_impurity, x_log_x
from leafrule_engine.flat import FlatTree
from leafrule_engine.growing.cells import Cells, Part
from leafrule_engine.partition import Rows, Segments
from leafrule_engine.routing import Columns
from leafrule_engine.runtime.buffers import Doubles, Ints, Longs, codes, doubles, ints, longs
from leafrule_engine.runtime.switch import helper
from leafrule_engine.runtime.threads import PADDING
from leafrule_engine.sorting import FEW_LEVELS
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import Layout, Ranking


class Guards(NamedTuple):
    """What a test must satisfy to be a candidate. With all of them off, this is ID3."""

    measure: int
    min_leaf: float  # The weight that two branches must have.
    widens_sides: bool  # Ask more than min_leaf of each side of a cut, at a large node.
    gap: float  # Numbers closer than this, or than this share of their size, are not cut between.
    charges_for_cuts: bool  # The MDL correction: picking one cut out of n costs log2(n) bits.
    weights_are_repeats: bool  # A row of weight 3 counts as three rows.


class Node(NamedTuple):
    start: int
    size: int
    weight: float
    impurity: float  # Times the weight.
    class_count: int  # How many classes are present.
    guards: Guards
    logs: Doubles
    log_count: int


class Bench(NamedTuple):
    """One thread's working space."""

    counts: Doubles  # The count table, class after class. All zero between nodes.
    present: Ints  # The classes that the node has.
    whole: Doubles  # By class, as are the next four: the node's weight,
    known: Doubles  # the part that has the value,
    left: Doubles  # and the part below the cut.
    inverse: Doubles
    terms: Doubles
    line_entries: Longs
    cells_as_rows: Rows  # The count table's line, class and count, by cell.


class Job(NamedTuple):
    """All that one thread's kernels work on. Make a new one whenever a buffer has grown."""

    tree: FlatTree
    columns: Columns
    layout: Layout
    ranking: Ranking
    members: Doubles  # By row: its weight, or 0 outside the training set.
    segments: Segments
    cells: Cells
    guards: Guards
    candidates: Candidates
    part: Part
    bench: Bench
    pin: Longs


def new_bench(layout: Layout, classes: int) -> Bench:
    lines = layout.first_line[-1]
    counts, labels = doubles(lines * classes + PADDING), codes(0)
    for label in range(classes):
        labels.extend(codes(lines, label))
    whole, known, left, inverse, terms = (doubles(classes + PADDING) for _ in range(5))
    return Bench(
        counts,
        ints(classes + PADDING),
        whole,
        known,
        left,
        inverse,
        terms,
        longs(FEW_LEVELS * classes + PADDING),
        Rows(array("i", range(lines)) * classes, labels, counts),
    )


@helper
def quick_x_log_x(node: Node, count: float) -> float:
    """Most counts are whole numbers, whose terms were worked out beforehand."""
    whole = int(count)
    return node.logs[whole] if whole == count and 0 <= whole < node.log_count else x_log_x(count)


@helper
def quick_term(node: Node, count: float) -> float:
    measure = node.guards.measure
    return quick_x_log_x(node, count) if measure == ENTROPY else term(measure, count)


@helper
def impurity(node: Node, total: float, class_terms: float) -> float:
    return weighted_impurity(node.guards.measure, total, quick_term(node, total), class_terms)
