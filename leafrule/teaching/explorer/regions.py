"""The decision regions of two numbers, at every size of a tree that is grown on them alone."""

from math import isfinite

from attrs import evolve

from leafrule.teaching.explorer.errors import Subtrees
from leafrule.teaching.explorer.scales import Axis
from leafrule.teaching.explorer.subject import Fields, Subject
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.tree.attribute_tests import ThresholdTest
from leafrule_engine.tree.nodes import Tree

_MOST_REGIONS = 3_000  # Smaller ones could not be seen.


def regions(subject: Subject, across: int, up: int) -> Fields:
    examples = subject.examples
    attributes = examples.attributes[across], examples.attributes[up]
    columns = examples.columns[across], examples.columns[up]
    pair = TrainingSet.of(evolve(examples, attributes=attributes, columns=columns))
    grown = evolve(subject, training=pair).grow()
    axes = [Axis.around(each, each.range or ()) for each in attributes]
    points = [
        (axes[0].place(columns[0][row]), axes[1].place(columns[1][row]), subject.colour_of(row))
        for row in subject.shown_rows
        if isfinite(columns[0][row]) and isfinite(columns[1][row])
    ]
    boxes = _boxes(subject, grown.tree, Subtrees(grown).opens_at, axes)
    return {"across": axes[0].fields(), "up": axes[1].fields(), "points": points, "boxes": boxes}


def _boxes(
    subject: Subject, tree: Tree, opens_at: dict[int, int], axes: list[Axis]
) -> list[Fields]:
    """Each node's left, right, bottom and top, and the sizes of tree at which it is a leaf."""
    found, waiting = [], [(tree.root, [0.0, 1.0, 0.0, 1.0], 1)]
    for node, box, since in waiting:
        until = opens_at.get(node.index)
        until = None if until is None or until > _MOST_REGIONS else until
        if since != until:
            colour = subject.colour_at(node.figures, tree.arrays["label"][node.index])
            found.append({"box": box, "colour": colour, "from": since, "until": until})
        if until is None:
            continue
        side, children = tree.arrays["attribute"][node.index], node.children()
        if isinstance(test := node.test, ThresholdTest):
            below, above = list(box), list(box)
            below[2 * side + 1] = above[2 * side] = axes[side].place(test.threshold)
            waiting += [(children[0], below, until), (children[1], above, until)]
        else:  # It asks whether the value is missing, and such rows have no place in the plot.
            waiting.append((children[0], box, until))
    return found
