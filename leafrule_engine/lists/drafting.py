"""Drafts one rule for a list: grows it around a row, then tunes its conditions and its place."""

from math import sqrt

from leafrule_engine.lists.covering import (
    ALL,
    BIT_MODULUS,
    MOST_CONDITIONS,
    MOST_VALUES,
    VALUE_SHARE,
    WORD,
    Desk,
    Search,
    cost_of,
    row_at,
    set_charge,
)
from leafrule_engine.runtime.switch import Kernel, helper

_GROWING_SAMPLE = 256  # Rows of each kind. They are enough to steer a draft that is still broad.
_POLISHING_SAMPLE = 2048
_MOST_STEPS = 40
_TINY = 1e-9


@Kernel
def draft(search: Search, slot: int, source: int, seed: int, place: int) -> tuple[int, float]:
    """Make a rule in a free slot, and return its best place and its gain there, less its cost.

    It starts as a copy of the rule in `source` or, given a seed row, grows around that row.
    """
    rules = search.rules
    rules.label[slot] = search.data.labels[seed] if seed >= 0 else rules.label[source]
    rules.length[slot] = 0 if seed >= 0 else rules.length[source]
    for index in range(rules.length[slot]):
        cell = source * MOST_CONDITIONS + index
        _set_condition(search, slot, index, rules.attribute[cell], rules.mask[cell])
    while seed >= 0 and rules.length[slot] < MOST_CONDITIONS and _grow(search, slot, seed, place):
        pass
    if rules.length[slot] == 0:
        return 0, -1.0
    # Go round the conditions, and a place for one more, until none changes.
    index, unchanged, gain = rules.length[slot] - 1 if seed >= 0 else 0, 0, 0.0
    for step in range(_MOST_STEPS + 1):
        if unchanged == 0:
            _choose_rows(search, slot, -1)
            place, gain = _best_place(search, slot)
            for word in range(search.data.words):
                rules.cover[word * rules.slots + slot] = search.desk.chosen[word]
        length = rules.length[slot]
        if unchanged > length or step == _MOST_STEPS:
            break
        index %= length + 1
        unchanged = 0 if _improve(search, slot, index, place) else unchanged + 1
        index += rules.length[slot] >= length
    return place, gain - cost_of(search, slot)


@helper
def _grow(search: Search, slot: int, seed: int, place: int) -> bool:
    """Add the best condition that the seed row passes, if it makes the draft better."""
    length = search.rules.length[slot]
    _choose_rows(search, slot, -1)
    gained, lost = _tally(search, search.rules.label[slot], place, _GROWING_SAMPLE)
    merit, attribute, mask = _best_condition(search, gained, lost, seed)
    if merit <= _merit(gained, lost, True) + _TINY:
        return False
    _set_condition(search, slot, length, attribute, mask)
    search.rules.length[slot] += 1
    return True


@helper
def _improve(search: Search, slot: int, index: int, place: int) -> bool:
    """Drop one condition, or put the best there is in its place, if that pays."""
    rules, length, first = search.rules, search.rules.length[slot], slot * MOST_CONDITIONS
    _choose_rows(search, slot, index)
    gained, lost = _tally(search, rules.label[slot], place, _POLISHING_SAMPLE)
    merit, attribute, mask = _best_condition(search, gained, lost, -1)
    as_it_is = without = gained - lost + search.price
    if index < length:
        as_it_is = _merit_of(search, rules.attribute[first + index], rules.mask[first + index])
    if index < length and length > 1 and without > max(as_it_is, merit) - _TINY:
        rules.length[slot] -= 1
        attribute, mask = rules.attribute[first + length - 1], rules.mask[first + length - 1]
    elif merit > as_it_is + _TINY and index < MOST_CONDITIONS:
        rules.length[slot] = max(length, index + 1)
    else:
        return False
    _set_condition(search, slot, index, attribute, mask)
    return True


