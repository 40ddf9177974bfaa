"""Which column is the class, which are attributes, and which are left out."""

import math
import re
from array import array
from collections.abc import Sequence
from itertools import filterfalse, islice
from unicodedata import normalize

from attrs import evolve

from example_class import LeafruleError
from leafrule.reading.columns import Interpreter
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable
from leafrule.wording import counted
from leafrule_engine.data.attribute import MAX_CLASSES, MISSING, Attribute, Kind, are_amounts
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.names import find_name, list_some
from leafrule_engine.data.spelling import is_date, is_number, means_no_number, read_number
from leafrule_engine.data.text import canonical
from leafrule_engine.runtime.buffers import positions_of

IDENTIFIER_ROWS = 8  # In fewer rows, values may all differ by chance.
NEARLY_ALL = 0.9
_FEW_CLASSES = 10
_NAME_THE_TARGET = "name the column to predict with --target"
_IDENTIFIER_NAME = (
    r"(.* )?(id|no|nr|num|number|key|index|idx|serial|uid|identifier)|id .*|row|#|column \d+|unnamed \d+"
    r"|(account|case|client|customer|employee|item|order|passenger|patient|record|row|user)(id|no)"
)


def places_named(table: RawTable, option: str, names: Sequence[str]) -> set[int]:
    """The columns that an option names. One value may list several, between commas."""
    every = table.names
    listed = [part for name in names for part in ([name] if name in every else name.split(","))]
    try:
        return {find_name(name.strip(), every) for name in listed}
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
        tuple(attribute for attribute, _ in read),
        tuple(column for _, column in read),
        classes,
        labels,
        read_weights(interpreter, weight),
        tuple(table.notes),
    )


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
    return [row for row, number in enumerate(memoryview(labels)) if number != number]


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
    table, reason = interpreter.table, None if kind else raw.unused
    looks = not (kind or reason or table.declares_kinds)
    if looks and isinstance(raw, Cells) and _nearly_all_differ(interpreter, raw):
        reason = _why_no_attribute(raw) if interpreter.is_text(raw) else None
    if not reason:
        attribute, column = interpreter.column(raw, kind)
        if not (looks and attribute.kind is Kind.NUMERIC and _is_serial(raw, column)):
            return [(attribute, column)]
        table.notes.append(
            f"left out {raw.name!r}: it looks like an identifier; --numeric keeps it"
        )
    else:
        table.notes.append(f"left out {raw.name!r}: {reason}; --nominal keeps it")
    return []


def _why_no_attribute(cells: Cells) -> str:
    """A column of 50 kg or 07:30 is no identifier to its owner, who needs to know what to change."""
    first = next(text for text in cells.texts if text and text.strip()).strip()
    hint = f", as {first[:60]!r} is no plain number or date" if first[0].isdigit() else ""
    return f"it looks like an identifier{hint}"


def _nearly_all_differ(interpreter: Interpreter, cells: Cells) -> bool:
    if cells.declared or len(cells.texts) < IDENTIFIER_ROWS * NEARLY_ALL:
        return False
    texts = interpreter.texts(cells)
    gaps = sum(len(positions_of(code, cells.codes)) for code, t in enumerate(texts) if t is None)
    known = len(cells) - gaps
    different = len(set(texts) - {None})
    return known >= IDENTIFIER_ROWS and different >= math.floor(NEARLY_ALL * known)


def _is_serial(raw: RawColumn, column: Column) -> bool:
    """All-different whole numbers under a name like id or account_number, or under no name."""
    words = re.sub(r"[^\w#]+|_|(?<=[a-z])(?=[A-Z])", " ", raw.name).strip().lower()
    if not re.fullmatch(_IDENTIFIER_NAME, words):
        return False
    known = [value for value in memoryview(column) if value == value]
    different = len(set(known))
    if max(known, default=0) > 2**53:  # Too long for a double.
        different = len(raw.cells().texts)
    return different >= len(known) >= IDENTIFIER_ROWS and all(map(float.is_integer, known))


def read_target(
    interpreter: Interpreter, raw: RawColumn, kind: Kind | None
) -> tuple[Attribute, Column]:
    """The classes as typed, or the numbers. Unless `kind` is given, the values decide which."""
    table = interpreter.table
    if (kind or _target_kind(interpreter, raw)) is Kind.NUMERIC:
        target, column = interpreter.column(raw, Kind.NUMERIC)
        if kind is None and not table.declares_kinds and _is_serial(raw, column):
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
    if isinstance(raw, Numbers) and raw.kind is Kind.NUMERIC:
        numbers = memoryview(interpreter.column(raw)[1])
        return Kind.NUMERIC if table.declares_kinds or are_amounts(numbers) else Kind.NOMINAL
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
    if not mostly_numbers and _nearly_all_differ(interpreter, cells):
        raise _no_target(table, raw, "an identifier", "--nominal")
    if mostly_numbers and len(found) == len(cells) and _is_serial(raw, array("d", found)):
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
