"""A model as one web page: a collapsible tree beside the rule table."""

from typing import cast

from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import amount, counted, percent
from leafrule.writing import Style, markup
from leafrule.writing.markup import colour, escaped
from leafrule_engine.tree.nodes import Node

_OPEN_DEPTH = 3
_MOST_DEPTH = 200  # Browsers flatten elements that are nested over 512 deep.
_STYLE = """
body { max-width: 96rem; }
main { display: grid; gap: 0 2.5rem; align-items: start; }
@media (min-width: 60rem) { main:has(section + section) { grid-template-columns: fit-content(50%) 1fr; } }
section { min-width: 0; overflow-x: auto; }
.test { display: inline-block; }
details > details, details > .leaf { margin-left: .35rem; padding-left: 1rem; border-left: 1px solid #ccc; }
summary { cursor: pointer; } summary, .leaf { padding-block: .12rem; white-space: nowrap; }
.class { padding: 0 .4rem; border-left: .35rem solid; display: inline-block; }
tr:has(:target) { background: #fff3c4; }
"""


def write_html(model: Model, _: Style) -> str:
    rules = model.rules()
    header = ("Rule", "If", "Then", "Rows", "Accuracy", "Lift")
    table = markup.table(header, (_rule_cells(rule, model) for rule in rules), "><<>>>")
    rows = counted(model.rows, "weighted row" if model.weighted else "row")
    about = (
        f"{counted(len(rules), 'rule')}, learned from {rows}. Figures are of those training rows."
    )
    sections = f"<section>\n<h2>Rules</h2>\n{table}</section>\n"
    if model.has_tree:
        outline = _outline(cast(DecisionTree, model))
        sections = f"<section>\n<h2>Tree</h2>\n{outline}</section>\n{sections}"
    about = escaped(" ".join(filter(None, [about, model.how_to_read, *model.footnotes()])))
    body = f'<p class="quiet">{about}</p>\n<main>\n{sections}</main>\n'
    return markup.page(f"Rules for {model.target.name}", _STYLE, body)


def _badge(label: str, model: Model) -> str:
    place = model.target.code_of(label)
    style = f"border-color:{colour(place)};background:{colour(place, pale=True)}"
    return f'<span class="class" style="{style}">{escaped(label)}</span>'


def _rule_cells(rule: Rule, model: Model) -> tuple[str, ...]:
    times = model.lift(rule)
    return (
        f'<span id="rule-{rule.number}">{rule.number}</span>',
        ' <span class="quiet">and</span> '.join(
            f'<span class="test">{escaped(str(each))}</span>' for each in rule.conditions
        )
        or ("always" if rule.number == 1 else "otherwise"),
        _badge(rule.label, model),
        amount(rule.rows),
        percent(rule.accuracy),
        "-" if times is None else f"{times:.2f}",
    )


def _outline(tree: DecisionTree) -> str:
    lines, depth = [], 0
    for node in tree.nodes():
        if node.depth <= _MOST_DEPTH:
            lines.append("</details>" * (depth - node.depth) + _node_line(tree, node))
            depth = node.depth + (not node.is_leaf and node.depth < _MOST_DEPTH)
    return "\n".join(lines) + "</details>" * depth + "\n"


def _node_line(tree: DecisionTree, node: Node) -> str:
    test, rows = escaped(str(node.condition or "All rows")), counted(node.rows, "row")
    if node.is_leaf:
        link = f'<a href="#rule-{node.number}">rule {node.number}</a>'
        badge = _badge(node.label, tree)
        return f'<div class="leaf">{test} {badge} <span class="quiet">{rows}, {link}</span></div>'
    if node.depth == _MOST_DEPTH:
        return f'<div class="leaf">{test} <span class="quiet">{rows}; see the rules for more</span></div>'
    opening = "<details open>" if node.depth < _OPEN_DEPTH else "<details>"
    return f'{opening}<summary>{test} <span class="quiet">{rows}</span></summary>'
