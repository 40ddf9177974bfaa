"""Reads a table for a model, which decides the columns that are needed and their kinds."""

import math
import re
from array import array
from collections.abc import Sequence
from itertools import compress

from attrs import evolve

from leafrule.models.base import Model
from leafrule.reading.columns import Interpreter
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, RawColumn, RawTable
from leafrule.reading.roles import (
    ignore_remarks,
    place_named,
    places_named,
    read_target,
    read_weights,
)
from leafrule.wording import counted
from leafrule_engine.data.attribute import MISSING, Attribute, Kind
from leafrule_engine.data.example_set import Column, ExampleSet
from leafrule_engine.data.names import list_some, match_name, nearest_name
from leafrule_engine.data.spelling import means_no_number
from leafrule_engine.data.text import as_text
from leafrule_engine.data.vectors import count_within
from leafrule_engine.runtime.buffers import codes, take

_SIZEABLE = 30  # In fewer rows, a column may be blank throughout by chance.
_SOME = 10  # In fewer rows, most may lie outside the training range by chance.
_NUMBERED = re.compile(r"column \d+")


def examples_for(
    model: Model, table: RawTable, options: ReadOptions, labelled: bool | None
) -> ExampleSet:
    """The columns that the model tests and, if `labelled`, the classes and weights.

    None reads the classes if the table has some.
    """
    attributes, interpreter = model.tested_attributes(), _interpreter(model, table, options)
    target, weights = model.target, None
    labels: Column = array("H" if target.is_nominal else "d", [target.encode(None)]) * len(table)
    name = options.target or target.name
    if name.isdecimal() and name not in table.names and labelled is not False:  # A position.
        is_named = target.name in table.names
        name = target.name if is_named else table.names[place_named(table, "target", name) or 0]
    if may_lack_classes := labelled is None:
        place = match_name(name, table.names)
        labelled = place is not None and any(interpreter.texts(table.columns[place].cells()))
    if labelled:
        (raw,) = _find_columns(interpreter, [name], "is the target")
        target, labels = _classes(interpreter, raw, target)
        weight = match_name(options.weight, table.names) if options.weight else None
        if options.weight and weight is None:
            table.notes.append(f"the test rows have no {options.weight!r}, so each counts once")
        if not may_lack_classes:
            ignore_remarks(table, labels)
        weights = read_weights(interpreter, weight)
    found = _find_columns(
        interpreter, [attribute.name for attribute in attributes], "the model tests"
    )
    columns = tuple(
        conform(interpreter, raw, attribute)
        for raw, attribute in zip(found, attributes, strict=True)
    )
    for attribute, column in zip(attributes, columns, strict=True):
        _note_range(table, attribute, column)
    return ExampleSet(tuple(attributes), columns, target, labels, weights, tuple(table.notes))


def name_by_position(model: Model, table: RawTable) -> None:
    """Rows without a header may hold the model's attributes in its order, and then its classes."""
    names, last = [each.name for each in model.attributes], table.columns[-1]
    if len(table.columns) == len(names) + 1 and not _NUMBERED.fullmatch(model.target.name):
        classes = map(model.target.code_like, filter(None, last.cells().texts))
        names += [model.target.name] * (MISSING not in classes)
    if len(table.columns) == len(names):
        table.columns = [evolve(raw, name=n) for raw, n in zip(table.columns, names, strict=True)]
        table.notes.append(f"took the columns to be {list_some(names)}")


def _find_columns(interpreter: Interpreter, wanted: Sequence[str], why: str) -> list[RawColumn]:
    """A name in another case will do, unless that column is itself wanted."""
    table, listed = interpreter.table, set(wanted)
    columns = {column.name: column for column in table.columns}
    spare = [name for name in columns if name not in listed]
    for name in wanted:
        if name not in columns and (place := match_name(name, spare)) is not None:
            columns[name] = columns[spare.pop(place)]
    if absent := [name for name in wanted if name not in columns]:
        close = None if _NUMBERED.fullmatch(absent[0]) else nearest_name(absent[0], spare)
        hint = f"; is it {close!r}?" if close else ""
        may_lack_header = table.places and interpreter.options.header is not False
        if not close and absent == wanted and may_lack_header:
            hint = "; if the first row is data, pass --no-header"
        raise table.error(None, f"there is no column {list_some(absent)}, which {why}{hint}")
    return [columns[name] for name in wanted]


