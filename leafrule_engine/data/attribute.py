"""A column's name and kind, and how its values are stored."""

import math
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cached_property

from attrs import field, frozen

import example_class
from example_class import LeafruleError
from leafrule_engine.data.spelling import (
    BLANKS,
    doubtful_year,
    means_no_number,
    read_date,
    read_number,
)
from leafrule_engine.data.text import (
    EPOCH,
    Plain,
    as_number,
    as_text,
    canonical,
    normal_form,
    plain,
)

MISSING = 0xFFFF  # The code of a missing nominal value. A missing number or date is NaN.
MAX_VALUES = 50_000  # Per nominal column: codes are 16 bits wide.
MAX_CLASSES = 1_000  # Every node keeps a count for every class.
MAX_NUMBERED_CLASSES = 30  # More different whole numbers than this are amounts, not ratings.
ROOM_TO_GROW = 2  # New numbers may well reach this many times the largest in training.

Value = str | float | datetime | None


class Kind(StrEnum):
    """What a column holds. Numbers and dates are ordered, and get threshold tests."""

    NOMINAL = "nominal"
    NUMERIC = "numeric"
    DATE = "date"


# How each kind is read from text, and the conventions between which people differ.
READERS = {Kind.NUMERIC: (read_number, (".", ",")), Kind.DATE: (read_date, ("dmy", "mdy"))}


def kind_of(values: Iterable[Plain]) -> Kind:
    """Numeric if all known values are numbers, a date if all are dates, and otherwise nominal."""
    types = set(map(type, values)) - {type(None)}
    if types and types <= {int, float}:
        return Kind.NUMERIC
    return Kind.DATE if types and all(issubclass(each, date) for each in types) else Kind.NOMINAL


def are_amounts(targets: Iterable[float]) -> bool:
    """Whether a target's numbers are to be predicted as numbers, and not as classes."""
    seen = set()
    for number in targets:
        if number == number and number not in seen:
            seen.add(number)
            if number % 1 or len(seen) > MAX_NUMBERED_CLASSES:
                return True
    return False


@frozen
class Attribute(example_class.Attribute):
    """A column's name and kind. A nominal one lists its values, in the order of its branches."""

    name: str
    kind: Kind = Kind.NOMINAL
    values: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # The user's own marks for a missing value, such as -999.
    spelling: str = field(default="", eq=False, repr=False)  # ".", ",", "dmy" or "mdy", if it told.
    typical: float | None = field(default=None, repr=False)  # What a missing cell counts as.
    is_ordered: bool = field(default=False, repr=False)  # Nominal, with its values in rising order.
    unit: str = field(default="", eq=False, repr=False)  # The percent or currency sign in training.
    range: tuple[float, float] | None = field(default=None, eq=False, repr=False)  # In training.

    @property
    def is_nominal(self) -> bool:
        return self.kind is Kind.NOMINAL

    def code_of(self, text: str) -> int:
        """The position of a nominal value. A value that was never seen counts as missing."""
        return self._codes.get(normal_form(text), MISSING)

    def code_like(self, text: str) -> int:
        """The same, but another spelling will do if it fits only one value."""
        code = self.code_of(text)
        return self._by_canonical.get(canonical(text), MISSING) if code == MISSING else code

    def encode(self, value: object) -> float:
        """The number that a column stores for a value, or for the text that spells one."""
        value = plain(value)
        if self.is_nominal:
            return MISSING if value is None else self.code_like(as_text(value))
        if isinstance(value, str):
            cell = self._read(value.strip())
        elif value is None:
            return math.nan
        elif isinstance(value, date) != (self.kind is Kind.DATE):
            raise self._refusal(value)
        else:
            cell = as_number(value)
        return math.nan if cell in self.missing_numbers else cell

    def _read(self, text: str) -> float:
        if text in BLANKS or text in self.missing or means_no_number(text):
            return math.nan
        read, conventions = READERS[self.kind]
        found = self.spelling in conventions and read(text, self.spelling)
        if not found and self.kind is Kind.NUMERIC:
            found = read(text, ".") or read(text, ",")
        elif not found and not self.spelling:
            found, other = (read(text, order) for order in conventions)
            found = None if found and other and found != other else found or other
        if not found or (self.kind is Kind.DATE and doubtful_year(text, found[0])):
            raise self._refusal(text)
        if fault := self.unit_fault(found[1], found[0]):
            raise LeafruleError(fault)
        return found[0]

    def _refusal(self, value: object) -> LeafruleError:
        wanted = "a number" if self.kind is Kind.NUMERIC else "a date like 2024-12-31"
        return LeafruleError(f"{self.name!r} takes {wanted}, not {value!r}")

    def unit_fault(self, unit: str, number: float) -> str | None:
        """How a number's percent or currency sign, or lack of one, contradicts training.

        A plain 0.03 is 3%, but a plain 3 has more likely lost its sign than grown to 300%.
        """
        if unit == self.unit or not number or number in self.missing_numbers:
            return None
        name, largest = repr(self.name), max(map(abs, self.range or (0.0,)))
        if unit and self.unit:
            return f"{name} is in {unit} here, but was in {self.unit} in training"
        if self.unit == "%" and abs(number) > max(1.0, ROOM_TO_GROW * largest):
            shown = as_text(number)
            return f"{name} was in % in training, so {shown} is ambiguous; write {shown}% or a fraction"
        if unit == "%" and largest > 1:
            return (
                f"{name} is in % here, but had plain numbers up to {as_text(largest)} in training"
            )
        return None

    def decode(self, cell: float) -> Value:
        """The value that a stored number stands for, or None if it is missing."""
        if self.is_nominal:
            return None if cell == MISSING else self.values[int(cell)]
        if math.isnan(cell):
            return None
        return EPOCH + timedelta(milliseconds=cell) if self.kind is Kind.DATE else float(cell)

    @cached_property
    def missing_numbers(self) -> tuple[float, ...]:
        """A mark such as -999 is missing in any spelling, such as -999.0."""
        marks = self.missing if self.kind is Kind.NUMERIC else ()
        read = (read_number(mark, self.spelling or ".") or read_number(mark, ".") for mark in marks)
        return tuple(found[0] for found in read if found)

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {normal_form(value): code for code, value in enumerate(self.values)}

    @cached_property
    def _by_canonical(self) -> dict[object, int]:
        by_canonical: dict[object, int] = {}
        for code, each in enumerate(map(canonical, self.values)):
            by_canonical[each] = MISSING if each in by_canonical else code
        return by_canonical
