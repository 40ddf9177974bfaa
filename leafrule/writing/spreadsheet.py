"""CSV that is safe to open in a spreadsheet: the rule table, and what `predict` writes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any, cast

from example_class import LeafruleError
from leafrule.models.base import Model, model_in
from leafrule.models.rules import MeanRule, Rule
from leafrule.writing import Style, render
from leafrule_engine.data.spelling import is_number

_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_PER_PART = 500


def defused(cell: str) -> str:
    """A spreadsheet would run some texts as formulas. An apostrophe keeps them text."""
    text = cell.strip()
    is_formula = text.startswith(_FORMULA_STARTS) and text not in ("+", "-") and not is_number(text)
    return f"'{cell}" if is_formula else cell


def csv_parts(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Rows as CSV text, some hundreds at a time. The caller defuses the cells."""
    rows = iter(rows)
    while part := list(islice(rows, _ROWS_PER_PART)):
        text = "\n".join(map(",".join, part)) + "\n"
        needs_quotes = sum(map(text.count, ',\n\r"')) > sum(map(len, part))  # One ends each cell.
        yield _quoted(part) if needs_quotes else text


def _quoted(rows: Iterable[Sequence[str]]) -> str:
    lines: list[str] = []
    # The csv module quotes only the line ends that it writes itself, so it is given both.
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join([line[:-2] + "\n" for line in lines])


def rule_figures(model: Model, rule: Rule) -> dict[str, Any]:
    """What a table says of a rule, after its number and conditions."""
    if not model.target.is_nominal:
        leaf = cast(MeanRule, rule)
        return {"mean": leaf.mean, "spread": leaf.spread, "rows": rule.rows}
    found = {"class": rule.label, "rows": rule.rows, "accuracy": rule.accuracy}
    found["lift"] = model.lift(rule)
    if model.shows_rates and (rare := model.rarer_class) is not None:
        found["rare_class"] = model.target.values[rare]
        found["rare_rate"] = rule.counts[rare] / rule.rows if rule.rows else None
        found["rare_lift"] = model.lift(rule, rare)
    return found


def _rule_table(model: Model, rules: list[Rule]) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows. Each row has any footnotes, as a sheet gets sorted and filtered."""
    notes = [" ".join(model.footnotes())] * bool(model.footnotes())
    names = rule_figures(model, (rules or model.chosen_rules(None, 1))[0])
    rows = [
        [
            rule.number,
            " AND ".join(each.in_full() for each in rule.conditions),
            *rule_figures(model, rule).values(),
            *notes,
        ]
        for rule in rules
    ]
    return ["rule", "conditions", *names, *["note"] * len(notes)], rows


def write_csv(model: Model, style: Style) -> str:
    def cell(name: str, value: Any) -> str:
        if value is None or isinstance(value, str):
            return defused(value or "")
        if name in ("rule", "rows"):
            return f"{value:.2f}".removesuffix(".00")
        return f"{value:.10g}" if name in ("mean", "spread") else f"{value:.4f}"

    header, rows = _rule_table(model, model.chosen_rules(style.only_class, style.top))
    return "".join(csv_parts([header, *(list(map(cell, header, row)) for row in rows)]))


def rules_frame(model: Any) -> Any:
    """A model's or a fitted estimator's rules as a pandas frame, with the columns of its CSV."""
    model = model_in(model)
    try:
        import pandas as pd
    except ImportError:
        raise LeafruleError("rules_frame needs pandas; run: pip install pandas") from None
    if "csv" in model.own_formats:
        text = io.StringIO(str(render(model, "csv")))
        return pd.read_csv(text, keep_default_na=False, na_values=[""])
    header, rows = _rule_table(model, model.rules())
    return pd.DataFrame(rows, columns=header)
