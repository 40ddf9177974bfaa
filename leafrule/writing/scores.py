"""An evaluation in words, or as plain values for JSON."""

from collections.abc import Sequence

from leafrule.judging.metrics import Evaluation
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.wording import aligned, amount, percent, score

_WIDEST_NAMED = 60  # Characters of column heads. Past this, columns go by number.


def evaluation_lines(result: Evaluation) -> list[str]:
    summary = [
        ("Accuracy", score(result.correct, result.total, 2)),
        (
            "Baseline",
            f"{score(result.baseline, result.total, 2)}, by always naming the commonest class",
        ),
        ("Kappa", f"{result.kappa:.4f}"),
    ]
    by_class = zip(result.classes, result.actual, result.precision, result.recall, strict=True)
    per_class = [(label, amount(rows), percent(p), percent(r)) for label, rows, p, r in by_class]
    return [
        *aligned(summary, "<<"),
        "",
        *aligned([("Class", "Rows", "Precision", "Recall"), *per_class]),
        "",
        *matrix_lines(result.classes, result.matrix, "actual", "predicted"),
    ]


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


def rule_lines(rules: Sequence[Rule], model: Model) -> list[str]:
    rows = [
        (str(rule.number), score(rule.rows - rule.errors, rule.rows), model.rule_text(rule))
        for rule in rules
        if rule.rows
    ]
    lines = aligned([("Rule", "Right on the test rows", ""), *rows], ">><")
    if unused := len(rules) - len(rows):
        lines.append(f"Not shown: {unused:,} that no test row reaches.")
    return lines


def evaluation_fields(result: Evaluation) -> dict[str, object]:
    return {
        "rows": result.total,
        "correct": result.correct,
        "accuracy": result.accuracy,
        "baseline": result.baseline / result.total,
        "kappa": result.kappa,
        "classes": result.classes,
        "precision": result.precision,
        "recall": result.recall,
        "confusion": {"rows": "actual", "columns": "predicted", "matrix": result.matrix},
    }


def rule_fields(rule: Rule) -> dict[str, object]:
    return {
        "rule": rule.number,
        "conditions": list(map(str, rule.conditions)),
        "class": rule.label,
        "rows": rule.rows,
        "accuracy": rule.accuracy,
    }
