"""Several learners on the same folds, what each can show as its reason, and which to use."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from attrs import frozen

from example_class import LeafruleError
from leafrule.extras import MissingExtraError, require
from leafrule.judging.comparing.contender import Contender, Learned, LeftOut
from leafrule.judging.comparing.one_r import describe_one_r, one_r_answers
from leafrule.judging.fits import run_fits
from leafrule.judging.folds import Folds
from leafrule.judging.held_out import (
    Answers,
    Fold,
    HeldOut,
    hold_out,
    model_predictor,
    usual_answer,
)
from leafrule.judging.metrics import Evaluation, NumberEvaluation
from leafrule.learners import LEARNERS, learn
from leafrule.wording import counted
from leafrule.writing.scores import figure
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import codes, doubles

_MOST_RULES = 5_000  # More take long even to list, and are never recommended.
_REASONS = {  # By the kind of model.
    "tree": "the row's path",
    "rule-list": "the first rule that fits",
    "scorecard": "the points that add up",
}


@frozen
class Result:
    contender: Contender
    held_out: HeldOut
    evaluation: Evaluation | NumberEvaluation
    spread: float  # The standard deviation over the folds: of accuracy, or of RMSE.
    learned: Learned

    @property
    def name(self) -> str:
        return self.contender.name


def compare(
    training: TrainingSet,
    folds: Folds,
    positive: int | None,
    options: dict[str, Any],
    with_models: bool = False,
) -> tuple[list[Result | LeftOut], list[str]]:
    """Each learner's result, and remarks. An option goes to each learner that takes it."""
    training.sample(
        options.get("class_weight")
    )  # A bad option must not pass for a learner's limit.
    remarks: list[str] = []
    costs, n_jobs = training.costs(options.get("cost")), options.get("n_jobs")
    entries = [*_simplest(training, costs), *_others(training, costs, options, remarks)]
    entries += _our_learners(training, options)
    entries.sort(key=lambda entry: entry.name in ("random forest", "boosting"))
    runners = [entry for entry in entries if isinstance(entry, Contender)]

    def describe(contender: Contender, _: int) -> Learned | str:
        try:
            return contender.describe(training, with_models)
        except LeafruleError as error:
            return str(error)

    cells = len(training.examples) * len(training.examples.attributes)
    described = iter(run_fits(describe, runners, "learning", n_jobs, cells))
    results: list[Result | LeftOut] = []
    for done, entry in enumerate(entries):
        if isinstance(entry, LeftOut):
            results.append(entry)
        elif isinstance(learned := next(described), str):
            results.append(LeftOut(entry.name, learned))
        else:
            try:
                with progress.step("comparing", done, len(entries)):
                    parts = hold_out(entry.predictor, training, folds, positive, n_jobs)
                results.append(_result(entry, parts, costs, learned))
            except LeafruleError as error:
                if not done:  # If even ZeroR cannot run, the fault is the table's.
                    raise
                results.append(LeftOut(entry.name, str(error)))
    return results, remarks


def _result(
    contender: Contender, parts: list[HeldOut], costs: tuple[float, ...], learned: Learned
) -> Result:
    pooled = HeldOut.pooled(parts)
    if pooled.target.is_nominal:
        scores = [x.accuracy for part in parts if (x := part.for_classes()).total]
    else:
        scores = [y.rmse for part in parts if (y := part.for_numbers()).total]
    spread = statistics.stdev(scores) if len(scores) > 1 else 0.0
    return Result(contender, pooled, pooled.evaluation(costs), spread, learned)


def _simplest(training: TrainingSet, costs: tuple[float, ...]) -> Iterator[Contender | LeftOut]:
    target = training.examples.target

    def answers(fold: Fold) -> Answers:
        rows, answer = len(fold.rows), usual_answer(fold.training, costs)
        if not target.is_nominal:
            return Answers(doubles(rows, answer), doubles(0))
        counts = fold.training.sample().counts
        chance = (
            doubles(0)
            if fold.positive is None
            else doubles(rows, counts[fold.positive] / sum(counts))
        )
        return Answers(codes(rows, int(answer)), chance)

    answer = usual_answer(training, costs)
    label = target.values[int(answer)] if target.is_nominal else figure(answer)
    what = (
        "the mean" if not target.is_nominal else f"the {'cheapest' if costs else 'commonest'} class"
    )
    learned = Learned(
        f"{what}: 1 rule, no conditions", 0, [f"IF TRUE THEN {target.name} = {label}"]
    )
    yield Contender("ZeroR", answers, lambda *_: learned)
    if target.is_nominal:
        yield Contender("OneR", one_r_answers, describe_one_r)
    else:
        yield LeftOut("OneR", "needs classes")


def _others(
    training: TrainingSet, costs: tuple[float, ...], options: dict[str, Any], remarks: list[str]
) -> list[Contender | LeftOut]:
    try:
        require("sklearn", "sklearn", "Comparing with naive Bayes, 3-NN, a forest and boosting")
    except MissingExtraError as error:
        remarks.append(str(error))
        return []
    from leafrule.judging.comparing.sklearn_baselines import contenders

    return list(contenders(training, costs, options.get("seed", 1)))


def _our_learners(training: TrainingSet, options: dict[str, Any]) -> Iterator[Contender | LeftOut]:
    for algorithm in sorted(LEARNERS, key=lambda name: name != "id3"):  # As a course meets them.
        learner = LEARNERS[algorithm]
        if not (training.examples.target.is_nominal or learner.takes_numbers):
            yield LeftOut(learner.title, "needs classes")
            continue
        own = {name: value for name, value in options.items() if name in learner.options}
        own["algorithm"] = algorithm
        yield Contender(learner.title, model_predictor(own), partial(_describe, own), algorithm)


def _describe(options: dict[str, Any], training: TrainingSet, with_lines: bool) -> Learned:
    model = learn(training, **options)
    reason = f"{_REASONS.get(model.kind, 'its rules')}: {counted(model.rule_count, 'rule')}"
    lines = [*model.rule_lines(model.rules()), *model.footnotes()] if with_lines else []
    if model.rule_count > _MOST_RULES:
        return Learned(f"{reason}, too many to read", None, lines)
    conditions = sum(len(rule.conditions) for rule in model.rules())
    return Learned(f"{reason}, {counted(conditions, 'condition')}", conditions, lines)
