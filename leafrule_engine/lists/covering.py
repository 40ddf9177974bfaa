"""A rule list while it is being searched for. `leafrule.learners.compact` decides what to try."""

from leafrule_engine.lists.binning import WORD, BinnedRows
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers

DEFAULT = 0  # The default rule's slot.
_DEFAULT = DEFAULT  # The same as a C number, which Python cannot import.


class Covering:
    """Which rule of a list decides each row, and the weight of the rows that it gets wrong.

    Rules live in slots, which a `Drafter` fills. Here a rule is only a class and a set of rows.
    """

    def __init__(self, data: BinnedRows, slots: int, default: int) -> None:
        if slots < 1:
            raise ValueError("a list needs a slot for its default")
        self.data, self.slots = data, slots
        self.size = 0  # The rules that stand before the default.
        self.errors = 0.0
        self.work = 0  # Cells read so far. Budgets count these, so no result hangs on a clock.
        self._buffers = buffers = Buffers()
        self.order = native.ints(buffers, "order", self.slots)  # The listed slots, then DEFAULT.
        self.rank = native.ints(buffers, "rank", self.slots)  # By slot: its place in `order`.
        self.label = native.ints(buffers, "label", self.slots)
        self.owner = native.ints(buffers, "owner", data.rows)  # By row: the slot that decides it.
        # By word, then by slot: the rows that pass the rule's conditions.
        self.covered = native.longs(buffers, "covered", self.slots * data.words)
        self.wrong = native.longs(buffers, "wrong", data.words)
        for word in range(self.data.words):
            self.covered[word * self.slots + _DEFAULT] = self.data.every_row[word]
        self.set_default(default)

    def listed(self) -> list[int]:
        """The slots in the list's order, without the default."""
        return [self.order[place] for place in range(self.size)]

    def label_of(self, slot: int) -> int:
        self.check_index(slot, self.slots)
        label: int = self.label[slot]
        return label

    def place_deciding(self, row: int) -> int:
        self.check_index(row, self.data.rows)
        place: int = self.rank[self.owner[row]]
        return place

    def insert(self, slot: int, place: int) -> None:
        self.check_slot(slot, False)
        self.check_index(place, self.size + 1)
        for later in range(self.size, place - 1, -1):
            self.order[later + 1] = self.order[later]
            self.rank[self.order[later]] = later + 1
        self.order[place], self.rank[slot] = slot, place
        self.size += 1
        rise = 0.0
        for word in range(self.data.words):
            rise += self._hand_over(word, self._reaching(slot, word, place), slot)
        self.errors += rise
        self.work += 4 * self.data.words + self.size

    def withdraw(self, slot: int) -> int:
        """Take a rule out of the list, and return the place that it had."""
        self.check_slot(slot, True)
        place: int = self.rank[slot]
        self.check_index(place, self.size)  # The default stays.
        rise = 0.0
        for word in range(self.data.words):
            bits, later = self._reaching(slot, word, place), place + 1
            while bits:
                taken = bits & self.covered[word * self.slots + self.order[later]]
                if taken:
                    rise += self._hand_over(word, taken, self.order[later])
                bits, later = bits ^ taken, later + 1
            self.work += 4 + later - place
        self.errors += rise
        self.size -= 1
        for later in range(place, self.size + 1):
            self.order[later] = self.order[later + 1]
            self.rank[self.order[later]] = later
        return place

    def set_default(self, label: int) -> None:
        self.check_index(label, self.data.classes)
        self.label[_DEFAULT], rise = label, 0.0
        for word in range(self.data.words):
            rise += self._hand_over(word, self._reaching(_DEFAULT, word, self.size), _DEFAULT)
        self.errors += rise

    def wrong_row(self, slot: int, start: int) -> int:
        """The first wrong row that a rule covers, from `start` on and going round; or -1."""
        self.check_index(slot, self.slots)
        self.check_index(start, self.data.rows)
        word, skipped = start // WORD, start % WORD
        for _ in range(self.data.words + 1):
            bits = (self.wrong[word] & self.covered[word * self.slots + slot]) >> skipped
            if bits:
                return word * WORD + skipped + native.lowest_bit(bits)
            word, skipped = word + 1 if word + 1 < self.data.words else 0, 0
        return -1

    def check_index(self, index: int, count: int) -> None:
        if not 0 <= index < count:
            raise IndexError(f"{index} is not from 0 to {count - 1}")

    def check_slot(self, slot: int, is_listed: bool) -> None:
        self.check_index(slot, self.slots)
        if (self.rank[slot] <= self.size and self.order[self.rank[slot]] == slot) != is_listed:
            raise IndexError(f"slot {slot} is {'not' if is_listed else 'already'} in the list")

    def _hand_over(self, word: int, bits: int, slot: int) -> float:
        """Let a rule decide some rows, and return the rise in errors."""
        wrong = bits & ~self.data.of_class[self.label[slot] * self.data.words + word]
        changed = (self.wrong[word] & bits) ^ wrong
        self.wrong[word] ^= changed
        first, rise, work = word * WORD, 0.0, 0
        while bits:
            row = first + native.lowest_bit(bits)
            self.owner[row] = slot
            if bits & -bits & changed:
                rise += self.data.weights[row] if bits & -bits & wrong else -self.data.weights[row]
            bits, work = bits & (bits - 1), work + 4
        self.work += work
        return rise

    def _reaching(self, slot: int, word: int, place: int) -> int:
        """The rows of a word that pass a rule and are not decided above a place."""
        reaching: int = self.covered[word * self.slots + slot]
        bits, first, work = reaching, word * WORD, 0
        while bits:
            if self.rank[self.owner[first + native.lowest_bit(bits)]] < place:
                reaching ^= bits & -bits
            bits, work = bits & (bits - 1), work + 3
        self.work += work
        return reaching
