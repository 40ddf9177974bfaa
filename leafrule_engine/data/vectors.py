"""Whole-column operations."""

import math
import sys
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import compress, count
from typing import Any

from leafrule_engine.runtime.buffers import positions_of


def dictionary_of(items: Iterable[Hashable]) -> tuple[list[Any], Any]:
    """The different items in order of appearance, and each item's place among them."""
    places: dict[Hashable, int] = defaultdict(count().__next__)
    codes = array("i", map(places.__getitem__, items))
    return list(places), codes


def extremes(numbers: Any) -> tuple[float, float] | None:
    """The least and the greatest number, if any is known."""
    if np := sys.modules.get("numpy"):
        low, high = (float(end.reduce(numbers, initial=math.nan)) for end in (np.fmin, np.fmax))
    else:
        known: list[float] = [x for x in set(memoryview(numbers)) if x == x] or [math.nan]
        low, high = min(known), max(known)
    return (low, high) if low == low else None


def unknown_rows(numbers: Any) -> list[int]:
    if np := sys.modules.get("numpy"):
        return list(np.flatnonzero(np.isnan(numbers)).tolist())
    return list(compress(count(), map(math.isnan, memoryview(numbers))))


def count_within(numbers: Any, low: float, high: float) -> int:
    if np := sys.modules.get("numpy"):
        return int(np.count_nonzero((np.asarray(numbers) >= low) & (np.asarray(numbers) <= high)))
    return sum(low <= number <= high for number in memoryview(numbers))


def without(marks: Iterable[float], numbers: Any) -> Any:
    """The numbers, with NaN in place of the marks. The caller's column is never changed."""
    if rows := [row for mark in marks for row in positions_of(mark, numbers)]:
        numbers = array("d", memoryview(numbers).tobytes())
        for row in rows:
            numbers[row] = math.nan
    return numbers
