"""Cuts each column into a few bins for the search, and turns masks of bins back into conditions."""

import random
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain

from leafrule.learners.bins import MOST_NAMED, MOST_ROWS, Bins, Group, roundest_between, unit_of
from leafrule.learners.compact.grouping import groups_by_class
from leafrule_engine.conditions import Above, AtMost, Condition, Equals, IsMissing, OneOf
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, take, tally, view

_TREE_EDGES, _EVEN_EDGES = 36, 11
_QUANTILE_ROWS = 1_000

Cuts = Sequence[tuple[float, float]]  # The training values on either side of each threshold.


def condition_of(bins: Bins, mask: int) -> Condition:
    attribute = bins.attribute
    if mask >> bins.count:
        return IsMissing(attribute)
    if attribute.is_nominal:
        groups = [group.codes for n, group in enumerate(bins.named) if mask >> n & 1]
        values = [attribute.values[code] for code in sorted(chain(*groups))]
        return OneOf(attribute, tuple(values)) if values[1:] else Equals(attribute, values[0])
    if mask & 1:
        return AtMost(attribute, bins.edges[mask.bit_length() - 1])
    return Above(attribute, bins.edges[(mask & -mask).bit_length() - 2])


def binned(
    examples: ExampleSet,
    rows: Ints,
    weights: Doubles,
    cuts: Mapping[int, Cuts],
    dice: random.Random,
) -> tuple[list[Bins], BinnedRows]:
    """Each feature's bins, and the given rows in random order as a search reads them.

    `weights` are by row of the table. `cuts` has the thresholds to offer, by attribute, best first.
    """
    rows = take(rows, array("i", dice.sample(range(len(rows)), min(len(rows), MOST_ROWS))))
    labels = view(take(examples.labels, rows))
    every, features = [], []
    for number, attribute in enumerate(examples.attributes):
        column = view(take(examples.columns[number], rows))
        if attribute.is_nominal:
            offered = _nominal_bins(attribute, column, labels)
        else:
            offered = [Bins(attribute, edges=_edges(attribute, column, cuts.get(number, ())))]
        every += offered
        features += [(b.of_rows(column), b.count + 1, not attribute.is_nominal) for b in offered]
    return every, BinnedRows(features, labels, take(weights, rows), len(examples.target.values))


def _nominal_bins(attribute: Attribute, column: Column, labels: Codes) -> list[Bins]:
    """The commonest values, one to a bin. If some are left over, then all values in groups too."""
    counts = tally(column, len(attribute.values))
    commonest = sorted(range(len(counts)), key=lambda code: -counts[code])[:MOST_NAMED]
    singles = [Group((code,)) for code in sorted(commonest)]
    is_whole = sum(counts[code] for code in commonest) == sum(counts)
    groups = [] if is_whole else groups_by_class(column, labels)
    parts = [groups[first : first + MOST_NAMED] for first in range(0, len(groups), MOST_NAMED)]
    return [Bins(attribute, named) for named in (singles, *parts)]


def _edges(attribute: Attribute, column: Column, cuts: Cuts) -> list[float]:
    """The tree's main thresholds, and then even quantiles."""
    values = sorted(value for value in column[:_QUANTILE_ROWS].tolist() if value == value)
    different = list(dict.fromkeys(values))
    intervals = dict(list(dict(cuts).items())[:_TREE_EDGES])
    room = max(_EVEN_EDGES, 2 * _EVEN_EDGES - len(intervals))
    if len(different) <= room:
        places = set(range(1, len(different)))
    else:
        places = {
            bisect_left(different, values[len(values) * n // (room + 1)])
            for n in range(1, room + 1)
        } - {0}
    intervals = {different[place - 1]: different[place] for place in places} | intervals
    unit = unit_of(attribute)
    return sorted({roundest_between(low, high, unit) for low, high in intervals.items()})
