"""Weka's ARFF, read as Weka 3.8 reads it.

A token that was quoted is kept with one leading apostrophe, which no bare token can have. That
tells a quoted '?' or '{' from a bare one.
"""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from itertools import islice

from attrs import evolve

from leafrule.reading.formats.declared import Declaration, repeated
from leafrule.reading.formats.large import cut_large
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable, Record, check_width, collect
from leafrule.reading.source import Source
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.text import milliseconds

_TOKEN = re.compile(
    r"""'((?:[^'\\\n]|\\.)*)'?|"((?:[^"\\\n]|\\.)*)"?|(%.*)|([{}]|[^\x00-\x20,'"{}%]+)"""
)
_NOT_PLAIN = re.compile(r"""[^\t\n -~]|['"{}%]""")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_DATE_FIELDS = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"}
_DATE_FIELDS |= {"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_DATE_FIELDS |= {"E": "%a", "EEEE": "%A", "Z": "%z", "X": "%z", "z": "%Z"}
_EPOCH = "(the start of 1970)"  # The date that a sparse row leaves out, in any pattern.
_DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"


def read_arff(source: Source, options: ReadOptions) -> RawTable:
    declarations, data_line = _header(source)
    records = partial(_rows, source, data_line, declarations)
    table = RawTable(source.name, [], records, declares_kinds=True)
    columns = (
        _cut_as_csv(source, data_line, declarations, records, options) if source.is_large else None
    )
    if columns is None:
        names = [declaration.name for declaration in declarations]
        *cut, weights = collect([*names, "the row's weight"], records(), source.size)
        columns = list(cut)
        if weights.texts != ["1"] and len(weights):
            table.weights = _checked(table, Declaration(weights.name, Kind.NUMERIC), weights).values  # type: ignore[union-attr]
    table.columns = [_checked(table, *pair) for pair in zip(declarations, columns, strict=True)]
    return table


def _checked(table: RawTable, declaration: Declaration, column: RawColumn) -> RawColumn:
    if isinstance(column, Numbers):
        return column
    texts = [None if token in ("?", None) else _text(token or "") for token in column.texts]
    return declaration.apply(table, evolve(column, texts=texts))


def _cut_as_csv(
    source: Source,
    data_line: int,
    declarations: list[Declaration],
    records: Callable[[], Iterator[Record]],
    options: ReadOptions,
) -> list[RawColumn] | None:
    """Dense rows with one token between commas are plain CSV."""
    names = [declaration.name for declaration in declarations]
    numeric = [declaration.kind is Kind.NUMERIC for declaration in declarations]
    sample = [cells for _, cells in islice(records(), 1)]
    columns = cut_large(source, data_line, ",", names, sample, options, numeric) or []
    for place, column in enumerate(columns):
        if isinstance(column, Cells):
            tokens = [
                _tokens(f"{text},.") for text in column.texts
            ]  # An open quote eats the point.
            if any(len(each) != 2 or each[0] in "{}" for each in tokens):
                return None
            columns[place] = evolve(column, texts=[each[0] for each in tokens])
    return columns or None


def _tokens(line: str) -> list[str]:
    if not _NOT_PLAIN.search(line):
        return line.replace(",", " ").split()
    return [
        bare or "'" + _unescape(single or double)
        for single, double, comment, bare in _TOKEN.findall(line)
        if not comment
    ]


def _unescape(text: str) -> str:
    def meaning(found: re.Match[str]) -> str:
        return chr(int(found[1], 8)) if found[1] else _ESCAPES.get(found[2], found[2])

    return re.sub(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))", meaning, text) if "\\" in text else text


def _text(token: str) -> str:
    return token.removeprefix("'")


def _header(source: Source) -> tuple[list[Declaration], int]:
    """The declarations, and the number of the @data line."""
    declarations: list[Declaration] = []
    for number, line in enumerate(source.lines(), 1):
        keyword, *rest = _tokens(line) or [""]
        if keyword.lower() == "@attribute" and len(rest) >= 2:
            try:
                declarations.append(_declaration(_text(rest[0]), rest[1:]))
            except ValueError as error:
                raise source.error(number, f"attribute {_text(rest[0])!r} {error}") from None
            check_width(source.name, len(declarations))
        elif keyword.lower() == "@data" and declarations:
            return declarations, number
        elif keyword and (keyword.lower() != "@relation" or declarations):
            wanted = "'@attribute NAME TYPE'" + " or '@data'" * bool(declarations)
            raise source.error(number, f"expected {wanted}, not {line.strip()[:60]!r}")
    raise source.error(None, "there is no @data line" if declarations else "the file is empty")


