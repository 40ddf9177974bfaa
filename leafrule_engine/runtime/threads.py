"""Runs compiled tasks side by side. They release the GIL, so plain threads are enough."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

from leafrule_engine import IS_COMPILED

T = TypeVar("T")
R = TypeVar("R")

WORTH_SHARING = 150_000  # Cells. Less work than this is done before a thread has woken.
PADDING = 32  # Spare items after a small buffer, so that no two threads write to one cache line.
_MOST_BY_DEFAULT = 8
_limit_lock = threading.Lock()
_idle: list["SimpleQueue[Any]"] = []  # The inboxes of threads that wait for work.
if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_idle.clear)


def worker_count(n_jobs: int | None) -> int:
    """How many threads to use. None means the cores at hand; -1 all of them, as in joblib."""
    if n_jobs is not None and n_jobs > 0:
        return int(n_jobs)
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if n_jobs is None:
        return min(cores, _MOST_BY_DEFAULT) if IS_COMPILED else 1
    return max(1, cores + 1 + n_jobs)


def side_by_side(task: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """Run a task on each part, the first in this thread, and wait for them all.

    It is a bare hand-over: an executor takes longer to import than a small table does to learn.
    """
    replies: list[SimpleQueue[Any]] = []
    for part in parts[1:]:
        replies.append(SimpleQueue())
        _idle_inbox().put((task, part, replies[-1]))
    try:
        results = [task(parts[0])]
    finally:
        answers = [reply.get() for reply in replies]
    for result, error in answers:
        if error is not None:
            raise error
        results.append(result)
    return results


def start(task: Callable[[], None]) -> None:
    """Run a task that cannot fail in another thread, and do not wait for it."""
    _idle_inbox().put((lambda _: task(), None, SimpleQueue()))


def _idle_inbox() -> "SimpleQueue[Any]":
    try:
        return _idle.pop()
    except IndexError:
        inbox: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="leafrule", daemon=True).start()
        return inbox


def _serve(inbox: "SimpleQueue[Any]") -> None:
    while True:
        _answer(inbox, *inbox.get())


def _answer(inbox: "SimpleQueue[Any]", task: Any, part: Any, reply: "SimpleQueue[Any]") -> None:
    try:
        answer = task(part), None
    except BaseException as error:
        answer = None, error  # type: ignore[assignment]
    _idle.append(inbox)
    reply.put(answer)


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
