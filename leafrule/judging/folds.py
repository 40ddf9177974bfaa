"""Deals rows into folds exactly as Weka does, so that its figures come out here too."""

from math import floor
from typing import Self

from attrs import frozen

from example_class import LeafruleError
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.java_random import JavaRandom
from leafrule_engine.judging.rows import split
from leafrule_engine.runtime.buffers import Ints


@frozen(eq=False)
class Folds:
    """Which rows are held out together."""

    fold_of: Ints  # For each row. One whose fold is `count` or more is always learned from.
    count: int
    method: str  # In words.

    @classmethod
    def dealt(cls, examples: ExampleSet, count: int, seed: int = 1) -> Self:
        method = f"{count}-fold {'stratified ' * examples.target.is_nominal}cross-validation, seed {seed}"
        return cls(deal(examples, count, seed), count, method)

    @classmethod
    def holdout(cls, examples: ExampleSet, share: float, seed: int = 1) -> Self:
        """Weka's percentage split: the last of the shuffled rows are held out."""
        if not 0 < share < 1:
            raise LeafruleError(f"--holdout is a share between 0 and 1, such as 0.3, not {share:g}")
        rows = len(examples)
        kept = floor(round(rows * (1 - share), 6) + 0.5)  # As Java rounds.
        if not 0 < kept < rows:
            left = "learn from" if kept == 0 else "test on"
            raise LeafruleError(f"--holdout {share:g} leaves none of the {rows:,} rows to {left}")
        fold_of = JavaRandom(seed).cut([(1, kept), (0, rows - kept)])
        return cls(fold_of, 1, f"{rows - kept:,} of {rows:,} rows held out at random, seed {seed}")

    def split(self, training: TrainingSet, fold: int) -> tuple[TrainingSet, Ints]:
        """What one fold learns from, and the rows that it holds out. Nothing is sorted again."""
        held_out, repeats = split(self.fold_of, fold)
        return training.repeated(repeats), held_out


def deal(examples: ExampleSet, folds: int, seed: int = 1) -> Ints:
    """Each row's test fold. Classes are spread evenly; numbers are only shuffled."""
    rows = len(examples)
    if not 2 <= folds <= rows:
        raise LeafruleError(f"--folds must be from 2 to the number of rows ({rows:,}), not {folds}")
    if examples.target.is_nominal:
        return JavaRandom(seed).deal(examples.labels, folds)
    sizes = [(fold, rows // folds + (fold < rows % folds)) for fold in range(folds)]
    return JavaRandom(seed).cut(sizes)
