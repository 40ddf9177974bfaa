"""The plain-text formats."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree, Node, Rule
from leafrule.wording import amount, counted, lines_of, percent
from leafrule.writing import Style
from leafrule_engine.conditions import Bound
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.text import as_text

_EMPTY_RULES_NAMED = 10


def write_json(model: Model, _: Style) -> str:
    from leafrule.models.saving import to_json

    return to_json(model)


def write_rules(model: Model, style: Style) -> str:
    rules, is_tree = style.chosen_rules(model), isinstance(model, DecisionTree)
    rows = "weighted training rows" if model.weighted else "training rows"
    lines = [
        f"{rule.number}. {rule_text(rule, is_tree)}  ({_record(rule, rows)})"
        for rule in rules
        if rule.accuracy is not None or not is_tree
    ]
    if is_tree and (empty := [str(rule.number) for rule in rules if rule.accuracy is None]):
        numbers = ", ".join(empty[:_EMPTY_RULES_NAMED]) + ", ..." * (
            len(empty) > _EMPTY_RULES_NAMED
        )
        lines.append(
            f"Not shown: {counted(len(empty), 'rule')} with no training rows ({numbers}). "
            "Such a rule gives the commonest class of the test above it."
        )
    if not rules:
        lines.append(f"No rule gives {model.target.name} = {style.only_class}.")
    elif not is_tree and len(rules) < len(model.rules()):
        lines.append("Not all rules are shown. A rule applies only if no earlier rule does.")
    return lines_of(lines)


def rule_text(rule: Rule, is_tree: bool) -> str:
    """In a list, each rule after the first depends on those above it, and says so."""
    if is_tree or rule.number == 1:
        return str(rule)
    return f"ELSE {rule}" if rule.conditions else f"ELSE {rule.target} = {rule.label}"


def _record(rule: Rule, rows: str) -> str:
    if rule.accuracy is None:
        return f"no {rows}"
    right = amount(rule.rows - rule.errors)
    return f"{right} of {amount(rule.rows)} {rows}, {percent(rule.accuracy)}"


def write_leaves(tree: DecisionTree, style: Style) -> str:
    return lines_of([rule.as_leaf(style.leaf_first) for rule in tree.rules(merged=False)])


def write_outline(tree: DecisionTree, _: Style) -> str:
    """dt_create's layout."""
    lines = []
    for node in tree.nodes():
        if node.condition:
            indent = 5 * node.depth - 4
            lines.append(" " * indent + node.condition.operator + node.condition.operand)
        attribute = node.attribute
        indent = max(0, 5 * node.depth - 1)
        lines.append(" " * indent + (attribute.name if attribute else f"Class={node.label}"))
    return lines_of(lines)


def write_tree(tree: DecisionTree, _: Style) -> str:
    """J48's layout."""
    lines = [f"J48 {'pruned' if tree.pruned else 'unpruned'} tree", "-" * 18]
    lines += [] if tree.root.is_leaf else [""]
    leaves = 0
    for node in tree.nodes():
        line = "|   " * (node.depth - 1) + _j48_test(tree, node)
        if node.is_leaf:
            leaves += 1
            errors = f"/{_java_count(node.errors)}" if node.errors > EPSILON else ""
            line += f": {node.label} ({_java_count(node.rows)}{errors})"
        if line:
            lines.append(line)
    totals = f"\nNumber of Leaves  : \t{leaves}\n\nSize of the tree : \t{tree.flat.size}\n"
    return lines_of(lines) + totals


def _j48_test(tree: DecisionTree, node: Node) -> str:
    condition = node.condition
    if condition is None or node.parent is None:
        return ""
    if isinstance(condition, Bound) and condition.attribute.kind is Kind.NUMERIC:
        threshold = _six_decimals(condition.threshold, tree.flat.next_value[node.parent.index])
        return f"{condition.attribute.name} {condition.operator} {threshold}"
    return str(condition)


def _six_decimals(threshold: float, next_value: float) -> str:
    """Rounded as J48 rounds it, unless that would put a training row on the wrong side."""
    if math.isfinite(threshold):
        exact = Decimal(repr(threshold))
        rounded = float(exact.quantize(Decimal("1e-6"), ROUND_HALF_UP, Context(prec=400)))
        if threshold <= rounded < next_value:
            return as_text(rounded + 0.0)  # Adding turns -0.0 into 0.0.
    return as_text(threshold)


def _java_count(count: float) -> str:
    """Two decimals, in Java's notation for a double."""
    rounded = math.floor(100 * count + 0.5) / 100
    if rounded < 1e7:
        return repr(rounded)
    exact = Decimal(repr(rounded)).normalize()
    digits = "".join(map(str, exact.as_tuple().digits))
    return f"{digits[0]}.{digits[1:] or 0}E{exact.adjusted()}"
