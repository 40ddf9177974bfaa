"""Cuts a grown tree back: C4.5's collapsing, and its error-based pruning with subtree raising."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable
from enum import IntEnum
from math import sqrt
from typing import NamedTuple

from attrs import frozen

from leafrule_engine.conditions import Condition, conditions_to
from leafrule_engine.criteria import EPSILON
from leafrule_engine.flat import NO_NODE, ROOT, FlatTree, copy_test, summarise
from leafrule_engine.partition import Grown, Segments, borrows, copy_row, divide, new_segments
from leafrule_engine.routing import Columns, branch_of, test_at
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import Doubles, Ints, doubles, ints, zeros
from leafrule_engine.runtime.switch import Kernel, helper

COLLAPSE_SLACK = 0.001  # A subtree must save more training errors than this.
PRUNING_SLACK = 0.1  # The simpler tree wins unless its estimate is worse by more than this.
_ROWS_PER_CALL = 2_000_000  # Ctrl-C is heard between calls.
_KEPT, _MADE_LEAF, _RAISED = range(3)


class Verdict(IntEnum):
    KEPT = _KEPT
    MADE_LEAF = _MADE_LEAF
    RAISED = _RAISED


@frozen
class Decision:
    """What a pruner did at one node, and the errors that it compared."""

    pruner: "Pruner"
    path: list[Condition]
    verdict: Verdict
    as_leaf: float
    as_subtree: float
    as_branch: float | None  # With the heaviest branch in the node's place, if that was tried.


Witness = Callable[[Decision], None]


class Pruner(ABC):
    @abstractmethod
    def prune(self, grown: Grown, witness: Witness | None = None) -> None:
        """Cut a tree back, in place."""


@frozen
class Collapser(Pruner):
    """Removes subtrees that make as many training errors as one leaf would."""

    def prune(self, grown: Grown, witness: Witness | None = None) -> None:
        tree, training = grown.tree, grown.training
        errors, before = doubles(tree.size), tree.branches[:]
        collapse.run(tree, tree.size, errors)
        for node in range(tree.size) if witness else ():
            if witness and before[node] and not tree.branches[node]:
                path = conditions_to(node, tree, training.examples.attributes)
                witness(
                    Decision(self, path, Verdict.MADE_LEAF, tree.errors[node], errors[node], None)
                )


@Kernel
def collapse(tree: FlatTree, size: int, subtree_errors: Doubles) -> None:
    for node in range(size - 1, -1, -1):  # Children come after their parents.
        if not tree.branches[node]:
            subtree_errors[node] = tree.errors[node]
        elif subtree_errors[node] >= tree.errors[node] - COLLAPSE_SLACK:
            tree.branches[node] = 0
        if node != ROOT:
            subtree_errors[tree.parent[node]] += subtree_errors[node]


class _Job(NamedTuple):
    tree: FlatTree
    trial: FlatTree  # The same tests, with counts of its own, to try raising a branch.
    columns: Columns
    segments: Segments
    is_divided: Ints  # By node: whether its children's segments and counts are up to date.
    estimate: Doubles  # By node: the estimated errors of its pruned subtree.
    lent_from: Ints  # By node: where its rows that lack the value now stand.
    confidence: float
    z: float
    is_complete: bool  # No row lacks a value that the tree tests.
    cursor: Ints  # The next node; whether its children are done; the last node decided; how.
    compared: Doubles  # The last decision's three estimates.


@frozen
class ErrorPruner(Pruner):
    """Bottom up, keeps the best of a subtree, a leaf, and the subtree's heaviest branch.

    Each is judged by a pessimistic estimate of its errors on new rows.
    """

    confidence: float

    def prune(self, grown: Grown, witness: Witness | None = None) -> None:
        tree, training, job = grown.tree, grown.training, self._job(grown)
        while tree.branches[ROOT] and job.cursor[0] != NO_NODE:
            job.cursor[2] = NO_NODE
            prune_some.run(job, 1 if witness else _ROWS_PER_CALL)
            _, _, node, verdict = job.cursor
            if node != NO_NODE:
                progress.report("pruning", job.segments.start[node] / grown.sample.size)
                if witness:
                    path = conditions_to(node, tree, training.examples.attributes)
                    witness(Decision(self, path, Verdict(verdict), *job.compared))

    def _job(self, grown: Grown) -> _Job:
        from statistics import NormalDist

        tree, training = grown.tree, grown.training
        counts, size = zeros("d", len(tree.counts)), tree.size
        confidence = array("f", [self.confidence])[0]  # Weka keeps it in single precision.
        level = min(array("f", [1 - confidence])[0], 1 - 1e-9)
        return _Job(
            tree,
            tree._replace(
                counts=counts, weight=doubles(size), errors=doubles(size), label=ints(size)
            ),
            training.columns,
            grown.segments or new_segments(training, grown.sample, tree.size),
            is_divided=ints(tree.size, grown.segments is not None),
            estimate=doubles(tree.size),
            lent_from=ints(size),
            confidence=confidence,
            z=NormalDist().inv_cdf(max(level, 0.5)),
            is_complete=not any(map(training.has_gaps, tree.tested())),
            cursor=array("i", [ROOT, 0, NO_NODE, _KEPT]),
            compared=doubles(3),
        )


@helper
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit on a leaf's errors."""
    if weight < EPSILON:
        return 0.0
    if confidence > 0.5:
        return errors
    at_least_one = max(errors, 1.0)
    if at_least_one + 0.5 >= weight:
        extra = max(weight - at_least_one, 0.0)
    else:
        rate = (at_least_one + 0.5) / weight
        spread = z * sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        extra = (
            weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - at_least_one
        )
    if errors < 1:  # The normal approximation fails here: interpolate from the exact case, 0.
        without_errors: float = weight * (1 - confidence ** (1 / weight))
        extra = without_errors + errors * (extra - without_errors)
    return errors + extra


