"""Many fits, on all the cores."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from leafrule_engine.runtime import progress, threads

T = TypeVar("T")
R = TypeVar("R")


def run_fits(
    fit: Callable[[T, int], R], items: Sequence[T], stage: str, n_jobs: int | None = None
) -> list[R]:
    """`fit(item, threads)` for each item, in order; `threads` is what to give a learner as n_jobs.

    A fit may run in another process, so it must return plain values, and change nothing.
    """
    cores, results = threads.worker_count(n_jobs), []
    for done, item in enumerate(items):
        with progress.step(stage, done, len(items)):
            results.append(fit(item, cores))
    return results
