"""The conditions that rules are made of. Each tests one attribute, and is worded here alone.

A subclass that adds no field takes its parent's attrs methods, as making them takes half a millisecond.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from attrs import evolve, field, frozen

import decision_tree_class
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.text import as_text

_MOST_NAMED = 8  # Values in a group that is printed for people to read.


@frozen
class Condition(decision_tree_class.Condition):
    """A value that training never saw counts as missing, and passes only `or_missing`."""

    attribute: Attribute = field(repr=lambda attribute: repr(attribute.name))
    value: Any
    or_missing: bool = field(default=False, repr=False)

    @property
    def says_missing(self) -> bool:
        """Where a missing value counts as the column's typical one, the model says so once."""
        return self.or_missing and self.attribute.typical is None

    @property
    def operand(self) -> str:
        return self._compared_with(_MOST_NAMED) + " or missing" * self.says_missing

    def _compared_with(self, most_named: int) -> str:
        return str(self.value)

    def __str__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        """All the rules below a node share its condition, so it is worded once."""
        return self._worded(_MOST_NAMED)

    def in_full(self) -> str:
        """With every value of a group."""
        return self._worded(MISSING)

    def _worded(self, most_named: int) -> str:
        text = f"{self.attribute.name} {self.operator} {self._compared_with(most_named)}"
        return f"({text} or missing)" if self.says_missing else text

    def holds(self, value: object) -> bool:
        """Whether a value of the attribute passes."""
        return self.passes(self.attribute.encode(value))

    def passes(self, cell: float) -> bool:
        """The same, for the number that a column stores."""
        is_missing = cell == MISSING if self.attribute.is_nominal else cell != cell
        return self.or_missing if is_missing else self._passes_known(cell)

    def _passes_known(self, cell: float) -> bool:
        raise NotImplementedError

    def passing_values(self) -> tuple[str, ...]:
        """Of a nominal attribute."""
        return tuple(x for code, x in enumerate(self.attribute.values) if self._passes_known(code))


class Equals(Condition):
    __slots__ = ()

    def _passes_known(self, cell: float) -> bool:
        return bool(self.attribute.values[int(cell)] == self.value)

    def passing_values(self) -> tuple[str, ...]:
        return (self.value,)


class OneOf(Condition):
    __slots__ = ()
    operator = "in"

    @property
    def values(self) -> tuple[str, ...]:
        values: tuple[str, ...] = self.value
        return values

    def _compared_with(self, most_named: int) -> str:
        if len(self.values) <= most_named:
            return "{" + ", ".join(self.values) + "}"
        named = self.values[: most_named - 2]
        return f"{{{', '.join(named)} and {len(self.values) - len(named):,} more}}"

    def _passes_known(self, cell: float) -> bool:
        return self.attribute.values[int(cell)] in self.values


class NoneOf(OneOf):
    __slots__ = ()
    operator = "not in"

    def _passes_known(self, cell: float) -> bool:
        return self.attribute.values[int(cell)] not in self.values

    def passing_values(self) -> tuple[str, ...]:
        barred = set(self.values)
        return tuple(value for value in self.attribute.values if value not in barred)


@frozen
class IsMissing(Condition):
    operator = "is"
    value: str = field(default="missing", init=False, repr=False)
    or_missing: bool = field(default=True, init=False, repr=False)

    @property
    def says_missing(self) -> bool:
        return False

    def _passes_known(self, cell: float) -> bool:
        return False


@frozen
class IsKnown(Condition):
    operator = "is not"
    value: str = field(default="missing", init=False, repr=False)
    or_missing: bool = field(default=False, init=False, repr=False)

    def _passes_known(self, cell: float) -> bool:
        return True


class Bound(Condition):
    """A threshold on a number, on a date's milliseconds, or on the place of an ordered value."""

    __slots__ = ()

    @property
    def threshold(self) -> float:
        return float(self.value)

    def _compared_with(self, most_named: int) -> str:
        return as_text(self.attribute.decode(self.value))


class AtMost(Bound):
    __slots__ = ()
    operator = "<="

    def _passes_known(self, cell: float) -> bool:
        return cell <= self.threshold


class Above(Bound):
    __slots__ = ()
    operator = ">"

    def _passes_known(self, cell: float) -> bool:
        return cell > self.threshold


def among(attribute: Attribute, values: Iterable[str], or_missing: bool) -> Condition:
    """The shortest way to say that a nominal attribute has one of these values.

    "Not in" must take a missing or unseen value, as a reader would expect it to.
    """
    chosen = set(values)
    named = tuple(value for value in attribute.values if value in chosen)
    if not named and or_missing:
        return IsMissing(attribute)
    if len(named) == len(attribute.values) and not or_missing:
        return IsKnown(attribute)
    if or_missing and len(attribute.values) > len(named) > len(attribute.values) / 2:
        return NoneOf(attribute, tuple(x for x in attribute.values if x not in chosen), True)
    if len(named) == 1:
        return Equals(attribute, named[0], or_missing)
    return OneOf(attribute, named, or_missing)


def extended(path: tuple[Condition, ...], step: Condition) -> tuple[Condition, ...]:
    """A path with one more step, which may tighten what an earlier one says of its attribute."""
    name = step.attribute.name
    earlier = [each for each in path if each.attribute.name == name]
    if not earlier:
        return (*path, step)
    or_missing = step.or_missing and earlier[0].or_missing
    if isinstance(step, Bound) and all(isinstance(each, Bound | IsKnown) for each in earlier):
        return _with_bound(path, step, or_missing)
    if step.attribute.is_nominal:
        values = set(step.passing_values()).intersection(*(x.passing_values() for x in earlier))
        step = among(step.attribute, values, or_missing)
    elif isinstance(step, IsKnown):
        return tuple(_unless_missing(each) if each in earlier else each for each in path)
    first = path.index(earlier[0])
    return (*path[:first], step, *(each for each in path[first:] if each.attribute.name != name))


def _with_bound(
    path: tuple[Condition, ...], step: Bound, or_missing: bool
) -> tuple[Condition, ...]:
    found, is_placed = [], False
    for each in (*path, step):
        if each.attribute.name != step.attribute.name:
            found.append(each)
        elif each.operator not in (step.operator, IsKnown.operator):
            found.append(each if or_missing else _unless_missing(each))
        elif not is_placed:
            is_tighter = isinstance(each, Bound) and (each.value < step.value) == (
                step.operator == "<="
            )
            kept, is_placed = each if is_tighter else step, True
            found.append(kept if or_missing else _unless_missing(kept))
    return tuple(found)


def _unless_missing(condition: Condition) -> Condition:
    return evolve(condition, or_missing=False) if condition.or_missing else condition
