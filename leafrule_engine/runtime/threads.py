"""Runs compiled kernels side by side. They release the GIL, so plain threads are enough."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from leafrule_engine.runtime.switch import is_compiled

T = TypeVar("T")
R = TypeVar("R")

WORTH_SHARING = 150_000  # Cells. Less work than this is done before a thread has woken.
PADDING = 32  # Spare items after a small buffer, so that no two threads write to one cache line.
_MOST_BY_DEFAULT = 8
_limit_lock = threading.Lock()


def worker_count(n_jobs: int | None) -> int:
    """How many threads to use. None means the cores at hand; -1 all of them, as in joblib."""
    if not is_compiled():
        return 1
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if n_jobs is None:
        return min(cores, _MOST_BY_DEFAULT)
    return n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)


@cache
def _pool(process: int) -> Any:
    """One pool for each process: a forked child has none of its parent's threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_name_prefix="leafrule")


def side_by_side(task: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """Run a task on each part, the first in this thread, and wait for them all."""
    others = [_pool(os.getpid()).submit(task, part) for part in parts[1:]]
    return [task(parts[0]), *(future.result() for future in others)]


def shares(length: int, workers: int) -> list[range]:
    """Cut `range(length)` into one even part for each worker."""
    return [range(length * i // workers, length * (i + 1) // workers) for i in range(workers)]


@contextmanager
def recursion_room(levels: int) -> Iterator[None]:
    """Let Python recurse this much deeper for a while. Threads may overlap their requests."""

    def add(amount: int) -> None:
        with _limit_lock:
            sys.setrecursionlimit(sys.getrecursionlimit() + amount)

    add(levels)
    try:
        yield
    finally:
        add(-levels)
