"""A tree as a picture, laid out by Graphviz."""

from collections.abc import Iterator
from textwrap import wrap

from attrs import field, frozen

from leafrule.extras import require
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import counted, percent
from leafrule.writing import Style, render
from leafrule.writing.markup import colour, escaped
from leafrule_engine.tree.nodes import Node

_MOST_TIPS = 48  # Leaves and cut-off subtrees in a picture whose depth is not given.
_MOST_NODES = 2_000  # Whatever depth is asked for.
_MOST_BRANCHES = 24
_UPRIGHT_TIPS = 9  # A wider tree is drawn from left to right.
_SHARES_NAMED = 3
_BAR_WIDTH = 96
_LINE_LENGTH, _MOST_LINES = 26, 4
_MOST_INCHES = 120


@frozen
class Picture:
    """Shows itself in a notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def picture(model: Model, depth: int | None = None) -> Picture:
    """A tree's picture. In a notebook, leave the call as a cell's last line."""
    return Picture(str(render(model, "svg", depth=depth)))


def write_svg(tree: DecisionTree, style: Style) -> str:
    return _drawn(tree, style, "svg").decode()


def write_png(tree: DecisionTree, style: Style) -> bytes:
    return _drawn(tree, style, "png")


def _drawn(tree: DecisionTree, style: Style, kind: str) -> bytes:
    graph = require("pygraphviz", "plot", "drawing a picture").AGraph(string=write_dot(tree, style))
    if kind == "png":
        graph.graph_attr.update(dpi=110, size=f"{_MOST_INCHES},{_MOST_INCHES}")
    return bytes(graph.draw(format=kind, prog="dot"))


def write_dot(tree: DecisionTree, style: Style) -> str:
    levels = _levels(tree, style.depth)
    depth, tips = len(levels) - 1, _tips(levels)
    title = _text(f"Predicts {tree.target.name}. Figures are of the training rows.", 80)
    if not all(node.is_leaf for node in levels[-1]):
        title += f"<BR/>Cut at depth {depth}: a dashed box stands for a hidden subtree."
    lines = [
        f"graph [rankdir={'TB' if tips <= _UPRIGHT_TIPS else 'LR'}, ordering=out, nodesep=0.18, "
        f'ranksep=0.4, pad=0.15, labelloc=t, fontname="Helvetica", fontsize=11, label=<{title}>];',
        'node [shape=box, style=rounded, fontname="Helvetica", fontsize=12, color="#555555"];',
        'edge [fontname="Helvetica", fontsize=11, color="#777777", arrowsize=0.7];',
    ]
    for level in levels:
        for node in level:
            lines += _node_lines(tree, node, is_cut=node.depth == depth)
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _shown_children(node: Node) -> list[Node]:
    heaviest = sorted(node.children(), key=lambda child: -child.rows)[:_MOST_BRANCHES]
    return sorted(heaviest, key=lambda child: child.index)


def _tips(levels: list[list[Node]]) -> int:
    return len(levels[-1]) + sum(node.is_leaf for level in levels[:-1] for node in level)


def _levels(tree: DecisionTree, depth: int | None) -> list[list[Node]]:
    """The nodes to draw: down to `depth`, or as deep as stays readable."""
    levels = [[tree.root]]
    while depth is None or len(levels) <= depth:
        deeper = [*levels, [child for node in levels[-1] for child in _shown_children(node)]]
        too_big = (
            _tips(deeper) > _MOST_TIPS if depth is None else sum(map(len, deeper)) > _MOST_NODES
        )
        if not deeper[-1] or too_big:
            break
        levels = deeper
    return levels


def _node_lines(tree: DecisionTree, node: Node, is_cut: bool) -> Iterator[str]:
    rows = _small(counted(node.rows, "row"))
    if (attribute := node.attribute) is None:
        yield f"n{node.index} [shape=plain, label=<{_leaf_label(tree, node)}>];"
    elif is_cut:
        hidden = _small(f"{counted(_leaves_under(tree, node), 'rule')} hidden")
        label = f"<B>{_text(attribute.name)}</B><BR/>{rows}<BR/>{hidden}"
        yield f'n{node.index} [style="rounded,dashed", label=<{label}>];'
    else:
        yield f"n{node.index} [label=<<B>{_text(attribute.name)}</B><BR/>{rows}>];"
        if (more := tree.tree.arrays["branches"][node.index] - _MOST_BRANCHES) > 0:
            label = _small(f"{counted(more, 'smaller branch')} hidden")
            yield f'm{node.index} [style="rounded,dashed", label=<{label}>];'
            yield f"n{node.index} -> m{node.index} [style=dashed];"
    if node.parent is not None and (condition := node.condition) is not None:
        operator = "" if condition.attribute.is_nominal else f"{condition.operator} "
        label = _text(operator + condition.operand)
        yield f"n{node.parent.index} -> n{node.index} [label=<&#160;{label}&#160;>];"


def _leaves_under(tree: DecisionTree, node: Node) -> int:
    branches, first_child, rule = map(
        tree.tree.arrays.__getitem__, ("branches", "first_child", "rule")
    )
    first = last = node.index
    while branches[first]:
        first = first_child[first]
    while branches[last]:
        last = first_child[last] + branches[last] - 1
    return int(rule[last] - rule[first] + 1)


def _leaf_label(tree: DecisionTree, leaf: Node) -> str:
    classes, shares = tree.target.values, leaf.shares
    is_pure = leaf.rows > 0 and leaf.errors == 0
    present = sorted(
        (place for place, share in enumerate(shares) if share >= 0.005), key=lambda p: -shares[p]
    )
    bar = "".join(
        f'<TD BGCOLOR="{colour(place)}" WIDTH="{max(1, round(_BAR_WIDTH * shares[place]))}" HEIGHT="8"></TD>'
        for place in present or [0]
    )
    cells = [
        f"<B>{_text(leaf.label)}</B>",
        _small(f"rule {leaf.number}, {counted(leaf.rows, 'row')}{', 100%' * is_pure}"),
        f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{bar}</TR></TABLE>',
    ]
    if not is_pure:
        named = present[:_SHARES_NAMED]
        cells += [_small(f"{percent(shares[place], 0)} {classes[place]}") for place in named]
    tint = colour(classes.index(leaf.label), pale=True)
    body = "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)
    frame = f'BORDER="1" CELLBORDER="0" CELLSPACING="2" CELLPADDING="1" COLOR="#555555" BGCOLOR="{tint}"'
    return f"<TABLE {frame}>{body}</TABLE>"


def _small(text: str) -> str:
    return f'<FONT POINT-SIZE="10">{_text(text, 36)}</FONT>'


def _text(text: str, width: int = _LINE_LENGTH) -> str:
    """Users' text inside a label. Even here, Graphviz gives a backslash a meaning."""
    lines = wrap(text, width, max_lines=_MOST_LINES, placeholder="...") or ["\u00a0"]
    return "<BR/>".join(escaped(line).replace("\\", "\\\\").replace("]", "&#93;") for line in lines)
