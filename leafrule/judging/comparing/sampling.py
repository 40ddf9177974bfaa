"""How much of a table `compare` takes on. The work is reckoned, not timed, so results do not vary."""

from attrs import evolve

from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.java_random import JavaRandom
from leafrule_engine.judging.rows import gather, split
from leafrule_engine.runtime.buffers import view

_BUDGET = 1_400_000  # Cells that all the learners learn from in some five seconds, on two cores.
_FOLDS = (10, 5, 3)
_FEWEST_ROWS, _MOST_ROWS = 200, 15_000  # Beyond, 3-NN and deep trees grow with the rows' square.
_ROW_CELLS = 15  # What a row costs by itself.
_CLASSES_THAT_DOUBLE, _VALUES_THAT_DOUBLE = 25, 500  # The cost of a cell.
_MISSING_CELLS = 4  # More, as its row goes down every branch.
_PROBED = 50  # Rows and columns that are looked at for missing values.


def affordable_rows(examples: ExampleSet, seed: int) -> ExampleSet:
    """All of them, or a round number drawn at random."""
    rows = min(_MOST_ROWS, max(_FEWEST_ROWS, _BUDGET / _work_per_row(examples, _FOLDS[-1])))
    return _drawn(examples, int(float(f"{rows:.2g}")), seed)


def affordable_folds(examples: ExampleSet) -> int:
    fitting = (x for x in _FOLDS if _work_per_row(examples, x) * len(examples) <= _BUDGET)
    return min(len(examples), next(fitting, _FOLDS[-1]))


def _work_per_row(examples: ExampleSet, folds: int) -> float:
    """A row is learned from in all the folds but one, and once more by the learners with rules."""
    cells = sum(1 + len(each.values) / _VALUES_THAT_DOUBLE for each in examples.attributes)
    cells *= 1 + len(examples.target.values) / _CLASSES_THAT_DOUBLE
    return (folds - 0.5) * (_ROW_CELLS + cells * (1 + _MISSING_CELLS * _missing_share(examples)))


def _missing_share(examples: ExampleSet) -> float:
    pairs = list(zip(examples.attributes, examples.columns, strict=True))
    probed = [
        attribute.decode(cell) is None
        for attribute, column in pairs[:: 1 + len(pairs) // _PROBED]
        for cell in view(column)[:: 1 + len(examples) // _PROBED]
    ]
    return sum(probed) / max(1, len(probed))


def _drawn(examples: ExampleSet, size: int, seed: int) -> ExampleSet:
    if size >= len(examples):
        return examples
    rows, _ = split(JavaRandom(seed).cut([(0, size), (1, len(examples) - size)]), 0)
    return evolve(
        examples,
        columns=tuple(gather(column, rows) for column in examples.columns),
        labels=gather(examples.labels, rows),
        weights=None if examples.weights is None else gather(examples.weights, rows),
    )
