"""What a tree and a rule list have in common. Evaluation and the writers need no more."""

from typing import TYPE_CHECKING, Protocol

from leafrule.models.tree.model import Rule
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet

if TYPE_CHECKING:
    from leafrule_engine.data.one_row import Row
    from leafrule_engine.prediction import Predictions


class Model(Protocol):
    @property
    def attributes(self) -> tuple[Attribute, ...]: ...

    @property
    def target(self) -> Attribute: ...

    @property
    def weighted(self) -> bool:
        """Whether its counts are sums of weights, rather than rows."""

    @property
    def class_counts(self) -> tuple[float, ...]:
        """The training rows of each class."""

    def rules(self) -> list[Rule]: ...

    def tested_attributes(self) -> list[Attribute]: ...

    def classify(self, row: "Row") -> str: ...

    def predict(
        self, examples: ExampleSet, distribution: bool = False, n_jobs: int | None = None
    ) -> "Predictions": ...
