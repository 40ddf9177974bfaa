"""CSV that is safe to open in a spreadsheet: the rule table, and what `predict` writes."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

from leafrule.models.base import Model
from leafrule.writing import Style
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


def write_csv(model: Model, style: Style) -> str:
    def figure(number: float | None) -> str:
        return "" if number is None else f"{number:.4f}"

    rows = [
        (
            str(rule.number),
            defused(" AND ".join(each.in_full() for each in rule.conditions)),
            defused(rule.label),
            f"{rule.rows:.2f}".removesuffix(".00"),
            figure(rule.accuracy),
            figure(model.lift(rule)),
        )
        for rule in model.chosen_rules(style.only_class, style.top)
    ]
    return "".join(csv_parts([("rule", "conditions", "class", "rows", "accuracy", "lift"), *rows]))
