"""A scorecard: a row's total is the start plus the points of every line."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar, Self

from attrs import frozen

from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.models.scorecard.lines import Line, PointsRule, in_figures
from leafrule.wording import aligned, percent
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.one_row import Row, cell_reader
from leafrule_engine.lists.first_match import FlatRules
from leafrule_engine.predictions import Predictions
from leafrule_engine.scorecard.adding import CardAnswerer, probability_of
from leafrule_engine.tree.routing import Columns

_TIE = 1e-9  # Totals this close are equal by hand, and differ only by a double's rounding.
_MOST_IN_TABLE = 16


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class Scorecard(Model):
    """total = start + each line's `points_for` the row, added in order.

    For a number, the total is the prediction. For two classes, class `positive` has the
    probability 1 / (1 + 2 ** (-total / doubling)), and is decided on if total > `cutoff`.
    """

    kind = noun = "scorecard"
    how_to_read = "Add the points of every line that applies to the start."
    rules_overlap = True
    own_formats: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("rules", "csv", "html"), f"{__package__}.pages"),
        **dict.fromkeys(("svg", "png"), f"{__package__}.picture"),
    }

    attributes: tuple[Attribute, ...]
    target: Attribute
    start: float
    lines: tuple[Line, ...]  # The most important first.
    positive: int = 0  # The class that points count towards.
    doubling: float = 1.0  # The points that double its odds.
    counts: tuple[float, ...]  # The training rows: by class, or as one number.
    target_mean: float = 0.0
    weighted: bool = False
    costs: tuple[float, ...] = ()
    why_one_rule: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        kept = {each.name: getattr(self, each.name) for each in self.__attrs_attrs__}
        return partial(type(self), **kept), ()

    # ---- Reading

    @cached_property
    def places(self) -> dict[str, int]:
        return {attribute.name: place for place, attribute in enumerate(self.attributes)}

    @property
    def cutoff(self) -> float:
        """Where both decisions cost the same. A tie goes to the earlier class, as in a tree."""
        return self._even_total + (_TIE if self.positive else -_TIE)

    @property
    def _even_total(self) -> float:
        costs = self.costs or (1.0, 1.0)
        return self.doubling * (
            math.log2(costs[1 - self.positive]) - math.log2(costs[self.positive])
        )

    def probability(self, total: float) -> float:
        return probability_of(total, self.doubling)

    def rules(self) -> list[Rule]:
        return [self._rule_of(number, line) for number, line in enumerate(self.lines, 1)]

    def _rule_of(self, number: int, line: Line) -> Rule:
        rule = partial(PointsRule, number, line.tests, self.target.name, points=line.points)
        rows, classes = sum(line.counts), self.target.values
        if not classes:
            return rule(in_figures(line.points, "+"), rows, 0.0, positive=None)
        label = self.positive if line.points > 0 else 1 - self.positive
        positive = self.positive, classes[self.positive]
        return rule(classes[label], rows, line.counts[1 - label], line.counts, positive=positive)

    @property
    def rows(self) -> float:
        return sum(self.counts)

    @property
    def class_counts(self) -> tuple[float, ...]:
        return self.counts if self.target.is_nominal else ()

    @property
    def mean(self) -> float:
        return self.target_mean

    def tested(self) -> list[int]:
        return sorted({self.places[x.attribute.name] for line in self.lines for x in line.tests})

    def importances(self) -> list[float]:
        """A line's conditions share the variance of its points, which is 1 for the first line."""
        found = [0.0] * len(self.attributes)
        largest = max((line.importance for line in self.lines), default=0.0) or 1.0
        for line in self.lines:
            for each in line.tests:
                share = (line.importance / largest) ** 2 / len(line.tests)
                found[self.places[each.attribute.name]] += share
        return found

    # ---- Wording

    def rule_lines(self, rules: list[Rule]) -> list[str]:
        warning = "Not all lines are shown. The total needs every one."
        is_part = len(rules) < len(self.lines)
        return [self.heading, *map(self._rule_line, rules), *[warning] * is_part]

    @property
    def heading(self) -> str:
        return f"Start at {in_figures(self.start)}"

    @property
    def title(self) -> str:
        label = f" = {self.target.values[self.positive]}" if self.target.is_nominal else ""
        return f"Scorecard for {self.target.name}{label}"

    def footnotes(self) -> list[str]:
        return [*self.notes(), *aligned(self.chances())]

    def notes(self) -> list[str]:
        """The footnotes, without the table of probabilities."""
        straight = (
            "FOR EACH counts in proportion, and backwards below its mark. "
            "A number beyond a bound counts as that bound, and a missing one gets no points."
        )
        notes = [straight] * any(line.effect for line in self.lines) + super().footnotes()
        if self.target.is_nominal:
            label, even = self.target.values[self.positive], round(self._even_total, 4)
            side = "above {}" if self.positive else "of {} or more"
            notes.append(
                f"A total {side.format(in_figures(even))} gives {self.target.name} = {label}. "
                f"Its odds are even at 0, and double with every {in_figures(self.doubling)} points."
            )
        return notes

    def chances(self) -> list[list[str]]:
        """The two rows of the table that turns a total into a probability. None, for a number."""
        if not self.target.is_nominal:
            return []
        totals, label = self._table_totals(), self.target.values[self.positive]
        shares = (percent(self.probability(total)) for total in totals)
        return [["Total", *map(in_figures, totals)], [f"{self.target.name} = {label}", *shares]]

    def _table_totals(self) -> list[float]:
        """Round totals, over the stretch that the card can reach and where the chance moves."""
        reach = 7 * self.doubling  # Odds of 128 to 1.
        least, most = (self.start + sum(x.span[end] for x in self.lines) for end in (0, 1))
        if least == most:
            return [self.start]
        least = max(least, min(-reach, self.start - 2 * self.doubling))
        most = min(most, max(reach, self.start + 2 * self.doubling))
        step = self.doubling * math.ceil((most - least) / self.doubling / (_MOST_IN_TABLE - 2))
        return [step * at for at in range(math.floor(least / step), math.ceil(most / step) + 1)]

    def explain(self, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
        from leafrule.models.scorecard.explaining import reasons

        return reasons(self, examples, predictions)

    # ---- Using

    def points(self, row: Row) -> list[float]:
        """What each line gives one example, or a dict from attribute names to values."""
        cell = cell_reader(self.attributes, row)
        return self.points_of(lambda attribute: cell(self.places[attribute.name]))

    def points_of(self, cell: Callable[[Attribute], float]) -> list[float]:
        return [line.points_for(cell) + 0.0 for line in self.lines]

    def total(self, points: list[float]) -> float:
        total = self.start
        for each in points:  # Python's own sum rounds otherwise than the engine and the exports.
            total += each
        return total

    def classify(self, row: Row) -> Any:
        total = self.total(self.points(row))
        if not self.target.is_nominal:
            return total
        return self.target.values[self.positive if total > self.cutoff else 1 - self.positive]

    def predict_columns(
        self, columns: Columns, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        """A row's rule is the line that moved its total most, or 0 if none did."""
        found = Predictions.blank(columns.rows, self.target.values, distribution)
        return found.fill(partial(CardAnswerer, self, self._flat, columns, found), n_jobs)

    @cached_property
    def _flat(self) -> FlatRules:
        return FlatRules([line.conditions for line in self.lines], self.attributes)

    # ---- Saving

    def fields(self) -> Mapping[str, object]:
        from leafrule.models.scorecard.saving import card_fields

        return card_fields(self)

    @classmethod
    def from_fields(
        cls,
        fields: dict[str, Any],
        attributes: tuple[Attribute, ...],
        target: Attribute,
        weighted: bool,
        costs: tuple[float, ...],
    ) -> Self:
        from leafrule.models.fields import expect
        from leafrule.models.scorecard.saving import card_from

        expect(all(costs), "'costs' must be above 0")
        own = card_from(fields, attributes, target)
        return cls(attributes=attributes, target=target, weighted=weighted, costs=costs, **own)
