"""The course's rule, with the record of the training rows that it decides."""

from attrs import field, frozen

import decision_tree_class
from decision_tree_class import EPSILON
from leafrule.wording import amount, percent, three_digits
from leafrule_engine.conditions import Condition


@frozen
class Rule(decision_tree_class.Rule):
    """IF all the conditions hold THEN the target has this label."""

    number: int
    conditions: tuple[Condition, ...]  # From the root down.
    target: str
    label: str
    rows: float  # The training rows that it covers. Weights and missing values make fractions.
    errors: float  # Those of them that have another class; for a number, their squared errors.
    counts: tuple[float, ...] = field(default=(), repr=False)  # Those of each class.

    @property
    def accuracy(self) -> float | None:
        """The share of its training rows that it gets right, if it has any and gives a class."""
        return 1 - self.errors / self.rows if self.rows >= EPSILON else None

    @property
    def antecedent(self) -> str:
        return " AND ".join([each.text for each in self.conditions]) or "TRUE"

    def __str__(self) -> str:
        return f"IF {self.antecedent} THEN {self.target} = {self.label}"

    def record(self, rows: str) -> str:
        """How it does on its rows, which are called as given."""
        if (accuracy := self.accuracy) is None:
            return f"no {rows}"
        return (
            f"{amount(self.rows - self.errors)} of {amount(self.rows)} {rows}, {percent(accuracy)}"
        )


@frozen(kw_only=True)
class MeanRule(Rule):
    """Its label is its rows' mean, rounded for reading."""

    mean: float
    spread: float  # Their standard deviation.

    @property
    def accuracy(self) -> None:
        return None

    def record(self, rows: str) -> str:
        rows = rows if amount(self.rows) != "1" else rows.removesuffix("s")
        return f"spread {three_digits(self.spread)}, {amount(self.rows)} {rows}"
