"""Finds the best threshold for a number, in one pass over a node's rows by rising value."""

from typing import NamedTuple

from leafrule_engine.cells import KEY_SHIFT, PLACE_MASK
from leafrule_engine.criteria import ENTROPY, EPSILON
from leafrule_engine.partition import Rows
from leafrule_engine.runtime.buffers import Doubles, Longs
from leafrule_engine.runtime.switch import helper
from leafrule_engine.training import are_apart
from leafrule_engine.workbench import Bench, Node, impurity, quick_term

BITS_PER_NAT = 1.4426950408889634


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


@helper
def best_cut(
    node: Node, rising: Sorted, known: float, before: float, least: float, best: float, bench: Bench
) -> tuple[float, int, float, int]:
    """The best cut's gain, the turn before it and the weight below it; and the number of cuts.

    Most cuts cannot win, and a bound shows that without logarithms: no criterion's gain exceeds
    the chi-squared statistic of the cut's count table, in bits. `squares` keeps its running sum.
    """
    entries, labels, weights = rising.entries, rising.rows.label, rising.rows.weight
    left, inverse, one_gap = bench.left, bench.inverse, rising.keys_per_gap
    for index in range(node.class_count):
        label = bench.present[index]
        left[label], inverse[label] = 0.0, 1.0 / max(bench.known[label], EPSILON * EPSILON)
    margin, scale, most = EPSILON * node.weight, BITS_PER_NAT * known, known - least
    to_beat, best_turn, best_left = best + margin, -1, 0.0
    below, squares, cuts, terms, summed_at = 0.0, 0.0, 0, 0.0, -node.class_count - 1
    for turn in range(rising.start, rising.end - 1):
        entry = entries[turn]
        label, weight = labels[entry & PLACE_MASK], weights[entry & PLACE_MASK]
        so_far = left[label]
        left[label] = so_far + weight
        squares += (2 * so_far + weight) * weight * inverse[label]
        below += weight
        distance = (entries[turn + 1] >> KEY_SHIFT) - (entry >> KEY_SHIFT)
        is_cut = distance > one_gap + 1
        if abs(distance - one_gap) <= 1:  # Too close to one gap for the keys to tell.
            is_cut = are_apart(value_at(rising, turn), value_at(rising, turn + 1), node.guards.gap)
        is_cut &= (least <= below) & (below <= most)
        cuts += is_cut
        if is_cut & (scale * (squares * known - below * below) > to_beat * below * (known - below)):
            terms = _update_terms(node, rising, summed_at, turn, terms, bench)
            summed_at = turn
            gain = before - _sides_impurity(node, below, known - below, terms, bench)
            if gain > to_beat:
                best, to_beat, best_turn, best_left = gain, gain + margin, turn, below
    return best, best_turn, best_left, cuts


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
