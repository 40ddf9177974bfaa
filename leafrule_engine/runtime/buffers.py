"""The flat buffers that hot loops work on, and whole-column operations that libraries do for us."""

import sys
from array import array
from collections.abc import Iterable, MutableSequence, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, cast

from example_class import LeafruleError

Doubles = MutableSequence[float]  # Of `array`'s type "d".
Ints = MutableSequence[int]  # "i"
Longs = MutableSequence[int]  # "q"
Codes = MutableSequence[int]  # "H"

_ZERO = {code: array(code, [0]) for code in "HidqQ"}
_HUGE = 1 << 18  # Items.
_NUMPY_PAYS_FROM = 500  # Items, once NumPy is imported.
_NUMPY_IMPORT_PAYS_FROM = 300_000


def doubles(length: int, fill: float = 0.0) -> Doubles:
    return array("d", [fill]) * length


def ints(length: int, fill: int = 0) -> Ints:
    return array("i", [fill]) * length


def longs(length: int, fill: int = 0) -> Longs:
    return array("q", [fill]) * length


def codes(length: int, fill: int = 0) -> Codes:
    return array("H", [fill]) * length


def view(column: Any) -> MutableSequence[Any]:
    """A column as a buffer. It yields Python numbers; NumPy's own scalars would overflow."""
    return cast(MutableSequence[Any], memoryview(column))


@cache
def is_installed(package: str) -> bool:
    from importlib.util import find_spec

    return find_spec(package) is not None


def _numpy_for(length: int) -> Any:
    """NumPy, if it is there and this many items repay its use. Otherwise None."""
    least = _NUMPY_PAYS_FROM if "numpy" in sys.modules else _NUMPY_IMPORT_PAYS_FROM
    if length < least or not is_installed("numpy"):
        return None
    import numpy

    return numpy


def take(items: Any, positions: Any) -> Any:
    """`items[p]` for each position, as a buffer of the same type as `items`."""
    if np := _numpy_for(len(positions)):
        return np.asarray(items).take(np.asarray(positions))
    source = memoryview(items)
    return array(source.format, map(source.__getitem__, _each(positions)))


def positions_of(item: float, items: Any) -> Sequence[int]:
    """Where an item stands in a buffer."""
    if np := _numpy_for(len(items)):
        return cast(list[int], np.flatnonzero(np.asarray(items) == item).tolist())
    return [position for position, each in enumerate(_each(items)) if each == item]


def tally(items: Any, length: int) -> list[int]:
    """How often each whole number below `length` occurs in a buffer."""
    if np := _numpy_for(len(items)):
        return cast(list[int], np.bincount(items, minlength=length)[:length].tolist())
    from collections import Counter

    counts = Counter(_each(items))
    return [counts[item] for item in range(length)]


def _each(items: Any) -> Iterable[Any]:
    return items if isinstance(items, list | range) else memoryview(items)


class Buffers(dict[str, Any]):
    """One object's buffers by name, as memoryviews. Holding them keeps its pointers valid."""

    def hold(self, name: str, code: str, source: Any) -> Any:
        """Given a length: zeros, after what the name held before. Given a buffer: a view of it."""
        if not isinstance(source, int):
            self[name] = checked(source, code, len(source), name)
            return self[name]
        old, self[name] = self.get(name), blank(code, source)
        if old:
            self[name][: len(old)] = old[:source]
        return self[name]

    def contents(self) -> dict[str, bytes]:
        return {name: buffer.tobytes() for name, buffer in self.items()}

    def restore(self, contents: dict[str, bytes]) -> None:
        """Fill the buffers again, which must have the lengths that they had."""
        for name, content in contents.items():
            if content:
                self[name].cast("B")[:] = content


def checked(buffer: Any, code: str, length: int, name: str) -> memoryview:
    """A view of a caller's buffer, which compiled code is about to trust."""
    try:
        found = memoryview(buffer)
    except (TypeError, ValueError):
        pass
    else:
        if found.format == code and found.shape == (length,) and found.contiguous:
            return found
    raise LeafruleError(f"{name} must be an array of {length:,} {code!r} items")


def blank(code: str, length: int) -> Any:
    """A memoryview of zeros. A large one comes in huge pages, and only as it is used."""
    if length < _HUGE:
        return memoryview(_ZERO[code] * length)
    import mmap

    try:
        pages = mmap.mmap(-1, length * _ZERO[code].itemsize, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    with suppress(AttributeError, OSError):  # Only Linux has them.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages).cast(code)  # type: ignore[call-overload]
