"""Java's random numbers, and Weka's way of dealing rows with them."""

from array import array

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Codes, Ints

# java.util.Random is a linear congruential generator of 48 bits.
_MULTIPLIER, _INCREMENT, _MASK, _TOP = 0x5DEECE66D, 11, 0xFFFFFFFFFFFF, 0x80000000


class JavaRandom:
    def __init__(self, seed: int) -> None:
        self._state = (seed ^ _MULTIPLIER) & _MASK

    def _below(self, bound: int) -> int:
        while True:
            self._state = (self._state * _MULTIPLIER + _INCREMENT) & _MASK
            bits = self._state >> 17
            if bound & (bound - 1) == 0:
                return (bound * bits) >> 31
            if bits - bits % bound + bound <= _TOP:
                return bits % bound

    def _shuffled(self, rows: int) -> Ints:
        buffers, shuffled = Buffers(), array("i", [0]) * rows
        order = native.ints(buffers, "order", shuffled)
        for row in range(rows):
            order[row] = row
        for place in range(rows - 1, 0, -1):
            other = self._below(place + 1)
            order[place], order[other] = order[other], order[place]
        return shuffled

    def cut(self, parts: list[tuple[int, int]]) -> Ints:
        """Each row's part. Rows are shuffled, and cut into parts with these numbers and sizes."""
        sizes = [pair[1] for pair in parts]
        if min(sizes) < 0:
            raise LeafruleError(f"a part cannot have {min(sizes)} rows")
        buffers, rows = Buffers(), sum(sizes)
        dealt = array("i", [0]) * rows
        part_of = native.ints(buffers, "parts", dealt)
        order = native.ints(buffers, "order", self._shuffled(rows))
        first = 0
        for part, size in parts:
            for place in range(first, first + size):
                part_of[order[place]] = part
            first += size
        return dealt

    def deal(self, classes: Codes, folds: int) -> Ints:
        """Each row's fold. Rows are shuffled, grouped by class, and dealt in turn."""
        if folds < 1:
            raise LeafruleError(f"rows cannot be dealt into {folds} folds")
        buffers, rows = Buffers(), len(classes)
        dealt = array("i", [0]) * rows
        labels = native.codes(buffers, "labels", classes)
        fold_of = native.ints(buffers, "folds", dealt)
        order = native.ints(buffers, "order", self._shuffled(rows))
        grouped = 0
        while grouped < rows:  # Weka groups the classes by swapping, which is not a stable sort.
            label = labels[order[grouped]]
            for place in range(grouped, rows):
                if labels[order[place]] == label:
                    order[place], order[grouped] = order[grouped], order[place]
                    grouped += 1
        for place in range(rows):
            fold_of[order[place]] = place % folds
        return dealt
