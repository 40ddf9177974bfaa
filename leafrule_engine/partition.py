"""Divides a node's rows among its children.

A node's rows are one segment of a list. Dividing them rearranges the segment into blocks:

    [rows that lack the value] [last branch] ... [second branch] [first branch]

A row that lacks the value belongs to every child, with part of its weight. Growing and pruning
each have their way of lending that block to one child at a time.

What is known of a row moves with it, and is found by its *place* in the list. A node's data thus
lie together in memory, which on a large table is several times faster than looking rows up.
"""

from typing import NamedTuple

from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import FlatTree, summarise
from leafrule_engine.routing import Columns, branch_of, test_at
from leafrule_engine.runtime.buffers import (
    Codes,
    Doubles,
    Ints,
    codes,
    doubles,
    ints,
    lengthen,
    zeros,
)
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.training import Sample, TrainingSet


class Rows(NamedTuple):
    """By place."""

    row: Ints
    label: Codes
    weight: Doubles


class Segments(NamedTuple):
    """Which rows are at which node."""

    rows: Rows
    start: Ints  # By node, as are the next three.
    size: Ints
    lacking: Ints  # How many of the node's rows lack the value that it tests.
    share: Doubles  # The part of such a row that the node takes from its parent.
    branch: Codes  # For each row of the last division, in their old order: its branch,
    moved_to: Ints  # and its new place, counted from the segment's start.
    spare: Rows  # Working space, as are the next two.
    cursor: Ints
    lacking_counts: Doubles

    def reserve(self, nodes: int) -> None:
        for buffer in (self.start, self.size, self.lacking, self.share):
            lengthen(buffer, nodes)


class Grown(NamedTuple):
    """What growing hands over to pruning."""

    tree: FlatTree
    training: TrainingSet
    sample: Sample
    segments: Segments | None  # Each node's rows, if growing has left them in place.


def new_segments(training: TrainingSet, sample: Sample, nodes: int) -> Segments:
    """All of a sample's rows, at the root."""
    size, attributes = sample.size, training.examples.attributes
    segments = Segments(
        Rows(ints(size), codes(size), doubles(size)),
        start=ints(1),
        size=ints(1, size),
        lacking=ints(1),
        share=doubles(1),
        branch=zeros("H", size),
        moved_to=zeros("i", size),
        spare=Rows(zeros("i", size), zeros("H", size), zeros("d", size)),
        cursor=ints(1 + max([2, *(len(attribute.values) for attribute in attributes)])),
        lacking_counts=doubles(len(sample.counts)),
    )
    segments.reserve(nodes)
    fill_rows.run(sample, training.labels, segments.rows)
    return segments


@Kernel
def fill_rows(sample: Sample, labels: Codes, rows: Rows) -> None:
    for place in range(sample.size):
        rows.row[place] = row = sample.rows[place]
        rows.label[place], rows.weight[place] = labels[row], sample.weights[row]


@helper
def copy_row(source: Rows, place: int, target: Rows, new_place: int) -> None:
    target.row[new_place] = source.row[place]
    target.label[new_place] = source.label[place]
    target.weight[new_place] = source.weight[place]


@helper
def divide(tree: FlatTree, node: int, columns: Columns, segments: Segments) -> None:
    """Apply a node's test to its rows: set its children's segments, shares and counts."""
    start, size = segments.start[node], segments.size[node]
    first, branches = tree.first_child[node], tree.branches[node]
    rows, spare, cursor, moved_to = (
        segments.rows,
        segments.spare,
        segments.cursor,
        segments.moved_to,
    )
    _count_branches(tree, node, columns, segments)
    segments.lacking[node] = offset = cursor[branches]
    cursor[branches] = 0
    for branch in range(branches - 1, -1, -1):
        segments.start[first + branch], segments.size[first + branch] = (
            start + offset,
            cursor[branch],
        )
        cursor[branch], offset = offset, offset + cursor[branch]
    for index in range(size):
        moved_to[index] = place = moved_to[index] + cursor[segments.branch[index]]
        copy_row(rows, start + index, spare, place)
    for index in range(size):
        copy_row(spare, index, rows, start + index)
    if segments.lacking[node]:
        _share_out(tree, node, segments)
    for child in range(first, first + branches):
        summarise(tree, child)


@helper
def _count_branches(tree: FlatTree, node: int, columns: Columns, segments: Segments) -> None:
    """Leave each branch's size in `cursor`, and each row's turn in its branch in `moved_to`."""
    start, size, test = (
        segments.start[node],
        segments.size[node],
        test_at(tree, node, columns),
    )
    rows, cursor, classes = segments.rows, segments.cursor, tree.classes
    first_count = tree.first_child[node] * classes
    for cell in range(first_count, first_count + test.branches * classes):
        tree.counts[cell] = 0.0
    for branch in range(test.branches + 1):
        cursor[branch] = 0
    for label in range(classes):
        segments.lacking_counts[label] = 0.0
    for index in range(size):  # A loop of its own, so that many lookups are under way at once.
        segments.branch[index] = branch_of(test, rows.row[start + index])
    for index in range(size):
        branch, label = segments.branch[index], rows.label[start + index]
        segments.moved_to[index] = turn = cursor[branch]
        cursor[branch] = turn + 1
        if branch < test.branches:
            tree.counts[first_count + branch * classes + label] += rows.weight[start + index]
        else:
            segments.lacking_counts[label] += rows.weight[start + index]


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
def borrows(tree: FlatTree, node: int, segments: Segments) -> bool:
    """Whether a node takes a part of rows that lack its parent's value."""
    parent = tree.parent[node]
    return parent >= 0 and segments.lacking[parent] > 0 and segments.share[node] > 0
