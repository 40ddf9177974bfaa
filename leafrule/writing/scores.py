"""An evaluation in words, or as plain values for JSON."""

from collections.abc import Sequence
from math import floor, log10

from leafrule.judging.metrics import Evaluation, NumberEvaluation
from leafrule.judging.ranking import ClassRanking
from leafrule.judging.rule_records import RuleRecord
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.wording import aligned, amount, counted, percent, score

_WIDEST_NAMED = 60  # Characters of column heads. Past this, columns go by number.


def figure(number: float | None, digits: int = 4) -> str:
    """A quantity in the target's units: so many digits, but all those before the point."""
    if number is None:
        return "-"
    if number and not 1e-6 <= abs(number) < 1e15:
        return f"{number:.{digits}g}"
    decimals = max(0, digits - 1 - floor(log10(abs(number)))) if number else 0
    return f"{number + 0.0:,.{decimals}f}"


def fixed(number: float | None, decimals: int = 4) -> str:
    return "-" if number is None else f"{number:z.{decimals}f}"


def evaluation_lines(result: Evaluation | NumberEvaluation) -> list[str]:
    return _class_lines(result) if isinstance(result, Evaluation) else _number_lines(result)


def _number_lines(result: NumberEvaluation) -> list[str]:
    both = result, result.baseline or result
    return aligned(
        [
            (counted(result.total, "row"), "Model", "Always the mean"),
            ("RMSE", *(figure(each.rmse) for each in both)),
            ("MAE", *(figure(each.mae) for each in both)),
            ("R squared", *(fixed(each.r_squared) for each in both)),
        ]
    )


def _class_lines(result: Evaluation) -> list[str]:
    baseline = score(result.baseline, result.total, 2)
    summary = [
        ("Accuracy", score(result.correct, result.total, 2)),
        ("Baseline", f"{baseline}, by always naming the commonest class"),
        ("Kappa", f"{result.kappa:.4f}"),
    ]
    if result.costs:
        label, least = result.cheapest_class
        summary.append(
            ("Cost", f"{amount(result.cost)}; always naming {label} costs {amount(least)}")
        )
    by_class = zip(result.classes, result.actual, result.precision, result.recall, strict=True)
    per_class = [(label, amount(rows), percent(p), percent(r)) for label, rows, p, r in by_class]
    return [
        *aligned(summary, "<<"),
        "",
        *(_ranking_lines(result.ranking) if result.ranking else ()),
        *aligned([("Class", "Rows", "Precision", "Recall"), *per_class]),
        "",
        *matrix_lines(result.classes, result.matrix, "actual", "predicted"),
    ]


def _ranking_lines(ranking: ClassRanking) -> list[str]:
    rate = ranking.rate
    rows = [
        (f"Probability of {ranking.label}", "Model", "Chance"),
        ("AUC", fixed(ranking.auc), fixed(0.5)),
        ("Average precision", fixed(ranking.average_precision), fixed(rate)),
        ("Brier score", fixed(ranking.brier), fixed(rate * (1 - rate))),
        ("Lift in the top tenth", fixed(ranking.lift, 2), fixed(1, 2)),
    ]
    return [*aligned(rows), ""]


def matrix_lines(
    classes: Sequence[str], matrix: Sequence[Sequence[float]], down: str, across: str
) -> list[str]:
    """A confusion matrix. With many classes, columns are numbered and a zero is a dot."""
    heads, sides, zero = list(classes), list(classes), "0"
    if sum(len(label) + 2 for label in classes) > _WIDEST_NAMED:
        heads = [str(number) for number in range(1, len(classes) + 1)]
        sides = [f"{n:>{len(heads[-1])}} {label}" for n, label in zip(heads, classes, strict=True)]
        zero = "."
    rows = [
        [side, *(amount(count) if count else zero for count in counts)]
        for side, counts in zip(sides, matrix, strict=True)
    ]
    title = f"Confusion matrix (rows: {down} class; columns: {across} class)"
    return [title, *aligned([[f"{down} \\ {across}", *heads], *rows])]


def rule_lines(records: Sequence[RuleRecord], model: Model, positive: int | None) -> list[str]:
    """Each rule's rows, or how often it is right; and their mean, or the positive class's rate."""
    decides = any(record.rule.accuracy is not None for record in records)
    heads = ["Right on the test rows" if decides else "Test rows"]
    if not model.target.is_nominal:
        heads.append("Mean")
    elif positive is not None and positive < len(model.target.values):
        heads.append(model.target.values[positive])

    def cells(record: RuleRecord) -> list[str]:
        first = score(_right(record, model), record.rows) if decides else amount(record.rows)
        if not record.counts:
            return [first, figure(record.mean)]
        return [first, percent(record.counts[positive or 0] / record.rows)][: len(heads)]

    rows = [
        (str(each.rule.number), *cells(each), model.rule_text(each.rule))
        for each in records
        if each.rows
    ]
    lines = aligned([("Rule", *heads, ""), *rows], ">" * (len(heads) + 1) + "<")
    if unused := len(records) - len(rows):
        lines.append(f"Not shown: {unused:,} that no test row reaches.")
    return lines


def _right(record: RuleRecord, model: Model) -> float:
    return record.counts[model.target.code_of(record.rule.label)]


def evaluation_fields(result: Evaluation | NumberEvaluation) -> dict[str, object]:
    if isinstance(result, NumberEvaluation):
        baseline = _error_fields(result.baseline or result)
        return {"rows": result.total, **_error_fields(result), "baseline": baseline}
    fields: dict[str, object] = {
        "rows": result.total,
        "correct": result.correct,
        "accuracy": result.accuracy,
        "baseline": result.baseline / result.total,
        "kappa": result.kappa,
    }
    if result.costs:
        fields |= {"cost": result.cost, "baseline_cost": result.cheapest_class[1]}
    if ranking := result.ranking:
        names = ("auc", "average_precision", "brier", "lift")
        fields |= {"class": ranking.label} | {name: getattr(ranking, name) for name in names}
    return fields | {
        "classes": result.classes,
        "precision": result.precision,
        "recall": result.recall,
        "confusion": {"rows": "actual", "columns": "predicted", "matrix": result.matrix},
    }


def _error_fields(result: NumberEvaluation) -> dict[str, object]:
    return {"rmse": result.rmse, "mae": result.mae, "r_squared": result.r_squared}


def record_fields(record: RuleRecord, model: Model) -> dict[str, object]:
    """A rule, with the test rows' figures in place of its own."""
    fields = rule_fields(record.rule) | {"rows": record.rows}
    if not record.counts:
        return fields | {"mean": record.mean}
    decides = record.rule.accuracy is not None or not record.rule.rows
    accuracy = _right(record, model) / record.rows if record.rows and decides else None
    return fields | {"accuracy": accuracy, "counts": record.counts}


def rule_fields(rule: Rule) -> dict[str, object]:
    return {
        "rule": rule.number,
        "conditions": list(map(str, rule.conditions)),
        "class": rule.label,
        "rows": rule.rows,
        "accuracy": rule.accuracy,
    }
