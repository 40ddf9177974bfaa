"""Turns a table into a decision tree and IF-THEN rules that a person can read, check and run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from decision_tree_class import NO_TEST, Criterion, Splitter
from example_class import Example, LeafruleError
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.models.tree.model import DecisionTree
from leafrule.reading import read_examples
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.pruning.base import Pruner
from leafrule_engine.tree.nodes import Node

if TYPE_CHECKING:
    from leafrule.judging.evaluation import cross_validate, evaluate
    from leafrule.models.rule_list.model import RuleList
    from leafrule.models.saving import load, save
    from leafrule.writing import render
    from leafrule.writing.graph import picture
    from leafrule.writing.spreadsheet import rules_frame

__version__ = "0.2.0"
__all__ = [
    "NO_TEST",
    "Attribute",
    "Criterion",
    "DecisionTree",
    "Example",
    "ExampleSet",
    "Kind",
    "LeafruleError",
    "Model",
    "Node",
    "Pruner",
    "Rule",
    "RuleList",
    "Splitter",
    "cross_validate",
    "evaluate",
    "learn",
    "load",
    "picture",
    "read_examples",
    "render",
    "rules_frame",
    "save",
]

_IMPORTED_WHEN_USED = {
    "RuleList": "models.rule_list.model",
    "cross_validate": "judging.evaluation",
    "evaluate": "judging.evaluation",
    "load": "models.saving",
    "picture": "writing.graph",
    "render": "writing",
    "rules_frame": "writing.spreadsheet",
    "save": "models.saving",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _IMPORTED_WHEN_USED:
            raise AttributeError(f"module 'leafrule' has no attribute {name!r}")
        return getattr(import_module(f"leafrule.{_IMPORTED_WHEN_USED[name]}"), name)