def _declaration(name: str, tokens: list[str]) -> Declaration:
    kind = tokens[0].lower()
    if kind == "{":
        if "}" not in tokens:
            raise ValueError("has a list of values that does not end on its line")
        values = tuple(map(_text, tokens[1 : tokens.index("}")]))
        if (twice := repeated(values)) is not None:
            raise ValueError(f"lists {twice!r} twice")
        return Declaration(name, values=values)
    if kind in ("numeric", "real", "integer"):
        return Declaration(name, Kind.NUMERIC, parse=_java_number)
    if kind == "string":
        return Declaration(name, unused="it is a string attribute")
    if kind == "date":
        pattern = _text(tokens[1]) if tokens[1:] and tokens[1] != "{" else _DEFAULT_DATE
        return Declaration(name, Kind.DATE, parse=partial(_read_date, _strptime_format(pattern)))
    if kind == "relational":
        raise ValueError("is relational, which leafrule does not read")
    raise ValueError(f"has the unknown type {_text(tokens[0])!r}")


def _java_number(text: str) -> float:
    """Java lets a number end in f or d."""
    return float(text[:-1] if text[-1:] in "fFdD" and text[-2:-1].isdigit() else text)


def _strptime_format(pattern: str) -> str:
    """Translate one of Java's SimpleDateFormat patterns."""

    def translate(found: re.Match[str]) -> str:
        if not found[2]:
            literal = found[0] if found[1] is None else found[1] or "'"
            return literal.replace("%", "%%")
        field = _DATE_FIELDS.get(found[0][:4]) or _DATE_FIELDS.get(found[2])
        if field is None or field in used:
            raise ValueError(f"has {found[0]!r} in its date pattern, which leafrule does not read")
        used.add(field)
        return field

    used: set[str] = set()
    return re.sub(r"'([^']*)'|([A-Za-z])\2*|%", translate, pattern)


def _read_date(form: str, text: str) -> float:
    if text == _EPOCH:
        return 0.0
    moment = datetime.strptime(text, form)
    if "%y" in form:  # Java puts a two-digit year within 80 years before now and 20 after.
        first = datetime.now().year - 80
        moment = moment.replace(year=first + (moment.year - first) % 100)
    return milliseconds(moment)


def _rows(source: Source, data_line: int, declarations: list[Declaration]) -> Iterator[Record]:
    """Each row's tokens, followed by its weight."""
    width = len(declarations)
    zeros = [_zero(declaration) for declaration in declarations]
    for number, line in islice(enumerate(source.lines(), 1), data_line, None):
        if not (tokens := _tokens(line)):
            continue
        weight = "1"
        if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
            weight, tokens = tokens[-2], tokens[:-3]
        if tokens[0] == "{":
            tokens = _dense(source, number, tokens, zeros)
        elif len(tokens) != width:
            raise source.error(number, f"{len(tokens)} values, but the header declares {width}")
        tokens.append(weight)
        yield number, tokens


def _zero(declaration: Declaration) -> str:
    """What a sparse row means by leaving a value out."""
    if declaration.kind is not Kind.NOMINAL:
        return "0" if declaration.kind is Kind.NUMERIC else "'" + _EPOCH
    return "'" + declaration.values[0] if declaration.values else "?"


def _dense(source: Source, line: int, tokens: list[str], zeros: list[str]) -> list[str]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise source.error(line, "a sparse row must be like {1 x, 4 2.5}")
    row, last = zeros.copy(), -1
    for index, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and last < int(index) < len(row)):
            cause = f"the index {index[:20]!r} is out of order, or not from 0 to {len(row) - 1}"
            raise source.error(line, cause)
        last = int(index)
        row[last] = value
    return row
