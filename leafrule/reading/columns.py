"""Turns a raw column into an attribute and its stored cells. Every format comes through here."""

import math
from collections.abc import Collection
from functools import cached_property
from itertools import filterfalse, repeat
from typing import Any, cast

from attrs import define, evolve, field

from example_class import LeafruleError
from leafrule.reading.measures import TextColumn
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable
from leafrule_engine.data.attribute import MAX_VALUES, MISSING, Attribute, Kind
from leafrule_engine.data.example_set import Column
from leafrule_engine.data.spelling import BLANKS, means_no_number, read_number
from leafrule_engine.data.text import as_text, normal_form
from leafrule_engine.data.vectors import extremes, looked_up, without
from leafrule_engine.runtime.buffers import view

_FIRST_ROWS = 200  # Enough to show whether a column has fractions.


class CellTypeError(LeafruleError, TypeError):
    """A column holds lists or the like. scikit-learn expects a TypeError for that."""


@define(eq=False)
class Interpreter:
    table: RawTable
    options: ReadOptions
    infers: bool = True  # False: text is nominal, however it looks, and messages name no options.
    _texts: dict[Cells, list[str | None]] = field(factory=dict, init=False)  # The last column's.

    def column(
        self, raw: RawColumn, kind: Kind | None = None, trained: Attribute | None = None
    ) -> tuple[Attribute, Column]:
        """A column as the given kind, or as the kind that it turns out to be.

        `trained` is what a model remembers of it.
        """
        had_commas = trained is not None and trained.spelling == ","
        is_read = isinstance(raw, Numbers) and not (had_commas and _has_typed_points(raw))
        if is_read and isinstance(raw, Numbers) and kind in (None, raw.kind):
            commas = raw.kind is Kind.NUMERIC and self.options.decimal == ","
            attribute, values = self._measured(raw.name, raw.kind, raw.values, "," * commas, "")
            ends = extremes(values) if trained and trained.unit else None
            if trained and ends and (fault := trained.unit_fault("", max(ends, key=abs))):
                raise self.table.error(None, fault)
            return attribute, values
        cells = raw.cells()
        texts = self.texts(cells)
        may_be_read = self.infers or (cells.numbers and cells.numbers >= {*texts} - {None})
        is_nominal = kind is Kind.NOMINAL or (kind is None and (cells.declared or not may_be_read))
        reading = None if is_nominal else self._text_column(cells, texts, trained).read(kind)
        if reading is None:
            return self._nominal(cells, texts)
        lookup = list(map(cast(Any, reading.values).get, texts, repeat(math.nan)))
        values, unit = looked_up(lookup, cells.codes, "d"), max(reading.units, default="")
        attribute, values = self._measured(raw.name, reading.kind, values, reading.spelling, unit)
        is_whole = not (attribute.missing or cells.declared)  # Then every text counts, and occurs.
        return evolve(attribute, range=reading.range if is_whole else None), values

    def is_text(self, cells: Cells) -> bool:
        notes = len(self.table.notes)
        reading = self._text_column(cells, self.texts(cells)).read(None)
        del self.table.notes[notes:]  # They come again when the column is read.
        return reading is None

    def texts(self, cells: Cells) -> list[str | None]:
        """A column's different texts, without the spaces around them. None is missing."""
        if cells.nested:
            cause = f"{cells.name!r} holds lists or the like"
            raise CellTypeError(f"{cause}, but each argument must be a string or a number")
        marks = {*self.options.missing, *(() if cells.declared else BLANKS)}
        if cells not in self._texts:
            texts = cells.texts if cells.declared else [t and t.strip() for t in cells.texts]
            if not marks.isdisjoint(texts):
                texts = [None if text in marks else text for text in texts]
            self._texts = {cells: list(texts)}
        return self._texts[cells]

    def _text_column(
        self, cells: Cells, texts: list[str | None], trained: Attribute | None = None
    ) -> TextColumn:
        options = self.options if self.infers else None
        return TextColumn(self.table, options, cells, texts, lambda: self._decimal_marks, trained)

    def _nominal(self, cells: Cells, texts: list[str | None]) -> tuple[Attribute, Column]:
        if self.infers and not cells.declared and any(map(means_no_number, filter(None, texts))):
            # Classes or codes that are written as numbers are numbers, among which NA is missing.
            others = list(filterfalse(means_no_number, filter(None, texts)))
            if others and all(read_number(text, ".") for text in others):
                texts = [None if text and means_no_number(text) else text for text in texts]
        codes: dict[str, int] = {}
        values: list[str] = []
        lookup = []
        for text in texts:
            code = MISSING if text is None else codes.setdefault(normal_form(text), len(codes))
            if text is not None and code == len(values):
                values.append(text)
            if len(values) > MAX_VALUES:
                cause = f"{cells.name!r} is over the limit of {MAX_VALUES:,} different values"
                advice = "leave it out" + " with --ignore" * self.infers
                raise self.table.error(None, f"{cause}; {advice}")
            lookup.append(code)
        marks, ordered = self.options.missing, cells.ordered
        attribute = Attribute(cells.name, Kind.NOMINAL, tuple(values), marks, is_ordered=ordered)
        return attribute, looked_up(lookup, cells.codes, "H")

    def _measured(
        self, name: str, kind: Kind, values: Column, spelling: str, unit: str
    ) -> tuple[Attribute, Column]:
        """Marks that are numbers are also kept in plain spelling, which the exports understand."""
        marks = self.options.missing
        if marks:
            numbers = Attribute(name, kind, (), marks, self.options.decimal or "").missing_numbers
            marks = tuple(dict.fromkeys([*marks, *map(as_text, numbers)]))
            values = without(numbers, values)
        return Attribute(name, kind, (), marks, spelling, unit=unit), values

    @cached_property
    def _decimal_marks(self) -> Collection[str]:
        """The marks that the table's unambiguous columns use."""
        marks = set()
        for raw in self.table.columns:
            if isinstance(raw, Numbers):
                marks.add("." if _has_typed_points(raw) else "")
            elif not raw.nested:
                marks.add(self._text_column(raw, self.texts(raw)).decimal_mark() or "")
        return marks - {""}


def _has_typed_points(raw: Numbers) -> bool:
    """Whether a library has read these numbers from text, and met decimal points in it."""
    return bool(raw.as_typed) and any(x % 1 > 0 for x in view(raw.values)[:_FIRST_ROWS])
