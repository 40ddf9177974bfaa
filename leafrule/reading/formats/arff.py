"""Weka's ARFF, read as Weka 3.8 reads it, and KEEL's form of it.

A token that was quoted is kept with one leading apostrophe, which no bare token can have. That
tells a quoted '?' or '{' from a bare one.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from attrs import evolve

from example_class import LeafruleError
from leafrule.reading.formats.declared import Declaration, declare, repeated
from leafrule.reading.formats.large import cut_large
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable, Record, check_width, collect
from leafrule.reading.source import Source
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.names import find_name

_TOKEN = re.compile(
    r"""'((?:[^'\\\n]|\\.)*)'?|"((?:[^"\\\n]|\\.)*)"?|(%.*)|([{}]|[^\x00-\x20,'"{}%]+)"""
)
_NOT_PLAIN = re.compile(r"""[^\t\n -~]|['"{}%]""")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_MAX_SPARSE_CELLS = 100_000_000  # They are stored like any others.
_EPOCH = "(the start of 1970)"  # The date that a sparse row leaves out, in any pattern.
_DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"


def read_arff(source: Source, options: ReadOptions) -> RawTable:
    declarations, target, data_line = _header(source)
    records = partial(_rows, source, data_line, declarations)
    table = RawTable(source.name, [], records, target=target)
    columns = (
        _cut_as_csv(source, data_line, declarations, records, options) if source.is_large else None
    )
    weight = Declaration("the row's weight", Kind.NUMERIC, is_weight=True)
    if columns is None:
        *cut, weights = collect(
            [each.name for each in (*declarations, weight)], records(), source.size
        )
        columns = [*cut, weights] if weights.texts != ["1"] and len(weights) else [*cut]
    declare(table, [*declarations, weight][: len(columns)], list(map(_final_texts, columns)))
    return table


def _final_texts(column: RawColumn) -> RawColumn:
    """KEEL writes <null> for a missing value."""
    if isinstance(column, Numbers):
        return column
    texts = [None if token in ("?", "<null>") else _text(token or "") for token in column.texts]
    return evolve(column, texts=texts)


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
    sample = [cells for line, cells in islice(records(), 1) if line > data_line]
    columns = cut_large(source, data_line, ",", names, sample, options, numeric) or []
    for place, column in enumerate(columns):
        if isinstance(column, Cells):
            tokens = [
                _tokens(f"{text},.") for text in column.texts
            ]  # An open quote eats the point.
            if any(len(each) != 2 or each[0] in "{}" for each in tokens):
                return None
            columns[place] = evolve(column, texts=[each[0] for each in tokens])
    return [evolve(c, unused=d.unused) for c, d in zip(columns, declarations, strict=False)] or None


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


def _header(source: Source) -> tuple[list[Declaration], int, int]:
    """The declarations, the target's place among them, and the number of the @data line."""
    declarations: list[Declaration] = []
    roles: dict[str, list[int]] = {}
    for number, line in enumerate(source.lines(), 1):
        keyword, *rest = _tokens(line) or [""]
        keyword = keyword.lower()
        if keyword == "@attribute" and len(rest) >= 2:
            try:
                declarations.append(_declaration(_text(rest[0]), rest[1:]))
            except ValueError as error:
                raise source.error(number, f"attribute {_text(rest[0])!r} {error}") from None
            check_width(source.name, len(declarations))
        elif keyword.removesuffix("s") in ("@input", "@output") and rest:
            names = [each.name for each in declarations]
            try:
                roles[keyword[1:3]] = [find_name(_text(name), names, "attribute") for name in rest]
            except LeafruleError as error:
                raise source.error(number, str(error)) from None
        elif keyword == "@data" and declarations:
            outputs, every = roles.get("ou", []), range(len(declarations))
            target = outputs[0] if outputs else -1
            for place in {*every} - {*roles.get("in", {*every} - {*outputs}), every[target]}:
                declarations[place] = evolve(declarations[place], unused="it is not among @inputs")
            return declarations, target, number
        elif keyword and (keyword != "@relation" or declarations):
            wanted = "'@attribute NAME TYPE'" + " or '@data'" * bool(declarations)
            raise source.error(number, f"expected {wanted}, not {line.strip()[:60]!r}")
    raise source.error(None, "there is no @data line" if declarations else "the file is empty")


def _declaration(name: str, tokens: list[str]) -> Declaration:
    kind = tokens[0].lower().partition("[")[0]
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
        from leafrule.reading.formats.java_dates import date_reader

        pattern = _text(tokens[1]) if tokens[1:] and tokens[1] != "{" else _DEFAULT_DATE
        return Declaration(name, Kind.DATE, parse=partial(_read_date, date_reader(pattern)))
    if kind == "relational":
        raise ValueError("is relational, which leafrule does not read")
    raise ValueError(f"has the unknown type {_text(tokens[0])!r}")


def _java_number(text: str) -> float:
    """Java lets a number end in f or d."""
    return float(text[:-1] if text[-1:] in "fFdD" and text[-2:-1].isdigit() else text)


def _read_date(read: Callable[[str], float], text: str) -> float:
    return 0.0 if text == _EPOCH else read(text)


def _rows(source: Source, data_line: int, declarations: list[Declaration]) -> Iterator[Record]:
    """Each row's tokens, followed by its weight."""
    width = len(declarations)
    zeros = [_zero(declaration) for declaration in declarations]
    lines = 0
    for number, line in islice(enumerate(source.lines(), 1), data_line - 1, None):
        if not (tokens := _tokens(line)[number == data_line :]):  # A row may follow @data.
            continue
        weight = "1"
        if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
            weight, tokens = tokens[-2], tokens[:-3]
        if tokens[0] == "{":
            lines = lines or sum(1 for _ in source.lines()) - data_line
            if lines * width > _MAX_SPARSE_CELLS:
                cause = f"{lines:,} sparse rows of {width:,} attributes are over the limit"
                raise source.error(None, f"{cause} of {_MAX_SPARSE_CELLS:,} cells")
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
