"""C4.5's pair of files: `.names` declares the columns, and `.data` or `.test` holds the rows."""

import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from attrs import evolve

from leafrule.reading.formats.declared import Declaration, repeated
from leafrule.reading.raw import Cells, Numbers, RawTable, Record, check_width, collect
from leafrule.reading.source import Source
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.spelling import read_date

_TOKEN = r"((?:\\.|[^,|.\\{colon}]|\.(?![\s|]|$))*+)([,.{colon}]|\|.*|\\?$)"
_WITH_COLONS = re.compile(_TOKEN.format(colon=":"))
_WITHOUT_COLONS = re.compile(_TOKEN.format(colon=""))  # For C5.0's times.
_NOT_PLAIN = re.compile(r"[\\|:\t]|\.\s|\.$|  ")
_NOT_APPLICABLE = "N/A"
_WEIGHT = "case weight"


def sibling(data: Path, suffix: str) -> Path | None:
    """`golf.names` for `golf.data`, and also for `golf.train-0.data`. Case does not matter."""
    stem = data.name.rsplit(".", 2 if data.suffix.lower() == ".gz" else 1)[0]
    while stem:
        for ending in (suffix, suffix.upper(), suffix.title(), f"{suffix}.gz"):
            if (path := data.with_name(stem + ending)).is_file():
                return path
        stem = stem.rpartition(".")[0]
    return None


def read_c45(names: Source, source: Source) -> RawTable:
    declarations, target = _declarations(names)
    has_times = any(each.parse in (_seconds, _date) for each in declarations)
    records = partial(_rows, source, len(declarations), has_times)
    table = RawTable(source.name, [], records, declares_kinds=True, target=target)
    columns = collect([each.name for each in declarations], records(), source.size)
    for declaration, cells in zip(declarations, columns, strict=True):
        column = _fitted(declaration, cells).apply(table, _final_texts(declaration, cells))
        if isinstance(column, Numbers) and column.name == _WEIGHT:
            table.weights = column.values
            table.target -= len(table.columns) < target
        else:
            table.columns.append(column)
    return table


def _fitted(declaration: Declaration, cells: Cells) -> Declaration:
    """C5.0 lets any nominal attribute be N/A without declaring it."""
    values = declaration.values
    if values and _NOT_APPLICABLE in cells.texts and _NOT_APPLICABLE not in values:
        return evolve(declaration, values=(*values, _NOT_APPLICABLE))
    return declaration


def _final_texts(declaration: Declaration, cells: Cells) -> Cells:
    gaps = ("?",) if declaration.kind is Kind.NOMINAL else ("?", _NOT_APPLICABLE)
    return evolve(cells, texts=[None if text in gaps else text for text in cells.texts])


def _tokens(line: str, pattern: re.Pattern[str] = _WITH_COLONS) -> list[tuple[str, str]]:
    """Each token, with the comma or colon that ends it, or with "" if something else does."""
    tokens = []
    for raw, ending in pattern.findall(line.rstrip()):
        text = re.sub(r"\\(.)", r"\1", " ".join(raw.split()))
        if text or ending in (",", ":"):
            tokens.append((text, ending if ending in (",", ":") else ""))
    return tokens


def _rows(source: Source, width: int, has_times: bool) -> Iterator[Record]:
    """Tokens are simply counted, so a row may span lines. It may not begin in the middle of one."""
    waiting: list[str] = []
    first = 0
    for number, line in enumerate(source.lines(), 1):
        first = first if waiting else number
        if _NOT_PLAIN.search(line):
            tokens = [
                text for text, _ in _tokens(line, _WITHOUT_COLONS if has_times else _WITH_COLONS)
            ]
        else:
            tokens = [text.strip() for text in line.split(",")]
            tokens = tokens if tokens[-1] else tokens[:-1]
        had = len(waiting)
        waiting += tokens
        if len(waiting) > width and len(waiting) % width:
            raise source.error(first, f"{had or len(waiting)} values, but {width} are declared")
        while len(waiting) >= width:
            yield first, waiting[:width]
            del waiting[:width]
    if waiting:
        raise source.error(first, f"{len(waiting)} values, but {width} are declared")


