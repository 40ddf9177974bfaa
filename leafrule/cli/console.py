"""Talking to the terminal: results, notes, progress, and ending without a traceback."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from attrs import define, field

from example_class import LeafruleError
from leafrule.wording import printable
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import is_installed

_QUIET_SECONDS = 1.0  # Quicker work shows no progress.
_OBJECTS_PER_COLLECTION = 100_000  # Imports and rules make many objects, and next to no garbage.


def run(program: str, work: Callable[[], None]) -> int:
    """Do a command's work, and return its exit status."""
    _set_up_streams()
    # Arrow's own allocator reserves a gigabyte, which a memory cap would count.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Spares the search for garbage as Python exits.
    bar = _Progress()
    token = progress.watcher.set(bar.show if sys.stderr and sys.stderr.isatty() else None)
    try:
        # Python's own handler would wait for compiled code to return. The default ends at once.
        with on_interrupt(signal.SIG_DFL):
            work()
            sys.stdout.flush()
    except LeafruleError as error:
        return _fail(program, str(error))
    except MemoryError:
        return _fail(program, "out of memory; use fewer rows or columns, or a larger --min-leaf")
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        with suppress(OSError):  # Or Python would fail again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        is_closed_pipe = isinstance(error, BrokenPipeError)
        return 141 if is_closed_pipe else _fail(program, str(error))
    finally:
        bar.clear()
        progress.watcher.reset(token)
    return 0


def _set_up_streams() -> None:
    """A terminal shows what it can. A file or a pipe gets UTF-8, so that nothing is lost."""
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def on_interrupt(handler: Any) -> Iterator[None]:
    """Handle Ctrl-C in one way for a while, unless whoever started us has it ignored."""
    before = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or before == signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _fail(program: str, message: str) -> int:
    say(f"{program}: {message}")
    return 1


def say(message: str) -> None:
    """One line on standard error."""
    progress.report("", 1.0)
    if sys.stderr is not None:
        print(printable(message), file=sys.stderr)


def note(notes: Iterable[str]) -> None:
    for text in notes:
        say(f"note: {text}")


def put(parts: Iterable[str | bytes], path: str | None = None) -> None:
    """Write a result to a file, or to standard output."""
    progress.report("", 1.0)
    if path not in (None, "-"):
        from leafrule.files import write_whole

        with on_interrupt(signal.default_int_handler):  # So that the draft is removed.
            write_whole(str(path), parts)
        return
    for part in parts:
        if isinstance(part, str):
            sys.stdout.write(part)
        elif sys.stdout.isatty():
            raise LeafruleError("a picture cannot be shown here; write it to a file with --output")
        else:
            sys.stdout.buffer.write(part)


def put_json(fields: object) -> None:
    import json

    put([json.dumps(fields, ensure_ascii=False, indent=1), "\n"])


@define(eq=False, repr=False)
class _Progress:
    """A bar from tqdm, or without it one line for each stage. The stage "" takes the bar away."""

    _began: float = field(factory=monotonic)
    _stage: str = ""
    _bar: Any = None

    def show(self, stage: str, share_done: float) -> None:
        if monotonic() - self._began < _QUIET_SECONDS:
            return
        if stage != self._stage:
            self.clear()
            self._stage = stage
            if stage and is_installed("tqdm"):
                from tqdm import tqdm

                layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
                self._bar = tqdm(desc=stage, total=1.0, leave=False, bar_format=layout, miniters=0)
            elif stage:
                print(f"{stage}...", file=sys.stderr)
        if self._bar is not None:
            self._bar.update(max(0.0, min(share_done, 0.999) - self._bar.n))

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._stage, self._bar = "", None
