"""One row, given as a dict, A value is coded only when tested."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from example_class import Example, LeafruleError
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.names import match_name, nearest_name

Row = Mapping[str, object] | Example
_MISSPELT = 0.8  # How alike two names must be for one to be taken as a slip.


def cell_reader(attributes: Sequence[Attribute], row: Row) -> Callable[[int], float]:
    """The stored cell of each attribute, by its number. A value is coded only when asked for."""
    is_example = isinstance(row, Example)  # Its numbers may have had their signs read already.
    values: Any = row.values if isinstance(row, Example) else row
    if not isinstance(values, Mapping):
        if not hasattr(values, "keys"):
            raise LeafruleError(f"expected a row with names, not a {type(row).__name__}")
        values = {key: values[key] for key in values.keys()}  # noqa: SIM118 - it iterates values.

    def cell(number: int) -> float:
        attribute = attributes[number]
        name = attribute.name
        value = values[name] if name in values else _search(name, values, attributes)
        stored = attribute.encode(value)
        is_bare = attribute.unit and not is_example and not isinstance(value, str)
        if is_bare and (fault := attribute.unit_fault("", stored)):
            raise LeafruleError(fault)
        return stored

    return cell


def _search(name: str, row: Mapping[str, object], attributes: Sequence[Attribute]) -> object:
    """A name in another case will do. One that is left out is missing, unless it was misspelt."""
    known = {attribute.name for attribute in attributes}
    others = [key for key in row if isinstance(key, str) and key not in known]
    if (place := match_name(name, others)) is not None:
        return row[others[place]]
    if close := nearest_name(name, others, _MISSPELT):
        raise LeafruleError(f"the row has {close!r}, but the model tests {name!r}")
    return None
