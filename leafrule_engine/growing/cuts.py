"""Finds the best threshold for a number, in one pass over a node's rows by rising value."""

from math import log2
from typing import NamedTuple

from leafrule_engine.criteria import ENTROPY, EPSILON
from leafrule_engine.growing.cells import KEY_SHIFT, PLACE_MASK
from leafrule_engine.growing.workbench import Bench, Node, impurity, quick_term
from leafrule_engine.partition import Rows
from leafrule_engine.runtime.buffers import Doubles, Longs
from leafrule_engine.runtime.switch import helper
from leafrule_engine.training import are_apart

BITS_PER_NAT = 1.4426950408889634
_NARROW_MARGIN = 0.25  # Bits. At a heavier node, the scan would too often be run again.


class Sorted(NamedTuple):
    """Rows that have a value, by rising value: `entries[start:end]`."""

    entries: Longs
    start: int
    end: int
    keys_per_gap: int
    rows: Rows
    values: Doubles  # By row.


@helper
def value_at(rising: Sorted, turn: int) -> float:
    return rising.values[rising.rows.row[rising.entries[turn] & PLACE_MASK]]


class _Window(NamedTuple):
    """The turns after which a cut leaves enough weight on both sides: `range(first, last)`."""

    first: int
    last: int


@helper
def best_cut(
    node: Node,
    rising: Sorted,
    known: float,
    before: float,
    least: float,
    worst: float,
    bench: Bench,
) -> tuple[float, int, float]:
    """The best cut's gain after any charge, the turn before it or -1, and the weight below it.

    Cuts compete from the lowest up, and a later one must be better by a margin. Those that cannot
    pay the charge are passed over. That changes nothing, unless the first one that pays does so by
    less than the margin and so might have lost to one of them. Then the scan is run again in full.
    """
    window = _window(rising, least)
    cuts = _count_cuts(node, rising, window)
    if cuts == 0:
        return 0.0, -1, 0.0
    margin, charge = EPSILON * node.weight, log2(cuts) if node.guards.charges_for_cuts else 0.0
    takes_short_cut = charge > 0 and margin < _NARROW_MARGIN
    while True:
        floor = charge if takes_short_cut else worst + margin
        gain, turn, left, first_gain = _scan(node, rising, window, known, before, floor, bench)
        if not takes_short_cut or turn < 0 or first_gain > charge + margin:
            pays = gain - charge > margin or not node.guards.charges_for_cuts
            return gain - charge, turn if pays else -1, left
        takes_short_cut = False


@helper
def _window(rising: Sorted, least: float) -> _Window:
    entries, weights = rising.entries, rising.rows.weight
    first, last, below, above = rising.start - 1, rising.end, 0.0, 0.0
    while below < least and first + 1 < rising.end:
        first += 1
        below += weights[entries[first] & PLACE_MASK]
    while above < least and last > first:
        last -= 1
        above += weights[entries[last] & PLACE_MASK]
    return _Window(first, last)


@helper
def _keys_over_gap(rising: Sorted, turn: int) -> int:
    """How much more than one gap follows a row. From -1 to 1, the keys cannot tell."""
    distance = (rising.entries[turn + 1] >> KEY_SHIFT) - (rising.entries[turn] >> KEY_SHIFT)
    return distance - rising.keys_per_gap


@helper
def _is_cut(node: Node, rising: Sorted, turn: int) -> bool:
    over = _keys_over_gap(rising, turn)
    if abs(over) <= 1:
        return are_apart(value_at(rising, turn), value_at(rising, turn + 1), node.guards.gap)
    return over > 0


@helper
def _count_cuts(node: Node, rising: Sorted, window: _Window) -> int:
    """The first loop has no branch, so the processor does several rows at once."""
    cuts = doubts = 0
    for turn in range(window.first, window.last):
        cuts += _keys_over_gap(rising, turn) > 1
        doubts += abs(_keys_over_gap(rising, turn)) <= 1
    for turn in range(window.first, window.last if doubts else 0):
        if abs(_keys_over_gap(rising, turn)) <= 1:
            cuts += _is_cut(node, rising, turn)
    return cuts


@helper
def _scan(
    node: Node,
    rising: Sorted,
    window: _Window,
    known: float,
    before: float,
    to_beat: float,
    bench: Bench,
) -> tuple[float, int, float, float]:
    """The winner's gain, turn and weight below; and the first gain that was above `to_beat`.

    Most cuts cannot win, and a bound shows that without logarithms: no criterion's gain exceeds
    the chi-squared statistic of the cut's count table, in bits. `squares` keeps its running sum.
    """
    entries, labels, weights = rising.entries, rising.rows.label, rising.rows.weight
    left, inverse, scale = bench.left, bench.inverse, BITS_PER_NAT * known
    for index in range(node.class_count):
        label = bench.present[index]
        left[label], inverse[label] = 0.0, 1.0 / max(bench.known[label], EPSILON * EPSILON)
    best, best_turn, best_left, first_gain = 0.0, -1, 0.0, 0.0
    below, squares, terms, summed_at = 0.0, 0.0, 0.0, -node.class_count - 1
    for turn in range(rising.start, window.last):
        place = entries[turn] & PLACE_MASK
        label, weight = labels[place], weights[place]
        so_far = left[label]
        left[label] = so_far + weight
        squares += (2 * so_far + weight) * weight * inverse[label]
        below += weight
        may_win = scale * (squares * known - below * below) > to_beat * below * (known - below)
        if may_win and turn >= window.first and _is_cut(node, rising, turn):
            terms, summed_at = _update_terms(node, rising, summed_at, turn, terms, bench), turn
            gain = before - _sides_impurity(node, below, known - below, terms, bench)
            if gain > to_beat:
                first_gain = gain if best_turn < 0 else first_gain
                best, best_turn, best_left = gain, turn, below
                to_beat = gain + EPSILON * node.weight
    return best, best_turn, best_left, first_gain


@helper
def _update_terms(
    node: Node, rising: Sorted, since: int, turn: int, terms: float, bench: Bench
) -> float:
    """The sum of both sides' class terms. Only classes that have moved `since` are worked out."""
    if turn - since >= node.class_count:
        terms = 0.0
        for index in range(node.class_count):
            terms += _both_terms(node, bench.present[index], bench)
        return terms
    for moved in range(since + 1, turn + 1):
        label = rising.rows.label[rising.entries[moved] & PLACE_MASK]
        earlier = bench.terms[label]
        terms += _both_terms(node, label, bench) - earlier
    return terms


@helper
def _both_terms(node: Node, label: int, bench: Bench) -> float:
    left = bench.left[label]
    bench.terms[label] = both = quick_term(node, left) + quick_term(node, bench.known[label] - left)
    return both


@helper
def _sides_impurity(node: Node, below: float, above: float, terms: float, bench: Bench) -> float:
    """The two sides' weighted impurities, added. Only entropy can use their joint `terms`."""
    left_terms = 0.0
    if node.guards.measure != ENTROPY:
        for index in range(node.class_count):
            left_terms += quick_term(node, bench.left[bench.present[index]])
    return impurity(node, below, left_terms) + impurity(node, above, terms - left_terms)
