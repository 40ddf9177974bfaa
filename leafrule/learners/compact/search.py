"""A local search for the list with the least cost: its errors, plus a price for each condition."""

import math
from array import array
from random import Random

from attrs import define

from leafrule.learners.bins import Bins
from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.lists.covering import DEFAULT, Covering
from leafrule_engine.lists.drafting import Drafter

_SPARE_SLOTS = 4  # The default, and the rules that a replacement holds aside.
_LEAST_TRIES = 6
_COVERING_TRIES = 20
_TINY = 1e-9


@define(init=False, eq=False)
class ListSearch:
    _list: Covering
    _drafter: Drafter
    _dice: Random
    _most_rules: int  # Without the default.
    _free: list[int]  # Slots. The last holds the draft in hand.

    def __init__(
        self,
        bins: list[Bins],
        data: BinnedRows,
        price: float,
        most_rules: int,
        default: int,
        dice: Random,
    ) -> None:
        self._list = Covering(data, most_rules + _SPARE_SLOTS, default)
        named = array("i", [len(each.named) for each in bins])
        luck = array("d")
        for each in bins:
            luck.extend(group.luck * data.mean_weight for group in each.named)
            luck.extend([0.0] * (each.count + 1 - len(each.named)))
        self._drafter = Drafter(self._list, named, luck, price)
        self._dice, self._most_rules = dice, most_rules
        self._free = list(range(self._list.slots - 1, DEFAULT, -1))

    @property
    def size(self) -> int:
        return self._list.size

    @property
    def work(self) -> int:
        return self._list.work

    @property
    def errors(self) -> float:
        return self._list.errors

    def cost(self) -> float:
        return self.errors + self._cost_of(self._list.listed())

    def found(self) -> list[tuple[list[tuple[int, int]], int]]:
        """Each rule's features and masks, and its class. The default comes last."""
        return [
            (sorted(self._drafter.conditions_of(slot)), self._list.label_of(slot))
            for slot in (*self._list.listed(), DEFAULT)
        ]

    def set_price(self, price: float) -> None:
        self._drafter.price = price

    def cover(self, budget: float) -> None:
        """A first list, of rules that are each fairly pure. With many classes it is the quick way."""
        self._drafter.is_cautious, failures = True, 0
        while failures < _COVERING_TRIES and self.work < budget:
            failures = 0 if self._add(DEFAULT) else failures + 1
        self._drafter.is_cautious = False

    def improve(self, heat: float, budget: float) -> None:
        """One round. With `heat` of 1, a change that costs one condition's price may well be kept."""
        failures = 0
        while failures < _LEAST_TRIES + self.size // 2 and self.work < budget:
            failures += not self._add(DEFAULT)
        for _ in range(max(self.size, _LEAST_TRIES)):
            if self.size and self.work < budget:
                self._replace(heat * self._drafter.price)
        for slot in self._list.listed():
            place = self._list.withdraw(slot)
            self._keep_draft(*self._drafter.redraft(self._free[-1], slot, place))
            self._free.append(slot)

    def settle_default(self) -> None:
        errors = {}
        for label in (self._list.label_of(DEFAULT), *range(self._list.data.classes)):
            self._list.set_default(label)
            errors[label] = round(self.errors, 6)
        self._list.set_default(min(errors, key=errors.__getitem__))

    def _cost_of(self, slots: list[int]) -> float:
        return sum(map(self._drafter.cost_of, slots))

    def _below(self, count: int) -> int:
        return int(self._dice.random() * count)

    def _keep_draft(self, place: int, worth: float) -> list[int]:
        """The new rule's slot, or nothing if the draft does not pay."""
        if worth <= _TINY:
            return []
        self._list.insert(self._free[-1], place)
        return [self._free.pop()]

    def _add(self, within: int) -> list[int]:
        """Grow a rule around one of the wrong rows that a rule covers."""
        seed = self._list.wrong_row(within, self._below(self._list.data.rows))
        if seed < 0:
            return []
        latest = self._list.place_deciding(seed)
        place = latest if self._below(2) else self._below(latest + 1)
        if self.size == self._most_rules:
            return []
        return self._keep_draft(*self._drafter.grow(self._free[-1], seed, place))

    def _replace(self, temperature: float) -> None:
        """Take out a rule, or two of one class, and grow others. Undo that if it costs too much."""
        listed, errors, label_of = self._list.listed(), self.errors, self._list.label_of
        old = [listed.pop(self._below(self.size))]
        label = label_of(old[0])
        if self._below(2) and (alike := [slot for slot in listed if label_of(slot) == label]):
            old.append(alike[self._below(len(alike))])
        is_full = self.size == self._most_rules  # Then a rule from anywhere may be the better one.
        places = [self._list.withdraw(slot) for slot in old]
        new = self._add(DEFAULT if is_full else old[0]) + self._add(old[-1])
        rise = self.errors - errors + self._cost_of(new) - self._cost_of(old)
        if rise <= _TINY - temperature * math.log(1 - self._dice.random()):
            self._free += old
            return
        for slot in new:
            self._list.withdraw(slot)
        for slot, place in zip(reversed(old), reversed(places), strict=True):
            self._list.insert(slot, place)
        self._free += new
