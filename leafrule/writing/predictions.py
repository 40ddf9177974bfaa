"""What `predict` writes: each input row with its prediction, as CSV or JSON."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, count

from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree, Rule
from leafrule.reading.raw import Cells, RawTable
from leafrule.wording import percent
from leafrule.writing.spreadsheet import csv_parts, defused
from leafrule_engine.conditions import Bound, Condition, IsMissing
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.prediction import Predictions


def explanations(model: Model, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
    """Each row's path in words."""
    rules, is_tree = model.rules(), isinstance(model, DecisionTree)
    columns = {
        attribute.name: memoryview(column)
        for attribute, column in zip(examples.attributes, examples.columns, strict=True)
    }
    answers = zip(predictions.labels(), predictions.probability, predictions.rule, strict=True)
    for row, (label, probability, number) in enumerate(answers):
        rule = rules[number - 1]
        values = [
            each.attribute.decode(columns[each.attribute.name][row]) for each in rule.conditions
        ]
        outcome = f"{rule.target} is {label} ({percent(probability)})"
        yield _explain(rule, values, outcome, is_tree)


def _explain(rule: Rule, values: Sequence[object], outcome: str, is_tree: bool) -> str:
    steps = dict.fromkeys(map(_step, rule.conditions, values))
    if is_tree and None in values:
        blend = f"Blending the branches, with most weight on rule {rule.number}"
        return f"{'; '.join(steps)}. {blend}, {outcome}."
    reasons = [*["No earlier rule applies"] * (rule.number > 1 and not is_tree), *steps]
    return f"{'; '.join(reasons) or 'There is only one rule'}. So by rule {rule.number}, {outcome}."


def _step(condition: Condition, value: object) -> str:
    name = condition.attribute.name
    if value is None:
        return f"{name} is missing" + ("" if isinstance(condition, IsMissing) else " or unseen")
    if isinstance(condition, Bound):
        side = "at most" if condition.operator == "<=" else "above"
        return f"{name} is {as_text(value)}, which is {side} {condition.operand}"
    return f"{name} is {value}"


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
