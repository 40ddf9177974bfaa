"""The table of algorithms."""

from importlib import import_module
from typing import Any

from attrs import fields_dict, frozen

from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule_engine.algorithms import TreeOptions, needs_classes
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet, check_examples
from leafrule_engine.options import require

_SHARED = frozenset({"seed", "class_weight", "cost", "weights_are_repeats", "n_jobs"})
_OF_TREES = frozenset(fields_dict(TreeOptions))


@frozen
class Learner:
    title: str
    module: str  # It has a function `learn(training, algorithm, **options)`.
    model: str  # The kind that it makes.
    options: frozenset[str]
    takes_numbers: bool = False  # As the target.


LEARNERS = {
    "c45": Learner("C4.5", "trees", "tree", _OF_TREES),
    "id3": Learner("ID3", "trees", "tree", _OF_TREES - {"confidence"}),
    "cart": Learner("CART", "trees", "tree", _OF_TREES - {"confidence"}, takes_numbers=True),
    "compact": Learner("compact", "compact", "rule-list", _SHARED | {"max_rules"}),
    "scorecard": Learner(
        "scorecard", "scorecard", "scorecard", _SHARED | {"max_rules"}, takes_numbers=True
    ),
}
ALGORITHMS = tuple(LEARNERS)


def default_algorithm(target: Attribute) -> str:
    return "c45" if target.is_nominal else "cart"


def check_options(algorithm: str, options: dict[str, Any]) -> None:
    """Refuse an option that an algorithm does not take, and name those that do."""
    require(algorithm in LEARNERS, "algorithm", algorithm, "one of " + ", ".join(LEARNERS))
    for option in options.keys() - LEARNERS[algorithm].options:
        takers = [name for name, each in LEARNERS.items() if option in each.options]
        if not takers:
            raise LeafruleError(f"there is no option {option!r}")
        if options[option] is not None and (option, options[option]) != ("confidence", 0.25):
            flag = option.replace("_", "-")
            raise LeafruleError(
                f"--{flag} does not apply to {algorithm}, only to {', '.join(takers)}"
            )


def learn(
    examples: ExampleSet | TrainingSet, algorithm: str | None = None, **options: Any
) -> Model:
    """By C4.5, or for a number by CART, unless told."""
    known = getattr(examples, "examples", examples)
    check_examples(known)
    target: Attribute = known.target  # type: ignore[union-attr]
    algorithm = algorithm or default_algorithm(target)
    check_options(algorithm, options)
    learner = LEARNERS[algorithm]
    if not (target.is_nominal or learner.takes_numbers):
        raise needs_classes(algorithm, target)
    own = {name: value for name, value in options.items() if name in learner.options}
    model: Model = import_module(f"{__name__}.{learner.module}").learn(examples, algorithm, **own)
    return model
