"""A scorecard's lines, and how each is worded."""

from collections.abc import Callable
from decimal import Decimal

from attrs import field, frozen

from leafrule.models.rules import Rule
from leafrule.wording import amount, percent
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.text import as_text

DAY = 86_400_000.0  # A date's cell is in milliseconds.
_YEARS = (1000, 2200)  # Numbers between these may well be years, which take no comma.


def in_figures(number: float, sign: str = "") -> str:
    """With every digit that it has, as the printed card is the whole model."""
    return f"{Decimal(as_text(number + 0.0)):{sign},f}"


@frozen(kw_only=True)
class StraightEffect(Condition):
    """A number's distance from `origin` in steps: (min(max(cell, low), high) - origin) / step.

    A missing number counts as `origin`. As a condition, it passes the rows that get any points.
    """

    operator = "from"
    value: float  # The origin, which lies within the bounds.
    or_missing: bool = field(default=False, init=False, repr=False)
    low: float
    high: float
    step: float

    @property
    def origin(self) -> float:
        return self.value

    @property
    def shown_step(self) -> float:
        """A date's is in days."""
        return float(f"{self.step / DAY:.12g}") if self.attribute.kind is Kind.DATE else self.step

    def steps(self, cell: float) -> float:
        held = min(max(cell, self.low), self.high) if cell == cell else self.origin
        return (held - self.origin) / self.step

    def _passes_known(self, cell: float) -> bool:
        return self.steps(cell) != 0

    def _worded(self, most_named: int) -> str:
        low, origin, high = map(self._cell_text, (self.low, self.origin, self.high))
        step, side = "unit" if self.shown_step == 1 else in_figures(self.shown_step), "above"
        if self.attribute.kind is Kind.DATE:
            step, side = "day" if self.shown_step == 1 else f"{step} days", "after"
        return f"{step} of {self.attribute.name} {side} {origin} (from {low} to {high})"

    def _cell_text(self, cell: float) -> str:
        is_plain = (
            self.attribute.kind is Kind.DATE or _YEARS[0] <= self.low < self.high <= _YEARS[1]
        )
        return as_text(self.attribute.decode(cell)) if is_plain else in_figures(cell)


@frozen(kw_only=True)
class Line:
    """Gives its points if all its conditions hold, or for each step of its straight effect."""

    points: float
    conditions: tuple[Condition, ...] = ()
    effect: StraightEffect | None = None  # It has this or conditions, and never both.
    counts: tuple[float, ...]  # The training rows that get points: by class, or as one number.
    importance: float  # The standard deviation of its points over the training rows.

    @property
    def tests(self) -> tuple[Condition, ...]:
        return (self.effect,) if self.effect else self.conditions

    @property
    def span(self) -> tuple[float, float]:
        """The fewest points that it can give, and the most."""
        effect = self.effect
        steps = map(effect.steps, (effect.low, effect.high)) if effect else (0, 1)
        least, most = sorted(self.points * each + 0.0 for each in steps)
        return least, most

    @property
    def reach(self) -> str:
        """Its points in a word or three, to label a bar."""
        if not self.effect:
            return in_figures(self.points, "+")
        ends = (in_figures(float(f"{end:.3g}"), "+" * bool(end)) for end in self.span)
        return " to ".join(ends)

    def points_for(self, cell: Callable[[Attribute], float]) -> float:
        if self.effect:
            return self.points * self.effect.steps(cell(self.effect.attribute))
        return self.points * all(each.passes(cell(each.attribute)) for each in self.conditions)


@frozen(kw_only=True)
class PointsRule(Rule):
    """A line as a rule. Its label is the class that its points favour or, for a number, they."""

    points: float
    positive: tuple[int, str] | None = field(repr=False)  # The class that the points count towards.

    @property
    def is_straight(self) -> bool:
        return isinstance(self.conditions[0], StraightEffect)

    @property
    def accuracy(self) -> None:
        """No line decides a row by itself."""
        return None

    @property
    def antecedent(self) -> str:
        """With every value of a group, which a reader needs to add the card up."""
        return " AND ".join(each.in_full() for each in self.conditions)

    def __str__(self) -> str:
        points = in_figures(self.points, "+")
        if self.is_straight:
            return f"FOR EACH {self.antecedent} {points}"
        return f"IF {self.antecedent} THEN {points}"

    def record(self, rows: str) -> str:
        text = f"{amount(self.rows)} {rows.removesuffix('s' * (amount(self.rows) == '1'))}"
        if self.positive is None or self.is_straight or not self.rows:
            return text
        code, label = self.positive
        return f"{text}, {percent(self.counts[code] / self.rows)} {label}"
