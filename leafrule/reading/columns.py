"""Decides what a column's cells mean. Every format comes through here."""

import math
from array import array
from collections.abc import Callable, Sequence
from functools import cached_property

from attrs import define, frozen

from example_class import LeafruleError
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable
from leafrule_engine.data.attribute import MAX_VALUES, MISSING, Attribute, Kind
from leafrule_engine.data.example_set import Column
from leafrule_engine.data.spelling import (
    depends_on_order,
    doubtful_year,
    means_no_number,
    read_date,
    read_number,
)
from leafrule_engine.data.text import as_text, normal_form
from leafrule_engine.runtime.buffers import positions_of, take, view

_MANY_NUMBERS = 8  # This many different numbers make a measurement, whatever else is in there.
_SOME_NUMBERS = 4  # So do this many, if any is not whole.
_FEW_STRAYS = 10  # Or a tenth as many as the numbers, if that is more.
_PROBE = 200  # Different texts that are tried before a whole column is.

Reader = Callable[[str, str], tuple[float, str] | None]
_CONVENTIONS = {Kind.NUMERIC: (".", ","), Kind.DATE: ("dmy", "mdy")}


def _reader(cells: Cells, kind: Kind) -> Reader:
    """A cell that the format held as a number has one reading, whatever the convention."""
    if kind is Kind.DATE:
        return read_date
    if not cells.numbers:
        return read_number
    return lambda text, mark: read_number(text, "." if text in cells.numbers else mark)


@frozen(eq=False, repr=False)
class _Reading:
    """A column's different texts, read as one kind under one convention."""

    kind: Kind
    convention: str
    values: dict[str, float]
    units: dict[str, str]  # A text for each currency or percent sign, and for none.
    strays: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], kind: Kind, convention: str, read: Reader) -> "_Reading":
        reading = cls(kind, convention, {}, {}, [])
        for text in texts:
            if found := read(text, convention):
                reading.values[text] = found[0]
                if found[0]:  # Zero is zero in any unit.
                    reading.units.setdefault(found[1], text)
            else:
                reading.strays.append(text)
        return reading

    @property
    def is_measurement(self) -> bool:
        """Many values and few strays. A small set such as 2, 4, 5more is not one."""
        values = self.values.values()
        fractional = self.kind is Kind.DATE or any(value % 1 for value in values)
        many = len(values) >= (_SOME_NUMBERS if fractional else _MANY_NUMBERS)
        return many and len(self.strays) <= min(
            len(values) // 2, max(_FEW_STRAYS, len(values) // 10)
        )

    @property
    def spelling(self) -> str:
        """The convention, if it mattered and is worth remembering for new rows."""
        mattered = self.kind is Kind.DATE and any(map(depends_on_order, self.values))
        return self.convention if mattered or self.convention == "," else ""


