"""The report's table of rules, each with its training figure and its held-out one."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from leafrule.judging.rule_records import RuleRecord
from leafrule.judging.trials import ModelTrial, Trial
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.wording import amount, counted, percent
from leafrule.writing import markup
from leafrule.writing.markup import escaped
from leafrule.writing.report.charts import Axis, Point, interval_strip, strip_scale
from leafrule.writing.report.layout import Layout, paragraph, scrolling, stacked
from leafrule.writing.scores import figure

_MOST_RULES = 20


class _Row(NamedTuple):
    record: RuleRecord
    training: float | None
    tested: float | None
    interval: Point | None


def rules_section(trial: Trial, layout: Layout) -> str:
    if trial.single is None:
        return ""
    single, model = trial.single, trial.single.model
    positive, is_nominal = single.held_out.positive, model.target.is_nominal
    largest = sorted(single.records, key=lambda record: -record.rule.rows)[:_MOST_RULES]
    shown = sorted((x for x in largest if x.rule.rows or x.rows), key=lambda x: x.rule.number)
    rows = [_rate_row(x, model, positive) if is_nominal else _mean_row(x) for x in shown]
    if not model.how_to_read and (positive is not None or not is_nominal):  # Any order will do.
        rows.sort(key=lambda row: -(row.training or 0.0))
    measure, overall = _measure(single)
    legend = (
        f"The dot is the figure on {layout.rows} and the band its interval; the ring is the figure "
        f"in training{'; the dashed line is that of all training rows' * (overall is not None)}."
    )
    table = _table(rows, model, overall, layout) + paragraph(legend, "notes") if rows else ""
    return (
        "<h2>The rules</h2>\n"
        + paragraph(f"{_origin(trial, single, len(rows))} The figures are {measure}.")
        + _how_to_read(model, [record.rule for record in single.records])
        + table
        + "".join(map(_footnote, model.footnotes()))
    )


def _measure(single: ModelTrial) -> tuple[str, float | None]:
    """What a rule's figure is, and its value for all the training rows."""
    model, target, positive = single.model, single.held_out.target, single.held_out.positive
    if not target.is_nominal:
        return f"the average {target.name} of each rule's rows", model.mean
    if positive is None:
        return "how often each rule is right", None
    measure = f"the share of each rule's rows with {target.name} = {target.values[positive]}"
    return measure, _share(model.class_counts, positive)


def _share(counts: tuple[float, ...], label: int) -> float | None:
    return sum(counts[label : label + 1]) / sum(counts) if sum(counts) else None


def _rate_row(record: RuleRecord, model: Model, positive: int | None) -> _Row:
    label = model.target.code_of(record.rule.label) if positive is None else positive
    interval = record.rate_interval(label) if record.rows else None
    return _Row(record, _share(record.rule.counts, label), _share(record.counts, label), interval)


def _mean_row(record: RuleRecord) -> _Row:
    return _Row(record, getattr(record.rule, "mean", None), record.mean, record.mean_interval())


def _origin(trial: Trial, single: ModelTrial, shown: int) -> str:
    model, tested = single.model, counted(len(single.held_out.rows), "row")
    rules = len(single.records)
    if trial.folds > 1:
        text = (
            "Each fold has rules of its own, so one more model was learned, from part of the rows. "
            f"It has {counted(rules, 'rule')}, checked here on the other {tested}, which it never "
            "saw. Rules learned from all the rows may differ."
        )
    else:
        text = (
            f"The model has {counted(rules, 'rule')}, learned from {counted(model.rows, 'row')} "
            f"and checked here on {tested}{' that it never saw' * trial.is_held_out}."
        )
    return text + f" The {shown:,} with most rows are shown." * (shown < rules)


def _table(rows: list[_Row], model: Model, overall: float | None, layout: Layout) -> str:
    is_share = model.target.is_nominal
    wording: Callable[[float | None], str] = percent if is_share else figure
    known = [x for row in rows for x in (row.training, row.tested, overall) if x is not None]
    known += [end for row in rows if is_share for end in row.interval or ()]
    axis = Axis.over("", 0.0 if is_share else min(known), max(known), is_share, steps=4)

    def cells(row: _Row) -> list[str]:
        rule, ends = row.record.rule, " to ".join(map(wording, row.interval or ()))
        return [
            str(rule.number),
            _rule_cell(rule, model),
            stacked(wording(row.training), f"of {amount(rule.rows)}"),
            stacked(wording(row.tested), f"of {amount(row.record.rows)}"),
            interval_strip(axis, row.tested, row.interval, row.training, overall)
            + f'<small class="under">{ends or "too few rows to tell"}</small>',
        ]

    tested = "Held-out" if layout.is_held_out else "Tested"
    scale = f'<small class="under">95% interval</small>{strip_scale(axis)}'
    header = ["Rule", "", stacked("Training", "rows"), stacked(tested, "rows"), scale]
    return scrolling(markup.table(header, map(cells, rows), "><>><"), "rules")


def _rule_cell(rule: Rule, model: Model) -> str:
    """A line breaks between conditions rather than in one, and the outcome stands out."""
    text, parts = model.rule_text(rule), []
    for condition in map(str, rule.conditions):
        before, found, after = text.partition(condition)
        if found:
            parts += [f"<i>{escaped(before)}</i>", f"<span>{escaped(found)}</span>"]
            text = after
    return f'<div class="words">{"".join(parts)} <b>{escaped(text.strip())}</b></div>'


def _how_to_read(model: Model, rules: list[Rule]) -> str:
    """With whatever the model prints above its first rule, such as a scorecard's start."""
    lines = model.rule_lines(rules[:1]) if model.how_to_read else []
    heading = [f"{line}." for line in takewhile(lambda line: not line.startswith("1. "), lines)]
    overlap = "Below, a row counts under every rule that fits it." * model.rules_overlap
    text = " ".join(filter(None, [*heading, model.how_to_read, overlap]))
    return paragraph(text) if text else ""


def _footnote(note: str) -> str:
    """Lines that line up stay so."""
    return f"<pre>{escaped(note)}</pre>\n" if "  " in note else paragraph(note, "notes")
