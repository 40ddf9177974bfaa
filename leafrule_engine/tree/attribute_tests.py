"""A test on an attribute: a value that says which branch each value takes, a missing one included.

A `NodeTable` keeps each test in a flat form, which is written and read here.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf, isnan, nan

from attrs import frozen

from leafrule_engine.conditions import Above, AtMost, Condition, Equals, IsKnown, IsMissing, among
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.tree.table import NodeTable


@frozen
class AttributeTest(ABC):
    attribute: Attribute

    @abstractmethod
    def conditions(self) -> tuple[Condition, ...]:
        """What leads down each branch."""

    @abstractmethod
    def put(self, table: NodeTable, node: int, number: int) -> range:
        """Give this test to a leaf, and return its children. `number` is the attribute's place."""

    def branch_of(self, cell: float) -> int | None:
        """None is every branch, each with its share of the training rows."""
        return next((n for n, each in enumerate(self.conditions()) if each.passes(cell)), None)


@frozen
class ValueTest(AttributeTest):
    """One branch for each of a nominal attribute's values."""

    def conditions(self) -> tuple[Condition, ...]:
        return tuple(Equals(self.attribute, value) for value in self.attribute.values)

    def put(self, table: NodeTable, node: int, number: int) -> range:
        return table.set_test(node, number, len(self.attribute.values), None, nan, nan, None)


@frozen
class ThresholdTest(AttributeTest):
    """Up to a threshold, and above it. For ordered values, the threshold is the place of one."""

    threshold: float
    next_value: float  # The least training value above it.
    missing: int | None = None

    def conditions(self) -> tuple[Condition, ...]:
        return (
            AtMost(self.attribute, self.threshold, self.missing == 0),
            Above(self.attribute, self.threshold, self.missing == 1),
        )

    def put(self, table: NodeTable, node: int, number: int) -> range:
        values = len(self.attribute.values)
        group = range(int(self.threshold) + 1) if values else None
        return table.set_test(
            node, number, values, group, self.threshold, self.next_value, self.missing
        )


@frozen
class GroupTest(AttributeTest):
    """Some of a nominal attribute's values, and all else."""

    values: tuple[str, ...]

    def conditions(self) -> tuple[Condition, ...]:
        others = set(self.attribute.values).difference(self.values)
        return among(self.attribute, self.values, False), among(self.attribute, others, True)

    def put(self, table: NodeTable, node: int, number: int) -> range:
        group = list(map(self.attribute.code_of, self.values))
        return table.set_test(node, number, len(self.attribute.values), group, nan, nan, 1)


@frozen
class PresenceTest(AttributeTest):
    """Whether there is a value at all."""

    def conditions(self) -> tuple[Condition, ...]:
        return IsKnown(self.attribute), IsMissing(self.attribute)

    def put(self, table: NodeTable, node: int, number: int) -> range:
        values = len(self.attribute.values)
        return table.set_test(node, number, values, range(values) if values else None, inf, inf, 1)


def read_test(table: NodeTable, node: int, attributes: Sequence[Attribute]) -> AttributeTest | None:
    """A node's test, or None at a leaf."""
    if (found := table.get_test(node)) is None:
        return None
    number, group, threshold, next_value, missing = found
    attribute = attributes[number]
    if attribute.is_nominal and group is None:
        return ValueTest(attribute)
    if threshold == inf and missing == 1:
        return PresenceTest(attribute)
    if isnan(threshold):
        return GroupTest(attribute, tuple(attribute.values[code] for code in group or ()))
    return ThresholdTest(attribute, threshold, next_value, missing)
