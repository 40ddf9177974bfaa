"""A table that has been cut into cells, before anyone decides what they mean.

Every reader makes one of these. A column of text keeps each different text once, so deciding what
it means takes time for each different text, and none for each row.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import Any, Self

from attrs import define, evolve, field, frozen

from example_class import LeafruleError
from leafrule_engine.data.attribute import Attribute, Kind, kind_of
from leafrule_engine.data.example_set import Column
from leafrule_engine.data.text import as_number, as_text, plain
from leafrule_engine.data.vectors import dictionary_of, pick
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import take, tally

MAX_COLUMNS = 20_000
_CELLS_PER_BATCH = 20_000

Record = tuple[int, list[str]]  # The line on which a row starts, and its cells.


@frozen(eq=False)
class Cells:
    """A column of text."""

    name: str
    texts: Sequence[str | None]  # In order of first appearance or declaration. None is missing.
    codes: Column  # Each row's place in `texts`.
    declared: bool = False  # The format says that it is nominal, with exactly these values.
    unused: str | None = None  # Why the format says to leave it out.
    numbers: frozenset[str] = frozenset()  # Texts that the format held as numbers, among others.
    ordered: bool = False  # The declared values are in rising order.
    nested: bool = False  # Its cells are lists or the like, which cannot be read.

    def __len__(self) -> int:
        return len(self.codes)

    def counts(self, rows: Column | None = None) -> list[int]:
        """How often each text occurs, in all the rows or in some."""
        codes = self.codes if rows is None else take(self.codes, rows)
        return tally(take(array("i", range(len(self.texts))), codes), len(self.texts))

    def cells(self) -> Self:
        return self

    def select(self, rows: Column) -> Self:
        """Only these rows. Texts that no longer occur are forgotten."""
        if self.declared:
            return evolve(self, codes=take(self.codes, rows))
        used, codes = dictionary_of(memoryview(take(self.codes, rows)))
        return evolve(self, texts=[self.texts[code] for code in used], codes=codes)


@frozen(eq=False)
class Numbers:
    """A column that the format holds as numbers or dates, or that a library has parsed."""

    name: str
    values: Column
    kind: Kind = Kind.NUMERIC
    as_typed: Callable[[], Cells] | None = None  # Its text, if a double may not keep that.
    unused: str | None = None

    def __len__(self) -> int:
        return len(self.values)

    def cells(self) -> Cells:
        if self.as_typed:
            return evolve(self.as_typed(), name=self.name)
        values, codes = dictionary_of(x if x == x else None for x in memoryview(self.values))
        decode = Attribute(self.name, self.kind).decode
        return Cells(self.name, [x if x is None else as_text(decode(x)) for x in values], codes)

    def select(self, rows: Column) -> Self:
        whole = self.as_typed
        as_typed = (lambda: whole().select(rows)) if whole else None
        return evolve(self, values=take(self.values, rows), as_typed=as_typed)


RawColumn = Cells | Numbers


@define(eq=False)
class RawTable:
    origin: str
    columns: list[RawColumn]
    records: Callable[[], Iterator[Record]] | None = None  # Goes through a text file again.
    declares_kinds: bool = False
    decimal_hint: str | None = "."  # What the separator suggests: CSV with semicolons has commas.
    target: int = -1
    weights: Column | None = None
    notes: list[str] = field(factory=list)
    first_row: int = 1  # The number of the first row, where there are no lines to count.
    rows: Column | None = None  # The records that were kept, if some were dropped.
    places: list[int] | None = None  # Where the columns stand in a record, if it is as typed.

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def error(self, row: int | None, cause: str) -> LeafruleError:
        if row is None:
            return LeafruleError(f"{self.origin}: {cause}")
        row = row if self.rows is None else self.rows[row]
        if self.records is None:
            return LeafruleError(f"{self.origin}, row {row + self.first_row}: {cause}")
        line, _ = next(islice(self.records(), row, None))
        return LeafruleError(f"{self.origin}, line {line}: {cause}")

    def typed_rows(self) -> Iterator[Sequence[str]]:
        """Each row's cells as they were typed."""
        is_all_text = all(isinstance(column, Cells) for column in self.columns)
        if is_all_text or self.records is None or self.places is None:
            texts = (_each_text(column.cells()) for column in self.columns)
            return zip(*texts, strict=True)
        rows = (cells for _, cells in self.records())
        if self.rows is not None:
            kept = set(self.rows)
            rows = (cells for row, cells in enumerate(rows) if row in kept)
        places, width = self.places, len(self.places)
        if places == list(range(width)):
            return (cells[:width] for cells in rows)
        return ([cells[place] for place in places] for cells in rows)


def _each_text(column: Cells) -> Iterator[str]:
    texts = [text or "" for text in column.texts]
    return map(texts.__getitem__, memoryview(column.codes))


def collect(names: Sequence[str], records: Iterator[Record], size: int) -> list[Cells]:
    """Turn records, one cell for each name, into columns. `size` is the file's, for progress."""
    places: list[dict[str, int]] = [defaultdict(count().__next__) for _ in names]
    codes, done = [array("i") for _ in names], 0
    while batch := [cells for _, cells in islice(records, 20 + _CELLS_PER_BATCH // len(names))]:
        for column, known, cells in zip(codes, places, zip(*batch, strict=True), strict=True):
            column += pick(known, cells, "i")
        done += len(batch) * (len(names) + sum(map(len, batch[0])))
        progress.report("reading", done / (size + 1))
    return [Cells(*parts) for parts in zip(names, map(list, places), codes, strict=True)]


def from_objects(name: str, objects: Sequence[object], codes: Column) -> RawColumn:
    """A column of Python objects: `objects[code]` for each code."""
    try:
        values = list(map(plain, objects))
    except LeafruleError:
        return nested_column(name, len(codes))

    def cells() -> Cells:
        numbers = frozenset(as_text(each) for each in values if isinstance(each, int | float))
        texts = [None if value is None else as_text(value) for value in values]
        return Cells(name, texts, codes, numbers=numbers)

    if (kind := kind_of(values)) is Kind.NOMINAL:
        return cells()
    are_whole = all(value is None or type(value) is int for value in values)
    numbers = take(array("d", map(as_number, values)), codes)
    return Numbers(name, numbers, kind, cells if are_whole else None)


def objects_column(name: str, objects: Sequence[Any]) -> RawColumn:
    """As keys, True and 1 would be one value, and so would a float32 and its long decimal."""
    try:
        keys = objects if {*map(type, objects)} <= {str, int, float} else map(plain, objects)
        return from_objects(name, *dictionary_of(keys))
    except LeafruleError:
        return nested_column(name, len(objects))


def nested_column(name: str, rows: int) -> Cells:
    codes = array("i", [0]) * rows
    return Cells(name, [None], codes, unused="it holds lists or the like", nested=True)


def check_width(origin: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise LeafruleError(f"{origin}: {columns:,} columns is over the limit of {MAX_COLUMNS:,}")
