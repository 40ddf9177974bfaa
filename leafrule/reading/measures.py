"""Reads a column of text as numbers or dates, under the one convention that fits all of it."""

import math
import re
from collections.abc import Callable, Collection
from itertools import filterfalse

from attrs import define, frozen

from example_class import LeafruleError
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, RawTable
from leafrule_engine.data.attribute import READERS, Attribute, Kind
from leafrule_engine.data.spelling import (
    depends_on_order,
    doubtful_year,
    known_texts,
    plain_numbers,
)
from leafrule_engine.data.text import as_text
from leafrule_engine.runtime.buffers import positions_of

_MANY_NUMBERS = 8  # This many different numbers make a measurement, whatever else is in there.
_SOME_NUMBERS = 4  # So do this many, if any is not whole.
_FEW_STRAYS = 10  # Or a tenth as many as the numbers, if that is more.
_FEW_STRAY_ROWS = 0.05  # Or any number of them, in this share of the rows.
_PROBE = 200  # Different texts that are tried before a whole column is.


@frozen(eq=False, repr=False)
class Reading:
    """A column's different texts, read as one kind under one convention."""

    kind: Kind
    convention: str
    values: dict[str, float]
    units: dict[str, str]  # The largest number with each currency or percent sign, or with none.
    strays: list[str]

    @property
    def spelling(self) -> str:
        """The convention, if it is worth remembering for new rows."""
        if self.kind is Kind.DATE:
            return self.convention * any(map(depends_on_order, self.values))
        return self.convention * (self.convention == "," or "," in "".join(self.values))

    @property
    def range(self) -> tuple[float, float] | None:
        numbers = list(filterfalse(math.isnan, self.values.values()))
        return (min(numbers), max(numbers)) if numbers else None

    def asked_for(self) -> str:
        is_date = self.kind is Kind.DATE
        return f"--dates {self.convention}" if is_date else f"--decimal {self.convention!r}"

    def shown(self, text: str) -> str:
        return as_text(Attribute("", self.kind).decode(self.values[text]))


