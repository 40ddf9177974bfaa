"""A column's name and kind, and how its values are stored."""

import math
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from attrs import field, frozen

import example_class
from example_class import LeafruleError
from leafrule_engine.data.text import (
    EPOCH,
    as_text,
    canonical,
    is_missing,
    milliseconds,
    normal_form,
)

MISSING = 0xFFFF  # The code of a missing nominal value. A missing number or date is NaN.
MAX_VALUES = 50_000  # Per nominal column: codes are 16 bits wide.
MAX_CLASSES = 1_000  # Every node keeps a count for every class.

Value = str | float | datetime | None


class Kind(StrEnum):
    """What a column holds. Numbers and dates are ordered, and get threshold tests."""

    NOMINAL = "nominal"
    NUMERIC = "numeric"
    DATE = "date"


@frozen
class Attribute(example_class.Attribute):
    """A column's name and kind. A nominal one lists its values, in the order of its branches."""

    name: str
    kind: Kind = Kind.NOMINAL
    values: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # The user's own marks for a missing value, such as -999.
    spelling: str = field(default="", eq=False, repr=False)  # In training: ",", "dmy" or "mdy".
    typical: float | None = field(
        default=None, repr=False
    )  # What a missing cell counts as, if any.
    is_ordered: bool = field(default=False, repr=False)  # Nominal, with its values in rising order.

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
        """The number that a column stores for a value."""
        if self.is_nominal:
            return MISSING if is_missing(value) else self.code_like(as_text(value))
        if is_missing(value) or value in ("", "?") or (self.missing and self._is_mark(value)):
            return math.nan
        try:
            if self.kind is Kind.NUMERIC:
                return float(value)  # type: ignore[arg-type]
            return milliseconds(datetime.fromisoformat(str(value)))
        except (TypeError, ValueError):
            wanted = "a number" if self.kind is Kind.NUMERIC else "a date like 2024-12-31"
            raise LeafruleError(f"{self.name!r} takes {wanted}, not {value!r}") from None

    def decode(self, cell: float) -> Value:
        """The value that a stored number stands for, or None if it is missing."""
        if self.is_nominal:
            return None if cell == MISSING else self.values[int(cell)]
        if math.isnan(cell):
            return None
        return EPOCH + timedelta(milliseconds=cell) if self.kind is Kind.DATE else float(cell)

    def _is_mark(self, value: object) -> bool:
        return as_text(value) in self.missing

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {normal_form(value): code for code, value in enumerate(self.values)}

    @cached_property
    def _by_canonical(self) -> dict[object, int]:
        by_canonical: dict[object, int] = {}
        for code, each in enumerate(map(canonical, self.values)):
            by_canonical[each] = MISSING if each in by_canonical else code
        return by_canonical
