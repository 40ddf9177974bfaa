"""The one interface through which evaluation, the writers and the command line meet a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.models import KINDS
from leafrule.models.rules import Rule
from leafrule.wording import percent
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.matching import matched_columns
from leafrule_engine.data.names import find_name
from leafrule_engine.data.one_row import Row
from leafrule_engine.data.text import as_text
from leafrule_engine.predictions import Predictions
from leafrule_engine.tree.routing import Columns

if TYPE_CHECKING:
    from leafrule.models.computation import Computation


class Model(ABC):
    kind: ClassVar[str]  # Its name in `leafrule.models.KINDS`, and in a saved file.
    noun: ClassVar[str]
    how_to_read: ClassVar[str] = ""  # What a reader must know of how its rules go together.
    rules_overlap: ClassVar[bool] = False  # Whether several rules can count for one row.
    has_tree: ClassVar[bool] = False  # Whether the formats that lay out a tree apply.
    own_formats: ClassVar[
        Mapping[str, str]
    ] = {}  # Those that it writes itself, and in which module.

    attributes: tuple[Attribute, ...]
    target: Attribute
    weighted: bool  # Whether its rules' counts are sums of weights, rather than rows.
    costs: tuple[float, ...]  # Of getting a row of each class wrong. Empty if they are all alike.
    shows_rates: bool = False  # Whether its tests tell rates apart, and not only majorities.
    why_one_rule: str = ""  # Just after learning a model that tests nothing: the reason.

    # ---- Reading

    @abstractmethod
    def rules(self) -> list[Rule]: ...

    @property
    def rule_count(self) -> int:
        return len(self.rules())

    @property
    @abstractmethod
    def rows(self) -> float:
        """The training rows."""

    @property
    @abstractmethod
    def class_counts(self) -> tuple[float, ...]:
        """Those of each class; none for a number."""

    @property
    def mean(self) -> float:
        """A number's, over the training rows."""
        raise NotImplementedError

    @abstractmethod
    def tested(self) -> list[int]:
        """The places of the attributes that it tests."""

    def tested_attributes(self) -> list[Attribute]:
        return [self.attributes[number] for number in self.tested()]

    @abstractmethod
    def importances(self) -> list[float]:
        """For each attribute, the bits that its tests gain, or the squared error that they save."""

    @property
    def rarer_class(self) -> int | None:
        """Of two. A tie goes to the later, as yes comes after no."""
        counts = self.class_counts
        return int(counts[1] <= counts[0]) if len(counts) == 2 else None

    # ---- Wording

    def chosen_rules(self, only_class: str | None, top: int | None) -> list[Rule]:
        """Those that give one class, or those with most rows, or both."""
        label = self._class_named(only_class)
        rules = [rule for rule in self.rules() if label in (None, rule.label)]
        return rules if top is None else sorted(rules, key=lambda rule: -rule.rows)[:top]

    def _class_named(self, name: str | None) -> str | None:
        if name is not None and not self.target.is_nominal:
            raise LeafruleError(f"--class needs classes, but {self.target.name!r} is a number")
        return (
            None
            if name is None
            else self.target.values[find_name(name, self.target.values, "class")]
        )

    def rule_text(self, rule: Rule) -> str:
        """A rule as it reads among the others."""
        return str(rule)

    @abstractmethod
    def rule_lines(self, rules: list[Rule]) -> list[str]:
        """The `rules` format, for all of the rules or for some."""

    def _rule_line(self, rule: Rule, more: str = "") -> str:
        rows = "weighted training rows" if self.weighted else "training rows"
        return f"{rule.number}. {self.rule_text(rule)}  ({rule.record(rows)}{more})"

    def lift(self, rule: Rule, label: int | None = None) -> float | None:
        """How many times likelier a class, or the rule's own, is under a rule than overall."""
        if not rule.counts or rule.rows < EPSILON:
            return None
        label = self.target.code_of(rule.label) if label is None else label
        overall = self.class_counts[label] / self.rows
        return rule.counts[label] / rule.rows / overall if overall else None

    def footnotes(self) -> list[str]:
        """What else a reader needs to apply the rules by hand."""
        typical = [each for each in self.tested_attributes() if each.typical is not None]
        values = ", ".join(f"{x.name} = {as_text(x.decode(x.typical or 0.0))}" for x in typical)
        notes = [f"A missing or unseen value counts as the typical one: {values}."] * bool(typical)
        if self.costs:
            costs = zip(self.target.values, self.costs, strict=True)
            named = ", ".join(f"{as_text(cost)} for {label}" for label, cost in costs if cost != 1)
            notes += [f"Decided by least expected cost, where a wrong row costs {named}."] * bool(
                named
            )
        return notes

    @abstractmethod
    def explain(self, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
        """Each row's reasons, in words. The examples were read for this model."""

    def _outcome(self, predictions: Predictions, row: int, rule: Rule) -> str:
        if not predictions.classes:
            return f"{rule.target} is {rule.label}"
        label = predictions.classes[predictions.label[row]]
        return f"{rule.target} is {label} ({percent(predictions.probability[row])})"

    def __str__(self) -> str:
        return "\n".join([*self.rule_lines(self.rules()), *self.footnotes()])

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from leafrule.writing.page import notebook_table

        return notebook_table(self)

    # ---- Using

    def points_of(self, cell: Callable[[Attribute], float]) -> list[float]:
        """Where rules add up, what each gives the row that has these cells; otherwise nothing."""
        return []

    @abstractmethod
    def classify(self, row: Row) -> Any:
        """The class, or the number, for one example or a dict from attribute names to values."""

    def predict(
        self, examples: ExampleSet, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        """Each example's class, probability and rule; with `distribution`, every class's chance."""
        found = matched_columns(examples, self.attributes, self.tested())
        columns = Columns(len(examples), [each.is_nominal for each in self.attributes], found)
        return self.predict_columns(columns, distribution, n_jobs)

    @abstractmethod
    def predict_columns(
        self, columns: Columns, distribution: bool = False, n_jobs: int | None = None
    ) -> Predictions:
        """The same, for columns in the model's own order and codes."""

    def computation(self, ranked: str | None = None) -> "Computation":
        """What `predict` does, for the exports; given a class, with its probability and the rule."""
        label = self._class_named(ranked)
        export = import_module(f"leafrule.models.{KINDS[self.kind][0]}.export")
        found: Computation = export.computation(
            self, None if label is None else self.target.code_of(label)
        )
        return found

    # ---- Saving

    @abstractmethod
    def fields(self) -> Mapping[str, object]:
        """What is saved of this kind. An iterator is written as a list, one item to a line."""

    @classmethod
    @abstractmethod
    def from_fields(
        cls,
        fields: dict[str, Any],
        attributes: tuple[Attribute, ...],
        target: Attribute,
        weighted: bool,
        costs: tuple[float, ...],
    ) -> Self:
        """Raises KeyError or ValueError if they are damaged. Compiled code will trust the result."""


def model_in(given: object) -> Model:
    """A model, or a fitted estimator's."""
    model = getattr(given, "model_", given)
    if not isinstance(model, Model):
        raise LeafruleError(f"expected a model or a fitted estimator, not a {type(given).__name__}")
    return model
