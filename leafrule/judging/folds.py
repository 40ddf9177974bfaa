"""Deals rows into stratified folds exactly as Weka does, so that its figures come out here too."""

from array import array
from collections.abc import Iterator

from example_class import LeafruleError
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, doubles, ints, take, view
from leafrule_engine.runtime.switch import Kernel, expect, helper

# java.util.Random, a linear congruential generator of 48 bits.
_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, (1 << 48) - 1
_SECONDS_PER_ROW = 1.5e-6


def deal(examples: ExampleSet, folds: int, seed: int = 1) -> Ints:
    """Each row's test fold."""
    rows = len(examples)
    if not 2 <= folds <= rows:
        raise LeafruleError(f"--folds must be from 2 to the number of rows ({rows:,}), not {folds}")
    expect(rows * _SECONDS_PER_ROW)
    fold_of = ints(rows)
    _deal.run(view(examples.labels), rows, folds, _first_state(seed), ints(rows), fold_of)
    return fold_of


def membership(fold_of: Ints, folds: int, fold: int, tested: bool) -> Doubles:
    """1 for each row that one fold is tested on, or learns from; 0 for the others."""
    return view(take(array("d", [(each == fold) == tested for each in range(folds)]), fold_of))


def bootstrap(rows: int, rounds: int, seed: int) -> Iterator[Doubles]:
    """For each round, how often each row is drawn in as many draws as there are rows."""
    state = _first_state(seed)
    for _ in range(rounds):
        repeats = doubles(rows)
        state = _draw_rows.run(state, rows, repeats)
        yield repeats


def _first_state(seed: int) -> int:
    return (seed ^ _MULTIPLIER) & _MASK


@helper
def _draw(state: int, bound: int) -> tuple[int, int]:
    """The generator's next state, and a number below `bound`."""
    while True:
        state = (state * _MULTIPLIER + _INCREMENT) & _MASK
        bits = state >> 17
        if bound & (bound - 1) == 0:
            return state, (bound * bits) >> 31
        if bits - bits % bound + bound <= 1 << 31:
            return state, bits % bound


@Kernel
def _draw_rows(state: int, rows: int, repeats: Doubles) -> int:
    for _ in range(rows):
        state, row = _draw(state, rows)
        repeats[row] += 1
    return state


@Kernel
def _deal(labels: Codes, rows: int, folds: int, state: int, order: Ints, fold_of: Ints) -> None:
    for row in range(rows):
        order[row] = row
    for place in range(rows - 1, 0, -1):
        state, other = _draw(state, place + 1)
        order[place], order[other] = order[other], order[place]
    grouped = 0
    while grouped < rows:  # Weka groups the classes by swapping, which is not a stable sort.
        label = labels[order[grouped]]
        for place in range(grouped, rows):
            if labels[order[place]] == label:
                order[place], order[grouped] = order[grouped], order[place]
                grouped += 1
    for place in range(rows):
        fold_of[order[place]] = place % folds
