"""What a tree and a rule list have in common. Evaluation and the writers need no more."""

from typing import TYPE_CHECKING, Any, Protocol

from decision_tree_class import DecisionTree, Rule
from example_class import Attribute, ExampleSet
from leafrule_engine.training import TrainingSet

if TYPE_CHECKING:
    from leafrule_engine.one_row import Row
    from leafrule_engine.prediction import Predictions

ALGORITHMS = ("c45", "id3", "compact")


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


def learn(examples: ExampleSet | TrainingSet, algorithm: str = "c45", **options: Any) -> Model:
    """Learn a tree, or with `algorithm="compact"` a rule list."""
    if algorithm == "compact":
        from leafrule.compact import learn_rule_list

        return learn_rule_list(examples, **options)
    return DecisionTree.learn(examples, algorithm=algorithm, **options)
