"""One row, given as a dict, in the form that the kernels read. A value is coded only when tested."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from attrs import frozen

from example_class import Example, LeafruleError
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.names import match_name, nearest_name
from leafrule_engine.routing import Columns

Row = Mapping[str, object] | Example
_MISSPELT = 0.8  # How alike two names must be for one to be taken as a slip.


@frozen
class _Cells:
    attributes: Sequence[Attribute]
    row: Mapping[str, object]

    def __getitem__(self, number: int) -> tuple[float]:
        attribute = self.attributes[number]
        name = attribute.name
        return (attribute.encode(self.row[name] if name in self.row else self._search(name)),)

    def _search(self, name: str) -> object:
        """A name in another case will do. One that is left out is missing, unless it was misspelt."""
        known = {attribute.name for attribute in self.attributes}
        others = [key for key in self.row if isinstance(key, str) and key not in known]
        if (place := match_name(name, others)) is not None:
            return self.row[others[place]]
        if close := nearest_name(name, others, _MISSPELT):
            raise LeafruleError(f"the row has {close!r}, but the model tests {name!r}")
        return None


@frozen
class _Kinds:
    attributes: Sequence[Attribute]

    def __getitem__(self, number: int) -> bool:
        return self.attributes[number].is_nominal


def one_row(attributes: Sequence[Attribute], row: Row) -> Columns:
    """Columns with a single row, number 0, for uncompiled helpers."""
    cells = cast(Any, _Cells(attributes, row.values if isinstance(row, Example) else row))
    return Columns(cast(Any, _Kinds(attributes)), cells, cells)
