"""A model as one SQL query.

A flat CASE has one line for each rule. A row that lacks a value on its path matches none of a
tree's rules, and falls through to a subquery that blends the branches as `predict` does.
"""

import math
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction

from attrs import frozen

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule.writing import Style
from leafrule.writing.exporting import check_export, numeric_marks
from leafrule_engine.conditions import Bound, Condition, Equals, OneOf
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.text import as_text
from leafrule_engine.tree.nodes import Node

_MOST_NESTING = 8  # Brackets within brackets. SQLite's parser has a stack of 100.
_MOST_ADDENDS = 40  # In one bracket. An expression's tree may be 1,000 deep, and each + is a level.
_MOST_CLASSES = 400  # SQLite joins at most 500 SELECTs.


def write_sql(model: Model, style: Style) -> str:
    check_export(model, "sql")
    _check_names(model)
    lines, default = [], None
    for rule in model.rules():
        if rule.conditions:
            test = " AND ".join(_test(each, _column(each.attribute)) for each in rule.conditions)
            lines.append(f"    WHEN {test} THEN {_text(rule.label)}  -- rule {rule.number}")
        else:
            default = _text(rule.label)
    if default is None:
        assert isinstance(model, DecisionTree)
        default = _blend(model)
    prediction = "\n".join(["CASE", *lines, f"    ELSE {default}", "  END"]) if lines else default
    table = ".".join(map(_name, style.table.split(".")))
    return f"SELECT e.*,\n  {prediction} AS prediction\nFROM {table} AS e;\n"


def _check_names(model: Model) -> None:
    attributes = model.tested_attributes()
    seen: dict[str, str] = {}
    for attribute in attributes:
        if (other := seen.setdefault(attribute.name.lower(), attribute.name)) != attribute.name:
            raise LeafruleError(
                f"SQL cannot tell the columns {other!r} and {attribute.name!r} apart"
            )
    if any("\0" in each.name + "".join(each.values) for each in (model.target, *attributes)):
        raise LeafruleError("a name or a value holds a NUL character, which SQL cannot express")
    if len(model.target.values) > _MOST_CLASSES and isinstance(model, DecisionTree):
        raise LeafruleError(f"the sql format takes trees of up to {_MOST_CLASSES} classes")


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _list(texts: Iterable[str]) -> str:
    return f"({', '.join(map(_text, texts))})"


def _number(number: float) -> str:
    """A literal that both engines read as exactly this double.

    DuckDB reads a long decimal inexactly unless it has an exponent, and SQLite misreads one that
    lies nearly halfway between two doubles.
    """
    if math.isinf(number):
        return "9e999" if number > 0 else "-9e999"
    short = as_text(number)
    is_clear = abs(Fraction(short) - Fraction(number)) < Fraction(math.ulp(number)) * 0.498
    return short if len(short) <= 15 and (is_clear or not number) else f"{number:.18e}"


def _column(attribute: Attribute) -> str:
    """Qualified, or SQLite would take an absent column's name for a piece of text."""
    column = f"e.{_name(attribute.name)}"
    for mark in numeric_marks(attribute):
        column = f"NULLIF({column}, {_number(mark)})"
    return column


def _test(condition: Condition, column: str) -> str:
    if isinstance(condition, Equals | OneOf):
        values = condition.values if isinstance(condition, OneOf) else (condition.value,)
        texts = [text for value in values for text in _stored_as(value, condition.attribute)]
        return f"{column} IN {_list(texts)}" if len(texts) > 1 else f"{column} = {_text(texts[0])}"
    if isinstance(condition, Bound):
        bound = condition.attribute.decode(condition.threshold)
        limit = _text(str(bound)) if isinstance(bound, datetime) else _number(condition.threshold)
        return f"{column} {condition.operator} {limit}"
    return f"{_known(condition.attribute)} IS NULL"


def _stored_as(value: str, attribute: Attribute) -> list[str]:
    """SQLite stores true and false as 1 and 0."""
    is_boolean = sorted(map(str.lower, attribute.values[:3])) == ["false", "true"]
    return [value, str(int(value.lower() == "true"))] if is_boolean else [value]


def _known(attribute: Attribute) -> str:
    """The column as training spelled it, with NULL for a value that training never saw.

    SQLite finds '1' equal to 1 only in a table's own column, so here it is turned into text.
    """
    cases = "".join(
        f" WHEN {_text(text)} THEN {_text(value)}"
        for value in attribute.values
        for text in _stored_as(value, attribute)
    )
    return f"CASE {_column(attribute)}{cases} END" if cases else _column(attribute)


@frozen
class _Sum:
    """One class's probability under a node, as a sum of products."""

    products: list[str]
    nesting: int

    def times(self, factor: str) -> "_Sum":
        if len(self.products) > 1 and self.nesting < _MOST_NESTING:
            return _Sum([f"{factor} * ({_added(self.products)})"], self.nesting + 1)
        return _Sum([f"{factor} * {product}" for product in self.products], self.nesting)


def _added(products: list[str]) -> str:
    while len(products) > _MOST_ADDENDS:
        groups = range(0, len(products), _MOST_ADDENDS)
        products = [f"({_added(products[first : first + _MOST_ADDENDS])})" for first in groups]
    return "\n          + ".join(products)


def _blend(tree: DecisionTree) -> str:
    attributes = tree.tested_attributes()
    aliases = {attribute.name: f"v{place}" for place, attribute in enumerate(attributes, 1)}
    known = ",\n          ".join(f"{_known(each)} AS {aliases[each.name]}" for each in attributes)
    sums = sorted(_class_sums(tree, aliases).items())
    score = "".join(f"\n        WHEN {place} THEN {_added(each.products)}" for place, each in sums)
    classes = "\n          UNION ALL ".join(
        f"SELECT {place} AS place, {_text(tree.target.values[place])} AS label" for place, _ in sums
    )
    return (
        "(  -- A value is NULL or unseen: blend the branches by their training rows.\n"
        "      SELECT label FROM (\n"
        f"        SELECT place, label, CASE place{score}\n        END AS chance\n"
        f"        FROM (SELECT {known}) AS known,\n"
        f"          ({classes}) AS classes\n"
        "      ) AS chances\n"
        f"      ORDER BY chance < MAX(chance) OVER () - {EPSILON}, place LIMIT 1)"
    )


def _class_sums(tree: DecisionTree, aliases: dict[str, str]) -> dict[int, _Sum]:
    """Bottom up. A branch's factor is 1 or 0 if the value is known, and otherwise its share."""
    sums: dict[int, dict[int, _Sum]] = {}
    for node in reversed(list(tree.nodes())):
        own = _leaf_sums(node) if node.is_leaf else sums.pop(node.index)
        if node.parent is None or node.condition is None:
            break
        test = _test(node.condition, aliases[node.condition.attribute.name])
        share = node.rows / node.parent.rows if node.rows >= EPSILON else 0.0
        factor = f"COALESCE(CAST({test} AS INTEGER), {_double(share)})"
        above = sums.setdefault(node.parent.index, {})
        for place, each in own.items():
            scaled, later = each.times(factor), above.get(place, _Sum([], 0))
            later.products[:0] = scaled.products
            above[place] = _Sum(later.products, max(scaled.nesting, later.nesting))
    return own


def _leaf_sums(leaf: Node) -> dict[int, _Sum]:
    return {place: _Sum([_double(share)], 0) for place, share in enumerate(leaf.shares) if share}


def _double(share: float) -> str:
    """With an exponent, so that DuckDB does not use decimal arithmetic."""
    text = f"{share:.12g}"
    return text if "e" in text else f"{text}e0"
