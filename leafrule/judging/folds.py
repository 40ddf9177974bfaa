"""Deals rows into stratified folds exactly as Weka does, so that its figures come out here too."""

from array import array
from collections.abc import Iterator

from example_class import LeafruleError
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.java_random import JavaRandom
from leafrule_engine.runtime.buffers import Doubles, Ints, take, view


def deal(examples: ExampleSet, folds: int, seed: int = 1) -> Ints:
    """Each row's test fold."""
    rows = len(examples)
    if not 2 <= folds <= rows:
        raise LeafruleError(f"--folds must be from 2 to the number of rows ({rows:,}), not {folds}")
    return JavaRandom(seed).deal(examples.labels, folds)


def membership(fold_of: Ints, folds: int, fold: int, tested: bool) -> Doubles:
    """1 for each row that one fold is tested on, or learns from; 0 for the others."""
    return view(take(array("d", [(each == fold) == tested for each in range(folds)]), fold_of))


def bootstrap(rows: int, rounds: int, seed: int) -> Iterator[Doubles]:
    """For each round, how often each row is drawn in as many draws as there are rows."""
    dice = JavaRandom(seed)
    return (dice.bootstrap(rows) for _ in range(rounds))
