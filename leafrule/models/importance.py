"""How much each attribute tells a model about the class."""

from leafrule.models.base import Model
from leafrule.models.rule_list.model import RuleList
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.criteria import CountTable, Entropy


def information_gained(model: Model) -> list[float]:
    """For each attribute, the bits that its tests gain over all the training rows.

    A rule in a list divides the rows that reach it in two, and its conditions share that gain.
    """
    gains = dict.fromkeys((attribute.name for attribute in model.attributes), 0.0)
    if isinstance(model, DecisionTree):
        for node in model.nodes():
            if node.attribute:
                gains[node.attribute.name] += _bits([child.counts for child in node.children()])
    else:
        assert isinstance(model, RuleList)
        below = model.listed[-1].counts
        for rule in reversed(model.listed[:-1]):
            for condition in rule.conditions:
                gains[condition.attribute.name] += _bits([rule.counts, below]) / len(
                    rule.conditions
                )
            below = tuple(map(sum, zip(rule.counts, below, strict=True)))
    return list(gains.values())


def _bits(table: CountTable) -> float:
    rows = sum(map(sum, table))
    return max(0.0, rows * Entropy().gain(table))
