"""Divides a node's rows among its children.

A node's rows are one segment of a list. Dividing them rearranges the segment into blocks:

    [rows that lack the value] [last branch] ... [second branch] [first branch]

A row that lacks the value belongs to every child, with part of its weight. Growing and pruning
each have their way of lending that block to one child at a time.
"""

from typing import NamedTuple

from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import FlatTree, summarise
from leafrule_engine.routing import Columns, branch_for
from leafrule_engine.runtime.buffers import (
    Codes,
    Doubles,
    Ints,
    codes,
    doubles,
    ints,
    lengthen,
    view,
)
from leafrule_engine.runtime.switch import helper
from leafrule_engine.training import Sample, TrainingSet


class Segments(NamedTuple):
    """Which rows are at which node."""

    rows: Ints
    labels: Codes  # By row.
    weights: Doubles  # By row, at the node that is being worked on.
    start: Ints  # By node, as are the next three.
    size: Ints
    lacking: Ints  # How many of the node's rows lack the value that it tests.
    share: Doubles  # The part of such a row that the node takes from its parent.
    branch: Codes  # By row: where the last division sent it.
    spare: Ints  # Working space, as are the next two.
    cursor: Ints
    lacking_counts: Doubles

    def reserve(self, nodes: int) -> None:
        for buffer in (self.start, self.size, self.lacking, self.share):
            lengthen(buffer, nodes)


def new_segments(training: TrainingSet, sample: Sample, nodes: int) -> Segments:
    """All of a sample's rows, at the root."""
    examples = training.examples
    most_branches = max([2, *(len(attribute.values) for attribute in examples.attributes)])
    segments = Segments(
        rows=sample.rows[: sample.size],
        labels=view(examples.labels),
        weights=sample.weights[:],
        start=ints(1),
        size=ints(1, sample.size),
        lacking=ints(1),
        share=doubles(1),
        branch=codes(len(examples)),
        spare=ints(sample.size),
        cursor=ints(most_branches + 1),
        lacking_counts=doubles(len(sample.counts)),
    )
    segments.reserve(nodes)
    return segments


@helper
def divide(tree: FlatTree, node: int, columns: Columns, segments: Segments) -> None:
    """Apply a node's test to its rows: set its children's segments, shares and counts."""
    _count_branches(tree, node, columns, segments)
    first, branches = tree.first_child[node], tree.branches[node]
    place = segments.start[node] + segments.lacking[node]
    for child in range(first + branches - 1, first - 1, -1):
        segments.start[child] = place
        place += segments.size[child]
    rearrange(segments.rows, tree, node, segments, segments.spare, segments.cursor)
    if segments.lacking[node]:
        _share_out(tree, node, segments)
    for child in range(first, first + branches):
        summarise(tree, child)


@helper
def _count_branches(tree: FlatTree, node: int, columns: Columns, segments: Segments) -> None:
    first, branches, classes = tree.first_child[node], tree.branches[node], tree.classes
    rows, labels, weights = segments.rows, segments.labels, segments.weights
    for cell in range(first * classes, (first + branches) * classes):
        tree.counts[cell] = 0.0
    for child in range(first, first + branches):
        segments.size[child] = 0
    for label in range(classes):
        segments.lacking_counts[label] = 0.0
    lacking = 0
    for place in range(segments.start[node], segments.start[node] + segments.size[node]):
        row = rows[place]
        branch = branch_for(tree, node, columns, row)
        segments.branch[row] = branch
        if branch < branches:
            segments.size[first + branch] += 1
            tree.counts[(first + branch) * classes + labels[row]] += weights[row]
        else:
            lacking += 1
            segments.lacking_counts[labels[row]] += weights[row]
    segments.lacking[node] = lacking


@helper
def _share_out(tree: FlatTree, node: int, segments: Segments) -> None:
    """Add the rows that lack the value to each child's counts, in proportion to its weight."""
    first, branches, classes = tree.first_child[node], tree.branches[node], tree.classes
    known = 0.0
    for child in range(first, first + branches):
        segments.share[child] = 0.0
        for label in range(classes):
            segments.share[child] += tree.counts[child * classes + label]
        known += segments.share[child]
    for child in range(first, first + branches):
        share = segments.share[child] / known if known >= EPSILON else 1.0 / branches
        segments.share[child] = share = share if share > EPSILON else 0.0
        for label in range(classes):
            tree.counts[child * classes + label] += share * segments.lacking_counts[label]


@helper
def rearrange(
    rows: Ints, tree: FlatTree, node: int, segments: Segments, spare: Ints, cursor: Ints
) -> None:
    """Put one list's segment into the blocks of the last division. Rows keep their order."""
    start, size, branches = segments.start[node], segments.size[node], tree.branches[node]
    branch_of = segments.branch
    for branch in range(branches):
        cursor[branch] = segments.start[tree.first_child[node] + branch] - start
    cursor[branches] = 0
    for place in range(start, start + size):
        row = rows[place]
        branch = branch_of[row]
        spare[cursor[branch]] = row
        cursor[branch] += 1
    for place in range(size):
        rows[start + place] = spare[place]


@helper
def borrows(tree: FlatTree, node: int, segments: Segments) -> bool:
    """Whether a node takes a part of rows that lack its parent's value."""
    parent = tree.parent[node]
    return parent >= 0 and segments.lacking[parent] > 0 and segments.share[node] > 0
