# example_class.py
"""The data that a tree learns from.

An `Attribute` is a column's name and kind, an `Example` is one record, and an `ExampleSet` is the
array of records. Names that start with an underscore are private.
"""

import math
import unicodedata
from array import array
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any, Self, TextIO, overload

from attrs import define, evolve, field, frozen

MISSING = 0xFFFF  # The code of a missing nominal value. A missing number or date is NaN.
MAX_VALUES = 50_000  # Per nominal column: codes are 16 bits wide.
MAX_CLASSES = 1_000  # Every node keeps a count for every class.
_EXACT_DIGITS = 15  # As numbers, longer codes could run together.
_EPOCH = datetime(1970, 1, 1)

Value = str | float | datetime | None
Column = Any  # An array.array or NumPy vector: 16-bit codes if nominal, otherwise doubles.


class LeafruleError(ValueError):
    """Bad input or a bad option. Its message is written for the user."""


class Kind(StrEnum):
    """What a column holds. Numbers and dates are ordered, and get threshold tests."""

    NOMINAL = "nominal"
    NUMERIC = "numeric"
    DATE = "date"


def normal_form(text: str) -> str:
    """The form in which texts are compared: "é" is one value, however it was typed."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def sense(text: str) -> object:
    """What stays the same when a program respells a value: 1 as 1.0, or True as TRUE or 1."""
    text = normal_form(text).strip()
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if len(text) > _EXACT_DIGITS:
        return text
    try:
        return float(text)
    except ValueError:
        return text


def milliseconds(moment: date) -> float:
    """A date as the number that is stored for it: milliseconds since 1970, in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - _EPOCH) / timedelta(milliseconds=1)


def as_text(value: object) -> str:
    """A value as a person would type it: 75 and not 75.0, a date without midnight, ? if missing."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return "?"
    if isinstance(value, float):
        text = repr(float(value))
        if "e" in text:
            from decimal import Decimal

            text = f"{Decimal(text):f}"
        return text.removesuffix(".0")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def is_missing(value: object) -> bool:
    """None, or one of the values that are not equal to themselves: NaN, and pandas' NaT and NA."""
    return value is None or str(value == value) != "True"


@frozen
class Attribute:
    """A column's name and kind. A nominal one lists its values, in the order of its branches."""

    name: str
    kind: Kind = Kind.NOMINAL
    values: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # The user's own marks for a missing value, such as -999.
    spelling: str = field(default="", eq=False, repr=False)  # In training: ",", "dmy" or "mdy".

    @property
    def is_nominal(self) -> bool:
        return self.kind is Kind.NOMINAL

    def code_of(self, text: str) -> int:
        """The position of a nominal value. A value that was never seen counts as missing."""
        return self._codes.get(normal_form(text), MISSING)

    def code_like(self, text: str) -> int:
        """The same, but another spelling will do if it fits only one value."""
        code = self.code_of(text)
        return self._senses.get(sense(text), MISSING) if code == MISSING else code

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
        return _EPOCH + timedelta(milliseconds=cell) if self.kind is Kind.DATE else float(cell)

    def _is_mark(self, value: object) -> bool:
        return as_text(value) in self.missing

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {normal_form(value): code for code, value in enumerate(self.values)}

    @cached_property
    def _senses(self) -> dict[object, int]:
        senses: dict[object, int] = {}
        for code, each in enumerate(map(sense, self.values)):
            senses[each] = MISSING if each in senses else code
        return senses


@frozen
class Example:
    """One record: a value for each attribute, and the class that it belongs to.

    >>> print(Example({"Patrons": "Some", "Hungry": "Yes"}, target="WillWait", label="Yes"))
    Patrons=Some, Hungry=Yes -> WillWait=Yes
    """

    values: Mapping[str, Value]
    target: str
    label: str | None
    weight: float = 1.0

    def __getitem__(self, attribute: str) -> Value:
        return self.values[attribute]

    def __str__(self) -> str:
        pairs = ", ".join(f"{name}={as_text(value)}" for name, value in self.values.items())
        return f"{pairs} -> {self.target}={as_text(self.label)}"

    def print_to(self, stream: TextIO) -> None:
        """Write this record as one line, as `operator<<` would in C++."""
        stream.write(f"{self}\n")


