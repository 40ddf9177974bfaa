"""Many fits, on all the cores.

A tree's recursion holds the GIL on small nodes, so threads gain next to nothing, where forked
processes halve the time on two cores. They also inherit the sorted columns without a copy.
"""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any, NoReturn, TypeVar

from example_class import LeafruleError
from leafrule_engine.runtime import progress, threads

T = TypeVar("T")
R = TypeVar("R")

_WORTH_FORKING = 0.08  # Seconds of work that are left.
_SURELY_WORTH_IT = 100_000  # Cells of a table.
_MOST_CELLS_AT_ONCE = 100_000_000  # Each process has working memory of its own.


def run_fits(
    fit: Callable[[T, int], R],
    items: Sequence[T],
    stage: str,
    n_jobs: int | None = None,
    cells: int = 0,
) -> list[R]:
    """`fit(item, threads)` for each item, in order; `threads` is what to give a learner as n_jobs.

    A fit may run in another process, so it must return plain values, and change nothing. `cells`
    is the table's size, if known.
    """
    cores, began = threads.worker_count(n_jobs), monotonic()
    most = min(cores, _MOST_CELLS_AT_ONCE // max(1, cells)) if _can_fork() else 1
    results: list[R] = []
    for done, item in enumerate(items):
        left = len(items) - done
        seconds_left = (monotonic() - began) / done * left if done else 0.0
        workers = min(most, left)
        if workers > 1 and (cells >= _SURELY_WORTH_IT or seconds_left > _WORTH_FORKING):
            found: dict[int, R] = {}
            progress.report(stage, done / len(items))
            for place, result in _forked(fit, items[done:], workers, cores // workers):
                found[place] = result
                progress.report(stage, (done + len(found)) / len(items))
            return results + [found[place] for place in range(left)]
        with progress.step(stage, done, len(items)):
            results.append(fit(item, cores))
    return results


def _can_fork() -> bool:
    """Not where the system's own libraries forbid it, or a program's threads may hold locks."""
    at_work = [each for each in threading.enumerate() if not each.daemon]
    return sys.platform == "linux" and at_work == [threading.current_thread()]


def _forked(
    fit: Callable[[T, int], R], items: Sequence[T], workers: int, n_jobs: int
) -> Iterator[tuple[int, R]]:
    """Each item's place and result, as they come. A worker takes the next item when it is free."""
    from multiprocessing.connection import Pipe, wait

    places, children = iter(range(len(items))), dict[Any, int]()
    try:
        for _ in range(workers):
            ours, theirs = Pipe()
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                child = os.fork()  # Python warns of any thread, even of our idle ones.
            if not child:
                _serve(theirs, [ours, *children], lambda place: fit(items[place], n_jobs))
            theirs.close()
            children[ours] = child
        busy = {pipe: next(places) for pipe in children}
        for pipe, place in busy.items():
            pipe.send(place)
        while busy:
            ready: Any = wait(list(busy))[0]
            yield busy.pop(ready), _reply(ready)
            if (place := next(places, -1)) >= 0:
                busy[ready] = place
                ready.send(place)
    finally:
        for pipe, child in children.items():
            pipe.close()
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _reply(pipe: Any) -> Any:
    try:
        result, error = pipe.recv()
    except (EOFError, OSError):
        raise LeafruleError(
            "a worker process died, perhaps for lack of memory; --jobs 1 needs less"
        ) from None
    if error is not None:
        raise error
    return result


def _serve(pipe: Any, not_ours: list[Any], work: Callable[[int], object]) -> NoReturn:
    """A worker's life. It ends when the pipe does, so it cannot outlast its parent by a fit."""
    try:
        for each in not_ours:
            each.close()
        progress.watcher.set(None)
        while True:
            place = pipe.recv()
            try:
                pipe.send((work(place), None))
            except Exception as error:
                pipe.send((None, error))
    finally:
        os._exit(0)  # The parent's buffers and exit handlers are not ours to run.
