"""C4.5's two pruners."""

from array import array

from attrs import frozen

from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.pruning import MADE_LEAF
from leafrule_engine.pruning.base import GrownTree, Pruner
from leafrule_engine.pruning.estimates import ErrorPruning, collapse
from leafrule_engine.runtime import progress
from leafrule_engine.tree import NO_NODE

CONFIDENCE = 0.25
_ITS_QUANTILE = 0.6744897501960817  # Of the normal curve. Importing `statistics` takes 5 ms.
_ROWS_PER_RUN = 2_000_000  # Ctrl-C is heard between runs.


@frozen
class Collapser(Pruner):
    """Removes subtrees that make as many training errors as one leaf would."""

    guards_against_overfitting = False
    why_no_test = "no test lowers the training errors; --algorithm id3 keeps them all the same"

    def prune(self, tree: GrownTree) -> None:
        tests = tree.bottom_up()[::-1] if tree.listener else []
        errors, gone = collapse(tree.tree.table), set[int]()
        for node in tests:
            if node.parent and node.parent.index in gone:
                gone.add(node.index)
            elif node.is_leaf:
                gone.add(node.index)
                tree.report(node.index, "collapsing", MADE_LEAF, node.errors, errors[node.index])


@frozen
class ErrorPruner(Pruner):
    """Bottom up, keeps the best of a subtree, a leaf, and the subtree's heaviest branch.

    Each is judged by a pessimistic estimate of its errors on new rows.
    """

    why_no_test = (
        "pruning removed every test, as none is likely to help on new rows; --unpruned keeps them"
    )
    confidence: float = CONFIDENCE

    def prune(self, tree: GrownTree) -> None:
        table, training = tree.tree.table, tree.training
        if tree.root.is_leaf:
            return
        confidence = array("f", [self.confidence])[0]  # Weka keeps it in single precision.
        is_complete = not any(map(training.has_missing, table.tested()))
        rows, tree.rows = tree.rows, None
        parts = confidence, self._quantile(), rows is not None, is_complete
        work = ErrorPruning(rows or Partitioner(table, training.columns, tree.sample), *parts)
        work.budget = 1 if tree.listener else _ROWS_PER_RUN
        while work.share_done < 1:
            work.run()
            progress.report("pruning", work.share_done)
            if work.decided != NO_NODE:
                errors = work.as_leaf, work.as_subtree, work.as_branch
                tree.report(work.decided, "pruning", work.verdict, *errors)

    def _quantile(self) -> float:
        if self.confidence == CONFIDENCE:
            return _ITS_QUANTILE
        from statistics import NormalDist

        return NormalDist().inv_cdf(min(max(array("f", [1 - self.confidence])[0], 0.5), 1 - 1e-9))
