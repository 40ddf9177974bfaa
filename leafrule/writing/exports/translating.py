"""What translating a computation into SQL and into Python have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from leafrule.models.computation import Apply, Case, Cell, Expression, Lookup, Name, When
from leafrule_engine.conditions import Bound, Condition, IsKnown, IsMissing
from leafrule_engine.data.attribute import Attribute, Kind

_MOST_OPERANDS = 40  # In one bracket. Parsers limit an expression's depth, and each + is a level.
_MOST_IN_A_LINE = 100  # Characters of operands. More than these get a line each.
_SIGNS = {"sum": "+", "product": "*"}


def grouped(operands: Sequence[str], join: Callable[[Sequence[str]], str]) -> str:
    """Any number of operands, joined some at a time."""
    while len(operands) > 1:
        starts = range(0, len(operands), _MOST_OPERANDS)
        groups = (operands[first : first + _MOST_OPERANDS] for first in starts)
        operands = [join(group) if len(group) > 1 else group[0] for group in groups]
    return operands[0]


class Translator(ABC):
    """Cells have been read: a missing or unseen value is the language's missing one."""

    AND: ClassVar[str]
    OR: ClassVar[str]
    LINE_BREAK: ClassVar[str]

    def expression(self, node: Expression) -> str:
        match node:
            case Name(name):
                return self.step(name)
            case Cell(attribute):
                return self.cell(attribute)
            case Apply(operator, operands):
                return self._applied(operator, list(map(self.expression, operands)))
            case Case():
                return self.case(node)
            case Lookup():
                return self.lookup(node)
            case _:
                return self.constant(node)

    def _applied(self, operator: str, operands: list[str]) -> str:
        if operator in (">", ">="):
            return f" {operator} ".join(operands)
        if operator in ("greatest", "abs", "2^", "is none"):
            return self.function(operator, operands)
        is_long = operator == "sum" and sum(map(len, operands)) > _MOST_IN_A_LINE
        sign = f"{self.LINE_BREAK if is_long else ' '}{_SIGNS.get(operator, operator)} "
        return grouped(operands, lambda group: f"({sign.join(group)})")

    def tests(self, choice: When) -> str:
        return f" {self.AND} ".join(
            self.expression(test) if isinstance(test, Apply) else self._condition(test)
            for test in choice.tests
        )

    def _condition(self, condition: Condition) -> str:
        attribute = condition.attribute
        if isinstance(condition, IsMissing | IsKnown):
            return self.is_missing(attribute, condition.or_missing)
        if attribute.is_nominal:
            test = self.is_among(attribute, condition.passing_values())
        else:
            assert isinstance(condition, Bound)
            is_date = attribute.kind is Kind.DATE
            limit = self.date(condition) if is_date else self.threshold(condition.threshold)
            test = f"{self.cell(attribute)} {condition.operator} {limit}"
        missing = self.is_missing(attribute, True)
        return f"({test} {self.OR} {missing})" if condition.or_missing else test

    @abstractmethod
    def step(self, name: str) -> str: ...

    @abstractmethod
    def cell(self, attribute: Attribute) -> str: ...

    @abstractmethod
    def constant(self, value: str | float | None) -> str: ...

    @abstractmethod
    def threshold(self, number: float) -> str:
        """Exact to the last bit."""

    @abstractmethod
    def date(self, bound: Bound) -> str:
        """A threshold in milliseconds, which a reader can still tell the date of."""

    @abstractmethod
    def is_missing(self, attribute: Attribute, wanted: bool) -> str: ...

    @abstractmethod
    def is_among(self, attribute: Attribute, values: Sequence[str]) -> str: ...

    @abstractmethod
    def function(self, operator: str, operands: list[str]) -> str: ...

    @abstractmethod
    def case(self, node: Case) -> str: ...

    @abstractmethod
    def lookup(self, node: Lookup) -> str: ...
