"""Orange's header of three rows: names, then types, then roles."""

import re
from collections.abc import Sequence

from attrs import evolve

from leafrule.reading.formats.declared import Declaration, declare, read_iso_date
from leafrule.reading.raw import RawTable, Record
from leafrule_engine.data.attribute import Kind

_TYPE = r"c|d|s|t|continuous|discrete|string|text|time|.* .*|"
_ROLE = r"((c|m|i|w|class|meta|ignore|weight|\S+=\S*)( +|$))*"
_MISSING = ("", "?", "~", ".", "nan", "NA")


def has_orange_header(head: Sequence[Record], suffix: str) -> bool:
    """Outside a .tab file, initials alone could as well be data."""
    types, roles = (
        [[cell.strip() for cell in cells] for _, cells in head[1:3]] if head[2:] else ([], [])
    )
    plainly = {"discrete", "continuous", *(["d", "c"] if suffix == ".tab" else [])}
    return (
        ("class" in roles or not plainly.isdisjoint(types))
        and all(re.fullmatch(_TYPE, cell) for cell in types)
        and all(re.fullmatch(_ROLE, cell) for cell in roles)
    )


def header_length(head: Sequence[Record]) -> int:
    """A blank third line says that no column has a role, unless the roles come after it."""
    for place, (_, cells) in enumerate(head[2:], 2):
        if filled := [cell.strip() for cell in cells if cell.strip()]:
            are_roles = "class" in filled and all(re.fullmatch(_ROLE, cell) for cell in filled)
            return place + 1 if are_roles else 3
    return 3


def apply_orange_header(table: RawTable, head: Sequence[Record]) -> None:
    rows = head[1], head[header_length(head) - 1]
    types, roles = ([*cells, *[""] * len(table.columns)] for _, cells in rows)
    declarations, columns = [], []
    for place, raw in enumerate(table.columns):
        initials = {role[0] for role in roles[place].split() if "=" not in role}
        declarations.append(_declaration(raw.name, types[place].strip(), initials))
        table.target = place if "c" in initials and table.target < 0 else table.target
        if "c" in initials and table.target != place:
            declarations[-1] = Declaration(raw.name, unused="it is a second class")
        cells = raw.cells()
        texts = [(text or "").strip() for text in cells.texts]
        columns.append(evolve(cells, texts=[None if t in _MISSING else t for t in texts]))
    declare(table, declarations, columns)


def _declaration(name: str, type_: str, roles: set[str]) -> Declaration | None:
    if "w" in roles:
        return Declaration(name, Kind.NUMERIC, is_weight=True)
    if roles & {"m", "i"} or type_ in ("s", "string", "text"):
        return Declaration(name, unused="the header does not count it as an attribute")
    if " " in type_:
        values = (value.replace("\\ ", " ") for value in re.split(r"(?<!\\) +", type_))
        return Declaration(name, values=tuple(dict.fromkeys(values)))
    kinds = {
        "c": Declaration(name, Kind.NUMERIC),
        "d": Declaration(name),
        "t": Declaration(name, Kind.DATE, parse=read_iso_date),
    }
    return kinds.get(type_[:1])
