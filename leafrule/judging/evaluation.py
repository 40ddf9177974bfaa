"""How well a model predicts: on a test table, or by cross-validation."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from example_class import LeafruleError
from leafrule.judging.folds import Folds
from leafrule.judging.held_out import HeldOut, all_rows, answers_of, hold_out, model_predictor
from leafrule.models.base import Model, model_in
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import ExampleSet, check_examples
from leafrule_engine.data.matching import recoded
from leafrule_engine.data.names import find_name
from leafrule_engine.data.text import as_text
from leafrule_engine.options import check_shared
from leafrule_engine.runtime.buffers import Ints
from leafrule_engine.runtime.threads import worker_count
from leafrule_engine.tree.statistics import best_class

_PARTS = ("split", "criterion", "pruner")


def evaluate(model: Model, examples: ExampleSet, positive: object = None) -> Any:
    """Test a model on examples that have their targets.

    The result is an `Evaluation`, or for a number a `NumberEvaluation`. `positive` names the class
    whose ranking is judged; of two, it is the rarer unless told.
    """
    model = model_in(model)
    return held_out_from(model, examples, positive).evaluation(model.costs)


def cross_validate(
    examples: ExampleSet | TrainingSet,
    folds: int = 10,
    *,
    seed: int = 1,
    positive: object = None,
    **options: Any,
) -> Any:
    """The same figures for `learn(examples, **options)`. The seed also deals the folds."""
    check_shared(options.get("class_weight"), options.get("cost"), options.get("n_jobs"))
    training = TrainingSet.of(examples, options.get("n_jobs"))
    dealt = Folds.dealt(training.examples, folds, seed)
    held_out = validated(training, dealt, positive, options | {"seed": seed})
    return held_out.evaluation(training.costs(options.get("cost")))


def validated(
    training: TrainingSet, folds: Folds, positive: object, options: dict[str, Any]
) -> HeldOut:
    """Each fold's rows, as predicted by what `learn(**options)` makes of the other rows."""
    label = positive_class(training.examples.target, training.sample().counts, positive)
    # A user's own part may keep state from fit to fit, which other processes would not share.
    has_own_parts = any(not isinstance(options.get(name) or "", str) for name in _PARTS)
    n_jobs = 1 if has_own_parts else options.get("n_jobs")
    return HeldOut.pooled(hold_out(model_predictor(options), training, folds, label, n_jobs))


def held_out_from(
    model: Model, examples: ExampleSet, positive: object = None, rows: Ints | None = None
) -> HeldOut:
    """All the examples, or some rows of them, as predicted by a model."""
    examples = in_the_models_terms(model, examples)
    label = positive_class(examples.target, model.class_counts, positive)
    rows = all_rows(examples) if rows is None else rows
    answers = answers_of(model, examples, rows, label, worker_count(None))
    usual = best_class(model.class_counts) if model.target.is_nominal else model.mean
    return HeldOut.of(examples, rows, label, answers, usual)


def positive_class(target: Attribute, counts: Sequence[float], name: object) -> int | None:
    """The class that is named; or, of two that have rows, the rarer, and on a tie the later."""
    if name is None:
        present = [label for label, count in enumerate(counts) if count]
        return min(reversed(present), key=counts.__getitem__) if len(present) == 2 else None
    if not target.is_nominal:
        raise LeafruleError(f"--class needs classes, but {target.name!r} is a number")
    code = target.code_like(as_text(name))
    return find_name(as_text(name), target.values, "class") if code == MISSING else code


def in_the_models_terms(model: Model, examples: ExampleSet) -> ExampleSet:
    """Classes match by text. Those that the model never saw follow its own."""
    check_examples(examples)
    known = target = model.target
    if known.is_nominal:
        if not examples.target.is_nominal:
            raise LeafruleError(
                f"the model predicts classes, but {examples.target.name!r} is a number here; "
                "read the examples with model=..."
            )
        new = tuple(label for label in examples.target.values if known.code_of(label) == MISSING)
        target = Attribute(known.name, values=known.values + new)
    return evolve(examples, target=target, labels=recoded(examples.labels, examples.target, target))
