"""All that one run of `evaluate` finds."""

from functools import cached_property
from math import isclose

from attrs import frozen

from leafrule.judging.held_out import HeldOut, mean_of
from leafrule.judging.metrics import Evaluation, NumberEvaluation
from leafrule.judging.rule_records import RuleRecord, rule_records
from leafrule.models.base import Model
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.runtime.buffers import ints


@frozen(eq=False, slots=False)
class ModelTrial:
    """One model, and its answers for some of the examples."""

    model: Model
    examples: ExampleSet
    held_out: HeldOut

    @cached_property
    def records(self) -> list[RuleRecord]:
        return rule_records(self.model, self.examples, self.held_out)

    def likeness_to_training(self) -> str:
        """What suggests that these are the model's own training rows, if anything does."""
        model, held_out = self.model, self.held_out
        if model.target.is_nominal:
            counts = held_out.count_by_class(ints(len(held_out.rows)), 1)[: len(model.class_counts)]
            pairs, likeness = (
                list(zip(counts, model.class_counts, strict=True)),
                "class counts equal",
            )
        else:
            mean = mean_of(held_out.actual, held_out.weights)
            pairs = [(held_out.for_numbers().total, model.rows), (mean, model.mean)]
            likeness = "count and mean equal"
        return likeness if all(isclose(*pair) for pair in pairs) else ""


@frozen(eq=False, slots=False)
class Trial:
    origin: str  # The table that the tested rows are from.
    method: str
    held_out: HeldOut
    costs: tuple[float, ...]
    single: ModelTrial | None  # The model that was tested or, beside folds, one more to show.
    folds: int = 1
    is_held_out: bool = True  # False if the rows may be those that the model learned from.

    @cached_property
    def evaluation(self) -> Evaluation | NumberEvaluation:
        return self.held_out.evaluation(self.costs)
