"""Cuts each column into a few bins for the search, and turns masks of bins back into conditions."""

import math
import random
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain

from attrs import frozen

from leafrule.learners.compact.grouping import Group, groups_by_class
from leafrule_engine.conditions import Above, AtMost, Condition, Equals, IsMissing, OneOf
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.lists.binning import MOST_BINS, BinnedRows, bin_codes, bin_numbers
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, codes, take, tally, view

MOST_ROWS = 200_000  # A larger table is searched on a random sample.
_TREE_EDGES, _EVEN_EDGES = 36, 11
_MOST_NAMED = MOST_BINS - 2  # The other values have a bin, and so have missing ones.
_DAY = 86_400_000.0
_QUANTILE_ROWS = 1_000

Cuts = Sequence[tuple[float, float]]  # The training values on either side of each threshold.


@frozen
class Bins:
    """One feature's bins. After those listed comes one for missing values."""

    attribute: Attribute
    named: Sequence[Group] = ()  # Nominal: what a condition may name. The rest share one more bin.
    edges: Sequence[float] = ()  # Ordered: each bin's upper bound, except the last bin's.

    @property
    def count(self) -> int:
        """Without the bin for missing values."""
        if self.attribute.is_nominal:
            values = sum(len(group.codes) for group in self.named)
            return len(self.named) + (values < len(self.attribute.values))
        return len(self.edges) + 1

    def of_rows(self, column: Column) -> Codes:
        """Each row's bin."""
        if not self.attribute.is_nominal:
            return bin_numbers(column, array("d", self.edges))
        bin_of_code = codes(len(self.attribute.values), len(self.named))
        for number, group in enumerate(self.named):
            for code in group.codes:
                bin_of_code[code] = number
        return bin_codes(column, bin_of_code, self.count)

    def condition(self, mask: int) -> Condition:
        attribute = self.attribute
        if mask >> self.count:
            return IsMissing(attribute)
        if attribute.is_nominal:
            groups = [group.codes for n, group in enumerate(self.named) if mask >> n & 1]
            values = [attribute.values[code] for code in sorted(chain(*groups))]
            return OneOf(attribute, tuple(values)) if values[1:] else Equals(attribute, values[0])
        if mask & 1:
            return AtMost(attribute, self.edges[mask.bit_length() - 1])
        return Above(attribute, self.edges[(mask & -mask).bit_length() - 2])


def roundest_between(low: float, high: float, unit: float = 1.0) -> float:
    """A number of few digits, near the middle, that is at least `low` and below `high`."""
    if not math.isfinite(high - low):
        return low
    if high - low == unit and low % unit == 0:  # Between whole numbers, "<= 3" reads best.
        return low
    middle, width = (low + high) / 2 / unit, (high - low) / unit
    if width > 0:
        coarsest = -math.floor(math.log10(width)) - 1
        for digits in range(coarsest, coarsest + 3):
            rounded = round(middle, digits) * unit
            if abs(rounded / unit - middle) <= width / 4 and low <= rounded < high:
                return rounded + 0.0
    return low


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
    commonest = sorted(range(len(counts)), key=lambda code: -counts[code])[:_MOST_NAMED]
    singles = [Group((code,)) for code in sorted(commonest)]
    is_whole = sum(counts[code] for code in commonest) == sum(counts)
    groups = [] if is_whole else groups_by_class(column, labels)
    parts = [groups[first : first + _MOST_NAMED] for first in range(0, len(groups), _MOST_NAMED)]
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
    unit = _DAY if attribute.kind is Kind.DATE else 1.0
    return sorted({roundest_between(low, high, unit) for low, high in intervals.items()})
