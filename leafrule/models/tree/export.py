"""A tree's computation: one test for each rule, and a blend for the rows that fit none."""

from collections.abc import Iterable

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
    """Whether no branch of its test is meant for a missing value."""
    steps = [child.condition for child in node.children()]
    return bool(steps) and not any(step and step.or_missing for step in steps)


def _add_blend(found: Computation, tree: DecisionTree, ranked: int | None) -> None:
    unfitted = Apply("is none", [found.outputs["prediction" if ranked is None else "rule"]])

    def blended(value: Expression, otherwise: Expression = None) -> Case:
        return Case([When([unfitted], value)], otherwise)

    blend = _Blend(tree)
    sums = dict(sorted(blend.chances().items()))
    names = found.stage(**{f"chance_{n + 1}": blended(x) for n, x in sums.items()})
    chances = dict(zip(sums, names, strict=True))
    stakes = [apply("product", x, tree.costs[n]) if tree.costs else x for n, x in chances.items()]
    reaches = {} if ranked is None else blend.reaches()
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


class _Blend:
    """Where a row lacks a value, it takes every branch, each by its share of the training weight."""

    def __init__(self, tree: DecisionTree) -> None:
        self._nodes = list(tree.nodes())
        self._children: dict[int, list[Node]] = {node.index: [] for node in self._nodes}
        self._heights = dict.fromkeys(self._children, 0)
        for node in reversed(self._nodes):
            if parent := node.parent:
                self._children[parent.index].insert(0, node)
                height = self._heights[node.index] + 1
                self._heights[parent.index] = max(self._heights[parent.index], height)
        self._shares: dict[int, float] = {}  # Of a row without the value, by the node it comes to.
        for node in self._nodes:
            is_shared = _blends(node)
            for child in self._children[node.index]:
                share = child.weight / node.weight if child.weight >= EPSILON else 0.0
                takes_all = child.condition is not None and child.condition.or_missing
                self._shares[child.index] = share if is_shared else float(takes_all)

    def reaches(self) -> dict[int, Expression]:
        """By rule: how much of a row comes to its leaf."""
        return {x.number: apply("product", *self._reach(x)) for x in self._nodes if x.is_leaf}

    def chances(self) -> dict[int, Expression]:
        """By class. Low subtrees are written as nested sums, and the paths to them in full."""
        low = {index for index, height in self._heights.items() if height <= _MOST_NESTING}
        tops = (
            x for x in self._nodes if x.index in low and not (x.parent and x.parent.index in low)
        )
        return self._added((node, self._reach(node)) for node in tops)

    def _added(self, parts: Iterable[tuple[Node, list[Expression]]]) -> dict[int, Expression]:
        """The chances of some subtrees, each times its factors."""
        terms: dict[int, list[Expression]] = {}
        for node, factors in parts:
            own: dict[int, Expression] = {n: share for n, share in enumerate(node.shares) if share}
            if children := self._children[node.index]:
                own = self._added(
                    (x, [_factor([x.condition], self._shares[x.index])])
                    for x in children
                    if x.condition
                )
            for place, chance in own.items():
                terms.setdefault(place, []).append(apply("product", *factors, chance))
        return {place: apply("sum", *each) for place, each in terms.items()}

    def _reach(self, node: Node) -> list[Expression]:
        """A factor for each attribute on the way to a node."""
        path, shares = node.merged_path(), dict[str, float]()
        while node.parent and node.condition:
            name = node.condition.attribute.name
            shares[name], node = shares.get(name, 1.0) * self._shares[node.index], node.parent
        return [
            _factor([each for each in path if each.attribute.name == name], share)
            for name, share in reversed(shares.items())
        ]


def _factor(conditions: list[Condition], share: float) -> Case:
    """How much of a row passes some tests on one attribute."""
    return Case([When([IsMissing(conditions[0].attribute)], share), When(conditions, 1.0)], 0.0)
