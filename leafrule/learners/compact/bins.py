"""Cuts each column into a few bins for the search, and turns masks of bins back into conditions."""

import math
import random
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, compress

from attrs import frozen

from leafrule_engine.conditions import Above, AtMost, Condition, Equals, IsMissing, OneOf
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import Column
from leafrule_engine.flat import FlatTree
from leafrule_engine.lists.covering import BIT_MODULUS, MOST_BINS, WORD, Binned, fill_bits
from leafrule_engine.runtime.buffers import (
    Codes,
    Doubles,
    codes,
    ints,
    longs,
    take,
    tally,
    view,
)
from leafrule_engine.runtime.switch import Kernel
from leafrule_engine.training import Sample, TrainingSet

MOST_ROWS = 200_000  # A larger table is searched on a random sample.
_TREE_EDGES, _EVEN_EDGES = 36, 11
_DAY = 86_400_000.0
_QUANTILE_ROWS = 1_000


@frozen
class Bins:
    """One column's bins. After those listed comes one for missing values."""

    attribute: Attribute
    named: Sequence[int] = ()  # Nominal: the commonest values' codes. The rest share one more bin.
    edges: Sequence[float] = ()  # Ordered: each bin's upper bound, except the last bin's.

    @property
    def count(self) -> int:
        """Without the bin for missing values."""
        if self.attribute.is_nominal:
            return len(self.named) + (len(self.named) < len(self.attribute.values))
        return len(self.edges) + 1

    def condition(self, mask: int) -> Condition:
        attribute = self.attribute
        if mask >> self.count:
            return IsMissing(attribute)
        if attribute.is_nominal:
            values = [attribute.values[code] for n, code in enumerate(self.named) if mask >> n & 1]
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
    training: TrainingSet, sample: Sample, tree: FlatTree, dice: random.Random
) -> tuple[list[Bins], Binned]:
    """Each column's bins, and the rows in random order as the search reads them."""
    examples = training.examples
    places = dice.sample(range(sample.size), min(sample.size, MOST_ROWS))
    rows = take(sample.rows, array("i", places))
    cuts = _cuts_of(tree)
    width = len(examples.attributes)
    every, matrix = [], codes(len(rows) * width)
    for number, attribute in enumerate(examples.attributes):
        column = view(take(examples.columns[number], rows))
        every.append(_bin_column(attribute, column, cuts.get(number, []), matrix, width, number))
    words = -(-len(rows) // WORD)
    first_bin = array("i", accumulate((bins.count + 1 for bins in every), initial=0))
    bit_place = ints(BIT_MODULUS)
    for place in range(WORD):
        bit_place[(1 << place) % BIT_MODULUS] = place
    data = Binned(
        len(rows),
        words,
        width,
        matrix,
        view(take(examples.labels, rows)),
        view(take(sample.weights, rows)),
        first_bin,
        array("i", [not bins.attribute.is_nominal for bins in every]),
        array("q", [(1 << len(bins.named)) - 1 for bins in every]),
        longs(first_bin[-1] * words),
        longs(len(sample.counts) * words),
        bit_place,
    )
    fill_bits.run(data)
    return every, data


def _cuts_of(tree: FlatTree) -> dict[int, list[tuple[float, float]]]:
    """By attribute: the training values on either side of each threshold, heaviest node first."""
    cuts: dict[int, list[tuple[float, float]]] = {}
    for node in sorted(compress(range(tree.size), tree.branches), key=lambda n: -tree.weight[n]):
        around = tree.threshold[node], tree.next_value[node]
        cuts.setdefault(tree.attribute[node], []).append(around)
    return cuts


def _bin_column(
    attribute: Attribute,
    column: Column,
    cuts: list[tuple[float, float]],
    matrix: Codes,
    width: int,
    place: int,
) -> Bins:
    """Choose a column's bins, and write each row's bin at its place in the matrix."""
    if not attribute.is_nominal:
        edges = array("d", _edges(attribute, column, cuts))
        _bin_numbers.run(column, len(column), edges, len(edges), matrix, width, place)
        return Bins(attribute, edges=edges)
    counts = tally(column, len(attribute.values))
    commonest = sorted(range(len(counts)), key=lambda code: -counts[code])[: MOST_BINS - 2]
    bins = Bins(attribute, named=sorted(commonest))
    lookup = codes(len(counts) + 1, len(bins.named))
    for number, code in enumerate(bins.named):
        lookup[code] = number
    lookup[-1] = bins.count
    _bin_codes.run(column, len(column), lookup, len(counts), matrix, width, place)
    return bins


def _edges(attribute: Attribute, column: Column, cuts: list[tuple[float, float]]) -> list[float]:
    """The tree's main thresholds, and then even quantiles."""
    values = sorted(value for value in column[:_QUANTILE_ROWS].tolist() if value == value)
    different = list(dict.fromkeys(values))
    gaps = dict(list(dict(cuts).items())[:_TREE_EDGES])
    room = max(_EVEN_EDGES, 2 * _EVEN_EDGES - len(gaps))
    if len(different) <= room:
        places = set(range(1, len(different)))
    else:
        places = {
            bisect_left(different, values[len(values) * n // (room + 1)])
            for n in range(1, room + 1)
        } - {0}
    gaps = {different[place - 1]: different[place] for place in places} | gaps
    unit = _DAY if attribute.kind is Kind.DATE else 1.0
    return sorted({roundest_between(low, high, unit) for low, high in gaps.items()})


@Kernel
def _bin_codes(
    column: Codes, rows: int, lookup: Codes, values: int, matrix: Codes, width: int, place: int
) -> None:
    for row in range(rows):
        matrix[row * width + place] = lookup[min(column[row], values)]


@Kernel
def _bin_numbers(
    column: Doubles, rows: int, edges: Doubles, count: int, matrix: Codes, width: int, place: int
) -> None:
    for row in range(rows):
        value, low, high = column[row], 0, count
        while low < high:  # Binary search.
            middle = (low + high) // 2
            low, high = (low, middle) if value <= edges[middle] else (middle + 1, high)
        matrix[row * width + place] = low + (value != value)
