"""What ARFF, C4.5 and Orange files share: columns whose kinds are declared before the data."""

import math
from array import array
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.names import list_some
from leafrule_engine.data.spelling import read_date
from leafrule_engine.data.text import normal_form
from leafrule_engine.runtime.buffers import positions_of, take


@frozen
class Declaration:
    name: str
    kind: Kind = Kind.NOMINAL
    values: tuple[str, ...] | None = None  # None: a nominal column takes them from the data.
    most_values: int | None = None
    parse: Callable[[str], float] = float  # Raises ValueError for a bad number or date.
    unused: str | None = None
    is_ordered: bool = False
    is_weight: bool = False

    def apply(self, table: RawTable, cells: Cells) -> RawColumn:
        """Check a column against this declaration. Its texts are final, with None for missing."""
        if self.kind is not Kind.NOMINAL:
            numbers = take(self._numbers(table, cells), cells.codes)
            return Numbers(self.name, numbers, self.kind, unused=self.unused)
        known = [text for text in cells.texts if text is not None]
        values = tuple(dict.fromkeys(known)) if self.values is None else self.values
        if self.most_values is not None and len(values) > self.most_values:
            extra = cells.texts.index(values[self.most_values])
            raise self._error(
                table, cells, extra, f"is one more than the {self.most_values} declared"
            )
        if self.unused:
            return evolve(cells, unused=self.unused)
        places = {normal_form(value): place for place, value in enumerate(values)}
        lookup = array("i")
        for code, text in enumerate(cells.texts):
            if text is not None and normal_form(text) not in places:
                raise self._error(table, cells, code, f"is not among {list_some(values)}")
            lookup.append(len(values) if text is None else places[normal_form(text)])
        return Cells(
            self.name,
            [*values, None],
            take(lookup, cells.codes),
            declared=True,
            ordered=self.is_ordered,
        )

    def _numbers(self, table: RawTable, cells: Cells) -> "array[float]":
        numbers = array("d")
        for code, text in enumerate(cells.texts):
            try:
                if text and "_" in text and self.kind is Kind.NUMERIC:  # Python would take 1_000.
                    raise ValueError(text)
                numbers.append(math.nan if text is None else self.parse(text))
            except (ValueError, OverflowError):
                wanted = "a number" if self.kind is Kind.NUMERIC else "a date in the declared form"
                raise self._error(table, cells, code, f"is not {wanted}") from None
        return numbers

    def _error(self, table: RawTable, cells: Cells, code: int, fault: str) -> Exception:
        row = positions_of(code, cells.codes)[0]
        return table.error(row, f"{(cells.texts[code] or '')[:60]!r} in {self.name!r} {fault}")


def declare(
    table: RawTable, declarations: Sequence[Declaration | None], columns: Sequence[RawColumn]
) -> None:
    """Give a table these columns, each checked against its declaration if it has one."""
    table.declares_kinds, table.columns, table.places = True, [], None
    for declaration, column in zip(declarations, columns, strict=True):
        if declaration and isinstance(column, Cells):
            column = declaration.apply(table, column)
        if declaration and declaration.is_weight and isinstance(column, Numbers):
            table.weights = column.values
            table.target -= len(table.columns) < table.target
        else:
            table.columns.append(column)


def read_iso_date(text: str) -> float:
    found = read_date(text, "dmy") if text[:4].isdigit() else None
    if found is None:
        raise ValueError(text)
    return found[0]


def repeated(values: Sequence[str]) -> str | None:
    """A value that is listed twice, if there is one."""
    seen = set()
    for value in map(normal_form, values):
        if value in seen:
            return value
        seen.add(value)
    return None
