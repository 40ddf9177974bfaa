"""A rule list's computation: the first rule that fits decides."""

from leafrule.models.computation import Computation, by_rules
from leafrule.models.rule_list.model import RuleList


def computation(model: RuleList, ranked: int | None) -> Computation:
    rules, found = model.rules(), Computation()
    chances = None if ranked is None else [model.shares(rule.number)[ranked] for rule in rules]
    found.outputs = by_rules(found, rules, [rule.label for rule in rules], chances)
    return found
