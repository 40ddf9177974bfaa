"""What a model says of rows, and the batches in which every kind of model says it."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from leafrule_engine.runtime import progress, threads
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, codes, doubles, ints
from leafrule_engine.runtime.task import Task

_ROWS_PER_BATCH = 1 << 19  # Ctrl-C is heard between batches.


@frozen(eq=False)
class Predictions:
    """One item for each row. What does not apply is empty."""

    classes: tuple[str, ...]  # Empty for a number.
    label: Codes  # The class decided on.
    probability: Doubles  # That class's.
    rule: Ints  # The rule's number. For a blended row, the rule that took the most weight.
    distribution: Doubles  # Each class's probability, row after row, if it was asked for.
    value: Doubles  # The number.

    @classmethod
    def blank(cls, rows: int, classes: tuple[str, ...], distribution: bool) -> "Predictions":
        decided = rows if classes else 0
        shares = doubles(rows * len(classes) * distribution)
        return cls(
            classes, codes(decided), doubles(decided), ints(rows), shares, doubles(rows - decided)
        )

    def labels(self) -> list[Any]:
        """Each row's class, or its number."""
        return list(map(self.classes.__getitem__, self.label)) if self.classes else list(self.value)

    def fill(self, answerer: Callable[[range], Task], n_jobs: int | None) -> "Predictions":
        """Have a model answer for every row, with threads if there are many."""
        rows = len(self.rule)
        progress.warn_if_slow(rows)
        workers = threads.worker_count(n_jobs) if rows > threads.WORTH_SHARING // 10 else 1
        for first in range(0, rows, _ROWS_PER_BATCH):
            batch = range(first, min(rows, first + _ROWS_PER_BATCH))
            parts = [batch[part.start : part.stop] for part in threads.shares(len(batch), workers)]
            threads.side_by_side(Task.run, list(map(answerer, parts)))
        return self
