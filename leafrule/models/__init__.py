"""What is learned: the models, their one interface, and saving them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leafrule.models.base import Model

KINDS = {  # Each kind's folder and class.
    "tree": ("tree", "DecisionTree"),
    "rule-list": ("rule_list", "RuleList"),
    "scorecard": ("scorecard", "Scorecard"),
}


def model_class(kind: str) -> "type[Model]":
    folder, name = KINDS[kind]
    found: type[Model] = getattr(import_module(f"{__name__}.{folder}.model"), name)
    return found
