"""The switch between the two speeds.

A kernel is a plain function over flat buffers. It runs as it is until the time spent in kernels,
plus what the next job expects to spend, passes the cost of starting numba. From then on the same
function runs compiled, on the same buffers, so the switch may happen in the middle of a job.
LEAFRULE_COMPILE=always or =never overrides the choice.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any, Generic, ParamSpec, TypeVar, cast

from attrs import define

from leafrule_engine.runtime.buffers import is_installed

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

LOAD_SECONDS = 0.35  # About what importing numba and loading cached kernels takes.
QUICK_SECONDS = 4.0  # Less work than this never waits for the one-time compile.

HELPERS: list[Callable[..., Any]] = []
_KERNELS: list["Kernel[..., Any]"] = []


def helper(function: F) -> F:
    """Mark a function that kernels call. It stays an ordinary function."""
    HELPERS.append(function)
    return function


class Kernel(Generic[P, R]):
    """Decorates a hot loop. Call it as `name.run(...)`, with positional arguments."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self.run: Callable[P, R] = self._run_undecided
        _KERNELS.append(self)

    def _run_undecided(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if _switch.speed is not _Speed.PLAIN:
            from leafrule_engine.runtime.compiler import compiled

            if fast := compiled(self.function, may_compile=_switch.speed is _Speed.COMPILED):
                self.run = cast(Callable[P, R], fast)
                return self.run(*args, **kwargs)
        began = perf_counter()
        result = self.function(*args, **kwargs)
        _switch.spent += perf_counter() - began
        expect(0.0)
        return result


class _Speed(Enum):
    PLAIN = auto()
    CACHED = auto()  # Kernels that were compiled earlier are used, but none is compiled.
    COMPILED = auto()


@define(eq=False, repr=False)
class _Switch:
    speed: _Speed = _Speed.PLAIN
    is_final: bool = False
    spent: float = 0.0

    def reset(self, compiled: bool | None) -> None:
        self.speed = _Speed.COMPILED if compiled and is_installed("numba") else _Speed.PLAIN
        self.is_final, self.spent = compiled is not None, 0.0
        for kernel in _KERNELS:
            kernel.run = kernel._run_undecided


_switch = _Switch()
_switch.reset({"always": True, "never": False}.get(os.environ.get("LEAFRULE_COMPILE", "")))


def is_compiled() -> bool:
    return _switch.speed is not _Speed.PLAIN


def expect(seconds: float) -> None:
    """Announce work that would take about this long uncompiled."""
    total = _switch.spent + seconds
    if _switch.is_final or total < LOAD_SECONDS:
        return
    if total >= QUICK_SECONDS:
        _switch.is_final = True
        if is_installed("numba"):
            _switch.speed = _Speed.COMPILED
        else:
            say('this would run many times faster with the fast extra: pip install ".[fast]"')
    elif _is_cached():
        _switch.speed = _Speed.CACHED


@contextmanager
def forced(compiled: bool | None) -> Iterator[None]:
    """Run at one speed for a while, or with None as a fresh process would."""
    before = is_compiled() if _switch.is_final else None
    _switch.reset(compiled)
    try:
        yield
    finally:
        _switch.reset(before)


def say(message: str) -> None:
    """Tell the user. Unless a program has set up logging, this goes to standard error."""
    import logging

    logging.getLogger("leafrule").warning("note: %s", message)


@cache
def cache_folder() -> Path:
    """Where compiled kernels are kept: outside the install, which may be read-only.

    numba notices a change only in a kernel's own file, so the folder is named for all the source
    that kernels can reach. After an edit or an upgrade, stale code is never found.
    """
    from hashlib import sha256

    engine = Path(__file__).resolve().parent.parent
    digest = sha256(f"{sys.version} {sys.prefix} {engine}".encode())
    for source in (engine.parent / "example_class.py", *sorted(engine.rglob("*.py"))):
        if source.is_file():  # In a zipapp it is not, and nothing is cached.
            digest.update(source.read_bytes())
    home = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
    return Path(home or os.path.expanduser("~/.cache"), "leafrule", digest.hexdigest()[:16])


@cache
def _is_cached() -> bool:
    return is_installed("numba") and os.path.isdir(cache_folder())
