"""An ordered list of rules: the first rule whose conditions all hold decides."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any, Self

from attrs import field, frozen

from decision_tree_class import Entropy
from leafrule.models import fields as parts
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.one_row import Row, cell_reader
from leafrule_engine.lists.first_match import FlatRules, ListAnswerer
from leafrule_engine.predictions import Predictions
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import Statistics


@frozen
class ListedRule:
    conditions: tuple[Condition, ...]
    label: int
    counts: tuple[float, ...]  # The training rows that it decides, for each class.
    real_counts: tuple[float, ...] = field()  # The same without class weights.

    @real_counts.default
    def _as_weighted(self) -> tuple[float, ...]:
        return self.counts


class RuleList(Model):
    """The last rule has no conditions, and is the default."""

    kind, noun = "rule-list", "rule list"
    how_to_read = "Read from the top: the first rule that fits decides."

    def __init__(
        self,
        attributes: tuple[Attribute, ...],
        target: Attribute,
        listed: tuple[ListedRule, ...],
        weighted: bool,
        costs: tuple[float, ...] = (),
    ) -> None:
        self.attributes, self.target, self.listed = attributes, target, listed
        self.weighted, self.costs = weighted, costs

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.attributes, self.target, self.listed, self.weighted, self.costs)

    def rules(self) -> list[Rule]:
        return [
            Rule(
                number,
                rule.conditions,
                self.target.name,
                self.target.values[rule.label],
                rows=sum(rule.real_counts),
                errors=sum(rule.real_counts) - rule.real_counts[rule.label],
                counts=rule.real_counts,
            )
            for number, rule in enumerate(self.listed, 1)
        ]

    @property
    def rows(self) -> float:
        return sum(self.class_counts)

    @cached_property
    def class_counts(self) -> tuple[float, ...]:
        return _added(rule.real_counts for rule in self.listed)

    def tested(self) -> list[int]:
        return sorted(self._flat.tested)

    def importances(self) -> list[float]:
        """A rule divides the rows that reach it in two, and its conditions share that gain."""
        gains = dict.fromkeys((attribute.name for attribute in self.attributes), 0.0)
        below = self.listed[-1].counts
        for rule in reversed(self.listed[:-1]):
            table = rule.counts, below
            below = _added(table)
            bits = max(0.0, sum(below) * Entropy().gain(table)) if any(below) else 0.0
            for condition in rule.conditions:
                gains[condition.attribute.name] += bits / len(rule.conditions)
        return list(gains.values())

    def rule_text(self, rule: Rule) -> str:
        """Each rule after the first depends on those above it, and says so."""
        if rule.number == 1:
            return str(rule)
        return f"ELSE {rule}" if rule.conditions else f"ELSE {rule.target} = {rule.label}"

    def rule_lines(self, rules: list[Rule]) -> list[str]:
        warning = "Not all rules are shown. A rule applies only if no earlier rule does."
        return [*map(self._rule_line, rules), *[warning] * (0 < len(rules) < len(self.listed))]

    def explain(self, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
        from leafrule.models.explaining import step_teller

        rules = self.rules()
        steps_of = step_teller(examples, rules)
        for row, number in enumerate(predictions.rule):
            reasons = filter(
                None, ["No earlier rule applies" * (number > 1), steps_of(number, row)[0]]
            )
            outcome = self._outcome(predictions, row, rules[number - 1])
            yield f"{'; '.join(reasons) or 'There is only one rule'}. So by rule {number}, {outcome}."

    def classify(self, row: Row) -> str:
        rule = self._flat.first_fitting(cell_reader(self.attributes, row))
        return self.target.values[self.listed[rule].label]

    def predict_columns(
        self, columns: Columns, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        found = Predictions.blank(columns.rows, self.target.values, distribution)
        labels = [rule.label for rule in self.listed]
        return found.fill(
            partial(ListAnswerer, self._flat, self._outcomes, labels, columns, found), n_jobs
        )

    def shares(self, number: int) -> list[float]:
        """Each class's probability under a rule. One without rows takes those of all of them."""
        counts = self.listed[number - 1].counts
        counts = counts if any(counts) else _added(rule.counts for rule in self.listed)
        total = sum(counts)
        return [count / total for count in counts]

    @cached_property
    def _outcomes(self) -> Statistics:
        outcomes = Statistics(len(self.target.values), len(self.listed))
        for place in range(len(self.listed)):
            outcomes.put(place, self.shares(place + 1), -1)
        return outcomes

    @cached_property
    def _flat(self) -> FlatRules:
        return FlatRules([rule.conditions for rule in self.listed], self.attributes)

    def fields(self) -> Mapping[str, object]:
        places = {attribute.name: place for place, attribute in enumerate(self.attributes)}
        rules = (
            {
                "conditions": [parts.condition_fields(each, places) for each in rule.conditions],
                "class": rule.label,
                "counts": rule.counts,
                **({} if rule.real_counts == rule.counts else {"real_counts": rule.real_counts}),
            }
            for rule in self.listed
        )
        return {"rules": rules}

    @classmethod
    def from_fields(
        cls,
        fields: dict[str, Any],
        attributes: tuple[Attribute, ...],
        target: Attribute,
        weighted: bool,
        costs: tuple[float, ...],
    ) -> Self:
        listed = tuple(
            ListedRule(
                tuple(
                    parts.condition_from(x, attributes)
                    for x in parts.field(rule, "conditions", list)
                ),
                parts.place(rule, "class", len(target.values)),
                parts.counts(rule, target),
                parts.counts(rule, target, "real_counts" if "real_counts" in rule else "counts"),
            )
            for rule in parts.field(fields, "rules", list)
        )
        parts.expect(listed and not listed[-1].conditions, "the rules do not end in a default")
        covers = all(
            any(map(any, each))
            for each in zip(*((r.counts, r.real_counts) for r in listed), strict=True)
        )
        parts.expect(covers, "the rules cover no rows")
        return cls(attributes, target, listed, weighted, costs)


def _added(lines: Any) -> tuple[float, ...]:
    return tuple(map(sum, zip(*lines, strict=True)))
