"""The few things that C does its own way. `native.pxd` gives the C form of each.

Compiled, a buffer is a bare pointer, with no length, slices or bounds checks. Here it is a
memoryview, so that a test of the plain engine turns a bad index into an error.
"""

from collections.abc import MutableSequence
from math import inf, log2, nan, pow, sqrt
from struct import pack, unpack
from threading import Lock
from time import sleep
from typing import Any, TypeVar, cast

from leafrule_engine.runtime.buffers import Buffers, Codes, Doubles, Ints, Longs

__all__ = ["inf", "log2", "nan", "pow", "sqrt"]

T = TypeVar("T")
_swapping = Lock()


def doubles(owner: Buffers, name: str, source: Any) -> Doubles:
    """A buffer that its owner keeps alive; see `Buffers.hold`. So are the next three."""
    return cast(Doubles, owner.hold(name, "d", source))


def ints(owner: Buffers, name: str, source: Any) -> Ints:
    return cast(Ints, owner.hold(name, "i", source))


def longs(owner: Buffers, name: str, source: Any) -> Longs:
    return cast(Longs, owner.hold(name, "q", source))


def codes(owner: Buffers, name: str, source: Any) -> Codes:
    return cast(Codes, owner.hold(name, "H", source))


def doubles_table(owner: Buffers, name: str, views: list[Any]) -> Any:
    """A buffer of buffers, from checked memoryviews. An item that is never read may be None."""
    owner[name] = views
    return views


ints_table = longs_table = codes_table = doubles_table


def doubles_from(buffer: MutableSequence[T], first: int) -> MutableSequence[T]:
    """The rest of a buffer, from one of its items on. So are the next three."""
    return buffer[first:]


ints_from = longs_from = codes_from = doubles_from


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return bits.bit_count()


def whole(number: float) -> int:
    """Without its fraction."""
    return int(number)


def order_of(number: float) -> int:
    """A whole number of 64 bits that rises as the double does."""
    bits: int = unpack("q", pack("d", number + 0.0))[0]  # Adding turns -0.0 into 0.0.
    return bits ^ ((bits >> 63) & ((1 << 63) - 1))


def prefetch(buffer: Any, place: int) -> None:
    """Ask for an item that will soon be read. Python gains nothing by it."""


def high_half(number: int) -> int:
    """The upper 32 bits, as a C int, of which a processor compares several at once."""
    return number >> 32


def bit(place: int) -> int:
    """As a number of 64 bits, where C would shift one of 32."""
    return 1 << place


def peek(flag: Ints) -> int:
    """A buffer's first item, with all that another thread wrote before it set that."""
    return flag[0]


def swap_if(flag: Ints, old: int, new: int) -> bool:
    """Change that item if it is as expected, in one step."""
    with _swapping:
        is_as_expected = flag[0] == old
        flag[0] = new if is_as_expected else flag[0]
    return is_as_expected


def pause() -> None:
    """For a moment, in a loop that waits for another thread."""
    sleep(0)
