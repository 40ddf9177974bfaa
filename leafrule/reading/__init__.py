"""Reads tables. A reader cuts its format into cells; `columns` and `roles` decide the rest."""

from collections.abc import Collection
from itertools import islice
from os import PathLike
from typing import Any

from attrs import evolve

from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import RawTable
from leafrule.reading.roles import training_examples
from leafrule.reading.source import Source
from leafrule.reading.tidy import drop_filler, name_columns
from leafrule_engine.data.example_set import ExampleSet

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_examples(data: Any, *, model: Model | None = None, **options: Any) -> ExampleSet:
    """Read a file, a data frame or a list of dicts. `ReadOptions` lists the options.

    With `model`, read new rows for it: only the columns that it tests, as the kinds that it knows,
    and the class column if there is one.
    """
    settings = ReadOptions(**options)
    table = read_table(data, settings, model)
    if model is None:
        return training_examples(table, settings)
    from leafrule.reading.matching import examples_for

    return examples_for(model, table, settings, labelled=None)


def read_table(data: Any, options: ReadOptions, model: Model | None = None) -> RawTable:
    """Cut a table into named columns."""
    if isinstance(data, str | PathLike):
        expected = [each.name for each in (*model.attributes, model.target)] if model else []
        source = evolve(Source.of(data, options.encoding), skip=options.skip)
        table = _read_file(source, options, expected)
    elif options.skip:
        raise LeafruleError("skip applies only to a text file or a workbook")
    else:
        from leafrule.reading.formats.frames import read_memory

        table = read_memory(data)
    if model and options.header is False and not any(table.names):
        from leafrule.reading.matching import name_by_position

        name_by_position(model, table)
    name_columns(table)
    return table


def _read_file(source: Source, options: ReadOptions, expected: Collection[str]) -> RawTable:
    # Each reader is imported when it is needed, to keep the start quick.
    if options.sheet is not None and source.suffix not in _WORKBOOKS:
        raise source.error(None, "--sheet applies only to a workbook")
    if source.suffix in (".parquet", ".pq"):
        from leafrule.reading.formats.arrow import read_parquet

        if options.skip:
            raise source.error(None, "--skip applies only to a text file or a workbook")
        return read_parquet(source)
    if source.suffix in _WORKBOOKS:
        from leafrule.reading.formats.workbook import read_workbook

        table = read_workbook(source, options)
    elif declared := _read_c45(source, options):
        return declared
    elif source.suffix == ".arff" or _begins_like_arff(source):
        from leafrule.reading.formats.arff import read_arff

        return read_arff(source, options)
    else:
        from leafrule.reading.formats.delimited import read_delimited

        table = read_delimited(source, options, expected)
    if not table.declares_kinds:
        drop_filler(table, keeps_blanks=bool(expected))
    return table


def _begins_like_arff(source: Source) -> bool:
    lines = (line.strip().lower() for line in islice(source.lines(), 1000))
    return next((line for line in lines if line and line[0] != "%"), "").startswith("@relation")


def _read_c45(source: Source, options: ReadOptions) -> RawTable | None:
    """The table, if a names file was given or stands beside the data."""
    if options.names is None and source.suffix not in (".data", ".test", ".names"):
        return None
    from leafrule.reading.formats.c45 import read_c45, sibling

    if options.names is not None:
        return read_c45(Source.of(options.names, options.encoding), source)
    if source.suffix == ".names":
        raise source.error(None, "this file declares columns; name the .data file beside it")
    names = source.path and sibling(source.path, ".names")
    if not names or options.header is not None:
        return None
    try:
        return read_c45(Source.of(names, options.encoding), source)
    except LeafruleError as error:
        if not str(error).startswith(str(names)):
            raise
        advice = "if that file is only a description, pass --no-header to read the data alone"
        raise LeafruleError(f"{error}; {advice}") from None
