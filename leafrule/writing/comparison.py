"""What `compare` found, in words or as plain values for JSON."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from leafrule.judging.comparing import Result
from leafrule.judging.comparing.contender import LeftOut
from leafrule.judging.comparing.verdict import Verdict
from leafrule.judging.metrics import Evaluation
from leafrule.wording import aligned, amount, counted, percent, score
from leafrule.writing.scores import evaluation_fields, figure, fixed

_MOST_READ = 200  # Conditions.
_WORDING: dict[str, Callable[[Any], str]] = {
    "accuracy": percent,
    "cost": lambda x: amount(float(f"{x:.6g}")),
}


def table_lines(results: Sequence[Result | LeftOut]) -> list[str]:
    cells = {each.name: _cells(each) for each in results if isinstance(each, Result)}
    heads = list(next(iter(cells.values())))
    rows = [
        (each.name, *cells[each.name].values(), each.learned.reason)
        if isinstance(each, Result)
        else (each.name, *"-" * len(heads), f"left out: {_briefly(each.why)}")
        for each in results
    ]
    header = ("Learner", *heads, "What it can show as its reason")
    return [
        *aligned([header, *rows], f"<{'>' * len(heads)}<"),
        "",
        "Spread is the standard deviation over the folds. Sizes are from all the rows compared.",
    ]


def _briefly(message: str) -> str:
    """An error's cause, without its details and its advice."""
    return re.split("; |, but ", message)[0]


def _cells(result: Result) -> dict[str, str]:
    found = result.evaluation
    if not isinstance(found, Evaluation):
        spread, explained = figure(result.spread, 2), fixed(found.r_squared, 3)
        return {"RMSE": figure(found.rmse), "Spread": spread, "R squared": explained}
    cells = {"Accuracy": score(found.correct, found.total), "Spread": percent(result.spread)}
    if found.ranking:
        cells["AUC"] = fixed(found.auc, 3)
    return cells | ({"Cost": amount(found.cost)} if found.costs else {})


def model_lines(results: Sequence[Result]) -> list[str]:
    sections = ((each.name, each.learned.lines or [each.learned.reason]) for each in results)
    return [line for name, lines in sections for line in (name, "-" * len(name), *lines, "")]


def verdict_lines(verdict: Verdict) -> list[str]:
    word = _WORDING.get(verdict.measure, partial(fixed, decimals=3))
    best, chosen, ceiling = verdict.best, verdict.chosen, verdict.ceiling
    lines = [
        f"The best readable learner by {verdict.measure} is {best.name}: {word(verdict.score(best))}, "
        f"give or take {word(float(f'{verdict.noise:.2g}'))}."
    ]
    if ceiling:
        lines.append(
            f"The better of the unreadable two is {ceiling.name}: {word(verdict.score(ceiling))}."
        )
    conditions, algorithm = chosen.learned.conditions or 0, chosen.contender.algorithm
    if not conditions:
        return [*lines, "No readable model does clearly better than giving every row one answer."]
    if conditions > _MOST_READ:
        lines.append("The best models are too long to read; --max-leaves and --max-rules cap them.")
    how = f" (--algorithm {algorithm})" if algorithm else " (--models prints it)"
    return [
        *lines,
        f"Use {chosen.name}{how}: at {word(verdict.score(chosen))} with "
        f"{counted(conditions, 'condition')}, it is the shortest model within noise of the best.",
    ]


def result_fields(result: Result, with_model: bool) -> dict[str, object]:
    learned = result.learned
    fields = {"learner": result.name, "spread": result.spread, "reason": learned.reason}
    model = {"model": learned.lines} if with_model else {}
    return {
        **fields,
        "conditions": learned.conditions,
        **evaluation_fields(result.evaluation),
        **model,
    }


def verdict_fields(verdict: Verdict) -> dict[str, object]:
    return {
        "learner": verdict.chosen.name,
        "algorithm": verdict.chosen.contender.algorithm,
        "measure": verdict.measure,
        "best": verdict.best.name,
        "standard_error": verdict.noise,
    }
