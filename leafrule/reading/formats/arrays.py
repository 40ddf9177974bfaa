"""NumPy's vectors, which every library's columns of numbers and times come down to.

Each cell becomes what `leafrule_engine.data.text.plain` would make of it, but all at once.
"""

from functools import partial
from typing import Any

from leafrule.reading.raw import Cells, Numbers, RawColumn, objects_column
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.text import EARLIEST, LATEST

_EXACT_POWERS = 22  # Of ten, in a double.
_CELLS_PER_BLOCK = 1 << 14  # The steps' results stay in the cache.


def array_column(name: str, vector: Any) -> RawColumn:
    import numpy as np

    kind = vector.dtype.kind
    if kind == "f":
        if vector.itemsize < 8:
            return Numbers(name, short_decimals(vector))
        is_ready = vector.itemsize == 8 and vector.flags.carray and vector.dtype.isnative
        return Numbers(name, vector if is_ready else vector.astype(np.float64))
    if kind in "iu":
        return Numbers(name, vector.astype(np.float64), as_typed=partial(typed, name, vector))
    if kind == "M":
        rough = vector.astype("M8[D]").astype(np.int64) * 86_400_000.0  # Too far out for the below.
        is_far = (abs(rough) > LATEST) & ~np.isnat(vector)
        near = np.where(is_far, np.zeros((), vector.dtype), vector).astype("M8[us]")
        exact = (near - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        return Numbers(name, np.where(is_far, rough, exact).clip(EARLIEST, LATEST), Kind.DATE)
    if kind == "m":
        return Numbers(name, vector.astype("m8[us]") / np.timedelta64(1, "s"))
    if kind == "b":
        first = bool(vector[:1].any())
        return Cells(name, [str(first), str(not first)], (vector != first).astype(np.intc))
    return objects_column(name, vector.tolist())


def typed(name: str, whole_numbers: Any) -> Cells:
    """A vector or series with all of its digits, which doubles may not keep."""
    listed = whole_numbers.tolist() if hasattr(whole_numbers, "tolist") else whole_numbers.to_list()
    return objects_column(name, listed).cells()


def short_decimals(vector: Any) -> Any:
    """Narrow floats as the doubles of their shortest decimals: 0.1, and not 0.10000000149."""
    import numpy as np

    with np.errstate(all="ignore"):
        doubles = vector.astype(np.float64)
        for start in range(0, len(vector), _CELLS_PER_BLOCK):
            block = slice(start, start + _CELLS_PER_BLOCK)
            _shorten(np, vector[block], doubles[block])
    return doubles


def _shorten(np: Any, narrow: Any, doubles: Any) -> None:
    """Round to ever more digits until the number comes back. Text is 20 times slower."""
    sizes = abs(doubles)
    is_open = np.isfinite(doubles) & ((doubles != np.rint(doubles)) | (sizes > 2048))
    is_usual = (sizes > 1e-13) & (sizes < 1e6) & (narrow.itemsize == 4)
    rest = np.flatnonzero(is_open & ~is_usual)
    rows = np.flatnonzero(is_open & is_usual)
    powers = 10.0 ** np.arange(_EXACT_POWERS + 1)
    scale = powers[5 - np.floor(np.log10(sizes[rows])).astype(np.intp)]
    for _ in ("six digits", "seven", "eight", "nine"):
        rounded = np.rint(doubles[rows] * scale) / scale
        fits = rounded.astype(narrow.dtype) == narrow[rows]
        doubles[rows[fits]] = rounded[fits]
        rows, scale = rows[~fits], scale[~fits] * 10
    doubles[rest] = narrow[rest].astype(str).astype(np.float64)
