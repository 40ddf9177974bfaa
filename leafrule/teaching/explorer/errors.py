"""How well the trees do: a person's beside the learner's, and at each size."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log
from typing import Any

from attrs import evolve

from leafrule.judging.held_out import HeldOut, answers_of
from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.explorer.recording import Recording
from leafrule.teaching.explorer.scales import amounts_axis
from leafrule.teaching.explorer.steering import Steerer
from leafrule.teaching.explorer.subject import Fields, Subject
from leafrule.wording import counted, percent
from leafrule_engine.pruning import STEPS
from leafrule_engine.pruning.base import GrownTree
from leafrule_engine.pruning.weakest_links import WeakestLinks
from leafrule_engine.runtime.buffers import Ints
from leafrule_engine.tree.nodes import rounded

_MOST_SIZES = 40


class Subtrees:
    """The nested subtrees that weakest-link pruning makes of a grown tree."""

    def __init__(self, grown: GrownTree) -> None:
        self._tree, self._links = grown.tree, WeakestLinks(grown.tree.table)
        steps, branches = self._links.steps(), self._tree.table.view("branches")
        tests = [node for node in self._tree.pre_order() if branches[node]]
        added = [1] + [0] * STEPS
        for node in tests:
            added[steps[node]] += branches[node] - 1
        self._leaves = list(accumulate(added))  # At each step.
        self.sizes = sorted(set(self._leaves))
        self.opens_at = {node: self._leaves[steps[node]] for node in tests}  # The least size.

    def models(self, sizes: Sequence[float], costs: tuple[float, ...]) -> Iterator[DecisionTree]:
        """For falling sizes, the largest subtree with no more leaves. This cuts the tree back."""
        for size in sizes:
            self._links.prune(max(0, sum(leaves <= size for leaves in self._leaves) - 1))
            table = self._tree.table.compacted(costs)
            tree = evolve(self._tree, table=table, real=table.statistics)
            yield DecisionTree(tree, False, False, costs, False)


def _folds(recording: Recording, is_afresh: bool) -> Iterator[tuple[Subject, Steerer | None, Ints]]:
    """What each fold learns from, with a person's edits, and the rows that it holds out."""
    subject, edits = recording.subject, recording.edits
    for fold in range(subject.folds.count):
        training, rows = subject.folds.split(subject.training, fold)
        part = subject.afresh(training) if is_afresh else evolve(subject, training=training)
        yield part, Steerer(part, edits, recording.tests) if edits else None, rows


def _tested(subject: Subject, model: DecisionTree, rows: Ints | None = None) -> HeldOut:
    examples = subject.examples
    rows = array("i", range(len(examples))) if rows is None else rows
    return HeldOut.of(examples, rows, None, answers_of(model, examples, rows, None), 0)


def _error(parts: Sequence[HeldOut]) -> float:
    """The share of the rows that are wrong; or for a number, the root mean squared error."""
    found: Any = HeldOut.pooled(parts).evaluation()
    return float(found.error if parts[0].target.is_nominal else found.rmse)


def _worded(subject: Subject, figure: float) -> str:
    return percent(figure) if subject.examples.target.is_nominal else rounded(figure, 0)


def record(recording: Recording) -> tuple[list[str], int]:
    """A tree's leaves and its two scores; and the folds in which all of its edits were made."""
    subject, held_out, faithful = recording.subject, [], 0
    for part, steerer, rows in _folds(recording, is_afresh=True):
        held_out.append(_tested(subject, part.learn(steerer), rows))
        faithful += steerer is not None and len(steerer.done) == len(recording.edits)
    errors = _error([_tested(subject, recording.model)]), _error(held_out)
    figures = [1 - error for error in errors] if subject.examples.target.is_nominal else errors
    return [f"{recording.model.rule_count:,}", *(_worded(subject, x) for x in figures)], faithful


def scoreboard(subject: Subject, learners: list[str], own: tuple[list[str], int] | None) -> Fields:
    measure = "accuracy" if subject.examples.target.is_nominal else "RMSE"
    names = ("leaves", f"training {measure}", f"held-out {measure}")
    notes = [f"Held out by {subject.folds.method}."]
    if own and own[1] < subject.folds.count:
        notes[0] += (
            f" All your choices were made in {counted(own[1], 'fold')};"
            " in the others, the tree came to no such node."
        )
    rows = zip(names, learners, own[0] if own else "–––", strict=True)
    return {"rows": [("", "learner's", "yours"), *rows], "notes": notes}


def sizes(recording: Recording) -> Fields:
    """The errors of the grown tree's subtrees, and of the folds' subtrees that are no larger."""
    subject, edits = recording.subject, recording.edits
    whole = Subtrees(subject.grow(Steerer(subject, edits) if edits else None))
    falling = _thinned(whole.sizes)[::-1]
    trained = [_error([_tested(subject, x)]) for x in whole.models(falling, subject.costs)]
    by_fold = []
    for part, steerer, rows in _folds(recording, is_afresh=False):  # Each is grown as far.
        models = Subtrees(part.grow(steerer)).models(falling, subject.costs)
        by_fold.append([_tested(subject, model, rows) for model in models])
    validated = list(map(_error, zip(*by_fold, strict=True)))
    fields = _size_fields(subject, falling[::-1], trained[::-1], validated[::-1])
    return fields | {"opensAt": whole.opens_at}


def _thinned(rising: list[int]) -> list[int]:
    """Evenly along a logarithmic axis."""
    spaced = {round(_place(size, rising[-1]) * _MOST_SIZES): size for size in rising}
    return rising if len(rising) <= _MOST_SIZES else list(spaced.values())


def _place(leaves: int, most: int) -> float:
    return round(log(leaves) / log(max(2, most)), 4)


def _size_fields(
    subject: Subject, rising: list[int], trained: list[float], validated: list[float]
) -> Fields:
    has_classes, most = subject.examples.target.is_nominal, rising[-1]
    top, up = amounts_axis(
        "error" if has_classes else "RMSE", max(trained + validated), has_classes
    )
    best = validated.index(min(validated))

    def fields(turn: int) -> Fields:
        leaves, errors = rising[turn], (trained[turn], validated[turn])
        lesson = "no size does better on rows held out."
        if validated[turn] > validated[best]:
            lesson = (
                "too few to follow the rows."
                if turn < best
                else "too many. It fits its own rows, but does worse on new ones."
            )
        return {
            "leaves": leaves,
            "place": _place(leaves, most),
            "heights": [round(error / top, 4) for error in errors],
            "errors": [_worded(subject, error) for error in errors],
            "text": f"{leaves:,} {'leaf' if leaves == 1 else 'leaves'}: {lesson}",
        }

    marks = [x * 10**power for power in range(9) for x in ((1, 2, 5) if most < 500 else (1,))]
    ticks = [(_place(leaves, most), f"{leaves:,}") for leaves in marks if leaves <= most]
    return {
        "sizes": list(map(fields, range(len(rising)))),
        "best": best,
        "across": {"name": "leaves", "ticks": ticks},
        "up": up,
        "note": f"The grown tree, cut back at its weakest links; {subject.folds.method}.",
    }
