"""What a tree predicts for rows, and the batches and results that rule lists share with it."""

from array import array
from collections.abc import Callable, Collection, Sequence
from itertools import compress
from typing import NamedTuple, cast

from attrs import frozen

from example_class import LeafruleError
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.data.example_set import Column, ExampleSet, check_examples
from leafrule_engine.data.one_row import Row, one_row
from leafrule_engine.flat import NO_NODE, ROOT, FlatTree, majority, node_after
from leafrule_engine.routing import Columns, branch_for, columns_of
from leafrule_engine.runtime import threads
from leafrule_engine.runtime.buffers import (
    Codes,
    Doubles,
    Ints,
    codes,
    doubles,
    ints,
    take,
)
from leafrule_engine.runtime.switch import Kernel, expect, helper
from leafrule_engine.runtime.threads import PADDING

_SECONDS_PER_TEST, _SECONDS_PER_CLASS = 1e-6, 0.4e-6  # For one row, uncompiled.
_FLOCK = 512  # Rows that go down the tree together.
_FIRST_ROWS = 128
_ROWS_PER_CALL = 1 << 18  # Ctrl-C is heard between calls.


def matched_columns(
    examples: ExampleSet, attributes: Sequence[Attribute], needed: Collection[int]
) -> Columns:
    """The columns that a model tests, found by name, with their values coded as it codes them."""
    check_examples(examples)
    places = {attribute.name: place for place, attribute in enumerate(examples.attributes)}
    columns: list[Column | None] = [None] * len(attributes)
    for number in needed:
        wanted = attributes[number]
        place = places[wanted.name] if wanted.name in places else examples.position_of(wanted.name)
        columns[number] = recoded(examples.columns[place], examples.attributes[place], wanted)
    return columns_of(attributes, columns)


def recoded(column: Column, found: Attribute, wanted: Attribute) -> Column:
    """A column in another attribute's codes. Values match by text; an unseen one is missing."""
    if found.kind is not wanted.kind:
        raise LeafruleError(f"{wanted.name!r} is {found.kind} here, but {wanted.kind} in the model")
    if found.values == wanted.values[: len(found.values)]:
        return column
    lookup = codes(MISSING + 1, MISSING)
    lookup[: len(found.values)] = array("H", map(wanted.code_of, found.values))
    return take(lookup, column)


@frozen(eq=False)
class Predictions:
    """What a model says of each row."""

    classes: tuple[str, ...]
    label: Codes  # The most probable class.
    probability: Doubles  # That class's.
    rule: Ints  # The rule's number. For a blended row, the rule that took the most weight.
    distribution: Doubles  # Each class's probability, row after row. Empty unless asked for.

    def labels(self) -> list[str]:
        return list(map(self.classes.__getitem__, self.label))


class Answers(NamedTuple):
    label: Codes
    probability: Doubles
    rule: Ints
    wants_distribution: bool
    distribution: Doubles


def answer_in_batches(
    answer: Callable[[range, Answers], None],
    rows: int,
    classes: tuple[str, ...],
    distribution: bool,
    n_jobs: int | None,
) -> Predictions:
    """Have a model answer for every row, with threads if there are many."""
    cells = doubles(rows * len(classes) if distribution else 0)
    answers = Answers(codes(rows), doubles(rows), ints(rows), distribution, cells)
    batch = range(0)
    while batch.stop < rows:  # Batches start small, so that a slow job soon switches to compiled.
        size = min(_ROWS_PER_CALL, max(_FIRST_ROWS, 4 * len(batch)))
        batch = range(batch.stop, min(rows, batch.stop + size))
        workers = threads.worker_count(n_jobs) if len(batch) > threads.WORTH_SHARING // 10 else 1
        parts = [batch[part.start : part.stop] for part in threads.shares(len(batch), workers)]
        threads.side_by_side(lambda part: answer(part, answers), parts)
    return Predictions(classes, answers.label, answers.probability, answers.rule, cells)


def predict(
    tree: FlatTree,
    attributes: Sequence[Attribute],
    target: Attribute,
    examples: ExampleSet,
    distribution: bool,
    n_jobs: int | None,
) -> Predictions:
    columns = matched_columns(examples, attributes, tree.tested())
    depth = sum(compress(tree.weight, tree.branches)) / tree.weight[ROOT]
    expect(len(examples) * (depth * _SECONDS_PER_TEST + tree.classes * _SECONDS_PER_CLASS))

    def answer(part: range, answers: Answers) -> None:
        shares, reach = doubles(tree.classes + PADDING), doubles(tree.size)
        route_rows.run(
            tree, columns, part.start, part.stop, answers, shares, reach, ints(2 * _FLOCK)
        )

    return answer_in_batches(answer, len(examples), target.values, distribution, n_jobs)


