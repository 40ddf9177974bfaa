"""Reads a table for a model, which decides the columns that are needed and their kinds."""

from array import array
from collections.abc import Sequence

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
from leafrule_engine.runtime.buffers import codes, take


def examples_for(
    model: Model, table: RawTable, options: ReadOptions, labelled: bool | None
) -> ExampleSet:
    """The columns that the model tests and, if `labelled`, the classes and weights.

    None reads the classes if the table has some.
    """
    attributes, interpreter = model.tested_attributes(), _interpreter(model, table, options)
    target, weights = model.target, None
    labels: Column = array("H" if target.is_nominal else "d", [target.encode(None)]) * len(table)
    if may_lack_classes := labelled is None:
        place = match_name(options.target or target.name, table.names)
        labelled = place is not None and any(interpreter.texts(table.columns[place].cells()))
    if labelled:
        (raw,) = _find_columns(table, [options.target or target.name], "holds the classes")
        target, labels = _classes(interpreter, raw, target)
        weight = match_name(options.weight, table.names) if options.weight else None
        if options.weight and weight is None:
            table.notes.append(f"the test rows have no {options.weight!r}, so each counts once")
        if not may_lack_classes:
            ignore_remarks(table, labels)
        weights = read_weights(interpreter, weight)
    found = _find_columns(table, [attribute.name for attribute in attributes], "the model tests")
    columns = tuple(
        conform(interpreter, raw, attribute)
        for raw, attribute in zip(found, attributes, strict=True)
    )
    return ExampleSet(tuple(attributes), columns, target, labels, weights, tuple(table.notes))


def _find_columns(table: RawTable, wanted: Sequence[str], why: str) -> list[RawColumn]:
    """A name in another case will do, unless that column is itself wanted."""
    columns = {column.name: column for column in table.columns}
    spare = (
        [name for name in columns if name not in set(wanted)] if set(wanted) - set(columns) else []
    )
    for name in wanted:
        if name not in columns and (place := match_name(name, spare)) is not None:
            columns[name] = columns[spare.pop(place)]
    if absent := [name for name in wanted if name not in columns]:
        close = nearest_name(absent[0], spare)
        hint = f"; is it {close!r}?" if close else ""
        raise table.error(None, f"there is no column {list_some(absent)}, which {why}{hint}")
    return [columns[name] for name in wanted]


def conform(interpreter: Interpreter, raw: RawColumn, attribute: Attribute) -> Column:
    """A column in the model's kind and codes. Values that it never saw are missing, with a note."""
    if not attribute.is_nominal:
        return interpreter.column(raw, attribute.kind, attribute.spelling)[1]
    cells = raw.cells()
    texts = interpreter.texts(cells)
    lookup = _codes_for(texts, attribute)
    if any(text and code == MISSING for text, code in zip(texts, lookup, strict=True)):
        _note_unseen(interpreter.table, cells, texts, lookup)
    return take(lookup, cells.codes)


def _codes_for(texts: Sequence[str | None], attribute: Attribute) -> Column:
    return array("H", [MISSING if text is None else attribute.code_like(text) for text in texts])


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
    found, labels = read_target(interpreter, raw, known.kind)
    if not known.is_nominal:
        return known, labels
    lookup, values = _codes_for(found.values, known), list(known.values)
    for place, value in enumerate(found.values):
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
    return interpreter.column(evolve(raw, name=own.name), kind or own.kind, own.spelling)


def _interpreter(model: Model, table: RawTable, options: ReadOptions) -> Interpreter:
    """The marks for a missing value that training was given still hold."""
    marks = (mark for each in (model.target, *model.tested_attributes()) for mark in each.missing)
    return Interpreter(table, evolve(options, missing=dict.fromkeys([*options.missing, *marks])))
