"""A tree's computation: one test for each rule, and a blend for the rows that fit none."""

from attrs import frozen

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.models.computation import (
    Apply,
    Case,
    Computation,
    Expression,
    Name,
    When,
    apply,
    by_rules,
    first_within,
)
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.conditions import Condition, IsMissing
from leafrule_engine.tree.nodes import Node

MAX_DEPTH = 200
MAX_LEAVES = 20_000
_MOST_NESTING = 5  # Brackets within brackets. SQLite's parser has a stack of 100.


def computation(tree: DecisionTree, ranked: int | None) -> Computation:
    if tree.rule_count > MAX_LEAVES or max(node.depth for node in tree.nodes()) > MAX_DEPTH:
        raise LeafruleError(
            f"the sql and python formats take trees of up to {MAX_LEAVES:,} leaves and "
            f"{MAX_DEPTH} levels; learn a smaller one with --min-leaf or --max-depth"
        )
    leaves, found = list(tree.leaves()), Computation()
    answers = [leaf.label if tree.target.is_nominal else leaf.mean for leaf in leaves]
    chances = None if ranked is None else [leaf.shares[ranked] for leaf in leaves]
    found.outputs = by_rules(found, tree.rules(), answers, chances)
    if any(map(_blends, tree.nodes())):
        _add_blend(found, tree, ranked)
    return found


def _blends(node: Node) -> bool:
    """Whether a row without a value takes every branch here, each by its share of the weight."""
    steps = [child.condition for child in node.children()]
    return bool(steps) and not any(step and step.or_missing for step in steps)


def _add_blend(found: Computation, tree: DecisionTree, ranked: int | None) -> None:
    unfitted = Apply("is none", [found.outputs["prediction" if ranked is None else "rule"]])

    def blended(value: Expression, otherwise: Expression = None) -> Case:
        return Case([When([unfitted], value)], otherwise)

    sums = dict(sorted(_class_sums(tree).items()))
    names = found.stage(**{f"chance_{n + 1}": blended(x.total()) for n, x in sums.items()})
    chances = dict(zip(sums, names, strict=True))
    stakes = [apply("product", x, tree.costs[n]) if tree.costs else x for n, x in chances.items()]
    reaches = {} if ranked is None else _reaches(tree)
    steps = {"best": stakes, "heaviest": list(reaches.values())}
    found.stage(**{name: blended(apply("greatest", *x)) for name, x in steps.items() if x})
    labels = [tree.target.values[place] for place in chances]
    blends = {"prediction": first_within(EPSILON, Name("best"), stakes, labels)}
    if ranked is not None:
        blends["probability"] = chances.get(ranked, 0.0)
        blends["rule"] = first_within(
            EPSILON * EPSILON, Name("heaviest"), list(reaches.values()), list(reaches)
        )
    found.outputs = {name: blended(blends[name], x) for name, x in found.outputs.items()}


def _share(node: Node) -> float:
    """How much of a row without a value comes down this branch."""
    assert node.parent is not None
    assert node.condition is not None
    if not _blends(node.parent):
        return float(node.condition.or_missing)
    return node.weight / node.parent.weight if node.weight >= EPSILON else 0.0


def _factor(conditions: list[Condition], share: float) -> Case:
    """How much of a row passes some tests on one attribute."""
    return Case([When([IsMissing(conditions[0].attribute)], share), When(conditions, 1.0)], 0.0)


def _reaches(tree: DecisionTree) -> dict[int, Expression]:
    """By rule: how much of a row comes to its leaf."""
    found: dict[int, Expression] = {}
    above: dict[int, dict[str, float]] = {}
    for node in tree.nodes():
        shares = above[node.index] = dict(above[node.parent.index]) if node.parent else {}
        if node.condition:
            name = node.condition.attribute.name
            shares[name] = shares.get(name, 1.0) * _share(node)
        if node.is_leaf:
            factors = (
                _factor([x for x in node.merged_path() if x.attribute.name == name], share)
                for name, share in shares.items()
            )
            found[node.number] = apply("product", *factors)
    return found


@frozen
class _Sum:
    """One class's probability under a node, as a sum of products."""

    products: list[tuple[Expression, ...]]
    nesting: int

    def times(self, factor: Expression) -> "_Sum":
        if len(self.products) > 1 and self.nesting < _MOST_NESTING:
            return _Sum([(factor, self.total())], self.nesting + 1)
        return _Sum([(factor, *product) for product in self.products], self.nesting)

    def total(self) -> Expression:
        return apply("sum", *(apply("product", *product) for product in self.products))


def _class_sums(tree: DecisionTree) -> dict[int, _Sum]:
    """Bottom up."""
    sums: dict[int, dict[int, _Sum]] = {}
    for node in reversed(list(tree.nodes())):
        if node.is_leaf:
            own = {place: _Sum([(x,)], 0) for place, x in enumerate(node.shares) if x}
        else:
            own = sums.pop(node.index)
        if node.parent is None or node.condition is None:
            break
        factor = _factor([node.condition], _share(node))
        above = sums.setdefault(node.parent.index, {})
        for place, each in own.items():
            scaled, later = each.times(factor), above.get(place, _Sum([], 0))
            later.products[:0] = scaled.products
            above[place] = _Sum(later.products, max(scaled.nesting, later.nesting))
    return own