def predict_one(tree: FlatTree, attributes: Sequence[Attribute], row: Row) -> int:
    """One row's class. One row never repays a compiled call."""
    columns, at = one_row(attributes, row), ints(2 * _FLOCK)
    descend(tree, columns, 0, 1, at)
    return classify_row(tree, at[0], columns, 0, doubles(tree.classes), cast(Doubles, {}))[0]


@helper
def descend(tree: FlatTree, columns: Columns, first: int, count: int, at: Ints) -> None:
    """Follow some rows down, each to a leaf or to a test whose value it lacks.

    They go a level at a time, so that the processor works on several while it waits for one.
    `at` takes each row's node and, from `_FLOCK` on, the rows that are still moving.
    """
    for index in range(count):
        at[index], at[_FLOCK + index] = ROOT, index
    moving = count if tree.branches[ROOT] else 0
    while moving:
        still = 0
        for turn in range(moving):
            index = at[_FLOCK + turn]
            node = at[index]
            branch = branch_for(tree, node, columns, first + index)
            has_value = branch < tree.branches[node]
            at[index] = node = tree.first_child[node] + branch if has_value else node
            at[_FLOCK + still] = index
            still += has_value & (tree.branches[node] > 0)
        moving = still


@helper
def blend(
    tree: FlatTree, top: int, columns: Columns, row: int, shares: Doubles, reach: Doubles
) -> int:
    """Put a row's class probabilities in `shares`, and return the leaf that took most of it.

    Where a value is missing, the row takes every branch, in proportion to its training weight.
    `reach` is working space: how much of the row has come to each node.
    """
    for label in range(tree.classes):
        shares[label] = 0.0
    node, main_leaf, most = top, top, -1.0
    reach[top] = 1.0
    while node != NO_NODE:
        if node != top:
            parent = tree.parent[node]
            if branch_for(tree, parent, columns, row) == tree.branches[parent]:
                share = tree.weight[node] / tree.weight[parent]
                reach[node] = reach[parent] * share if tree.weight[node] >= EPSILON else 0.0
            else:
                reach[node] = reach[parent]
        if reach[node] > 0 and tree.branches[node]:
            node = (
                tree.first_child[node] + branch_for(tree, node, columns, row) % tree.branches[node]
            )
            continue
        if reach[node] > 0:
            _add_leaf(tree, node, reach[node], shares)
            if reach[node] > most + EPSILON * EPSILON:
                main_leaf, most = node, reach[node]
        node = _next_branch(tree, node, top, columns, row)
    return main_leaf


@helper
def _next_branch(tree: FlatTree, node: int, top: int, columns: Columns, row: int) -> int:
    """The next branch to visit. Only a test whose value the row lacks has more than one."""
    while node != top:
        parent = tree.parent[node]
        if branch_for(tree, parent, columns, row) == tree.branches[parent]:
            sibling = node_after(tree, node, parent)
            if sibling != NO_NODE:
                return sibling
        node = parent
    return NO_NODE


@helper
def _add_leaf(tree: FlatTree, leaf: int, reach: float, shares: Doubles) -> None:
    source = leaf if tree.weight[leaf] >= EPSILON or leaf == ROOT else tree.parent[leaf]
    for label in range(tree.classes):
        shares[label] += reach * (tree.counts[source * tree.classes + label] / tree.weight[source])


@helper
def classify_row(
    tree: FlatTree, start: int, columns: Columns, row: int, shares: Doubles, reach: Doubles
) -> tuple[int, int]:
    """A row's class and leaf, from a node on its path. Its probabilities are left in `shares`."""
    if tree.branches[start] or tree.weight[start] < EPSILON:
        leaf = blend(tree, start, columns, row, shares, reach)
        return majority(shares, 0, tree.classes) if reach[leaf] < 1 else tree.label[leaf], leaf
    for label in range(tree.classes):  # The usual case: the row has come to a leaf.
        shares[label] = tree.counts[start * tree.classes + label] / tree.weight[start]
    return tree.label[start], start


@Kernel
def route_rows(
    tree: FlatTree,
    columns: Columns,
    first: int,
    last: int,
    answers: Answers,
    shares: Doubles,
    reach: Doubles,
    at: Ints,
) -> None:
    for flock in range(first, last, _FLOCK):
        descend(tree, columns, flock, min(_FLOCK, last - flock), at)
        for row in range(flock, min(flock + _FLOCK, last)):
            winner, leaf = classify_row(tree, at[row - flock], columns, row, shares, reach)
            answers.label[row] = winner
            answers.probability[row] = shares[winner]
            answers.rule[row] = tree.rule[leaf]
            for label in range(tree.classes if answers.wants_distribution else 0):
                answers.distribution[row * tree.classes + label] = shares[label]
