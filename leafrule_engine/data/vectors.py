"""Whole-column operations."""

import math
import sys
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count, islice
from operator import itemgetter
from struct import pack
from typing import Any

from leafrule_engine.runtime.buffers import positions_of, take

_BLOCK = 4096
_WORTH_NUMPY = 300_000  # Rows that repay its import.


def pick(items: Any, keys: Sequence[Any], code: str) -> "array[Any]":
    """`items[key]` for each key. In blocks through `struct`, it is thrice as quick as by `map`."""
    picked: array[Any] = array(code)
    for start in range(0, len(keys), _BLOCK):
        block = keys[start : start + _BLOCK]
        found = itemgetter(*block)(items) if len(block) > 1 else [items[block[0]]]
        picked.frombytes(pack(f"{len(block)}{code}", *found))
    return picked


def looked_up(items: Sequence[float], codes: Any, code: str) -> Any:
    """`items[c]` for each row's code c, as a column with this type code."""
    if code == "H" and _are_as_coded(items, codes):
        return codes.astype("H")
    if "numpy" in sys.modules or len(codes) > _WORTH_NUMPY:
        return take(array(code, items), codes)
    return pick(items, memoryview(codes), code)


def _are_as_coded(items: Sequence[float], codes: Any) -> bool:
    """Whether NumPy's codes stand for themselves, but for -1, which a cast makes the missing code."""
    known = len(items) - 1
    is_signed = hasattr(codes, "dtype") and codes.dtype.kind == "i" and len(codes)
    return bool(is_signed and items == [*range(known), 0xFFFF] and codes.max() < known)


def dictionary_of(items: Iterable[Hashable]) -> tuple[list[Any], Any]:
    """The different items in order of appearance, and each item's place among them."""
    places: dict[Hashable, int] = defaultdict(count().__next__)
    codes, rest = array("i"), iter(items)
    while block := list(islice(rest, _BLOCK)):
        codes += pick(places, block, "i")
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
