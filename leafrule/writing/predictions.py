"""What `predict` writes: each input row with its prediction, as CSV or JSON."""

import json
from collections.abc import Iterator
from itertools import chain, count

from leafrule.reading.raw import Cells, RawTable
from leafrule.writing.spreadsheet import csv_parts, defused
from leafrule_engine.predictions import Predictions


def predictions_csv(
    table: RawTable, predictions: Predictions, reasons: Iterator[str] | None
) -> Iterator[str]:
    risky = [
        place
        for place, column in enumerate(table.columns)
        if isinstance(column, Cells) and any(defused(text) != text for text in column.texts if text)
    ]
    labels = list(map(defused, predictions.classes))

    def rows() -> Iterator[list[str]]:
        answers = (predictions.label, predictions.probability, predictions.rule)
        for cells, label, probability, rule in zip(table.typed_rows(), *answers, strict=True):
            row = [*cells, labels[label], f"{probability:.4f}", str(rule)]
            for place in risky:
                row[place] = defused(cells[place])
            if reasons:
                row.append(defused(next(reasons)))
            yield row

    added = ["prediction", "probability", "rule", *["explanation"] * bool(reasons)]
    header = list(map(defused, table.names))
    for name in added:  # The table may have been scored before.
        names = chain([name], (f"{name}_{number}" for number in count(2)))
        header.append(next(each for each in names if each not in header))
    return csv_parts(chain([header], rows()))


def predictions_json(
    table: RawTable, predictions: Predictions, reasons: Iterator[str] | None
) -> Iterator[str]:
    encode, names = json.JSONEncoder(ensure_ascii=False).encode, table.names
    answers = (predictions.labels(), predictions.probability, predictions.rule)
    before = ""
    yield "["
    for cells, label, probability, rule in zip(table.typed_rows(), *answers, strict=True):
        fields = {
            "row": dict(zip(names, cells, strict=True)),
            "prediction": label,
            "probability": probability,
            "rule": rule,
        }
        yield f"{before}\n {encode(fields | ({'explanation': next(reasons)} if reasons else {}))}"
        before = ","
    yield "\n]\n"