@helper
def _set_condition(search: Search, slot: int, index: int, attribute: int, mask: int) -> None:
    """Give a draft a condition, and find the rows that pass it."""
    data, passing, words = search.data, search.desk.passing, search.data.words
    search.rules.attribute[slot * MOST_CONDITIONS + index] = attribute
    search.rules.mask[slot * MOST_CONDITIONS + index] = mask
    for word in range(words):
        passing[index * words + word] = 0
    edges = mask ^ (mask >> 1)  # The bins at which a run of bins begins or ends.
    while edges:
        line = data.first_bin[attribute] + data.bit_place[(edges & -edges) % BIT_MODULUS]
        for word in range(words):
            passing[index * words + word] ^= data.up_to[line * words + word]
        edges &= edges - 1
    search.desk.work[0] += words


@helper
def _choose_rows(search: Search, slot: int, skipped: int) -> None:
    """The rows that pass all of a draft's conditions but one."""
    desk, words = search.desk, search.data.words
    for word in range(words):
        desk.chosen[word] = ALL
    desk.chosen[words - 1] = ALL >> (words * WORD - search.data.rows)
    for index in range(search.rules.length[slot]):
        for word in range(words if index != skipped else 0):
            desk.chosen[word] &= desk.passing[index * words + word]
    desk.work[0] += words * (2 + search.rules.length[slot] // 2)


@helper
def _tally(search: Search, label: int, place: int, sample: int) -> tuple[float, float]:
    """By bin, the chosen rows that a rule at this place would put right, and put wrong.

    Counting each kind stops after `sample` rows, and is then scaled up. The rows are shuffled.
    """
    data, rules, desk = search.data, search.rules, search.desk
    bins, width = data.first_bin[data.attributes], data.attributes
    gained = lost = 0.0
    cautious = ALL if search.is_cautious else 0
    for kind in range(2):
        counts, total, found, word = desk.lost if kind else desk.gained, 0.0, 0, 0
        for line in range(bins):
            counts[line] = 0.0
        while word < data.words and found < sample:
            same, wrong = data.of_class[label * data.words + word], rules.wrong[word]
            bits = desk.chosen[word] & (~same & (~wrong | cautious) if kind else same & wrong)
            while bits:
                row = row_at(data, word, bits)
                if rules.rank[rules.owner[row]] >= place:
                    weight = data.weights[row]
                    total, found = total + weight, found + 1
                    for attribute in range(width):
                        counts[
                            data.first_bin[attribute] + data.matrix[row * width + attribute]
                        ] += weight
                bits &= bits - 1
                desk.work[0] += 4
            word += 1
        scale = data.words / word
        for line in range(bins if scale > 1 else 0):
            counts[line] *= scale
        gained, lost = (gained, total * scale) if kind else (total * scale, lost)
        desk.work[0] += found * width + word + 2 * bins
    return gained, lost


@helper
def _merit(gained: float, lost: float, is_growing: bool) -> float:
    """A growing draft will shed more of the rows it loses, so purity counts for more than size."""
    return sqrt(max(gained, 0.0)) - sqrt(max(lost, 0.0)) if is_growing else gained - lost


@helper
def _merit_of(search: Search, attribute: int, mask: int) -> float:
    """A condition's merit, from the tallies."""
    first, merit = search.data.first_bin[attribute], -set_charge(search, attribute, mask)
    for value in range(search.data.first_bin[attribute + 1] - first):
        if (mask >> value) & 1:
            merit += search.desk.gained[first + value] - search.desk.lost[first + value]
    return merit


@helper
def _best_condition(
    search: Search, gained: float, lost: float, seed: int
) -> tuple[float, int, int]:
    """From the tallies: the best condition's merit, attribute and mask. The seed row must pass."""
    data, desk = search.data, search.desk
    best, best_attribute, best_mask = -1e300, 0, 0
    for attribute in range(data.attributes):
        first = data.first_bin[attribute]
        lacking = data.first_bin[attribute + 1] - first - 1
        own = data.matrix[seed * data.attributes + attribute] if seed >= 0 else -1
        merit, mask = -1e300, 0
        if own != lacking:
            if data.is_ordered[attribute]:
                known = gained - desk.gained[first + lacking], lost - desk.lost[first + lacking]
                merit, mask = _best_bound(desk, first, lacking, own, known[0], known[1])
            else:
                merit, mask = _best_values(search, first, data.nameable[attribute], lacking, own)
        if (own < 0 or own == lacking) and desk.gained[first + lacking] > 0:
            if_lacking = _merit(desk.gained[first + lacking], desk.lost[first + lacking], own >= 0)
            if if_lacking > merit + _TINY:
                merit, mask = if_lacking, 1 << lacking
        if merit > best + _TINY:
            best, best_attribute, best_mask = merit, attribute, mask
    return best, best_attribute, best_mask


@helper
def _best_bound(
    desk: Desk, first: int, bins: int, own: int, gained: float, lost: float
) -> tuple[float, int]:
    """Among neighbouring bounds that do equally well, the middle one leaves most room for error."""
    best, low, high, is_upper = -1e300, 0, 0, True
    gained_below = lost_below = 0.0
    for edge in range(bins - 1):
        if edge and edge != own and desk.gained[first + edge] + desk.lost[first + edge] == 0:
            high += high == edge - 1
            continue
        gained_below += desk.gained[first + edge]
        lost_below += desk.lost[first + edge]
        if own <= edge:
            merit = _merit(gained_below, lost_below, own >= 0)
            if merit > best + _TINY:
                best, low, high, is_upper = merit, edge, edge, True
        if own < 0 or own > edge:
            merit = _merit(gained - gained_below, lost - lost_below, own >= 0)
            if merit > best + _TINY:
                best, low, high, is_upper = merit, edge, edge, False
    below = (2 << ((low + high + (not is_upper)) // 2)) - 1
    return best, below if is_upper else ((1 << bins) - 1) ^ below


@helper
def _best_values(
    search: Search, first: int, nameable: int, bins: int, own: int
) -> tuple[float, int]:
    """Add values one by one, while each pays its part of a condition's price."""
    desk, best, mask = search.desk, -1e300, 0
    gained = lost = 0.0
    for count in range(min(MOST_VALUES, max(1, bins - 1))):
        charge, added = count * VALUE_SHARE * search.price, -1
        allowed = nameable & ~mask & (1 << own if own >= 0 and not count else ALL)
        for value in range(bins):
            if (allowed >> value) & 1 and desk.gained[first + value] > 0:
                more = desk.gained[first + value]
                merit = _merit(gained + more - charge, lost + desk.lost[first + value], own >= 0)
                if merit > best + _TINY:
                    best, added = merit, value
        if added < 0:
            break
        mask |= 1 << added
        gained, lost = gained + desk.gained[first + added], lost + desk.lost[first + added]
    return best, mask


@helper
def _best_place(search: Search, slot: int) -> tuple[int, float]:
    """Where in the list the chosen rows gain most, and how much. A tie goes to the later place."""
    data, rules, desk, label = search.data, search.rules, search.desk, search.rules.label[slot]
    for place in range(rules.size[0] + 1):
        desk.by_rank[place] = 0.0
    for word in range(data.words):
        same, wrong = data.of_class[label * data.words + word], rules.wrong[word]
        bits = desk.chosen[word] & ~(same ^ wrong)
        while bits:
            row = row_at(data, word, bits)
            desk.by_rank[rules.rank[rules.owner[row]]] += data.weights[row] * (
                1 if bits & -bits & same else -1
            )
            bits &= bits - 1
            desk.work[0] += 4
    best, best_place, gain = -1e300, 0, 0.0
    for place in range(rules.size[0], -1, -1):
        gain += desk.by_rank[place]
        if gain > best + _TINY:
            best, best_place = gain, place
    desk.work[0] += data.words + 2 * rules.size[0]
    return best_place, best
