"""CART's pruning, and a budget of leaves. Both go by squared error, of class shares too.

So a test that moves a rate from 2% to 20% counts, though both sides have the same majority.
"""

from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import inf, log2

from attrs import field, frozen

from leafrule_engine.columns.training import ClassWeight, TrainingSet
from leafrule_engine.growing.partitioner import counted_again
from leafrule_engine.pruning import MADE_LEAF, STEPS, STEPS_PER_HALVING
from leafrule_engine.pruning.base import Grower, GrownTree, Pruner
from leafrule_engine.pruning.weakest_links import Dealer, WeakestLinks
from leafrule_engine.runtime import progress

_MANY_ROWS = 5_000  # From here on, five folds tell as much as ten. Of classes, the rarest counts.
_FOLDS_OF_GRACE = 3
_SMOOTHING = 4  # Steps on either side. The least of a jagged curve is too often a fluke.
# Where most of the error is explained, the last of it takes many leaves. A smaller tree is worth
# this much of R squared, times R squared twice over; but at most that share of the error left.
_SLACK, _MOST_SLACK = 0.006, 0.03
_CLEARLY = 3  # Standard errors.


@frozen(eq=False)
class Validation:
    """By fold, then by step: the squared error of the rows left out, at that step's price."""

    training: TrainingSet
    by_fold: list[Sequence[float]]

    @classmethod
    def of(
        cls,
        training: TrainingSet,
        class_weight: ClassWeight,
        grow_on: Grower,
        seed: int,
        rival: "Validation | None" = None,
    ) -> "Validation":
        """With a rival, it gives up after a few folds unless it is ahead."""
        sample, attributes = training.sample(class_weight), training.examples.attributes
        dealer = Dealer(training.columns, [each.is_nominal for each in attributes], sample, seed)
        together, rows = _are_copies(training, sample.size, dealer.different), sample.size
        telling = rows * min(filter(None, sample.counts), default=sample.total) / sample.total
        folds = min(10 if telling < _MANY_ROWS else 5, dealer.different if together else rows)
        by_fold: list[Sequence[float]] = []
        for fold in range(folds):
            with progress.step("sizing the tree", fold, folds):
                outside, inside = dealer.fold(fold, folds, together, training.repeats)
                table = grow_on(training.repeated(outside)).tree.table
            left_out = training.repeated(inside).sample(class_weight)
            figures = counted_again(table, training.columns, left_out)
            by_fold.append(WeakestLinks(table).errors(figures))
            if rival and fold + 1 == _FOLDS_OF_GRACE:
                theirs = sum(errors[rival.best_step] for errors in rival.by_fold[: fold + 1])
                if min(cls(training, by_fold).errors) >= theirs:
                    return rival
        return cls(training, by_fold)

    @cached_property
    def errors(self) -> list[float]:
        return list(map(sum, zip(*self.by_fold, strict=True)))

    @cached_property
    def best_step(self) -> int:
        errors = self.errors
        near = (errors[max(0, step - _SMOOTHING) : step + _SMOOTHING + 1] for step in range(STEPS))
        curve = [sum(each) / len(each) for each in near]
        least = min(curve)
        explained = 1 - least / errors[0] if errors[0] > 0 else 0.0
        slack = min(_SLACK * explained**2 * errors[0], _MOST_SLACK * least) + 1e-9 * curve[0]
        return next(step for step, error in enumerate(curve) if error <= least + slack)

    @property
    def step_for_all_rows(self) -> int:
        """A step is a share of the root's error. With more rows, the same price is a smaller one."""
        folds = len(self.by_fold)
        more = round(STEPS_PER_HALVING * log2(folds / (folds - 1))) if self.best_step else 0
        return min(self.best_step + more, STEPS - 1)

    def clearly_beats(self, other: "Validation") -> bool:
        """On the same folds, by more than chance would give."""
        pairs = zip(self.by_fold, other.by_fold, strict=True)
        saved = [theirs[other.best_step] - own[self.best_step] for own, theirs in pairs]
        mean = sum(saved) / len(saved)
        variance = sum((each - mean) ** 2 for each in saved) / (len(saved) - 1)
        return mean > 0 and mean**2 > _CLEARLY**2 * variance / len(saved)


def _are_copies(training: TrainingSet, rows: int, different: int) -> bool:
    """Whether equal rows are copies of one record, which must not be learned from and tested too.

    They are, unless the columns have so few values, or the table so few different rows, that
    records would be equal by themselves.
    """
    rankings = training.rankings
    bits = sum(
        log2(max(1, rankings[number].level_count if number in rankings else len(attribute.values)))
        for number, attribute in enumerate(training.examples.attributes)
    )
    return bits > 2 * log2(rows) + 10 and different >= max(2, rows / 4)


@frozen
class CostComplexityPruner(Pruner):
    """Gives each leaf the price at which trees grown on folds do best on the rows left out."""

    why_no_test = "no test does better than none on rows left out; --unpruned keeps them"
    seed: int = 1
    known: Validation | None = field(default=None, eq=False, repr=False)  # If it was done before.

    def prune(self, tree: GrownTree) -> None:
        if tree.root.is_leaf or tree.sample.size < 2:
            return
        links, found = WeakestLinks(tree.tree.table), self.known
        if found is None or found.training is not tree.training:
            found = Validation.of(tree.training, tree.class_weight, tree.grow_on, self.seed)
        if tree.listener:
            _report(tree, links, found.errors, found.step_for_all_rows, len(found.by_fold))
        links.prune(found.step_for_all_rows)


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