@helper
def _as_leaf(job: _Job, tree: FlatTree, node: int) -> float:
    return estimated_errors(tree.weight[node], tree.errors[node], job.confidence, job.z)


@Kernel
def prune_some(job: _Job, budget: int) -> None:
    """Go on, children before parents and last branch first, until `budget` rows are decided on."""
    tree, node, children_done = job.tree, job.cursor[0], job.cursor[1] > 0
    while node != NO_NODE and budget > 0:
        goes_down = tree.branches[node] > 0
        if children_done:
            budget -= 1 + job.segments.size[node]
            goes_down = _decide(job, node) == _RAISED  # A raised subtree is pruned again.
            if not goes_down:
                _give_back(job, node)
        elif goes_down:
            _borrow(job, node)
        else:
            job.estimate[node] = _as_leaf(job, tree, node)
        if goes_down:
            node, children_done = _go_down(job, tree, node), False
        else:
            parent = tree.parent[node]
            children_done = node == ROOT or node == tree.first_child[parent]
            node = parent if children_done else node - 1
    job.cursor[0], job.cursor[1] = node, children_done


@helper
def _go_down(job: _Job, tree: FlatTree, node: int) -> int:
    """Make sure that a node's rows are divided, and return its last child."""
    first = tree.first_child[node]
    if not job.is_divided[node]:
        divide(tree, node, job.columns, job.segments)
        for child in range(first, first + tree.branches[node]):
            job.is_divided[child] = 0
    job.is_divided[node] = 0  # What follows rearranges them.
    job.lent_from[node] = job.segments.start[node]
    return first + tree.branches[node] - 1


