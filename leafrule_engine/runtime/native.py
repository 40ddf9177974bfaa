"""The few things that C does its own way. `native.pxd` gives the C form of each.

Compiled, a buffer is a bare pointer, with no length, slices or bounds checks. Here it is a
memoryview, so that a test of the plain engine turns a bad index into an error.
"""

from math import inf, log2, nan, pow, sqrt
from typing import Any

from leafrule_engine.runtime.buffers import Buffers

__all__ = ["inf", "log2", "nan", "pow", "sqrt"]


def doubles(owner: Buffers, name: str, source: Any) -> Any:
    """A buffer that its owner keeps alive; see `Buffers.hold`. So are the next three."""
    return owner.hold(name, "d", source)


def ints(owner: Buffers, name: str, source: Any) -> Any:
    return owner.hold(name, "i", source)


def longs(owner: Buffers, name: str, source: Any) -> Any:
    return owner.hold(name, "q", source)


def codes(owner: Buffers, name: str, source: Any) -> Any:
    return owner.hold(name, "H", source)


def doubles_table(owner: Buffers, name: str, views: list[Any]) -> Any:
    """A buffer of buffers, from checked memoryviews. An item that is never read may be None."""
    owner[name] = views
    return views


ints_table = longs_table = codes_table = doubles_table


def doubles_from(buffer: Any, first: int) -> Any:
    """The rest of a buffer, from one of its items on. So are the next three."""
    return buffer[first:]


ints_from = longs_from = codes_from = doubles_from


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return bits.bit_count()