@define(eq=False)
class ExampleSet(Sequence[Example]):
    """An array of examples.

    Inside, it keeps one typed column for each attribute, and makes an `Example` only when one is
    asked for. That is how the same class holds twelve rows or ten million.
    """

    attributes: tuple[Attribute, ...]
    columns: tuple[Column, ...] = field(repr=False)
    target: Attribute
    labels: Column = field(repr=False)
    weights: Column | None = field(default=None, repr=False)  # None: every row counts once.
    notes: tuple[str, ...] = field(default=(), repr=False)  # What the reader wants to point out.

    def __attrs_post_init__(self) -> None:
        """Compiled code trusts the columns' types and lengths, so they are checked here."""
        formats = ["H" if each.is_nominal else "d" for each in (self.target, *self.attributes)]
        pairs = list(zip((self.labels, *self.columns), formats, strict=True))
        for column, wanted in pairs if self.weights is None else [*pairs, (self.weights, "d")]:
            view = memoryview(column)
            if (view.format, view.shape, view.contiguous) != (wanted, (len(self),), True):
                raise LeafruleError(f"a column must be an array of {len(self)} {wanted!r} items")

    @classmethod
    def from_examples(cls, examples: Sequence[Example]) -> Self:
        """Gather records that were made by hand. Text values make an attribute nominal."""
        if not examples:
            raise LeafruleError("there are no examples")
        names = dict.fromkeys(name for example in examples for name in example.values)
        packed = [_pack(name, [each.values.get(name) for each in examples]) for name in names]
        labels = [None if each.label is None else as_text(each.label) for each in examples]
        weights = array("d", [example.weight for example in examples])
        return cls(
            tuple(attribute for attribute, _ in packed),
            tuple(column for _, column in packed),
            *_pack(examples[0].target, labels),
            weights=None if set(weights) == {1.0} else weights,
        )

    def __len__(self) -> int:
        return len(self.labels)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Example | Self:
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        pairs = zip(self.attributes, self.columns, strict=True)
        label = self.labels[index]
        return Example(
            {attribute.name: attribute.decode(column[index]) for attribute, column in pairs},
            self.target.name,
            None if label == MISSING else self.target.values[label],
            1.0 if self.weights is None else float(self.weights[index]),
        )

    def take(self, rows: Sequence[int]) -> Self:
        """A new set that holds these rows, in this order."""

        def pick(column: Column) -> Column:
            view = memoryview(column)
            return array(view.format, map(view.__getitem__, rows))

        weights = None if self.weights is None else pick(self.weights)
        columns = tuple(map(pick, self.columns))
        return evolve(self, columns=columns, labels=pick(self.labels), weights=weights)

    def position_of(self, name: str) -> int:
        """Which attribute has this name."""
        return find_name(name, [attribute.name for attribute in self.attributes])


def _pack(name: str, values: Sequence[Value]) -> tuple[Attribute, Column]:
    known = [value for value in values if not is_missing(value)]
    if known and all(type(value) in (int, float) for value in known):
        attribute = Attribute(name, Kind.NUMERIC)
    elif known and all(isinstance(value, date) for value in known):
        attribute = Attribute(name, Kind.DATE)
    else:
        texts = dict.fromkeys(normal_form(as_text(value)) for value in known)
        attribute = Attribute(name, Kind.NOMINAL, tuple(texts))
    return attribute, array("H" if attribute.is_nominal else "d", map(attribute.encode, values))


def check_examples(given: object) -> None:
    if not isinstance(given, ExampleSet):
        raise LeafruleError(f"expected what read_examples returns, not a {type(given).__name__}")


def match_name(name: str, names: Sequence[str]) -> int | None:
    """Where a name stands among others: as it is or, if only one fits, in any case."""
    if name in names:
        return names.index(name)
    for key in (normal_form, lambda text: normal_form(text).casefold()):
        found = [place for place, other in enumerate(names) if key(other) == key(name)]
        if len(found) == 1:
            return found[0]
    return None


def find_name(name: str, names: Sequence[str], what: str = "column") -> int:
    """Like `match_name`, but a name that is not there is an error, with a hint."""
    place = match_name(name, names)
    if place is None:
        close = nearest_name(name, names)
        hint = f"did you mean {close!r}?" if close else f"the choices are {list_some(names)}"
        raise LeafruleError(f"there is no {what} {name!r}; {hint}")
    return place


def nearest_name(name: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    """The name that was probably meant, if any is close."""
    from difflib import get_close_matches

    folded = {other.casefold(): other for other in names}
    close = get_close_matches(name.casefold(), folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else None


def list_some(texts: Sequence[str], most: int = 8) -> str:
    """The first few texts, quoted, for a message."""
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(repr(text[:60]) for text in texts[:most]) + rest
