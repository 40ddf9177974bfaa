"""What a user can tell the readers."""

import csv
from collections.abc import Iterable, Mapping
from os import PathLike

from attrs import field, frozen

from leafrule_engine.data.text import as_text
from leafrule_engine.options import require

_MOST_SKIPPED = 1_000_000


def _texts(given: str | int | Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | int | float) else given))


def _name(given: str | int | None) -> str | None:
    return None if given is None else str(given)


def _orders(given: Mapping[str, Iterable[object]] | Iterable[str]) -> dict[str, tuple[str, ...]]:
    """A dict of lists, or the command line's NAME=low,medium,high."""
    if not isinstance(given, Mapping):
        pairs = (each.partition("=") for each in _texts(given))
        given = {name: listed for name, _, listed in pairs}
    orders = {}
    for name, listed in given.items():
        if isinstance(listed, str):
            listed = map(
                str.strip,
                next(csv.reader([" ".join(listed.splitlines())], skipinitialspace=True), []),
            )
        orders[str(name)] = values = tuple(map(as_text, listed))
        wanted = "two or more different values in rising order, as in size=low,medium,high"
        require(len({*values} - {""}) == len(values) > 1, f"ordered {name!r}", values, wanted)
    return orders


@frozen(kw_only=True)
class ReadOptions:
    """A column is given by its name, or by its position, counted from 1."""

    target: str | None = field(default=None, converter=_name)  # None: as declared, or the last.
    weight: str | None = field(default=None, converter=_name)
    ignore: tuple[str, ...] = field(default=(), converter=_texts)
    nominal: tuple[str, ...] = field(default=(), converter=_texts)
    numeric: tuple[str, ...] = field(default=(), converter=_texts)
    ordered: dict[str, tuple[str, ...]] = field(default=(), converter=_orders)
    missing: tuple[str, ...] = field(default=(), converter=_texts)
    encoding: str = "utf-8"
    skip: int = 0  # Lines, or a sheet's rows, above the table.
    header: bool | None = None  # None: there is one, but say so if it looks like data.
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None
    names: str | PathLike[str] | None = None  # A C4.5 names file, if it is not beside the data.
    allow_blank: bool = False  # Whether a column that a model tests may be blank throughout.

    def __attrs_post_init__(self) -> None:
        require(self.decimal in (None, ".", ","), "decimal", self.decimal, "'.' or ','")
        require(self.dates in (None, "dmy", "mdy"), "dates", self.dates, "dmy or mdy")
        is_count = isinstance(self.skip, int) and 0 <= self.skip <= _MOST_SKIPPED
        require(is_count, "skip", self.skip, f"from 0 to {_MOST_SKIPPED:,} lines")
