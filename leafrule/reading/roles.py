"""Which column is the class, which are attributes, and which are left out."""

import math
import re
from array import array
from collections.abc import Sequence
from unicodedata import normalize

from attrs import evolve

from example_class import LeafruleError
from leafrule.reading.columns import Interpreter
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, RawColumn, RawTable
from leafrule.reading.spelling import is_date, is_number, read_number
from leafrule.wording import counted
from leafrule_engine.data.attribute import MAX_CLASSES, MISSING, Attribute, Kind
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.names import find_name, list_some
from leafrule_engine.data.text import canonical
from leafrule_engine.runtime.buffers import positions_of, tally

IDENTIFIER_ROWS = 8  # In fewer rows, values may all differ by chance.
NEARLY_ALL = 0.9
_FEW_CLASSES = 10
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
    if target in numeric:
        raise table.error(None, f"the target {table.names[target]!r} is a class, not numeric")
    interpreter = Interpreter(table, options)
    classes, labels = read_target(interpreter, table.columns[target], target not in nominal)
    ignore_remarks(table, labels)
    read = []
    for place, raw in enumerate(table.columns):
        kind = Kind.NOMINAL if place in nominal else Kind.NUMERIC if place in numeric else None
        if place not in (target, weight) and place not in ignored:
            read += _attribute(interpreter, raw, kind)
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
    if not table.declares_kinds and (classless := array("i", positions_of(MISSING, labels))):
        table.columns = [_without_remarks(raw, classless) for raw in table.columns]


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
    interpreter: Interpreter, raw: RawColumn, checked: bool
) -> tuple[Attribute, Column]:
    """The classes, as typed. If `checked`, a measurement or an identifier is refused."""
    table, cells = interpreter.table, raw.cells()
    texts = interpreter.texts(cells)
    labels = [text for text in texts if text is not None]
    advice = "name the class column with --target"
    if checked and not cells.declared and (what := _not_a_class(interpreter, cells, labels)):
        cause = f"the target {raw.name!r} is {what}, with {len(labels):,} different values"
        raise table.error(None, f"{cause}; {advice}, or pass --nominal {raw.name!r} if it is one")
    if len(labels) > MAX_CLASSES:
        cause = f"the target {raw.name!r} has {len(labels):,} classes"
        raise table.error(None, f"{cause}, over the limit of {MAX_CLASSES:,}; {advice}")
    target, column = interpreter.nominal(cells, texts)
    unlabelled = len(column) - sum(tally(column, len(target.values)))
    if unlabelled == len(column):
        raise table.error(None, f"no row has a value for the target {raw.name!r}; {advice}")
    if unlabelled:
        table.notes.append(f"left out {counted(unlabelled, 'row')} with no value for {raw.name!r}")
    return target, column


def _not_a_class(interpreter: Interpreter, cells: Cells, labels: list[str]) -> str | None:
    probe = labels[: MAX_CLASSES + 1]
    numbers = [found[0] for t in probe if (found := read_number(t, ".") or read_number(t, ","))]
    mostly_differ = len(cells) >= IDENTIFIER_ROWS and len(labels) > 0.7 * len(cells)
    if len(numbers) > NEARLY_ALL * len(probe):
        fractional = any(number % 1 for number in numbers)
        scattered = max(numbers) - min(numbers) > 3 * len(numbers) > 9 * _FEW_CLASSES
        many = len(numbers) > _FEW_CLASSES or len(numbers) == len(cells) > 3
        return "a measurement" if mostly_differ or scattered or (fractional and many) else None
    if len(probe) > _FEW_CLASSES and all(map(is_date, probe)):
        return "a date"
    return "an identifier" if _nearly_all_differ(interpreter, cells) else None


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
