"""Which column is the class, which are attributes, and which are left out."""

import math
import re
from array import array
from collections.abc import Sequence
from itertools import compress, filterfalse, islice
from operator import not_
from typing import cast
from unicodedata import normalize

from attrs import evolve

from example_class import LeafruleError
from leafrule.reading.columns import Interpreter
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable
from leafrule.wording import counted
from leafrule_engine.data.attribute import MAX_CLASSES, MISSING, Attribute, Kind, are_amounts
from leafrule_engine.data.example_set import Column, ExampleSet, with_range
from leafrule_engine.data.names import find_name, list_some
from leafrule_engine.data.spelling import (
    is_date,
    is_number,
    means_no_number,
    plain_numbers,
    read_number,
)
from leafrule_engine.data.text import canonical
from leafrule_engine.data.vectors import dictionary_of, unknown_rows
from leafrule_engine.runtime.buffers import positions_of

IDENTIFIER_ROWS = 8  # In fewer rows, values may all differ by chance.
NEARLY_ALL = 0.9
_FEW_CLASSES = 10
_PROBE = 200  # A column that begins with so many different numbers is no column of names.
_FEW_UNITS = 2  # Such as day and days. Seats such as 12A have more.
_NAME_THE_TARGET = "name the column to predict with --target"
_OWNERS = "account|case|client|customer|employee|invoice|item|order|passenger|patient|phone|record|row|user"
_IDENTIFIER_NAME = (
    r"(.* )?(id|key|serial|uid|identifier)|id .*|row|#|index|idx|unnamed \d+"
    rf"|({_OWNERS}|serial|ticket) ?(id|no|nr|num|number)"
)
_MAYBE_IDENTIFIER_NAME = r"(.* )?(no|nr|num|number|index|idx)|column \d+"  # Or air quality index.
_MEASURED = r"[-+]?\d[\d.,]*( ?[^\d\s.,-]{1,8})|\d\d?:\d\d(?::\d\d)?()"  # 50 kg, or 07:30.


def places_named(table: RawTable, option: str, names: Sequence[str]) -> set[int]:
    """The columns that an option names or numbers. One value may list several, between commas."""
    every = table.names

    def place(name: str) -> int:
        if name in every or not re.fullmatch(r"[0-9]{1,9}", name):
            return find_name(name, every)
        if not 1 <= int(name) <= len(every):
            raise LeafruleError(f"there is no column {name}; they count from 1 to {len(every):,}")
        return int(name) - 1

    listed = [part for name in names for part in ([name] if name in every else name.split(","))]
    try:
        return {place(name.strip()) for name in listed}
    except LeafruleError as error:
        raise table.error(None, f"--{option}: {error}") from None


def place_named(table: RawTable, option: str, name: str | None) -> int | None:
    places = places_named(table, option, [] if name is None else [name])
    if len(places) > 1:
        raise table.error(None, f"--{option} takes one column")
    return min(places, default=None)


def training_examples(table: RawTable, options: ReadOptions) -> ExampleSet:
    if not len(table):
        raise table.error(None, "there are no rows of data")
    ignored = places_named(table, "ignore", options.ignore)
    nominal = places_named(table, "nominal", options.nominal)
    numeric = places_named(table, "numeric", options.numeric)
    weight = place_named(table, "weight", options.weight)
    target = _target_place(table, options, {*ignored, weight})
    if both := nominal & numeric:
        raise table.error(None, f"{table.names[min(both)]!r} cannot be both nominal and numeric")
    kinds = dict.fromkeys(nominal, Kind.NOMINAL) | dict.fromkeys(numeric, Kind.NUMERIC)
    interpreter = Interpreter(table, options)
    for name, values in options.ordered.items():
        _put_in_order(interpreter, name, values)
    classes, labels = read_target(interpreter, table.columns[target], kinds.get(target))
    ignore_remarks(table, labels)
    read = []
    for place, raw in enumerate(table.columns):
        if place not in (target, weight) and place not in ignored:
            read += _attribute(interpreter, raw, kinds.get(place))
    if len(table.columns) == 1:
        raise table.error(None, "there is only one column; a table needs attributes and a class")
    for attribute in (*(attribute for attribute, _ in read), classes):
        _note_case_twins(table, attribute)
    return ExampleSet(
        tuple(map(with_range, *zip(*read, strict=True))) if read else (),
        tuple(column for _, column in read),
        with_range(classes, labels),
        labels,
        read_weights(interpreter, weight),
        tuple(table.notes),
    )


