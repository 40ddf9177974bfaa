"""The table of algorithms."""

from typing import Any

from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.training import TrainingSet

ALGORITHMS = ("c45", "id3", "compact")


def learn(examples: ExampleSet | TrainingSet, algorithm: str = "c45", **options: Any) -> Model:
    """Learn a tree, or with `algorithm="compact"` a rule list."""
    if algorithm == "compact":
        from leafrule.learners.compact import learn_rule_list

        return learn_rule_list(examples, **options)
    return DecisionTree.learn(examples, algorithm=algorithm, **options)
