"""A column cut into a few bins, for the learners that try very many conditions."""

import math
from array import array
from collections.abc import Sequence

from attrs import frozen

from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import Column
from leafrule_engine.lists.binning import MOST_BINS, bin_codes, bin_numbers
from leafrule_engine.runtime.buffers import Codes, codes

MOST_ROWS = 200_000  # A larger table is searched on a random sample.
MOST_NAMED = MOST_BINS - 2  # The other values have a bin, and so have missing ones.
_DAY = 86_400_000.0


@frozen
class Group:
    """Nominal values that share a bin."""

    codes: tuple[int, ...]
    luck: float = 0.0  # How many of its rows are likely to have the group's class by luck.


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


def unit_of(attribute: Attribute) -> float:
    """What a round number is a round multiple of: a day's milliseconds, for a date."""
    return _DAY if attribute.kind is Kind.DATE else 1.0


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