def _put_in_order(interpreter: Interpreter, name: str, values: tuple[str, ...]) -> None:
    from leafrule.reading.formats.declared import Declaration

    table = interpreter.table
    place = place_named(table, "ordered", name) or 0
    found, codes = interpreter.column(table.columns[place], Kind.NOMINAL)
    order = Attribute(found.name, values=values)
    used, codes = dictionary_of(memoryview(codes))
    texts = [None if code == MISSING else found.values[code] for code in used]
    texts = [text and cast(str, order.decode(order.code_like(text)) or text) for text in texts]
    declaration = Declaration(found.name, values=values, is_ordered=True)
    table.columns[place] = declaration.apply(table, Cells(found.name, texts, codes))


def _target_place(table: RawTable, options: ReadOptions, taken: set[int | None]) -> int:
    named = place_named(table, "target", options.target)
    if named is None and table.target < 0:
        named = max(set(range(len(table.columns))) - taken, default=0)
    place = table.target if named is None else named
    if place in taken:
        raise table.error(None, f"the target {table.names[place]!r} cannot be ignored or a weight")
    return place


def ignore_remarks(table: RawTable, labels: Column) -> None:
    """Words that only rows without a class hold, such as units or a footnote, are no values."""
    if not table.declares_kinds and (classless := array("i", _unlabelled(labels))):
        table.columns = [_without_remarks(raw, classless) for raw in table.columns]


def _unlabelled(labels: Column) -> Sequence[int]:
    if memoryview(labels).format == "H":
        return positions_of(MISSING, labels)
    return unknown_rows(labels)


def _without_remarks(raw: RawColumn, classless: Column) -> RawColumn:
    if not isinstance(raw, Cells) or raw.declared:
        return raw
    texts = list(raw.texts)
    for code, (there, anywhere) in enumerate(zip(raw.counts(classless), raw.counts(), strict=True)):
        text = (texts[code] or "").strip()
        if there == anywhere and not (is_number(text) or is_date(text)):
            texts[code] = None
    return evolve(raw, texts=texts)


def _attribute(
    interpreter: Interpreter, raw: RawColumn, kind: Kind | None
) -> list[tuple[Attribute, Column]]:
    """The column, or nothing if it is left out."""
    table, reason, option = interpreter.table, None if kind else raw.unused, "--nominal"
    looks = not (kind or reason or table.declares_kinds)
    if looks and isinstance(raw, Cells) and _is_text_identifier(interpreter, raw):
        _refuse_measured_text(table, raw.name, list(filter(None, interpreter.texts(raw))))
        reason = "it looks like an identifier"
    if not reason:
        attribute, column = interpreter.column(raw, kind)
        if not (looks and attribute.kind is Kind.NUMERIC and _is_serial(interpreter, raw, column)):
            return [(attribute, column)]
        reason, option = "it looks like an identifier", "--numeric"
    way_back = "" if isinstance(raw, Cells) and raw.nested else f"; {option} keeps it"
    table.notes.append(f"left out {raw.name!r}: {reason}{way_back}")
    return []


def _refuse_measured_text(table: RawTable, name: str, texts: list[str]) -> None:
    """A column of 50 kg or 07:30 is no identifier, and must not be lost as one."""
    units = {
        found and found[found.lastindex or 0]
        for found in map(re.compile(_MEASURED).fullmatch, texts)
    }
    if None not in units and len(units) <= _FEW_UNITS:
        advice = f"write plain numbers, or pass --ignore {name!r} or --nominal {name!r}"
        raise table.error(None, f"{texts[0]!r} in {name!r} is no plain number or date; {advice}")


def _is_text_identifier(interpreter: Interpreter, cells: Cells) -> bool:
    if cells.declared or len(cells.texts) < IDENTIFIER_ROWS * NEARLY_ALL:
        return False
    texts = interpreter.texts(cells)
    if plain_numbers(list(islice(filter(None, texts), _PROBE)), "."):
        return False
    known = len(cells) - (sum(compress(cells.counts(), map(not_, texts))) if None in texts else 0)
    different = len(set(texts) - {None})
    nearly_all_differ = known >= IDENTIFIER_ROWS and different >= math.floor(NEARLY_ALL * known)
    return nearly_all_differ and interpreter.is_text(cells)


def _is_serial(interpreter: Interpreter, raw: RawColumn, column: Column) -> bool:
    """All-different whole numbers under a name like id, or that count up under a vaguer one."""
    words = re.sub(r"[^\w#]+|_|(?<=[a-z])(?=[A-Z])", " ", raw.name).strip().lower()
    is_row_label = words == "column 1" and interpreter.options.header is not False
    is_named = is_row_label or re.fullmatch(_IDENTIFIER_NAME, words)
    if not (is_named or re.fullmatch(_MAYBE_IDENTIFIER_NAME, words)):
        return False
    known = [value for value in memoryview(column) if value == value]
    different = len(set(known))
    if max(known, default=0) > 2**53:  # Too long for a double.
        different = len(raw.cells().texts)
    if not (different >= len(known) >= IDENTIFIER_ROWS and all(map(float.is_integer, known))):
        return False
    return bool(is_named) or max(known) - min(known) < len(column) / NEARLY_ALL


