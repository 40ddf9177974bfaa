"""A rule list while it is being searched for. `leafrule.learners.compact` decides what to try.

Each column is cut into at most 62 bins, so a condition is a mask of bins, and a set of rows is a
string of bits. The search keeps, for each row, the rule that now decides it. A *draft* rule is then
worth the rows that it would put right, less those that it would put wrong.
"""

from typing import NamedTuple

from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, Longs
from leafrule_engine.runtime.switch import Kernel, helper

WORD = 63  # Rows in a word of bits, which thus stays positive as a signed 64-bit number.
MOST_BINS = 62
MOST_CONDITIONS = 12
MOST_VALUES = 4  # In one "is one of" condition.
BIT_MODULUS = 67  # Each power of two below 2 ** 63 leaves a different remainder by this.
DEFAULT = 0  # The default rule's slot.
ALL = (1 << WORD) - 1
VALUE_SHARE = 0.3  # Of a condition's price, for each value of a set after the first.


class Binned(NamedTuple):
    rows: int
    words: int
    attributes: int
    matrix: Codes  # Each row's bins, row after row. An attribute's last bin is for missing values.
    labels: Codes
    weights: Doubles
    first_bin: Ints  # By attribute, and one more.
    is_ordered: Ints
    nameable: Longs  # By attribute: the mask of the bins that a condition may name.
    up_to: Longs  # By bin: the rows in that bin or a lower one.
    of_class: Longs  # By class: its rows.
    bit_place: Ints  # By remainder: which power of two leaves it.


class Rules(NamedTuple):
    """Rules live in slots. `order` lists the slots that are in the list, and ends in DEFAULT."""

    slots: int
    size: Ints  # One item: how many rules stand before the default.
    order: Ints
    rank: Ints  # By slot, as are the next two: its place in `order`.
    label: Ints
    length: Ints
    attribute: Ints  # MOST_CONDITIONS for each slot, as is the next.
    mask: Longs
    cover: Longs  # By word, then by slot: the rows that pass the rule's conditions.
    owner: Ints  # By row: the slot that decides it.
    wrong: Longs  # The rows that the list gets wrong.


class Desk(NamedTuple):
    """Working space."""

    passing: Longs  # For each of the draft's conditions, its rows.
    chosen: Longs
    gained: Doubles  # By bin, as is the next.
    lost: Doubles
    by_rank: Doubles
    work: Longs  # One item: cells read so far. Budgets count these, so no result hangs on a clock.


class Search(NamedTuple):
    data: Binned
    rules: Rules
    desk: Desk
    price: float  # Of one condition, in rows.
    is_cautious: bool  # Count a row of another class against a draft, even if it is wrong already.


@helper
def row_at(data: Binned, word: int, bits: int) -> int:
    """The row of the lowest bit."""
    return word * WORD + data.bit_place[(bits & -bits) % BIT_MODULUS]


@Kernel
def fill_bits(data: Binned) -> None:
    for row in range(data.rows):
        word, bit = row // WORD, 1 << (row % WORD)
        data.of_class[data.labels[row] * data.words + word] |= bit
        for attribute in range(data.attributes):
            line = data.first_bin[attribute] + data.matrix[row * data.attributes + attribute]
            data.up_to[line * data.words + word] |= bit
    for attribute in range(data.attributes):
        first, last = data.first_bin[attribute] + 1, data.first_bin[attribute + 1]
        for cell in range(first * data.words, last * data.words):
            data.up_to[cell] |= data.up_to[cell - data.words]


@helper
def set_charge(search: Search, attribute: int, mask: int) -> float:
    extra = 0
    while not search.data.is_ordered[attribute] and mask & (mask - 1):
        mask, extra = mask & (mask - 1), extra + 1
    return extra * VALUE_SHARE * search.price


@helper
def cost_of(search: Search, slot: int) -> float:
    rules, cost = search.rules, 0.0
    for cell in range(slot * MOST_CONDITIONS, slot * MOST_CONDITIONS + rules.length[slot]):
        cost += search.price + set_charge(search, rules.attribute[cell], rules.mask[cell])
    return cost


rule_cost = Kernel(cost_of)


@helper
def _hand_over(search: Search, word: int, bits: int, slot: int) -> float:
    """Let a rule decide some rows, and return the rise in errors."""
    data, rules, rise = search.data, search.rules, 0.0
    wrong = bits & ~data.of_class[rules.label[slot] * data.words + word]
    changed = (rules.wrong[word] & bits) ^ wrong
    rules.wrong[word] ^= changed
    while bits:
        row = row_at(data, word, bits)
        rules.owner[row] = slot
        if bits & -bits & changed:
            rise += data.weights[row] if bits & -bits & wrong else -data.weights[row]
        bits &= bits - 1
        search.desk.work[0] += 4
    return rise


@helper
def _reaching(search: Search, slot: int, word: int, place: int) -> int:
    """The rows of a word that pass a rule and are not decided above a place."""
    rules = search.rules
    bits = reaching = rules.cover[word * rules.slots + slot]
    while bits:
        if rules.rank[rules.owner[row_at(search.data, word, bits)]] < place:
            reaching ^= bits & -bits
        bits &= bits - 1
        search.desk.work[0] += 3
    return reaching


@Kernel
def insert(search: Search, slot: int, place: int) -> float:
    """Put a rule into the list, and return the rise in errors."""
    rules, rise = search.rules, 0.0
    for later in range(rules.size[0], place - 1, -1):
        rules.order[later + 1] = rules.order[later]
        rules.rank[rules.order[later]] = later + 1
    rules.order[place], rules.rank[slot] = slot, place
    rules.size[0] += 1
    for word in range(search.data.words):
        rise += _hand_over(search, word, _reaching(search, slot, word, place), slot)
    search.desk.work[0] += 4 * search.data.words + rules.size[0]
    return rise


@Kernel
def withdraw(search: Search, slot: int) -> float:
    """Take a rule out of the list, and return the rise in errors."""
    rules, rise, place = search.rules, 0.0, search.rules.rank[slot]
    for word in range(search.data.words):
        bits, later = _reaching(search, slot, word, place), place + 1
        while bits:
            taken = bits & rules.cover[word * rules.slots + rules.order[later]]
            if taken:
                rise += _hand_over(search, word, taken, rules.order[later])
            bits, later = bits ^ taken, later + 1
        search.desk.work[0] += 4 + later - place
    rules.size[0] -= 1
    for later in range(place, rules.size[0] + 1):
        rules.order[later] = rules.order[later + 1]
        rules.rank[rules.order[later]] = later
    return rise


@Kernel
def set_default(search: Search, label: int) -> float:
    """Give the default a class, and return the rise in errors."""
    rules, rise = search.rules, 0.0
    rules.label[DEFAULT] = label
    for word in range(search.data.words):
        every = ALL >> max(0, (word + 1) * WORD - search.data.rows)
        rules.cover[word * rules.slots + DEFAULT] = every
        rise += _hand_over(search, word, _reaching(search, DEFAULT, word, rules.size[0]), DEFAULT)
    return rise


@Kernel
def wrong_row(search: Search, slot: int, start: int) -> int:
    """The first row from `start` on, going round, that a rule covers and the list gets wrong."""
    data, rules = search.data, search.rules
    for step in range(data.words + 1):
        word = (start // WORD + step) % data.words
        bits = rules.wrong[word] & rules.cover[word * rules.slots + slot]
        bits = bits if step else bits >> (start % WORD) << (start % WORD)
        if bits:
            return row_at(data, word, bits)
    return -1
