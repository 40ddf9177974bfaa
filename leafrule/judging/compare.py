"""Several learners on the same folds, and what each can show as its reason."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from attrs import frozen

from leafrule.extras import MissingExtraError, require
from leafrule.judging.folds import Folds
from leafrule.judging.held_out import Answers, HeldOut, Predictor, hold_out, model_predictor
from leafrule.judging.metrics import Evaluation
from leafrule.judging.one_r import one_r, one_r_answers
from leafrule.learners import learn
from leafrule.wording import aligned, counted, percent, score
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.rows import gather
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import Codes, codes, doubles
from leafrule_engine.tree.statistics import best_class

MOST_NEIGHBOUR_ROWS = 50_000  # Its time grows with the square of the rows.
_NAMES = {"id3": "ID3", "c45": "C4.5", "compact": "compact"}
_OPTIONS = {  # Which of the user's options each learner takes.
    "id3": ("seed", "min_leaf", "max_depth", "class_weight", "n_jobs"),
    "c45": ("seed", "min_leaf", "max_depth", "class_weight", "n_jobs", "confidence", "unpruned"),
    "compact": ("seed", "max_rules", "class_weight", "n_jobs"),
}


@frozen
class _Learner:
    name: str
    predictor: Predictor
    reason: Callable[[TrainingSet], str]  # What it can show, when it learns from all the rows.


@frozen
class Result:
    learner: str
    evaluation: Evaluation
    reason: str
    accuracies: list[float]

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' accuracies."""
        accuracies = self.accuracies
        return statistics.stdev(accuracies) if len(accuracies) > 1 else 0.0


def compare(
    examples: ExampleSet, folds: int, seed: int = 1, **options: Any
) -> tuple[list[Result], list[str]]:
    """Each learner's result, and remarks on the comparison."""
    fold_of, training = (
        Folds.dealt(examples, folds, seed),
        TrainingSet.of(examples, options.get("n_jobs")),
    )
    remarks: list[str] = []
    learners = [
        _Learner("ZeroR", _picked(_zero_r), lambda _: "the commonest class: 1 rule, no conditions"),
        _Learner("OneR", one_r_answers, _one_r_reason),
        *_from_sklearn(examples, remarks),
    ]
    for algorithm, name in _NAMES.items():
        own = {
            key: value
            for key, value in (options | {"seed": seed}).items()
            if key in _OPTIONS[algorithm]
        }
        own["algorithm"] = algorithm
        learners.append(_Learner(name, model_predictor(own), partial(_rules_reason, own)))
    results = []
    for done, learner in enumerate(learners):
        with progress.step("comparing", done, len(learners)):
            parts = hold_out(learner.predictor, training, fold_of)
            evaluation = HeldOut.pooled(parts).for_classes()
            accuracies = [x.accuracy for part in parts if (x := part.for_classes()).total]
            results.append(Result(learner.name, evaluation, learner.reason(training), accuracies))
    return results, remarks


def _picked(predict: Callable[[TrainingSet], Codes]) -> Predictor:
    return lambda fold: Answers(gather(predict(fold.training), fold.rows), doubles(0))


def _zero_r(training: TrainingSet) -> Codes:
    counts = training.sample().counts
    return codes(len(training.examples), best_class(counts))


def _one_r_reason(training: TrainingSet) -> str:
    rule = one_r(training)
    name = training.examples.attributes[rule.attribute].name if rule.attribute >= 0 else "none"
    return f"one attribute ({name}): {counted(rule.branches, 'rule')}"


def _rules_reason(options: dict[str, Any], training: TrainingSet) -> str:
    rules = learn(training, **options).rules()
    conditions = sum(len(rule.conditions) for rule in rules)
    what = "the first rule that fits" if options["algorithm"] == "compact" else "the row's path"
    return f"{what}: {counted(len(rules), 'rule')}, {counted(conditions, 'condition')}"


def _from_sklearn(examples: ExampleSet, remarks: list[str]) -> Iterator[_Learner]:
    try:
        require("sklearn", "sklearn", "Comparing with naive Bayes and nearest neighbours")
    except MissingExtraError as error:
        remarks.append(str(error))
        return
    from leafrule.judging import sklearn_baselines

    remarks.append(
        "Naive Bayes and 3-NN are scikit-learn's, so they can differ a little from Weka's."
    )
    per_class = 1 + sum(len(each.values) if each.is_nominal else 2 for each in examples.attributes)
    numbers = counted(per_class * len(examples.target.values), "number")
    yield _Learner(
        "naive Bayes",
        _picked(sklearn_baselines.naive_bayes),
        lambda _: f"each value's odds: {numbers}, no rules",
    )
    if len(examples) > MOST_NEIGHBOUR_ROWS:
        remarks.append(f"3-NN is left out: it is too slow above {MOST_NEIGHBOUR_ROWS:,} rows.")
    else:
        rows = counted(len(examples), "stored row")
        yield _Learner(
            "3-NN",
            _picked(sklearn_baselines.nearest_neighbours),
            lambda _: f"three similar rows: {rows}, no rules",
        )


def comparison_lines(results: list[Result]) -> list[str]:
    rows = [
        (
            each.learner,
            score(each.evaluation.correct, each.evaluation.total),
            percent(each.spread),
            each.reason,
        )
        for each in results
    ]
    table = aligned(
        [("Learner", "Accuracy", "Spread", "What it can show as its reason"), *rows], "<>><"
    )
    return [
        *table,
        "",
        "Spread is the standard deviation over the folds. Sizes are from all the rows.",
    ]