@define(eq=False)
class Interpreter:
    table: RawTable
    options: ReadOptions
    infers: bool = True  # False: text is nominal, however it looks.

    def column(
        self, raw: RawColumn, kind: Kind | None = None, trained: str = ""
    ) -> tuple[Attribute, Column]:
        """A column as the given kind, or as the kind that it turns out to be.

        `trained` is the column's spelling in the model's training table.
        """
        if isinstance(raw, Numbers) and kind in (None, raw.kind):
            commas = raw.kind is Kind.NUMERIC and self.options.decimal == ","
            return self._ordered(raw.name, raw.kind, raw.values, "," * commas)
        cells = raw.cells()
        texts = self.texts(cells)
        may_be_ordered = self.infers or (cells.numbers and cells.numbers >= {*texts} - {None})
        if kind is Kind.NOMINAL or (kind is None and (cells.declared or not may_be_ordered)):
            return self.nominal(cells, texts)
        reading = self._reading(cells, texts, kind, trained)
        if reading is None:
            return self.nominal(cells, texts)
        lookup = array("d", [reading.values.get(text or "", math.nan) for text in texts])
        return self._ordered(raw.name, reading.kind, take(lookup, cells.codes), reading.spelling)

    def is_text(self, cells: Cells) -> bool:
        return self._reading(cells, self.texts(cells), None) is None

    def texts(self, cells: Cells) -> list[str | None]:
        """A column's different texts, without the spaces around them. None is missing."""
        marks = self.options.missing if cells.declared else ("", "?", *self.options.missing)
        texts = cells.texts if cells.declared else [text and text.strip() for text in cells.texts]
        return [None if text in marks else text for text in texts]

    def nominal(self, cells: Cells, texts: list[str | None]) -> tuple[Attribute, Column]:
        if self.infers and not cells.declared and any(map(means_no_number, filter(None, texts))):
            texts = self._without_gaps_among_numbers(texts)
        codes: dict[str, int] = {}
        values: list[str] = []
        lookup = array("H")
        for text in texts:
            code = MISSING if text is None else codes.setdefault(normal_form(text), len(codes))
            if text is not None and code == len(values):
                values.append(text)
            if len(values) > MAX_VALUES:
                raise self.table.error(
                    None,
                    f"{cells.name!r} is over the limit of {MAX_VALUES:,} different values; "
                    "leave it out with --ignore",
                )
            lookup.append(code)
        attribute = Attribute(cells.name, Kind.NOMINAL, tuple(values), self.options.missing)
        return attribute, take(lookup, cells.codes)

    def _without_gaps_among_numbers(self, texts: list[str | None]) -> list[str | None]:
        """Classes or codes that are written as numbers are a column of numbers, so NA is a gap."""
        others = [text for text in texts if text and not means_no_number(text)]
        if not others or not all(read_number(text, ".") for text in others):
            return texts
        return [None if text and means_no_number(text) else text for text in texts]

    def _ordered(
        self, name: str, kind: Kind, values: Column, spelling: str
    ) -> tuple[Attribute, Column]:
        """A mark such as -999 is missing in any spelling, such as -999.0."""
        marks = dict.fromkeys(self.options.missing)
        for mark in self.options.missing if kind is Kind.NUMERIC else ():
            if number := read_number(mark, self.options.decimal or "."):
                marks[as_text(number[0])] = None
                if rows := positions_of(number[0], values):
                    values = array("d", memoryview(values).tobytes())  # Never the caller's own.
                    for row in rows:
                        view(values)[row] = math.nan
        return Attribute(name, kind, missing=tuple(marks), spelling=spelling), values

    def _reading(
        self, cells: Cells, texts: list[str | None], kind: Kind | None, trained: str = ""
    ) -> _Reading | None:
        """The column as numbers or dates, or None if it is text. It is an error if it is neither."""
        words = [text for text in texts if text and not means_no_number(text)]
        for each in (kind,) if kind else _CONVENTIONS:
            probe = self._candidates(cells, words[:_PROBE], each)
            if kind is None and len(probe[0].values) <= len(probe[0].strays):
                continue
            best, *rivals = probe if len(words) <= _PROBE else self._candidates(cells, words, each)
            if best.strays and (kind or best.is_measurement):
                raise self._stray_error(cells, texts, best, kind is None)
            if not best.strays:
                self._check_units(cells, texts, best)
                self._check_centuries(cells, texts, best, kind is None)
                return self._settle(cells, texts, best, rivals[0], trained) if rivals else best
            if self._fits_no_one_convention(cells, best):
                raise self._stray_error(cells, texts, best, True)
        return None

    def _candidates(self, cells: Cells, words: list[str], kind: Kind) -> list[_Reading]:
        """The reading that fits best; and its rival, if that fits as well and differs."""
        (first, second), read = _CONVENTIONS[kind], _reader(cells, kind)
        if stated := (self.options.decimal if kind is Kind.NUMERIC else self.options.dates):
            return [_Reading.of(words, kind, stated, read)]
        one = _Reading.of(words, kind, first, read)
        if not one.strays and not all(read(word, second) for word in words):
            return [one]
        other = _Reading.of(words, kind, second, read)
        if len(one.strays) != len(other.strays) or one.values == other.values:
            return [other if len(other.strays) < len(one.strays) else one]
        return [one, other]

    def _fits_no_one_convention(self, cells: Cells, best: _Reading) -> bool:
        """1.5 beside 2,5, or 13/01/2024 beside 01/14/2024."""
        read, conventions = _reader(cells, best.kind), _CONVENTIONS[best.kind]
        return all(any(read(text, each) for each in conventions) for text in best.strays)

    def _settle(
        self, cells: Cells, texts: list[str | None], one: _Reading, other: _Reading, trained: str
    ) -> _Reading:
        """Choose by the other columns; or by training and the separator, if they agree; or give up."""
        of_dates = one.kind is Kind.DATE
        if not of_dates and len(self._decimal_marks) == 1:
            return one if "." in self._decimal_marks else other
        text = next(text for text in one.values if one.values[text] != other.values[text])
        hint = None if of_dates else self.table.decimal_hint
        if not (of_dates or trained) and "." in text:
            if hint != ",":
                return one
            hint = None  # Semicolons alone are too little to turn 1.234 into 1234.
        option = "--dates" if of_dates else "--decimal"

        def shown(reading: _Reading) -> str:
            return as_text(Attribute("", one.kind).decode(reading.values[text]))

        def asking_for(reading: _Reading) -> str:
            return f"{option} {reading.convention if of_dates else repr(reading.convention)}"

        suggested = [each for each in (one, other) if each.convention in (hint, trained)]
        if len(suggested) == 1:
            chosen, rival = (one, other) if suggested[0] is one else (other, one)
            self.table.notes.append(
                f"read {text!r} in {cells.name!r} as {shown(chosen)}; "
                f"if that is wrong, pass {asking_for(rival)}"
            )
            return chosen
        cause = f"{text!r} in {cells.name!r} is ambiguous: {shown(one)} or {shown(other)}"
        advice = f"pass {asking_for(one)} or {asking_for(other)}"
        raise self._error_at(cells, texts, text, f"{cause}; {advice}")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the table's unambiguous columns use."""
        marks = set()
        for raw in self.table.columns:
            if isinstance(raw, Numbers):
                fractional = raw.as_typed and any(x % 1 > 0 for x in view(raw.values)[:_PROBE])
                marks |= {"."} if fractional else set()
                continue
            words = [text for text in self.texts(raw) if text and not means_no_number(text)]
            read = _reader(raw, Kind.NUMERIC)
            fits = [mark for mark in ".," if all(read(word, mark) for word in words)]
            marks |= set(fits) if len(fits) == 1 else set()
        return marks

    def _check_units(self, cells: Cells, texts: list[str | None], reading: _Reading) -> None:
        units = {unit: text for unit, text in reading.units.items() if unit or "%" in reading.units}
        if len(units) > 1:
            first, second, *_ = units.values()
            cause = f"{cells.name!r} is ambiguous: {second!r} and {first!r} are in different units"
            raise self._error_at(cells, texts, second, f"{cause}; use one, or pass --nominal")

    def _check_centuries(
        self, cells: Cells, texts: list[str | None], reading: _Reading, may_be_text: bool
    ) -> None:
        for text, value in reading.values.items() if reading.kind is Kind.DATE else ():
            if year := doubtful_year(text, value):
                cause = f"{text!r} in {cells.name!r} is ambiguous: {year - 100} or {year}"
                advice = "write the years in full"
                if may_be_text:
                    advice += f", or pass --nominal {cells.name!r}"
                raise self._error_at(cells, texts, text, f"{cause}; {advice}")

    def _stray_error(
        self, cells: Cells, texts: list[str | None], reading: _Reading, may_be_text: bool
    ) -> LeafruleError:
        stray, name = reading.strays[0], cells.name
        wanted = "a number" if reading.kind is Kind.NUMERIC else "a date"
        if reading.values and self._fits_no_one_convention(cells, reading):
            wanted += " spelled like the others"
        options = f"--missing {stray[:60]!r}"
        if may_be_text:
            options += f", --nominal {name!r} or --ignore {name!r}"
        cause = f"{stray[:60]!r} in {name!r} is not {wanted}; correct it, or pass {options}"
        return self._error_at(cells, texts, stray, cause)

    def _error_at(
        self, cells: Cells, texts: list[str | None], text: str, cause: str
    ) -> LeafruleError:
        rows = positions_of(texts.index(text), cells.codes)
        return self.table.error(rows[0] if rows else None, cause)
