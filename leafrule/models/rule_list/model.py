"""An ordered list of rules: the first rule whose conditions all hold decides."""

from functools import cached_property

from attrs import field, frozen

from leafrule.models.tree.model import Rule
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.one_row import Row, one_row
from leafrule_engine.lists import first_match
from leafrule_engine.prediction import Predictions, matched_columns


@frozen
class ListedRule:
    conditions: tuple[Condition, ...]
    label: int
    counts: tuple[float, ...]  # The training rows that it decides, for each class.


@frozen(eq=False)
class RuleList:
    """The last rule has no conditions, and is the default."""

    attributes: tuple[Attribute, ...] = field(repr=False)
    target: Attribute
    listed: tuple[ListedRule, ...] = field(repr=False)
    weighted: bool

    @property
    def class_counts(self) -> tuple[float, ...]:
        return tuple(map(sum, zip(*(rule.counts for rule in self.listed), strict=True)))

    def rules(self) -> list[Rule]:
        return [
            Rule(
                number,
                rule.conditions,
                self.target.name,
                self.target.values[rule.label],
                rows=sum(rule.counts),
                errors=sum(rule.counts) - rule.counts[rule.label],
            )
            for number, rule in enumerate(self.listed, 1)
        ]

    def tested_attributes(self) -> list[Attribute]:
        return [self.attributes[number] for number in self._flat.tested()]

    def classify(self, row: Row) -> str:
        rule = first_match.first_match(self._flat, one_row(self.attributes, row), 0)
        return self.target.values[self.listed[rule].label]

    def predict(
        self, examples: ExampleSet, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        columns = matched_columns(examples, self.attributes, self._flat.tested())
        outcomes = [(rule.label, self._shares(rule)) for rule in self.listed]
        return first_match.predict(
            self._flat, outcomes, columns, len(examples), self.target.values, distribution, n_jobs
        )

    def _shares(self, rule: ListedRule) -> list[float]:
        """A default that no training row reaches takes the proportions of all of them."""
        counts = rule.counts if sum(rule.counts) else self.class_counts
        total = sum(counts)
        return [count / total for count in counts]

    @cached_property
    def _flat(self) -> first_match.FlatRules:
        return first_match.flatten([rule.conditions for rule in self.listed], self.attributes)