def _entries(names: Source) -> Iterator[tuple[int, str | None, list[str]]]:
    """Each entry's line, its name if it has one, and its list."""
    name: str | None = None
    values: list[str] = []
    first = 0
    for number, line in enumerate(names.lines(), 1):
        if ":=" in line.partition("|")[0]:
            formula = line.partition(":=")[0].strip()
            raise names.error(number, f"{formula!r} is a formula, which leafrule does not read")
        for text, ending in _tokens(line):
            first = number if name is None and not values else first
            if ending == ":" and name is None and not values:
                name = text
                continue
            values.append(text)
            if ending == ":" or not text:
                raise names.error(number, "this is not a C4.5 declaration such as 'name: a, b.'")
            if not ending:
                yield first, name, values
                name, values = None, []
    if name is not None or values:
        raise names.error(first, "this entry never ends")


def _declarations(names: Source) -> tuple[list[Declaration], int]:
    """The columns in the data's order, and the class's place among them."""
    entries = _entries(names)
    line, name, classes = next(entries, (None, None, []))
    if name is not None:
        raise names.error(
            line, f"expected the classes; leafrule does not cut {name!r} at thresholds"
        )
    declarations: list[Declaration] = []
    for number, name, values in entries:
        if name is None:
            raise names.error(number, f"expected 'name: ...' as in C4.5, not {values[0][:60]!r}")
        if name in ("attributes included", "attributes excluded"):
            declarations = _restricted(declarations, name.endswith("included"), {*values}, classes)
        elif (twice := repeated(values)) is not None:
            raise names.error(number, f"{name!r} lists {twice!r} twice")
        elif declaration := _declaration(name, values):
            declarations.append(declaration)
        else:
            raise names.error(number, f"{name!r} has the unknown type {values[0][:60]!r}")
        check_width(names.name, len(declarations))
    if not declarations:
        raise names.error(None, "no attribute is declared, so this is not a C4.5 names file")
    declared = [declaration.name for declaration in declarations]
    if len(classes) == 1:
        if classes[0] not in declared:
            raise names.error(line, f"the target {classes[0][:60]!r} is not declared")
        return declarations, declared.index(classes[0])
    if (twice := repeated(classes)) is not None:
        raise names.error(line, f"the class {twice!r} is listed twice")
    target = "Class"
    while target in declared:
        target += "'"
    return [*declarations, Declaration(target, values=tuple(classes))], len(declarations)


def _restricted(
    declarations: list[Declaration], included: bool, listed: set[str], classes: list[str]
) -> list[Declaration]:
    return [
        each
        if (each.name in listed) == included or [each.name] == classes or each.name == _WEIGHT
        else Declaration(each.name, unused="the names file excludes it")
        for each in declarations
    ]


def _declaration(name: str, values: list[str]) -> Declaration | None:
    if len(values) > 1:
        return Declaration(name, values=(values[0].removeprefix("[ordered]").strip(), *values[1:]))
    if found := re.fullmatch(r"discrete ([2-9]|[1-9][0-9]{1,8})", values[0]):
        return Declaration(name, most_values=int(found[1]))
    return {
        "continuous": Declaration(name, Kind.NUMERIC),
        "time": Declaration(name, Kind.NUMERIC, parse=_seconds),
        "date": Declaration(name, Kind.DATE, parse=_date),
        "timestamp": Declaration(name, Kind.DATE, parse=_date),
        "ignore": Declaration(name, unused="the names file says to ignore it"),
        "label": Declaration(name, unused="it is a label"),
    }.get(values[0].lower())


def _date(text: str) -> float:
    found = read_date(text, "dmy") if text[:4].isdigit() else None
    if found is None:
        raise ValueError(text)
    return found[0]


def _seconds(text: str) -> float:
    """A time of day, as the seconds since midnight."""
    return math.floor(_date(f"1970-01-01 {text}")) / 1000
