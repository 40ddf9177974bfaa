"""Long work reports how far it is. Whoever shows that, such as the command line, sets a watcher."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from leafrule_engine import IS_COMPILED

_SLOW_CELLS = 100_000  # Plain Python takes a second or more to learn from these.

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


def warn_if_slow(cells: float) -> None:
    """Where the engine is not compiled, a job on this many cells is worth one line with the cure."""
    if not IS_COMPILED and cells >= _SLOW_CELLS:
        _name_the_cure()


@cache
def _name_the_cure() -> None:
    import logging  # Unless a program has set it up, this goes to standard error.

    logging.getLogger("leafrule").warning(
        "note: the engine is not compiled, so this is about 100 times slower than it could be; "
        "with Python's headers installed (python3-dev), run in leafrule's folder: pip install ."
    )