@define(eq=False, repr=False)
class TextColumn:
    table: RawTable
    options: ReadOptions | None  # None: the caller has no options, so messages name none.
    cells: Cells
    texts: list[str | None]  # None is missing.
    marks_elsewhere: Callable[[], Collection[str]]  # The decimal marks of the table's columns.
    trained: Attribute | None = None

    def read(self, kind: Kind | None) -> Reading | None:
        """The column as numbers or dates, or None if it is text. It is an error if it is neither."""
        words = self._words()
        for each in (kind,) if kind else READERS:
            probe = words if kind else words[:_PROBE]
            best, other = self._candidates(probe, each)
            if kind is None and len(best.values) <= len(best.strays) * 0.5:
                continue
            if len(probe) < len(words):
                best, other = self._candidates(words, each)
            if not best.strays:
                return self._checked(self._settled(best, other), kind is None)
            if kind or self._is_measurement(best) or self._mixes_conventions(best):
                raise self._stray_error(best, kind is None)
        return None

    def decimal_mark(self) -> str | None:
        """The only mark under which this is a column of numbers, if there is one."""
        words = self._words()
        fits = [mark for mark in ".," if all(self._one(Kind.NUMERIC, w, mark) for w in words)]
        return fits[0] if len(fits) == 1 else None

    def _words(self) -> list[str]:
        return known_texts(list(filter(None, self.texts)))

    def _one(self, kind: Kind, text: str, convention: str) -> tuple[float, str] | None:
        """A cell that the format held as a number has one reading, whatever the convention."""
        return READERS[kind][0](text, "." if text in self.cells.numbers else convention)

    def _under(self, words: list[str], kind: Kind, convention: str) -> Reading:
        if kind is Kind.NUMERIC and (numbers := plain_numbers(words, convention)):
            largest = max(max(numbers), min(numbers), key=abs)
            units = {"": words[numbers.index(largest)]}
            return Reading(kind, convention, dict(zip(words, numbers, strict=True)), units, [])
        reading = Reading(kind, convention, values := {}, units := {}, [])
        for text in words:
            if found := self._one(kind, text, convention):
                number, unit = found
                values[text] = number
                if number and abs(number) >= abs(values[units.get(unit, text)]):
                    units[unit] = text  # Zero is zero in any unit.
            else:
                reading.strays.append(text)
        return reading

    def _candidates(self, words: list[str], kind: Kind) -> tuple[Reading, Reading | None]:
        """The reading that fits best, and the other convention's unless that plainly agrees."""
        first, second = READERS[kind][1]
        stated = self.options and (
            self.options.dates if kind is Kind.DATE else self.options.decimal
        )
        one = self._under(words, kind, stated or first)
        if stated or (kind is Kind.NUMERIC and not re.search("[.,]", "".join(words))):
            return one, None
        is_remembered = self.trained and self.trained.spelling == second
        if not (one.strays or is_remembered or all(self._one(kind, w, second) for w in words)):
            return one, None
        other = self._under(words, kind, second)
        return (other, one) if len(other.strays) < len(one.strays) else (one, other)

    def _is_measurement(self, reading: Reading) -> bool:
        """Many values and few strays. A small set such as 2, 4, 5more is not one."""
        values, strays = reading.values.values(), set(reading.strays)
        fractional = reading.kind is Kind.DATE or any(value % 1 for value in values)
        if len(values) < (_SOME_NUMBERS if fractional else _MANY_NUMBERS):
            return False
        if len(strays) <= min(len(values) // 2, max(_FEW_STRAYS, len(values) // 10)):
            return True
        counts = zip(self.texts, self.cells.counts(), strict=True)
        rows = sum(count for text, count in counts if text in strays)
        return rows <= _FEW_STRAY_ROWS * len(self.cells) or all(t[0] in "<>≤≥~" for t in strays)

    def _mixes_conventions(self, reading: Reading) -> bool:
        """1.5 beside 2,5, or 13/01/2024 beside 01/14/2024."""
        kind, conventions = reading.kind, READERS[reading.kind][1]
        return all(any(self._one(kind, t, each) for each in conventions) for t in reading.strays)

    def _settled(self, one: Reading, other: Reading | None) -> Reading:
        """Choose between two readings, with a note, or give up."""
        if other is None or one.values == other.values:
            return one
        name, trained = self.cells.name, self.trained.spelling if self.trained else ""
        text = next((t for t, value in other.values.items() if value != one.values[t]), None)
        if other.strays:
            if other.convention == trained and (text or one.kind is Kind.DATE):
                cause = f"{other.strays[0]!r} in {name!r} is not spelled as in training"
                advice = f"pass {one.asked_for()} if the whole column is now spelled so"
                raise self._error(other.strays[0], cause, advice)
            return one
        assert text is not None
        convention, why = self._suggested(one.kind, text, trained)
        if convention is None:
            cause = f"{text!r} in {name!r} is ambiguous: {one.shown(text)} or {other.shown(text)}"
            raise self._error(text, cause, f"pass {one.asked_for()} or {other.asked_for()}")
        chosen, rival = (one, other) if convention == one.convention else (other, one)
        if why:
            advice = f"; if that is wrong, pass {rival.asked_for()}" if self.options else ""
            said = f"read {text!r} in {name!r} as {chosen.shown(text)}, {why}{advice}"
            self.table.notes.append(said)
        return chosen

    def _suggested(self, kind: Kind, text: str, trained: str) -> tuple[str | None, str]:
        """Training outranks the other columns, and they outrank the separator."""
        hint = self.table.decimal_hint
        if trained:
            is_disputed = kind is Kind.NUMERIC and self.table.records and hint in set(text)
            return (None if is_disputed and hint != trained else trained), "as in training"
        if kind is Kind.DATE:
            return None, ""
        marks = self.marks_elsewhere()
        mark = next(iter(marks)) if len(marks) == 1 else None
        if "." in text and (mark or hint) != ",":
            return ".", ""
        if "." in text and (self.trained or not mark):
            return None, ""  # Too little to turn 1.234 into 1234.
        return (mark, "like the other columns") if mark else (hint, "as is usual in such a table")

    def _checked(self, reading: Reading, may_be_text: bool) -> Reading:
        name = self.cells.name
        as_text_instead = f", or pass --nominal {name!r}" * bool(may_be_text and self.options)
        signs = [text for unit, text in reading.units.items() if unit or "%" in reading.units]
        if len(signs) > 1:
            cause = f"{name!r} is ambiguous: {signs[1]!r} and {signs[0]!r} are in different units"
            raise self._error(signs[1], f"{cause}; use one{as_text_instead}")
        for unit, text in reading.units.items():
            if self.trained and (fault := self.trained.unit_fault(unit, reading.values[text])):
                raise self._error(text, fault)
        for text, value in reading.values.items() if reading.kind is Kind.DATE else ():
            if year := doubtful_year(text, value):
                cause = f"{text!r} in {name!r} is ambiguous: {year - 100} or {year}"
                raise self._error(text, f"{cause}; write the years in full{as_text_instead}")
        return reading

    def _stray_error(self, reading: Reading, may_be_text: bool) -> LeafruleError:
        stray, name = reading.strays[0], self.cells.name
        wanted = "a number" if reading.kind is Kind.NUMERIC else "a date"
        if reading.values and self._mixes_conventions(reading):
            wanted += " spelled like the others"
        advice = f"correct it, or pass --missing {stray[:60]!r}"
        if may_be_text:
            advice += f", --nominal {name!r} or --ignore {name!r}"
        return self._error(stray, f"{stray[:60]!r} in {name!r} is not {wanted}", advice)

    def _error(self, text: str, cause: str, advice: str = "") -> LeafruleError:
        rows = positions_of(self.texts.index(text), self.cells.codes)
        cause += f"; {advice}" if advice and self.options else ""
        return self.table.error(rows[0] if rows else None, cause)
