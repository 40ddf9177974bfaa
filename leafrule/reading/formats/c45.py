"""C4.5's pair of files: `.names` declares the columns, and `.data` or `.test` holds the rows."""

import math
import re
from array import array
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from attrs import evolve

from example_class import LeafruleError
from leafrule.reading.formats.declared import Declaration, declare, read_iso_date, repeated
from leafrule.reading.raw import Cells, RawTable, Record, check_width, collect
from leafrule.reading.source import Source
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.names import find_name

_TOKEN = r"((?:\\.|[^,|.\\{colon}]|\.(?![\s|]|$))*+)([,.{colon}]|\|.*|\\?$)"
_WITH_COLONS = re.compile(_TOKEN.format(colon=":"))
_WITHOUT_COLONS = re.compile(_TOKEN.format(colon=""))  # For C5.0's data.
_NOT_PLAIN = re.compile(r"[\\|:\t]|\.\s|\.$|  ")
_NOT_APPLICABLE = "N/A"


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
    declarations, target, is_c50 = _declarations(names)
    has_colons = is_c50 or any(each.parse in (_seconds, read_iso_date) for each in declarations)
    rows = partial(_rows, source, len(declarations), has_colons)
    has_header = _is_header(next(rows(), (0, []))[1], declarations)
    table = RawTable(source.name, [], lambda: islice(rows(), has_header, None), target=target)
    table.notes += ["skipped the row of names"] * has_header
    cut = collect(
        [each.name for each in declarations], islice(rows(), has_header, None), source.size
    )
    declare(
        table, list(map(_fitted, declarations, cut)), list(map(_final_texts, declarations, cut))
    )
    if table.weights is not None:
        # C5.0 takes a weight relative to their mean, and any but a positive one for the mean.
        weights = memoryview(table.weights).tolist()
        positive = [weight for weight in weights if weight > 0] or [1]
        mean = sum(positive) / len(positive)
        table.weights = array("d", (weight / mean if weight > 0 else 1 for weight in weights))
    return table


def _is_header(row: list[str], declarations: list[Declaration]) -> bool:
    """The attributes' names, which are not all values as well. The class has no name to match."""
    pairs = list(zip(row, declarations, strict=False))
    are_names = all(text.casefold() == each.name.casefold() for text, each in pairs[:-1])
    return are_names and any(each.values and text not in each.values for text, each in pairs)


def _fitted(declaration: Declaration, cells: Cells) -> Declaration:
    """C5.0 lets any nominal attribute be N/A without declaring it. It has no place in an order."""
    values, most = declaration.values, declaration.most_values
    if _NOT_APPLICABLE not in cells.texts or declaration.is_ordered:
        return declaration
    values = values and tuple(dict.fromkeys((*values, _NOT_APPLICABLE)))
    return evolve(declaration, values=values, most_values=most and most + 1)


def _final_texts(declaration: Declaration, cells: Cells) -> Cells:
    is_value = declaration.kind is Kind.NOMINAL and not declaration.is_ordered
    is_value = is_value or _NOT_APPLICABLE in (declaration.values or ())
    marks = ("?",) if is_value else ("?", _NOT_APPLICABLE)
    return evolve(cells, texts=[None if text in marks else text for text in cells.texts])


def _tokens(line: str, pattern: re.Pattern[str] = _WITH_COLONS) -> list[tuple[str, str]]:
    """Each token, with the comma or colon that ends it, or with "" if something else does."""
    tokens = []
    for raw, ending in pattern.findall(line.rstrip()):
        text = re.sub(r"\\(.)", r"\1", " ".join(raw.split()))
        if text or ending in (",", ":"):
            tokens.append((text, ending if ending in (",", ":") else ""))
    return tokens


def _rows(source: Source, width: int, has_colons: bool) -> Iterator[Record]:
    """Tokens are simply counted, so a row may span lines. It may not begin in the middle of one."""
    waiting: list[str] = []
    first = 0
    for number, line in enumerate(source.lines(), 1):
        first = first if waiting else number
        if _NOT_PLAIN.search(line):
            tokens = [
                text for text, _ in _tokens(line, _WITHOUT_COLONS if has_colons else _WITH_COLONS)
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


def _declarations(names: Source) -> tuple[list[Declaration], int, bool]:
    """The columns in the data's order, the class's place among them, and whether this is C5.0."""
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
        if name.lower() in ("attributes included", "attributes excluded"):
            try:
                declarations = _restricted(
                    declarations, "included" in name.lower(), values, classes
                )
            except LeafruleError as error:
                raise names.error(number, str(error)) from None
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
        return declarations, declared.index(classes[0]), True
    if (twice := repeated(classes)) is not None:
        raise names.error(line, f"the class {twice!r} is listed twice")
    target = "Class"
    while target in declared:
        target += "'"
    return [*declarations, Declaration(target, values=tuple(classes))], len(declarations), False


def _restricted(
    declarations: list[Declaration], included: bool, listed: list[str], classes: list[str]
) -> list[Declaration]:
    declared = [each.name for each in declarations]
    places = {find_name(name, declared, "attribute") for name in listed}
    return [
        each
        if (place in places) == included or [each.name] == classes
        else Declaration(each.name, unused="the names file excludes it")
        for place, each in enumerate(declarations)
    ]


def _declaration(name: str, values: list[str]) -> Declaration | None:
    if len(values) > 1:
        first, is_ordered = re.subn(r"(?i)^\[ordered\] *", "", values[0])
        return Declaration(name, values=(first, *values[1:]), is_ordered=bool(is_ordered))
    if found := re.fullmatch(r"(?i)discrete ([2-9]|[1-9][0-9]{1,8})", values[0]):
        return Declaration(name, most_values=int(found[1]))
    return {
        "continuous": Declaration(name, Kind.NUMERIC, is_weight=name.lower() == "case weight"),
        "time": Declaration(name, Kind.NUMERIC, parse=_seconds),
        "date": Declaration(name, Kind.DATE, parse=read_iso_date),
        "timestamp": Declaration(name, Kind.DATE, parse=read_iso_date),
        "ignore": Declaration(name, unused="the names file says to ignore it"),
        "label": Declaration(name, unused="it is a label"),
    }.get(values[0].lower())


def _seconds(text: str) -> float:
    """A time of day, as the seconds since midnight."""
    return math.floor(read_iso_date(f"1970-01-01 {text}")) / 1000
