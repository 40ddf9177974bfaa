"""The conditions that rules are made of. Each tests one attribute."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from attrs import field, frozen

from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.text import as_text
from leafrule_engine.flat import FlatTree


@frozen
class Condition(ABC):
    """A test of one attribute. A missing value passes none but `IsMissing`."""

    operator: ClassVar[str]
    attribute: Attribute = field(repr=lambda attribute: repr(attribute.name))

    @property
    @abstractmethod
    def operand(self) -> str:
        """What the attribute is compared with, as text."""

    @abstractmethod
    def holds(self, value: object) -> bool:
        """Whether a value of the attribute passes."""

    def __str__(self) -> str:
        return f"{self.attribute.name} {self.operator} {self.operand}"

    @property
    def pair(self) -> str:
        """The course's form: <attribute == value>."""
        operator = "==" if self.operator == "=" else self.operator
        return f"<{self.attribute.name} {operator} {self.operand}>"


@frozen
class Equals(Condition):
    operator = "="
    value: str

    @property
    def operand(self) -> str:
        return self.value

    def holds(self, value: object) -> bool:
        return self.attribute.encode(value) == self.attribute.code_of(self.value)


@frozen
class OneOf(Condition):
    operator = "in"
    values: tuple[str, ...]

    @property
    def operand(self) -> str:
        return "{" + ", ".join(self.values) + "}"

    def holds(self, value: object) -> bool:
        return self.attribute.encode(value) in [
            self.attribute.code_of(each) for each in self.values
        ]


@frozen
class IsMissing(Condition):
    """A value that training never saw counts as missing too."""

    operator = "is"

    @property
    def operand(self) -> str:
        return "missing"

    def holds(self, value: object) -> bool:
        return self.attribute.decode(self.attribute.encode(value)) is None


@frozen
class Bound(Condition):
    """A threshold on a number, or on a date's milliseconds."""

    threshold: float

    @property
    def operand(self) -> str:
        return as_text(self.attribute.decode(self.threshold))


@frozen
class AtMost(Bound):
    operator = "<="

    def holds(self, value: object) -> bool:
        return self.attribute.encode(value) <= self.threshold


@frozen
class Above(Bound):
    operator = ">"

    def holds(self, value: object) -> bool:
        return self.attribute.encode(value) > self.threshold


def branch_condition(attribute: Attribute, threshold: float, branch: int) -> Condition:
    """What sends a row down one branch of a test."""
    if attribute.is_nominal:
        return Equals(attribute, attribute.values[branch])
    return (AtMost, Above)[branch](attribute, threshold)


def conditions_to(node: int, tree: FlatTree, attributes: tuple[Attribute, ...]) -> list[Condition]:
    """The path to a node of a tree that is still being grown or pruned, root first."""
    path = []
    while (parent := tree.parent[node]) >= 0:
        attribute, branch = attributes[tree.attribute[parent]], node - tree.first_child[parent]
        path.append(branch_condition(attribute, tree.threshold[parent], branch))
        node = parent
    return path[::-1]


def merge_bounds(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Keep only the tightest of an attribute's upper bounds, and of its lower bounds."""
    kept: dict[object, Condition] = {}
    for place, condition in enumerate(conditions):
        if not isinstance(condition, Bound):
            kept[place] = condition
            continue
        earlier = kept.setdefault(key := (condition.attribute.name, condition.operator), condition)
        assert isinstance(earlier, Bound)
        if (condition.threshold < earlier.threshold) == (condition.operator == "<="):
            kept[key] = condition
    return tuple(kept.values())