def read_target(
    interpreter: Interpreter, raw: RawColumn, kind: Kind | None, trained: Attribute | None = None
) -> tuple[Attribute, Column]:
    """The classes as typed, or the numbers. Unless `kind` is given, the values decide which."""
    table = interpreter.table
    if (kind or _target_kind(interpreter, raw)) is Kind.NUMERIC:
        target, column = interpreter.column(raw, Kind.NUMERIC, trained)
        if kind is None and not table.declares_kinds and _is_serial(interpreter, raw, column):
            raise _no_target(table, raw, "an identifier", "--numeric")
        for infinite in (math.inf, -math.inf):
            if rows := positions_of(infinite, column):
                raise table.error(rows[0], f"the target {raw.name!r} is infinite")
    else:
        target, column = interpreter.column(raw, Kind.NOMINAL)
    if len(target.values) > MAX_CLASSES:
        cause = f"the target {raw.name!r} has {len(target.values):,} classes"
        raise table.error(None, f"{cause}, over the limit of {MAX_CLASSES:,}; {_NAME_THE_TARGET}")
    unlabelled = len(_unlabelled(column))
    if unlabelled == len(column):
        cause = f"no row has a value for the target {raw.name!r}"
        raise table.error(None, f"{cause}; {_NAME_THE_TARGET}")
    if unlabelled:
        table.notes.append(f"left out {counted(unlabelled, 'row')} with no value for {raw.name!r}")
    return target, column


def _target_kind(interpreter: Interpreter, raw: RawColumn) -> Kind:
    """A date or an identifier is refused."""
    table = interpreter.table
    is_numeric = isinstance(raw, Numbers) and raw.kind is Kind.NUMERIC
    if is_numeric and (table.declares_kinds or are_amounts(memoryview(interpreter.column(raw)[1]))):
        return Kind.NUMERIC
    cells = raw.cells()
    if cells.declared:
        return Kind.NOMINAL
    texts = filter(None, interpreter.texts(cells))
    probe = list(islice(filterfalse(means_no_number, texts), MAX_CLASSES + 1))
    found = [number[0] for t in probe if (number := read_number(t, ".") or read_number(t, ","))]
    # Among many numbers, a stray word is a fault to report, and no class.
    mostly_numbers = len(found) == len(probe) or len(found) > NEARLY_ALL * len(probe)
    if mostly_numbers and are_amounts(found):
        return Kind.NUMERIC
    if len(probe) > _FEW_CLASSES and all(map(is_date, probe)):
        raise _no_target(table, raw, "a date", "--nominal")
    if not mostly_numbers and _is_text_identifier(interpreter, cells):
        raise _no_target(table, raw, "an identifier", "--nominal")
    if (
        mostly_numbers
        and len(found) == len(cells)
        and _is_serial(interpreter, raw, array("d", found))
    ):
        raise _no_target(table, raw, "an identifier", "--nominal")
    return Kind.NOMINAL


def _no_target(table: RawTable, raw: RawColumn, what: str, option: str) -> LeafruleError:
    advice = f"{_NAME_THE_TARGET}, or pass {option} {raw.name!r} if it is the one"
    return table.error(None, f"the target {raw.name!r} is {what}; {advice}")


def read_weights(interpreter: Interpreter, place: int | None) -> Column | None:
    table = interpreter.table
    weights = table.weights
    if place is not None:
        _, column = interpreter.column(table.columns[place], Kind.NUMERIC)
        own = memoryview(column)
        weights = own if weights is None else map(float.__mul__, own, memoryview(weights))
    if weights is None:
        return None
    weights = array("d", weights)
    if not (math.isfinite(sum(weights)) and min(weights) >= 0):
        row = next((n for n, weight in enumerate(weights) if not 0 <= weight < math.inf), None)
        raise table.error(row, "a row's weight must be a number, 0 or more")
    return weights


def _note_case_twins(table: RawTable, attribute: Attribute) -> None:
    spellings: dict[object, list[str]] = {}
    for value in attribute.values:
        folded = normalize("NFKC", value).casefold().rstrip(".")
        spellings.setdefault(canonical(folded), []).append(value)
    if twins := [value for group in spellings.values() if len(group) > 1 for value in group]:
        table.notes.append(
            f"{attribute.name!r} has values that differ only in case or the like, and they are kept apart: "
            + list_some(twins)
        )
