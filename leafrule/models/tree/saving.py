"""A tree's nodes in a saved model, in pre-order."""

import math
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from decision_tree_class import EPSILON
from leafrule.models import fields as parts
from leafrule.models.fields import expect
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.tree import MAX_DEPTH, ROOT
from leafrule_engine.tree.attribute_tests import (
    AttributeTest,
    GroupTest,
    PresenceTest,
    ThresholdTest,
    ValueTest,
)
from leafrule_engine.tree.nodes import Node, Tree
from leafrule_engine.tree.statistics import Statistics
from leafrule_engine.tree.table import NodeTable

_OF_A_NUMBER = ("rows", "mean", "squared_error")


def node_fields(tree: Tree) -> Iterator[dict[str, object]]:
    for index in tree.pre_order():
        node, fields = Node(tree, index, None, None), dict[str, object]()
        if not tree.target.is_nominal:
            fields |= zip(_OF_A_NUMBER, node.figures, strict=True)
        else:
            fields["counts"] = node.figures
        if tree.real is not tree.table.statistics:
            fields["real_counts"] = node.counts
        if test := node.test:
            fields |= {"attribute": tree.arrays["attribute"][index], **_test_fields(test)}
        yield fields


def _test_fields(test: AttributeTest) -> dict[str, object]:
    if isinstance(test, ThresholdTest):
        cut = {
            "threshold": parts.written(test.threshold),
            "next_value": parts.written(test.next_value),
        }
        return {**cut, **({} if test.missing is None else {"missing": test.missing})}
    if isinstance(test, GroupTest):
        return {"values": test.values}
    return {"missing": "alone"} if isinstance(test, PresenceTest) else {}


def _test_from(fields: dict[str, Any], attribute: Attribute) -> AttributeTest:
    if fields.get("missing") == "alone":
        return PresenceTest(attribute)
    if "values" in fields:
        return GroupTest(attribute, parts.values(fields, attribute))
    if attribute.is_nominal and "threshold" not in fields:
        expect(len(attribute.values) > 1, "a test has under two branches")
        return ValueTest(attribute)
    cut = (parts.threshold(fields, key, attribute) for key in ("threshold", "next_value"))
    missing = parts.place(fields, "missing", 2) if "missing" in fields else None
    return ThresholdTest(attribute, next(cut), next(cut), missing)


def _figures(fields: Any, target: Attribute) -> tuple[float, ...]:
    if target.is_nominal:
        return parts.counts(fields, target)
    expect(isinstance(fields, dict), "a node is not an object")
    rows, mean, squared_error = (parts.finite(fields, key) for key in _OF_A_NUMBER)
    expect(rows >= 0 and squared_error >= 0, "a node's rows and errors must be 0 or more")
    return rows, mean, squared_error


def tree_from(
    nodes: list[Any], attributes: tuple[Attribute, ...], target: Attribute, costs: tuple[float, ...]
) -> Tree:
    expect(nodes, "there are no nodes")
    figures = [_figures(fields, target) for fields in nodes]  # Before room is made for them.
    table = NodeTable(Statistics(len(target.values), len(nodes)))
    waiting = [(ROOT, -1, 0)]
    for fields, own in zip(nodes, figures, strict=True):
        expect(waiting, "there are nodes after the tree's end")
        node, parent, depth = waiting.pop()
        table.statistics.put(node, own, parent)
        if "attribute" in fields or node == ROOT:
            expect(table.statistics.view("weight")[node] >= EPSILON, "a test has no training rows")
        if "attribute" in fields:
            expect(depth < MAX_DEPTH, f"the tree is over {MAX_DEPTH:,} levels deep")
            number = parts.place(fields, "attribute", len(attributes))
            test = _test_from(fields, attributes[number])
            is_routed = target.is_nominal or test.branch_of(test.attribute.encode(None)) is not None
            expect(is_routed, "a test has no branch for a missing value")
            children = test.put(table, node, number)
            expect(table.size <= len(nodes), "some nodes are missing")
            waiting += [(child, node, depth + 1) for child in reversed(children)]
    tree = Tree(table.compacted(costs), attributes, target)
    _check_sums(tree)
    return _with_real_counts(tree, nodes) if "real_counts" in nodes[0] else tree


def _check_sums(tree: Tree) -> None:
    weight, links = tree.arrays["weight"], (tree.arrays["first_child"], tree.arrays["branches"])
    for own, first, branches in zip(weight, *links, strict=True):
        below = sum(weight[first : first + branches]) if branches else own
        expect(math.isclose(below, own, rel_tol=0.05), "the counts do not add up")


def _with_real_counts(tree: Tree, nodes: list[Any]) -> Tree:
    real = Statistics(len(tree.target.values), len(nodes))
    for node, fields in zip(tree.pre_order(), nodes, strict=True):
        real.put(node, parts.counts(fields, tree.target, "real_counts"), -1)
    expect(real.view("weight")[ROOT] >= EPSILON, "the tree has no training rows")
    return evolve(tree, real=real)
