"""A tree as a picture, laid out by Graphviz."""

import html
import re
from collections.abc import Iterator
from textwrap import wrap
from typing import Any

from attrs import field, frozen

from leafrule.extras import require
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import branch_label, counted
from leafrule.writing import Style, render
from leafrule.writing.fonts import check_fonts, fontconfig_silenced
from leafrule.writing.markup import colour, escaped
from leafrule.writing.node_text import NodeText, real_shares
from leafrule_engine.tree.nodes import Node

_MOST_TIPS = 48  # Leaves and cut-off subtrees in a picture whose depth is not given.
_MOST_NODES = 2_000  # Whatever depth is asked for.
_MOST_BRANCHES = 24
_UPRIGHT_TIPS = 9  # A wider tree is drawn from left to right.
_BAR_WIDTH = 96
_LINE_LENGTH, _MOST_LINES, _LONGEST_WORD = 26, 4, 60
_MOST_NOTE_LINES = 20  # Of a text that says how to read the tree, and so should be whole.
_MOST_INCHES = 120


@frozen
class Picture:
    """Shows itself in a notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def picture(model: Any, depth: int | None = None, **options: object) -> Picture:
    """A model's or a fitted estimator's picture, with the options of the svg format.

    In a notebook, leave the call as a cell's last line.
    """
    return Picture(str(render(model, "svg", depth=depth, **options)))


def write_svg(tree: DecisionTree, style: Style) -> str:
    return _drawn(write_dot(tree, style), "svg").decode()


def write_png(tree: DecisionTree, style: Style) -> bytes:
    return _drawn(write_dot(tree, style), "png")


def _drawn(dot: str, kind: str) -> bytes:
    """As svg or png."""
    graph = require("pygraphviz", "plot", "drawing a picture").AGraph(string=dot)
    if kind == "png":
        graph.graph_attr.update(dpi=110, size=f"{_MOST_INCHES},{_MOST_INCHES}")
        check_fonts(html.unescape(dot))
    with fontconfig_silenced():
        return bytes(graph.draw(format=kind, prog="dot"))


def write_dot(tree: DecisionTree, style: Style) -> str:
    levels, words = _levels(tree, style.depth), NodeText.of(tree, style)
    depth, tips = len(levels) - 1, _tips(levels)
    notes = [f"Predicts {tree.target.name}. Figures are of the training rows."]
    if not all(node.is_leaf for node in levels[-1]):
        notes.append(f"Cut at depth {depth}: a dashed box stands for a hidden subtree.")
    title = "<BR/>".join(_text(note, 100, _MOST_NOTE_LINES) for note in (*notes, *tree.footnotes()))
    lines = [
        f"graph [rankdir={'TB' if tips <= _UPRIGHT_TIPS else 'LR'}, ordering=out, nodesep=0.18, "
        f'ranksep=0.4, pad=0.15, labelloc=t, fontname="Helvetica", fontsize=11, label=<{title}>];',
        'node [shape=box, style=rounded, fontname="Helvetica", fontsize=12, color="#555555"];',
        'edge [fontname="Helvetica", fontsize=11, color="#777777", arrowsize=0.7];',
    ]
    for level in levels:
        for node in level:
            lines += _node_lines(words, node, is_cut=node.depth == depth)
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


def _node_lines(words: NodeText, node: Node, is_cut: bool) -> Iterator[str]:
    tree = words.tree
    if (attribute := node.attribute) is None:
        yield f"n{node.index} [shape=plain, label=<{_leaf_label(words, node)}>];"
    elif is_cut:
        hidden = _small(f"{counted(_leaves_under(tree, node), 'rule')} hidden")
        label = f"{_test_label(words, node, attribute.name)}<BR/>{hidden}"
        yield f'n{node.index} [style="rounded,dashed", label=<{label}>];'
    else:
        yield f"n{node.index} [label=<{_test_label(words, node, attribute.name)}>];"
        if (more := tree.tree.arrays["branches"][node.index] - _MOST_BRANCHES) > 0:
            label = _small(f"{counted(more, 'smaller branch')} hidden")
            yield f'm{node.index} [style="rounded,dashed", label=<{label}>];'
            yield f"n{node.index} -> m{node.index} [style=dashed];"
    if node.parent is not None and (condition := node.condition) is not None:
        label = _text(branch_label(condition), most_lines=_MOST_NOTE_LINES)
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


def _test_label(words: NodeText, node: Node, name: str) -> str:
    return "<BR/>".join([f"<B>{_text(name)}</B>", *map(_small, words.of_test(node))])


def _leaf_label(words: NodeText, leaf: Node) -> str:
    target, (first, *rest) = words.tree.target, map(_small, words.of_leaf(leaf))
    cells = [
        f"<B>{_text(leaf.label)}</B>",
        first,
        *([_bar(leaf)] if target.is_nominal else ()),
        *rest,
    ]
    tint = colour(target.code_of(leaf.label) if target.is_nominal else 0, pale=True)
    body = "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)
    edge = (
        'BORDER="3" COLOR="#D55E00"' if words.is_cut_short(leaf) else 'BORDER="1" COLOR="#555555"'
    )
    frame = f'{edge} CELLBORDER="0" CELLSPACING="2" CELLPADDING="1" BGCOLOR="{tint}"'
    return f"<TABLE {frame}>{body}</TABLE>"


def _bar(leaf: Node) -> str:
    parts = "".join(
        f'<TD BGCOLOR="{colour(place)}" WIDTH="{max(1, round(_BAR_WIDTH * share))}" HEIGHT="8"></TD>'
        for place, share in real_shares(leaf).items()
    )
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{parts}</TR></TABLE>'


def _small(text: str) -> str:
    return f'<FONT POINT-SIZE="10">{_text(text, 36, _MOST_NOTE_LINES)}</FONT>'


def _text(text: str, width: int = _LINE_LENGTH, most_lines: int = _MOST_LINES) -> str:
    """Users' text inside a label. Even here, Graphviz gives a backslash a meaning."""
    text = re.sub(rf"(\S{{{_LONGEST_WORD}}})\S{{4,}}", r"\1...", text)
    lines = wrap(text, width, break_long_words=False, break_on_hyphens=False) or ["\u00a0"]
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [f"{lines[most_lines - 1]}..."]
    return "<BR/>".join(escaped(line).replace("\\", "\\\\").replace("]", "&#93;") for line in lines)
