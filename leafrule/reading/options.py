"""What a user can tell the readers."""

from collections.abc import Iterable
from os import PathLike

from attrs import field, frozen

from leafrule_engine.settings import require


def _texts(given: str | Iterable[object]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))


@frozen(kw_only=True)
class ReadOptions:
    target: str | None = None  # None: the declared class, or else the last column.
    weight: str | None = None
    ignore: tuple[str, ...] = field(default=(), converter=_texts)
    nominal: tuple[str, ...] = field(default=(), converter=_texts)
    numeric: tuple[str, ...] = field(default=(), converter=_texts)
    missing: tuple[str, ...] = field(default=(), converter=_texts)
    encoding: str = "utf-8"
    header: bool | None = None  # None: there is one, but say so if it looks like data.
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None
    names: str | PathLike[str] | None = None  # A C4.5 names file, if it is not beside the data.

    def __attrs_post_init__(self) -> None:
        require(self.decimal in (None, ".", ","), "decimal", self.decimal, "'.' or ','")
        require(self.dates in (None, "dmy", "mdy"), "dates", self.dates, "dmy or mdy")
