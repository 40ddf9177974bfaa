"""A model as one web page: a collapsible tree beside the rule table."""

from typing import Any, cast

from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import amount, counted, percent, three_digits
from leafrule.writing import Style, markup
from leafrule.writing.markup import colour, escaped
from leafrule.writing.spreadsheet import rule_figures
from leafrule_engine.tree.nodes import Node

_OPEN_DEPTH, _OPEN_LEAVES = 3, 30  # A tree with no more leaves opens in full.
_NOTEBOOK_RULES = 60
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
    sections = f"<section>\n<h2>Rules</h2>\n{_table(model, model.rules())}</section>\n"
    if model.has_tree:
        outline = _outline(cast(DecisionTree, model))
        sections = f"<section>\n<h2>Tree</h2>\n{outline}</section>\n{sections}"
    body = f'<p class="quiet">{_about(model)}</p>\n<main>\n{sections}</main>\n'
    return markup.page(f"Rules for {model.target.name}", _STYLE, body)


def notebook_table(model: Model) -> str:
    """Markup for a notebook's cell, which has styles of its own."""
    if "html" in model.own_formats:
        return "<pre>" + "\n".join(map(escaped, str(model).split("\n"))) + "</pre>"
    rules = sorted(model.chosen_rules(None, _NOTEBOOK_RULES), key=lambda rule: rule.number)
    part = f" Only the {len(rules)} with most rows are shown." * (len(rules) < model.rule_count)
    table = _table(model, rules).replace("<td>", '<td style="text-align:left">')
    return f"<div>\n{table}<p>{_about(model)}{part}</p>\n</div>"


def _about(model: Model) -> str:
    rules = counted(model.rule_count, "rule")
    rows = counted(model.rows, "weighted row" if model.weighted else "row")
    about = f"{rules}, learned from {rows}. Figures are of those training rows."
    return escaped(" ".join(filter(None, [about, model.how_to_read, *model.footnotes()])))


def _badge(label: str, model: Model) -> str:
    place = model.target.code_of(label) if model.target.is_nominal else 0
    style = f"border-color:{colour(place)};background:{colour(place, pale=True)};color:#1c1c1c"
    return f'<span class="class" style="{style}">{escaped(label)}</span>'


def _table(model: Model, rules: list[Rule]) -> str:
    rows = [_rule_cells(rule, model) for rule in rules]
    sides = "><" + ("<" if model.target.is_nominal else ">")
    header = list(map(escaped, rows[0]))
    return markup.table(header, [list(row.values()) for row in rows], sides.ljust(len(header), ">"))


def _rule_cells(rule: Rule, model: Model) -> dict[str, str]:
    def times(lift: Any) -> str:
        return "-" if lift is None else f"{lift:.2f}"

    tests = (f'<span class="test">{escaped(str(each))}</span>' for each in rule.conditions)
    figures, outcome = rule_figures(model, rule), _badge(rule.label, model)
    cells = {
        "Rule": f'<span id="rule-{rule.number}">{rule.number}</span>',
        "If": ' <span class="quiet">and</span> '.join(tests)
        or ("always" if rule.number == 1 else "otherwise"),
    }
    if "spread" in figures:
        spread = three_digits(figures["spread"])
        return cells | {"Mean": outcome, "Spread": spread, "Rows": amount(rule.rows)}
    cells |= {"Then": outcome, "Rows": amount(rule.rows), "Accuracy": percent(rule.accuracy)}
    if (rare := figures.get("rare_class")) is None:
        return cells | {"Lift": times(figures["lift"])}
    rate, lift = percent(figures["rare_rate"]), times(figures["rare_lift"])
    return cells | {f"Rate of {rare}": rate, f"Lift of {rare}": lift}


def _outline(tree: DecisionTree) -> str:
    lines, depth = [], 0
    for node in tree.nodes():
        if node.depth <= _MOST_DEPTH:
            lines.append("</details>" * (depth - node.depth) + _node_line(tree, node))
            depth = node.depth + (not node.is_leaf and node.depth < _MOST_DEPTH)
    return "\n".join(lines) + "</details>" * depth + "\n"


def _node_line(tree: DecisionTree, node: Node) -> str:
    test, rows = escaped(str(node.condition or "All rows")), counted(node.rows, "row")
    if tree.shows_rates and (rare := tree.rarer_class) is not None and node.rows:
        rows += escaped(f", {percent(node.counts[rare] / node.rows)} {tree.target.values[rare]}")
    if node.is_leaf:
        link = f'<a href="#rule-{node.number}">rule {node.number}</a>'
        badge = _badge(node.label, tree)
        return f'<div class="leaf">{test} {badge} <span class="quiet">{rows}, {link}</span></div>'
    if node.depth == _MOST_DEPTH:
        return f'<div class="leaf">{test} <span class="quiet">{rows}; see the rules for more</span></div>'
    is_open = node.depth < _OPEN_DEPTH or tree.rule_count <= _OPEN_LEAVES
    opening = "<details open>" if is_open else "<details>"
    return f'{opening}<summary>{test} <span class="quiet">{rows}</span></summary>'
