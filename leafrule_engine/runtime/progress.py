"""Long work reports how far it is. Whoever shows that, such as the command line, sets a watcher."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], None]
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(stage: str, share_done: float) -> None:
    if watch := watcher.get():
        watch(stage, share_done)


@contextmanager
def step(stage: str, done: int, total: int) -> Iterator[None]:
    """One step of many, such as a fold. What is reported inside counts as part of the step."""
    outer = watcher.get()
    report(stage, done / total)
    token = watcher.set(outer and (lambda *_: outer(stage, done / total)))
    try:
        yield
    finally:
        watcher.reset(token)
