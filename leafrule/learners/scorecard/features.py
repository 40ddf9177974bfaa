"""The columns as the search sees them, and its terms in the table's own words."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, compress
from typing import Any, NamedTuple

from attrs import evolve, frozen

from leafrule.learners.bins import MOST_NAMED, Bins, Group, roundest_between, unit_of
from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.conditions import Above, AtMost, Bound, Condition, IsKnown, IsMissing, among
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.runtime.buffers import view
from leafrule_engine.tree.nodes import Node, Tree

_SPACING = 0.05
_QUANTILES = (0.01, 0.025, *(n * _SPACING for n in range(1, 20)), 0.975, 0.99)
_SHARP = 60.0  # The deviance that a tree's cut must gain, to be offered beside the quantiles.
_MOST_SHARP = 12  # For one column, so that its bins fit in a mask.
_LEEWAY = 0.4  # A cut may move this share of the way to the next quantile, to be a rounder number.
_FENCE = 0.15  # A straight effect ends this share of their distance beyond the outer quantiles.
_BOUND_DIGITS = 3  # Of the distance between its bounds.
_LARGEST = 1e150  # Of a bound, and the inverse is the least range: their squares stay finite.
_GRADES = 12  # The groups of a many-valued column.
_PRIOR_ROWS = 3.0  # A value's mean is shrunk by so many average rows before it is graded.

Test = tuple[int, int]  # A feature, and a mask of its bins.


class Term(NamedTuple):
    """What a line gives points for: some tests, or a feature's stretch between two bounds."""

    tests: tuple[Test, ...] = ()
    stretch: tuple[int, float, float] | None = None

    @property
    def features(self) -> list[int]:
        return [self.stretch[0]] if self.stretch else sorted({each for each, _ in self.tests})


@frozen
class Feature:
    place: int  # Its attribute's. A many-valued one has two features.
    bins: Bins
    filled: int  # The mask of the bins that have training rows.
    middle: int = 0  # The bin of the median.
    median: float = 0.0  # Or a round number near it.
    knots: tuple[float, ...] = ()  # Where a straight effect may end: at the ends of each bin.
    is_whole: bool = False  # Whether all its numbers are, or for a date its days.
    unseen: frozenset[int] = frozenset()  # Values without training rows, which count as missing.
    graded: int = 0  # How many values were put in order by their mean target, if they were.

    @property
    def attribute(self) -> Attribute:
        return self.bins.attribute

    @property
    def is_ordered(self) -> bool:
        return bool(self.graded) or self.attribute.is_ordered or not self.attribute.is_nominal

    def origin(self, low: float, high: float) -> float:
        return min(max(self.median, low), high)

    def condition(self, mask: int) -> Condition:
        attribute, count = self.attribute, self.bins.count
        or_missing, known = bool(mask >> count), mask & ((1 << count) - 1)
        if not known or known == self.filled & ((1 << count) - 1):
            return IsKnown(attribute) if known else IsMissing(attribute)
        if attribute.is_nominal and not attribute.is_ordered:
            return self._group(mask)
        is_low = known & self.filled & -self.filled
        edge = (known if is_low else (known & -known) - 1).bit_length() - 1
        named = self.bins.named
        limit = float(named[edge].codes[-1]) if named else self.bins.edges[edge]
        if attribute.typical is not None:
            or_missing = (attribute.typical <= limit) == bool(is_low)
        return (AtMost if is_low else Above)(attribute, limit, or_missing)

    def _group(self, mask: int) -> Condition:
        attribute, named = self.attribute, self.bins.named
        bin_of = {code: place for place, group in enumerate(named) for code in group.codes}
        passes = [mask >> bin_of.get(code, len(named)) & 1 for code in range(len(attribute.values))]
        typical = attribute.typical
        or_missing = mask >> self.bins.count if typical is None else passes[int(typical)]
        for code in self.unseen:
            passes[code] = or_missing
        return among(attribute, compress(attribute.values, passes), bool(or_missing))


