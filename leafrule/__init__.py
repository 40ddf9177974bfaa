"""Turns a table into a decision tree and IF-THEN rules that a person can read, check and run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from decision_tree_class import DecisionTree, Node, Rule
from example_class import Attribute, Example, ExampleSet, Kind, LeafruleError
from leafrule.model import Model, learn
from leafrule.reading import read_examples

if TYPE_CHECKING:
    from leafrule.evaluation import cross_validate, evaluate
    from leafrule.rule_list import RuleList
    from leafrule.saving import load, save
    from leafrule.writers import render
    from leafrule.writers.graph import picture

__version__ = "0.1.0"
__all__ = [
    "Attribute",
    "DecisionTree",
    "Example",
    "ExampleSet",
    "Kind",
    "LeafruleError",
    "Model",
    "Node",
    "Rule",
    "RuleList",
    "cross_validate",
    "evaluate",
    "learn",
    "load",
    "picture",
    "read_examples",
    "render",
    "save",
]

_IMPORTED_WHEN_USED = {
    "RuleList": "rule_list",
    "cross_validate": "evaluation",
    "evaluate": "evaluation",
    "load": "saving",
    "picture": "writers.graph",
    "render": "writers",
    "save": "saving",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _IMPORTED_WHEN_USED:
            raise AttributeError(f"module 'leafrule' has no attribute {name!r}")
        return getattr(import_module(f"leafrule.{_IMPORTED_WHEN_USED[name]}"), name)
