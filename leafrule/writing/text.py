"""The plain-text formats."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from attrs import evolve

from decision_tree_class import EPSILON
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import lines_of
from leafrule.writing import Style
from leafrule_engine.conditions import Bound
from leafrule_engine.data.attribute import Kind
from leafrule_engine.tree.nodes import Node


def write_json(model: Model, _: Style) -> str:
    from leafrule.models.saving import to_json

    return to_json(model)


def write_rules(model: Model, style: Style) -> str:
    if rules := model.chosen_rules(style.only_class, style.top):
        return lines_of([*model.rule_lines(rules), *model.footnotes()])
    return lines_of([f"No rule gives {model.target.name} = {style.only_class}."])


def write_leaves(tree: DecisionTree, style: Style) -> str:
    return lines_of(
        [*(rule.as_leaf(style.leaf_first) for rule in tree.leaf_rules()), *tree.footnotes()]
    )


def write_outline(tree: DecisionTree, _: Style) -> str:
    """dt_create's layout."""
    return lines_of([*tree.outline(), *tree.footnotes()])


def write_tree(tree: DecisionTree, _: Style) -> str:
    """J48's layout. Its counts are Weka's sums, class weights included."""
    title = "CART" if tree.shows_rates else "J48"
    lines = [f"{title} {'pruned' if tree.pruned else 'unpruned'} tree", "-" * 18]
    lines += [] if tree.root.is_leaf else [""]
    for node in tree.nodes():
        line = "|   " * (node.depth - 1) + _j48_test(node)
        if node.is_leaf:
            line += f": {node.label} ({_j48_counts(node)})"
        if line:
            lines.append(line)
    leaves, size = tree.rule_count, tree.tree.table.size
    totals = f"\nNumber of Leaves  : \t{leaves}\n\nSize of the tree : \t{size}\n"
    return lines_of([*lines, *tree.footnotes()]) + totals


def _j48_counts(leaf: Node) -> str:
    rows, statistics = _java_count(leaf.weight), leaf.tree.table.statistics
    if not statistics.classes:
        return f"{rows}, spread {leaf.spread:.3g}"
    errors = leaf.tree.arrays["errors"][leaf.index]
    return f"{rows}/{_java_count(errors)}" if errors > EPSILON else rows


def _j48_test(node: Node) -> str:
    condition, parent = node.condition, node.parent
    if condition is None or parent is None:
        return ""
    if isinstance(condition, Bound) and condition.attribute.kind is Kind.NUMERIC:
        limit = _six_decimals(condition.threshold, node.tree.arrays["next_value"][parent.index])
        return str(evolve(condition, value=limit))
    return str(condition)


def _six_decimals(threshold: float, next_value: float) -> float:
    """Rounded as J48 rounds it, unless that would put a training row on the wrong side."""
    if math.isfinite(threshold):
        exact = Decimal(repr(threshold))
        rounded = float(exact.quantize(Decimal("1e-6"), ROUND_HALF_UP, Context(prec=400)))
        if threshold <= rounded < next_value:
            return rounded + 0.0  # Adding turns -0.0 into 0.0.
    return threshold


def _java_count(count: float) -> str:
    """Two decimals, in Java's notation for a double."""
    rounded = math.floor(100 * count + 0.5) / 100
    if rounded < 1e7:
        return repr(rounded)
    exact = Decimal(repr(rounded)).normalize()
    digits = "".join(map(str, exact.as_tuple().digits))
    return f"{digits[0]}.{digits[1:] or 0}E{exact.adjusted()}"
