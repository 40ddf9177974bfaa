"""A local search for the list with the least cost: its errors, plus a price for each condition."""

import math
from random import Random

from attrs import define

from leafrule_engine.lists import covering
from leafrule_engine.lists.covering import DEFAULT, MOST_CONDITIONS, Binned, Desk, Rules, Search
from leafrule_engine.lists.drafting import draft
from leafrule_engine.runtime.buffers import doubles, ints, longs

_SPARE_SLOTS = 4  # The default, and the rules that a replacement holds aside.
_LEAST_TRIES = 6
_COVERING_TRIES = 20
_TINY = 1e-9


@define(init=False, eq=False)
class ListSearch:
    errors: float
    _state: Search
    _dice: Random
    _most_rules: int  # Without the default.
    _free: list[int]

    def __init__(
        self, data: Binned, price: float, most_rules: int, default: int, dice: Random
    ) -> None:
        slots, bins = most_rules + _SPARE_SLOTS, data.first_bin[-1]
        rules = Rules(
            slots,
            size=ints(1),
            order=ints(slots),
            rank=ints(slots),
            label=ints(slots),
            length=ints(slots),
            attribute=ints(slots * MOST_CONDITIONS),
            mask=longs(slots * MOST_CONDITIONS),
            cover=longs(slots * data.words),
            owner=ints(data.rows),
            wrong=longs(data.words),
        )
        bits = (longs(MOST_CONDITIONS * data.words), longs(data.words))
        desk = Desk(*bits, doubles(bins), doubles(bins), doubles(slots), work=longs(1))
        self._state = Search(data, rules, desk, price, is_cautious=False)
        self._dice, self._most_rules = dice, most_rules
        self._free = list(range(slots - 1, DEFAULT, -1))
        self.errors = covering.set_default.run(self._state, default)

    @property
    def size(self) -> int:
        return self._state.rules.size[0]

    @property
    def work(self) -> int:
        return self._state.desk.work[0]

    def cost(self) -> float:
        return self.errors + self._cost_of(self._listed())

    def found(self) -> list[tuple[list[tuple[int, int]], int]]:
        """Each rule's attributes and masks, and its class. The default comes last."""
        rules, found = self._state.rules, []
        for slot in (*self._listed(), DEFAULT):
            cells = slice(slot * MOST_CONDITIONS, slot * MOST_CONDITIONS + rules.length[slot])
            conditions = zip(rules.attribute[cells], rules.mask[cells], strict=True)
            found.append((sorted(conditions), rules.label[slot]))
        return found

    def set_price(self, price: float) -> None:
        self._state = self._state._replace(price=price)

    def cover(self, budget: float) -> None:
        """A first list, of rules that are each fairly pure. With many classes it is the quick way."""
        plain, self._state = self._state, self._state._replace(is_cautious=True)
        failures = 0
        while failures < _COVERING_TRIES and self.work < budget:
            failures = 0 if self._add(DEFAULT) else failures + 1
        self._state = plain

    def improve(self, heat: float, budget: float) -> None:
        """One round. With `heat` of 1, a change that costs one condition's price may well be kept."""
        failures = 0
        while failures < _LEAST_TRIES + self.size // 2 and self.work < budget:
            failures += not self._add(DEFAULT)
        for _ in range(max(self.size, _LEAST_TRIES)):
            if self.size and self.work < budget:
                self._replace(heat * self._state.price)
        for slot in self._listed():
            self._insert_draft(slot, -1, self._withdraw(slot))
            self._free.append(slot)

    def settle_default(self, classes: int) -> None:
        errors = {}
        for label in (self._state.rules.label[DEFAULT], *range(classes)):
            self.errors += covering.set_default.run(self._state, label)
            errors[label] = round(self.errors, 6)
        self.errors += covering.set_default.run(self._state, min(errors, key=errors.__getitem__))

    def _listed(self) -> list[int]:
        return list(self._state.rules.order[: self.size])

    def _cost_of(self, slots: list[int]) -> float:
        return sum(covering.rule_cost.run(self._state, slot) for slot in slots)

    def _below(self, count: int) -> int:
        return int(self._dice.random() * count)

    def _withdraw(self, slot: int) -> int:
        place = self._state.rules.rank[slot]
        self.errors += covering.withdraw.run(self._state, slot)
        return place

    def _insert_draft(self, source: int, seed: int, place: int) -> list[int]:
        """The new rule's slot, or nothing if the draft does not pay."""
        if self.size == self._most_rules:
            return []
        place, worth = draft.run(self._state, self._free[-1], source, seed, place)
        if worth <= _TINY:
            return []
        self.errors += covering.insert.run(self._state, self._free[-1], place)
        return [self._free.pop()]

    def _add(self, within: int) -> list[int]:
        """Grow a rule around one of the wrong rows that a rule covers."""
        rules = self._state.rules
        seed = covering.wrong_row.run(self._state, within, self._below(self._state.data.rows))
        if seed < 0:
            return []
        latest = rules.rank[rules.owner[seed]]
        return self._insert_draft(
            DEFAULT, seed, latest if self._below(2) else self._below(latest + 1)
        )

    def _replace(self, temperature: float) -> None:
        """Take out a rule, or two of one class, and grow others. Undo that if it costs too much."""
        rules, errors = self._state.rules, self.errors
        old = [rules.order[self._below(self.size)]]
        label = rules.label[old[0]]
        if self._below(2) and (
            kin := [s for s in self._listed() if rules.label[s] == label and s != old[0]]
        ):
            old.append(kin[self._below(len(kin))])
        is_full = self.size == self._most_rules  # Then a rule from anywhere may be the better one.
        places = [self._withdraw(slot) for slot in old]
        new = self._add(DEFAULT if is_full else old[0]) + self._add(old[-1])
        rise = self.errors - errors + self._cost_of(new) - self._cost_of(old)
        if rise <= _TINY - temperature * math.log(1 - self._dice.random()):
            self._free += old
            return
        for slot in new:
            self._withdraw(slot)
        for slot, place in zip(reversed(old), reversed(places), strict=True):
            self.errors += covering.insert.run(self._state, slot, place)
        self._free += new