def conform(interpreter: Interpreter, raw: RawColumn, attribute: Attribute) -> Column:
    """A column in the model's kind and codes. Values that it never saw are missing, with a note."""
    table, is_sizeable = interpreter.table, len(raw) >= _SIZEABLE
    if attribute.is_nominal:
        cells = raw.cells()
        texts = interpreter.texts(cells)
        lookup = array("H", map(attribute.encode, texts))
        if any(text and code == MISSING for text, code in zip(texts, lookup, strict=True)):
            _note_unseen(table, cells, texts, lookup)
        column = take(lookup, cells.codes)
        is_blank = is_sizeable and all(code == MISSING for code in memoryview(column))
        used = compress(texts, cells.counts()) if is_blank else ()
        is_blank = is_blank and all(map(means_no_number, filter(None, used)))
    else:
        column = interpreter.column(raw, attribute.kind, attribute)[1]
        is_blank = is_sizeable and all(map(math.isnan, memoryview(column)))
    if is_blank:
        cause = f"{raw.name!r}, which the model tests, is blank in all {len(raw):,} rows"
        if interpreter.infers and not interpreter.options.allow_blank:
            raise table.error(
                None, f"{cause}; fill it in, or pass --allow-blank to go on without it"
            )
        table.notes.append(cause)
    return column


def _note_range(table: RawTable, attribute: Attribute, column: Column) -> None:
    if attribute.range and len(column) >= _SOME:
        known = count_within(column, -math.inf, math.inf)
        outside = known - count_within(column, *attribute.range)
        if outside > max(known, _SOME) / 2:
            low, high = (as_text(attribute.decode(end)) for end in attribute.range)
            table.notes.append(
                f"{attribute.name!r} lies outside its training range, {low} to {high}, "
                f"in {outside:,} of {counted(known, 'row')}"
            )


def _note_unseen(table: RawTable, cells: Cells, texts: list[str | None], lookup: Column) -> None:
    unseen = {
        t: n
        for t, code, n in zip(texts, lookup, cells.counts(), strict=True)
        if t and n and code == MISSING
    }
    if unseen:
        rows = sum(unseen.values())
        table.notes.append(
            f"{cells.name!r} has values that the model never saw, which count as missing: "
            f"{list_some(list(unseen))} ({counted(rows, 'row')})"
        )


def _classes(
    interpreter: Interpreter, raw: RawColumn, known: Attribute
) -> tuple[Attribute, Column]:
    """The model's classes, followed by any that only this table has."""
    found, labels = read_target(interpreter, raw, known.kind, known)
    if not known.is_nominal:
        return known, labels
    lookup, values = array("H", map(known.code_like, found.values)), list(known.values)
    for place, value in enumerate(found.values):
        if lookup[place] == MISSING:  # Test files in C4.5's manner end each row with a full stop.
            lookup[place] = known.code_like(value.removesuffix("."))
        if lookup[place] == MISSING:
            lookup[place] = len(values)
            values.append(value)
    if new := values[len(known.values) :]:
        interpreter.table.notes.append(f"the model never saw the classes {list_some(new)}")
    lookup.extend(codes(MISSING + 1 - len(lookup), MISSING))
    return evolve(known, values=tuple(values)), take(lookup, labels)


def other_column(
    model: Model, table: RawTable, options: ReadOptions, option: str, name: str
) -> tuple[Attribute, Column]:
    """A column that an option names, with all of its own values, whether the model tests it or not."""
    place = place_named(table, option, name)
    assert place is not None
    raw, tested = table.columns[place], model.tested_attributes()
    known = match_name(raw.name, [attribute.name for attribute in tested])
    kind = Kind.NOMINAL if place in places_named(table, "nominal", options.nominal) else None
    interpreter = _interpreter(model, table, options)
    if known is None:
        return interpreter.column(raw, kind)
    own = tested[known]
    return interpreter.column(evolve(raw, name=own.name), kind or own.kind, own)


def _interpreter(model: Model, table: RawTable, options: ReadOptions) -> Interpreter:
    """The marks for a missing value that training was given still hold."""
    marks = (mark for each in (model.target, *model.tested_attributes()) for mark in each.missing)
    return Interpreter(table, evolve(options, missing=dict.fromkeys([*options.missing, *marks])))
