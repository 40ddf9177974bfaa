"""CART's pruning, and a budget of leaves. Both go by squared error, of class shares too.

So a test that moves a rate from 2% to 20% counts, though both sides have the same majority.
"""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from math import inf, log2

from attrs import frozen

from leafrule_engine.growing.partitioner import counted_again
from leafrule_engine.pruning import MADE_LEAF, STEPS
from leafrule_engine.pruning.base import GrownTree, Pruner
from leafrule_engine.pruning.weakest_links import Dealer, WeakestLinks
from leafrule_engine.runtime import progress

_MANY_ROWS = 5_000  # From here on, five folds tell as much as ten.
_SMOOTHING = 2  # Steps on either side. The least of a jagged curve is too often a fluke.


@frozen
class CostComplexityPruner(Pruner):
    """Gives each leaf the price at which trees grown on folds do best on the rows left out."""

    why_no_test = "no test does better than none on rows left out; --unpruned keeps them"
    seed: int = 1

    def prune(self, tree: GrownTree) -> None:
        if tree.root.is_leaf:
            return
        links, (errors, folds) = WeakestLinks(tree.tree.table), self._validate(tree)
        step = _best_step(errors)
        if tree.listener:
            _report(tree, links, errors, step, folds)
        links.prune(step)

    def _validate(self, tree: GrownTree) -> tuple[list[float], int]:
        """At each step's price, the squared error of all the rows, each while it is left out."""
        training, rows = tree.training, tree.sample.size
        is_coded = [attribute.is_nominal for attribute in tree.tree.attributes]
        dealer = Dealer(training.columns, is_coded, tree.sample, self.seed)
        together = _are_copies(tree, dealer.different)
        folds = min(10 if rows < _MANY_ROWS else 5, dealer.different if together else rows)
        errors = [0.0] * STEPS
        for fold in range(folds):
            with progress.step("sizing the tree", fold, folds):
                outside, inside = dealer.fold(fold, folds, together, training.repeats)
                table = tree.grow_on(training.repeated(outside)).tree.table
            left_out = training.repeated(inside).sample(tree.class_weight)
            own = WeakestLinks(table).errors(counted_again(table, training.columns, left_out))
            errors = list(map(float.__add__, errors, own))
        return errors, folds


def _are_copies(tree: GrownTree, different: int) -> bool:
    """Whether equal rows are copies of one record, which must not be learned from and tested too.

    They are, unless the columns have so few values, or the table so few different rows, that
    records would be equal by themselves.
    """
    rankings, rows = tree.training.rankings, tree.sample.size
    bits = sum(
        log2(max(1, rankings[number].level_count if number in rankings else len(attribute.values)))
        for number, attribute in enumerate(tree.tree.attributes)
    )
    return bits > 2 * log2(rows) + 10 and different >= max(2, rows / 4)


def _best_step(errors: Sequence[float]) -> int:
    def smoothed(step: int) -> float:
        near = errors[max(0, step - _SMOOTHING) : step + _SMOOTHING + 1]
        return sum(near) / len(near)

    curve = list(map(smoothed, range(STEPS)))
    good_enough = min(curve) + 1e-9 * curve[0]
    return next(step for step, error in enumerate(curve) if error <= good_enough)


def _report(
    tree: GrownTree, links: WeakestLinks, errors: list[float], step: int, folds: int
) -> None:
    from leafrule_engine.events import Sized

    steps, tests, added = links.steps(), tree.bottom_up(), array("i", [0]) * (STEPS + 1)
    for node in tests:
        added[steps[node.index]] += len(node.children()) - 1
    leaves, weight = [count + 1 for count in accumulate(added)], tree.sample.total
    fitted, sizes = links.errors(tree.tree.table.statistics), {}
    for each in (*range(STEPS - 1, -1, -1), step):
        sizes[leaves[each]] = leaves[each], max(0.0, fitted[each]) / weight, errors[each] / weight
    tree.listener(Sized(sorted(sizes.values()), leaves[step], folds))
    for node in sorted(tests, key=lambda node: -steps[node.index]):
        if steps[node.index] > step and (not node.parent or steps[node.parent.index] <= step):
            tree.report(node.index, "pruning", MADE_LEAF)


@frozen
class LeafBudget(Pruner):
    """Keeps the subtree of least squared error among those with at most so many leaves."""

    why_no_test = "--max-leaves allows no test"
    leaves: int

    def prune(self, tree: GrownTree) -> None:
        arrays, statistics = tree.tree.arrays, tree.tree.table.statistics
        tests, room = [], {0: self.leaves}  # The most leaves that each node could be given.
        for node in (waiting := [0]):
            first, branches = arrays["first_child"][node], arrays["branches"][node]
            if 0 < branches <= room[node]:
                tests.append(node)
                room |= dict.fromkeys(range(first, first + branches), room[node] - branches + 1)
                waiting += range(first, first + branches)
        least = {node: [inf, statistics.own_error(node)] for node in waiting}  # By its leaves.
        given: dict[int, list[list[int]]] = {}
        for node in reversed(tests):
            together, given[node] = [0.0], []
            for child in _children(tree, node):
                together, shares = _shared_out(together, least[child], room[node])
                given[node].append(shares)
            least[node] += together[2:]
        best = min(least[0]) + 1e-12 * least[0][1]
        budgets = [(0, next(count for count, error in enumerate(least[0]) if error <= best))]
        for node, leaves in budgets:
            if leaves == 1 and tree.tree.table.make_leaf(node):
                tree.report(node, "pruning", MADE_LEAF)
            pairs = zip(_children(tree, node), given[node], strict=True) if leaves > 1 else ()
            for child, shares in reversed(list(pairs)):
                budgets.append((child, shares[leaves]))
                leaves -= shares[leaves]


def _children(tree: GrownTree, node: int) -> range:
    first = tree.tree.arrays["first_child"][node]
    return range(first, first + tree.tree.arrays["branches"][node])


def _shared_out(
    before: list[float], child: list[float], room: int
) -> tuple[list[float], list[int]]:
    """By their leaves: the least error of some subtrees and one more, and that one's leaves."""
    size = min(room + 1, len(before) + len(child) - 1)
    least, shares = [inf] * size, [0] * size
    for own, error in enumerate(child):
        for leaves, others in enumerate(before[: max(0, size - own)], own):
            if error + others < least[leaves]:
                least[leaves], shares[leaves] = error + others, own
    return least, shares