@helper
def _decide(job: _Job, node: int) -> int:
    tree = job.tree
    as_subtree, heaviest, most = 0.0, 0, 0.0
    for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
        as_subtree += job.estimate[child]
        if tree.weight[child] > most - EPSILON:  # A tie goes to the last, as in Weka.
            heaviest, most = child, tree.weight[child]
    as_leaf = _as_leaf(job, tree, node)
    as_branch = _if_raised(job, node, heaviest) if tree.branches[heaviest] else as_leaf
    verdict = _KEPT
    job.estimate[node] = as_subtree
    if as_leaf < min(as_subtree, as_branch) + PRUNING_SLACK + EPSILON:
        verdict, tree.branches[node], job.estimate[node] = _MADE_LEAF, 0, as_leaf
    elif as_branch < as_subtree + PRUNING_SLACK + EPSILON:
        verdict = _RAISED
        copy_test(tree, heaviest, tree, node, tree.first_child[heaviest])
    job.cursor[2], job.cursor[3] = node, verdict
    job.compared[0], job.compared[1], job.compared[2] = as_leaf, as_subtree, as_branch
    return verdict


@helper
def _if_raised(job: _Job, parent: int, top: int) -> float:
    """The estimated errors of the subtree at `top`, if it received all of its parent's rows.

    Without gaps, its own rows would go where they are now, so only the others are sent down.
    """
    tree, trial, segments = job.tree, job.trial, job.segments
    start, size = segments.start[parent], segments.size[parent]
    if job.is_complete:
        own = segments.size[top]
        _move_up(segments, start, start + own, segments.start[top] - start)
        start, size = start + own, size - own
    segments.start[top], segments.size[top] = start, size
    node, total = top, 0.0
    while True:
        if node == top or (tree.branches[node] and trial.weight[node] >= EPSILON):
            if node != top:
                _borrow(job, node)
            node = _go_down(job, trial, node)
            continue
        total += _trial_leaf(job, node)
        while node == tree.first_child[tree.parent[node]]:
            node = tree.parent[node]
            if node == top:
                return total
            _give_back(job, node)
        node -= 1


@helper
def _trial_leaf(job: _Job, node: int) -> float:
    """The estimate at a leaf, or at a subtree that no row of the trial reaches."""
    trial = job.trial
    if job.is_complete:
        if trial.weight[node] < EPSILON:
            return job.estimate[node]
        for cell in range(node * trial.classes, (node + 1) * trial.classes):
            trial.counts[cell] += job.tree.counts[cell]
        summarise(trial, node)
    return _as_leaf(job, trial, node)


@helper
def _swap(segments: Segments, place: int, other: int) -> None:
    copy_row(segments.rows, place, segments.spare, 0)
    copy_row(segments.rows, other, segments.rows, place)
    copy_row(segments.spare, 0, segments.rows, other)


@helper
def _move_up(segments: Segments, source: int, target: int, count: int) -> None:
    """Move a block to a later place. The rows that it passes end up below it, in some order."""
    for index in range(count - 1 if source != target else -1, -1, -1):
        _swap(segments, source + index, target + index)


@helper
def _borrow(job: _Job, node: int) -> None:
    """Bring the rows that lack the parent's value up to a node's own, and scale their weights."""
    segments = job.segments
    if borrows(job.tree, node, segments):
        parent = job.tree.parent[node]
        count = segments.lacking[parent]
        start = segments.start[node] - count
        _move_up(segments, job.lent_from[parent], start, count)
        for place in range(start, start + count):
            segments.rows.weight[place] *= segments.share[node]
        job.lent_from[parent] = segments.start[node] = start
        segments.size[node] += count


@helper
def _give_back(job: _Job, node: int) -> None:
    """Undo `_borrow`: gather those rows at the segment's start, and restore their weights."""
    tree, segments = job.tree, job.segments
    if borrows(tree, node, segments):
        test, gathered = test_at(tree, tree.parent[node], job.columns), segments.start[node]
        for place in range(gathered, gathered + segments.size[node]):
            if branch_of(test, segments.rows.row[place]) == test.branches:
                segments.rows.weight[place] /= segments.share[node]
                _swap(segments, place, gathered)
                gathered += 1
