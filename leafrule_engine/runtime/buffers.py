"""The flat buffers that kernels work on, and the whole-column operations that libraries do for us.

A kernel may only index a buffer: once compiled, it holds a bare pointer, with no length, slices or
negative indices. Each alias below carries the `array` type code that its buffers must have.
"""

import sys
from array import array
from collections.abc import Iterable, MutableSequence, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from typing import Annotated, Any, TypeVar, cast

from example_class import LeafruleError

T = TypeVar("T")

Doubles = Annotated[MutableSequence[float], "d"]
Ints = Annotated[MutableSequence[int], "i"]
Longs = Annotated[MutableSequence[int], "q"]
Codes = Annotated[MutableSequence[int], "H"]

PIN_WORDS = 128
_ITEM_BYTES = {"B": 1, "H": 2, "i": 4, "I": 4, "d": 8, "q": 8, "Q": 8}
_HUGE_BYTES = 1 << 21
_HUGE = 1 << 17
_NUMPY_PAYS_FROM = 500  # Items, once NumPy is imported.
_NUMPY_IMPORT_PAYS_FROM = 300_000


def _address(buffer: Any) -> int:
    if isinstance(buffer, array):
        return buffer.buffer_info()[0]
    import numpy as np

    return int(np.frombuffer(buffer, np.uint8).ctypes.data)


class BufferList(list[T]):
    """A list of buffers, which compiled code sees as a pointer to pointers."""

    @cached_property
    def addresses(self) -> "array[int]":
        return array("Q", map(_address, self))


DoublesList = Annotated[BufferList[Doubles], "*d"]
IntsList = Annotated[BufferList[Ints], "*i"]
LongsList = Annotated[BufferList[Longs], "*q"]
CodesList = Annotated[BufferList[Codes], "*H"]


def doubles(length: int, fill: float = 0.0) -> Doubles:
    return array("d", [fill]) * length


def ints(length: int, fill: int = 0) -> Ints:
    return array("i", [fill]) * length


def longs(length: int, fill: int = 0) -> Longs:
    return array("q", [fill]) * length


def codes(length: int, fill: int = 0) -> Codes:
    return array("H", [fill]) * length


def new_pin() -> Longs:
    """For the last field, `pin`, of a tuple that is passed to kernels again and again.

    The first compiled call keeps all the tuple's addresses in it, and later ones look up no others.
    After that, none of the tuple's buffers may be lengthened.
    """
    return longs(PIN_WORDS)


def zeros(code: str, length: int) -> MutableSequence[Any]:
    """A buffer that cannot be lengthened. NumPy gets a large one in huge pages, and only as used."""
    if length >= _HUGE and (np := _numpy_for(length)):
        return view(np.zeros(length, code))
    return array(code, [0]) * length


def longer(buffer: MutableSequence[Any], length: int) -> MutableSequence[Any]:
    """A copy, padded with zeros."""
    source = memoryview(cast(Any, buffer))
    copy = zeros(source.format, length)
    memoryview(cast(Any, copy))[: len(source)] = source
    return copy


def view(column: Any) -> MutableSequence[Any]:
    """A column as a buffer. It yields Python numbers; NumPy's own scalars would overflow."""
    return cast(MutableSequence[Any], memoryview(column))


def lengthen(buffer: MutableSequence[Any], length: int) -> None:
    """Pad an `array` with zeros, in place."""
    owned = cast("array[Any]", buffer)
    owned.frombytes(bytes(max(0, length - len(owned)) * owned.itemsize))


@cache
def is_installed(package: str) -> bool:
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


def rows_by_value(values: Any) -> Ints:
    """The rows whose value is not NaN, by rising value. Equal values come in no set order."""
    if np := _numpy_for(len(values)):
        values = np.asarray(values)
        gaps = np.isnan(values)
        if not gaps.any():
            return view(values.argsort().astype(np.intc))
        known = np.flatnonzero(~gaps)  # With NaN in it, NumPy's sort is several times slower.
        return view(known[values[known].argsort()].astype(np.intc))
    values = memoryview(values).tolist()
    rows = [row for row, value in enumerate(values) if value == value]
    return array("i", sorted(rows, key=values.__getitem__))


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


def checked(buffer: Any, code: str, length: int, name: str) -> memoryview:
    """A view of a caller's buffer, which compiled code is about to trust."""
    with suppress(TypeError, ValueError):
        found = memoryview(buffer)
        if (found.format, found.shape, found.contiguous) == (code, (length,), True):
            return found
    raise LeafruleError(f"{name} must be an array of {length:,} {code!r} items")


def blank(code: str, length: int) -> Any:
    """A memoryview of zeros. A large one comes in huge pages, and only as it is used."""
    size = length * _ITEM_BYTES[code]
    if size < _HUGE_BYTES:
        return memoryview(bytearray(size)).cast(code)  # type: ignore[call-overload]
    import mmap

    try:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    with suppress(AttributeError, OSError):  # Only Linux has them.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages).cast(code)  # type: ignore[call-overload]
