"""What `predict` writes: each input row with its prediction, as CSV or JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, count, islice
from typing import Any

from attrs import frozen

from leafrule.reading.raw import Cells, RawTable
from leafrule.writing.spreadsheet import csv_parts, defused
from leafrule_engine.data.example_set import Column
from leafrule_engine.runtime.buffers import view

PARQUET_SUFFIXES = (".parquet", ".pq")
_ROWS_PER_PART = 500
_remembered = lru_cache(1 << 14)  # A tree has few different answers.


@frozen(eq=False)
class Scored:
    """A table, and the columns to add to it."""

    table: RawTable
    classes: tuple[str, ...]  # Empty for a number.
    predicted: Column  # Each row's class's code, or its number.
    probability: Column | None
    rule: Column
    reasons: Iterator[str] | None

    def added(self) -> dict[str, Iterator[Any]]:
        answers = map(self.classes.__getitem__, self.predicted) if self.classes else self.predicted
        columns = {
            "prediction": answers,
            "probability": self.probability,
            "rule": self.rule,
            "explanation": self.reasons,
        }
        return {name: iter(column) for name, column in columns.items() if column is not None}


def free_names(taken: Sequence[str], wanted: Iterable[str]) -> list[str]:
    """The table may have been scored before. A database takes Rule and rule for one name."""
    used = {name.lower() for name in taken}
    return [
        next(x for x in chain([name], (f"{name}_{n}" for n in count(2))) if x not in used)
        for name in wanted
    ]


def predictions_csv(scored: Scored) -> Iterator[str]:
    """The added cells are worded apart from the table's own, which seldom need quotes."""
    table, added = scored.table, scored.added()
    wordings: dict[str, Callable[[Any], str]] = {
        "prediction": _text_cell if scored.classes else "{:z.15g}".format,
        "probability": "{:.4f}".format,
        "rule": str,
        "explanation": _text_cell,
    }
    columns = [map(_remembered(wordings[name]), column) for name, column in added.items()]
    yield from csv_parts([[*map(defused, table.names), *free_names(table.names, added)]])
    rows = map(",".join, zip(_lines(table), *columns, strict=True))
    while part := list(islice(rows, _ROWS_PER_PART)):
        yield "\n".join(part) + "\n"


def _lines(table: RawTable) -> Iterator[str]:
    """Each row's own cells. Where all are held as text, each different text is worded once."""
    texts = [column for column in table.columns if isinstance(column, Cells)]
    if len(texts) == len(table.columns):
        worded = [([_text_cell(text or "") for text in x.texts], view(x.codes)) for x in texts]
        return map(
            ",".join, zip(*(map(own.__getitem__, codes) for own, codes in worded), strict=True)
        )
    return _quoted_lines(_defused_rows(table))


def _quoted_lines(rows: Iterator[Sequence[str]]) -> Iterator[str]:
    while part := list(islice(rows, _ROWS_PER_PART)):
        lines = "".join(csv_parts(part)).split("\n")[:-1]
        has_breaks = len(lines) != len(part)
        yield from ("".join(csv_parts([row]))[:-1] for row in part) if has_breaks else lines


def _text_cell(text: str) -> str:
    text = defused(text)
    needs_quotes = "," in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _defused_rows(table: RawTable) -> Iterator[Sequence[str]]:
    risky = [
        place
        for place, column in enumerate(table.columns)
        if isinstance(column, Cells) and any(defused(text) != text for text in column.texts if text)
    ]

    def safe(cells: Sequence[str]) -> list[str]:
        row = list(cells)
        for place in risky:
            row[place] = defused(row[place])
        return row

    return map(safe, table.typed_rows()) if risky else table.typed_rows()


def predictions_json(scored: Scored) -> Iterator[str]:
    encode, names = json.JSONEncoder(ensure_ascii=False).encode, scored.table.names
    added, before = scored.added(), ""
    keys = ["row", *added]
    rows = map(dict, map(partial(zip, names), scored.table.typed_rows()))
    yield "["
    for values in zip(rows, *added.values(), strict=True):
        yield f"{before}\n {encode(dict(zip(keys, values, strict=True)))}"
        before = ","
    yield "\n]\n"