def features_of(
    training: TrainingSet, sample: Sample, targets: Any, sharp: Mapping[int, Sequence[float]]
) -> Iterator[Feature]:
    """`targets` are numbers, by row. `sharp` has more cuts to offer, by attribute.

    A column with one value has no feature.
    """
    for place, attribute in enumerate(training.examples.attributes):
        if ranking := training.rankings.get(place):
            weights = ranking.weights_by_level(sample.weights).tolist()
            values = list(compress(ranking.view("levels"), weights[:-1]))
            found = [_numeric(place, attribute, values, weights, sharp.get(place, ()))]
        else:
            weights = training.matrix.weights_by_code(training.slots[place], sample).tolist()
            typical = training.typical(place, sample)
            found = [_nominal(place, evolve(attribute, typical=typical), weights)]
            if not attribute.is_ordered and sum(map(bool, weights[:-1])) > MOST_NAMED:
                column = view(training.examples.columns[place])
                found.append(_graded(found[0], weights, column, sample, targets))
        yield from (each for each in found if each.filled.bit_count() > 1)


def sharp_cuts(tree: Tree, rows: float) -> dict[int, list[float]]:
    """A shallow tree's clearest thresholds, by attribute. A real step may lie between quantiles.

    `rows` is how many the tree's weight is worth.
    """

    def mean(node: Node) -> float:
        return node.shares[0] if tree.target.is_nominal else node.mean

    found: dict[int, list[float]] = {}
    waiting = [tree.root]
    for node in waiting:
        waiting += (children := node.children())
        if len(children) == 2 and isinstance(cut := children[0].condition, Bound):
            between = sum(x.weight * (mean(x) - mean(node)) ** 2 for x in children) / node.weight
            variance = mean(node) * (1 - mean(node)) if tree.target.is_nominal else node.spread**2
            if between * rows * node.weight / tree.root.weight > _SHARP * variance:
                found.setdefault(tree.arrays["attribute"][node.index], []).append(cut.threshold)
    return {place: cuts[:_MOST_SHARP] for place, cuts in found.items()}


def _numeric(
    place: int,
    attribute: Attribute,
    values: list[float],
    weights: list[float],
    sharp: Sequence[float],
) -> Feature:
    """`values` are those with training rows, rising. The last weight is that of the missing."""
    if not values:
        return Feature(place, Bins(attribute), 0)
    below, unit = list(accumulate(filter(None, weights[:-1]))), unit_of(attribute)
    spans = _spans(below) + [(x - 1, x) for x in (bisect_right(values, cut) for cut in sharp)]
    inside = ((low, high) for low, high in spans if low >= 0 and high < len(values))
    cuts = (roundest_between(values[low], values[high], unit) for low, high in inside)
    edges = sorted({bisect_right(values, cut): cut for cut in cuts}.values())
    filled = ((2 << len(edges)) - 1) | (bool(weights[-1]) << (len(edges) + 1))
    low, high = (values[_rank(below, share)] for share in (_QUANTILES[0], _QUANTILES[-1]))
    near = (values[_rank(below, 0.5 + side * _LEEWAY * _SPACING)] for side in (-1, 1))
    median = roundest_between(next(near), next(near), unit)
    attribute = attribute if weights[-1] else evolve(attribute, typical=median)
    is_whole = not any(value % unit for value in values if abs(value) < _LARGEST)
    knots, middle = _knots(values, low, high, edges, unit, is_whole), bisect_left(edges, median)
    return Feature(place, Bins(attribute, edges=edges), filled, middle, median, knots, is_whole)


def _rank(below: list[float], share: float) -> int:
    """`below` has the weight up to each value. Rounding must not settle an exact quantile."""
    return bisect_left(below, share * below[-1] * (1 - 1e-12))


