"""How each rule of one model does on rows that this model did not learn from."""

from array import array
from collections.abc import Iterator
from itertools import compress
from math import sqrt
from typing import Any, cast

from attrs import frozen

from leafrule.judging.held_out import HeldOut, columns_for, mean_of, weight_and_size
from leafrule.judging.significance import wilson_interval
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.counting import count_by_class
from leafrule_engine.judging.rows import gather, sum_errors
from leafrule_engine.runtime.buffers import Ints, doubles, ints

# The 97.5% point of Student's t, as a series in 1 / degrees of freedom.
_T_TERMS = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)
_FEWEST_FOR_A_MEAN = 5  # Rows. Fewer tell too little of their own spread.


@frozen
class RuleRecord:
    rule: Rule  # With its training figures.
    rows: float  # The weight of the held-out rows.
    size: float  # How many rows of equal weight would tell as much (Kish).
    counts: tuple[float, ...] = ()  # By class.
    mean: float | None = None  # Of a number.
    spread: float = 0.0

    def rate_interval(self, label: int) -> tuple[float, float]:
        return rate_interval(self.counts[label] / self.rows, self.size)

    def mean_interval(self) -> tuple[float, float] | None:
        """Student's 95% interval."""
        if self.mean is None or self.size < _FEWEST_FOR_A_MEAN:
            return None
        freedom = self.size - 1
        t = sum(term / freedom**power for power, term in enumerate(_T_TERMS))
        half = t * self.spread / sqrt(freedom)
        return self.mean - half, self.mean + half


def rate_interval(rate: float, size: float) -> tuple[float, float]:
    """Wilson's 95% interval. His formula takes fractions of rows too."""
    return wilson_interval(cast(int, min(rate, 1.0) * size), cast(int, size))


def rule_records(model: Model, examples: ExampleSet, held_out: HeldOut) -> list[RuleRecord]:
    """`held_out` has this model's answers for some of the examples.

    A row counts under the rule that decided it, or most of it; or under each that fits it, where
    rules overlap.
    """
    rules = model.rules()
    places = _places_by_rule(model, rules, examples, held_out.rows)
    return [_record(rule, held_out, own) for rule, own in zip(rules, places, strict=True)]


def _places_by_rule(
    model: Model, rules: list[Rule], examples: ExampleSet, rows: Ints
) -> Iterator[Ints]:
    columns = columns_for(model, examples, rows)
    if model.rules_overlap:
        names = [attribute.name for attribute in model.attributes]
        cells = {
            names[x]: columns.require(x, model.attributes[x].is_nominal) for x in model.tested()
        }
        return (_fitting(rule, cells, len(rows)) for rule in rules)
    places = [array("i") for _ in range(len(rules) + 1)]
    for place, number in enumerate(model.predict_columns(columns).rule):
        places[number].append(place)
    return iter(places[1:])


def _fitting(rule: Rule, cells: dict[str, Any], rows: int) -> Ints:
    places = array("i", range(rows))
    for condition in rule.conditions:
        column = gather(cells[condition.attribute.name], places)
        places = array("i", compress(places, map(condition.passes, column)))
    return places


def _record(rule: Rule, held_out: HeldOut, places: Ints) -> RuleRecord:
    actual, weights = gather(held_out.actual, places), gather(held_out.weights, places)
    classes, count = len(held_out.target.values), len(places)
    rows, size = weight_and_size(actual, weights, held_out.target)
    if classes:
        counts = count_by_class(actual, classes, ints(count), 1, weights, doubles(count, 1.0))
        return RuleRecord(rule, rows, size, tuple(counts))
    if not rows:
        return RuleRecord(rule, rows, size)
    mean = mean_of(actual, weights)
    squared = sum_errors(actual, doubles(count, mean), weights)[3]
    return RuleRecord(rule, rows, size, mean=mean, spread=sqrt(squared / rows))
