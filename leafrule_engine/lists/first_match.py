"""Applies rules' conditions to rows, and answers by the first rule that fits."""

from collections.abc import Callable, Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.tree.answering import Answerer
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import Statistics


class FlatRules:
    """Each rule's conditions, which are `leafrule_engine.conditions`, as arrays.

    A number passes if it is above `low` and at most `high`, and a code if its item of `passing` is
    set. `low` is NaN where there is no lower bound.
    """

    def __init__(self, rules: Sequence[Sequence[Any]], attributes: Sequence[Any]) -> None:
        places = {attribute.name: place for place, attribute in enumerate(attributes)}
        conditions = [condition for rule in rules for condition in rule]
        self._buffers = buffers = Buffers()
        self.size, count = len(rules), len(conditions)
        self._first_condition = native.ints(buffers, "first conditions", self.size + 1)
        for rule in range(self.size):
            self._first_condition[rule + 1] = self._first_condition[rule] + len(rules[rule])
        self._attribute = native.ints(buffers, "attributes", count)
        self._or_missing = native.ints(buffers, "or missing", count)
        self._low = native.doubles(buffers, "low", count)
        self._high = native.doubles(buffers, "high", count)
        self._first_code = native.longs(buffers, "first codes", count + 1)
        total = sum([len(condition.attribute.values) for condition in conditions])
        self._passing = native.codes(buffers, "passing", total)
        self.tested = {}
        for place in range(count):
            attribute = conditions[place].attribute
            self._attribute[place] = places[attribute.name]
            self.tested[places[attribute.name]] = bool(attribute.values)
            self._put(place, conditions[place])

    def _put(self, place: int, condition: Any) -> None:
        attribute, first = condition.attribute, self._first_code[place]
        self._first_code[place + 1] = first + len(attribute.values)
        self._or_missing[place] = condition.or_missing
        self._low[place], self._high[place] = native.nan, native.inf
        if attribute.values:
            for value in condition.passing_values():
                self._passing[first + range(len(attribute.values))[attribute.code_of(value)]] = 1
        elif condition.operator == "<=":
            self._high[place] = condition.threshold
        elif condition.operator != "is not":
            self._low[place] = condition.threshold if condition.operator == ">" else native.inf

    def require(self, columns: Columns) -> None:
        for attribute, is_coded in self.tested.items():
            columns.require(attribute, is_coded)

    def _passes(self, condition: int, cell: float) -> bool:
        first, values = self._first_code[condition], self._values(condition)
        if values and 0 <= cell < values:
            return self._passing[first + native.whole(cell)] > 0
        if values or cell != cell:
            return self._or_missing[condition] > 0
        return cell <= self._high[condition] and not cell <= self._low[condition]

    def _values(self, condition: int) -> int:
        return self._first_code[condition + 1] - self._first_code[condition]

    def fits(self, rule: int, columns: Columns, row: int) -> bool:
        """The columns must have passed `require`."""
        for condition in range(self._first_condition[rule], self._first_condition[rule + 1]):
            attribute = self._attribute[condition]
            if self._values(condition):
                cell = columns.codes[attribute][row] + 0.0
            else:
                cell = columns.numbers[attribute][row * columns.stride]
            if not self._passes(condition, cell):
                return False
        return True

    def first_fitting(self, cell: Callable[[int], float]) -> int:
        """For one row, whose cells are read as they are needed. The last rule is the default."""
        for rule in range(self.size - 1):
            condition, end = self._first_condition[rule], self._first_condition[rule + 1]
            while condition < end and self._passes(condition, cell(self._attribute[condition])):
                condition += 1
            if condition == end:
                return rule
        return self.size - 1


class ListAnswerer(Answerer):
    """`outcomes` has each rule's class counts, and `labels` its class."""

    def __init__(
        self,
        rules: FlatRules,
        outcomes: Statistics,
        labels: Sequence[int],
        columns: Columns,
        into: Any,
        rows: range,
    ) -> None:
        Answerer.__init__(self, outcomes, columns, into, rows)
        self._rules, self._columns = rules, columns
        self._rules.require(columns)
        if not 0 < rules.size == len(labels) <= outcomes.room:
            raise LeafruleError("each rule needs an outcome")
        self._labels = native.ints(self._buffers, "labels", rules.size)
        for rule in range(self._rules.size):
            self._labels[rule] = range(outcomes.classes)[labels[rule]]

    def _work(self) -> None:
        for row in range(self._first, self._last):
            rule = 0
            while rule < self._rules.size - 1 and not self._rules.fits(rule, self._columns, row):
                rule += 1
            self._give(row, rule, self._labels[rule], rule + 1)
