"""Which learner to use: the shortest model within one standard error of the best readable one."""

from collections.abc import Callable, Sequence
from math import sqrt

from attrs import frozen

from leafrule.judging.comparing import Result
from leafrule.judging.held_out import weight_and_size
from leafrule.judging.metrics import Evaluation


@frozen
class Verdict:
    measure: str  # "cost", "AUC", "accuracy" or "R squared".
    score: Callable[[Result], float]
    best: Result  # Of those that can be read.
    noise: float  # The standard error of its score.
    chosen: Result
    ceiling: Result | None  # The better of the ensembles.


def verdict_on(results: Sequence[Result]) -> Verdict:
    measure, score = _measure(results[0])

    def merit(result: Result) -> float:
        return -score(result) if measure == "cost" else score(result)

    def length(result: Result) -> int:
        return result.learned.conditions or 0

    readable = [each for each in results if each.learned.conditions is not None]
    best = max(readable, key=lambda each: (merit(each), -length(each)))
    noise = _standard_error(best, measure)
    near = [each for each in readable if merit(each) >= merit(best) - noise - 1e-12]
    chosen = min(near, key=lambda each: (length(each), -merit(each)))
    ceiling = max((each for each in results if each.contender.is_ceiling), key=merit, default=None)
    return Verdict(measure, score, best, noise, chosen, ceiling)


def _measure(result: Result) -> tuple[str, Callable[[Result], float]]:
    found = result.evaluation
    if not isinstance(found, Evaluation):
        measure, name = "R squared", "r_squared"
    elif found.costs:
        measure = name = "cost"
    else:
        measure, name = ("accuracy", "accuracy") if found.auc is None else ("AUC", "auc")
    return measure, lambda each: getattr(each.evaluation, name) or 0.0


def _standard_error(result: Result, measure: str) -> float:
    """From the rows and not the folds, which may be too few or too small to tell."""
    found, held_out = result.evaluation, result.held_out
    total, size = weight_and_size(held_out.actual, held_out.weights, held_out.target)
    if not isinstance(found, Evaluation):
        rows = zip(held_out.actual, held_out.predicted, held_out.weights, strict=True)
        if not found.variation:
            return 0.0
        unit = found.variation / total
        losses = [
            ((actual - given) ** 2 / unit, x) for actual, given, x in rows if actual == actual
        ]
    elif found.ranking and measure == "AUC":
        return found.ranking.auc_error(size / total)
    else:
        losses = [(found.cost_of(n), sum(row) - row[n]) for n, row in enumerate(found.matrix)]
    mean = sum(loss * weight for loss, weight in losses) / total
    variance = sum(loss**2 * weight for loss, weight in losses) / total - mean**2
    return sqrt(max(0.0, variance) / size) * (total if measure == "cost" else 1.0)