def _spans(below: list[float]) -> list[tuple[int, int]]:
    """The ranks of two values, for each cut that is to lie between them."""
    if len(below) <= len(_QUANTILES) + 1:
        return [(low, low + 1) for low in range(len(below) - 1)]
    spans = []
    for share in _QUANTILES:
        leeway = _LEEWAY * min(_SPACING, share, 1 - share)
        low, high = _rank(below, share - leeway), _rank(below, share + leeway)
        spans.append((low, max(high, low + 1)))
        if low and below[low] - below[low - 1] > _SPACING * below[-1]:
            spans.append((low - 1, low))  # A common value has a cut on either side.
    return spans


def _knots(
    values: list[float],
    low: float,
    high: float,
    edges: Sequence[float],
    unit: float,
    is_whole: bool,
) -> tuple[float, ...]:
    """The outer ones keep a stray number from pulling a line, or from being given a wild total."""
    if len(values) < 3 or not (-_LARGEST < low < high < _LARGEST and high - low > 1 / _LARGEST):
        return ()
    reach = _FENCE * (high - low)
    low = max(values[0], roundest_between(low - 1.5 * reach, low - 0.5 * reach, unit))
    high = min(values[-1], roundest_between(high + 0.5 * reach, high + 1.5 * reach, unit))
    digits = _BOUND_DIGITS - 1 - math.floor(math.log10((high - low) / unit))
    digits = min(digits, 0) if is_whole else digits
    low, high = (
        -_rounded_up(-low / unit, digits) * unit + 0.0,
        _rounded_up(high / unit, digits) * unit,
    )
    return (low, *(min(max(edge, low), high) for edge in edges), high)


def _rounded_up(number: float, digits: int) -> float:
    near = round(number, digits)
    return near if near >= number else round(near + 10.0**-digits, digits)


def _nominal(place: int, attribute: Attribute, weights: list[float]) -> Feature:
    """The commonest values have a bin each. Ordered ones share bins with their neighbours."""
    count = len(attribute.values)
    seen = [code for code in range(count) if weights[code]]
    if attribute.is_ordered:
        run = max(1, math.ceil(count / MOST_NAMED))
        named = [Group(tuple(range(count)[first : first + run])) for first in range(0, count, run)]
    else:
        commonest = sorted(seen, key=lambda code: -weights[code])[:MOST_NAMED]
        named = [Group((code,)) for code in sorted(commonest)]
    bins = Bins(attribute, named)
    heavy = [sum(weights[code] for code in group.codes) for group in named]
    filled = sum(1 << place for place, weight in enumerate(heavy) if weight)
    filled |= (not attribute.is_ordered and len(seen) > len(named)) << len(named)
    filled |= bool(weights[-1]) << bins.count
    middle = bisect_left(list(accumulate(heavy)), sum(heavy) / 2)
    return Feature(place, bins, filled, middle, unseen=frozenset(range(count)) - {*seen})


def _graded(
    plain: Feature, weights: list[float], column: Any, sample: Sample, targets: Any
) -> Feature:
    """All of a many-valued column's values, in groups of rising mean target."""
    sums, row_weights, total = [0.0] * len(weights), sample.weights, 0.0
    for row in sample.rows:
        sums[-1 if column[row] == MISSING else column[row]] += row_weights[row] * targets[row]
    mean, prior = sum(sums) / sample.total, _PRIOR_ROWS * sample.total / sample.size
    seen = [code for code, weight in enumerate(weights[:-1]) if weight]
    seen.sort(key=lambda code: (sums[code] - mean * weights[code]) / (weights[code] + prior))
    known, grades = sum(weights[:-1]), dict[int, list[int]]()
    for code in seen:
        grades.setdefault(int(_GRADES * total / known), []).append(code)
        total += weights[code]
    bins = Bins(plain.attribute, [Group(tuple(codes)) for codes in grades.values()])
    filled = ((1 << len(grades)) - 1) | (bool(weights[-1]) << bins.count)
    return evolve(plain, bins=bins, filled=filled, middle=len(grades) // 2, graded=len(seen))
